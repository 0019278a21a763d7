//! Reads a Composition's `readinessChecks` as waits.

use super::composition::{self, Template};
use super::{applied, field_path};
use crate::analysis::{
    Choice, Context, Section, SectionKind, SettingHelp, SettingValue, Wait, WaitContext, WaitForm,
    WaitGrammar,
};
use crate::catalog::Type;
use crate::model::{Expression, Node, Object, Value, Verdict, WaitPart};
use crate::text::Span;

pub const TYPES: &[Choice] = &[
    Choice::new("MatchCondition", "holds when a condition has the status in `matchCondition`"),
    Choice::new("MatchString", "holds when the field is the string in `matchString`"),
    Choice::new("MatchTrue", "holds when the field is the boolean `true`"),
    Choice::new("MatchFalse", "holds when the field is the boolean `false`"),
    Choice::new("NonEmpty", "holds when the field exists, even if it is empty"),
    Choice::new("None", "holds as soon as the resource exists"),
    Choice::new("MatchInteger", "holds when the field is the number in `matchInteger`"),
];
/// The function reads every number as a float, so it never passes the last type.
pub const TYPES_IN_FUNCTION: &[Choice] = TYPES.split_at(TYPES.len() - 1).0;

const TYPE: SettingHelp = SettingHelp {
    key: "type",
    help: "What this check tests. All of a resource's checks must hold.",
    value: SettingValue::Choices(TYPES),
};
const TYPE_IN_FUNCTION: SettingHelp = SettingHelp { value: SettingValue::Choices(TYPES_IN_FUNCTION), ..TYPE };
const PATH: SettingHelp = SettingHelp {
    key: "fieldPath",
    help: "The field that is tested, as in `status.atProvider.state`.",
    value: SettingValue::PartOfWait,
};
const STRING: SettingHelp = SettingHelp {
    key: "matchString",
    help: "The string that the field must equal. Case matters.",
    value: SettingValue::PartOfWait,
};
const INTEGER: SettingHelp = SettingHelp {
    key: "matchInteger",
    help: "The number that the field must equal.",
    value: SettingValue::Free,
};
const MATCH: SettingHelp = SettingHelp {
    key: "matchCondition",
    help: "The condition's `type` and `status`.",
    value: SettingValue::Free,
};

/// Returns the keys that a check of this type needs, or `None` if Crossplane has no such type.
pub fn keys_of(check_type: &str) -> Option<&'static [SettingHelp]> {
    Some(match check_type {
        "None" => &[TYPE],
        "NonEmpty" | "MatchTrue" | "MatchFalse" => &[TYPE, PATH],
        "MatchString" => &[TYPE, PATH, STRING],
        "MatchInteger" => &[TYPE, PATH, INTEGER],
        "MatchCondition" => &[TYPE, MATCH],
        _ => return None,
    })
}

static CONDITION: &[SettingHelp] = &[
    SettingHelp { key: "type", help: "The condition's type. Case matters.", value: SettingValue::PartOfWait },
    SettingHelp {
        key: "status",
        help: "The status that the condition must have. An absent condition has the status `Unknown`.",
        value: SettingValue::Choices(Choice::CONDITION_STATUSES),
    },
];

struct CheckGrammar {
    form: WaitForm,
    compared_type: Option<Type>,
    /// A later step may mark a resource whose checks do not pass.
    is_last_word: bool,
}

impl WaitGrammar for CheckGrammar {
    fn read(&self, value: &str) -> Option<Vec<(WaitPart, Verdict)>> {
        let verdict = match self.form {
            WaitForm::Path => field_path::verdict(value),
            _ if value.is_empty() => Verdict::Uncertain,
            _ => Verdict::Sound(Expression::Condition { name: Span::of(value), status: None }),
        };
        Some(vec![(WaitPart::whole(value), verdict)])
    }

    fn member(&self, name: &str) -> String {
        field_path::member(name)
    }

    fn when_unmet(&self) -> &'static str {
        if self.is_last_word {
            "Crossplane never counts the resource as ready"
        } else {
            "this check never passes"
        }
    }

    fn when_rejected(&self) -> &'static str {
        if self.is_last_word {
            "Crossplane cannot run this check, and never counts the resource as ready"
        } else {
            "Crossplane cannot run this check"
        }
    }

    fn form(&self) -> WaitForm {
        self.form
    }

    fn ignores_case(&self) -> bool {
        false
    }

    fn compared_type(&self) -> Option<Type> {
        self.compared_type
    }
}

pub fn waits<'a>(object: &'a Object, context: &'a Context) -> Vec<Wait<'a>> {
    let mut waits = Vec::new();
    for template in composition::templates(object) {
        let last_step = composition::items(&object.body, &["spec", "pipeline"]).last();
        let is_last_word = last_step.is_none_or(|step| step.span.covers(template.node.span));
        waits.extend(
            template.readiness_checks().filter_map(|check| wait(template, check, is_last_word, context)),
        );
    }
    waits
}

fn wait<'a>(
    template: Template<'a>,
    check: &'a Node,
    is_last_word: bool,
    context: &'a Context,
) -> Option<Wait<'a>> {
    let at = |path: &[&str]| check.lookup(path).node();
    let text_at = |path: &[&str]| at(path).and_then(|node| Some((node, node.text()?)));
    let (type_node, check_type) = text_at(&["type"])?;
    let (compared_type, expected) = match check_type {
        "MatchCondition" => (None, text_at(&["matchCondition", "status"])),
        "MatchString" => (Some(Type::String), text_at(&["matchString"])),
        "MatchInteger" if template.is_native => {
            let number = at(&["matchInteger"]).and_then(|node| match &node.value {
                Value::Number(number) => Some((node, &**number)),
                _ => None,
            });
            (Some(Type::Integer), number)
        }
        "MatchTrue" => (Some(Type::Boolean), Some((type_node, "true"))),
        "MatchFalse" => (Some(Type::Boolean), Some((type_node, "false"))),
        "NonEmpty" => (None, None),
        _ => return None,
    };
    let (form, node) = match (check_type, expected) {
        // A condition that is never reported has this status.
        ("MatchCondition", Some((_, "Unknown"))) => return None,
        ("MatchCondition", _) => (WaitForm::ConditionType, at(&["matchCondition", "type"])?),
        _ => (WaitForm::Path, at(&["fieldPath"])?),
    };
    let (gvk, kind) = applied::kind_of(template, context);
    let wait = Wait::read(
        WaitContext::on_template(gvk, kind, context, CheckGrammar { form, compared_type, is_last_word }),
        node,
    )?;
    Some(match expected {
        Some((node, value)) => wait.expecting(node, value),
        None => wait,
    })
}

pub fn sections(object: &Object, offset: usize) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    for template in composition::templates(object) {
        for map in template.readiness_checks() {
            let conditions = map.all_at(&["matchCondition"]).into_iter();
            sections.extend(conditions.map(|map| Section { map, kind: SectionKind::Settings(CONDITION) }));
            let is_on_type = map.lookup(&["type"]).node().is_some_and(|node| node.span.touches(offset));
            let keys: &[_] = match map.lookup(&["type"]).text().and_then(keys_of) {
                _ if is_on_type && !template.is_native => &[TYPE_IN_FUNCTION],
                Some(keys) => keys,
                None if template.is_native => &[TYPE, PATH, STRING, INTEGER, MATCH],
                None => &[TYPE, PATH, STRING, MATCH],
            };
            sections.push(Section { map, kind: SectionKind::Settings(keys) });
        }
    }
    sections
}
