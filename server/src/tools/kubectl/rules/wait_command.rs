use crate::analysis::{Check, Context, Finding, Fix, Rule, Severity, Topic};
use crate::catalog::names::built_in_called;
use crate::model::{Item, UNKNOWN_TEXT};
use crate::text::{Span, code, is_obvious_typo};
use crate::tools::kubectl::choices::ROLLED_OUT;
use crate::tools::kubectl::flags;
use crate::tools::kubectl::invocation::{Argument, Invocation, Verb};
use crate::tools::kubectl::kinds::{is_namespaced, kind_of, mistaken_type};

pub static RULE: Rule = Rule {
    id: "wait-command",
    topic: Topic::Waits,
    severity: Severity::Error,
    is_about_value: false,
    summary: "kubectl refuses the command line.",
    explanation: r"
`kubectl wait` needs `--for`, and a resource type needs a name, a selector or `--all`. A name cannot be combined with a
selector, or with `-A` on a namespaced kind. `rollout status` takes only a Deployment, a StatefulSet or a DaemonSet. An
unknown flag is reported only if it is a misspelling of a real flag, or a common mistake.

```sh
kubectl wait --for=condition=Ready pod --timeout=60s
```

The fix corrects a misspelt flag or type.
",
};

pub const CHECKS: &[Check] = &[Check::Item(check)];

/// Reports only the first mistake, since kubectl stops there, and one mistake may cause the next.
fn check(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    let Some(call) = Invocation::of(item).filter(|call| call.given("--help").is_none()) else { return };
    let found = in_flags(&call)
        .or_else(|| mixed_targets(&call))
        .or_else(|| (0..call.targets.len()).find_map(|index| in_target(&call, index)))
        .or_else(|| in_selection(&call))
        .or_else(|| in_rollout(&call, context))
        .or_else(|| missing(&call));
    findings.extend(found.map(|finding| Finding { held_within: Some(call.extent), ..finding }));
}

fn refused(span: Span, reason: &str) -> Finding {
    RULE.finding(span, format!("kubectl refuses this command: {reason}."))
}

fn in_flags(call: &Invocation) -> Option<Finding> {
    if let Some(given) = call.flags.iter().find(|given| given.lacks_value) {
        return Some(refused(given.written.span(), &format!("`{}` needs a value", given.flag.name)));
    }
    if let Some(wide) = call.values("--output").into_iter().find(|value| value.text() == "wide") {
        return Some(refused(wide.span(), "the output format `wide` is not supported"));
    }
    if let Some(selector) = call.values("--selector").into_iter().find(|value| value.text().contains(':')) {
        let fix = Fix::change_to(selector.node, &selector.word.replace(':', "="));
        return Some(refused(selector.span(), "a selector needs `=` between a key and its value").fix(fix));
    }
    call.unknown_flags.iter().find_map(|written| mistaken_flag(call, *written))
}

fn mistaken_flag(call: &Invocation, written: Argument) -> Option<Finding> {
    let name = Some(written.flag_name()).filter(|name| !name.contains(UNKNOWN_TEXT))?;
    let meant = match name {
        "--condition" | "--for-condition" if call.verb == Verb::Wait => Some("--for=condition"),
        "--label" | "--labels" => Some("--selector"),
        "-t" => Some("--timeout"),
        _ => call.verb.flags().map(|flag| flag.name).find(|known| is_obvious_typo(name, known)),
    };
    let mut others = flags::WAIT.iter().chain(flags::ROLLOUT_STATUS);
    let belongs_to_other_verb =
        others.any(|flag| flag.name == name || flag.short.is_some_and(|short| name == format!("-{short}")));
    if meant.is_none() && !belongs_to_other_verb && !flags::MISTAKEN.contains(&name) {
        return None;
    }
    // After `--for=condition`, a value in a word of its own would be taken for a target.
    let fits = |meant: &&str| !meant.contains('=') || written.text().contains('=');
    let fix = meant
        .filter(fits)
        .map(|meant| Fix::change_to(written.node, &written.text().replacen(name, meant, 1)));
    let reason = format!("`{}` has no flag {}", call.verb.name(), code(name));
    Some(refused(written.word.span_of(Span::of(name)), &reason).fix(fix))
}

/// Reports targets that mix the form `type/name` with a type that is followed by names.
fn mixed_targets(call: &Invocation) -> Option<Finding> {
    let is_certain = call.unknown_flags.is_empty() && !call.is_partial;
    let has_slash = |target: &Argument| Some(target.known()?.contains('/'));
    let first_has_slash = has_slash(call.targets.first().filter(|_| is_certain)?)?;
    let odd = call.targets.iter().find(|target| has_slash(target) == Some(!first_has_slash))?;
    Some(refused(
        odd.span(),
        "either every target must be `type/name`, or one type must be followed by names",
    ))
}

fn in_target(call: &Invocation, index: usize) -> Option<Finding> {
    let target = call.targets[index];
    let (written_type, name) = match target.text().split_once('/') {
        Some((_, name)) if !call.unknown_flags.is_empty() && name.contains('/') => return None,
        Some((_, name)) if name.is_empty() || name.contains('/') => {
            let reason = "a target must have exactly one `/`, between its type and its name";
            return Some(refused(target.span(), reason));
        }
        Some(parts) => parts,
        None if call.may_have_earlier_target => return None,
        None if index == 0 => (target.text(), ""),
        None => ("", target.text()),
    };
    if let Some(meant) = mistaken_type(written_type) {
        let fix = Fix::change_to(target.node, &target.text().replacen(written_type, &meant, 1)).safe();
        let reason = format!("no resource type is called {}. Write `{meant}`", code(written_type));
        return Some(refused(target.word.span_of(Span::of(written_type)), &reason).fix(fix));
    }
    let has_plain_names = built_in_called(call.targets[0].text().split(['/', '.']).next()?)
        .is_some_and(|gvk| !gvk.group.starts_with("rbac"));
    let is_certain = call.unknown_flags.is_empty() && !name.contains(UNKNOWN_TEXT);
    let reason =
        "this argument is looked up as a single name. Separate the names with spaces, or use a selector";
    (has_plain_names && is_certain && name.contains([',', '*'])).then(|| refused(target.span(), reason))
}

fn in_selection(call: &Invocation) -> Option<Finding> {
    let first = call.targets.first().filter(|_| call.unknown_flags.is_empty())?;
    let has_name = first.text().contains('/') || (call.targets.len() > 1 && !call.is_partial);
    let typed =
        call.targets.iter().enumerate().filter(|(index, target)| *index == 0 || target.text().contains('/'));
    let mut types =
        typed.flat_map(|(_, target)| target.text().split('/').next().unwrap_or_default().split(','));
    let has_namespace = types.any(is_namespaced);
    let (flag, reason) = [
        ("--selector", "a name cannot be combined with a selector"),
        ("--field-selector", "a name cannot be combined with a selector"),
        ("--all-namespaces", "a name cannot be looked up across all namespaces"),
        ("--filename", "a name cannot be combined with a file"),
    ]
    .into_iter()
    .find(|(flag, _)| has_name && call.has(flag) && (has_namespace || *flag != "--all-namespaces"))?;
    Some(refused(call.given(flag)?.written.span(), reason))
}

fn in_rollout(call: &Invocation, context: &Context) -> Option<Finding> {
    let gvk = (call.verb == Verb::RolloutStatus).then(|| kind_of(call, context))??;
    // oc knows DeploymentConfigs too.
    if ROLLED_OUT.contains(&gvk.kind.to_lowercase().as_str()) || gvk.kind == "DeploymentConfig" {
        return None;
    }
    Some(refused(
        call.targets[0].span(),
        &format!("a {} has no rollout status. Use `kubectl wait`", gvk.kind),
    ))
}

fn missing(call: &Invocation) -> Option<Finding> {
    if call.is_partial || (call.flags.is_empty() && call.targets.is_empty()) {
        return None;
    }
    let selects = ["--selector", "--field-selector", "--all"].iter().any(|flag| call.may_have(flag));
    let reason = match &call.targets[..] {
        [] if !call.may_have("--filename") && !call.may_have("--kustomize") => {
            "it needs a resource type or a file"
        }
        _ if call.verb == Verb::RolloutStatus => return None,
        [only] if !selects && only.known().is_some_and(|target| !target.contains('/')) => {
            return Some(refused(only.span(), "a resource type needs a name, a selector or `--all`"));
        }
        _ if call.given("--for").is_none() => "it needs `--for`",
        _ => return None,
    };
    Some(refused(call.verb_span, reason))
}
