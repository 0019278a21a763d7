//! Terraform and OpenTofu. A file is evaluated with the locals and variables of its whole module.

mod awaited;
mod changes;
mod checked_file;
mod definitions;
mod deployment;
mod dropping_updates;
mod early_reads;
mod evaluate;
mod expressions;
mod facts;
mod file_set;
mod flow;
mod kubernetes_waits;
mod local_exec;
mod migration;
mod module;
mod module_file;
mod plain_values;
mod plan_values;
mod project;
mod reader;
mod resources;
mod route_summary;
mod rules;
mod schedule;
mod secret_literals;
mod secret_names;
mod stores;
#[cfg(test)]
mod tests;
mod timeouts;
mod uses;
mod version_definition;
mod version_files;
mod versions;
mod whole_module;
mod write_only;

use crate::analysis::Document;
use crate::analysis::UsualTimeout;
use crate::model::Operation;
use crate::model::ResourceType;
use crate::rules::write_only_in_state;
use crate::text::Span;
use std::rc::Rc;

use reader::TerraformReader;

use resources::declared;

use crate::analysis::{
    Context, DeploymentReader, Help, Reader, RuleChecks, RulesNotRun, Scheduler, Secrets, Section,
    SectionKind, Slot, Timeout, Tool, Vocabulary, Wait, Words,
};
use crate::model::{Entry, Item, Node, Object};
use crate::rules::coverage::NEED_PROVIDER_FACTS;

pub struct Terraform;

impl Tool for Terraform {
    fn scheduler(&self) -> Option<&'static dyn Scheduler> {
        Some(&schedule::TerraformScheduler)
    }

    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&deployment::ModuleDeployments)
    }

    fn words(&self) -> Words {
        Words { certain: &["timeouts {"], ..Words::NONE }
    }

    fn rules(&self) -> &'static [RuleChecks] {
        rules::RULES
    }

    fn reader(&self, context: &Context, _: &str, _: &'static Vocabulary) -> Option<Rc<dyn Reader>> {
        if context.language.is_terraform() { Some(Rc::new(TerraformReader::new(context))) } else { None }
    }

    fn waits<'a>(&self, item: &'a Item, context: &'a Context) -> Vec<Wait<'a>> {
        kubernetes_waits::waits(item, context)
    }

    fn timeouts<'a>(&self, item: &'a Item, _: &Context) -> Vec<Timeout<'a>> {
        // An empty default or arm is often there to be tested for, and never reaches Terraform.
        let timeout = |entry: &'a Entry| Timeout {
            empty_is_unset: entry.value.as_str().is_none(),
            ..Timeout::new(&entry.value)
        };
        timeouts::blocks(item).into_iter().flat_map(Timeout::entries).map(timeout).collect()
    }

    fn write_only_slots<'a>(&self, item: &'a Item, context: &'a Context) -> Vec<Slot<'a>> {
        write_only::slots(item, context)
    }

    fn rules_not_run(&self, item: &Item, context: &Context) -> RulesNotRun {
        let mut rules = Vec::new();
        if write_only::lacks_provider_facts(item, context) {
            rules.extend(NEED_PROVIDER_FACTS);
            rules.extend([&rules::write_only_available::RULE, &rules::ephemeral_misuse::RULE]);
        }
        // Another machine may have installed the module.
        if declared(item).is_some_and(|(name, _)| name == ResourceType::MODULE_CALL) {
            rules.extend([
                &rules::ephemeral_misuse::RULE,
                &write_only_in_state::RULE,
                &rules::write_only_sources::IN_PLAN,
            ]);
        }
        RulesNotRun::These(rules)
    }
}

impl Help for Terraform {
    fn sections<'a>(&self, item: &'a Item, offset: usize) -> Vec<Section<'a>> {
        let timeouts =
            timeouts::blocks(item).into_iter().map(|map| Section { map, kind: SectionKind::Timeouts });
        let blocks =
            blocks_around(item, offset).into_iter().map(|map| Section { map, kind: SectionKind::Attributes });
        kubernetes_waits::sections(item, offset).into_iter().chain(timeouts).chain(blocks).collect()
    }

    fn route(&self, document: &Document, key: Span) -> Option<String> {
        route_summary::of(document, key)
    }

    fn applied_object(&self, item: &Item) -> Option<Object> {
        resources::kubernetes_object(item)
    }

    fn usual_timeout(&self, item: &Item, operation: Operation) -> Option<UsualTimeout> {
        timeouts::usual(item, operation)
    }

    fn summary(&self, item: &Item, _: &Context, _: bool) -> Option<String> {
        timeouts::table(item)
    }

    fn summarized_keys(&self, item: &Item) -> Vec<Span> {
        let entries = declared(item).into_iter().flat_map(|(_, inputs)| inputs.entries());
        entries.filter(|entry| *entry.key == *"timeouts").map(|entry| entry.key.span).collect()
    }

    fn hints(&self, item: &Item, _: &Context) -> Vec<String> {
        timeouts::hint(item).into_iter().collect()
    }
}

impl Secrets for Terraform {
    fn secret_literals(&self, document: &Document) -> Vec<Span> {
        secret_literals::find(document)
    }
}

/// Returns the resource's body and the values in it that hold `offset`, innermost first.
fn blocks_around(item: &Item, offset: usize) -> Vec<&Node> {
    let Some((_, inputs)) = declared(item) else { return Vec::new() };
    if !item.extent().touches(offset) {
        return Vec::new();
    }
    let mut blocks = vec![inputs];
    inputs.visit_entries(&mut |_, entry| {
        blocks.extend(
            entry.value.items().iter().chain([&entry.value]).filter(|node| node.span.touches(offset)),
        );
    });
    blocks.reverse();
    blocks
}
