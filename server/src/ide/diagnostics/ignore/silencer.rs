//! Applies the ignore comments of a file, and finds the comments that are unused.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use crate::analysis::{Rule, View};
use crate::ide::file::FilePart;
use crate::ide::{Diagnostic, File};
use crate::rules::{coverage, unreadable_file, unused_ignore};
use crate::text::{Span, line_start};
use crate::tools::TOOLBOX;

/// Pairs a rule with the start of the line on which it is ignored, or with `None` if it is ignored in the whole file.
type IgnoredPlace<'a> = (&'a str, Option<usize>);

pub struct Silencer<'a> {
    file: &'a File,
    used: HashMap<IgnoredPlace<'a>, bool>,
}

impl<'a> Silencer<'a> {
    pub fn new(file: &'a File) -> Self {
        let mut used = HashMap::new();
        for part in &file.parts {
            for ignore in &file.checked(part).ignores {
                let line = ignore.line.map(|line| line_start(file.text(), part.span.start + line));
                used.extend(ignore.rules.iter().map(|(id, _)| ((id.as_str(), line), false)));
            }
        }
        Self { file, used }
    }

    /// Drops the diagnostics that are ignored, and adds a diagnostic for each comment that ignores nothing.
    pub fn apply(mut self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain(|diagnostic| !self.silences(diagnostic));
        let mut unused = self.unused();
        unused.retain(|diagnostic| !self.silences(diagnostic));
        diagnostics.append(&mut unused);
    }

    pub fn silences(&mut self, diagnostic: &Diagnostic) -> bool {
        if self.used.is_empty() {
            return false;
        }
        let (text, start) = (self.file.text(), diagnostic.span.start);
        let own_view = self.file.part_at(start).map(|part| self.file.view(part, diagnostic.view));
        let views = std::iter::successors(own_view, View::outer);
        let anchors =
            views.filter_map(|view| Some((view.offset_of(start)?, view))).flat_map(|(offset, view)| {
                let syntax = view.document.syntax();
                let anchors = [Some(syntax.comment_anchor(offset)), syntax.commentable_line(offset)];
                anchors.into_iter().flatten().map(move |anchor| view.span_in_file(Span::at(anchor)).start)
            });
        let lines: HashSet<_> =
            anchors.chain([start]).map(|offset| Some(line_start(text, offset))).chain([None]).collect();
        let mut is_silenced = false;
        for line in lines {
            if let Some(is_used) = self.used.get_mut(&(diagnostic.finding.rule.id, line)) {
                (*is_used, is_silenced) = (true, true);
            }
        }
        is_silenced
    }

    fn unused(&self) -> Vec<Diagnostic> {
        let file = self.file;
        let has_errors = file.parts.iter().any(|part| file.checked(part).errors > 0);
        let not_run_anywhere = OnceCell::new();
        let mut found = Vec::new();
        for part in file.parts.iter().filter(|part| !file.checked(part).ignores.is_empty()) {
            let (checked, views) = (file.checked(part), file.views(part));
            let not_run_here = OnceCell::new();
            for ignore in &checked.ignores {
                let line = ignore.line.map(|line| line_start(file.text(), part.span.start + line));
                // Text that could not be parsed may hold the finding.
                let has_unread_text = if line.is_some() { checked.errors > 0 } else { has_errors };
                let serves_other_files = line.is_some_and(|line| file.may_serve_other_files(part, line));
                let not_run = || match line {
                    Some(_) => not_run_here.get_or_init(|| file.rules_not_run(std::slice::from_ref(part))),
                    None => not_run_anywhere.get_or_init(|| file.rules_not_run(&file.parts)),
                };
                let is_unused = |id: &str| match TOOLBOX.rule(id) {
                    Some(rule) => {
                        let may_be_unseen = has_unread_text || (serves_other_files && rule.is_about_value);
                        !may_be_unseen
                            && !self.may_report_elsewhere(rule)
                            && self.used.get(&(id, line)) == Some(&false)
                            && !not_run().contains(id)
                    }
                    None => true,
                };
                let view = &views[ignore.view];
                let findings = ignore.findings(&view.document.source, is_unused).into_iter();
                found.extend(
                    findings.map(|finding| {
                        Diagnostic::new(view.span_in_file(finding.span), finding, ignore.view)
                    }),
                );
            }
        }
        found
    }

    /// Tells whether `rule` may report in a run with other settings, which would then need the comment.
    fn may_report_elsewhere(&self, rule: &Rule) -> bool {
        let is_off = self.file.context().configured_severity(rule.id) == Some(None);
        // `HEAD` includes an edit as soon as the edit is committed, but a pull request's base does not.
        let lacks_base = TOOLBOX.compares_with_git(rule)
            && !(self.file.context().has_chosen_base && self.file.is_in_base());
        let lacks_project = TOOLBOX.judges_deployments(rule) && self.file.project.is_none();
        is_off
            || lacks_base
            || lacks_project
            || [unused_ignore::RULE.id, unreadable_file::RULE.id].contains(&rule.id)
    }
}

impl File {
    /// Returns the ids of the rules that might report in these parts with another schema or version.
    fn rules_not_run(&self, parts: &[FilePart]) -> HashSet<&'static str> {
        let mut ids = HashSet::new();
        for view in parts.iter().flat_map(|part| self.views(part)) {
            for item in &view.document.items {
                ids.extend(
                    coverage::rules_not_run(&TOOLBOX, item, self.context()).iter().map(|rule| rule.id),
                );
            }
        }
        ids
    }
}
