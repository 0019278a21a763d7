//! Tests use these small text fixtures. `«…»` marks the range of a diagnostic, and `‸` the cursor.

mod project;

use std::path::Path;
use std::sync::Arc;

use crate::analysis::{Context, Language, OperationWait, ScheduleEntry, Severity};
use crate::ide::{Action, Completion, Diagnostic, File, SyntaxErrors, Trigger};
use crate::project::DeploymentKind;
use crate::source::{FileId, Sources};
use crate::text::{Span, apply_edits};
use crate::workspace::{Settings, Workspace};
pub use project::{Repository, project_finds, rules_in_project};

#[derive(Clone)]
pub struct Fixture {
    name: String,
    marked: String,
    config: String,
    committed: Option<String>,
    siblings: Vec<(String, String)>,
    /// The search of the workspace finds what this folder holds.
    workspace: Option<Arc<tempfile::TempDir>>,
    /// The frame is the text before a test's lines, their indentation, and the text after them.
    frame: (String, &'static str, String),
}

/// Returns a manifest of the given kind with these lines after its `kind`.
pub fn manifest(kind: &str, rest: &str) -> Fixture {
    Fixture::framed("a.yaml", (header(kind), "", String::new()), rest)
}

/// Returns a named manifest of the given kind with these lines as its annotations.
pub fn annotated(kind: &str, lines: &str) -> Fixture {
    let before = format!("{}metadata:\n  name: a\n  annotations:\n    ", header(kind));
    Fixture::framed("a.yaml", (before, "    ", "\nspec: {}\n".to_owned()), lines)
}

pub fn wait_for(kind: &str, value: &str) -> Fixture {
    annotated(kind, &format!("pulumi.com/waitFor: \"{value}\""))
}

/// Returns a Terraform resource with these lines as its body.
pub fn resource(type_name: &str, lines: &str) -> Fixture {
    Fixture::framed(
        "a.tf",
        (format!("resource \"{type_name}\" \"a\" {{\n  "), "  ", "\n}\n".to_owned()),
        lines,
    )
}

pub fn db_instance(lines: &str) -> Fixture {
    resource("aws_db_instance", lines)
}

fn header(kind: &str) -> String {
    let api_version = match kind {
        "Deployment" | "StatefulSet" | "DaemonSet" => "apps/v1",
        "Job" | "CronJob" => "batch/v1",
        "Instance" => "rds.aws.upbound.io/v1beta3",
        "Widget" => "example.com/v1",
        "CustomResourceDefinition" => "apiextensions.k8s.io/v1",
        _ => "v1",
    };
    format!("apiVersion: {api_version}\nkind: {kind}\n")
}

impl Fixture {
    /// Returns each resource that Pulumi would deploy from this file, with its waits.
    pub fn waits(&self) -> Vec<(ScheduleEntry, [OperationWait; 3])> {
        let entries =
            self.file().schedule_alone(DeploymentKind::PulumiProject).into_iter().flat_map(|all| all.entries);
        entries.filter_map(|mut entry| entry.waits.take().map(|waits| (entry, waits))).collect()
    }

    pub fn named(name: &str, text: &str) -> Self {
        Self::framed(name, Default::default(), text)
    }

    pub fn framed(name: &str, frame: (String, &'static str, String), text: &str) -> Self {
        let mut fixture = Self {
            name: name.to_owned(),
            marked: String::new(),
            config: String::new(),
            committed: None,
            siblings: Vec::new(),
            workspace: None,
            frame,
        };
        fixture.marked = fixture.in_frame(text);
        fixture
    }

    fn in_frame(&self, text: &str) -> String {
        let (before, indent, after) = &self.frame;
        format!("{before}{}{after}", text.replace('\n', &format!("\n{indent}")))
    }

    pub fn config(mut self, toml: &str) -> Self {
        self.config = format!("{}\n{toml}", self.config);
        self
    }

    /// Sets the text that git has for the file.
    pub fn was(self, text: &str) -> Self {
        Self { committed: Some(self.in_frame(text)), ..self }
    }

    /// Adds another file to the same project.
    pub fn beside(mut self, name: &str, text: &str) -> Self {
        self.siblings.push((name.to_owned(), text.to_owned()));
        self
    }

    /// Gives the fixture a workspace with one manifest.
    pub fn in_workspace_with(self, text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("other.yaml"), text).unwrap();
        Self { workspace: Some(Arc::new(folder)), ..self }
    }

    pub fn locked(self, provider: &str, version: &str) -> Self {
        let lock = format!("provider \"hashicorp/{provider}\" {{\n  version = \"{version}\"\n}}");
        self.beside(".terraform.lock.hcl", &lock)
    }

    pub fn provider(self, version: &str) -> Self {
        self.config(&format!("versions.pulumi-kubernetes = '{version}'"))
    }

    pub fn file(&self) -> File {
        let sources = Sources::default();
        for (name, text) in &self.siblings {
            sources.open_buffer(Path::new(name), text.as_str().into());
        }
        if self.name.starts_with("templates/") {
            sources.open_buffer(Path::new("Chart.yaml"), "".into());
        }
        let path = Path::new(&self.name);
        let mut context = Context::new(FileId::new(path), Language::of_path(path).unwrap(), sources);
        let settings = Settings::from_file(&self.config, Path::new(""));
        assert_eq!(settings.errors, [""; 0]);
        settings.apply_to(&mut context);
        if let Some(folder) = &self.workspace {
            let (mut workspace, file) = (Workspace::for_one_run(), FileId::new(&folder.path().join(path)));
            workspace.set_starting_folders(Vec::new(), file.folder().to_owned());
            context.index = workspace.context(&Sources::default(), &file, context.language).index;
        }
        let base = Sources::default();
        for (name, text) in self
            .committed
            .iter()
            .map(|text| (&self.name, text))
            .chain(self.siblings.iter().map(|(name, text)| (name, text)))
        {
            base.open_buffer(Path::new(name), text.as_str().into());
        }
        let base = self.committed.is_some().then_some(base);
        context.history = Some(Arc::new(move |_, _| base.clone()));
        File::new(self.marked.replace(['«', '»', '‸'], ""), context.clone(), context.base())
    }

    pub fn cursor(&self) -> usize {
        self.marked.replace(['«', '»'], "").find('‸').expect("the fixture has no cursor")
    }

    pub fn example_rules(&self) -> Vec<&'static str> {
        self.file().diagnostics(SyntaxErrors::Report).iter().map(|found| found.finding.rule.id).collect()
    }

    #[track_caller]
    pub fn is_clean(&self) {
        let diagnostics = self.file().diagnostics(SyntaxErrors::Report);
        assert_eq!(
            diagnostics.iter().map(|found| &found.finding.message).collect::<Vec<_>>(),
            [""; 0],
            "{}",
            self.marked
        );
    }

    /// Asserts that exactly the marked ranges get a diagnostic, all of `rule`, and that every fix clears its
    /// diagnostic.
    #[track_caller]
    pub fn finds(&self, rule: &str) -> FirstFinding {
        self.finds_with(rule, SyntaxErrors::Report)
    }

    /// Asserts what [`Self::finds`] does, but leaves out syntax errors, as an editor does.
    #[track_caller]
    pub fn finds_in_editor(&self, rule: &str) -> FirstFinding {
        self.finds_with(rule, SyntaxErrors::Leave)
    }

    #[track_caller]
    fn finds_with(&self, rule: &str, syntax_errors: SyntaxErrors) -> FirstFinding {
        let file = self.file();
        let diagnostics = file.diagnostics(syntax_errors);
        let mut remarked = file.text().to_owned();
        for found in diagnostics.iter().rev() {
            remarked.insert(found.span.end, '»');
            remarked.insert(found.span.start, '«');
        }
        let messages: Vec<_> =
            diagnostics.iter().map(|found| (found.finding.rule.id, &found.finding.message)).collect();
        assert_eq!(remarked, self.marked, "{messages:#?}");
        assert!(!messages.is_empty() && messages.iter().all(|(id, _)| *id == rule), "{messages:#?}");
        let mut fixes = Vec::new();
        for (index, found) in diagnostics.iter().enumerate() {
            assert_eq!(file.disproven_fixes(found), [""; 0], "in\n{remarked}");
            for (fix, edits) in file.proven_fixes(std::slice::from_ref(found)).concat() {
                let fixed = file.with_text(apply_edits(file.text(), &edits).unwrap());
                let remaining =
                    fixed.diagnostics(syntax_errors).into_iter().map(|other| other.finding.rule.id);
                assert!(remaining.clone().all(|id| id != "unreadable-file"), "{}", fixed.text());
                assert!(remaining.filter(|id| *id == rule).count() < diagnostics.len(), "{}", fixed.text());
                fixes.extend((index == 0).then(|| (fix.title.clone(), fix.is_safe, fixed.text().to_owned())));
            }
        }
        for fix in diagnostics[0].finding.fixes.iter().filter(|fix| fix.migration.is_some()) {
            let edits = file.proven_migration(&diagnostics[0], fix).expect("a migration is disproven");
            let own = edits
                .iter()
                .filter(|edit| edit.file == file.context().file)
                .flat_map(|edit| edit.edits.clone());
            fixes.push((
                fix.title.clone(),
                fix.is_safe,
                apply_edits(file.text(), &Vec::from_iter(own)).unwrap(),
            ));
        }
        FirstFinding { fixture: self.clone(), first: diagnostics[0].clone(), fixes }
    }

    /// Returns the text that the first diagnostic's related information points at.
    #[track_caller]
    pub fn related(&self) -> String {
        let file = self.file();
        let (place, _) = file.related(&file.diagnostics(SyntaxErrors::Report)[0]).remove(0);
        let text = file.context().sources.read(place.file.path()).unwrap_or(file.text().into());
        text[place.span].to_owned()
    }

    /// Returns the edited text of each other file that an action at the cursor changes.
    pub fn edited_elsewhere(&self) -> Vec<String> {
        let file = self.file();
        let edits = self
            .actions()
            .into_iter()
            .flat_map(|action| action.edits)
            .filter(|edit| edit.file != file.context().file);
        edits
            .map(|edit| {
                apply_edits(&file.context().sources.read(edit.file.path()).unwrap(), &edit.edits).unwrap()
            })
            .collect()
    }

    fn completions(&self) -> Vec<Completion> {
        self.file().completions(self.cursor(), Trigger::Request).items
    }

    /// Returns the labels of the suggestions that open by themselves, after the character before the cursor is typed.
    pub fn labels_while_typing(&self) -> Vec<String> {
        let list = self.file().completions(self.cursor(), Trigger::Typing);
        list.items.into_iter().map(|completion| completion.label).collect()
    }

    /// Asserts that nothing is suggested, and that the editor is told to keep its own words away.
    #[track_caller]
    pub fn is_finished(&self) {
        let list = self.file().completions(self.cursor(), Trigger::Request);
        assert!(list.items.is_empty() && list.is_incomplete, "{:?} in\n{}", self.labels(), self.marked);
    }

    /// Returns the labels of the inlay hints.
    pub fn hints(&self) -> Vec<String> {
        let file = self.file();
        file.inlay_hints(Span::of(file.text()), None).into_iter().map(|hint| hint.label).collect()
    }

    pub fn labels(&self) -> Vec<String> {
        self.completions().into_iter().map(|completion| completion.label).collect()
    }

    #[track_caller]
    pub fn completion(&self, label: &str) -> Completion {
        let found = self.completions().into_iter().find(|completion| completion.label == label);
        found.unwrap_or_else(|| panic!("no `{label}` among {:?} in\n{}", self.labels(), self.marked))
    }

    #[track_caller]
    pub fn completes(&self, label: &str, after: &str) {
        let (completion, file) = (self.completion(label), self.file());
        let mut completed = completion.edit.applied_to(file.text());
        if after.contains('‸') {
            completed.insert(
                completion.edit.span.start + completion.cursor.unwrap_or(completion.edit.text.len()),
                '‸',
            );
        }
        assert_eq!(completed, self.in_frame(after));
        let mut filter = completion.filter.chars();
        let typed = &file.text()[completion.edit.span.start..self.cursor()];
        assert!(
            typed.chars().all(|c| filter.any(|f| f.eq_ignore_ascii_case(&c))),
            "an editor would hide `{}`",
            completion.filter
        );
    }

    #[track_caller]
    pub fn hover(&self) -> String {
        self.file().hover(self.cursor()).expect("no hover").markdown
    }

    #[track_caller]
    pub fn hover_says(&self, text: &str) {
        let markdown = self.hover();
        assert!(markdown.contains(text), "{markdown}");
    }

    #[track_caller]
    pub fn has_no_hover(&self) {
        assert!(self.file().hover(self.cursor()).is_none());
    }

    pub fn actions(&self) -> Vec<Action> {
        let file = self.file();
        file.quick_fixes(Span::at(self.cursor()))
            .into_iter()
            .chain(file.insertions(self.cursor(), false))
            .collect()
    }

    #[track_caller]
    pub fn acts(&self, title: &str, after: &str) {
        let actions = self.actions();
        let action = actions.iter().find(|action| action.title.starts_with(title));
        let action = action.unwrap_or_else(|| panic!("no `{title}` in\n{}", self.marked));
        assert_eq!(apply_edits(self.file().text(), &action.edits[0].edits).unwrap(), self.in_frame(after));
    }

    #[track_caller]
    pub fn lacks_action(&self, title: &str) {
        assert!(!self.actions().iter().any(|action| action.title.starts_with(title)), "{}", self.marked);
    }
}

/// `FirstFinding` makes assertions about the first diagnostic of a fixture.
#[derive(Clone)]
pub struct FirstFinding {
    fixture: Fixture,
    first: Diagnostic,
    /// Each entry holds a fix's title, whether the fix is safe, and the text that it leaves.
    fixes: Vec<(String, bool, String)>,
}

impl FirstFinding {
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.first.finding.message.contains(text), "{}", self.first.finding.message);
        self
    }

    #[track_caller]
    pub fn does_not_say(self, text: &str) -> Self {
        assert!(!self.first.finding.message.contains(text), "{}", self.first.finding.message);
        self
    }

    #[track_caller]
    pub fn at(self, severity: Severity) -> Self {
        assert_eq!(self.first.severity, severity);
        self
    }

    pub fn with_fix(&self, title: &str) -> Self {
        Self {
            fixes: self.fixes.iter().filter(|fix| fix.0.starts_with(title)).cloned().collect(),
            ..self.clone()
        }
    }

    pub fn fixed_text(&self) -> &str {
        &self.fixes[0].2
    }

    #[track_caller]
    pub fn has_no_fix(&self) {
        assert_eq!(self.fixes, []);
    }

    #[track_caller]
    pub fn becomes(&self, after: &str) {
        self.first_fix_is(false, after);
    }

    #[track_caller]
    pub fn safely_becomes(&self, after: &str) {
        self.first_fix_is(true, after);
    }

    #[track_caller]
    fn first_fix_is(&self, is_safe: bool, after: &str) {
        let fix = self.fixes.first().unwrap_or_else(|| panic!("no fix in\n{}", self.fixture.marked));
        assert_eq!((fix.1, &fix.2), (is_safe, &self.fixture.in_frame(after)));
    }
}

pub fn bare_context() -> Context {
    Context::new(FileId::new(Path::new("a.yaml")), Language::Yaml, Sources::default())
}

/// Returns a `proptest` configuration that tries the same cases in every run, and keeps no file of past failures.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// Checks that a generated file is current. `UPDATE_GENERATED=1` writes it instead.
#[track_caller]
pub fn assert_generated(path: &str, contents: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&file, contents).unwrap();
    }
    let current = std::fs::read_to_string(file).unwrap_or_default();
    assert!(current == contents, "{path} is out of date; run `UPDATE_GENERATED=1 cargo test --lib`");
}

pub fn verdicts(file: &str) -> Vec<serde_json::Value> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/verdicts").join(file);
    let rows = std::fs::read_to_string(path).unwrap();
    rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}
