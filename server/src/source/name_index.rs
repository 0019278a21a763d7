//! The name index finds the files that contain a name, without searching every file for each name.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::{Memo, Sources};

/// An `IndexScope` says which files an index covers.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IndexScope {
    pub folder: PathBuf,
    pub includes_subfolders: bool,
    pub extensions: &'static [&'static str],
}

/// A scan is a quick way to find names in a text, such as all its words or the classes that it declares.
#[derive(Clone, Copy)]
pub struct NameScan {
    /// The id tells this scan's cached results from those of other scans.
    pub id: &'static str,
    pub names_in: fn(&str) -> Vec<&str>,
}

/// A `FileQuery` is a question for [`NameIndex::any_file`].
pub struct FileQuery<'a> {
    /// Only the files that have all these names are tested.
    pub names: &'a [&'a str],
    /// The id identifies the test. Two queries with the same names and the same id must test the same thing.
    pub test_id: &'a str,
    /// These files do not count. The file that asks is usually one of them.
    pub except: &'a [&'a Path],
}

/// The index lists the files in which a scan finds each name. All files in a scope share one index.
///
/// A file that an editor has changed is left out, and is scanned for each question instead. So typing in a file
/// invalidates neither the index nor that file's results, which depend on the index.
pub struct NameIndex {
    scan: NameScan,
    /// The paths are sorted. The other fields name a file by its position here.
    paths: Arc<[PathBuf]>,
    /// Each entry pairs the hash of a name with a file that has the name. The entries are sorted.
    entries: Vec<(u64, usize)>,
    edited: Vec<usize>,
    /// This memo holds the first files that pass a query's test. The key is the names, the test's id and the number of
    /// files kept.
    passing: Memo<(Vec<u64>, String, usize), Vec<usize>>,
}

#[derive(Default)]
struct FolderCache {
    /// The paths are kept apart from the indexes, so that a changed file causes no new walk of the folders.
    paths: Memo<IndexScope, Arc<[PathBuf]>>,
    indexes: Memo<(IndexScope, &'static str), Arc<NameIndex>>,
}

/// This cache holds the sorted hashes of a file's names for each scan. The hashes are far smaller than the text.
#[derive(Default)]
struct FileCache(Memo<&'static str, Arc<[u64]>>);

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

impl IndexScope {
    fn paths(&self, sources: &Sources) -> Arc<[PathBuf]> {
        let is_wanted = |path: &Path| has_extension(path, self.extensions);
        let paths: BTreeSet<_> = if self.includes_subfolders {
            sources.files_under(&self.folder, is_wanted)
        } else {
            let paths = sources.list(&self.folder).into_iter().map(|name| self.folder.join(name));
            paths.filter(|path| is_wanted(path)).collect()
        };
        paths.into_iter().collect()
    }
}

impl NameScan {
    fn hashes(self, sources: &Sources, path: &Path) -> Arc<[u64]> {
        let hash_names = |text: &str| {
            let mut hashes = hashes_of(&(self.names_in)(text));
            hashes.sort_unstable();
            hashes.dedup();
            hashes
        };
        let cache = sources.derived(path, |_| FileCache::default());
        sources.remember(&cache.0, &self.id, |sources| {
            sources.look_at(path, hash_names).unwrap_or_default().into()
        })
    }
}

fn hashes_of(names: &[&str]) -> Vec<u64> {
    names.iter().map(|name| FxBuildHasher.hash_one(name)).collect()
}

impl NameIndex {
    pub fn of(sources: &Sources, scope: &IndexScope, scan: NameScan) -> Arc<Self> {
        let cache = sources.derived(&scope.folder, |_| FolderCache::default());
        sources.remember(&cache.indexes, &(scope.clone(), scan.id), |sources| {
            let paths = sources.remember(&cache.paths, scope, |sources| scope.paths(sources));
            let (edited, unedited): (Vec<_>, Vec<_>) =
                (0..paths.len()).partition(|&file| sources.is_edited(&paths[file]));
            let mut entries = Vec::new();
            for file in unedited {
                entries.extend(scan.hashes(sources, &paths[file]).iter().map(|&hash| (hash, file)));
            }
            entries.sort_unstable();
            Arc::new(Self { scan, paths, entries, edited, passing: Memo::default() })
        })
    }

    pub fn covers(&self, path: &Path) -> bool {
        self.paths.binary_search_by(|one| one.as_path().cmp(path)).is_ok()
    }

    /// Returns the files other than `except` that have `name`, in order.
    pub fn files_with(&self, sources: &Sources, name: &str, except: &Path) -> Vec<&Path> {
        let (hashes, except) = (hashes_of(&[name]), [except]);
        let indexed = self.entries_of(hashes[0]).iter().map(|&(_, file)| self.paths[file].as_path());
        let mut found: Vec<_> = indexed.filter(|path| !except.contains(path)).collect();
        found.extend(self.edited_files_with(sources, &hashes, &except));
        found.sort();
        found
    }

    /// Returns whether some file has the query's names and passes `test`. All files that ask share the answer, so
    /// `test` must not depend on the asking file, and must read only through the `Sources` that it is given.
    pub fn any_file(
        &self,
        sources: &Sources,
        query: &FileQuery,
        test: impl Fn(&Sources, &Path) -> bool,
    ) -> bool {
        let hashes = hashes_of(query.names);
        let rarest = hashes.iter().map(|&hash| self.entries_of(hash)).min_by_key(|entries| entries.len());
        let candidates = || rarest.unwrap_or_default().iter().map(|&(_, file)| file);
        let counts = |file: usize| !query.except.contains(&self.paths[file].as_path());
        let first_passing = || {
            // Keeping one file more than there are exceptions is enough, whichever files are excepted.
            let kept = query.except.len() + 1;
            sources.remember(&self.passing, &(hashes.clone(), query.test_id.to_owned(), kept), |sources| {
                let has_all = |&file: &usize| {
                    hashes.iter().all(|&hash| self.entries.binary_search(&(hash, file)).is_ok())
                };
                candidates()
                    .filter(has_all)
                    .filter(|&file| test(sources, &self.paths[file]))
                    .take(kept)
                    .collect()
            })
        };
        (candidates().any(counts) && first_passing().into_iter().any(counts))
            || self
                .edited_files_with(sources, &hashes, query.except)
                .into_iter()
                .any(|path| test(sources, path))
    }

    fn entries_of(&self, hash: u64) -> &[(u64, usize)] {
        let from_first = &self.entries[self.entries.partition_point(|entry| entry.0 < hash)..];
        &from_first[..from_first.partition_point(|entry| entry.0 == hash)]
    }

    fn edited_files_with(&self, sources: &Sources, hashes: &[u64], except: &[&Path]) -> Vec<&Path> {
        let has_all = |path: &&Path| {
            let own = self.scan.hashes(sources, path);
            hashes.iter().all(|hash| own.binary_search(hash).is_ok())
        };
        let edited = self.edited.iter().map(|&file| self.paths[file].as_path());
        edited.filter(|path| !except.contains(path)).filter(has_all).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::fs;

    use tempfile::TempDir;

    use super::*;

    const WORDS: NameScan = NameScan { id: "words", names_in: |text| text.split(' ').collect() };

    fn folder_with(texts: &[&str]) -> (TempDir, IndexScope, Vec<PathBuf>) {
        let folder = tempfile::tempdir().unwrap();
        let paths: Vec<_> =
            (0..texts.len()).map(|number| folder.path().join(format!("{number}.py"))).collect();
        for (path, text) in paths.iter().zip(texts) {
            fs::write(path, text).unwrap();
        }
        let scope =
            IndexScope { folder: folder.path().to_owned(), includes_subfolders: true, extensions: &["py"] };
        (folder, scope, paths)
    }

    #[test]
    fn each_file_is_tested_once_however_many_ask() {
        let (_folder, scope, paths) = folder_with(&["a b", "a b", "a b", "a", "b"]);
        let (sources, tests) = (Sources::default(), Cell::new(0));
        let answers = paths.iter().map(|own| {
            let query = FileQuery { names: &["a", "b"], test_id: "is the second", except: &[own] };
            NameIndex::of(&sources, &scope, WORDS).any_file(&sources, &query, |_, path| {
                tests.set(tests.get() + 1);
                path == paths[1]
            })
        });
        assert_eq!(answers.collect::<Vec<_>>(), [true, false, true, true, true]);
        assert_eq!(tests.get(), 3);
    }

    #[test]
    fn typing_invalidates_only_the_other_files() {
        let (_folder, scope, paths) = folder_with(&["a", "b"]);
        let sources = Sources::watching();
        let ask = |own: &Path| {
            let view = sources.start_another();
            let count = NameIndex::of(&view, &scope, WORDS).files_with(&view, "b", own).len();
            (view, count)
        };
        assert_eq!(ask(&paths[1]).1, 0);
        sources.edit_buffer(&paths[0], "a b".into());
        let [(typed_in, 1), (other, 1)] = [ask(&paths[0]), ask(&paths[1])] else {
            panic!("a file was missed")
        };
        let index = NameIndex::of(&sources, &scope, WORDS);
        sources.edit_buffer(&paths[0], "a c".into());
        assert_eq!([typed_in.is_stale(), other.is_stale()], [false, true]);
        assert!(Arc::ptr_eq(&index, &NameIndex::of(&sources, &scope, WORDS)));
        assert_eq!(ask(&paths[1]).1, 0);
    }
}
