//! Reads `pulumi.com/waitFor` as a [`Wait`].

use super::awaited::is_awaited_by_default;
use super::wait_for::{self, WaitParser};
use super::{keys, releases};
use crate::analysis::{Advice, Fix, ObjectSubject, ReleaseInUse, WaitContext, WaitGrammar};
use crate::model::{Edit, Entry, Gvk, Node, Verdict, WaitPart};

struct WaitForGrammar<'a> {
    subject: ObjectSubject<'a>,
    release: ReleaseInUse<'a>,
    parsers: Vec<WaitParser>,
}

pub fn wait_context(subject: ObjectSubject<'_>) -> WaitContext<'_> {
    let release = releases::in_use(subject);
    WaitContext::on_object(
        subject,
        WaitForGrammar { subject, release, parsers: WaitParser::all_in(release.range) },
    )
}

impl WaitGrammar for WaitForGrammar<'_> {
    fn read(&self, value: &str) -> Option<Vec<(WaitPart, Verdict)>> {
        wait_for::is_within_limits(value).then(|| wait_for::read(value, &self.parsers))
    }

    fn part_at(&self, value: &str, cursor: usize) -> Option<(WaitPart, usize)> {
        if !wait_for::is_within_limits(value) {
            return None;
        }
        let is_list = value.trim_start().starts_with('[');
        // While a list is being typed, its bracket and its last string may still be open.
        for closer in ["", "]", "\"]"] {
            for part in wait_for::parts(&format!("{value}{closer}")) {
                if let Some(offset) = part.offset_of(cursor)
                    && part.is_item() == is_list
                {
                    return Some((part, offset));
                }
            }
        }
        None
    }

    fn may_accept(&self, expression: &str) -> bool {
        self.parsers.iter().any(|&parser| wait_for::parse(expression, parser).is_ok())
    }

    fn own_check(&self, value: Option<&Node>) -> Option<Advice> {
        if !self.replaces_built_in_wait() {
            return None;
        }
        let object = self.subject.object;
        // A patch may hide another `waitFor`, and a list or a branch holds more than this wait.
        let is_all =
            |entry: &&Entry| object.is_applied() && value.is_some_and(|value| value.span == entry.value.span);
        let entry = object.annotation(keys::WAIT_FOR).entry().filter(is_all);
        let checked =
            if object.gvk().is_some_and(Gvk::has_rollout) { "the rollout" } else { "the object's readiness" };
        let sentence = format!("Remove `waitFor`, so that Pulumi's built-in wait checks {checked}");
        let removal = entry.and_then(|entry| Edit::remove(&object.body, entry));
        Some(Advice { fix: removal.map(|edit| Fix::new(&sentence, [edit])), sentence })
    }

    fn replaces_built_in_wait(&self) -> bool {
        is_awaited_by_default(self.subject)
    }

    fn ignores_case(&self) -> bool {
        true
    }

    fn has_logical_filters(&self) -> bool {
        !self.parsers.contains(&WaitParser::Legacy)
    }

    fn member(&self, name: &str) -> String {
        self.parsers.last().unwrap_or(&WaitParser::Balanced).member(name)
    }

    fn when_unmet(&self) -> &'static str {
        "Pulumi waits until the timeout"
    }

    fn when_rejected(&self) -> &'static str {
        "The deployment will fail after creating this object"
    }

    fn deciding_release(&self, expression: &str) -> Option<String> {
        wait_for::is_uncertain(expression).then(|| self.release.to_string())
    }
}
