use std::cell::{LazyCell, OnceCell};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use super::insert::SdkWriter;
use super::sdk::Sdk;
use super::{resources, sdks, users};
use crate::analysis::{Context, Document, OtherFiles, Reader, Reading, Vocabulary, WorkspaceIndex};
use crate::model::Edit;
use crate::syntax::program::{
    Constant, EarlierVersion, Exposure, Import, ModuleReader, Modules, NameUses, Program,
};
use crate::syntax::{Syntax, syntax_tree};
use crate::text::{Span, TextEdit, WordSearch};
use crate::tools::pulumi::declared::Declared;
use crate::tools::pulumi::project::{LAYOUT, is_generated_sdk};

#[derive(Clone)]
pub struct ProgramReader {
    pub(super) sdk: &'static dyn Sdk,
    pub(super) vocabulary: &'static Vocabulary,
    pub(super) modules: Rc<Modules>,
    /// The package that the file is in. What `modules` has found holds only while the file stays in this package.
    pub(super) package: Option<String>,
    pub(super) index: Option<Arc<dyn WorkspaceIndex>>,
}

impl ProgramReader {
    /// Returns `None` for a file that is not a program.
    pub fn new(context: &Context, text: &str, vocabulary: &'static Vocabulary) -> Option<Self> {
        let (grammar, sdk) = sdks::for_language(context.language)?;
        let reader = ModuleReader { grammar, idioms: sdk.idioms(), keywords: vocabulary, layout: &LAYOUT };
        let modules = Modules::new(reader, context.file.clone(), context.sources.clone());
        let package = grammar.package(text).map(str::to_owned);
        Some(Self { sdk, vocabulary, modules: Rc::new(modules), package, index: context.index.clone() })
    }

    fn read_after(&self, source: &str, earlier: Option<EarlierVersion>) -> Document {
        let (mut program, mut errors) =
            Program::parse(self.modules.reader.grammar, self.sdk.idioms(), source, earlier, self.vocabulary);
        let mut found =
            resources::find(&program, self.sdk, &self.modules, self.vocabulary, self.index.as_deref());
        errors.extend(found.limit.map(syntax_tree::limit));
        // An ignore comment gets any file parsed, and that must not change what is found in it.
        if !self.may_hold_items(source) {
            found.declared = Declared::default();
        }
        program.fix_limits = found.fix_limits;
        let reading =
            ProgramReading { reader: self.clone(), program, imports: found.imports, uses: OnceCell::new() };
        found.declared.mark_release_values(|entry| {
            !entry.is_in_another_file()
                && !reading.program.is_shared(entry)
                && reading.constant_at(entry).is_none_or(|constant| !reading.is_used_elsewhere(constant))
        });
        found.declared.into_document(reading, errors)
    }
}

impl Reader for ProgramReader {
    fn read(&self, source: &str) -> Document {
        self.read_after(source, None)
    }

    fn suits(&self, text: &str) -> bool {
        self.modules.reader.grammar.package(text) == self.package.as_deref()
    }

    fn split(&self, text: &str) -> Vec<Span> {
        if is_generated_sdk(text) { Vec::new() } else { vec![Span::of(text)] }
    }

    /// Any file of a Pulumi project may declare a resource with what it imports. Any other file has to name Pulumi,
    /// a manifest's `apiVersion` and `metadata`, a map of annotations or an annotation's key.
    fn may_hold_items(&self, source: &str) -> bool {
        static WORDS: LazyLock<WordSearch> = LazyLock::new(|| WordSearch::new(["pulumi", "annotations"]));
        static API_VERSION: LazyLock<WordSearch> = LazyLock::new(|| WordSearch::new(["apiVersion"]));
        static METADATA: LazyLock<WordSearch> = LazyLock::new(|| WordSearch::new(["metadata"]));
        let has_metadata = LazyCell::new(|| METADATA.stands_alone_in(source));
        let has_word = |text: &str| {
            WORDS.is_in(text)
                || self.vocabulary.may_have_keys(text)
                || (API_VERSION.stands_alone_in(text) && *has_metadata)
        };
        let mut code = source.lines().filter(|line| !self.modules.reader.grammar.is_without_code(line));
        let names_pulumi = |import: Import| import.path.iter().any(|part| part == "Pulumi");
        (has_word(source) && code.any(has_word))
            || self.modules.root().is_some()
            || self.modules.implicit_imports().any(names_pulumi)
    }

    fn plainly_holds_items(&self, source: &str) -> bool {
        static PULUMI: LazyLock<WordSearch> = LazyLock::new(|| WordSearch::new(["pulumi"]));
        PULUMI.stands_alone_in(source)
    }
}

pub(super) struct ProgramReading {
    pub reader: ProgramReader,
    pub program: Program,
    imports: Vec<Import>,
    pub uses: OnceCell<NameUses>,
}

impl ProgramReading {
    fn constant_at(&self, span: Span) -> Option<&Constant> {
        self.program.fix_limits.constants.around(span).last()
    }

    fn is_used_elsewhere(&self, constant: &Constant) -> bool {
        match self.program.exposure_of(&constant.name, constant.value) {
            Exposure::Private => false,
            Exposure::Exported => true,
            Exposure::Visible(name) => users::is_used_elsewhere(&self.reader.modules, &name),
        }
    }
}

impl Reading for ProgramReading {
    fn syntax(&self) -> &dyn Syntax {
        &self.program
    }

    fn reread(&self, source: &str) -> Document {
        self.reader.read_after(
            source,
            Some(EarlierVersion { program: &self.program, must_match_first_parse: false }),
        )
    }

    fn next_version(&self, source: &str) -> Document {
        self.reader
            .read_after(source, Some(EarlierVersion { program: &self.program, must_match_first_parse: true }))
    }

    fn spell(&self, document: &Document, edit: &Edit) -> Option<Vec<TextEdit>> {
        let writer = SdkWriter { program: &self.program, sdk: self.reader.sdk, imports: &self.imports };
        let edits = match edit {
            _ if edit.reaches_another_file() => return None,
            Edit::Insert { parent, keys, value } => writer.insert(document, parent, keys, value)?,
            Edit::Alias { declaration, alias } => writer.add_alias(document, *declaration, alias)?,
            Edit::Conceal(entry) => writer.conceal(entry).into_iter().collect(),
            _ => return self.program.spell(edit),
        };
        self.program.still_compiles_after(&edits).then_some(edits)
    }

    fn is_used_by_other_files(&self, document: &Document, span: Span) -> bool {
        let Some(constant) = self.constant_at(span) else { return false };
        if !self.is_used_elsewhere(constant) {
            return false;
        }
        // A resource that is declared inside a constant is no part of its value.
        let is_in_resource = document.items.iter().any(|item| {
            item.label().is_some() && constant.value.covers(item.extent()) && item.extent().covers(span)
        });
        !is_in_resource
    }

    fn other_files(&self) -> Option<&dyn OtherFiles> {
        Some(self)
    }
}
