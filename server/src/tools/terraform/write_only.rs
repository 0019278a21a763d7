//! Write-only attributes in a module, under the versions that it allows.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::LazyLock;

use super::facts::TERRAFORM_SINCE;
use crate::analysis::{Context, Finding, Language, Slot, WriteOnlyHandling, searcher, write_only_attributes};
use crate::catalog::write_only::{Attribute, AttributeNames, CATALOG};
use crate::model::{Item, ProviderResource, Requirements, ResourceType};
use crate::rules::needs_newer_version;

pub fn may_be_in(language: Language, text: &[u8], lists_schemas: bool) -> bool {
    static TYPES: LazyLock<aho_corasick::AhoCorasick> =
        LazyLock::new(|| searcher(CATALOG.attributes.iter().map(|attribute| &*attribute.resource)));
    language.is_terraform() && (lists_schemas || TYPES.is_match(text))
}

pub fn slots<'a>(item: &'a Item, context: &Context) -> Vec<Slot<'a>> {
    let Some((ResourceType::Terraform { name, requirements }, inputs)) = item.as_inputs() else {
        return Vec::new();
    };
    let mut slots = Vec::new();
    if name == ResourceType::MODULE_CALL {
        for attribute in CATALOG
            .attributes
            .iter()
            .filter(|attribute| inputs.lookup(&[&attribute.names.name]).entry().is_some())
        {
            let names = AttributeNames { name: attribute.names.name.clone(), ..AttributeNames::default() };
            slots.extend(Slot::all_under(inputs, Cow::Borrowed(attribute), names, Rc::new(InModuleCall)));
        }
        return slots;
    }
    for attribute in write_only_attributes(context, |attribute| attribute.resource == *name) {
        let names = attribute.names.clone();
        slots.extend(Slot::all_under(inputs, attribute, names, Rc::new(InResource(requirements))));
    }
    slots
}

/// An argument that is only named after a write-only attribute.
struct InModuleCall;

impl WriteOnlyHandling for InModuleCall {}

struct InResource<'a>(&'a Requirements);

impl WriteOnlyHandling for InResource<'_> {
    fn checks_pairing(&self, attribute: &Attribute) -> bool {
        !is_held_back(self.0, attribute)
    }

    fn can_adopt(&self, attribute: &Attribute) -> bool {
        !is_held_back(self.0, attribute) && requirement_before_write_only(self.0).is_none()
    }

    fn fate(&self, _: &Attribute, _: bool) -> Option<String> {
        Some("Terraform 1.11 and later sends the value to the provider, and never stores it in the plan or the state.".to_owned())
    }

    fn twins_fate(&self) -> Option<&'static str> {
        Some("Terraform stores this in the state in plain text.")
    }
}

/// Whether the provider is kept to releases before the one in the catalog, which may differ from it.
fn is_held_back(requirements: &Requirements, attribute: &Attribute) -> bool {
    attribute.examined_in().is_some_and(|release| requirements.holds_below(attribute.provider(), release))
}

fn requirement_before_write_only(requirements: &Requirements) -> Option<&str> {
    let (range, written) = requirements.terraform.as_ref()?;
    range.all_before(TERRAFORM_SINCE).then_some(written)
}

/// Its release, or the schema of a provider outside the catalog.
pub fn lacks_provider_facts(item: &Item, context: &Context) -> bool {
    let Some((ResourceType::Terraform { name, requirements }, _)) = item.as_inputs() else { return false };
    let is_in_catalog =
        name == ResourceType::MODULE_CALL || CATALOG.examined_in(name.trim_start_matches("data.")).is_some();
    (!is_in_catalog && !context.lists_schemas)
        || slots(item, context).iter().any(|slot| is_held_back(requirements, &slot.attribute))
}

pub fn check_required_version(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    let Item::Resource(ProviderResource {
        resource_type: ResourceType::Terraform { name, requirements },
        ..
    }) = item
    else {
        return;
    };
    let Some(requirement) = requirement_before_write_only(requirements) else { return };
    if requirements.may_be_ignored || name == ResourceType::MODULE_CALL {
        return;
    }
    for entry in slots(item, context).iter().filter_map(Slot::value) {
        let message = format!(
            "`{}` is write-only, which needs Terraform 1.11 or later, and {requirement} allows none. Raise it.",
            &*entry.key
        );
        findings.push(needs_newer_version::RULE.finding(entry.key.contents(), message));
    }
}
