//! Finds a resource of the kubernetes provider that is awaited, though it needs what depends on it.

use std::collections::HashMap;

use crate::analysis::{Advice, Context, Document, Finding, Fix};
use crate::model::{Edit, Literal};
use crate::rules::wait_deadlock::RULE;
use crate::syntax::hcl::{Term, TermKind};
use crate::tools::terraform::expressions::{comes_after, through_locals};
use crate::tools::terraform::reader::module_of;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

const CLAIM: &str = "persistent_volume_claim";

/// Each workload has this argument to turn its wait off, or none.
const WORKLOADS: [(&str, &str); 4] = [
    ("deployment", "wait_for_rollout"),
    ("stateful_set", "wait_for_rollout"),
    ("job", "wait_for_completion"),
    ("pod", "target_state"),
];

/// Each row has a block of a pod, its argument that names an object, and that object's type.
const REFERENCES: [(&str, &str, &str); 8] = [
    ("spec", "service_account_name", "service_account"),
    ("secret_ref", "name", "secret"),
    ("secret_key_ref", "name", "secret"),
    ("secret", "secret_name", "secret"),
    ("config_map_ref", "name", "config_map"),
    ("config_map_key_ref", "name", "config_map"),
    ("config_map", "name", "config_map"),
    (CLAIM, "claim_name", CLAIM),
];

/// `Named` holds the resources of each kind that was asked for so far, by their objects' names.
type Named<'a> = HashMap<&'static str, HashMap<&'a str, Vec<FileBlock<'a>>>>;

pub fn check(document: &Document, _: &Context, findings: &mut Vec<Finding>) {
    let Some(module) = module_of(document).filter(|_| document.source.contains("kubernetes_")) else {
        return;
    };
    let mut by_kind = Named::new();
    for own in module
        .own_blocks()
        .filter(|own| own.block.is("resource") && own.block.is_fully_read() && !module.has_overrides())
    {
        let is_left_on = |switch| own.block.body.field(switch).is_none_or(Term::is_true);
        match kind_of(own) {
            Some(CLAIM) if is_left_on("wait_until_bound") => {
                findings.extend(early_claim(own, module, document))
            }
            Some(kind)
                if WORKLOADS.iter().any(|&(workload, switch)| workload == kind && is_left_on(switch)) =>
            {
                findings.extend(late_needs(own, module, &mut by_kind));
            }
            _ => {}
        }
    }
}

fn kind_of(found: FileBlock<'_>) -> Option<&str> {
    Some(found.block.label(0).strip_prefix("kubernetes_")?.trim_end_matches("_v1"))
}

fn of_kind<'a>(module: &'a WholeModule, kind: &'a str) -> impl Iterator<Item = FileBlock<'a>> {
    module.blocks_with("resource", kind).filter(move |found| kind_of(*found) == Some(kind))
}

/// Returns an expression in words that are the same wherever it has the same value.
fn spelled<'a>(module: &'a WholeModule, found: FileBlock<'a>, term: &'a Term) -> Option<&'a str> {
    let (found, term) = through_locals(module, found, term);
    let text = term.text().unwrap_or_else(|| found.text_of(term));
    (!text.contains("each.") && !text.contains("count.")).then_some(text)
}

fn metadata<'a>(module: &'a WholeModule, found: FileBlock<'a>, key: &str) -> Option<&'a str> {
    let term = found.block.body.field("metadata")?.field(key);
    term.map_or((key == "namespace").then_some("default"), |term| spelled(module, found, term))
}

fn by_name<'a>(module: &'a WholeModule, kind: &'a str) -> HashMap<&'a str, Vec<FileBlock<'a>>> {
    let mut found: HashMap<_, Vec<_>> = HashMap::new();
    for one in of_kind(module, kind) {
        if let Some(name) = metadata(module, one, "name") {
            found.entry(name).or_default().push(one);
        }
    }
    found
}

fn early_claim<'a>(claim: FileBlock<'a>, module: &'a WholeModule, document: &Document) -> Option<Finding> {
    let spec = claim.block.body.field("spec").filter(|spec| spec.field("volume_name").is_none())?;
    let wanted = spec.field("storage_class_name")?;
    let wanted = spelled(module, claim, wanted)?;
    let is_wanted = |class: &FileBlock<'a>| {
        wanted.starts_with(&format!("{}.", class.block.address()))
            || metadata(module, *class, "name") == Some(wanted)
    };
    let mode = |class: &FileBlock<'a>| class.block.body.field("volume_binding_mode").and_then(Term::text);
    let class = of_kind(module, "storage_class")
        .find(is_wanted)
        .filter(|class| mode(class) == Some("WaitForFirstConsumer"))?;
    let (address, name) = (claim.block.address(), metadata(module, claim, "name")?);
    let may_run_pods = |one: &FileBlock| {
        let kind = one.block.label(0);
        one.block.is("module")
            || ["helm_", "kubectl_", "kubernetes_manifest"].iter().any(|start| kind.starts_with(start))
            || one.text_of(&one.block.body).contains("claim_name")
    };
    let all = ["resource", "module"]
        .into_iter()
        .flat_map(|keyword| module.blocks_with(keyword, keyword))
        .filter(may_run_pods);
    let (later, others): (Vec<_>, Vec<_>) = all.partition(|one| comes_after(module, *one, claim));
    let names_it =
        |one: &&FileBlock| [&*address, name].iter().any(|text| one.text_of(&one.block.body).contains(text));
    let user = later.iter().find(names_it)?;
    // A pod that does not wait for the claim binds it. A chart or a manifest may name it in a file that is not read.
    let may_bind = |one: &FileBlock| {
        let mut is_other = true;
        one.block.body.visit(&mut |term| {
            let named = term.field("claim_name").map(|named| through_locals(module, *one, named));
            is_other &= named.is_none_or(|(found, named)| match named.text() {
                Some(text) => text != name,
                None => found.text_of(named).starts_with("kubernetes_persistent_volume_claim"),
            });
        });
        let text = one.text_of(&one.block.body);
        !is_other || (!text.contains("claim_name") && (text.contains(name) || text.contains("file(")))
    };
    if others.iter().any(may_bind) {
        return None;
    }
    let message = format!(
        "Terraform waits until this claim is bound, but it binds only once a pod uses it, and `{}` is created only afterwards. So a first apply times out.",
        user.block.address()
    );
    let inputs = document.items.iter().find(|item| item.extent() == claim.block.span)?.values();
    let sentence = "Set `wait_until_bound` to `false`".to_owned();
    let fix = Edit::put(inputs, &["wait_until_bound"], Literal::Bool(false))
        .map(|edit| Fix::new(&sentence, [edit]));
    let finding = RULE.finding(claim.block.labels[0].span, message).advise(Advice { sentence, fix });
    Some(
        finding
            .related_in(user.header(), "This uses the claim, and so comes after it.")
            .related_in(class.header(), "This class binds a claim on its first use."),
    )
}

fn late_needs<'a>(workload: FileBlock<'a>, module: &'a WholeModule, by_kind: &mut Named<'a>) -> Vec<Finding> {
    let (mut needs, mut findings) = (Vec::new(), Vec::new());
    let replicas = workload.block.body.field("spec").and_then(|spec| spec.field("replicas"));
    if replicas.is_none_or(
        |count| matches!(&count.kind, TermKind::Number(text) | TermKind::Text(text) if text != "0"),
    ) {
        add_needs(&workload.block.body, &mounted(&workload.block.body), &mut needs);
    }
    let provider = |found: FileBlock<'a>| found.block.body.field("provider").map(|term| found.text_of(term));
    for (kind, term) in needs {
        let Some(name) = spelled(module, workload, term).filter(|name| *name != "default") else { continue };
        let Some(named) = by_kind.entry(kind).or_insert_with(|| by_name(module, kind)).get(name) else {
            continue;
        };
        let is_meant = |one: &&FileBlock<'a>| {
            let namespace = metadata(module, **one, "namespace");
            !one.block.is_repeated()
                && provider(**one) == provider(workload)
                && namespace.is_some()
                && namespace == metadata(module, workload, "namespace")
        };
        let Some(needed) = named
            .iter()
            .find(is_meant)
            .filter(|_| named.iter().all(|one| comes_after(module, *one, workload)))
        else {
            continue;
        };
        let message = format!(
            "Terraform waits for this resource's pods, and they need `{}`, which depends on this resource. So a first apply times out. Remove that dependency.",
            needed.block.address()
        );
        if findings.iter().all(|earlier: &Finding| earlier.message != message) {
            findings.push(
                RULE.finding(term.span, message)
                    .related_in(needed.header(), "This is created only afterwards."),
            );
        }
    }
    findings
}

fn mounted(body: &Term) -> Vec<&str> {
    let mut names = Vec::new();
    body.visit(&mut |term| {
        let mounts = term.fields().iter().filter(|field| field.key.text == "volume_mount");
        names.extend(mounts.filter_map(|mount| mount.value.field("name")?.text()));
    });
    names
}

/// Adds the type and the name of each object that the pods below `term` cannot start without.
fn add_needs<'a>(term: &'a Term, mounted: &[&str], needs: &mut Vec<(&'static str, &'a Term)>) {
    for field in term.fields().iter().filter(|field| field.repeats.is_none()) {
        let (key, block) = (&*field.key.text, &field.value);
        let is_mounted =
            || block.field("name").and_then(Term::text).is_some_and(|name| mounted.contains(&name));
        if block.field("optional").is_some()
            || (key == "volume" && block.field(CLAIM).is_none() && !is_mounted())
        {
            continue;
        }
        let rows = REFERENCES.iter().filter(|(holder, ..)| *holder == key);
        needs.extend(rows.filter_map(|&(_, argument, kind)| Some((kind, block.field(argument)?))));
        add_needs(block, mounted, needs);
    }
}
