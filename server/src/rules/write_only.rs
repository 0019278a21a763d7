//! Where a resource could hold a write-only attribute, in the spelling of the tool that deploys it.

use std::borrow::Cow;

use super::Subject;
use crate::analysis::Package;
use crate::catalog::write_only::{Attribute, CATALOG, Names};
use crate::model::{Entry, Kind, Literal, Node, Origin, Requirements};
use crate::runtime::write_only::{InUpjet, TERRAFORM_SINCE, in_upjet};
use crate::text::{camel_case, snake_case};

const PARAMETER: &str = "aws_ssm_parameter";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Terraform,
    /// An argument of a Terraform module that is named after the attribute.
    ModuleCall,
    Pulumi,
    Crossplane,
}

pub struct Slot<'a> {
    pub tool: Tool,
    pub attribute: Cow<'static, Attribute>,
    pub names: Names,
    /// The block that holds the attribute and its relatives.
    pub holder: &'a Node,
    subject: &'a Subject<'a>,
}

impl<'a> Subject<'a> {
    /// The slots of a resource that is declared here.
    pub fn write_only_slots(&'a self) -> Vec<Slot<'a>> {
        if self.resource.origin == Origin::Read { Vec::new() } else { self.slots() }
    }

    pub(super) fn slots(&'a self) -> Vec<Slot<'a>> {
        let inputs = &self.resource.inputs;
        let mut slots = Vec::new();
        let mut add = |tool, attribute: Cow<'static, Attribute>, names: Names, root: &'a Node| {
            let holders = blocks_at(root, &names.blocks).into_iter();
            slots.extend(holders.map(|holder| Slot {
                tool,
                attribute: attribute.clone(),
                names: names.clone(),
                holder,
                subject: self,
            }));
        };
        match &self.resource.kind {
            Kind::Terraform { type_name, .. } if type_name == Kind::MODULE_CALL => {
                for attribute in CATALOG
                    .attributes
                    .iter()
                    .filter(|attribute| inputs.lookup(&[&attribute.names.name]).entry().is_some())
                {
                    add(
                        Tool::ModuleCall,
                        Cow::Borrowed(attribute),
                        Names { name: attribute.names.name.clone(), ..Names::default() },
                        inputs,
                    );
                }
            }
            Kind::Terraform { type_name, .. } => {
                for attribute in self.attributes(|attribute| attribute.resource == *type_name) {
                    add(Tool::Terraform, attribute.clone(), attribute.names.clone(), inputs);
                }
            }
            Kind::Provider { package, type_name } => {
                for attribute in self.attributes(|attribute| is_bridged_as(attribute, package, type_name)) {
                    let names = attribute
                        .pulumi
                        .as_ref()
                        .map_or_else(|| in_camel_case(&attribute.names), |bridged| bridged.names.clone());
                    add(Tool::Pulumi, attribute, names, inputs);
                }
            }
            Kind::Kubernetes(gvk) if self.resource.is_upjet() => {
                let parameters = ["forProvider", "initProvider"]
                    .map(|part| self.resource.body.all_at(&["spec", part]))
                    .concat();
                for attribute in
                    CATALOG.attributes.iter().filter(|attribute| in_upjet(gvk, &attribute.resource).is_some())
                {
                    parameters.iter().for_each(|root| {
                        add(Tool::Crossplane, Cow::Borrowed(attribute), in_camel_case(&attribute.names), root)
                    });
                }
            }
            _ => {}
        }
        slots
    }

    /// From the catalog, and from the user's provider schemas for what the catalog lacks.
    fn attributes(&self, is_wanted: impl Fn(&Attribute) -> bool) -> Vec<Cow<'static, Attribute>> {
        let listed = self.context.user_schemas().and_then(|schemas| schemas.write_only_attributes());
        let is_new = |own: &&Attribute| {
            !CATALOG
                .attributes
                .iter()
                .any(|known| known.resource == own.resource && known.names.name == own.names.name)
        };
        let own = listed.iter().flat_map(|listed| listed.iter()).filter(|own| is_wanted(own)).filter(is_new);
        CATALOG
            .attributes
            .iter()
            .filter(|known| is_wanted(known))
            .map(Cow::Borrowed)
            .chain(own.cloned().map(Cow::Owned))
            .collect()
    }
}

/// Outside the catalog, by the bridge's naming: `acme_db_user` is `acme.DbUser` or `acme.db.User`.
fn is_bridged_as(attribute: &Attribute, package: &str, type_name: &str) -> bool {
    match &attribute.pulumi {
        Some(bridged) => bridged.package == package && bridged.type_name == type_name,
        None if attribute.provider() != package || attribute.examined_in().is_some() => false,
        None => {
            let words = snake_case(type_name.trim_start_matches("index.")).replace(['.', '_'], "");
            attribute.resource[package.len()..].replace('_', "") == words
        }
    }
}

fn in_camel_case(names: &Names) -> Names {
    let optional = |name: &Option<String>| name.as_deref().map(camel_case);
    Names {
        blocks: names.blocks.iter().map(|block| camel_case(block)).collect(),
        name: camel_case(&names.name),
        twin: optional(&names.twin),
        version: optional(&names.version),
        has_flag: optional(&names.has_flag),
    }
}

/// A block may be one map or a list of them.
fn blocks_at<'a>(root: &'a Node, path: &[String]) -> Vec<&'a Node> {
    let maps = |node: &'a Node| {
        node.alternatives()
            .iter()
            .flat_map(|node| node.items().iter().chain([node]))
            .filter(|node| node.as_map().is_some())
    };
    path.iter().fold(maps(root).collect(), |found: Vec<_>, block| {
        found.into_iter().flat_map(|node| node.all_at(&[block])).flat_map(maps).collect()
    })
}

impl<'a> Slot<'a> {
    /// The entry, unless it is missing or null.
    pub fn given(&self, name: Option<&String>) -> Option<&'a Entry> {
        let name = name?;
        self.holder
            .entries()
            .iter()
            .rfind(|entry| *entry.key == **name)
            .filter(|entry| !entry.value.is_null())
    }

    pub fn value(&self) -> Option<&'a Entry> {
        self.given(Some(&self.names.name))
    }

    pub fn version(&self) -> Option<&'a Entry> {
        self.given(self.names.version.as_ref())
    }

    pub fn twin(&self) -> Option<&'a Entry> {
        self.given(self.names.twin.as_ref())
    }

    /// A name as the author's language spells it.
    pub fn spelled(&self, name: &str) -> String {
        (self.subject.resource.spell_name)(name)
    }

    pub fn is_unset(&self, name: &str) -> bool {
        self.holder.lookup(&[name]).is_unset()
    }

    /// Whether the provider in use has this property. `None` where that is not certain.
    pub fn exists(&self, property: &str) -> Option<bool> {
        match (self.tool, &self.attribute.pulumi) {
            (Tool::Pulumi, Some(bridged)) => bridged.has(
                property,
                self.subject.context.versions.get(&Package::named(&bridged.package)?).map(|pin| pin.range),
            ),
            (Tool::Crossplane, _) => {
                Some(in_upjet(self.subject.resource.gvk()?, &self.attribute.resource)? == InUpjet::PlainField)
            }
            _ => Some(true),
        }
    }

    pub fn is_usable(&self) -> bool {
        self.exists(&self.names.name) == Some(true)
    }

    /// Whether the provider checks how it is paired. It is not known that upjet lets it, or what an older release does.
    pub fn is_validated(&self) -> bool {
        matches!(self.tool, Tool::Terraform | Tool::Pulumi) && self.is_usable() && !self.is_held_back()
    }

    fn requirements(&self) -> Option<&'a Requirements> {
        match &self.subject.resource.kind {
            Kind::Terraform { requirements, .. } => Some(requirements),
            _ => None,
        }
    }

    /// Whether a Terraform module is kept to releases before the one in the catalog.
    pub fn is_held_back(&self) -> bool {
        let examined = self.requirements().zip(self.attribute.examined_in());
        examined.is_some_and(|(requirements, release)| {
            requirements.holds_below(self.attribute.provider(), release)
        })
    }

    /// Whether a Terraform module can certainly start to use it. When a provider gained it is not known.
    pub fn can_be_adopted(&self) -> bool {
        self.tool == Tool::Terraform && !self.is_held_back() && self.old_requirement().is_none()
    }

    fn old_requirement(&self) -> Option<&'a str> {
        let (range, written) = self.requirements()?.terraform.as_ref()?;
        range.all_before(TERRAFORM_SINCE).then_some(written)
    }

    /// The requirement that certainly allows no Terraform with write-only attributes.
    pub fn too_old_terraform(&self) -> Option<&'a str> {
        if self.requirements()?.may_be_ignored { None } else { self.old_requirement() }
    }

    /// Whether the ordinary attribute certainly holds a secret here. Only a SecureString parameter does.
    pub fn has_secret_twin(&self) -> bool {
        let is_secure =
            || self.holder.all_at(&["type"]).iter().any(|node| node.text() == Some("SecureString"));
        self.attribute.twin_is_sensitive && (self.attribute.resource != PARAMETER || is_secure())
    }

    /// Whether it certainly holds none.
    pub fn has_plain_twin(&self) -> bool {
        self.attribute.resource == PARAMETER
            && matches!(self.holder.lookup(&["type"]).text(), Some("String" | "StringList"))
    }

    /// The twin, if a value can move between the two as it is. A plural twin holds a set.
    pub fn interchangeable_twin(&self) -> Option<&str> {
        self.names.twin.as_deref().filter(|twin| !twin.ends_with('s'))
    }

    pub fn version_literal(&self, number: i64) -> Literal {
        match self.attribute.version_type.as_deref() {
            Some("string") => Literal::Str(number.to_string()),
            _ => Literal::Number(number),
        }
    }

    /// The Pulumi provider in use, for a sentence.
    pub fn provider_name(&self) -> String {
        let package =
            self.attribute.pulumi.as_ref().map_or(self.attribute.provider(), |bridged| &bridged.package);
        match Package::named(package).and_then(|package| self.subject.context.versions.get(&package)) {
            Some(pin) => format!("pulumi-{package} {} (from {})", pin.written, pin.source),
            None => format!("the newest pulumi-{package} (assumed)"),
        }
    }
}
