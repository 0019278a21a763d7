//! Parses filter expressions, with the RFC's typing rules for functions.

use serde_json::Value;

use super::parse::{ParseResult, Parser, is_name_part};
use super::query::FilterFunction;
use super::{FilterOperator, Operand, PathError, Query, Test, string_literal};
use crate::text::{Span, code};

const COMPARISONS: [(&str, FilterOperator); 6] = [
    ("==", FilterOperator::Equal),
    ("!=", FilterOperator::NotEqual),
    ("<=", FilterOperator::LessOrEqual),
    (">=", FilterOperator::GreaterOrEqual),
    ("<", FilterOperator::Less),
    (">", FilterOperator::Greater),
];

impl Operand {
    fn is_one_value(&self) -> bool {
        match self {
            Self::Literal(..) => true,
            Self::Path(query) => query.is_singular(),
            Self::Call(function, _) => !matches!(function, FilterFunction::Match | FilterFunction::Search),
        }
    }
}

impl Parser<'_> {
    pub fn test(&mut self) -> ParseResult<Test> {
        self.joined("||", Test::Any, |parser| parser.joined("&&", Test::All, Self::single_test))
    }

    fn joined(
        &mut self,
        operator: &str,
        join: fn(Vec<Test>) -> Test,
        part: fn(&mut Self) -> ParseResult<Test>,
    ) -> ParseResult<Test> {
        let mut parts = vec![part(self)?];
        while self.eat_spaced(operator) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn single_test(&mut self) -> ParseResult<Test> {
        let negated = self.eat_spaced("!");
        let test = if self.eat_spaced("(") {
            let inner = self.test()?;
            self.blanks();
            if !self.eat(")") {
                return Err(self.expected("`)`"));
            }
            Test::Group(Box::new(inner))
        } else {
            self.comparison_or_existence(negated)?
        };
        Ok(if negated { Test::Not(Box::new(test)) } else { test })
    }

    fn comparison_or_existence(&mut self, negated: bool) -> ParseResult<Test> {
        let (left, left_span) = self.spanned_operand()?;
        let operator = COMPARISONS.iter().find(|(token, _)| !negated && self.eat_spaced(token));
        let Some(&(_, operator)) = operator else {
            if self.eat_spaced("=~") {
                return Err(PathError::new(
                    self.since(self.at - 2),
                    "there is no `=~`; use `match(path, 'regex')`",
                ));
            }
            if !negated && self.eat_spaced("=") {
                return Err(
                    PathError::new(self.since(self.at - 1), "a filter compares with `==`").respelled("==")
                );
            }
            return match left {
                Operand::Path(_) | Operand::Call(FilterFunction::Match | FilterFunction::Search, _) => {
                    Ok(Test::Holds(left))
                }
                _ => Err(PathError::new(left_span, "this value must be compared with something")),
            };
        };
        let (right, right_span) = self.spanned_operand()?;
        for (operand, span) in [(&left, left_span), (&right, right_span)] {
            if !operand.is_one_value() {
                return Err(PathError::new(span, "only a single value can be compared"));
            }
        }
        Ok(Test::Compare { left, operator, right, span: self.since(left_span.start) })
    }

    fn spanned_operand(&mut self) -> ParseResult<(Operand, Span)> {
        self.blanks();
        let start = self.at;
        let operand = match self.rest().chars().next() {
            Some(root @ ('@' | '$')) => {
                self.at += 1;
                let segments = self.segments()?;
                Operand::Path(Query { relative: root == '@', segments, span: self.since(start) })
            }
            Some('\'' | '"') => {
                let text = self.string()?;
                Operand::Literal(text.into(), Span::new(start + 1, self.at - 1))
            }
            Some('-' | '0'..='9') => self.number()?,
            Some(c) if is_name_part(c) => self.word()?,
            _ => return Err(self.expected("a path or a value")),
        };
        Ok((operand, self.since(start)))
    }

    fn number(&mut self) -> ParseResult<Operand> {
        let span = self.take_while(|c| c.is_ascii_digit() || "+-.eE".contains(c));
        let number = serde_json::from_str(&self.text[span])
            .map_err(|_| PathError::new(span, format!("{} is not a number", code(&self.text[span]))))?;
        Ok(Operand::Literal(Value::Number(number), span))
    }

    fn word(&mut self) -> ParseResult<Operand> {
        let span = self.take_while(|c| is_name_part(c) || c == '-');
        let word = &self.text[span];
        if self.eat("(") {
            return self.call(span);
        }
        let lowercase = word.to_lowercase();
        match serde_json::from_str(&lowercase) {
            Ok(value) if word == lowercase => Ok(Operand::Literal(value, span)),
            // `True` is a condition's status, or a misspelt boolean: the field decides, so no guess is made.
            Ok(_) => Err(PathError::new(span, format!("write `{lowercase}`, or `'{word}'` for a string"))),
            Err(_) => {
                Err(PathError::new(span, "a string in a filter needs quotes").respelled(string_literal(word)))
            }
        }
    }

    fn call(&mut self, name: Span) -> ParseResult<Operand> {
        let (function, arity) = match &self.text[name] {
            "length" => (FilterFunction::Length, 1),
            "count" => (FilterFunction::Count, 1),
            "value" => (FilterFunction::Value, 1),
            "match" => (FilterFunction::Match, 2),
            "search" => (FilterFunction::Search, 2),
            _ => {
                let reason = "the functions are `length`, `count`, `value`, `match` and `search`";
                return Err(PathError::new(name, reason));
            }
        };
        let mut arguments = Vec::new();
        for closer in &[",", ")"][2 - arity..] {
            let (argument, span) = self.spanned_operand()?;
            let (fits, wanted) = match function {
                FilterFunction::Count | FilterFunction::Value => {
                    (matches!(argument, Operand::Path(_)), "a path")
                }
                _ => (argument.is_one_value(), "a single value"),
            };
            if !fits {
                return Err(PathError::new(span, format!("`{}` takes {wanted}", &self.text[name])));
            }
            arguments.push(argument);
            self.blanks();
            if !self.eat(closer) {
                return Err(self.expected(&code(closer)));
            }
        }
        Ok(Operand::Call(function, arguments))
    }
}
