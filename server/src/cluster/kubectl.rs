//! Finds kubectl, and runs `kubectl get` within a time limit.

use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::live::Query;
use crate::text::code;

pub struct Kubectl {
    program: PathBuf,
    /// kubectl looks here for the programs that give it credentials.
    search_path: OsString,
    pub context: String,
    limit: Duration,
    started: Instant,
}

/// kubectl may print some objects and an error, as when it may list only some of the kinds.
pub struct Listed {
    pub objects: Vec<Value>,
    pub error: Option<String>,
}

struct Printed {
    output: Vec<u8>,
    error: Option<String>,
}

impl Kubectl {
    /// Finds kubectl outside `repositories`, and its current context. All its runs together may take `limit`.
    pub fn find(repositories: &[PathBuf], limit: Duration) -> Result<Self> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_users = |folder: &PathBuf| {
            folder.is_absolute() && !repositories.iter().any(|root| folder.starts_with(root))
        };
        let folders: Vec<_> = std::env::split_paths(&path).filter(is_users).collect();
        let name = format!("kubectl{}", std::env::consts::EXE_SUFFIX);
        let program = folders.iter().map(|folder| folder.join(&name)).find(|program| program.is_file());
        let mut kubectl = Self {
            program: program.context("kubectl is not on PATH. One inside this repository is not used")?,
            search_path: std::env::join_paths(folders)?,
            context: String::new(),
            limit,
            started: Instant::now(),
        };
        let Printed { output, error } = kubectl.run(&["config", "current-context"])?;
        if let Some(error) = error {
            bail!("kubectl has no context to ask: {error}");
        }
        kubectl.context = String::from_utf8_lossy(&output).trim().to_owned();
        Ok(kubectl)
    }

    /// Without a namespace, the query is about the context's own, unless it `is_everywhere`.
    pub fn get(&self, query: &Query, is_everywhere: bool) -> Result<Listed> {
        ensure!(!query.asks_for_secrets(), "a Secret is never fetched");
        ensure!(query.is_plain(), "its kind, name or namespace is not one that Kubernetes takes");
        let mut arguments =
            vec!["get".to_owned(), format!("--context={}", self.context), "--output=json".to_owned()];
        arguments.extend(query.namespace.iter().map(|namespace| format!("--namespace={namespace}")));
        let mut words = vec!["--".to_owned(), query.kinds.clone()];
        if is_everywhere {
            arguments.push("--all-namespaces".to_owned());
            arguments.extend(query.name.iter().map(|name| format!("--field-selector=metadata.name={name}")));
        } else {
            arguments.push("--ignore-not-found".to_owned());
            words.extend(query.name.clone());
        }
        let Printed { output, error } = self.run(&[arguments, words].concat())?;
        let mut printed = match output.trim_ascii() {
            [] => return Ok(Listed { objects: Vec::new(), error }),
            json => serde_json::from_slice::<Value>(json).context("kubectl printed no JSON")?,
        };
        let items = printed.get_mut("items").and_then(Value::as_array_mut).map(std::mem::take);
        Ok(Listed { objects: items.unwrap_or_else(|| vec![printed]), error })
    }

    /// Returns the objects, or kubectl's own error.
    pub fn get_all(&self, query: &Query, is_everywhere: bool) -> Result<Vec<Value>> {
        match self.get(query, is_everywhere)? {
            Listed { error: Some(error), .. } => {
                bail!("kubectl failed in the context {}: {error}", code(&self.context))
            }
            Listed { objects, .. } => Ok(objects),
        }
    }

    fn run(&self, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Result<Printed> {
        let mut command = Command::new(&self.program);
        // In its own folder, no relative path in kubectl's settings leads into the repository.
        command.args(arguments).env("PATH", &self.search_path).current_dir(self.program.with_file_name(""));
        let started = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.with_context(|| format!("{} cannot be run", self.program.display()))?;
        let readers = [read_aside(child.stdout.take()), read_aside(child.stderr.take())];
        let [output, errors] =
            readers.map(|reader| reader.recv_timeout(self.limit.saturating_sub(self.started.elapsed())));
        let (Ok(output), Ok(errors)) = (output, errors) else {
            child.kill().and_then(|()| child.wait()).ok();
            bail!(
                "kubectl got no answer from the context {} within {} seconds",
                code(&self.context),
                self.limit.as_secs()
            );
        };
        // kubectl logs each try before it says what went wrong.
        let last_line = || {
            String::from_utf8_lossy(&errors).trim().lines().last().unwrap_or("it gave no reason").to_owned()
        };
        Ok(Printed { output, error: (!child.wait()?.success()).then(last_line) })
    }
}

fn read_aside(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}
