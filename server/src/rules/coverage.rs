//! Which rules cannot run here for want of something that another machine, or another run, may have.

use super::{
    RULES, Rule, Subject, breaks_on_upgrade, needs_newer_version, unreleased_feature, wait_for_condition,
    wait_for_misread, wait_for_path, wait_for_syntax, wait_for_value, write_only_available,
    write_only_conflict, write_only_in_state, write_only_omitted, write_only_read, write_only_version,
};
use crate::analysis::{Package, Pin};
use crate::catalog::write_only::CATALOG;
use crate::model::Kind;
use crate::runtime::version::VersionRange;
use crate::runtime::wait_for::{Dialect, WaitFor};
use crate::runtime::waits::Until;

pub fn rules_that_cannot_run(subject: &Subject) -> Vec<&'static Rule> {
    let (resource, context) = (subject.resource, &subject.context);
    let mut rules = Vec::new();
    let is_custom = resource.gvk().is_some_and(|gvk| !gvk.is_built_in());
    if is_custom && !subject.wait_fors().is_empty() && !subject.has_user_schema() {
        rules.extend([&wait_for_path::RULE, &wait_for_value::RULE, &wait_for_condition::RULE]);
    }
    let pin = context.versions.get(&Package::PulumiKubernetes);
    if resource.is_kubernetes() && !is_exact(pin) {
        rules.extend([&needs_newer_version::RULE, &breaks_on_upgrade::RULE]);
        let mut parts = subject.wait_fors().iter().flat_map(|value| &value.parsed.parts);
        if parts.any(|(element, _)| WaitFor::is_uncertain(element, &Dialect::ALL)) {
            rules.extend([&wait_for_syntax::RULE, &wait_for_misread::RULE]);
        }
        // In a range, what an annotation does may be unknown, and any rule about it silent.
        if pin.is_some()
            && resource.known_annotations().next().is_some()
            && subject.waits().all().iter().any(|wait| wait.until == Until::Unknown)
        {
            return RULES.to_vec();
        }
    }
    // An editor's own settings can turn a proposal on.
    if !context.proposals.is_empty() {
        rules.push(&unreleased_feature::RULE);
    }
    if lacks_a_provider_fact(subject) {
        rules.extend([
            &write_only_available::RULE,
            &write_only_conflict::RULE,
            &write_only_in_state::RULE,
            &write_only_omitted::RULE,
            &write_only_read::RULE,
            &write_only_version::RULE,
        ]);
    }
    rules
}

fn is_exact(pin: Option<&Pin>) -> bool {
    pin.is_some_and(|pin| pin.range == VersionRange::exactly(pin.range.from))
}

/// Its release, or the schema of a provider outside the catalog.
fn lacks_a_provider_fact(subject: &Subject) -> bool {
    let slots = subject.slots();
    match &subject.resource.kind {
        Kind::Provider { package, .. } => {
            let pin = Package::named(package).and_then(|package| subject.context.versions.get(&package));
            !is_exact(pin)
        }
        Kind::Terraform { type_name, .. } => {
            let is_in_catalog = type_name == Kind::MODULE_CALL
                || CATALOG.examined_in(type_name.trim_start_matches("data.")).is_some();
            slots.iter().any(|slot| slot.is_held_back()) || (!is_in_catalog && !subject.context.lists_schemas)
        }
        _ => false,
    }
}
