use crate::analysis::Severity;
use crate::testing::{Fixture, annotated, manifest};

const VALUE: &str = "annotation-value";

fn job(line: &str) -> Fixture {
    annotated("Job", &format!("argocd.argoproj.io/{line}"))
}

#[test]
fn a_hook_with_no_known_phase_is_never_applied() {
    job("hook: «presync»").finds(VALUE).at(Severity::Error).becomes("argocd.argoproj.io/hook: PreSync");
    job("hook: «post-install»").finds(VALUE).at(Severity::Error).becomes("argocd.argoproj.io/hook: PostSync");
    job("hook: Sync,«presync»").finds(VALUE).at(Severity::Warning);
    job("hook: «presync»\nhelm.sh/hook: pre-install").finds(VALUE).at(Severity::Warning);
    job("hook: PreSync, PostDelete,").is_clean();
}

#[test]
fn what_a_newer_release_may_know_is_an_info() {
    for line in [
        "hook: «PreRollback»",
        "sync-options: «Adopt=true»",
        "sync-options: «Prune=later»",
        "hook-delete-policy: «Never»",
    ] {
        job(line).finds(VALUE).at(Severity::Info).has_no_fix();
    }
}

#[test]
fn options_are_matched_exactly() {
    for (before, after) in [
        ("«prune=false»", "Prune=false"),
        ("Replace=true, «Prune=False»", "Replace=true, Prune=false"),
        ("«Delete=no»", "Delete=false"),
        ("«ServerSideApply»", "ServerSideApply=true"),
        ("«Force=true;Replace=true»", "Force=true,Replace=true"),
    ] {
        job(&format!("sync-options: {before}"))
            .finds(VALUE)
            .at(Severity::Warning)
            .becomes(&format!("argocd.argoproj.io/sync-options: {after}"));
    }
    job("sync-options: Prune=true,Replace=false, Validate=true").is_clean();
}

#[test]
fn some_options_belong_to_the_application() {
    job("sync-options: «CreateNamespace=true», Prune=false")
        .finds("annotation-no-effect")
        .becomes("argocd.argoproj.io/sync-options: Prune=false");
    job("compare-options: «ServerSideDiff=true»").finds("annotation-no-effect");
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  annotations:\n    \
                       argocd.argoproj.io/compare-options: ServerSideDiff=true,IgnoreExtraneous\n";
    Fixture::named("a.yaml", application).is_clean();
    assert_eq!(job("compare-options: ‸").labels(), ["IgnoreExtraneous"]);
}

#[test]
fn waves() {
    job("sync-wave: «first»").finds(VALUE).has_no_fix();
    job("sync-wave: '${WAVE}'").is_clean();
    job("sync-wave: «1»").finds("annotation-not-string").at(Severity::Error);
    job("sync-wave: «1»")
        .beside("kustomization.yaml", "")
        .finds("annotation-not-string")
        .at(Severity::Warning);
}

#[test]
fn keys_that_do_not_exist() {
    annotated("Job", "«argocd.argoproj.io/hook-weight»: '1'")
        .finds("annotation-unknown")
        .becomes("argocd.argoproj.io/sync-wave: '1'");
    annotated("Job", "«argocd.argoproj.io/hook-retry»: '1'").finds("annotation-unknown").says("backoffLimit");
}

#[test]
fn only_options_count_in_a_pod_template() {
    let in_pods = |line| {
        manifest("Job", &format!("spec:\n  template:\n    metadata:\n      annotations:\n        {line}\n"))
    };
    in_pods("«argocd.argoproj.io/hook»: Sync").finds("annotation-misplaced");
    in_pods("argocd.argoproj.io/compare-options: IgnoreExtraneous").is_clean();
}

#[test]
fn a_patch_is_checked_but_may_have_a_helm_hook_under_it() {
    let patch = |value: &str| {
        let operation = "op: add\n      path: /metadata/annotations/argocd.argoproj.io~1hook";
        Fixture::named(
            "kustomization.yaml",
            &format!("patches:\n- patch: |\n    - {operation}\n      value: {value}\n"),
        )
    };
    patch("«presync»").finds(VALUE).at(Severity::Warning);
    patch("''").is_clean();
}

#[test]
fn works_in_programs() {
    for (name, before, after) in [
        (
            "a.ts",
            "import * as k8s from '@pulumi/kubernetes';\nnew k8s.batch.v1.Job('a', { metadata: { annotations: { ",
            " } } });",
        ),
        (
            "a.py",
            "import pulumi_kubernetes as k8s\nk8s.batch.v1.Job('a', metadata={'annotations': {",
            "}})\n",
        ),
    ] {
        let entry = |value: &str| format!("'argocd.argoproj.io/sync-options': 'Force=true,{value}'");
        let program = |text: &str| Fixture::framed(name, (before.to_owned(), "", after.to_owned()), text);
        program(&entry("«prune=false»")).finds(VALUE).becomes(&entry("Prune=false"));
        program(&entry("Re‸")).completes("Replace=true", &entry("Replace=true"));
        program(&entry("‸")).hover_says("`Force=true` lets");
        assert!(program("'argo‸'").labels().contains(&"argocd.argoproj.io/sync-wave".to_owned()));
        assert!(program("'‸'").labels().iter().all(|label| label.starts_with("pulumi.com/")));
    }
}

#[test]
fn only_some_of_helms_hooks_stand_in_for_a_phase() {
    for (hooks, severity) in [
        ("test", Severity::Error),
        ("pre-rollback,test", Severity::Error),
        ("Post-Install", Severity::Error),
        ("test, post-upgrade", Severity::Warning),
        ("pre-delete", Severity::Warning),
        ("'{{ hook }}'", Severity::Warning),
    ] {
        job(&format!("hook: «Postsync»\nhelm.sh/hook: {hooks}")).finds(VALUE).at(severity);
    }
}

#[test]
fn no_fix_deletes_what_is_in_use() {
    job("hook-delete-policy: «HookSuccess»")
        .finds(VALUE)
        .becomes("argocd.argoproj.io/hook-delete-policy: BeforeHookCreation,HookSucceeded");
    for (line, rule) in [
        ("hook-delete-policy: «HookSuccess»", VALUE),
        ("sync-options: Replace=true,«force=true»", VALUE),
        ("sync-option»: Replace=true,Force=true", "annotation-unknown"),
        ("hooks»: PreSync", "annotation-unknown"),
    ] {
        let start = if rule == VALUE { "" } else { "«" };
        annotated("PersistentVolumeClaim", &format!("{start}argocd.argoproj.io/{line}"))
            .finds(rule)
            .has_no_fix();
    }
}

#[test]
fn no_suggestion_contradicts_an_option_or_replaces_a_valid_one() {
    let labels = job("sync-options: Prune=false,‸").labels();
    assert!(
        labels.contains(&"Delete=false".to_owned())
            && !labels.iter().any(|label| label.starts_with("Prune="))
    );
    for finished in ["hook: Sync‸", "sync-options: Prune=true‸", "sync-options: Force=true, Validate=true‸"]
    {
        job(finished).is_finished();
    }
}

#[test]
fn an_accepted_wave_has_quotes_for_its_number() {
    const WAVE: &str = "argocd.argoproj.io/sync-wave";
    annotated("Job", "argo‸").completes(WAVE, &format!("{WAVE}: \"‸\""));
    manifest("Job", "metadata: {annotations: {argo‸}}")
        .completes(WAVE, &format!("metadata: {{annotations: {{{WAVE}: \"‸\"}}}}"));
    annotated("Job", "argo‸: '1'").completes(WAVE, &format!("{WAVE}: '1'"));
}

#[test]
fn an_applications_options_are_checked_and_completed() {
    const RULE: &str = "annotation-value";
    for (kind, path) in [("Application", ""), ("ApplicationSet", "  template:\n   spec:\n")] {
        let before = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: {kind}\nspec:\n{path}    syncPolicy:\n      syncOptions:\n      - "
        );
        let option = |item: &str| Fixture::framed("a.yaml", (before.clone(), "", "\n".to_owned()), item);
        option("«createNamespace=true»").finds(RULE).becomes("CreateNamespace=true");
        option("«replace=true»").finds(RULE).has_no_fix();
        option("«ServerSideDiff=true»").finds(RULE).says("compare-options").has_no_fix();
        option("«CreateNamespace=true,PruneLast=true»").finds(RULE).says("does not split");
        option("CreateNamespace=false").is_clean();
        option("Cre‸").completes("CreateNamespace=true", "CreateNamespace=true");
        option("PruneLast=true‸").is_finished();
    }
}

#[test]
fn a_key_directly_under_metadata_is_moved() {
    let wave = "argocd.argoproj.io/sync-wave";
    for (kind, path) in [("Application", ""), ("ApplicationSet", "spec:\n template:\n  ")] {
        let before = format!("apiVersion: argoproj.io/v1alpha1\nkind: {kind}\n{path}metadata:\n    ");
        Fixture::framed(
            "a.yaml",
            (before, "    ", "\n".to_owned()),
            &format!("name: a\nannotations: {{a: b}}\n«{wave}»: \"2\""),
        )
        .finds("annotation-misplaced")
        .becomes(&format!("name: a\nannotations: {{a: b, {wave}: \"2\"}}"));
    }
}
