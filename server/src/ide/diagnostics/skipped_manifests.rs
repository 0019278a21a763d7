//! Manifests in other files, which a program applies without waiting.

use std::collections::BTreeMap;

use crate::analysis::{Context, Finding, SkippedManifest};
use crate::model::{Item, Object};
use crate::source::FileSpan;
use crate::text::code;
use crate::tools::TOOLBOX;

/// Returns the findings that a manifest has only because its waits are skipped. Each rule has one, which stands on the
/// setting that skips the waits and labels the places in the manifest.
pub(in crate::ide) fn findings(manifest: &SkippedManifest, context: &Context) -> Vec<Finding> {
    let Some((file, objects)) = TOOLBOX.tools.iter().find_map(|tool| tool.skipped_objects(manifest, context))
    else {
        return Vec::new();
    };
    let mut by_rule = BTreeMap::<_, Finding>::new();
    for (document_start, object) in objects {
        let label = format!("The waits of this {} are skipped.", object.kind_name());
        for finding in findings_from_skipping(object, context) {
            let place = FileSpan { file: file.clone(), span: finding.span.shifted(document_start) };
            let message = format!("In {}: {}", code(&manifest.path), finding.message);
            let mut shown = finding.rule.finding(manifest.skipped_by, message).severity(finding.severity);
            match by_rule.remove(finding.rule.id) {
                Some(earlier) if earlier.severity >= shown.severity => shown = earlier,
                Some(earlier) => shown.related = earlier.related,
                None => {}
            }
            by_rule.insert(finding.rule.id, shown.related_in(place, &label));
        }
    }
    by_rule.into_values().collect()
}

fn findings_from_skipping(object: Object, context: &Context) -> Vec<Finding> {
    let unskipped =
        TOOLBOX.check(&Item::Object(Object { skipped_by: None, ..object.clone() }), || None, context);
    let mut findings = TOOLBOX.check(&Item::Object(object), || None, context);
    findings.retain(|finding| !unskipped.iter().any(|other| other.rule.id == finding.rule.id));
    findings
}
