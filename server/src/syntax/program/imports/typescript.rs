//! Relative imports, and the `paths` and `baseUrl` of `tsconfig.json`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Search;
use crate::source::Sources;
use crate::source::disk::absolute;

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];
const MOST_EXTENDED: usize = 8;

pub fn files(search: &Search) -> Vec<PathBuf> {
    let specifier = search.path.join("/");
    let places = match search.path.first().map(String::as_str) {
        None => Vec::new(),
        Some("." | "..") => vec![absolute(search.folder(), Path::new(&specifier))],
        Some(_) => nearest_mapping(search, &specifier),
    };
    places.iter().find_map(|place| module_at(search, place)).into_iter().collect()
}

/// An import of `a.js` means `a.ts`, where there is one.
fn module_at(search: &Search, place: &Path) -> Option<PathBuf> {
    let has_extension = place.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own == *known));
    let stem = if has_extension { place.with_extension("") } else { place.to_owned() };
    [stem, place.join("index")].iter().find_map(|stem| {
        let names = search.names_in(stem.parent()?);
        let mut candidates = EXTENSIONS.iter().map(|extension| stem.with_added_extension(extension));
        candidates.find(|path| names.0.iter().any(|name| path.file_name().is_some_and(|own| own == &**name)))
    })
}

fn nearest_mapping(search: &Search, specifier: &str) -> Vec<PathBuf> {
    let mut files = search
        .folder()
        .ancestors()
        .flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| folder.join(name)));
    let Some(file) = files.find(|file| search.is_file(file)) else { return Vec::new() };
    search.sources.derived(&file, |sources| Mapping::read(sources, &file, MOST_EXTENDED)).places(specifier)
}

#[derive(Default)]
struct Mapping {
    base_url: Option<PathBuf>,
    /// With the folder of the file that sets them.
    paths: Option<(PathBuf, Patterns)>,
}

type Patterns = std::collections::BTreeMap<String, Vec<String>>;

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
    paths: Option<Patterns>,
}

impl Mapping {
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

    /// An exact pattern wins, and then the one with the longest start.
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
