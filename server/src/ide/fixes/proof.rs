//! Proves edits before they are offered or applied, by reading the result back.

use crate::analysis::{Document, Fix, Rule, View};
use crate::ide::File;
use crate::ide::diagnostics::checked::Checked;
use crate::ide::file::FilePart;
use crate::model::{Edit, Outline};
use crate::rules::unused_ignore;
use crate::text::{Span, TextEdit, apply_edits};

/// Edits of values with their spelling as text, and the result that they must have.
#[derive(Clone)]
pub(in crate::ide) struct SpelledEdits<'a> {
    pub edits: &'a [Edit],
    /// The index of the part's view that the edits belong to.
    pub view: usize,
    /// The spans of these text edits count from the start of the file.
    pub spelled: Vec<TextEdit>,
    /// The finding that must go, and its place in the file.
    pub clears: Option<(&'static Rule, Span)>,
}

impl File {
    /// Spells a fix for the finding or the item at `user`. Returns `None` if the language cannot spell the edits, or if
    /// they would change a value that has other uses.
    pub(in crate::ide) fn change<'a>(
        &self,
        part: &FilePart,
        view: usize,
        fix: &'a Fix,
        user: Span,
        is_for_finding: bool,
    ) -> Option<SpelledEdits<'a>> {
        let edits = &fix.edits[..];
        let spelled = self.view(part, view).spell(edits)?;
        let changes_values = edits.iter().any(|edit| !matches!(edit, Edit::Text(_)));
        let is_allowed = |edit: &TextEdit| {
            let wanted = self.every_use_wants(part, edit.span, user, is_for_finding.then_some(fix));
            wanted.unwrap_or_else(|| !self.reaches_other_files(part, edit.span))
        };
        (!changes_values || spelled.iter().all(is_allowed)).then_some(SpelledEdits {
            edits,
            view,
            spelled,
            clears: None,
        })
    }

    fn reaches_other_files(&self, part: &FilePart, span: Span) -> bool {
        let document = self.document(part);
        document.reading.is_used_by_other_files(document, span.within(part.span))
    }

    /// Tells whether the edited document parses as well as before, has exactly the values that the edits describe, and
    /// has lost the findings that were fixed.
    pub(in crate::ide) fn holds(&self, part: &FilePart, changes: &[&SpelledEdits]) -> bool {
        let spelled = changes.iter().flat_map(|change| &change.spelled);
        let edits: Vec<_> =
            spelled.map(|edit| TextEdit::replace(edit.span.within(part.span), &*edit.text)).collect();
        let shifts = EditShifts::new(&edits);
        let before = self.document(part);
        let Some(after) = apply_edits(&before.source, &edits).and_then(|text| before.reread(&text)) else {
            return false;
        };
        if !changes_only_what_it_says(before, &after, changes) {
            return false;
        }
        // An ignore comment is unused or not in the whole file, so its finding cannot be checked in one document.
        let mut fixed = changes
            .iter()
            .filter_map(|change| change.clears)
            .filter(|(rule, _)| rule.id != unused_ignore::RULE.id)
            .peekable();
        if fixed.peek().is_none() {
            return true;
        }
        let (found_before, found_after) =
            (FindingSpans::of(self.checked(part)), FindingSpans::of(&self.check(&after)));
        fixed.all(|(rule, span)| {
            let (old, new) = shifts.region_around(span.within(part.span));
            // A finding that only the whole deployment shows is in neither list.
            found_after.count(rule, new) < found_before.count(rule, old).max(1)
        })
    }
}

pub(in crate::ide) fn changes_only_what_it_says(
    before: &Document,
    after: &Document,
    changes: &[&SpelledEdits],
) -> bool {
    let (old_views, new_views) = (View::all(before, 0), View::all(after, 0));
    let errors = |views: &[View]| views.iter().map(|view| view.document.errors.len()).sum::<usize>();
    if old_views.len() != new_views.len() || errors(&new_views) > errors(&old_views) {
        return false;
    }
    let mut edits_by_view = vec![Vec::new(); old_views.len()];
    for change in changes {
        edits_by_view[change.view].extend(change.edits);
    }
    old_views.iter().zip(&new_views).zip(edits_by_view).all(|((old, new), edits)| {
        let old_duplicates = outline(old.document, &[]).map(|old| old.duplicates());
        match (old_duplicates, outline(old.document, &edits), outline(new.document, &[])) {
            (Some(duplicates), Some(expected), Some(new)) => {
                new == expected && new.duplicates() <= duplicates
            }
            _ => false,
        }
    })
}

fn outline(document: &Document, edits: &[&Edit]) -> Option<Outline> {
    let hosts = document.embedded.iter().map(|inner| inner.host.span);
    Outline::after(&document.items, edits, hosts.collect())
}

/// The spans of edits that do not overlap, in order. Each has the number of bytes that the text has grown by its end.
struct EditShifts(Vec<(Span, isize)>);

impl EditShifts {
    fn new(edits: &[TextEdit]) -> Self {
        let mut shifts: Vec<_> = edits
            .iter()
            .map(|edit| (edit.span, edit.text.len() as isize - edit.span.len() as isize))
            .collect();
        shifts.sort();
        for index in 1..shifts.len() {
            shifts[index].1 += shifts[index - 1].1;
        }
        Self(shifts)
    }

    /// Widens `span` by the edits that touch it, and returns that region before and after all the edits are made.
    fn region_around(&self, span: Span) -> (Span, Span) {
        let from_first = &self.0[self.0.partition_point(|(edit, _)| edit.end < span.start)..];
        let touching = from_first.iter().take_while(|(edit, _)| edit.start <= span.end);
        let old =
            touching.fold(span, |all, (edit, _)| Span::new(all.start.min(edit.start), all.end.max(edit.end)));
        let growth = |edits: usize| edits.checked_sub(1).map_or(0, |last| self.0[last].1);
        let start =
            old.start.wrapping_add_signed(growth(self.0.partition_point(|(edit, _)| edit.start < old.start)));
        let end =
            old.end.wrapping_add_signed(growth(self.0.partition_point(|(edit, _)| edit.end <= old.end)));
        (old, Span::new(start, end))
    }
}

/// The places of a document's findings, in order.
struct FindingSpans {
    findings: Vec<(Span, &'static str)>,
    longest: usize,
}

impl FindingSpans {
    fn of(checked: &Checked) -> Self {
        let mut findings: Vec<_> =
            checked.diagnostics.iter().map(|found| (found.span, found.finding.rule.id)).collect();
        findings.sort();
        Self { longest: findings.iter().map(|(span, _)| span.len()).max().unwrap_or(0), findings }
    }

    fn count(&self, rule: &Rule, region: Span) -> usize {
        let first = self.findings.partition_point(|(span, _)| span.start + self.longest < region.start);
        let near = self.findings[first..].iter().take_while(|(span, _)| span.start <= region.end);
        near.filter(|(span, id)| (span.overlaps(region) || *span == region) && *id == rule.id).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Severity;
    use crate::ide::FixScope;
    use crate::testing::annotated;

    /// Tells whether replacing `old` with `new` is accepted as setting the timeout to 600.
    fn passes(lines: &str, old: &str, new: &str) -> bool {
        let file = annotated("Job", lines).file();
        let part = &file.parts[0];
        let body = &file.document(part).objects().next().unwrap().body;
        let edits =
            [Edit::put(body, &["metadata", "annotations", "pulumi.com/timeoutSeconds"], "600").unwrap()];
        let spelled = vec![TextEdit::replace(Span::of(old).shifted(file.text().rfind(old).unwrap()), new)];
        file.holds(part, &[&SpelledEdits { edits: &edits, view: 0, spelled, clears: None }])
    }

    #[test]
    fn the_value_must_be_at_its_path_and_no_other_may_change() {
        let lines = "pulumi.com/timeoutSeconds: 10m\nother: 5m";
        assert!(passes(lines, "10m", "'600'"));
        assert!(!passes(lines, "5m", "'600'"));
        assert!(!passes(lines, "10m\n    other: 5m", "'600'\n    other: 6m"));
        assert!(!passes("pulumi.com/timeoutSeconds: &t 10m\nother: *t", "10m", "'600'"));
    }

    #[test]
    fn fixes_that_hold_apart_never_make_a_duplicate_key() {
        let file =
            annotated("Job", "pulumi.com/timeout-seconds: '30'\npulumi.com/TimeoutSeconds: '900'").file();
        let (fixed, _) = file.fix_all(FixScope::Unsafe(Severity::Warning)).unwrap();
        assert_eq!(fixed.text().matches("pulumi.com/timeoutSeconds").count(), 1);
    }
}
