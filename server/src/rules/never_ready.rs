//! Each tool has its own checks for this rule.

use crate::analysis::{Rule, Severity, Topic};

pub static RULE: Rule = Rule {
    id: "never-ready",
    topic: Topic::Order,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A wait that nobody wrote cannot pass: Pulumi's built-in wait, or Crossplane's default readiness.",
    explanation: r"
Pulumi waits for most workloads without being asked to. That wait lasts until the timeout for:

- a Deployment that is `paused`, or whose `minReadySeconds` is as long as the timeout;
- a Job with `suspend: true` or `parallelism: 0`, unless a queue such as Kueue manages it;
- a StatefulSet with a `partition`, when the [current edit](waits.md#risks-in-the-current-edit) changes its template.

```ts
import * as k8s from '@pulumi/kubernetes';
new k8s.batch.v1.Job('migrate', { spec: { suspend: true } });
```

The fix skips only the wait for readiness, and keeps the wait on delete. For `minReadySeconds`, it raises the timeout.
A manifest is checked only if a `ConfigFile` or a `ConfigGroup` applies it, and waits for it.

In Crossplane, the rule reports a composed resource that [no step can mark ready](crossplane.md#my-composite-is-never-ready).
The fix adds a readiness check, the function's `ready` annotation, or a last step. It also reports `spec.resources` in a
Composition whose XRD needs Crossplane 2.
",
};
