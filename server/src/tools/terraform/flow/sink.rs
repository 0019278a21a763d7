//! The arguments that a value can be given to.

use crate::catalog::write_only::{Attribute, CATALOG};
use crate::source::FileSpan;
use crate::syntax::hcl::{Block, Field, Term, TermKind};
use crate::tools::terraform::whole_module::FileBlock;

#[derive(Clone)]
pub struct Sink<'a> {
    pub declared: FileBlock<'a>,
    /// These nested blocks hold the argument. The outermost is first.
    pub within: Vec<&'a Field>,
    /// This body holds the field.
    pub holder: &'a Term,
    pub field: &'a Field,
    /// This is the field's value, or the `for_each` of a `dynamic` block.
    pub value: &'a Term,
    pub kind: SinkKind,
}

#[derive(Clone, Copy)]
pub enum SinkKind {
    /// The argument is write-only. It has an entry if the catalog knows it.
    WriteOnly(Option<&'static Attribute>),
    /// The argument is the ordinary form of this write-only attribute.
    Twin(&'static Attribute),
    /// The argument is `count`, `for_each` or OpenTofu's `enabled`.
    Repetition,
    /// The argument is a block that may hold a write-only attribute.
    Block,
    Other,
}

impl<'a> Sink<'a> {
    pub fn all_in(declared: FileBlock<'a>) -> Vec<Self> {
        let mut sinks = Vec::new();
        collect(declared, &declared.block.body, &mut Vec::new(), &mut sinks);
        sinks
    }

    pub fn key(&self) -> &'a str {
        &self.field.key.text
    }

    pub fn key_place(&self) -> FileSpan {
        self.declared.file.place(self.field.key.span)
    }

    /// Returns the key of the top-level block's argument or nested block that holds this argument.
    pub fn outermost_key(&self) -> &'a str {
        &self.within.first().unwrap_or(&self.field).key.text
    }

    /// Returns the argument's address, such as `aws_db_instance.db.password`.
    pub fn address(&self) -> String {
        let keys = self.within.iter().chain([&self.field]).map(|field| format!(".{}", field.key.text));
        self.declared.block.address() + &keys.collect::<String>()
    }

    /// Returns the version that is set beside a write-only attribute or its twin.
    pub fn version(&self) -> Option<&'a Field> {
        let names = match self.kind {
            SinkKind::WriteOnly(Some(attribute)) | SinkKind::Twin(attribute) => {
                vec![attribute.names.version.clone()?]
            }
            _ => ["version", "revision"].map(|ending| format!("{}_{ending}", self.key())).into(),
        };
        self.holder.fields().iter().find(|field| names.contains(&field.key.text))
    }
}

fn collect<'a>(
    declared: FileBlock<'a>,
    holder: &'a Term,
    within: &mut Vec<&'a Field>,
    sinks: &mut Vec<Sink<'a>>,
) {
    for field in holder.fields() {
        let sink = |value, kind| Sink { declared, within: within.clone(), holder, field, value, kind };
        sinks.extend(field.repeats.iter().map(|repeats| sink(&repeats.over, SinkKind::Repetition)));
        let kind = kind_of(declared.block, within, &field.key.text);
        let bodies = match &field.value.kind {
            TermKind::List(items) => &items[..],
            _ => std::slice::from_ref(&field.value),
        };
        // A map is looked into as a block is, since the JSON syntax does not tell them apart.
        let has_blocks = declared.block.is("resource") || declared.block.is("data");
        let is_lifecycle = field.key.text == "lifecycle" && !declared.block.is("locals");
        let is_nested = (has_blocks || is_lifecycle || field.repeats.is_some())
            && matches!(kind, SinkKind::Block | SinkKind::Other)
            && bodies.iter().all(|body| matches!(body.kind, TermKind::Object { .. }));
        if !is_nested {
            sinks.push(sink(&field.value, kind));
            continue;
        }
        within.push(field);
        for body in bodies {
            collect(declared, body, within, sinks);
        }
        within.pop();
    }
}

fn kind_of(block: &Block, within: &[&Field], key: &str) -> SinkKind {
    let decides_instances = match within {
        [] => matches!(key, "count" | "for_each"),
        [outer] => outer.key.text == "lifecycle" && key == "enabled",
        _ => false,
    };
    if decides_instances && !block.is("locals") {
        return SinkKind::Repetition;
    }
    let path = || within.iter().map(|field| &*field.key.text);
    let own = CATALOG
        .attributes
        .iter()
        .filter(|attribute| block.is("resource") && attribute.resource == block.label(0));
    for attribute in own {
        let mut blocks = attribute.names.blocks.iter().map(String::as_str);
        if !path().all(|outer| blocks.next() == Some(outer)) {
            continue;
        }
        match blocks.next() {
            None if attribute.names.name == key => return SinkKind::WriteOnly(Some(attribute)),
            None if attribute.names.twin.as_deref() == Some(key) => return SinkKind::Twin(attribute),
            Some(inner) if inner == key => return SinkKind::Block,
            _ => {}
        }
    }
    // `has_value_wo` is an ordinary flag.
    let is_named_so = key.ends_with("_wo") && !key.starts_with("has_");
    if is_named_so && (block.is("resource") || block.is("module")) {
        SinkKind::WriteOnly(None)
    } else {
        SinkKind::Other
    }
}
