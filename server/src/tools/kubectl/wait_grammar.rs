//! Reads `--for` as a [`Wait`].

use super::invocation::{Invocation, Verb};
use super::{expression, kinds, path, rollout};
use crate::analysis::{Advice, Context, Package, Wait, WaitContext, WaitGrammar};
use crate::catalog::KindModel;
use crate::model::{
    CorrectedValue, Expression, Gvk, Node, Verdict, Version, VersionRange, WaitError, WaitPart,
};
use crate::text::{OffsetMap, Span, TextEdit};

const PREFIX: &str = "--for=";
const LONGEST: usize = 16 * 1024;
/// Before this release, kubectl reads only the last `--for`.
pub const EVERY_FOR_COUNTS: Version = Version(1, 36, 0);

/// Returns the releases of kubectl that may be in use. Unless a version is configured, that is every release from 1.29
/// on.
pub fn releases(context: &Context) -> VersionRange {
    context
        .versions
        .get(&Package::Kubectl)
        .map_or(VersionRange { from: Version(1, 29, 0), ..VersionRange::ANY }, |pin| pin.range)
}

/// This grammar reads a whole word of the command, with or without the leading `--for=`.
struct ForGrammar {
    releases: VersionRange,
    /// This advice is given for a wait that asks whether a workload is ready.
    rollout: Option<Advice>,
}

/// Finds the first release that takes `expression`, where some in use do not.
pub fn first_release(expression: &str) -> Option<Version> {
    let minor = match expression::parse(expression) {
        Ok(None) if expression.eq_ignore_ascii_case("create") => 31,
        Ok(Some(Expression::Path(_))) if expression.contains("==") => 29,
        Ok(Some(Expression::Path(path))) if path.value.is_none() => 28,
        Ok(Some(Expression::Path(_))) => 23,
        _ => return None,
    };
    Some(Version(1, minor, 0))
}

fn part(word: &str) -> WaitPart {
    let start = if word.starts_with(PREFIX) { PREFIX.len() } else { 0 };
    WaitPart { text: word[start..].to_owned(), offsets: OffsetMap::Verbatim(start), item: None }
}

impl WaitGrammar for ForGrammar {
    fn read(&self, word: &str) -> Option<Vec<(WaitPart, Verdict)>> {
        let part = Some(part(word)).filter(|part| part.text.len() <= LONGEST)?;
        let verdict = match expression::parse(&part.text) {
            Ok(Some(expression)) => Verdict::Sound(expression),
            Ok(None) | Err(None) => Verdict::Uncertain,
            Err(Some(mistake)) => {
                let parses_afterwards =
                    |edit: &TextEdit| expression::parse(&edit.applied_to(&part.text)).is_ok();
                let corrected = mistake.correction.filter(parses_afterwards).map(|edit| CorrectedValue {
                    value: part.edit_in_value(&edit).applied_to(word),
                    is_certain: mistake.span != Span::of(&part.text),
                });
                let error = WaitError {
                    span: part.span_in_value(mistake.span),
                    reason: mistake.reason.to_owned(),
                    corrected,
                };
                if mistake.is_accepted { Verdict::Misread(error) } else { Verdict::Rejected(error) }
            }
        };
        Some(vec![(part, verdict)])
    }

    fn part_at(&self, word: &str, cursor: usize) -> Option<(WaitPart, usize)> {
        let part = part(word);
        let offset = part.offset_of(cursor)?;
        Some((part, offset))
    }

    fn may_accept(&self, expression: &str) -> bool {
        expression::parse(expression).is_ok()
    }

    fn is_too_old_for(&self, expression: &str) -> bool {
        first_release(expression).is_some_and(|first| self.releases.all_before(first))
    }

    fn own_check(&self, _: Option<&Node>) -> Option<Advice> {
        self.rollout.clone()
    }

    fn member(&self, name: &str) -> String {
        path::member(name)
    }

    fn events(&self) -> &'static [(&'static str, &'static str)] {
        &[("delete", "the object is gone"), ("create", "the object exists; from kubectl 1.31")]
    }

    /// Uses double quotes, which leaves single quotes free to quote the whole word for the shell.
    fn quoted(&self, text: &str) -> String {
        format!("\"{text}\"")
    }

    fn when_unmet(&self) -> &'static str {
        "kubectl never succeeds"
    }

    fn when_rejected(&self) -> &'static str {
        "kubectl fails at once"
    }

    fn fails_on_several(&self) -> bool {
        true
    }

    fn ignores_case(&self) -> bool {
        true
    }
}

pub fn context<'a>(call: &Invocation, context: &'a Context) -> WaitContext<'a> {
    let gvk = kinds::kind_of(call, context);
    let kind = gvk.as_ref().and_then(|gvk| KindModel::of(gvk, false, context.user_schemas()));
    let rollout = gvk.as_ref().is_some_and(Gvk::has_rollout).then(|| rollout::advice(call));
    WaitContext::on_template(gvk, kind, context, ForGrammar { releases: releases(context), rollout })
}

/// Returns the command's `--for` values that every release in use reads.
pub fn waits<'a>(call: &Invocation<'a>, context: &'a Context) -> Vec<Wait<'a>> {
    if call.verb != Verb::Wait {
        return Vec::new();
    }
    let values = call.values("--for");
    let ignored =
        if releases(context).all_from(EVERY_FOR_COUNTS) { 0 } else { values.len().saturating_sub(1) };
    let known = values[ignored..].iter().filter(|value| value.known().is_some());
    known.filter_map(|value| Wait::read(self::context(call, context), value.node)).collect()
}
