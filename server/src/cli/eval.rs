use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;

use super::live_input::{context_here, read_objects};
use super::output::{FINDINGS, printable};
use crate::analysis::compared_secrets::{in_wait, masked, masked_wait};
use crate::model::Verdict;
use crate::text::code;
use crate::tools::kubectl;
use crate::tools::pulumi::releases;
use crate::tools::pulumi::wait_for::{self, WaitParser};

#[derive(clap::Args)]
pub struct EvalArguments {
    /// A waitFor value, such as 'jsonpath={.status.phase}=Running'
    expression: String,
    /// The object as YAML or JSON, or `-` for standard input
    #[arg(value_name = "OBJECT_FILE", default_value = "-")]
    object: PathBuf,
    /// The tool whose syntax and matching apply
    #[arg(long, value_enum, default_value_t = WaitingTool::Pulumi)]
    tool: WaitingTool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum WaitingTool {
    Pulumi,
    Kubectl,
}

pub fn run(arguments: &EvalArguments) -> Result<u8> {
    match arguments.tool {
        WaitingTool::Pulumi => as_pulumi(arguments),
        WaitingTool::Kubectl => as_kubectl(arguments),
    }
}

fn as_kubectl(arguments: &EvalArguments) -> Result<u8> {
    let name = arguments.object.display();
    let object =
        read_object(&arguments.object).with_context(|| format!("cannot read the object from {name}"))?;
    let found = kubectl::matching::matches(&arguments.expression, &object)
        .map_err(|error| anyhow!(without_secret(&format!("{error:#}"), &arguments.expression, &object)))?;
    let shown = if found.is_secret { "It".to_owned() } else { code(&arguments.expression) };
    let outcome = if found.holds { "holds" } else { "does not hold" };
    let line =
        without_secret(&format!("{shown} {outcome}: {}.", found.reason), &arguments.expression, &object);
    writeln!(std::io::stdout(), "{}", printable(&line))?;
    Ok(if found.holds { 0 } else { FINDINGS })
}

fn as_pulumi(arguments: &EvalArguments) -> Result<u8> {
    let context = context_here()?;
    let release = releases::in_project(&context);
    let parser = WaitParser::all_in(release.range).pop().unwrap_or(WaitParser::Balanced);
    ensure!(
        wait_for::is_within_limits(&arguments.expression),
        "the expression is too long, or nests too deeply"
    );
    let parsed = wait_for::read(&arguments.expression, &[parser]);
    ensure!(!parsed.is_empty(), "the list needs at least one expression");
    let name = arguments.object.display();
    let object =
        read_object(&arguments.object).with_context(|| format!("cannot read the object from {name}"))?;
    let mut lines = Vec::new();
    let mut all_hold = true;
    for (part, verdict) in &parsed {
        let text = &part.text;
        let safe = |sentence: String| without_secret(&sentence, text, &object);
        let expression = match wait_for::parse(text, parser) {
            Ok(expression) => expression,
            Err(error) => bail!(safe(format!("{release} rejects {}: {}", code(text), error.reason))),
        };
        let found = wait_for::matches(text, &expression, parser, &object).with_context(|| {
            safe(format!("{} is in kubectl's syntax; only RFC 9535 paths can be tried", code(text)))
        })?;
        all_hold &= found.holds;
        let shown = if found.is_secret { masked_wait(text, true) } else { text.clone() };
        let outcome = if found.holds { "holds" } else { "does not hold" };
        lines.push(safe(format!("{} {outcome}: {}.", code(&shown), found.reason)));
        if let (Verdict::Misread(misread), false) = (verdict, found.is_secret) {
            lines.push(safe(format!("  Note that {}.", misread.reason)));
        }
    }
    writeln!(std::io::stdout(), "{}", printable(&lines.join("\n")))?;
    Ok(if all_hold { 0 } else { FINDINGS })
}

/// Masks the wait's secret in `sentence`. A wait may spell out a secret even where its path selects nothing.
fn without_secret(sentence: &str, wait: &str, object: &Value) -> String {
    let secret = in_wait(wait, object["kind"] == "Secret");
    secret.map_or_else(|| sentence.to_owned(), |secret| masked(sentence, &wait[secret]))
}

fn read_object(path: &Path) -> Result<Value> {
    let mut objects = read_objects(path)?;
    ensure!(objects.len() == 1, "it holds {} objects, and must hold one", objects.len());
    objects.pop().filter(Value::is_object).context("it is not an object")
}
