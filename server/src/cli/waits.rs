use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::output::{COULD_NOT_RUN, complain, printable};
use super::{deployments, progress};
use crate::analysis::OperationWait;
use crate::engine::{Engine, Exclusions, Input, Inputs, Loaded, LoadedText, Project, RunResult};
use crate::ide::ObjectWaits;
use crate::model::duration::{self, SECOND};
use crate::text::ColumnUnit;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct WaitsArguments {
    /// Files and folders, or `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = WaitsFormat::Text)]
    format: WaitsFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum WaitsFormat {
    Text,
    Json,
}

struct ListedObject {
    path: String,
    line: usize,
    waits: ObjectWaits,
}

pub fn run(arguments: &WaitsArguments) -> Result<u8> {
    let mut workspace = Workspace::for_one_run();
    let mut inputs = Inputs::find(&arguments.paths, None, &Exclusions::default(), &mut workspace)?;
    let RunResult { project, results, errors } =
        Engine::new(&workspace).check(&inputs.files, &progress::counting_run(), rows)?;
    inputs.errors.extend(errors);
    let rows: Vec<_> = results.into_iter().flatten().collect();
    let printed = match arguments.format {
        WaitsFormat::Text => table(&rows),
        WaitsFormat::Json => {
            let resources: Vec<_> = rows.iter().map(as_json).collect();
            let deployments = deployments::as_json(&project, &inputs.names(), workspace.sources());
            format!("{:#}", json!({"resources": resources, "deployments": deployments}))
        }
    };
    writeln!(std::io::stdout(), "{printed}")?;
    for error in &inputs.errors {
        complain(error);
    }
    Ok(if inputs.errors.is_empty() { 0 } else { COULD_NOT_RUN })
}

fn rows(input: &Input, loaded: Loaded, _: &Project) -> Result<Vec<ListedObject>> {
    let (Loaded::Text(LoadedText { file, .. }), true) = (loaded, input.is_named) else {
        return Ok(Vec::new());
    };
    let row = |waits: ObjectWaits| ListedObject {
        path: input.name.clone(),
        line: file.position(waits.offset, ColumnUnit::Character).line + 1,
        waits,
    };
    Ok(file.waits().into_iter().map(row).collect())
}

fn as_json(row: &ListedObject) -> Value {
    let mut resource =
        json!({"path": row.path, "line": row.line, "kind": row.waits.kind, "name": row.waits.name});
    add_steps(&mut resource, &row.waits.steps);
    if let Some((name, steps)) = &row.waits.controller {
        resource["controller"] = json!({"name": name});
        add_steps(&mut resource["controller"], steps);
    }
    resource
}

fn add_steps(resource: &mut Value, steps: &[OperationWait]) {
    for step in steps {
        resource[step.operation.name()] = json!({
            "waits_for": step.waits_for,
            "decided_by": step.decided_by,
            "timeout_seconds": step.timeout.map(|(length, _)| length / SECOND),
            "timeout_decided_by": step.timeout.map(|(_, source)| source),
        });
        if !step.may_be_overridden_by.is_empty() {
            resource[step.operation.name()]["may_be_overridden_by"] = json!(step.may_be_overridden_by);
        }
    }
}

fn table(rows: &[ListedObject]) -> String {
    let by = |source: &str| if source == "default" { String::new() } else { format!(" ({source})") };
    let mut lines = vec![["RESOURCE", "ON", "WAITS FOR", "AT MOST", "WHERE"].map(str::to_owned)];
    let groups = rows.iter().flat_map(|row| {
        let name = format!("{} {}", row.waits.kind, row.waits.name.as_deref().unwrap_or_default());
        let controller = row
            .waits
            .controller
            .iter()
            .map(|(name, steps)| ([format!("  then {name}"), String::new()], steps));
        [([name, format!("{}:{}", row.path, row.line)], &row.waits.steps)].into_iter().chain(controller)
    });
    for (mut first, steps) in groups {
        for step in steps {
            let [resource, place] = std::mem::take(&mut first);
            let timeout = step
                .timeout
                .map(|(length, source)| duration::spell(length) + &by(source))
                .unwrap_or_default();
            let unless = match &step.may_be_overridden_by[..] {
                [] => String::new(),
                options => format!("unless hidden options set {}", options.join(" or ")),
            };
            let place = [place, unless].join(" ").trim().to_owned();
            let cells = [
                resource,
                step.operation.name().to_owned(),
                match &step.unknown_because {
                    Some(reason) => format!("unknown: {reason}"),
                    None => step.waits_for.clone() + &by(step.decided_by),
                },
                timeout,
                place,
            ];
            lines.push(cells.map(|cell| printable(&cell).replace('\n', " ")));
        }
    }
    align_columns(&lines)
}

fn align_columns(lines: &[[String; 5]]) -> String {
    let width =
        |column: usize| lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: [usize; 5] = std::array::from_fn(width);
    let line = |cells: &[String; 5]| {
        cells
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}
