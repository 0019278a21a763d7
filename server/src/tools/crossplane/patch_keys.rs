//! Checks the annotation key that a patch's `toFieldPath` writes.

use super::composition::{holders, items};
use super::field_path;
use crate::analysis::{Finding, Fix, ObjectSubject, Stray, Vocabulary};
use crate::model::jsonpath::Selector;
use crate::model::{Node, Object};
use crate::rules::annotation_unknown::RULE;
use crate::text::{Span, TextEdit, code};

pub fn check(subject: ObjectSubject, vocabulary: &Vocabulary, findings: &mut Vec<Finding>) {
    for (holder, _) in holders(subject.object) {
        let owners = items(holder, &["resources"]).chain(items(holder, &["patchSets"]));
        let targets = owners
            .flat_map(|owner| items(owner, &["patches"]))
            .flat_map(|patch| patch.all_at(&["toFieldPath"]));
        findings.extend(targets.filter_map(|target| mistake(subject.object, target, vocabulary)));
    }
}

fn mistake(composition: &Object, target: &Node, vocabulary: &Vocabulary) -> Option<Finding> {
    let text = target.as_str()?;
    let path = field_path::parse(text).ok()?;
    let name = |index: usize| match &path.segments.get(index)?.selectors[0] {
        Selector::Name(name, span) => Some((name.as_str(), *span)),
        _ => None,
    };
    let is_named = |index, wanted| name(index).is_some_and(|(name, _)| name == wanted);
    let first = (2..path.segments.len())
        .find(|&at| is_named(at - 2, "metadata") && is_named(at - 1, "annotations"))?;
    let (span, message, change) = if first + 1 == path.segments.len() {
        let (key, span) = name(first)?;
        let Stray::Misspelt(meant) = vocabulary.classify(key).filter(|_| !is_read_back(composition, key))?
        else {
            return None;
        };
        let message = format!("Nothing reads {}, so it is ignored. Write `{meant}`.", code(key));
        (span, message, TextEdit::replace(span, meant))
    } else {
        let steps = Span::new(path.segments[first].span.start, text.len());
        let key = vocabulary.row(text[steps].strip_prefix('.')?)?.key;
        let message = format!(
            "The dots split this key into nested fields, so the annotation is never set. Write `[{key}]`."
        );
        (steps, message, TextEdit::replace(steps, format!("[{key}]")))
    };
    Some(RULE.finding(text.span_of(span), message).fix(Fix::change_to(target, &change.applied_to(text))))
}

/// Tells whether another patch reads `key`, which shows that the key is the author's own.
fn is_read_back(composition: &Object, key: &str) -> bool {
    let mut is_read = false;
    composition.body.visit_entries(&mut |_, entry| {
        let source = entry
            .value
            .text()
            .filter(|_| *entry.key == *"fromFieldPath")
            .and_then(|text| field_path::parse(text).ok());
        is_read |= source.is_some_and(
            |path| matches!(path.selectors().last(), Some(Selector::Name(name, _)) if name == key),
        );
    });
    is_read
}
