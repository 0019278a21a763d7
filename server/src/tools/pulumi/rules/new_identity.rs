//! These helpers serve the rules about a resource that Pulumi takes for a new one.

use crate::analysis::{Advice, Fix, ItemEdit, Language};
use crate::model::{Alias, Edit, Item};
use crate::project::NewIdentity;
use crate::text::{Span, code};
use crate::tools::pulumi::keys::{ALIASES, PROTECT, RETAIN_ON_DELETE};
use crate::tools::pulumi::lineage::{RESOURCE_PREFIX, child_naming};

pub fn may_have_option(item: &Item, names: &[&str]) -> bool {
    let is_off = |name: &&str| {
        let found = item.options().map(|options| options.lookup(&[name]));
        found.is_some_and(|found| {
            found.is_unset() || found.node().is_some_and(|node| node.as_bool() == Some(false))
        })
    };
    !names.iter().all(is_off)
}

/// Tells whether Pulumi may leave the earlier object alone, or refuse to delete it.
pub fn may_spare_earlier(edit: &ItemEdit) -> bool {
    edit.change.has_guarding_parent
        || may_have_option(edit.before, &[PROTECT, RETAIN_ON_DELETE])
        || may_have_option(edit.after, &[PROTECT, "import", "importId"])
}

/// Returns how the resource's identity has changed, unless the edit may also tell Pulumi of that.
pub fn unannounced(edit: &ItemEdit) -> Option<NewIdentity> {
    let identity = edit.change.new_identity.filter(|_| !may_have_option(edit.after, &[ALIASES]))?;
    let keeps_names =
        child_naming(edit.after).is_some_and(|naming| child_naming(edit.before) == Some(naming));
    (identity != NewIdentity::Name || !keeps_names).then_some(identity)
}

/// Returns the place of the new logical name, or else of the new parent.
pub fn changed_place(edit: &ItemEdit) -> Span {
    let (item, source) = (edit.after, &edit.document.source);
    let (extent, type_span) = (item.extent(), item.deployed_at().unwrap_or_default());
    let start = if edit.context.language == Language::PulumiYaml { extent.start } else { type_span.end };
    let label = item.label().filter(|label| edit.before.label() != Some(label)).and_then(|label| {
        // Only a context and a keyword can come before the logical name.
        let at = source
            .get(start..extent.end)?
            .find(label)
            .filter(|&at| !source[start..start + at].contains(['{', ':']))?;
        Some(Span::of(label).shifted(start + at))
    });
    let parent =
        item.options().and_then(|options| options.lookup(&["parent"]).entry()).map(|parent| parent.key.span);
    label
        .or(parent.filter(|span| extent.covers(*span) && edit.before.label() == item.label()))
        .unwrap_or(type_span)
}

/// Advises how to keep the resource's old identity.
pub fn keep_identity(edit: &ItemEdit, identity: NewIdentity) -> Advice {
    let old_label = edit.before.label().filter(|label| edit.after.label() != Some(label));
    let is_same_type = edit
        .before
        .as_inputs()
        .zip(edit.after.as_inputs())
        .is_some_and(|(old, new)| old.0.full_name() == new.0.full_name());
    match (identity, old_label) {
        (NewIdentity::Name, Some(old))
            if is_same_type && edit.before.values().lookup(&[RESOURCE_PREFIX]).is_unset() =>
        {
            let title = format!("Set `{RESOURCE_PREFIX}` to {}", code(old));
            let fix =
                Edit::put(edit.after.values(), &[RESOURCE_PREFIX], old).map(|edit| Fix::new(&title, [edit]));
            Advice { sentence: format!("{title}, which keeps the logical names of its objects"), fix }
        }
        (NewIdentity::Name | NewIdentity::FirstParent, _) if edit.after.as_object().is_some() => {
            let alias = Alias {
                name: old_label.map(str::to_owned),
                had_no_parent: identity == NewIdentity::FirstParent,
            };
            let title = match old_label {
                Some(old) if edit.context.language == Language::PulumiYaml => {
                    format!("Keep the logical name {}", code(old))
                }
                Some(old) => format!("Add an alias for {}", code(old)),
                None => "Add an alias without a parent".to_owned(),
            };
            Fix::new(title, [Edit::Alias { declaration: edit.after.extent(), alias }]).into()
        }
        _ => Advice {
            sentence: "Give each object an alias for its old URN, or move it with `pulumi state` first"
                .to_owned(),
            fix: None,
        },
    }
}
