//! Describes the field that a step of a path selects.

use crate::analysis::{Traced, Wait};
use crate::catalog::SchemaSet;
use crate::text::{Span, markdown};

/// Returns the span of the field name under the cursor, and the field's description.
pub fn at(waits: &[Wait], offset: usize) -> Option<(Span, String)> {
    let (name, span, field) = waits.iter().find_map(|wait| wait.field_at(offset))?;
    let description = describe(&field);
    if field.types().is_none() && description.is_none() {
        return None;
    }
    let heading = format!("{}: {}", markdown::code(&name), field.type_name());
    Some((span, [Some(heading), description].into_iter().flatten().collect::<Vec<_>>().join("\n\n")))
}

pub fn describe(field: &SchemaSet) -> Option<String> {
    let values: Vec<_> = field.values().iter().map(|value| markdown::code(value)).collect();
    let lead = if field.is_open() { "Known values:" } else { "One of" };
    let values = (!values.is_empty()).then(|| format!("{lead} {}.", values.join(", ")));
    let parts: Vec<_> =
        field.description().map(|text| markdown::escape(&text)).into_iter().chain(values).collect();
    (!parts.is_empty()).then(|| parts.join("\n\n"))
}

/// Says what was not checked because the kind's definition is missing, and how to supply the definition.
pub fn coverage(wait: &Wait) -> Option<String> {
    // A CRD gives the types of fields, and says whether there are conditions, but seldom which.
    let would_check_more = |traced: Traced| match &traced.trace {
        Some(trace) => !trace.end.is_empty() && trace.end.types().is_none(),
        None => traced.kind().is_none(),
    };
    if !wait.context.lacks_schema() || !wait.traced().any(would_check_more) {
        return None;
    }
    let wait = &wait.context;
    let kind = markdown::escape(wait.kind_name());
    let extent = match wait.kind() {
        Some(_) => {
            format!(
                "Only misspellings and known mistakes were checked, since this {kind}'s CRD was not found."
            )
        }
        None => format!("**The path or condition was not checked**, since this {kind}'s CRD was not found."),
    };
    Some(format!(
        "{extent} Put the CRD in the workspace, or list a file from `kubectl get crd -o json` under `schemas` in `iac-ls.toml`."
    ))
}
