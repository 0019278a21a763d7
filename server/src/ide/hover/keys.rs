//! Describes what an annotation does.

use crate::analysis::{Annotation, ObjectSubject, Since};
use crate::text::markdown;

pub fn describe(row: &Annotation, subject: ObjectSubject) -> String {
    let on_kind = on_this_kind(row, subject).map(|sentence| format!(" {sentence}")).unwrap_or_default();
    format!("{}{on_kind}\n\n{}", row.help, availability(row, subject))
}

fn on_this_kind(row: &Annotation, subject: ObjectSubject) -> Option<String> {
    let Some(gvk) = subject.object.gvk() else {
        return row.is_ignored_on(subject.object).then(|| "Here it has no effect.".to_owned());
    };
    let effect = if row.is_ignored_on(subject.object) {
        "it has no effect"
    } else if row.too_old(subject).is_some() {
        return None;
    } else {
        (row.effect_here)(subject)?
    };
    Some(format!("On this {}, {effect}.", markdown::escape(&gvk.kind)))
}

fn availability(row: &Annotation, subject: ObjectSubject) -> String {
    match row.since {
        Since::Always(sentence) => sentence.to_owned(),
        Since::Proposal { proposal, .. } if subject.context.has(proposal) => {
            "This is a proposal, which your `proposals` setting turns on.".to_owned()
        }
        Since::Proposal { runtime, .. } => format!("**A proposal:** no released {runtime} reads it."),
        Since::Release { version, in_use, .. } => {
            let ignored = row
                .too_old(subject)
                .map(|old| format!(" **Ignored here** by {}.", markdown::escape(&old.in_use.to_string())));
            format!("Since {} {version}.{}", in_use(subject).package, ignored.unwrap_or_default())
        }
    }
}
