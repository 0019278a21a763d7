use std::rc::Rc;

use super::{
    AnnotationTable, Context, DeploymentReader, Document, Help, Reader, Rule, RuleChecks, Scheduler,
    SkippedManifest, Slot, Timeout, Vocabulary, Wait, Words,
};
use crate::model::{Item, Object};
use crate::source::FileId;
use crate::text::Span;

/// This trait gives the rules what they need from a tool. A tool implements only the methods that apply to it.
pub trait Tool: Help + Secrets + Sync {
    fn words(&self) -> Words {
        Words::NONE
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        None
    }

    /// Returns the tool's own rules, and its checks for shared rules.
    fn rules(&self) -> &'static [RuleChecks] {
        &[]
    }

    /// Returns a reader for a file, unless the file is another tool's.
    fn reader(
        &self,
        _context: &Context,
        _text: &str,
        _vocabulary: &'static Vocabulary,
    ) -> Option<Rc<dyn Reader>> {
        None
    }

    /// Returns the part of the tool that knows what it deploys together.
    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        None
    }

    /// Returns the part of the tool that knows the order of a deployment.
    fn scheduler(&self) -> Option<&'static dyn Scheduler> {
        None
    }

    /// Returns the manifest's file, and each of its objects with the offset of the document that holds it.
    fn skipped_objects(
        &self,
        _manifest: &SkippedManifest,
        _context: &Context,
    ) -> Option<(FileId, Vec<(usize, Object)>)> {
        None
    }

    /// Returns the waits of an item that the tool will really parse.
    fn waits<'a>(&self, _item: &'a Item, _context: &'a Context) -> Vec<Wait<'a>> {
        Vec::new()
    }

    fn timeouts<'a>(&self, _item: &'a Item, _context: &Context) -> Vec<Timeout<'a>> {
        Vec::new()
    }

    fn write_only_slots<'a>(&self, _item: &'a Item, _context: &'a Context) -> Vec<Slot<'a>> {
        Vec::new()
    }

    /// Returns the rules that cannot run here, for want of something that another machine may have.
    fn rules_not_run(&self, _item: &Item, _context: &Context) -> RulesNotRun {
        RulesNotRun::These(Vec::new())
    }
}

/// This trait gives a tool's knowledge of which text may be printed.
pub trait Secrets {
    /// Returns the literals that are secrets, besides those in the document's own write-only attributes.
    fn secret_literals(&self, _document: &Document) -> Vec<Span> {
        Vec::new()
    }

    /// Returns the parts of an item's text that hold no secret, where the item's values do not show that.
    fn harmless_parts(&self, _item: &Item) -> Vec<Span> {
        Vec::new()
    }
}

pub enum RulesNotRun {
    These(Vec<&'static Rule>),
    Any,
}
