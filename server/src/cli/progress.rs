//! The count of files that a long run shows on a terminal.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_secs(1);

/// It is hidden unless standard error is a terminal, and cleared when it is dropped.
pub fn bar(files: usize) -> ProgressBar {
    let count = move |state: &ProgressState, line: &mut dyn Write| {
        if state.elapsed() > DELAY {
            write!(line, "Checked {} of {files} files", state.pos()).ok();
        }
    };
    let style =
        ProgressStyle::with_template("{count}").expect("the template is fixed").with_key("count", count);
    let bar = ProgressBar::new(files as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(DELAY / 4);
    }
    bar
}
