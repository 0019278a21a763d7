//! Maps that hold no annotations, and values that a fix must leave alone.

use super::forms::{csharp, go, java, python, typescript};
use crate::testing::Fixture;

const NOT_STRING: &str = "annotation-not-string";
const VALUE: &str = "annotation-value";

fn job(value: &str) -> String {
    format!("new Job('a', {{ metadata: {{ annotations: {{ 'pulumi.com/timeoutSeconds': {value} }} }} }});")
}

#[test]
fn a_map_whose_type_cannot_hold_annotations_has_none() {
    for fixture in [
        go("annotations := map[string]bool{\"pulumi.com/skipAwait\": true}"),
        go("annotations := make(map[string]int)\nannotations[\"pulumi.com/skipawait\"] = 1"),
        go("g := func(annotations map[string]bool) { annotations[\"pulumi.com/skipAwait\"] = true }"),
        go("seen := Set{\"pulumi.com/skipAwait\": true}"),
        java(
            "Map<String, Boolean> annotations = new HashMap<>();\nannotations.put(\"pulumi.com/skipAwait\", true);",
        ),
        java("use(Map.of(\"pulumi.com/skipAwait\", true));"),
        csharp("var annotations = new Dictionary<string, bool> { [\"pulumi.com/skipAwait\"] = true };"),
        csharp("Dictionary<string, int> annotations = new() { { \"pulumi.com/timeoutSeconds\", 1 } };"),
        typescript("const annotations: Record<string, boolean> = { 'pulumi.com/skipAwait': true };"),
        typescript("use({ 'pulumi.com/skipAwait': true } as { [key: string]: boolean });"),
        typescript("const knownAnnotations = { 'pulumi.com/skipAwait': true }; knownAnnotations[key];"),
        python("annotations: dict[str, bool] = {'pulumi.com/skipAwait': True}"),
    ] {
        fixture.is_clean();
    }
    go("a := map[string]any{\"pulumi.com/skipAwait\": «true»}").finds(NOT_STRING).fixed_text();
    go("o[\"annotations\"].(map[string]any)[\"pulumi.com/skipAwait\"] = «true»")
        .finds(NOT_STRING)
        .fixed_text();
    typescript("const a = { 'pulumi.com/skipAwait': «true» };").finds(NOT_STRING).has_no_fix();
    typescript("convert({ 'pulumi.com/skipAwait': true });").is_clean();
}

#[test]
fn a_number_that_must_stay_one_is_converted_where_it_is_used() {
    for (declaration, reference) in [
        ("export const t = 600;", "t"),
        ("const t: number = 600;", "t"),
        ("const c = { t: 600 };", "c.t"),
        ("enum E { T = 600 }", "E.T"),
    ] {
        typescript(&format!("{declaration} {}", job(&format!("«{reference}»"))))
            .finds(NOT_STRING)
            .safely_becomes(&format!("{declaration} {}", job(&format!("String({reference})"))));
    }
    typescript(&format!("const t = «600»; {}", job("t")))
        .finds(NOT_STRING)
        .safely_becomes(&format!("const t = '600'; {}", job("t")));
    let program = |value: &str| {
        format!(
            "C = {{'t': 600}}\nJob('a', metadata={{'annotations': {{'pulumi.com/timeoutSeconds': {value}}}}})"
        )
    };
    python(&program("«C['t']»")).finds(NOT_STRING).safely_becomes(&program("str(C['t'])"));
    go("t := 600\nuse(t)\na := pulumi.Map{\"pulumi.com/timeoutSeconds\": «t»}")
        .finds(NOT_STRING)
        .has_no_fix();
}

#[test]
fn a_string_with_another_use_or_an_export_is_left_alone() {
    for (declaration, reference) in [
        ("export const t = '«5m»';", "t"),
        ("const t = '«5m»'; export { t };", "t"),
        ("const c = { t: '«5m»' }; sleep(c.t + '0s');", "c.t"),
        ("const t = x ? '«5m»' : '60'; sleep(t);", "t"),
    ] {
        typescript(&format!("{declaration} {}", job(reference))).finds(VALUE).has_no_fix();
    }
    typescript("export const annotations = { 'pulumi.com/timeoutSeconds': '«5m»' };")
        .finds(VALUE)
        .has_no_fix();
    typescript("const a = { 'pulumi.com/timeoutSeconds': '«5m»' }; sleep(a[key]); new Job('a', { metadata: { annotations: a } });").finds(VALUE).has_no_fix();
    typescript(&format!("export const jobs = [{}];", job("'«5m»'").trim_end_matches(';')))
        .finds(VALUE)
        .fixed_text();
    for (file, text) in [
        (
            "a.go",
            "package a\nconst T = \"«5m»\"\nvar annotations = map[string]string{\"pulumi.com/timeoutSeconds\": T}",
        ),
        (
            "A.java",
            "class A { public static final String T = \"«5m»\"; Object a = Map.of(\"pulumi.com/timeoutSeconds\", T); }",
        ),
        (
            "a.cs",
            "class A { internal const string T = \"«5m»\"; void F() { a.Add(\"pulumi.com/timeoutSeconds\", T); } }",
        ),
    ] {
        Fixture::named(file, text).finds(VALUE).has_no_fix();
    }
}

#[test]
fn so_is_a_pulumi_yaml_variable() {
    let program = |rest: &str| {
        let resource = "resources:\n  a:\n    type: kubernetes:batch/v1:Job\n    properties:\n      metadata:\n        annotations:\n          pulumi.com/timeoutSeconds: ${t}\n";
        Fixture::named("Pulumi.yaml", &format!("variables:\n  t: «600»\n{resource}{rest}"))
    };
    program("").finds(NOT_STRING).fixed_text();
    program("      spec:\n        activeDeadlineSeconds: ${t}").finds(NOT_STRING).has_no_fix();
    program("outputs:\n  t: ${t}").finds(NOT_STRING).has_no_fix();
}

#[test]
fn a_conditional_label_is_not_moved() {
    for labels in [
        "x ? { a: 'b', '«pulumi.com/patchForce»': 'true' } : {}",
        "{ ...(x && { '«pulumi.com/patchForce»': 'true' }) }",
    ] {
        typescript(&format!("new Job('a', {{ metadata: {{ labels: {labels} }} }});"))
            .finds("annotation-misplaced")
            .has_no_fix();
    }
}
