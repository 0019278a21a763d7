//! Suggests keys: annotations, a tool's own settings and write-only attributes.

use super::suggestion::{AfterKey, Suggestion, Suggestions, could_become};
use super::{CompletionKind, attributes};
use crate::analysis::{
    Annotation, AsLabel, ObjectSubject, Scope, SectionKind, SettingHelp, SettingValue, ValueGrammar,
};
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

pub(super) fn suggest(file: &File, place: &CursorEntry, typed: TypedKey) -> Suggestions {
    match place.section.kind {
        SectionKind::Attributes if !typed.is_unquoted => Suggestions::of(attributes::suggest(
            place,
            &TOOLBOX.write_only_slots(place.item, file.context()),
            typed.start,
        )),
        SectionKind::Settings(settings) if !typed.is_unquoted => {
            Suggestions::of(settings.iter().filter_map(|setting| own_key(setting, place, typed)).collect())
        }
        _ => match annotations(file, place, typed) {
            found if found.is_empty() && may_start_annotation(place, typed) => Suggestions::none_for_now(),
            found => Suggestions::of(found),
        },
    }
}

fn own_key(setting: &SettingHelp, place: &CursorEntry, typed: TypedKey) -> Option<Suggestion> {
    let after_key = match setting.value {
        SettingValue::Free | SettingValue::Items(_) => AfterKey::FreeValue,
        SettingValue::Block => AfterKey::Block,
        SettingValue::Paths => AfterKey::QuotedKeys,
        SettingValue::Choices(_) | SettingValue::Duration | SettingValue::PartOfWait => {
            AfterKey::ListOfValues
        }
    };
    let is_repeated = after_key == AfterKey::Block && could_become(typed.start, setting.key);
    (is_repeated || can_be_written(setting.key, place, typed))
        .then(|| Suggestion { after_key, ..key(place, setting.key, "").documented(setting.help.to_owned()) })
}

/// Tells whether a few more letters could show that the author means another tool's key.
fn may_start_annotation(place: &CursorEntry, typed: TypedKey) -> bool {
    matches!(place.section.kind, SectionKind::Annotations)
        && (1..TOOL_PREFIX_LENGTH).contains(&typed.start.len())
        && !typed.is_unquoted
        && TOOLBOX.vocabulary.rows().any(|row| row.key.starts_with(typed.start))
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
            let may_deploy =
                |row| TOOLBOX.owner_of(row).is_some_and(|tool| file.may_be_deployed_by(tool, subject));
            let mut rows: Vec<_> = TOOLBOX.vocabulary.rows().map(|row| (row, may_deploy(row))).collect();
            rows.retain(|&(row, may_deploy)| {
                (!is_in_labels || row.as_label == AsLabel::Read)
                    && suits(row, place, subject, typed, may_deploy && !is_in_labels)
                    && is_meant(row, subject, typed)
            });
            // Pulumi is often only in the same workspace, while the other tools are known from the file's own place.
            rows.sort_by_key(|&(row, may_deploy)| (!may_deploy, !TOOLBOX.vocabulary.is_widespread(row)));
            rows.into_iter().map(|(row, _)| (row, row.key)).collect()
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
        let after_key = match row.value {
            ValueGrammar::Text => AfterKey::FreeValue,
            ValueGrammar::Integer { .. } | ValueGrammar::Seconds { .. } => AfterKey::QuotedNumber,
            _ => AfterKey::ListOfValues,
        };
        Suggestion { after_key, ..key(place, name, &detail).documented(describe(row, subject)) }
    };
    wanted.map(suggestion).collect()
}

/// This many letters of a key show which tool the author means.
const TOOL_PREFIX_LENGTH: usize = 3;

fn suits(
    row: &Annotation,
    place: &CursorEntry,
    subject: ObjectSubject,
    typed: TypedKey,
    may_deploy: bool,
) -> bool {
    let is_begun = typed.start.len() >= TOOL_PREFIX_LENGTH && row.key.starts_with(typed.start);
    let is_likely = match (row.scope)(subject.object) {
        Scope::Possible if !TOOLBOX.vocabulary.is_widespread(row) => is_begun,
        Scope::Counts | Scope::Possible => is_begun || may_deploy || has_key_of_same_domain(place, row),
        Scope::Unlikely | Scope::Ignored(_) => false,
    };
    is_likely && row.too_old(subject).is_none()
}

fn has_key_of_same_domain(place: &CursorEntry, row: &Annotation) -> bool {
    let domain = row.key.trim_end_matches(row.short_name());
    TOOLBOX.vocabulary.rows().any(|other| other.key.starts_with(domain) && place.has_sibling(other.key))
}

/// Tells whether the author may mean this row. The author must have begun the tool's key in a map that is only called
/// "annotations", and in an unquoted word, which is usually a variable.
fn is_meant(row: &Annotation, subject: ObjectSubject, typed: TypedKey) -> bool {
    match (subject.object.origin, typed.is_unquoted) {
        (Origin::Loose, true) => row.key.starts_with(typed.start),
        (Origin::Loose, false) => typed.start.starts_with(&row.key[..TOOL_PREFIX_LENGTH]),
        (_, true) => row.starts_with(typed.start),
        (_, false) => true,
    }
}
