use crate::testing::{Fixture, Repository, project_finds};

const RULE: &str = "wait-deadlock";
const CHART: (&str, &str) = ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
const HOOK: &str = "helm.sh/hook: pre-install";

fn annotated(name: &str, annotations: &str) -> String {
    format!("metadata:\n  name: {name}\n  annotations: {{{annotations}}}\n")
}

fn job(annotations: &str, account: &str) -> String {
    let pods = format!("spec:\n  template:\n    spec:\n      serviceAccountName: {account}\n");
    format!("apiVersion: batch/v1\nkind: Job\n{}{pods}", annotated("migrate", annotations))
}

fn account(name: &str, annotations: &str) -> String {
    format!("apiVersion: v1\nkind: ServiceAccount\n{}", annotated(name, annotations))
}

fn under(condition: &str, text: &str) -> String {
    format!("{{{{- {condition} }}}}\n{text}{{{{- end }}}}\n")
}

fn chart(job: &str, account: &str) -> Repository {
    let helpers = "{{- define \"shop.account\" -}}\n{{ .Release.Name }}-run\n{{- end }}\n";
    let files = [
        ("templates/job.yaml", job),
        ("templates/account.yaml", account),
        ("templates/_helpers.tpl", helpers),
    ];
    Repository::of(
        &[&[CHART, ("values.yaml", "account: {create: true}\nother: false\n")], &files[..]].concat(),
    )
}

#[test]
fn a_hook_needs_what_helm_creates_later() {
    chart(&job(HOOK, "«run»"), &account("run", "")).finds(RULE).says("on a first install").has_no_fix();
    let weighted = |weight: i32| format!("«helm.sh/hook-weight»: \"{weight}\", {HOOK}");
    chart(&job(HOOK, "a"), &account("a", &weighted(1))).finds(RULE).fix_writes("hook-weight: \"-1\"");
    chart(&job(HOOK, "run"), &account("run", &weighted(0))).finds(RULE).says("then by name");
    for (job, account) in [
        (job(HOOK, "a"), account("a", HOOK)),
        (job(HOOK, "run"), account("run", &weighted(-1))),
        (job(HOOK, "run"), account("run", &format!("{HOOK}, helm.sh/hook-weight: '{{{{ .Values.a }}}}'"))),
        (job("helm.sh/hook: pre-upgrade", "run"), account("run", "")),
        (job("helm.sh/hook: post-install", "run"), account("run", "")),
        (job(HOOK, "a"), format!("{}---\n{}", account("a", ""), account("a", HOOK))),
        (job(HOOK, "run"), account("run\n  namespace: other", "")),
        (job(HOOK, "elsewhere"), account("run", "")),
    ] {
        chart(&job, &account).is_silent();
    }
}

#[test]
fn a_need_may_come_from_a_named_template() {
    let with = |call: &str, body: &str| {
        let pods =
            format!("spec:\n  template:\n    spec:\n      containers:\n        - env:\n            {call}\n");
        let job = format!("apiVersion: batch/v1\nkind: Job\n{}{pods}", annotated("migrate", HOOK));
        let secret = format!("apiVersion: v1\nkind: Secret\n{}", annotated("{{ .Release.Name }}-run", ""));
        let helpers = format!(
            "{{{{- define \"env\" }}}}\n{body}{{{{- end }}}}\n{{{{- define \"outer\" }}}}\n{{{{- include \"env\" . }}}}\n{{{{- end }}}}\n{{{{- define \"shop"
        );
        chart(&job, &secret).with("{{- define \"shop", &helpers)
    };
    let need = "- name: A\n  valueFrom:\n    secretKeyRef:\n      name: {{ include \"shop.account\" . }}\n      key: a\n";
    with("«{{- include \"env\" . | nindent 12 }}»", need).finds(RULE).says("Secret");
    with("«{{- include \"outer\" $ | nindent 12 }}»", &under("if .Values.other", need)).finds(RULE);
    for (call, body) in [
        ("{{- include \"env\" . | nindent 12 }}", &*format!("{need}      optional: true\n")),
        ("{{- include \"env\" . | nindent 12 }}", &under("if .Release.IsUpgrade", need)),
        ("{{- include \"env\" . | nindent 12 }}", &need.replace(". }}", ". }}-early")),
        ("{{- include \"env\" (dict \"Release\" .Values.a) | nindent 12 }}", need),
        ("- {name: SUM, value: {{ include \"env\" . | sha256sum }} }", need),
    ] {
        with(call, body).is_silent();
    }
}

#[test]
fn only_values_that_a_template_reads_can_make_it_a_hook() {
    let open = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: run\n  annotations:\n    {{- toYaml .Values.account.annotations | nindent 4 }}\n";
    chart(&job(HOOK, "«run»"), open)
        .with("other: false", &format!("other: {{annotations: {{{HOOK}}}}}"))
        .finds(RULE);
    chart(&job(HOOK, "run"), open)
        .with("{create: true}", &format!("{{annotations: {{{HOOK}}}}}"))
        .is_silent();
    let aliased = format!("other: &hooks {{{HOOK}}}\naccount: {{annotations: *hooks}}");
    chart(&job(HOOK, "run"), open).with("account: {create: true}\nother: false", &aliased).is_silent();
}

#[test]
fn templated_names_are_compared_as_text() {
    let declared = account("{{ .Release.Name }}-run", "");
    for (start, name) in [
        ("", "{{.Release.Name}}-run"),
        ("", "\"{{ $.Release.Name }}-run\""),
        ("", "{{ include \"shop.account\" . | quote }}"),
        ("{{- $name := include \"shop.account\" . }}\n", "{{ $name }}"),
    ] {
        chart(&format!("{start}{}", job(HOOK, &format!("«{name}»"))), &declared).finds(RULE);
    }
    let reassigned = "{{- $name := include \"shop.account\" . }}\n{{- $name = .Values.a }}\n";
    chart(&format!("{reassigned}{}", job(HOOK, "{{ $name }}")), &declared).is_silent();
    chart(&under("with .Values.a", &job(HOOK, "{{ .name }}")), &account("{{ .name }}", "")).is_silent();
    let maybe_the_same =
        account("{{ .Values.account }}", "helm.sh/hook: pre-install, helm.sh/hook-weight: '-1'");
    chart(&job(HOOK, "{{ .Release.Name }}-run"), &format!("{declared}---\n{maybe_the_same}")).is_silent();
}

#[test]
fn the_conditions_around_each_are_heeded() {
    let (user, declared) = (job(HOOK, "«run»"), account("run", ""));
    for (user, declared) in [
        (under("if .Values.a", &user), declared.clone()),
        (
            user.replace("  annotations", "{{- if .Values.a }}\n  annotations")
                .replace("\nspec:", "\n{{- end }}\nspec:"),
            declared.clone(),
        ),
        (
            user.replace("      service", "{{- if .Values.a }}\n      service") + "{{- end }}\n",
            under("if .Values.a", &declared),
        ),
        (under("if and .Values.a .Values.b", &user), under("if $.Values.b", &declared)),
        (user.clone(), under("if .Values.account.create", &declared)),
    ] {
        chart(&user, &declared).finds(RULE);
    }
    for (user, declared) in [
        (under("if .Values.a", &user), under("if .Values.account.create", &declared)),
        (user.clone(), under("if .Values.other", &declared)),
        (under("if .Values.a", &user), under("if .Values.a }}\n{{- else", &declared)),
        (under("if .Release.IsUpgrade", &user), declared.clone()),
        (user.clone(), under("if not (lookup \"v1\" \"ServiceAccount\" \"\" \"run\")", &declared)),
    ] {
        chart(&user, &declared).is_silent();
    }
}

#[test]
fn values_may_make_an_object_a_hook() {
    let declared = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: run\n  annotations:\n    {{- toYaml .Values.notes | nindent 4 }}\n";
    let found = chart(&job(HOOK, "«run»"), declared);
    found.finds(RULE);
    found.with("other: false", "notes: {helm.sh/hook: pre-install}").is_silent();
}

const APPLICATION: &str = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source: {repoURL: 'https://example.com/a', path: shop}\n";

fn application(job: &str, other: &str) -> Repository {
    Repository::of(&[("app.yaml", APPLICATION), ("shop/job.yaml", job), ("shop/other.yaml", other)])
}

#[test]
fn argo_cd_goes_by_phase_and_wave() {
    let wave = |wave: i32| format!("argocd.argoproj.io/sync-wave: '{wave}'");
    let pre_sync = "argocd.argoproj.io/hook: PreSync";
    for (first, later) in [
        (pre_sync, &*wave(-5)),
        (&wave(-1), ""),
        ("helm.sh/hook: pre-upgrade", ""),
        ("", "argocd.argoproj.io/hook: PostSync"),
    ] {
        application(&job(first, "«run»"), &account("run", later)).finds(RULE).says("Argo CD");
    }
    for (first, later) in
        [(pre_sync, pre_sync), (HOOK, HOOK), (&wave(1), ""), ("argocd.argoproj.io/hook: Sync", "")]
    {
        application(&job(first, "run"), &account("run", later)).is_silent();
    }
    project_finds(RULE, &[("a.yaml", &format!("{}---\n{}", job(pre_sync, "«run»"), account("run", "")))]);
    project_finds(RULE, &[("a.yaml", &job(pre_sync, "run")), ("b.yaml", &account("run", ""))]);
}

#[test]
fn a_generated_object_comes_in_the_main_phase_unless_it_is_annotated() {
    let user = job(
        "argocd.argoproj.io/hook: PreSync",
        "a\n      containers:\n      - envFrom: [{configMapRef: {name: «settings»}}]",
    );
    let tree = Repository::of(&[
        ("job.yaml", &user),
        ("kustomization.yaml", "resources: [job.yaml]\nconfigMapGenerator: [{name: settings}]\n"),
    ]);
    tree.finds(RULE);
    tree.with("resources:", "generatorOptions: {annotations: {a: b}}\nresources:").is_silent();
    tree.with("resources:", "commonAnnotations: {argocd.argoproj.io/hook: PreSync}\nresources:").is_silent();
}

#[test]
fn a_claim_that_binds_on_first_use_needs_its_pod_in_the_same_wave() {
    let user = job("", "a\n      volumes: [{name: a, persistentVolumeClaim: {claimName: files}}]");
    let claim = annotated("files", "«argocd.argoproj.io/sync-wave»: '-1'");
    let class = "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: late}\nvolumeBindingMode: WaitForFirstConsumer\n";
    let found = application(
        &user,
        &format!(
            "apiVersion: v1\nkind: PersistentVolumeClaim\n{claim}spec: {{storageClassName: late}}\n---\n{class}"
        ),
    );
    found.finds(RULE).says("binds only once a pod uses it");
    found.with("WaitForFirstConsumer", "Immediate").is_silent();
    found.with("'-1'", "'0'").is_silent();
}

const CLAIM: &str = r#"resource "kubernetes_storage_class_v1" "late" {
  metadata { name = "late" }
  volume_binding_mode = "WaitForFirstConsumer"
}
resource «"kubernetes_persistent_volume_claim_v1"» "files" {
  metadata { name = "files" }
  spec { storage_class_name = kubernetes_storage_class_v1.late.metadata[0].name }
}
resource "kubernetes_pod_v1" "reader" {
  spec {
    volume {
      persistent_volume_claim { claim_name = kubernetes_persistent_volume_claim_v1.files.metadata[0].name }
    }
  }
}
"#;

#[test]
fn terraform_awaits_a_claim_before_its_only_user() {
    assert!(Fixture::named("a.tf", CLAIM).finds(RULE).fixed_text().contains("wait_until_bound = false"));
    let plain = CLAIM.replace(['«', '»'], "");
    let by_name = "resource \"kubernetes_pod_v1\" \"b\" {\n  spec {\n    volume {\n      persistent_volume_claim { claim_name = \"files\" }\n    }\n  }\n}\n";
    for text in [
        plain.replace("WaitForFirstConsumer", "Immediate"),
        plain.replace("\"files\" {", "\"files\" {\n  wait_until_bound = var.a"),
        plain.replace("kubernetes_storage_class_v1.late.metadata[0].name", "\"other\""),
        plain.clone() + by_name,
    ] {
        Fixture::named("a.tf", &text).is_clean();
    }
}

#[test]
fn terraform_awaits_pods_that_need_what_depends_on_them() {
    let text = r#"resource "kubernetes_pod_v1" "web" {
  metadata { name = "web" }
  spec { service_account_name = «"web"» }
}
resource "kubernetes_service_account_v1" "web" {
  metadata { name = "web" }
  depends_on = [kubernetes_pod_v1.web]
}
"#;
    Fixture::named("a.tf", text).finds(RULE).has_no_fix();
    let plain = text.replace(['«', '»'], "");
    Fixture::named("a.tf", &plain.replace("[kubernetes_pod_v1.web]", "[]")).is_clean();
    Fixture::named("a.tf", &plain.replacen("{ name = \"web\" }", "{ namespace = \"b\" }", 1)).is_clean();
}
