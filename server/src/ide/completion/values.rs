use super::suggestion::{CURSOR, Suggestion, Suggestions, Typed};
use super::{CompletionKind, Trigger, waits};
use crate::analysis::{
    Choice, Context, ObjectSubject, SectionKind, SettingValue, Terms, UsualTimeout, ValueGrammar, WordChoice,
    WordChoices, short_name, whole_seconds,
};
use crate::ide::place::CursorEntry;
use crate::ide::references::Target;
use crate::model::Operation;
use crate::model::duration::{self, MINUTE, SECOND};
use crate::text::Span;
use crate::tools::TOOLBOX;

const USUAL_MINUTES: [i64; 5] = [5, 10, 20, 30, 60];

/// Suggests values for the entry under the cursor. A finished value gets no suggestions, so that Enter starts a new
/// line.
pub(super) fn suggest(place: &CursorEntry, context: &Context, typed: Typed, trigger: Trigger) -> Suggestions {
    let text = typed.text;
    let Some((row, subject)) = place.annotation(context) else {
        return match place.section.kind {
            SectionKind::Timeouts => unless_finished(durations(typed, usual_timeout(place)), typed, true),
            SectionKind::Words(choices) => {
                in_word(place, choices(place.item, &place.entry.value), context, typed)
            }
            SectionKind::Settings(_) => in_setting(place, context, typed),
            _ => Suggestions::default(),
        };
    };
    let (items, may_change) = match row.value {
        ValueGrammar::Seconds { .. } => {
            return Suggestions { items: seconds(typed, trigger), ..Suggestions::none_for_now() };
        }
        ValueGrammar::Terms(terms) => return in_terms(terms, subject, typed),
        ValueGrammar::Wait(wait_context) => (waits::suggest(&wait_context(subject), typed), true),
        ValueGrammar::Duration | ValueGrammar::Interval { .. } => {
            (durations(typed, usual_timeout(place)), true)
        }
        ValueGrammar::List { choices, items } => (in_list(choices, items, typed, context), false),
        ValueGrammar::Integer { .. } if typed.cursor == 0 => {
            let usual = [("-1", "before the default"), ("0", "the default"), ("1", "after the default")];
            (usual.map(|(value, detail)| whole(text, value, detail)).into(), false)
        }
        ValueGrammar::Choice { choices, .. } => {
            (choices.iter().map(|choice| chosen(choice, Span::of(text), context)).collect(), false)
        }
        ValueGrammar::Flag => {
            (vec![whole(text, "true", "turns the annotation on"), whole(text, "false", "the default")], false)
        }
        ValueGrammar::Text | ValueGrammar::Integer { .. } => (Vec::new(), false),
    };
    unless_finished(items, typed, may_change)
}

/// Suggests the names that start as the typed name does. Any other name may exist outside the deployment.
pub(super) fn among(mut targets: Vec<Target>, typed: Typed) -> Suggestions {
    if targets.is_empty() {
        return Suggestions::default();
    }
    targets.retain(|target| target.name.starts_with(typed.before_cursor()));
    targets.sort_by(|one, other| one.name.cmp(&other.name));
    targets.dedup_by(|one, other| one.name == other.name);
    let items = targets.iter().map(|target| whole(typed.text, &target.name, &target.detail));
    unless_finished(items.collect(), typed, true)
}

fn unless_finished(items: Vec<Suggestion>, typed: Typed, may_change: bool) -> Suggestions {
    let is_typed_out = |found: &Suggestion| {
        found.kind == CompletionKind::Value
            && found
                .change
                .applied_to(typed.text)
                .replace(CURSOR, "")
                .eq_ignore_ascii_case(typed.before_cursor())
    };
    if items.is_empty() || (typed.ends_at_cursor() && items.iter().any(is_typed_out)) {
        return Suggestions::none_for_now();
    }
    let is_incomplete = may_change && items.iter().any(|found| found.kind != CompletionKind::Field);
    Suggestions { is_incomplete, ..Suggestions::of(items) }
}

fn chosen(choice: &Choice, span: Span, context: &Context) -> Suggestion {
    let is_unreleased = choice.proposal.is_some_and(|proposal| !context.has(proposal));
    let note = if is_unreleased { "proposal, not released: " } else { "" };
    Suggestion::new(CompletionKind::Value, span, choice.value, format!("{note}{}", choice.meaning))
}

/// Suggests values for a list. After a comma, it suggests only the items that the list lacks.
fn in_list(choices: &[Choice], items: &[&str], typed: Typed, context: &Context) -> Vec<Suggestion> {
    let Some((listed, started)) = typed.before_cursor().rsplit_once(',') else {
        return choices.iter().map(|choice| chosen(choice, Span::of(typed.text), context)).collect();
    };
    let last = Span::new(typed.cursor - started.trim_start().len(), typed.text.len());
    let missing =
        choices.iter().filter(|choice| items.contains(&choice.value) && !listed.contains(choice.value));
    missing.map(|choice| chosen(choice, last, context)).collect()
}

/// Suggests, for the item under the cursor, the terms that the tool reads here and that the list says nothing about.
fn in_terms(terms: &Terms, subject: ObjectSubject, typed: Typed) -> Suggestions {
    let (text, cursor) = (typed.text, typed.cursor);
    let items = terms.items(text);
    let index = if terms.is_list { typed.before_cursor().matches(',').count() } else { 0 };
    let own = items[index];
    if typed.ends_at_cursor() && text.get(own.start..cursor).is_some_and(|item| terms.knows(item)) {
        return Suggestions::none_for_now();
    }
    let span = if own.touches(cursor) { own } else { Span::at(cursor) };
    let is_decided =
        |term: &str| items.iter().any(|&item| item != own && option_of(&text[item]) == option_of(term));
    let wanted = terms.choices.iter().filter(|choice| {
        !is_decided(choice.value) && (terms.ignored)(subject.object, choice.value).is_none()
    });
    let items = wanted.map(|choice| chosen(choice, span, subject.context)).collect();
    let also_valid = terms.harmless.iter().map(|&term| term.to_owned()).collect();
    Suggestions { also_valid, ..unless_finished(items, typed, false) }
}

/// Returns the name of a term such as `Prune=false`, or the whole of any other term.
fn option_of(term: &str) -> &str {
    term.split('=').next().unwrap_or_default()
}

fn whole(text: &str, value: &str, detail: &str) -> Suggestion {
    Suggestion::new(CompletionKind::Value, Span::of(text), value, detail)
}

/// Suggests numbers of seconds. Any number is a finished value, so it gets suggestions only on request. The typed
/// number then comes first, before the usual numbers that start with it.
fn seconds(typed: Typed, trigger: Trigger) -> Vec<Suggestion> {
    let written = whole_seconds(&typed.written());
    if written.is_some() && trigger != Trigger::Request {
        return Vec::new();
    }
    let usual = USUAL_MINUTES.map(|minutes| minutes * MINUTE / SECOND).into_iter();
    let others = usual.filter(|seconds| {
        Some(*seconds) != written && seconds.to_string().starts_with(typed.before_cursor())
    });
    let each = written.into_iter().chain(others).map(|seconds| {
        whole(typed.text, &seconds.to_string(), &duration::in_words(seconds.saturating_mul(SECOND)))
    });
    each.collect()
}

fn in_setting(place: &CursorEntry, context: &Context, typed: Typed) -> Suggestions {
    let items = match (place.setting().map(|setting| setting.value), place.wait(context)) {
        (Some(SettingValue::Choices(choices) | SettingValue::Items(choices)), _) => {
            choices.iter().map(|choice| chosen(choice, Span::of(typed.text), context)).collect()
        }
        (Some(SettingValue::Duration), _) => durations(typed, None),
        (_, Some(wait)) => waits::in_part(&wait, &place.entry.value, typed),
        (Some(_), None) => Vec::new(),
        (None, None) => return Suggestions::default(),
    };
    unless_finished(items, typed, true)
}

fn in_word(place: &CursorEntry, word: WordChoices, context: &Context, typed: Typed) -> Suggestions {
    if let Some(wait) = place.wait(context) {
        return unless_finished(waits::suggest(&wait.context, typed), typed, true);
    }
    let WordChoices { choices, also_valid } = word;
    if choices.is_empty() {
        return Suggestions::default();
    }
    if also_valid.contains(&typed.written()) {
        return Suggestions::none_for_now();
    }
    let suggestion = |choice: WordChoice| {
        let kind = if choice.text.ends_with('=') { CompletionKind::Form } else { CompletionKind::Value };
        Suggestion::new(kind, Span::new(choice.start, typed.text.len()), &choice.text, choice.detail)
    };
    let begun = choices.into_iter().filter(|choice| choice.start <= typed.cursor);
    Suggestions { also_valid, ..unless_finished(begun.map(suggestion).collect(), typed, true) }
}

fn usual_timeout(place: &CursorEntry) -> Option<UsualTimeout> {
    let operation = Operation::named(short_name(&place.entry.key).trim_end_matches("-timeout"))?;
    TOOLBOX.tools.iter().find_map(|tool| tool.usual_timeout(place.item, operation))
}

/// Suggests the operation's default timeout, and two longer timeouts.
fn from_usual(text: &str, UsualTimeout { length, most }: UsualTimeout) -> Vec<Suggestion> {
    let mut lengths: Vec<_> =
        [length, length / 2 * 3, length * 2].map(|option| option.min(most.unwrap_or(option))).into();
    lengths.dedup();
    let detail = |option: i64| match option {
        _ if Some(option) == most => {
            format!("{}, the longest that the tool allows", duration::in_words(option))
        }
        _ if option == length => format!("{}, the default", duration::in_words(option)),
        _ => duration::in_words(option),
    };
    lengths.into_iter().map(|option| whole(text, &duration::spell(option), &detail(option))).collect()
}

/// Suggests the usual durations, or the units for the number that is typed.
fn durations(typed: Typed, usual: Option<UsualTimeout>) -> Vec<Suggestion> {
    if let Some(usual) = usual.filter(|_| typed.cursor == 0) {
        return from_usual(typed.text, usual);
    }
    let start = typed.before_cursor();
    let lacks_unit =
        start.ends_with(|c: char| c.is_ascii_digit()) && duration::parse(&typed.written()).is_err();
    let values: Vec<_> = if start.is_empty() {
        USUAL_MINUTES.map(|minutes| duration::spell(minutes * MINUTE)).into()
    } else if lacks_unit {
        ["m", "h", "s"].map(|unit| format!("{start}{unit}")).into()
    } else {
        Vec::new()
    };
    let each = values.iter().filter_map(|value| {
        Some(whole(typed.text, value, &duration::in_words(duration::parse(value).ok()?)))
    });
    each.collect()
}
