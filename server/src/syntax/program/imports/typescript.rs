//! Resolves relative imports, the `paths` and `baseUrl` of `tsconfig.json`, and local packages.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{ImportLookup, node_workspace};
use crate::source::disk::absolute;
use crate::source::{Sources, has_extension};
use crate::syntax::program::project_files::NODE_EXTENSIONS;

const MOST_EXTENDED: usize = 8;

pub fn files(lookup: &ImportLookup) -> Vec<PathBuf> {
    let specifier = lookup.path.join("/");
    let places = match lookup.path.first().map(String::as_str) {
        None => Vec::new(),
        Some("." | "..") => vec![absolute(lookup.folder(), Path::new(&specifier))],
        Some(_) => {
            [nearest_mapping(lookup, &specifier), node_workspace::places(lookup).unwrap_or_default()].concat()
        }
    };
    places.iter().find_map(|place| module_at(lookup, place)).into_iter().collect()
}

/// Returns the file that an import of `place` means. An import of `a.js` means `a.ts`, if that file exists.
fn module_at(lookup: &ImportLookup, place: &Path) -> Option<PathBuf> {
    let stem =
        if has_extension(place, NODE_EXTENSIONS) { place.with_extension("") } else { place.to_owned() };
    [stem, place.join("index")].iter().find_map(|stem| {
        let folder = stem.parent()?;
        let mut candidates = NODE_EXTENSIONS.iter().map(|extension| stem.with_added_extension(extension));
        candidates.find(|path| {
            path.file_name().is_some_and(|name| lookup.folder_has(folder, &name.to_string_lossy()))
        })
    })
}

fn nearest_mapping(lookup: &ImportLookup, specifier: &str) -> Vec<PathBuf> {
    let mut files = lookup
        .folder()
        .ancestors()
        .flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| folder.join(name)));
    let Some(file) = files.find(|file| lookup.is_file(file)) else { return Vec::new() };
    lookup
        .sources
        .derived(&file, |sources| ImportMapping::read(sources, &file, MOST_EXTENDED))
        .places(specifier)
}

#[derive(Default)]
struct ImportMapping {
    base_url: Option<PathBuf>,
    /// The `paths` setting, with the folder of the file that sets it.
    paths: Option<(PathBuf, PathPatterns)>,
}

type PathPatterns = std::collections::BTreeMap<String, Vec<String>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tsconfig {
    extends: serde_json::Value,
    compiler_options: CompilerOptions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CompilerOptions {
    base_url: Option<PathBuf>,
    paths: Option<PathPatterns>,
}

impl ImportMapping {
    fn read(sources: &Sources, file: &Path, levels_left: usize) -> Self {
        let (folder, text) = (file.parent().unwrap_or(file), sources.read(file).unwrap_or_default());
        let config: Tsconfig =
            jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap_or_default();
        let mut mapping = Self {
            base_url: config.compiler_options.base_url.map(|base| absolute(folder, &base)),
            paths: config.compiler_options.paths.map(|paths| (folder.to_owned(), paths)),
        };
        let extended = config.extends.as_array().map_or(std::slice::from_ref(&config.extends), Vec::as_slice);
        for name in extended
            .iter()
            .rev()
            .filter_map(|name| name.as_str())
            .filter(|name| name.starts_with('.') && levels_left > 0)
        {
            let file = absolute(folder, Path::new(&format!("{}.json", name.trim_end_matches(".json"))));
            let inherited = Self::read(sources, &file, levels_left / extended.len().max(2));
            mapping = Self {
                base_url: mapping.base_url.or(inherited.base_url),
                paths: mapping.paths.or(inherited.paths),
            };
        }
        mapping
    }

    /// Returns the places that `specifier` may mean. An exact pattern wins, and then the pattern with the longest
    /// start.
    fn places(&self, specifier: &str) -> Vec<PathBuf> {
        let mut places = Vec::new();
        if let Some((folder, patterns)) = &self.paths {
            let matches = patterns.iter().filter_map(|(pattern, targets)| match pattern.split_once('*') {
                Some((start, end)) => {
                    Some((start.len(), specifier.strip_prefix(start)?.strip_suffix(end)?, targets))
                }
                None => (pattern == specifier).then_some((usize::MAX, "", targets)),
            });
            if let Some((_, wildcard, targets)) = matches.max_by_key(|(length, ..)| *length) {
                let base = self.base_url.as_ref().unwrap_or(folder);
                places.extend(
                    targets.iter().map(|target| absolute(base, Path::new(&target.replace('*', wildcard)))),
                );
            }
        }
        places.extend(self.base_url.as_ref().map(|base| absolute(base, Path::new(specifier))));
        places
    }
}
