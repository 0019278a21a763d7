//! The other files of the Pulumi project around a program.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::analysis::{Context, Include, Language, ObjectSubject, Package, Reader};
use crate::catalog::managed;
use crate::model::{Object, Origin};
use crate::source::{FileId, Sources, disk, repository};
use crate::text::has_word;
use crate::tools::kubernetes::manifest::Purpose;
use crate::tools::kubernetes::{ManifestReader, Templating};

/// The folder with the `Pulumi.yaml`. A program's relative paths start from it.
pub fn project_root<'a>(sources: &Sources, file: &'a FileId) -> Option<&'a Path> {
    file.folder().ancestors().find(|folder| sources.is_file(&folder.join("Pulumi.yaml")))
}

pub fn is_in_one(sources: &Sources, folder: &Path) -> bool {
    struct InProject(bool);
    let look = |sources: &Sources| {
        InProject(
            sources.is_file(&folder.join("Pulumi.yaml"))
                || folder.parent().is_some_and(|parent| is_in_one(sources, parent)),
        )
    };
    sources.derived(folder, look).0
}

/// Whether another file may use `name`, which `file` declares at its top level. Go and Java share names within a
/// folder. Python shares them with whatever imports the module.
pub fn is_used_elsewhere(sources: &Sources, file: &FileId, name: &str) -> bool {
    let (own, folder) = (file.path(), file.folder());
    let own_name = file.name();
    let module = own_name.strip_suffix(".py").map(|stem| match stem {
        "__init__" => folder.file_name().and_then(OsStr::to_str).unwrap_or(stem),
        _ => stem,
    });
    let others: Vec<PathBuf> = match module {
        Some(_) => sources
            .unwatched()
            .files_under(project_root(sources, file).unwrap_or(folder), |_| true)
            .into_iter()
            .collect(),
        None => sources.list(folder).iter().map(|other| folder.join(other)).collect(),
    };
    // A fix is proven anew each time, so no result rests on these files.
    let sources = sources.unwatched();
    others.iter().filter(|path| path.extension() == own.extension() && *path != own).any(|path| {
        let text = sources.read(path).unwrap_or_default();
        let imports = |module| text.lines().any(|line| has_word(line, "import") && has_word(line, module));
        has_word(&text, name) && module.is_none_or(imports)
    })
}

/// Whether Pulumi may be what deploys an object in the file with this text.
pub fn may_deploy(subject: ObjectSubject, text: &str) -> bool {
    let ObjectSubject { object, context } = subject;
    if object.applied_through.is_some() {
        return false;
    }
    if context.language.has_providers() {
        return text.contains("ulumi") || object.origin != Origin::Nested;
    }
    if object.origin == Origin::Nested {
        return false;
    }
    if text.contains("pulumi.com/")
        || context.versions.contains_key(&Package::PulumiKubernetes)
        || project_root(&context.sources, &context.file).is_some()
    {
        return true;
    }
    let in_workspace = context.index.as_ref().and_then(|index| index.has_pulumi_project());
    in_workspace.unwrap_or(!managed::is_managed(object))
}

pub fn included_objects(include: &Include, context: &Context) -> Vec<Object> {
    let root = project_root(&context.sources, &context.file).unwrap_or(context.file.folder());
    let Ok(text) = context.sources.read(&disk::absolute(root, Path::new(&include.path))) else {
        return Vec::new();
    };
    let reader = ManifestReader::new(Templating::of_text(&text), Purpose::Skipped);
    let mut objects = Vec::new();
    for span in reader.split(&text) {
        objects.extend(reader.read(&text[span]).objects().cloned());
    }
    objects
}

/// Where the search for a program's other files starts: its repository, its project, or its folder.
pub fn search_root<'a>(sources: &Sources, file: &'a FileId) -> &'a Path {
    repository(file.folder(), sources).or_else(|| project_root(sources, file)).unwrap_or(file.folder())
}

/// The files around `file` that it could import, or that could import it. Outside any project, those in its folder.
pub fn program_files(sources: &Sources, file: &FileId) -> BTreeSet<PathBuf> {
    let family = |path: &Path| Language::of_path(path).map(Language::family);
    let is_related = |path: &Path| family(path) == family(file.path());
    if repository(file.folder(), sources).or_else(|| project_root(sources, file)).is_some() {
        return sources.files_under(search_root(sources, file), is_related);
    }
    sources
        .list(file.folder())
        .iter()
        .map(|name| file.folder().join(name))
        .filter(|path| is_related(path))
        .collect()
}
