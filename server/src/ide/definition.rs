//! Goes from a reference to what it names, and from a step of a wait's path to that field in the kind's definition.

use super::File;
use super::place::CursorEntry;
use crate::model::jsonpath;
use crate::source::FileSpan;
use crate::text::Span;
use crate::tools::TOOLBOX;

impl File {
    pub fn definitions(&self, offset: usize) -> Vec<FileSpan> {
        let context = self.context();
        let found = self.views_at(offset).find_map(|(view, offset)| {
            let place = CursorEntry::find(view.document, offset)?;
            if let Some(targets) = self.targets(&view, &place) {
                let named = targets
                    .into_iter()
                    .filter(|target| place.text().is_some_and(|text| target.name == **text));
                return Some(named.map(|target| target.place).collect());
            }
            let waits = TOOLBOX.waits(place.item, context);
            waits.iter().find_map(|wait| {
                let (_, _, field) = wait.field_at(offset)?;
                let path = jsonpath::parse(&field.path, Span::of(&field.path)).ok()?;
                Some(context.index.as_ref()?.declarations_of(wait.context.gvk.as_ref()?, &path))
            })
        });
        found.unwrap_or_default()
    }
}
