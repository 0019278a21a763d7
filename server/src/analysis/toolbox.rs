use std::collections::HashSet;
use std::rc::Rc;

use super::compared_secrets;
use super::{
    Annotation, Check, Context, DeploymentFinding, DeploymentReader, Document, Finding, IGNORE_PREFIX,
    ItemEdit, ObjectSubject, Reader, Rule, RuleChecks, Scheduler, Slot, Timeout, Tool, Vocabulary, Wait,
};
use crate::model::{Entry, Item, Object};
use crate::project::{Deployment, Relations};
use crate::text::{code, nearest};

/// The toolbox holds every tool and every rule.
pub struct Toolbox {
    pub tools: &'static [&'static dyn Tool],
    pub vocabulary: Vocabulary,
    /// The rules are in the order of the documentation.
    pub rules: Vec<&'static Rule>,
    checks: Vec<(&'static Rule, Check)>,
}

/// `CheckInputs` holds the arguments of one item's checks, so that each is computed once.
struct CheckInputs<'a> {
    item: &'a Item,
    committed: Option<&'a Item>,
    context: &'a Context,
    annotations: Vec<(&'static Annotation, &'a Entry)>,
    waits: Vec<Wait<'a>>,
    timeouts: Vec<Timeout<'a>>,
    slots: Vec<Slot<'a>>,
}

impl Toolbox {
    pub fn new(tools: &'static [&'static dyn Tool], shared_rules: &'static [RuleChecks]) -> Self {
        let (mut rules, mut checks) = (Vec::<&Rule>::new(), Vec::new());
        for &(rule, own_checks) in shared_rules.iter().chain(tools.iter().flat_map(|tool| tool.rules())) {
            if !rules.iter().any(|listed| listed.id == rule.id) {
                rules.push(rule);
            }
            checks.extend(own_checks.iter().map(|&check| (rule, check)));
        }
        rules.sort_by_key(|rule| rule.topic);
        let tables = tools.iter().filter_map(|tool| tool.annotations()).collect();
        let vocabulary = Vocabulary::new(tables, tools.iter().map(|tool| tool.words()).collect());
        Self { tools, vocabulary, rules, checks }
    }

    pub fn rule(&self, id: &str) -> Option<&'static Rule> {
        self.rules.iter().copied().find(|rule| rule.id == id)
    }

    pub fn nearest_rule(&self, id: &str) -> Option<&'static str> {
        nearest(id, self.rules.iter().map(|rule| rule.id))
    }

    /// Returns the message for an id that names no rule.
    pub fn no_such_rule(&self, id: &str) -> String {
        match self.nearest_rule(id) {
            Some(meant) => format!("there is no rule {}; did you mean `{meant}`?", code(id)),
            None => format!("there is no rule {}; `iac-ls explain` lists them", code(id)),
        }
    }

    pub fn compares_with_git(&self, rule: &Rule) -> bool {
        self.checks.iter().any(|(owner, check)| {
            owner.id == rule.id
                && matches!(
                    check,
                    Check::ObjectEdit(_)
                        | Check::ItemEdit(_)
                        | Check::WriteOnlyEdit(_)
                        | Check::DocumentEdit(_)
                        | Check::DeploymentEdit(_)
                )
        })
    }

    pub fn judges_deployments(&self, rule: &Rule) -> bool {
        self.checks.iter().any(|(owner, check)| {
            owner.id == rule.id
                && matches!(check, Check::Deployment(_) | Check::Relations(_) | Check::ItemEdit(_))
        })
    }

    pub fn judges_only_edits(&self, rule: &Rule) -> bool {
        self.checks.iter().all(|(owner, check)| owner.id != rule.id || matches!(check, Check::ItemEdit(_)))
    }

    pub fn deployment_readers(&self) -> impl Iterator<Item = &'static dyn DeploymentReader> {
        self.tools.iter().filter_map(|tool| tool.deployments())
    }

    pub fn schedulers(&self) -> impl Iterator<Item = &'static dyn Scheduler> {
        self.tools.iter().filter_map(|tool| tool.scheduler())
    }

    pub fn reader(&'static self, context: &Context, text: &str) -> Rc<dyn Reader> {
        let reader = self.tools.iter().find_map(|tool| tool.reader(context, text, &self.vocabulary));
        reader.expect("a test checks that every language has a reader")
    }

    /// Returns whether a file has to be parsed: its reader could find an item in it, or it may have an ignore comment.
    pub fn may_hold_items(&'static self, context: &Context, text: &str) -> bool {
        self.reader(context, text).may_hold_items(text) || text.contains(IGNORE_PREFIX)
    }

    pub fn owner_of(&self, row: &Annotation) -> Option<&'static dyn Tool> {
        self.tools
            .iter()
            .copied()
            .find(|tool| tool.annotations().is_some_and(|table| table.row(row.key).is_some()))
    }

    pub fn waits<'a>(&self, item: &'a Item, context: &'a Context) -> Vec<Wait<'a>> {
        self.tools.iter().flat_map(|tool| tool.waits(item, context)).collect()
    }

    pub fn write_only_slots<'a>(&self, item: &'a Item, context: &'a Context) -> Vec<Slot<'a>> {
        self.tools.iter().flat_map(|tool| tool.write_only_slots(item, context)).collect()
    }

    /// Runs every check on an item. `committed` finds the same item as git has it, which may take a second reading.
    pub fn check(
        &self,
        item: &Item,
        committed: impl FnOnce() -> Option<Item>,
        context: &Context,
    ) -> Vec<Finding> {
        let slots = self.write_only_slots(item, context);
        let committed = (item.as_object().is_some() || !slots.is_empty()).then(committed).flatten();
        let entries = item.as_object().into_iter().flat_map(Object::annotations);
        let inputs = CheckInputs {
            item,
            committed: committed.as_ref(),
            context,
            annotations: entries
                .filter_map(|entry| Some((self.vocabulary.row(&entry.key)?, entry)))
                .chain(item.as_object().into_iter().flat_map(|object| self.vocabulary.labels_read(object)))
                .collect(),
            waits: self.waits(item, context),
            timeouts: self.tools.iter().flat_map(|tool| tool.timeouts(item, context)).collect(),
            slots,
        };
        let mut findings = Vec::new();
        for &(_, check) in &self.checks {
            self.run(check, &inputs, &mut findings);
        }
        if !findings.is_empty() {
            mask_secrets(&mut findings, item, &inputs.waits);
        }
        findings
    }

    pub fn check_edit(&self, edit: &ItemEdit) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (_, check) in &self.checks {
            if let Check::ItemEdit(check) = check {
                check(edit, &mut findings);
            }
        }
        findings
    }

    pub fn check_deployment_edit(&self, versions: [&Deployment; 2], findings: &mut Vec<DeploymentFinding>) {
        for (_, check) in &self.checks {
            if let Check::DeploymentEdit(check) = check {
                check(versions, findings);
            }
        }
    }

    pub fn check_document(&self, document: &Document, context: &Context) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (_, check) in &self.checks {
            if let Check::Document(check) | Check::DocumentEdit(check) = check {
                check(document, context, &mut findings);
            }
        }
        findings
    }

    pub fn check_deployment(&self, deployment: &Deployment, context: &Context) -> Vec<DeploymentFinding> {
        let (views, mut findings) = (Relations::of(deployment), Vec::new());
        for (_, check) in &self.checks {
            match check {
                Check::Deployment(check) => check(deployment, context, &mut findings),
                Check::Relations(check) => {
                    for relations in &views {
                        check(relations, context, &mut findings);
                    }
                }
                _ => {}
            }
        }
        // A mistake in a function is reported there, and not again at each call.
        let subjects: HashSet<_> =
            findings.iter().filter_map(|one| Some((one.subject.as_ref()?.id, one.rule.id))).collect();
        findings.retain(|one| {
            let mut replaced = one.subject.iter().flat_map(|subject| &subject.replaces);
            !replaced.any(|&id| subjects.contains(&(id, one.rule.id)))
        });
        findings
    }

    fn run(&self, check: Check, inputs: &CheckInputs, findings: &mut Vec<Finding>) {
        let CheckInputs { item, committed, context, .. } = *inputs;
        let subject = |object| ObjectSubject { object, context };
        match (check, item) {
            (Check::Item(check), _) => check(item, context, findings),
            (Check::Object(check), Item::Object(object)) => check(subject(object), findings),
            (Check::ObjectEdit(check), Item::Object(object)) => {
                check(subject(object), committed.and_then(Item::as_object), findings)
            }
            (Check::Keys(check), Item::Object(object)) => check(subject(object), &self.vocabulary, findings),
            (Check::Annotation(check), Item::Object(object)) => {
                for (row, entry) in &inputs.annotations {
                    check(subject(object), row, entry, findings);
                }
            }
            (Check::Wait(check), _) => {
                for wait in &inputs.waits {
                    check(wait, findings);
                }
            }
            (Check::Timeout(check), _) => {
                for timeout in &inputs.timeouts {
                    check(timeout, findings);
                }
            }
            (Check::WriteOnlyRead(check), Item::Read(_)) => {
                for slot in &inputs.slots {
                    check(slot, findings);
                }
            }
            (Check::WriteOnly(check), Item::Object(_) | Item::Resource(_)) => check(&inputs.slots, findings),
            (Check::WriteOnlyEdit(check), _) => {
                if let Some(committed) = committed {
                    check(&self.write_only_slots(committed, context), &inputs.slots, findings);
                }
            }
            _ => {}
        }
    }
}

/// Masks the secrets that the item's waits compare with, in every sentence of the findings.
fn mask_secrets(findings: &mut [Finding], item: &Item, waits: &[Wait]) {
    let secrets = compared_secrets::in_item(item, waits);
    for finding in findings {
        let titles = finding.fixes.iter_mut().map(|fix| &mut fix.title);
        let labels = finding.related.iter_mut().map(|label| &mut label.message);
        for sentence in titles.chain(labels).chain([&mut finding.message]) {
            for (text, secret) in &secrets {
                *sentence = compared_secrets::masked(sentence, &text[*secret]);
            }
        }
    }
}
