use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::live_input::{context_here, read_objects};
use super::output::{FINDINGS, on_one_line};
use crate::live::{Answer, State, explain};

#[derive(clap::Args)]
pub struct WhyArguments {
    /// What `kubectl get -o yaml` or `-o json` printed, or `-` for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    #[arg(long, value_enum, default_value_t = WhyFormat::Text)]
    format: WhyFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum WhyFormat {
    Text,
    Json,
}

pub fn run(arguments: &WhyArguments) -> Result<u8> {
    let read = || {
        let objects = read_objects(&arguments.file)?;
        ensure!(!objects.is_empty(), "it holds no object");
        ensure!(
            objects.iter().all(|object| object["kind"].is_string()),
            "it is not what `kubectl get -o yaml` prints"
        );
        Ok(objects)
    };
    let objects =
        read().with_context(|| format!("cannot read the objects from {}", arguments.file.display()))?;
    let answers = explain(&objects, &context_here()?);
    let printed = match arguments.format {
        WhyFormat::Text => as_text(&answers),
        WhyFormat::Json => format!("{:#}", json!({"objects": answers})),
    };
    writeln!(std::io::stdout(), "{printed}")?;
    Ok(if answers.iter().all(|answer| answer.state == State::Ready) { 0 } else { FINDINGS })
}

fn as_text(answers: &[Answer]) -> String {
    let mut lines = Vec::new();
    for answer in answers.iter().filter(|answer| answer.state != State::Ready || !answer.causes.is_empty()) {
        lines.extend(answer.lines());
        lines.push(String::new());
    }
    let ready = answers.iter().filter(|answer| answer.state == State::Ready).count();
    lines.push(match answers.len() {
        0 => "None of these objects has a wait.".to_owned(),
        all => format!("Waits that hold: {ready} of {all}."),
    });
    lines.iter().map(|line| on_one_line(line)).collect::<Vec<_>>().join("\n")
}
