//! This module leaves out of a run the findings that the base revision has too.

use std::collections::HashMap;

use crate::ide::{Diagnostic, File};
use crate::text::Span;

impl File {
    /// Calls `with` on the file and the place at which a mistake is written.
    pub fn at_origin<T>(&self, diagnostic: &Diagnostic, with: impl FnOnce(&File, &Diagnostic) -> T) -> T {
        match self.where_written(diagnostic).filter(|_| diagnostic.finding.rule.is_about_value) {
            Some((holder, there)) => with(&holder, &there),
            None => with(self, diagnostic),
        }
    }

    /// Deselects the old findings. They are known by their signatures, so they stay known after a fix has moved them.
    pub(in crate::ide) fn deselect_old(&self, diagnostics: &mut [Diagnostic]) {
        let old = &self.context().selection.old;
        if old.is_empty() {
            return;
        }
        let mut alike = HashMap::<_, Vec<(Span, &mut Diagnostic)>>::new();
        for diagnostic in diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_selected) {
            let (key, span) = self.at_origin(diagnostic, |file, there| {
                ((file.context().file.clone(), file.signature(there)), there.span)
            });
            alike.entry(key).or_default().push((span, diagnostic));
        }
        for (key, found) in alike {
            let mut places: Vec<_> = found.iter().map(|(span, _)| *span).collect();
            places.sort();
            places.dedup();
            let are_old = old.which(&key, places.len());
            for (span, diagnostic) in found {
                diagnostic.is_selected = !are_old[places.partition_point(|place| *place < span)];
            }
        }
    }
}
