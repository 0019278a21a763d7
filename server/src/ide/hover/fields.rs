//! What a step of a path selects.

use crate::catalog::Reach;
use crate::ide::markdown::{code, escape};
use crate::rules::Subject;
use crate::runtime::jsonpath::Selector;
use crate::text::Span;

/// The field under the cursor, and where its name is written.
pub fn at(subject: &Subject, offset: usize) -> Option<(Span, String)> {
    subject.traced().find_map(|traced| {
        traced.trace.as_ref()?.steps.iter().find_map(|step| {
            let Selector::Name(name, span) = step.selector else { return None };
            let span =
                Some(traced.locate(*span)).filter(|span| span.touches(offset) && !step.to.is_empty())?;
            let heading = format!("{}: {}", code(name), step.to.type_name());
            Some((
                span,
                [Some(heading), describe(&step.to)].into_iter().flatten().collect::<Vec<_>>().join("\n\n"),
            ))
        })
    })
}

pub fn describe(field: &Reach) -> Option<String> {
    let values: Vec<_> = field.values().iter().map(|value| code(value)).collect();
    let values = (!values.is_empty()).then(|| format!("One of {}.", values.join(", ")));
    let parts: Vec<_> = field.description().map(|text| escape(&text)).into_iter().chain(values).collect();
    (!parts.is_empty()).then(|| parts.join("\n\n"))
}
