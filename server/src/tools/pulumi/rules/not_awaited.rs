use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use crate::analysis::{Check, Context, DeploymentFinding, Document, Finding, Rule, Severity, Topic};
use crate::model::{Identity, Item, Object};
use crate::project::{Cause, Deployment, Pitfall, Place};
use crate::text::Span;
use crate::tools::pulumi::chart_ready::depend_on_ready;
use crate::tools::pulumi::followers::Followers;
use crate::tools::pulumi::{dependencies, keys, pitfalls};

pub static RULE: Rule = Rule {
    id: "not-awaited",
    topic: Topic::Order,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "Code reads the status of a resource that Pulumi does not wait for, or depends on such a resource.",
    explanation: r#"
Pulumi takes a resource's outputs when its wait ends. These do not get what they expect:

- a read of the `status` of a custom resource without a `waitFor`, or of a Service, an Ingress or a workload with `skipAwait`;
- `dependsOn` a `helm.v3.Chart`, which does not wait for the chart's objects. A v4 Chart and a Release do;
- as a hint, `dependsOn` a custom resource whose readiness is in the catalog. That waits only until the object exists.

```ts
import * as k8s from '@pulumi/kubernetes';
const front = new k8s.core.v1.Service('front', {
  metadata: { annotations: { 'pulumi.com/skipAwait': 'true' } },
  spec: { type: 'LoadBalancer' },
});
export const address = front.status.loadBalancer.ingress[0].ip;
```

The fix inserts the kind's `waitFor`, or the chart's `ready`. It is offered where the resource is declared in the same file,
and needs nothing that comes after it.
With `PULUMI_K8S_AWAIT_ALL` set, Pulumi waits for custom resources too. That cannot be seen in the code.
"#,
};

pub const CHECKS: &[Check] = &[Check::Document(in_one_file), Check::Deployment(across_files)];

const DECLARED_HERE: &str = "The resource is declared here.";

fn severity(pitfall: &Pitfall) -> Severity {
    if pitfall.is_hint { Severity::Hint } else { Severity::Warning }
}

fn in_one_file(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    let declared: HashMap<_, _> =
        document.items_and_instances().filter_map(|item| Some((item.identity()?.id, item))).collect();
    let reads = document.status_reads.iter().map(|&(id, span)| (id, Cause::Status, span, None));
    let dependents =
        document.items_and_instances().filter(|item| item.identity().is_some()).flat_map(|user| {
            let listed = dependencies::of(user).into_iter().filter(|found| found.cause == Cause::DependsOn);
            // The function's own `dependsOn` is checked where it is written.
            let listed =
                listed.filter(|found| !is_instance(user) || user.extent().covers(found.entry.key.span));
            listed.map(move |found| {
                let span = Some(found.entry.key.span).filter(|span| user.extent().covers(*span));
                (
                    found.on,
                    found.cause,
                    span.or(user.deployed_at()).unwrap_or_default(),
                    Some((user, found.entry)),
                )
            })
        });
    let (followers, mut reported) = (Followers::of(document), HashSet::new());
    let users_of_skips = LazyCell::new(|| count_users_of_skips(document));
    // Another object with the very same `skipAwait` would get the wait too.
    let shares_its_skip = |item: &Item| {
        let own = item.as_object().and_then(skip_span);
        own.is_some_and(|own| !item.extent().covers(own) || users_of_skips.get(&own) > Some(&1))
    };
    for (id, cause, span, dependent) in reads.chain(dependents) {
        let Some(&item) = declared.get(&id).filter(|_| !reported.contains(&id)) else { continue };
        let Some((pitfall, fix)) = pitfalls::of(item, context, cause) else { continue };
        let may_hang = !pitfall.is_per_use && followers.may_be_needed_by(item);
        if may_hang && pitfall.is_hint {
            reported.insert(id);
            continue;
        }
        let fix = match dependent {
            Some((user, entry)) if pitfall.is_per_use => {
                depend_on_ready(item, user, entry, document, context)
            }
            _ => fix.filter(|_| !may_hang && !shares_its_skip(item)),
        };
        // A fix of an instance would change every call of its function.
        let fix = fix.filter(|_| !is_instance(item) && dependent.is_none_or(|(user, _)| !is_instance(user)));
        reported.extend((!pitfall.is_per_use).then_some(id));
        let finding = RULE.finding(span, &pitfall.message).severity(severity(&pitfall));
        findings.push(finding.related(item.deployed_at().unwrap_or_default(), DECLARED_HERE).fix(fix));
    }
}

fn is_instance(item: &Item) -> bool {
    item.identity().is_some_and(Identity::is_instance)
}

fn skip_span(object: &Object) -> Option<Span> {
    Some(object.annotation(keys::SKIP_AWAIT).node()?.span)
}

fn count_users_of_skips(document: &Document) -> HashMap<Span, usize> {
    let mut users = HashMap::new();
    for span in document.objects().filter_map(skip_span) {
        *users.entry(span).or_default() += 1;
    }
    users
}

fn across_files(deployment: &Deployment, _: &Context, findings: &mut Vec<DeploymentFinding>) {
    let order = deployment.order();
    let mut uses = Vec::new();
    for (file, contents) in deployment.contents() {
        for used in contents
            .status_reads
            .iter()
            .chain(contents.steps.iter().filter(|step| !step.is_instance).flat_map(|step| &step.after))
        {
            let Some((home, step)) = order.step(used.on) else { continue };
            let pitfall = step.pitfalls.iter().find(|pitfall| pitfall.cause == used.cause);
            uses.extend(
                pitfall.map(|pitfall| (Place { file: file.clone(), id: used.place }, home, step, pitfall)),
            );
        }
    }
    // A use in the resource's own file has the finding, with its fix. A warning comes before a hint.
    uses.sort_by_key(|(place, home, _, pitfall)| (pitfall.is_hint, place.file != **home));
    let mut reported = HashSet::new();
    for (place, home, step, pitfall) in uses {
        if (reported.insert(step.id) || pitfall.is_per_use) && place.file != *home {
            let finding =
                DeploymentFinding { severity: severity(pitfall), ..RULE.finding_at(place, &pitfall.message) };
            findings.push(finding.related(Place { file: home.clone(), id: step.place }, DECLARED_HERE));
        }
    }
}
