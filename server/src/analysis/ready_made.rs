//! Chooses which of a kind's ready-made waits can be advised for one object.

use super::{ADDRESSES, WaitContext};
use crate::catalog::{ReadyMade, bundled};
use crate::model::{CONDITION, Lookup, Node};

impl WaitContext<'_> {
    /// Lists the whole expressions that suit the object, best first, as the tool spells them.
    pub fn ready_made(&self) -> Vec<ReadyMade> {
        let known = self.kind().into_iter().flat_map(|kind| &kind.facts.waits);
        let mut waits: Vec<_> = known.filter(|wait| self.is_advisable(wait)).collect();
        // Bundled waits are in order already.
        if self.gvk.as_ref().and_then(bundled::kind).is_none() {
            waits.sort_by_key(|wait| wait.expression != "condition=Ready");
        }
        let respelled = |wait: &ReadyMade| {
            Some(ReadyMade { expression: self.respelled(&wait.expression)?, ..wait.clone() })
        };
        waits.into_iter().filter_map(respelled).collect()
    }

    /// Finds the ready-made wait that means "the object is ready".
    pub fn readiness_check(&self) -> Option<&ReadyMade> {
        // A CRD's printer columns show fields that may be there from the start.
        let is_curated = self.is_built_in() || bundled::kind(self.gvk.as_ref()?).is_some();
        let is_check = |wait: &&ReadyMade| is_curated || wait.expression.starts_with(CONDITION);
        let check = self.kind()?.facts.waits.iter().find(is_check)?;
        // Only a Service that is known to be a load balancer gets an address.
        let is_service = self.kind_name() == "Service" && check.expression.contains(ADDRESSES);
        let is_certain = !is_service || self.spec("type").text() == Some("LoadBalancer");
        (is_certain && self.can_pass(check)).then_some(check)
    }

    /// Finds the ready-made wait to advise in place of `path`, a field that exists as soon as the object does.
    pub fn wait_beyond(&self, path: &str) -> Option<&ReadyMade> {
        let first = self.kind()?.facts.waits.iter().find(|wait| wait.expression.contains(path))?;
        (path != ".status" && self.is_advisable(first)).then_some(first)
    }

    /// Tells whether `expression` is known to check less than a built-in wait that it turns off.
    pub fn weakens_built_in_wait(&self, expression: &str) -> bool {
        let is_this_partial_wait =
            |wait: &ReadyMade| wait.is_partial && wait.expression.eq_ignore_ascii_case(expression);
        self.grammar.replaces_built_in_wait()
            && self.kind().is_some_and(|kind| kind.facts.waits.iter().any(is_this_partial_wait))
    }

    fn is_advisable(&self, wait: &ReadyMade) -> bool {
        self.can_pass(wait) && !self.weakens_built_in_wait(&wait.expression)
    }

    fn can_pass(&self, wait: &ReadyMade) -> bool {
        let Some(gvk) = &self.gvk else { return false };
        let is_on = |field| self.spec(field).node().and_then(Node::as_bool) == Some(true);
        match gvk.id() {
            // A controller leaves such an object alone.
            _ if is_on("suspend") || is_on("paused") => false,
            ("", "Service") => self.type_without_address().is_none(),
            // A storage class may bind on first use, and the pod that uses the claim may be created only after this
            // wait.
            ("", "PersistentVolumeClaim") => {
                self.spec("volumeName").text().is_some_and(|name| !name.is_empty())
                    || self.spec("storageClassName").text() == Some("")
            }
            // A volume is `Available` or `Bound`, depending on whether a claim was created first.
            ("", "PersistentVolume") => false,
            ("", "Pod") => self.pod_ends().is_none_or(|ends| ends == wait.expression.ends_with("=Succeeded")),
            // Flux never fetches an OCI repository, and gives it no status.
            ("source.toolkit.fluxcd.io", "HelmRepository") => {
                self.spec("type").is_unset() || self.spec("type").text() == Some("default")
            }
            _ => true,
        }
    }

    /// Tells whether a Pod runs to its end, rather than being restarted for ever. Returns `None` if that cannot be
    /// seen.
    fn pod_ends(&self) -> Option<bool> {
        self.spec("containers").node()?;
        let policy = self.spec("restartPolicy");
        Some(!policy.is_unset() && policy.text()? != "Always")
    }

    fn spec(&self, field: &str) -> Lookup<'_> {
        self.whole_object.map_or(Lookup::Unknown, |object| object.lookup(&["spec", field]))
    }
}

#[cfg(test)]
mod tests {
    use crate::catalog::{KindModel, built_in_kinds};
    use crate::testing::{Fixture, manifest};
    use crate::text::json_strings::quote;

    #[test]
    fn every_ready_made_expression_passes_the_rules_for_its_kind() {
        let mut checked = 0;
        for gvk in built_in_kinds() {
            let header = format!(
                "apiVersion: {}\nkind: {}\n",
                format!("{}/{}", gvk.group, gvk.version).trim_start_matches('/'),
                gvk.kind
            );
            let with_value = |value: &str| {
                Fixture::named(
                    "a.yaml",
                    &format!("{header}metadata:\n  annotations:\n    pulumi.com/waitFor: {value}"),
                )
            };
            for wait in &KindModel::of(gvk, false, None).unwrap().facts.waits {
                let hint = Vec::from_iter(wait.is_partial.then_some("wait-for-weaker"));
                assert_eq!(with_value(&quote(&wait.expression)).example_rules(), hint);
                let is_withheld = wait.is_partial || gvk.kind.starts_with("PersistentVolume");
                assert_eq!(with_value("‸").labels().contains(&wait.expression), !is_withheld, "{}", gvk.kind);
                checked += 1;
            }
            for provider in ["4.23.0", "4.24.0"] {
                for label in with_value("‸")
                    .provider(provider)
                    .labels()
                    .into_iter()
                    .filter(|label| !label.contains('…'))
                {
                    with_value(&quote(&label)).provider(provider).is_clean();
                }
            }
        }
        assert!(checked >= include_str!("../../../schemas/data/kinds.toml").matches("{ expression").count());
    }

    #[test]
    fn none_is_suggested_that_may_never_pass_or_weakens_the_built_in_wait() {
        const BOUND: &str = "jsonpath={.status.phase}=Bound";
        for (kind, spec, expected) in [
            ("Deployment", "{}", &[][..]),
            ("StatefulSet", "{}", &[]),
            ("DaemonSet", "{}", &[]),
            ("Job", "{}", &["condition=Complete"]),
            ("CronJob", "{}", &[]),
            ("Pod", "{containers: []}", &["condition=Ready"]),
            ("Pod", "{containers: [], restartPolicy: Never}", &["jsonpath={.status.phase}=Succeeded"]),
            ("Service", "{ports: []}", &[]),
            ("Service", "{type: LoadBalancer}", &["jsonpath={.status.loadBalancer.ingress[0]}"]),
            ("PersistentVolume", "{}", &[]),
            ("PersistentVolumeClaim", "{storageClassName: gp3}", &[]),
            ("PersistentVolumeClaim", "{}", &[]),
            ("PersistentVolumeClaim", "{storageClassName: ''}", &[BOUND]),
            ("PersistentVolumeClaim", "{volumeName: a}", &[BOUND]),
        ] {
            let rest = format!("spec: {spec}\nmetadata:\n  annotations:\n    pulumi.com/waitFor: ‸");
            let mut labels = manifest(kind, &rest).labels();
            labels.retain(|label| !label.contains('…'));
            assert_eq!(labels, expected, "{kind} {spec}");
        }
    }
}
