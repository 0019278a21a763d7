use super::{Finding, Fix, Rule, Severity, Subject};
use crate::analysis::Proposal;
use crate::model::{Kind, Node, Value};
use crate::runtime::annotation::Operation;
use crate::runtime::duration;
use crate::text::code;

pub static RULE: Rule = Rule {
    id: "timeout-duration",
    severity: Severity::Error,
    summary: "A timeout is not a Go duration; a warning where it is zero or negative.",
    explanation: r#"
upjet's timeouts, Pulumi's `customTimeouts` and Terraform's `timeouts` blocks are Go durations: numbers with the
units `h`, `m`, `s`, `ms`, `us` or `ns`, and no spaces. There are no days or weeks. Pulumi takes zero and `""` for unset,
and Terraform rejects `""`.

```yaml
annotations:
  upjet.crossplane.io/create-timeout: 90 min
```

The safe fix writes the same length in Go's spelling, here `90m`. A bare number has no fix, as it names no unit.
"#,
    check: Some(check),
};

/// Who parses a timeout.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    Pulumi,
    Terraform,
    Upjet,
    /// It is for an upjet proposal that is not turned on.
    Nobody,
}

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let resource = subject.resource;
    let custom = resource
        .options
        .entries_at(&["customTimeouts"])
        .filter(|entry| Operation::named(&entry.key).is_some() || *entry.key == *"default");
    let custom: Vec<_> = custom.collect();
    let reader =
        if matches!(resource.kind, Kind::Terraform { .. }) { Reader::Terraform } else { Reader::Pulumi };
    for entry in &custom {
        // An empty default or arm is often there to be tested for, and never reaches Terraform.
        let counts = |node: &&Node| {
            node.text() != Some("") || (reader == Reader::Terraform && entry.value.as_str().is_some())
        };
        findings
            .extend(entry.value.alternatives().iter().filter(counts).filter_map(|node| judge(node, reader)));
    }
    let reader = if subject.context.has(Proposal::UpjetTimeouts) { Reader::Upjet } else { Reader::Nobody };
    findings.extend(
        resource
            .upjet_timeouts()
            .flat_map(|(_, entry)| entry.value.alternatives())
            .filter_map(|node| judge(node, reader)),
    );
    // In an annotation, a number is `annotation-not-string`'s to report.
    for entry in resource.spec_timeouts().map(|(_, entry)| entry).chain(custom) {
        if matches!(&entry.value.value, Value::Number(number) if &**number != "0") {
            findings.push(
                RULE.finding(
                    entry.value.span,
                    "This is not a Go duration: a number needs a unit, as in `30m`.",
                ),
            );
        }
    }
}

fn judge(node: &Node, reader: Reader) -> Option<Finding> {
    let text = node.as_str()?;
    match duration::parse(text) {
        Ok(1..) => None,
        Ok(length) => {
            let effect = match reader {
                Reader::Pulumi if length == 0 => "counts as unset, so the default timeout applies",
                Reader::Nobody => "would leave no time for the operation",
                _ => "leaves no time for the operation",
            };
            let message = format!("{} {effect}. Give a length above zero, or remove it.", code(text));
            Some(RULE.finding(text.contents(), message).severity(Severity::Warning))
        }
        Err(reason) => {
            let meant = duration::respell(text);
            let written = code(if text.is_empty() { "\"\"" } else { text });
            let advice =
                meant.as_deref().map_or("a number with `h`, `m` or `s`, as in `1h30m`".to_owned(), code);
            let message = match reader {
                Reader::Nobody => format!(
                    "{written} is not a Go duration: {reason}. No released upjet provider reads this key; for one that does, write {advice}."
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

#[cfg(test)]
mod tests {
    use crate::rules::Severity;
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
