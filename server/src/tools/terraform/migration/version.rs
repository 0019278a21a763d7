//! One version for all the consumers of a secret, so that they are always sent the same value.

use super::consumers::Consumer;
use super::edits::ModuleEdits;
use super::source::Source;
use crate::catalog::write_only::VersionType;
use crate::model::VersionRange;
use crate::syntax::hcl::{Field, TermKind};
use crate::tools::terraform::flow::SinkKind;
use crate::tools::terraform::whole_module::WholeModule;

/// Gives whether the next apply sends the secret again.
pub fn share<'a>(
    source: &Source<'a>,
    is_generated: bool,
    consumers: &[Consumer<'a>],
    module: &WholeModule,
    edits: &mut ModuleEdits<'a>,
) -> Result<bool, String> {
    let switches = consumers.iter().any(|consumer| consumer.switches_to.is_some());
    let written =
        |consumer: &Consumer<'a>| Some(consumer.sink.declared.text_of(&consumer.sink.version()?.value));
    let all_agree = consumers.iter().all(|consumer| written(consumer) == written(&consumers[0]));
    let is_computed =
        |consumer: &&Consumer| consumer.sink.version().is_some_and(|version| number(version).is_none());
    // A value that stays the same may be sent at any time.
    if !switches && (!is_generated || (all_agree && consumers.iter().all(|consumer| is_computed(&consumer))))
    {
        return Ok(false);
    }
    let is_unversioned = |consumer: &&Consumer| version_name(consumer).is_none();
    if let Some(odd) = consumers
        .iter()
        .find(|one| is_generated && (is_computed(one) || (is_unversioned(one) && consumers.len() > 1)))
    {
        return Err(format!("`{}` has no version that the others can share", odd.sink.address()));
    }
    let sharing: Vec<_> = consumers.iter().filter(|one| !is_computed(one) && !is_unversioned(one)).collect();
    let highest = sharing.iter().filter_map(|consumer| number(consumer.sink.version()?)).max();
    let sends_again = switches || !all_agree || highest.is_none();
    let next = highest.unwrap_or(0) + u64::from(sends_again);
    let value = match sharing[..] {
        [] => return Ok(sends_again),
        [_] if !sends_again => return Ok(false),
        [only] if takes_text(only) => format!("\"{next}\""),
        [_] => next.to_string(),
        [first, ..] => {
            let name = local_name(source, module);
            let after =
                if source.declared.block.is("variable") { first.sink.declared } else { source.declared };
            let comment = "  # Raise this to send a new value to every resource that holds the secret.";
            edits.add_block(after, &["locals {", comment, &format!("  {name} = {next}"), "}"]);
            format!("local.{name}")
        }
    };
    for consumer in sharing {
        let (file, name) = (consumer.sink.declared.file, version_name(consumer).unwrap_or_default());
        match consumer.sink.version() {
            Some(version) => edits.replace(file, version.value.span, &value),
            None => edits.add_after(file, consumer.sink.field, &format!("{name} = {value}"))?,
        }
    }
    Ok(sends_again)
}

fn number(version: &Field) -> Option<u64> {
    match &version.value.kind {
        TermKind::Number(text) | TermKind::Text(text) => text.parse::<u32>().ok().map(u64::from),
        _ => None,
    }
}

fn version_name<'a>(consumer: &Consumer<'a>) -> Option<&'a str> {
    match consumer.sink.kind {
        SinkKind::WriteOnly(Some(attribute)) | SinkKind::Twin(attribute) => {
            attribute.names.version.as_deref()
        }
        _ => Some(&consumer.sink.version()?.key.text),
    }
}

fn takes_text(consumer: &Consumer) -> bool {
    let pairing = consumer.switches_to.and_then(|attribute| attribute.pairing(VersionRange::ANY));
    pairing.is_some_and(|pairing| pairing.version_type == Some(VersionType::String))
}

fn local_name(source: &Source, module: &WholeModule) -> String {
    let own = source.declared.block.labels.last().map_or("", |label| &label.text).replace('-', "_");
    let says_what = ["password", "secret", "token", "key"].iter().any(|word| own.contains(word));
    let mut name = format!("{own}{}_version", if says_what { "" } else { "_secret" });
    while module.places(&format!("local.{name}")).next().is_some() || module.local(&name).is_some() {
        name.insert_str(0, "shared_");
    }
    name
}
