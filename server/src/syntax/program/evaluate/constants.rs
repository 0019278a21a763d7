//! Evaluates constants, parameters and fields, with the entries that are added to them later.

use super::{BindingVersion, ConstantValue, ProgramEvaluator, either};
use crate::limits;
use crate::model::{Map, Node, Value, ValueDefinition};
use crate::syntax::program::bindings::{Binding, Referent};
use crate::syntax::program::evaluate::replaced::{OutsideChange, may_be_overridden};
use crate::syntax::program::resolve::{ExprInFile, Resolved, Resolver, Unit};
use crate::syntax::program::{Exposure, Expr, ExprKind, Role};
use crate::syntax::values;

impl<'a> ProgramEvaluator<'a> {
    /// Evaluates a name or a member. Returns `None` if it leads to no declaration, and `Some(None)` if the
    /// declaration's value is unknown.
    pub(super) fn named(&mut self, at: ExprInFile<'a>) -> Option<Option<Node>> {
        let mut resolver = Resolver::new(self.modules, self.own);
        let node = match resolver.target(at)? {
            Resolved::Binding(unit, index) => {
                self.use_of(unit, index, at).or_else(|| self.unknown_variable(unit, index, at))
            }
            Resolved::Value(value) => {
                let definition = ValueDefinition { name: String::new(), span: value.span() };
                let node = self.follow(definition, |this| Some(this.evaluate(value)));
                node.map(|node| if node.as_computed().is_some() { self.moved_to(at, &node) } else { node })
            }
            Resolved::Module(..) => None,
        };
        Some(
            node.map(|node| if resolver.may_be_mutated { values::after_hidden_changes(&node) } else { node }),
        )
    }

    /// Evaluates the entry `name` of the map `object`.
    pub(super) fn entry(&mut self, at: ExprInFile<'a>, object: &'a Expr, name: &str) -> Option<Node> {
        let has_other_uses = root_binding(at).is_none_or(|root| root.uses.len() > 1);
        let whole = self.evaluate(at.with(object));
        if let Some(computed) = whole.as_computed() {
            let formula =
                self.formula_of_field(at.with(object), name).unwrap_or_else(|| computed.formula.member(name));
            return Some(self.unknown(at, None, formula));
        }
        let node = whole.lookup(&[name]).node()?.clone();
        if needs_its_type(&node) {
            return Some(Node::new(at.span(), node.value));
        }
        if has_other_uses {
            self.pinned.extend(node.alternatives().iter().map(|node| node.span));
        }
        Some(node)
    }

    pub(super) fn use_of(&mut self, unit: Unit<'a>, index: usize, used: ExprInFile<'a>) -> Option<Node> {
        let binding = unit.binding(index);
        let version = self.version_at(unit, index, used)?;
        let is_set_outside =
            binding.role == Role::Field && unit.names.assigned_outside.contains(binding.name);
        if is_set_outside || may_be_overridden(unit, index) {
            return None;
        }
        let is_elsewhere = unit.file != used.unit.file;
        let node = if is_elsewhere || binding.is_indirect {
            let definition = ValueDefinition {
                name: binding.name.to_owned(),
                span: binding.declaration.in_file(unit.file),
            };
            self.follow(definition, |this| this.constant(unit, version))?
        } else {
            self.constant(unit, version)?
        };
        if (is_elsewhere || binding.value.is_none())
            && node.as_computed().is_some_and(|computed| computed.ending.is_none())
        {
            return Some(self.moved_to(used, &node));
        }
        // A use that the binding has not counted may be one of several.
        if !is_elsewhere && used.unit.names.binding_of(used.placed).is_none() {
            self.shared.push(node.span);
            self.pinned.push(node.span);
        }
        let is_shown_here =
            needs_its_type(&node) && (is_elsewhere || self.must_keep_its_type(unit, binding, used));
        Some(if is_shown_here { Node::new(used.span(), node.value) } else { node })
    }

    /// Returns the version of a binding that the expression `used` reads.
    fn version_at(&self, unit: Unit, index: usize, used: ExprInFile) -> Option<BindingVersion> {
        let binding = unit.binding(index);
        let frame = self.frame_of(unit, binding, used);
        let first = BindingVersion { file: unit.file, binding: index, frame, updates: 0, block: 0 };
        if binding.updates.is_empty() {
            return Some(first);
        }
        let Referent::Binding(_, block) = used.unit.names.referent(used.placed)? else { return None };
        let offset = used.placed.span().start;
        Some(BindingVersion {
            updates: binding.updates.partition_point(|update| update.offset <= offset),
            block,
            ..first
        })
    }

    /// Tells whether another use, or the declaration, may need the value to keep its type. Such a value is reported and
    /// fixed where it is `used`.
    fn must_keep_its_type(&self, unit: Unit, binding: &Binding, used: ExprInFile) -> bool {
        binding.value.is_some_and(|value| {
            !matches!(used.kind(), ExprKind::Name)
                || matches!(value.expr.kind, ExprKind::Module(_) | ExprKind::Member(..) | ExprKind::Index(..))
                || !unit.is_own()
                || binding.uses.len() > 1
                || self.program.has_written_type(value.span())
                || self.program.exposure_of(binding.name, value.span()) == Exposure::Exported
        })
    }

    fn constant(&mut self, unit: Unit<'a>, version: BindingVersion) -> Option<Node> {
        if let std::collections::hash_map::Entry::Vacant(slot) = self.constants.entry(version) {
            slot.insert(None);
            let before = (self.built + self.expanded, self.followed);
            let node = self.definition(unit, version)?;
            let own = self.built + self.expanded - before.0 + node.text().map_or(0, |text| text.len() / 16);
            self.constants
                .insert(version, Some(ConstantValue { node, sizes: (own, self.followed - before.1) }));
        }
        let ConstantValue { node, sizes: (own, followed) } = self.constants[&version].clone()?;
        self.followed = self.followed.saturating_add(followed.min(limits::EXPANSION));
        let is_affordable = followed == 0 || self.followed <= limits::EXPANSION;
        self.expand(own).filter(|()| is_affordable).map(|()| node)
    }

    fn definition(&mut self, unit: Unit<'a>, version: BindingVersion) -> Option<Node> {
        let binding = unit.binding(version.binding);
        if binding.changes_after_use || !(binding.puts.is_empty() || binding.updates.is_empty()) {
            return None;
        }
        let mut node = self
            .updated(unit, version)
            .unwrap_or(Node::new(binding.declaration.in_file(unit.file), Value::Unknown));
        // An empty or zero constant often means "off", and is tested before it is used.
        let may_be_tested = !unit.is_own() || binding.uses.len() != 1;
        if matches!(node.text(), Some("" | "0")) && may_be_tested {
            return None;
        }
        if node.as_str().is_some() && self.may_be_reassigned(unit, version.binding) {
            return None;
        }
        let is_data = node.as_computed().is_none() || !binding.puts.is_empty();
        let change = if is_data { self.change_by_other_files(unit, binding) } else { None };
        if change == Some(OutsideChange::Written) {
            return None;
        }
        self.note_other_uses(binding, &node);
        if let Some(first) = binding.puts.first() {
            let mut map = Map::default();
            values::spread(&mut map, &node);
            for put in &binding.puts {
                self.put_at(ExprInFile { unit, placed: first.value, frame: version.frame }, &mut map, *put);
            }
            let is_changed =
                !matches!(node.value, Value::List(_)) && (node.as_map().is_some() || !map.entries.is_empty());
            node = is_changed.then(|| Node::map(node.span, map))?;
        }
        if binding.may_be_mutated || change.is_some() {
            node = values::after_hidden_changes(&node);
        }
        match node.value {
            Value::Unknown => None,
            Value::Computed(_) => Some(self.held_by(unit, version.binding, version.frame, node)),
            _ if binding.role == Role::UnsureField => {
                let other = Node::new(node.span.at_start(), Value::Unknown);
                Some(Node::new(node.span, either(&[node, other])))
            }
            _ => Some(node),
        }
    }

    fn note_other_uses(&mut self, binding: &Binding, node: &Node) {
        if binding.uses.len() <= 1 || matches!(node.value, Value::Computed(_) | Value::Unknown) {
            return;
        }
        self.shared.push(node.span);
        if binding.uses.iter().any(|key| key.is_none() || *key != binding.uses[0]) {
            self.pinned.extend(node.alternatives().iter().map(|node| node.span));
        }
        if binding.is_inspected {
            self.pin_entries(node.entries());
        }
    }

    pub(super) fn first_value(&mut self, unit: Unit<'a>, version: BindingVersion) -> Option<Node> {
        let binding = unit.binding(version.binding);
        match binding.role {
            Role::Parameter(position) => self.frames[version.frame?].arguments.get(position)?.clone(),
            _ => Some(self.evaluate(ExprInFile { unit, placed: binding.value?, frame: version.frame })),
        }
    }

    /// Returns the binding's first value, with the extensions that this version sees.
    fn updated(&mut self, unit: Unit<'a>, version: BindingVersion) -> Option<Node> {
        if let Some(list) = self.appended_list(unit, version) {
            return Some(list);
        }
        let binding = unit.binding(version.binding);
        let at = |placed| ExprInFile { unit, placed, frame: version.frame };
        let node = match version.updates.checked_sub(1).map(|last| &binding.updates[last]) {
            None if binding.updates.iter().any(|update| update.value.is_none()) => return None,
            None => self.first_value(unit, version)?,
            Some(update) if update.value.is_none_or(|value| !matches!(value.expr.kind, ExprKind::Map(_))) => {
                return None;
            }
            Some(update) if unit.names.is_inside(version.block, update.block) => {
                self.evaluate(at(update.value?))
            }
            Some(update) => {
                let extension = at(update.value?);
                // The update may be in a branch that excludes the branch of the read.
                if !unit.names.is_inside(update.block, version.block) || self.depends_on_arguments(extension)
                {
                    return None;
                }
                let extended = self.evaluate(extension);
                let before = self.constant(
                    unit,
                    BindingVersion { updates: version.updates - 1, block: update.block, ..version },
                );
                values::perhaps_extended(
                    &before.unwrap_or(Node::new(extended.span, Value::Unknown)),
                    &extended,
                )?
            }
        };
        // In a loop or a callback, a read may see an update that is written after it.
        let mut later = binding.updates[version.updates..].iter();
        let may_see_more = later
            .any(|update| update.block != version.block && unit.names.is_inside(version.block, update.block));
        Some(if may_see_more { values::after_hidden_changes(&node) } else { node })
    }
}

/// Returns the binding of the `a` in `a.b[c]`.
fn root_binding(at: ExprInFile<'_>) -> Option<&Binding<'_>> {
    match at.kind() {
        ExprKind::Member(object, _) | ExprKind::Index(object, _) => root_binding(at.with(object)),
        _ => Some(at.unit.binding(at.unit.names.binding_of(at.placed)?)),
    }
}

/// Tells whether a fix would have to change the value's type to a string.
fn needs_its_type(node: &Node) -> bool {
    matches!(node.value, Value::Bool(_) | Value::Number(_) | Value::List(_))
}
