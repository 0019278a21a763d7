//! A set of a module's files, with an index of the names in them. A search takes no longer in a larger module.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock};

use memchr::memmem;
use rustc_hash::FxBuildHasher;

use super::module_file::{FileChunk, ModuleFile, is_override, is_tofu};
use crate::source::lock;
use crate::syntax::hcl::{address_end, address_start};

/// The text that a chunk must hold.
#[derive(Clone, Copy, Debug)]
pub enum ChunkQuery<'a> {
    /// The files are scanned once for each such text, so use this only for the few texts that every file asks for.
    Text(&'a str),
    /// The text is made of whole names, such as `local.a` or a block's labels. A result holds the rarest of the names,
    /// and may lack the others.
    Names(&'a str),
}

/// The index of a file in its set, and an offset in that file.
type FileOffset = (u32, u32);

pub struct FileSet {
    /// The files are sorted by name.
    files: Vec<Arc<ModuleFile>>,
    pub has_tofu: bool,
    pub overrides: Vec<Arc<ModuleFile>>,
    /// The index holds the hash and the offset of every name in the files, and is sorted.
    names: OnceLock<Vec<(u32, FileOffset)>>,
    files_by_text: Mutex<HashMap<String, Arc<[usize]>>>,
    chunks_by_query: Mutex<HashMap<String, Arc<[FileOffset]>>>,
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
            chunks_by_query: Mutex::default(),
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

    /// Returns each offset at which `address` is written as whole names, in comments and strings too.
    pub fn places(&self, address: &str) -> impl Iterator<Item = (&ModuleFile, usize)> + use<'_> {
        let (within, places) = self.rarest_name(address).unwrap_or_default();
        let address = address.to_owned();
        places.iter().filter_map(move |&(_, (file, offset))| {
            let (file, offset) = (&*self.files[file as usize], offset as usize);
            address_end(&file.text, offset, &address[within..])?;
            Some((file, address_start(&file.text, offset, &address[..within])?))
        })
    }

    /// Returns the chunks that match `query` and may hold a block whose keyword starts with `keyword`.
    pub fn chunks(&self, keyword: &str, query: ChunkQuery) -> impl Iterator<Item = FileChunk<'_>> + use<'_> {
        let chunk_at = |(file, offset): FileOffset| self.files[file as usize].chunk_at(offset as usize);
        let find = || {
            let with_keyword = |place: FileOffset| {
                let chunk = chunk_at(place).filter(|chunk| chunk.may_declare(keyword, &[]))?;
                Some((place.0, chunk.span().start as u32))
            };
            let mut starts: Vec<_> = self.candidates(query).into_iter().filter_map(with_keyword).collect();
            starts.dedup();
            starts.into()
        };
        let found =
            lock(&self.chunks_by_query).entry(format!("{keyword} {query:?}")).or_insert_with(find).clone();
        (0..found.len()).filter_map(move |index| chunk_at(found[index]))
    }

    fn candidates(&self, query: ChunkQuery) -> Vec<FileOffset> {
        match query {
            ChunkQuery::Names(names) => self
                .rarest_name(names)
                .map_or(Vec::new(), |(_, places)| places.iter().map(|(_, place)| *place).collect()),
            ChunkQuery::Text(text) => {
                let finder = memmem::Finder::new(text);
                let mut places = Vec::new();
                for (file, index) in self.files.iter().zip(0..) {
                    places.extend(finder.find_iter(file.text.as_bytes()).map(|at| (index, at as u32)));
                }
                places
            }
        }
    }

    /// Picks the name in `text` that is rarest in the files. Returns its offset in `text`, and its entries in the
    /// index. The entries of other names with the same hash are among them.
    fn rarest_name(&self, text: &str) -> Option<(usize, &[(u32, FileOffset)])> {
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
