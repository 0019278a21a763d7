//! Checks `kubectl wait`, `oc wait` and `rollout status`, wherever a shell runs them.

mod choices;
mod expression;
mod flags;
mod harmless;
mod invocation;
mod kinds;
pub mod matching;
mod path;
pub mod reader;
mod rollout;
mod rules;
mod summary;
#[cfg(test)]
mod tests;
mod wait_grammar;
pub mod yaml_steps;

use std::rc::Rc;

use invocation::Invocation;

use crate::analysis::{
    Context, Document, Help, Reader, RuleChecks, Secrets, Section, SectionKind, Tool, Vocabulary, Wait,
};
use crate::model::Item;
use crate::text::Span;

pub struct Kubectl;

impl Tool for Kubectl {
    fn rules(&self) -> &'static [RuleChecks] {
        rules::RULES
    }

    fn reader(&self, context: &Context, _: &str, _: &'static Vocabulary) -> Option<Rc<dyn Reader>> {
        Some(Rc::new(reader::ShellReader::of(context.language)?))
    }

    fn waits<'a>(&self, item: &'a Item, context: &'a Context) -> Vec<Wait<'a>> {
        Invocation::of(item).map(|call| wait_grammar::waits(&call, context)).unwrap_or_default()
    }
}

impl Help for Kubectl {
    fn sections<'a>(&self, item: &'a Item, _: usize) -> Vec<Section<'a>> {
        let Item::Command(map) = item else { return Vec::new() };
        vec![Section { map, kind: SectionKind::Words(choices::of) }]
    }

    fn summary(&self, item: &Item, context: &Context, has_wrong_wait: bool) -> Option<String> {
        Some(summary::of(&Invocation::of(item)?, context, has_wrong_wait))
    }

    fn summarized_keys(&self, item: &Item) -> Vec<Span> {
        let Some(call) = Invocation::of(item) else { return Vec::new() };
        let values =
            ["--for", "--timeout"].iter().flat_map(|name| call.values(name)).map(|value| value.node.span);
        values.chain([call.verb_span]).collect()
    }
}

impl Secrets for Kubectl {
    fn harmless_parts(&self, item: &Item) -> Vec<Span> {
        harmless::parts_of(item)
    }

    fn secret_literals(&self, document: &Document) -> Vec<Span> {
        document.items.iter().filter_map(Invocation::of).flat_map(|call| call.secrets()).collect()
    }
}
