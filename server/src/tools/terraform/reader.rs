use super::module::Siblings;
use super::project::ModuleGraph;
use super::resources;
use super::uses::ModuleUses;
use crate::analysis::{Context, Document, Language, Reader, Reading};
use crate::model::Edit;
use crate::source::FileId;
use crate::source::Sources;
use crate::syntax::Syntax;
use crate::syntax::hcl::{Block, Hcl, json};
use crate::syntax::yaml::{self, ScalarRules, Yaml};
use crate::text::{Span, TextEdit};
use crate::tools::terraform::local_exec;
use crate::tools::terraform::module_file::ModuleFile;
use crate::tools::terraform::whole_module::WholeModule;
use std::any::Any;
use std::cell::OnceCell;

/// Reads one file of a module.
#[derive(Clone)]
pub struct TerraformReader {
    siblings: Siblings,
    is_json: bool,
    file: FileId,
    sources: Sources,
    project: ModuleGraph,
}

impl TerraformReader {
    pub fn new(context: &Context) -> Self {
        Self {
            siblings: Siblings::of(context),
            file: context.file.clone(),
            sources: context.sources.clone(),
            project: ModuleGraph::of(context),
            is_json: context.language == Language::TerraformJson,
        }
    }
}

impl Reader for TerraformReader {
    fn split(&self, text: &str) -> Vec<Span> {
        if self.is_json { yaml::split(text) } else { vec![Span::of(text)] }
    }

    fn read(&self, source: &str) -> Document {
        let (syntax, errors) = if self.is_json {
            let (yaml, root, errors) = Yaml::parse(source, false, ScalarRules::Data);
            (ModuleSyntax::Json(yaml, json::lower(&root)), errors)
        } else {
            let (hcl, errors) = Hcl::parse(source);
            (ModuleSyntax::Hcl(hcl), errors)
        };
        let reading = ModuleReading { reader: self.clone(), syntax, module: OnceCell::new() };
        let found = resources::find(reading.blocks(), &reading.syntax().text().source, &self.siblings);
        let embedded = if self.is_json { Vec::new() } else { local_exec::scripts(reading.blocks(), source) };
        Document { embedded, ..Document::new(reading, found, errors) }
    }
}

enum ModuleSyntax {
    Hcl(Hcl),
    Json(Yaml, Vec<Block>),
}

struct ModuleReading {
    reader: TerraformReader,
    syntax: ModuleSyntax,
    module: OnceCell<WholeModule>,
}

/// Returns the module of a Terraform document, or `None` for any other document.
pub fn module_of(document: &Document) -> Option<&WholeModule> {
    let reading = (&*document.reading as &dyn Any).downcast_ref::<ModuleReading>()?;
    let TerraformReader { siblings, file, sources, .. } = &reading.reader;
    let module = reading.module.get_or_init(|| {
        let own = ModuleFile::parsed(file.folder(), &siblings.own_name, &document.source, reading.blocks());
        WholeModule::new(Some(own), siblings, file.folder(), sources)
    });
    Some(module)
}

/// Returns the top-level blocks of a Terraform document, and `None` for any other document.
pub fn blocks_of(document: &Document) -> Option<&[Block]> {
    Some((&*document.reading as &dyn Any).downcast_ref::<ModuleReading>()?.blocks())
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
        self.reader.read(source)
    }

    fn spell(&self, document: &Document, edit: &Edit) -> Option<Vec<TextEdit>> {
        let (uses, reader) = (ModuleUses::in_own_file(module_of(document)?)?, &self.reader);
        let reaches_another_module =
            || uses.reaches_other_blocks(edit) && reader.project.is_linked(reader.file.path());
        if uses.is_harmed_by(edit) || reaches_another_module() {
            return None;
        }
        self.syntax().spell(edit)
    }
}
