//! Finds versions in Gradle scripts. Those are programs, so only literal coordinates and plain variables are
//! understood.

use std::sync::LazyLock;

use regex::Regex;

use super::answer::Answer;
use super::gradle_catalog;
use super::project::PackageProject;

pub const SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];

/// Strings come first, so that the `//` of a URL and the `/*` of a glob start no comment.
static STRING_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"("[^"\n]*"|'[^'\n]*')|//.*|(?s:/\*.*?\*/)"#).expect("the pattern is tested")
});
/// This matches `"com.pulumi:aws:6.83.0"`, and `group: "com.pulumi", name: "aws", version: "6.83.0"`.
static DEPENDENCY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r#"["']com\.pulumi(?::|["']\s*,\s*name\s*[:=]\s*["'])([a-z-]+)"#,
        r#"(?::|["']\s*,\s*version\s*[:=]\s*["'])([^"'\n]*)["'](\s*\+)?"#
    ))
    .expect("the pattern is tested")
});

pub fn find(project: &PackageProject, provider: &str) -> Answer {
    let mut answers = Vec::new();
    for file in SCRIPTS.map(|name| project.folder.join(name)) {
        let Some(text) =
            project.files.text(&file).filter(|text| text.contains("com.pulumi") || text.contains("libs."))
        else {
            continue;
        };
        let script = STRING_OR_COMMENT.replace_all(&text, "$1");
        answers.push(gradle_catalog::find(project, &script, provider));
        for found in DEPENDENCY.captures_iter(&script).filter(|found| &found[1] == provider) {
            let is_concatenated = found.get(3).is_some();
            answers.push(match found[2].strip_prefix('$') {
                _ if is_concatenated => Answer::Unclear,
                None => Answer::interval(&found[2], &file),
                Some(variable) => {
                    let name = variable.trim_matches(['{', '}']);
                    let literal = |value: &str| Answer::interval(unquoted(value).unwrap_or_default(), &file);
                    assignments(&script, name)
                        .map(literal)
                        .collect::<Answer>()
                        .or_else(|| property(project, name))
                }
            });
        }
    }
    answers.into_iter().collect()
}

fn property(project: &PackageProject, name: &str) -> Answer {
    let found = project.files.nearest(project.folder, "gradle.properties");
    let values = found
        .iter()
        .flat_map(|(file, text)| assignments(text, name).map(|value| Answer::interval(value, file)));
    values.collect::<Answer>().or_else(|| Answer::Unclear)
}

/// Returns what follows `name =`, after `def`, `val`, `ext.` or the like.
fn assignments<'a>(text: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let lines = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='));
    lines
        .filter(move |(target, _)| {
            target.split_whitespace().last().map(|last| last.trim_start_matches("ext.")) == Some(name)
        })
        .map(|(_, value)| value.trim().trim_end_matches(';'))
}

fn unquoted(value: &str) -> Option<&str> {
    value.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']).filter(|inside| !inside.contains(['"', '\'']))
}
