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
    pieces: OnceLock<Vec<Piece>>,
    definitions: OnceLock<Definitions>,
}

/// One top-level block, or all of a file that cannot be divided.
struct Piece {
    span: Span,
    is_one_block: bool,
    blocks: OnceLock<Vec<Block>>,
    /// By name: the index of a block, and of a field in it.
    locals: OnceLock<HashMap<String, Vec<(usize, usize)>>>,
    definitions: OnceLock<Definitions>,
}

impl Piece {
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

/// A piece, and the file that holds it.
#[derive(Clone, Copy)]
pub struct FilePiece<'a> {
    pub file: &'a ModuleFile,
    piece: &'a Piece,
}

impl ModuleFile {
    pub fn new(folder: &Path, name: &str, text: Arc<str>) -> Self {
        Self {
            id: FileId::new(&folder.join(name)),
            name: name.to_owned(),
            text,
            pieces: OnceLock::new(),
            definitions: OnceLock::new(),
        }
    }

    pub fn parsed(folder: &Path, name: &str, text: &str, blocks: &[Block]) -> Self {
        let file = Self::new(folder, name, text.into());
        let piece = |span, is_one, blocks: &[Block]| Piece {
            blocks: blocks.to_vec().into(),
            ..Piece::new(span, is_one)
        };
        let pieces = if file.is_json() {
            vec![piece(Span::of(text), false, blocks)]
        } else {
            blocks.iter().map(|block| piece(block.span, true, std::slice::from_ref(block))).collect()
        };
        Self { pieces: pieces.into(), ..file }
    }

    pub fn read(sources: &Sources, folder: &Path, name: &str) -> Option<Arc<Self>> {
        let path = folder.join(name);
        let read = |sources: &Sources| Some(Arc::new(Self::new(folder, name, sources.read(&path).ok()?)));
        Option::clone(&sources.derived(&path, read))
    }

    pub fn place(&self, span: Span) -> FileSpan {
        FileSpan { file: self.id.clone(), span }
    }

    pub fn is_json(&self) -> bool {
        self.name.ends_with(".json")
    }

    fn all_pieces(&self) -> &[Piece] {
        self.pieces.get_or_init(|| match top_level_blocks(&self.text) {
            _ if is_test(&self.name) => Vec::new(),
            Some(spans) if !self.is_json() => spans.into_iter().map(|span| Piece::new(span, true)).collect(),
            _ => vec![Piece::new(Span::of(&self.text), false)],
        })
    }

    pub fn pieces(&self) -> impl Iterator<Item = FilePiece<'_>> {
        self.all_pieces().iter().map(|piece| FilePiece { file: self, piece })
    }

    /// Those of all its blocks.
    pub fn definitions(&self) -> &Definitions {
        const KEYWORDS: [&str; 4] = ["locals", "variable", "terraform", "provider"];
        let defining =
            self.pieces().filter(|piece| KEYWORDS.iter().any(|keyword| piece.may_declare(keyword, &[])));
        self.definitions.get_or_init(|| Definitions::of(defining.flat_map(FilePiece::blocks)))
    }

    pub fn piece_at(&self, offset: usize) -> Option<FilePiece<'_>> {
        let pieces = self.all_pieces();
        let piece = pieces.get(pieces.partition_point(|piece| piece.span.end <= offset))?;
        (piece.span.start <= offset).then_some(FilePiece { file: self, piece })
    }

    /// The block whose body holds `span`.
    pub fn block_at(&self, span: Span) -> Option<&Block> {
        self.piece_at(span.start)?.blocks().iter().find(|block| block.body.span.covers(span))
    }
}

impl<'a> FilePiece<'a> {
    pub fn span(self) -> Span {
        self.piece.span
    }

    pub fn text(self) -> &'a str {
        &self.file.text[self.piece.span]
    }

    /// Whether a block with this keyword and these labels may stand here. Nothing is parsed for it.
    pub fn may_declare(self, keyword: &str, labels: &[&str]) -> bool {
        let header = || self.text().split('{').next().unwrap_or_default();
        !self.piece.is_one_block
            || (self.text().starts_with(keyword) && labels.iter().all(|label| header().contains(label)))
    }

    pub fn blocks(self) -> &'a [Block] {
        let FilePiece { file, piece } = self;
        piece.blocks.get_or_init(|| {
            if file.is_json() {
                json::lower(&data::read(&file.text, false).0)
            } else {
                parse_blocks(&file.text, piece.span)
            }
        })
    }

    /// Each place where it defines a local of this name.
    pub fn locals(self, name: &str) -> impl Iterator<Item = (&'a Block, &'a Term)> + use<'a> {
        let blocks = self.blocks();
        let by_name = self.piece.locals.get_or_init(|| {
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
        self.piece.definitions.get_or_init(|| Definitions::of(self.blocks()))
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

/// The name of the OpenTofu file that would replace this one.
pub(super) fn as_tofu(name: &str) -> String {
    let (stem, json) = name.strip_suffix(".json").map_or((name, ""), |stem| (stem, ".json"));
    stem.strip_suffix(".tf").map_or(name.to_owned(), |stem| format!("{stem}.tofu{json}"))
}

pub(super) fn is_override(name: &str) -> bool {
    name.split('.').next().is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
}
