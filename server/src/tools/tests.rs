use super::TOOLBOX;
use crate::analysis::{Language, Stray};
use crate::testing::{Fixture, assert_generated};

#[test]
fn the_rules_page_is_current() {
    let mut page = String::from(
        "# Rules\n\n<!-- Generated from the rules in server/src by `UPDATE_GENERATED=1 cargo test`. -->\n\n\
         A **safe** fix keeps what the author plainly meant; `check --fix` and fix-all apply those. Any other fix\n\
         changes how the deployment behaves. `iac-ls explain RULE` prints a section of this page.\n\n\
         | Rule | Severity | Finds |\n| --- | --- | --- |\n",
    );
    for rule in &TOOLBOX.rules {
        page += &format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.id, rule.severity, rule.summary);
    }
    for rule in &TOOLBOX.rules {
        page += &format!("\n## {}\n\n{}\n", rule.id, rule.explanation.trim());
    }
    assert_generated("docs/rules.md", &page);
}

#[test]
fn each_rules_example_draws_its_finding() {
    for rule in &TOOLBOX.rules {
        let blocks: Vec<_> =
            rule.explanation.split("```").skip(1).step_by(2).map(|b| b.split_once('\n').unwrap()).collect();
        let (language, example) = blocks[0];
        let config = blocks.iter().find(|(language, _)| *language == "toml").map_or("", |block| block.1);
        let committed = blocks[1..].iter().find(|block| block.0 == language).map_or("", |block| block.1);
        let found = Fixture::named(&format!("example.{language}"), example)
            .was(committed)
            .config(config)
            .example_rules();
        assert!(found.contains(&rule.id), "{}: {found:?}", rule.id);
    }
}

#[test]
fn near_misses() {
    for (key, meant) in [
        ("pulumi.com/skipawait", "pulumi.com/skipAwait"),
        ("pulumi.com/skip-await", "pulumi.com/skipAwait"),
        ("pulumi.com/awaitSkip", "pulumi.com/skipAwait"),
        ("pulumi.com/skipWait", "pulumi.com/skipAwait"),
        ("Pulumi.com/skipAwait", "pulumi.com/skipAwait"),
        ("pulumi.io/waitFor", "pulumi.com/waitFor"),
        ("pulumi.kubernetes.io/waitFor", "pulumi.com/waitFor"),
        ("plumi.com/waitFor", "pulumi.com/waitFor"),
        ("pulumi.com/forcePatch", "pulumi.com/patchForce"),
        ("pulumi.com/timeout", "pulumi.com/timeoutSeconds"),
        ("helm.sh/hooks", "helm.sh/hook"),
        ("helm.io/hook", "helm.sh/hook"),
        ("helm.sh/hook-deletion-policy", "helm.sh/hook-delete-policy"),
        ("argocd.argoproj.io/syncWave", "argocd.argoproj.io/sync-wave"),
        ("argocd.argoproj.io/hook-weight", "argocd.argoproj.io/sync-wave"),
        ("argoproj.io/sync-options", "argocd.argoproj.io/sync-options"),
        ("helm.toolkit.fluxcd.io/drift-detection", "helm.toolkit.fluxcd.io/driftDetection"),
        ("upjet.upbound.io/create-timeout", "upjet.crossplane.io/create-timeout"),
        ("upjet.crossplane.io/timeout-delete", "upjet.crossplane.io/delete-timeout"),
    ] {
        assert_eq!(TOOLBOX.vocabulary.classify(key), Some(Stray::Misspelt(meant)), "{key}");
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
        "helm.sh/chart",
        "helm.sh/hook-delete-timeout",
        "meta.helm.sh/release-name",
        "argocd.argoproj.io/refresh",
        "argocd.argoproj.io/tracking-id",
        "argocd.argoproj.io/skip-reconcile",
        "kustomize.toolkit.fluxcd.io/name",
        "kustomize.toolkit.fluxcd.io/checksum",
        "fluxcd.controlplane.io/prune",
        "example.com/hook",
    ] {
        assert_eq!(TOOLBOX.vocabulary.classify(key), None, "{key}");
    }
}

#[test]
fn only_a_whole_widespread_key_or_a_near_miss_gets_a_file_parsed() {
    let is_parsed = |text: &str| TOOLBOX.vocabulary.may_have_findings(Language::Yaml, text.as_bytes(), false);
    for text in [
        "helm.sh/chart: a",
        "import \"helm.sh/helm/v3/pkg/action\"",
        "url: /api/hook, git/prune, a/force, b/reconcile, ./ssa",
        "argocd.argoproj.io/instance: a",
        "kustomize.toolkit.fluxcd.io/name: a",
        "resource-policy, sync-options, driftDetection",
    ] {
        assert!(!is_parsed(text), "{text}");
    }
    for text in
        ["'helm.sh/hook'", "helm.sh/hok:", "hlem.sh/hook:", "/annotations/argocd.argoproj.io~1sync-wave"]
    {
        assert!(is_parsed(text), "{text}");
    }
}

#[test]
fn every_file_has_a_reader_and_the_editors_list_it() {
    let endings = Language::all_endings();
    for ending in &endings {
        Fixture::named(&format!("a{ending}"), "").is_clean();
    }
    let mut domains: Vec<_> = TOOLBOX.vocabulary.rows().filter_map(|row| row.key.split('/').next()).collect();
    domains.dedup();
    // `helm` and `kustomize` are words of ordinary code too.
    let mut markers = Vec::new();
    for row in TOOLBOX.vocabulary.rows() {
        markers.extend(if TOOLBOX.vocabulary.is_widespread(row) {
            Some(row.key)
        } else {
            row.key.split('.').next()
        });
    }
    markers.dedup();
    let list = format!(
        "{:#}\n",
        serde_json::json!({"names": Language::all_names(), "endings": endings, "domains": domains, "markers": markers})
    );
    assert_generated("editors/vscode/src/files.json", &list);
    assert_generated("editors/neovim/lua/iac_ls/files.json", &list);
}
