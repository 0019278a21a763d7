//! Finds the values that are certainly known during a module's first plan, before anything exists.

use super::expressions::{address_of, dependencies, is_managed};
use super::module::LOCK_FILE;
use super::project::{ModuleGraph, calls_of};
use super::whole_module::{FileBlock, WholeModule};
use crate::syntax::hcl::{Derivation, Flow, Term, TermKind, Word};

/// This many references are followed for one value, which also ends a cycle.
const MOST_STEPS: usize = 64;

/// Spells a value so that two values of one module are equal if their spellings are. Returns `None` unless the value is
/// certainly known during the first plan.
pub fn spelling(
    term: &Term,
    declared: FileBlock,
    module: &WholeModule,
    project: &ModuleGraph,
) -> Option<String> {
    Speller { project, steps_left: MOST_STEPS }.term(term, declared, module)
}

/// Returns whether all of a block's arguments are certainly known during the first plan.
pub fn has_known_arguments(declared: FileBlock, module: &WholeModule, project: &ModuleGraph) -> bool {
    Speller { project, steps_left: MOST_STEPS }.knows_arguments(declared, module)
}

struct Speller<'a> {
    project: &'a ModuleGraph,
    steps_left: usize,
}

impl Speller<'_> {
    fn knows_arguments(&mut self, declared: FileBlock, module: &WholeModule) -> bool {
        let fields = declared.block.body.fields().iter();
        let mut arguments =
            fields.filter(|one| !matches!(&*one.key.text, "depends_on" | "provider" | "lifecycle"));
        declared.block.is_fully_read()
            && !declared.block.is_repeated()
            && arguments.all(|field| self.term(&field.value, declared, module).is_some())
    }

    fn term(&mut self, term: &Term, declared: FileBlock, module: &WholeModule) -> Option<String> {
        let written = declared.text_of(term);
        match &term.kind {
            TermKind::Text(text) | TermKind::Number(text) => Some(text.clone()),
            TermKind::Null | TermKind::Bool(_) => Some(written.to_owned()),
            TermKind::Reference(path) => self.reference(path, module),
            TermKind::Derived { form: Derivation::Combined, parts, flow, .. }
                if parts.len() == 1 && (*flow == Flow::Whole || written.starts_with("${")) =>
            {
                self.term(&parts[0], declared, module)
            }
            // These functions have no value until the apply.
            TermKind::Derived { form: Derivation::Call(name), .. }
                if matches!(&**name, "timestamp" | "uuid" | "bcrypt") =>
            {
                None
            }
            TermKind::Derived { form: Derivation::Combined | Derivation::Call(_), parts, .. } => {
                let (mut spelled, mut end) = (String::new(), term.span.start);
                for part in parts {
                    spelled += declared.file.text.get(end..part.span.start)?;
                    spelled += &self.term(part, declared, module)?;
                    end = part.span.end;
                }
                spelled += declared.file.text.get(end..term.span.end)?;
                Some(spelled.trim_matches('"').to_owned())
            }
            _ => None,
        }
    }

    fn reference(&mut self, path: &[Word], module: &WholeModule) -> Option<String> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let names: Vec<_> = path.iter().map(|word| &*word.text).collect();
        let by_name = |is_known: bool| is_known.then(|| format!("${{{}}}", names.join(".")));
        match names[..] {
            ["local", name, ref keys @ ..] => {
                let (declared, term) = module.local(name)?;
                self.term(keys.iter().try_fold(term, |term, key| term.field(key))?, declared, module)
            }
            ["var", name, ..] => by_name(self.knows_variable(name, module)),
            ["terraform", "workspace"] => by_name(true),
            ["data", type_name, name, ..] => {
                by_name(self.is_read_at_once(module.block("data", &[type_name, name])?, module))
            }
            // A provider plans the value that is written for an argument, and may compute any other attribute.
            [type_name, name, key] if is_managed(&address_of(path)) => {
                let declared = module.block("resource", &[type_name, name])?;
                let argument = declared.block.body.field(key).filter(|_| !declared.block.is_repeated())?;
                self.term(argument, declared, module).filter(|value| value != "null")
            }
            _ => None,
        }
    }

    /// A root's variables are always known, while a caller may pass what it has yet to create.
    fn knows_variable(&mut self, name: &str, module: &WholeModule) -> bool {
        let callers = self.project.callers(&module.folder);
        if callers.is_empty() {
            return is_plainly_a_root(module);
        }
        callers.iter().all(|caller| {
            calls_of(&module.folder, caller).all(|call| {
                let argument = call.block.body.field(name);
                call.block.is_fully_read()
                    && argument.is_none_or(|term| self.term(term, call, caller).is_some())
            })
        })
    }

    /// A data source waits for the resources that it depends on, and for those that its module's call depends on.
    fn is_read_at_once(&mut self, source: FileBlock, module: &WholeModule) -> bool {
        !dependencies(module, &source.block.body).any(|address| is_managed(&address))
            && self.knows_arguments(source, module)
            && is_plainly_a_root(module)
            && self.project.callers(&module.folder).is_empty()
    }
}

/// A module that no local module calls may still be published, unless it has what only a root needs.
fn is_plainly_a_root(module: &WholeModule) -> bool {
    let has_state =
        |found: FileBlock| ["backend", "cloud"].iter().any(|key| found.block.body.field(key).is_some());
    module.siblings.files().any(|file| file.name == LOCK_FILE)
        || module.blocks_with("provider", "provider").next().is_some()
        || module.blocks_with("terraform", "terraform").any(has_state)
}
