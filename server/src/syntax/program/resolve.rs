//! Follows a name through imports, re-exports and classes to its declaration.

use std::path::Path;

use super::bindings::{Binding, Referent};
use super::modules::{Imported, Module};
use super::{Bindings, Expr, ExprKind, MapItem, ModulePath, Modules, PlacedExpr};
use crate::text::{Span, SpanFile, word_at};

/// One file of a program, with its names resolved.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub path: &'a Path,
    pub source: &'a str,
    pub names: &'a Bindings<'a>,
    pub comments: &'a [Span],
    pub file: SpanFile,
}

/// An expression in any file, and the call of a helper for which it is evaluated.
#[derive(Clone, Copy)]
pub struct ExprInFile<'a> {
    pub unit: Unit<'a>,
    pub placed: PlacedExpr<'a>,
    pub frame: Option<usize>,
}

impl<'a> Unit<'a> {
    /// Treats `module` as the file that is being checked.
    pub fn own(path: &'a Path, module: &'a Module) -> Self {
        Self {
            path,
            source: module.source(),
            names: module.names(),
            comments: module.comments(),
            file: SpanFile::Own,
        }
    }

    pub fn of(imported: &'a Imported) -> Self {
        Self { file: imported.number, ..Self::own(imported.file.path(), &imported.module) }
    }

    /// Tells whether this is the file that is being checked.
    pub fn is_own(self) -> bool {
        self.file == SpanFile::Own
    }

    pub fn at(self, placed: PlacedExpr<'a>) -> ExprInFile<'a> {
        ExprInFile { unit: self, placed, frame: None }
    }

    pub fn binding(self, index: usize) -> &'a Binding<'a> {
        &self.names.bindings[index]
    }
}

impl<'a> ExprInFile<'a> {
    pub fn kind(self) -> &'a ExprKind {
        &self.placed.expr.kind
    }

    pub fn span(self) -> Span {
        self.placed.span().in_file(self.unit.file)
    }

    pub fn with(self, expr: &'a Expr) -> Self {
        Self { placed: self.placed.with(expr), ..self }
    }

    /// Returns the text at `span`, which counts from the start of the expression's statement.
    pub fn text(self, span: Span) -> &'a str {
        &self.unit.source[span.shifted(self.placed.base)]
    }

    pub fn import_path(self) -> Option<ImportPath> {
        self.unit.names.import_path(self.unit.source, self.placed)
    }
}

impl<'a> Bindings<'a> {
    /// Returns the full path of an imported name, through any constants that stand for it.
    pub fn import_path(&self, source: &str, mut at: PlacedExpr<'a>) -> Option<ImportPath> {
        const MOST_STEPS: usize = 32;
        let mut members = Vec::new();
        for _ in 0..MOST_STEPS {
            let (mut parts, is_declared) = match (&at.expr.kind, self.binding_of(at)) {
                (ExprKind::Module(path), _) => (path.parts(), true),
                (ExprKind::Name, None) => (vec![source[at.span()].to_owned()], false),
                (ExprKind::Name, Some(index)) => {
                    at = self.bindings[index].only_value()?;
                    continue;
                }
                (ExprKind::Member(object, name), _) => {
                    members.push(source[name.shifted(at.base)].to_owned());
                    at = at.with(object);
                    continue;
                }
                _ => return None,
            };
            parts.extend(members.into_iter().rev());
            return Some(ImportPath { parts, is_declared });
        }
        None
    }
}

pub struct ImportPath {
    pub parts: Vec<String>,
    /// The path starts with a name that the file imports. If not, the path is fully qualified, or comes from a module
    /// that was imported whole.
    pub is_declared: bool,
}

#[derive(Clone)]
pub enum Resolved<'a> {
    Binding(Unit<'a>, usize),
    /// A value that a module exports without declaring it.
    Value(ExprInFile<'a>),
    /// A module, by its path as the given file spells it.
    Module(Unit<'a>, Vec<String>),
}

/// Resolves one name. It gives up after a number of steps, which ends any cycle.
pub struct Resolver<'a> {
    modules: &'a Modules,
    own: Unit<'a>,
    steps_left: usize,
    /// The lookups that are in progress, each as a file and a name.
    pending: Vec<(SpanFile, String)>,
    /// A file that the name passed through may change the contents of the result.
    pub may_be_mutated: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(modules: &'a Modules, own: Unit<'a>) -> Self {
        Self { modules, own, steps_left: 256, pending: Vec::new(), may_be_mutated: false }
    }

    pub fn target(&mut self, at: ExprInFile<'a>) -> Option<Resolved<'a>> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        match (at.kind(), at.unit.names.referent(at.placed)) {
            (ExprKind::Name, Some(Referent::Undeclared)) => {
                self.undeclared(at.unit, at.text(at.placed.expr.span))
            }
            (_, Some(Referent::Binding(index, _))) => Some(Resolved::Binding(at.unit, index)),
            (ExprKind::Member(object, name), _) => {
                let object = self.target(at.with(object))?;
                self.member(&object, at.text(*name), at.unit)
            }
            (ExprKind::Module(path), _) => self.imported(at.unit, path),
            _ => None,
        }
    }

    /// Resolves the name at `offset`, with as many of the members after it as are declared.
    pub fn named_at(&mut self, unit: Unit<'a>, offset: usize) -> Option<Resolved<'a>> {
        let name = word_at(unit.source, offset);
        let mut target = match unit.names.referent_at(offset)? {
            Referent::Binding(index, _) => Resolved::Binding(unit, index),
            Referent::Undeclared => self.undeclared(unit, name)?,
        };
        let mut rest = &unit.source[offset + name.len()..];
        while let Some(after) = rest.strip_prefix('.').or(rest.strip_prefix("::")) {
            let member = word_at(after, 0);
            let Some(inner) = self.member(&target, member, unit) else { break };
            (target, rest) = (inner, &after[member.len()..]);
        }
        Some(self.original(&target))
    }

    /// Follows `target` past every name that is only an alias of another.
    pub fn original(&mut self, target: &Resolved<'a>) -> Resolved<'a> {
        let alias = match *target {
            Resolved::Binding(unit, index) => unit.binding(index).only_value().map(|value| unit.at(value)),
            Resolved::Value(at) => Some(at),
            Resolved::Module(..) => None,
        };
        match alias.and_then(|alias| self.target(alias)) {
            Some(next) => self.original(&next),
            None => target.clone(),
        }
    }

    fn imported(&mut self, unit: Unit<'a>, path: &ModulePath) -> Option<Resolved<'a>> {
        let mut members = path.members.iter();
        members.try_fold(Resolved::Module(unit, path.module.clone()), |outer, name| {
            self.member(&outer, name, unit)
        })
    }

    fn undeclared(&mut self, unit: Unit<'a>, name: &str) -> Option<Resolved<'a>> {
        let nearby = self.member(&Resolved::Module(unit, Vec::new()), name, unit);
        if matches!(nearby, Some(Resolved::Binding(..))) {
            nearby
        } else {
            self.in_wildcard_imports(unit, name).or(nearby)
        }
    }

    fn in_wildcard_imports(&mut self, unit: Unit<'a>, name: &str) -> Option<Resolved<'a>> {
        unit.names.wildcard_imports.iter().rev().find_map(|path| {
            let whole = self.imported(unit, path)?;
            self.member(&whole, name, unit).filter(|found| !matches!(found, Resolved::Module(..)))
        })
    }

    /// Resolves a member of a class or a module. Returns `None` if `user` or the checked file may give it another
    /// value.
    fn member(&mut self, outer: &Resolved<'a>, name: &str, user: Unit<'a>) -> Option<Resolved<'a>> {
        let found = match self.original(outer) {
            Resolved::Binding(unit, class) => {
                Resolved::Binding(unit, *unit.names.members(unit.binding(class))?.get(name)?)
            }
            Resolved::Module(unit, path) => self.in_module(unit, &path, name).or_else(|| {
                let inner = Resolved::Module(unit, [&path[..], &[name.to_owned()]].concat());
                self.modules.reader.grammar.scoping().has_nested_modules.then_some(inner)
            })?,
            Resolved::Value(_) => return None,
        };
        (self.is_left_alone(user, name) && self.is_left_alone(self.own, name)).then_some(found)
    }

    fn is_left_alone(&mut self, unit: Unit, name: &str) -> bool {
        self.may_be_mutated |= unit.names.mutated_outside.contains(name);
        !unit.names.assigned_outside.contains(name)
    }

    /// Resolves `name` in a module. Returns `None` unless exactly one of the module's files declares the name.
    fn in_module(&mut self, from: Unit<'a>, path: &[String], name: &str) -> Option<Resolved<'a>> {
        let mut found = Vec::new();
        for file in &*self.modules.files_declaring(from.path, from.source, path, name) {
            let unit = self.unit(file)?;
            self.is_left_alone(unit, name).then_some(())?;
            let looked_into = (unit.file, name.to_owned());
            if !self.pending.contains(&looked_into) {
                self.pending.push(looked_into);
                found.extend(self.exported(unit, name));
                self.pending.pop();
            }
        }
        found.pop().filter(|_| found.is_empty())
    }

    fn unit(&self, path: &Path) -> Option<Unit<'a>> {
        if path == self.own.path {
            return Some(self.own);
        }
        self.modules.import(path).map(Unit::of)
    }

    fn exported(&mut self, unit: Unit<'a>, name: &str) -> Option<Resolved<'a>> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let scoping = self.modules.reader.grammar.scoping();
        match unit.names.exports.get(name) {
            Some(Some(value)) => return Some(Resolved::Value(unit.at(*value))),
            None if scoping.lists_exports => {
                return unit.names.exported_whole.iter().find_map(|whole| self.entry(unit.at(*whole), name));
            }
            _ => {}
        }
        let Some(index) = unit.names.global(name) else {
            return scoping.exports_imports.then(|| self.in_wildcard_imports(unit, name))?;
        };
        match unit.binding(index).only_value().map(|value| &value.expr.kind) {
            Some(ExprKind::Module(_)) if !scoping.exports_imports && !scoping.lists_exports => None,
            // `from . import a`, in a package's own file, names the module beside it.
            Some(ExprKind::Module(path)) if path.module == ["."] && scoping.exports_imports => {
                self.imported(unit, path)
            }
            _ => Some(Resolved::Binding(unit, index)),
        }
    }

    /// Resolves `name` in a module or a map that is exported whole.
    fn entry(&mut self, whole: ExprInFile<'a>, name: &str) -> Option<Resolved<'a>> {
        let ExprKind::Map(map) = whole.kind() else {
            let module = self.target(whole)?;
            return self.member(&module, name, whole.unit);
        };
        map.items.iter().rev().find_map(|item| match item {
            MapItem::Entry { key: Expr { kind: ExprKind::Word(key), .. }, value, .. } if key == name => {
                Some(Resolved::Value(whole.with(value)))
            }
            _ => None,
        })
    }
}
