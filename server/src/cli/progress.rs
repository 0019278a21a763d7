//! A long run shows a count of its files on a terminal.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::engine::{RunControl, RunProgress};

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_secs(1);

/// Returns a run that counts its files on standard error, if that is a terminal. The count is cleared when the run is
/// dropped.
pub fn counting_run() -> RunControl {
    let count = |state: &ProgressState, line: &mut dyn Write| {
        if state.elapsed() > DELAY {
            write!(line, "Checked {} of {} files", state.pos(), state.len().unwrap_or_default()).ok();
        }
    };
    let style =
        ProgressStyle::with_template("{count}").expect("the template is fixed").with_key("count", count);
    let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(DELAY / 4);
    }
    let on_progress = move |progress| match progress {
        RunProgress::Queued(files) => bar.inc_length(files as u64),
        RunProgress::FileDone => bar.inc(1),
    };
    RunControl { on_progress: Some(Arc::new(on_progress)), ..RunControl::default() }
}
