//! Finds versions from a `pom.xml`, and from its parents that are on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::Node;

use super::answer::Answer;
use super::files::VersionFiles;
use super::project::PackageProject;
use super::xml;
use crate::source::disk::absolute;

pub const POM: &str = "pom.xml";
/// This limit stops a POM that is its own ancestor.
const MOST_GENERATIONS: usize = 8;

type Pom = (PathBuf, Arc<str>);

pub fn find(project: &PackageProject, provider: &str) -> Answer {
    let path = project.folder.join(POM);
    let own = project.files.text(&path).map(|text| (path, text));
    let texts: Vec<_> =
        std::iter::successors(own, |pom| parent(project.files, pom)).take(MOST_GENERATIONS).collect();
    let poms: Vec<_> = texts.iter().filter_map(|(file, text)| Some((file, xml::parse(text)?))).collect();
    // The nearest POM that sets a property wins. Its profiles may each set it, and must then agree.
    let property = |name: &str| {
        let is_property = |node: &Node| node.tag_name().name() == name && is_inside(*node, "properties");
        let (_, pom) = poms.iter().find(|(_, pom)| pom.descendants().any(|node| is_property(&node)))?;
        xml::agreed_text(pom.descendants().filter(is_property))
    };
    let version = |dependency: Node, file: &Path| {
        let written = xml::child_text(dependency, "version")?;
        let expanded = xml::expand(written, ("${", '}'), property);
        Some(expanded.map_or(Answer::Unclear, |text| Answer::interval(&text, file)))
    };
    let nearest = |is_managed: bool, without_version: &Answer| {
        poms.iter().fold(Answer::Silent, |found, (file, pom)| {
            found.or_else(|| {
                pom.descendants()
                    .filter(|node| {
                        is_sdk(*node, provider) && is_inside(*node, "dependencyManagement") == is_managed
                    })
                    .map(|node| version(node, file).unwrap_or_else(|| without_version.clone()))
                    .collect()
            })
        })
    };
    nearest(false, &nearest(true, &Answer::Unclear).or_else(|| Answer::Unclear))
}

fn is_sdk(node: Node, provider: &str) -> bool {
    xml::is_named(node, "dependency")
        && xml::child_text(node, "groupId") == Some("com.pulumi")
        && xml::child_text(node, "artifactId") == Some(provider)
        && !is_inside(node, "plugin")
}

fn is_inside(node: Node, name: &str) -> bool {
    node.ancestors().any(|ancestor| xml::is_named(ancestor, name))
}

fn parent(files: VersionFiles, (file, text): &Pom) -> Option<Pom> {
    let pom = xml::parse(text)?;
    let wanted = pom.root_element().children().find(|node| xml::is_named(*node, "parent"))?;
    let written =
        Some(xml::child_text(wanted, "relativePath").unwrap_or("..")).filter(|path| !path.is_empty())?;
    let mut path = absolute(file.parent()?, Path::new(written));
    if !written.ends_with(".xml") {
        path.push(POM);
    }
    let text = files.text(&path)?;
    let is_parent = xml::child_text(xml::parse(&text)?.root_element(), "artifactId")
        == xml::child_text(wanted, "artifactId");
    is_parent.then_some((path, text))
}
