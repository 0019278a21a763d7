//! What the author meant by an annotation key that nothing reads.

use super::annotation::{Key, Operation};
use crate::text::nearest;

const PULUMI_DOMAINS: [&str; 5] =
    ["pulumi.com", "pulumi.io", "pulumi", "pulumi.kubernetes.io", "pulumi.k8s.io"];
const UPJET_DOMAINS: [&str; 5] =
    ["upjet.crossplane.io", "upjet.upbound.io", "upjet.io", "upjet", "crossplane.io"];

/// Keys that the Pulumi Kubernetes Operator reads, and those that older providers wrote.
const READ_ELSEWHERE: [&str; 6] =
    ["reconciliation-request", "secrets", "stack-name", "component", "initialApiVersion", "revision-hash"];

const RESOURCE_OPTIONS: [&str; 10] = [
    "deleteBeforeReplace",
    "replaceOnChanges",
    "retainOnDelete",
    "customTimeouts",
    "ignoreChanges",
    "dependsOn",
    "deletedWith",
    "protect",
    "aliases",
    "import",
];

/// Other names that people reach for, as sorted words.
const SYNONYMS: [(&str, Key); 9] = [
    ("skipwait", Key::SkipAwait),
    ("awaitfor", Key::WaitFor),
    ("timeout", Key::TimeoutSeconds),
    ("secstimeout", Key::TimeoutSeconds),
    ("policypropagation", Key::DeletionPropagationPolicy),
    ("deletionpropagation", Key::DeletionPropagationPolicy),
    ("deletepolicypropagation", Key::DeletionPropagationPolicy),
    ("deletionpolicy", Key::DeletionPropagationPolicy),
    ("fieldmanager", Key::PatchFieldManager),
];

#[derive(Debug, PartialEq, Eq)]
pub enum Stray {
    Misspelt(Key),
    ResourceOption(&'static str),
    /// Under `pulumi.com/`, and like nothing that is read.
    Unread,
}

/// `None` for a key that is read, or that belongs to someone else.
pub fn classify(key: &str) -> Option<Stray> {
    if Key::named(key).is_some() {
        return None;
    }
    let (domain, name) = key.trim().rsplit_once('/')?;
    // The API server writes `f:` before a key that it records.
    if domain.contains(':') {
        return None;
    }
    let domain = domain.to_ascii_lowercase();
    if PULUMI_DOMAINS.contains(&domain.as_str()) {
        return pulumi_key(name).or_else(|| {
            (key.starts_with("pulumi.com/") && !READ_ELSEWHERE.contains(&name)).then_some(Stray::Unread)
        });
    }
    if domain.starts_with("upjet") && UPJET_DOMAINS.contains(&domain.as_str()) {
        return similar(name, Operation::ALL.map(Key::UpjetTimeout).into_iter()).map(Stray::Misspelt);
    }
    // A typo in the domain counts only before an exact name: two slips are no longer certain.
    let meant = Key::ALL.into_iter().find(|key| key.short_name() == name)?;
    let is_near = match meant.is_upjet() {
        true => nearest(&domain, UPJET_DOMAINS).is_some(),
        false => nearest(&domain, ["pulumi.com", "kubernetes.pulumi.com"]).is_some(),
    };
    is_near.then_some(Stray::Misspelt(meant))
}

fn pulumi_key(name: &str) -> Option<Stray> {
    let words = sorted_words(name);
    if let Some(option) = RESOURCE_OPTIONS.into_iter().find(|option| sorted_words(option) == words) {
        return Some(Stray::ResourceOption(option));
    }
    let synonym = SYNONYMS.iter().find(|(other, _)| *other == words).map(|&(_, key)| key);
    synonym.or_else(|| similar(name, Key::ALL.into_iter().filter(|key| !key.is_upjet()))).map(Stray::Misspelt)
}

fn similar(name: &str, mut keys: impl Iterator<Item = Key> + Clone) -> Option<Key> {
    let words = sorted_words(name);
    keys.clone().find(|key| sorted_words(key.short_name()) == words).or_else(|| {
        let found = nearest(name, keys.clone().map(Key::short_name))?;
        keys.find(|key| key.short_name() == found)
    })
}

/// `skip-await`, `awaitSkip` and `SKIP_AWAIT` all give `awaitskip`.
fn sorted_words(name: &str) -> String {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for c in name.chars() {
        if c.is_uppercase() && after_lowercase {
            spaced.push(' ');
        }
        after_lowercase = c.is_lowercase();
        spaced.push(c.to_ascii_lowercase());
    }
    let mut words: Vec<_> = spaced.split([' ', '-', '_', '.']).collect();
    words.sort_unstable();
    words.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses() {
        for (key, meant) in [
            ("pulumi.com/skipawait", Key::SkipAwait),
            ("pulumi.com/skip-await", Key::SkipAwait),
            ("pulumi.com/awaitSkip", Key::SkipAwait),
            ("pulumi.com/skipWait", Key::SkipAwait),
            ("Pulumi.com/skipAwait", Key::SkipAwait),
            ("pulumi.io/waitFor", Key::WaitFor),
            ("pulumi.kubernetes.io/waitFor", Key::WaitFor),
            ("plumi.com/waitFor", Key::WaitFor),
            ("pulumi.com/forcePatch", Key::PatchForce),
            ("pulumi.com/timeout", Key::TimeoutSeconds),
            ("upjet.upbound.io/create-timeout", Key::UpjetTimeout(Operation::Create)),
            ("upjet.crossplane.io/timeout-delete", Key::UpjetTimeout(Operation::Delete)),
        ] {
            assert_eq!(classify(key), Some(Stray::Misspelt(meant)), "{key}");
        }
    }

    #[test]
    fn keys_of_other_tools_are_left_alone() {
        for key in [
            "pulumi.com/reconciliation-request",
            "upjet.upbound.io/manual-intervention",
            "upjet.crossplane.io/provider-meta",
            "uptest.upbound.io/timeout",
            "example.com/waitFor",
            "auto.pulumi.com/component",
            "pulumi.com/secrets",
            "f:pulumi.com/patchForce",
            "pulumi.io/stack",
            "skipAwait",
        ] {
            assert_eq!(classify(key), None, "{key}");
        }
    }
}
