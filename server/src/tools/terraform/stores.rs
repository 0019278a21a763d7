//! The resources that store a secret, and the data sources that read it back.

use super::whole_module::FileBlock;
use crate::syntax::hcl::{Block, Term};

/// The resources from which a secret can be read back, each with the arguments that say which secret it is.
const SECRET_STORES: [(&str, &[&[&str]]); 7] = [
    ("aws_secretsmanager_secret_version", &[&["secret_id"]]),
    ("aws_ssm_parameter", &[&["name"]]),
    ("azurerm_key_vault_secret", &[&["name"], &["key_vault_id"]]),
    ("google_secret_manager_secret_version", &[&["secret"]]),
    ("kubernetes_secret", &[&["metadata", "name"], &["metadata", "namespace"]]),
    ("kubernetes_secret_v1", &[&["metadata", "name"], &["metadata", "namespace"]]),
    ("vault_kv_secret_v2", &[&["mount"], &["name"]]),
];

pub fn is_store(type_name: &str) -> bool {
    SECRET_STORES.iter().any(|(store, _)| *store == type_name)
}

/// Whether `reader` is a data source that fetches the secret of the resource `writer`.
pub fn reads_back(reader: FileBlock, writer: FileBlock) -> bool {
    let type_name = reader.block.label(0).trim_end_matches("_access");
    let Some((_, identity)) = SECRET_STORES.iter().find(|(store, _)| *store == type_name) else {
        return false;
    };
    reader.block.is("data")
        && fetches_the_value(reader.block)
        && writer.block.is("resource")
        && writer.block.label(0) == type_name
        && identity.iter().chain([&&["provider"][..]]).all(|path| names_the_same(reader, writer, path))
}

fn fetches_the_value(reader: &Block) -> bool {
    ["with_decryption", "fetch_secret_data"]
        .iter()
        .all(|flag| reader.body.field(flag).is_none_or(Term::is_true))
}

/// Whether the reader's argument is spelled as the writer's, or is taken from the writer.
fn names_the_same(reader: FileBlock, writer: FileBlock, path: &[&str]) -> bool {
    let is_repeated = reader.block.is_repeated() || writer.block.is_repeated();
    let is_from_writer = |text: &str| {
        text.strip_prefix(&writer.block.address()).is_some_and(|rest| rest.starts_with(['.', '[']))
    };
    match (identifier(reader, path), identifier(writer, path)) {
        (Some(own), _) if is_from_writer(own) => true,
        // `each` and `count` mean something else in each block.
        (Some(own), Some(other)) => {
            own == other && !(is_repeated && (own.contains("each.") || own.contains("count.")))
        }
        (own, other) => own == other,
    }
}

/// An argument's text. The resource that holds a secret's versions is the same by any of its attributes.
fn identifier<'a>(found: FileBlock<'a>, path: &[&str]) -> Option<&'a str> {
    let text = found.text_of(path.iter().try_fold(&found.block.body, |term, key| term.field(key))?);
    let is_holder = ["aws_secretsmanager_secret.", "google_secret_manager_secret."]
        .iter()
        .any(|start| text.starts_with(start));
    Some(text.rsplit_once('.').filter(|_| is_holder).map_or(text, |(holder, _)| holder))
}
