//! The words of a piece of code, and of all the declarations that it leads to.

use std::collections::HashSet;

use super::ProgramEvaluator;
use crate::syntax::program::ExprKind;
use crate::syntax::program::resolve::{Resolver, Target, Unit};
use crate::text::{Span, word_at};

const MOST_DECLARATIONS: usize = 64;

impl<'a> ProgramEvaluator<'a> {
    /// `start` may lie in another file. `None` where the code leads to too many declarations.
    pub fn words_reached_from(&self, start: Span) -> Option<HashSet<&'a str>> {
        let (mut words, mut reached, mut next) = (HashSet::new(), vec![start], 0);
        while let Some(&span) = reached.get(next) {
            (reached.len() <= MOST_DECLARATIONS).then_some(())?;
            next += 1;
            let unit =
                if span.is_in_another_file() { Unit::of(self.modules.file_of(span)?) } else { self.own };
            for offset in word_offsets(unit.source, span) {
                words.insert(word_at(unit.source, offset));
                for declaration in self.declarations_named_at(unit, offset) {
                    if !reached.iter().any(|known| known.covers(declaration)) {
                        reached.push(declaration);
                    }
                }
            }
        }
        Some(words)
    }

    /// All the code that gives a value to the name at `offset`.
    fn declarations_named_at(&self, unit: Unit<'a>, offset: usize) -> Vec<Span> {
        let (unit, binding) = match Resolver::new(self.modules, self.own).named_at(unit, offset) {
            Some(Target::Binding(unit, index)) => (unit, unit.binding(index)),
            Some(Target::Value(value)) => return vec![value.span()],
            Some(Target::Module(..)) | None => return Vec::new(),
        };
        if binding.value.is_some_and(|value| matches!(value.expr.kind, ExprKind::Module(_))) {
            return Vec::new();
        }
        let updates = binding.updates.iter().filter_map(|update| Some(update.value?.span()));
        let spans = binding.puts.iter().map(|put| put.span).chain(updates).chain([binding.declaration]);
        spans.filter(|span| !span.is_empty()).map(|span| span.in_file(unit.file)).collect()
    }
}

/// Where each word in `span` starts. Comments are passed over.
fn word_offsets(source: &str, span: Span) -> Vec<usize> {
    let (mut offsets, mut offset) = (Vec::new(), span.start);
    while let Some(first) = source[..span.end].get(offset..).and_then(|rest| rest.chars().next()) {
        let (rest, word) = (&source[offset..span.end], word_at(source, offset));
        let follows_space = source[..offset].ends_with(char::is_whitespace);
        offset += if follows_space && (rest.starts_with("//") || rest.starts_with("# ")) {
            rest.find('\n').unwrap_or(rest.len())
        } else if follows_space && rest.starts_with("/*") {
            rest.find("*/").unwrap_or(rest.len())
        } else if word.is_empty() {
            first.len_utf8()
        } else {
            offsets.push(offset);
            word.len()
        };
    }
    offsets
}
