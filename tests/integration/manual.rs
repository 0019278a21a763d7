//! Tests that the manual shows findings as the binary prints them, and that its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;

use crate::support::BINARY;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Returns the path and text of every page.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(ROOT);
    let mut paths =
        ["README.md", "CONTRIBUTING.md", "schemas/README.md"].map(|name| root.join(name)).to_vec();
    paths.extend(fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.into_iter().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Returns the anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let dropped = Regex::new(r"[^\w -]").unwrap();
    let headings = page.lines().filter(|line| line.starts_with('#'));
    headings.map(|line| dropped.replace_all(line, "").trim().to_lowercase().replace(' ', "-")).collect()
}

#[test]
#[cfg_attr(windows, ignore = "the pages show Unix paths")]
fn each_finding_is_one_that_the_examples_draw() {
    let mut check = Command::new(BINARY);
    let output = check.args(["check", "examples"]).current_dir(ROOT).env_remove("CLICOLOR_FORCE").output();
    let printed = String::from_utf8(output.unwrap().stdout).unwrap();
    let findings: Vec<_> = printed.split("\n\n").collect();

    let block = Regex::new(r"(?s)```text\n((?:error|warning)\[.*?)(\n +--> .*?)\n```").unwrap();
    let mut count = 0;
    for (path, page) in pages() {
        for shown in block.captures_iter(&page) {
            // A page wraps the message, as a terminal would.
            let finding = shown[1].replace('\n', " ") + &shown[2];
            assert!(
                findings.contains(&&*finding),
                "{} shows\n{finding}\n\nbut got\n{printed}",
                path.display()
            );
            count += 1;
        }
    }
    assert!(count >= 8, "only {count} findings were recognised");
}

#[test]
#[cfg_attr(windows, ignore = "the picture shows a Unix path")]
fn the_picture_is_the_one_that_the_example_draws() {
    let arguments = ["waits", "--format", "mermaid", "examples/pulumi-python"];
    let drawn = Command::new(BINARY).args(arguments).current_dir(ROOT).output().unwrap().stdout;
    let block = format!("```mermaid\n{}```", String::from_utf8(drawn).unwrap());
    assert!(fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap().contains(&block), "{block}");
}

#[test]
fn each_link_has_its_file_and_heading() {
    let link = Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    for (path, page) in pages() {
        for found in link.captures_iter(&page) {
            let target = if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            let exists = match found.get(2) {
                Some(anchor) => fs::read_to_string(target)
                    .is_ok_and(|text| anchors(&text).iter().any(|known| known == anchor.as_str())),
                None => target.exists(),
            };
            assert!(exists, "{} has the broken link {}", path.display(), &found[0]);
        }
    }
}
