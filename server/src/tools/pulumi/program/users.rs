//! Which other files use a name that a program declares.

use std::ffi::OsStr;
use std::path::Path;

use crate::analysis::{Language, UserTest};
use crate::source::{FileQuery, NameIndex, Sources, repository};
use crate::syntax::program::{Modules, NameUses, files_in_language_of};
use crate::text::has_word;

/// The uses of every name in a file. A file that does not parse has `None`.
struct FileUses(Option<NameUses>);

/// Implements [`crate::analysis::OtherFiles::all_other_users`]. It searches the whole repository, since a project may
/// import from another.
pub fn all_other_users(modules: &Modules, name: &str, test_id: &str, test: &UserTest) -> bool {
    // A fix is proven anew each time, so the program's findings need not depend on these files.
    let sources = modules.sources.start_another();
    let (own, reader) = (modules.own.path(), modules.reader);
    let root = repository(modules.own.folder(), &sources).or(modules.root());
    let index = NameIndex::of(&sources, &files_in_language_of(own, root), reader.layout.words);
    let fails = |sources: &Sources, path: &Path| {
        let uses = sources.parsed(path, |sources| {
            let module = reader.read(sources, path).filter(|module| module.is_whole());
            FileUses(module.map(|module| module.names().uses(module.source()).with_quoted(module.source())))
        });
        let places = uses.0.as_ref().and_then(|uses| uses.of(name));
        !places.is_some_and(|places| places.is_empty() || test(sources, path, places))
    };
    !index.any_file(&sources, &FileQuery { names: &[name], test_id, except: &[own] }, fails)
}

/// Tells whether another file may use `name`, which the checked file declares at its top level. Go and Java share names
/// within a folder. Python shares them with whatever imports the module.
pub fn is_used_elsewhere(modules: &Modules, name: &str) -> bool {
    let (own, sources, reader) = (modules.own.path(), &modules.sources, modules.reader);
    let Some(module_name) = python_module_name(own) else {
        let index = NameIndex::of(sources, &files_in_language_of(own, None), reader.layout.words);
        return index.any_file(
            sources,
            &FileQuery { names: &[name], test_id: "has it", except: &[own] },
            |_, _| true,
        );
    };
    let index = match modules.root() {
        Some(_) => modules.index(reader.layout.words),
        None => NameIndex::of(sources, &files_in_language_of(own, own.parent()), reader.layout.words),
    };
    let query = FileQuery { names: &[name, module_name], test_id: "imports the module", except: &[own] };
    index.any_file(sources, &query, |sources, path| {
        sources
            .look_at(path, |text| python_imports(text).any(|line| has_word(line, module_name)))
            .unwrap_or_default()
    })
}

/// Returns the lines of a Python file's imports, which go on while a parenthesis is open.
fn python_imports(text: &str) -> impl Iterator<Item = &str> {
    let mut is_open = false;
    text.lines().filter(move |line| {
        let is_import = is_open || has_word(line, "import");
        is_open = is_import && (is_open || line.contains('(')) && !line.contains(')');
        is_import
    })
}

/// Returns the name under which a Python file is imported, or `None` for a file in another language.
fn python_module_name(path: &Path) -> Option<&str> {
    let stem = path.file_stem().filter(|_| Language::of_path(path) == Some(Language::Python))?;
    let package = path.parent().and_then(Path::file_name).filter(|_| stem == "__init__");
    package.or(Some(stem)).and_then(OsStr::to_str)
}
