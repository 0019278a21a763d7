//! Reads which Crossplane functions a workspace installs.

use crate::analysis::InstalledFunction;
use crate::model::{Node, VersionRange};
use crate::syntax::data;

/// The index lists the files that may install a function under this name, as if it were a kind.
pub const FUNCTIONS: &str = "installed_functions";

pub fn may_install_functions(text: &str) -> bool {
    text.contains("pkg.crossplane.io/v1") && (text.contains("Function") || text.contains("function:"))
}

/// Reads a `Function`, or the dependencies of a package.
pub fn read(document: &str) -> Vec<InstalledFunction> {
    let (root, _) = data::read(document, true);
    let is_function = |node: &Node| node.lookup(&["kind"]).text() == Some("Function");
    if is_function(&root)
        && root.lookup(&["apiVersion"]).text().is_some_and(|text| text.starts_with("pkg.crossplane.io/"))
    {
        let reference = root.lookup(&["spec", "package"]).text().unwrap_or_default();
        let tagged = reference.split('@').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        let (package, tag) = tagged.split_once(':').unwrap_or((tagged, ""));
        return Vec::from_iter(
            root.lookup(&["metadata", "name"]).text().map(|name| installed(name.to_owned(), package, tag)),
        );
    }
    let dependency = |node: &Node| {
        let reference = node.lookup(&[if is_function(node) { "package" } else { "function" }]).text()?;
        // Crossplane names a dependency after its path in the registry.
        let path: Vec<_> = reference.split('/').skip_while(|part| part.contains(['.', ':'])).collect();
        Some(installed(path.join("-"), path.last()?, node.lookup(&["version"]).text().unwrap_or_default()))
    };
    root.all_at(&["spec", "dependsOn"]).into_iter().flat_map(Node::items).filter_map(dependency).collect()
}

fn installed(name: String, package: &str, version: &str) -> InstalledFunction {
    let releases = Some(version)
        .filter(|text| !text.is_empty())
        .and_then(|text| VersionRange::parse(&text.replace('v', "")));
    InstalledFunction { name, package: package.to_owned(), releases: releases.unwrap_or(VersionRange::ANY) }
}
