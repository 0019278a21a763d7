//! Helpers, fields and callbacks, in every language.

use super::forms::{csharp, go, java, python, typescript};
use crate::testing::Fixture;

const CONDITION: &str = "wait-for-condition";

/// `JOB⟨x⟩` stands for a Job whose annotations are `x`, and `WAIT⟨x⟩` for a map in which `waitFor` is `x`.
pub fn expand(extension: &str, text: &str) -> String {
    let (job, wait) = match extension {
        "ts" | "js" => ("new Job('a', { metadata: { annotations: @ } })", "{ 'pulumi.com/waitFor': @ }"),
        "py" => ("Job('a', metadata={'annotations': @})", "{'pulumi.com/waitFor': @}"),
        "go" => (
            "b.NewJob(ctx, \"a\", &b.JobArgs{Metadata: &m.A{Annotations: @}})",
            "pulumi.StringMap{\"pulumi.com/waitFor\": pulumi.String(@)}",
        ),
        "cs" => (
            "new Batch.Job(\"a\", new() { Metadata = new() { Annotations = @ } })",
            "new InputMap<string> { [\"pulumi.com/waitFor\"] = @ }",
        ),
        _ => (
            "new Job(\"a\", JobArgs.builder().metadata(M.builder().annotations(@).build()).build())",
            "Map.of(\"pulumi.com/waitFor\", @)",
        ),
    };
    let mut text = text.to_owned();
    for (word, template) in [("WAIT⟨", wait), ("JOB⟨", job)] {
        while let Some(start) = text.find(word) {
            let end = start + text[start..].find('⟩').unwrap();
            let filled = template.replace('@', &text[start + word.len()..end]);
            text.replace_range(start..end + '⟩'.len_utf8(), &filled);
        }
    }
    text
}

/// Makes a whole file around `text`, in which `Job` is imported.
pub fn program(extension: &str, text: &str) -> Fixture {
    let text = expand(extension, text);
    match extension {
        "ts" => typescript(&text),
        "py" => python(&text),
        "go" => go(&format!("}}\n{text}\nfunc last() {{")),
        "cs" => csharp(&text),
        _ => java(&format!("}}\n{text}\nvoid last() {{")),
    }
}

#[test]
fn a_helpers_argument_is_checked_and_fixed_at_the_call() {
    for (extension, text) in [
        (
            "ts",
            "function w(c: string) { return WAIT⟨`condition=${c}`⟩; } JOB⟨w('«Ready»')⟩; JOB⟨w('Failed')⟩;",
        ),
        ("ts", "const w = (c, p = 'condition') => (WAIT⟨p + '=' + c⟩); JOB⟨{ ...w('«Ready»') }⟩;"),
        (
            "py",
            "def w(c):\n    a = {}\n    a['pulumi.com/waitFor'] = f'condition={c}'\n    return a\nJOB⟨w('«Ready»')⟩",
        ),
        (
            "py",
            "def w(*, the_type='Failed'):\n    return WAIT⟨'condition=%s' % the_type⟩\nJOB⟨w(the_type='«Ready»')⟩\nJOB⟨w()⟩",
        ),
        ("py", "w = lambda c: WAIT⟨'condition={}'.format(c)⟩\nJOB⟨w('«Ready»')⟩"),
        (
            "go",
            "func w(x, c string) pulumi.StringMap { return WAIT⟨fmt.Sprintf(\"condition=%s\", c)⟩ }\nfunc g() { JOB⟨w(x, \"«Ready»\")⟩ }",
        ),
        (
            "cs",
            "class A { static InputMap<string> W(string c) => WAIT⟨$\"condition={c}\"⟩; void F() { JOB⟨W(\"«Ready»\")⟩; } }",
        ),
        (
            "java",
            "static Map<String, String> w(String c) { return WAIT⟨String.format(\"condition=%s\", c)⟩; } void g() { JOB⟨w(\"«Ready»\")⟩; }",
        ),
    ] {
        let found = program(extension, text).finds(CONDITION);
        assert_eq!(
            found.fixed_text(),
            program(extension, &text.replace("«Ready»", "Complete")).file().text()
        );
    }
}

#[test]
fn what_a_helper_or_a_field_holds_is_reported_at_its_use() {
    for (extension, text) in [
        ("ts", "function w() { return WAIT⟨'condition=Ready'⟩; } JOB⟨«w()»⟩;"),
        (
            "ts",
            "class A { constructor() { this.held = WAIT⟨'condition=Ready'⟩; } f() { JOB⟨«this.held»⟩; } }",
        ),
        ("ts", "class A { static readonly HELD = WAIT⟨'condition=Ready'⟩; } JOB⟨«A.HELD»⟩;"),
        ("py", "def w():\n    return WAIT⟨'condition=Ready'⟩\nJOB⟨«w()»⟩"),
        (
            "py",
            "class A(B):\n    def f(self):\n        JOB⟨«self.held»⟩\n    def __init__(self):\n        self.held = WAIT⟨'condition=Ready'⟩",
        ),
        ("go", "func w() pulumi.StringMap { return WAIT⟨\"condition=Ready\"⟩ }\nfunc g() { JOB⟨«w()»⟩ }"),
        ("go", "func g() { c := &C{}\nregister(c)\nc.held = WAIT⟨\"condition=Ready\"⟩\nJOB⟨«c.held»⟩ }"),
        (
            "cs",
            "class A { InputMap<string> W() { return WAIT⟨\"condition=Ready\"⟩; } void F() { JOB⟨«W()»⟩; } }",
        ),
        (
            "cs",
            "class A { readonly InputMap<string> held; A() { held = WAIT⟨\"condition=Ready\"⟩; } void F() { JOB⟨«this.held»⟩; } }",
        ),
        (
            "java",
            "static Map<String, String> w() { return WAIT⟨\"condition=Ready\"⟩; } void g() { JOB⟨«w()»⟩; }",
        ),
        (
            "java",
            "private Map<String, String> held; A() { this.held = WAIT⟨\"condition=Ready\"⟩; } void g() { JOB⟨«held»⟩; }",
        ),
    ] {
        let fixture = program(extension, text);
        assert!(
            fixture.finds(CONDITION).with_fix("Change").fixed_text().contains("condition=Complete"),
            "{text}"
        );
        assert_eq!(fixture.related(), "Ready", "{text}");
    }
}

#[test]
fn a_helper_with_another_use_is_left_alone() {
    program("ts", "function w() { return WAIT⟨'condition=Ready'⟩; } JOB⟨«w()»⟩; pod(w());")
        .finds(CONDITION)
        .has_no_fix();
    program("py", "def t():\n    return '«5m»'\nsleep(t())\nJOB⟨{'pulumi.com/timeoutSeconds': t()}⟩")
        .finds("annotation-value")
        .has_no_fix();
    program("ts", "function w() { return { a: 'b' }; } new Job(‸'a', { metadata: { annotations: w() } });")
        .lacks_action("Set a timeout");
}

#[test]
fn a_mistake_in_a_helpers_value_is_reported_once() {
    program("ts", "const w = () => (WAIT⟨'jsonpath=«.a»'⟩); JOB⟨w()⟩; JOB⟨w()⟩;")
        .finds("wait-for-syntax")
        .fixed_text();
}

#[test]
fn what_a_callback_returns() {
    for (extension, text) in [
        ("ts", "JOB⟨name.apply(n => (WAIT⟨'condition=«Ready»'⟩))⟩;"),
        (
            "ts",
            "JOB⟨WAIT⟨on.apply(x => { if (x) { return 'condition=«Ready»'; } return 'condition=Failed'; })⟩⟩;",
        ),
        ("py", "JOB⟨name.apply(lambda n: WAIT⟨'condition=«Ready»'⟩)⟩"),
        (
            "go",
            "func g() { JOB⟨name.ApplyT(func(n string) (pulumi.StringMap, error) { return WAIT⟨\"condition=«Ready»\"⟩, nil }).(pulumi.StringMapOutput)⟩ }",
        ),
        ("cs", "JOB⟨name.Apply(n => WAIT⟨\"condition=«Ready»\"⟩)⟩;"),
        ("java", "void g() { JOB⟨name.applyValue(n -> WAIT⟨\"condition=«Ready»\"⟩)⟩; }"),
    ] {
        program(extension, text).finds(CONDITION).fixed_text();
    }
}

#[test]
fn a_default_is_one_of_the_values() {
    program("ts", "JOB⟨WAIT⟨config.get('w') ?? 'condition=«Ready»'⟩⟩;").finds(CONDITION);
    program("py", "JOB⟨WAIT⟨config.get('w') or 'condition=«Ready»'⟩⟩").finds(CONDITION);
    program("py", "w = 'condition=Complete'\nJOB⟨WAIT⟨w or 'condition=Ready'⟩⟩").is_clean();
}

#[test]
fn what_arguments_decide_or_code_sets_twice_is_unknown() {
    for (extension, text) in [
        ("ts", "const w = k => k === 'Pod' ? WAIT⟨'condition=Ready'⟩ : {}; JOB⟨w('Job')⟩;"),
        ("ts", "function w(a, c = 'Ready') { return WAIT⟨`condition=${c}`⟩; } JOB⟨w(...both)⟩;"),
        ("ts", "const w = () => w(); JOB⟨w()⟩;"),
        ("ts", "class A { h = WAIT⟨'condition=Ready'⟩; g() { this.h = {}; } f() { JOB⟨this.h⟩; } }"),
        ("ts", "class A { h = WAIT⟨'condition=Ready'⟩; f() { JOB⟨this.h⟩; } } a.h = {};"),
        ("ts", "JOB⟨name.apply(n => (WAIT⟨`condition=${n}`⟩))⟩;"),
        (
            "py",
            "def w(pod):\n    a = {}\n    if pod:\n        a['pulumi.com/waitFor'] = 'condition=Ready'\n    return a\nJOB⟨w(False)⟩",
        ),
        ("py", "def w(c):\n    c = other(c)\n    return WAIT⟨f'condition={c}'⟩\nJOB⟨w('Ready')⟩"),
        ("py", "@adapt\ndef w():\n    return WAIT⟨'condition=Ready'⟩\nJOB⟨w()⟩"),
        (
            "py",
            "@dataclass\nclass A:\n    h: str = 'condition=Ready'\n    def f(self):\n        JOB⟨WAIT⟨self.h⟩⟩",
        ),
        (
            "py",
            "class A:\n    def g(self):\n        self.h = WAIT⟨'condition=Ready'⟩\nclass B:\n    def f(self):\n        JOB⟨self.h⟩",
        ),
        (
            "go",
            "func w(pod bool) pulumi.StringMap { if pod { return WAIT⟨\"condition=Ready\"⟩ }\nreturn nil }\nfunc g() { JOB⟨w(false)⟩ }",
        ),
        ("go", "func g() { c.h = WAIT⟨\"condition=Ready\"⟩\nJOB⟨d.h⟩ }"),
        (
            "cs",
            "class A { object W(string a = \"Ready\", string b = \"\") => WAIT⟨$\"condition={a}\"⟩; void F() { JOB⟨W(b: \"Ready\", a: \"Failed\")⟩; } }",
        ),
        ("cs", "class A { public InputMap<string> H = WAIT⟨\"condition=Ready\"⟩; void F() { JOB⟨H⟩; } }"),
        (
            "java",
            "Object w(int a) { return WAIT⟨\"condition=Ready\"⟩; } Object w(String a) { return null; } void g() { JOB⟨w(\"\")⟩; }",
        ),
    ] {
        program(extension, text).is_clean();
    }
}

#[test]
fn helpers_that_double_at_each_level_end_quietly() {
    let levels: String = (1..60).map(|n| format!("const w{n} = () => [w{0}(), w{0}()];\n", n - 1)).collect();
    program(
        "ts",
        &format!(
            "const w0 = () => 'a';\n{levels}JOB⟨{{ a: w30(), b: w59(), 'pulumi.com/patchForce': '«yes»' }}⟩;"
        ),
    )
    .finds("annotation-value");
}
