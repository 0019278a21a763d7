//! What a step of a path selects.

use crate::analysis::Wait;
use crate::catalog::SchemaSet;
use crate::model::jsonpath::Selector;
use crate::text::{Span, markdown};

/// The field under the cursor, and where its name is written.
pub fn at(waits: &[Wait], offset: usize) -> Option<(Span, String)> {
    waits.iter().flat_map(Wait::traced).find_map(|traced| {
        traced.trace.as_ref()?.steps.iter().find_map(|step| {
            let Selector::Name(name, span) = step.selector else { return None };
            let span = Some(traced.locate(*span)).filter(|span| {
                span.touches(offset)
                    && !step.to.is_empty()
                    && (traced.kind().is_some() || step.to.types().is_some())
            })?;
            let heading = format!("{}: {}", markdown::code(name), step.to.type_name());
            Some((
                span,
                [Some(heading), describe(&step.to)].into_iter().flatten().collect::<Vec<_>>().join("\n\n"),
            ))
        })
    })
}

pub fn describe(field: &SchemaSet) -> Option<String> {
    let values: Vec<_> = field.values().iter().map(|value| markdown::code(value)).collect();
    let values = (!values.is_empty()).then(|| format!("One of {}.", values.join(", ")));
    let parts: Vec<_> =
        field.description().map(|text| markdown::escape(&text)).into_iter().chain(values).collect();
    (!parts.is_empty()).then(|| parts.join("\n\n"))
}
