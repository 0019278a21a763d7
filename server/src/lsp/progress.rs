//! A search for CRDs is shown to the user only after it has gone on for a while.

use std::time::{Duration, Instant};

use lsp_server::{RequestId, Response};

/// A report that ends sooner than this would only flicker.
const QUICK: Duration = Duration::from_millis(300);

#[derive(Default)]
pub enum SearchProgress {
    #[default]
    Idle,
    ShowAt(Instant),
    /// The client has been asked to create a token, and has not answered.
    Asked(RequestId),
    Shown,
}

impl SearchProgress {
    pub fn begin(&mut self, now: Instant) {
        *self = Self::ShowAt(now + QUICK);
    }

    pub fn time_to_show(&self, now: Instant) -> Option<Duration> {
        let Self::ShowAt(due) = self else { return None };
        Some(due.saturating_duration_since(now))
    }

    pub fn ask_if_due(&mut self, now: Instant, ask: impl FnOnce() -> RequestId) {
        if self.time_to_show(now) == Some(Duration::ZERO) {
            *self = Self::Asked(ask());
        }
    }

    /// Returns whether the report should begin, because `response` accepts its token.
    pub fn show_if_accepted(&mut self, response: &Response) -> bool {
        if !matches!(self, Self::Asked(id) if *id == response.id) {
            return false;
        }
        let is_accepted = response.response_result.is_ok();
        *self = if is_accepted { Self::Shown } else { Self::Idle };
        is_accepted
    }

    /// Ends the search, and returns whether a report was shown that must end too.
    pub fn end(&mut self) -> bool {
        matches!(std::mem::take(self), Self::Shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_search_is_shown_and_only_once() {
        let (start, mut progress) = (Instant::now(), SearchProgress::default());
        let accepted = Response::new_ok(1.into(), ());
        for (taken, is_shown) in [(QUICK / 2, false), (QUICK, true)] {
            progress.begin(start);
            progress.ask_if_due(start + taken, || 1.into());
            assert_eq!(progress.show_if_accepted(&accepted), is_shown);
            assert!(!progress.show_if_accepted(&accepted));
            assert_eq!(progress.end(), is_shown);
            progress.ask_if_due(start + QUICK * 2, || panic!("the search has ended"));
        }
    }

    #[test]
    fn nothing_is_shown_without_an_accepted_token() {
        let asked = || SearchProgress::Asked(1.into());
        for response in [Response::new_err(1.into(), 0, String::new()), Response::new_ok(2.into(), ())] {
            let mut progress = asked();
            assert!(!progress.show_if_accepted(&response) && !progress.end());
        }
        let mut ended_early = asked();
        assert!(!ended_early.end() && !ended_early.show_if_accepted(&Response::new_ok(1.into(), ())));
    }
}
