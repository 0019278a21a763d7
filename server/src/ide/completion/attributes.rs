//! Suggests write-only attributes, each with its version.

use super::CompletionKind;
use super::suggestion::{Suggestion, could_become};
use crate::analysis::Slot;
use crate::ide::hover::write_only::describe;
use crate::ide::place::CursorEntry;
use crate::text::Span;

pub(super) fn suggest(place: &CursorEntry, slots: &[Slot], typed: &str) -> Vec<Suggestion> {
    let is_refused = |slot: &Slot| {
        let mut conflicts = slot.pairing().into_iter().flat_map(|pairing| pairing.conflicts);
        conflicts.any(|other| place.has_sibling(&other))
    };
    let here = slots.iter().filter(|slot| slot.holder.span == place.section.map.span);
    let fitting =
        here.filter(|slot| !place.has_sibling(&slot.names.name) && could_become(typed, &slot.names.name));
    let wanted = fitting.filter(|slot| !is_refused(slot) && slot.can_be_adopted());
    let each = wanted.map(|slot| Suggestion {
        documentation: describe(slot),
        companion: slot
            .names
            .version
            .clone()
            .filter(|version| !place.has_sibling(version))
            .map(|version| (version, slot.version_literal(1))),
        ..Suggestion::new(
            CompletionKind::Key,
            Span::of(&place.entry.key),
            &slot.names.name,
            "write-only: kept out of the state",
        )
    });
    each.collect()
}
