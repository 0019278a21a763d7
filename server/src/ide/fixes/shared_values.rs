//! A value with several uses may be fixed only if every use calls for the same fix.

use std::path::Path;
use std::sync::Arc;

use crate::analysis::{Context, Fix, OtherFiles};
use crate::ide::File;
use crate::ide::file::FilePart;
use crate::source::{FileId, Memo, Sources};
use crate::text::{Nested, Span};

/// The titles of a file's fixes, by the reference that brings in the value that each would change.
type FixesByUse = Nested<String>;

/// A file's [`FixesByUse`] under each of the settings that it was checked with.
#[derive(Default)]
struct CachedFixes(Memo<String, Arc<FixesByUse>>);

impl File {
    /// Tells whether every use of the helper, field or constant that holds `changed` has a finding with this fix.
    /// Returns `None` if `changed` is in no such definition, or `user` is in the same one.
    pub(in crate::ide) fn every_use_wants(
        &self,
        part: &FilePart,
        changed: Span,
        user: Span,
        fix: Option<&Fix>,
    ) -> Option<bool> {
        let document = self.document(part);
        let name = &*document.provenance.definition_of(changed, user)?.name;
        let (Some(fix), Some(files), false) = (fix, document.reading.other_files(), name.is_empty()) else {
            return Some(false);
        };
        let checked = self.checked(part);
        let ask = || {
            files.own_uses(name).is_some_and(|uses| all_have_fix(uses, checked.fixes_by_use(), &fix.title))
        };
        let is_wanted_here =
            *checked.wanted.borrow_mut().entry([name.to_owned(), fix.title.clone()]).or_insert_with(ask);
        Some(is_wanted_here && self.other_files_want(files, name, &fix.title))
    }

    fn other_files_want(&self, files: &dyn OtherFiles, name: &str, title: &str) -> bool {
        let context = self.context();
        let settings = format!("{:?} {:?}", context.proposals, context.versions);
        let wants = |sources: &Sources, path: &Path, uses: &[Span]| {
            let cache = sources.derived(path, |_| CachedFixes::default());
            let check = |sources: &Sources| fixes_by_use(path, sources, context).unwrap_or_default();
            let fixes = sources.remember(&cache.0, &settings, check);
            all_have_fix(uses, &fixes, title)
        };
        files.all_other_users(name, &format!("wants {title:?} with {settings}"), &wants)
    }
}

/// Checks the file at `path` with the settings of `asker`.
fn fixes_by_use(path: &Path, sources: &Sources, asker: &Context) -> Option<Arc<FixesByUse>> {
    let context = crate::ide::other_files::context_of(&FileId::new(path), sources.clone(), asker)?;
    let file = File::new(sources.read(path).ok()?, context, None);
    Some(file.checked(file.parts.first()?).fixes_by_use().clone())
}

fn all_have_fix(uses: &[Span], fixes: &FixesByUse, title: &str) -> bool {
    uses.iter().all(|&place| fixes.around(place).any(|offered| offered == title))
}
