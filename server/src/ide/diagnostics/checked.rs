//! Running the rules on one top-level document.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::current_edit::CurrentEdit;
use super::diagnostic::Followed;
use super::ignore::Ignore;
use super::skipped_manifests;
use super::unreadable::ErrorFilter;
use crate::analysis::{Context, Document, Finding, Fix, Reader, Rule, View};
use crate::ide::Diagnostic;
use crate::model::{Edit, Item, Object};
use crate::rules::unreadable_file;
use crate::syntax::{ParseError, ParseErrorKind};
use crate::text::{Nested, Span};
use crate::tools::TOOLBOX;

/// The result of checking one top-level document, with spans from its start.
#[derive(Default)]
pub(in crate::ide) struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    pub syntax_errors: Vec<Diagnostic>,
    pub ignores: Vec<Ignore>,
    /// Parts that could not be read, for any reason.
    pub errors: usize,
    fixes_by_use: OnceCell<Arc<Nested<String>>>,
    /// By a name and a fix's title: whether every use of the name in this document wants the fix.
    pub wanted: RefCell<HashMap<[String; 2], bool>>,
}

impl Checked {
    pub fn new(
        document: &Document,
        reader: &dyn Reader,
        context: &Context,
        edit: Option<&CurrentEdit>,
    ) -> Self {
        let mut checked = Self::default();
        // The values of a Terraform file may have changed with another file of its module.
        let is_unchanged = !context.language.is_terraform()
            && edit.is_some_and(|edit| edit.committed.has_document(&document.source));
        let error_filter = ErrorFilter::new(document, reader);
        let views = View::all(document, 0);
        for (index, view) in views.iter().enumerate() {
            let located = |finding: Finding| {
                let inner = finding.embedded.map(|inner| &view.document.embedded[inner].document);
                let holder =
                    inner.and_then(|inner| views.iter().find(|view| std::ptr::eq(view.document, inner)));
                let view = holder.unwrap_or(view);
                Diagnostic::new(view.span_in_file(finding.span), finding, view.index)
            };
            let document = view.document;
            let check = |item: &Item| match edit {
                Some(edit) => edit.check(item, document, is_unchanged, context),
                None => TOOLBOX.check(item, || None, context),
            };
            let findings_of =
                |item| check(item).into_iter().map(|finding| (finding, item.extent())).collect::<Vec<_>>();
            let (mut findings, users): (Vec<_>, Vec<_>) = document.items.iter().flat_map(findings_of).unzip();
            drop_fixes_that_others_do_not_want(&mut findings, document);
            let placed = |(finding, user)| placed(located(finding), user, document);
            checked.diagnostics.extend(findings.into_iter().zip(users).filter_map(placed));
            for instance in &document.instances {
                let shows_edits = edit.is_some_and(|edit| edit.shows_only_at_call(instance, document));
                let at_call = |finding| at_call(finding, instance, shows_edits);
                checked.diagnostics.extend(check(instance).into_iter().filter_map(at_call).map(located));
            }
            checked.diagnostics.extend(
                document
                    .skipped_manifests
                    .iter()
                    .flat_map(|manifest| skipped_manifests::findings(manifest, context))
                    .chain(TOOLBOX.check_document(document, context))
                    .map(|finding| (finding, Span::default()))
                    .filter_map(placed),
            );
            for error in error_filter.errors_of(document) {
                match error.kind {
                    ParseErrorKind::Limit => checked.diagnostics.push(located(unreadable(error))),
                    ParseErrorKind::Syntax | ParseErrorKind::SyntaxToEnd => {
                        checked.syntax_errors.push(located(unreadable(error)))
                    }
                    ParseErrorKind::MaybeValid => {}
                }
            }
            checked.errors += document.errors.len();
            checked
                .ignores
                .extend(document.comments.iter().filter_map(|&comment| Ignore::read(view, index, comment)));
        }
        // A map that several resources share holds each mistake once.
        checked.diagnostics.sort_by_key(|found| {
            (found.span, found.finding.rule.id, found.written(), Reverse(found.severity))
        });
        checked.diagnostics.dedup_by(|next, kept| {
            let is_same = (next.span, next.finding.rule.id, next.written())
                == (kept.span, kept.finding.rule.id, kept.written());
            if let (true, Some(kept), Some(next)) = (is_same, &mut kept.followed, &next.followed) {
                kept.uses.extend(&next.uses);
            }
            is_same
        });
        checked
    }

    /// How many findings of `rule` stand exactly at `span`.
    pub fn count(&self, span: Span, rule: &Rule) -> usize {
        let key = |one: &Diagnostic| (one.span, one.finding.rule.id);
        let from_first =
            &self.diagnostics[self.diagnostics.partition_point(|one| key(one) < (span, rule.id))..];
        from_first.iter().take_while(|one| key(one) == (span, rule.id)).count()
    }

    /// Returns the titles of the fixes, by the reference that brings in the value that each would change.
    pub fn fixes_by_use(&self) -> &Arc<Nested<String>> {
        self.fixes_by_use.get_or_init(|| {
            let mut titles = Vec::new();
            for diagnostic in &self.diagnostics {
                for &used in diagnostic.followed.iter().flat_map(|followed| &followed.uses) {
                    titles.extend(diagnostic.finding.fixes.iter().map(|fix| (used, fix.title.clone())));
                }
            }
            Arc::new(titles.into_iter().collect())
        })
    }
}

/// Returns a finding on an instance if it lies in the call's arguments, or is about an edit that only the call shows. A
/// fix could change every other call too, so there is none.
fn at_call(finding: Finding, instance: &Item, shows_edits: bool) -> Option<Finding> {
    let call = instance.deployed_at()?;
    let is_in_arguments =
        instance.extent().covers(finding.span) && ![call, instance.extent()].contains(&finding.span);
    let is_moved = shows_edits && TOOLBOX.judges_only_edits(finding.rule);
    let span = if is_in_arguments { finding.span } else { is_moved.then_some(call)? };
    Some(Finding { span, fixes: Vec::new(), ..finding })
}

/// Puts a finding at the use of its value, if that is written in another file or is wrong only for this resource.
fn placed(diagnostic: Diagnostic, user: Span, document: &Document) -> Option<Diagnostic> {
    let (written, provenance) = (diagnostic.finding.span, &document.provenance);
    let is_followed = !user.covers(written) && provenance.definition_of(written, user).is_some();
    if !is_followed && !written.is_in_another_file() {
        return Some(diagnostic);
    }
    let own_place = Some(written).filter(|span| !span.is_in_another_file());
    let Some(used) = provenance.use_of(written, user) else { return own_place.map(|_| diagnostic) };
    let span = own_place.filter(|_| diagnostic.finding.rule.is_about_value).unwrap_or(used);
    Some(Diagnostic { span, followed: Some(Followed { written, uses: vec![used] }), ..diagnostic })
}

fn unreadable(error: &ParseError) -> Finding {
    let message = match error.kind {
        ParseErrorKind::Limit => format!("The document was not checked from here on: {}.", error.reason),
        ParseErrorKind::SyntaxToEnd => format!(
            "This line could not be parsed, so neither it nor the rest of its document was checked: {}.",
            error.reason
        ),
        _ => format!("This line could not be parsed, so it was not checked: {}.", error.reason),
    };
    unreadable_file::RULE.finding(error.span, message)
}

/// A value that several resources share may be changed only if each of them calls for that change.
fn drop_fixes_that_others_do_not_want(findings: &mut [Finding], document: &Document) {
    let changed_value = |fix: &Fix| {
        fix.edits
            .iter()
            .find_map(|edit| if let Edit::Set { node, .. } = edit { Some(node.span) } else { None })
    };
    let mut wanted = HashMap::<_, usize>::new();
    for fix in findings.iter().flat_map(|finding| &finding.fixes).filter(|fix| !fix.is_safe) {
        *wanted.entry((changed_value(fix), fix.title.clone())).or_default() += 1;
    }
    if wanted.is_empty() {
        return;
    }
    let mut users = HashMap::<_, usize>::new();
    for value in document.objects().flat_map(Object::annotations).flat_map(|entry| entry.value.alternatives())
    {
        *users.entry(Some(value.span)).or_default() += 1;
    }
    for finding in findings {
        finding.fixes.retain(|fix| {
            fix.is_safe
                || users.get(&changed_value(fix)) <= wanted.get(&(changed_value(fix), fix.title.clone()))
        });
    }
}
