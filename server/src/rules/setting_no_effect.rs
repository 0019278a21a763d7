//! Each tool has its own checks for this rule.

use crate::analysis::{Rule, Severity, Topic};

pub static RULE: Rule = Rule {
    id: "setting-no-effect",
    topic: Topic::Timing,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A resource's option or input is ignored.",
    explanation: r"
The tool accepts the setting, and then ignores it:

- A Helm `Release` never reads `customTimeouts`. Its own `timeout` input, in seconds, decides.
- A Release ignores `waitForJobs` when `skipAwait` is set, and ignores `skipAwait` when `atomic` is set.
- From pulumi-kubernetes 4.7.0, a `Chart`, `ConfigFile`, `ConfigGroup` or `Directory` does not pass `customTimeouts` on to
  its objects.
- A timeout does nothing on an operation that `skipAwait` skips. It is a hint on a kind that Pulumi does not wait for, since
  `PULUMI_K8S_AWAIT_ALL` may be set.
- provider-kubernetes reads `celQuery` only under the policy `DeriveFromCelQuery`.
- Terraform's `kubernetes_manifest` ignores a `wait` that is empty, or that stands beside a `wait_for`.

```ts
import * as k8s from '@pulumi/kubernetes';
new k8s.helm.v3.Release('db', { chart: 'postgresql' }, { customTimeouts: { create: '30m' } });
```

The fix sets `timeout` to the longest of the ignored timeouts, if that shortens no other wait, or removes the ignored setting.
",
};
