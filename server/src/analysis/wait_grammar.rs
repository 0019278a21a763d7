//! Each tool that waits implements [`WaitGrammar`].

use super::Advice;
use crate::catalog::Type;
use crate::model::cel::Dialect;
use crate::model::jsonpath::string_literal;
use crate::model::{Node, Verdict, WaitPart};

/// Says how one tool reads a wait, and what the tool does with a wrong wait.
pub trait WaitGrammar {
    /// Reads each expression of a value. Returns `None` if the value is past the limits.
    fn read(&self, value: &str) -> Option<Vec<(WaitPart, Verdict)>>;

    /// Returns the expression that holds `cursor` in a half-typed value, and the cursor's offset in that expression.
    fn part_at(&self, value: &str, cursor: usize) -> Option<(WaitPart, usize)> {
        Some((WaitPart::whole(value), cursor))
    }

    /// Tells whether any release that may be in use parses `expression`.
    fn may_accept(&self, expression: &str) -> bool {
        matches!(self.read(expression).as_deref(), Some([(_, Verdict::Sound(_))]))
    }

    /// Tells whether the release in use is known to be too old for `expression`.
    fn is_too_old_for(&self, _expression: &str) -> bool {
        false
    }

    /// Advises how to run the tool's own readiness check in place of a wait, if the tool has one for the kind. `value`
    /// is given if it holds that wait and no other.
    fn own_check(&self, _value: Option<&Node>) -> Option<Advice> {
        None
    }

    /// Tells whether writing a wait turns off a check that the tool makes by default.
    fn replaces_built_in_wait(&self) -> bool {
        false
    }

    /// Tells whether every release that may be in use has `&&`, `||` and `$` in filters.
    fn has_logical_filters(&self) -> bool {
        false
    }

    /// Spells the step of a path that selects the field `name`.
    fn member(&self, name: &str) -> String;

    /// Lists the events that the tool can wait for besides expressions, each with words that complete "Wait until".
    fn events(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Spells `text` as a string in a filter.
    fn quoted(&self, text: &str) -> String {
        string_literal(text)
    }

    /// Tells whether a path that selects several nodes is an error. If not, the first node is compared with the value.
    fn fails_on_several(&self) -> bool {
        false
    }

    /// Returns the text that a path has before the bracket of an index.
    fn before_index(&self) -> &'static str {
        ""
    }

    /// Says what happens when a wait never holds, as a clause of a message.
    fn when_unmet(&self) -> &'static str;

    /// Says what happens when the tool rejects a wait, as the start of a message.
    fn when_rejected(&self) -> &'static str;

    /// Names the release in use, if another release would read `expression` differently.
    fn deciding_release(&self, _expression: &str) -> Option<String> {
        None
    }

    /// Says how much of a wait is written in the value that this grammar reads.
    fn form(&self) -> WaitForm {
        WaitForm::Expressions
    }

    /// Tells whether the tool ignores case in a condition's type and status.
    fn ignores_case(&self) -> bool;

    /// Returns the only type of field that the tool can compare, or `None` if the tool compares fields as text.
    fn compared_type(&self) -> Option<Type> {
        None
    }

    /// Tells whether a field must equal the value. If not, the tool's own rules check the values.
    fn compares_exactly(&self) -> bool {
        true
    }

    /// Tells whether a field that is not set yet may match the value.
    fn may_hold_while_unset(&self) -> bool {
        false
    }

    /// Returns Markdown on how the value is compared, unless the comparison is plain equality.
    fn comparison(&self) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WaitForm {
    /// The value holds whole expressions, such as `condition=Ready`.
    Expressions,
    /// The value holds only a condition's type. The status has its own key.
    ConditionType,
    /// The value holds only a path with dots. The expected value has its own key.
    Path,
    Cel(Dialect),
}
