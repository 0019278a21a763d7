use super::insert::SdkWriter;
use super::sdk::Sdk;
use super::{resources, sdks};
use crate::analysis::{Context, Document, Language, Reader, Reading, Vocabulary};
use crate::model::Edit;
use crate::source::{FileId, Sources};
use crate::syntax::program::{Earlier, Exposure, Grammar, Import, Program};
use crate::syntax::{Syntax, syntax_tree};
use crate::text::{Span, TextEdit};
use crate::tools::pulumi::project::is_used_elsewhere;

#[derive(Clone)]
pub struct ProgramReader {
    grammar: &'static dyn Grammar,
    sdk: &'static dyn Sdk,
    vocabulary: &'static Vocabulary,
    file: FileId,
    sources: Sources,
}

impl ProgramReader {
    /// `None` for a file that is no program.
    pub fn new(context: &Context, vocabulary: &'static Vocabulary) -> Option<Self> {
        let (grammar, sdk) = sdks::for_language(context.language)?;
        Some(Self { grammar, sdk, vocabulary, file: context.file.clone(), sources: context.sources.clone() })
    }

    fn read_after(&self, source: &str, earlier: Option<Earlier>) -> Document {
        let (mut program, mut errors) =
            Program::parse(self.grammar, self.sdk.idioms(), source, earlier, self.vocabulary);
        let found = resources::find(&program, self.sdk, self.vocabulary);
        errors.extend(found.limit.map(syntax_tree::limit));
        program.reuse = found.reuse;
        found
            .declared
            .into_document(ProgramReading { reader: self.clone(), program, imports: found.imports }, errors)
    }
}

impl Reader for ProgramReader {
    fn read(&self, source: &str) -> Document {
        self.read_after(source, None)
    }

    /// Most programs have nothing to do with Pulumi.
    fn may_hold_items(&self, source: &str) -> bool {
        source.contains("ulumi")
            || self.vocabulary.may_have_findings(Language::Yaml, source.as_bytes(), false)
    }
}

struct ProgramReading {
    reader: ProgramReader,
    program: Program,
    imports: Vec<Import>,
}

impl Reading for ProgramReading {
    fn syntax(&self) -> &dyn Syntax {
        &self.program
    }

    fn reread(&self, source: &str) -> Document {
        self.reader.read_after(source, Some(Earlier { program: &self.program, must_repeat: false }))
    }

    fn next_version(&self, source: &str) -> Document {
        self.reader.read_after(source, Some(Earlier { program: &self.program, must_repeat: true }))
    }

    fn spell(&self, document: &Document, edit: &Edit) -> Option<Vec<TextEdit>> {
        let writer = SdkWriter { program: &self.program, sdk: self.reader.sdk, imports: &self.imports };
        let edits = match edit {
            Edit::Insert { parent, keys, value } => writer.insert(document, parent, keys, value)?,
            Edit::Conceal(entry) => writer.conceal(entry).into_iter().collect(),
            _ => return self.program.spell(edit),
        };
        self.program.still_compiles_after(&edits).then_some(edits)
    }

    fn is_used_by_other_files(&self, document: &Document, span: Span) -> bool {
        let Some(constant) = self.program.reuse.constants.iter().find(|constant| constant.value.covers(span))
        else {
            return false;
        };
        // A resource that is declared inside a constant is no part of its value.
        let is_in_resource = document.items.iter().any(|item| {
            item.label().is_some() && constant.value.covers(item.extent()) && item.extent().covers(span)
        });
        match self.program.exposure_of(&constant.name, constant.value) {
            _ if is_in_resource => false,
            Exposure::Private => false,
            Exposure::Exported => true,
            Exposure::Visible(name) => is_used_elsewhere(&self.reader.sources, &self.reader.file, &name),
        }
    }
}
