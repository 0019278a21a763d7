//! Says what each release of a bridged provider's SDK does with write-only attributes.

use std::rc::Rc;

use super::program::sdks;
use super::releases;
use crate::analysis::{
    Context, Finding, Language, Omission, Package, ReleaseInUse, Slot, WriteOnlyHandling,
    write_only_attributes,
};
use crate::catalog::write_only::{Attribute, CATALOG, Pairing};
use crate::model::{Item, ResourceType};
use crate::rules::write_only_omitted;
use crate::text::{camel_case, markdown, snake_case};

pub fn slots<'a>(item: &'a Item, context: &'a Context) -> Vec<Slot<'a>> {
    let Some((ResourceType::Pulumi { package, name }, inputs)) = item.as_inputs() else { return Vec::new() };
    let mut slots = Vec::new();
    for attribute in write_only_attributes(context, |attribute| is_bridged_as(attribute, package, name)) {
        let names = attribute
            .pulumi
            .as_ref()
            .map_or_else(|| attribute.names.in_camel_case(), |bridged| bridged.names.clone());
        let sdk =
            BridgedSdk { package, release: sdk_release(item, package, context), language: context.language };
        slots.extend(Slot::all_under(inputs, attribute, names, Rc::new(sdk)));
    }
    slots
}

/// Tells whether `attribute` belongs to this Pulumi type. Outside the catalog, the bridge's naming decides:
/// `acme_db_user` is `acme.DbUser` or `acme.db.User`.
fn is_bridged_as(attribute: &Attribute, package: &str, type_name: &str) -> bool {
    // A type outside any module may be written with `index` for its module, or with none.
    fn bare(name: &str) -> &str {
        name.trim_start_matches("index.").trim_start_matches('.')
    }
    match &attribute.pulumi {
        Some(bridged) => bridged.package == package && bare(&bridged.type_name) == bare(type_name),
        None if attribute.provider() != package || CATALOG.examined_in(&attribute.resource).is_some() => {
            false
        }
        None => {
            let words = snake_case(bare(type_name)).replace(['.', '_'], "");
            attribute.resource[package.len()..].replace('_', "") == words
        }
    }
}

fn sdk_release<'a>(item: &'a Item, package: &str, context: &'a Context) -> Option<ReleaseInUse<'a>> {
    releases::pinned(Package::named(package)?, item.options(), context)
}

pub fn lacks_provider_facts(item: &Item, context: &Context) -> bool {
    let Some((ResourceType::Pulumi { package, .. }, _)) = item.as_inputs() else { return false };
    !sdk_release(item, package, context).is_some_and(|release| release.is_exact())
}

struct BridgedSdk<'a> {
    package: &'a str,
    /// If no release is pinned, the newest is assumed.
    release: Option<ReleaseInUse<'a>>,
    language: Language,
}

impl BridgedSdk<'_> {
    /// Names the SDK and its release, for use in a message.
    fn name(&self) -> String {
        self.release.map_or_else(
            || format!("the newest pulumi-{} (assumed)", self.package),
            |release| release.to_string(),
        )
    }
}

impl WriteOnlyHandling for BridgedSdk<'_> {
    fn spelled(&self, name: &str) -> String {
        sdks::for_language(self.language)
            .map_or_else(|| name.to_owned(), |(grammar, _)| grammar.name_case()(name))
    }

    fn has(&self, attribute: &Attribute, property: &str) -> Option<bool> {
        let Some(bridged) = &attribute.pulumi else { return Some(true) };
        bridged.has(property, self.release.map(|release| release.range))
    }

    fn pairing(&self, attribute: &Attribute) -> Option<Pairing> {
        let pairing = attribute.releases.newest()?;
        Some(Pairing {
            conflicts: pairing.conflicts.iter().map(|name| camel_case(name)).collect(),
            // A dropped value has only been seen in Terraform.
            is_dropped_without_version: false,
            ..pairing.clone()
        })
    }

    fn stored_anyway(&self, attribute: &Attribute, name: &str) -> Option<String> {
        // `check_required` reports this case, and says more.
        if may_fail_the_bridge(attribute) {
            return None;
        }
        Some(format!(
            "With {}, `{name}` is stored in the state's inputs, as a secret. It is no safer than the ordinary attribute.",
            self.name()
        ))
    }

    fn omission(&self, _: &Attribute) -> Option<Omission> {
        Some(Omission { provider: self.name(), instead: None })
    }

    fn fate(&self, _: &Attribute, exists: bool) -> Option<String> {
        let sdk = markdown::escape(&self.name());
        Some(if exists {
            format!("With {sdk}, the value **is stored** in the state's inputs, as a secret.")
        } else {
            format!("**left out** of {sdk}")
        })
    }
}

/// Tells whether the attribute may make Pulumi's bridge fail. An attribute that is in a published SDK did not.
fn may_fail_the_bridge(attribute: &Attribute) -> bool {
    attribute.is_required && attribute.pulumi.is_none()
}

pub fn check_required(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    let Item::Resource(resource) = item else { return };
    for slot in slots(item, context).iter().filter(|slot| may_fail_the_bridge(&slot.attribute)) {
        let message = format!(
            "`{}` is both required and write-only. Pulumi's Terraform bridge fails on such an attribute from 3.105 to 3.115. From 3.116, the bridge stores the value in the state.",
            slot.spelled(&slot.names.name)
        );
        let span = slot.value().map_or(resource.type_span, |entry| entry.key.contents());
        findings.push(write_only_omitted::RULE.finding(span, message));
    }
}
