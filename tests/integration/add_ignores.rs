//! Tests `--add-ignores` in every language.

use crate::support::{Project, VSCODE, service, uri};

const WRONG: &str = "pulumi.com/patchForce: true";
const IGNORE: &str = "# iac-ls: ignore[annotation-not-string]";
const WAIT: &str = "kubectl wait pod/a --for=condition=Ready --timeout=5";

/// Asserts that the comment on each line that starts with `+` is added, and that nothing else changes. In a comment,
/// `@` stands for the words that ignore `rule`. `WAIT` stands for a command with a mistake.
#[track_caller]
fn assert_adds(name: &str, rule: &str, marked: &str) {
    let marked = marked.replace("WAIT", WAIT);
    let (mut before, mut after) = (String::new(), String::new());
    for line in marked.split_inclusive('\n') {
        match line.strip_prefix('+') {
            Some(comment) => after += &comment.replace('@', &format!("iac-ls: ignore[{rule}]")),
            None => (before, after) = (before + line, after + line),
        }
    }
    for newline in ["\n", "\r\n"] {
        assert_ignores_give(name, &before.replace('\n', newline), &after.replace('\n', newline));
    }
    assert_eq!(ignored_in_an_editor(name, before), after);
}

/// Returns the text after the editor's action on each warning and error.
fn ignored_in_an_editor(name: &str, mut text: String) -> String {
    let project = Project::new();
    let (file, mut client) = (uri(&project.path(name)), VSCODE.start(&[&project.path("")]));
    client.open(&file, "", &text);
    let number = |value: &serde_json::Value| value.as_u64().unwrap() as usize;
    let mut version = 1;
    while let Some(found) = client.diagnostics(&file).iter().find(|found| number(&found["severity"]) <= 2) {
        let actions = client.actions(&file, (number(&found["range"]["start"]["line"]), 0));
        let action = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with("Ignore"));
        let edit = &action.unwrap_or_else(|| panic!("no action in {text}"))["edit"]["documentChanges"][0]["edits"]
            [0];
        let [start, end] = ["start", "end"].map(|end| {
            let at = &edit["range"][end];
            text.split_inclusive('\n').take(number(&at["line"])).map(str::len).sum::<usize>()
                + number(&at["character"])
        });
        text.replace_range(start..end, edit["newText"].as_str().unwrap());
        version += 1;
        client.edit(&file, version, edit);
    }
    text
}

#[track_caller]
fn assert_ignores_give(name: &str, before: &str, after: &str) {
    let project = Project::new().with(name, before);
    assert_eq!(project.run(&["check"]).code, 1, "{before}");
    for _ in 0..2 {
        let run = project.run(&["check", "--add-ignores"]);
        assert_eq!((project.read(name), run.code, &*run.stderr), (after.to_owned(), 0, ""), "{}", run.stdout);
    }
    assert_eq!(project.findings(&["--min-severity", "info"]), [""; 0]);
}

#[test]
fn in_yaml_and_never_inside_a_string() {
    for marked in [
        "annotations:\n+  # @\n  pulumi.com/patchForce: true\n---\n+# @\nannotations: {pulumi.com/patchForce: true}",
        "annotations:\n  a: |+\n    b\n\n+  # @\n  pulumi.com/patchForce: true # why\n",
        "+# @\nannotations: {a: \"b\n  c\", pulumi.com/patchForce: true}\n",
        "a: b\nannotations:\n+  # @\n  # yamllint disable-line\n  pulumi.com/patchForce: true\n",
    ] {
        assert_adds("a.yaml", "annotation-not-string", marked);
    }
    let patch = "patches:\n+# @\n- patch: |\n    kind: Pod\n    metadata:\n      annotations:\n        pulumi.com/patchForce: [a]\n";
    assert_adds("kustomization.yaml", "annotation-not-string", patch);
    for marked in [
        "steps:\n  - name: a\n+    # @\n    run: |\n      echo a\n      WAIT\n      WAIT\n",
        "steps:\n+  # @\n  - run: >\n      WAIT\n",
    ] {
        assert_adds("ci.yaml", "timeout-duration", marked);
    }
}

#[test]
fn in_a_template_it_keeps_clear_of_trimmed_line_breaks() {
    for marked in [
        "annotations:\n  {{- if .A }}\n+  # @\n  pulumi.com/patchForce: true\n  {{- end }}\n",
        "annotations:\n+  # @\n  {{ if .A -}}\n  pulumi.com/patchForce: true\n  {{- end }}\n",
    ] {
        assert_adds("a.yaml", "annotation-not-string", marked);
    }
}

#[test]
fn in_every_language_of_programs() {
    let (key, value) = ("\"pulumi.com/timeoutSeconds\"", "\"5m\"");
    for (name, marked) in [
        (
            "a.ts",
            "import * as k8s from '@pulumi/kubernetes';\nnew k8s.core.v1.Service('a', { metadata: { annotations: {\n\
             +  // @\n  // @ts-expect-error\n  KEY: VALUE,\n} } });\n",
        ),
        (
            "a.js",
            "const k8s = require('@pulumi/kubernetes');\n+// @\n\
             new k8s.core.v1.Service('a', { metadata: { annotations: { a: `b\nc`, KEY: VALUE } } });\n",
        ),
        (
            "a.py",
            "import pulumi_kubernetes as k8s\n\nif True:\n+    # @\n    a = \\\n\
             \x20       k8s.core.v1.Service('a', metadata={'annotations': {KEY: VALUE}})\n",
        ),
        (
            "a.go",
            "package a\nimport v1 \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1\"\nfunc f() {\n\
             +\t// @\n\tv1.NewService(ctx, \"a\", &v1.A{Metadata: m.A{Annotations: map[string]string{KEY: VALUE}}})\n}\n",
        ),
        (
            "a.cs",
            "using Pulumi.Kubernetes.Core.V1;\n+// @\n\
             new Service(\"a\", new() { Metadata = new() { Annotations = { { KEY, VALUE } } } });\n",
        ),
        (
            "A.java",
            "import com.pulumi.kubernetes.core.v1.Service;\nclass A {\n+  // @\n  Object a = new Service(\"a\", \
             W.builder().metadata(M.builder().annotations(Map.of(KEY, VALUE)).build()).build());\n}\n",
        ),
        (
            "Pulumi.yaml",
            "resources:\n  a:\n    type: kubernetes:core/v1:Service\n    properties:\n+      # @\n\
             \x20     metadata: {annotations: {KEY: VALUE}}\n",
        ),
    ] {
        assert_adds(name, "annotation-value", &marked.replace("KEY", key).replace("VALUE", value));
    }
}

#[test]
fn in_terraform_above_a_heredoc_and_still_formatted() {
    let marked = "resource \"terraform_data\" \"a\" {\n  provisioner \"local-exec\" {\n+    # @\n\
        \x20   command = <<-EOT\n      echo a\n      WAIT\n    EOT\n  }\n}\n";
    assert_adds("main.tf", "timeout-duration", marked);
    assert_ignores_give(
        "main.tf",
        "resource \"aws_db_instance\" \"a\" {\n  engine      = \"mysql\"\n  password_wo = var.p\n}\n",
        "resource \"aws_db_instance\" \"a\" {\n  engine = \"mysql\"\n  # iac-ls: ignore[write-only-version]\n  password_wo = var.p\n}\n",
    );
}

#[test]
fn in_shell_above_the_whole_command() {
    for marked in [
        "#!/bin/sh\n+# @\nWAIT\n",
        "f() {\n+  # @\n  true && \\\n    WAIT\n}\n",
        "+# @\nbash -c '\n  echo a\n  WAIT\n'\n",
        "+# @\ncat <<EOF\na\n$(WAIT)\nEOF\n",
        "+# @\necho \"a\nb\" && WAIT\n",
    ] {
        assert_adds("a.sh", "timeout-duration", marked);
    }
}

#[test]
fn in_makefiles_and_dockerfiles() {
    for (name, marked) in [
        ("Makefile", "a:\n\techo a\n+# @\n\ttrue && \\\n\t  WAIT\n"),
        ("Makefile", "A = b\n+# @\ndefine wait\n\techo a\n\tWAIT\nendef\n"),
        ("Dockerfile", "# syntax=a\nFROM a\n+# @\nRUN true \\\n  # why\n  && WAIT\n"),
        ("Dockerfile", "FROM a\nCOPY <<EOF /a\nRUN WAIT\nb \\\nEOF\n+# @\nRUN WAIT\n"),
        ("Dockerfile", "FROM a\n# b \\\nUSER c\n+# @\nRUN <<EOF cat && WAIT\nRUN WAIT\nEOF\n"),
        ("Makefile", ".ONESHELL:\na:\n\tcat <<EOF\n\tWAIT\n\tEOF\n+# @\n\t@WAIT\n"),
    ] {
        assert_adds(name, "timeout-duration", marked);
    }
}

#[test]
fn the_text_of_a_heredoc_is_no_command_and_gets_no_comment() {
    for text in [
        "FROM a\nCOPY <<EOF /x/Dockerfile\nFROM b\nRUN WAIT\nEOF\n",
        "FROM a\nADD --chmod=644 \\\n\n  <<-'a.txt' <<\"B\" /x/\n\tRUN WAIT\n\ta.txt\nRUN WAIT\nB\n",
        "FROM a\nRUN cat <<EOF >Dockerfile\nRUN WAIT\n# iac-ls: ignore[wait-command]\nEOF\n",
        "FROM a\nONBUILD COPY <<é /x\nCMD WAIT\né",
    ] {
        let text = text.replace("WAIT", WAIT);
        let project = Project::new().with("Dockerfile", &text);
        assert_eq!(project.findings(&[]), [""; 0], "{text}");
        project.run(&["check", "--add-ignores"]);
        assert_eq!(project.read("Dockerfile"), text);
    }
}

#[test]
fn in_markdown_where_no_reader_sees_it() {
    for (name, marked) in [
        ("a.md", "Run:\n+<!-- @ -->\n```sh\necho a\nWAIT\n```\n"),
        ("a.md", "1. Run:\n\n+   <!-- @ -->\n   ```console\n   $ WAIT\n   done\n   ```\n"),
        ("a.md", "+<!-- @ -->\n```\nWAIT\n```\n\n```md\n<!-- iac-ls: ignore[wait-command] -->\n```\n"),
        ("a.mdx", "# A\n\n+{/* @ */}\n```sh\nWAIT\n```\n"),
    ] {
        assert_adds(name, "timeout-duration", marked);
    }
    let block = "```sh\necho a\n```\n";
    let stale = Project::new().with("a.md", format!("<!-- iac-ls: ignore[timeout-duration] -->\n{block}"));
    assert_eq!(stale.findings(&[]), ["a.md:1:1 unused-ignore"]);
    stale.run(&["check", "--fix"]);
    assert_eq!(stale.read("a.md"), block);
}

#[test]
fn rules_share_a_comment_and_join_one_that_is_there() {
    let line = "{pulumi.com/patchForce: true, pulumi.com/timeoutSeconds: 5m}";
    let both = "ignore[annotation-not-string, annotation-value]";
    for (before, after) in [
        (line.to_owned(), format!("# iac-ls: {both}\n{line}")),
        (format!("{IGNORE} ours\n# more\n{line}"), format!("# iac-ls: {both} ours\n# more\n{line}")),
        (format!("{line} {IGNORE}"), format!("{line} # iac-ls: {both}")),
    ] {
        assert_ignores_give("a.yaml", &service(&before), &service(&after));
    }
}

#[test]
fn the_encoding_stays() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let latin1 = |text: &str| -> Vec<u8> { text.chars().map(|c| c as u8).collect() };
    let with_mark = |text: &str| format!("\u{FEFF}{text}").into_bytes();
    let before = format!("annotations: {{{WRONG}, a: café}}\n");
    for encode in [&utf16 as &dyn Fn(&str) -> Vec<u8>, &latin1, &with_mark] {
        let project = Project::new().with("a.yaml", encode(&before));
        assert_eq!(project.run(&["check", "--add-ignores"]).code, 0);
        assert_eq!(std::fs::read(project.path("a.yaml")).unwrap(), encode(&format!("{IGNORE}\n{before}")));
    }
}

#[test]
fn where_no_comment_can_stand_it_says_so_and_does_the_rest() {
    let json = r#"{"annotations": {"pulumi.com/patchForce": true}}"#;
    let joined = format!("{{{{- if .A -}}}}\nannotations: {{{WRONG}}}\n{{{{- end }}}}\n");
    let program = |comment: &str| {
        let service =
            "new k8s.core.v1.Service('a', { metadata: { annotations: { 'pulumi.com/patchForce': 1 } } });";
        format!("import * as k8s from '@pulumi/kubernetes';\n/* a\nb */ {service}\n{comment}{service}\n")
    };
    let project = Project::new().with("a.json", json).with("b.yaml", &joined).with("c.ts", program(""));
    let run = project.run(&["check", "--add-ignores"]);
    for cause in
        ["a.json: JSON has no comments", "b.yaml: no comment can stand above line 2", "c.ts: no comment"]
    {
        assert!(run.stderr.contains(cause) && run.stderr.contains("[[overrides]]"), "{}", run.stderr);
    }
    assert!(run.code == 1 && run.stdout.contains("3 errors. 1 now ignored."), "{}", run.stdout);
    assert_eq!(
        ["a.json", "b.yaml", "c.ts"].map(|name| project.read(name)),
        [json.to_owned(), joined, program("// iac-ls: ignore[annotation-not-string]\n")]
    );
}

#[test]
fn only_what_would_be_reported_gets_a_comment() {
    let (info, warning) = ("pulumi.com/team: a", "pulumi.com/timeoutSeconds: 5m");
    let text = service(&format!("{WRONG}\n{warning}\n{info}\na: b # iac-ls: ignore[wait-for-syntax]"));
    let after = |arguments: &[&str]| {
        let project = Project::new().with("a.yaml", service(WRONG)).committed().with("a.yaml", &text);
        project.run(&[&["check", "--add-ignores"], arguments].concat());
        let left = project.findings(&[]);
        left.iter().map(|found| found.split(' ').nth(1).unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(after(&[]), ["annotation-unknown", "unused-ignore"]);
    assert_eq!(after(&["--min-severity", "hint"]), ["unused-ignore"]);
    for arguments in [&["--select", "annotation-value"][..], &["--base", "HEAD", "--only-new"]] {
        assert_eq!(after(arguments), ["annotation-not-string", "annotation-unknown", "unused-ignore"]);
    }
}

#[test]
fn with_diff_or_standard_input_no_file_is_written() {
    let project = Project::new().with("a.yaml", service(WRONG));
    assert!(
        project.run(&["check", "--add-ignores", "--diff"]).stdout.contains(&format!("\n+    {IGNORE}\n"))
    );
    let run = project.pipe(&["check", "--add-ignores", "--stdin-filename", "a.yaml"], &service(WRONG));
    assert_eq!((run.code, run.stdout), (0, service(&format!("{IGNORE}\n{WRONG}"))));
    assert_eq!(project.run(&["check", "--add-ignores", "--fix"]).code, 2);
    assert_eq!(project.read("a.yaml"), service(WRONG));
}

#[test]
fn afterwards_the_fixtures_are_clean_except_for_json() {
    for fixture in ["corpus", "faults", "flows"] {
        let project = Project::copy_of(fixture);
        let findings = || project.findings(&["--min-severity", "warning"]);
        assert!(!findings().is_empty());
        project.run(&["check", "--add-ignores"]);
        assert_eq!(
            findings().into_iter().filter(|found| !found.contains(".json:")).collect::<Vec<_>>(),
            [""; 0]
        );
    }
}
