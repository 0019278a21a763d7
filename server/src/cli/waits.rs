use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::output::{COULD_NOT_RUN, complain};
use super::{deployments, progress};
use crate::analysis::{OperationWait, Schedule, ScheduleEntry};
use crate::engine::{Engine, Exclusions, Inputs, Names, Schedules};
use crate::listing::{as_lines, as_mermaid};
use crate::model::duration::SECOND;
use crate::project::DeploymentKind;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct WaitsArguments {
    /// Files and folders, or `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = WaitsFormat::Text)]
    format: WaitsFormat,
    /// The tool that deploys plain manifests, where the repository does not show it
    #[arg(long, value_enum)]
    tool: Option<ManifestTool>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum WaitsFormat {
    Text,
    Json,
    Mermaid,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ManifestTool {
    Pulumi,
    Helm,
    #[value(alias = "argocd")]
    ArgoCd,
    Flux,
}

pub fn run(arguments: &WaitsArguments) -> Result<u8> {
    let mut workspace = Workspace::for_one_run();
    let mut inputs = Inputs::find(&arguments.paths, None, &Exclusions::default(), &mut workspace)?;
    let tool = arguments.tool.map(|tool| match tool {
        ManifestTool::Pulumi => DeploymentKind::PulumiProject,
        ManifestTool::Helm => DeploymentKind::Chart,
        ManifestTool::ArgoCd => DeploymentKind::ArgoCdApplication,
        ManifestTool::Flux => DeploymentKind::FluxCluster,
    });
    let Schedules { project, mut all, errors } =
        Engine::new(&workspace).schedules(&inputs.files, tool, &progress::counting_run())?;
    inputs.errors.extend(errors);
    let names = inputs.names();
    if !matches!(arguments.format, WaitsFormat::Json) {
        all.retain(Schedule::is_worth_showing);
    }
    let printed = match arguments.format {
        WaitsFormat::Text => as_text(&all, &names),
        WaitsFormat::Mermaid => as_mermaid(&all, &|file| names.of(file)).text(),
        WaitsFormat::Json => {
            let deployments = deployments::as_json(&project, &names, workspace.sources());
            format!("{:#}", json!({"resources": resources(&all, &names), "deployments": deployments}))
        }
    };
    writeln!(std::io::stdout(), "{printed}")?;
    for error in &inputs.errors {
        complain(error);
    }
    Ok(if inputs.errors.is_empty() { 0 } else { COULD_NOT_RUN })
}

fn as_text(schedules: &[Schedule], names: &Names) -> String {
    let section = |schedule| {
        let lines = as_lines(schedule, &|file| names.of(file));
        lines.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
    };
    if schedules.is_empty() {
        return "No deployment was found.".to_owned();
    }
    schedules.iter().map(section).collect::<Vec<_>>().join("\n\n")
}

/// Lists the objects of the named files in the order of the files. An object that several deployments share is listed
/// once for each way in which it is awaited.
fn resources(schedules: &[Schedule], names: &Names) -> Vec<Value> {
    let mut entries: Vec<_> = schedules
        .iter()
        .flat_map(|schedule| schedule.entries.iter().map(|entry| (entry, schedule.tool)))
        .collect();
    entries.retain(|(entry, _)| names.is_named(&entry.place.file));
    entries.sort_by_cached_key(|(entry, _)| (names.of(&entry.place.file), entry.place.line));
    let mut seen = HashSet::new();
    let distinct = |(entry, tool): (&ScheduleEntry, _)| {
        resource(entry, tool, names).filter(|row| seen.insert((row.to_string(), entry.offset)))
    };
    entries.into_iter().filter_map(distinct).collect()
}

fn resource(entry: &ScheduleEntry, tool: Option<DeploymentKind>, names: &Names) -> Option<Value> {
    let tool = if entry.is_nested { Some(DeploymentKind::Composition) } else { tool };
    let mut resource = json!({
        "path": names.of(&entry.place.file),
        "line": entry.place.line,
        "kind": entry.kind,
        "name": entry.name,
        "tool": tool.map(DeploymentKind::tool),
    });
    add_waits(&mut resource, entry.waits.as_ref()?);
    if let Some((name, waits)) = &entry.controller {
        resource["controller"] = json!({"name": name});
        add_waits(&mut resource["controller"], waits);
    }
    Some(resource)
}

fn add_waits(resource: &mut Value, waits: &[OperationWait]) {
    for wait in waits {
        resource[wait.operation.name()] = json!({
            "waits_for": wait.waits_for,
            "decided_by": wait.decided_by,
            "timeout_seconds": wait.timeout.map(|(length, _)| length / SECOND),
            "timeout_decided_by": wait.timeout.map(|(_, source)| source),
        });
        if !wait.may_be_overridden_by.is_empty() {
            resource[wait.operation.name()]["may_be_overridden_by"] = json!(wait.may_be_overridden_by);
        }
    }
}
