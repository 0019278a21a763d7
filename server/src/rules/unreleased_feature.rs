use super::{Finding, Fix, Rule, Severity, Subject};
use crate::analysis::Proposal;
use crate::model::{Entry, Kind};
use crate::runtime::annotation::Key;
use crate::runtime::skip_await::{READY_AT_ONCE, SkipAwait};
use crate::text::{Span, code};

pub static RULE: Rule = Rule {
    id: "unreleased-feature",
    severity: Severity::Warning,
    summary: "A proposal is used that no released runtime reads.",
    explanation: r#"
The `ready` and `delete` modes of `skipAwait` (pulumi-kubernetes pull request 3147), the four upjet timeout
annotations and `spec.timeouts` (upjet issue 421) are proposals. Released providers ignore them.
`kubernetes:skipAwait` in stack configuration was proposed and declined.

```yaml
annotations:
  pulumi.com/skipAwait: ready
```

The fix writes what works today, where something does: for `ready`, a `waitFor` that holds at once. A refresh then
still runs the built-in check.
If your build implements a proposal, list `skip-await-modes` or `upjet-timeouts` under `proposals` in `iac-ls.toml`.
In an editor, an action on the finding does that.
"#,
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    if subject.resource.kind == Kind::StackConfiguration {
        let message = "Pulumi has no global switch, so it ignores this and waits as usual. Set `pulumi.com/skipAwait` on each resource, or in a transform.";
        let switches =
            subject.resource.inputs.entries().iter().filter(|entry| *entry.key == *"kubernetes:skipAwait");
        findings.extend(switches.map(|entry| RULE.finding(entry.key.contents(), message)));
    }
    if !subject.context.has(Proposal::SkipAwaitModes) {
        let entries = subject.resource.known_annotations().filter(|(key, _)| *key == Key::SkipAwait);
        entries.for_each(|(_, entry)| skip_await_modes(subject, entry, findings));
    }
    if !subject.context.has(Proposal::UpjetTimeouts) {
        upjet_timeouts(subject, findings);
    }
}

fn unreleased(proposal: Proposal, span: Span, message: &str) -> Finding {
    let message = format!(
        "{message} If your build implements it, add `{}` to `proposals` in `iac-ls.toml`, or to the editor setting `iac-ls.proposals`.",
        proposal.name()
    );
    Finding { needs_proposal: Some(proposal), ..RULE.finding(span, message) }
}

fn skip_await_modes(subject: &Subject, entry: &Entry, findings: &mut Vec<Finding>) {
    for node in entry.value.alternatives() {
        let Some(text) = node.as_str() else { continue };
        let (advice, fix) = match SkipAwait::parse(text) {
            Ok(SkipAwait::Modes { ready: true, delete: true }) => (
                "`true` skips readiness, and on workloads and Namespaces the delete too".to_owned(),
                Some(Fix::change_to(node, "true")),
            ),
            Ok(SkipAwait::Modes { ready: true, .. }) => {
                let advice = format!(
                    "From 4.18.4, `pulumi.com/waitFor: \"{READY_AT_ONCE}\"` skips readiness only, though a refresh still runs the built-in check"
                );
                (advice, subject.skip_readiness_only(entry))
            }
            Ok(SkipAwait::Modes { .. }) => (
                "Nothing skips only the wait on delete; `deletionPropagationPolicy: background` shortens it"
                    .to_owned(),
                None,
            ),
            _ => continue,
        };
        let message = format!(
            "{} is only a proposal: released providers ignore it and wait as usual. {advice}.",
            code(text)
        );
        findings.push(unreleased(Proposal::SkipAwaitModes, text.contents(), &message).fix(fix));
    }
}

fn upjet_timeouts(subject: &Subject, findings: &mut Vec<Finding>) {
    let resource = subject.resource;
    let mut report = |entry: &Entry, name: &str| {
        let message =
            format!("`{name}` is only a proposal: released upjet providers keep their own timeout.");
        findings.push(unreleased(Proposal::UpjetTimeouts, entry.key.contents(), &message));
    };
    for (key, entry) in resource.known_annotations() {
        if key.is_upjet() && !subject.is_wrong_kind_for(key) {
            report(entry, key.name());
        }
    }
    if resource.spec_timeouts().next().is_some() {
        let blocks = resource.body.entries_at(&["spec"]).filter(|entry| *entry.key == *"timeouts");
        blocks.for_each(|entry| report(entry, "spec.timeouts"));
    }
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
        annotated("Widget", "pulumi.com/skipAwait: «ready»").provider("4.18.3").finds(RULE).has_no_fix();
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
