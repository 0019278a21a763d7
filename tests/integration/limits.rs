//! Tests that a file past a limit gets `unreadable-file`, and that the other files are still checked.

use crate::support::{Project, service};

const KEY: &str = "\"pulumi.com/skipAwait\"";

fn nested(open: &str, close: &str) -> String {
    format!("{}1{}", open.repeat(20_000), close.repeat(20_000))
}

fn doubling(line: impl Fn(usize) -> String) -> String {
    (1..60).map(line).collect()
}

#[test]
fn each_limit_in_each_language() {
    let indented: String = (0..600).map(|level| format!("{:level$}if a:\n", "")).collect();
    let dense = format!("kubectl wait pod/a --for=condition=Ready; {}", "a;".repeat(250_000));
    let files = [
        ("dense.sh", dense.clone()),
        ("dense.mk", format!("a:\n\t{dense}")),
        ("dense.dockerfile", format!("FROM a\nRUN {dense}")),
        ("dense.md", format!("```sh\n{dense}\n```\n")),
        (
            "large.md",
            format!("```sh\nkubectl wait pod/a --for=condition=Ready\n```\n{}", " ".repeat(9 << 20)),
        ),
        ("step.yaml", format!("run: |\n  {dense}\n")),
        ("large.sh", format!("kubectl wait pod/a --for=condition=Ready\n{}", " ".repeat(65 << 20))),
        // The scanner's state overflows on a string that starts this deep.
        ("comments.py", format!("x = {KEY}\n{}{:600}'a'\n", indented.replace('\n', " # \\\n"), "")),
        ("flow.yaml", format!("{KEY}: {}", nested("[", "]"))),
        ("block.yaml", format!("{KEY}:\n{}a", "- ".repeat(20_000))),
        ("deep.json", format!("{{{KEY}: {}}}", nested("{\"a\":", "}"))),
        (
            "aliases.yaml",
            format!("{KEY}: &a0 a\n{}", doubling(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))),
        ),
        ("deep.ts", format!("const a = {{{KEY}: {}}};", nested("[", "]"))),
        ("chain.js", format!("const a = {{{KEY}: {}1}};", "a + ".repeat(20_000))),
        (
            "lists.ts",
            format!(
                "const a0 = 1;\n{}x = {{{KEY}: a59}};",
                doubling(|n| format!("const a{n} = [a{0}, a{0}];\n", n - 1))
            ),
        ),
        (
            "strings.py",
            format!("a0 = 'a'\n{}x = {{{KEY}: a59}}", doubling(|n| format!("a{n} = a{0} + a{0}\n", n - 1))),
        ),
        ("indented.py", format!("x = {KEY}\n{indented}{:600}pass\n", "")),
        ("deep.go", format!("package a\nvar a = f({KEY}, {})", nested("f(", ")"))),
        ("deep.cs", format!("var a = F({KEY}, {});", nested("$\"{", "}\""))),
        ("Deep.java", format!("class A {{ Object a = f({KEY}, {}); }}", nested("f(", ")"))),
        (
            "deep.tf",
            format!("resource \"aws_db_instance\" \"a\" {{\n  password_wo = {}\n}}\n", nested("[", "]")),
        ),
        (
            "template.tf",
            format!("resource \"aws_db_instance\" \"a\" {{\n  password_wo = {}\n}}\n", nested("\"${", "}\"")),
        ),
        ("large.ts", format!("const a = {KEY};\n{}", " ".repeat(9 << 20))),
        ("dense.ts", format!("const a = {KEY};\n{}", "a;".repeat(250_000))),
        ("lines.py", format!("a = {KEY}\n{}", "a\n".repeat(250_000))),
        (
            "dense.tf",
            format!(
                "resource \"aws_db_instance\" \"a\" {{\n  password_wo = [{}]\n}}\n",
                "1,".repeat(250_000)
            ),
        ),
        ("values.json", format!("[{}1]", format!("{{{KEY}:[{}1]}},", "1,".repeat(1000)).repeat(1001))),
        ("documents.yaml", format!("{KEY}: a\n{}", "---\na\n".repeat(100_000))),
        ("large.yaml", format!("{KEY}: a\n{}", " ".repeat(65 << 20))),
    ];
    let project = Project::new().with("sound.yaml", service("pulumi.com/patchForce: true"));
    for (name, text) in &files {
        project.write(&format!("{}/{name}", name.replace('.', "-")), text);
    }
    let findings = project.findings(&[]);
    for (name, _) in files {
        assert!(
            findings
                .iter()
                .any(|found| found.contains(&format!("/{name}:")) && found.ends_with("unreadable-file")),
            "{name}: {findings:#?}"
        );
    }
    assert!(findings.contains(&"sound.yaml:6:28 annotation-not-string".to_owned()));
}

#[test]
fn a_bundle_of_150_000_lines_is_within_the_limits() {
    let fields: String = (0..150_000).map(|n| format!("  field{n}: a\n")).collect();
    let project =
        Project::new().with("a.yaml", format!("{}spec:\n{fields}", service("pulumi.com/patchForce: true")));
    assert_eq!(project.findings(&[]), ["a.yaml:6:28 annotation-not-string"]);
}

#[test]
fn a_limit_that_makes_a_value_unknown_is_logged() {
    let chain = |line: fn(usize, usize) -> String| (0..300).map(|n| line(n, n + 1)).collect::<String>();
    let terraform = format!(
        "locals {{\n{}}}\nresource \"aws_db_instance\" \"a\" {{\n  password_wo = local.l0\n  password_wo_version = local.l0\n}}\n",
        chain(|n, next| format!("  l{n} = local.l{next}\n"))
    );
    let pulumi = format!(
        "variables:\n{}resources:\n  a:\n    type: kubernetes:core/v1:Pod\n    properties:\n      metadata:\n        annotations:\n          {KEY}: ${{v0}}\n",
        chain(|n, next| format!("  v{n}: ${{v{next}}}\n"))
    );
    let project = Project::new().with("a.tf", terraform).with("Pulumi.yaml", pulumi);
    let mut check = std::process::Command::new(crate::support::BINARY);
    let output = check.arg("check").env("IAC_LS_LOG", "info").current_dir(project.path("")).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    for name in ["a.tf", "Pulumi.yaml"] {
        assert!(log.contains(&format!("{name}: some values are unknown")), "{log}");
    }
    assert!(log.contains("too far to be followed"), "{log}");
    assert!(output.status.success());
}

#[cfg(unix)]
#[test]
fn loops_pipes_and_binary_files_are_passed_over() {
    let project = Project::new()
        .with("a.yaml", service("pulumi.com/patchForce: true"))
        .with("binary.yaml", b"\0\x01pulumi.com/skipAwait: [");
    project.write("main.tf", "resource \"aws_db_instance\" \"a\" {}");
    std::os::unix::fs::symlink(".", project.path("loop")).unwrap();
    std::os::unix::fs::symlink("self.yaml", project.path("self.yaml")).unwrap();
    for pipe in ["pipe.yaml", "pipe.tf"] {
        assert!(std::process::Command::new("mkfifo").arg(project.path(pipe)).status().unwrap().success());
    }
    let run = project.run(&["check", "--format", "json", ".", "pipe.yaml"]);
    assert_eq!((run.code, run.findings()), (1, vec!["a.yaml:6:28 annotation-not-string".to_owned()]));
}

#[test]
fn any_character_may_stand_in_a_script() {
    let script = "kubectl wait pod/a --for=condition=Ready --timeout=60s\necho {\u{f0001},b}\n";
    let run = Project::new().with("a.sh", script).run(&["check"]);
    assert_eq!((run.code, &*run.stdout), (0, "Checked 1 file: no problems.\n"));
}
