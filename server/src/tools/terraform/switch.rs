//! Moving one value from an ordinary attribute to its write-only twin.

use super::uses::Uses;
use crate::analysis::{Fix, Slot};
use crate::model::Edit;

/// Why the twin cannot be switched. It follows the attribute's name in a sentence.
pub fn obstacle(slot: &Slot, slots: &[Slot], uses: Uses) -> Option<String> {
    let (twin, name) = (slot.twin()?, &slot.names.name);
    let Some(pairing) = slot.pairing().filter(|_| slot.can_be_adopted()) else {
        return Some("has no write-only form in the releases that this module allows".to_owned());
    };
    let is_other = |other: &&String| ***other != *twin.key && slot.given(Some(other)).is_some();
    let has_partner = slots.iter().filter(|other| slot.shares_version_with(other)).count() > 1;
    Some(match pairing.conflicts.iter().find(is_other) {
        Some(other) => format!("stands beside `{other}`, which `{name}` refuses"),
        None if slot.interchangeable_twin().is_none() => format!("has another type than `{name}`"),
        None if has_partner || !slot.holder.all_at(&[name]).is_empty() => {
            "would not be the only one to change".to_owned()
        }
        // A version beside a null value is rejected.
        None if twin.value.may_be_null() => "may be null".to_owned(),
        None if uses.is_read(twin) => "is read elsewhere".to_owned(),
        None if uses.is_ignored(twin) => {
            "is in `ignore_changes`, so it may have been set by other means".to_owned()
        }
        None => return None,
    })
}

pub fn switch(slot: &Slot, slots: &[Slot], uses: Uses) -> Option<Fix> {
    let twin = slot.twin().filter(|_| obstacle(slot, slots, uses).is_none())?;
    let mut edits = vec![Edit::rename(twin, &slot.names.name)];
    if let Some(version) = &slot.names.version
        && slot.version().is_none()
    {
        edits.push(Edit::put(slot.holder, &[version], slot.version_literal(1))?);
    }
    Some(Fix::new(format!("Switch to `{}`", slot.names.name), edits))
}
