//! SARIF 2.1.0, for code scanning.

use serde_json::{Value, json};

use super::{Report, ReportedFinding};
use crate::analysis::{Rule, Severity};
use crate::tools::TOOLBOX;

pub fn render(report: &Report) -> String {
    let rules: Vec<_> = TOOLBOX.rules.iter().map(|rule| describe(rule)).collect();
    let run = json!({
        "tool": {"driver": {"name": "iac-ls", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": report.diagnostics.iter().map(result).collect::<Vec<_>>(),
    });
    let schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
    format!("{:#}\n", json!({"$schema": schema, "version": "2.1.0", "runs": [run]}))
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}

fn describe(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "help": {"text": rule.summary, "markdown": rule.explanation.trim()},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(entry: &ReportedFinding) -> Value {
    let location =
        |path: &str, region: Value| json!({"artifactLocation": {"uri": uri(path)}, "region": region});
    let region = json!({"startLine": entry.line, "startColumn": entry.column, "endLine": entry.end_line, "endColumn": entry.end_column});
    let related = entry.related.iter().map(|related| {
        json!({"physicalLocation": location(related.path.as_ref().unwrap_or(&entry.path), json!({"startLine": related.line, "startColumn": related.column})), "message": {"text": related.message}})
    });
    json!({
        "ruleId": entry.rule,
        "level": level(entry.severity),
        // `[text](target)` in a message is a link. Braces are placeholders only where there are arguments.
        "message": {"text": entry.message.replace("](", "\\](")},
        "locations": [{"physicalLocation": location(&entry.path, region)}],
        "relatedLocations": related.collect::<Vec<_>>(),
    })
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    lsp_types::Uri::from_file_path(path).map_or_else(|()| path.bytes().map(encode).collect(), String::from)
}
