//! One version for all the attributes that a secret is switched to, so that they are always sent together.

use super::plan::MigrationPlan;
use super::source::SecretSource;
use super::switch::Consumer;
use crate::catalog::write_only::VersionType;
use crate::model::VersionRange;
use crate::tools::terraform::flow::SinkKind;

pub fn share<'a>(
    source: &SecretSource<'a>,
    switching: &[&Consumer<'a>],
    plan: &mut MigrationPlan<'a>,
) -> Result<(), String> {
    if let [only] = switching {
        return set(only, &literal(only, 1), plan);
    }
    let name = reserve_local(source, plan);
    let after = if source.is_variable() { switching[0].sink.declared } else { source.declared };
    let comment = "# Raise this to send a new value to every resource that holds the secret.";
    plan.edits.add_blocks(after, &format!("locals {{\n  {comment}\n  {name} = 1\n}}"));
    switching.iter().try_for_each(|consumer| set(consumer, &format!("local.{name}"), plan))
}

pub fn set<'a>(
    Consumer { sink, .. }: &Consumer<'a>,
    value: &str,
    plan: &mut MigrationPlan<'a>,
) -> Result<(), String> {
    if let Some(version) = sink.version() {
        plan.edits.replace(sink.declared.file, version.value.span, value);
        return Ok(());
    }
    let name = match sink.kind {
        SinkKind::WriteOnly(Some(attribute)) | SinkKind::Twin(attribute) => attribute.names.version.as_ref(),
        _ => None,
    };
    let name = name.ok_or_else(|| format!("`{}` has no version", sink.address()))?;
    plan.edits.add_after(sink.declared, sink.field, &format!("{name} = {value}"))
}

/// Spells a version as the consumer's attribute takes it.
pub fn literal(consumer: &Consumer, number: u32) -> String {
    let pairing = consumer.switches_to.and_then(|attribute| attribute.pairing(VersionRange::ANY));
    let takes_text = pairing.is_some_and(|pairing| pairing.version_type == Some(VersionType::String));
    if takes_text { format!("\"{number}\"") } else { number.to_string() }
}

/// Picks a name for the shared version that no local has yet.
pub fn reserve_local(source: &SecretSource, plan: &mut MigrationPlan) -> String {
    let module = plan.module;
    let own = source.declared.block.labels.last().map_or("", |label| &label.text).replace('-', "_");
    let says_what = ["password", "secret", "token", "key"].iter().any(|word| own.contains(word));
    let mut name = format!("{own}{}_version", if says_what { "" } else { "_secret" });
    while module.places(&format!("local.{name}")).next().is_some() || module.local(&name).is_some() {
        name.insert_str(0, "shared_");
    }
    plan.footprint.changes.insert(format!("local.{name}"));
    name
}
