use std::collections::{BTreeSet, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

/// This limit only guards against hanging. No test depends on how long anything takes.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// A `Client` is a language client for a server on standard input and output.
pub struct Client {
    pub server: Child,
    input: Option<ChildStdin>,
    output: Receiver<Value>,
    /// While this mutex is locked, the server's output is left in the pipe.
    reading: Arc<Mutex<()>>,
    /// These messages arrived while another was awaited.
    pub unread: VecDeque<Value>,
    next_id: i64,
    /// This function answers one item of `workspace/configuration`.
    pub settings: Box<dyn Fn(&Value) -> Value>,
    pub announced: Value,
    /// A client that pulls diagnostics would now ask about these open documents.
    outdated: BTreeSet<String>,
    open: BTreeSet<String>,
}

pub fn uri(path: &Path) -> String {
    lsp_types::Uri::from_file_path(path).unwrap().into()
}

impl Client {
    pub fn spawn(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        let reading = Arc::new(Mutex::new(()));
        let gate = reading.clone();
        std::thread::spawn(move || {
            while stdout.fill_buf().is_ok() {
                drop(gate.lock());
                if read_message(&mut stdout).is_none_or(|message| sender.send(message).is_err()) {
                    break;
                }
            }
        });
        let settings = Box::new(|_: &Value| Value::Null);
        Self {
            input: server.stdin.take(),
            server,
            output,
            reading,
            unread: VecDeque::new(),
            next_id: 0,
            settings,
            announced: Value::Null,
            outdated: BTreeSet::new(),
            open: BTreeSet::new(),
        }
    }

    pub fn uninitialized() -> Self {
        Self::spawn(Command::new(super::BINARY).args(["serve", "--stdio"]))
    }

    pub fn start(folders: &[&Path], capabilities: Value) -> Self {
        let mut client = Self::uninitialized();
        client.initialize(folders, capabilities);
        client
    }

    pub fn initialize(&mut self, folders: &[&Path], capabilities: Value) {
        let folders: Vec<_> =
            folders.iter().map(|folder| json!({"uri": uri(folder), "name": "folder"})).collect();
        let params = json!({"processId": std::process::id(), "capabilities": capabilities, "workspaceFolders": folders});
        self.announced = self.request("initialize", params)["capabilities"].take();
        self.notify("initialized", json!({}));
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &str) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_body(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request, and returns its id.
    pub fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.next_id += 1;
        let id = self.next_id;
        self.send_body(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string());
        id
    }

    pub fn response(&mut self, id: i64) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// Sends a request, and returns the whole response.
    pub fn exchange(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.response(id)
    }

    /// Runs `send` so that all its messages are in the server's queue before the server handles any.
    pub fn all_at_once<T>(&mut self, send: impl FnOnce(&mut Self) -> T) -> T {
        let more_than_a_pipe_holds = "x".repeat(2 << 20);
        let reading = self.reading.clone();
        let paused = reading.lock().unwrap();
        // The refusal quotes the method, so the server is stuck writing it.
        let stuck = self.ask(&more_than_a_pipe_holds, Value::Null);
        let sent = send(self);
        // This write ends only when the server has read all that came before it.
        self.notify(&more_than_a_pipe_holds, Value::Null);
        drop(paused);
        self.response(stuck);
        sent
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.exchange(method, params);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index).unwrap();
            }
            self.receive();
        }
    }

    fn receive(&mut self) {
        let message = self
            .output
            .recv_timeout(TIME_LIMIT)
            .unwrap_or_else(|error| panic!("{error}; got {:#?}", self.unread));
        if message["method"] == "workspace/diagnostic/refresh" {
            self.outdated = self.open.clone();
        }
        if message["method"].is_string() && !message["id"].is_null() {
            let items = message["params"]["items"].as_array();
            let result: Option<Vec<_>> = items.map(|items| items.iter().map(&self.settings).collect());
            self.send_body(&json!({"jsonrpc": "2.0", "id": message["id"], "result": result}).to_string());
        }
        self.unread.push_back(message);
    }

    pub fn open(&mut self, uri: &str, language: &str, text: &str) {
        self.open.insert(uri.to_owned());
        self.outdated.insert(uri.to_owned());
        let document = json!({"uri": uri, "languageId": language, "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// Applies an LSP `TextEdit`, as the editor would.
    pub fn edit(&mut self, uri: &str, version: i64, edit: &Value) {
        self.outdated.insert(uri.to_owned());
        let change = json!({"range": edit["range"], "text": edit["newText"]});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}),
        );
    }

    pub fn insert(&mut self, uri: &str, version: i64, (line, character): (usize, usize), text: &str) {
        let at = json!({"line": line, "character": character});
        self.edit(uri, version, &json!({"range": {"start": at, "end": at}, "newText": text}));
    }

    pub fn at(&mut self, method: &str, uri: &str, (line, character): (usize, usize)) -> Value {
        self.request(
            method,
            json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}),
        )
    }

    pub fn actions(&mut self, uri: &str, (line, character): (usize, usize)) -> Vec<Value> {
        let at = json!({"line": line, "character": character});
        let params = json!({"textDocument": {"uri": uri}, "range": {"start": at, "end": at}, "context": {"diagnostics": []}});
        serde_json::from_value(self.request("textDocument/codeAction", params)).unwrap()
    }

    /// Returns the next diagnostics for `uri`. Like an editor, the client pulls only after an open, an edit or a
    /// refresh.
    pub fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        if self.announced["diagnosticProvider"].is_object() {
            while !self.outdated.remove(uri) {
                self.receive();
            }
            let mut report = self.request("textDocument/diagnostic", json!({"textDocument": {"uri": uri}}));
            return serde_json::from_value(report["items"].take()).unwrap();
        }
        let mut message =
            self.wait_for(|m| m["method"] == "textDocument/publishDiagnostics" && m["params"]["uri"] == uri);
        serde_json::from_value(message["params"]["diagnostics"].take()).unwrap()
    }

    pub fn rules(&mut self, uri: &str) -> Vec<String> {
        self.diagnostics(uri)
            .iter()
            .map(|diagnostic| diagnostic["code"].as_str().unwrap().to_owned())
            .collect()
    }

    /// Skips the diagnostics for `uri` until they are of exactly these rules.
    pub fn await_rules(&mut self, uri: &str, rules: &[&str]) {
        while self.rules(uri) != rules {}
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        assert_eq!(
            std::iter::repeat_with(|| self.output.recv_timeout(TIME_LIMIT)).find_map(Result::err),
            Some(mpsc::RecvTimeoutError::Disconnected)
        );
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut length = 0;
    for line in output.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()) {
        length = line.strip_prefix("Content-Length: ").map_or(length, |value| value.parse().unwrap());
    }
    let mut body = Vec::new();
    output.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
