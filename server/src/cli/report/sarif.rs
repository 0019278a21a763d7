//! SARIF 2.1.0, for code scanning.

use serde_json::{Value, json};

use super::fixes::ReportedFix;
use super::place::{FileName, Range};
use super::{Report, ReportedFinding, fingerprint, json};
use crate::analysis::{Rule, Severity};
use crate::tools::TOOLBOX;

pub fn render(report: &Report) -> String {
    let rules: Vec<_> = TOOLBOX.rules.iter().map(|rule| describe(rule)).collect();
    let results: Vec<_> = report.diagnostics.iter().zip(fingerprint::all(report)).map(result).collect();
    let run = json!({
        "tool": {"driver": {"name": "iac-ls", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": results,
    });
    let schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
    json::render(&json!({"$schema": schema, "version": "2.1.0", "runs": [run]}))
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}

fn describe(rule: &Rule) -> Value {
    let explanation = without_page_links(rule.explanation.trim());
    let opening = explanation.split("\n\n").next().filter(|opening| !opening.starts_with("```"));
    let description = format!("{} {}", rule.summary, opening.unwrap_or_default().replace('\n', " "));
    // The help's braces are not doubled as a message's are: help takes no arguments, and its examples are for copying.
    let help = format!("{}\n\n{explanation}", rule.summary);
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": description.trim_end()},
        "help": {"text": help, "markdown": help},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

/// Removes the links to other pages of the manual, which would lead nowhere in a viewer.
fn without_page_links(markdown: &str) -> String {
    static LINK: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r"\[([^\[\]]+)\]\([\w-]*(?:\.md|#)[\w#-]*\)").expect("it is tested")
    });
    LINK.replace_all(markdown, "$1").into_owned()
}

fn result((entry, fingerprint): (&ReportedFinding, String)) -> Value {
    let location =
        |path: &FileName, region: Value| json!({"artifactLocation": artifact(path), "region": region});
    let related = entry.related.iter().enumerate().map(|(id, related)| {
        json!({
            "id": id,
            "physicalLocation": location(related.path.as_ref().unwrap_or(&entry.path), region(related.range)),
            "message": message(&related.message),
        })
    });
    json!({
        "ruleId": entry.rule,
        "level": level(entry.severity),
        "message": message(&entry.message),
        "locations": [{"physicalLocation": location(&entry.path, region(entry.range))}],
        "relatedLocations": related.collect::<Vec<_>>(),
        "partialFingerprints": {"iac-ls/v1": fingerprint},
        "fixes": entry.fixes.iter().filter(|fix| !fix.edits.is_empty()).map(fix).collect::<Vec<_>>(),
    })
}

fn fix(fix: &ReportedFix) -> Value {
    let changes = fix.edits.chunk_by(|a, b| a.path == b.path).map(|edits| {
        let replacements: Vec<_> = edits
            .iter()
            .map(|edit| json!({"deletedRegion": region(edit.range), "insertedContent": {"text": edit.text}}))
            .collect();
        json!({"artifactLocation": artifact(&edits[0].path), "replacements": replacements})
    });
    json!({
        "description": message(&fix.title),
        "artifactChanges": changes.collect::<Vec<_>>(),
        "properties": {"safe": fix.safe},
    })
}

/// Escapes a message, in which `{0}` is a placeholder (section 3.11.5) and `[text](target)` is a link (3.11.6).
fn message(text: &str) -> Value {
    let mut escaped = String::new();
    for (index, piece) in text.replace('{', "{{").replace('}', "}}").split("](").enumerate() {
        if index > 0 {
            // The user's own backslash would cancel the one that is added.
            let backslashes = escaped.len() - escaped.trim_end_matches('\\').len();
            escaped += &("\\".repeat(backslashes + 1) + "](");
        }
        escaped += piece;
    }
    json!({"text": escaped})
}

fn region(range: Range) -> Value {
    json!({
        "startLine": range.line,
        "startColumn": range.column,
        "endLine": range.end_line,
        "endColumn": range.end_column,
    })
}

fn artifact(name: &FileName) -> Value {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    let path = &name.from_root;
    let uri: String = lsp_types::Uri::from_file_path(path)
        .map_or_else(|()| path.bytes().map(encode).collect(), String::from);
    json!({"uri": uri})
}
