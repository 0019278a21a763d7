//! What a key, a value or a kind means on this resource, in Markdown.

pub(super) mod fields;
pub(super) mod keys;
mod table;
pub(super) mod values;
mod waits;
pub(super) mod write_only;

use super::File;
use super::place::{Place, Slot};
use super::waits::is_await_key;
use crate::analysis::{Context, Document};
use crate::rules::Subject;
use crate::runtime::annotation::{Key, Operation};
use crate::text::Span;

pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

impl File {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        self.views_at(offset).find_map(|(view, offset)| {
            let (document, context) = (view.document, self.context());
            let (span, markdown) =
                on_setting(document, context, offset).or_else(|| on_resource(document, context, offset))?;
            Some(Hover { span: view.span_in_file(span), markdown })
        })
    }
}

fn joined(sections: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    Some(sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
}

fn on_resource(document: &Document, context: &Context, offset: usize) -> Option<(Span, String)> {
    document.resources.iter().filter(|resource| resource.extent.touches(offset)).find_map(|resource| {
        let subject = Subject::new(resource, context);
        match resource.kind_span.touches(offset) && !resource.kind_span.is_empty() {
            true => Some((resource.kind_span, joined([waits::upjet(&subject), waits::pulumi(&subject)])?)),
            false => write_only::at(&subject, offset),
        }
    })
}

fn on_setting(document: &Document, context: &Context, offset: usize) -> Option<(Span, String)> {
    let place = Place::find(document, offset)?;
    let subject = Subject::new(place.resource, context);
    if let Some(field) = fields::at(&subject, offset) {
        return Some(field);
    }
    let value = place.value.unwrap_or(&place.entry.value).text();
    let mut sections = match place.key() {
        Some(key @ Key::WaitFor) if waits::has_wrong_wait_for(&subject) => [
            Some(format!("**{}**\n\n{}", key.name(), keys::describe(key, &subject))),
            Some(waits::WRONG.to_owned()),
            None,
        ],
        Some(key) => {
            let name = if place.slot == Slot::Annotations { key.name() } else { "spec.timeouts" };
            let table = if key.is_upjet() {
                waits::upjet(&subject)
            } else {
                waits::pulumi(&subject).filter(|_| is_await_key(key))
            };
            [
                Some(format!("**{name}**\n\n{}", keys::describe(key, &subject))),
                value.and_then(|value| values::describe(key, value, &subject)),
                table,
            ]
        }
        None => {
            let operation =
                Operation::named(&place.entry.key).filter(|_| place.slot == Slot::CustomTimeouts)?.name();
            let about = format!("**{operation}**: how long this operation may take, as a Go duration.");
            [Some(about), value.and_then(values::duration), waits::pulumi(&subject)]
        }
    };
    // On a value, what it does here comes before what the key is for.
    sections.rotate_left(usize::from(place.value.is_some()));
    Some((place.value.map_or(place.entry.key.span, |value| value.span), joined(sections)?))
}

#[cfg(test)]
mod tests;
