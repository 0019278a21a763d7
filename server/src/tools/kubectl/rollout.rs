//! Turns a `kubectl wait` for a workload's readiness into `kubectl rollout status`.

use super::flags;
use super::invocation::Invocation;
use crate::analysis::{Advice, Fix};
use crate::model::{Edit, duration};
use crate::text::Span;

/// This is the default timeout of `wait`. Without the flag, `rollout status` would have no timeout.
const DEFAULT_TIMEOUT: &str = "--timeout=30s";

pub fn advice(call: &Invocation) -> Advice {
    let fix = edits(call).map(|edits| Fix::new("Use `rollout status`", edits));
    let sentence = if fix.is_some() {
        "Use `rollout status`, which waits until every replica is new and ready"
    } else {
        "Run `rollout status` on each workload by its name, with a timeout above zero"
    };
    Advice { sentence: sentence.to_owned(), fix }
}

fn edits(call: &Invocation) -> Option<Vec<Edit>> {
    let [wait] = call.values("--for")[..] else { return None };
    if !means_the_same(call) {
        return None;
    }
    let replace = |word: Span, with: &[&str]| {
        let entry = call.words.iter().find(|entry| entry.value.span == word)?.clone();
        Some(Edit::Replace { entry, with: with.iter().map(|&word| ("", word.into())).collect() })
    };
    let flag = call.given("--for")?.written.node.span;
    let timeout: &[&str] = if call.given("--timeout").is_some() { &[] } else { &[DEFAULT_TIMEOUT] };
    let mut edits = vec![replace(call.verb_span, &["rollout", "status"])?, replace(flag, timeout)?];
    if wait.node.span != flag {
        edits.push(replace(wait.node.span, &[])?);
    }
    Some(edits)
}

/// Tells whether the rest of the command means to `rollout status` what it means to `wait`.
fn means_the_same(call: &Invocation) -> bool {
    let is_shared = |name: &str| name == "--for" || flags::COMMON.iter().any(|flag| flag.name == name);
    // Older releases take one object, and a selector that matches none would pass.
    let names_one = match &call.targets[..] {
        [only] => only.text().contains('/'),
        [kind, _] => !kind.text().contains('/'),
        _ => false,
    };
    // To `rollout status`, a timeout of zero means for ever, and a negative one is an error.
    let has_time = |text: &str| duration::parse(text).map_or(text != "0", |length| length > 0);
    names_one
        && !call.is_partial
        && call.flags.iter().all(|given| is_shared(given.flag.name))
        && call.values("--timeout").iter().all(|value| has_time(value.text()))
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    const RULE: &str = "wait-for-condition";

    #[test]
    fn a_wait_for_readiness_becomes_rollout_status() {
        for (before, after) in [
            ("wait sts/db --for=condition=«Ready» --timeout=5m", "rollout status sts/db --timeout=5m"),
            ("wait --for=condition=«Available» ds/agent", "rollout status --timeout=30s ds/agent"),
            (
                "-n a wait deploy web --for 'condition=«Ready»' --timeout 1m",
                "-n a rollout status deploy web --timeout 1m",
            ),
            (
                "wait deploy/$APP \\\n  --for=condition=«Ready» \\\n  --timeout=$T >log",
                "rollout status deploy/$APP \\\n  --timeout=$T >log",
            ),
        ] {
            Fixture::named("a.sh", &format!("kubectl {before}\n"))
                .finds(RULE)
                .becomes(&format!("kubectl {after}\n"));
        }
    }

    #[test]
    fn it_is_rewritten_in_a_pipeline_and_only_advised_in_a_list_of_words() {
        let step = |command: &str| format!("steps:\n  - run: |\n      kubectl {command} --timeout=1m\n");
        Fixture::named("a.yaml", &step("wait sts/db --for=condition=«Ready»"))
            .finds(RULE)
            .becomes(&step("rollout status sts/db"));
        Fixture::named("a.yaml", "command: [kubectl, wait, sts/db, --for=condition=«Ready»]\n")
            .finds(RULE)
            .says("`rollout status`")
            .has_no_fix();
    }

    #[test]
    fn what_rollout_status_would_take_differently_is_only_advised() {
        for rest in [
            "deploy --all",
            "deploy -l a=b",
            "deploy/a deploy/b",
            "deploy/a --timeout=0",
            "deploy/a -o name",
            "deploy/a $FLAGS",
        ] {
            Fixture::named("a.sh", &format!("kubectl wait --for=condition=«Ready» {rest}\n"))
                .finds(RULE)
                .says("`rollout status`")
                .has_no_fix();
        }
    }
}
