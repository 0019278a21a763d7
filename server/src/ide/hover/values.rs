//! Describes what one value means.

use crate::analysis::{Annotation, ObjectSubject, ValueGrammar, whole_seconds};
use crate::model::duration::{self, SECOND};
use crate::model::{Expression, PathWait, Verdict, WaitPart};
use crate::text::markdown;

pub fn describe(row: &Annotation, value: &str, subject: ObjectSubject) -> Option<String> {
    let sentence = |meaning: &str| Some(format!("{} {meaning}.", markdown::code(value)));
    if let Some(meaning) = (row.meaning)(value, subject.context) {
        return sentence(&meaning);
    }
    match row.value {
        ValueGrammar::Duration | ValueGrammar::Interval { .. } => duration(value),
        ValueGrammar::Wait(wait_context) => when_it_holds(&wait_context(subject).grammar.read(value)?),
        ValueGrammar::Seconds { .. } => {
            sentence(&format!("is {}", duration::in_words(whole_seconds(value)?.checked_mul(SECOND)?)))
        }
        ValueGrammar::Choice { choices, .. } => {
            sentence(choices.iter().find(|choice| choice.value.eq_ignore_ascii_case(value))?.meaning)
        }
        ValueGrammar::Terms(terms) => {
            let known = terms.items(value).into_iter().filter_map(|item| terms.choice(&value[item]));
            let sentences: Vec<_> = known
                .map(|choice| match (terms.ignored)(subject.object, choice.value) {
                    Some(reason) => format!("`{}` has no effect here: {reason}.", choice.value),
                    None => format!("`{}` {}.", choice.value, choice.meaning),
                })
                .collect();
            (!sentences.is_empty()).then(|| sentences.join("\n\n"))
        }
        ValueGrammar::Text
        | ValueGrammar::Flag
        | ValueGrammar::List { .. }
        | ValueGrammar::Integer { .. } => None,
    }
}

pub fn duration(value: &str) -> Option<String> {
    Some(format!("{} is {}.", markdown::code(value), duration::in_words(duration::parse(value).ok()?)))
}

fn when_it_holds(parts: &[(WaitPart, Verdict)]) -> Option<String> {
    let mut clauses = Vec::new();
    for (part, verdict) in parts {
        let Verdict::Sound(expression) = verdict else { return None };
        let quote = |span| markdown::code(&part.text[span]);
        clauses.push(match expression {
            Expression::Condition { name, status } => {
                format!("the condition {} is {}", quote(*name), status.map_or("`True`".to_owned(), quote))
            }
            Expression::Path(PathWait { subject, value: Some(value), .. }) => {
                format!("the first match of {} is {}", quote(*subject), quote(*value))
            }
            Expression::Path(wait) => format!("{} exists", quote(wait.subject)),
            Expression::Cel(_) => return None,
        });
    }
    (!clauses.is_empty()).then(|| format!("This wait holds when {}.", clauses.join(", and ")))
}
