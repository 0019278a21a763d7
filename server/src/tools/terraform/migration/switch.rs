//! Moving one value from an ordinary attribute to its write-only form.

use super::plan::MigrationPlan;
use crate::analysis::{Context, Slot};
use crate::catalog::write_only::Attribute;
use crate::syntax::hcl::{Block, TermKind};
use crate::tools::terraform::facts::{
    drops_value_on_update, is_kubernetes_secret, is_replaced_by_switch, is_updated_by_switch,
};
use crate::tools::terraform::flow::{Route, Sink, SinkKind};
use crate::tools::terraform::resources::declared_by;
use crate::tools::terraform::uses::ModuleUses;
use crate::tools::terraform::whole_module::WholeModule;
use crate::tools::terraform::write_only::slots;

/// An attribute that takes a secret.
pub struct Consumer<'a> {
    pub sink: Sink<'a>,
    /// This is the attribute's write-only form, or `None` if the attribute is write-only already.
    pub switches_to: Option<&'static Attribute>,
    /// These routes lead from every source of the attribute's value.
    pub routes: Vec<Route<'a>>,
}

pub fn rename<'a>(Consumer { sink, switches_to, .. }: &Consumer<'a>, plan: &mut MigrationPlan<'a>) {
    if let Some(attribute) = switches_to {
        plan.edits.replace(sink.declared.file, sink.field.key.span, &attribute.names.name);
        plan.bounds.need(sink.declared, attribute.releases.first_with(|_| true));
    }
}

/// Returns the write-only attribute that an ordinary one can be switched to without harm.
pub fn write_only_form(
    sink: &Sink,
    module: &WholeModule,
    context: &Context,
) -> Result<&'static Attribute, String> {
    let address = sink.address();
    let SinkKind::Twin(attribute) = sink.kind else {
        return Err(format!("the secret is used in `{address}`, which has no write-only form"));
    };
    if let Some(harm) = harm_on_update(sink, attribute) {
        return Err(harm);
    }
    let item = declared_by(module, sink.declared).ok_or_else(|| format!("`{address}` cannot be read"))?;
    let slots = slots(&item, context);
    let slot = slots.iter().find(|slot| slot.twin().is_some_and(|twin| twin.key.span == sink.field.key.span));
    let slot = slot.ok_or_else(|| format!("`{address}` cannot be read"))?;
    match obstacle(slot, &slots, ModuleUses { module, file: sink.declared.file }) {
        Some(reason) => Err(format!("`{address}` {reason}")),
        None => Ok(attribute),
    }
}

/// Returns what a switch would break if the resource is deployed already.
fn harm_on_update(sink: &Sink, attribute: &Attribute) -> Option<String> {
    let (resource, name) = (sink.declared.block.address(), &attribute.names.name);
    if is_kubernetes_secret(&attribute.resource) && name == "data_wo" {
        Some(format!(
            "after a switch the provider keeps the old `data` in the state, until `{resource}` is replaced"
        ))
    } else if drops_value_on_update(&attribute.resource) {
        Some(format!("later updates of `{resource}` would be sent without a value in `{name}`"))
    } else if is_replaced_by_switch(&attribute.resource) {
        Some(format!("a switch to `{name}` would replace `{resource}`"))
    } else {
        (prevents_destroy(sink.declared.block) && !is_updated_by_switch(&attribute.resource, name))
            .then(|| format!("a switch to `{name}` may replace `{resource}`, which has `prevent_destroy`"))
    }
}

fn prevents_destroy(block: &Block) -> bool {
    let flag = block.body.field("lifecycle").and_then(|lifecycle| lifecycle.field("prevent_destroy"));
    flag.is_some_and(|flag| !matches!(flag.kind, TermKind::Bool(false)))
}

/// Returns why the twin cannot be switched, as the rest of a sentence that starts with the attribute's name.
fn obstacle(slot: &Slot, slots: &[Slot], uses: ModuleUses) -> Option<String> {
    let (twin, name) = (slot.twin()?, &slot.names.name);
    let Some(pairing) = slot.pairing().filter(|_| slot.can_be_adopted()) else {
        return Some(format!("cannot become `{name}` with the releases and arguments that this module uses"));
    };
    let is_other = |other: &&String| ***other != *twin.key && slot.given(Some(other)).is_some();
    let has_partner = slots.iter().filter(|other| slot.shares_version_with(other)).count() > 1;
    Some(match pairing.conflicts.iter().find(is_other) {
        Some(other) => format!("is set together with `{other}`, which the provider refuses with `{name}`"),
        None if slot.interchangeable_twin().is_none() => format!("has a different type from `{name}`"),
        None if has_partner => {
            "can only be switched together with the attribute that shares its version".to_owned()
        }
        None if !slot.holder.all_at(&[name]).is_empty() => format!("is set together with `{name}` already"),
        None if twin.value.may_be_null() => {
            "may be null, and the provider refuses a version with no value".to_owned()
        }
        None => match uses.reader_of(twin) {
            Some(reader) => format!("is read by {reader}, and would be null there"),
            None if uses.is_ignored(twin) => {
                "is in `ignore_changes`, so it may have been set by other means".to_owned()
            }
            None => return None,
        },
    })
}
