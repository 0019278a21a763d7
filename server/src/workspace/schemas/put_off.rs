//! Most of a large CRD describes its `spec`, where few waits look. That part is cut out, and parsed on first use.

use std::borrow::Cow;
use std::sync::Arc;

use memchr::memmem;
use serde_json::Value;

use crate::catalog::{Schema, custom};
use crate::syntax::data;
use crate::syntax::yaml::{block_under, has_anchor, is_tied};
use crate::text::{Span, indent_at};

const SMALL_SPEC_BYTES: usize = 4 << 10;
/// Stands where a `spec` was, with its number.
const MARK: &str = "x-iac-ls-put-off";

pub struct PutOff<'a> {
    pub rest: Cow<'a, str>,
    specs: Vec<&'a str>,
}

impl<'a> PutOff<'a> {
    pub fn nothing(text: &'a str) -> Self {
        Self { rest: text.into(), specs: Vec::new() }
    }

    pub fn large_specs(text: &'a str) -> Self {
        // Crossplane adds fields to the `spec` of an XRD.
        if memmem::find(text.as_bytes(), custom::XRD.as_bytes()).is_some() {
            return Self::nothing(text);
        }
        let has_anchor = has_anchor(text);
        let (mut rest, mut specs, mut done) = (String::new(), Vec::new(), 0);
        for at in memmem::find_iter(text.as_bytes(), " openAPIV3Schema:\n") {
            let spec = || child(text, child(text, block_under(text.as_bytes(), at), "properties")?, "spec");
            let Some(span) = (at >= done).then(spec).flatten() else { continue };
            let spec = &text[span];
            if spec.len() > SMALL_SPEC_BYTES
                && !(has_anchor && is_tied(spec))
                && memmem::find(spec.as_bytes(), b"{{").is_none()
            {
                rest += &text[done..span.start];
                rest += &format!("{}{MARK}: {}\n", indent_at(spec, 0), specs.len());
                specs.push(spec);
                done = span.end;
            }
        }
        Self { rest: (rest + &text[done..]).into(), specs }
    }

    /// What was cut out of this `openAPIV3Schema`.
    pub fn spec_of(&self, schema: &Value) -> Option<Arc<Schema>> {
        let text = (*self.specs.get(schema["properties"]["spec"][MARK].as_u64()? as usize)?).to_owned();
        Some(Schema::later(move || {
            let (root, errors) = data::read(&text, false);
            root.to_json().filter(|_| errors.is_empty()).map(|json| Schema::read(&json)).unwrap_or_default()
        }))
    }
}

/// The block under one key of the map in `block`.
fn child(text: &str, block: Span, key: &str) -> Option<Span> {
    let line = format!("\n{}{key}:\n", indent_at(text, block.start));
    let at = block.start + memmem::find(&text.as_bytes()[block.start - 1..block.end], line.as_bytes())?;
    Some(block_under(text.as_bytes(), at))
}
