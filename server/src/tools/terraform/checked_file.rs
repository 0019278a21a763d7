//! The Terraform file that is being checked, as the rules about flows see it.

use std::cell::RefCell;
use std::collections::HashMap;

use super::flow::{Route, Sink};
use super::migration;
use super::reader::module_of;
use super::uses::ModuleUses;
use super::whole_module::{FileBlock, WholeModule};
use super::write_only::slots;
use crate::analysis::{Context, Document, Finding, Fix, Slot};
use crate::model::{Entry, Item};

pub struct CheckedFile<'a> {
    pub module: &'a WholeModule,
    pub context: &'a Context,
    document: &'a Document,
    uses: ModuleUses<'a>,
    /// Many findings may share a migration, so each is kept under the addresses of its secrets.
    migrations: RefCell<HashMap<Vec<String>, Result<Fix, String>>>,
}

impl<'a> CheckedFile<'a> {
    /// Returns `None` if the document is not Terraform.
    pub fn of(document: &'a Document, context: &'a Context) -> Option<Self> {
        let module = module_of(document)?;
        Some(Self {
            module,
            context,
            document,
            uses: ModuleUses::in_own_file(module)?,
            migrations: RefCell::default(),
        })
    }

    pub fn uses(&self) -> ModuleUses<'_> {
        self.uses
    }

    /// Returns the slots of each resource and module call.
    pub fn slots(&self) -> impl Iterator<Item = Vec<Slot<'a>>> {
        let resources = self.document.items.iter().filter(|item| matches!(item, Item::Resource(_)));
        resources.map(|item| slots(item, self.context))
    }

    pub fn sink_of(&self, entry: &Entry) -> Option<Sink<'a>> {
        let file = self.uses.file;
        let holder = FileBlock { file, block: file.block_at(entry.key.span)? };
        Sink::all_in(holder).into_iter().find(|sink| sink.field.key.span == entry.key.span)
    }

    /// Returns the migration of `secrets`, or what stands in its way.
    pub fn migration(&self, secrets: &[Route<'a>]) -> Result<Fix, String> {
        if self.context.skips_migrations {
            return Err("it was not asked for".to_owned());
        }
        let addresses = secrets.iter().map(|route| route.address.clone()).collect();
        let plan = || migration::plan(secrets, self.module, self.context);
        self.migrations.borrow_mut().entry(addresses).or_insert_with(plan).clone()
    }
}

/// Gives a finding its fix, or else the reason why it has none.
pub fn with_fix_or_reason(mut finding: Finding, fix: Result<Fix, String>) -> Finding {
    match fix {
        Ok(fix) => finding.fixes.push(fix),
        Err(reason) => finding.message += &format!(" There is no fix, because {reason}."),
    }
    finding
}
