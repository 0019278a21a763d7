//! This module lists everything below a folder, on every core.

use std::path::PathBuf;
use std::sync::Mutex;

use ignore::{WalkBuilder, WalkState};

use super::lock;

/// A walk holds what was found below a folder, in no order.
#[derive(Default)]
pub struct Walk {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub symbolic_links: Vec<PathBuf>,
    pub errors: Vec<String>,
}

impl Walk {
    pub fn of(walker: WalkBuilder) -> Self {
        let found = Mutex::new(Self::default());
        walker.build_parallel().run(|| {
            Box::new(|entry| {
                let mut found = lock(&found);
                match entry.map(|entry| (entry.file_type(), entry.into_path())) {
                    Ok((Some(kind), path)) if kind.is_dir() => found.folders.push(path),
                    Ok((Some(kind), path)) if kind.is_file() => found.files.push(path),
                    Ok((Some(kind), path)) if kind.is_symlink() => found.symbolic_links.push(path),
                    Ok(_) => {}
                    Err(error) => found.errors.push(error.to_string()),
                }
                WalkState::Continue
            })
        });
        std::mem::take(&mut lock(&found))
    }
}
