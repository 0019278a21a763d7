//! Records which declaration each name refers to, and what else happens to the name.

mod changes;
mod usage;
mod uses;
mod walk;

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

pub use changes::ImportChanges;
pub use uses::NameUses;

use super::{Constant, Expr, ExprKind, ModulePath};
use crate::text::{Nested, Span};

/// The functions that make a string of a number, unless the file declares something of that name.
const CONVERSIONS: [&str; 2] = ["str", "String"];

/// An expression, and the offset that its spans count from.
#[derive(Clone, Copy)]
pub struct PlacedExpr<'a> {
    pub expr: &'a Expr,
    pub base: usize,
}

impl<'a> PlacedExpr<'a> {
    pub fn span(self) -> Span {
        self.expr.span.shifted(self.base)
    }

    pub fn with(self, expr: &'a Expr) -> Self {
        Self { expr, ..self }
    }
}

pub struct Import {
    /// The local name. This is `None` for an import that makes every name in the module visible.
    pub name: Option<String>,
    pub path: Vec<String>,
}

impl Import {
    pub fn of<'a>(imports: &'a [Self], path: &[&str]) -> Option<&'a Self> {
        imports.iter().find(|import| import.path == path)
    }
}

/// A write of `map[key] = value`. A write without a key adds the entries of `value`.
#[derive(Clone, Copy)]
pub struct Put<'a> {
    pub span: Span,
    pub key: Option<PlacedExpr<'a>>,
    pub value: PlacedExpr<'a>,
    pub is_certain: bool,
    /// The write leaves an existing entry as it is.
    pub is_default: bool,
}

/// An update gives a declared name another value, or appends to its list.
pub struct Update<'a> {
    /// This is the call that appends, or the new value if that is the old value with more entries or items. Any other
    /// value is not followed.
    pub value: Option<PlacedExpr<'a>>,
    /// The offset from which the new value holds.
    pub offset: usize,
    pub block: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Variable,
    /// A function's parameter, with its position.
    Parameter(usize),
    /// A member of a class, which is set where it is declared or once elsewhere.
    Field,
    /// A field that is set only on some paths, or a member of a variable that other code may set too.
    UnsureField,
    /// A class, with the index of its scope.
    Class(usize),
}

#[derive(Default)]
pub struct Binding<'a> {
    pub name: &'a str,
    pub role: Role,
    /// The first value that the name is given.
    pub value: Option<PlacedExpr<'a>>,
    pub updates: Vec<Update<'a>>,
    pub puts: Vec<Put<'a>>,
    /// The value's contents may change in ways that are not followed.
    pub may_be_mutated: bool,
    /// The map gets an entry after it has been used, so its uses see different maps.
    pub changes_after_use: bool,
    /// The value's parts are looked at one by one, as the rows of a table are.
    pub is_inspected: bool,
    /// The field is set outside its declaration, or is read through its object.
    pub is_indirect: bool,
    /// The name stands after a `&` somewhere.
    pub is_pointed_at: bool,
    /// The name is a member of a class.
    pub is_member: bool,
    /// Has an item for each use of the name. A use that is an entry's value has that entry's key.
    pub uses: Vec<Option<&'a str>>,
    /// The functions that the value is passed to, whole or inside an argument.
    pub passed_to: Vec<PlacedExpr<'a>>,
    pub declaration: Span,
    /// The offset of the function that the name is local to.
    pub function: Option<usize>,
    /// The offset of the function that gives a field its value.
    pub set_in: Option<usize>,
    /// The name's scope is neither the file nor a class, so no other file can reach it.
    pub is_local: bool,
    block: usize,
}

impl<'a> Binding<'a> {
    /// Returns the name's value, if the name is never given another.
    pub fn only_value(&self) -> Option<PlacedExpr<'a>> {
        self.value.filter(|_| self.updates.is_empty())
    }
}

/// A call, a map, a write or a `return`. These are the places where a tool looks for resources and settings.
pub struct Site<'a> {
    pub placed: PlacedExpr<'a>,
    pub label: &'a str,
    /// The function that gets this expression as an argument, or inside an argument.
    pub passed_to: Option<PlacedExpr<'a>>,
    block: usize,
    /// This holds the offset of the enclosing function, and that function's outermost block.
    function: Option<(usize, usize)>,
}

/// Says what a use of a name refers to.
#[derive(Clone, Copy)]
pub enum Referent {
    /// Holds the index of the binding, and the block that the use is in.
    Binding(usize, usize),
    /// This file does not declare the name.
    Undeclared,
}

#[derive(Default)]
pub struct Bindings<'a> {
    pub bindings: Vec<Binding<'a>>,
    pub sites: Vec<Site<'a>>,
    pub imports: Vec<Import>,
    /// The modules whose every name is visible.
    pub wildcard_imports: Vec<&'a ModulePath>,
    /// The exported values by name. The value is `None` if the file exports its own declaration of that name.
    pub exports: HashMap<&'a str, Option<PlacedExpr<'a>>>,
    pub exported_whole: Vec<PlacedExpr<'a>>,
    /// The expressions that each function returns, by the function's offset.
    pub results: HashMap<usize, Vec<PlacedExpr<'a>>>,
    /// Each read of a member, as the object and the span of the member's name.
    pub member_reads: Vec<(PlacedExpr<'a>, Span)>,
    /// The members and undeclared names that are assigned to. Which object or file they belong to is not known.
    pub assigned_outside: HashSet<&'a str>,
    /// The members and undeclared names whose contents may be changed.
    pub mutated_outside: HashSet<&'a str>,
    /// The file declares a `str` or a `String` of its own.
    pub hides_conversions: bool,
    /// Counts the classes that give a value to a member of each name.
    pub member_values: HashMap<&'a str, usize>,
    /// This answer and the next take a search of the whole text, so each is worked out when it is first needed.
    pub has_abstract_class: OnceLock<bool>,
    pub extends_own_class: OnceLock<bool>,
    /// The bindings whose values are map literals.
    maps: OnceLock<Nested<usize>>,
    /// The calls that stand outside every branch of their function, by the function's offset.
    outermost_calls: HashMap<usize, Vec<PlacedExpr<'a>>>,
    scopes: Vec<NameScope<'a>>,
    /// The block around each block. A block is a run of code that executes together.
    outer_blocks: Vec<Option<usize>>,
    /// The bindings of the members that are set on a variable, by the variable's binding and the member's name.
    variable_members: HashMap<(usize, &'a str), usize>,
    /// The meaning of each use of a name or of a member's name, by its offset.
    referents: HashMap<usize, Referent>,
}

#[derive(Default)]
struct NameScope<'a> {
    parent: Option<usize>,
    is_class: bool,
    names: HashMap<&'a str, usize>,
}

impl<'a> Bindings<'a> {
    /// Adds the modules that other files make visible here, unless this file does so itself.
    pub fn add_implicit_imports(&mut self, imports: impl Iterator<Item = Import>) {
        for implicit in imports {
            if !self.imports.iter().any(|own| own.name.is_none() && own.path == implicit.path) {
                self.imports.push(implicit);
            }
        }
    }

    /// Returns what a name refers to, or a member that is declared or set in this file.
    pub fn referent(&self, at: PlacedExpr) -> Option<Referent> {
        let offset = match &at.expr.kind {
            ExprKind::Name => at.span().start,
            ExprKind::Member(_, name) => name.start + at.base,
            _ => return None,
        };
        self.referent_at(offset)
    }

    pub fn referent_at(&self, offset: usize) -> Option<Referent> {
        self.referents.get(&offset).copied()
    }

    pub fn binding_of(&self, at: PlacedExpr) -> Option<usize> {
        if let Referent::Binding(index, _) = self.referent(at)? { Some(index) } else { None }
    }

    /// Tells whether the block `inner` runs only as a part of the block `outer`.
    pub fn is_inside(&self, inner: usize, outer: usize) -> bool {
        std::iter::successors(Some(inner), |&block| self.outer_blocks[block]).any(|block| block == outer)
    }

    /// Returns the blocks between a site and its function, outermost first. Each may run any number of times.
    pub fn branches_around(&self, site: &Site) -> Vec<usize> {
        let outermost = site.function.map_or(0, |(_, block)| block);
        let blocks = std::iter::successors(Some(site.block), |&block| self.outer_blocks[block]);
        let mut branches: Vec<_> = blocks.take_while(|&block| block != outermost).collect();
        branches.reverse();
        branches
    }

    pub fn outermost_calls_in(&self, function: usize) -> &[PlacedExpr<'a>] {
        self.outermost_calls.get(&function).map_or(&[], Vec::as_slice)
    }

    /// Returns the literals whose parts the program looks at one by one, as it would in a table.
    pub fn inspected_literals(&self) -> HashSet<Span> {
        self.bindings
            .iter()
            .filter(|binding| binding.is_inspected)
            .filter_map(|binding| Some(binding.only_value()?.span()))
            .collect()
    }

    pub fn constants(&self) -> Nested<Constant> {
        let each = self.bindings.iter().filter_map(|binding| {
            let value = binding.value?;
            let is_written_out = !matches!(
                value.expr.kind,
                ExprKind::Call(..) | ExprKind::Function(_) | ExprKind::Other(_) | ExprKind::Module(_)
            );
            is_written_out
                .then(|| (value.span(), Constant { name: binding.name.to_owned(), value: value.span() }))
        });
        each.collect()
    }

    /// Returns the functions that a literal is passed to, directly or through a variable.
    pub fn receivers(&self, site: &Site<'a>) -> Vec<PlacedExpr<'a>> {
        let maps = self.maps.get_or_init(|| {
            let values =
                self.bindings.iter().enumerate().filter_map(|(index, one)| Some((index, one.value?)));
            let maps = values.filter(|(_, value)| matches!(value.expr.kind, ExprKind::Map(_)));
            maps.map(|(index, map)| (map.span(), index)).collect()
        });
        let holders = maps.around(site.placed.span()).map(|&index| &self.bindings[index]);
        holders.flat_map(|binding| binding.passed_to.iter().copied()).chain(site.passed_to).collect()
    }

    /// Returns the binding of a name at the file's top level.
    pub fn global(&self, name: &str) -> Option<usize> {
        self.scopes[0].names.get(name).copied()
    }

    /// Returns the members of the class that `binding` names.
    pub fn members(&self, binding: &Binding) -> Option<&HashMap<&'a str, usize>> {
        if let Role::Class(scope) = binding.role { Some(&self.scopes[scope].names) } else { None }
    }
}
