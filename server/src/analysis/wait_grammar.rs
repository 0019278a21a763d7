//! What differs between the tools that wait.

use super::Advice;
use crate::catalog::Type;
use crate::model::jsonpath::string_literal;
use crate::model::{Node, Verdict, WaitPart};

/// How one tool reads a wait, and what it does with a wrong one.
pub trait WaitGrammar {
    /// Each expression of a value. `None` past the limits.
    fn read(&self, value: &str) -> Option<Vec<(WaitPart, Verdict)>>;

    /// The expression that holds `cursor` in a half-typed value, and the cursor's offset in it.
    fn part_at(&self, value: &str, cursor: usize) -> Option<(WaitPart, usize)> {
        Some((WaitPart::whole(value), cursor))
    }

    /// Whether any release that may be in use parses `expression`.
    fn may_accept(&self, expression: &str) -> bool {
        matches!(self.read(expression).as_deref(), Some([(_, Verdict::Sound(_))]))
    }

    /// Whether the release in use is known to be too old for `expression`.
    fn is_too_old_for(&self, _expression: &str) -> bool {
        false
    }

    /// How to have the tool's own check of readiness run in place of a wait, if it has one for the kind. `value` is
    /// given where it spells that wait alone.
    fn own_check(&self, _value: Option<&Node>) -> Option<Advice> {
        None
    }

    /// Whether writing a wait turns off a check that the tool makes by default.
    fn replaces_built_in_wait(&self) -> bool {
        false
    }

    /// Whether every release that may be in use has `&&`, `||` and `$` in filters.
    fn has_logical_filters(&self) -> bool {
        false
    }

    /// The step to a field.
    fn member(&self, name: &str) -> String;

    /// What it can wait for besides expressions, each with words that complete "Wait until".
    fn events(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// A string in a filter.
    fn quoted(&self, text: &str) -> String {
        string_literal(text)
    }

    /// Whether a path that selects several nodes is an error. If not, the first is compared with the value.
    fn fails_on_several(&self) -> bool {
        false
    }

    /// What stands before the bracket of an index.
    fn before_index(&self) -> &'static str {
        ""
    }

    /// What happens when a wait never holds.
    fn when_unmet(&self) -> &'static str;

    /// What happens when a wait is rejected.
    fn when_rejected(&self) -> &'static str;

    /// The release in use, if another would read `expression` differently.
    fn deciding_release(&self, _expression: &str) -> Option<String> {
        None
    }

    /// What the value that it reads holds.
    fn form(&self) -> WaitForm {
        WaitForm::Expressions
    }

    /// Whether a condition's type and status match in any case.
    fn ignores_case(&self) -> bool;

    /// The only type of node that it can compare, if it does not compare them as text.
    fn compared_type(&self) -> Option<Type> {
        None
    }

    /// Whether a field must equal the value. If not, the tool checks values itself.
    fn compares_exactly(&self) -> bool {
        true
    }

    /// Whether the value may be met by a field that is not set yet.
    fn may_hold_while_unset(&self) -> bool {
        false
    }

    /// Markdown on how the value is compared, where that is not plain.
    fn comparison(&self) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WaitForm {
    /// Whole expressions, such as `condition=Ready`.
    Expressions,
    /// Only a condition's type. Its status has a key of its own.
    ConditionType,
    /// Only a path with dots. Its value has a key of its own.
    Path,
}
