//! The same mistakes in each language other than TypeScript.

use crate::testing::{Fixture, project_finds};

const GO: &str = r#"package main
import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)
func deploy(ctx *pulumi.Context) {
"#;
const PYTHON: &str = "import pulumi\nimport pulumi_kubernetes as k8s\n";
const CSHARP: &str = "using Pulumi;\nusing Pulumi.Kubernetes.Core.V1;\nusing Pulumi.Kubernetes.Helm.V3;\n";
const JAVA: &str = "import com.pulumi.kubernetes.core.v1.*;\nclass App { void deploy() {\n";
const YAML: &str = "runtime: yaml\nresources:\n";

#[track_caller]
fn each_finds(rule: &str, [python, go, csharp, java, yaml]: [&str; 5]) {
    for (runtime, file, text) in [
        ("python", "__main__.py", format!("{PYTHON}{python}")),
        ("go", "main.go", format!("{GO}{go}\n}}")),
        ("dotnet", "Program.cs", format!("{CSHARP}{csharp}")),
        ("java", "App.java", format!("{JAVA}{java}\n}} }}")),
    ] {
        assert_ne!(
            project_finds(rule, &[("Pulumi.yaml", &format!("runtime: {runtime}")), (file, &text)]),
            ""
        );
    }
    assert_ne!(project_finds(rule, &[("Pulumi.yaml", &format!("{YAML}{yaml}"))]), "");
}

#[test]
fn a_missing_key_of_an_auto_named_secret() {
    each_finds(
        "broken-reference",
        [
            "db = k8s.core.v1.Secret('db', string_data={'url': 'a'})
k8s.core.v1.Pod('a', spec=k8s.core.v1.PodSpecArgs(containers=[k8s.core.v1.ContainerArgs(env=[{'value_from': {'secret_key_ref': {'name': db.metadata['name'], 'key': '«uri»'}}}])]))",
            r#"db, err := corev1.NewSecret(ctx, "db", &corev1.SecretArgs{StringData: pulumi.StringMap{"url": pulumi.String("a")}})
corev1.NewPod(ctx, "a", &corev1.PodArgs{Spec: corev1.PodSpecArgs{Containers: corev1.ContainerArray{corev1.ContainerArgs{Env: corev1.EnvVarArray{corev1.EnvVarArgs{
ValueFrom: corev1.EnvVarSourceArgs{SecretKeyRef: corev1.SecretKeySelectorArgs{Name: db.Metadata.Name().Elem(), Key: pulumi.String("«uri»")}}}}}}}})"#,
            r#"var db = new Secret("db", new() { StringData = { { "url", "a" } } });
new Pod("a", new() { Spec = new PodSpecArgs { Containers = new ContainerArgs { Env = { new EnvVarArgs {
ValueFrom = new EnvVarSourceArgs { SecretKeyRef = new SecretKeySelectorArgs { Name = db.Metadata.Apply(m => m.Name), Key = "«uri»" } } } } } } });"#,
            r#"var db = new Secret("db", SecretArgs.builder().stringData(Map.of("url", "a")).build());
new Pod("a", PodArgs.builder().spec(PodSpecArgs.builder().containers(ContainerArgs.builder().env(EnvVarArgs.builder().valueFrom(EnvVarSourceArgs.builder()
.secretKeyRef(SecretKeySelectorArgs.builder().name(db.metadata().applyValue(m -> m.name().get())).key("«uri»").build()).build()).build()).build()).build()).build());"#,
            "  db: {type: 'kubernetes:core/v1:Secret', properties: {stringData: {url: a}}}
  a:
    type: kubernetes:core/v1:Pod
    properties: {spec: {containers: [{env: [{valueFrom: {secretKeyRef: {name: '${db.metadata.name}', key: «uri»}}}]}]}}",
        ],
    );
}

#[test]
fn an_account_that_depends_on_its_pod() {
    each_finds(
        "wait-deadlock",
        [
            "pod = k8s.core.v1.Pod('a', spec={'service_account_name': '«shop»'})
k8s.core.v1.ServiceAccount('a', metadata={'name': 'shop'}, opts=pulumi.ResourceOptions(depends_on=[pod]))",
            r#"pod, _ := corev1.NewPod(ctx, "a", &corev1.PodArgs{Spec: corev1.PodSpecArgs{ServiceAccountName: pulumi.String("«shop»")}})
corev1.NewServiceAccount(ctx, "a", &corev1.ServiceAccountArgs{Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("shop")}}, pulumi.DependsOn([]pulumi.Resource{pod}))"#,
            r#"var pod = new Pod("a", new() { Spec = new PodSpecArgs { ServiceAccountName = "«shop»" } });
new ServiceAccount("a", new() { Metadata = new ObjectMetaArgs { Name = "shop" } }, new() { DependsOn = { pod } });"#,
            r#"var pod = new Pod("a", PodArgs.builder().spec(PodSpecArgs.builder().serviceAccountName("«shop»").build()).build());
new ServiceAccount("a", ServiceAccountArgs.builder().metadata(ObjectMetaArgs.builder().name("shop").build()).build(), CustomResourceOptions.builder().dependsOn(pod).build());"#,
            "  pod: {type: 'kubernetes:core/v1:Pod', properties: {spec: {serviceAccountName: «shop»}}}
  a: {type: 'kubernetes:core/v1:ServiceAccount', properties: {metadata: {name: shop, labels: {for: 'a-${pod.id}'}}}}",
        ],
    );
}

#[test]
fn the_status_of_a_skipped_service() {
    each_finds(
        "not-awaited",
        [
            "front = k8s.core.v1.Service('a', metadata={'annotations': {'pulumi.com/skipAwait': 'true'}})\npulumi.export('a', front.«status»)",
            r#"front, _ := corev1.NewService(ctx, "a", &corev1.ServiceArgs{Metadata: metav1.ObjectMetaArgs{Annotations: pulumi.StringMap{"pulumi.com/skipAwait": pulumi.String("true")}}})
ctx.Export("a", front.«Status».LoadBalancer())"#,
            r#"var front = new Service("a", new() { Metadata = new ObjectMetaArgs { Annotations = { { "pulumi.com/skipAwait", "true" } } } });
var address = front.«Status».Apply(status => status.LoadBalancer);"#,
            r#"var front = new Service("a", ServiceArgs.builder().metadata(ObjectMetaArgs.builder().annotations(Map.of("pulumi.com/skipAwait", "true")).build()).build());
ctx.export("a", front.«status»());"#,
            "  front: {type: 'kubernetes:core/v1:Service', properties: {metadata: {annotations: {pulumi.com/skipAwait: 'true'}}}}
outputs: {a: 'http://${front.«status».loadBalancer.ingress[0].ip}'}",
        ],
    );
}

#[test]
fn each_language_depends_on_a_charts_ready() {
    for (file, start, end, written, fixed) in [
        (
            "__main__.py",
            format!(
                "{PYTHON}chart = k8s.helm.v3.Chart('a', options())\nk8s.core.v1.Secret('a', opts=pulumi.ResourceOptions("
            ),
            "))",
            "«depends_on»=[chart]",
            "depends_on=chart.ready",
        ),
        (
            "main.go",
            format!(
                "{GO}chart, _ := helm.NewChart(ctx, \"a\", args)\ncorev1.NewSecret(ctx, \"a\", nil, pulumi."
            ),
            ")\n}",
            "«DependsOn»([]pulumi.Resource{chart})",
            "DependsOnInputs(chart.Ready)",
        ),
        (
            "Program.cs",
            format!("{CSHARP}var chart = new Chart(\"a\", args);\nnew Secret(\"a\", new(), new() {{ "),
            " });",
            "«DependsOn» = new[] { chart }",
            "DependsOn = chart.Ready()",
        ),
    ] {
        Fixture::framed(file, (start, "", end.to_owned()), written).finds("not-awaited").becomes(fixed);
    }
}
