//! The editors' commands are requests that take their time, so each is answered from a thread of its own.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lsp_server::{ErrorCode, Request, Response};
use lsp_types::{Position, TextDocumentIdentifier, Uri};
use serde::Deserialize;
use serde_json::{Value, json};

use super::convert;
use super::server::Server;
use super::transport::{self, Event, guarded};
use crate::analysis::{FileLine, Schedule};
use crate::cluster::{Kubectl, fetch_definitions, why_waiting};
use crate::engine::{Background, Engine, Input, RunControl};
use crate::listing::{as_lines, as_mermaid};
use crate::source::FileId;
use crate::text::code;

const WHY_LIMIT: Duration = Duration::from_secs(15);
const FETCH_LIMIT: Duration = Duration::from_secs(60);

/// The message thread prepares the work from the document as it is now, and another thread does it.
type Work = Box<dyn FnOnce(&Engine, &RunControl) -> Result<Value> + Send>;
type Prepare = fn(&Server, CommandParams) -> Result<Work>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommandParams {
    text_document: TextDocumentIdentifier,
    position: Option<Position>,
}

impl Server {
    /// Starts the request if it is one of the commands, and returns any other.
    pub(super) fn start_command(&self, request: Request) -> Option<Request> {
        let prepare: Prepare = match request.method.as_str() {
            "iac-ls/showOrder" => Self::show_order,
            "iac-ls/whyWaiting" => Self::why_waiting,
            "iac-ls/fetchCrds" => Self::fetch_crds,
            _ => return Some(request),
        };
        let Request { id, params, .. } = request;
        let prepared = catch_unwind(AssertUnwindSafe(|| prepare(self, serde_json::from_value(params)?)));
        Background::new().start(&self.project.engine, RunControl::default(), move |engine, run| {
            let answer =
                || match prepared.expect("the command is prepared").and_then(|work| work(engine, run)) {
                    Ok(result) => Response::new_ok(id.clone(), result),
                    Err(error) => {
                        Response::new_err(id.clone(), ErrorCode::RequestFailed as i32, format!("{error:#}"))
                    }
                };
            transport::write(&guarded(id.clone(), answer));
        });
        None
    }

    fn input_of(&self, params: &CommandParams) -> Result<Input> {
        let uri = &params.text_document.uri;
        let open = self.documents.get(uri).filter(|_| uri.scheme() == "file");
        let context = open.context("open a saved file of infrastructure code first")?.file.context();
        Ok(Input::of_file(context.file.clone(), context.language))
    }

    fn show_order(&self, params: CommandParams) -> Result<Work> {
        let input = self.input_of(&params)?;
        let (roots, _) = self.workspace.project_folders(input.file.folder());
        Ok(Box::new(move |engine, run| {
            let mut schedules = engine.schedules(&[input], None, run)?.all;
            schedules.retain(Schedule::is_worth_showing);
            ensure!(!schedules.is_empty(), "this file is part of no deployment");
            let name = |file: &FileId| {
                let inside = roots.iter().find_map(|root| file.path().strip_prefix(root).ok());
                inside.unwrap_or(file.path()).display().to_string()
            };
            let lines = schedules.iter().flat_map(|schedule| as_lines(schedule, &name));
            let lines: Vec<_> = lines.map(|line| linked(&line.text, line.place.as_ref())).collect();
            let picture = as_mermaid(&schedules, &name);
            let links = |places: &[(String, FileLine)]| {
                Vec::from_iter(places.iter().map(|(text, place)| linked(text, Some(place))))
            };
            let nodes: BTreeMap<_, _> =
                picture.places.iter().map(|(id, places)| (id, links(places))).collect();
            Ok(json!({"lines": lines, "mermaid": picture.text(), "nodes": nodes}))
        }))
    }

    fn why_waiting(&self, params: CommandParams) -> Result<Work> {
        let input = self.input_of(&params)?;
        let at = self.file(&params.text_document.uri).zip(params.position);
        let declared = at.and_then(|(open, position)| open.file.declared_object(open.offset(position)));
        let declared = declared.context("put the cursor in a Kubernetes object first")?;
        let (roots, _) = self.workspace.project_folders(input.file.folder());
        let workspace = self.workspace.clone();
        Ok(Box::new(move |engine, run| {
            let project = engine.with_project_of_patches(std::slice::from_ref(&input), run)?;
            let names = declared.live_names(&input.file, project.deployments());
            let context =
                workspace.complete_context(&workspace.sources().unwatched(), &input.file, input.language);
            Ok(json!({"lines": why_waiting(&Kubectl::find(&roots, WHY_LIMIT)?, &names, &context)?}))
        }))
    }

    fn fetch_crds(&self, params: CommandParams) -> Result<Work> {
        let path = convert::path(&params.text_document.uri).context("open a folder first")?;
        let (roots, store) = self.workspace.project_folders(&path);
        let store = store.context("open a folder or a repository first")?;
        let events = self.project.events.clone();
        Ok(Box::new(move |_, _| {
            let kubectl = Kubectl::find(&roots, FETCH_LIMIT)?;
            let count = fetch_definitions(&kubectl, &store)?;
            events.send(Event::SchemasFetched).ok();
            let (noun, context) = (if count == 1 { "CRD" } else { "CRDs" }, code(&kubectl.context));
            Ok(
                json!({"message": format!("Stored {count} {noun} of the context {context} in {}.", store.display())}),
            )
        }))
    }
}

/// The protocol counts lines from 0.
fn linked(text: &str, place: Option<&FileLine>) -> Value {
    match place.and_then(|place| Some((Uri::from_file_path(place.file.path()).ok()?, place.line - 1))) {
        Some((uri, line)) => json!({"text": text, "uri": uri, "line": line}),
        None => json!({"text": text}),
    }
}
