//! The block that a secret comes from, and its ephemeral form.

use super::bounds::provider_of_block;
use super::callers;
use super::plan::MigrationPlan;
use crate::analysis::Context;
use crate::catalog::write_only::{CATALOG, Ephemeral, provider_of};
use crate::syntax::hcl::Block;
use crate::text::Span;
use crate::tools::terraform::expressions::{dependencies, is_managed, references};
use crate::tools::terraform::facts::{is_generated, provider_releases};
use crate::tools::terraform::flow::{Route, SourceKind};
use crate::tools::terraform::project::ModuleGraph;
use crate::tools::terraform::resources::requirements;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

pub struct SecretSource<'a> {
    pub address: String,
    pub declared: FileBlock<'a>,
    /// As an ephemeral value, the secret differs on each run.
    pub is_generated: bool,
    /// This is the block's ephemeral form. A variable and a block that is ephemeral already have none.
    pub form: Option<&'static Ephemeral>,
}

impl<'a> SecretSource<'a> {
    pub fn of(route: &Route<'a>, module: &WholeModule, context: &Context) -> Result<Self, String> {
        let address = route.address.clone();
        let declared = route.declared.filter(|found| route.is_own && found.block.is_fully_read());
        let declared = declared.ok_or_else(|| format!("`{address}` is not declared in this module"))?;
        let block = declared.block;
        let form = match route.origin {
            SourceKind::Stored { .. } => Some(replacing_form(declared, module, &ModuleGraph::of(context))?),
            _ => None,
        };
        Ok(Self {
            address,
            declared,
            is_generated: !block.is("variable") && is_generated(block.label(0)),
            form,
        })
    }

    pub fn is_variable(&self) -> bool {
        self.declared.block.is("variable")
    }

    /// Turns a resource or a data source into its ephemeral form. A generated secret's references are left to the
    /// step that routes it through a store.
    pub fn make_ephemeral(&self, plan: &mut MigrationPlan<'a>) -> Result<(), String> {
        let FileBlock { file, block } = self.declared;
        if self.form.is_none() {
            return Ok(());
        }
        plan.edits.replace(file, block.keyword.span, "ephemeral");
        plan.footprint.changes.insert(format!("ephemeral.{}.{}", block.label(0), block.label(1)));
        let releases = CATALOG.ephemeral_releases(block.label(0));
        plan.bounds.need(
            self.declared,
            releases.and_then(|runs| runs.first_with(|form| argument_mismatch(form, block).is_none())),
        );
        if self.is_generated {
            return Ok(());
        }
        // Terraform delays a data source until what it depends on exists, but opens an ephemeral block at once.
        if let Some(earlier) = dependencies(plan.module, &block.body).filter(|one| is_managed(one)).min() {
            return Err(format!(
                "an ephemeral form of `{}` might be read before `{earlier}` exists",
                self.address
            ));
        }
        callers::do_not_defer_reads(plan.module, &plan.project)?;
        for reference in references(plan.module, &self.address) {
            let root = Span::new(reference.path[0].span.start, reference.path[1].span.start);
            plan.edits.replace(reference.declared.file, root, "ephemeral.");
        }
        Ok(())
    }

    pub fn mark_as_ephemeral(&self, plan: &mut MigrationPlan<'a>) -> Result<(), String> {
        let FileBlock { file, block } = self.declared;
        match block.body.field("ephemeral") {
            Some(flag) => plan.edits.replace(file, flag.span, "true"),
            None => plan.edits.add_to(self.declared, &block.body, "ephemeral = true")?,
        }
        Ok(())
    }
}

/// Returns the ephemeral form of a block's type, which the module must have under each of its callers.
pub fn ephemeral_form(
    declared: FileBlock,
    module: &WholeModule,
    project: &ModuleGraph,
) -> Result<&'static Ephemeral, String> {
    let FileBlock { file, block } = declared;
    let (type_name, provider) = (block.label(0), provider_of(block.label(0)));
    let newest = CATALOG.examined_in(type_name);
    let newest = newest.ok_or_else(|| format!("the {provider} provider is not in the catalog of iac-ls"))?;
    if CATALOG.ephemeral_releases(type_name).is_none() {
        return Err(format!("the {provider} provider has no ephemeral `{type_name}`, as of {newest}"));
    }
    if module.block("ephemeral", &[type_name, block.label(1)]).is_some() {
        return Err(format!("`ephemeral.{type_name}.{}` is declared already", block.label(1)));
    }
    let own = requirements(file.definitions(), &module.siblings_of(file)).providers;
    let form_under = |pins: &[_]| {
        let releases = provider_releases(own.iter().chain(pins), provider_of_block(declared), type_name);
        let form = releases.and_then(|releases| CATALOG.ephemeral(type_name, releases));
        form.ok_or_else(|| {
            format!("the {provider} provider is held to a release that may lack the ephemeral `{type_name}`")
        })
    };
    project.constraints_by_root(&module.folder).0.iter().try_fold(form_under(&[])?, |oldest, pins| {
        let form = form_under(&pins.providers)?;
        Ok(if form.arguments.len() < oldest.arguments.len() { form } else { oldest })
    })
}

/// Returns the ephemeral form that can take the place of a block, with the same arguments.
fn replacing_form(
    declared: FileBlock,
    module: &WholeModule,
    project: &ModuleGraph,
) -> Result<&'static Ephemeral, String> {
    let (block, address) = (declared.block, declared.block.address());
    // A managed resource that does more than make up a value cannot be replaced by reading it.
    if !block.is("data") && !is_generated(block.label(0)) {
        return Err(format!("`{address}` is a managed resource, which the state always holds"));
    }
    let form = ephemeral_form(declared, module, project)?;
    argument_mismatch(form, block).map_or(Ok(form), |argument_mismatch| {
        Err(format!("the ephemeral form of `{address}` {argument_mismatch}"))
    })
}

/// Returns how the arguments of `block` differ from those of `form`.
fn argument_mismatch(form: &Ephemeral, block: &Block) -> Option<String> {
    let is_meta = |key: &str| matches!(key, "count" | "for_each" | "provider" | "depends_on");
    let mut keys = block.body.fields().iter().map(|field| &field.key.text);
    let refused = keys.find(|key| !is_meta(key) && !form.arguments.contains(key));
    let missing = form.required.iter().find(|key| block.body.field(key).is_none());
    match (refused, missing) {
        (Some(refused), Some(missing)) => Some(format!(
            "takes no `{refused}`. Write an `ephemeral \"{}\"` block with `{missing}` in its place",
            block.label(0)
        )),
        (Some(refused), None) => Some(format!("takes no `{refused}`. If you can do without that, remove it")),
        (None, missing) => missing.map(|key| format!("needs `{key}`")),
    }
}
