//! Finds what a transform writes to an object, in a branch that runs only for some kinds.

use super::resources::ResourceFinder;
use crate::catalog::built_in_named;
use crate::model::{ANNOTATIONS, Entry, Gvk, Item, Map, Node, Object, Origin};
use crate::syntax::program::{Access, ExprKind, Guards, MapItem, PlacedExpr, ProgramEvaluator, Put, Role};
use crate::text::Span;
use crate::tools::pulumi::token::{Meaning, Token};

/// The keys under which a transform's argument, and its result, hold the object.
const HOLDERS: [&str; 3] = ["props", "args", "inputs"];

fn without_holder(keys: &[String]) -> Vec<&str> {
    keys.iter().map(String::as_str).skip_while(|key| HOLDERS.contains(key)).collect()
}

impl<'a> ResourceFinder<'a> {
    pub(super) fn transform(&mut self, site: PlacedExpr<'a>) -> Option<()> {
        let (root, body) = match &site.expr.kind {
            ExprKind::Return(result) => (None, self.returned_body(site.with(result), 4)?),
            _ => self.written_body(site).map(|(root, body)| (Some(root), body))?,
        };
        body.entries_at(&ANNOTATIONS).next()?;
        let guards = self.program.guards(site.span());
        let kinds = self.guarded_kinds(&guards, root).filter(|_| !self.changes_kind(guards.function))?;
        // Another test, or a choice in the value, may tell the kinds apart.
        let is_same_for_all = || {
            let is_fixed = |entry: &Entry| entry.value.alternatives().len() == 1;
            guards.equalities.len() == 1
                && !guards.has_other_tests
                && body.entries_at(&ANNOTATIONS).all(is_fixed)
        };
        if kinds.len() == 1 || is_same_for_all() {
            let object = |gvk| Object {
                extent: site.span(),
                ..Object::new(Some(gvk), Span::at(site.span().start), Origin::Overlay, body.clone())
            };
            self.declared.items.extend(kinds.into_iter().map(object).map(Item::Object));
        }
        Some(())
    }

    fn changes_kind(&self, function: Span) -> bool {
        let is_change = |site: &PlacedExpr| {
            let ExprKind::Assign(target, _) = &site.expr.kind else { return false };
            let written = self.program.text.source[site.with(target).span()].to_lowercase();
            ["kind", "version"].iter().any(|key| written.trim_end_matches(['"', '\'', ']']).ends_with(key))
        };
        let sites = self.evaluator.names.sites.iter().map(|site| site.placed);
        let changes =
            self.kind_changes.get_or_init(|| sites.filter(is_change).map(PlacedExpr::span).collect());
        changes.inside(function).next().is_some()
    }

    fn access(&mut self, at: PlacedExpr<'a>) -> Option<Access> {
        self.evaluator.access(at, &self.program.text.source)
    }

    /// Returns the variable that a write changes, and an object that has only the written part.
    fn written_body(&mut self, write: PlacedExpr<'a>) -> Option<(usize, Node)> {
        let (target, value) = match &write.expr.kind {
            ExprKind::Assign(target, Some(value))
            | ExprKind::Default(target, value)
            | ExprKind::Extend(target, value) => (target, value),
            _ => return None,
        };
        let Access { root, keys } = self.access(write.with(target))?;
        let keys = without_holder(&keys);
        let (node, path) = match (&target.kind, &keys[..]) {
            (ExprKind::Index(_, key), ["metadata", "annotations", _]) => {
                let mut map = Map { open: true, ..Map::default() };
                let put = Put {
                    span: write.span(),
                    key: Some(write.with(key)),
                    value: write.with(value),
                    is_certain: true,
                    is_default: false,
                };
                self.evaluator.put(&mut map, put);
                (Node::map(write.span(), map), &keys[..2])
            }
            (_, ["metadata"] | ["metadata", "annotations"]) => {
                (self.evaluator.value(write.with(value)), &keys[..])
            }
            _ => return None,
        };
        Some((root, node.implied_at(path)))
    }

    /// Returns the literal with a `metadata` that a returned value holds, directly or inside a wrapper.
    fn returned_body(&mut self, at: PlacedExpr<'a>, levels_left: usize) -> Option<Node> {
        let inner: Vec<_> = match &at.expr.kind {
            ExprKind::Call(callee, arguments) if self.token(at.with(callee)).is_none() => {
                arguments.iter().collect()
            }
            ExprKind::Map(map) => {
                let mut inner = Vec::new();
                for item in &map.items {
                    match item {
                        MapItem::Entry { key, value, .. } => {
                            match self.evaluator.value(at.with(key)).text() {
                                Some("metadata") => {
                                    return Some(
                                        self.evaluator.value(at.with(value)).implied_at(&["metadata"]),
                                    );
                                }
                                Some("kind") => return None,
                                Some(key) if HOLDERS.contains(&key) => inner.push(value),
                                _ => {}
                            }
                        }
                        MapItem::Positional(argument) => inner.push(argument),
                        MapItem::Spread(_) => {}
                    }
                }
                inner
            }
            _ => return None,
        };
        inner.into_iter().find_map(|inner| self.returned_body(at.with(inner), levels_left.checked_sub(1)?))
    }

    /// Returns the kinds that the guards test the variable `root` for. Without `root`, a test of any parameter counts.
    fn guarded_kinds(&mut self, guards: &Guards, root: Option<usize>) -> Option<Vec<Gvk>> {
        let (mut kinds, mut api_versions) = (None, None);
        for equality in &guards.equalities {
            let mut evaluator = ProgramEvaluator::new(self.program, self.evaluator.names, self.modules);
            let access =
                evaluator.access(PlacedExpr { expr: &equality.subject, base: 0 }, &self.program.text.source);
            let is_parameter =
                |index: usize| matches!(self.evaluator.names.bindings[index].role, Role::Parameter(_));
            let Some(access) =
                access.filter(|access| root.map_or(is_parameter(access.root), |root| root == access.root))
            else {
                continue;
            };
            let text = |expr| evaluator.value(PlacedExpr { expr, base: 0 }).text().map(str::to_owned);
            let values: Option<Vec<_>> = equality.values.iter().map(text).collect();
            match without_holder(&access.keys)[..] {
                ["kind"] => kinds = kinds.or(Some(values?)),
                ["apiVersion"] => api_versions = api_versions.or(Some(values?)),
                [.., "type" | "pulumiResourceType" | "resourceType"] => {
                    if let Some(kinds) =
                        values.and_then(|tokens| tokens.iter().map(|token| kind_of_token(token)).collect())
                    {
                        return Some(kinds);
                    }
                }
                _ => {}
            }
        }
        let mentions_api_version = *self.mentions_api_version.entry(guards.function).or_insert_with(|| {
            let function = self.program.text.source[guards.function].to_lowercase();
            function.contains("apiversion") || function.contains("api_version")
        });
        let kind = |kind: &String| match api_versions.as_deref() {
            Some([api_version]) => Some(Gvk::new(api_version, kind)),
            Some(_) => None,
            None if mentions_api_version => None,
            None => built_in_named(kind),
        };
        kinds?.iter().map(kind).collect()
    }
}

fn kind_of_token(token: &str) -> Option<Gvk> {
    if let Meaning::Object(gvk) = Token::parse(token)?.meaning() { Some(gvk) } else { None }
}
