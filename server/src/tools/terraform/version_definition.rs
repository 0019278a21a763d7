//! Finding the local that a write-only attribute's version refers to, and raising a local of another file.

use super::expressions::{local_part, through_locals};
use super::module::Siblings;
use super::module_file::ModuleFile;
use super::project::ModuleGraph;
use super::uses::ModuleUses;
use super::whole_module::WholeModule;
use crate::analysis::{Context, Migration, VersionDefinition};
use crate::model::Entry;
use crate::source::{FileEdit, FileSpan};
use crate::syntax::hcl::{Term, TermKind};
use crate::text::TextEdit;

pub fn find(version: &Entry, next: Option<i64>, context: &Context) -> Option<VersionDefinition> {
    // The evaluator keeps the span of a value that is written in the checked file.
    if !version.span.covers(version.value.span) {
        let place = FileSpan { file: context.file.clone(), span: version.value.span };
        return Some(VersionDefinition { place, raise: None });
    }
    // The file is checked again after each of its own edits, so it need not be watched.
    let text = context.sources.unwatched().read(context.file.path()).ok()?;
    let own = ModuleFile::new(context.file.folder(), &context.file.name(), text);
    let module = WholeModule::new(Some(own), &Siblings::of(context), context.file.folder(), &context.sources);
    let block = module.own_file()?.block_at(version.key.span)?;
    let mut local = None;
    block.body.visit(&mut |term| match &term.kind {
        TermKind::Reference(path) if term.span == version.value.span => local = local_part(&module, path),
        _ => {}
    });
    let (declared, term) = local.map(|(declared, term)| through_locals(&module, declared, term))?;
    let uses = ModuleUses { module: &module, file: declared.file };
    let raise = next.and_then(|next| raise(term, next, uses, context));
    Some(VersionDefinition { place: declared.file.place(term.span), raise })
}

fn raise(term: &Term, next: i64, uses: ModuleUses, context: &Context) -> Option<Migration> {
    let ModuleUses { module, file } = uses;
    let raised = match term.kind {
        TermKind::Number(_) => next.to_string(),
        TermKind::Text(_) => format!("\"{next}\""),
        _ => return None,
    };
    let is_refused = module.is_own(file)
        || file.is_json()
        || uses.is_harmed_by_setting(term.span)
        || ModuleGraph::of(context).is_linked(file.id.path());
    (!is_refused).then(|| Migration {
        id: format!("raise {:?}", file.place(term.span)),
        edits: vec![FileEdit { file: file.id.clone(), edits: vec![TextEdit::replace(term.span, raised)] }],
        additions: Vec::new(),
        footprint: None,
    })
}
