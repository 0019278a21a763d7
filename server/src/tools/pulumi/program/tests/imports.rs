//! Constants and helpers in other files, in every language.

use super::followed::{expand, program};
use crate::ide::Trigger;
use crate::testing::Fixture;
use crate::text::Span;

const CONDITION: &str = "wait-for-condition";
type Files<'a> = &'a [(&'a str, &'a str)];

fn project(extension: &str, text: &str, files: Files) -> Fixture {
    let fixture = match extension {
        "go" | "java" => Fixture::named(
            if extension == "go" { "a.go" } else { "src/app/A.java" },
            &expand(extension, &format!("{}{text}", if extension == "go" { GO } else { JAVA })),
        ),
        _ => program(extension, text),
    };
    files.iter().fold(fixture.beside("Pulumi.yaml", ""), |fixture, (name, text)| {
        fixture.beside(name, &expand(extension, text))
    })
}

const GO: &str =
    "package main\nimport b \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/batch/v1\"\n";
const JAVA: &str = "package app;\nimport com.pulumi.kubernetes.batch.v1.Job;\n";
const TS: &str = "export const READY = WAIT⟨'condition=Ready'⟩;";
const PY: &str = "READY = WAIT⟨'condition=Ready'⟩";
const CS: &str =
    "namespace Lib;\nstatic class Waits { public static InputMap<string> Up => WAIT⟨\"condition=Ready\"⟩; }";

const FOLLOWED: &[(&str, &str, Files)] = &[
    ("ts", "import { READY } from './c.js'; JOB⟨«READY»⟩;", &[("c.ts", TS)]),
    (
        "ts",
        "import * as lib from './lib'; JOB⟨«lib.READY»⟩;",
        &[("lib/index.ts", "export * from '../c'; export * from '.';"), ("c.ts", TS)],
    ),
    (
        "ts",
        "import { R } from './b'; JOB⟨«R»⟩;",
        &[("b.ts", "export { READY as R } from './c';"), ("c.ts", TS)],
    ),
    ("ts", "import r from './c'; JOB⟨«r»⟩;", &[("c.ts", "export default WAIT⟨'condition=Ready'⟩;")]),
    (
        "ts",
        "const { r } = require('./c'); JOB⟨«r»⟩;",
        &[("c.js", "const r = WAIT⟨'condition=Ready'⟩; module.exports = { r };")],
    ),
    (
        "ts",
        "import { READY } from '@lib/c'; JOB⟨«READY»⟩;",
        &[
            ("tsconfig.json", "{ // base\n\"extends\": \"./base\", }"),
            ("base.json", r#"{"compilerOptions": {"paths": {"@lib/*": ["./src/*"]}}}"#),
            ("src/c.ts", TS),
        ],
    ),
    ("py", "from c import READY\nJOB⟨«READY»⟩", &[("c.py", PY)]),
    ("py", "from lib import c\nJOB⟨«c.READY»⟩", &[("lib/__init__.py", "from . import c"), ("lib/c.py", PY)]),
    (
        "py",
        "import lib\nJOB⟨«lib.READY»⟩",
        &[("src/lib/__init__.py", "from .c import *"), ("src/lib/c.py", PY)],
    ),
    (
        "py",
        "from c import Waits\nJOB⟨«Waits.up()»⟩",
        &[("c.py", "class Waits:\n    @staticmethod\n    def up():\n        return WAIT⟨'condition=Ready'⟩")],
    ),
    ("go", "func f() { JOB⟨«ready»⟩ }", &[("c.go", "package main\nvar ready = WAIT⟨\"condition=Ready\"⟩")]),
    (
        "go",
        "import \"example.com/m/lib\"\nfunc f() { JOB⟨WAIT⟨«lib.Up»⟩⟩ }",
        &[
            ("go.mod", "module example.com/m"),
            ("lib/c.go", "package lib\nconst (\n\tUp = \"condition=Ready\"\n)"),
        ],
    ),
    ("cs", "using Lib;\nJOB⟨«Waits.Up»⟩;", &[("a.csproj", ""), ("lib/Other.cs", CS)]),
    ("cs", "using static Lib.Waits;\nJOB⟨«Up»⟩;", &[("Waits.cs", CS)]),
    (
        "java",
        "class A { void f() { JOB⟨«Waits.UP»⟩; } }",
        &[(
            "src/app/Waits.java",
            "package app;\nclass Waits { static final Map<String, String> UP = WAIT⟨\"condition=Ready\"⟩; }",
        )],
    ),
    (
        "java",
        "import static lib.Waits.up;\nclass A { void f() { JOB⟨«up()»⟩; } }",
        &[(
            "src/lib/Waits.java",
            "package lib;\npublic class Waits { public static Object up() { return WAIT⟨\"condition=Ready\"⟩; } }",
        )],
    ),
];

#[test]
fn what_is_wrong_for_the_resource_is_reported_at_the_use() {
    for (extension, text, files) in FOLLOWED {
        let fixture = project(extension, text, files);
        fixture.finds(CONDITION);
        assert_eq!(fixture.related(), "Ready", "{text}");
    }
}

#[test]
fn nothing_that_an_editor_asks_reaches_past_the_file() {
    for (extension, text, files) in FOLLOWED {
        let file = project(extension, text, files).file();
        let whole = Span::of(file.text());
        assert!(file.secrets().iter().all(|span| whole.covers(*span)));
        assert!(file.inlay_hints(whole, None).iter().all(|hint| whole.touches(hint.offset)));
        for offset in (file.text().len() - 90..file.text().len()).step_by(3) {
            assert!(file.hover(offset).is_none_or(|hover| whole.covers(hover.span)));
            assert!(
                file.completions(offset, Trigger::Request)
                    .items
                    .iter()
                    .all(|item| whole.covers(item.edit.span))
            );
            let mut edits = file.insertions(offset, false).into_iter().flat_map(|action| action.edits);
            assert!(edits.all(|edit| edit.file == file.context().file));
        }
    }
}

#[test]
fn another_file_is_fixed_only_if_every_use_wants_it() {
    let fixed = |others: Files| {
        let files = [&[("c.ts", TS)], others].concat();
        project("ts", "import { READY } from './c'; JOB⟨‸READY⟩;", &files).edited_elsewhere()
    };
    let job = "import { Job } from '@pulumi/kubernetes/batch/v1'; import { READY } from './c'; JOB⟨READY⟩;";
    for others in [&[][..], &[("b.ts", job)]] {
        assert_eq!(fixed(others), [expand("ts", &TS.replace("Ready", "Complete"))]);
    }
    for other in [
        &*job.replace(
            "{ Job } from '@pulumi/kubernetes/batch/v1'",
            "{ Pod as Job } from '@pulumi/kubernetes/core/v1'",
        ),
        "import * as c from './c'; use(c.READY);",
        "import { READY as R } from './c'; use(R);",
        "import { READY } from './c'; use(READY",
    ] {
        assert_eq!(fixed(&[("b.ts", other)]), [""; 0], "{other}");
    }
}

#[test]
fn a_mistake_in_another_file_is_found_at_its_use_unless_that_file_ignores_it() {
    project("py", "from c import A\nJOB⟨«A»⟩", &[("c.py", "A = WAIT⟨'jsonpath=.a'⟩")])
        .finds("wait-for-syntax");
    let timeout = "from c import T\nJOB⟨{'pulumi.com/timeoutSeconds': «T»}⟩";
    project("py", timeout, &[("c.py", "T = '5m'")]).finds("annotation-value");
    project("py", timeout, &[("c.py", "T = '5m'  # iac-ls: ignore[annotation-value]")]).is_clean();
    Fixture::named("c.py", "T = '5m'  # iac-ls: ignore[annotation-value]")
        .beside("a.py", "from c import T")
        .is_clean();
}

#[test]
fn what_is_not_certainly_that_constant_is_unknown() {
    let chain: Vec<_> =
        (0..300).map(|n| (format!("c{n}.py"), format!("from c{} import READY", n + 1))).collect();
    let chain: Vec<_> =
        chain.iter().map(|(name, text)| (&**name, &**text)).chain([("c300.py", PY)]).collect();
    let cases: &[(&str, &str, Files)] = &[
        ("ts", "import { READY } from 'c'; JOB⟨READY⟩;", &[("c.ts", TS)]),
        (
            "ts",
            "import { READY } from './c'; JOB⟨READY⟩;",
            &[("c.ts", "export let READY = WAIT⟨'condition=Ready'⟩; READY = {};")],
        ),
        (
            "ts",
            "import { READY } from './c'; JOB⟨READY⟩;",
            &[("c.ts", "export { READY } from './b';"), ("b.ts", "export * from './c';")],
        ),
        ("py", "import c\nc.READY = {}\nJOB⟨c.READY⟩", &[("c.py", PY)]),
        ("py", "from c0 import READY\nJOB⟨READY⟩", &chain),
        ("py", "from c import W\nJOB⟨WAIT⟨W.UP⟩⟩", &[("c.py", "class W(Enum):\n    UP = 'condition=Ready'")]),
        (
            "go",
            "func f() { JOB⟨WAIT⟨up⟩⟩ }",
            &[
                ("c.go", "package main\nvar up = \"condition=Ready\""),
                ("d.go", "package main\nfunc init() {\n\tup = other()\n}"),
            ],
        ),
        ("cs", "using Other;\nJOB⟨Waits.Up⟩;", &[("Waits.cs", CS)]),
        (
            "java",
            "class A { void f() { JOB⟨Waits.UP⟩; } }",
            &[("src/app/Waits.java", "class Waits { static Object UP = WAIT⟨\"condition=Ready\"⟩; }")],
        ),
    ];
    for (extension, text, files) in cases {
        project(extension, text, files).is_clean();
    }
}

#[test]
fn a_version_in_another_file_may_have_been_raised() {
    let program = "import * as aws from '@pulumi/aws'; import { V } from './c';\nnew aws.rds.Instance('a', { passwordWo: first, passwordWoVersion: V });";
    let files = [
        ("Pulumi.yaml", "runtime: nodejs"),
        ("iac-ls.toml", "rules.write-only-in-state = 'off'"),
        ("a.ts", program),
        ("c.ts", "export const V = 1;"),
    ];
    let edited = crate::testing::Repository::of(&files).edit("passwordWo: first", "«passwordWo»: second");
    edited.finds("write-only-stale");
    edited.edit("V = 1", "V = 2").is_silent();
}

#[test]
fn an_imported_number_is_mended_at_its_use() {
    for (file, declared, used) in [
        ("ts", "import { T } from './c';", "export const T = 600;"),
        ("ts", "import * as c from './c'; const { T } = c;", "export const T = 600;"),
        ("py", "from c import T", "T = 600"),
    ] {
        let annotations = "annotations = {'pulumi.com/timeoutSeconds': «T»}";
        let (keyword, converted) = if file == "ts" { ("const ", "String(T)}") } else { ("", "str(T)}") };
        Fixture::named(&format!("a.{file}"), &format!("{declared}\n{keyword}{annotations}\n"))
            .beside(&format!("c.{file}"), used)
            .finds("annotation-not-string")
            .safely_becomes(&format!("{declared}\n{keyword}{}\n", annotations.replace("«T»}", converted)));
    }
}

#[test]
fn a_value_that_other_code_replaces_is_unknown() {
    let uses = "func f() { JOB⟨WAIT⟨wait⟩⟩ }";
    project("go", &format!("var wait = \"condition=«Ready»\"\n{uses}"), &[("b.go", "package main\n")])
        .finds(CONDITION);
    for (own, other) in [
        ("func g() { flag.StringVar(&wait, \"w\", \"\", \"\") }", ""),
        ("", "func init() { wait = \"condition=Complete\" }"),
        ("", "func init() { read(&wait) }"),
    ] {
        let other = format!("package main\n{other}\n");
        project("go", &format!("var wait = \"condition=Ready\"\n{uses}\n{own}"), &[("b.go", &other)])
            .is_clean();
    }
    let base = "class Base:\n    W = 'condition=Ready'\n    def f(self):\n        JOB⟨WAIT⟨self.W⟩⟩\n";
    assert_eq!(program("py", &format!("{base}class Other:\n    W = 'x'\n")).example_rules(), [CONDITION]);
    program("py", &format!("{base}class Web(Base):\n    W = 'condition=Complete'\n")).is_clean();
    for (member, used) in
        [("w = 'condition=Ready';", "this.w"), ("w() { return 'condition=Ready'; }", "this.w()")]
    {
        let class = |before: &str| {
            program("ts", &format!("class B {{\n{before} {member}\nf() {{ JOB⟨WAIT⟨{used}⟩⟩ }} }}"))
        };
        assert_eq!(class("private").example_rules(), [CONDITION]);
        class("protected").is_clean();
    }
}

#[test]
fn a_global_using_counts_in_every_file() {
    let text =
        "class P { void M() { new Release(\"b\", new ReleaseArgs { «SkipAwait» = true, Atomic = true }); } }";
    Fixture::named("P.cs", text)
        .beside("Usings.cs", "global using Pulumi.Kubernetes.Helm.V3;\n")
        .finds("setting-no-effect");
    Fixture::named("P.cs", text).beside("Usings.cs", "using Pulumi.Kubernetes.Helm.V3;\n").is_clean();
}

#[test]
fn a_use_by_a_name_in_a_string_keeps_a_constant_as_it_is() {
    let own = "import { READY } from './c';\nJOB⟨RE‸ADY⟩";
    assert_eq!(project("ts", own, &[("c.ts", TS)]).edited_elsewhere().len(), 1);
    let other = ("d.ts", "import * as c from './c';\nlog(c['READY']);");
    assert_eq!(project("ts", own, &[("c.ts", TS), other]).edited_elsewhere(), [""; 0]);
}

#[test]
fn a_constant_that_a_third_file_changes_is_unknown() {
    let java =
        "package app;\nclass Waits { static final Map<String, String> UP = WAIT⟨\"condition=Ready\"⟩; }";
    let csharp =
        "static class Waits { public static readonly InputMap<string> Up = WAIT⟨\"condition=Ready\"⟩; }";
    let go = "package main\nvar ready = WAIT⟨\"condition=Ready\"⟩";
    let ts = ("ts", "import { READY } from './c'; JOB⟨READY⟩;", ("c.ts", TS), "lib/d.ts");
    let py = ("py", "from c import READY\nJOB⟨READY⟩", ("c.py", PY), "d.py");
    for ((extension, text, declared, third), reads, changes) in [
        (ts, "import { READY as R } from '../c'; log(R[k]);", "import { READY as R } from '../c'; R[k] = v;"),
        (ts, "const READY = {}; READY[k] = v;", "import * as c from '../c'; Object.assign(c.READY, v);"),
        (py, "import c\nother().READY = c.READY", "import c\nc.READY = {}"),
        (py, "from c import READY\nREADY = {}", "from c import READY\nREADY.update(v)"),
        (
            ("py", "READY = WAIT⟨'condition=Ready'⟩\nJOB⟨READY⟩", ("c.py", ""), "d.py"),
            "import a\nx = a.READY",
            "import a\na.READY[k] = v",
        ),
        (
            ("go", "func f() { JOB⟨ready⟩ }", ("c.go", go), "d.go"),
            "package main\nvar other = ready",
            "package main\nfunc init() { ready[k] = v }",
        ),
        (
            ("cs", "JOB⟨Waits.Up⟩;", ("Waits.cs", csharp), "D.cs"),
            "class D { object F() { return Waits.Up; } }",
            "class D { void F() { Waits.Up[k] = v; } }",
        ),
        (
            (
                "java",
                "class A { void f() { JOB⟨Waits.UP⟩; } }",
                ("src/app/Waits.java", java),
                "src/app/D.java",
            ),
            "package app;\nclass D { Object f() { return Waits.UP; } }",
            "package app;\nclass D { void f() { Waits.UP.put(k, v); } }",
        ),
    ] {
        let rules = |other| project(extension, text, &[declared, (third, other)]).example_rules();
        assert_eq!(rules(reads), [CONDITION], "{reads}");
        assert_eq!(rules(changes), [""; 0], "{changes}");
    }
    project("py", "import c\nc.READY[k] = v\nJOB⟨c.READY⟩", &[("c.py", PY)]).is_clean();
}

#[test]
fn a_map_that_a_third_file_hands_on_may_gain_or_lose_keys() {
    let text = "import { META } from './c'; new Job('a', { metadata: META });";
    let declared =
        ("c.ts", "export const META = { name: 'a', annotations: { 'pulumi.com/skipAwait': 'true' } };");
    assert_eq!(project("ts", text, &[declared]).example_rules(), ["delete-skip-replace"]);
    project("ts", text, &[declared, ("d.ts", "import { META } from './c'; delete META.name;")]).is_clean();
}

#[test]
fn a_member_that_a_subclass_in_another_file_overrides_is_unknown() {
    let base = "class Base:\n    W = 'condition=Ready'\n    def f(self):\n        JOB⟨WAIT⟨self.W⟩⟩\n";
    assert_eq!(project("py", base, &[("b.py", "class Other:\n    W = 'x'\n")]).example_rules(), [CONDITION]);
    project("py", base, &[("b.py", "from a import Base\nclass Web(Base):\n    W = 'x'\n")]).is_clean();
}
