//! Tests the interface that commit 9b98fc7 released. Anything may be added to it, and nothing renamed or removed.
//!
//! If a test here fails, put the old name back. The tests look only at released names, and never at wording.

use std::process::{Command, ExitCode};

use serde_json::{Value, json};

use crate::support::{BINARY, Client, Project, service, uri};

// `run` is the library's only public item. This line stops compiling if its name or signature changes.
const _: fn() -> ExitCode = iac_ls::run;

const RULES: [&str; 27] = [
    "annotation-not-string",
    "annotation-unknown",
    "annotation-misplaced",
    "annotation-value",
    "annotation-no-effect",
    "skip-await-value",
    "unreleased-feature",
    "needs-newer-version",
    "breaks-on-upgrade",
    "wait-for-syntax",
    "wait-for-misread",
    "wait-for-path",
    "wait-for-value",
    "wait-for-condition",
    "wait-for-first-match",
    "timeout-duration",
    "timeout-ceiling",
    "delete-skip-replace",
    "write-only-omitted",
    "write-only-in-state",
    "write-only-version",
    "write-only-conflict",
    "write-only-read",
    "write-only-stale",
    "write-only-available",
    "unused-ignore",
    "unreadable-file",
];
const SEVERITIES: [&str; 4] = ["hint", "info", "warning", "error"];

/// This annotation draws an error with a safe fix.
const NOT_A_STRING: &str = "pulumi.com/patchForce: true";
/// This annotation draws a warning whose fix is not safe.
const NOT_SECONDS: &str = "pulumi.com/timeoutSeconds: 5m";

fn project_with(annotations: &str) -> Project {
    Project::new().with("a.yaml", service(annotations))
}

/// Returns a project whose current edit has a `write-only-stale` finding.
fn project_with_a_risky_edit() -> Project {
    let text =
        "resource \"aws_db_instance\" \"a\" {\n  password_wo = var.old\n  password_wo_version = 1\n}\n";
    Project::new().with("main.tf", text).committed().with("main.tf", text.replace("old", "new"))
}

/// Returns the first finding of `rule` in the JSON output of `check`.
fn finding(project: &Project, arguments: &[&str], rule: &str) -> Option<Value> {
    let run = project.run(&[&["check", "--format", "json"], arguments].concat());
    assert_ne!(run.code, 2, "{}", run.stderr);
    run.json()["diagnostics"].as_array().unwrap().iter().find(|found| found["rule"] == rule).cloned()
}

#[track_caller]
fn assert_fields(object: &Value, names: &[&str], has_type: fn(&Value) -> bool) {
    for name in names {
        assert!(
            object.get(name).is_some_and(has_type),
            "`{name}` is missing or has another type in {object}"
        );
    }
}

#[test]
fn help_version_and_completions() {
    let project = Project::new();
    for arguments in [&["--help"][..], &["-h"], &["help"], &["--version"], &["-V"]] {
        assert_eq!(project.run(arguments).code, 0, "{arguments:?}");
    }
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let run = project.run(&["completions", shell]);
        assert!(run.code == 0 && run.stdout.contains("iac-ls"), "{shell}: {}", run.stderr);
    }
}

#[test]
fn serve_with_and_without_stdio() {
    for arguments in [&["serve"][..], &["serve", "--stdio"]] {
        let mut client = Client::spawn(Command::new(BINARY).args(arguments));
        client.initialize(&[], json!({}));
        assert!(client.announced.is_object(), "{arguments:?}");
    }
}

#[test]
fn exit_codes() {
    let project = Project::new()
        .with("clean.yaml", service("a: b"))
        .with("info.yaml", service("pulumi.com/team: a"))
        .with("warning.yaml", service(NOT_SECONDS))
        .with("error.yaml", service(NOT_A_STRING))
        .with("misconfigured/a.yaml", service(NOT_A_STRING))
        .with("misconfigured/iac-ls.toml", "no-such-key = 1");
    for (arguments, code) in [
        (&["check", "clean.yaml"][..], 0),
        (&["check", "--min-severity", "hint", "info.yaml"], 0),
        (&["check", "--min-severity", "error", "warning.yaml"], 0),
        (&["check", "warning.yaml"], 1),
        (&["check", "clean.yaml", "error.yaml"], 1),
        (&["check", "missing.yaml"], 2),
        (&["check", "misconfigured"], 2),
        (&["check", "--no-such-flag"], 2),
        (&["waits", "clean.yaml", "error.yaml"], 0),
        (&["waits", "missing.yaml"], 2),
        (&["eval", "jsonpath={.metadata.name}=web", "clean.yaml"], 0),
        (&["eval", "jsonpath={.metadata.name}=other", "clean.yaml"], 1),
        (&["eval", "nonsense", "clean.yaml"], 2),
        (&["explain", "no-such-rule"], 2),
    ] {
        assert_eq!(project.run(arguments).code, code, "{arguments:?}");
    }
}

#[test]
fn standard_input() {
    let project = Project::new();
    let input = service(NOT_A_STRING);
    for (arguments, code) in [
        (&["check", "-"][..], 1),
        (&["eval", "jsonpath={.metadata.name}=web"], 0),
        (&["eval", "jsonpath={.metadata.name}=web", "-"], 0),
    ] {
        assert_eq!(project.pipe(arguments, &input).code, code, "{arguments:?}");
    }
    let waits = project.pipe(&["waits", "--format", "json", "-"], &input).json();
    assert_eq!(waits["resources"][0]["name"], "web");
    let named = project.pipe(&["check", "--format", "json", "--stdin-filename", "b.yaml"], &input).json();
    assert_eq!(named["diagnostics"][0]["path"], "b.yaml");
    let fixed = project.pipe(&["check", "--fix", "--stdin-filename", "b.yaml"], &input);
    assert_eq!(fixed.stdout, service("pulumi.com/patchForce: \"true\""));
}

#[test]
fn formats() {
    let project = project_with(NOT_A_STRING);
    let print = |command, format| project.run(&[command, "--format", format]);
    assert!(print("check", "text").stdout.contains("annotation-not-string"));
    assert!(print("check", "github").stdout.starts_with("::error file=a.yaml,"));
    assert_eq!(print("check", "sarif").json()["runs"][0]["results"][0]["ruleId"], "annotation-not-string");
    assert!(print("waits", "text").stdout.contains("web"));
    for command in ["check", "waits"] {
        assert_eq!(project.run(&[command]).stdout, print(command, "text").stdout);
    }
}

#[test]
fn fix_unsafe_fixes_and_diff() {
    let project = project_with(&format!("{NOT_A_STRING}\n{NOT_SECONDS}"));
    let original = project.read("a.yaml");
    assert!(project.run(&["check", "--diff"]).stdout.contains("+    pulumi.com/patchForce: \"true\""));
    assert!(project.run(&["check", "--diff", "--unsafe-fixes"]).stdout.contains("\"300\""));
    assert_eq!(project.read("a.yaml"), original);
    project.run(&["check", "--fix"]);
    assert_eq!(project.read("a.yaml"), original.replace("true", "\"true\""));
    project.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(project.read("a.yaml"), original.replace("true", "\"true\"").replace("5m", "\"300\""));
}

#[test]
fn severities_in_the_configuration_the_flag_and_the_output() {
    let project = project_with(NOT_SECONDS);
    for (rank, severity) in SEVERITIES.into_iter().enumerate() {
        project.write("iac-ls.toml", format!("rules.annotation-value = '{severity}'"));
        assert_eq!(finding(&project, &[], "annotation-value").unwrap()["severity"], severity);
        for (minimum_rank, minimum) in SEVERITIES.into_iter().enumerate() {
            let is_shown = finding(&project, &["--min-severity", minimum], "annotation-value").is_some();
            assert_eq!(is_shown, rank >= minimum_rank, "{severity} with --min-severity {minimum}");
        }
    }
}

#[test]
fn json_fields_of_check() {
    let project = project_with_a_risky_edit();
    assert_fields(&project.run(&["check", "--format", "json"]).json(), &["files_checked"], Value::is_u64);
    let found = finding(&project, &["--base", "HEAD"], "write-only-stale").unwrap();
    assert_fields(&found, &["path", "rule", "severity", "message"], Value::is_string);
    assert_fields(&found, &["line", "column", "end_line", "end_column"], Value::is_u64);
    assert_eq!([&found["line"], &found["column"]], [2, 3], "lines and columns start at 1");
    assert_fields(&found["fixes"][0], &["title"], Value::is_string);
    assert_fields(&found["fixes"][0], &["safe"], Value::is_boolean);
    assert_fields(&found["related"][0], &["line", "column"], Value::is_u64);
    assert_fields(&found["related"][0], &["message"], Value::is_string);
}

#[test]
fn json_fields_of_waits() {
    let waits = project_with("a: b").run(&["waits", "--tool", "pulumi", "--format", "json"]).json();
    let resource = &waits["resources"][0];
    assert_fields(resource, &["path", "kind", "name"], Value::is_string);
    assert_fields(resource, &["line"], Value::is_u64);
    for operation in ["create", "update", "delete"] {
        assert_fields(
            &resource[operation],
            &["waits_for", "decided_by", "timeout_decided_by"],
            Value::is_string,
        );
        assert_fields(&resource[operation], &["timeout_seconds"], Value::is_u64);
    }
    let skipped = project_with("pulumi.com/skipAwait: 'true'").run(&["waits", "--format", "json"]).json();
    assert_fields(
        &skipped["resources"][0]["create"],
        &["timeout_seconds", "timeout_decided_by"],
        Value::is_null,
    );
}

#[test]
fn rule_ids() {
    let project = project_with(NOT_A_STRING);
    let listing = project.run(&["explain"]).stdout;
    for rule in RULES {
        assert!(listing.split_whitespace().any(|word| word == rule), "`explain` does not list {rule}");
        assert_eq!(project.run(&["explain", rule]).code, 0, "{rule}");
    }
    project.write("iac-ls.toml", RULES.map(|rule| format!("rules.{rule} = 'off'\n")).concat());
    assert_eq!(finding(&project, &[], "annotation-not-string"), None);
}

#[test]
fn ignore_comments() {
    let program = |comment: &str| {
        format!(
            "import * as k8s from '@pulumi/kubernetes';\n{comment}\n\
             new k8s.core.v1.Service('a', {{ metadata: {{ annotations: {{ 'pulumi.com/timeoutSeconds': '5m' }} }} }});\n"
        )
    };
    for (name, text) in [
        ("a.yaml", service(&format!("{NOT_SECONDS} # iac-ls: ignore[annotation-value]"))),
        ("a.yaml", service(&format!("# iac-ls: ignore[annotation-value] with a reason\n{NOT_SECONDS}"))),
        ("a.yaml", service(&format!("{NOT_SECONDS} # iac-ls: ignore[wait-for-path, annotation-value]"))),
        ("a.yaml", format!("# iac-ls: ignore-file[annotation-value]\n{}", service(NOT_SECONDS))),
        ("a.ts", program("// iac-ls: ignore[annotation-value]")),
        ("a.ts", program("/* iac-ls: ignore[annotation-value] */")),
    ] {
        let project = Project::new().with(name, &text);
        assert_eq!(finding(&project, &[], "annotation-value"), None, "{text}");
        project.write(name, text.replace("iac-ls:", "other:"));
        assert!(finding(&project, &[], "annotation-value").is_some(), "{text}");
    }
}

/// A `SettingCase` is a setting, and a file in which that setting decides whether a rule is reported.
struct SettingCase {
    toml: &'static str,
    file: &'static str,
    text: String,
    rule: &'static str,
    is_reported_when_set: bool,
}

impl SettingCase {
    fn silences(toml: &'static str, rule: &'static str, file: &'static str, text: String) -> Self {
        Self { toml, file, text, rule, is_reported_when_set: false }
    }

    fn raises(toml: &'static str, rule: &'static str, file: &'static str, text: String) -> Self {
        Self { toml, file, text, rule, is_reported_when_set: true }
    }

    /// The CRD is ignored by git, so only `schemas` can bring it in.
    fn project(&self) -> Project {
        Project::new()
            .with(self.file, &self.text)
            .with(".gitignore", "vendor")
            .with("vendor/widget.yaml", include_str!("../fixtures/widget-crd.yaml"))
            .committed()
    }
}

fn settings() -> Vec<SettingCase> {
    let object = |api_version: &str, kind: &str, annotation: &str| {
        format!("apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  annotations:\n    {annotation}\n")
    };
    let program = |provider: &str, class: &str, attribute: &str| {
        format!(
            "import * as sdk from '@pulumi/{provider}';\nnew sdk.{class}('a', {{ {attribute}: value }});\n"
        )
    };
    vec![
        SettingCase::silences(
            "rules.annotation-value = 'off'",
            "annotation-value",
            "a.yaml",
            service(NOT_SECONDS),
        ),
        SettingCase::silences("exclude = ['*.yaml']", "annotation-value", "a.yaml", service(NOT_SECONDS)),
        SettingCase::silences(
            "proposals = ['skip-await-modes']",
            "unreleased-feature",
            "a.yaml",
            service("pulumi.com/skipAwait: ready"),
        ),
        SettingCase::silences(
            "proposals = ['upjet-timeouts']",
            "unreleased-feature",
            "a.yaml",
            object("rds.aws.upbound.io/v1beta1", "Instance", "upjet.crossplane.io/create-timeout: 30m"),
        ),
        SettingCase::raises(
            "schemas = ['vendor']",
            "wait-for-path",
            "a.yaml",
            object("example.com/v1", "Widget", "pulumi.com/waitFor: jsonpath={.status.phaze}"),
        ),
        SettingCase::raises(
            "versions.pulumi-kubernetes = '>=4.16.0 <4.18.0'",
            "needs-newer-version",
            "a.yaml",
            service("pulumi.com/waitFor: jsonpath={.spec.clusterIP}"),
        ),
        SettingCase::raises(
            "versions.pulumi-aws = '6.83.0'",
            "write-only-omitted",
            "a.ts",
            program("aws", "rds.Instance", "passwordWo"),
        ),
        SettingCase::raises(
            "versions.pulumi-gcp = '9.0.0'",
            "write-only-omitted",
            "a.ts",
            program("gcp", "sql.User", "passwordWo"),
        ),
        SettingCase::raises(
            "versions.pulumi-azure = '6.19.0'",
            "write-only-omitted",
            "a.ts",
            program("azure", "keyvault.Secret", "valueWo"),
        ),
    ]
}

#[test]
fn keys_of_the_configuration_file() {
    for setting in settings() {
        let project = setting.project();
        let is_reported = || finding(&project, &[], setting.rule).is_some();
        assert_ne!(is_reported(), setting.is_reported_when_set, "without {}", setting.toml);
        project.write("iac-ls.toml", setting.toml);
        assert_eq!(is_reported(), setting.is_reported_when_set, "with {}", setting.toml);
    }
}

/// Skips diagnostics until `rule` comes or goes. The client panics if that never happens.
fn await_rule(client: &mut Client, file: &str, rule: &str, is_reported: bool) {
    while client.rules(file).iter().any(|found| found == rule) != is_reported {}
}

#[test]
fn the_same_keys_as_editor_settings() {
    for setting in settings() {
        // This line names the case if the client gives up waiting.
        println!("{}", setting.toml);
        let project = setting.project();
        let file = uri(&project.path(setting.file));
        let mut client = Client::start(&[&project.path("")], json!({}));
        client.open(&file, "plaintext", &setting.text);
        await_rule(&mut client, &file, setting.rule, !setting.is_reported_when_set);
        let section: Value = toml::from_str(setting.toml).unwrap();
        client.notify("workspace/didChangeConfiguration", json!({"settings": {"iac-ls": section}}));
        await_rule(&mut client, &file, setting.rule, setting.is_reported_when_set);
    }
}

#[test]
fn the_three_sources_of_editor_settings() {
    let section = json!({"rules": {"annotation-value": "hint"}});

    let mut initialized = Client::uninitialized();
    initialized.request("initialize", json!({"capabilities": {}, "initializationOptions": section}));
    initialized.notify("initialized", json!({}));

    let mut notified = Client::start(&[], json!({}));
    notified.notify("workspace/didChangeConfiguration", json!({"settings": {"iac-ls": section}}));

    let mut asked = Client::uninitialized();
    asked.settings =
        Box::new(move |item| if item["section"] == "iac-ls" { section.clone() } else { Value::Null });
    asked.initialize(&[], json!({"workspace": {"configuration": true}}));
    asked.wait_for(|message| message["method"] == "workspace/configuration");

    for mut client in [initialized, notified, asked] {
        client.open("untitled:a", "yaml", &service(NOT_SECONDS));
        let diagnostics = client.diagnostics("untitled:a");
        let found = diagnostics.iter().find(|found| found["code"] == "annotation-value").unwrap();
        assert_eq!(found["severity"], json!(lsp_types::DiagnosticSeverity::Hint));
    }
}

fn whole_document() -> Value {
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 6, "character": 0}});
    json!({"textDocument": {"uri": "untitled:a"}, "range": range})
}

#[test]
fn the_inlay_hints_setting() {
    let mut client = Client::start(&[], json!({}));
    client.open("untitled:a", "yaml", &service("pulumi.com/skipAwait: 'true'"));
    for is_on in [false, true] {
        // VS Code sends the whole section, so the server has to accept `server.path` too.
        let section = json!({"inlayHints": is_on, "server": {"path": "iac-ls"}});
        client.notify("workspace/didChangeConfiguration", json!({"settings": {"iac-ls": section}}));
        assert_eq!(client.request("textDocument/inlayHint", whole_document())[0].is_object(), is_on);
    }
    assert!(client.unread.iter().all(|message| message["method"] != "window/showMessage"));
}

#[test]
fn code_action_kinds() {
    let mut client = Client::start(&[], crate::support::action_literals());
    client.open("untitled:a", "yaml", &service(NOT_A_STRING));
    for (kind, line) in [("quickfix", 5), ("refactor.rewrite", 1), ("source.fixAll.iac-ls", 5)] {
        let announced = client.announced["codeActionProvider"]["codeActionKinds"].as_array().unwrap();
        assert!(announced.contains(&json!(kind)), "{kind} is not announced");
        let mut params = whole_document();
        params["range"]["start"]["line"] = json!(line);
        params["context"] = json!({"diagnostics": [], "only": [kind]});
        assert_eq!(client.request("textDocument/codeAction", params)[0]["kind"], kind);
    }
}

#[test]
fn settings_and_commands_of_the_vscode_extension() {
    let manifest: Value = serde_json::from_str(include_str!("../../editors/vscode/package.json")).unwrap();
    let commands = manifest["contributes"]["commands"].as_array().unwrap();
    for name in ["iac-ls.restart", "iac-ls.showLog", "iac-ls.fixAll"] {
        assert!(commands.iter().any(|command| command["command"] == name), "{name}");
    }

    let settings = &manifest["contributes"]["configuration"]["properties"];
    for (name, type_name) in [
        ("iac-ls.server.path", "string"),
        ("iac-ls.inlayHints", "boolean"),
        ("iac-ls.proposals", "array"),
        ("iac-ls.schemas", "array"),
        ("iac-ls.exclude", "array"),
        ("iac-ls.versions", "object"),
        ("iac-ls.rules", "object"),
    ] {
        assert_eq!(settings[name]["type"], type_name, "{name}");
    }
    let packages = ["pulumi-kubernetes", "pulumi-aws", "pulumi-gcp", "pulumi-azure"];
    assert_fields(&settings["iac-ls.versions"]["properties"], &packages, Value::is_object);
    let proposals = settings["iac-ls.proposals"]["items"]["enum"].as_array().unwrap();
    for proposal in ["skip-await-modes", "upjet-timeouts"] {
        assert!(proposals.contains(&json!(proposal)), "{proposal}");
    }
    let levels = settings["iac-ls.rules"]["additionalProperties"]["enum"].as_array().unwrap();
    for level in SEVERITIES.into_iter().chain(["off"]) {
        assert!(levels.contains(&json!(level)), "{level}");
    }
}

#[test]
fn the_name_that_neovim_enables() {
    assert!(include_str!("../../editors/neovim/lsp/iac_ls.lua").contains("'iac-ls'"));
}

#[test]
fn fingerprints_of_version_1() {
    for (name, text, fingerprint) in [
        (
            "a.yaml",
            "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n  annotations:\n    pulumi.com/patchForce: true\ndata:\n  k: a\n",
            "eac21504b24aac9becf9eff9c4a11d7f",
        ),
        (
            "d.sh",
            "kubectl --token=$TOKEN wait --for=condition=Ready deployment/a\n",
            "34f0651eb6c3161287e68c98abe7d6a2",
        ),
        (
            "e.sh",
            "PGPASSWORD=\"a b\" kubectl wait --for=condition=Ready deployment/a\n",
            "c23637a2cfb1b8ff33fda8a6fc158fb2",
        ),
        (
            "f.yaml",
            "steps:\n- run: TOKEN=a kubectl wait --for=condition=Ready deployment/a\n",
            "18889b7ff32a65578c7d4343d6b099ec",
        ),
        ("b.yaml", "annotations:\n  pulumi.com/patchForce: @a\n", "8ff255fb4d8ef8933e085c936ea105ad"),
        (
            "c.sh",
            "kubectl --token a wait -n b pod/c --for=condition=Ready --timeout=5\n",
            "4effee7ac56d4cec456641eb922e5c5d",
        ),
        (
            "d.tf",
            "locals {\n  p = jsonencode({ user = \"a\", word = random_password.a.result })\n}\nresource \"aws_db_instance\" \"a\" {\n  password_wo = local.p\n  password_wo_version = 1\n}\n",
            "3e5faa7c22ca3ed6cbf7885465f18a15",
        ),
        (
            "e.ts",
            "import * as k8s from '@pulumi/kubernetes';\nf('a', { annotations: { 'pulumi.com/patchForce': 'True' } });\n",
            "43d913cc819ccd1c0014e5e278d45dca",
        ),
    ] {
        let issues = Project::new().with(name, text).run(&["check", "--format", "gitlab"]).json();
        assert_eq!(issues[0]["fingerprint"], fingerprint, "{name}");
    }
}
