use crate::analysis::{
    Annotation, Check, Choice, Finding, Fix, ObjectSubject, Remedy, Rule, Severity, Terms, Topic,
    UnknownTerm, ValueGrammar, whole_seconds,
};
use crate::model::duration::{self, SECOND};
use crate::model::{Entry, Node, Origin, Str};
use crate::text::{Span, TextEdit, code, either, intended_flag, is_placeholder, nearest, string_value};

pub static RULE: Rule = Rule {
    id: "annotation-value",
    topic: Topic::Annotations,
    severity: Severity::Warning,
    is_about_value: true,
    summary: "The tool ignores an annotation's value, or times out at once on it. It is an error if the object is then never deployed.",
    explanation: r#"
| Annotation | Valid values |
| --- | --- |
| `timeoutSeconds` | a whole number above zero |
| `deletionPropagationPolicy` | `foreground`, `background` or `orphan`, ignoring case |
| `patchForce`, `replaceUnready`, `crossplane.io/paused` | exactly `"true"`; `"false"` is harmless |
| `crossplane.io/poll-interval` | a Go duration above zero |
| `ready`, for function-go-templating and function-kcl | exactly `True`, `False` or `Unspecified` |
| their `composition-resource-name` | a name that no other resource of the step has; a Go template must give one |
| a resource's `name` in function-patch-and-transform | a name that no other base of the step has |

The annotations of Helm, Argo CD and Flux each take their own words or numbers. A wrong hook name is an error if it keeps
the object from being deployed. A word that a newer Argo CD may know is only an info.

```yaml
annotations:
  pulumi.com/timeoutSeconds: 10m
```

The fix writes the nearest valid value, here `"600"`. No fix is offered if that value could delete something in use.
"#,
};

pub const CHECKS: &[Check] = &[Check::Annotation(check)];

struct Mistake {
    /// The effect says what the value does, and completes a sentence whose subject is the value.
    effect: String,
    meant: Option<String>,
}

fn check(subject: ObjectSubject, row: &Annotation, entry: &Entry, findings: &mut Vec<Finding>) {
    if row.is_ignored_on(subject.object) || row.too_old(subject).is_some() {
        return;
    }
    if let ValueGrammar::Terms(terms) = row.value
        && entry.value.is_null()
        && (terms.reads_null)(subject)
    {
        let mut found = in_terms(terms, subject, entry, &entry.value, &Str::standing_at("", entry.key.span));
        findings.extend(found.pop().map(|finding| Finding { span: entry.key.contents(), ..finding }));
    }
    for node in entry.value.alternatives() {
        let Some(text) = node.as_str() else { continue };
        if let ValueGrammar::Terms(terms) = row.value {
            findings.extend(in_terms(terms, subject, entry, node, text));
        }
        let Some(Mistake { effect, meant }) = mistake(&row.value, text) else { continue };
        let advice =
            meant.as_deref().map(|meant| format!(" Write {}.", string_value(meant))).unwrap_or_default();
        let finding = RULE.finding(text.contents(), format!("{} {effect}.{advice}", code(text)));
        findings.push(finding.fix(meant.map(|meant| Fix::change_to(node, &meant))));
    }
}

fn mistake(grammar: &ValueGrammar, text: &str) -> Option<Mistake> {
    match grammar {
        ValueGrammar::Flag => in_flag(text),
        ValueGrammar::Choice { choices, default, otherwise } => in_choice(text, choices, default, otherwise),
        ValueGrammar::Seconds { otherwise } => in_seconds(text, otherwise),
        ValueGrammar::Interval { otherwise } => in_interval(text, otherwise),
        ValueGrammar::Integer { otherwise } => in_integer(text, otherwise),
        // `in_terms` checks each item.
        ValueGrammar::Terms(_) => None,
        // Other rules check these.
        ValueGrammar::Text | ValueGrammar::List { .. } | ValueGrammar::Duration | ValueGrammar::Wait(_) => {
            None
        }
    }
}

fn in_terms(terms: &Terms, subject: ObjectSubject, entry: &Entry, node: &Node, text: &Str) -> Vec<Finding> {
    // In a chart's values or a patch, an empty string often turns a default off.
    let is_override = matches!(subject.object.origin, Origin::Loose | Origin::Overlay);
    if is_placeholder(text) || (text.is_empty() && is_override) {
        return Vec::new();
    }
    let items = terms.items(text);
    let is_beside_known = items.iter().any(|&item| terms.knows(&text[item]));
    let mut findings = Vec::new();
    for &item in items.iter().filter(|&&item| !terms.knows(&text[item])) {
        let (written, meant) = (&text[item], terms.guess(&text[item]));
        let term =
            UnknownTerm { subject, text: written, meant: meant.as_deref(), list: text, is_beside_known };
        let Some(consequence) = (terms.unknown)(&term) else { continue };
        let (advice, fix) = match (consequence.remedy, meant) {
            (Remedy::Write(meant), _) | (Remedy::Nearest, Some(meant)) => {
                let fixed = TextEdit::replace(item, &*meant).applied_to(text);
                (format!("Write {}", code(&meant)), Some(Fix::change_to(node, &fixed)))
            }
            (Remedy::Nearest, None) => without_a_guess(terms, subject, node, text, item),
            (Remedy::Remove, _) => {
                let is_only_value = entry.value.alternatives().len() == 1;
                (
                    "Remove the annotation".to_owned(),
                    Fix::removal(subject.object, entry).filter(|_| is_only_value),
                )
            }
            (Remedy::Advice(sentence), _) => (sentence, None),
        };
        let what = match written {
            _ if text.is_empty() => "An empty value".to_owned(),
            "" => "An empty item".to_owned(),
            _ => code(written),
        };
        // Only a manifest is sure to reach the tool as it stands.
        let is_certain = subject.object.origin == Origin::Manifest;
        let severity =
            if is_certain { consequence.severity } else { consequence.severity.min(Severity::Warning) };
        let finding = RULE.finding(text.span_of(item), format!("{what} {}. {advice}.", consequence.effect));
        findings.push(finding.severity(severity).fix(fix));
    }
    findings
}

fn without_a_guess(
    terms: &Terms,
    subject: ObjectSubject,
    node: &Node,
    text: &str,
    item: Span,
) -> (String, Option<Fix>) {
    if let Some(rest) = Terms::without(text, item).filter(|_| item.is_empty()) {
        return ("Remove the comma".to_owned(), Some(Fix::change_to(node, &rest)));
    }
    let values = terms.choices.iter().map(|choice| choice.value);
    let usable = values.filter(|value| (terms.ignored)(subject.object, value).is_none());
    (format!("Write {}", either(usable)), None)
}

fn in_integer(text: &str, otherwise: &str) -> Option<Mistake> {
    if text.is_empty() || text.parse::<i64>().is_ok() || is_placeholder(text) {
        return None;
    }
    let bare = text.trim().trim_matches(['"', '\'']);
    let whole = match bare.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        _ => bare,
    };
    Some(Mistake {
        effect: format!("is not a whole number, so {otherwise}"),
        meant: whole.parse::<i64>().ok().map(|number| number.to_string()),
    })
}

fn in_flag(text: &str) -> Option<Mistake> {
    if matches!(text, "true" | "false" | "") {
        return None;
    }
    Some(Mistake {
        effect: "is ignored: only the exact value `true` turns this annotation on".to_owned(),
        meant: intended_flag(text).map(str::to_owned),
    })
}

fn in_choice(text: &str, choices: &[Choice], default: &str, otherwise: &str) -> Option<Mistake> {
    let mut values: Vec<_> = choices.iter().map(|choice| choice.value).collect();
    if values.iter().any(|value| value.eq_ignore_ascii_case(text)) {
        return None;
    }
    let meant = nearest(text.trim(), values.iter().copied()).map(str::to_owned);
    values.sort_by_key(|value| *value != default);
    Some(Mistake { effect: format!("is not {}, so {otherwise}", either(values)), meant })
}

fn in_interval(text: &str, otherwise: &str) -> Option<Mistake> {
    match duration::parse(text) {
        Ok(1..) => None,
        Err(_) if text.is_empty() => None,
        Ok(_) => Some(Mistake { effect: format!("is not above zero, so {otherwise}"), meant: None }),
        Err(_) => Some(Mistake {
            effect: format!("is not a Go duration, so {otherwise}"),
            meant: duration::respell(text),
        }),
    }
}

fn in_seconds(text: &str, otherwise: &str) -> Option<Mistake> {
    if let Some(seconds) = whole_seconds(text) {
        let effect = "makes every wait time out at once. There is no value for \"forever\", so write a number of seconds above zero";
        return (seconds <= 0).then(|| Mistake { effect: effect.to_owned(), meant: None });
    }
    let bare = text.trim().trim_matches(['"', '\'']).replace('_', "");
    let length = duration::respell(&bare).or_else(|| duration::respell(&format!("{bare}s")));
    let seconds = length.and_then(|length| duration::parse(&length).ok()).map(|length| length / SECOND);
    Some(Mistake {
        effect: format!("is not a whole number of seconds, so {otherwise}"),
        meant: seconds.filter(|&seconds| seconds > 0).map(|seconds| seconds.to_string()),
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::annotated;

    #[test]
    fn offers_the_nearest_value() {
        for (before, after) in [
            ("pulumi.com/timeoutSeconds: «10m»", r#"pulumi.com/timeoutSeconds: "600""#),
            ("pulumi.com/timeoutSeconds: '«600.0»'", "pulumi.com/timeoutSeconds: '600'"),
            (
                "pulumi.com/deletionPropagationPolicy: «backgroud»",
                "pulumi.com/deletionPropagationPolicy: background",
            ),
            ("pulumi.com/replaceUnready: '«True»'", "pulumi.com/replaceUnready: 'true'"),
        ] {
            annotated("Job", before).finds("annotation-value").becomes(after);
        }
    }

    #[test]
    fn zero_expires_at_once() {
        annotated("Job", "pulumi.com/timeoutSeconds: '«0»'").finds("annotation-value").says("at once");
    }

    #[test]
    fn valid_values_pass() {
        let lines = "pulumi.com/timeoutSeconds: '+060'\npulumi.com/deletionPropagationPolicy: Orphan\npulumi.com/patchForce: 'false'";
        annotated("Job", lines).is_clean();
    }
}
