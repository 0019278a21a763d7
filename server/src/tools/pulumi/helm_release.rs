//! Works out the waits of a `helm.v3.Release`. Helm applies the objects, so only the Release's own inputs decide what
//! is awaited.

use super::awaited::{MAY_BE_RETAINED, overridable};
use super::keys::RETAIN_ON_DELETE;
use super::token::HELM_RELEASE;
use crate::analysis::{Fix, OperationWait, OtherSetting, whole_seconds};
use crate::model::Presence;
use crate::model::duration::{self, SECOND};
use crate::model::{Edit, Entry, Item, Literal, Lookup, Node, Object, Operation, ProviderResource, Value};
use crate::syntax::values;
use crate::tools::pulumi::keys::CUSTOM_TIMEOUTS;

pub const SKIP_AWAIT: &str = "skipAwait";
pub const ATOMIC: &str = "atomic";
pub const WAIT_FOR_JOBS: &str = "waitForJobs";
pub const TIMEOUT: &str = "timeout";

const DEFAULT_SECONDS: i64 = 300;
/// This input turns hooks off on an install, despite its name.
const NO_INSTALL_HOOKS: &str = "disableWebhooks";
/// This input turns hooks off on an upgrade, despite its name.
const NO_UPGRADE_HOOKS: &str = "disableCRDHooks";

#[derive(Clone, Copy)]
pub struct HelmRelease<'a>(pub &'a ProviderResource);

impl<'a> HelmRelease<'a> {
    pub fn of(item: &'a Item) -> Option<Self> {
        let Item::Resource(resource) = item else { return None };
        resource.resource_type.is_pulumi("kubernetes", HELM_RELEASE).then_some(Self(resource))
    }

    /// Returns the boolean input `name`, which is false if unset, or `None` if the input is computed.
    pub fn flag(self, name: &str) -> Option<bool> {
        flag(&self.0.inputs, name)
    }

    /// Returns whether the Release waits, and the input that decides. Returns `None` if that is not known.
    fn waits(self) -> Option<(bool, &'static str)> {
        match (self.flag(SKIP_AWAIT), self.flag(ATOMIC)) {
            (Some(false), _) => Some((true, "default")),
            (_, Some(true)) => Some((true, ATOMIC)),
            (Some(true), Some(false)) => Some((false, SKIP_AWAIT)),
            _ => None,
        }
    }

    /// Tells whether Helm runs hooks during `operation`. Returns `None` if the input that decides is computed.
    fn runs_hooks(self, operation: Operation) -> Option<bool> {
        let off_switch = match operation {
            Operation::Create => NO_INSTALL_HOOKS,
            Operation::Update => NO_UPGRADE_HOOKS,
            _ => return Some(true),
        };
        // Python's `disable_crd_hooks` does not keep the capitals.
        let written = self.0.inputs.entries().iter().find(|entry| entry.key.eq_ignore_ascii_case(off_switch));
        Some(!self.flag(written.map_or(off_switch, |entry| &entry.key))?)
    }

    fn timeout(self) -> Option<(i64, &'static str)> {
        let found = self.0.inputs.lookup(&[TIMEOUT]);
        let seconds = match found.node().map(|node| &node.value) {
            Some(Value::Number(number)) => whole_seconds(number)?,
            _ if found.is_unset() => 0,
            _ => return None,
        };
        match seconds {
            0 => Some((DEFAULT_SECONDS * SECOND, "default")),
            1.. => Some((seconds.checked_mul(SECOND)?, TIMEOUT)),
            _ => None,
        }
    }

    pub fn operation_waits(self) -> [OperationWait; 3] {
        Operation::CHANGES.map(|operation| self.operation_wait(operation))
    }

    fn operation_wait(self, operation: Operation) -> OperationWait {
        let retain = (operation == Operation::Delete).then_some(RETAIN_ON_DELETE);
        let wait = |waits_for: &str, decided_by, timeout| OperationWait {
            may_be_overridden_by: overridable(&self.0.options, retain),
            ..OperationWait::new(operation, waits_for, decided_by, timeout)
        };
        let unknown = |decided_by, reason| OperationWait {
            unknown_because: Some(reason),
            ..wait("unknown", decided_by, None)
        };
        if operation == Operation::Delete {
            match flag(&values::without_hidden_changes(&self.0.options), RETAIN_ON_DELETE) {
                Some(false) => {}
                Some(true) => return wait("nothing, as it is not deleted", "retainOnDelete", None),
                None => return unknown(RETAIN_ON_DELETE, MAY_BE_RETAINED.to_owned()),
            }
        }
        let decided_by = match self.waits() {
            Some((true, decided_by)) => decided_by,
            Some((false, decided_by)) => {
                // Without the wait, an uninstall is given no timeout.
                let timeout = self.timeout().filter(|_| operation != Operation::Delete);
                return match self.runs_hooks(operation) {
                    Some(true) => wait("nothing but hooks", decided_by, timeout),
                    Some(false) => wait("nothing", decided_by, None),
                    None => wait("nothing but hooks, if they are enabled", decided_by, timeout),
                };
            }
            None => return unknown(SKIP_AWAIT, "its inputs are computed".to_owned()),
        };
        match (operation, self.flag(SKIP_AWAIT), self.flag(WAIT_FOR_JOBS)) {
            (Operation::Delete, ..) => wait("removal of its objects", decided_by, self.timeout()),
            (_, Some(false), Some(true)) => wait("its objects, and its Jobs", WAIT_FOR_JOBS, self.timeout()),
            (_, Some(true), _) | (_, _, Some(false)) => {
                wait("its objects, but not Jobs", decided_by, self.timeout())
            }
            _ => wait("its objects, and perhaps its Jobs", decided_by, self.timeout()),
        }
    }

    /// Lists the inputs that are set and that decide the Release's waits.
    pub fn settings(self) -> impl Iterator<Item = &'a Entry> {
        [SKIP_AWAIT, ATOMIC, WAIT_FOR_JOBS, TIMEOUT]
            .into_iter()
            .filter_map(|name| self.0.inputs.lookup(&[name]).entry())
    }

    /// Returns the Release's inlay hint. There is none if no input changes its wait, or if the wait is not known.
    pub fn hint(self) -> Option<String> {
        self.settings().next()?;
        self.waits()?;
        let create = self.operation_wait(Operation::Create);
        let length = create.timeout.map(|(length, _)| format!("{}: ", duration::spell(length)));
        Some(format!("{}waits for {}", length.unwrap_or_default(), create.waits_for))
    }

    /// Returns the longest of the timeouts that the Release ignores, in seconds.
    fn wanted_seconds(self) -> Option<i64> {
        let custom = self.0.options.entries_at(&[CUSTOM_TIMEOUTS]);
        let mut asked: Vec<_> = custom.map(|entry| &entry.value).collect();
        self.0.inputs.visit_entries(&mut |_, entry| {
            asked.extend(entry.key.ends_with("/timeoutSeconds").then_some(&entry.value));
        });
        let seconds = |node: &Node| {
            whole_seconds(node.text()?).or_else(|| Some(duration::parse(node.text()?).ok()? / SECOND))
        };
        asked.into_iter().map(seconds).collect::<Option<Vec<_>>>()?.into_iter().max()
    }

    /// Tells whether the Release's `timeout` is at least as long as every timeout that it ignores.
    pub fn covers_ignored_timeouts(self) -> bool {
        self.wanted_seconds()
            .zip(self.timeout())
            .is_some_and(|(wanted, (length, _))| wanted <= length / SECOND)
    }

    /// Returns the longest ignored timeout in seconds, and an edit that sets `timeout` to that length. Returns `None`
    /// if the edit would shorten the wait of an operation that `customTimeouts` does not name.
    pub fn wanted_timeout(self) -> Option<(i64, Edit)> {
        let longest = self.wanted_seconds()?;
        let custom: Vec<_> = self.0.options.entries_at(&[CUSTOM_TIMEOUTS]).collect();
        let names_every_wait =
            Operation::CHANGES.iter().all(|change| custom.iter().any(|entry| *entry.key == *change.name()));
        let least = if names_every_wait { 1 } else { DEFAULT_SECONDS };
        // The SDKs declare `timeout` as a 32-bit integer.
        let fits = (least..=i64::from(i32::MAX)).contains(&longest);
        Some((longest, add_input(&self.0.inputs, TIMEOUT, Literal::Number(longest)).filter(|_| fits)?))
    }

    pub fn offers(self) -> Vec<Fix> {
        let mut offers = Vec::new();
        if self.waits().is_none_or(|(waits, _)| !waits) {
            return offers;
        }
        let mut offer = |title: &str, name, value: Literal| {
            offers.extend(add_input(&self.0.inputs, name, value).map(|edit| Fix::new(title, [edit])));
        };
        if self.flag(SKIP_AWAIT) == Some(false) {
            offer("Wait for this Release's Jobs too", WAIT_FOR_JOBS, Literal::Bool(true));
        }
        offer("Set a timeout for this Release", TIMEOUT, Literal::Number(2 * DEFAULT_SECONDS));
        if can_skip(&self.0.inputs) {
            offer("Do not wait for this Release's objects", SKIP_AWAIT, Literal::Bool(true));
        }
        offers
    }
}

fn flag(settings: &Node, name: &str) -> Option<bool> {
    let found = settings.lookup(&[name]);
    if found.is_unset() { Some(false) } else { found.node()?.as_bool() }
}

/// Tells whether `skipAwait` would take effect, and would cancel no other input.
fn can_skip(inputs: &Node) -> bool {
    flag(inputs, ATOMIC) == Some(false) && flag(inputs, WAIT_FOR_JOBS) == Some(false)
}

/// Returns an edit that adds an input, if the input is certainly absent.
fn add_input(inputs: &Node, name: &str, value: Literal) -> Option<Edit> {
    matches!(inputs.lookup(&[name]), Lookup::Absent).then(|| Edit::put(inputs, &[name], value))?
}

/// Returns the input that does what `pulumi.com/timeoutSeconds` in a Release's values was meant to do.
pub fn instead_of_timeout(object: &Object, entry: &Entry) -> Option<OtherSetting> {
    let release = HelmRelease(object.applied_through.as_ref()?);
    if !release.0.inputs.all_at(&[TIMEOUT]).is_empty() {
        return None;
    }
    let edit = release.wanted_timeout().filter(|_| always_holds(&release.0.inputs, entry));
    Some(OtherSetting { name: "`timeout` on the whole Release", edit: edit.map(|(_, edit)| edit) })
}

/// Tells whether `entry` is somewhere below `node`, under no condition.
fn always_holds(node: &Node, entry: &Entry) -> bool {
    let mut unconditional = node.entries().iter().filter(|found| found.presence != Presence::Conditional);
    unconditional.any(|found| found.span == entry.span || always_holds(&found.value, entry))
        || node.items().iter().any(|item| always_holds(item, entry))
}
