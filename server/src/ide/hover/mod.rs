//! A hover says, in Markdown, what the key, the value or the kind under the cursor means.

pub(super) mod fields;
pub(super) mod keys;
#[cfg(test)]
mod tests;
mod values;
pub(super) mod write_only;

use super::File;
use super::place::CursorEntry;
use crate::analysis::{
    Annotation, Context, Document, Finding, ObjectSubject, SectionKind, Severity, Since, Tool, ValueGrammar,
    compared_secrets,
};
use crate::model::{Item, Operation};
use crate::text::Span;
use crate::tools::TOOLBOX;

pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

impl File {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let notes = self.part_at(offset).map(|part| self.notes(part)).unwrap_or_default();
        let (note, own) = (notes.into_iter().find(|note| note.span.touches(offset)), self.own_hover(offset));
        let Some(note) = note else { return own };
        Some(Hover { span: note.span, markdown: joined([Some(note.markdown), own.map(|own| own.markdown)])? })
    }

    fn own_hover(&self, offset: usize) -> Option<Hover> {
        self.views_at(offset).find_map(|(view, offset)| {
            let (document, context) = (view.document, self.context());
            let (span, markdown) =
                on_setting(document, context, offset).or_else(|| on_item(self, document, offset))?;
            let around = document.items.iter().filter(|item| item.extent().touches(offset));
            let items = around.chain(CursorEntry::find(document, offset).map(|place| place.item));
            let secrets =
                items.flat_map(|item| compared_secrets::in_item(item, &TOOLBOX.waits(item, context)));
            let markdown = secrets
                .fold(markdown, |shown, (text, secret)| compared_secrets::masked(&shown, &text[secret]));
            let span = if span.is_in_another_file() { Span::at(offset) } else { span };
            Some(Hover { span: view.span_in_file(span), markdown })
        })
    }
}

fn joined(sections: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    Some(sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
}

fn on_item(file: &File, document: &Document, offset: usize) -> Option<(Span, String)> {
    document.items.iter().filter(|item| item.extent().touches(offset)).find_map(|item| {
        on_summarized_key(item, file.context(), offset)
            .or_else(|| on_declaration(file, document, item, offset))
    })
}

fn on_declaration(file: &File, document: &Document, item: &Item, offset: usize) -> Option<(Span, String)> {
    let context = file.context();
    match item {
        Item::Object(object) if object.kind_span.touches(offset) && !object.kind_span.is_empty() => {
            // The summary of the most specific tool comes first.
            let tools = TOOLBOX.tools.iter().rev();
            let deployers =
                tools.filter(|tool| file.may_be_deployed_by(**tool, ObjectSubject { object, context }));
            Some((object.kind_span, joined(deployers.map(|tool| summary(*tool, item, context)))?))
        }
        Item::Resource(resource) if resource.type_span.touches(offset) => Some((
            resource.type_span,
            joined(TOOLBOX.tools.iter().map(|tool| summary(*tool, item, context)))?,
        )),
        Item::Object(_) | Item::Resource(_) => {
            let (key, about) = write_only::at(&TOOLBOX.write_only_slots(item, context), offset)?;
            Some((
                key,
                joined([Some(about), TOOLBOX.tools.iter().find_map(|tool| tool.route(document, key))])?,
            ))
        }
        Item::Read(_) | Item::Configuration(_) | Item::Options(_) | Item::Command(_) => None,
    }
}

fn on_summarized_key(item: &Item, context: &Context, offset: usize) -> Option<(Span, String)> {
    TOOLBOX.tools.iter().find_map(|tool| {
        let key =
            tool.summarized_keys(item).into_iter().find(|key| !key.is_empty() && key.touches(offset))?;
        Some((key, summary(*tool, item, context)?))
    })
}

fn on_setting(document: &Document, context: &Context, offset: usize) -> Option<(Span, String)> {
    let place = CursorEntry::find(document, offset)?;
    if let Some(field) = fields::at(&TOOLBOX.waits(place.item, context), offset) {
        return Some(field);
    }
    let value = place.value.unwrap_or(&place.entry.value).text();
    let mut sections = match place.annotation(context) {
        Some((row, subject)) => on_annotation(&place, row, subject, value),
        None => on_own_key(&place, context, value).or_else(|| on_timeout(&place, context, value))?,
    };
    let is_proposal =
        place.annotation(context).is_some_and(|(row, _)| matches!(row.since, Since::Proposal { .. }));
    // An editor shows only the first lines, so the hover starts with what will really happen.
    if is_proposal {
        sections.reverse();
    } else if place.value.is_some() {
        sections.rotate_left(1);
    }
    Some((place.value.map_or(place.entry.key.span, |value| value.span), joined(sections)?))
}

/// Returns the three sections of an annotation's hover: what the key is for, what the value does, and the tool's
/// summary.
fn on_annotation(
    place: &CursorEntry,
    row: &Annotation,
    subject: ObjectSubject,
    value: Option<&str>,
) -> [Option<String>; 3] {
    let title = if let SectionKind::Fields { title, .. } = place.section.kind { title } else { row.key };
    let about = Some(format!("**{title}**\n\n{}", keys::describe(row, subject)));
    if row.is_ignored_on(subject.object) {
        return [about, None, None];
    }
    if matches!(row.value, ValueGrammar::Wait(_)) && has_wrong_wait(place.item, subject.context) {
        let wrong = format!(
            "**This `{}` does not work as written.** Its finding says what happens instead.",
            row.short_name()
        );
        return [about, Some(wrong), None];
    }
    let coverage = place.wait(subject.context).and_then(|wait| fields::coverage(&wait));
    let tool = if row.shows_summary { TOOLBOX.owner_of(row) } else { None };
    [
        about,
        joined([value.and_then(|value| values::describe(row, value, subject)), coverage]),
        tool.and_then(|tool| summary(tool, place.item, subject.context)),
    ]
}

fn on_own_key(place: &CursorEntry, context: &Context, value: Option<&str>) -> Option<[Option<String>; 3]> {
    if !matches!(place.section.kind, SectionKind::Settings(_)) {
        return None;
    }
    let (setting, wait) = (place.setting(), place.wait(context));
    let choice =
        setting.iter().flat_map(|setting| setting.choices()).find(|choice| Some(choice.value) == value);
    let mut timeouts = TOOLBOX.tools.iter().flat_map(|tool| tool.timeouts(place.item, context));
    let is_duration = timeouts.any(|timeout| timeout.value.span == place.entry.value.span);
    let meaning = if is_duration {
        value.and_then(values::duration)
    } else {
        choice.map(|choice| format!("`{}` {}.", choice.value, choice.meaning))
    };
    Some([
        setting.map(|setting| format!("**{}**\n\n{}", setting.key, setting.help)),
        meaning.or_else(|| wait.as_ref()?.context.grammar.comparison()),
        wait.and_then(|wait| fields::coverage(&wait)),
    ])
}

fn on_timeout(place: &CursorEntry, context: &Context, value: Option<&str>) -> Option<[Option<String>; 3]> {
    if !matches!(place.section.kind, SectionKind::Timeouts) {
        return None;
    }
    let about = format!(
        "**{}**: how long this operation may take, as a Go duration.",
        Operation::named(&place.entry.key)?.name()
    );
    let has_section = |tool: &&&dyn Tool| {
        tool.sections(place.item, place.entry.span.start)
            .iter()
            .any(|section| std::ptr::eq(section.map, place.section.map))
    };
    let tool = TOOLBOX.tools.iter().find(has_section)?;
    Some([Some(about), value.and_then(values::duration), summary(*tool, place.item, context)])
}

fn summary(tool: &dyn Tool, item: &Item, context: &Context) -> Option<String> {
    tool.summary(item, context, has_wrong_wait(item, context))
}

pub(super) fn has_wrong_wait(item: &Item, context: &Context) -> bool {
    let spans: Vec<_> = TOOLBOX.waits(item, context).iter().map(|wait| wait.text.span).collect();
    let is_on_a_wait = |finding: &Finding| {
        finding.severity >= Severity::Warning && spans.iter().any(|span| span.covers(finding.span))
    };
    !spans.is_empty() && TOOLBOX.check(item, || None, context).iter().any(is_on_a_wait)
}
