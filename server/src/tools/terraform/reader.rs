use super::module::Siblings;
use super::resources;
use super::uses::Uses;
use crate::analysis::{Context, Document, Language, Reader, Reading};
use crate::model::Edit;
use crate::syntax::Syntax;
use crate::syntax::hcl::{Block, Hcl, json};
use crate::syntax::yaml::{self, ScalarRules, Yaml};
use crate::text::{Span, TextEdit};

/// Reads one file of a module.
#[derive(Clone)]
pub struct ModuleReader {
    siblings: Siblings,
    is_json: bool,
}

impl ModuleReader {
    pub fn new(context: &Context) -> Self {
        Self {
            siblings: Siblings::of(&context.sources, &context.file),
            is_json: context.language == Language::TerraformJson,
        }
    }

    fn read_after(&self, source: &str, earlier: Option<&Hcl>) -> Document {
        let (syntax, errors) = if self.is_json {
            let (yaml, root, errors) = Yaml::parse(source, false, ScalarRules::Data);
            (ModuleSyntax::Json(yaml, json::lower(&root)), errors)
        } else {
            let (hcl, errors) = Hcl::parse(source, earlier);
            (ModuleSyntax::Hcl(hcl), errors)
        };
        let reading = ModuleReading { reader: self.clone(), syntax };
        let found =
            resources::find(reading.blocks(), &reading.syntax().text().source, &self.siblings, !self.is_json);
        Document::new(reading, found, errors)
    }
}

impl Reader for ModuleReader {
    fn split(&self, text: &str) -> Vec<Span> {
        if self.is_json { yaml::split(text) } else { vec![Span::of(text)] }
    }

    fn read(&self, source: &str) -> Document {
        self.read_after(source, None)
    }

    fn other_texts(&self) -> Vec<&str> {
        self.siblings.texts().collect()
    }
}

enum ModuleSyntax {
    Hcl(Hcl),
    Json(Yaml, Vec<Block>),
}

struct ModuleReading {
    reader: ModuleReader,
    syntax: ModuleSyntax,
}

impl ModuleReading {
    fn blocks(&self) -> &[Block] {
        match &self.syntax {
            ModuleSyntax::Hcl(hcl) => &hcl.blocks,
            ModuleSyntax::Json(_, blocks) => blocks,
        }
    }
}

impl Reading for ModuleReading {
    fn syntax(&self) -> &dyn Syntax {
        match &self.syntax {
            ModuleSyntax::Hcl(hcl) => hcl,
            ModuleSyntax::Json(yaml, _) => yaml,
        }
    }

    fn reread(&self, source: &str) -> Document {
        match &self.syntax {
            ModuleSyntax::Hcl(hcl) => self.reader.read_after(source, Some(hcl)),
            ModuleSyntax::Json(..) => self.reader.read(source),
        }
    }

    fn spell(&self, document: &Document, edit: &Edit) -> Option<Vec<TextEdit>> {
        let uses = Uses { source: &document.source, blocks: self.blocks(), siblings: &self.reader.siblings };
        if uses.is_disturbed_by(edit) {
            return None;
        }
        self.syntax().spell(edit)
    }
}
