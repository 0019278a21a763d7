//! Which declaration each name refers to, and what else happens to it.

use std::collections::{HashMap, HashSet};

use super::parse::Constant;
use super::{Expr, ExprKind, MapItem, Program};
use crate::text::Span;

/// An expression, and the offset that its spans count from.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub expr: &'a Expr,
    pub base: usize,
}

impl<'a> Placed<'a> {
    pub fn span(self) -> Span {
        self.expr.span.shifted(self.base)
    }

    pub fn with(self, expr: &'a Expr) -> Self {
        Self { expr, ..self }
    }
}

pub struct Import {
    /// `None` where every name in the module is made visible.
    pub name: Option<String>,
    pub path: Vec<String>,
}

impl Import {
    pub fn of<'a>(imports: &'a [Self], path: &[&str]) -> Option<&'a Self> {
        imports.iter().find(|import| import.path == path)
    }
}

/// `map[key] = value`.
#[derive(Clone, Copy)]
pub struct Put<'a> {
    pub span: Span,
    pub key: Placed<'a>,
    pub value: Placed<'a>,
    pub is_certain: bool,
}

#[derive(Default)]
pub struct Binding<'a> {
    pub name: &'a str,
    /// `None` unless it is given a value exactly once.
    pub value: Option<Placed<'a>>,
    /// The scope of a class.
    members: Option<usize>,
    pub puts: Vec<Put<'a>>,
    /// Its contents may change in ways that are not followed.
    pub is_tainted: bool,
    /// It is given an entry after it has been used, so its uses see different maps.
    pub changes_after_use: bool,
    /// Its parts are looked at one by one, as those of a table are.
    pub is_inspected: bool,
    /// The key that each use stands under, if it is an entry's value.
    pub uses: Vec<Option<&'a str>>,
    /// The functions that it is passed to, whole or inside an argument.
    pub passed_to: Vec<Placed<'a>>,
    pub declaration: Span,
    block: usize,
}

/// A call, a map or a `map[key] = value`, and the name that it is given.
pub struct Site<'a> {
    pub placed: Placed<'a>,
    pub label: &'a str,
    /// The function whose argument it is, or is inside.
    pub passed_to: Option<Placed<'a>>,
}

#[derive(Default)]
pub struct Bindings<'a> {
    pub bindings: Vec<Binding<'a>>,
    pub sites: Vec<Site<'a>>,
    pub imports: Vec<Import>,
    /// Each object, and the name of a member of it that is read.
    pub member_reads: Vec<(Placed<'a>, Span)>,
    scopes: Vec<NameScope<'a>>,
    /// By the offset of each use of a name.
    resolved: HashMap<usize, usize>,
}

#[derive(Default)]
struct NameScope<'a> {
    parent: Option<usize>,
    names: HashMap<&'a str, usize>,
}

enum Usage<'a> {
    Read(Option<&'a str>),
    Reassign,
    Put(Put<'a>),
    Taint,
    Inspect,
}

/// Where the walk is. A block is a run of code that executes together.
#[derive(Clone, Copy)]
struct WalkPosition<'a> {
    scope: usize,
    block: usize,
    callee: Option<Placed<'a>>,
}

struct BindingWalk<'a> {
    source: &'a str,
    assignment_declares: bool,
    names: Bindings<'a>,
    uses: Vec<(Span, WalkPosition<'a>, Usage<'a>)>,
    blocks: usize,
}

impl<'a> Bindings<'a> {
    pub fn of(program: &'a Program) -> Self {
        let names = Self { scopes: vec![NameScope::default()], ..Self::default() };
        let assignment_declares = program.grammar.assignment_declares();
        let mut walk = BindingWalk {
            source: &program.text.source,
            assignment_declares,
            names,
            uses: Vec::new(),
            blocks: 0,
        };
        for statement in &program.statements {
            walk.visit(
                Placed { expr: &statement.lowered.expr, base: statement.span.start },
                WalkPosition { scope: 0, block: 0, callee: None },
                "",
            );
        }
        let BindingWalk { mut names, uses, source, .. } = walk;
        for (span, position, usage) in uses {
            names.record(&source[span], span.start, position, usage);
        }
        names
    }

    pub fn binding_at(&self, name: Placed) -> Option<usize> {
        self.resolved.get(&name.span().start).copied()
    }

    /// Like [`Self::binding_at`], unless the expression only starts with a name.
    pub fn binding_of(&self, at: Placed) -> Option<usize> {
        if matches!(at.expr.kind, ExprKind::Name) { self.binding_at(at) } else { None }
    }

    /// The literals that are only known as tables.
    pub fn inspected_literals(&self) -> HashSet<Span> {
        self.bindings
            .iter()
            .filter(|binding| binding.is_inspected)
            .filter_map(|binding| Some(binding.value?.span()))
            .collect()
    }

    pub fn constants(&self) -> Vec<Constant> {
        let each = self.bindings.iter().filter_map(|binding| {
            let value = binding.value?;
            let is_written_out = !matches!(
                value.expr.kind,
                ExprKind::Call(..) | ExprKind::Scope(..) | ExprKind::Other(_) | ExprKind::Module(_)
            );
            is_written_out.then(|| Constant { name: binding.name.to_owned(), value: value.span() })
        });
        each.collect()
    }

    /// The functions that a literal reaches, itself or under the name that it is given.
    pub fn receivers(&self, site: &Site<'a>) -> Vec<Placed<'a>> {
        let holds_it = |binding: &&Binding| {
            binding.value.is_some_and(|value| {
                value.span().covers(site.placed.span()) && matches!(value.expr.kind, ExprKind::Map(_))
            })
        };
        self.bindings
            .iter()
            .filter(holds_it)
            .flat_map(|binding| binding.passed_to.iter().copied())
            .chain(site.passed_to)
            .collect()
    }

    pub fn declares(&self, name: &str) -> bool {
        self.bindings.iter().any(|binding| binding.name == name)
    }

    /// A constant of the class that `binding` names.
    pub fn member(&self, binding: usize, name: &str) -> Option<usize> {
        self.scopes[self.bindings[binding].members?].names.get(name).copied()
    }

    fn record(&mut self, name: &str, offset: usize, position: WalkPosition<'a>, usage: Usage<'a>) {
        let scopes = std::iter::successors(Some(position.scope), |&scope| self.scopes[scope].parent);
        let mut visible = scopes.filter_map(|scope| self.scopes[scope].names.get(name).copied());
        let Some(index) = visible.next() else { return };
        // Before its declaration, an inner name may still mean the outer one.
        let is_ambiguous = offset < self.bindings[index].declaration.end && visible.next().is_some();
        if !is_ambiguous {
            self.resolved.insert(offset, index);
        }
        let binding = &mut self.bindings[index];
        match usage {
            Usage::Read(key) => {
                binding.uses.push(key);
                binding.passed_to.extend(position.callee);
            }
            Usage::Reassign => binding.value = None,
            Usage::Taint => binding.is_tainted = true,
            Usage::Inspect => binding.is_inspected = true,
            Usage::Put(put) => {
                binding.changes_after_use |= !binding.uses.is_empty();
                binding.puts.push(Put { is_certain: position.block == binding.block, ..put });
            }
        }
    }
}

impl<'a> BindingWalk<'a> {
    fn visit(&mut self, at: Placed<'a>, position: WalkPosition<'a>, label: &'a str) {
        let mut all = |exprs: &'a [Expr], position, label| {
            for expr in exprs {
                self.visit(at.with(expr), position, label);
            }
        };
        match &at.expr.kind {
            ExprKind::Null
            | ExprKind::Bool(_)
            | ExprKind::Number
            | ExprKind::Word(_)
            | ExprKind::Module(_) => {}
            ExprKind::Name => self.uses.push((
                at.span(),
                position,
                Usage::Read(Some(label).filter(|label| !label.is_empty())),
            )),
            ExprKind::Text(_, holes) => {
                for (_, hole) in holes {
                    self.visit(at.with(hole), position, "");
                }
            }
            ExprKind::Concat(exprs) | ExprKind::List(exprs) | ExprKind::Other(exprs) => {
                all(exprs, position, "")
            }
            ExprKind::Either(exprs) => all(exprs, position, label),
            ExprKind::Json(inner) | ExprKind::Stringified(inner) => self.visit(at.with(inner), position, ""),
            ExprKind::Member(object, name) => {
                self.names.member_reads.push((at.with(object), name.shifted(at.base)));
                self.inspect(at.with(object), position);
            }
            ExprKind::Index(object, index) => {
                self.inspect(at.with(object), position);
                self.visit(at.with(index), position, "");
            }
            ExprKind::UseAll(path) => self.names.imports.push(Import { name: None, path: path.clone() }),
            ExprKind::Map(map) => {
                self.names.sites.push(Site { placed: at, label, passed_to: position.callee });
                for item in &map.items {
                    self.item(at, item, position, label);
                }
            }
            ExprKind::Call(callee, arguments) => self.call(at, callee, arguments, position),
            ExprKind::Declare(name, value) => self.declare(at, name, value.as_deref(), position),
            ExprKind::Assign(target, value) => self.assign(at, target, value.as_deref(), position),
            ExprKind::Branch(exprs) => {
                let inner = WalkPosition { block: self.new_block(), ..position };
                for expr in exprs {
                    self.visit(at.with(expr), inner, "");
                }
            }
            ExprKind::Scope(class, exprs) => {
                let inner =
                    WalkPosition { scope: self.names.scopes.len(), block: self.new_block(), callee: None };
                self.names.scopes.push(NameScope { parent: Some(position.scope), ..NameScope::default() });
                if let Some(class) = class {
                    self.bind(class, Binding { members: Some(inner.scope), ..Binding::default() }, position);
                }
                for expr in exprs {
                    self.visit(at.with(expr), inner, "");
                }
            }
        }
    }

    fn inspect(&mut self, object: Placed<'a>, position: WalkPosition<'a>) {
        if matches!(object.expr.kind, ExprKind::Name) {
            self.uses.push((object.span(), position, Usage::Inspect));
        }
        self.visit(object, position, "");
    }

    fn new_block(&mut self) -> usize {
        self.blocks += 1;
        self.blocks
    }

    /// The last name in an expression, or a key's text without its quotes.
    fn label_of(&self, at: Placed<'a>) -> &'a str {
        match &at.expr.kind {
            ExprKind::Word(word) => word,
            ExprKind::Member(_, name) => &self.source[name.shifted(at.base)],
            ExprKind::Index(_, key) => self.label_of(at.with(key)),
            _ => self.source[at.span()].trim_matches(['"', '\'', '`']),
        }
    }

    fn item(&mut self, map: Placed<'a>, item: &'a MapItem, position: WalkPosition<'a>, label: &'a str) {
        match item {
            MapItem::Entry { key, value, .. } => {
                self.visit(map.with(key), position, "");
                self.visit(map.with(value), position, self.label_of(map.with(key)));
            }
            MapItem::Spread(inner) => self.visit(map.with(inner), position, label),
            MapItem::Positional(inner) => self.visit(map.with(inner), position, ""),
        }
    }

    /// A method may change its receiver, and a function its arguments. Constructors and these methods do not.
    fn call(&mut self, at: Placed<'a>, callee: &'a Expr, arguments: &'a [Expr], position: WalkPosition<'a>) {
        const HARMLESS: [&str; 8] = ["get", "items", "keys", "values", "copy", "log", "print", "len"];
        self.names.sites.push(Site { placed: at, label: "", passed_to: position.callee });
        let name = self.label_of(at.with(callee));
        if !HARMLESS.contains(&name) {
            if let ExprKind::Member(receiver, _) = &callee.kind {
                self.taint(at.with(receiver), position);
            }
            let is_constructor = name.starts_with(char::is_uppercase) && arguments.len() > 1;
            if !is_constructor {
                for argument in arguments {
                    self.taint(at.with(argument), position);
                }
            }
        }
        self.visit(at.with(callee), position, "");
        for argument in arguments {
            self.visit(at.with(argument), WalkPosition { callee: Some(at.with(callee)), ..position }, "");
        }
    }

    fn taint(&mut self, at: Placed<'a>, position: WalkPosition<'a>) {
        match &at.expr.kind {
            ExprKind::Name => self.uses.push((at.span(), position, Usage::Taint)),
            ExprKind::Member(object, _) | ExprKind::Index(object, _) => self.taint(at.with(object), position),
            ExprKind::Map(map) => {
                for item in &map.items {
                    if let MapItem::Positional(argument) = item {
                        self.taint(at.with(argument), position);
                    }
                }
            }
            _ => {}
        }
    }

    fn bind(&mut self, name: &'a str, binding: Binding<'a>, position: WalkPosition<'a>) {
        let next = self.names.bindings.len();
        match *self.names.scopes[position.scope].names.entry(name).or_insert(next) {
            index if index == next => {
                self.names.bindings.push(Binding { name, block: position.block, ..binding })
            }
            index => self.names.bindings[index].value = None,
        }
    }

    fn declare(
        &mut self,
        at: Placed<'a>,
        name: &'a str,
        value: Option<&'a Expr>,
        position: WalkPosition<'a>,
    ) {
        if let Some(value) = value {
            self.visit(at.with(value), position, name);
            if let ExprKind::Module(path) = &value.kind {
                self.names.imports.push(Import { name: Some(name.to_owned()), path: path.clone() });
            }
        }
        // `import a.b` and `import a.c` both declare `a`, and agree about it.
        let is_imported = |value: &Expr| matches!(&value.kind, ExprKind::Module(path) if *path == [name]);
        if !(value.is_some_and(is_imported) && self.names.scopes[position.scope].names.contains_key(name)) {
            self.bind(
                name,
                Binding {
                    value: value.map(|value| at.with(value)),
                    declaration: at.span(),
                    ..Binding::default()
                },
                position,
            );
        }
    }

    fn assign(
        &mut self,
        at: Placed<'a>,
        target: &'a Expr,
        value: Option<&'a Expr>,
        position: WalkPosition<'a>,
    ) {
        let target_at = at.with(target);
        let mut label = self.label_of(target_at);
        match (&target.kind, value) {
            (ExprKind::Name, Some(_)) if self.assignment_declares => {
                return self.declare(at, label, value, position);
            }
            (ExprKind::Name, _) => self.uses.push((target_at.span(), position, Usage::Reassign)),
            (ExprKind::Index(map, key), Some(value)) => {
                self.names.sites.push(Site {
                    placed: at,
                    label: self.label_of(at.with(map)),
                    passed_to: None,
                });
                self.visit(at.with(key), position, "");
                let put =
                    Put { span: at.span(), key: at.with(key), value: at.with(value), is_certain: false };
                match map.kind {
                    ExprKind::Name => self.uses.push((at.with(map).span(), position, Usage::Put(put))),
                    _ => self.taint(target_at, position),
                }
            }
            (ExprKind::Other(parts) | ExprKind::List(parts), _) => {
                label = "";
                for part in parts {
                    self.assign(at, part, None, position);
                }
            }
            _ => self.taint(target_at, position),
        }
        if let Some(value) = value {
            self.visit(at.with(value), position, label);
        }
    }
}
