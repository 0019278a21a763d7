use crate::analysis::{Check, Finding, Fix, Rule, Severity, Timeout, Topic};
use crate::model::{Edit, Node, UNKNOWN_TEXT, Value, duration};
use crate::text::{Span, TextEdit, code, either, is_placeholder};

pub static RULE: Rule = Rule {
    id: "timeout-duration",
    topic: Topic::Timing,
    severity: Severity::Error,
    is_about_value: true,
    summary: "A timeout is not a Go duration. A zero or negative timeout is a warning.",
    explanation: r#"
upjet's timeouts, Pulumi's `customTimeouts` and Terraform's `timeouts` blocks are Go durations: numbers with the
units `h`, `m`, `s`, `ms`, `us` or `ns`, and no spaces. There are no days or weeks. Pulumi treats zero and `""` as unset,
and Terraform rejects `""`. Flux's intervals and timeouts take no sign, `us` or `ns`, and a source's `timeout` takes no `h`.

```yaml
annotations:
  upjet.crossplane.io/create-timeout: 90 min
```

The safe fix writes the same length in Go's spelling, here `90m`. A bare number has no safe fix: it names no unit.
"#,
};

pub const CHECKS: &[Check] = &[Check::Timeout(check)];

fn check(timeout: &Timeout, findings: &mut Vec<Finding>) {
    for node in timeout.value.alternatives() {
        if !(timeout.empty_is_unset && node.text() == Some("")) {
            findings.extend(check_literal(node, timeout).or_else(|| check_computed_ending(node, timeout)));
        }
    }
    let needs_unit = |number: &str| number != "0" || timeout.schema_units.is_some();
    if !timeout.is_annotation && matches!(&timeout.value.value, Value::Number(number) if needs_unit(number)) {
        findings.push(
            RULE.finding(
                timeout.value.span,
                "This is not a Go duration: a number needs a unit, as in `30m`.",
            ),
        );
    }
}

/// Reports the constant end of a computed string, if no text before that end can make the string a duration.
fn check_computed_ending(node: &Node, timeout: &Timeout) -> Option<Finding> {
    let ending = node.as_computed()?.ending.as_ref().filter(|_| timeout.unread_by.is_none())?;
    if ["1", "1m"].iter().any(|start| duration::parse(&format!("{start}{}", ending.text)).is_ok()) {
        return None;
    }
    let respelled = duration::respell(&format!("7{}", ending.text));
    let unit = respelled
        .as_deref()
        .and_then(|text| text.strip_prefix('7'))
        .filter(|unit| unit.chars().all(char::is_alphabetic));
    let advice =
        unit.map_or("a number with `h`, `m` or `s`".to_owned(), |unit| format!("{} as the unit", code(unit)));
    let message =
        format!("No Go duration ends in {}, so this timeout will be rejected. Write {advice}.", code(ending));
    let span = ending.contents();
    // A constant that is written elsewhere may have other uses.
    let is_written_here = node.span.covers(span) && span.len() == ending.len();
    let fix = |unit| {
        Fix::new(format!("Change to {}", code(unit)), [Edit::Text(TextEdit::replace(span, unit))]).safe()
    };
    Some(RULE.finding(span, message).fix(unit.filter(|_| is_written_here).map(fix)))
}

fn check_literal(node: &Node, timeout: &Timeout) -> Option<Finding> {
    if let Some(units) = timeout.schema_units {
        return check_schema_units(node, units);
    }
    let text = node.as_str()?;
    match duration::parse(text) {
        Ok(1..) => None,
        Ok(length) => {
            let effect = match timeout.unread_by {
                _ if timeout.zero_is_unset && length == 0 => {
                    "counts as unset, so the default timeout applies"
                }
                Some(_) => "would leave no time for the operation",
                _ => "leaves no time for the operation",
            };
            let message =
                format!("{} {effect}. Write a duration above zero, or remove the timeout.", code(text));
            Some(RULE.finding(text.contents(), message).severity(Severity::Warning))
        }
        Err(reason) => {
            let meant = duration::respell(text);
            let written = code(if text.is_empty() { "\"\"" } else { text });
            let advice =
                meant.as_deref().map_or("a number with `h`, `m` or `s`, as in `1h30m`".to_owned(), code);
            let message = match timeout.unread_by {
                Some(runtime) => format!(
                    "{written} is not a Go duration: {reason}. No released {runtime} reads this key. If your build does, write {advice}."
                ),
                _ => format!(
                    "{written} is not a Go duration, so it will be rejected: {reason}. Write {advice}."
                ),
            };
            Some(
                RULE.finding(text.contents(), message)
                    .fix(meant.map(|meant| Fix::change_to(node, &meant).safe())),
            )
        }
    }
}

fn check_schema_units(node: &Node, units: &[&str]) -> Option<Finding> {
    let text = node.as_str()?;
    if is_placeholder(text) || duration::is_plain(text, units) {
        return None;
    }
    let respelled = duration::respell(text);
    let length = respelled.as_deref().and_then(|text| duration::parse(text).ok());
    let mut spellings = respelled
        .into_iter()
        .chain(length.map(duration::spell))
        .chain(length.map(duration::spell_without_hours));
    let meant = spellings.find(|spelling| duration::is_plain(spelling, units));
    let written = code(if text.is_empty() { "\"\"" } else { text });
    let advice = meant.as_deref().map(|meant| format!(" Write {}.", code(meant))).unwrap_or_default();
    let message = format!(
        "Kubernetes will refuse {written}: this field takes only a duration whose units are {}.{advice}",
        either(units.iter().copied())
    );
    Some(RULE.finding(text.contents(), message).fix(meant.map(|meant| Fix::change_to(node, &meant).safe())))
}

/// Checks the value of a program's flag, which starts at `start` in a word of the command.
pub fn in_flag(program: &str, word: &Node, start: usize) -> Option<Finding> {
    let whole = word.as_str()?;
    let (before, text) = whole.split_at(start);
    let reason = duration::parse(text).err().filter(|_| !text.contains(UNKNOWN_TEXT))?;
    let respelled = duration::respell(text);
    // A bare number names no unit, though it is nearly always seconds.
    let meant = respelled.clone().or_else(|| text.parse::<u32>().ok().map(|seconds| format!("{seconds}s")));
    let advice = meant.as_deref().map_or("a number with `h`, `m` or `s`".to_owned(), code);
    let message =
        format!("{} is not a Go duration, so {program} fails at once: {reason}. Write {advice}.", code(text));
    let fix =
        meant.map(|meant| Fix::change_to(word, &format!("{before}{meant}")).safe_if(respelled.is_some()));
    Some(RULE.finding(whole.span_of(Span::new(start, whole.len())), message).fix(fix))
}

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::testing::{self, Fixture, db_instance};

    const RULE: &str = "timeout-duration";
    const PROPOSAL: &str = "proposals = ['upjet-timeouts']";

    fn annotated(kind: &str, lines: &str) -> Fixture {
        testing::annotated(kind, lines).config(PROPOSAL)
    }

    fn manifest(kind: &str, rest: &str) -> Fixture {
        testing::manifest(kind, rest).config(PROPOSAL)
    }

    #[test]
    fn only_terraform_rejects_an_empty_one() {
        db_instance("timeouts { create = «\"\"» }").finds(RULE).says("rejected");
        db_instance("timeouts { create = var.t == \"\" ? null : var.t }")
            .beside("v.tf", "variable \"t\" { default = \"\" }")
            .is_clean();
        let program = |timeout| {
            format!(
                "import * as aws from '@pulumi/aws';\nnew aws.s3.Bucket('a', {{}}, {{ customTimeouts: {{ create: '{timeout}' }} }});"
            )
        };
        Fixture::named("a.ts", &program("")).is_clean();
        Fixture::named("a.ts", &program("«0s»")).finds(RULE).says("counts as unset");
    }

    #[test]
    fn respells() {
        annotated("Instance", "upjet.crossplane.io/read-timeout: «1d»")
            .finds(RULE)
            .safely_becomes("upjet.crossplane.io/read-timeout: 24h");
        manifest("Instance", "spec: {timeouts: {create: «45 min»}}")
            .finds(RULE)
            .safely_becomes("spec: {timeouts: {create: 45m}}");
    }

    #[test]
    fn a_bare_number_is_not_guessed() {
        annotated("Instance", "upjet.crossplane.io/read-timeout: '«60»'").finds(RULE).has_no_fix();
        manifest("Instance", "spec: {timeouts: {create: «60»}}").finds(RULE).has_no_fix();
    }

    #[test]
    fn zero_is_a_warning() {
        annotated("Instance", "upjet.crossplane.io/read-timeout: «0s»").finds(RULE).at(Severity::Warning);
    }
}
