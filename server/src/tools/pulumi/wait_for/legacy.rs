//! Finds the RFC 9535 constructs that the provider's parser up to 4.23 is known to reject. Anything else is let
//! through, because that parser is lenient in ways that are not modelled here.

use super::error::ExpressionError;
use crate::model::jsonpath::{Operand, Query, Selector, Test, string_literal};
use crate::text::Span;

pub fn check(text: &str, query: Query) -> Result<Query, ExpressionError> {
    let error = query.selectors().find_map(|selector| match selector {
        Selector::Filter(test, span) => filter_error(text, test, *span),
        Selector::Name(name, span) if text[..span.start].ends_with('"') => {
            let quoted = Span::new(span.start - 1, span.end + 1);
            let error = ExpressionError::new(
                quoted,
                "before pulumi-kubernetes 4.24, a name in brackets needs single quotes",
            );
            Some(error.certainly(quoted, string_literal(name)))
        }
        _ => None,
    });
    error.map_or(Ok(query), Err)
}

fn filter_error(text: &str, test: &Test, span: Span) -> Option<ExpressionError> {
    let body = Span::new(span.start + 1, span.end);
    let Test::Group(inner) = test else {
        let error = ExpressionError::new(
            span,
            "before pulumi-kubernetes 4.24, a filter must be one comparison in `?( )`",
        );
        return Some(error.certainly(body, format!("({})", &text[body])));
    };
    let is_call = |operand: &Operand| matches!(operand, Operand::Call(..));
    let construct = match inner.as_ref() {
        Test::Any(tests) | Test::All(tests)
            if matches!(tests[0], Test::Compare { right: Operand::Literal(..), .. }) =>
        {
            "`||` and `&&` need"
        }
        Test::Not(inner) if matches!(**inner, Test::Group(_)) => "`!( )` needs",
        Test::Holds(operand) if is_call(operand) => "functions need",
        Test::Compare { left, right, .. } if is_call(left) || is_call(right) => "functions need",
        _ => return None,
    };
    Some(ExpressionError::new(span, format!("{construct} pulumi-kubernetes 4.24 or later")))
}
