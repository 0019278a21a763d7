use super::programs::{finds, is_silent, web};

const RULE: &str = "wait-deadlock";

fn pinned(version: &str) -> String {
    format!("[versions]\npulumi-kubernetes = '{version}'")
}

fn account(inputs: &str, options: &str) -> String {
    format!(
        "new k8s.core.v1.ServiceAccount('account', {{metadata: {{name: 'shop'{inputs}}}}}, {{{options}}});\n"
    )
}

#[test]
fn a_need_that_comes_after_its_workload() {
    let user = web("serviceAccountName: '«shop»'");
    for (inputs, options, step) in [
        ("", "dependsOn: [web]", "depends on"),
        ("", "dependsOn: web", "depends on"),
        ("", "parent: web", "is a child of"),
        (", labels: {for: web.metadata.name}", "", "uses an output of"),
        (", labels: {for: pulumi.interpolate`a-${web.id}`}", "", "uses an output of"),
        (", labels: {for: pulumi.all([web.id, b]).apply(f)}", "", "uses an output of"),
    ] {
        let said = finds(RULE, &(user.clone() + &account(inputs, options)), &[]);
        assert!(
            said.contains(&format!("The ServiceAccount `account` {step} the Deployment `web`")),
            "{said}"
        );
    }
    for (inputs, options) in
        [("", ""), ("", "dependsOn: a ? [web] : []"), (", labels: {for: nameOf(web)}", "")]
    {
        is_silent(&(user.clone() + &account(inputs, options)), &[]);
    }
}

#[test]
fn each_step_is_labelled_across_files() {
    let first = format!("export {}", web("serviceAccountName: '«shop»'"));
    let second = "import {web} from './web';\nexport const front = new k8s.core.v1.Service('front', {spec: {selector: web.spec.template.metadata.labels}});";
    let last = format!("import {{front}} from './front';\n{}", account("", "dependsOn: [front]"));
    let said = finds(RULE, &last, &[("web.ts", &first), ("front.ts", second)]);
    let steps: Vec<_> = said.lines().skip(1).collect();
    assert_eq!(
        steps,
        [
            "The ServiceAccount `account` depends on the Service `front`, and so comes after it.",
            "The Service `front` uses an output of the Deployment `web`, and so comes after it."
        ]
    );
}

#[test]
fn a_workload_that_is_not_awaited_is_silent() {
    let text = web("serviceAccountName: 'shop'") + &account("", "dependsOn: [web]");
    for inputs in [
        "{metadata: {annotations: {'pulumi.com/skipAwait': 'true'}}, spec: {",
        "{spec: {replicas: 0, ",
        "{spec: {replicas: a ? 0 : 1, ",
    ] {
        is_silent(&text.replace("'web', {spec: {", &format!("'web', {inputs}")), &[]);
    }
}

#[test]
fn only_a_newer_group_is_awaited_as_a_whole() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {serviceAccountName: «shop»}";
    let text = format!(
        "const web = new k8s.yaml.v2.ConfigFile('a', {{file: 'pod.yaml'}});\n{}",
        account("", "dependsOn: [web]")
    );
    finds(RULE, &text, &[("pod.yaml", pod)]);
    for (old, new) in [
        ("yaml.v2.", "yaml."),
        ("dependsOn: [web]", "parent: web"),
        ("'pod.yaml'", "'pod.yaml', skipAwait: a"),
    ] {
        is_silent(&text.replace(old, new), &[("pod.yaml", &pod.replace(['«', '»'], ""))]);
    }
}

#[test]
fn a_service_hung_on_a_later_workload_until_4_17() {
    let service = "const front = new «k8s.core.v1.Service»('front', {spec: {selector: {app: 'store'}}});\n";
    let text = service.to_owned() + &web("hostname: front.metadata.name");
    let old = pinned("4.16.0");
    assert!(finds(RULE, &text, &[("iac-ls.toml", &old)]).contains("Upgrade pulumi-kubernetes to 4.17.0"));
    for version in ["4.17.0", "^4.0.0"] {
        is_silent(&text, &[("iac-ls.toml", &pinned(version))]);
    }
    is_silent(&text, &[]);
    is_silent(&text.replace("{selector", "{clusterIP: 'None', selector"), &[("iac-ls.toml", &old)]);
    is_silent(&(text + &web("").replace("const web", "const other")), &[("iac-ls.toml", &old)]);
    let scaled_down =
        service.to_owned() + &web("").replace("{spec: {template", "{spec: {replicas: 0, template");
    finds("needs-newer-version", &scaled_down, &[("iac-ls.toml", &old)]);
}

#[test]
fn a_claim_that_binds_on_first_use_cannot_be_awaited_before_its_user() {
    let text = "new k8s.storage.v1.StorageClass('gp3', {metadata: {name: 'gp3'}, volumeBindingMode: 'WaitForFirstConsumer'});
const data = new k8s.core.v1.PersistentVolumeClaim('data', {metadata: {name: 'data', annotations: {'pulumi.com/waitFor': '«jsonpath={.status.phase}=Bound»'}}, spec: {storageClassName: 'gp3'}});
"
    .to_owned()
        + &web("volumes: [{persistentVolumeClaim: {claimName: data.metadata.name}}]");
    assert!(finds(RULE, &text, &[]).contains("Remove `waitFor`"));
    for (old, new) in [
        ("WaitForFirstConsumer", "Immediate"),
        ("storageClassName: 'gp3'", "storageClassName: 'gp2'"),
        ("storageClassName: 'gp3'", "storageClassName: 'gp3', volumeName: 'a'"),
        ("data.metadata.name", "'data'"),
    ] {
        is_silent(&text.replace(old, new), &[]);
    }
}

#[test]
fn a_v4_chart_drops_its_hooks() {
    let hook = |hooks: &str| {
        format!("apiVersion: batch/v1\nkind: Job\nmetadata:\n  annotations: {{«helm.sh/hook»: {hooks}}}")
    };
    let (text, chart) = ("new k8s.helm.v4.Chart('a', {chart: './chart'});", ("chart/Chart.yaml", "name: a"));
    finds("annotation-no-effect", text, &[chart, ("chart/templates/a.yaml", &hook("pre-install"))]);
    for (text, hooks) in [(text, "test"), (&text.replace("v4.Chart", "v3.Release"), "pre-install")] {
        is_silent(text, &[chart, ("chart/templates/a.yaml", &hook(hooks).replace(['«', '»'], ""))]);
    }
}

#[test]
fn an_object_that_may_exist_already_is_no_deadlock() {
    let text = web("serviceAccountName: 'shop'") + &account("", "dependsOn: [web]");
    is_silent(&text.replace("shop", "default"), &[]);
    is_silent(&text.replace("dependsOn", "import: 'default/shop', dependsOn"), &[]);
    is_silent(
        &format!("{text}new k8s.helm.v3.Release('a', {{values: {{serviceAccount: {{name: 'shop'}}}}}});"),
        &[],
    );
}
