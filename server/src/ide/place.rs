//! Finds the key or the value that a cursor is on.

use crate::analysis::{
    Annotation, AsLabel, Context, Document, ObjectSubject, Section, SectionKind, SettingHelp, SettingValue,
    Wait,
};
use crate::model::{ANNOTATIONS, Entry, Item, LABELS, Node, Str};
use crate::text::Span;
use crate::tools::TOOLBOX;

/// Holds the map entry that a cursor is on, and the item that has the entry.
pub struct CursorEntry<'a> {
    pub item: &'a Item,
    /// The section is the map that holds the entry.
    pub section: Section<'a>,
    pub entry: &'a Entry,
    /// This is the value under the cursor, or `None` if the cursor is on the key.
    pub value: Option<&'a Node>,
}

impl<'a> CursorEntry<'a> {
    pub fn find(document: &'a Document, offset: usize) -> Option<Self> {
        let is_at = |span: Span| !span.is_empty() && span.touches(offset);
        for item in &document.items {
            for section in sections(item, offset) {
                for entry in section.map.entries() {
                    if is_at(entry.key.span) {
                        return Some(Self { item, section, entry, value: None });
                    }
                    let place = Self { item, section, entry, value: None };
                    let values =
                        if place.holds_choices() { entry.value.items() } else { entry.value.alternatives() };
                    if let Some(value) = values.iter().find(|node| is_at(node.span)) {
                        return Some(Self { value: Some(value), ..place });
                    }
                }
            }
        }
        None
    }

    /// Returns the entries whose values are written in other files.
    pub fn imported(document: &'a Document) -> Vec<Self> {
        let mut found = Vec::new();
        for item in &document.items {
            for section in sections(item, 0) {
                for entry in section.map.entries() {
                    let values =
                        entry.value.alternatives().iter().filter(|node| node.span.is_in_another_file());
                    found.extend(values.map(|value| Self { item, section, entry, value: Some(value) }));
                }
            }
        }
        found
    }

    /// Tells whether a tool reads the entry's value.
    pub fn is_known(&self, context: &'a Context) -> bool {
        matches!(self.section.kind, SectionKind::Timeouts)
            || self.setting().is_some()
            || self.annotation(context).is_some()
    }

    /// Returns the string under the cursor.
    pub fn text(&self) -> Option<&'a Str> {
        self.value.map_or(Some(&self.entry.key), Node::as_str)
    }

    /// Returns the annotation that the entry is or stands for, and the object that has it.
    pub fn annotation(&self, context: &'a Context) -> Option<(&'static Annotation, ObjectSubject<'a>)> {
        let row = match self.section.kind {
            SectionKind::Annotations => TOOLBOX.vocabulary.row(&self.entry.key)?,
            SectionKind::Labels => {
                TOOLBOX.vocabulary.row(&self.entry.key).filter(|row| row.as_label == AsLabel::Read)?
            }
            SectionKind::Fields { rows, field_name, .. } => {
                rows.iter().find(|row| *field_name(row) == *self.entry.key)?
            }
            SectionKind::Timeouts
            | SectionKind::Attributes
            | SectionKind::Settings(_)
            | SectionKind::References
            | SectionKind::Words(_) => return None,
        };
        Some((row, ObjectSubject::of(self.item, context)?))
    }

    pub fn setting(&self) -> Option<&'static SettingHelp> {
        let SectionKind::Settings(settings) = self.section.kind else { return None };
        settings.iter().find(|setting| *setting.key == *self.entry.key)
    }

    pub fn holds_choices(&self) -> bool {
        self.setting().is_some_and(|setting| matches!(setting.value, SettingValue::Items(_)))
    }

    /// Returns the wait that the entry's value is a part of.
    pub fn wait(&self, context: &'a Context) -> Option<Wait<'a>> {
        let is_here = |node: &Node| node.span == self.entry.value.span;
        TOOLBOX
            .waits(self.item, context)
            .into_iter()
            .find(|wait| is_here(wait.node) || wait.expected.is_some_and(is_here))
    }

    pub fn has_sibling(&self, key: &str) -> bool {
        self.section
            .map
            .entries()
            .iter()
            .any(|other| *other.key == *key && other.key.span != self.entry.key.span)
    }
}

fn sections(item: &Item, offset: usize) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    if let Some(object) = item.as_object() {
        for (path, kind) in [(ANNOTATIONS, SectionKind::Annotations), (LABELS, SectionKind::Labels)] {
            sections.extend(object.body.all_at(&path).into_iter().map(|map| Section { map, kind }));
        }
    }
    sections.extend(TOOLBOX.tools.iter().flat_map(|tool| tool.sections(item, offset)));
    sections
}
