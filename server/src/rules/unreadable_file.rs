use crate::analysis::{Check, Context, DeploymentFinding, Rule, Severity, Topic};
use crate::limits;
use crate::project::{Deployment, GapCause};

pub static RULE: Rule = Rule {
    id: "unreadable-file",
    topic: Topic::Files,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A file that may hold something to check cannot be parsed, or is past a limit.",
    explanation: r#"
A broken line is left out, and the rest is still checked where that is possible. This finding says which part was not.
An editor reports a syntax error only while the text is the saved one.

```yaml
annotations:
  pulumi.com/waitFor: "condition=Ready
```

It also reports a deployment that cannot be read as a whole: one that is past a limit, or a kustomization that includes itself.

```yaml
# kustomization.yaml
resources:
  - .
```
"#,
};

pub const CHECKS: &[Check] = &[Check::Deployment(check)];

fn check(deployment: &Deployment, _: &Context, findings: &mut Vec<DeploymentFinding>) {
    for gap in &deployment.gaps {
        match &gap.cause {
            GapCause::Unread(_) => {}
            GapCause::Cycle(steps) => {
                let message = "This path leads back to this kustomization, so Kustomize fails with \"cycle detected\". \
                               Remove one of the entries that form the cycle.";
                let finding =
                    DeploymentFinding { is_movable: true, ..RULE.finding_at(gap.place.clone(), message) };
                findings.push(steps.iter().fold(finding, |finding, step| {
                    finding.related(step.clone(), "This entry is a step of the cycle.")
                }));
            }
            GapCause::TooLarge => {
                let (parts, levels) = (limits::DEPLOYMENT_PARTS, limits::NESTING);
                let message = format!(
                    "The deployment was not checked as a whole: it has more than {parts} objects and includes, or \
                     more than {levels} levels."
                );
                findings.push(RULE.finding_at(gap.place.clone(), message));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, annotated};

    #[test]
    fn an_expression_past_the_limits_is_not_parsed() {
        annotated("Widget", &format!("pulumi.com/waitFor: «jsonpath={{.a[?{}}}»", "(".repeat(5000)))
            .finds("unreadable-file");
    }

    #[test]
    fn a_broken_file_that_mentions_nothing_is_not_ours() {
        Fixture::named("a.yaml", "a: [\nb: \"see https://www.pulumi.com/docs\n").is_clean();
        let names =
            crate::catalog::write_only::CATALOG.attributes.iter().map(|attribute| &*attribute.names.name);
        let ordinary: Vec<_> = names.filter(|name| !name.ends_with("_wo")).collect();
        Fixture::named("a.js", &format!("f('uyWo', {} ]", ordinary.join(", "))).is_clean();
    }
}
