use super::{CompletionKind, Suggestion, attributes};
use crate::analysis::Proposal;
use crate::ide::hover::keys::{describe, summary};
use crate::ide::place::{Place, Slot};
use crate::model::Origin;
use crate::rules::Subject;
use crate::runtime::annotation::{Key, Operation};
use crate::text::Span;

pub(super) fn suggest(place: &Place, subject: &Subject, typed: &str, is_unquoted: bool) -> Vec<Suggestion> {
    let suggestion = |key: Key, name: &str| {
        let is_proposal = key.is_upjet() && !subject.context.has(Proposal::UpjetTimeouts);
        let detail = format!("{}{}", summary(key), if is_proposal { " (proposal)" } else { "" });
        Suggestion::new(CompletionKind::Key, Span::of(&place.entry.key), name, detail)
            .documented(describe(key, subject))
    };
    let names: Vec<_> = match place.slot {
        Slot::Annotations => {
            let is_loose = place.resource.origin == Origin::Loose;
            let mut keys = suitable(subject);
            keys.retain(|key| is_meant(*key, typed, is_loose, is_unquoted));
            keys.into_iter().map(|key| (key, key.name())).collect()
        }
        _ if is_unquoted => vec![],
        Slot::SpecTimeouts => {
            Operation::ALL.map(|operation| (Key::UpjetTimeout(operation), operation.name())).into()
        }
        Slot::CustomTimeouts => vec![],
        Slot::Attributes => return attributes::suggest(place, subject, typed),
    };
    let wanted = names.into_iter().filter(|(_, name)| !place.has_sibling(name) && could_become(typed, name));
    wanted.map(|(key, name)| suggestion(key, name)).collect()
}

/// Any tool may call a map "annotations", and an unquoted word is most often a name of the program's own. There,
/// the author must have shown what is meant.
fn is_meant(key: Key, typed: &str, is_loose: bool, is_unquoted: bool) -> bool {
    match (is_loose, is_unquoted) {
        (true, true) => key.name().starts_with(typed),
        (true, false) => typed.starts_with("pul") || typed.starts_with("upj"),
        (false, true) => key.starts_with(typed),
        (false, false) => true,
    }
}

fn suitable(subject: &Subject) -> Vec<Key> {
    let suits = |key: &Key| {
        *key != Key::Autonamed
            && !subject.is_wrong_kind_for(*key)
            && !subject.is_too_new(*key)
            && (subject.resource.may_be_upjet() || !key.is_upjet())
    };
    Key::ALL.into_iter().filter(suits).collect()
}

/// Whether the letters of `typed` stand in `name` in the same order.
pub(super) fn could_become(typed: &str, name: &str) -> bool {
    let mut letters = name.chars();
    typed.chars().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}
