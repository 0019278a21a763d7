//! Says what the object at the cursor is called in a cluster.

use super::File;
use crate::cluster::LiveName;
use crate::model::{Item, Object};
use crate::project::{DeployedObject, Deployment, DeploymentKind, ItemKey, Name};
use crate::source::FileId;
use crate::tools::TOOLBOX;

/// A `DeclaredObject` has its name as it is written, which the deployments around it may change.
pub struct DeclaredObject {
    written: LiveName,
    key: Option<ItemKey>,
}

impl File {
    /// Returns the innermost Kubernetes object around `offset`, or else the only one of that document.
    pub fn declared_object(&self, offset: usize) -> Option<DeclaredObject> {
        self.views_at(offset).find_map(|(view, offset)| {
            let source = &view.document.source;
            let named =
                view.document.items.iter().filter_map(|item| Some((item, written_name(item, source)?)));
            let is_around =
                |item: &Item| item.extent().touches(offset) || !self.context().language.has_providers();
            let distance = |item: &Item| (!item.extent().touches(offset), item.extent().len());
            let (item, written) =
                named.filter(|(item, _)| is_around(item)).min_by_key(|(item, _)| distance(item))?;
            Some(DeclaredObject { written, key: ItemKey::of(item, source) })
        })
    }
}

impl DeclaredObject {
    /// Returns each name that the deployments give the object of `file`, or else the object that `file` patches.
    pub fn live_names(&self, file: &FileId, deployments: &[Deployment]) -> Vec<LiveName> {
        let mut names = Vec::new();
        for deployment in deployments {
            let is_patch = !deployment.files.contains(file);
            let is_meant = |object: &&DeployedObject| {
                self.key.is_some() && object.facts.key == self.key && (is_patch || object.file == *file)
            };
            for object in deployment.objects.iter().filter(is_meant) {
                let (name, namespace) = (object.facts.name.clone(), object.facts.namespace.clone());
                let deployed =
                    LiveName { name, namespace, chart: chart_of(deployment), ..self.written.clone() };
                if !names.contains(&deployed) {
                    names.push(deployed);
                }
            }
        }
        if names.is_empty() {
            let chart = deployments.iter().filter(|one| one.files.contains(file)).find_map(chart_of);
            names.push(LiveName { chart, ..self.written.clone() });
        }
        names
    }
}

fn chart_of(deployment: &Deployment) -> Option<String> {
    deployment.name.clone().filter(|_| deployment.kind == DeploymentKind::Chart)
}

fn written_name(item: &Item, source: &str) -> Option<LiveName> {
    let applied = TOOLBOX.tools.iter().find_map(|tool| tool.applied_object(item));
    of_object(applied.as_ref().or(item.as_object())?, source)
}

fn of_object(object: &Object, source: &str) -> Option<LiveName> {
    let gvk = object.gvk()?;
    let resource = [gvk.kind.to_lowercase(), gvk.group.clone()].join(".").trim_end_matches('.').to_owned();
    let [name, namespace] = ["name", "namespace"].map(|field| Name::of_metadata(object, field, source));
    // Pulumi and the API server both add random letters to the start that they are given.
    let generated = object.body.lookup(&["metadata", "generateName"]).text().map(str::to_owned);
    let start =
        generated.or(object.label.as_ref().map(|label| format!("{label}-"))).filter(|_| name == Name::Unset);
    Some(LiveName { resource, name, namespace, start: start.unwrap_or_default(), chart: None })
}
