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
            .says("never deploys this object")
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
    template("helm.sh/hook: «crd-install»")
        .finds(VALUE)
        .says("Helm 2")
        .says("Move the object to `crds/`")
        .has_no_fix();
    template("helm.sh/hook: «test-failure»").finds(VALUE).says("Write `test`").has_no_fix();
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
    template("helm.sh/resource-policy: «delete»")
        .finds(VALUE)
        .says("uninstall still leaves")
        .says("remove the annotation");
}

fn config_map(lines: &str) -> Fixture {
    let before = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  annotations:\n    a: b\n    ";
    Fixture::framed("templates/a.yaml", (before.to_owned(), "    ", "\n".to_owned()), lines)
}

#[test]
fn a_key_with_no_value_counts_only_in_a_template() {
    for null in ["", " null", " ~"] {
        let found = config_map(&format!("«helm.sh/hook»:{null}")).finds(VALUE).at(Severity::Error);
        assert!(!found.says("never deploys this object").fixed_text().contains("helm.sh"));
    }
    template("«helm.sh/hook»:").finds(VALUE).says("Write `pre-install`, `post-install`").has_no_fix();
    template("helm.sh/hook: test\n«helm.sh/hook-delete-policy»:").finds(VALUE).becomes("helm.sh/hook: test");
    template("«helm.sh/resource-policy»:").finds(VALUE).says("uninstall still leaves");
    for lines in
        ["helm.sh/hook:\n  {{ .Values.hook }}", "helm.sh/hook:\n{{- toYaml .Values.hook | nindent 6 }}"]
    {
        template(lines).is_clean();
    }
    annotated("Job", "helm.sh/hook: null").is_clean();
}

#[test]
fn a_mended_policy_clears_the_last_runs_object_away() {
    let policy = |list: &str| format!("helm.sh/hook: pre-upgrade\nhelm.sh/hook-delete-policy: {list}");
    for (before, after) in [
        ("«hook-succeded»", "before-hook-creation,hook-succeeded"),
        ("hook-succeeded, «hook-failure»", "hook-succeeded, before-hook-creation,hook-failed"),
        ("«hook-success»,before-hook-creation", "hook-succeeded,before-hook-creation"),
        ("«before-hook-create»", "before-hook-creation"),
    ] {
        template(&policy(before)).finds(VALUE).becomes(&policy(after));
    }
    config_map(&policy("«hook-succeded»")).finds(VALUE).says("if nothing needs this object").has_no_fix();
}

#[test]
fn no_key_is_enabled_where_that_deletes_something() {
    const UNKNOWN: &str = "annotation-unknown";
    config_map("«helm.sh/hooks»: pre-install").finds(UNKNOWN).says("would delete it").has_no_fix();
    template("«helm.sh/hooks»: pre-install").finds(UNKNOWN).becomes("helm.sh/hook: pre-install");
    manifest("Deployment", "metadata: {labels: {«helm.sh/hook»: pre-install}}")
        .finds("annotation-misplaced")
        .has_no_fix();
    let policy = |key: &str, list: &str| format!("helm.sh/hook: pre-upgrade\n{key}: {list}");
    let (misspelt, both) = ("«helm.sh/hook-deletion-policy»", "before-hook-creation,hook-succeeded");
    template(&policy(misspelt, "hook-succeeded")).finds(UNKNOWN).says("`before-hook-creation`").has_no_fix();
    template(&policy(misspelt, both)).finds(UNKNOWN).becomes(&policy("helm.sh/hook-delete-policy", both));
    config_map(&policy(misspelt, both)).finds(UNKNOWN).says("would then delete this object").has_no_fix();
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

#[test]
fn a_commands_timeout_needs_a_unit() {
    let script = |text| Fixture::named("a.sh", text);
    script("helm upgrade --install a ./a --timeout «600»")
        .finds("timeout-duration")
        .becomes("helm upgrade --install a ./a --timeout 600s");
    script("sudo helm install a ./a --timeout=«10min»")
        .finds("timeout-duration")
        .safely_becomes("sudo helm install a ./a --timeout=10m");
    for text in [
        "helm install a ./a --timeout 10m",
        "helm install a ./a --timeout \"$WAIT\"",
        "helm install --name a ./a --timeout 600",
        "helm init\nhelm upgrade a ./a --timeout 600",
        "helm push a b --timeout 600",
    ] {
        script(text).is_clean();
    }
}

#[test]
fn keep_is_a_resource_policy() {
    let text = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: a\n  {{- if .Values.keep }}\n  annotations:\n    helm.sh/hook-delete-policy: «keep»\n  {{- end }}\n";
    Fixture::named("templates/a.yaml", text).finds("annotation-value").says("resource-policy").has_no_fix();
}
