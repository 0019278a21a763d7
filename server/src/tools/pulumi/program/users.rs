//! Which files of a project use a name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::{Language, User};
use crate::source::{FileId, Memo, Sources};
use crate::syntax::program::{Modules, Uses};
use crate::text::{has_word, words};
use crate::tools::pulumi::project;

type FilesByWord = HashMap<String, Vec<Arc<Path>>>;

/// What one run of `check` has found in a project, by language.
#[derive(Default)]
struct Found {
    files_by_word: Memo<Language, Arc<FilesByWord>>,
    users: Memo<(Language, String), Arc<[User]>>,
}

/// `None` for a file that does not parse.
struct FileUses(Option<Uses>);

pub fn users(modules: &Modules, name: &str) -> Arc<[User]> {
    // A fix is proven anew each time, so no result rests on these files.
    let sources = modules.sources.unwatched();
    let files = || project::program_files(&sources, &modules.own);
    let Some(language) = Language::of_path(modules.own.path()).filter(|_| !modules.sources.is_watching())
    else {
        let mentions = |path: &&PathBuf| {
            *path != modules.own.path() && sources.read(path).is_ok_and(|text| has_word(&text, name))
        };
        return files().iter().filter(mentions).map(|path| user(modules, path, name)).collect();
    };
    let found = sources.derived(project::search_root(&sources, &modules.own), |_| Found::default());
    sources.remember(&found.users, &(language.family(), name.to_owned()), |_| {
        let index = sources
            .remember(&found.files_by_word, &language.family(), |_| Arc::new(by_word(&sources, files())));
        index.get(name).into_iter().flatten().map(|path| user(modules, path, name)).collect()
    })
}

fn by_word(sources: &Sources, files: impl IntoIterator<Item = PathBuf>) -> HashMap<String, Vec<Arc<Path>>> {
    let mut index = HashMap::<_, Vec<_>>::new();
    for path in files.into_iter().map(Arc::<Path>::from) {
        let text = sources.read(&path).unwrap_or_default();
        for word in words(&text).collect::<HashSet<_>>() {
            index.entry(word.to_owned()).or_default().push(path.clone());
        }
    }
    index
}

fn user(modules: &Modules, path: &Path, name: &str) -> User {
    let uses = modules.sources.derived(path, |sources| {
        let module = modules.read_through(sources, path).filter(|module| module.is_whole());
        FileUses(module.map(|module| module.names().uses(module.source()).with_quoted(module.source())))
    });
    User {
        file: FileId::new(path),
        places: uses.0.as_ref().and_then(|uses| uses.of(name)).map(<[_]>::to_vec),
    }
}
