//! Raising a version that is a local of another file.

use super::expressions::{local_part, through_locals};
use super::module::Siblings;
use super::module_file::ModuleFile;
use super::project::Project;
use super::uses::Uses;
use super::whole_module::WholeModule;
use crate::analysis::Context;
use crate::model::Entry;
use crate::source::{FileEdit, FileId};
use crate::syntax::hcl::TermKind;
use crate::text::TextEdit;

/// Returns the edit that sets a version to `next`, where that is a local of another file.
pub fn in_another_file(version: &Entry, next: i64, context: &Context) -> Option<FileEdit> {
    // The file is checked again after each of its own edits, so it need not be watched.
    let text = context.sources.unwatched().read(context.file.path()).ok()?;
    let own = ModuleFile::new(&context.file.name(), text);
    let module = WholeModule::new(Some(own), &Siblings::of(context), context.file.folder(), &context.sources);
    let block = module.own_file()?.block_at(version.key.span)?;
    let mut local = None;
    block.body.visit(&mut |term| match &term.kind {
        TermKind::Reference(path) if term.span == version.value.span => local = local_part(&module, path),
        _ => {}
    });
    let (declared, term) = local.map(|(declared, term)| through_locals(&module, declared, term))?;
    let raised = match term.kind {
        TermKind::Number(_) => next.to_string(),
        TermKind::Text(_) => format!("\"{next}\""),
        _ => return None,
    };
    let path = module.folder.join(&declared.file.name);
    let is_refused = module.is_own(declared.file)
        || declared.file.is_json()
        || Uses { module: &module, file: declared.file }.is_disturbed_by_setting(term.span)
        || Project::of(context).is_linked(&path);
    (!is_refused)
        .then(|| FileEdit { file: FileId::new(&path), edits: vec![TextEdit::replace(term.span, raised)] })
}
