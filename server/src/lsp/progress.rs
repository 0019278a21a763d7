//! Whether a search for CRDs has gone on for long enough to be shown.

use std::time::{Duration, Instant};

/// A report that ends sooner than this would only flicker.
const QUICK: Duration = Duration::from_millis(300);

#[derive(Default)]
pub enum Progress {
    #[default]
    Idle,
    ShowAt(Instant),
    Shown,
}

impl Progress {
    pub fn begin(&mut self, now: Instant) {
        *self = Self::ShowAt(now + QUICK);
    }

    pub fn time_to_show(&self, now: Instant) -> Option<Duration> {
        let Self::ShowAt(due) = self else { return None };
        Some(due.saturating_duration_since(now))
    }

    /// Says whether the report is to begin.
    pub fn show_if_due(&mut self, now: Instant) -> bool {
        let is_due = self.time_to_show(now) == Some(Duration::ZERO);
        if is_due {
            *self = Self::Shown;
        }
        is_due
    }

    /// Says whether there is a report to end.
    pub fn end(&mut self) -> bool {
        matches!(std::mem::take(self), Self::Shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_search_is_shown_and_only_once() {
        let (start, mut progress) = (Instant::now(), Progress::default());
        for (taken, is_shown) in [(QUICK / 2, false), (QUICK, true)] {
            progress.begin(start);
            assert_eq!(progress.show_if_due(start + taken), is_shown);
            assert!(!progress.show_if_due(start + taken));
            assert_eq!(progress.end(), is_shown);
            assert!(!progress.show_if_due(start + QUICK * 2));
        }
    }
}
