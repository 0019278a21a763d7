use std::any::{Any, TypeId};
use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::hash::Hash;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result, ensure};

use super::dependencies::Reads;
use super::{Dependency, Memo, Revision, Walk, disk, lock, on_every_core};
use crate::text::decode;

/// `Sources` is one computation's view of the files. A relative path can name only a buffer.
#[derive(Clone, Default)]
pub struct Sources {
    store: Arc<Store>,
    reads: Reads,
}

#[derive(Default)]
struct Store {
    /// The buffers are sorted, so that the buffers below a folder are adjacent.
    buffers: Mutex<BTreeMap<PathBuf, OpenText>>,
    /// A stamp says how a path looked on disk when it was read. Not every editor reports changes, so the stamps are
    /// polled.
    stamps: Mutex<HashMap<Arc<Path>, Stamp>>,
    /// Only the existence of these paths matters. An example is `.git`, whose contents change with every git command.
    existence: Mutex<HashMap<Arc<Path>, bool>>,
    /// [`Sources::with_texts`] notes here the files that it started from, and the paths that it changed.
    origin: Option<(Sources, Vec<PathBuf>)>,
    /// This is true in an editor, where a folder may change at any time.
    may_change: bool,
    derived: TypedMemo,
    /// These derived values hold a file's text or its syntax, and so take much memory.
    parsed: TypedMemo,
    /// This memo holds the answers of [`Sources::files_with`], keyed by the file and the words.
    searches: Memo<(PathBuf, &'static [&'static str]), bool>,
    /// In a view of the past, these revisions take the place of the disk in their repositories.
    revisions: Vec<Arc<Revision>>,
}

type TypedMemo = Memo<(TypeId, PathBuf), Arc<dyn Any + Send + Sync>>;

struct OpenText {
    text: Arc<str>,
    /// This is `None` while the buffer still has the text that the editor opened.
    edited_at: Option<Instant>,
}

/// A file's stamp stays equal for as long as the file does not change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stamp {
    Missing,
    OnDisk { modified: SystemTime, bytes: u64 },
    Edited(Instant),
}

fn stamp_on_disk(path: &Path) -> Stamp {
    let stamp = fs::metadata(path)
        .and_then(|found| Ok(Stamp::OnDisk { modified: found.modified()?, bytes: found.len() }));
    stamp.unwrap_or(Stamp::Missing)
}

impl Sources {
    /// Returns sources for an editor, where files change. The default sources serve one run, and record no reads.
    pub fn watching() -> Self {
        Self { store: Arc::new(Store { may_change: true, ..Store::default() }), reads: Reads::recording() }
    }

    /// Returns the files as they were at these revisions. Nothing that is derived from them ever goes stale.
    pub fn of_revisions(revisions: Vec<Arc<Revision>>) -> Self {
        Self { store: Arc::new(Store { revisions, ..Store::default() }), reads: Reads::default() }
    }

    /// Returns the files of an earlier revision that a walk of the disk would miss.
    pub fn deleted_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.store.revisions.iter().flat_map(|revision| revision.deleted_files())
    }

    /// Returns the revision that answers for `path` in the place of the disk, and the path that it has there.
    fn in_revision(&self, path: &Path) -> Option<(&Revision, PathBuf)> {
        // A repository comes before those inside it.
        self.store.revisions.iter().rev().find_map(|revision| Some((&**revision, revision.own_path(path)?)))
    }

    /// Returns the paths of a revision below `folder`, or `None` if the disk answers for that folder.
    fn past_paths(&self, folder: &Path, list: fn(&Revision, &Path) -> Vec<PathBuf>) -> Option<Vec<PathBuf>> {
        let (revision, own) = self.in_revision(folder)?;
        Some(
            list(revision, &own)
                .iter()
                .filter_map(|path| Some(folder.join(path.strip_prefix(&own).ok()?)))
                .collect(),
        )
    }

    /// Returns a view of the same files with an empty record of reads, for a new computation.
    pub fn start_another(&self) -> Self {
        Self { store: self.store.clone(), reads: self.reads.start_another() }
    }

    /// Returns a view of the same files that records no reads, for work that looks for changes by itself.
    pub fn unwatched(&self) -> Self {
        Self { store: self.store.clone(), reads: Reads::default() }
    }

    /// Returns the files as they would be with these texts. The result shares no derived value, and records no reads.
    pub fn with_texts(&self, texts: impl IntoIterator<Item = (PathBuf, Arc<str>)>) -> Self {
        let open: Vec<_> =
            lock(&self.store.buffers).iter().map(|(path, open)| (path.clone(), open.text.clone())).collect();
        let texts: Vec<_> = texts.into_iter().collect();
        let origin = Some((self.start_another(), texts.iter().map(|(path, _)| path.clone()).collect()));
        let changed = Self { store: Arc::new(Store { origin, ..Store::default() }), reads: Reads::default() };
        for (path, text) in open.into_iter().chain(texts) {
            changed.edit_buffer(&path, text);
        }
        changed
    }

    /// Returns the files that [`Self::with_texts`] started from, and the paths that it changed.
    pub fn origin(&self) -> Option<(&Self, &[PathBuf])> {
        self.store.origin.as_ref().map(|(sources, changed)| (sources, &changed[..]))
    }

    /// Returns whether [`Self::with_texts`] gave the file another text.
    pub fn has_changed_text(&self, path: &Path) -> bool {
        self.store.origin.is_some() && self.buffer(path).is_some()
    }

    /// Returns whether anything that was read through this view has changed.
    pub fn is_stale(&self) -> bool {
        self.reads.is_stale()
    }

    pub fn depend_on(&self, dependency: Dependency) {
        self.reads.add(dependency);
    }

    /// Makes this computation depend on all that `other` has read.
    pub fn depend_on_all_of(&self, other: &Self) {
        self.reads.add_all(&other.reads);
    }

    pub fn invalidate(&self, dependency: Dependency) {
        self.reads.invalidate(dependency);
    }

    /// Makes this computation depend on a path that it reads in some other way.
    pub fn watch(&self, path: &Path) {
        if self.reads.is_recording() {
            self.depend_on(Dependency::Path(path.to_owned()));
            lock(&self.store.stamps).entry(path.into()).or_insert_with(|| stamp_on_disk(path));
        }
    }

    fn buffer(&self, path: &Path) -> Option<Arc<str>> {
        lock(&self.store.buffers).get(path).map(|buffer| buffer.text.clone())
    }

    /// Returns whether an editor has changed the file since opening it. Asking adds no dependency on the file.
    pub(super) fn is_edited(&self, path: &Path) -> bool {
        self.store.may_change
            && lock(&self.store.buffers).get(path).is_some_and(|buffer| buffer.edited_at.is_some())
    }

    fn buffers_under(&self, root: &Path) -> Vec<PathBuf> {
        let buffers = lock(&self.store.buffers);
        let from_root = buffers.range::<Path, _>((Bound::Included(root), Bound::Unbounded));
        from_root.map(|(path, _)| path).take_while(|path| path.starts_with(root)).cloned().collect()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.watch(path);
        match self.in_revision(path) {
            Some((revision, path)) => revision.has_file(&path),
            None => self.buffer(path).is_some() || (path.is_absolute() && path.is_file()),
        }
    }

    /// Returns whether the path exists on disk. The caller does not come to depend on the path's contents.
    pub fn exists(&self, path: &Path) -> bool {
        self.depend_on(Dependency::Path(path.to_owned()));
        let exists = path.is_absolute() && path.exists();
        if self.reads.is_recording() {
            lock(&self.store.existence).entry(path.into()).or_insert(exists);
        }
        exists
    }

    pub fn stamp(&self, path: &Path) -> Stamp {
        self.watch(path);
        let edited_at = lock(&self.store.buffers).get(path).and_then(|buffer| buffer.edited_at);
        edited_at.map_or_else(|| stamp_on_disk(path), Stamp::Edited)
    }

    /// Returns the names in a folder, sorted.
    pub fn list(&self, folder: &Path) -> Vec<String> {
        self.watch(folder);
        let past = self.past_paths(folder, Revision::paths_under);
        let is_on_disk = past.is_none() && folder.is_absolute();
        let mut paths = past.unwrap_or_else(|| self.buffers_under(folder));
        if is_on_disk {
            paths.extend(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
        let names = paths.iter().filter_map(|path| path.strip_prefix(folder).ok()?.iter().next()?.to_str());
        names.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
    }

    /// Returns the wanted buffers below `root`, and the wanted files there that git would see.
    pub fn files_under(&self, root: &Path, is_wanted: impl Fn(&Path) -> bool) -> BTreeSet<PathBuf> {
        if let Some(past) = self.past_paths(root, Revision::files_under) {
            return past
                .into_iter()
                .filter(|path| !disk::is_skipped(root, path) && is_wanted(path))
                .collect();
        }
        let mut files: BTreeSet<_> =
            self.buffers_under(root).into_iter().filter(|path| is_wanted(path)).collect();
        if root.is_absolute() {
            let walk = self.walk(root);
            let ignore_files = walk.files.iter().filter(|path| path.ends_with(".gitignore"));
            for path in walk.folders.iter().chain(ignore_files) {
                self.watch(path);
            }
            files.extend(walk.files.iter().filter(|path| is_wanted(path)).cloned());
        }
        files
    }

    /// Returns the folders below `root` that hold a wanted file, buffer or symbolic link.
    pub fn folders_under(&self, root: &Path, is_wanted: impl Fn(&Path) -> bool) -> BTreeSet<PathBuf> {
        let walk = if root.is_absolute() { self.walk(root) } else { Arc::default() };
        for folder in &walk.folders {
            self.watch(folder);
        }
        let buffers = self.buffers_under(root);
        let wanted =
            walk.files.iter().chain(&walk.symbolic_links).chain(&buffers).filter(|path| is_wanted(path));
        wanted.filter_map(|path| Some(path.parent()?.to_owned())).collect()
    }

    /// Returns what is on disk below `root`, as git would see it. In one run, each root is walked once.
    pub fn walk(&self, root: &Path) -> Arc<Walk> {
        let walk = || Walk::of(disk::walker(root));
        if self.store.may_change { Arc::new(walk()) } else { self.derived(root, |_| walk()) }
    }

    pub fn read(&self, path: &Path) -> Result<Arc<str>> {
        // Reading a pipe would never end.
        ensure!(self.is_file(path), "it is not a file");
        match self.buffer(path) {
            Some(text) => Ok(text),
            None if self.in_revision(path).is_some() => Ok(decode(&self.stored_bytes(path)?).whole()?.into()),
            None => Ok(disk::read_text(path)?.into()),
        }
    }

    /// Returns the bytes of a buffer or a file, no further than the limit on a file's size.
    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>> {
        ensure!(self.is_file(path), "it is not a file");
        self.buffer(path).map_or_else(|| self.stored_bytes(path), |text| Ok(text.as_bytes().to_vec()))
    }

    fn stored_bytes(&self, path: &Path) -> Result<Vec<u8>> {
        match self.in_revision(path) {
            Some((revision, path)) => revision.read(&path).context("git cannot read it"),
            None => Ok(disk::read_file(path)?),
        }
    }

    /// Returns whether `path` has other lines than in `base`, or is new.
    pub fn differs_from(&self, base: &Self, path: &Path) -> bool {
        let Ok(old) = base.read(path) else { return self.is_file(path) && !base.is_file(path) };
        self.look_at(path, |now| *now != *old && now.lines().ne(old.lines())).unwrap_or(true)
    }

    /// Returns the files whose text has one of the words. Each file is searched again only after it has changed.
    pub fn files_with(&self, paths: &[&PathBuf], words: &'static [&'static str]) -> Vec<PathBuf> {
        let search = |path: &&PathBuf| {
            let has_word = self.remember(&self.store.searches, &(PathBuf::clone(path), words), |sources| {
                sources.look_at(path, |text| words.iter().any(|word| text.contains(word))).unwrap_or(false)
            });
            has_word.then(|| PathBuf::clone(path))
        };
        on_every_core(paths, search).into_iter().flatten().collect()
    }

    /// Calls `look` on a file's text without keeping the text. The file is read no further than the size limit.
    pub fn look_at<T>(&self, path: &Path, look: impl FnOnce(&str) -> T) -> Result<T> {
        ensure!(self.is_file(path), "it is not a file");
        match self.buffer(path) {
            Some(text) => Ok(look(&text)),
            None => Ok(look(&decode(&self.stored_bytes(path)?).text)),
        }
    }

    /// Returns the value for `key` in `memo`. A missing or stale value is computed through a view of its own.
    pub fn remember<K, Q, V>(&self, memo: &Memo<K, V>, key: &Q, compute: impl FnOnce(&Self) -> V) -> V
    where
        K: Borrow<Q> + Eq + Hash,
        Q: ToOwned<Owned = K> + Eq + Hash + ?Sized,
        V: Clone,
    {
        memo.get(&self.reads, key, |reads| compute(&Self { store: self.store.clone(), reads: reads.clone() }))
    }

    /// Returns the remembered `T` for a path, computing it if needed. The type is the key, so give each use its own
    /// type.
    pub fn derived<T: Any + Send + Sync>(&self, path: &Path, compute: impl FnOnce(&Self) -> T) -> Arc<T> {
        self.remember_by_type(&self.store.derived, path, compute)
    }

    /// Does what [`Self::derived`] does, for a large value that [`Self::drop_parsed`] may drop.
    pub fn parsed<T: Any + Send + Sync>(&self, path: &Path, compute: impl FnOnce(&Self) -> T) -> Arc<T> {
        self.remember_by_type(&self.store.parsed, path, compute)
    }

    /// Drops the large values, except those of `kept_folders` and their files. What was computed from them stays valid.
    pub fn drop_parsed(&self, kept_folders: &HashSet<&Path>) {
        self.store
            .parsed
            .retain(|(_, path)| path.ancestors().take(2).any(|near| kept_folders.contains(near)));
    }

    fn remember_by_type<T: Any + Send + Sync>(
        &self,
        memo: &TypedMemo,
        path: &Path,
        compute: impl FnOnce(&Self) -> T,
    ) -> Arc<T> {
        let key = (TypeId::of::<T>(), path.to_owned());
        let value = self.remember(memo, &key, |sources| Arc::new(compute(sources)));
        value.downcast().expect("the key holds the type")
    }

    pub fn open_buffer(&self, path: &Path, text: Arc<str>) {
        let is_edited = Self::differs_from_disk(path, &text);
        let edited_at = is_edited.then(Instant::now);
        lock(&self.store.buffers).insert(path.to_owned(), OpenText { text, edited_at });
        if is_edited {
            self.invalidate_with_folder(path);
        }
    }

    pub fn edit_buffer(&self, path: &Path, text: Arc<str>) {
        lock(&self.store.buffers).insert(path.to_owned(), OpenText { text, edited_at: Some(Instant::now()) });
        self.invalidate(Dependency::Path(path.to_owned()));
    }

    pub fn close_buffer(&self, path: &Path) {
        let closed = lock(&self.store.buffers).remove(path);
        if closed.is_some_and(|buffer| Self::differs_from_disk(path, &buffer.text)) {
            self.invalidate_with_folder(path);
        }
    }

    pub fn differs_from_disk(path: &Path, text: &str) -> bool {
        !(path.is_file() && disk::read_text(path).is_ok_and(|saved| saved == text))
    }

    fn invalidate_with_folder(&self, path: &Path) {
        for changed in path.ancestors().take(2) {
            self.invalidate(Dependency::Path(changed.to_owned()));
        }
    }

    /// Returns how many paths [`Self::poll`] looks at.
    pub fn watched_paths(&self) -> usize {
        lock(&self.store.stamps).len() + lock(&self.store.existence).len()
    }

    /// Looks at every path that was read, and returns the paths that have changed on disk.
    pub fn poll(&self) -> Vec<PathBuf> {
        self.poll_among(None)
    }

    /// Looks only at `paths`, and at the folders above them.
    pub fn poll_around(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        self.poll_among(Some(&paths.iter().flat_map(|path| path.ancestors()).collect()))
    }

    fn poll_among(&self, paths: Option<&HashSet<&Path>>) -> Vec<PathBuf> {
        let mut changed = update(&self.store.stamps, paths, stamp_on_disk);
        changed.extend(update(&self.store.existence, paths, |path| path.is_absolute() && path.exists()));
        for path in &changed {
            tracing::debug!("{} changed", path.display());
            self.invalidate(Dependency::Path(path.clone()));
        }
        changed
    }
}

/// Updates `seen` from the disk, for `paths` or else for all that it holds, and returns the changed paths. Every read
/// takes the lock, so it is not held meanwhile.
fn update<T: PartialEq + Copy>(
    seen: &Mutex<HashMap<Arc<Path>, T>>,
    paths: Option<&HashSet<&Path>>,
    look: fn(&Path) -> T,
) -> Vec<PathBuf> {
    let copy = |(path, old): (&Arc<Path>, &T)| (path.clone(), *old);
    let before: Vec<_> = match (paths, &*lock(seen)) {
        (Some(paths), seen) => paths.iter().filter_map(|path| seen.get_key_value(*path)).map(copy).collect(),
        (None, seen) => seen.iter().map(copy).collect(),
    };
    let changed: Vec<_> = before
        .into_iter()
        .map(|(path, old)| (look(&path), old, path))
        .filter(|(now, old, _)| now != old)
        .collect();
    lock(seen).extend(changed.iter().map(|(now, _, path)| (path.clone(), *now)));
    changed.into_iter().map(|(_, _, path)| path.to_path_buf()).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_buffer_lies_over_the_disk_until_it_is_closed() {
        let folder = tempfile::tempdir().unwrap();
        let (saved, new) = (folder.path().join("a"), folder.path().join("b"));
        fs::write(&saved, "on disk").unwrap();
        let sources = Sources::watching();
        sources.open_buffer(&saved, "typed".into());
        sources.open_buffer(&new, "".into());
        assert_eq!(&*sources.read(&saved).unwrap(), "typed");
        assert_eq!(sources.list(folder.path()), ["a", "b"]);
        sources.close_buffer(&saved);
        assert_eq!(&*sources.read(&saved).unwrap(), "on disk");
    }

    #[test]
    fn a_dropped_value_is_freed_and_its_reader_still_follows_the_file() {
        let (sources, path) = (Sources::watching(), Path::new("/a/b"));
        let reader = sources.start_another();
        let value = Arc::downgrade(&reader.parsed(path, |view| view.is_file(path)));
        sources.drop_parsed(&[Path::new("/a")].into());
        assert!(value.upgrade().is_some());
        sources.drop_parsed(&HashSet::new());
        assert!(value.upgrade().is_none() && !reader.is_stale());
        sources.edit_buffer(path, "".into());
        assert!(reader.is_stale());
    }

    #[test]
    fn a_change_invalidates_only_what_read_that_file() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b"].map(|name| folder.path().join(name));
        let sources = Sources::watching();
        let length = |view: &Sources, path: &Path| {
            *view.derived(path, |view| view.read(path).map_or(0, |text| text.len()))
        };
        let views = paths.clone().map(|path| {
            let view = sources.start_another();
            assert_eq!(length(&view, &path), 0);
            view
        });
        fs::write(&paths[0], "abc").unwrap();
        assert_eq!(sources.poll(), [paths[0].clone()]);
        assert_eq!(views.each_ref().map(Sources::is_stale), [true, false]);
        assert_eq!(length(&sources, &paths[0]), 3);
        assert_eq!(*sources.derived(&paths[1], |_| usize::MAX), 0);
    }
}
