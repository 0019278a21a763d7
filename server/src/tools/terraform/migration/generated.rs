//! A generated password exists for one run only, so two resources that are given it in different runs would differ.
//!
//! One secret store is given the password. Each database reads it from there, and its version follows the
//! store's. So they agree whichever of them is added, replaced or fails to apply.

use std::collections::HashSet;

use super::plan::MigrationPlan;
use super::source::{SecretSource, ephemeral_form};
use super::switch::Consumer;
use super::{callers, version};
use crate::catalog::write_only::CATALOG;
use crate::syntax::hcl::{Derivation, Term, TermKind};
use crate::text::json_strings;
use crate::tools::terraform::expressions::{address_of, dependencies, references, through_locals};
use crate::tools::terraform::facts::sets_a_login;
use crate::tools::terraform::stores::is_store;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

/// Only this store is used, because its `version_id` is unknown in a plan that writes a new value. An SSM parameter's
/// `version` is not, so the apply of a resource that takes its version from there fails.
const STORE: &str = "aws_secretsmanager_secret_version";

/// This says where a password stands in the store's value.
struct StoredAt<'a> {
    term: &'a Term,
    /// This is the password's key, if the store's value is a JSON object.
    key: Option<&'a str>,
}

/// Gives the password to the store alone, and has the other consumers read it from there. Returns whether the next
/// apply changes the password.
pub fn route_through_a_store<'a>(
    sources: &[SecretSource<'a>],
    consumers: &[Consumer<'a>],
    plan: &mut MigrationPlan<'a>,
) -> Result<bool, String> {
    let store = find_store(&sources[0], consumers)?;
    let followers: Vec<_> = consumers.iter().filter(|one| !std::ptr::eq(*one, store)).collect();
    let declared = store.sink.declared;
    for source in sources {
        can_be_regenerated(source, &followers)?;
        redirect_references(source, store, plan)?;
    }
    let earlier = dependencies(plan.module, &declared.block.body).collect();
    can_follow(declared, &followers, &earlier)?;
    // If another migration gave one of these blocks a new dependency, the two together could close a cycle.
    plan.footprint.relies_on.extend(earlier);
    ephemeral_form(declared, plan.module, &plan.project)?;
    callers::pass_no_outputs_back(plan.module, &plan.project)?;

    let name = version::reserve_local(&sources[0], plan);
    plan.footprint.changes.insert(format!("ephemeral.{}", declared.block.address()));
    plan.edits.add_blocks(declared, &reader(declared, &name));
    let has_region = declared.block.body.field("region").is_some();
    let forms = CATALOG.ephemeral_releases(STORE);
    let first = forms.and_then(|runs| {
        runs.first_with(|form| !has_region || form.arguments.iter().any(|key| key == "region"))
    });
    plan.bounds.need(declared, first);
    for follower in followers {
        version::set(follower, &format!("local.{name}"), plan)?;
    }
    if store.switches_to.is_some() {
        version::set(store, "1", plan)?;
    }
    Ok(store.switches_to.is_some())
}

fn find_store<'a, 'c>(
    source: &SecretSource,
    consumers: &'c [Consumer<'a>],
) -> Result<&'c Consumer<'a>, String> {
    let is_single_secret =
        |one: &&Consumer| one.sink.declared.block.label(0) == STORE && !one.sink.declared.block.is_repeated();
    if let Some(store) = consumers.iter().find(is_single_secret) {
        return Ok(store);
    }
    let address = &source.address;
    Err(match consumers.iter().map(|one| one.sink.declared.block).find(|block| is_store(block.label(0))) {
        Some(other) => format!(
            "an ephemeral `{address}` is new on each run, so `{}` would get another value whenever it is added or replaced",
            other.address()
        ),
        None => format!("the state has the only copy of `{address}`. Write it to a secret store too"),
    })
}

/// Fails unless a new value is harmless, which holds only for a password that the module itself sets on a login.
fn can_be_regenerated(source: &SecretSource, followers: &[&Consumer]) -> Result<(), String> {
    let address = &source.address;
    if source.declared.block.label(0) != "random_password" || !source.is_generated {
        return Err(format!(
            "`{address}` is not a generated password, so it may not be safe to give it a new value"
        ));
    }
    if source.declared.block.is_repeated() {
        return Err(format!("`{address}` has several instances, which one secret cannot keep in step"));
    }
    if !followers.iter().flat_map(|one| &one.routes).any(|route| route.address == *address) {
        return Err(format!(
            "`{address}` would get a new value, and no database in this module is given it. Whatever accepts the old password would not learn the new one"
        ));
    }
    Ok(())
}

/// Fails unless each follower can read its password from the store. `earlier` holds the addresses that the store
/// depends on.
fn can_follow(store: FileBlock, followers: &[&Consumer], earlier: &HashSet<String>) -> Result<(), String> {
    for Consumer { sink, .. } in followers {
        let address = sink.declared.block.address();
        // An SSM parameter, for one, fails to apply with a version that is unknown in the plan.
        if !sets_a_login(sink.declared.block.label(0), sink.key()) {
            return Err(format!("`{address}` is not known to stay in step with `{}`", store.block.address()));
        }
        if earlier.contains(&address) {
            return Err(format!(
                "`{}` depends on `{address}`, which would have to read the password from it",
                store.block.address()
            ));
        }
    }
    Ok(())
}

/// Points the store's reference to the password at the ephemeral generator, and every other reference at the store.
fn redirect_references<'a>(
    source: &SecretSource<'a>,
    store: &Consumer<'a>,
    plan: &mut MigrationPlan<'a>,
) -> Result<(), String> {
    let declared = store.sink.declared;
    let uses = store.routes.iter().filter(|route| route.address == source.address).count();
    let stored = stored_at(source, store, plan.module).filter(|_| uses == 1).ok_or_else(|| {
        format!(
            "`{}` would have to hold `{}` just once, alone or under a key of `jsonencode`",
            store.sink.address(),
            source.address
        )
    })?;
    let generator = format!("ephemeral.random_password.{}.result", source.declared.block.label(1));
    plan.edits.replace(declared.file, stored.term.span, &generator);
    let secret = format!("ephemeral.{}.secret_string", declared.block.address());
    let read = match stored.key {
        Some(key) => format!("jsondecode({secret})[{}]", json_strings::quote(key)),
        None => secret,
    };
    for reference in references(plan.module, &source.address) {
        let written = &reference.declared.file.text[reference.span];
        if written != format!("{}.result", source.address) {
            return Err(format!("`{}` is used for more than its `result`", source.address));
        }
        if !(std::ptr::eq(reference.declared.file, declared.file) && reference.span == stored.term.span) {
            plan.edits.replace(reference.declared.file, reference.span, &read);
        }
    }
    Ok(())
}

fn stored_at<'a>(
    source: &SecretSource,
    store: &Consumer<'a>,
    module: &'a WholeModule,
) -> Option<StoredAt<'a>> {
    let is_the_password = |term: &'a Term| match &through_locals(module, store.sink.declared, term).1.kind {
        TermKind::Reference(path) => address_of(path) == source.address,
        _ => false,
    };
    match &store.sink.value.kind {
        TermKind::Derived { form: Derivation::Call(name), parts, .. } if name == "jsonencode" => {
            let field = parts.first()?.fields().iter().find(|field| is_the_password(&field.value))?;
            (!field.key.text.contains(['(', '{']))
                .then_some(StoredAt { term: &field.value, key: Some(&field.key.text) })
        }
        _ => is_the_password(store.sink.value).then_some(StoredAt { term: store.sink.value, key: None }),
    }
}

/// Spells the block that reads the store's current version, and the local that changes with that version.
fn reader(store: FileBlock, local: &str) -> String {
    let address = store.block.address();
    let copied = ["provider", "region"]
        .into_iter()
        .filter_map(|key| Some((key, store.text_of(store.block.body.field(key)?))));
    let copied: String = copied.map(|(key, value)| format!("  {key:10} = {value}\n")).collect();
    format!(
        r#"# The other resources read the password from here, so that they always agree with the secret.
ephemeral "{STORE}" "{}" {{
{copied}  secret_id  = {address}.secret_id
  version_id = {address}.version_id
}}

locals {{
  # This number changes with each new version of the secret.
  {local} = parseint(substr(sha256({address}.version_id), 0, 7), 16)
}}"#,
        store.block.label(1)
    )
}
