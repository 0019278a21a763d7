use crate::analysis::{
    Annotation, Check, Context, Finding, ObjectSubject, Proposal, Rule, Severity, Since, Topic,
};
use crate::model::Entry;
use crate::text::Span;

pub static RULE: Rule = Rule {
    id: "unreleased-feature",
    topic: Topic::Releases,
    severity: Severity::Warning,
    is_about_value: true,
    summary: "A setting is only a proposal, and no released provider reads it.",
    explanation: r#"
The `ready` and `delete` modes of `skipAwait` (pulumi-kubernetes pull request 3147), the four upjet timeout
annotations and `spec.timeouts` (upjet issue 421) are proposals. Released providers ignore them.
`kubernetes:skipAwait` in stack configuration was proposed and declined.

```yaml
annotations:
  pulumi.com/skipAwait: ready
```

The fix writes what works today, if anything does. For `ready`, that is a `waitFor` that holds at once, although
`pulumi refresh` then still runs the built-in readiness check.

If your build of the provider implements a proposal, list `skip-await-modes` or `upjet-timeouts` under `proposals` in
`iac-ls.toml`. In an editor, a code action on the finding does that for you.
"#,
};

pub const CHECKS: &[Check] = &[Check::Annotation(check)];

fn check(subject: ObjectSubject, row: &Annotation, entry: &Entry, findings: &mut Vec<Finding>) {
    if !row.is_ignored_on(subject.object) {
        findings.extend(on_key(row, row.key, entry, subject.context));
    }
}

/// Reports `entry` under the given `name`, if `row` belongs to a proposal that is not turned on.
pub fn on_key(row: &Annotation, name: &str, entry: &Entry, context: &Context) -> Option<Finding> {
    let Since::Proposal { proposal, runtime, instead } = row.since else { return None };
    let message = format!("`{name}` is only a proposal: released {runtime}s {instead}.");
    (!context.has(proposal)).then(|| unreleased(proposal, entry.key.contents(), &message))
}

pub fn unreleased(proposal: Proposal, span: Span, message: &str) -> Finding {
    let message = format!(
        "{message} If your build implements the proposal, add `{}` to `proposals` in `iac-ls.toml`.",
        proposal.name()
    );
    Finding { needs_proposal: Some(proposal), ..RULE.finding(span, message) }
}

#[cfg(test)]
mod tests {
    use crate::testing::{annotated, manifest};

    const RULE: &str = "unreleased-feature";

    #[test]
    fn modes_become_what_works_today() {
        annotated("Widget", "pulumi.com/skipAwait: «ready»")
            .finds(RULE)
            .becomes("pulumi.com/waitFor: jsonpath={.metadata.name}");
        annotated("Widget", "pulumi.com/skipAwait: «ready, delete»")
            .finds(RULE)
            .becomes("pulumi.com/skipAwait: \"true\"");
        annotated("Widget", "pulumi.com/skipAwait: «delete»").finds(RULE).has_no_fix();
        let old = |kind| annotated(kind, "pulumi.com/skipAwait: «ready»").provider("4.18.3").finds(RULE);
        old("Service").becomes("pulumi.com/skipAwait: \"true\"");
        old("Job").does_not_say("waitFor").has_no_fix();
        annotated("Job", "pulumi.com/skipAwait: «ready,delete»")
            .finds(RULE)
            .becomes("pulumi.com/waitFor: jsonpath={.metadata.name}");
    }

    #[test]
    fn upjet_timeouts_need_their_proposal() {
        annotated("Instance", "«upjet.crossplane.io/read-timeout»: 5m").finds(RULE);
        manifest("Instance", "spec:\n  «timeouts»:\n    create: 5m\n    delete: 5m\n").finds(RULE);
        manifest("Instance", "spec:\n  timeouts:\n    create: 5m\n")
            .config("proposals = ['upjet-timeouts']")
            .is_clean();
    }

    #[test]
    fn a_wrong_value_is_reported_with_it() {
        let found = annotated("Instance", "upjet.crossplane.io/read-timeout: 45 min").example_rules();
        assert_eq!(found, [RULE, "timeout-duration"]);
    }

    #[test]
    fn other_kinds_may_have_their_own_timeouts() {
        manifest("Widget", "spec:\n  timeouts:\n    create: soon\n").is_clean();
    }
}
