//! Tests that applying the output of `--diff` with the real tools gives what `--fix` writes.

use crate::support::{Project, service};

const MISTAKE: &str = "pulumi.com/patchForce: true";

fn assert_patch_applies(name: &str, bytes: &[u8]) {
    let fixed = Project::new().with(name, bytes);
    let patch = fixed.output(&["check", "--diff"]).stdout;
    fixed.run(&["check", "--fix"]);
    let expected = std::fs::read(fixed.path(name)).unwrap();
    assert!(expected != bytes && !String::from_utf8_lossy(&patch).contains("CANARY"), "{name}");
    for command in [&["git", "apply", "p"][..], &["patch", "-p1", "--binary", "--fuzz=0", "-i", "p"]] {
        let project = Project::new().with(name, bytes).with("p", &patch);
        let output = std::process::Command::new(command[0])
            .args(&command[1..])
            .current_dir(project.path(""))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}\n{}", String::from_utf8_lossy(&patch));
        assert_eq!(
            std::fs::read(project.path(name)).unwrap(),
            expected,
            "{}",
            String::from_utf8_lossy(&patch)
        );
    }
}

#[test]
fn in_any_encoding_and_under_any_name() {
    let text = service(MISTAKE);
    assert_patch_applies("a b/c.yaml", text.trim_end().as_bytes());
    assert_patch_applies("a.yaml", format!("\u{feff}{{annotations: {{{MISTAKE}}}}}\r\n").as_bytes());
    assert_patch_applies("a.yaml", &[text.replace('\n', "\r\n").as_bytes(), b"# \xe9\r\n"].concat());
    assert_patch_applies("a.yaml", [&*text; 3].join("# a\n# b\n# c\n---\n").as_bytes());
    assert_patch_applies("a\"b\\c.yaml", text.as_bytes());
}

#[test]
fn beside_a_secret_which_it_leaves_out() {
    assert_patch_applies("main.tf", include_bytes!("../fixtures/faults/diff-misapplies/main.tf"));
    assert_patch_applies("secret.yaml", include_bytes!("../fixtures/faults/secrets-printed/secret.yaml"));
    let block = "resource \"aws_db_instance\" \"a\" {\n  password_wo = \"CANARY\"\n  port = 1\n}\n";
    assert_patch_applies("main.tf", format!("{block}\n{}", block.replace("\"a\"", "\"b\"")).as_bytes());
}

#[test]
fn or_else_it_says_why_there_is_none() {
    let utf16: Vec<_> =
        format!("\u{feff}{}", service(MISTAKE)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let minified = include_bytes!("../fixtures/faults/secrets-printed/min.json");
    for (bytes, reason) in [(&utf16[..], "UTF-16"), (minified, "may hold a secret")] {
        let run = Project::new().with("a.json", bytes).run(&["check", "--diff"]);
        assert!(
            run.stdout.is_empty()
                && run.stderr.contains("a.json: its patch is left out")
                && run.stderr.contains(reason),
            "{}",
            run.stderr
        );
    }
}
