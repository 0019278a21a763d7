//! Which programs may get a setting from another file. This lets a run leave the others unparsed.
//!
//! A carrier is a constant or a helper whose text mentions a setting, or another carrier.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::sdks;
use crate::analysis::{Glance, Language, Vocabulary, names_write_only_attribute};
use crate::source::{FileId, Memo, Sources};
use crate::syntax::program::{Modules, is_generated_sdk};
use crate::text::{has_word, word_at, words};
use crate::tools::pulumi::{keys, project};

/// How many files a setting is followed through.
const MOST_ROUNDS: usize = 4;

/// A project's, by language.
#[derive(Default)]
struct Carriers(Memo<Language, Arc<[String]>>);

pub fn may_import_settings(
    file: &FileId,
    text: &str,
    sources: &Sources,
    vocabulary: &'static Vocabulary,
) -> bool {
    let Some(language) = Language::of_path(file.path()).filter(|language| language.is_program()) else {
        return false;
    };
    let glance = Glance::new(language, text);
    let may_declare_objects = glance.has("etadata") || (glance.has("ulumi") && glance.has("ubernetes"));
    if !may_declare_objects {
        return false;
    }
    // A project's generated classes are imported from its own files.
    if !glance.has("ulumi") && !project::is_in_one(sources, file.folder()) {
        return false;
    }
    // An editor has few files open, and parses them anyway.
    if sources.is_watching() {
        return true;
    }
    let carriers = sources.derived(project::search_root(sources, file), |_| Carriers::default());
    let find = |_: &Sources| find_carriers(file, language, sources, vocabulary).unwrap_or_default().into();
    has_any(text, &sources.remember(&carriers.0, &language.family(), find))
}

/// `names` are sorted.
fn has_any(text: &str, names: &[String]) -> bool {
    // A search for one name is many times quicker than a look at every word.
    const MOST_SEARCHES: usize = 64;
    if names.len() <= MOST_SEARCHES {
        return names.iter().any(|name| has_word(text, name));
    }
    words(text).any(|word| names.binary_search_by(|name| name.as_str().cmp(word)).is_ok())
}

/// The entry of a Pulumi project that has no other file. Nothing imports it, since that would deploy its resources too.
fn is_whole_program(path: &Path, files: &BTreeSet<PathBuf>, sources: &Sources) -> bool {
    const ENTRIES: [&str; 4] = ["index", "__main__", "main", "Program"];
    let is_entry = path.file_stem().is_some_and(|stem| ENTRIES.iter().any(|entry| stem == *entry));
    let folder = path.parent().unwrap_or(path);
    let in_folder = files.range(folder.to_owned()..).take_while(|other| other.starts_with(folder));
    is_entry && in_folder.take(2).count() == 1 && sources.is_file(&folder.join("Pulumi.yaml"))
}

fn find_carriers(
    file: &FileId,
    language: Language,
    sources: &Sources,
    vocabulary: &'static Vocabulary,
) -> Option<Vec<String>> {
    let (grammar, sdk) = sdks::for_language(language)?;
    let modules = Modules::new(grammar, sdk.idioms(), vocabulary, file.clone(), sources.clone());
    let files = project::program_files(sources, file);
    let read = |path| Some((path, sources.read(path).ok().filter(|text| !is_generated_sdk(text))?));
    let importable =
        files.iter().map(|path| path.as_path()).filter(|path| !is_whole_program(path, &files, sources));
    let texts: Vec<_> = importable.filter_map(read).collect();
    let (mut carriers, mut newest) = (BTreeSet::new(), BTreeSet::new());
    for round in 0..MOST_ROUNDS {
        let names = Vec::from_iter(std::mem::take(&mut newest));
        let mentions = |text: &str| match round {
            0 => {
                let glance = Glance::new(language, text);
                vocabulary.may_have_keys(glance)
                    || keys::sets_timeouts(glance)
                    || names_write_only_attribute(text)
            }
            _ => has_any(text, &names),
        };
        let relevant = texts.iter().filter(|(_, text)| mentions(text)).map(|(path, _)| *path);
        for (path, module) in relevant.filter_map(|path| Some((path, modules.read(path)?))) {
            for (name, span) in module.names().offered_values() {
                // Whoever imports a default export names its file instead.
                let file_name = path
                    .iter()
                    .rev()
                    .filter_map(|part| Some(word_at(part.to_str()?, 0)))
                    .find(|word| *word != "index");
                let name = file_name.filter(|_| name == "default").unwrap_or(name);
                if mentions(&module.source()[span]) && carriers.insert(name.to_owned()) {
                    newest.insert(name.to_owned());
                }
            }
        }
        if newest.is_empty() {
            break;
        }
    }
    Some(Vec::from_iter(carriers))
}
