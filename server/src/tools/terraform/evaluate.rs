//! Terms to values, through the module's locals and variables.

use std::rc::Rc;

use super::facts::{is_secret, provider_releases};
use super::module::{Definitions, Siblings};
use super::uses::Uses;
use crate::catalog::write_only::{CATALOG, Ephemeral, provider_of};
use crate::limits;
use crate::model::{Computed, Entry, Map, Node, Number, Presence, Requirements, Stored, Str, Value};
use crate::syntax::hcl::{Block, Field, Flow, Term, TermKind, Word};
use crate::text::{Span, TextEdit};

/// Names that start a reference to something other than a managed resource or a data source.
const NOT_STORED: [&str; 9] =
    ["var", "local", "ephemeral", "module", "each", "count", "self", "path", "terraform"];

pub struct ModuleEvaluator<'a> {
    pub source: &'a Rc<str>,
    pub blocks: &'a [Block],
    pub own: &'a Definitions,
    pub siblings: &'a Siblings,
    pub requirements: &'a Requirements,
    pub is_hcl: bool,
    pub steps_left: usize,
    pub depth: usize,
    /// The locals that led to the term at hand.
    pub locals: Vec<&'a str>,
    pub is_in_module_call: bool,
}

/// Where a term stands. One from another file is shown at the reference that led to it.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    Here,
    Elsewhere { text: &'a str, shown_at: Span },
}

impl Home<'_> {
    fn span(self, span: Span) -> Span {
        match self {
            Self::Here => span,
            Self::Elsewhere { shown_at, .. } => shown_at,
        }
    }
}

impl<'a> ModuleEvaluator<'a> {
    /// Runs `work` one level down. `None` past the limits, which a cycle of locals reaches.
    fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= limits::NESTING {
            return None;
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    pub fn value(&mut self, term: &'a Term, home: Home<'a>) -> Node {
        self.step(|this| this.known(term, home)).unwrap_or(Node::new(home.span(term.span), Value::Unknown))
    }

    fn known(&mut self, term: &'a Term, home: Home<'a>) -> Node {
        let span = home.span(term.span);
        let value = match &term.kind {
            TermKind::Null => Value::Null,
            TermKind::Bool(flag) => Value::Bool(*flag),
            TermKind::Number(number) => Value::Number(Number::decimal(number)),
            TermKind::Text(text) => Value::Str(self.string(text, span)),
            TermKind::List(items) => Value::List(items.iter().map(|item| self.value(item, home)).collect()),
            TermKind::Choice { arms, .. } => Value::Either(
                arms.iter().flat_map(|arm| self.value(arm, home).alternatives().to_vec()).collect(),
            ),
            TermKind::Object { fields, open } => {
                let entries = fields.iter().map(|field| Entry {
                    key: self.string(&field.key.text, home.span(field.key.span)),
                    value: self.value(&field.value, home),
                    span: home.span(field.span),
                    presence: Presence::Certain,
                });
                Value::Map(Rc::new(Map { entries: entries.collect(), open: *open }))
            }
            _ if self.is_nullable_attribute(term) => self.computed_or_null(term, home),
            TermKind::Reference(path) => return self.reference(term, path, home),
            // As in `try(a, null)`.
            TermKind::Derived { parts, flow: Flow::Whole, is_never_null: false }
                if parts.iter().any(|part| matches!(part.kind, TermKind::Null)) =>
            {
                self.computed_or_null(term, home)
            }
            TermKind::Derived { is_never_null, .. } => self.computed(term, home, *is_never_null),
        };
        Node::new(span, value)
    }

    fn computed_or_null(&mut self, term: &'a Term, home: Home<'a>) -> Value {
        let span = home.span(term.span);
        Value::Either(
            [Node::new(span, self.computed(term, home, false)), Node::new(span, Value::Null)].into(),
        )
    }

    fn all_definitions(&self) -> impl Iterator<Item = &'a Definitions> {
        std::iter::once(self.own).chain(self.siblings.files().map(|file| &file.definitions))
    }

    /// `var.user.password` or `each.value.password`, where some variable may leave a `password` null.
    fn is_nullable_attribute(&self, term: &Term) -> bool {
        let mut reads_one = false;
        if matches!(term.kind, TermKind::Reference(_) | TermKind::Derived { is_never_null: false, .. }) {
            term.visit(&mut |inner| {
                let TermKind::Reference(path) = &inner.kind else { return };
                let [root, _, .., last] = &path[..] else { return };
                reads_one |= matches!(&*root.text, "var" | "each")
                    && self
                        .all_definitions()
                        .any(|definitions| definitions.nullable_attributes.contains(&last.text));
            });
        }
        reads_one
    }

    pub fn string(&self, text: &str, span: Span) -> Str {
        let unquoted = self.source[span].strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        if unquoted.unwrap_or(&self.source[span]) == text {
            Str::verbatim(text, span.start + usize::from(unquoted.is_some()), span)
        } else {
            Str::standing_at(text, span)
        }
    }

    fn computed(&mut self, term: &'a Term, home: Home<'a>, is_never_null: bool) -> Value {
        let written = match home {
            Home::Here => (self.source.clone(), term.span),
            Home::Elsewhere { text, .. } => (text[term.span].into(), Span::new(0, term.span.len())),
        };
        let mut stored_in = Vec::new();
        self.trace(term, home, Flow::Whole, &mut stored_in);
        Value::Computed(Rc::new(Computed { written, is_never_null, stored_in, ending: None }))
    }

    /// The one definition that `find` picks from the module's files, and where it stands.
    fn definition<T>(
        &self,
        home: Home<'a>,
        at: Span,
        find: impl Fn(&'a Definitions) -> Option<T>,
    ) -> Option<(T, Home<'a>)> {
        let elsewhere = self.siblings.files().filter_map(|file| {
            Some((find(&file.definitions)?, Home::Elsewhere { text: &file.text, shown_at: home.span(at) }))
        });
        let mut all = find(self.own).map(|found| (found, Home::Here)).into_iter().chain(elsewhere);
        let first = all.next()?;
        all.next().is_none().then_some(first)
    }

    /// The term that `local.a.b` stands for, and whether the path goes on into a part of it.
    fn local(&self, path: &[Word], home: Home<'a>, at: Span) -> Option<(&'a Term, Home<'a>, bool)> {
        let [root, name, fields @ ..] = path else { return None };
        if root.text != "local" {
            return None;
        }
        let (mut term, home) = self.definition(home, at, |definitions| definitions.locals.get(&name.text))?;
        for field in fields {
            match term.field(&field.text) {
                Some(inner) => term = inner,
                None => return Some((term, home, true)),
            }
        }
        Some((term, home, false))
    }

    fn reference(&mut self, term: &'a Term, path: &'a [Word], home: Home<'a>) -> Node {
        let span = home.span(term.span);
        if let Some((local, home, false)) = self.local(path, home, term.span) {
            self.locals.push(&path[1].text);
            let value = self.value(local, home);
            self.locals.pop();
            return value;
        }
        let variable = match path {
            [root, name] if root.text == "var" => {
                self.definition(home, term.span, |definitions| definitions.variables.get(&name.text))
            }
            _ => None,
        };
        let is_generated =
            |root: &Word| root.text.starts_with("random_") || (root.text == "ephemeral" && path.len() > 3);
        let is_never_null = variable.map_or(is_generated(&path[0]), |(variable, _)| !variable.is_nullable);
        let given = Node::new(span, self.computed(term, home, is_never_null));
        // A default is only one of the values that a variable may have.
        match variable.and_then(|(variable, home)| Some((variable.default.as_ref()?, home))) {
            Some((default, home)) => {
                Node::new(span, Value::Either([given, self.value(default, home)].into()))
            }
            None => given,
        }
    }

    /// Collects the stored values that flow into `term`. Of those only mixed in, just the plain secrets count.
    fn trace(&mut self, term: &'a Term, home: Home<'a>, flow: Flow, found: &mut Vec<Stored>) {
        let (parts, flow): (Vec<_>, _) = match &term.kind {
            TermKind::Reference(path) => match self.local(path, home, term.span) {
                Some((local, home, is_part)) => {
                    let is_decoded = matches!(local.kind, TermKind::Derived { flow: Flow::Whole, .. });
                    self.locals.push(&path[1].text);
                    self.step(|this| (!is_part || is_decoded).then(|| this.trace(local, home, flow, found)));
                    self.locals.pop();
                    return;
                }
                None => return found.extend(self.stored(path, term.span, home, flow)),
            },
            TermKind::Choice { arms, .. } => (arms.iter().collect(), flow),
            TermKind::Derived { parts, flow: Flow::Whole, .. } => (parts.iter().collect(), flow),
            TermKind::Derived { parts, flow: Flow::Mixed, .. } | TermKind::List(parts) => {
                (parts.iter().collect(), Flow::Mixed)
            }
            TermKind::Object { fields, .. } => {
                (fields.iter().map(|field| &field.value).collect(), Flow::Mixed)
            }
            _ => return,
        };
        for part in parts {
            self.step(|this| this.trace(part, home, flow, found));
        }
    }

    fn stored(&self, path: &[Word], span: Span, home: Home, flow: Flow) -> Option<Stored> {
        let is_data = path[0].text == "data";
        let [type_name, name, attributes @ ..] = &path[usize::from(is_data)..] else { return None };
        let attribute = &attributes.last()?.text;
        // A name without an underscore belongs to a `for` or a `dynamic` block.
        let is_resource = type_name.text.contains('_') && !NOT_STORED.contains(&type_name.text.as_str());
        let keyword = if is_data { "data" } else { "resource" };
        let declares = |block: &&Block| {
            block.keyword.text == keyword
                && block.labels.iter().map(|label| &label.text).eq([&type_name.text, &name.text])
        };
        let quoted = format!("\"{}\"", type_name.text);
        let is_declared = self.blocks.iter().any(|block| declares(&block))
            || self.siblings.files().any(|file| file.text.contains(&quoted));
        let is_secret = is_secret(&type_name.text, attribute);
        if !(is_resource && (is_secret || (flow == Flow::Whole && (is_data || is_declared)))) {
            return None;
        }
        let address = format!("{}{}.{}", if is_data { "data." } else { "" }, type_name.text, name.text);
        // A managed resource that does more than generate a value cannot be replaced by reading it.
        let only_generates = type_name.text.starts_with("random_") || type_name.text == "tls_private_key";
        let form =
            if is_data || only_generates { self.ephemeral_form(&type_name.text, attribute) } else { None };
        let block =
            if self.is_hcl && matches!(home, Home::Here) { self.blocks.iter().find(declares) } else { None };
        let namesake = format!("{}.{}", type_name.text, name.text);
        let is_taken = self.all_definitions().any(|definitions| definitions.ephemerals.contains(&namesake));
        let to_ephemeral = match (form, block) {
            (Some(form), Some(block))
                if !is_taken && takes_same_arguments(form, block) && self.is_only_use(&address) =>
            {
                Some(vec![
                    TextEdit::replace(block.keyword.span, "ephemeral"),
                    TextEdit::replace(Span::new(span.start, type_name.span.start), "ephemeral."),
                ])
            }
            _ => None,
        };
        Some(Stored { address, span: home.span(span), has_ephemeral_form: form.is_some(), to_ephemeral })
    }

    /// One that has `attribute`, in every release that the module may use.
    fn ephemeral_form(&self, type_name: &str, attribute: &String) -> Option<&'static Ephemeral> {
        let releases = provider_releases(self.requirements, provider_of(type_name), type_name)?;
        CATALOG.ephemeral(type_name, releases).filter(|form| form.attributes.contains(attribute))
    }

    /// Whether the value goes only to the attribute at hand. A module's variable may not take an ephemeral value.
    fn is_only_use(&self, address: &str) -> bool {
        let uses = Uses { source: self.source, blocks: self.blocks, siblings: self.siblings };
        let is_used_once = |address: &str| uses.mentions(address).nth(1).is_none();
        !self.is_in_module_call
            && is_used_once(address)
            && self.locals.iter().all(|name| is_used_once(&format!("local.{name}")))
    }
}

fn takes_same_arguments(form: &Ephemeral, block: &Block) -> bool {
    let is_taken = |field: &Field| {
        form.arguments.contains(&field.key.text)
            || matches!(field.key.text.as_str(), "count" | "for_each" | "provider" | "depends_on")
    };
    block.body.fields().iter().all(is_taken)
        && form.required.iter().all(|name| block.body.field(name).is_some())
}
