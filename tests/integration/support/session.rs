//! An editor session that checks only its open files, and can wait until the server has checked their project.

use serde_json::{Value, json};

use super::{Client, Project, VSCODE, uri};

pub struct Session<'a> {
    pub client: Client,
    project: &'a Project,
    open: Vec<String>,
}

impl<'a> Session<'a> {
    pub fn start(project: &'a Project) -> Self {
        let mut capabilities = VSCODE.capabilities();
        capabilities["general"]["positionEncodings"] = json!(["utf-32"]);
        let mut client = Client::uninitialized();
        client.settings = Box::new(|_| json!({"logLevel": "debug", "diagnosticMode": "openFiles"}));
        client.initialize(&[&project.path("")], capabilities);
        client.wait_for(|message| message["method"] == "workspace/configuration");
        Self { client, project, open: Vec::new() }
    }

    pub fn uri(&self, name: &str) -> String {
        uri(&self.project.path(name))
    }

    pub fn open(&mut self, names: &[&str]) {
        self.settle_after(|session| {
            for name in names {
                let bytes = std::fs::read(session.project.path(name)).unwrap();
                session.client.open(&session.uri(name), "", &encoding_rs::UTF_8.decode(&bytes).0);
                session.open.push((*name).to_owned());
            }
        });
    }

    pub fn close(&mut self, name: &str) {
        self.settle_after(|session| {
            session
                .client
                .notify("textDocument/didClose", json!({"textDocument": {"uri": session.uri(name)}}));
            session.open.retain(|other| other != name);
        });
    }

    /// Runs `act`, and then waits for the check of the project that it causes.
    pub fn settle_after(&mut self, act: impl FnOnce(&mut Self)) {
        // Any earlier check is told of before this answer.
        self.client.exchange("no such method", Value::Null);
        self.client.unread.clear();
        act(self);
        let line = format!("checked the project around {} documents", self.open.len());
        self.client.wait_for(|message| {
            message["params"]["message"].as_str().is_some_and(|text| text.ends_with(&line))
        });
    }

    /// Returns the name of each open document with each of its diagnostics.
    pub fn diagnostics(&mut self) -> Vec<(String, Value)> {
        let mut all = Vec::new();
        for name in self.open.clone() {
            let params = json!({"textDocument": {"uri": self.uri(&name)}});
            let report = self.client.request("textDocument/diagnostic", params);
            all.extend(report["items"].as_array().unwrap().iter().map(|one| (name.clone(), one.clone())));
        }
        all
    }

    /// Returns each diagnostic as `path:line:column rule`, as [`Project::findings`] does.
    pub fn findings(&mut self) -> Vec<String> {
        let describe = |(name, one): (String, Value)| {
            let number = |key: &str| one["range"]["start"][key].as_u64().unwrap() + 1;
            format!("{name}:{}:{} {}", number("line"), number("character"), one["code"].as_str().unwrap())
        };
        let mut findings: Vec<_> = self.diagnostics().into_iter().map(describe).collect();
        findings.sort();
        findings
    }
}
