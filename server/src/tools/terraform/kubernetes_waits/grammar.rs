//! This file says how the two providers read a key or a condition, and how they compare its value.

use super::blocks::Provider;
use super::key;
use super::pattern::{self, GoPattern};
use crate::analysis::{Advice, WaitForm, WaitGrammar};
use crate::model::{Expression, Node, Verdict, WaitPart};
use crate::text::{Span, markdown};

pub const TIMES_OUT: &str = "Terraform waits until it times out";
pub const FAILS: &str = "The apply fails after it has made the object";

#[derive(Clone)]
pub enum FieldComparison {
    Exact(String),
    Pattern(String),
    /// The value, or the way to compare it, is computed.
    Unknown,
}

impl FieldComparison {
    pub fn pattern(&self, provider: Provider) -> Option<(&str, GoPattern)> {
        let Self::Pattern(text) = self else { return None };
        let is_shorthand = provider == Provider::Kubernetes && text == "*";
        Some((text, GoPattern::read(if is_shorthand { "" } else { text })))
    }
}

pub struct ManifestGrammar {
    pub provider: Provider,
    pub form: WaitForm,
    pub comparison: FieldComparison,
    /// This is the advice for a wait that asks whether a workload is ready.
    pub rollout: Option<Advice>,
}

impl WaitGrammar for ManifestGrammar {
    fn read(&self, value: &str) -> Option<Vec<(WaitPart, Verdict)>> {
        let verdict = match self.form {
            WaitForm::Path => key::verdict(self.provider, value),
            _ if value.is_empty() => Verdict::Uncertain,
            _ => Verdict::Sound(Expression::Condition { name: Span::of(value), status: None }),
        };
        Some(vec![(WaitPart::whole(value), verdict)])
    }

    fn own_check(&self, _: Option<&Node>) -> Option<Advice> {
        self.rollout.clone()
    }

    fn member(&self, name: &str) -> String {
        if key::is_identifier(name) { format!(".{name}") } else { format!("[\"{name}\"]") }
    }

    fn before_index(&self) -> &'static str {
        if self.provider == Provider::Kubernetes { "" } else { "." }
    }

    fn when_unmet(&self) -> &'static str {
        TIMES_OUT
    }

    fn when_rejected(&self) -> &'static str {
        if self.provider == Provider::Kubernetes { FAILS } else { TIMES_OUT }
    }

    fn form(&self) -> WaitForm {
        self.form
    }

    fn ignores_case(&self) -> bool {
        false
    }

    fn compares_exactly(&self) -> bool {
        // `kubectl_manifest` compares a list or a map as Go prints it.
        matches!(&self.comparison, FieldComparison::Exact(text) if !text.ends_with(']') && !pattern::looks_like_a_pattern(text))
    }

    fn may_hold_while_unset(&self) -> bool {
        let Some((_, pattern)) = self.comparison.pattern(self.provider) else { return false };
        self.provider == Provider::Kubernetes && ["", "0", "false"].iter().any(|unset| pattern.matches(unset))
    }

    fn comparison(&self) -> Option<String> {
        let FieldComparison::Pattern(text) = &self.comparison else { return None };
        let quoted = markdown::code(text);
        let meaning = match pattern::literal(text) {
            Some(word) if word == text => format!(
                "{quoted} is a pattern, and is met by any value that contains it. {} is met only by itself.",
                markdown::code(&format!("^{word}$"))
            ),
            None if text == "*" && self.provider == Provider::Kubernetes => {
                "`*` is met by any value.".to_owned()
            }
            _ => format!("{quoted} is a Go regular expression, which may match any part of the value."),
        };
        Some(match self.provider {
            Provider::Kubernetes => format!(
                "{meaning} A field that the schema declares reads as an empty string, `0` or `false` while it is unset."
            ),
            Provider::Kubectl { .. } => meaning,
        })
    }
}
