//! Where a write-only value, or its ordinary twin, ends up.

use crate::ide::markdown::escape;
use crate::rules::{Slot, Subject, Tool};
use crate::text::Span;

pub fn at(subject: &Subject, offset: usize) -> Option<(Span, String)> {
    subject.write_only_slots().iter().find_map(|slot| {
        let entry = slot.holder.entries().iter().find(|entry| entry.key.span.touches(offset))?;
        let (names, key) = (&slot.names, Some(&*entry.key));
        let text = match slot.tool {
            Tool::ModuleCall => return None,
            _ if key == Some(&names.name) => describe(slot)?,
            _ if key == names.version.as_deref() && slot.is_usable() => {
                format!("A change to `{}` is applied only when this changes too.", slot.spelled(&names.name))
            }
            Tool::Terraform if key == names.twin.as_deref() => {
                "Terraform stores this in the state in plain text.".to_owned()
            }
            _ => return None,
        };
        Some((entry.key.span, format!("**{}**\n\n{text}", escape(&slot.spelled(&entry.key)))))
    })
}

pub fn describe(slot: &Slot) -> Option<String> {
    let fate = match (slot.tool, slot.exists(&slot.names.name)?) {
        (Tool::Pulumi, true) => format!("With {}, the value **is stored** in the state's inputs, as a secret.", escape(&slot.provider_name())),
        (Tool::Pulumi, false) => return Some(format!("It is write-only, and **left out** of {}.", escape(&slot.provider_name()))),
        (Tool::Crossplane, true) => "The value **is stored** in this object's spec, for anyone who can read the object.".to_owned(),
        (Tool::Crossplane, false) => return Some("It is write-only, and **left out** of provider-upjet-gcp.".to_owned()),
        _ => "Terraform 1.11 and later sends the value to the provider, and never stores it in the plan or the state.".to_owned(),
    };
    let update = slot
        .names
        .version
        .as_ref()
        .map(|version| format!(" Raise `{}` to apply a new value.", slot.spelled(version)))
        .unwrap_or_default();
    Some(format!("Write-only. {fate}{update}"))
}
