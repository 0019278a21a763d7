//! Some of a module's files, and where words stand in them. No search takes longer for a larger module.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock};

use memchr::memmem;
use rustc_hash::FxBuildHasher;

use super::module_file::{FilePiece, ModuleFile, is_override, is_tofu};
use crate::source::lock;
use crate::syntax::hcl::{address_end, address_start};

/// What to look for.
#[derive(Clone, Copy, Debug)]
pub enum Search<'a> {
    /// One of the few texts that every file asks for. The files are scanned once for it.
    Text(&'a str),
    /// Whole names, such as `local.a`, or a block's labels. A result has the rarest of them, and may lack the others.
    Names(&'a str),
}

/// A file's index, and an offset in it.
type Place = (u32, u32);

pub struct FileSet {
    /// In the order of their names.
    files: Vec<Arc<ModuleFile>>,
    pub has_tofu: bool,
    pub overrides: Vec<Arc<ModuleFile>>,
    /// Each name's hash and place, in order.
    names: OnceLock<Vec<(u32, Place)>>,
    files_by_text: Mutex<HashMap<String, Arc<[usize]>>>,
    pieces_by_search: Mutex<HashMap<String, Arc<[Place]>>>,
}

impl FileSet {
    pub fn new(files: impl IntoIterator<Item = Arc<ModuleFile>>) -> Self {
        let mut files: Vec<_> = files.into_iter().collect();
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Self {
            has_tofu: files.iter().any(|file| is_tofu(&file.name)),
            overrides: files.iter().filter(|file| is_override(&file.name)).cloned().collect(),
            files,
            names: OnceLock::new(),
            files_by_text: Mutex::default(),
            pieces_by_search: Mutex::default(),
        }
    }

    pub fn files(&self) -> &[Arc<ModuleFile>] {
        &self.files
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.binary_search_by(|file| file.name.as_str().cmp(name)).is_ok()
    }

    pub fn files_with(&self, text: &str) -> impl Iterator<Item = &ModuleFile> + use<'_> {
        let finder = memmem::Finder::new(text);
        let scan = || {
            (0..self.files.len())
                .filter(|&file| finder.find(self.files[file].text.as_bytes()).is_some())
                .collect()
        };
        let found = lock(&self.files_by_text).entry(text.to_owned()).or_insert_with(scan).clone();
        (0..found.len()).map(move |index| &*self.files[found[index]])
    }

    /// Where `address` stands as whole names, in comments and strings too.
    pub fn places(&self, address: &str) -> impl Iterator<Item = (&ModuleFile, usize)> + use<'_> {
        let (within, places) = self.rarest_name(address).unwrap_or_default();
        let address = address.to_owned();
        places.iter().filter_map(move |&(_, (file, offset))| {
            let (file, offset) = (&*self.files[file as usize], offset as usize);
            address_end(&file.text, offset, &address[within..])?;
            Some((file, address_start(&file.text, offset, &address[..within])?))
        })
    }

    /// The pieces that may hold a block whose keyword starts with `keyword`, and that have what is searched for.
    pub fn pieces(&self, keyword: &str, search: Search) -> impl Iterator<Item = FilePiece<'_>> + use<'_> {
        let piece_at = |(file, offset): Place| self.files[file as usize].piece_at(offset as usize);
        let find = || {
            let with_keyword = |place: Place| {
                let piece = piece_at(place).filter(|piece| piece.may_declare(keyword, &[]))?;
                Some((place.0, piece.span().start as u32))
            };
            let mut starts: Vec<_> = self.candidates(search).into_iter().filter_map(with_keyword).collect();
            starts.dedup();
            starts.into()
        };
        let found =
            lock(&self.pieces_by_search).entry(format!("{keyword} {search:?}")).or_insert_with(find).clone();
        (0..found.len()).filter_map(move |index| piece_at(found[index]))
    }

    fn candidates(&self, search: Search) -> Vec<Place> {
        match search {
            Search::Names(names) => self
                .rarest_name(names)
                .map_or(Vec::new(), |(_, places)| places.iter().map(|(_, place)| *place).collect()),
            Search::Text(text) => {
                let finder = memmem::Finder::new(text);
                let mut places = Vec::new();
                for (file, index) in self.files.iter().zip(0..) {
                    places.extend(finder.find_iter(file.text.as_bytes()).map(|at| (index, at as u32)));
                }
                places
            }
        }
    }

    /// Where in `text` it stands, and its places. Those of another name with the same hash are among them.
    fn rarest_name(&self, text: &str) -> Option<(usize, &[(u32, Place)])> {
        let all = self.names.get_or_init(|| {
            let mut all = Vec::new();
            for (file, index) in self.files.iter().zip(0..) {
                all.extend(hashed_names(&file.text).map(|(hash, at)| (hash, (index, at as u32))));
            }
            all.sort_unstable();
            all
        });
        let places = |hash: u32| {
            let from_first = &all[all.partition_point(|(other, _)| *other < hash)..];
            &from_first[..from_first.partition_point(|(other, _)| *other == hash)]
        };
        hashed_names(text).map(|(hash, at)| (at, places(hash))).min_by_key(|(_, places)| places.len())
    }
}

fn hashed_names(text: &str) -> impl Iterator<Item = (u32, usize)> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte) || !byte.is_ascii();
    let names = text.as_bytes().split(move |byte| !is_in_name(byte));
    // In `1-a`, the name is `a`.
    let names = names.filter_map(|word| {
        Some(&word[word.iter().position(|byte| !byte.is_ascii_digit() && *byte != b'-')?..])
    });
    names.map(|name| (FxBuildHasher.hash_one(name) as u32, name.as_ptr().addr() - text.as_ptr().addr()))
}
