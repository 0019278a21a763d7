//! Adding an entry to a map in a program, with the imports that it needs.

use super::Program;
use super::expr::{Form, Item, Style};
use super::grammar::Insertion;
use crate::model::{Literal, Node, Origin, Resource};
use crate::readers::Document;
use crate::readers::layout::{self, Layout};
use crate::text::{Span, TextEdit, starts_line};

impl Program {
    pub(super) fn insert(
        &self,
        document: &Document,
        parent: &Node,
        keys: &[String],
        value: &Literal,
    ) -> Option<Vec<TextEdit>> {
        let map = self
            .lowered_at(parent.span)
            .find_map(|form| if let Form::Map(map) = form { Some(map) } else { None });
        let items = map.as_ref().map_or(&[][..], |map| &map.items);
        let owner = document.resources.iter().find(|resource| resource.body.span == parent.span);
        let insertion = Insertion {
            source: &self.source,
            map: parent.span,
            style: map.as_ref().map_or(Style::Fields, |map| map.style),
            item_count: items.len(),
            value: self.literal(value),
            quote: self.preferred_quote(),
            is_patch: owner.is_some_and(|owner| owner.origin == Origin::Patch),
            is_custom: owner.is_some_and(|owner| {
                self.source[owner.kind_span].contains("CustomResource")
                    && owner.gvk().is_none_or(|gvk| gvk.kind != "CustomResourceDefinition")
            }),
            imports: &self.imports,
            wanted_imports: Default::default(),
        };
        let inline =
            self.grammar.entry(&insertion, keys, &Layout::Inline).filter(|_| !self.is_shared(parent.span))?;
        let item = |layout: &Layout| self.grammar.entry(&insertion, keys, layout).unwrap_or_default();
        let mut edits = match (map.as_ref().and_then(|map| map.brackets), insertion.style) {
            (None, _) => vec![self.first_inputs(owner.filter(|_| items.is_empty())?, &inline)?],
            (Some(build), Style::Builder) if starts_line(&self.source, build.start) => {
                let layout = Layout::like_line(&self.source, build.start);
                vec![TextEdit::insert(build.start, [&item(&layout), layout.newline()].concat())]
            }
            (Some(build), Style::Builder) => vec![TextEdit::insert(build.start, inline)],
            (Some(brackets), _) => {
                layout::append_item(document, brackets, items.last().map(Item::span), item)
            }
        };
        let mut wanted = insertion.wanted_imports.into_inner();
        wanted.sort();
        wanted.dedup();
        for import in wanted {
            edits.push(self.grammar.import(self.tree.as_ref()?.root_node(), &self.source, &import)?);
        }
        Some(edits)
    }

    /// For a resource whose inputs are left out, null, or empty and without braces.
    fn first_inputs(&self, resource: &Resource, entry: &str) -> Option<TextEdit> {
        let span = Some(resource.body.span).filter(|span| resource.extent.covers(*span))?;
        let (open, close) =
            self.grammar.inputs_brackets(&self.source[resource.kind_span], &self.source[span])?;
        if !span.is_empty() {
            return Some(TextEdit::replace(span, format!("{open}{entry}{close}")));
        }
        let arguments = self.source[..span.start].strip_suffix(')')?.trim_end().trim_end_matches(',');
        Some(TextEdit::replace(Span::at(arguments.len()), format!(", {open}{entry}{close}")))
    }
}
