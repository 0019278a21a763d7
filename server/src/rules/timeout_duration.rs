use super::{Finding, Fix, Rule, Severity, Subject};
use crate::model::{Node, Value};
use crate::runtime::annotation::Operation;
use crate::runtime::duration;
use crate::text::code;

pub static RULE: Rule = Rule {
    id: "timeout-duration",
    severity: Severity::Error,
    summary: "A timeout is not a Go duration; a warning where it is zero or negative.",
    explanation: r#"
upjet's timeouts, Pulumi's `customTimeouts` and Terraform's `timeouts` blocks are Go durations: numbers with the
units `h`, `m`, `s`, `ms`, `us` or `ns`, and no spaces. There are no days or weeks.

```yaml
annotations:
  upjet.crossplane.io/create-timeout: 90 min
```

The safe fix writes the same length in Go's spelling, here `90m`. A bare number has no fix, as it names no unit.
"#,
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let resource = subject.resource;
    let custom = resource.options.entries_at(&["customTimeouts"]).filter(|entry| Operation::named(&entry.key).is_some() || *entry.key == *"default");
    let custom: Vec<_> = custom.collect();
    // An empty custom timeout is one that is not set.
    let given = custom.iter().flat_map(|entry| entry.value.alternatives()).filter(|node| node.text() != Some(""));
    let upjet = resource.upjet_timeouts().flat_map(|(_, entry)| entry.value.alternatives());
    findings.extend(given.chain(upjet).filter_map(judge));
    // In an annotation, a number is `annotation-not-string`'s to report.
    for entry in resource.spec_timeouts().map(|(_, entry)| entry).chain(custom) {
        if matches!(&entry.value.value, Value::Number(number) if &**number != "0") {
            findings.push(RULE.finding(entry.value.span, "This is not a Go duration: a number needs a unit, as in `30m`."));
        }
    }
}

fn judge(node: &Node) -> Option<Finding> {
    let text = node.as_str()?;
    match duration::parse(text) {
        Ok(1..) => None,
        Ok(_) => {
            let message = format!("{} leaves no time for the operation. Give a length above zero, or remove it.", code(text));
            Some(RULE.finding(text.contents(), message).severity(Severity::Warning))
        }
        Err(reason) => {
            let meant = duration::respell(text);
            let advice = meant.as_deref().map_or("a number with `h`, `m` or `s`, as in `1h30m`".to_owned(), code);
            let message = format!("{} is not a Go duration, so it will be rejected: {reason}. Write {advice}.", code(text));
            Some(RULE.finding(text.contents(), message).fix(meant.map(|meant| Fix::change_to(node, &meant).safe())))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Severity;
    use crate::testing::{annotated, manifest};

    const RULE: &str = "timeout-duration";

    #[test]
    fn respells() {
        annotated("Instance", "upjet.crossplane.io/read-timeout: «1d»").finds(RULE).safely_becomes("upjet.crossplane.io/read-timeout: 24h");
        manifest("Instance", "spec: {timeouts: {create: «45 min»}}").finds(RULE).safely_becomes("spec: {timeouts: {create: 45m}}");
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
