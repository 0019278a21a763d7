//! This module turns paths into the files that a run checks.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;

use super::Exclusions;
use crate::analysis::Language;
use crate::limits;
use crate::source::{FileId, Sources, disk};
use crate::text::{Encoding, decode};
use crate::workspace::Workspace;

#[derive(Clone)]
pub struct Input {
    /// The name is the path as the user would write it.
    pub name: String,
    pub file: FileId,
    pub language: Language,
    /// The user asked for this file's own findings, so it is also compared with git, and may be fixed.
    pub is_named: bool,
    pub is_stdin: bool,
    /// These bytes stand in for the file's own.
    pub contents: Option<Arc<Vec<u8>>>,
}

pub enum InputContents {
    Text(String, Encoding),
    /// No reader could find an item in the text.
    Irrelevant,
    /// The file is too large, or cannot be decoded. `text` is as much of it as could be made out.
    Undecodable {
        reason: String,
        text: String,
    },
    Binary,
}

/// `Inputs` holds the files to check, and the errors that came up while finding them.
#[derive(Default)]
pub struct Inputs {
    pub files: Vec<Input>,
    pub errors: BTreeSet<String>,
}

/// `Names` holds the name that the output uses for each file.
pub struct Names(HashMap<FileId, (String, bool)>);

impl Names {
    /// Returns whether the file is being checked, and can be written.
    pub fn is_input(&self, file: &FileId) -> bool {
        self.0.get(file).is_some_and(|(_, is_stdin)| !is_stdin)
    }

    pub fn is_named(&self, file: &FileId) -> bool {
        self.0.contains_key(file)
    }

    pub fn of(&self, file: &FileId) -> String {
        let from_here = || from_current_folder(file).unwrap_or_else(|| file.path().display().to_string());
        self.0.get(file).map_or_else(from_here, |(name, _)| name.clone())
    }
}

fn from_current_folder(file: &FileId) -> Option<String> {
    let inside = file.path().strip_prefix(std::env::current_dir().ok()?).ok()?;
    Some(inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Returns a file's language by its name, or else by its first line, since a script often has no extension.
pub(super) fn language_of(path: &Path) -> Option<Language> {
    let may_be_script = || path.extension().is_none() && path.is_file();
    Language::of_path(path)
        .or_else(|| Language::of_first_line(&may_be_script().then(|| disk::first_line(path).ok())??))
}

impl Inputs {
    pub fn names(&self) -> Names {
        Names(
            self.files
                .iter()
                .map(|input| (input.file.clone(), (input.name.clone(), input.is_stdin)))
                .collect(),
        )
    }

    pub fn find(
        paths: &[PathBuf],
        stdin_name: Option<&Path>,
        excluded: &Exclusions,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        let current = std::env::current_dir().context("cannot find the current folder")?;
        let default = [PathBuf::from(if stdin_name.is_some() { "-" } else { "." })];
        let named = paths.iter().filter(|path| path.is_dir()).map(|path| disk::absolute(&current, path));
        workspace.set_starting_folders(named.collect(), current.clone());
        let mut inputs = Self::default();
        for path in if paths.is_empty() { &default } else { paths } {
            if path == Path::new("-") {
                let name = stdin_name.unwrap_or(Path::new("<stdin>"));
                let language = Language::of_path(name).unwrap_or(Language::Yaml);
                inputs.files.push(Input {
                    is_stdin: true,
                    contents: Some(standard_input()?),
                    ..Input::new(name, language, &current)
                });
                continue;
            }
            match (path.metadata(), language_of(path)) {
                (Err(error), _) => {
                    inputs.errors.insert(format!("{}: {error}", path.display()));
                }
                (Ok(metadata), _) if metadata.is_dir() => {
                    inputs.add_folder(path, &current, workspace.sources())
                }
                (Ok(metadata), Some(language)) if metadata.is_file() => {
                    inputs.files.push(Input::new(path, language, &current))
                }
                _ => {
                    tracing::warn!("{}: skipped, as it is not a kind of file that is checked", path.display())
                }
            }
        }
        inputs.files.retain(|input| !excluded.has(input.file.path()));
        let mut seen = HashSet::new();
        inputs.files.retain(|input| {
            let errors = workspace.config_errors(input.file.folder());
            let is_usable = errors.is_empty();
            inputs.errors.extend(errors);
            is_usable
                && !workspace.is_excluded(workspace.sources(), &input.file)
                && (paths.len() < 2 || seen.insert(input.file.clone()))
        });
        inputs.files.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(inputs)
    }

    fn add_folder(&mut self, written: &Path, current: &Path, sources: &Sources) {
        let root = disk::absolute(current, written);
        let walk = sources.walk(&root);
        let input = |path: &PathBuf| {
            Some(Input::new(&written.join(path.strip_prefix(&root).ok()?), language_of(path)?, current))
        };
        self.files.par_extend(walk.files.par_iter().filter_map(input));
        self.errors.extend(walk.errors.iter().cloned());
    }
}

impl Input {
    fn new(path: &Path, language: Language, current: &Path) -> Self {
        let name =
            path.strip_prefix(".").unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        Self { name, is_named: true, ..Self::of_file(FileId::new(&disk::absolute(current, path)), language) }
    }

    /// Returns an input that is read for the sake of other files.
    pub fn of_file(file: FileId, language: Language) -> Self {
        let name = file.path().display().to_string();
        Self { name, file, language, is_named: false, is_stdin: false, contents: None }
    }

    /// Returns an input that is read for the sake of other files, if the file's name shows its language.
    pub fn unnamed(file: &FileId) -> Option<Self> {
        Some(Self::of_file(file.clone(), Language::of_path(file.path())?))
    }

    /// Returns the path from the current folder if the file is inside that folder, since a patch can name no other
    /// path.
    pub fn name_in_patch(&self) -> String {
        from_current_folder(&self.file).unwrap_or_else(|| self.name.clone())
    }

    /// Returns the input for a file that a deployment includes. Kustomize reads a resource of any name as YAML.
    pub(super) fn of_included(file: &FileId) -> Self {
        Self::unnamed(file).unwrap_or_else(|| Self::of_file(file.clone(), Language::Yaml))
    }

    pub fn bytes(&self, sources: &Sources) -> Result<Arc<Vec<u8>>> {
        match &self.contents {
            Some(bytes) => Ok(bytes.clone()),
            None => Ok(Arc::new(sources.read_bytes(self.file.path())?)),
        }
    }
}

/// Standard input can be read only once, and a command may look for its inputs twice.
fn standard_input() -> Result<Arc<Vec<u8>>> {
    static BYTES: OnceLock<Arc<Vec<u8>>> = OnceLock::new();
    let mut bytes = Vec::new();
    if BYTES.get().is_none() {
        std::io::stdin().read_to_end(&mut bytes).context("<stdin>")?;
    }
    Ok(BYTES.get_or_init(|| Arc::new(bytes)).clone())
}

impl InputContents {
    pub fn of(bytes: &[u8], is_relevant: impl Fn(&str) -> bool) -> Self {
        let decoded = decode(bytes);
        let text = &*decoded.text;
        if text[..text.floor_char_boundary(8192)].contains('\0') {
            return Self::Binary;
        }
        if !is_relevant(text) {
            return Self::Irrelevant;
        }

        let whole = if bytes.len() > limits::FILE_BYTES {
            Err(anyhow!(limits::too_large()))
        } else {
            decoded.whole()
        };
        match whole {
            Ok(text) => Self::Text(text, decoded.encoding),
            Err(error) => Self::Undecodable { reason: error.to_string(), text: text.to_owned() },
        }
    }
}
