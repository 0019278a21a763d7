//! Says in an inlay hint what an object is awaited for.

use super::File;
use super::file::FilePart;
use super::hover::has_wrong_wait;
use super::place::CursorEntry;
use crate::model::{Item, Origin};
use crate::text::{Span, line_end};
use crate::tools::TOOLBOX;

pub struct InlayHint {
    pub offset: usize,
    pub label: String,
}

impl File {
    /// Returns a hint for each object in `span` that has a setting. The hint is at the end of the line that names the
    /// kind. A wait that is being typed at `cursor` gets no hint while it is wrong.
    pub fn inlay_hints(&self, span: Span, cursor: Option<usize>) -> Vec<InlayHint> {
        let typed = cursor.and_then(|cursor| self.item_with_unfinished_wait(cursor));
        let is_worth_reading = |part: &&FilePart| {
            let text = &self.text()[part.span];
            part.span.start <= span.end && span.start <= part.span.end && self.reader.may_hold_items(text)
        };
        let mut hints = Vec::new();
        for (item, offset) in
            self.parts.iter().filter(is_worth_reading).flat_map(|part| self.deployed_items(part))
        {
            let offset = line_end(self.text(), offset);
            if !span.touches(offset) || typed.is_some_and(|typed| std::ptr::eq(typed, item)) {
                continue;
            }
            let words: Vec<_> = TOOLBOX
                .tools
                .iter()
                .filter(|tool| {
                    item.deployed_at().is_some() || tool.controller_waits(item, self.context()).is_some()
                })
                .flat_map(|tool| tool.hints(item, self.context()))
                .collect();
            if !words.is_empty() {
                hints.push(InlayHint { offset, label: words.join(" · ") });
            }
        }
        for note in self.parts.iter().filter(is_worth_reading).flat_map(|part| self.notes(part)) {
            let offset = line_end(self.text(), note.span.start);
            match hints.iter_mut().find(|hint| hint.offset == offset) {
                _ if note.hint.is_empty() || !span.touches(offset) => {}
                Some(hint) => hint.label = format!("{} · {}", hint.label, note.hint),
                None => hints.push(InlayHint { offset, label: note.hint }),
            }
        }
        hints
    }

    fn item_with_unfinished_wait(&self, cursor: usize) -> Option<&Item> {
        let cursor = self.text().get(..cursor)?.trim_end_matches(' ').len();
        let place =
            self.views_at(cursor).find_map(|(view, offset)| CursorEntry::find(view.document, offset))?;
        has_wrong_wait(place.item, self.context()).then_some(place.item)
    }

    /// Lists the deployed items of a part, each with the offset in the file where its kind is named. A nested object is
    /// deployed only by a controller.
    fn deployed_items<'a>(&'a self, part: &'a FilePart) -> Vec<(&'a Item, usize)> {
        let mut found = Vec::new();
        for view in self.views(part) {
            for item in &view.document.items {
                let nested = item
                    .as_object()
                    .filter(|object| object.origin == Origin::Nested)
                    .map(|object| object.kind_span);
                found.extend(item.deployed_at().or(nested).map(|span| (item, view.span_in_file(span).start)));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::annotated;

    #[test]
    fn no_hint_says_that_a_wait_fails_while_it_is_typed() {
        for (typed, hints) in [("condi‸", 0), ("condition=Complete‸", 1)] {
            let fixture = annotated("Job", &format!("pulumi.com/waitFor: {typed}"));
            let file = fixture.file();
            assert_eq!(
                file.inlay_hints(crate::text::Span::of(file.text()), Some(fixture.cursor())).len(),
                hints
            );
        }
    }

    #[test]
    fn a_hint_for_each_resource_that_has_a_setting() {
        for (kind, lines, hint) in [
            ("Deployment", "pulumi.com/waitFor: condition=Available", "10m: waits for Available"),
            ("Job", "pulumi.com/skipAwait: 'true'", "readiness not awaited · delete not awaited"),
            (
                "Service",
                "pulumi.com/timeoutSeconds: '90'\npulumi.com/deletionPropagationPolicy: orphan",
                "1m30s: waits for built-in readiness · orphan delete",
            ),
            ("Pod", "pulumi.com/waitFor: nonsense", "fails: its waitFor is invalid"),
            (
                "Instance",
                "upjet.crossplane.io/create-timeout: 45m",
                "50m create, 1h update, 1h delete in upjet · this object's 45m create is ignored · 1h20m update is cut",
            ),
        ] {
            assert_eq!(annotated(kind, lines).hints(), [hint]);
        }
        assert_eq!(annotated("Job", "pulumi.com/patchForce: 'true'").hints(), [""; 0]);
    }
}
