//! The diagnostics of a program after an edit, from its last whole reading and an excerpt around the edit.
//!
//! Findings in the statements that the edit affects come from the excerpt, and all others are kept. The excerpt is read
//! as it was before the edit too. If it disagrees with the whole reading, or the edit changes a finding elsewhere in it,
//! the whole program is read.

#[cfg(test)]
pub(super) mod tests;

use std::collections::HashSet;
use std::rc::Rc;

use super::diagnostic::Followed;
use super::file::{Baseline, Reread};
use super::ignore::Silencer;
use super::{Diagnostic, File, SyntaxErrors};
use crate::analysis::{Finding, Severity};
use crate::rules::unused_ignore;
use crate::syntax::program::{Excerpt, Selection, StatementGraph};
use crate::text::{Span, TextEdit};

/// An excerpt is read twice, so a larger share of the program than one part in this many saves little.
const SHARE: usize = 4;
/// One of this size is quick in any case.
const SMALL_BYTES: usize = 8 << 10;

/// Carries a span to another text. `None` if it is not there.
type Move<'a> = &'a dyn Fn(Span) -> Option<Span>;

impl File {
    /// What [`Self::diagnostics`] gives an editor, but perhaps without fixes. This can be far quicker after an edit.
    pub fn diagnostics_to_show(&self) -> Vec<Diagnostic> {
        let baseline = self.baseline.borrow().clone();
        let reread =
            self.reread.get_or_init(|| baseline.as_ref().filter(|_| !self.is_checked())?.reread(self.text()));
        if let Some(reread) = reread {
            return reread.diagnostics.clone();
        }
        let diagnostics = self.diagnostics(SyntaxErrors::Leave);
        if self.can_be_baseline() && baseline.is_none_or(|baseline| baseline.file.text() != self.text()) {
            let (file, (graph, diagnostics, last_excerpt)) = (self.copy(), Default::default());
            self.baseline.replace(Some(Rc::new(Baseline { file, graph, diagnostics, last_excerpt })));
        }
        diagnostics
    }

    fn can_be_baseline(&self) -> bool {
        let [part] = &self.parts[..] else { return false };
        self.reader.reads_excerpts()
            && part.read_document().is_some_and(|document| document.errors.is_empty())
            // One in an embedded document counts only while a resource uses that.
            && self.checked(part).ignores.iter().all(|ignore| ignore.view == 0 || ignore.line.is_some())
    }

    fn statement_graph(&self) -> Option<StatementGraph> {
        let document = self.document(self.parts.first()?);
        (document.errors.is_empty() && self.can_be_baseline()).then(|| document.reading.statement_graph())?
    }

    /// Each diagnostic without its fixes, and with no span that only its document can place.
    fn detached(&self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let views = self.views(&self.parts[0]);
        let detach = |one: &Diagnostic| {
            let related =
                one.finding.related.map(|(span, message)| (views[one.view].span_in_file(span), message));
            let finding = Finding { related, fixes: Vec::new(), ..Finding::clone(&one.finding) };
            Diagnostic { finding: Rc::new(finding), view: 0, ..one.clone() }
        };
        diagnostics.iter().map(detach).collect()
    }
}

impl Baseline {
    /// `None` where the whole program must be read.
    fn reread(&self, text: &str) -> Option<Box<Reread>> {
        let old = self.file.text();
        let (edit, most_bytes) = (TextEdit::between(old, text), SMALL_BYTES.max(old.len() / SHARE));
        if edit.span.len() > most_bytes || opens_comment(&edit, text) {
            return None;
        }
        let graph = self.graph.get_or_init(|| self.file.statement_graph()).as_ref()?;
        let mut selection = Selection::new(graph, &edit, most_bytes)?;
        let file = loop {
            let excerpt = selection.excerpt().after(&edit);
            let file = self.file.excerpt(excerpt.text(text), self.last_excerpt.borrow().as_deref());
            if !selection.widen(&excerpt, &file.statement_graph()?)? {
                break file;
            }
        };
        let (before, after) = (selection.excerpt(), selection.excerpt().after(&edit));
        let old_file = self.read_excerpt(before.text(old), &file);
        let forward = |span: Span| if span.is_in_another_file() { Some(span) } else { edit.stretched(span) };
        let from_before = |span| forward(before.span_in_program(span));
        let from_after = |span| Some(after.span_in_program(span));
        let is_sound = self.agrees_with(&old_file, &before)
            && self.rest(&old_file, &before, &from_before)? == self.rest(&file, &after, &from_after)?;
        is_sound.then_some(())?;
        let mut diagnostics = Vec::new();
        for kept in self.diagnostics().iter().filter(|one| !before.is_affected(one.span.start)) {
            diagnostics.push(moved(kept, &forward)?);
        }
        for found in &file.detached(&file.diagnostics(SyntaxErrors::Leave)) {
            let found = moved(found, &from_after)?;
            if after.is_affected(found.span.start) {
                // Whether an ignore comment is needed may depend on any statement.
                (found.finding.rule.id != unused_ignore::RULE.id).then_some(())?;
                diagnostics.push(found);
            }
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        Some(Box::new(Reread { excerpt: after, file, diagnostics }))
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        self.diagnostics.get_or_init(|| self.file.detached(&self.file.diagnostics(SyntaxErrors::Leave)))
    }

    fn read_excerpt(&self, text: String, similar: &File) -> Rc<File> {
        let known = self.last_excerpt.take().filter(|known| known.text() == text);
        let file = known.unwrap_or_else(|| Rc::new(self.file.excerpt(text, Some(similar))));
        self.last_excerpt.replace(Some(file.clone()));
        file
    }

    /// Whether an excerpt of this version has the same findings as the whole in the affected statements.
    fn agrees_with(&self, file: &File, excerpt: &Excerpt) -> bool {
        let outward = |span| Some(excerpt.span_in_program(span));
        let all = file.detached(&file.diagnostics(SyntaxErrors::Leave));
        let found: Vec<_> = all.iter().filter_map(|one| moved(one, &outward)).collect();
        let is_affected = |one: &&Diagnostic| excerpt.is_affected(one.span.start);
        found.iter().filter(is_affected).map(summary).eq(self
            .diagnostics()
            .iter()
            .filter(is_affected)
            .map(summary))
    }

    /// All in an excerpt that statements outside it have a say in, and that the edit must therefore leave as it is.
    fn rest(&self, file: &File, excerpt: &Excerpt, to_new: Move) -> Option<Rest> {
        let is_outside = |span: Span| !excerpt.is_affected(excerpt.span_in_program(span).start);
        let checked = file.checked(&file.parts[0]);
        let mut rest = Rest { errors: checked.errors, ..Rest::default() };
        for one in &file.detached(&checked.diagnostics) {
            if is_outside(one.span) || one.written().is_some_and(is_outside) {
                rest.findings.push(summary(&moved(one, to_new)?));
            }
        }
        for (rule, line, is_used) in Silencer::new(file).verdicts(&checked.diagnostics) {
            match line.map(Span::at) {
                None => rest.ignores.push((rule, None, is_used)),
                Some(line) if is_outside(line) => rest.ignores.push((rule, Some(to_new(line)?), is_used)),
                Some(_) => {}
            }
        }
        if !self.file.checked(&self.file.parts[0]).ignores.is_empty() {
            rest.rules_not_run = file.rules_not_run(&file.parts);
        }
        Some(rest)
    }
}

#[derive(Default, PartialEq)]
struct Rest {
    findings: Vec<Summary>,
    /// Each rule that is ignored, its line, and whether that silences anything.
    ignores: Vec<(String, Option<Span>, bool)>,
    rules_not_run: HashSet<&'static str>,
    errors: usize,
}

/// All that an editor is told of a diagnostic, and how many findings it stands for.
#[derive(PartialEq)]
struct Summary {
    rule: &'static str,
    severity: Severity,
    message: String,
    spans: [Option<Span>; 3],
    count: usize,
}

fn summary(one: &Diagnostic) -> Summary {
    Summary {
        rule: one.finding.rule.id,
        severity: one.severity,
        message: one.finding.message.clone(),
        spans: [Some(one.span), one.written(), one.finding.related.map(|(span, _)| span)],
        count: one.count,
    }
}

/// For a diagnostic that is detached.
fn moved(one: &Diagnostic, to: Move) -> Option<Diagnostic> {
    let mut moved = Diagnostic { span: to(one.span)?, ..one.clone() };
    if let Some(followed) = &one.followed {
        moved.followed = Some(Followed { written: to(followed.written)?, uses: Vec::new() });
    }
    if let Some((span, message)) = one.finding.related {
        moved.finding = Rc::new(Finding::clone(&one.finding).related(to(span)?, message));
    }
    Some(moved)
}

/// Its end may be in lines that are left out, and without one `a /*b` is a division.
fn opens_comment(edit: &TextEdit, text: &str) -> bool {
    let (start, end) = (edit.span.start, edit.span.start + edit.text.len());
    text.as_bytes()[start.saturating_sub(1)..text.len().min(end + 1)].windows(2).any(|pair| pair == b"/*")
}
