use std::sync::Arc;

use crate::analysis::Proviso;
use crate::ide::{Diagnostic, File, ProjectView, SyntaxErrors};
use crate::text::Encoding;

/// `Loaded` is the result of reading an input.
pub enum Loaded {
    Text(LoadedText),
    /// The text cannot be had, for this reason. The file is empty, and stands in for the real one.
    Undecodable(File, String),
    /// No reader could find an item in the text.
    Irrelevant,
    Binary,
}

pub struct LoadedText {
    pub file: File,
    pub bytes: Arc<Vec<u8>>,
    pub encoding: Encoding,
    /// This error says why the file could not be compared with git.
    pub base_error: Option<String>,
}

impl Loaded {
    /// Returns the file with its diagnostics, those of syntax errors among them.
    pub fn diagnostics(&self) -> Option<(&File, Vec<Diagnostic>)> {
        match self {
            Self::Text(LoadedText { file, .. }) => Some((file, file.diagnostics(SyntaxErrors::Report))),
            Self::Undecodable(file, reason) => Some((file, file.unreadable(reason).into_iter().collect())),
            Self::Irrelevant | Self::Binary => None,
        }
    }

    /// Returns whether only the project can tell that one of the file's ignore comments is unused.
    pub(super) fn ignores_project_rule(&self) -> bool {
        matches!(self, Self::Text(LoadedText { file, .. }) if file.ignores_project_rule())
    }

    pub(super) fn provisos(&self) -> Vec<Proviso> {
        if let Self::Text(LoadedText { file, .. }) = self { file.provisos() } else { Vec::new() }
    }

    pub(super) fn set_project_view(&mut self, view: ProjectView) {
        if let Self::Text(LoadedText { file, .. }) = self {
            file.set_project_view(view);
        }
    }
}
