//! Whole `waitFor` expressions that suit a resource.

use crate::catalog::{ReadyMade, Trace};
use crate::rules::Subject;
use crate::runtime::wait_for::{Verdict, WaitFor, is_within_limits};

/// Best first, in the spelling that the provider in use understands.
pub fn ready_made(subject: &Subject) -> Vec<ReadyMade> {
    let mut waits = subject.kind().map(|kind| kind.facts.waits.clone()).unwrap_or_default();
    let is_custom = !subject.resource.gvk().is_some_and(|gvk| gvk.is_built_in());
    let may_report_ready = subject.kind().is_none_or(|kind| kind.facts.open && !kind.conditions().is_empty());
    if is_custom && may_report_ready && !waits.iter().any(|wait| wait.expression.starts_with("condition=")) {
        waits.push(ReadyMade {
            means: "if its controller reports it".to_owned(),
            ..ReadyMade::condition("Ready")
        });
    }
    waits.sort_by_key(|wait| wait.expression != "condition=Ready");
    let usable = waits
        .into_iter()
        .filter_map(|wait| Some(ReadyMade { expression: respelled(&wait.expression, subject)?, ..wait }));
    usable.collect()
}

/// `None` if it cannot be said to this provider, or can never hold: a printer column may outlive its field.
fn respelled(expression: &str, subject: &Subject) -> Option<String> {
    let parsed = is_within_limits(expression).then(|| WaitFor::read(expression, &subject.dialects()))?;
    match &parsed.parts.first()?.1 {
        Verdict::Sound(sound) => {
            let trace =
                subject.kind().zip(sound.query()).map(|(kind, query)| Trace::new(query, &kind.root()));
            trace.is_none_or(|trace| trace.dead_ends().next().is_none()).then(|| expression.to_owned())
        }
        Verdict::Rejected(problem) | Verdict::Misread(problem) => {
            respelled(&problem.repair.as_ref()?.value, subject)
        }
        Verdict::Uncertain => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::catalog::{KindModel, built_in_kinds};
    use crate::testing::Fixture;
    use crate::text::json_strings::quote;

    #[test]
    fn every_ready_made_expression_passes_the_rules_for_its_kind() {
        let mut checked = 0;
        for gvk in built_in_kinds() {
            let header = format!(
                "apiVersion: {}\nkind: {}\n",
                format!("{}/{}", gvk.group, gvk.version).trim_start_matches('/'),
                gvk.kind
            );
            let with_value = |value: &str| {
                Fixture::named(
                    "a.yaml",
                    &format!("{header}metadata:\n  annotations:\n    pulumi.com/waitFor: {value}"),
                )
            };
            for wait in &KindModel::of(&gvk, false, None).unwrap().facts.waits {
                with_value(&quote(&wait.expression)).is_clean();
                assert!(with_value("‸").labels().contains(&wait.expression));
                checked += 1;
            }
            for provider in ["4.23.0", "4.24.0"] {
                for label in with_value("‸")
                    .provider(provider)
                    .labels()
                    .into_iter()
                    .filter(|label| !label.contains('…'))
                {
                    with_value(&quote(&label)).provider(provider).is_clean();
                }
            }
        }
        assert!(checked >= include_str!("../../../schemas/data/kinds.toml").matches("{ expression").count());
    }
}
