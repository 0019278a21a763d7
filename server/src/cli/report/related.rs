//! The other places that a finding rests on.

use std::sync::Arc;

use serde::Serialize;

use super::excerpt::Excerpt;
use super::place::{FileName, Range};
use crate::analysis::{Context, Language};
use crate::engine::Names;
use crate::ide::{Diagnostic, File};
use crate::source::{FileSpan, Sources};
use crate::text::{ColumnUnit, Span};
use crate::workspace::Workspace;

#[derive(Serialize)]
pub struct Related {
    /// The path is given only if the place is in another file than the finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<FileName>,
    #[serde(flatten)]
    pub range: Range,
    pub message: String,
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
}

impl Related {
    pub fn all(
        file: &File,
        diagnostic: &Diagnostic,
        workspace: &Workspace,
        names: &Names,
        with_excerpts: bool,
    ) -> Vec<Self> {
        let sources = &file.context().sources;
        let report = |(place, message): (FileSpan, &str)| {
            let is_elsewhere = place.file != file.context().file;
            let excerpt = match (with_excerpts, is_elsewhere) {
                (false, _) => None,
                (true, false) => Excerpt::new(file.text(), place.span, file.hidden()),
                (true, true) => excerpt_of_another_file(&place, workspace, sources),
            };
            Some(Self {
                path: is_elsewhere.then(|| FileName::new(&place.file, names, sources)),
                range: Range::between(file.positions(&place, ColumnUnit::Character)?),
                message: message.to_owned(),
                excerpt,
            })
        };
        file.related(diagnostic).into_iter().filter_map(report).collect()
    }
}

/// A file's text, and the spans of it that no output may print.
struct MaskedText {
    text: Arc<str>,
    hidden: Vec<Span>,
}

/// The file is masked as if it were checked itself. A file of an unknown language cannot be masked, and is not shown.
fn excerpt_of_another_file(place: &FileSpan, workspace: &Workspace, sources: &Sources) -> Option<Excerpt> {
    let path = place.file.path();
    let mask = |sources: &Sources| {
        let context = workspace.context(sources, &place.file, Language::of_path(path)?);
        let file = File::new(sources.read(path).ok()?, Context { skips_migrations: true, ..context }, None);
        let hidden = file.hidden().to_vec();
        Some(MaskedText { text: file.shared_text().clone(), hidden })
    };
    let masked = sources.derived(path, mask);
    let MaskedText { text, hidden } = Option::as_ref(&masked)?;
    Excerpt::new(text, place.span, hidden)
}
