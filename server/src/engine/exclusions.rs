//! This module finds the files that `--exclude` leaves out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::source::{Patterns, disk};

#[derive(Default)]
pub struct Exclusions(Vec<Patterns>);

impl Exclusions {
    /// Patterns start from the current folder. For a file outside it, they start from the `paths` that lead there.
    pub fn new(lists: &[String], paths: &[PathBuf]) -> Result<Self> {
        let current = std::env::current_dir().context("cannot find the current folder")?;
        let mut roots = vec![current.clone()];
        for path in paths.iter().map(|path| disk::absolute(&current, path)) {
            roots.extend(if path.is_dir() { Some(path) } else { path.parent().map(Path::to_owned) });
        }
        let patterns: Vec<_> = lists.iter().flat_map(|list| split(list)).collect();
        let mut all = vec![Patterns::new(&patterns, &roots).context("--exclude")?];
        for pattern in patterns {
            // The pattern may be a path that starts outside the current folder.
            let inside = pattern.trim_start_matches("../").trim_start_matches('/');
            if inside != pattern {
                let root = disk::absolute(&current, Path::new(&pattern[..pattern.len() - inside.len()]));
                all.push(Patterns::new(&[format!("/{inside}")], &[root]).context("--exclude")?);
            }
        }
        Ok(Self(all))
    }

    pub fn has(&self, file: &Path) -> bool {
        self.0.iter().any(|patterns| patterns.matches(file))
    }
}

/// Splits a list at each comma that is not inside braces, so that `*.{yml,yaml}` stays whole.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0usize;
    let is_separator = move |c: char| {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim)
}
