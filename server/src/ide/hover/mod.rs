//! What a key or value does on this resource, in Markdown.

pub(super) mod fields;
pub(super) mod keys;
pub(super) mod values;
pub(super) mod write_only;

use super::File;
use super::place::{Place, Slot};
use crate::rules::Subject;
use crate::runtime::annotation::Operation;
use crate::text::Span;

pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

impl File {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        self.views_at(offset).find_map(|(view, offset)| {
            let mut here = view.document.resources.iter().filter(|resource| resource.extent.touches(offset));
            if let Some((span, markdown)) =
                here.find_map(|resource| write_only::at(&Subject::new(resource, self.context()), offset))
            {
                return Some(Hover { span: view.span_in_file(span), markdown });
            }
            let place = Place::find(view.document, offset)?;
            let subject = Subject::new(place.resource, self.context());
            if let Some((span, markdown)) = fields::at(&subject, offset) {
                return Some(Hover { span: view.span_in_file(span), markdown });
            }
            let sections = match (place.slot, place.key()) {
                (Slot::CustomTimeouts, _) => {
                    let operation = Operation::named(&place.entry.key)?.name();
                    let about =
                        format!("**{operation}**: how long this operation may take, as a Go duration.");
                    [Some(about), place.entry.value.text().and_then(values::duration)]
                }
                (_, key) => {
                    let value = place.value.unwrap_or(&place.entry.value).text();
                    let heading = format!(
                        "**{}**",
                        if place.slot == Slot::Annotations { key?.name() } else { "spec.timeouts" }
                    );
                    [
                        Some(format!("{heading}\n\n{}", keys::describe(key?, &subject))),
                        value.and_then(|value| values::describe(key?, value, &subject)),
                    ]
                }
            };
            let span = place.value.map_or(place.entry.key.span, |value| value.span);
            Some(Hover {
                span: view.span_in_file(span),
                markdown: sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n"),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{annotated, manifest};

    #[test]
    fn says_what_a_key_does_on_this_kind_and_since_when() {
        annotated("Job", "pulumi.com/skip‸Await: 'true'")
            .hover_says("On this Job it also skips the wait on delete");
        annotated("Service", "pulumi.com/skipAwait: 'tr‸ue'")
            .hover_says("On this Service the delete is still awaited");
        annotated("Widget", "pulumi.com/wait‸For: condition=Ready").hover_says("4.18.0");
    }

    #[test]
    fn puts_a_duration_in_words() {
        annotated("Job", "pulumi.com/timeoutSeconds: '54‸00'").hover_says("1 hour 30 minutes");
        manifest("Instance", "spec:\n  timeouts:\n    create: 9‸0s").hover_says("1 minute 30 seconds");
    }

    #[test]
    fn shows_the_field_under_the_cursor() {
        annotated("Pod", "pulumi.com/waitFor: jsonpath={.status.ph‸ase}").hover_says("`phase`: string");
        annotated("Pod", "pulumi.com/waitFor: jsonpath={.status.conditions[?(@.sta‸tus)]}")
            .hover_says("One of `True`");
    }

    #[test]
    fn has_nothing_to_say_elsewhere() {
        annotated("Job", "example.com/ow‸ner: me").has_no_hover();
    }
}
