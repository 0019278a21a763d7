//! The resources that store a secret, and the data sources that read it back.

use super::expressions::through_locals;
use super::whole_module::{FileBlock, WholeModule};
use crate::syntax::hcl::{Block, Term, TermKind};

/// A secret can be read back from these resources. Each comes with the arguments that say which secret it holds.
const SECRET_STORES: [(&str, &[&[&str]]); 7] = [
    ("aws_secretsmanager_secret_version", &[&["secret_id"]]),
    ("aws_ssm_parameter", &[&["name"]]),
    ("azurerm_key_vault_secret", &[&["name"], &["key_vault_id"]]),
    ("google_secret_manager_secret_version", &[&["secret"]]),
    ("kubernetes_secret", &[&["metadata", "name"], &["metadata", "namespace"]]),
    ("kubernetes_secret_v1", &[&["metadata", "name"], &["metadata", "namespace"]]),
    ("vault_kv_secret_v2", &[&["mount"], &["name"]]),
];

/// A reader that turns one of these flags off does not get the value.
const FETCH_FLAGS: [&str; 2] = ["with_decryption", "fetch_secret_data"];

pub fn is_store(type_name: &str) -> bool {
    SECRET_STORES.iter().any(|(store, _)| *store == type_name)
}

/// Returns whether `reader` is a data source that certainly fetches the secret of the resource `writer`.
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

/// Returns the types of the data sources and ephemeral blocks that can fetch a store's secret.
pub fn reader_types(store: &str) -> Vec<&str> {
    match store {
        "google_secret_manager_secret_version" => vec![store, "google_secret_manager_secret_version_access"],
        "kubernetes_secret" | "kubernetes_secret_v1" => vec!["kubernetes_secret", "kubernetes_secret_v1"],
        "vault_kv_secret_v2" => vec![store, "vault_generic_secret", "vault_kv_secret"],
        _ if is_store(store) => vec![store],
        _ => Vec::new(),
    }
}

/// Returns whether `reader` may fetch the secret of the resource `writer`. Each block comes with its module.
pub fn may_read_back(reader: (FileBlock, &WholeModule), writer: (FileBlock, &WholeModule)) -> bool {
    let (block, store) = (reader.0.block, writer.0.block.label(0));
    let Some((_, identity)) = SECRET_STORES.iter().find(|(name, _)| *name == store) else { return false };
    let is_off =
        |flag: &&str| matches!(block.body.field(flag).map(|term| &term.kind), Some(TermKind::Bool(false)));
    let differs = |path: &&[&str]| {
        let (read, written) = (SecretName::of(reader, path), SecretName::of(writer, path));
        // Two resources of one module cannot both create the same secret.
        let has_another_creator = std::ptr::eq(reader.1, writer.1)
            && read.creator.zip(written.creator).is_some_and(|(one, other)| !std::ptr::eq(one, other));
        has_another_creator
            || read.text.zip(written.text).is_some_and(|(one, other)| are_different(one, other))
    };
    let is_pinned_elsewhere =
        std::ptr::eq(reader.1, writer.1) && reads_another_version(block, writer.0.block);
    reader_types(store).contains(&block.label(0))
        && !FETCH_FLAGS.iter().any(is_off)
        && !is_pinned_elsewhere
        && !identity.iter().any(differs)
}

/// Returns whether `reader` asks for exactly the version that a resource other than `writer` creates.
fn reads_another_version(reader: &Block, writer: &Block) -> bool {
    let Some(TermKind::Reference(path)) = reader.body.field("version_id").map(|term| &term.kind) else {
        return false;
    };
    matches!(&path[..], [type_name, name, attribute]
        if type_name.text == writer.label(0) && name.text != writer.label(1) && attribute.text == "version_id")
}

/// This is what is known of an argument that says which secret is meant.
#[derive(Default)]
struct SecretName<'a> {
    text: Option<&'a str>,
    /// This resource creates what the argument names.
    creator: Option<&'a Block>,
}

impl<'a> SecretName<'a> {
    fn of((mut declared, module): (FileBlock<'a>, &'a WholeModule), path: &[&str]) -> Self {
        const MOST_STEPS: usize = 4;
        let mut name = Self::default();
        let mut argument = path.iter().try_fold(&declared.block.body, |term, key| term.field(key));
        for _ in 0..MOST_STEPS {
            let Some(term) = argument else { break };
            let term = through_locals(module, declared, term).1;
            name.text = term.text();
            let Some((source, key)) = named_by(term, module) else { break };
            if source.block.is("resource") && !is_store(source.block.label(0)) {
                name.creator = Some(source.block);
            }
            (declared, argument) = (source, source.block.body.field(key));
        }
        name
    }
}

/// Returns the block that a reference takes a secret's name from, and the argument that gives that block the name.
fn named_by<'a>(term: &Term, module: &'a WholeModule) -> Option<(FileBlock<'a>, &'static str)> {
    let TermKind::Reference(path) = &term.kind else { return None };
    let words: Vec<_> = path.iter().map(|word| &*word.text).collect();
    let (keyword, type_name, name, attribute) = match words[..] {
        ["data", type_name, name, attribute] => ("data", type_name, name, attribute),
        [type_name, name, attribute] => ("resource", type_name, name, attribute),
        _ => return None,
    };
    let key = match (type_name, attribute) {
        ("aws_secretsmanager_secret", "id" | "arn" | "name") | ("azurerm_key_vault", "id") => "name",
        ("aws_secretsmanager_secret_version", "secret_id")
        | ("google_secret_manager_secret", "id" | "name" | "secret_id") => "secret_id",
        _ => return None,
    };
    Some((module.block(keyword, &[type_name, name])?, key))
}

/// Returns whether two names certainly mean different secrets. An ARN or a full path holds the short name of the same
/// secret.
fn are_different(one: &str, other: &str) -> bool {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    let is_full =
        |name: &str| ["arn:", "projects/", "/subscriptions/"].iter().any(|start| name.starts_with(start));
    let may_hold = |full: &str, short: &str| {
        is_full(full) && full.contains(short.rsplit('/').next().filter(|_| is_full(short)).unwrap_or(short))
    };
    one != other && !may_hold(&one, &other) && !may_hold(&other, &one)
}

fn fetches_the_value(reader: &Block) -> bool {
    FETCH_FLAGS.iter().all(|flag| reader.body.field(flag).is_none_or(Term::is_true))
}

/// Returns whether the reader's argument is spelled as the writer's is, or is taken from the writer.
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

/// Returns an argument's text. A reference to a secret's own resource loses its attribute, since `id` and `arn` name
/// the same secret.
fn identifier<'a>(found: FileBlock<'a>, path: &[&str]) -> Option<&'a str> {
    let text = found.text_of(path.iter().try_fold(&found.block.body, |term, key| term.field(key))?);
    let is_holder = ["aws_secretsmanager_secret.", "google_secret_manager_secret."]
        .iter()
        .any(|start| text.starts_with(start));
    Some(text.rsplit_once('.').filter(|_| is_holder).map_or(text, |(holder, _)| holder))
}
