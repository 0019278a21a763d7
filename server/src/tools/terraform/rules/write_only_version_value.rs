//! The cases of `write-only-version` that rest on how Terraform converts a value.

use crate::analysis::{Check, Context, Finding, Fix, Severity, Slot};
use crate::catalog::write_only::{Pairing, VersionType};
use crate::model::{Edit, Entry, Item, Node, Value};
use crate::rules::write_only_version::RULE;
use crate::tools::terraform::facts::is_never_numeric;
use crate::tools::terraform::write_only::slots;

pub const CHECKS: &[Check] = &[Check::Item(check)];

fn check(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    if !matches!(item, Item::Resource(_)) {
        return;
    }
    let slots = slots(item, context);
    for slot in slots.iter().filter(|slot| slot.is_first_with_its_version(&slots)) {
        if let (Some(pairing), Some(version)) =
            (slot.pairing(), slot.version().filter(|entry| entry.is_certain()))
        {
            findings.extend(rejected(&pairing, version).or_else(|| dropped(slot, &pairing, version)));
        }
    }
}

fn rejected(pairing: &Pairing, version: &Entry) -> Option<Finding> {
    let all = |is_wrong: &dyn Fn(&Node) -> bool| version.value.alternatives().iter().all(is_wrong);
    let is_number = pairing.version_type? == VersionType::Number;
    let wanted = if !is_number {
        all(&is_collection).then_some("a string")?
    } else if all(&cannot_be_number) {
        "a number"
    } else if pairing.version_is_whole
        && all(&|node| number(node).is_some_and(|number| number.fract() != 0.0))
    {
        "a whole number"
    } else if pairing.version_is_positive && all(&is_zero) {
        "1 or more"
    } else {
        return None;
    };
    let message = format!(
        "`{}` must be {wanted}, so the plan fails. Count from 1, and raise it with each new value.",
        &*version.key
    );
    let digits = version.value.text().and_then(|text| text.strip_prefix(['v', 'V'])?.parse::<u32>().ok());
    let meant = digits.filter(|number| *number > 0).or(is_zero(&version.value).then_some(1));
    Some(finding(version, message, meant))
}

fn dropped(slot: &Slot, pairing: &Pairing, version: &Entry) -> Option<Finding> {
    let value = slot.value()?;
    if !(pairing.is_dropped_at_zero && is_zero(&version.value)) {
        return None;
    }
    let message =
        format!("While `{}` is 0, the provider never sends `{}`. Count from 1.", &*version.key, &*value.key);
    Some(finding(version, message, Some(1)).severity(Severity::Warning))
}

fn finding(version: &Entry, message: String, meant: Option<u32>) -> Finding {
    // A value from a local may have other uses, for which it is right.
    if !version.span.covers(version.value.span) {
        return RULE.finding(version.key.contents(), message);
    }
    let fix = meant.map(|number| {
        Fix::new(
            format!("Set `{}` to {number}", &*version.key),
            [Edit::set(&version.value, i64::from(number))],
        )
    });
    RULE.finding(version.value.span, message).fix(fix)
}

/// Terraform converts a string of digits.
fn number(node: &Node) -> Option<f64> {
    match &node.value {
        Value::Number(decimal) => decimal.parse().ok(),
        _ => node.text()?.parse().ok(),
    }
}

fn is_zero(node: &Node) -> bool {
    number(node) == Some(0.0)
}

fn is_collection(node: &Node) -> bool {
    matches!(node.value, Value::List(_) | Value::Map(_))
}

fn cannot_be_number(node: &Node) -> bool {
    match &node.value {
        Value::Bool(_) => true,
        Value::Str(_) => number(node).is_none(),
        Value::Computed(computed) => {
            let (source, span) = &computed.written;
            let call = source[*span].strip_suffix(')').and_then(|text| text.split_once('('));
            call.is_some_and(|(function, _)| is_never_numeric(function))
        }
        _ => is_collection(node),
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::testing::{Fixture, db_instance, resource};

    const RULE: &str = "write-only-version";

    fn with_version(value: &str) -> Fixture {
        db_instance(&format!("password_wo = var.p\npassword_wo_version = {value}"))
    }

    #[test]
    fn a_numeric_version_takes_only_what_converts() {
        for value in
            ["\"one\"", "\"\"", "true", "[1]", "sha256(var.p)", "timestamp()", "var.x ? \"a\" : \"b\""]
        {
            with_version(&format!("«{value}»")).finds(RULE).says("must be a number").has_no_fix();
        }
        with_version("«1.5»").finds(RULE).says("a whole number");
        with_version("«\"v2\"»").finds(RULE).becomes("password_wo = var.p\npassword_wo_version = 2");
        for value in [
            "0",
            "\"2\"",
            "2.0",
            "var.v",
            "parseint(substr(sha256(var.p), 0, 8), 16)",
            "md5(var.p) == var.q ? 1 : 2",
        ] {
            with_version(value).is_clean();
        }
    }

    #[test]
    fn a_default_is_only_one_value_and_a_local_is_not_rewritten() {
        with_version("var.v").beside("b.tf", "variable \"v\" { default = \"v1\" }").is_clean();
        let module = "locals {\n  v = \"v1\"\n}\nresource \"aws_db_instance\" \"a\" {\n  password_wo = var.p\n  «password_wo_version» = local.v\n}";
        Fixture::named("a.tf", module).finds(RULE).has_no_fix();
    }

    #[test]
    fn a_string_version_takes_any_scalar() {
        let role = |value: &str| {
            resource("postgresql_role", &format!("password_wo = var.p\npassword_wo_version = {value}"))
        };
        for value in ["\"v1\"", "1.5", "true", "sha256(var.p)"] {
            role(value).is_clean();
        }
        role("«[1]»").finds(RULE).says("must be a string");
    }

    #[test]
    fn zero_is_refused_by_some_providers_and_sends_nothing_in_others() {
        resource("kubernetes_secret_v1", "data_wo = var.p\ndata_wo_revision = «0»")
            .finds(RULE)
            .at(Severity::Error)
            .becomes("data_wo = var.p\ndata_wo_revision = 1");
        resource("vault_consul_secret_backend", "token_wo = var.p\ntoken_wo_version = «0»")
            .finds(RULE)
            .at(Severity::Warning)
            .says("never sends");
        resource("vault_kv_secret_v2", "data_json_wo = var.p\ndata_json_wo_version = 0").is_clean();
    }
}
