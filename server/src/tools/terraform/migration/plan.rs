//! A migration while it is being worked out.

use super::bounds::Bounds;
use super::edits::ModuleEdits;
use crate::analysis::{Context, Fix, Footprint, Migration};
use crate::tools::terraform::project::ModuleGraph;
use crate::tools::terraform::whole_module::WholeModule;

pub struct MigrationPlan<'a> {
    pub module: &'a WholeModule,
    pub project: ModuleGraph,
    pub edits: ModuleEdits<'a>,
    pub bounds: Bounds,
    /// The names in the footprint are addresses in the module.
    pub footprint: Footprint,
}

impl<'a> MigrationPlan<'a> {
    pub fn new(module: &'a WholeModule, context: &Context) -> Result<Self, String> {
        if module.has_overrides() {
            return Err("an override file may change the module's blocks".to_owned());
        }
        Ok(Self {
            module,
            project: ModuleGraph::of(context),
            edits: ModuleEdits::default(),
            bounds: Bounds::default(),
            footprint: Footprint::default(),
        })
    }

    pub fn finish(mut self, id: &str, title: String) -> Result<Fix, String> {
        let count = self.edits.count();
        self.bounds.raise(self.module, &mut self.edits)?;
        // Every other migration was worked out under the old bounds.
        let footprint = (self.edits.count() == count).then_some(self.footprint);
        let (edits, additions) = self.edits.finish(self.module, &self.project)?;
        let id = format!("{} {id}", self.module.folder.display());
        Ok(Fix::migrate(title, Migration { id, edits, additions, footprint }))
    }
}
