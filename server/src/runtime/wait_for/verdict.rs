//! One verdict for each expression of a value, across every parser that may be in use.

use super::{Dialect, Element, Expression, Flaw, Remedy, elements, misread, parse};
use crate::text::Span;

#[derive(Debug)]
pub struct WaitFor {
    pub parts: Vec<(Element, Verdict)>,
}

#[derive(Debug)]
pub enum Verdict {
    /// Every parser takes it as written.
    Sound(Expression),
    Rejected(Problem),
    Misread(Problem),
    /// The parsers disagree.
    Uncertain,
}

#[derive(Debug)]
pub struct Problem {
    /// In the whole value.
    pub span: Span,
    pub reason: String,
    pub repair: Option<Repair>,
}

#[derive(Debug)]
pub struct Repair {
    /// The whole value, mended.
    pub value: String,
    /// The text can have meant nothing else.
    pub is_certain: bool,
}

enum Outcome {
    Sound(Expression),
    Rejected(Flaw),
    Misread(Flaw),
    Uncertain,
}

impl WaitFor {
    /// `value` must be set and within the limits; `dialects` must not be empty.
    pub fn read(value: &str, dialects: &[Dialect]) -> Self {
        let parts = elements(value).into_iter().map(|element| {
            let problem = |flaw: Flaw| Problem {
                span: element.span_in_value(flaw.span),
                repair: repair(value, &element, dialects),
                reason: flaw.reason,
            };
            let verdict = match outcome(&element.text, dialects) {
                Outcome::Sound(expression) => Verdict::Sound(expression),
                Outcome::Rejected(flaw) => Verdict::Rejected(problem(flaw)),
                Outcome::Misread(flaw) => Verdict::Misread(problem(flaw)),
                Outcome::Uncertain => Verdict::Uncertain,
            };
            (element, verdict)
        });
        Self { parts: parts.collect() }
    }

    /// Whether the given parsers disagree about an expression.
    pub fn is_uncertain(element: &Element, dialects: &[Dialect]) -> bool {
        matches!(outcome(&element.text, dialects), Outcome::Uncertain)
    }

    pub fn sound(&self) -> impl Iterator<Item = (&Element, &Expression)> {
        self.parts.iter().filter_map(|(element, verdict)| match verdict {
            Verdict::Sound(expression) => Some((element, expression)),
            _ => None,
        })
    }
}

fn outcome(text: &str, dialects: &[Dialect]) -> Outcome {
    let outcomes = dialects.iter().map(|&dialect| match parse(text, dialect) {
        Err(flaw) => Outcome::Rejected(flaw),
        Ok(expression) => {
            misread::find(text, &expression, dialect).map_or(Outcome::Sound(expression), Outcome::Misread)
        }
    });
    let agreed = outcomes.reduce(|older, newer| match (older, newer) {
        (Outcome::Sound(_), newer @ Outcome::Sound(_))
        | (Outcome::Rejected(_), newer @ Outcome::Rejected(_))
        | (Outcome::Misread(_), newer @ Outcome::Misread(_)) => newer,
        _ => Outcome::Uncertain,
    });
    agreed.unwrap_or(Outcome::Uncertain)
}

/// Follows each flaw's remedy until all that is left is sound.
fn repair(value: &str, element: &Element, dialects: &[Dialect]) -> Option<Repair> {
    const MOST_STEPS: usize = 64;
    let mut pending = vec![element.text.clone()];
    let mut mended = Vec::new();
    let mut is_certain = true;
    for _ in 0..MOST_STEPS {
        let Some(text) = pending.pop() else {
            return (!mended.is_empty())
                .then(|| Repair { value: element.replaced_in(value, &mended), is_certain });
        };
        let flaw = match outcome(&text, dialects) {
            Outcome::Sound(_) => {
                mended.push(text);
                continue;
            }
            Outcome::Rejected(flaw) | Outcome::Misread(flaw) => flaw,
            Outcome::Uncertain => return None,
        };
        match flaw.remedy? {
            Remedy::Certain(edit) => pending.push(edit.applied_to(&text)),
            Remedy::Likely(edit) => {
                is_certain = false;
                pending.push(edit.applied_to(&text));
            }
            Remedy::Separate(expressions) => pending.extend(expressions.into_iter().rev()),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn verdict(value: &str, dialect: Dialect) -> &'static str {
        let parts = WaitFor::read(value, &[dialect]).parts;
        match value {
            "" => "unset",
            _ if parts.is_empty()
                || parts.iter().any(|(_, verdict)| matches!(verdict, Verdict::Rejected(_))) =>
            {
                "error"
            }
            _ => "ok",
        }
    }

    fn assert_agrees(rows: &[Value]) {
        let mut wrong = Vec::new();
        for row in rows {
            let value = row["value"].as_str().unwrap();
            for (release, dialect) in [("4.24", Dialect::Rfc9535), ("4.34", Dialect::Balanced)] {
                if verdict(value, dialect) != row[release] {
                    wrong.push(format!("{release}: {row}"));
                }
            }
            if verdict(value, Dialect::Kubectl) == "error" && row["4.23"] != "error" {
                wrong.push(format!("4.23: {row}"));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    #[test]
    fn agrees_with_the_providers_parsers() {
        let rows = crate::runtime::verdicts("wait-for.jsonl");
        assert_eq!(rows.len(), 405);
        assert_agrees(&rows);
    }

    #[test]
    #[ignore = "needs IAC_LS_VERDICTS, the absolute path of another file of verdicts"]
    fn agrees_with_other_verdicts() {
        assert_agrees(&crate::runtime::verdicts(&std::env::var("IAC_LS_VERDICTS").unwrap()));
    }

    #[test]
    fn kubectl_rejects_the_constructs_that_came_later() {
        for path in [
            "{.c[?(@.t=='A'||@.t=='B')]}",
            "{.c[?(@.t=='A'&&@.s=='B')]}",
            "{.c[?@.t=='A']}",
            "{.c[?(length(@)>1)]}",
            "{.c[?(@.t!='A')]}",
            "{.c[?(@.n>=1)]}",
            "'{.a}'",
            "{.a}=",
        ] {
            assert_eq!(verdict(&format!("jsonpath={path}"), Dialect::Kubectl), "error", "{path}");
        }
    }
}
