use crate::analysis::{Rule, Severity, Topic};

pub static RULE: Rule = Rule {
    id: "broken-reference",
    topic: Topic::Order,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A name, a key or a port that readiness depends on cannot resolve.",
    explanation: r#"
In a Pulumi program, and in the manifests that a `ConfigFile` or a `ConfigGroup` applies, these are reported:

- a key that the project's own Secret or ConfigMap lacks;
- a port's name in a readiness or a startup probe, which the container lacks;
- a resource's `id` as a name. The `id` of an object in a namespace is `namespace/name`;
- the logical name of an auto-named object, whose real name has a random suffix;
- a name or a selector's value with a letter dropped, added or swapped inside a word, where nothing else uses what was meant.

```yaml
# Pulumi.yaml
runtime: yaml
resources:
  db:
    type: kubernetes:core/v1:ConfigMap
    properties:
      data: {url: "postgres://db"}
  web:
    type: kubernetes:core/v1:Pod
    properties:
      spec:
        containers:
          - env:
              - valueFrom:
                  configMapKeyRef: {name: "${db.metadata.name}", key: uri}
```

An object that is merely not declared is never reported, since it may exist already. Nor is a key that something else may add.

In Flux, the rule reports [a `dependsOn` or a health check that can find nothing](scripts-and-gitops.md#my-kustomization-waits-for-ever).
"#,
};
