//! Finds the annotations and timeouts that no resource was found to use.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::map_types::holds_strings;
use super::resources::ResourceFinder;
use crate::analysis::{Stray, Vocabulary};
use crate::model::{ANNOTATIONS, Item, Map, Node, Object, Origin, Value};
use crate::syntax::program::{Expr, ExprKind, MapItem, PlacedExpr, Put, Site};
use crate::text::{Span, WordSearch, camel_case, has_word, line_end, line_start};
use crate::tools::kubernetes::manifest::names_annotations;
use crate::tools::pulumi::keys::CUSTOM_TIMEOUTS;
use crate::tools::pulumi::project::mentions_pulumi;

impl<'a> ResourceFinder<'a> {
    /// Adds the annotations that no resource was found to use.
    pub(super) fn unclaimed_annotations(&mut self) {
        let names = self.evaluator.names;
        let (mut claimed, tables) = (self.declared.claimed_entries(), names.inspected_literals());
        for site in &names.sites {
            let is_table = tables.contains(&site.placed.span());
            if !is_table || names_annotations(site.label) {
                self.unclaimed_map(site, is_table, &mut claimed);
            }
        }
    }

    /// Adds the annotations in a map, or in one `map[key] = value`, that are not `claimed` by a resource.
    fn unclaimed_map(&mut self, site: &Site<'a>, is_table: bool, claimed: &mut HashSet<Span>) {
        let (at, is_named) = (site.placed, names_annotations(site.label));
        let puts: Vec<_> = match &at.expr.kind {
            ExprKind::Map(map) => {
                if !self.declared.has_body(at.span()) && self.is_object(at, &map.items) {
                    self.declared.add_object(&self.evaluator.value(at), Origin::Nested);
                    claimed.extend(self.declared.claimed_entries());
                }
                let entries = map.items.iter().filter_map(|item| {
                    if let MapItem::Entry { span, key, value } = item {
                        Some((*span, key, value))
                    } else {
                        None
                    }
                });
                entries.filter(|(_, key, _)| is_named || !matches!(key.kind, ExprKind::Word(_))).collect()
            }
            ExprKind::Assign(target, Some(value)) | ExprKind::Default(target, value) => match &target.kind {
                ExprKind::Index(_, key) => vec![(at.expr.span, &**key, &**value)],
                _ => return,
            },
            _ => return,
        };
        let mut map = Map::default();
        for (span, key, value) in puts {
            let put = Put {
                is_default: false,
                span: span.shifted(at.base),
                key: Some(at.with(key)),
                value: at.with(value),
                is_certain: true,
            };
            if !claimed.contains(&put.span)
                && (is_named
                    || self
                        .evaluator
                        .value(at.with(key))
                        .text()
                        .is_some_and(|key| is_known_key(self.vocabulary, key)))
            {
                self.evaluator.put(&mut map, put);
            }
        }
        if !map.entries.is_empty() {
            self.drop_non_annotations(site, is_table, &mut map);
        }
        if !map.entries.is_empty() {
            map.open = true;
            self.declared.items.push(Item::Object(Object::around(
                &Node::map(at.span(), map),
                &ANNOTATIONS,
                Origin::Loose,
            )));
        }
    }

    /// Drops the entries that may not be annotations. The same keys are also used in sets and tables, whose values are
    /// not strings.
    fn drop_non_annotations(&mut self, site: &Site<'a>, is_table: bool, map: &mut Map) {
        let is_named = names_annotations(site.label);
        let is_other_type = |node: &Node| {
            matches!(node.value, Value::Bool(_) | Value::Number(_) | Value::List(_) | Value::Map(_))
        };
        if is_table {
            self.evaluator.pin_entries(&map.entries);
        }
        if !is_named {
            map.entries.retain(|entry| !entry.value.text().is_some_and(is_prose));
        }
        if !map.entries.iter().any(|entry| entry.value.alternatives().iter().any(is_other_type))
            && self.declaration_of(site.placed).and_then(|span| holds_strings(self.program, span))
                != Some(false)
        {
            return;
        }
        let declaration = self.declaration_of(site.placed);
        let may_be_converted =
            self.evaluator.names.receivers(site).into_iter().any(|callee| self.token(callee).is_none());
        let may_have_other_type = is_table
            || (!is_named && self.program.grammar.checks_every_type())
            || declaration.is_some_and(|span| self.program.has_named_type(span));
        match declaration.and_then(|span| holds_strings(self.program, span)) {
            Some(false) => map.entries.clear(),
            Some(true) if !may_be_converted => {}
            _ if may_be_converted || may_have_other_type => {
                map.entries.retain(|entry| !entry.value.alternatives().iter().any(is_other_type));
            }
            _ if is_named => {}
            // The code that takes this map may need the values to keep their types.
            _ => {
                let values = map.entries.iter().flat_map(|entry| entry.value.alternatives());
                self.evaluator.pinned.extend(values.filter(|node| is_other_type(node)).map(|node| node.span));
            }
        }
    }

    /// Returns the place where the type of a map literal, or of the map in `map[key] = value`, may be written.
    fn declaration_of(&self, site: PlacedExpr<'a>) -> Option<Span> {
        let (ExprKind::Assign(target, _) | ExprKind::Default(target, _)) = &site.expr.kind else {
            return Some(site.span());
        };
        let ExprKind::Index(map, _) = &target.kind else { return None };
        let names = self.evaluator.names;
        let binding = &names.bindings[names.binding_of(site.with(map))?];
        Some(binding.value.map_or(binding.declaration, PlacedExpr::span))
    }

    fn is_object(&mut self, at: PlacedExpr<'a>, items: &'a [MapItem]) -> bool {
        let mut has = |wanted: &str| {
            items.iter().any(|item| matches!(item, MapItem::Entry { key, .. } if self.evaluator.value(at.with(key)).text() == Some(wanted)))
        };
        items.len() >= 3 && has("apiVersion") && has("kind") && has("metadata")
    }

    /// Adds the timeouts that no resource was found to use. Outside Pulumi code, `customTimeouts` may mean anything.
    pub(super) fn unclaimed_timeouts(&mut self) {
        static TIMEOUTS: LazyLock<WordSearch> = LazyLock::new(|| WordSearch::new(["timeouts"]));
        let source = &*self.program.text.source;
        if TIMEOUTS.is_in(source) && (self.modules.root().is_some() || mentions_pulumi(source)) {
            let mut claimed = self.declared.claimed_timeouts();
            for site in &self.evaluator.names.sites {
                self.unclaimed_timeouts_at(site, &mut claimed);
            }
        }
    }

    /// Adds a `CustomTimeouts`, or the value of a `customTimeouts`, wherever it stands.
    fn unclaimed_timeouts_at(&mut self, site: &Site<'a>, claimed: &mut HashSet<Span>) {
        let at = site.placed;
        let is_option = |key: &Expr| matches!(&key.kind, ExprKind::Word(word) if word == CUSTOM_TIMEOUTS);
        let written = match &at.expr.kind {
            ExprKind::Map(_) if self.is_typed_as_timeouts(at.span()) => Some(at.expr),
            ExprKind::Map(map) => map.items.iter().find_map(|item| match item {
                MapItem::Entry { key, value, .. } if is_option(key) => Some(value),
                _ => None,
            }),
            ExprKind::Assign(_, value) if camel_case(site.label) == CUSTOM_TIMEOUTS => value.as_deref(),
            _ => None,
        };
        let Some(timeouts) = written.map(|written| self.evaluator.value(at.with(written))) else { return };
        let entries = timeouts.entries_at(&[]).filter(|entry| claimed.insert(entry.value.span));
        if entries.count() > 0 {
            self.declared.items.push(Item::Options(timeouts.implied_at(&[CUSTOM_TIMEOUTS])));
        }
    }

    fn is_typed_as_timeouts(&self, map: Span) -> bool {
        const TYPE: &str = "CustomTimeouts";
        let source = &*self.program.text.source;
        let constructor = source[map].split(['(', '{']).next().unwrap_or_default();
        let is_declared = || {
            source[line_start(source, map.start)..line_end(source, map.end)].contains(TYPE)
                && self.program.written_types(map).first().is_some_and(|written| written.ends_with(TYPE))
        };
        has_word(constructor, TYPE) || is_declared()
    }
}

/// Tells whether a value reads like a sentence, as in a table of help texts.
fn is_prose(text: &str) -> bool {
    text.split_whitespace().count() > 2 && !text.contains(|c: char| c.is_ascii_digit() || "={".contains(c))
}

/// Tells whether `key` is a known annotation or a misspelling of one. In a map of unknown purpose, no other key counts.
fn is_known_key(vocabulary: &Vocabulary, key: &str) -> bool {
    vocabulary.row(key).is_some() || matches!(vocabulary.classify(key), Some(Stray::Misspelt(_)))
}
