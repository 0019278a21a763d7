//! Constructor calls to resources, and stray maps to loose annotations.

use std::collections::HashSet;

use super::map_types::holds_strings;
use super::sdk::{Convention, Sdk};
use crate::analysis::{Stray, Vocabulary};
use crate::model::{ANNOTATIONS, AttributeRead, Entry, Item, Map, Node, Object, Origin, Str, Value};
use crate::syntax::program::{
    Bindings, Expr, ExprKind, Import, MapItem, Placed, Program, ProgramEvaluator, Put, Reuse, Site,
};
use crate::syntax::values;
use crate::text::{Span, camel_case};
use crate::tools::kubernetes::manifest::names_annotations;
use crate::tools::pulumi::declared::{Declaration, Declared};
use crate::tools::pulumi::token::Token;

pub struct ProgramContents {
    pub declared: Declared,
    pub imports: Vec<Import>,
    pub reuse: Reuse,
    pub limit: Option<String>,
}

const ALIAS_STEPS: usize = 16;

struct Finder<'a> {
    program: &'a Program,
    sdk: &'a dyn Sdk,
    vocabulary: &'a Vocabulary,
    evaluator: ProgramEvaluator<'a>,
    declared: Declared,
}

pub fn find(program: &Program, sdk: &dyn Sdk, vocabulary: &Vocabulary) -> ProgramContents {
    let mut names = Bindings::of(program);
    let mut finder = Finder {
        program,
        sdk,
        vocabulary,
        evaluator: ProgramEvaluator::new(program, &names),
        declared: Declared::default(),
    };
    for site in &names.sites {
        finder.constructor(site.placed);
    }
    for &(object, name) in &names.member_reads {
        if !["Wo", "_wo"].iter().any(|suffix| program.text.source[name].ends_with(suffix)) {
            continue;
        }
        let attribute = Str::standing_at(&camel_case(&program.text.source[name]), name);
        let read = finder
            .type_of(object)
            .map(|token| Item::Read(AttributeRead::new(token.resource_type(), &[], attribute)));
        finder.declared.items.extend(read);
    }
    let mut claimed = finder.declared.claimed_entries();
    let tables = names.inspected_literals();
    for site in names
        .sites
        .iter()
        .filter(|site| names_annotations(site.label) || !tables.contains(&site.placed.span()))
    {
        finder.stray_map(site, tables.contains(&site.placed.span()), &mut claimed);
    }
    let Finder { declared, evaluator: ProgramEvaluator { shared, pinned, limit, .. }, .. } = finder;
    let reuse = Reuse { shared, pinned, constants: names.constants() };
    ProgramContents { declared, imports: std::mem::take(&mut names.imports), reuse, limit }
}

impl<'a> Finder<'a> {
    fn token(&self, callee: Placed<'a>) -> Option<Token> {
        let path = self.evaluator.import_path(callee, ALIAS_STEPS)?;
        let token = |parts: &[String]| {
            self.sdk.sdk_path(parts).and_then(|(package, rest)| Token::from_path(package, &rest))
        };
        if let found @ Some(_) = token(&path.parts) {
            return found;
        }
        // Any of the modules imported whole may hold the name, so one that is known to is preferred.
        let whole =
            self.evaluator.names.imports.iter().filter(|import| import.name.is_none() && !path.is_declared);
        let candidates: Vec<_> =
            whole.filter_map(|import| token(&[&import.path[..], &path.parts].concat())).collect();
        let known: Vec<_> = candidates.iter().filter(|token| token.is_known()).collect();
        match known[..] {
            [only] => Some(only.clone()),
            _ => candidates.first().map(|_| Token::unidentified()),
        }
    }

    /// The type of the resource that a name was given.
    fn type_of(&self, name: Placed<'a>) -> Option<Token> {
        let names = self.evaluator.names;
        let call = names.bindings[names.binding_of(name)?].value?;
        let ExprKind::Call(callee, _) = &call.expr.kind else { return None };
        self.token(call.with(callee))
    }

    fn constructor(&mut self, call: Placed<'a>) -> Option<()> {
        let ExprKind::Call(callee, arguments) = &call.expr.kind else { return None };
        let token = self.token(call.with(callee))?;
        let (name, inputs, options) = match (self.sdk.calling_convention(), &arguments[..]) {
            (Convention::Positional, [name, rest @ ..]) => (
                self.evaluator.value(call.with(name)),
                self.argument(call, rest.first()),
                self.argument(call, rest.get(1)),
            ),
            (Convention::Variadic, [_, name, inputs, options @ ..]) => (
                self.evaluator.value(call.with(name)),
                self.evaluator.value(call.with(inputs)),
                self.variadic_options(call, options),
            ),
            (Convention::Keywords, [all]) => self.keyword_arguments(call.with(all))?,
            _ => return None,
        };
        let declaration = Declaration {
            token,
            type_span: call.with(callee).span(),
            extent: call.span(),
            name,
            inputs,
            options,
        };
        self.declared.add(declaration, &self.evaluator.templates);
        Some(())
    }

    fn argument(&mut self, call: Placed<'a>, argument: Option<&'a Expr>) -> Node {
        argument.map_or(Node::map(Span::at(call.span().end), Map::default()), |argument| {
            self.evaluator.value(call.with(argument))
        })
    }

    /// `(name, inputs, opts)` or `(name, opts, input=…)`, where each may be named.
    fn keyword_arguments(&mut self, all: Placed<'a>) -> Option<(Node, Node, Node)> {
        let ExprKind::Map(list) = &all.expr.kind else { return None };
        let named = self.evaluator.value(all);
        let mut positional = list
            .items
            .iter()
            .filter_map(|item| if let MapItem::Positional(argument) = item { Some(argument) } else { None });
        let given = |key: &str| named.all_at(&[key]).first().map(|node| (*node).clone());
        let name =
            given("resourceName").or_else(|| Some(self.evaluator.value(all.with(positional.next()?))))?;
        let has_inputs =
            named.entries().iter().any(|entry| !matches!(&*entry.key, "resourceName" | "opts" | "args"));
        let inputs = given("args").or_else(|| Some(self.evaluator.value(all.with(positional.next()?))));
        let (inputs, second) = if has_inputs {
            (named.clone(), inputs)
        } else {
            (inputs.unwrap_or_else(|| named.clone()), None)
        };
        let hidden =
            named.as_map().is_some_and(|map| map.open).then(|| Node::new(named.span, Value::Unknown));
        let options =
            given("opts").or(second).or(hidden).unwrap_or_else(|| self.argument(all, positional.next()));
        Some((name, inputs, options))
    }

    fn variadic_options(&mut self, call: Placed<'a>, options: &'a [Expr]) -> Node {
        let mut map = Map::default();
        for option in options.iter().map(|option| call.with(option)) {
            let called = if let ExprKind::Call(callee, arguments) = &option.expr.kind {
                Some((callee, arguments))
            } else {
                None
            };
            let path = called.and_then(|(callee, _)| {
                self.sdk.sdk_path(&self.evaluator.import_path(call.with(callee), ALIAS_STEPS)?.parts)
            });
            match (path.as_ref().map(|(package, rest)| (package.as_str(), &rest[..])), called) {
                (Some(("pulumi", [name])), Some((_, arguments))) if name != "Composite" => {
                    let key = if name == "Timeouts" { "customTimeouts".to_owned() } else { camel_case(name) };
                    values::add(&mut map, Entry::implied(&key, self.argument(call, arguments.first())));
                }
                _ => values::open(&mut map),
            }
        }
        Node::map(Span::at(call.span().end), map)
    }

    /// A map, or one `map[key] = value`, that no resource was found to use.
    fn stray_map(&mut self, site: &Site<'a>, is_table: bool, claimed: &mut HashSet<Span>) {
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
            ExprKind::Assign(target, Some(value)) => match &target.kind {
                ExprKind::Index(_, key) => vec![(at.expr.span, &**key, &**value)],
                _ => return,
            },
            _ => return,
        };
        let mut map = Map::default();
        for (span, key, value) in puts {
            let put = Put {
                span: span.shifted(at.base),
                key: at.with(key),
                value: at.with(value),
                is_certain: true,
            };
            if !claimed.contains(&put.span)
                && (is_named
                    || self
                        .evaluator
                        .value(put.key)
                        .text()
                        .is_some_and(|key| is_known_key(self.vocabulary, key)))
            {
                self.evaluator.put(&mut map, put);
            }
        }
        if !map.entries.is_empty() {
            self.drop_what_is_no_annotation(site, is_table, &mut map);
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

    /// Keys are also used in sets and tables, whose values are not strings.
    fn drop_what_is_no_annotation(&mut self, site: &Site<'a>, is_table: bool, map: &mut Map) {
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
            // Whatever takes this map may need the type that it has now.
            _ => {
                let values = map.entries.iter().flat_map(|entry| entry.value.alternatives());
                self.evaluator.pinned.extend(values.filter(|node| is_other_type(node)).map(|node| node.span));
            }
        }
    }

    /// Where the type of a map, or of the one in `map[key] = value`, may be written.
    fn declaration_of(&self, site: Placed<'a>) -> Option<Span> {
        let ExprKind::Assign(target, _) = &site.expr.kind else { return Some(site.span()) };
        let ExprKind::Index(map, _) = &target.kind else { return None };
        let names = self.evaluator.names;
        let binding = &names.bindings[names.binding_of(site.with(map))?];
        Some(binding.value.map_or(binding.declaration, Placed::span))
    }

    fn is_object(&mut self, at: Placed<'a>, items: &'a [MapItem]) -> bool {
        let mut has = |wanted: &str| {
            items.iter().any(|item| matches!(item, MapItem::Entry { key, .. } if self.evaluator.value(at.with(key)).text() == Some(wanted)))
        };
        items.len() >= 3 && has("apiVersion") && has("kind") && has("metadata")
    }
}

/// As in a table of help texts.
fn is_prose(text: &str) -> bool {
    text.split_whitespace().count() > 2 && !text.contains(|c: char| c.is_ascii_digit() || "={".contains(c))
}

/// In a map of unknown purpose, only a key that is plainly meant as one of these annotations counts.
fn is_known_key(vocabulary: &Vocabulary, key: &str) -> bool {
    vocabulary.row(key).is_some() || matches!(vocabulary.classify(key), Some(Stray::Misspelt(_)))
}
