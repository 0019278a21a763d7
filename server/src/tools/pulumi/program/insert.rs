//! Adds an entry to a map in a program, with the imports that it needs, and marks a value as secret.

use super::sdk::{Convention, Insertion, Sdk};
use crate::analysis::Document;
use crate::model::{Entry, Literal, Node, Object, Origin};
use crate::syntax::layout::{self, Layout};
use crate::syntax::program::{ExprKind, Import, MapItem, MapStyle, Program};
use crate::text::{Span, TextEdit, starts_line};

/// Spells the edits that need an SDK's types and functions.
pub struct SdkWriter<'a> {
    pub program: &'a Program,
    pub sdk: &'a dyn Sdk,
    pub imports: &'a [Import],
}

impl SdkWriter<'_> {
    /// Wraps a literal in the SDK's function for secrets. The SDKs treat these attributes as secrets anyway, so any
    /// other value is left alone.
    pub fn conceal(&self, entry: &Entry) -> Option<TextEdit> {
        let literal = entry.value.as_str().filter(|text| entry.span.covers(text.span))?.span;
        let after_key = self.program.text.source[Span::new(entry.key.span.end, entry.span.end)]
            .trim_start_matches([':', '=', '(', ' ']);
        let is_wrapped = !after_key.starts_with(&self.program.text.source[literal]);
        let span =
            if is_wrapped { Span::new(entry.span.end - after_key.len(), entry.span.end) } else { literal };
        let is_secret =
            self.program.text.source[Span::new(span.start, literal.start)].to_lowercase().contains("secret");
        let can_wrap = !is_secret && (!is_wrapped || self.sdk.calling_convention() == Convention::Variadic);
        if !can_wrap {
            return None;
        }
        Some(TextEdit::replace(span, self.sdk.secret(&self.program.text.source[span], self.imports)?))
    }

    pub fn insert(
        &self,
        document: &Document,
        parent: &Node,
        keys: &[String],
        value: &Literal,
    ) -> Option<Vec<TextEdit>> {
        let map = self
            .program
            .lowered_at(parent.span)
            .find_map(|kind| if let ExprKind::Map(map) = kind { Some(map) } else { None });
        let items = map.as_ref().map_or(&[][..], |map| &map.items);
        let owner = document.objects().find(|object| object.body.span == parent.span);
        let insertion = Insertion {
            source: &self.program.text.source,
            map: parent.span,
            style: map.as_ref().map_or(MapStyle::Fields, |map| map.style),
            item_count: items.len(),
            value: self.program.literal(value),
            quote: self.program.preferred_quote(),
            is_patch: owner.is_some_and(|owner| owner.origin == Origin::Patch),
            is_custom: owner.is_some_and(|owner| {
                self.program.text.source[owner.kind_span].contains("CustomResource")
                    && owner.gvk().is_none_or(|gvk| gvk.kind != "CustomResourceDefinition")
            }),
            imports: self.imports,
            wanted_imports: Default::default(),
        };
        // A generated SDK may have a type of its own for the metadata.
        let is_generated =
            !insertion.is_custom && owner.and_then(Object::gvk).is_some_and(|gvk| !gvk.is_built_in());
        if self.program.is_shared(parent.span) || (is_generated && self.program.grammar.checks_every_type()) {
            return None;
        }
        if items.is_empty() && map.as_ref().is_none_or(|map| map.brackets.is_none()) {
            return self.with_imports(vec![self.first_inputs(owner?, &insertion, keys)?], insertion);
        }
        let inline = self.sdk.entry(&insertion, keys, &Layout::Inline)?;
        let item = |layout: &Layout| self.sdk.entry(&insertion, keys, layout).unwrap_or_default();
        let edits = match (map.as_ref().and_then(|map| map.brackets), insertion.style) {
            (None, _) => return None,
            (Some(build), MapStyle::Builder) if starts_line(&self.program.text.source, build.start) => {
                let layout = Layout::like_line(&self.program.text.source, build.start);
                vec![TextEdit::insert(build.start, [&item(&layout), layout.newline()].concat())]
            }
            (Some(build), MapStyle::Builder) => vec![TextEdit::insert(build.start, inline)],
            (Some(brackets), _) => {
                layout::append_item(&self.program.text, brackets, items.last().map(MapItem::span), item)
            }
        };
        self.with_imports(edits, insertion)
    }

    fn with_imports(&self, mut edits: Vec<TextEdit>, insertion: Insertion) -> Option<Vec<TextEdit>> {
        let mut wanted = insertion.wanted_imports.into_inner();
        wanted.sort();
        wanted.dedup();
        for import in wanted {
            edits.push(self.program.grammar.import(
                self.program.tree.as_ref()?.root_node(),
                &self.program.text.source,
                &import,
            )?);
        }
        Some(edits)
    }

    /// Writes the inputs of a resource whose inputs are left out, null, or empty and without braces.
    fn first_inputs(&self, resource: &Object, insertion: &Insertion, keys: &[String]) -> Option<TextEdit> {
        let span = Some(resource.body.span).filter(|span| resource.extent.covers(*span))?;
        let inputs = self.sdk.first_inputs(insertion, &self.program.text.source[resource.kind_span], keys)?;
        if !span.is_empty() {
            return Some(TextEdit::replace(span, inputs));
        }
        let arguments =
            self.program.text.source[..span.start].strip_suffix(')')?.trim_end().trim_end_matches(',');
        Some(TextEdit::replace(Span::at(arguments.len()), format!(", {inputs}")))
    }
}
