//! The log names files, rules and times, and never holds the user's text.

use std::sync::OnceLock;

use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::FormatFields;
use tracing_subscriber::fmt::format::{DefaultFields, Writer};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Registry, reload};

const VARIABLE: &str = "IAC_LS_LOG";

static LEVEL: OnceLock<reload::Handle<LevelFilter, Registry>> = OnceLock::new();

/// Sends each line to `write`, from `default` up unless the environment names another level.
pub fn start(default: LevelFilter, write: fn(Level, &str)) {
    let (filter, handle) = reload::Layer::new(from_environment().unwrap_or(default));
    if tracing_subscriber::registry().with(filter).with(Lines(write)).try_init().is_ok() {
        LEVEL.set(handle).ok();
    }
    if std::env::var_os(VARIABLE).is_some() && from_environment().is_none() {
        tracing::warn!("{VARIABLE} must be `error`, `warn`, `info`, `debug` or `trace`");
    }
}

/// Sets the log's level, unless the environment names a level.
pub fn set_level(level: LevelFilter) {
    if let Some(handle) = LEVEL.get() {
        handle.reload(from_environment().unwrap_or(level)).ok();
    }
}

fn from_environment() -> Option<LevelFilter> {
    std::env::var(VARIABLE).ok()?.parse().ok()
}

struct Lines(fn(Level, &str));

impl<S: Subscriber> Layer<S> for Lines {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut line = String::new();
        if DefaultFields::new().format_fields(Writer::new(&mut line), event).is_ok() {
            self.0(*event.metadata().level(), &line);
        }
    }
}
