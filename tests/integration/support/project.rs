use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

/// A `Project` is a temporary folder to run the binary in.
pub struct Project(tempfile::TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Returns a project with a copy of the files in a folder under `tests/fixtures`.
    pub fn copy_of(fixture: &str) -> Self {
        let (project, root) =
            (Self::new(), PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture));
        let entries = ignore::WalkBuilder::new(&root).standard_filters(false).build().map(Result::unwrap);
        for entry in entries.filter(|entry| entry.path().is_file()) {
            project.write(
                entry.path().strip_prefix(&root).unwrap().to_str().unwrap(),
                std::fs::read(entry.path()).unwrap(),
            );
        }
        project
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Replaces a file in one step, so that a server never sees the file empty.
    pub fn replace(&self, name: &str, contents: &str) {
        self.write("draft", contents);
        std::fs::rename(self.path("draft"), self.path(name)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn git(&self, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"])
            .args(arguments);
        let output = git
            .current_dir(self.0.path())
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE")
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Makes the folder a repository if it is none, and commits everything.
    pub fn commit(&self) {
        for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Change"]] {
            self.git(arguments);
        }
    }

    pub fn committed(self) -> Self {
        self.commit();
        self
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.pipe(arguments, "")
    }

    /// Runs the binary, and returns its output as bytes, which need not be UTF-8.
    pub fn output(&self, arguments: &[&str]) -> Output {
        Command::new(super::BINARY).args(arguments).current_dir(self.0.path()).output().unwrap()
    }

    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Run {
        self.start(folder, arguments, "")
    }

    pub fn pipe(&self, arguments: &[&str], input: &str) -> Run {
        self.start("", arguments, input)
    }

    fn start(&self, folder: &str, arguments: &[&str], input: &str) -> Run {
        let mut command = Command::new(super::BINARY);
        command.args(arguments).current_dir(self.path(folder)).env_remove("CLICOLOR_FORCE");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The binary may exit before it reads its input.
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Run { code: output.status.code().expect("killed by a signal"), stdout, stderr }
    }

    /// Returns each finding of `check` as `path:line:column rule`.
    pub fn findings(&self, arguments: &[&str]) -> Vec<String> {
        self.run(&[&["check", "--format", "json"], arguments].concat()).findings()
    }
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}{}", self.stdout, self.stderr))
    }

    pub fn findings(&self) -> Vec<String> {
        let describe =
            |d: &Value| format!("{}:{}:{} {}", d["path"], d["line"], d["column"], d["rule"]).replace('"', "");
        self.json()["diagnostics"].as_array().unwrap().iter().map(describe).collect()
    }
}
