//! Manifests in other files, which a program applies without waiting.

use crate::analysis::{Context, Finding, Include};
use crate::model::{Item, Object};
use crate::text::code;
use crate::tools::TOOLBOX;

/// The findings that the file has only because the waits are skipped, placed on the setting that skips them.
pub(super) fn findings(include: &Include, context: &Context) -> Vec<Finding> {
    let mut found = Vec::new();
    for object in TOOLBOX.tools.iter().flat_map(|tool| tool.included_objects(include, context)) {
        let own = TOOLBOX.check(&Item::Object(Object { skipped_by: None, ..object.clone() }), None, context);
        for finding in TOOLBOX.check(&Item::Object(object), None, context) {
            if !own.iter().any(|other| other.rule.id == finding.rule.id) {
                let message = format!("In {}: {}", code(&include.path), finding.message);
                found.push(Finding { span: include.skipped_by, message, fixes: Vec::new(), ..finding });
            }
        }
    }
    found
}
