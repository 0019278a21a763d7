use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use crate::text::{Span, TextEdit};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileId(Arc<Path>);

impl FileId {
    pub fn new(path: &Path) -> Self {
        Self(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn folder(&self) -> &Path {
        self.0.parent().unwrap_or(&self.0)
    }

    pub fn name(&self) -> Cow<'_, str> {
        self.0.file_name().unwrap_or_default().to_string_lossy()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileSpan {
    pub file: FileId,
    pub span: Span,
}

/// A `FileEdit` holds the edits of one file, all made against the same text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEdit {
    pub file: FileId,
    pub edits: Vec<TextEdit>,
}
