use super::write_only_raise::{number_in, with_raise};
use crate::analysis::{Check, Finding, Rule, Severity, Slot, Topic};

pub static RULE: Rule = Rule {
    id: "write-only-dropped",
    topic: Topic::WriteOnly,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "The current edit updates a resource that then loses its write-only value. Without a base to compare with, a Helm release at risk gets a hint.",
    explanation: r#"
The helm provider sends `set_wo` only with a higher `set_wo_revision`. Any other update, such as a new version of the chart,
upgrades the release without those values. An `aws_ssm_parameter` is sent an empty value in the same way. The current edit is
the difference from `HEAD` in an editor, and from `--base` on the command line.
See [which edits count](terraform.md#my-secret-is-gone-after-an-upgrade).

```tf
resource "helm_release" "app" {
  version         = "1.1.0"
  set             = [{ name = "replicas", value = 2 }]
  set_wo          = [{ name = "token", value = var.token }]
  set_wo_revision = 1
}
```

where git has

```tf
resource "helm_release" "app" {
  version         = "1.0.0"
  set             = [{ name = "replicas", value = 2 }]
  set_wo          = [{ name = "token", value = var.token }]
  set_wo_revision = 1
}
```

The fix raises the version. There is none for a secret that an `ephemeral` block generates, since a raise would change it.
"#,
};

pub const CHECKS: &[Check] = &[Check::WriteOnlyEdit(check)];

/// A database that was set up with a generated password would not accept the next one.
pub const KEEP_GENERATED: &str = "A higher version would send a newly generated secret, so first keep the secret in a store and read it from there.";

fn check(before: &[Slot], after: &[Slot], findings: &mut Vec<Finding>) {
    for new in after {
        let old = before.iter().find(|old| old.names.name == new.names.name);
        findings.extend(old.and_then(|old| dropped(old, new)));
    }
}

pub(super) fn dropped(old: &Slot, new: &Slot) -> Option<Finding> {
    let (value, version) = (old.value().and(new.value())?, new.version()?);
    let (was, is) = (number_in(&old.version()?.value)?, number_in(&version.value)?);
    if is > was {
        return None;
    }
    let loss = new.handling.loss_on_update(&new.attribute)?;
    let argument = new.handling.updated_argument(&new.attribute, old.holder)?;
    let is_generated = new.handling.is_generated(value);
    let advice = if is_generated {
        KEEP_GENERATED.to_owned()
    } else {
        format!("Raise `{}` above {was}.", &*version.key)
    };
    let message = format!("The change of `{argument}` makes an update that {loss}. {advice}");
    let changed = new.holder.lookup(&[&argument]).entry().unwrap_or(version);
    let mut finding = RULE.finding(changed.key.contents(), message);
    finding = finding.related(value.key.contents(), "This is left out of the update.");
    if !std::ptr::eq(changed, version) {
        finding = finding.related(version.key.contents(), "The version is no higher than in git.");
    }
    Some(with_raise(finding, new, version, was.checked_add(1).filter(|_| !is_generated)))
}
