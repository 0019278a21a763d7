//! Manifests in other files, which a `ConfigFile` or `ConfigGroup` applies with `skipAwait`.

use std::path::Path;

use crate::analysis::{Context, Include, Reader};
use crate::rules::{self, Finding, Subject};
use crate::source::disk;
use crate::text::code;
use crate::tools::kubernetes::manifest::Purpose;
use crate::tools::kubernetes::{ManifestReader, Templating};
use crate::tools::pulumi::project::project_root;

/// The findings that the file has only because of the `skipAwait`, placed on it.
pub(super) fn findings(include: &Include, context: &Context) -> Vec<Finding> {
    let root = project_root(&context.sources, &context.file).unwrap_or(context.file.folder());
    let Ok(text) = context.sources.read(&disk::absolute(root, Path::new(&include.path))) else {
        return Vec::new();
    };
    let reader = ManifestReader::new(Templating::of_text(&text), Purpose::Skipped);
    let mut found = Vec::new();
    for mut resource in reader.split(&text).into_iter().flat_map(|span| reader.read(&text[span]).resources) {
        let skipped = rules::check(&Subject::new(&resource, context));
        resource.skipped_by = None;
        let own = rules::check(&Subject::new(&resource, context));
        let added =
            skipped.into_iter().filter(|finding| !own.iter().any(|other| other.rule.id == finding.rule.id));
        found.extend(added.map(|finding| Finding {
            span: include.skipped_by,
            message: format!("In {}: {}", code(&include.path), finding.message),
            fixes: Vec::new(),
            ..finding
        }));
    }
    found
}
