//! Each tool has its own checks for this rule.

use crate::analysis::{Rule, Severity, Topic};

pub static RULE: Rule = Rule {
    id: "setting-no-effect",
    topic: Topic::Timing,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A resource's option or input is ignored.",
    explanation: r"
A Helm `Release` never reads `customTimeouts`: its own `timeout`, in seconds, decides. Its `waitForJobs` counts only
without `skipAwait`, and its `atomic` turns the wait back on. From pulumi-kubernetes 4.7.0, no `Chart`, `ConfigFile`,
`ConfigGroup` or `Directory` passes `customTimeouts` on to its objects. provider-kubernetes reads
`celQuery` only under the policy `DeriveFromCelQuery`. Terraform's `kubernetes_manifest` ignores a `wait` that is empty, or
stands beside a `wait_for`.

```ts
import * as k8s from '@pulumi/kubernetes';
new k8s.helm.v3.Release('db', { chart: 'postgresql' }, { customTimeouts: { create: '30m' } });
```

The fix sets `timeout` to the longest that is asked for, if that shortens no other wait, or removes a needless setting.
",
};
