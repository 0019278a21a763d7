use serde_json::json;

use crate::support::{Project, service};

fn hostile() -> Project {
    Project::new().with(
        "a, b.yaml",
        service(r#"pulumi.com/skipAwait: "100%\n::error::[x](y)\e[2J" # "#).replace("# ", "# \u{1b}[2J"),
    )
}

#[test]
fn github_commands_cannot_be_forged() {
    let printed = hostile().run(&["check", "--format", "github"]).stdout;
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
    let run = hostile().run(&["check", "--format", "sarif"]).json()["runs"][0].take();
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
    let project = hostile();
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
