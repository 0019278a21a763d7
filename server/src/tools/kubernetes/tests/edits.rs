//! The current edit of a manifest is judged by the tool that syncs it.

use crate::testing::Repository;

const IMMUTABLE: &str = "immutable-edit";
const LOSS: &str = "replace-loses-data";

const FLUX: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: app}
spec: {path: app, prune: true, interval: 1m, sourceRef: {kind: GitRepository, name: flux-system}}\n";
const ARGO_CD: &str = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: app}
spec: {source: {repoURL: 'https://example.com/a.git', path: app}, syncPolicy: {automated: {prune: true}}}\n";
const JOB: &str = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: migrate
spec: {template: {spec: {containers: [{name: a, image: 'shop:1', resources: {limits: {memory: 1Gi}}}]}}}\n";
const DEPLOYMENT: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec: {selector: {matchLabels: {app: store}}}\n";
const CLAIM: &str =
    "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: files\nspec: {storageClassName: slow}\n";

fn synced(by: &str, object: &str) -> Repository {
    Repository::of(&[
        ("sync.yaml", by),
        ("app/kustomization.yaml", "resources: [a.yaml]\n"),
        ("app/a.yaml", object),
    ])
}

fn chart(template: &str) -> Repository {
    Repository::of(&[("Chart.yaml", "name: a"), ("templates/a.yaml", template)])
}

#[test]
fn each_tool_has_its_own_way_to_run_a_job_again() {
    for (before, tool, annotation) in [
        (synced(FLUX, JOB), "Flux", "kustomize.toolkit.fluxcd.io/force: \"enabled\""),
        (synced(ARGO_CD, JOB), "Argo CD", "argocd.argoproj.io/sync-options: \"Force=true,Replace=true\""),
        (chart(JOB), "Helm", "helm.sh/hook: \"post-install,post-upgrade\""),
    ] {
        let edited = before.edit("'shop:1'", "«\"shop:2\"»");
        edited.finds(IMMUTABLE).says(tool).fix_writes(annotation);
        edited.edit("name: migrate", "name: migrate-2").is_silent();
        edited.with("spec: {template", "spec: {ttlSecondsAfterFinished: 60, template").is_silent();
        before.edit("1Gi", "1024Mi").is_silent();
        before.edit("name: a, ", "name: a, imagePullPolicy: IfNotPresent, ").is_silent();
    }
}

#[test]
fn a_manifest_that_no_known_tool_syncs_is_silent() {
    synced("", JOB).edit("shop:1", "shop:2").is_silent();
}

#[test]
fn a_setting_that_may_recreate_the_object_is_heeded() {
    synced(FLUX, JOB).edit("shop:1", "shop:2").edit("prune: true", "prune: true, force: true").is_silent();
    synced(ARGO_CD, JOB)
        .edit("shop:1", "shop:2")
        .edit("{automated", "{syncOptions: [Force=true, Replace=true], automated")
        .is_silent();
    let hook = "name: migrate\n  annotations: {argocd.argoproj.io/hook: Sync}";
    synced(ARGO_CD, JOB).with("name: migrate", hook).edit("shop:1", "shop:2").is_silent();
    let patch = "[a.yaml]\npatches:\n  - target: {kind: Job}\n    patch: |\n      - {op: add, path: /metadata/annotations, value: {kustomize.toolkit.fluxcd.io/force: enabled}}";
    let patched = synced(FLUX, JOB).with("[a.yaml]", patch).edit("'shop:1'", "«'shop:2'»");
    patched.is_silent();
    patched.with("{kind: Job}", "{kind: Deployment}").finds(IMMUTABLE);
}

#[test]
fn only_flux_can_recreate_a_workload_just_once() {
    synced(FLUX, DEPLOYMENT).edit("store", "«shop»").finds(IMMUTABLE).fix_writes("force");
    synced(ARGO_CD, DEPLOYMENT).edit("store", "«shop»").finds(IMMUTABLE).says("Delete it").has_no_fix();
    chart(DEPLOYMENT).edit("store", "«shop»").finds(IMMUTABLE).has_no_fix();
}

#[test]
fn a_kustomizations_images_and_labels_count() {
    let pinned = synced(FLUX, JOB).with("[a.yaml]", "[a.yaml]\nimages: [{name: shop, newTag: v5}]");
    pinned.edit("shop:1", "shop:2").is_silent();
    pinned
        .edit("v5", "v6")
        .edit("'shop:1'", "«'shop:1'»")
        .finds(IMMUTABLE)
        .says("what this does to the object");
    let labelled = synced(FLUX, DEPLOYMENT).edit("[a.yaml]", "[a.yaml]\ncommonLabels: {team: a}");
    labelled.edit("{app:", "{«app»:").finds(IMMUTABLE);
    labelled.with("{app: store}", "{app: store, team: a}").is_silent();
    let modern = synced(FLUX, DEPLOYMENT).with("[a.yaml]", "[a.yaml]\ncommonLabels: {team: a}");
    modern
        .edit("commonLabels: {team: a}", "labels: [{pairs: {team: a}, includeSelectors: true}]")
        .is_silent();
}

#[test]
fn a_chart_is_compared_only_where_its_text_is_certain() {
    let named = |name: &str| chart(&JOB.replace("migrate", name)).edit("'shop:1'", "«'shop:2'»");
    named("{{ include \"a.fullname\" . }}-migrate").finds(IMMUTABLE);
    named("migrate-{{ .Release.Revision }}").is_silent();
    named("migrate\n  annotations:\n    {{- toYaml .Values.annotations | nindent 4 }}").is_silent();
    let listed = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}\nspec:\n  template:\n    spec:\n      containers:\n        - name: a\n        - name: c\n";
    chart(listed)
        .edit(
            "- name: a\n",
            "- name: a\n        {{- if .Values.b }}\n        - name: b\n        {{- end }}\n",
        )
        .is_silent();
}

#[test]
fn no_fix_recreates_a_claim_and_a_setting_that_does_is_reported() {
    let edited = synced(FLUX, CLAIM).edit("slow", "«fast»");
    edited.finds(IMMUTABLE).says("copy the data").has_no_fix();
    edited.edit("prune: true", "prune: true, force: true").finds(LOSS).says("makes Flux delete").has_no_fix();
    edited
        .with(
            "[a.yaml]",
            "[a.yaml]\npatches: [{patch: 'kind: PersistentVolumeClaim\n\n  spec: {storageClassName: own}'}]",
        )
        .is_silent();
}

#[test]
fn a_renamed_claim_is_lost_only_where_the_old_one_is_pruned() {
    for before in [synced(FLUX, CLAIM), synced(ARGO_CD, CLAIM), chart(CLAIM)] {
        let renamed = before.edit("files", "«uploads»");
        renamed.finds(LOSS).says("PersistentVolumeClaim `files`");
        renamed
            .with("metadata:\n  ", "metadata:\n  annotations: {helm.sh/resource-policy: keep}\n  ")
            .is_silent();
        before.rename("a.yaml", "b.yaml").edit("name: files", "name: files # moved").is_silent();
    }
    synced(FLUX, CLAIM).edit("files", "uploads").with("prune: true", "prune: false").is_silent();
    synced(ARGO_CD, CLAIM).edit("files", "uploads").with("{prune: true}", "{}").is_silent();
    let prefixed = synced(FLUX, CLAIM).edit("[a.yaml]", "[a.yaml]\nnamePrefix: shop-");
    prefixed.edit("files", "«files»").finds(LOSS).says("what this does to the object");
    prefixed.with("files", "shop-files").edit("shop-files", "files").is_silent();
}

#[test]
fn argo_cd_recreates_a_binding_by_itself() {
    let binding = "apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {name: a}\nroleRef: {kind: Role, name: reader}\n";
    synced(FLUX, binding).edit("reader", "«writer»").finds(IMMUTABLE);
    synced(ARGO_CD, binding).edit("reader", "writer").is_silent();
}

#[test]
fn a_service_cannot_become_headless_but_may_pin_its_address() {
    let service =
        synced(FLUX, "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {type: ClusterIP}\n");
    service.edit("{type", "{«clusterIP»: None, type").finds(IMMUTABLE).has_no_fix();
    service.edit("{type", "{clusterIP: 10.0.0.9, type").is_silent();
}

#[test]
fn ciphertext_and_another_tools_chart_are_silent() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ntype: ENC[AES256_GCM,data:one]\n";
    synced(FLUX, secret).edit("data:one", "data:two").is_silent();
    let job = JOB.replace("migrate", "migrate\n  annotations: {argocd.argoproj.io/sync-wave: '1'}");
    chart(&job).edit("shop:1", "shop:2").is_silent();
}
