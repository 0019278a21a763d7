//! One file of a module. Each of its blocks is parsed when it is first asked for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::definitions::Definitions;
use crate::source::{FileId, FileSpan, Sources};
use crate::syntax::data;
use crate::syntax::hcl::{Block, Term, json, parse_blocks, top_level_blocks};
use crate::text::Span;

pub struct ModuleFile {
    pub id: FileId,
    /// The path from the module's folder.
    pub name: String,
    pub text: Arc<str>,
    chunks: OnceLock<Vec<Chunk>>,
    definitions: OnceLock<Definitions>,
}

/// A part of a file that is parsed by itself: one top-level block, or the whole of a file that cannot be divided.
struct Chunk {
    span: Span,
    is_one_block: bool,
    blocks: OnceLock<Vec<Block>>,
    /// Each local's name leads to the index of its block, and the index of its field in that block.
    locals: OnceLock<HashMap<String, Vec<(usize, usize)>>>,
    definitions: OnceLock<Definitions>,
}

impl Chunk {
    fn new(span: Span, is_one_block: bool) -> Self {
        Self {
            span,
            is_one_block,
            blocks: OnceLock::new(),
            locals: OnceLock::new(),
            definitions: OnceLock::new(),
        }
    }
}

/// A chunk together with the file that holds it.
#[derive(Clone, Copy)]
pub struct FileChunk<'a> {
    pub file: &'a ModuleFile,
    chunk: &'a Chunk,
}

impl ModuleFile {
    pub fn new(folder: &Path, name: &str, text: Arc<str>) -> Self {
        Self {
            id: FileId::new(&folder.join(name)),
            name: name.to_owned(),
            text,
            chunks: OnceLock::new(),
            definitions: OnceLock::new(),
        }
    }

    pub fn parsed(folder: &Path, name: &str, text: &str, blocks: &[Block]) -> Self {
        let file = Self::new(folder, name, text.into());
        let chunk = |span, is_one, blocks: &[Block]| Chunk {
            blocks: blocks.to_vec().into(),
            ..Chunk::new(span, is_one)
        };
        let chunks = if file.is_json() {
            vec![chunk(Span::of(text), false, blocks)]
        } else {
            blocks.iter().map(|block| chunk(block.span, true, std::slice::from_ref(block))).collect()
        };
        Self { chunks: chunks.into(), ..file }
    }

    pub fn read(sources: &Sources, folder: &Path, name: &str) -> Option<Arc<Self>> {
        let path = folder.join(name);
        let read = |sources: &Sources| Some(Arc::new(Self::new(folder, name, sources.read(&path).ok()?)));
        Option::clone(&sources.parsed(&path, read))
    }

    pub fn place(&self, span: Span) -> FileSpan {
        FileSpan { file: self.id.clone(), span }
    }

    pub fn is_json(&self) -> bool {
        self.name.ends_with(".json")
    }

    fn all_chunks(&self) -> &[Chunk] {
        self.chunks.get_or_init(|| match top_level_blocks(&self.text) {
            _ if is_test(&self.name) => Vec::new(),
            Some(spans) if !self.is_json() => spans.into_iter().map(|span| Chunk::new(span, true)).collect(),
            _ => vec![Chunk::new(Span::of(&self.text), false)],
        })
    }

    pub fn chunks(&self) -> impl Iterator<Item = FileChunk<'_>> {
        self.all_chunks().iter().map(|chunk| FileChunk { file: self, chunk })
    }

    /// Returns what all the blocks of the file define.
    pub fn definitions(&self) -> &Definitions {
        const KEYWORDS: [&str; 4] = ["locals", "variable", "terraform", "provider"];
        let defining =
            self.chunks().filter(|chunk| KEYWORDS.iter().any(|keyword| chunk.may_declare(keyword, &[])));
        self.definitions.get_or_init(|| Definitions::of(defining.flat_map(FileChunk::blocks)))
    }

    pub fn chunk_at(&self, offset: usize) -> Option<FileChunk<'_>> {
        let chunks = self.all_chunks();
        let chunk = chunks.get(chunks.partition_point(|chunk| chunk.span.end <= offset))?;
        (chunk.span.start <= offset).then_some(FileChunk { file: self, chunk })
    }

    /// Returns the block whose body holds `span`.
    pub fn block_at(&self, span: Span) -> Option<&Block> {
        self.chunk_at(span.start)?.blocks().iter().find(|block| block.body.span.covers(span))
    }
}

impl<'a> FileChunk<'a> {
    pub fn span(self) -> Span {
        self.chunk.span
    }

    pub fn text(self) -> &'a str {
        &self.file.text[self.chunk.span]
    }

    /// Returns whether the chunk may hold a block with this keyword and these labels. The chunk is not parsed for that.
    pub fn may_declare(self, keyword: &str, labels: &[&str]) -> bool {
        let header = || self.text().split('{').next().unwrap_or_default();
        !self.chunk.is_one_block
            || (self.text().starts_with(keyword) && labels.iter().all(|label| header().contains(label)))
    }

    pub fn blocks(self) -> &'a [Block] {
        let FileChunk { file, chunk } = self;
        chunk.blocks.get_or_init(|| {
            if file.is_json() {
                json::lower(&data::read(&file.text, false).0)
            } else {
                parse_blocks(&file.text, chunk.span)
            }
        })
    }

    /// Returns each definition of the local `name` in the chunk.
    pub fn locals(self, name: &str) -> impl Iterator<Item = (&'a Block, &'a Term)> + use<'a> {
        let blocks = self.blocks();
        let by_name = self.chunk.locals.get_or_init(|| {
            let mut by_name = HashMap::<_, Vec<_>>::new();
            for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.is("locals")) {
                for (field, local) in block.body.fields().iter().enumerate() {
                    by_name.entry(local.key.text.clone()).or_default().push((index, field));
                }
            }
            by_name
        });
        let places = by_name.get(name).into_iter().flatten();
        places.map(|&(index, field)| (&blocks[index], &blocks[index].body.fields()[field].value))
    }

    pub fn definitions(self) -> &'a Definitions {
        self.chunk.definitions.get_or_init(|| Definitions::of(self.blocks()))
    }
}

pub(super) fn is_test(name: &str) -> bool {
    [".tftest.hcl", ".tftest.json", ".tofutest.hcl", ".tofutest.json"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

pub(super) fn is_tofu(name: &str) -> bool {
    name.trim_end_matches(".json").ends_with(".tofu")
}

/// Returns the name of the OpenTofu file that would replace the file `name`.
pub(super) fn as_tofu(name: &str) -> String {
    let (stem, json) = name.strip_suffix(".json").map_or((name, ""), |stem| (stem, ".json"));
    stem.strip_suffix(".tf").map_or(name.to_owned(), |stem| format!("{stem}.tofu{json}"))
}

pub(super) fn is_override(name: &str) -> bool {
    name.split('.').next().is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
}
