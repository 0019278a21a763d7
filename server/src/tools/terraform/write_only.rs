//! Write-only attributes in a module, under the versions that it allows.

use std::borrow::Cow;
use std::rc::Rc;

use super::facts::{TERRAFORM_SINCE, drops_value_on_update, is_kubernetes_secret, provider_releases};
use super::project::ModuleGraph;
use super::{dropping_updates, version_definition};
use crate::analysis::{Context, Finding, Slot, VersionDefinition, WriteOnlyHandling, write_only_attributes};
use crate::catalog::write_only::{Attribute, AttributeNames, CATALOG, Pairing, provider_of};
use crate::model::{Entry, Item, Node, ProviderResource, Requirements, ResourceType, VersionRange};
use crate::rules::needs_newer_version;

pub const EVERY_UPDATE: &str = "every update of the resource, which is otherwise sent without the value";

pub fn slots<'a>(item: &'a Item, context: &'a Context) -> Vec<Slot<'a>> {
    let Some((ResourceType::Terraform { name, requirements }, inputs)) = item.as_inputs() else {
        return Vec::new();
    };
    let mut slots = Vec::new();
    if name == ResourceType::MODULE_CALL {
        for attribute in named_as_write_only(name, inputs) {
            let names = AttributeNames { version: None, ..attribute.names.clone() };
            slots.extend(Slot::all_under(inputs, Cow::Owned(attribute), names, Rc::new(InModuleCall)));
        }
        return slots;
    }
    let mut attributes = write_only_attributes(context, |attribute| attribute.resource == *name);
    if !name.starts_with("data.") {
        let mut others = named_as_write_only(name, inputs);
        let is_known = |names: &AttributeNames| {
            attributes.iter().any(|known| known.names.blocks.is_empty() && known.names.name == names.name)
        };
        others.retain(|other| !is_known(&other.names));
        attributes.extend(others.into_iter().map(Cow::Owned));
    }
    if attributes.is_empty() {
        return slots;
    }
    let handling = Rc::new(InResource::new(name, inputs, requirements, context));
    for attribute in attributes {
        let names = attribute.names.clone();
        slots.extend(Slot::all_under(inputs, attribute, names, handling.clone()));
    }
    slots
}

/// Returns the top-level arguments that end in `_wo`. Deeper arguments are left out, since there a map's key looks the
/// same.
fn named_as_write_only(type_name: &str, inputs: &Node) -> Vec<Attribute> {
    let mut found = Vec::new();
    for entry in inputs.entries() {
        // `has_value_wo` is an ordinary flag that says whether `value_wo` was given.
        if !entry.key.ends_with("_wo") || entry.key.starts_with("has_") {
            continue;
        }
        let name = entry.key.to_string();
        let companions = ["version", "revision"].map(|ending| format!("{name}_{ending}"));
        let version = companions.into_iter().find(|companion| inputs.lookup(&[companion]).entry().is_some());
        let names = AttributeNames { name, version, ..AttributeNames::default() };
        found.push(Attribute { resource: type_name.to_owned(), names, ..Attribute::default() });
    }
    found
}

/// The handling of a module's argument, which is only named after a write-only attribute.
struct InModuleCall;

impl WriteOnlyHandling for InModuleCall {}

struct InResource<'a> {
    context: &'a Context,
    inputs: &'a Node,
    requirements: &'a Requirements,
    /// This is the provider that the resource names, such as `google-beta`, or else the usual provider of its type.
    provider: String,
    /// These are the provider's allowed releases, or `None` if the module's constraints contradict each other.
    releases: Option<VersionRange>,
}

impl<'a> InResource<'a> {
    fn new(type_name: &str, inputs: &'a Node, requirements: &'a Requirements, context: &'a Context) -> Self {
        let chosen = inputs.lookup(&["provider"]).node().and_then(Node::spelling);
        let provider = provider_name(type_name, chosen.as_deref()).to_owned();
        let releases = provider_releases(&requirements.providers, &provider, type_name);
        Self { context, inputs, requirements, provider, releases }
    }

    /// Returns whether the releases in use have the attribute, if the catalog can tell. A provider other than the usual
    /// one may get an attribute sooner.
    fn has_attribute(&self, attribute: &Attribute) -> Option<bool> {
        attribute.releases.has(self.releases?).filter(|has| *has || self.provider == attribute.provider())
    }

    fn every_caller_allows(&self, attribute: &Attribute) -> bool {
        ModuleGraph::of(self.context).constraints_by_root(self.context.file.folder()).0.iter().all(|pins| {
            let constraints = self.requirements.providers.iter().chain(&pins.providers);
            let releases = provider_releases(constraints, &self.provider, &attribute.resource);
            let exists = releases.and_then(|range| attribute.releases.has(range)) == Some(true);
            (exists || !attribute.is_catalogued())
                && !pins.terraform.iter().any(|range| range.all_before(TERRAFORM_SINCE))
        })
    }

    /// Once either map of a Kubernetes Secret has a revision, the provider ignores changes to the other, or erases it.
    fn has_other_secret_data(&self, attribute: &Attribute) -> bool {
        let others = if attribute.names.name == "data_wo" {
            ["binary_data", "binary_data_wo"]
        } else {
            ["data", "data_wo"]
        };
        is_kubernetes_secret(&attribute.resource)
            && others.iter().any(|key| !self.inputs.all_at(&[key]).is_empty())
    }
}

/// Returns the provider that a block's `provider` argument names, or else the usual one for its type.
pub fn provider_name<'a>(type_name: &'a str, argument: Option<&'a str>) -> &'a str {
    argument
        .and_then(|address| address.trim_matches('"').split(['.', '[']).next())
        .unwrap_or(provider_of(type_name))
}

impl WriteOnlyHandling for InResource<'_> {
    /// An attribute that is written is taken to exist, unless it certainly does not.
    fn has(&self, attribute: &Attribute, _: &str) -> Option<bool> {
        self.has_attribute(attribute).or(Some(true))
    }

    fn pairing(&self, attribute: &Attribute) -> Option<Pairing> {
        attribute.pairing(self.releases?)
    }

    fn can_adopt(&self, attribute: &Attribute) -> bool {
        let exists = !attribute.is_catalogued() || self.has_attribute(attribute) == Some(true);
        exists
            && requirement_before_write_only(self.requirements).is_none()
            && !drops_value_on_update(&attribute.resource)
            && !self.has_other_secret_data(attribute)
            && self.every_caller_allows(attribute)
            && !ModuleGraph::of(self.context).is_held_before(self.context.file.folder(), TERRAFORM_SINCE)
    }

    fn version_rises_with(&self, attribute: &Attribute) -> &'static str {
        if drops_value_on_update(&attribute.resource) { EVERY_UPDATE } else { "each new value" }
    }

    fn loss_on_update(&self, attribute: &Attribute) -> Option<&'static str> {
        let releases = self.releases.filter(|_| self.pairing(attribute).is_some())?;
        dropping_updates::loss(&attribute.resource, self.inputs, releases, self.context)
    }

    fn updated_argument(&self, attribute: &Attribute, before: &Node) -> Option<String> {
        dropping_updates::changed_argument(&attribute.resource, before, self.inputs)
    }

    fn is_generated(&self, value: &Entry) -> bool {
        version_definition::sends_generated_secret(value, self.context)
    }

    fn keeps_twin(&self, attribute: &Attribute) -> bool {
        self.releases.is_some_and(|releases| attribute.keeps_twin(releases))
    }

    fn version_definition(&self, version: &Entry, next: Option<i64>) -> Option<VersionDefinition> {
        version_definition::find(version, next, self.context)
    }

    fn fate(&self, attribute: &Attribute, exists: bool) -> Option<String> {
        if !exists {
            return Some(format!(
                "**not in** this module's release of the {} provider",
                attribute.provider()
            ));
        }
        let mut fate = "Terraform 1.11 and later sends the value to the provider, and never stores it in the plan or the state.".to_owned();
        if drops_value_on_update(&attribute.resource) {
            fate += " An update of another argument is sent **without the value**, unless it raises the version too.";
        }
        Some(fate)
    }

    fn twins_fate(&self) -> Option<&'static str> {
        Some("Terraform stores this in the state in plain text.")
    }
}

fn requirement_before_write_only(requirements: &Requirements) -> Option<&str> {
    let (range, written) = requirements.terraform.as_ref()?;
    range.all_before(TERRAFORM_SINCE).then_some(written)
}

/// Returns whether some rules cannot judge a resource: its provider is held to an older release, or is outside the
/// catalog and has no schema.
pub fn lacks_provider_facts(item: &Item, context: &Context) -> bool {
    let Some((ResourceType::Terraform { name, requirements }, _)) = item.as_inputs() else { return false };
    let is_in_catalog =
        name == ResourceType::MODULE_CALL || CATALOG.examined_in(name.trim_start_matches("data.")).is_some();
    let is_held_back = || {
        let releases = provider_releases(&requirements.providers, provider_of(name), name);
        CATALOG.examined_in(name).is_some_and(|newest| releases.is_none_or(|range| range.all_before(newest)))
    };
    (!is_in_catalog && !context.lists_schemas) || (is_held_back() && !slots(item, context).is_empty())
}

pub fn check_required_version(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    let Item::Resource(ProviderResource {
        resource_type: ResourceType::Terraform { name, requirements },
        inputs,
        ..
    }) = item
    else {
        return;
    };
    if name == ResourceType::MODULE_CALL {
        return;
    }
    let old_terraform = requirement_before_write_only(requirements).filter(|_| !requirements.may_be_ignored);
    for slot in slots(item, context) {
        let Some(entry) = slot.value() else { continue };
        let key = &*entry.key;
        let message = match old_terraform {
            // An attribute without `_wo` may be an ordinary one in the releases where it is not write-only.
            _ if !slot.is_usable() && !key.ends_with("_wo") => continue,
            Some(requirement) => format!(
                "`{key}` is write-only, which needs Terraform 1.11 or later, and {requirement} allows no such release. Raise that constraint."
            ),
            None if slot.is_usable() => continue,
            None => {
                let releases = InResource::new(name, inputs, requirements, context).releases;
                let Some(since) = releases.and_then(|range| slot.attribute.releases.first_after(range))
                else {
                    continue;
                };
                format!(
                    "The lock file or a constraint holds the {} provider to a release without `{key}`. Upgrade it to {since} or later.",
                    provider_of(name)
                )
            }
        };
        findings.push(needs_newer_version::RULE.finding(entry.key.contents(), message));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, db_instance, resource};

    const STORED: &str = "token_wo = «random_password.a.result»";

    #[test]
    fn a_provider_that_is_held_before_the_attribute() {
        let lines = "«password_wo» = var.p\npassword_wo_version = 1";
        db_instance(lines).locked("aws", "5.80.0").finds("needs-newer-version").says("5.88.0 or later");
        let held = "terraform {\n required_providers {\n aws = { version = \"~> 4.0\" }\n }\n}";
        db_instance(lines).beside("b.tf", held).finds("needs-newer-version");
        let lines = lines.replace(['«', '»'], "");
        db_instance(&lines).beside("b.tf", &held.replace("4.0", "5.0")).is_clean();
        db_instance(&lines).beside("b.tf", held).locked("aws", "5.80.0").is_clean();
        db_instance("password_w‸o = var.p").locked("aws", "5.80.0").hover_says("**not in**");
    }

    #[test]
    fn a_resource_follows_the_provider_that_it_names() {
        let user = |provider: &str, name: &str| {
            let lines = format!("provider = {provider}\n{name} = var.p\npassword_wo_version = 1");
            resource("google_sql_user", &lines)
        };
        user("google.west", "«password_wo»").locked("google", "6.10.0").finds("needs-newer-version");
        user("google-beta", "password_wo").locked("google", "6.10.0").is_clean();
        user("google-beta", "password_wo").locked("google-beta", "6.10.0").is_clean();
    }

    #[test]
    fn any_argument_that_ends_in_wo() {
        resource("acme_user", STORED).finds("write-only-in-state");
        resource("aws_not_yet_known", STORED).finds("write-only-in-state");
        resource("acme_user", "«token_wo» = var.p")
            .beside("b.tf", "terraform { required_version = \"~> 1.9.0\" }")
            .finds("needs-newer-version");
        let module = |value: &str| {
            format!("resource \"acme_user\" \"a\" {{\n  {value}\n  token_wo_revision = 1\n}}\n")
        };
        Fixture::named("a.tf", &module("«token_wo» = var.b"))
            .was(&module("token_wo = var.a"))
            .finds("write-only-stale");
        Fixture::named("b.tf", "output \"a\" { value = acme_user.a.«token_wo» }")
            .beside("a.tf", &module(""))
            .finds("write-only-read");
    }

    #[test]
    fn not_what_only_looks_like_one() {
        for text in [
            "resource \"terraform_data\" \"a\" {\n  input = { token_wo = random_password.a.result }\n}",
            "data \"acme_user\" \"a\" {\n  token_wo = random_password.a.result\n}",
            "module \"a\" {\n  client_secret = random_password.a.result\n}",
            "locals {\n  a = [for db_user in var.users : db_user.login.token_wo]\n}",
        ] {
            Fixture::named("a.tf", text).is_clean();
        }
    }
}
