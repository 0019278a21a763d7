//! Reads from `Pulumi.yaml` where a program is, what runs it, and which plugins it pins.

use std::path::{Path, PathBuf};

use super::Ecosystem;
use super::answer::Answer;
use super::files::VersionFiles;
use crate::model::Node;
use crate::source::disk::absolute;
use crate::syntax::data;

const FILE_NAMES: [&str; 2] = ["Pulumi.yaml", "Pulumi.yml"];

pub struct PulumiProject {
    pub folder: PathBuf,
    /// The runtime is `None` for Pulumi YAML.
    pub runtime: Option<Ecosystem>,
    /// This is the program's folder or file.
    pub main: PathBuf,
    pub virtualenv: Option<PathBuf>,
    plugins: Vec<(String, Answer)>,
}

impl PulumiProject {
    pub fn read(files: VersionFiles, folder: &Path) -> Option<Self> {
        let mut paths = FILE_NAMES.iter().map(|name| folder.join(name));
        let (text, file) = paths.find_map(|path| Some((files.text(&path)?, path)))?;
        let mut documents = data::documents(&text).map(|document| data::read(document, false).0);
        let root =
            documents.find(|root| !root.entries().is_empty()).unwrap_or_else(|| data::read("", false).0);
        let path_at = |keys: &[&str]| root.lookup(keys).text().map(|path| absolute(folder, Path::new(path)));
        let runtime = root.lookup(&["runtime"]).text().or(root.lookup(&["runtime", "name"]).text());
        Some(Self {
            folder: folder.to_owned(),
            runtime: runtime.and_then(Ecosystem::of_runtime),
            main: path_at(&["main"]).unwrap_or_else(|| folder.to_owned()),
            virtualenv: path_at(&["runtime", "options", "virtualenv"]),
            plugins: packages(&root, &file).chain(local_plugins(&root, &file)).collect(),
        })
    }

    pub fn find(&self, provider: &str) -> Answer {
        self.plugins.iter().filter(|(name, _)| name == provider).map(|(_, answer)| answer.clone()).collect()
    }
}

/// Reads the entries of `packages`: `aws: 6.83.0`, `aws: aws@6.83.0` or `aws: {source: aws, version: 6.83.0}`.
fn packages(root: &Node, file: &Path) -> impl Iterator<Item = (String, Answer)> {
    root.entries_at(&["packages"]).map(|entry| {
        let name = &*entry.key;
        let (source, version) = match entry.value.text() {
            Some(text) => text.rsplit_once('@').unwrap_or((name, text)),
            None => (
                entry.value.lookup(&["source"]).text().unwrap_or(name),
                entry.value.lookup(&["version"]).text().unwrap_or_default(),
            ),
        };
        // With any other source, the version is that of a bridge or a fork.
        let is_official = source.trim_start_matches("pulumi/") == name;
        (name.to_owned(), if is_official { Answer::exact(version, file) } else { Answer::Unclear })
    })
}

fn local_plugins(root: &Node, file: &Path) -> impl Iterator<Item = (String, Answer)> {
    let plugins = root.lookup(&["plugins", "providers"]).node().into_iter().flat_map(Node::items);
    plugins.filter_map(|plugin| {
        let version = plugin.lookup(&["version"]).text().unwrap_or_default();
        Some((plugin.lookup(&["name"]).text()?.to_owned(), Answer::exact(version, file)))
    })
}
