//! A file's help speaks only of the tools that may deploy the file.

use super::File;
use crate::analysis::{ObjectSubject, Tool};
use crate::project::Deployers;

impl File {
    pub(super) fn may_be_deployed_by(&self, tool: &dyn Tool, subject: ObjectSubject) -> bool {
        let unknown = Deployers::default();
        tool.may_deploy(subject, self.text(), self.project.as_ref().map_or(&unknown, |view| &view.deployers))
    }
}
