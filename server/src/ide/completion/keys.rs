//! Suggests keys: annotations, a tool's own settings and write-only attributes.

use super::suggestion::{Suggestion, could_become};
use super::{CompletionKind, attributes};
use crate::analysis::{Annotation, AsLabel, ObjectSubject, Scope, SectionKind};
use crate::catalog::managed;
use crate::ide::File;
use crate::ide::hover::keys::describe;
use crate::ide::place::CursorEntry;
use crate::model::Origin;
use crate::text::Span;
use crate::tools::TOOLBOX;

/// Holds the part of a key that is typed so far.
#[derive(Clone, Copy)]
pub(super) struct TypedKey<'a> {
    pub start: &'a str,
    pub is_unquoted: bool,
}

pub(super) fn suggest(file: &File, place: &CursorEntry, typed: TypedKey) -> Vec<Suggestion> {
    match place.section.kind {
        SectionKind::Attributes if !typed.is_unquoted => {
            attributes::suggest(place, &TOOLBOX.write_only_slots(place.item, file.context()), typed.start)
        }
        SectionKind::Settings(settings) if !typed.is_unquoted => {
            let wanted = settings.iter().filter(|setting| can_be_written(setting.key, place, typed));
            wanted.map(|setting| key(place, setting.key, "").documented(setting.help.to_owned())).collect()
        }
        _ => annotations(file, place, typed),
    }
}

/// Tells whether the typed text could become `name`, and the map does not have that key yet.
fn can_be_written(name: &str, place: &CursorEntry, typed: TypedKey) -> bool {
    !place.has_sibling(name) && could_become(typed.start, name)
}

fn key(place: &CursorEntry, name: &str, detail: &str) -> Suggestion {
    Suggestion::new(CompletionKind::Key, Span::of(&place.entry.key), name, detail)
}

/// Suggests the keys of annotations, or of the fields that stand for annotations.
fn annotations(file: &File, place: &CursorEntry, typed: TypedKey) -> Vec<Suggestion> {
    let Some(object) = place.item.as_object() else { return Vec::new() };
    let context = file.context();
    let subject = ObjectSubject { object, context };
    let named: Vec<_> = match place.section.kind {
        SectionKind::Annotations | SectionKind::Labels => {
            let is_in_labels = matches!(place.section.kind, SectionKind::Labels);
            let rows = TOOLBOX.vocabulary.rows().filter(|row| {
                (!is_in_labels || row.as_label == AsLabel::Read)
                    && suits(row, place, subject, typed)
                    && is_meant(file, place, row, subject, typed)
            });
            rows.map(|row| (row, row.key)).collect()
        }
        SectionKind::Fields { rows, field_name, .. } if !typed.is_unquoted => {
            rows.iter().map(|row| (row, field_name(row))).collect()
        }
        _ => Vec::new(),
    };
    let wanted = named.into_iter().filter(|(_, name)| can_be_written(name, place, typed));
    let suggestion = |(row, name): (&Annotation, &str)| {
        let detail =
            format!("{}{}", row.summary, if row.is_unreleased(context) { " (proposal)" } else { "" });
        key(place, name, &detail).documented(describe(row, subject))
    };
    wanted.map(suggestion).collect()
}

/// This many letters of a key show which tool the author means.
const TOOL_PREFIX_LENGTH: usize = 3;

fn suits(row: &Annotation, place: &CursorEntry, subject: ObjectSubject, typed: TypedKey) -> bool {
    let is_begun = typed.start.len() >= TOOL_PREFIX_LENGTH && row.key.starts_with(typed.start);
    let is_likely = match (row.scope)(subject.object) {
        Scope::Counts | Scope::Possible if TOOLBOX.vocabulary.is_widespread(row) => {
            is_begun || has_key_of_same_domain(place, row)
        }
        Scope::Counts => true,
        Scope::Possible => is_begun,
        Scope::Unlikely | Scope::Ignored(_) => false,
    };
    is_likely && row.too_old(subject).is_none()
}

fn has_key_of_same_domain(place: &CursorEntry, row: &Annotation) -> bool {
    let domain = row.key.trim_end_matches(row.short_name());
    TOOLBOX.vocabulary.rows().any(|other| other.key.starts_with(domain) && place.has_sibling(other.key))
}

/// Tells whether the author may mean this row. The author must have begun the tool's key in three places: in a map that
/// is only called "annotations", in an unquoted word, which is usually a variable, and on a managed resource, which
/// often has no other tool.
fn is_meant(
    file: &File,
    place: &CursorEntry,
    row: &Annotation,
    subject: ObjectSubject,
    typed: TypedKey,
) -> bool {
    let names_the_tool = |text: &str| text.starts_with(&row.key[..TOOL_PREFIX_LENGTH]);
    let may_deploy = || TOOLBOX.owner_of(row).is_some_and(|tool| tool.may_deploy(subject, file.text()));
    if managed::is_managed(subject.object) && !names_the_tool(&place.entry.key) && !may_deploy() {
        return false;
    }
    match (subject.object.origin, typed.is_unquoted) {
        (Origin::Loose, true) => row.key.starts_with(typed.start),
        (Origin::Loose, false) => names_the_tool(typed.start),
        (_, true) => row.starts_with(typed.start),
        (_, false) => true,
    }
}
