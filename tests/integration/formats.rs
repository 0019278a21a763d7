use serde_json::{Value, json};

use crate::support::{Project, Run, service};

fn project_with_awkward_text() -> Project {
    Project::new().with(
        "a, b.yaml",
        service(r#"pulumi.com/skipAwait: "100%\n::error::[x](y)\e[2J" # "#).replace("# ", "# \u{1b}[2J"),
    )
}

#[test]
fn github_commands_cannot_be_forged() {
    let printed = project_with_awkward_text().run(&["check", "--format", "github"]).stdout;
    assert!(
        printed.starts_with(
            "::warning file=a%2C b.yaml,line=6,endLine=6,col=28,endColumn=54,title=skip-await-value::"
        ),
        "{printed}"
    );
    assert!(printed.contains("100%25") && printed.lines().count() == 1, "{printed}");
}

#[test]
fn sarif_has_the_rule_the_place_and_no_links() {
    let run = project_with_awkward_text().run(&["check", "--format", "sarif"]).json()["runs"][0].take();
    let result = &run["results"][0];
    assert!(
        run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"])
    );
    let region = json!({"startLine": 6, "startColumn": 28, "endLine": 6, "endColumn": 54});
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "a%2C%20b.yaml"}, "region": region})
    );
    assert!(result["message"]["text"].as_str().unwrap().contains(r"[x\](y)"));
}

#[test]
fn a_terminal_is_sent_none_of_the_users_control_characters() {
    let mut command = std::process::Command::new(crate::support::BINARY);
    let project = project_with_awkward_text();
    let printed = command
        .arg("check")
        .arg(project.path(""))
        .env("CLICOLOR_FORCE", "1")
        .env_remove("NO_COLOR")
        .output()
        .unwrap()
        .stdout;
    let printed = String::from_utf8(printed).unwrap();
    assert!(printed.contains("\u{1b}[1m") && !printed.contains("\u{1b}[2J"), "{printed:?}");
}

#[test]
fn shell_completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Project::new().run(&["completions", shell]).stdout.contains("unsafe-fixes"));
    }
}

const NOT_A_STRING: &str = "pulumi.com/patchForce: true";

fn print(project: &Project, format: &str) -> Run {
    project.run(&["check", "--format", format])
}

fn sarif_results(project: &Project) -> Vec<Value> {
    print(project, "sarif").json()["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn concise_has_one_line_for_each_finding() {
    let printed = print(&project_with_awkward_text(), "concise").stdout;
    let lines: Vec<_> = printed.lines().collect();
    assert!(lines[0].starts_with("a, b.yaml:6:28: warning[skip-await-value] "), "{printed}");
    assert_eq!(lines[1..], ["Checked 1 file: 1 warning."]);
}

#[test]
fn gitlab_has_the_fields_of_a_code_quality_report() {
    let project = Project::new().with("k8s/a.yaml", service(NOT_A_STRING));
    let mut issues = print(&project, "gitlab").json();
    assert_eq!(issues[0]["fingerprint"].take().as_str().unwrap().len(), 32);
    let expected = json!([{
        "check_name": "annotation-not-string",
        "description": print(&project, "json").json()["diagnostics"][0]["message"],
        "severity": "critical",
        "fingerprint": null,
        "location": {"path": "k8s/a.yaml", "lines": {"begin": 6, "end": 6}},
    }]);
    assert_eq!(issues, expected);
    assert_eq!(print(&Project::new(), "gitlab").json(), json!([]));
}

#[test]
fn junit_is_well_formed_whatever_the_text() {
    let project = Project::new().with(
        "a&'b.yaml",
        service(&format!(r#"pulumi.com/skipAwait: "</failure>]]>\"&\0\U0000FFFF"{}{NOT_A_STRING}"#, '\n')),
    );
    let printed = print(&project, "junit").stdout;
    let document = roxmltree::Document::parse(&printed).unwrap();
    let all = |tag: &'static str, attribute: &str| -> Vec<&str> {
        let nodes = document.descendants().filter(|node| node.has_tag_name(tag));
        nodes.map(|node| node.attribute(attribute).unwrap()).collect()
    };
    assert_eq!((all("testsuites", "failures"), all("testsuite", "name")), (vec!["2"], vec!["a&'b.yaml"]));
    assert_eq!(all("testcase", "name"), ["skip-await-value at 6:28", "annotation-not-string at 7:28"]);
    assert!(all("failure", "message")[0].contains("</failure>]]>\"&"), "{printed}");

    let clean = print(&Project::new(), "junit").stdout;
    assert!(clean.contains(r#"tests="1" failures="0""#) && clean.contains("<testcase "), "{clean}");

    let unrun = Project::new().run(&["check", "--format", "junit", "-o", "-", "absent.yaml"]).stdout;
    assert!(unrun.contains(r#"errors="1""#) && unrun.contains(r#"<error message="absent.yaml: "#), "{unrun}");
}

#[cfg(unix)]
#[test]
fn no_format_passes_on_control_characters_in_a_files_name() {
    let project = Project::new().with("a\u{1b}[2J\u{9b}\r\n::error::b.yaml", service(NOT_A_STRING));
    for format in ["text", "concise", "json", "github", "gitlab", "sarif", "junit"] {
        let run = print(&project, format);
        let has_control = run.stdout.contains(|c: char| c.is_control() && c != '\n');
        assert!(run.code == 1 && !has_control && !run.stdout.contains("\n::error::"), "{:?}", run.stdout);
    }
}

#[test]
fn sarif_messages_double_braces_and_a_backslash_makes_no_link() {
    let project = Project::new().with("a.yaml", service(r"pulumi.com/skipAwait: '{0} [x\](y)'"));
    let message = sarif_results(&project)[0]["message"]["text"].take();
    assert!(message.as_str().unwrap().contains(r"{{0}} [x\\\](y)"), "{message}");
}

#[test]
fn sarif_describes_every_rule_in_full() {
    let report = print(&Project::new(), "sarif").json();
    for rule in report["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        let [short, full, help] =
            ["shortDescription", "fullDescription", "help"].map(|key| rule[key]["text"].as_str().unwrap());
        // GitHub refuses a description of more than 1,024 characters.
        assert!(full.starts_with(short) && full.chars().count() <= 1024, "{full}");
        assert!(help.contains("```") && !help.contains(".md") && rule["help"]["markdown"] == help, "{help}");
    }
}

#[test]
fn fingerprints_survive_moved_lines_and_tell_findings_apart() {
    let fingerprints = |text: &str| {
        let project = Project::new().with("a.yaml", text);
        let issues = print(&project, "gitlab").json();
        let all: Vec<_> =
            issues.as_array().unwrap().iter().map(|issue| issue["fingerprint"].clone()).collect();
        let results = sarif_results(&project);
        assert!(results.iter().map(|result| &result["partialFingerprints"]["iac-ls/v1"]).eq(&all));
        all
    };
    let (web, api) = (service(NOT_A_STRING), service(NOT_A_STRING).replace("web", "api"));
    let before = fingerprints(&format!("{web}---\n{api}"));
    let after = fingerprints(&format!("# Moved\n{}---\n{web}---\n{web}", api.replace("  ", "    ")));
    assert_eq!([&after[1], &after[0]], [&before[0], &before[1]]);
    assert!(before[0] != before[1] && !before.contains(&after[2]));
}

#[test]
fn a_fingerprint_does_not_depend_on_a_secret() {
    let fingerprints = |secret: &str| {
        let text = format!(
            "resource \"aws_db_instance\" \"a\" {{\n  password_wo = \"{secret}\"\n  password_wo_version = 1\n}}\n"
        );
        let script = format!("kubectl --token {secret} wait pod/a --for=condition=Ready --timeout=5\n");
        let results = sarif_results(&Project::new().with("a.tf", text).with("a.sh", script));
        results.iter().map(|result| result["partialFingerprints"].clone()).collect::<Vec<_>>()
    };
    assert!(fingerprints("one").len() >= 2);
    assert_eq!(fingerprints("one"), fingerprints("other"));
}

/// Applies edits that are in the order of the text. Each is given as its range and its text.
fn edited(text: &str, edits: &[([&Value; 4], &Value)]) -> String {
    let offset = |line: &Value, column: &Value| {
        let [line, column] = [line, column].map(|number| number.as_u64().unwrap() as usize - 1);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + text[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
    };
    let mut result = text.to_owned();
    for ([line, column, end_line, end_column], new) in edits.iter().rev() {
        result.replace_range(offset(line, column)..offset(end_line, end_column), new.as_str().unwrap());
    }
    result
}

#[test]
fn the_edits_in_json_and_sarif_give_what_fix_writes() {
    let files = [
        ("a.yaml", "annotations: {é😀: a, pulumi.com/patchForce: true}\r\n"),
        ("main.tf", "resource \"aws_db_instance\" \"a\" {\n  password_wo = var.p\n}\n"),
        (
            "c/main.tf",
            "resource \"aws_db_instance\" \"a\" {\n  password = var.p\n}\n\nvariable \"p\" {\n  ephemeral = true\n}\n",
        ),
        ("c/versions.tf", "terraform {\n  required_version = \">= 1.10\"\n}\n"),
        ("b/main.tf", "resource \"aws_db_instance\" \"a\" {\n  password_wo = \"CANARY\"\n}\n"),
        ("variables.tf", "variable \"p\" {\n  type = string\n}\n"),
    ];
    let project = files.iter().fold(Project::new(), |project, (name, text)| project.with(name, text));
    let (report, results) = (print(&project, "json").json(), sarif_results(&project));
    assert!(!format!("{report}{results:?}").contains("CANARY"));
    project.run(&["check", "--fix", "--unsafe-fixes", "--min-severity", "hint"]);
    for (name, text) in files {
        assert_ne!(project.read(name), text);
        let findings = report["diagnostics"].as_array().unwrap().iter();
        let edits = findings.flat_map(|found| found["fixes"][0]["edits"].as_array()).flatten();
        let edits: Vec<_> = edits
            .filter(|edit| edit["path"] == name)
            .map(|edit| (["line", "column", "end_line", "end_column"].map(|key| &edit[key]), &edit["text"]))
            .collect();
        assert_eq!(edited(text, &edits), project.read(name));

        let changes =
            results.iter().flat_map(|result| result["fixes"][0]["artifactChanges"].as_array()).flatten();
        let edits: Vec<_> = changes
            .filter(|change| change["artifactLocation"]["uri"] == name)
            .flat_map(|change| change["replacements"].as_array().unwrap())
            .map(|edit| {
                let keys = ["startLine", "startColumn", "endLine", "endColumn"];
                (keys.map(|key| &edit["deletedRegion"][key]), &edit["insertedContent"]["text"])
            })
            .collect();
        assert_eq!(edited(text, &edits), project.read(name));
    }
}

#[test]
fn a_fix_that_would_print_a_secret_is_listed_without_its_edits() {
    // The fix escapes the quote, so it writes the value anew.
    let secret = service("pulumi.com/waitFor: jsonpath={.data.k}!=CAN'ARY").replace("Service", "Secret");
    let project = Project::new().with("a.yaml", secret);
    let run = print(&project, "json");
    let findings = run.json()["diagnostics"].take();
    let found = findings.as_array().unwrap().iter().find(|found| found["rule"] == "wait-for-misread");
    assert_eq!(found.unwrap()["fixes"][0]["edits"], json!([]));
    assert!(sarif_results(&project).iter().all(|result| result["fixes"] == json!([])));
}

#[test]
fn services_get_paths_from_the_repositorys_root_wherever_the_command_runs() {
    let project =
        Project::new().with("repo/k8s/app/a.yaml", service(NOT_A_STRING)).with("repo/docs/a.txt", "");
    project.git(&["init", "repo"]);
    let absolute = project.path("repo/k8s").display().to_string();
    for (folder, path) in [("repo/k8s", "."), ("repo/docs", "../k8s"), ("", "repo"), ("repo/docs", &absolute)]
    {
        let print = |format| project.run_in(folder, &["check", "--format", format, path]);
        assert!(print("github").stdout.starts_with("::error file=k8s/app/a.yaml,"), "{folder}");
        assert_eq!(print("gitlab").json()[0]["location"]["path"], "k8s/app/a.yaml");
        let result = print("sarif").json()["runs"][0]["results"][0].take();
        for place in [&result["locations"][0]["physicalLocation"], &result["fixes"][0]["artifactChanges"][0]]
        {
            assert_eq!(place["artifactLocation"]["uri"], "k8s/app/a.yaml");
        }
    }
    let run = project.run_in("repo/k8s", &["check", "--format", "json"]);
    assert_eq!(run.findings(), ["app/a.yaml:6:28 annotation-not-string"]);
}

#[cfg(unix)]
#[test]
fn a_path_through_a_link_into_the_repository_starts_at_its_root_too() {
    let project = Project::new().with("repo/k8s/a.yaml", service(NOT_A_STRING));
    project.git(&["init", "repo"]);
    std::os::unix::fs::symlink(project.path("repo/k8s"), project.path("link")).unwrap();
    let run = project.run_in("repo", &["check", "--format", "github", "../link/a.yaml"]);
    assert!(run.stdout.starts_with("::error file=k8s/a.yaml,"), "{}", run.stdout);
}

#[test]
fn statistics_count_each_rule_and_put_the_most_frequent_first() {
    let timeout = "pulumi.com/timeoutSeconds: 5m";
    let project = Project::new()
        .with("a.yaml", service(&format!("{NOT_A_STRING}\n{timeout}")))
        .with("b.yaml", service(timeout));
    let run = project.run(&["check", "--statistics"]);
    let starts: Vec<_> =
        run.stdout.lines().map(|line| line.split_whitespace().take(2).collect::<Vec<_>>()).collect();
    assert_eq!(starts, [["2", "annotation-value"], ["1", "annotation-not-string"], ["Checked", "2"]]);
    assert_eq!(run.code, 1);
    assert_eq!(
        project.run(&["check", "--statistics", "--format", "json"]).json()["statistics"],
        json!([{"rule": "annotation-value", "count": 2}, {"rule": "annotation-not-string", "count": 1}])
    );
    let run = project.run(&["check", "--statistics", "--format", "sarif"]);
    assert!(run.code == 2 && run.stderr.contains("--statistics needs"), "{}", run.stderr);
}

#[test]
fn output_file_takes_the_report_without_colours() {
    let project = Project::new().with("a.yaml", service(NOT_A_STRING));
    for format in ["text", "sarif"] {
        let run = project.run(&["check", "--format", format, "--output-file", "out/report"]);
        assert_eq!((run.code, &*run.stdout), (1, ""));
        assert_eq!(project.read("out/report"), print(&project, format).stdout);
    }
    let run = project.run(&["check", "--output-file", "out"]);
    assert!(run.code == 2 && run.stderr.contains("--output-file out: "), "{}", run.stderr);
}
