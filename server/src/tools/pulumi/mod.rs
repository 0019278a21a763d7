//! Reads Pulumi's programs, and checks what pulumi-kubernetes waits for.

mod annotations;
mod awaited;
mod built_in;
mod chart_ready;
mod declared;
mod deletion_policy;
mod dependencies;
mod deployment;
mod followers;
mod helm_release;
mod hints;
mod inheritance;
pub mod keys;
mod kinds;
mod lineage;
mod links;
mod offers;
mod pitfalls;
mod precedence;
pub(super) mod program;
pub(super) mod project;
pub mod releases;
mod replacement;
mod rules;
mod schedule;
mod skip_await;
mod skipping;
mod stack_configuration;
mod summary;
mod token;
pub mod wait_for;
mod wait_grammar;
mod write_only;
mod yaml_program;
mod yaml_reader;

use std::rc::Rc;

use awaited::effective_waits;
use helm_release::HelmRelease;
use precedence::Until;
use program::ProgramReader;
use yaml_reader::PulumiYamlReader;

use super::kubernetes::Templating;
use crate::analysis::{
    AnnotationTable, Context, DeploymentReader, Fix, Help, Language, ObjectSubject, Offer, Reader,
    RuleChecks, RulesNotRun, Scheduler, Secrets, Section, SectionKind, SkippedManifest, Slot, Timeout, Tool,
    Vocabulary, Wait, Words,
};
use crate::model::{Entry, Item, Node, Object};
use crate::project::Deployers;
use crate::rules::coverage::NEED_PROVIDER_FACTS;
use crate::rules::{needs_newer_version, setting_no_effect, wait_for_misread, wait_for_syntax};
use crate::source::FileId;
use crate::text::Span;

pub struct Pulumi;

impl Tool for Pulumi {
    fn scheduler(&self) -> Option<&'static dyn Scheduler> {
        Some(&schedule::PulumiScheduler)
    }

    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&deployment::Projects)
    }

    fn words(&self) -> Words {
        Words { completed: &["timeouts", "skip_await"], ..Words::NONE }
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }

    fn rules(&self) -> &'static [RuleChecks] {
        rules::RULES
    }

    fn reader(
        &self,
        context: &Context,
        text: &str,
        vocabulary: &'static Vocabulary,
    ) -> Option<Rc<dyn Reader>> {
        if matches!(context.language, Language::PulumiYaml | Language::StackConfiguration) {
            let is_program = context.language == Language::PulumiYaml;
            return Some(Rc::new(PulumiYamlReader {
                file: context.file.clone(),
                sources: context.sources.clone(),
                templating: Templating::of_file(context, text),
                is_program,
            }));
        }
        Some(Rc::new(ProgramReader::new(context, text, vocabulary)?))
    }

    fn skipped_objects(
        &self,
        manifest: &SkippedManifest,
        context: &Context,
    ) -> Option<(FileId, Vec<(usize, Object)>)> {
        project::skipped_objects(manifest, context)
    }

    fn waits<'a>(&self, item: &'a Item, context: &'a Context) -> Vec<Wait<'a>> {
        ObjectSubject::of(item, context).map(annotations::waits).unwrap_or_default()
    }

    fn timeouts<'a>(&self, item: &'a Item, _: &Context) -> Vec<Timeout<'a>> {
        let timeout = |entry: &'a Entry| Timeout {
            empty_is_unset: true,
            zero_is_unset: true,
            ..Timeout::new(&entry.value)
        };
        custom_timeouts(item).into_iter().flat_map(Timeout::entries).map(timeout).collect()
    }

    fn write_only_slots<'a>(&self, item: &'a Item, context: &'a Context) -> Vec<Slot<'a>> {
        write_only::slots(item, context)
    }

    fn rules_not_run(&self, item: &Item, context: &Context) -> RulesNotRun {
        match item {
            Item::Object(object) => without_an_exact_release(ObjectSubject { object, context }),
            _ if rules::setting_no_effect::is_component(item)
                && !releases::in_project(context).is_exact() =>
            {
                RulesNotRun::These(vec![&setting_no_effect::RULE])
            }
            _ if write_only::lacks_provider_facts(item, context) => {
                RulesNotRun::These(NEED_PROVIDER_FACTS.to_vec())
            }
            _ => RulesNotRun::These(Vec::new()),
        }
    }
}

impl Help for Pulumi {
    fn sections<'a>(&self, item: &'a Item, _: usize) -> Vec<Section<'a>> {
        if HelmRelease::of(item).is_some() {
            return Vec::new();
        }
        custom_timeouts(item).into_iter().map(|map| Section { map, kind: SectionKind::Timeouts }).collect()
    }

    fn may_deploy(&self, subject: ObjectSubject, text: &str, known: &Deployers) -> bool {
        project::may_deploy(subject, text, known)
    }

    fn offers(&self, subject: ObjectSubject) -> Vec<Offer> {
        offers::offers(subject)
    }

    fn input_offers(&self, item: &Item) -> Vec<Fix> {
        HelmRelease::of(item).map(HelmRelease::offers).unwrap_or_default()
    }

    fn summary(&self, item: &Item, context: &Context, has_wrong_wait: bool) -> Option<String> {
        if let Some(release) = HelmRelease::of(item) {
            return Some(summary::release_table(release));
        }
        let subject = ObjectSubject::of(item, context)?;
        subject.object.is_applied().then(|| summary::table(subject, has_wrong_wait))
    }

    fn summarized_keys(&self, item: &Item) -> Vec<Span> {
        let options = item
            .options()
            .into_iter()
            .flat_map(Node::entries)
            .filter(|entry| *entry.key == *keys::CUSTOM_TIMEOUTS);
        let inputs = HelmRelease::of(item).into_iter().flat_map(HelmRelease::settings);
        options.chain(inputs).map(|entry| entry.key.span).collect()
    }

    fn hints(&self, item: &Item, context: &Context) -> Vec<String> {
        match HelmRelease::of(item) {
            Some(release) => release.hint().into_iter().collect(),
            None => ObjectSubject::of(item, context).map(hints::hints).unwrap_or_default(),
        }
    }
}

impl Secrets for Pulumi {}

fn custom_timeouts(item: &Item) -> Vec<&Node> {
    item.options().map(|options| options.all_at(&["customTimeouts"])).unwrap_or_default()
}

fn without_an_exact_release(subject: ObjectSubject) -> RulesNotRun {
    let release = releases::in_use(subject);
    if release.is_exact() {
        return RulesNotRun::These(Vec::new());
    }
    // Over a range of versions, an annotation's effect may be unknown, and then any rule about that annotation is
    // silent.
    let is_annotated = subject.object.annotations().any(|entry| annotations::TABLE.row(&entry.key).is_some());
    if release.source.is_some()
        && is_annotated
        && effective_waits(subject).all().iter().any(|wait| wait.until == Until::Unknown)
    {
        return RulesNotRun::Any;
    }
    let mut rules = vec![&needs_newer_version::RULE, &rules::breaks_on_upgrade::RULE];
    let waits = annotations::waits(subject);
    if waits.iter().flat_map(|wait| &wait.parts).any(|(part, _)| wait_for::is_uncertain(&part.text)) {
        rules.extend([&wait_for_syntax::RULE, &wait_for_misread::RULE]);
    }
    RulesNotRun::These(rules)
}
