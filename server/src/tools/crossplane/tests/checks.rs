use crate::testing::{Fixture, annotated};

const INSTANCE: &str = "{apiVersion: rds.aws.upbound.io/v1beta3, kind: Instance}";
const DEPLOYMENT: &str = "{apiVersion: apps/v1, kind: Deployment}";
const UNKNOWN: &str = "{apiVersion: example.com/v1, kind: Widget}";
const OBJECT: &str = "{apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, spec: {forProvider: {manifest: {apiVersion: apps/v1, kind: Deployment}}}}";
const HEAD: &str = "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nspec:\n";

/// A Composition whose one resource has these lines as the first item of `list`.
fn composed(base: &str, list: &str, lines: &str) -> Fixture {
    let step = "  mode: Pipeline\n  pipeline:\n  - input:\n      apiVersion: pt.fn.crossplane.io/v1beta1\n      kind: Resources\n";
    let before = format!(
        "{HEAD}{step}      resources:\n      - name: a\n        base: {base}\n        {list}:\n        - "
    );
    Fixture::framed("a.yaml", (before, "          ", "\n".to_owned()), lines)
}

fn check(base: &str, lines: &str) -> Fixture {
    composed(base, "readinessChecks", lines)
}

fn native(lines: &str) -> Fixture {
    let before = format!("{HEAD}  resources:\n  - base: {INSTANCE}\n    readinessChecks:\n    - ");
    Fixture::framed("a.yaml", (before, "      ", "\n".to_owned()), lines)
}

fn path(base: &str, path: &str) -> Fixture {
    check(base, &format!("type: NonEmpty\nfieldPath: \"{path}\""))
}

fn condition(name: &str, status: &str) -> String {
    format!("type: MatchCondition\nmatchCondition:\n  type: {name}\n  status: {status}")
}

fn object(manifest: &str, readiness: &str) -> Fixture {
    let before = format!(
        "apiVersion: kubernetes.crossplane.io/v1alpha2\nkind: Object\nspec:\n  forProvider:\n    manifest: {manifest}\n  readiness:\n    "
    );
    Fixture::framed("a.yaml", (before, "    ", "\n".to_owned()), readiness)
}

#[test]
fn a_check_needs_a_known_type_and_its_fields() {
    const RULE: &str = "wait-for-syntax";
    check(UNKNOWN, "type: «MatchStrng»\nfieldPath: a\nmatchString: b")
        .finds(RULE)
        .becomes("type: MatchString\nfieldPath: a\nmatchString: b");
    check(UNKNOWN, "type: «MatchString»\nfieldPath: a").finds(RULE).says("needs `matchString`").has_no_fix();
    check(UNKNOWN, "type: NonEmpty\n«fieldpath»: a").finds(RULE).becomes("type: NonEmpty\nfieldPath: a");
    check(UNKNOWN, "«fieldPath»: a").finds(RULE).says("needs `type`");
    check(UNKNOWN, "type: «MatchCondition»").finds(RULE);
    check(UNKNOWN, "type: MatchCondition\n«matchCondition»: {type: Ready}")
        .finds(RULE)
        .says("needs `status`");
    check(UNKNOWN, &condition("Ready", "«True»")).finds(RULE).safely_becomes(&condition("Ready", "\"True\""));
    let quoted = "type: MatchInteger\nfieldPath: status.atProvider.a\nmatchInteger: «\"1\"»";
    native(quoted).finds(RULE).safely_becomes(&quoted.replace("«\"1\"»", "1"));
    check(UNKNOWN, quoted).finds(RULE).has_no_fix();
    check(UNKNOWN, "type: «MatchInteger»\nfieldPath: a\nmatchInteger: 0")
        .finds("wait-for-impossible")
        .has_no_fix();
    check(UNKNOWN, "type: None").is_clean();
    native("type: MatchInteger\nfieldPath: status.atProvider.a\nmatchInteger: «0»").finds(RULE);
    native("type: MatchCondition\nmatchCondition: {type: Ready}").is_clean();
}

#[test]
fn a_field_path_is_no_jsonpath() {
    let written = |path: &str| format!("type: NonEmpty\nfieldPath: \"{path}\"");
    for (wrong, meant) in
        [("«.»status.a", "status.a"), ("status.a«.»", "status.a"), ("status.a«.»[0]", "status.a[0]")]
    {
        path(UNKNOWN, wrong).finds("wait-for-syntax").safely_becomes(&written(meant));
    }
    for wrong in ["a«[]»", "a«[»0", "a«]»"] {
        path(UNKNOWN, wrong).finds("wait-for-syntax").has_no_fix();
    }
    path(UNKNOWN, "«{».status.a}").finds("wait-for-misread").becomes(&written("status.a"));
    path(UNKNOWN, "status.conditions«[?(@.type=='Ready')]».status")
        .finds("wait-for-misread")
        .says("MatchCondition");
    path(UNKNOWN, "status.a«[*]».b").finds("wait-for-misread").has_no_fix();
    for right in
        ["status.a[0].b", "metadata.annotations[a.io/b]", "metadata.labels['a.io/b']", "status.é", ""]
    {
        path(UNKNOWN, right).is_clean();
    }
}

#[test]
fn a_path_is_checked_against_the_composed_kind() {
    for (base, wrong, meant) in [
        (INSTANCE, "status.«atprovider».id", "status.atProvider.id"),
        (INSTANCE, "«atProvider».id", "status.atProvider.id"),
        (DEPLOYMENT, "status.conditions.«type»", "status.conditions[0].type"),
        (
            OBJECT,
            "status.atProvider.manifest.status.«readyReplica»",
            "status.atProvider.manifest.status.readyReplicas",
        ),
    ] {
        path(base, wrong).finds("wait-for-path").becomes(&format!("type: NonEmpty\nfieldPath: \"{meant}\""));
    }
    path(INSTANCE, "status.atProvider.anything").is_clean();
    let patched = format!("{DEPLOYMENT}\n        patches: [{{toFieldPath: kind}}]");
    path(&patched, "status.anything").is_clean();
}

#[test]
fn a_value_has_the_fields_type_and_case() {
    const RULE: &str = "wait-for-value";
    let phase = |value: &str| format!("type: MatchString\nfieldPath: status.phase\nmatchString: {value}");
    let pod = "{apiVersion: v1, kind: Pod}";
    check(pod, &phase("«running»")).finds(RULE).becomes(&phase("Running"));
    check(pod, &phase("Running")).is_clean();
    check(pod, "type: «MatchTrue»\nfieldPath: status.phase").finds(RULE).says("only booleans").has_no_fix();
    check(DEPLOYMENT, "type: MatchString\nfieldPath: status.replicas\nmatchString: '«1»'")
        .finds(RULE)
        .has_no_fix();
    native("type: MatchInteger\nfieldPath: status.observedGeneration\nmatchInteger: 1").is_clean();
    check(INSTANCE, &condition("Ready", "'«true»'")).finds(RULE).becomes(&condition("Ready", "'True'"));
}

#[test]
fn a_condition_is_one_that_the_kind_reports() {
    for (base, wrong, meant) in [(DEPLOYMENT, "«Ready»", "Available"), (INSTANCE, "«ready»", "Ready")] {
        check(base, &condition(wrong, "'True'"))
            .finds("wait-for-condition")
            .becomes(&condition(meant, "'True'"));
    }
    check(DEPLOYMENT, &condition("«Ready»", "'False'")).finds("wait-for-condition").has_no_fix();
    check(DEPLOYMENT, &condition("Ready", "Unknown")).is_clean();
    check(INSTANCE, &condition("LastAsyncOperation", "'True'")).is_clean();
}

#[test]
fn every_part_of_a_check_is_completed() {
    assert_eq!((native("type: ‸").labels().len(), check(UNKNOWN, "type: ‸").labels().len()), (7, 6));
    check(UNKNOWN, "type: NonEmpty\nfie‸").completes("fieldPath", "type: NonEmpty\nfieldPath: ");
    check(INSTANCE, "type: NonEmpty\nfieldPath: status.‸")
        .completes("atProvider", "type: NonEmpty\nfieldPath: status.atProvider");
    assert_eq!(check(INSTANCE, "type: NonEmpty\nfieldPath: ‸").labels()[0], "status");
    assert_eq!(check(INSTANCE, &condition("‸", "'True'")).labels(), ["Ready", "Synced"]);
    check(INSTANCE, &condition("Ready", "‸")).completes("True", &condition("Ready", "\"True\""));
    let phases =
        check("{apiVersion: v1, kind: Pod}", "type: MatchString\nfieldPath: status.phase\nmatchString: ‸")
            .labels();
    assert!(phases.contains(&"Running".to_owned()));
    assert_eq!(object(DEPLOYMENT, "policy: ‸").labels().len(), 4);
}

#[test]
fn a_hover_explains_a_check() {
    check(UNKNOWN, "type: Non‸Empty\nfieldPath: a").hover_says("even if it is empty");
    path(UNKNOWN, "status.pha‸se").hover_says("was not checked");
    path(DEPLOYMENT, "status.ready‸Replicas").hover_says("integer");
}

#[test]
fn an_objects_policy_suits_its_manifest() {
    const RULE: &str = "wait-for-condition";
    const MAP: &str = "{apiVersion: v1, kind: ConfigMap}";
    let query =
        "celQuery: \"object.status.conditions.exists(c, c.type == 'Complete' && c.status == 'True')\"";
    object("{apiVersion: batch/v1, kind: Job}", "policy: «DeriveFromObject»")
        .finds(RULE)
        .becomes(&format!("policy: DeriveFromCelQuery\n{query}"));
    let rollout = object(DEPLOYMENT, "policy: «DeriveFromObject»").finds(RULE);
    assert!(rollout.fixed_text().contains("c.reason == 'NewReplicaSetAvailable'"));
    object(MAP, "policy: «AllTrue»").finds(RULE).says("no status").becomes("policy: SuccessfulCreate");
    object("{apiVersion: argoproj.io/v1alpha1, kind: Application}", "policy: «DeriveFromObject»")
        .finds(RULE)
        .has_no_fix();
    object(DEPLOYMENT, "policy: AllTrue").is_clean();
    for manifest in [
        UNKNOWN,
        INSTANCE,
        "{apiVersion: v1, kind: Pod}",
        "{apiVersion: cert-manager.io/v1, kind: Certificate}",
    ] {
        object(manifest, "policy: DeriveFromObject").is_clean();
    }
    object(MAP, "policy: «successfulCreate»").finds("wait-for-syntax").becomes("policy: SuccessfulCreate");
    object(MAP, "policy: «DeriveFromCelQuery»").finds("wait-for-syntax").says("needs a `celQuery`");
    object(DEPLOYMENT, "policy: DeriveFromObject\n«celQuery»: a")
        .finds("setting-no-effect")
        .becomes("policy: DeriveFromCelQuery\ncelQuery: a");
}

#[test]
fn no_query_is_advised_on_a_version_that_has_none() {
    let object = |version: &str, readiness: &str| {
        let spec = format!("{{forProvider: {{manifest: {DEPLOYMENT}}}, readiness: {{{readiness}}}}}");
        Fixture::named("a.yaml", &format!("apiVersion: {version}\nkind: Object\nspec: {spec}\n"))
    };
    let old = |readiness| object("kubernetes.crossplane.io/v1alpha1", readiness);
    old("policy: «DeriveFromObject»").finds("wait-for-condition").says("v1alpha2").has_no_fix();
    old("policy: «DeriveFromCelQuery», celQuery: a").finds("wait-for-syntax").says("v1alpha2").has_no_fix();
    old("policy: «DeriveFromCelQeury»").finds("wait-for-syntax").has_no_fix();
    old("policy: AllTrue, celQuery: a").is_clean();
    assert_eq!(old("policy: ‸").labels(), ["SuccessfulCreate", "DeriveFromObject", "AllTrue"]);
    let namespaced = object("kubernetes.m.crossplane.io/v1alpha1", "policy: «DeriveFromObject»");
    assert!(namespaced.finds("wait-for-condition").fixed_text().contains("celQuery"));
}

#[test]
fn the_released_annotations() {
    let instance = |line: &str| annotated("Instance", &format!("crossplane.io/{line}"));
    instance("paused: '«True»'").finds("annotation-value").becomes("crossplane.io/paused: 'true'");
    instance("paused: «true»").finds("annotation-not-string");
    instance("poll-interval: «10 min»")
        .finds("annotation-value")
        .says("ignores it")
        .becomes("crossplane.io/poll-interval: 10m");
    instance("poll-interval: «0s»").finds("annotation-value").has_no_fix();
    for key in ["crossplane.io/externalName", "crossplane.io/external_name", "crosplane.io/external-name"] {
        annotated("Instance", &format!("«{key}»: a"))
            .finds("annotation-unknown")
            .becomes("crossplane.io/external-name: a");
    }
    for line in [
        "external-create-pending: a",
        "composition-resource-name: a",
        "reconcile-requested-at: now",
        "paused: 'false'",
        "paused: ''",
        "internal-name: a",
    ] {
        instance(line).is_clean();
    }
    let offers = |fixture: Fixture| fixture.labels().contains(&"crossplane.io/paused".to_owned());
    assert!(offers(annotated("Instance", "‸")) && offers(annotated("Widget", "cro‸")));
    assert!(!offers(annotated("Widget", "‸")));
}

#[test]
fn a_key_that_a_patch_writes() {
    let patch = |lines: &str| composed(INSTANCE, "patches", lines);
    let meant = "toFieldPath: metadata.annotations[crossplane.io/external-name]";
    for wrong in ["[«crossplane.io/externalname»]", "«.crossplane.io/external-name»"] {
        patch(&format!("toFieldPath: metadata.annotations{wrong}"))
            .finds("annotation-unknown")
            .becomes(meant);
    }
    patch(meant).is_clean();
    let own = "metadata.annotations[crossplane.io/external-names]";
    patch(&format!("toFieldPath: {own}\nfromFieldPath: {own}")).is_clean();
}

#[test]
fn what_a_patch_sets_is_unknown() {
    let base = OBJECT.replace("spec: {", "metadata: {annotations: {crossplane.io/paused: TBD}}, spec: {readiness: {policy: DeriveFromObject}, ");
    let rules = |patch: &str| {
        let text = format!(
            "{HEAD}  patchSets: [{{name: a, patches: [{{toFieldPath: 'spec.forProvider.manifest[kind]'}}]}}]\n  resources:\n  - base: {base}\n    patches: [{patch}]\n"
        );
        Fixture::named("a.yaml", &text).example_rules()
    };
    assert_eq!(
        rules("{type: ToCompositeFieldPath, toFieldPath: spec}"),
        ["annotation-value", "wait-for-condition"]
    );
    for patch in [
        "{toFieldPath: spec.forProvider.manifest}",
        "{fromFieldPath: spec.readiness.policy}",
        "{type: PatchSet, patchSetName: a}",
    ] {
        assert_eq!(rules(patch), ["annotation-value"], "{patch}");
    }
    assert_eq!(rules("{toFieldPath: 'metadata.annotations[crossplane.io/paused]'}"), ["wait-for-condition"]);
}

#[test]
fn checks_inside_the_base_are_not_read() {
    let base = "{apiVersion: a.io/v1, kind: A, spec: {forProvider: {«readinessChecks»: []}}}";
    check(base, "type: None").finds("setting-no-effect");
    check(&base.replace("forProvider", "parameters"), "type: None").is_clean();
}

#[test]
fn a_check_that_is_being_written_is_left_alone() {
    for unfinished in ["type:", "type: NonEmpty\nfieldPath: #@ path"] {
        check(UNKNOWN, unfinished).is_clean();
    }
    for (lines, is_held) in [
        ("type: MatchString\nfieldPath: s‸", true),
        ("type: NonEmpty\n‸", true),
        ("type: MatchCondition\nmatchCondition:\n  ‸", true),
        ("type: NonEmpty\n# a\n# b‸", false),
    ] {
        let (fixture, rule) = (check(UNKNOWN, lines), "wait-for-syntax");
        let file = fixture.file();
        let found = file
            .diagnostics(crate::ide::SyntaxErrors::Leave)
            .into_iter()
            .find(|found| found.finding.rule.id == rule)
            .unwrap();
        assert_eq!(file.is_being_completed(&found, fixture.cursor()), is_held, "{lines}");
    }
    assert_eq!(check(UNKNOWN, "type: MatchCondition\n‸").labels(), ["matchCondition"]);
    assert_eq!(check(UNKNOWN, "type: MatchCondition\nmatchCondition:\n  ‸").labels(), ["type", "status"]);
}

#[test]
fn a_condition_that_is_empty_or_no_map_is_an_error() {
    for written in ["«matchCondition»:", "matchCondition: «A»", "matchCondition: «[Ready]»"] {
        let lines = format!("type: MatchCondition\n{written}");
        for fixture in [check(UNKNOWN, &lines), native(&lines)] {
            fixture.finds("wait-for-syntax").at(crate::analysis::Severity::Error).says("takes a map");
        }
    }
    native("type: MatchCondition\nmatchCondition: {}").is_clean();
}

#[test]
fn only_a_key_with_values_to_offer_leads_on() {
    assert!(check(UNKNOWN, "type: NonEmpty\n‸").completion("fieldPath").leads_on);
    assert!(!check(UNKNOWN, "type: MatchCondition\n‸").completion("matchCondition").leads_on);
    assert!(!native("type: MatchInteger\nmatchI‸").completion("matchInteger").leads_on);
    assert!(!annotated("Job", "pul‸").completion("pulumi.com/patchFieldManager").leads_on);
    check(UNKNOWN, "type: MatchString‸").is_finished();
    check(UNKNOWN, "type: MatchCondition\nmatchCondition: ‸").is_finished();
}
