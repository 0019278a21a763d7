//! A migration while it is being worked out.

use super::bounds::Bounds;
use super::edits::ModuleEdits;
use crate::analysis::{Context, Fix};
use crate::tools::terraform::project::Project;
use crate::tools::terraform::whole_module::WholeModule;

pub struct Plan<'a> {
    pub module: &'a WholeModule,
    pub project: Project,
    pub edits: ModuleEdits<'a>,
    pub bounds: Bounds,
}

impl<'a> Plan<'a> {
    pub fn new(module: &'a WholeModule, context: &Context) -> Result<Self, String> {
        if module.has_overrides() {
            return Err("an override file may change the module's blocks".to_owned());
        }
        Ok(Self {
            module,
            project: Project::of(context),
            edits: ModuleEdits::default(),
            bounds: Bounds::default(),
        })
    }

    pub fn finish(mut self, title: String) -> Result<Fix, String> {
        self.bounds.raise(self.module, &mut self.edits)?;
        self.edits.finish(title, self.module, &self.project)
    }
}
