//! Reads a deployment's files whole, and has its tool put their items in order.

use std::collections::HashMap;

use super::File;
use crate::analysis::{
    Deadlock, DeployedItem, DeployedItems, FileLine, OperationWait, ReadFile, Schedule, ScheduleEntry, Turn,
};
use crate::model::{Operation, Origin};
use crate::project::{Deployment, DeploymentKind, Place};
use crate::rules::wait_deadlock;
use crate::source::{FileId, FileSpan};
use crate::text::ColumnUnit;
use crate::tools::TOOLBOX;

/// Each of the deployment's `files` comes with whether the user named it.
pub fn schedule(
    deployment: &Deployment,
    tool: Option<DeploymentKind>,
    files: &[(&File, bool)],
    locate: &dyn Fn(&Place) -> FileSpan,
) -> Schedule {
    let files: Vec<_> = files.iter().map(|&(file, is_named)| file.read_whole(is_named)).collect();
    let by_id: HashMap<_, _> = files.iter().map(|file| (&file.context.file, file)).collect();
    let line_at = |place: &FileSpan| match by_id.get(&place.file) {
        Some(file) => file.line_at(place.span),
        None => FileLine { file: place.file.clone(), line: 1 },
    };
    let deployed = DeployedItems::new(deployment, &files, locate);
    let scheduler = TOOLBOX.schedulers().find(|scheduler| Some(scheduler.kind()) == tool);
    let unknown = |item: &DeployedItem| item.entry(Some(Operation::CHANGES.map(OperationWait::unknown)));
    let mut entries = scheduler
        .map_or_else(|| deployed.items.iter().map(unknown).collect(), |tool| tool.entries(&deployed));
    for (entry, item) in entries.iter_mut().zip(&deployed.items) {
        entry.controller = controller_of(*item);
    }
    let mut found = scheduler.map(|tool| tool.deadlocks(&deployed)).unwrap_or_default();
    if let Some(root) = by_id.get(&deployment.root.file) {
        let findings = TOOLBOX.check_deployment(deployment, root.context).into_iter();
        found.extend(findings.filter(|finding| finding.rule.id == wait_deadlock::RULE.id).map(|finding| {
            let places = [&finding.place].into_iter().chain(finding.related.iter().map(|(place, _)| place));
            (finding.message.clone(), places.map(locate).collect())
        }));
    }
    let deadlock = |(message, places): (String, Vec<FileSpan>)| Deadlock {
        message,
        place: line_at(&places[0]),
        entries: entries_at(&places, &entries),
    };
    let deadlocks = found.into_iter().map(deadlock).collect();
    if tool != Some(DeploymentKind::Composition) {
        entries.extend(files.iter().flat_map(nested_entries));
    }
    Schedule {
        tool,
        name: deployment.name.clone(),
        root: line_at(&locate(&deployment.root)),
        entries,
        deadlocks,
        unread: deployment
            .gaps
            .iter()
            .map(|gap| (gap.reason().to_owned(), line_at(&locate(&gap.place))))
            .collect(),
    }
}

fn controller_of(item: DeployedItem) -> Option<(&'static str, [OperationWait; 3])> {
    TOOLBOX.tools.iter().find_map(|tool| tool.controller_waits(item.item, item.file.context))
}

/// Returns the objects inside other objects on which a controller acts.
fn nested_entries(file: &ReadFile) -> Vec<ScheduleEntry> {
    let mut entries = Vec::new();
    for view in &file.views {
        for item in &view.document.items {
            let Some(object) = item.as_object().filter(|object| object.origin == Origin::Nested) else {
                continue;
            };
            let item =
                DeployedItem { item, view, file, span: view.span_in_file(object.kind_span), deployed: None };
            let entry = |(_, waits)| ScheduleEntry { turn: Turn::Unlisted, ..item.entry(Some(waits)) };
            entries.extend(controller_of(item).map(entry));
        }
    }
    entries
}

/// Returns the innermost entry around each place. One call may stand for several entries, and then none is certain.
fn entries_at(places: &[FileSpan], entries: &[ScheduleEntry]) -> Vec<usize> {
    let mut found = Vec::new();
    for place in places {
        let holds =
            |file: &FileId, entry: &ScheduleEntry| *file == place.file && entry.extent.covers(place.span);
        let mut around: Vec<_> =
            (0..entries.len()).filter(|&index| holds(&entries[index].place.file, &entries[index])).collect();
        let shortest = around.iter().map(|&index| entries[index].extent.len()).min();
        around.retain(|&index| Some(entries[index].extent.len()) == shortest);
        if let [only] = around[..]
            && !found.contains(&only)
        {
            found.push(only);
        }
    }
    found
}

impl File {
    fn read_whole(&self, is_named: bool) -> ReadFile<'_> {
        let parts = self.parts.iter().filter(|part| self.reader.may_hold_items(&self.text()[part.span]));
        ReadFile {
            context: self.context(),
            text: self.text(),
            views: parts.flat_map(|part| self.views(part)).collect(),
            is_named,
            line_of: Box::new(|offset| {
                self.position(self.text().floor_char_boundary(offset), ColumnUnit::Character).line + 1
            }),
        }
    }

    /// Returns the schedule that this file would have alone.
    #[cfg(any(test, fuzzing))]
    pub fn schedule_alone(&self, tool: DeploymentKind) -> Option<Schedule> {
        let file = &self.context().file;
        let summaries = [(file.clone(), std::sync::Arc::new(self.summary()))].into();
        let deployment = Deployment::of_files(&[file], &summaries, |_| true)?;
        let locate = |place: &Place| FileSpan { file: file.clone(), span: summaries[file].span_of(place.id) };
        Some(schedule(&deployment, Some(tool), &[(self, true)], &locate))
    }
}
