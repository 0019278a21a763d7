use super::TOOLBOX;
use crate::analysis::{Language, Stray};
use crate::testing::{Fixture, assert_generated, rules_in_project};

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
        // A block that starts with a file's name, in a comment, is a file of a deployment.
        let (files, blocks): (Vec<_>, Vec<_>) = blocks
            .into_iter()
            .partition(|(_, text)| TOOLBOX.judges_deployments(rule) && text.starts_with("# "));
        if !files.is_empty() {
            // A name that comes again gives that file as git has it.
            let (mut current, mut earlier) = (Vec::<(&str, &str)>::new(), Vec::new());
            for file in files.iter().map(|(_, text)| text["# ".len()..].split_once('\n').unwrap()) {
                if current.iter().any(|(name, _)| *name == file.0) {
                    earlier.push(file)
                } else {
                    current.push(file)
                }
            }
            assert!(rules_in_project(&current, &earlier).contains(&rule.id), "{}", rule.id);
        }
        let Some(&(language, example)) = blocks.first() else {
            assert!(!files.is_empty(), "{} has no example", rule.id);
            continue;
        };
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
fn an_import_or_a_longer_name_is_no_half_of_a_key() {
    for text in ["import \"github.com/crossplane/upjet/v2\"", "`json:\"force_destroy\"`", "\"./hook/run\""] {
        assert!(!TOOLBOX.vocabulary.may_have_keys(text), "{text}");
    }
}

#[test]
fn every_key_that_draws_a_finding_gets_its_file_parsed() {
    let vocabulary = &TOOLBOX.vocabulary;
    let mut strays = 0;
    for key in vocabulary.rows().map(|row| row.key) {
        for at in 0..key.len() {
            for (removed, typed) in
                [(1, ""), (1, "X"), (0, "x"), (0, "-"), (0, "_"), (0, " "), (0, "é"), (0, "$")]
            {
                let slip = format!("{}{typed}{}", &key[..at], &key[at + removed..]);
                if vocabulary.classify(&slip).is_some() {
                    strays += 1;
                    assert!(vocabulary.may_have_keys(&format!("{{'{slip}': a}}")), "{slip}");
                    let (prefix, name) = slip.split_at(slip.rfind('/').unwrap() + 1);
                    let joined = format!("const P = '{prefix}';\nconst key = P + '{name}';\n");
                    assert!(vocabulary.may_have_keys(&joined), "{joined}");
                }
            }
        }
    }
    assert!(strays > 1000);
}

#[test]
fn a_word_after_an_escape_gets_its_file_parsed() {
    let text = r#"run: "kubectl\twait deploy/a --for=condition=«Ready»""#;
    Fixture::named("a.yaml", text).finds("wait-for-condition");
}

#[test]
fn a_file_is_skipped_only_if_it_can_hold_no_item() {
    let is_parsed = |fixture: Fixture| {
        let file = fixture.file();
        TOOLBOX.may_hold_items(file.context(), file.text())
    };
    for (name, text) in [
        ("a.yaml", "apiVersion: v1\nkind: Service\n"),
        ("a.json", r#"{"apiVersion": "v1", "kind": "Service"}"#),
        ("patch.json", r#"[{"op": "add", "path": "/spec/a", "value": 1}]"#),
        ("kustomization.yaml", "resources: [a.yaml]\n"),
        ("Chart.yaml", "name: a\n"),
        ("Pulumi.yaml", "name: a\n"),
        ("a.tf", "variable \"a\" {}\n"),
        ("a.py", "import pulumi_aws\n"),
        ("a.sh", "kubectl apply -f a.yaml\n"),
        ("a.go", "// iac-ls: ignore-file[wait-for-path]\npackage a\n"),
    ] {
        assert!(is_parsed(Fixture::named(name, text)), "{name}");
    }
    assert!(is_parsed(Fixture::named("a.go", "package a\n").beside("Pulumi.yaml", "name: a\n")));
    for (name, text) in [
        ("package-lock.json", r#"{"packages": {"node_modules/kind-of": {"optional": true}}}"#),
        ("a.go", "package a\nimport \"example.com/hooks\"\n"),
        ("a.sh", "docker wait a\n"),
    ] {
        assert!(!is_parsed(Fixture::named(name, text)), "{name}");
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
