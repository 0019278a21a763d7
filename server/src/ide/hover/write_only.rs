//! Describes where the value of a write-only attribute, or of its ordinary twin, is stored.

use crate::analysis::Slot;
use crate::text::{Span, markdown};

pub fn at(slots: &[Slot], offset: usize) -> Option<(Span, String)> {
    slots.iter().find_map(|slot| {
        let entry = slot.holder.entries().iter().find(|entry| entry.key.span.touches(offset))?;
        let text = on_key(slot, &entry.key)?;
        Some((entry.key.span, format!("**{}**\n\n{text}", markdown::escape(&slot.spelled(&entry.key)))))
    })
}

fn on_key(slot: &Slot, key: &str) -> Option<String> {
    let names = &slot.names;
    if key == names.name {
        describe(slot)
    } else if Some(key) == names.version.as_deref() && slot.is_usable() {
        Some(format!(
            "A change to `{}` is applied only when this version changes too.",
            slot.spelled(&names.name)
        ))
    } else if Some(key) == names.twin.as_deref() {
        slot.handling.twins_fate().map(str::to_owned)
    } else {
        None
    }
}

pub fn describe(slot: &Slot) -> Option<String> {
    let exists = slot.exists(&slot.names.name)?;
    let fate = slot.handling.fate(&slot.attribute, exists)?;
    if !exists {
        return Some(format!("This attribute is write-only, and is {fate}."));
    }
    let update = slot
        .names
        .version
        .as_ref()
        .map(|version| format!(" Raise `{}` to apply a new value.", slot.spelled(version)));
    Some(format!("Write-only. {fate}{}", update.unwrap_or_default()))
}
