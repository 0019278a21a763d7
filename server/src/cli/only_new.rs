//! `--only-new`: checks the base revision too, and finds which of today's findings it already had.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};

use super::check_file::may_hold_items;
use super::inputs::{Contents, Input, Inputs};
use super::pairing::{self, Sighting};
use crate::analysis::{Language, OldFindings};
use crate::ide::{File, SyntaxErrors};
use crate::source::{FileId, Past, repository};
use crate::text::decode;
use crate::workspace::Workspace;

#[derive(Default)]
pub struct Comparison {
    pub old: OldFindings,
    /// The files that have no new finding.
    pub settled: HashSet<FileId>,
}

/// `config` is the file that `--config` names.
pub fn compare(
    inputs: &mut Inputs,
    workspace: &Workspace,
    revision: &str,
    config: Option<&Path>,
) -> Result<Comparison> {
    let past = read_past(inputs, workspace, revision).context("--only-new")?;
    let found =
        inputs.each(|input| Ok((input.file.clone(), sightings(input, &input.bytes()?, workspace))))?;
    let with_findings: HashSet<_> =
        found.iter().filter(|(_, found)| !found.is_empty()).map(|(file, _)| file).collect();
    if with_findings.is_empty() {
        return Ok(Comparison {
            settled: found.into_iter().map(|(file, _)| file).collect(),
            ..Default::default()
        });
    }

    let earlier = workspace.over(past.sources(), config);
    let mut old_inputs = old_inputs(inputs, &with_findings, &past, &earlier);
    let old_bytes = |input: &Input| match past.old_contents(input.file.path()) {
        Some(bytes) => Ok(bytes.to_vec()),
        None => input.bytes(),
    };
    let before = old_inputs.each(|input| Ok(sightings(input, &old_bytes(input)?, &earlier)))?;
    inputs.errors.extend(old_inputs.errors.iter().map(|error| format!("at {revision}, {error}")));

    let languages: HashMap<_, _> =
        inputs.files.iter().chain(&old_inputs.files).map(|input| (&input.file, input.language)).collect();
    let by_file: HashMap<_, _> = inputs.files.iter().map(|input| (&input.file, input)).collect();
    let owners_now = |file: &FileId| match by_file.get(file) {
        Some(input) => owners(file, &input.bytes().unwrap_or_default(), &languages, workspace),
        None => match std::fs::read(file.path()) {
            // It is not checked, so a finding that has no owner may still be there.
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
    let new = pairing::unpaired(&now, pairing::distinct(before.iter().flatten()), owners_now, owners_before);

    let new: HashSet<_> = new.into_iter().map(Sighting::place).collect();
    let mut comparison = Comparison::default();
    for one in now {
        comparison.old.note(&one.file, &one.signature, !new.contains(&one.place()));
    }
    let settled = found.iter().filter(|(_, found)| !found.iter().any(|one| new.contains(&one.place())));
    comparison.settled.extend(settled.map(|(file, _)| file.clone()));
    Ok(comparison)
}

fn read_past(inputs: &Inputs, workspace: &Workspace, revision: &str) -> Result<Past> {
    let mut roots = BTreeSet::new();
    for input in &inputs.files {
        let root = repository(input.file.folder(), workspace.sources());
        roots.insert(root.with_context(|| format!("{} is not in a git repository", input.name))?);
    }
    let mut past = Past::default();
    for root in roots {
        past.read(root, revision)?;
    }
    Ok(past)
}

/// The files that have findings now, and all that have changed or gone, since a finding may have moved from there.
fn old_inputs(inputs: &Inputs, with_findings: &HashSet<&FileId>, past: &Past, earlier: &Workspace) -> Inputs {
    let mut languages = HashMap::new();
    for path in past.changed_files() {
        let first_line = || {
            let bytes = past.old_contents(path).filter(|_| path.extension().is_none())?;
            Language::of_first_line(decode(&bytes[..bytes.len().min(128)]).text.lines().next()?)
        };
        languages.extend(Language::of_path(path).or_else(first_line).map(|found| (FileId::new(path), found)));
    }
    for input in &inputs.files {
        if with_findings.contains(&input.file) && past.has(input.file.path()) {
            languages.entry(input.file.clone()).or_insert(input.language);
        }
    }
    let files = languages.into_iter().filter(|(file, _)| !earlier.is_excluded(earlier.sources(), file)).map(
        |(file, language)| Input { name: file.path().display().to_string(), file, language, is_stdin: false },
    );
    Inputs { files: files.collect(), ..Inputs::default() }
}

fn sightings(input: &Input, bytes: &[u8], workspace: &Workspace) -> Vec<Sighting> {
    let sources = workspace.sources();
    let committed = workspace.committed(sources, &input.file).unwrap_or_default();
    let open = |text: String| {
        File::new(text, workspace.context(sources, &input.file, input.language), committed.clone())
    };
    let is_relevant = |text: &str| may_hold_items(input, text, sources);
    let (file, diagnostics) = match Contents::of(bytes, is_relevant) {
        Contents::Text(text, _) => {
            let file = open(text);
            let diagnostics = file.diagnostics(SyntaxErrors::Report);
            (file, diagnostics)
        }
        Contents::Undecodable(reason) => {
            let file = open(String::new());
            let diagnostics = file.unreadable(&reason).into_iter().collect();
            (file, diagnostics)
        }
        Contents::Irrelevant | Contents::Binary => return Vec::new(),
    };
    let selected = diagnostics.iter().filter(|diagnostic| diagnostic.is_selected);
    selected.map(|diagnostic| file.at_home(diagnostic, Sighting::new)).collect()
}

fn owners(
    file: &FileId,
    bytes: &[u8],
    languages: &HashMap<&FileId, Language>,
    workspace: &Workspace,
) -> HashSet<String> {
    let language = languages.get(file).copied().or_else(|| Language::of_path(file.path()));
    let (Some(language), Contents::Text(text, _)) = (language, Contents::of(bytes, |_| true)) else {
        return HashSet::new();
    };
    File::new(text, workspace.context(workspace.sources(), file, language), None).owners()
}
