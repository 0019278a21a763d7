//! This file finds whether the rest of a module uses what an edit would change.

use super::flow::{Sink, SinkKind};
use super::module_file::ModuleFile;
use super::versions::{sends_to_only_some, written_version};
use super::whole_module::{FileBlock, WholeModule};
use crate::model::{Edit, Entry, Operation};
use crate::syntax::hcl::{Block, address_end};
use crate::text::{Span, has_word, line_start};

/// A module, and the file of it that an edit is in.
#[derive(Clone, Copy)]
pub struct ModuleUses<'a> {
    pub module: &'a WholeModule,
    pub file: &'a ModuleFile,
}

impl<'a> ModuleUses<'a> {
    /// Returns the uses for an edit of the file that is being checked.
    pub fn in_own_file(module: &'a WholeModule) -> Option<Self> {
        Some(Self { module, file: module.own_file()? })
    }

    /// Returns the text before and the text after each mention of `address`.
    pub fn mentions(self, address: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.mentions_by_file(address).map(|(_, before, after)| (before, after))
    }

    fn mentions_by_file(self, address: &'a str) -> impl Iterator<Item = (&'a ModuleFile, &'a str, &'a str)> {
        let around = |(file, at): (&'a ModuleFile, usize)| {
            Some((file, &file.text[..at], &file.text[address_end(&file.text, at, address)?..]))
        };
        self.module.places(address).filter_map(around).filter(|(_, before, after)| {
            let start_of_word = before.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
            !start_of_word.ends_with(is_in_name) && !before.ends_with('.') && !after.starts_with(is_in_name)
        })
    }

    /// Returns whether code names `address` in more than one place.
    pub fn is_shared(self, address: &'a str) -> bool {
        self.mentions_in_code(address) > 1
    }

    pub fn mentions_in_code(self, address: &'a str) -> usize {
        let is_comment = |before: &str| {
            let line = before[line_start(before, before.len())..].trim_start();
            line.starts_with('#') || line.starts_with("//")
        };
        self.mentions(address).filter(|(before, _)| !is_comment(before)).count()
    }

    pub fn is_harmed_by(self, edit: &Edit) -> bool {
        match edit {
            Edit::Set { node, .. } => self.is_harmed_by_setting(node.span),
            Edit::Insert { parent, keys, .. } => {
                // A version that the provider does not demand is added to a resource that may be deployed already.
                let gains_a_version = |sink: &Sink| match sink.kind {
                    SinkKind::WriteOnly(Some(attribute)) => {
                        let is_optional =
                            attribute.releases.newest().is_some_and(|pairing| !pairing.value_needs_version);
                        is_optional
                            && std::ptr::eq(sink.declared.file, self.file)
                            && sink.holder.span == parent.span
                            && attribute.names.version.as_ref() == keys.first()
                    }
                    _ => false,
                };
                sends_to_only_some(
                    self.module,
                    self.found_at(parent.span).into_iter().collect(),
                    gains_a_version,
                )
            }
            Edit::Rename { entry, .. } => self.reader_of(entry).is_some(),
            _ => false,
        }
    }

    /// Returns whether another value at `span` would change more than the timeouts or the versions that the value sets.
    pub fn is_harmed_by_setting(self, span: Span) -> bool {
        let users = match self.definition_at(span) {
            Some(address) if self.has_other_use(&address) => return true,
            Some(address) => self.module.blocks_that_may_use([address].into()),
            None => self.found_at(span).into_iter().collect(),
        };
        let is_raised = |sink: &Sink<'a>| {
            written_version(self.module, sink)
                .is_some_and(|(declared, term)| std::ptr::eq(declared.file, self.file) && term.span == span)
        };
        sends_to_only_some(self.module, users, is_raised)
    }

    /// Returns whether the edit changes something that other blocks can name.
    pub fn reaches_other_blocks(self, edit: &Edit) -> bool {
        matches!(edit, Edit::Set { node, .. } if self.definition_at(node.span).is_some())
    }

    fn found_at(self, span: Span) -> Option<FileBlock<'a>> {
        Some(FileBlock { file: self.file, block: self.block_at(span)? })
    }

    fn block_at(self, span: Span) -> Option<&'a Block> {
        self.file.block_at(span)
    }

    /// Returns the address of the local or the variable whose definition holds `span`.
    fn definition_at(self, span: Span) -> Option<String> {
        let block = self.block_at(span)?;
        match block.keyword.text.as_str() {
            "locals" => Some(format!(
                "local.{}",
                block.body.fields().iter().find(|field| field.span.covers(span))?.key.text
            )),
            "variable" => Some(format!("var.{}", block.labels.first()?.text)),
            _ => None,
        }
    }

    /// Returns whether `address` is used for more than only timeouts or only versions.
    fn has_other_use(self, address: &str) -> bool {
        let keys: Vec<_> = self.mentions(address).map(|(before, _)| assigned_key(before)).collect();
        let is_timeout =
            |key: &Option<&str>| key.is_some_and(|key| key == "default" || Operation::named(key).is_some());
        let is_version = |key: &Option<&str>| {
            key.is_some_and(|key| key.ends_with("_wo_version") || key.ends_with("_wo_revision"))
        };
        !keys.iter().all(is_timeout) && !keys.iter().all(is_version)
    }

    pub fn is_ignored(self, entry: &Entry) -> bool {
        let ignored = self
            .block_at(entry.span)
            .and_then(|block| block.body.field("lifecycle")?.field("ignore_changes"));
        ignored.is_some_and(|list| {
            ["all", &entry.key].iter().any(|word| has_word(&self.file.text[list.span], word))
        })
    }

    /// Returns a name for something that reads this attribute, the block that holds it, or the whole resource.
    pub fn reader_of(self, entry: &Entry) -> Option<String> {
        let block = self.block_at(entry.span)?;
        let ([type_name, name], Some(field)) =
            (&block.labels[..], block.body.fields().iter().find(|field| field.span.covers(entry.span)))
        else {
            return None;
        };
        if self.file.text[block.span].contains(&format!("self.{}", field.key.text)) {
            return Some(format!("`self.{}`", field.key.text));
        }
        let address = format!("{}.{}", type_name.text, name.text);
        let (file, before, _) = self.mentions_by_file(&address).find(|(_, before, after)| {
            let after =
                after.strip_prefix('[').and_then(|index| Some(index.split_once(']')?.1)).unwrap_or(after);
            match after.trim_start_matches(".*").strip_prefix('.') {
                Some(rest) => rest.split(|c| !is_in_name(c)).next() == Some(&field.key.text),
                None => !is_in_depends_on(before) && !matches!(assigned_key(before), Some("from" | "to")),
            }
        })?;
        Some(match file.block_at(Span::at(before.len())) {
            Some(reader) if reader.is("output") => format!("the output `{}`", reader.label(0)),
            Some(reader)
                if ["resource", "data", "ephemeral", "module"].iter().any(|kind| reader.is(kind)) =>
            {
                format!("`{}`", reader.address())
            }
            _ => format!("line {} of {}", before.matches('\n').count() + 1, file.name),
        })
    }
}

fn is_in_depends_on(before: &str) -> bool {
    before.rsplit_once("depends_on").is_some_and(|(_, list)| list.contains('[') && !list.contains(']'))
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Returns the key whose whole value starts right after `before`, in HCL or in JSON.
fn assigned_key(before: &str) -> Option<&str> {
    let key =
        before.trim_end_matches("\"${").trim_end().strip_suffix(['=', ':'])?.trim_end_matches([' ', '"']);
    key.rsplit(|c| !is_in_name(c)).next()
}
