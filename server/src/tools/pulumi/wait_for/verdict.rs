//! Gives one verdict for each expression of a value, across every parser that may be in use.

use super::error::{Correction, ExpressionError};
use super::{WaitParser, misread, parse, parts};
use crate::model::{CorrectedValue, Expression, Verdict, WaitError, WaitPart};

enum Outcome {
    Sound(Expression),
    Rejected(ExpressionError),
    Misread(ExpressionError),
    Uncertain,
}

/// Reads each expression of `value`, which must be set and within the limits. `parsers` must not be empty.
pub fn read(value: &str, parsers: &[WaitParser]) -> Vec<(WaitPart, Verdict)> {
    let mut verdicts = Vec::new();
    for part in parts(value) {
        let in_value = |error: ExpressionError| WaitError {
            span: part.span_in_value(error.span),
            corrected: corrected(value, &part, parsers),
            reason: error.reason,
        };
        let verdict = match outcome(&part.text, parsers) {
            Outcome::Sound(expression) => Verdict::Sound(expression),
            Outcome::Rejected(error) => Verdict::Rejected(in_value(error)),
            Outcome::Misread(error) => Verdict::Misread(in_value(error)),
            Outcome::Uncertain => Verdict::Uncertain,
        };
        verdicts.push((part, verdict));
    }
    verdicts
}

/// Tells whether the provider's parsers disagree about an expression.
pub fn is_uncertain(expression: &str) -> bool {
    matches!(outcome(expression, &WaitParser::ALL), Outcome::Uncertain)
}

fn outcome(text: &str, parsers: &[WaitParser]) -> Outcome {
    let outcomes = parsers.iter().map(|&parser| match parse(text, parser) {
        Err(error) => Outcome::Rejected(error),
        Ok(expression) => {
            misread::find(text, &expression, parser).map_or(Outcome::Sound(expression), Outcome::Misread)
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

/// Applies one correction after another, until every expression that is left is sound.
fn corrected(value: &str, part: &WaitPart, parsers: &[WaitParser]) -> Option<CorrectedValue> {
    const MOST_STEPS: usize = 64;
    let mut pending = vec![part.text.clone()];
    let mut sound = Vec::new();
    let mut is_certain = true;
    for _ in 0..MOST_STEPS {
        let Some(text) = pending.pop() else {
            return (!sound.is_empty())
                .then(|| CorrectedValue { value: part.replaced_in(value, &sound), is_certain });
        };
        let error = match outcome(&text, parsers) {
            Outcome::Sound(_) => {
                sound.push(text);
                continue;
            }
            Outcome::Rejected(error) | Outcome::Misread(error) => error,
            Outcome::Uncertain => return None,
        };
        match error.correction? {
            Correction::Certain(edit) => pending.push(edit.applied_to(&text)),
            Correction::Likely(edit) => {
                is_certain = false;
                pending.push(edit.applied_to(&text));
            }
            Correction::Separate(expressions) => pending.extend(expressions.into_iter().rev()),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::model::Verdict;

    fn verdict(value: &str, parser: WaitParser) -> &'static str {
        let parts = read(value, &[parser]);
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
            for (release, parser) in [("4.24", WaitParser::Rfc9535), ("4.34", WaitParser::Balanced)] {
                if verdict(value, parser) != row[release] {
                    wrong.push(format!("{release}: {row}"));
                }
            }
            if verdict(value, WaitParser::Legacy) == "error" && row["4.23"] != "error" {
                wrong.push(format!("4.23: {row}"));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    #[test]
    fn agrees_with_the_providers_parsers() {
        let rows = crate::testing::verdicts("wait-for.jsonl");
        assert_eq!(rows.len(), 405);
        assert_agrees(&rows);
    }

    #[test]
    #[ignore = "needs IAC_LS_VERDICTS, the absolute path of another file of verdicts"]
    fn agrees_with_other_verdicts() {
        assert_agrees(&crate::testing::verdicts(&std::env::var("IAC_LS_VERDICTS").unwrap()));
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
            assert_eq!(verdict(&format!("jsonpath={path}"), WaitParser::Legacy), "error", "{path}");
        }
    }
}
