//! Says which of a module's resources come after which.

use std::collections::HashMap;
use std::path::Path;

use super::awaited;
use super::expressions::direct_dependencies;
use super::project::is_local;
use super::reader::module_of;
use super::resources::declared;
use super::rules::wait_deadlock;
use crate::analysis::{
    DeployedItem, DeployedItems, LabelPlace, OperationWait, ScheduleEntry, Scheduler, Turn,
};
use crate::model::ResourceType;
use crate::project::DeploymentKind;
use crate::source::{FileSpan, disk};

pub struct TerraformScheduler;

impl Scheduler for TerraformScheduler {
    fn kind(&self) -> DeploymentKind {
        DeploymentKind::TerraformModule
    }

    fn entries(&self, deployed: &DeployedItems) -> Vec<ScheduleEntry> {
        let indexed = || deployed.items.iter().copied().enumerate();
        let by_address: HashMap<_, _> =
            indexed().filter_map(|(index, one)| Some(((folder(one), address(one)?), index))).collect();
        // A module that is called several times is listed under its first call.
        let calls: HashMap<_, _> =
            indexed().rev().filter_map(|(index, one)| Some((called_folder(one)?, index))).collect();
        let entry = |&one: &DeployedItem| {
            let type_name = declared(one.item).map(|(name, _)| name);
            let is_managed = type_name.is_some_and(|name| !name.starts_with("data."));
            let earlier = earlier_addresses(one).into_iter();
            let waits = match called_folder(one) {
                Some(_) => Some(OperationWait::on_apply("all its resources", "default", None)),
                None => awaited::waits(one.item).filter(|_| is_managed),
            };
            ScheduleEntry {
                turn: if is_managed { Turn::WhenReady } else { Turn::Unlisted },
                after: earlier
                    .filter_map(|address| by_address.get(&(folder(one), address)).copied())
                    .collect(),
                within: calls
                    .get(folder(one))
                    .copied()
                    .filter(|_| folder(one) != deployed.deployment.root.file.folder()),
                ..one.entry(waits)
            }
        };
        deployed.items.iter().map(entry).collect()
    }

    fn deadlocks(&self, deployed: &DeployedItems) -> Vec<(String, Vec<FileSpan>)> {
        let mut deadlocks = Vec::new();
        for (file, view) in deployed.files.iter().filter_map(|file| Some((file, file.views.first()?))) {
            let mut findings = Vec::new();
            wait_deadlock::check(view.document, file.context, &mut findings);
            let here = |span| FileSpan { file: file.context.file.clone(), span: view.span_in_file(span) };
            for finding in findings {
                let others = finding.related.into_iter().map(|label| match label.place {
                    LabelPlace::InDocument(span) => here(span),
                    LabelPlace::InFile(place) => place,
                });
                deadlocks.push((finding.message, [here(finding.span)].into_iter().chain(others).collect()));
            }
        }
        deadlocks
    }
}

fn folder(one: DeployedItem<'_>) -> &Path {
    one.file.context.file.folder()
}

fn address(one: DeployedItem) -> Option<String> {
    Some(format!("{}.{}", declared(one.item)?.0, one.item.label()?))
}

fn called_folder(one: DeployedItem) -> Option<std::path::PathBuf> {
    let (_, inputs) = declared(one.item).filter(|(name, _)| *name == ResourceType::MODULE_CALL)?;
    let source = inputs.lookup(&["source"]).text().filter(|source| is_local(source))?;
    Some(disk::absolute(folder(one), Path::new(source)))
}

fn earlier_addresses(one: DeployedItem) -> Vec<String> {
    let Some(module) = module_of(one.view.document) else { return Vec::new() };
    let block = module.own_file().and_then(|file| file.block_at(one.item.values().span));
    block.map(|block| direct_dependencies(module, &block.body)).unwrap_or_default()
}
