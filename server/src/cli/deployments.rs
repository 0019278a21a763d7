//! This module writes the deployments that `waits` lists in JSON.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::{Names, Project};
use crate::project::{DeployedObject, Deployment, Gap, Place};
use crate::source::{FileId, Sources};
use crate::text::{ColumnUnit, LineIndex};

pub fn as_json(project: &Project, names: &Names, sources: &Sources) -> Vec<Value> {
    let mut listing = Listing { project, names, sources, lines: HashMap::new() };
    let mut deployments = Vec::from_iter(project.deployments());
    deployments.sort_by_key(|deployment| (deployment.root.file.path(), deployment.root.id));
    deployments.into_iter().map(|deployment| listing.deployment(deployment)).collect()
}

struct Listing<'a> {
    project: &'a Project,
    names: &'a Names,
    sources: &'a Sources,
    lines: HashMap<FileId, (Arc<str>, LineIndex)>,
}

impl Listing<'_> {
    fn deployment(&mut self, deployment: &Deployment) -> Value {
        let objects: Vec<_> =
            deployment.created_objects().into_iter().map(|object| self.object(object)).collect();
        let unread: Vec<_> = deployment.gaps.iter().map(|gap| self.gap(gap)).collect();
        let (path, line) = self.place(&deployment.root);
        json!({
            "tool": deployment.kind.tool(),
            "name": deployment.name,
            "path": path,
            "line": line,
            "objects": objects,
            "unread": unread,
        })
    }

    fn object(&mut self, object: &DeployedObject) -> Value {
        let ((path, line), facts) = (self.place(&object.place()), &object.facts);
        json!({
            "kind": facts.gvk.kind,
            "name": facts.name.known(),
            "namespace": facts.namespace.known(),
            "has_hashed_name": facts.has_hashed_name,
            "path": path,
            "line": line,
        })
    }

    fn gap(&mut self, gap: &Gap) -> Value {
        let (path, line) = self.place(&gap.place);
        json!({"reason": gap.reason(), "path": path, "line": line})
    }

    /// Returns the path and the line of a place.
    fn place(&mut self, place: &Place) -> (String, usize) {
        let (text, lines) = self.lines.entry(place.file.clone()).or_insert_with(|| {
            let text = self.sources.read(place.file.path()).unwrap_or_default();
            (text.clone(), LineIndex::new(&text))
        });
        let offset = text.floor_char_boundary(self.project.locate(place).span.start);
        (self.names.of(&place.file), lines.position(text, offset, ColumnUnit::Character).line + 1)
    }
}
