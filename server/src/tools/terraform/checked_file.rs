//! The Terraform file that is being checked, as the rules about flows see it.

use super::flow::{Route, Sink};
use super::migration;
use super::module::Siblings;
use super::reader::module_of;
use super::uses::Uses;
use super::whole_module::WholeModule;
use super::write_only::slots;
use crate::analysis::{Context, Document, Finding, Slot};
use crate::model::{Entry, Item};

pub struct CheckedFile<'a> {
    pub module: &'a WholeModule,
    pub context: &'a Context,
    document: &'a Document,
    siblings: Siblings,
}

impl<'a> CheckedFile<'a> {
    /// `None` for another tool's file.
    pub fn of(document: &'a Document, context: &'a Context) -> Option<Self> {
        let module = module_of(document)?;
        Some(Self { module, context, document, siblings: module.around(&module.files[0]) })
    }

    pub fn uses(&self) -> Uses<'_> {
        let own = &self.module.files[0];
        Uses { source: &own.text, blocks: own.blocks(), siblings: &self.siblings }
    }

    /// Those of each resource and module call.
    pub fn slots(&self) -> impl Iterator<Item = Vec<Slot<'a>>> {
        let resources = self.document.items.iter().filter(|item| matches!(item, Item::Resource(_)));
        resources.map(|item| slots(item, self.context))
    }

    pub fn sink_of(&self, entry: &Entry) -> Option<Sink<'a>> {
        let holders = self.module.own_blocks().filter(|found| found.block.body.span.covers(entry.key.span));
        holders.flat_map(Sink::all_in).find(|sink| sink.field.key.span == entry.key.span)
    }

    /// Adds the migration of `secrets` as a fix, or else says what stands in its way.
    pub fn with_migration(&self, mut finding: Finding, secrets: &[Route]) -> Finding {
        match migration::plan(secrets, self.module, self.context) {
            Ok(fix) => finding.fixes.push(fix),
            Err(obstacle) => finding.message += &format!(" It cannot be migrated as it stands: {obstacle}."),
        }
        finding
    }
}
