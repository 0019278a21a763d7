//! These fixtures are folders of files that the whole engine checks, alone or against a commit.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use crate::analysis::Severity;
use crate::engine::{Engine, Input, Loaded};
use crate::ide::FixScope;
use crate::source::FileId;
use crate::text::Span;
use crate::workspace::Workspace;

type Files = Vec<(String, String)>;

#[derive(Debug, Clone)]
struct Found {
    file: usize,
    span: Span,
    rule: &'static str,
    /// The message is followed by a line for each label.
    said: String,
    /// This is the file's text after all its fixes, if it has any.
    fixed: Option<String>,
}

fn owned(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect()
}

fn write(folder: &Path, files: &Files) -> Vec<FileId> {
    let write_one = |(name, text): &(String, String)| {
        let file = FileId::new(&folder.join(name));
        std::fs::create_dir_all(file.folder()).unwrap();
        std::fs::write(file.path(), text.replace(['«', '»'], "")).unwrap();
        file
    };
    files.iter().map(write_one).collect()
}

fn commit(folder: &Path, files: &Files) {
    let written = write(folder, files);
    for arguments in [&["init"][..], &["add", "."], &["commit", "--no-gpg-sign", "--message", "Base"]] {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(arguments)
            .current_dir(folder);
        assert!(git.output().unwrap().status.success());
    }
    for file in HashSet::<FileId>::from_iter(written) {
        std::fs::remove_file(file.path()).unwrap();
    }
}

fn findings(files: &Files, committed: Option<&Files>) -> Vec<Found> {
    let (folder, mut workspace) = (tempfile::tempdir().unwrap(), Workspace::for_one_run());
    if let Some(committed) = committed {
        commit(folder.path(), committed);
        workspace.compare_with("HEAD");
    }
    let written = write(folder.path(), files);
    let inputs: Vec<_> =
        written.iter().filter_map(Input::unnamed).map(|input| Input { is_named: true, ..input }).collect();
    let report = |input: &Input, loaded: Loaded, _: &_| {
        let Some((file, diagnostics)) = loaded.diagnostics() else { return Ok(Vec::new()) };
        let fixed =
            file.fix_all(FixScope::Unsafe(Severity::Warning)).map(|(fixed, _)| fixed.text().to_owned());
        let each = diagnostics.iter().map(|found| Found {
            file: written.iter().position(|file| *file == input.file).unwrap(),
            span: found.span,
            rule: found.finding.rule.id,
            said: file
                .related(found)
                .iter()
                .fold(found.finding.message.clone(), |all, (_, label)| all + "\n" + label),
            fixed: fixed.clone(),
        });
        Ok(each.collect())
    };
    Engine::new(&workspace).check(&inputs, &Default::default(), report).unwrap().results.concat()
}

#[track_caller]
fn marked_findings(rule: &str, marked: &Files, committed: Option<&Files>) -> Vec<Found> {
    let found = findings(marked, committed);
    let mut texts: Vec<_> = marked.iter().map(|(_, text)| text.replace(['«', '»'], "")).collect();
    for Found { file, span, .. } in found.iter().rev() {
        texts[*file].insert(span.end, '»');
        texts[*file].insert(span.start, '«');
    }
    for (remarked, (_, expected)) in texts.iter().zip(marked) {
        assert_eq!(remarked, expected, "{found:#?}");
    }
    assert!(found.iter().all(|one| one.rule == rule), "{found:#?}");
    found
}

/// Returns the rule of each finding in a folder of files, given by their names and texts. Git has the same files, but
/// with the `earlier` texts.
pub fn rules_in_project(files: &[(&str, &str)], earlier: &[(&str, &str)]) -> Vec<&'static str> {
    let committed = (!earlier.is_empty()).then(|| owned(&[files, earlier].concat()));
    findings(&owned(files), committed.as_ref()).into_iter().map(|found| found.rule).collect()
}

/// Asserts that exactly the marked ranges of a folder's files get a finding, all of `rule`. Returns their messages and
/// labels, one to a line.
#[track_caller]
pub fn project_finds(rule: &str, marked: &[(&str, &str)]) -> String {
    marked_findings(rule, &owned(marked), None).into_iter().map(|found| found.said + "\n").collect()
}

/// A repository has one commit, and the edits that were made since.
#[derive(Clone)]
pub struct Repository {
    committed: Files,
    current: Files,
}

/// `EditFinding` makes assertions about the first finding of an edit.
pub struct EditFinding(Found);

impl Repository {
    pub fn of(files: &[(&str, &str)]) -> Self {
        Self { committed: owned(files), current: owned(files) }
    }

    /// Replaces `old` with `new` in each file, in git too.
    #[track_caller]
    pub fn with(&self, old: &str, new: &str) -> Self {
        Self { committed: replaced(&self.committed, old, new), current: replaced(&self.current, old, new) }
    }

    /// Replaces `old` with `new`, which may have marks, in each file.
    #[track_caller]
    pub fn edit(&self, old: &str, new: &str) -> Self {
        Self { current: replaced(&self.current, old, new), ..self.clone() }
    }

    pub fn add(&self, name: &str, text: &str) -> Self {
        Self { current: [self.current.clone(), owned(&[(name, text)])].concat(), ..self.clone() }
    }

    pub fn rename(&self, old: &str, new: &str) -> Self {
        let renamed = |(name, text): &(String, String)| (name.replace(old, new), text.clone());
        Self { current: self.current.iter().map(renamed).collect(), ..self.clone() }
    }

    #[track_caller]
    pub fn finds(&self, rule: &str) -> EditFinding {
        EditFinding(
            marked_findings(rule, &self.current, Some(&self.committed))
                .into_iter()
                .next()
                .expect("nothing is marked"),
        )
    }

    /// Asserts that there is no finding, whatever is marked.
    #[track_caller]
    pub fn is_silent(&self) {
        let found = findings(&self.current, Some(&self.committed));
        assert!(found.is_empty(), "{found:#?} in {:#?}", self.current);
    }
}

#[track_caller]
fn replaced(files: &Files, old: &str, new: &str) -> Files {
    assert!(files.iter().any(|(_, text)| text.contains(old)), "no file has `{old}`");
    files.iter().map(|(name, text)| (name.clone(), text.replace(old, new))).collect()
}

impl EditFinding {
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.0.said.contains(text), "{}", self.0.said);
        self
    }

    #[track_caller]
    pub fn fix_writes(self, text: &str) -> Self {
        assert!(self.0.fixed.as_ref().is_some_and(|fixed| fixed.contains(text)), "{:#?}", self.0);
        self
    }

    #[track_caller]
    pub fn has_no_fix(self) {
        assert_eq!(self.0.fixed, None);
    }
}
