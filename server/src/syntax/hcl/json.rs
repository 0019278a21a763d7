//! Lowering HCL's JSON syntax to blocks and terms.

use super::{Block, Field, Flow, Term, TermKind, Word, template};
use crate::model::{Entry, Node, Value};
use crate::syntax::hcl::Derivation;
use crate::syntax::hcl::term::Repetition;

pub fn lower(root: &Node) -> Vec<Block> {
    let mut blocks = Vec::new();
    for top in root.entries() {
        let label_count = match &*top.key {
            "resource" | "data" | "ephemeral" => 2,
            "variable" | "module" | "output" => 1,
            _ => 0,
        };
        let mut found = vec![(Vec::new(), top)];
        for _ in 0..label_count {
            let below = |(labels, entry): (Vec<Word>, _)| {
                bodies(entry)
                    .flat_map(Node::entries)
                    .map(move |inner| ([&labels[..], &[key(inner)]].concat(), inner))
            };
            found = found.into_iter().flat_map(below).collect();
        }
        for (labels, entry) in found {
            blocks.extend(bodies(entry).map(|body| Block {
                keyword: key(top),
                labels: labels.clone(),
                span: entry.span,
                body: term(body),
            }));
        }
    }
    blocks
}

/// Returns the objects that an entry holds. Wherever an object may stand, so may a list of objects.
fn bodies(entry: &Entry) -> impl Iterator<Item = &Node> {
    entry.value.items().iter().chain([&entry.value]).filter(|node| node.as_map().is_some())
}

fn key(entry: &Entry) -> Word {
    Word { text: entry.key.to_string(), span: entry.key.span }
}

fn term(node: &Node) -> Term {
    let unknown = || TermKind::Derived {
        parts: Vec::new(),
        flow: Flow::None,
        is_never_null: false,
        form: Derivation::Other,
    };
    let kind = match &node.value {
        Value::Null => TermKind::Null,
        Value::Bool(flag) => TermKind::Bool(*flag),
        Value::Number(number) => TermKind::Number(number.to_string()),
        Value::Str(text) if text.contains("${") || text.contains("%{") => {
            template::in_json(text, node.span).map_or_else(unknown, |term| term.kind)
        }
        Value::Str(text) => TermKind::Text(text.to_string()),
        Value::List(items) => TermKind::List(items.iter().map(term).collect()),
        Value::Map(map) => {
            TermKind::Object { fields: map.entries.iter().flat_map(fields).collect(), open: map.open }
        }
        _ => unknown(),
    };
    Term { span: node.span, kind }
}

fn fields(entry: &Entry) -> Vec<Field> {
    let field = |entry: &Entry, value: &Node| Field {
        key: key(entry),
        span: entry.span,
        value: term(value),
        repeats: None,
    };
    match &*entry.key {
        "//" => Vec::new(),
        "dynamic" => {
            let blocks = bodies(entry).flat_map(Node::entries);
            let repeated = |block: &Entry, body: &Node| {
                let over = body.lookup(&["for_each"]).node().map(term);
                let iterator = body.lookup(&["iterator"]).text().unwrap_or(&block.key).to_owned();
                let repeats = over.map(|over| Box::new(Repetition { over, iterator }));
                Some(Field { repeats, ..field(block, body.lookup(&["content"]).node()?) })
            };
            blocks.flat_map(|block| bodies(block).filter_map(move |body| repeated(block, body))).collect()
        }
        _ => vec![field(entry, &entry.value)],
    }
}
