use crate::analysis::Severity;
use crate::testing::{Fixture, annotated, manifest};

const VALUE: &str = "annotation-value";

fn template(lines: &str) -> Fixture {
    let before = "{{- if .Values.on }}\napiVersion: batch/v1\nkind: Job\nmetadata:\n  name: {{ .Release.Name }}\n  annotations:\n    ";
    Fixture::framed("templates/a.yaml", (before.to_owned(), "    ", "\n{{- end }}\n".to_owned()), lines)
}

#[test]
fn one_wrong_item_drops_the_object() {
    for (before, after) in [
        ("pre-install,«post-instal»", "pre-install,post-install"),
        ("«PreInstall», test", "pre-install, test"),
        ("«pre-install pre-upgrade»", "pre-install,pre-upgrade"),
        ("«pre-uninstall»", "pre-delete"),
        ("«pre-install,»", "pre-install"),
    ] {
        template(&format!("\"helm.sh/hook\": {before}"))
            .finds(VALUE)
            .at(Severity::Error)
            .says("whole object")
            .becomes(&format!("\"helm.sh/hook\": {after}"));
    }
    template("helm.sh/hook: «\"\"»").finds(VALUE).has_no_fix();
}

#[test]
fn what_helm_accepts_or_computes_is_clean() {
    for lines in [
        "helm.sh/hook: ' Pre-Install , test-success'\nhelm.sh/hook-weight: '+01'\nhelm.sh/hook-delete-policy: Hook-Failed,",
        "helm.sh/hook: pre-install,{{ .Values.more }}\nhelm.sh/hook-weight: {{ .Values.weight | quote }}",
        "helm.sh/hook-delete-policy: hook-failed\n{{- toYaml .Values.annotations | nindent 4 }}",
        "helm.sh/hook-delete-policy: hook-failed\nargocd.argoproj.io/hook: Sync",
        "helm.sh/resource-policy: keep\nhelm.sh/chart: a",
    ] {
        template(lines).is_clean();
    }
}

#[test]
fn helm_2s_hooks_count_only_in_a_template() {
    template("helm.sh/hook: «crd-install»").finds(VALUE).says("Helm 2");
    annotated("CustomResourceDefinition", "helm.sh/hook: crd-install").is_clean();
}

#[test]
fn weights_and_policies() {
    template("helm.sh/hook-weight: '«5.0»'").finds(VALUE).becomes("helm.sh/hook-weight: '5'");
    template("helm.sh/hook-weight: «-5»")
        .finds("annotation-not-string")
        .safely_becomes("helm.sh/hook-weight: \"-5\"");
    template("helm.sh/hook: test\nhelm.sh/hook-delete-policy: «hook-succeded»")
        .finds(VALUE)
        .says("the default");
    template("helm.sh/resource-policy: «Keep»").finds(VALUE).becomes("helm.sh/resource-policy: keep");
    template("helm.sh/resource-policy: «delete»").finds(VALUE).says("uninstall still leaves");
}

#[test]
fn a_policy_needs_a_hook() {
    annotated("Job", "helm.sh/hook-delete-policy: hook-failed").beside("kustomization.yaml", "").is_clean();
    annotated("Job", "«helm.sh/hook-delete-policy»: hook-failed").finds("annotation-no-effect");
    annotated("Job", "«helm.sh/hooks»: test\nhelm.sh/hook-delete-policy: hook-failed")
        .finds("annotation-unknown");
}

#[test]
fn values_and_programs_get_a_warning() {
    Fixture::named("values.yaml", "annotations:\n  helm.sh/hook: «tset»\n")
        .finds(VALUE)
        .at(Severity::Warning);
    Fixture::named("values.yaml", "annotations:\n  helm.sh/hook: ''\n").is_clean();
    let program = "import * as k8s from '@pulumi/kubernetes';\n\
                   new k8s.batch.v1.Job('a', { metadata: { annotations: { 'helm.sh/hook': 'test,«pre-instal»' } } });";
    Fixture::named("a.ts", program).finds(VALUE).at(Severity::Warning);
}

#[test]
fn keys_are_suggested_only_once_they_are_meant() {
    let has_hook = |fixture: Fixture| fixture.labels().iter().any(|label| label == "helm.sh/hook");
    assert!(!has_hook(annotated("Job", "‸")));
    assert!(!has_hook(annotated("Job", "helm.sh/chart: a\n‸")));
    assert!(!has_hook(manifest("Job", "metadata:\n  labels:\n    helm‸\n")));
    assert!(has_hook(annotated("Job", "hel‸")));
    assert!(has_hook(annotated("Job", "helm.sh/hook-weight: '1'\n‸")));
}

#[test]
fn completes_and_explains_each_item() {
    template("helm.sh/hook: pre-install, po‸,test")
        .completes("post-install", "helm.sh/hook: pre-install, post-install,test");
    assert!(!template("helm.sh/hook: test,‸").labels().contains(&"test".to_owned()));
    template("helm.sh/hook-weight: ‸").completes("-1", "helm.sh/hook-weight: \"-1\"");
    template("helm.sh/hook: pre-install,te‸st").hover_says("`test` runs with `helm test`.");
}

#[test]
fn only_a_broken_line_with_the_key_is_reported() {
    Fixture::named("a.yaml", "annotations:\n  helm.sh/hook: test\nb: c: d\n").is_clean();
    let broken = Fixture::named("a.yaml", "annotations:\n  helm.sh/hook: \"test\n");
    assert_eq!(broken.example_rules(), ["unreadable-file"]);
}
