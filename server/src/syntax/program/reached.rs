//! The words of a piece of code, and of all the declarations that it leads to.

use std::collections::HashSet;

use crate::syntax::program::resolve::{Resolved, Resolver, Unit};
use crate::syntax::program::{ExprKind, Modules};
use crate::text::{Span, SpanFile, outside, words};

const MOST_DECLARATIONS: usize = 64;

/// Returns the words of the code at `start` and of each declaration that it leads to, without their comments. `own` is
/// the file of `modules`. Returns `None` if the code leads to too many declarations.
pub fn words_reached_from<'a>(modules: &'a Modules, own: Unit<'a>, start: Span) -> Option<HashSet<&'a str>> {
    let (mut found, mut reached, mut next) = (HashSet::new(), vec![start], 0);
    while let Some(&span) = reached.get(next) {
        (reached.len() <= MOST_DECLARATIONS).then_some(())?;
        next += 1;
        let unit = if span.is_in_another_file() { Unit::of(modules.file_of(span)?) } else { own };
        let code = outside(span.in_file(SpanFile::Own), unit.comments);
        for word in code.into_iter().flat_map(|part| words(&unit.source[part])) {
            found.insert(word);
            let offset = word.as_ptr().addr() - unit.source.as_ptr().addr();
            for declaration in declarations_of(Resolver::new(modules, own).named_at(unit, offset)) {
                if !reached.iter().any(|known| known.covers(declaration)) {
                    reached.push(declaration);
                }
            }
        }
    }
    Some(found)
}

/// Returns all the code that gives a value to `target`.
fn declarations_of(target: Option<Resolved>) -> Vec<Span> {
    let (unit, binding) = match target {
        Some(Resolved::Binding(unit, index)) => (unit, unit.binding(index)),
        Some(Resolved::Value(value)) => return vec![value.span()],
        Some(Resolved::Module(..)) | None => return Vec::new(),
    };
    if binding.value.is_some_and(|value| matches!(value.expr.kind, ExprKind::Module(_))) {
        return Vec::new();
    }
    let updates = binding.updates.iter().filter_map(|update| Some(update.value?.span()));
    let spans = binding.puts.iter().map(|put| put.span).chain(updates).chain([binding.declaration]);
    spans.filter(|span| !span.is_empty()).map(|span| span.in_file(unit.file)).collect()
}
