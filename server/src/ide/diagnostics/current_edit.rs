//! Pairs the items of a document with their versions in git, and runs the checks that compare the two.

use super::committed::Committed;
use crate::analysis::{Context, Document, Finding, ItemEdit};
use crate::model::Item;
use crate::project::{Change, FileChanges, ItemKey};
use crate::tools::TOOLBOX;

pub(in crate::ide) struct CurrentEdit<'a> {
    pub committed: &'a Committed,
    /// The comparison of whole deployments has found these. Until it has run, an item is looked for in its own file.
    pub changes: Option<&'a FileChanges>,
}

impl CurrentEdit<'_> {
    /// Returns every finding on `item`. `is_unchanged` says that git has the same text for its document.
    pub fn check(
        &self,
        item: &Item,
        document: &Document,
        is_unchanged: bool,
        context: &Context,
    ) -> Vec<Finding> {
        let key = ItemKey::of(item, &document.source);
        let changes = key.and_then(|key| self.changes?.get(&key)).map_or(&[][..], Vec::as_slice);
        let earlier = |change: &Change| self.committed.item_in(&change.earlier_file, change.earlier_key);
        let committed = || match changes.first() {
            Some(change) => change.keeps_identity().then(|| earlier(change))?,
            None if is_unchanged => Some(item.clone()),
            None => self.committed.version_of(item, key?),
        };
        let mut findings = TOOLBOX.check(item, committed, context);
        for change in changes {
            if let Some(before) = &earlier(change) {
                findings.extend(TOOLBOX.check_edit(&ItemEdit {
                    before,
                    after: item,
                    change,
                    document,
                    context,
                }));
            }
        }
        findings
    }

    /// Tells whether the edit of an instance shows at its call alone, and not at the declaration in its function.
    pub fn shows_only_at_call(&self, instance: &Item, document: &Document) -> bool {
        let changes = ItemKey::of(instance, &document.source).and_then(|key| self.changes?.get(&key));
        changes.is_some_and(|changes| changes.iter().any(|change| !change.is_seen_in_function))
    }
}
