//! The keys of a wait, for completion and hover.

use super::blocks::{Provider, WaitingResource};
use crate::analysis::{Choice, Section, SectionKind, SettingHelp, SettingValue};
use crate::model::{Item, Node};

const fn setting(key: &'static str, value: SettingValue, help: &'static str) -> SettingHelp {
    SettingHelp { key, help, value }
}

const WAIT: SettingHelp = setting(
    "wait",
    SettingValue::Block,
    "What the object must show before a create or an update ends: `fields`, `condition` blocks or `rollout`. The default timeout is 10 minutes.",
);
const WAIT_FOR: SettingHelp = setting(
    "wait_for",
    SettingValue::Block,
    "What the object must show before a create or an update ends. All of it must hold at once. The default timeout is 10 minutes.",
);
const CONDITION: SettingHelp = setting(
    "condition",
    SettingValue::Block,
    "A condition in `status.conditions`. An absent condition matches no status, and an outdated condition still counts.",
);
const FIELD: SettingHelp = setting(
    "field",
    SettingValue::Block,
    "A field, and the value that it must have. The wait goes on while the field is absent.",
);
const FIELDS: SettingHelp = setting(
    "fields",
    SettingValue::Paths,
    "Paths such as `status.podIPs[0].ip`, each with a regular expression that may match any part of its value.",
);
const ROLLOUT: SettingHelp = setting(
    "rollout",
    SettingValue::Free,
    "With `true`, waits for the rollout of a Deployment, a StatefulSet or a DaemonSet.",
);

/// A `wait` block takes only one of these.
static IN_WAIT: [SettingHelp; 3] = [CONDITION, FIELDS, ROLLOUT];

static IN_CONDITION: &[SettingHelp] = &[
    setting("type", SettingValue::PartOfWait, "The condition's type. Case matters."),
    setting(
        "status",
        SettingValue::Choices(Choice::CONDITION_STATUSES),
        "The status that the condition must have, as in `\"True\"`. Case matters, and there is no default.",
    ),
];

static IN_FIELD: &[SettingHelp] = &[
    setting("key", SettingValue::PartOfWait, "The path to the field, as in `status.podIPs.[0].ip`."),
    setting("value", SettingValue::PartOfWait, "What the field must be, as `value_type` compares it."),
    setting(
        "value_type",
        SettingValue::Choices(&[
            Choice::new("eq", "compares the whole text, including its case, and is the default"),
            Choice::new("regex", "takes a regular expression, which may match any part of the text"),
        ]),
        "How `value` is compared.",
    ),
];

/// Returns the maps of a resource's waits with the keys that each may have, innermost first.
pub fn sections(item: &Item, offset: usize) -> Vec<Section<'_>> {
    let Some(waiting) = WaitingResource::of(item) else { return Vec::new() };
    let section = |map, settings| Section { map, kind: SectionKind::Settings(settings) };
    let is_kubernetes = waiting.provider == Provider::Kubernetes;
    let fields = if is_kubernetes { ("fields", &[][..]) } else { ("field", IN_FIELD) };
    let mut sections = Vec::new();
    for (name, settings) in [("condition", IN_CONDITION), fields] {
        sections.extend(waiting.parts(name).into_iter().map(|(_, map)| section(map, settings)));
    }
    let (inputs, waits) = (&waiting.resource.inputs, waiting.waits());
    for (entry, wait) in &waits {
        if entry.key.span.touches(offset) {
            sections.push(section(inputs, if *entry.key == *WAIT.key { &[WAIT] } else { &[WAIT_FOR] }));
        } else if !is_kubernetes {
            sections.push(section(wait, &[CONDITION, FIELD]));
        } else {
            sections.push(section(
                wait,
                if *entry.key == *WAIT.key { keys_beside(wait, offset) } else { &[FIELDS] },
            ));
        }
    }
    // `kubectl_manifest` has an attribute called `wait` too, which is about deleting.
    let is_on_new_key =
        inputs.entries().iter().any(|entry| entry.key.span.touches(offset) && entry.value.is_null());
    if waits.is_empty() && is_on_new_key {
        sections.push(section(inputs, if is_kubernetes { &[WAIT] } else { &[WAIT_FOR] }));
    }
    sections
}

/// Returns the keys that can stand at `offset` in a `wait` block, given the one that it has.
fn keys_beside(wait: &Node, offset: usize) -> &'static [SettingHelp] {
    let known = |key: &str| IN_WAIT.iter().find(|setting| setting.key == key);
    let mut written = wait.entries().iter().filter_map(|entry| Some((entry.key.span, known(&entry.key)?)));
    let chosen = written.clone().find(|(span, _)| span.touches(offset)).or_else(|| written.next());
    chosen.map_or(&IN_WAIT, |(_, setting)| std::slice::from_ref(setting))
}
