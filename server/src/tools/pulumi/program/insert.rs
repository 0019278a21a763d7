//! Adds an entry to a map in a program, with the imports that it needs, and marks a value as secret.

use super::sdk::{Convention, Insertion, Sdk};
use crate::analysis::Document;
use crate::model::{Alias, Entry, Literal, Node, Object, Origin};
use crate::syntax::layout::{self, Layout};
use crate::syntax::program::{ExprKind, Import, MapItem, MapLiteral, MapStyle, Program};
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
        let map = self.map_at(parent.span);
        let items = map.as_ref().map_or(&[][..], |map| &map.items);
        let owner = document.objects().find(|object| object.body.span == parent.span);
        let insertion = Insertion {
            style: map.as_ref().map_or(MapStyle::Fields, |map| map.style),
            item_count: items.len(),
            is_patch: owner.is_some_and(|owner| owner.origin == Origin::Patch),
            is_custom: owner.is_some_and(|owner| {
                self.program.text.source[owner.kind_span].contains("CustomResource")
                    && owner.gvk().is_none_or(|gvk| gvk.kind != "CustomResourceDefinition")
            }),
            ..self.insertion(parent.span, value)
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
        self.sdk.entry(&insertion, keys, &Layout::Inline)?;
        let edits =
            self.append(&*map?, |layout| self.sdk.entry(&insertion, keys, layout).unwrap_or_default())?;
        self.with_imports(edits, insertion)
    }

    /// Adds an alias to the options that stand in a resource's call, or gives the call its first options.
    pub fn add_alias(&self, document: &Document, declaration: Span, alias: &Alias) -> Option<Vec<TextEdit>> {
        let options = &document.objects().find(|object| object.extent == declaration)?.options;
        let insertion = self.insertion(options.span, &alias.name.as_deref().unwrap_or_default().into());
        let option = self.sdk.alias_option(&insertion, alias)?;
        let (brackets, arguments) = self.program.arguments_of(declaration)?;
        let edits = if options.span.is_empty() {
            let last =
                arguments.last().copied().filter(|&last| !self.program.text.source[last].ends_with("..."))?;
            let argument = self.sdk.options_with(&insertion, &option)?;
            layout::append_item(&self.program.text, brackets, Some(last), |_| argument.clone())
        } else {
            self.append(&*self.map_at(options.span).filter(|_| declaration.covers(options.span))?, |_| {
                option.clone()
            })?
        };
        self.with_imports(edits, insertion)
    }

    fn map_at(&self, span: Span) -> Option<Box<MapLiteral>> {
        self.program
            .lowered_at(span)
            .find_map(|kind| if let ExprKind::Map(map) = kind { Some(map) } else { None })
    }

    fn insertion(&self, map: Span, value: &Literal) -> Insertion<'_> {
        Insertion {
            source: &self.program.text.source,
            map,
            style: MapStyle::Fields,
            item_count: 0,
            value: self.program.literal(value),
            quote: self.program.preferred_quote(),
            is_patch: false,
            is_custom: false,
            imports: self.imports,
            wanted_imports: Default::default(),
        }
    }

    fn append(&self, map: &MapLiteral, item: impl Fn(&Layout) -> String) -> Option<Vec<TextEdit>> {
        let (text, brackets) = (&self.program.text, map.brackets?);
        Some(match map.style {
            MapStyle::Builder if starts_line(&text.source, brackets.start) => {
                let layout = Layout::like_line(&text.source, brackets.start);
                vec![TextEdit::insert(brackets.start, [&item(&layout), layout.newline()].concat())]
            }
            MapStyle::Builder => vec![TextEdit::insert(brackets.start, item(&Layout::Inline))],
            _ => layout::append_item(text, brackets, map.items.last().map(MapItem::span), item),
        })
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
