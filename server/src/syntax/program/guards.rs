//! Finds the comparisons that must hold for a piece of code to run.

use std::rc::Rc;

use tree_sitter::Node;

use super::lower::{Lower, statements};
use super::{Expr, Program};
use crate::syntax::syntax_tree::{children, span};
use crate::text::Span;

/// A comparison that must hold. Its spans count from the start of the file.
pub struct Equality {
    pub subject: Expr,
    /// The subject equals one of these values.
    pub values: Vec<Expr>,
}

#[derive(Default)]
pub struct Guards {
    /// The innermost comparison comes first.
    pub equalities: Vec<Equality>,
    /// The code also depends on a test that is no such comparison.
    pub has_other_tests: bool,
    /// The function that the code is in, or else the file.
    pub function: Span,
}

/// A subject, and the values that it is compared with.
type Compared<'a> = (Node<'a>, Vec<Node<'a>>);

#[derive(Default)]
struct Conditions<'a> {
    source: &'a str,
    compared: Vec<Compared<'a>>,
    has_others: bool,
}

impl Program {
    /// Collects the guards of `code` from the branches around it, and the early exits before it, in its own function.
    pub fn guards(&self, code: Span) -> Guards {
        let mut tests = Conditions { source: &self.text.source, ..Conditions::default() };
        for node in self.around(code).take_while(|node| !is_function(*node)) {
            tests.add_guards_of(node, &self.early_exits_before(node));
        }
        let lower = Lower::new(self.grammar, self.idioms, &self.text.source, 0);
        let equality = |(subject, values): Compared| Equality {
            subject: lower.expr(subject),
            values: values.into_iter().map(|value| lower.expr(value)).collect(),
        };
        Guards {
            equalities: tests.compared.into_iter().map(equality).collect(),
            has_other_tests: tests.has_others,
            function: self
                .around(code)
                .find(|node| is_function(*node))
                .map_or(Span::of(&self.text.source), span),
        }
    }

    /// Returns the `if` statements before `node` that may leave its block, nearest first.
    fn early_exits_before<'a>(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let Some(block) = node.parent() else { return Vec::new() };
        let is_exit = |child: &Node| {
            child.kind() == "if_statement" && child.child_by_field_name("consequence").is_some_and(leaves)
        };
        let find = || -> Rc<[usize]> {
            children(block).into_iter().filter(is_exit).map(|exit| exit.start_byte()).collect()
        };
        let starts = self.early_exits.borrow_mut().entry(block.id()).or_insert_with(find).clone();
        let before = &starts[..starts.partition_point(|&start| start < node.start_byte())];
        let statement_at =
            |&start: &usize| block.child_with_descendant(block.descendant_for_byte_range(start, start + 1)?);
        before.iter().rev().filter_map(statement_at).collect()
    }
}

fn is_function(node: Node) -> bool {
    node.child_by_field_name("body").is_some()
        && ["parameters", "parameter"].iter().any(|field| node.child_by_field_name(field).is_some())
}

/// Tells whether `branch` ends by leaving the enclosing block.
fn leaves(branch: Node) -> bool {
    let last = statements(branch).map_or(Some(branch), |all| all.last().copied());
    last.is_some_and(|last| {
        ["return", "continue", "throw", "raise"].iter().any(|word| last.kind().starts_with(word))
    })
}

fn falls_through(case: Node) -> bool {
    let last = std::iter::successors(children(case).pop(), |last| {
        statements(*last).or_else(|| (last.kind() == "statement_list").then(|| children(*last)))?.pop()
    })
    .last();
    match case.kind() {
        "switch_case" | "switch_default" | "switch_section" | "switch_block_statement_group" => {
            !last.is_some_and(|last| last.kind() == "break_statement" || leaves(last))
        }
        _ => last.is_some_and(|last| last.kind() == "fallthrough_statement"),
    }
}

impl<'a> Conditions<'a> {
    fn text(&self, node: Node) -> &'a str {
        &self.source[span(node)]
    }

    fn add_guards_of(&mut self, node: Node<'a>, early_exits: &[Node<'a>]) -> Option<()> {
        for exit in early_exits {
            self.add(exit.child_by_field_name("condition")?, false);
        }
        let case = self.case_with_fallthrough(node);
        self.compared.extend(case);
        let holder = node.parent().filter(|holder| holder.kind() != "switch_expression")?;
        let condition = holder.child_by_field_name("condition").filter(|condition| *condition != node)?;
        if holder.child_by_field_name("consequence") == Some(node) {
            self.add(condition, true);
        } else {
            self.has_others = true;
        }
        None
    }

    /// Returns what the switch case `node` compares, with the values of the cases that fall through to it.
    fn case_with_fallthrough(&self, node: Node<'a>) -> Option<Compared<'a>> {
        let (subject, mut values) = self.case(node)?;
        let before = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
        for case in before.filter(|case| !case.is_extra()).take_while(|case| falls_through(*case)) {
            values.extend(self.case(case)?.1);
        }
        Some((subject, values))
    }

    /// Returns the subject of the switch that `node` is a case of, and the values that the case is for.
    fn case(&self, node: Node<'a>) -> Option<Compared<'a>> {
        let label = match node.kind() {
            "switch_case" | "expression_case" => node.child_by_field_name("value")?,
            "case_clause" | "switch_section" | "switch_block_statement_group" | "switch_rule" => {
                node.named_child(0)?
            }
            _ => return None,
        };
        let subject = std::iter::successors(node.parent(), Node::parent).take(2).find_map(|switch| {
            ["value", "subject", "condition"].iter().find_map(|field| switch.child_by_field_name(field))
        })?;
        let mut labels = children(node);
        labels.retain(|label| label.kind() == "switch_label");
        if labels.len() > 1 {
            return Some((
                subject,
                labels.into_iter().map(|label| label.named_child(0)).collect::<Option<_>>()?,
            ));
        }
        let mut values = vec![label];
        while let [only] = values[..]
            && ["pattern", "list", "label"].iter().any(|ending| only.kind().ends_with(ending))
        {
            values = children(only);
        }
        Some((subject, values))
    }

    /// Adds the comparisons that follow from `test` being true or false.
    fn add(&mut self, test: Node<'a>, holds: bool) {
        match (self.operator(test), &children(test)[..], holds) {
            ("(", &[inner], _) => self.add(inner, holds),
            ("!" | "not", &[inner], _) => self.add(inner, !holds),
            ("&&" | "and", &[left, right], true) | ("||" | "or", &[left, right], false) => {
                self.add(left, holds);
                self.add(right, holds);
            }
            _ => match self.comparison(test, holds) {
                Some(compared) => self.compared.push(compared),
                None => self.has_others = true,
            },
        }
    }

    fn operator(&self, test: Node) -> &'a str {
        test.children(&mut test.walk()).find(|part| !part.is_named()).map_or("", |part| self.text(part))
    }

    fn comparison(&self, test: Node<'a>, holds: bool) -> Option<Compared<'a>> {
        let either_way = |a: Node<'a>, b: Node<'a>| {
            Some(if a.kind().contains("string") { (b, vec![a]) } else { (a, vec![b]) })
        };
        match (self.operator(test), &children(test)[..], holds) {
            ("(", &[inner], _) => self.comparison(inner, holds),
            ("==" | "===", &[left, right], true) | ("!=" | "!==", &[left, right], false) => {
                either_way(left, right)
            }
            ("in", &[subject, list], true) | ("not in", &[subject, list], false) => {
                matches!(list.kind(), "list" | "tuple" | "set").then(|| (subject, children(list)))
            }
            ("||" | "or", &[left, right], true) | ("&&" | "and", &[left, right], false) => {
                let ((subject, first), (other, second)) =
                    (self.comparison(left, holds)?, self.comparison(right, holds)?);
                (self.text(subject) == self.text(other)).then(|| (subject, [first, second].concat()))
            }
            (_, _, true) => {
                let callee = test.child_by_field_name("function").unwrap_or(test);
                let [receiver, method, ..] = children(callee)[..] else { return None };
                let [argument] = children(test.child_by_field_name("arguments")?)[..] else { return None };
                match self.text(method) {
                    "equals" | "Equals" => either_way(receiver, argument),
                    "includes" if receiver.kind() == "array" => Some((argument, children(receiver))),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
