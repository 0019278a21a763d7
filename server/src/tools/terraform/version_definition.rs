//! Finds where a write-only attribute's version is written, how to raise it there, and what a raise would send.

use super::expressions::{local_part, through_locals};
use super::facts::is_generated;
use super::flow::{Route, Sink, Tracer};
use super::module::Siblings;
use super::module_file::ModuleFile;
use super::project::ModuleGraph;
use super::uses::ModuleUses;
use super::whole_module::{FileBlock, WholeModule};
use crate::analysis::{Context, Migration, VersionDefinition};
use crate::model::{Computed, Entry, Node};
use crate::source::{FileEdit, FileSpan};
use crate::syntax::hcl::{Term, TermKind};
use crate::text::TextEdit;

pub fn find(version: &Entry, next: Option<i64>, context: &Context) -> Option<VersionDefinition> {
    // The evaluator keeps the span of a value that is written in the checked file.
    if !version.span.covers(version.value.span) {
        let place = FileSpan { file: context.file.clone(), span: version.value.span };
        return Some(VersionDefinition { place, raise: None });
    }
    let module = current_module(context)?;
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

/// Returns whether a write-only attribute of the checked file holds a secret that is made anew on each run.
pub fn sends_generated_secret(value: &Entry, context: &Context) -> bool {
    // The sources lack a text that comes from standard input, so there only the value's own words can tell.
    traces_to_generator(value, context).unwrap_or_else(|| names_a_generator(&value.value))
}

fn names_a_generator(value: &Node) -> bool {
    let names_one = |text: String| {
        text.split("ephemeral.").skip(1).filter_map(|rest| rest.split('.').next()).any(is_generated)
    };
    value.alternatives().iter().any(|one| {
        let mut parts = one.items().iter().chain(one.entries().iter().map(|entry| &entry.value));
        one.as_computed().map(Computed::spelling).is_some_and(names_one) || parts.any(names_a_generator)
    })
}

fn traces_to_generator(value: &Entry, context: &Context) -> Option<bool> {
    let module = current_module(context)?;
    let file = module.own_file()?;
    let sinks = Sink::all_in(FileBlock { file, block: file.block_at(value.key.span)? });
    let sink = sinks.iter().find(|sink| sink.field.key.span == value.key.span)?;
    Some(Tracer::new(&module).routes(sink).iter().any(Route::is_generated_each_run))
}

fn current_module(context: &Context) -> Option<WholeModule> {
    // The file is checked again after each of its own edits, so it need not be watched.
    let text = context.sources.unwatched().read(context.file.path()).ok()?;
    let own = ModuleFile::new(context.file.folder(), &context.file.name(), text);
    Some(WholeModule::new(Some(own), &Siblings::of(context), context.file.folder(), &context.sources))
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
