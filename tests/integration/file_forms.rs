//! Tests that a file gives the same findings and fixes however it is encoded, laid out or nested in Markdown.

use crate::support::{Project, VSCODE, service, uri};

const WAIT: &str = "kubectl wait pod/a --for=condition=Ready";
const IGNORE: &str = "iac-ls: ignore[timeout-duration]";

/// Each text has a command of two lines. `WAIT` stands for its start, and `TIMEOUT` for its last flag.
const MARKDOWN_BLOCKS: [&str; 13] = [
    "> **Note**\n> ```sh\n> WAIT \\\n>   TIMEOUT\n> ```\n",
    "> > ```console\n> > $ WAIT \\\n> > > TIMEOUT\n> > kubectl wait pod\n> > ```\n",
    ">```\n>WAIT \\\n>TIMEOUT\n>```\n",
    "Run:\n- a\n- ```sh\n  WAIT \\\n  TIMEOUT\n  ```\n",
    "1. > ~~~bash\n   > echo é\n   >\n   > WAIT \\\n   > TIMEOUT\n   > ~~~\n",
    "-\t```sh\n\tWAIT \\\n\tTIMEOUT\n\t```\n",
    "!!! note\n    Run:\n    ```sh\n    echo a\n\n    WAIT \\\n    TIMEOUT\n    ```\n",
    "1. Step\n\n    === \"A\"\n\n        ??? tip\n\n            ```sh\n            WAIT \\\n            TIMEOUT\n            ```\n",
    "!!! note\n\n    > ```sh\n    > WAIT \\\n    > TIMEOUT\n    > ```\n",
    "<Tabs>\n<TabItem value=\"a\">\n```sh\necho a\n\nWAIT \\\nTIMEOUT\n```\n</TabItem>\n</Tabs>\n",
    "{{< tab >}}\n\t```sh\n\tWAIT \\\n\tTIMEOUT\n\t```\n{{< /tab >}}\n",
    "<details>\n    <summary>A</summary>\n    ```sh\n    WAIT \\\n    TIMEOUT\n    ```\n</details>\n",
    "<!-- a -->\n```sh\nWAIT \\\nTIMEOUT\n```",
];

fn with_timeout(text: &str, timeout: &str) -> String {
    text.replace("WAIT", WAIT).replace("TIMEOUT", &format!("--timeout={timeout}"))
}

#[test]
fn markdown_is_read_as_it_is_rendered() {
    assert_eq!(
        Project::copy_of("faults/markdown").findings(&[]),
        [
            "indented-marks.md:8:20 wait-for-syntax",
            "item.md:2:22 wait-for-syntax",
            "quote.md:3:22 wait-for-syntax"
        ]
    );
    for hidden in [
        "{/*\n```sh\nWAIT TIMEOUT\n```\n*/}\n",
        "!!! note\n\n    <!--\n    ```sh\n    WAIT TIMEOUT\n    ```\n    -->\n",
    ] {
        let text = with_timeout(&format!("{hidden}\n```sh\nWAIT TIMEOUT\n```\n"), "5min");
        let line = hidden.lines().count() + 3;
        assert_eq!(
            Project::new().with("a.md", text).findings(&[]),
            [format!("a.md:{line}:52 timeout-duration")]
        );
    }
}

#[test]
fn a_nested_block_has_its_finding_its_fix_and_its_ignore_comment() {
    for (block, newline) in
        MARKDOWN_BLOCKS.iter().flat_map(|block| ["\n", "\r\n", "\r"].map(|end| (block, end)))
    {
        let wrong = with_timeout(block, "5min");
        let (line, column) =
            wrong.lines().zip(1..).find_map(|(text, line)| Some((line, text.find("5min")? + 1))).unwrap();
        let wrong = wrong.replace('\n', newline);
        let project = Project::new().with("a.md", &wrong);
        assert_eq!(project.findings(&[]), [format!("a.md:{line}:{column} timeout-duration")], "{wrong:?}");
        project.run(&["check", "--fix"]);
        assert_eq!(project.read("a.md"), wrong.replace("5min", "5m"));

        project.write("a.md", &wrong);
        project.run(&["check", "--add-ignores"]);
        assert_eq!(project.findings(&["--min-severity", "hint"]), [""; 0], "{wrong:?}");
        // The comment is unused once the mistake is gone, and removing it gives back the first text.
        project.write("a.md", project.read("a.md").replace("5min", "5m"));
        project.run(&["check", "--fix"]);
        assert_eq!(project.read("a.md"), wrong.replace("5min", "5m"));
    }
}

#[test]
fn a_fix_that_removes_a_line_of_a_command_removes_its_quote_mark() {
    for newline in ["\n", "\r\n"] {
        let quoted = |command: &str| format!("> ```sh\n> {command}\n> ```\n").replace('\n', newline);
        let project = Project::new()
            .with("a.md", quoted("kubectl wait deploy/a --timeout=5m \\\n>   --for=condition=Ready"));
        project.run(&["check", "--fix", "--unsafe-fixes"]);
        assert_eq!(project.read("a.md"), quoted("kubectl rollout status deploy/a --timeout=5m"));
    }
}

#[test]
fn an_added_comment_keeps_a_quote_or_a_list_whole() {
    for (before, comment, after) in [
        ("> Run:\n> ", "<!-- @ -->\n> ", "```sh\n> WAIT TIMEOUT\n> ```\n"),
        ("1. a\n2. ", "<!-- @ -->\n   ", "```sh\n   WAIT TIMEOUT\n   ```\n"),
        ("> - ", "<!-- @ -->\n>   ", "```sh\n>   WAIT TIMEOUT\n>   ```\n"),
    ] {
        let after = with_timeout(after, "5");
        let project = Project::new().with("a.md", [before, &after].concat());
        project.run(&["check", "--add-ignores"]);
        assert_eq!(project.read("a.md"), [before, &comment.replace('@', IGNORE), &after].concat());
    }
}

#[test]
fn a_written_comment_silences_a_command_in_a_quote() {
    for text in [
        "> <!-- @ -->\n>\n> ```sh\n> WAIT TIMEOUT\n> ```\n",
        "> ```sh\n> # @\n> # Why\n> WAIT \\\n> TIMEOUT\n> ```\n",
    ] {
        let text = with_timeout(&text.replace('@', IGNORE), "5");
        assert_eq!(
            Project::new().with("a.md", &text).findings(&["--min-severity", "hint"]),
            [""; 0],
            "{text}"
        );
    }
}

#[test]
fn lone_carriage_returns_end_lines_in_every_language() {
    assert_eq!(
        Project::copy_of("faults/cr-line-ends").findings(&[]),
        ["a.md:3:52 timeout-duration", "a.sh:2:52 timeout-duration"]
    );
    let commands = [
        ("Makefile", "# A\na:\n\tWAIT \\\n\t\tTIMEOUT\n"),
        ("Dockerfile", "# A\nFROM a\nRUN WAIT \\\n  TIMEOUT\n"),
        ("script", "#!/bin/sh\n# A\nWAIT \\\n  TIMEOUT\n"),
        ("ci.yml", "# A\nrun: |\n  # B\n  WAIT \\\n    TIMEOUT\n"),
    ];
    let corpus = Project::copy_of("corpus");
    for (name, text) in commands {
        corpus.write(name, with_timeout(text, "5"));
    }
    let expected = corpus.findings(&["--min-severity", "hint"]);
    for entry in std::fs::read_dir(corpus.path("")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(expected.iter().any(|finding| finding.starts_with(&format!("{name}:"))), "{name}");
        corpus.write(&name, corpus.read(&name).replace("\r\n", "\n").replace('\n', "\r"));
    }
    assert_eq!(corpus.findings(&["--min-severity", "hint"]), expected);
}

#[test]
fn an_editor_reads_lone_carriage_returns_too() {
    let project = Project::copy_of("faults/cr-line-ends");
    let (file, mut client) = (uri(&project.path("a.sh")), VSCODE.start(&[&project.path("")]));
    client.open(&file, "", &project.read("a.sh"));
    let found = &client.diagnostics(&file)[0];
    assert!(found["code"] == "timeout-duration" && found["range"]["start"]["line"] == 1, "{found}");
}

#[test]
fn mixed_line_ends_are_checked_but_not_rewritten() {
    let text = with_timeout("#!/bin/sh\n# A\rWAIT TIMEOUT\n", "5min");
    let project = Project::new().with("a.sh", &text).with("b.sh", text.replace('\n', "\r"));
    assert_eq!(project.findings(&["a.sh"]), ["a.sh:3:52 timeout-duration"]);
    for (flag, name) in [("--fix", "a.sh"), ("--diff", "b.sh")] {
        let run = project.run(&["check", flag, name]);
        assert!(run.stderr.contains("end in a lone carriage return"), "{}", run.stderr);
    }
    assert_eq!(project.read("a.sh"), text);
}

#[test]
fn a_reindented_bun_lock_still_gives_the_version() {
    assert_eq!(
        Project::copy_of("faults/bun-reindented").findings(&[]),
        ["index.ts:2:56 needs-newer-version"]
    );
}

#[test]
fn a_lock_that_cannot_be_parsed_is_named() {
    let project = Project::copy_of("faults/bun-reindented");
    project.write("bun.lock", format!("<<<<<<< HEAD\n{}", project.read("bun.lock")));
    let run = project.run(&["check"]);
    assert!(run.code == 0 && run.stderr.contains("bun.lock: its versions are not used"), "{}", run.stderr);
}

#[test]
fn a_stray_byte_garbles_no_other_text() {
    let text = service("pulumi.com/timeoutSeconds: 'é'");
    let clean = Project::new().with("a.yaml", &text).run(&["check", "--format", "concise"]).stdout;
    assert!(clean.contains('é'), "{clean}");
    let project = Project::new().with("a.yaml", [text.as_bytes(), b"# \x93caf\xE9\x94\n"].concat());
    assert_eq!(project.run(&["check", "--format", "concise"]).stdout, clean);
}

#[test]
fn a_fix_keeps_stray_bytes_or_says_why_it_cannot() {
    let file = |value: &str| {
        let text = service(&format!("pulumi.com/patchForce: {value} # caf"));
        [b"# \xE9\n# \xE8\n", text.trim_end().as_bytes(), b"\xE9 \x96 \xC3\xA9\n"].concat()
    };
    let project = Project::new().with("a.yaml", file("true"));
    assert_eq!(project.run(&["check", "--fix"]).code, 0);
    assert_eq!(std::fs::read(project.path("a.yaml")).unwrap(), file("\"true\""));

    let unused = [b"# iac-ls: ignore[wait-for-path] caf\xE9\n", service("a: b").as_bytes()].concat();
    project.write("a.yaml", &unused);
    let run = project.run(&["check", "--fix"]);
    assert!(
        run.code == 2
            && run.stderr.contains("a.yaml: not fixed: the change touches text that is not valid UTF-8"),
        "{}",
        run.stderr
    );
    assert_eq!(std::fs::read(project.path("a.yaml")).unwrap(), unused);
}

#[test]
fn an_editor_may_send_the_byte_order_mark_before_a_fence() {
    let mut client = crate::support::VSCODE.start(&[]);
    client.open(
        "untitled:a.md",
        "markdown",
        "\u{feff}```sh\nkubectl wait pod/a --for=delete --timeout=60\n```\n",
    );
    assert_eq!(client.rules("untitled:a.md"), ["timeout-duration"]);
}
