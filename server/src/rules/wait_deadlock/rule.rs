use crate::analysis::{Rule, Severity, Topic};

pub static RULE: Rule = Rule {
    id: "wait-deadlock",
    topic: Topic::Order,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "An awaited object needs something that is created only after that wait.",
    explanation: r#"
Pulumi creates a resource once those that it comes after are ready: those whose outputs it uses, its `dependsOn` and its
`parent`. A first deployment waits until the timeout where:

- a workload's pods need a Secret, a ConfigMap, a claim or a ServiceAccount that comes after the workload;
- a claim is awaited until it is `Bound`, its class binds on first use, and each pod that uses it comes after it;
- before pulumi-kubernetes 4.17.0, each workload that a Service selects comes after the Service.

```yaml
# Pulumi.yaml
runtime: yaml
resources:
  web:
    type: kubernetes:core/v1:Pod
    properties:
      spec: {serviceAccountName: web}
  account:
    type: kubernetes:core/v1:ServiceAccount
    properties:
      metadata: {name: web}
    options:
      dependsOn: ["${web}"]
```

| Tool | What is reported |
| --- | --- |
| Helm | a hook's Job or Pod that needs an ordinary object, or a hook of a higher weight or a later name |
| Argo CD | a workload that needs an object of a later phase or wave; a claim that binds on first use, before its pods' wave |
| Flux | a cycle of `dependsOn` |
| Terraform | an awaited claim that binds on first use; a workload whose pods need a resource that depends on it |

Each step of the order is a related location. The fixes lower a hook's weight, and turn off Terraform's wait for a claim.
Elsewhere only the author knows which step can go.
"#,
};
