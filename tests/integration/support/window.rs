//! An editor's window on a whole workspace, with its list of problems.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Client, Project, uri};

pub struct Window<'a> {
    pub client: Client,
    project: &'a Project,
    problems: BTreeMap<String, Vec<Value>>,
}

impl<'a> Window<'a> {
    /// Opens the project's folder and no file, and waits until the server says that it has checked the folder.
    pub fn open(project: &'a Project) -> Self {
        let capabilities = json!({
            "general": {"positionEncodings": ["utf-32"]},
            "workspace": {"configuration": true},
            "experimental": {"iacLsStatus": true},
        });
        let mut client = Client::start(&[&project.path("")], capabilities);
        client.wait_for(|message| {
            message["method"] == "iac-ls/status" && message["params"]["isChecking"] == false
        });
        let mut window = Self { client, project, problems: BTreeMap::new() };
        while window.client.unread.iter().any(is_published) {
            window.take_diagnostics();
        }
        window
    }

    pub fn uri(&self, name: &str) -> String {
        uri(&self.project.path(name))
    }

    fn take_diagnostics(&mut self) {
        let params = self.client.wait_for(is_published)["params"].take();
        let path = params["uri"].as_str().unwrap().parse::<lsp_types::Uri>().unwrap().to_file_path().unwrap();
        let name = path.strip_prefix(self.project.path("")).unwrap().to_str().unwrap().replace('\\', "/");
        self.problems.insert(name, params["diagnostics"].as_array().unwrap().clone());
    }

    /// Returns each problem in the form of [`from_report`], sorted.
    pub fn problems(&self) -> Vec<String> {
        let each = self.problems.iter().flat_map(|(name, all)| all.iter().map(|one| from_editor(name, one)));
        let mut problems: Vec<_> = each.collect();
        problems.sort();
        problems
    }

    /// Waits until the problems are exactly these, each as `path rule`.
    pub fn await_rules(&mut self, expected: &[&str]) {
        let describe = |name: &str, one: &Value| format!("{name} {}", one["code"].as_str().unwrap());
        loop {
            let shown: Vec<_> = self
                .problems
                .iter()
                .flat_map(|(name, all)| all.iter().map(|one| describe(name, one)))
                .collect();
            if shown == expected {
                return;
            }
            eprintln!("the editor shows {shown:?}, and not yet {expected:?}");
            self.take_diagnostics();
        }
    }
}

fn is_published(message: &Value) -> bool {
    message["method"] == "textDocument/publishDiagnostics"
}

/// Describes a finding of `check --format json`, so that it can be compared with a diagnostic.
pub fn from_report(one: &Value) -> String {
    let labels: Vec<_> = one["related"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|label| [&label["line"], &label["message"]])
        .collect();
    let range = ["line", "column", "end_line", "end_column"].map(|key| &one[key]);
    json!([one["path"], range, one["rule"], one["severity"], one["message"], labels]).to_string()
}

pub fn from_editor(name: &str, one: &Value) -> String {
    let from_one = |number: &Value| number.as_u64().unwrap() + 1;
    let label =
        |label: &Value| json!([from_one(&label["location"]["range"]["start"]["line"]), label["message"]]);
    let labels: Vec<_> = one["relatedInformation"].as_array().into_iter().flatten().map(label).collect();
    let range = [("start", "line"), ("start", "character"), ("end", "line"), ("end", "character")];
    let range = range.map(|(end, key)| from_one(&one["range"][end][key]));
    let severity = ["error", "warning", "info", "hint"][one["severity"].as_u64().unwrap() as usize - 1];
    json!([name, range, one["code"], severity, one["message"], labels]).to_string()
}
