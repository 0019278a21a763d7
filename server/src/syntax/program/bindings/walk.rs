//! One pass over a program, which finds its declarations, its sites and every use of a name.

use super::usage::{Usage, Use, WalkPosition};
use super::{Binding, Bindings, CONVERSIONS, Import, NameScope, PlacedExpr, Put, Role, Site, Update};
use crate::syntax::program::parse::Statement;
use crate::syntax::program::{Expr, ExprKind, Function, MapItem, Program, Scoping};

struct BindingWalk<'a> {
    source: &'a str,
    scoping: Scoping,
    names: Bindings<'a>,
    uses: Vec<Use<'a>>,
}

impl<'a> Bindings<'a> {
    pub(in crate::syntax::program) fn of(
        source: &'a str,
        statements: &'a [Statement],
        scoping: Scoping,
    ) -> Self {
        let names = Self { scopes: vec![NameScope::default()], outer_blocks: vec![None], ..Self::default() };
        let mut walk = BindingWalk { source, scoping, names, uses: Vec::new() };
        for statement in statements {
            walk.visit(
                PlacedExpr { expr: &statement.lowered.expr, base: statement.span.start },
                WalkPosition::default(),
                "",
            );
        }
        let BindingWalk { mut names, uses, .. } = walk;
        for one in uses {
            names.record(source, one, scoping);
        }
        for binding in &names.bindings {
            names.hides_conversions |= CONVERSIONS.contains(&binding.name);
            if binding.is_member && binding.value.is_some() {
                *names.member_values.entry(binding.name).or_default() += 1;
            }
        }
        names
    }
}

impl Program {
    pub fn bindings(&self) -> Bindings<'_> {
        Bindings::of(&self.text.source, &self.statements, self.grammar.scoping())
    }
}

impl<'a> BindingWalk<'a> {
    fn all(
        &mut self,
        at: PlacedExpr<'a>,
        exprs: impl IntoIterator<Item = &'a Expr>,
        position: WalkPosition<'a>,
        label: &'a str,
    ) {
        for expr in exprs {
            self.visit(at.with(expr), position, label);
        }
    }

    fn visit(&mut self, at: PlacedExpr<'a>, position: WalkPosition<'a>, label: &'a str) {
        let read = Usage::Read(Some(label).filter(|label| !label.is_empty()));
        match &at.expr.kind {
            ExprKind::Null
            | ExprKind::Bool(_)
            | ExprKind::Number
            | ExprKind::Word(_)
            | ExprKind::This
            | ExprKind::Module(_) => {}
            ExprKind::Name => self.note(at, position, read),
            ExprKind::Text(_, holes) => self.all(at, holes.iter().map(|(_, hole)| hole), position, ""),
            ExprKind::Concat(exprs) | ExprKind::List(exprs) | ExprKind::Other(exprs) => {
                self.all(at, exprs, position, "")
            }
            ExprKind::Format(_, template, values) => {
                self.all(at, [&**template].into_iter().chain(values), position, "")
            }
            ExprKind::Either(condition, arms) => {
                self.visit(at.with(condition), WalkPosition { callee: None, ..position }, "");
                self.all(at, arms, WalkPosition { is_in_choice: true, ..position }, label);
            }
            ExprKind::Fallback(first, second) => {
                self.all(at, [&**first, second], WalkPosition { is_in_choice: true, ..position }, label)
            }
            ExprKind::Json(inner)
            | ExprKind::Stringified(inner)
            | ExprKind::Wrapped(inner)
            | ExprKind::Splat(inner) => self.visit(at.with(inner), position, ""),
            ExprKind::Applied(receiver, callback) => self.all(at, [&**receiver, callback], position, ""),
            ExprKind::Member(object, name) => {
                self.names.member_reads.push((at.with(object), name.shifted(at.base)));
                self.note(at, position, read);
                self.inspect(at.with(object), position);
            }
            ExprKind::Index(object, index) => {
                self.inspect(at.with(object), position);
                self.visit(at.with(index), position, "");
            }
            ExprKind::ImportAll(path) => {
                self.names.imports.push(Import { name: None, path: path.parts() });
                self.names.wildcard_imports.push(path);
            }
            ExprKind::Export(name, value) => {
                self.names.exports.insert(name, value.as_ref().map(|value| at.with(value)));
                self.all(at, value.as_deref(), position, "");
            }
            ExprKind::ExportAll(value) => {
                self.names.exported_whole.push(at.with(value));
                self.visit(at.with(value), position, "");
            }
            ExprKind::Map(map) => {
                self.add_site(at, label, position);
                for item in &map.items {
                    self.item(at, item, position, label);
                }
            }
            ExprKind::Call(callee, arguments) => self.call(at, callee, arguments, position),
            ExprKind::Function(function) => self.function(at, function, position),
            ExprKind::Return(value) => {
                if let Some((function, _)) = position.function {
                    self.names.results.entry(function).or_default().push(at.with(value));
                }
                self.add_site(at, "", WalkPosition { callee: None, ..position });
                self.visit(at.with(value), position, "");
            }
            ExprKind::Declare(name, value) => {
                self.declare(at, name, value.as_deref(), Role::Variable, position)
            }
            ExprKind::Field(name, value) => self.declare(at, name, value.as_deref(), Role::Field, position),
            ExprKind::Assign(target, value) => self.assign(at, target, value.as_deref(), position),
            ExprKind::Default(target, value) => {
                let inner = self.new_block(position);
                self.assign(at, target, Some(value), inner);
            }
            ExprKind::Extend(target, source) => {
                let put = Put {
                    span: at.span(),
                    key: None,
                    value: at.with(source),
                    is_certain: true,
                    is_default: false,
                };
                self.put(at, at.with(target), put, position);
                self.visit(put.value, position, self.label_of(at.with(target)));
            }
            ExprKind::Branch(exprs) => {
                let inner = self.new_block(position);
                self.all(at, exprs, inner, "");
            }
            ExprKind::Scope(class, exprs) => {
                let inner = self.new_scope(position, class.is_some());
                if let Some(class) = class {
                    self.bind(
                        class,
                        Binding { role: Role::Class(inner.scope), ..Binding::default() },
                        position,
                    );
                }
                self.all(at, exprs, inner, "");
            }
        }
    }

    fn add_site(&mut self, placed: PlacedExpr<'a>, label: &'a str, position: WalkPosition<'a>) {
        let WalkPosition { callee, block, function, .. } = position;
        self.names.sites.push(Site { placed, label, passed_to: callee, block, function });
    }

    /// Records a use. Only a name, or a member of a name or of `this`, can have a binding.
    fn note(&mut self, at: PlacedExpr<'a>, position: WalkPosition<'a>, usage: Usage<'a>) {
        match &at.expr.kind {
            ExprKind::Name => self.uses.push(Use { at, position, usage }),
            ExprKind::Member(object, _) if matches!(object.kind, ExprKind::Name | ExprKind::This) => {
                self.uses.push(Use { at, position, usage })
            }
            _ => {}
        }
    }

    fn inspect(&mut self, object: PlacedExpr<'a>, position: WalkPosition<'a>) {
        self.note(object, position, Usage::Inspect);
        self.visit(object, position, "");
    }

    fn new_block(&mut self, position: WalkPosition<'a>) -> WalkPosition<'a> {
        self.names.outer_blocks.push(Some(position.block));
        WalkPosition { block: self.names.outer_blocks.len() - 1, ..position }
    }

    fn new_scope(&mut self, position: WalkPosition<'a>, is_class: bool) -> WalkPosition<'a> {
        self.names.scopes.push(NameScope { parent: Some(position.scope), is_class, ..NameScope::default() });
        WalkPosition { scope: self.names.scopes.len() - 1, callee: None, ..self.new_block(position) }
    }

    fn function(&mut self, at: PlacedExpr<'a>, function: &'a Function, position: WalkPosition<'a>) {
        let mut inner = self.new_scope(position, false);
        (inner.function, inner.is_in_choice) = (Some((at.span().start, inner.block)), false);
        for (index, parameter) in function.parameters.iter().enumerate() {
            self.all(at, &parameter.default, position, &parameter.name);
            self.bind(
                &parameter.name,
                Binding {
                    role: Role::Parameter(index),
                    declaration: parameter.span.shifted(at.base),
                    ..Binding::default()
                },
                inner,
            );
        }
        self.all(at, &function.body, inner, "");
    }

    /// Returns the last name in an expression, or a key's text without its quotes.
    fn label_of(&self, at: PlacedExpr<'a>) -> &'a str {
        match &at.expr.kind {
            ExprKind::Word(word) => word,
            ExprKind::Member(_, name) => &self.source[name.shifted(at.base)],
            ExprKind::Index(_, key) => self.label_of(at.with(key)),
            ExprKind::Default(target, _) => self.label_of(at.with(target)),
            _ => self.source[at.span()].trim_matches(['"', '\'', '`']),
        }
    }

    fn item(&mut self, map: PlacedExpr<'a>, item: &'a MapItem, position: WalkPosition<'a>, label: &'a str) {
        match item {
            MapItem::Entry { key, value, .. } => {
                self.visit(map.with(key), position, "");
                self.visit(map.with(value), position, self.label_of(map.with(key)));
            }
            MapItem::Spread(inner) => self.visit(map.with(inner), position, label),
            MapItem::Positional(inner) => self.visit(map.with(inner), position, ""),
        }
    }

    /// A method may change its receiver, and a function its arguments. Constructors and the `HARMLESS` methods do not.
    fn call(
        &mut self,
        at: PlacedExpr<'a>,
        callee: &'a Expr,
        arguments: &'a [Expr],
        position: WalkPosition<'a>,
    ) {
        const HARMLESS: [&str; 8] = ["get", "items", "keys", "values", "copy", "log", "print", "len"];
        self.add_site(at, "", position);
        if let Some((function, _)) =
            position.function.filter(|&(_, block)| block == position.block && !position.is_in_choice)
        {
            self.names.outermost_calls.entry(function).or_default().push(at);
        }
        let name = self.label_of(at.with(callee));
        if let ExprKind::Member(receiver, _) = &callee.kind
            && matches!((&receiver.kind, name), (ExprKind::Name, "push" | "append" | "extend" | "Add"))
        {
            self.note(at.with(receiver), position, Usage::Append(at));
            for argument in arguments {
                self.note_mutation(at.with(argument), position);
            }
        } else if !HARMLESS.contains(&name) {
            if let ExprKind::Member(receiver, _) = &callee.kind {
                self.note_mutation(at.with(receiver), position);
            }
            let is_constructor = name.starts_with(char::is_uppercase) && arguments.len() > 1;
            if !is_constructor {
                for argument in arguments {
                    self.note_mutation(at.with(argument), position);
                }
            }
        }
        self.visit(at.with(callee), position, "");
        for argument in arguments {
            self.visit(at.with(argument), WalkPosition { callee: Some(at.with(callee)), ..position }, "");
        }
    }

    fn note_mutation(&mut self, at: PlacedExpr<'a>, position: WalkPosition<'a>) {
        self.note(at, position, Usage::Mutate);
        match &at.expr.kind {
            ExprKind::Member(object, _) | ExprKind::Index(object, _) => {
                self.note_mutation(at.with(object), position)
            }
            ExprKind::Fallback(first, _) => self.note_mutation(at.with(first), position),
            ExprKind::Map(map) => {
                for item in &map.items {
                    if let MapItem::Positional(argument) = item {
                        self.note_mutation(at.with(argument), position);
                    }
                }
            }
            _ => {}
        }
    }

    /// A name that is declared twice has no value that can be followed.
    fn bind(&mut self, name: &'a str, binding: Binding<'a>, position: WalkPosition<'a>) {
        let (next, function) = (self.names.bindings.len(), position.function.map(|(offset, _)| offset));
        let scope = &mut self.names.scopes[position.scope];
        let (index, is_member) = (*scope.names.entry(name).or_insert(next), scope.is_class);
        let is_local = !is_member && scope.parent.is_some();
        if index == next {
            self.names.bindings.push(Binding {
                name,
                block: position.block,
                function,
                is_member,
                is_local,
                ..binding
            });
        } else {
            let update = Update { value: None, offset: binding.declaration.end, block: position.block };
            self.names.bindings[index].updates.push(update);
        }
    }

    fn is_declared_here(&self, name: &str, position: WalkPosition) -> bool {
        self.names.scopes[position.scope].names.contains_key(name)
    }

    fn declare(
        &mut self,
        at: PlacedExpr<'a>,
        name: &'a str,
        value: Option<&'a Expr>,
        role: Role,
        position: WalkPosition<'a>,
    ) {
        self.all(at, value, position, name);
        if let Some(Expr { kind: ExprKind::Module(path), .. }) = value {
            self.names.imports.push(Import { name: Some(name.to_owned()), path: path.parts() });
            // `import a.b` and `import a.c` both declare `a`, and both mean the same module by it.
            if path.parts() == [name] && self.is_declared_here(name, position) {
                return;
            }
        }
        let value = value.map(|value| at.with(value));
        self.bind(name, Binding { role, value, declaration: at.span(), ..Binding::default() }, position);
    }

    fn assign(
        &mut self,
        at: PlacedExpr<'a>,
        target: &'a Expr,
        value: Option<&'a Expr>,
        position: WalkPosition<'a>,
    ) {
        let target_at = at.with(target);
        let mut label = self.label_of(target_at);
        let extends = value.is_some_and(|value| self.extends(at.with(value), label));
        let assignment = Usage::Assign(at.span(), value.map(|value| at.with(value)));
        match (&target.kind, value) {
            (ExprKind::Name, Some(_))
                if self.scoping.assignment_declares
                    && !(extends && self.is_declared_here(label, position)) =>
            {
                return self.declare(at, label, value, Role::Variable, position);
            }
            (ExprKind::Name, _) if extends || self.names_field(label, position) => {
                self.note(target_at, position, assignment)
            }
            (ExprKind::Name, _) => self.note(target_at, position, Usage::Assign(at.span(), None)),
            (ExprKind::Index(map, key), Some(value)) => {
                self.visit(at.with(key), position, "");
                let put = Put {
                    span: at.span(),
                    key: Some(at.with(key)),
                    value: at.with(value),
                    is_certain: true,
                    is_default: matches!(at.expr.kind, ExprKind::Default(..)),
                };
                self.put(at, at.with(map), put, position);
            }
            (ExprKind::Member(object, _), _) => {
                self.add_site(at, label, WalkPosition { callee: None, ..position });
                self.note(target_at, position, assignment);
                self.change_inside(at.with(object), position);
            }
            (ExprKind::Other(parts) | ExprKind::List(parts), _) => {
                label = "";
                for part in parts {
                    self.assign(at, part, None, position);
                }
            }
            _ => self.note_mutation(target_at, position),
        }
        self.all(at, value, position, label);
    }

    /// Tells whether a bare `name` is a field, in a language whose methods see the fields of their class.
    fn names_field(&self, name: &str, position: WalkPosition) -> bool {
        let scopes = std::iter::successors(Some(&self.names.scopes[position.scope]), |scope| {
            Some(&self.names.scopes[scope.parent?])
        });
        let mut declared = scopes.filter_map(|scope| scope.names.get(name));
        self.scoping.sees_members
            && declared.next().is_some_and(|&index| self.names.bindings[index].role == Role::Field)
    }

    fn put(&mut self, write: PlacedExpr<'a>, map: PlacedExpr<'a>, put: Put<'a>, position: WalkPosition<'a>) {
        self.add_site(write, self.label_of(map), WalkPosition { callee: None, ..position });
        self.note(map, position, Usage::Put(put));
        match &map.expr.kind {
            ExprKind::Name => {}
            ExprKind::Member(object, _) => self.change_inside(map.with(object), position),
            _ => self.change_inside(map, position),
        }
    }

    /// Records a write into `object`. The object may itself be a write, as a call of `setdefault` is.
    fn change_inside(&mut self, object: PlacedExpr<'a>, position: WalkPosition<'a>) {
        match &object.expr.kind {
            ExprKind::Default(..) | ExprKind::Call(..) => self.visit(object, position, ""),
            _ => self.note_mutation(object, position),
        }
    }

    /// Tells whether `value` is the value of `name` with more entries or items.
    fn extends(&self, value: PlacedExpr<'a>, name: &str) -> bool {
        let is_or_extends = |inner: &'a Expr| {
            let inner = value.with(inner);
            (matches!(inner.expr.kind, ExprKind::Name) && self.source[inner.span()] == *name)
                || self.extends(inner, name)
        };
        match &value.expr.kind {
            ExprKind::Map(map) => {
                map.items.iter().any(|item| matches!(item, MapItem::Spread(inner) if is_or_extends(inner)))
            }
            ExprKind::List(items) => {
                matches!(items.first(), Some(Expr { kind: ExprKind::Splat(inner), .. }) if is_or_extends(inner))
            }
            _ => false,
        }
    }
}
