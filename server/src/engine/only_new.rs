//! For `--only-new`, this module checks the base revision too, and finds which of today's findings it already had.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::inputs::{Input, InputContents, Inputs};
use super::pairing::{self, Occurrence};
use super::{Engine, Loaded, Project, RunControl, RunResult};
use crate::analysis::{Language, OldFindings};
use crate::ide::File;
use crate::source::{FileId, Revision, Sources, repository, required_revision};
use crate::text::code;
use crate::workspace::Workspace;

/// Returns which of the inputs' findings `revision` already had. `config` is the file that `--config` names.
pub fn compare(
    inputs: &mut Inputs,
    workspace: &Workspace,
    revision: &str,
    config: Option<&Path>,
    run: &RunControl,
) -> Result<OldFindings> {
    let past = Past::read(inputs, workspace, revision).context("--only-new")?;
    let RunResult { results: found, errors, .. } =
        Engine::new(workspace).check(&inputs.files, run, occurrences)?;
    inputs.errors.extend(errors);
    let with_findings: Vec<_> =
        found.iter().filter(|(_, found)| !found.is_empty()).map(|(input, _)| input).collect();
    if with_findings.is_empty() {
        return Ok(OldFindings::default());
    }

    let earlier = workspace.over(Sources::of_revisions(past.revisions.clone()), config);
    let old_inputs = old_inputs(&with_findings, &past, &earlier);
    let RunResult { results: before, errors, .. } =
        Engine::new(&earlier).check(&old_inputs, run, occurrences)?;
    inputs.errors.extend(errors.iter().map(|error| format!("at {revision}, {error}")));

    let languages: HashMap<_, _> =
        inputs.files.iter().chain(&old_inputs).map(|input| (&input.file, input.language)).collect();
    let by_file: HashMap<_, _> = inputs.files.iter().map(|input| (&input.file, input)).collect();
    let owners_now = |file: &FileId| match by_file.get(file) {
        Some(input) => {
            owners(file, &input.bytes(workspace.sources()).unwrap_or_default(), &languages, workspace)
        }
        None => match std::fs::read(file.path()) {
            // The file is not checked, so a finding that has no owner may still be there.
            Ok(bytes) => {
                owners(file, &bytes, &languages, workspace).into_iter().chain([String::new()]).collect()
            }
            Err(_) => HashSet::new(),
        },
    };
    let owners_before = |file: &FileId| {
        let text = past.has(file.path()).then(|| earlier.sources().read(file.path()).ok()).flatten();
        owners(file, text.unwrap_or_default().as_bytes(), &languages, &earlier)
    };
    let now = pairing::distinct(found.iter().flat_map(|(_, found)| found));
    let before = pairing::distinct(before.iter().flat_map(|(_, found)| found));
    let new = pairing::unpaired(&now, before, owners_now, owners_before);

    let new: HashSet<_> = new.into_iter().map(Occurrence::place).collect();
    let mut old = OldFindings::default();
    for one in now {
        old.note(&one.file, &one.signature, !new.contains(&one.place()));
    }
    Ok(old)
}

/// `Past` holds the base revision of each repository that has an input.
#[derive(Default)]
struct Past {
    revisions: Vec<Arc<Revision>>,
    changed_files: Vec<PathBuf>,
}

impl Past {
    fn read(inputs: &Inputs, workspace: &Workspace, revision: &str) -> Result<Self> {
        let mut roots = BTreeSet::new();
        for input in &inputs.files {
            let root = repository(input.file.folder(), workspace.sources());
            roots.insert(root.with_context(|| format!("{} is not in a git repository", input.name))?);
        }
        let mut past = Self::default();
        for root in roots {
            let Some(opened) = required_revision(root, revision)? else { continue };
            let changed = opened.changed_files().map_err(|lacking| {
                anyhow!(
                    "the partial clone in {} lacks {lacking} of the files at {}. `git diff` with that revision fetches them",
                    root.display(),
                    code(revision)
                )
            })?;
            past.changed_files.extend(changed.into_iter().map(Path::to_owned));
            past.revisions.push(Arc::new(opened));
        }
        Ok(past)
    }

    fn has(&self, path: &Path) -> bool {
        self.revisions.iter().any(|revision| revision.has_file(path))
    }
}

/// Returns the earlier versions of the files that have findings now. It adds every changed or deleted file, since a
/// finding may have moved from there.
fn old_inputs(with_findings: &[&Input], past: &Past, earlier: &Workspace) -> Vec<Input> {
    let mut languages = HashMap::new();
    for path in &past.changed_files {
        let first_line = || {
            let read = |text: &str| Language::of_first_line(text.lines().next()?);
            path.extension().is_none().then(|| earlier.sources().look_at(path, read).ok())??
        };
        languages.extend(Language::of_path(path).or_else(first_line).map(|found| (FileId::new(path), found)));
    }
    for input in with_findings.iter().filter(|input| past.has(input.file.path())) {
        languages.entry(input.file.clone()).or_insert(input.language);
    }
    let old_input = |(file, language)| Input { is_named: true, ..Input::of_file(file, language) };
    languages
        .into_iter()
        .filter(|(file, _)| !earlier.is_excluded(earlier.sources(), file))
        .map(old_input)
        .collect()
}

/// Returns a file's findings. A mistake in an imported value counts where the value is written, whichever file shows
/// it.
fn occurrences(input: &Input, loaded: Loaded, _: &Project) -> Result<(Input, Vec<Occurrence>)> {
    let mut found = Vec::new();
    if let Some((file, diagnostics)) = loaded.diagnostics() {
        let selected = diagnostics.iter().filter(|diagnostic| diagnostic.is_selected);
        found.extend(selected.map(|diagnostic| file.at_origin(diagnostic, Occurrence::new)));
    }
    Ok((input.clone(), found))
}

fn owners(
    file: &FileId,
    bytes: &[u8],
    languages: &HashMap<&FileId, Language>,
    workspace: &Workspace,
) -> HashSet<String> {
    let language = languages.get(file).copied().or_else(|| Language::of_path(file.path()));
    let (Some(language), InputContents::Text(text, _)) = (language, InputContents::of(bytes, |_| true))
    else {
        return HashSet::new();
    };
    File::new(text, workspace.context(workspace.sources(), file, language), None).owners()
}
