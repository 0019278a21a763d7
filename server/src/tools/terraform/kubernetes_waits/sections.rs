//! The keys of a wait, for completion and hover.

use super::blocks::{Provider, WaitingResource};
use crate::analysis::{Choice, Section, SectionKind, SettingHelp};
use crate::model::Item;

const fn setting(key: &'static str, help: &'static str) -> SettingHelp {
    SettingHelp { key, help, choices: &[] }
}

/// These blocks have a hover but no completion, since completion writes `key =`, which starts no block.
static BLOCKS: &[SettingHelp] = &[
    setting(
        "wait",
        "What the object must show before a create or an update ends: `fields`, `condition` blocks or `rollout`. The default timeout is 10 minutes.",
    ),
    setting(
        "wait_for",
        "What the object must show before a create or an update ends. All of it must hold at once. The default timeout is 10 minutes.",
    ),
    setting(
        "condition",
        "A condition in `status.conditions`. An absent condition matches no status, and an outdated condition still counts.",
    ),
    setting("field", "A field, and the value that it must have. The wait goes on while the field is absent."),
];

const FIELDS: SettingHelp = setting(
    "fields",
    "Paths such as `status.podIPs[0].ip`, each with a regular expression that may match any part of its value.",
);

static WAIT: &[SettingHelp] = &[
    FIELDS,
    setting("rollout", "With `true`, waits for the rollout of a Deployment, a StatefulSet or a DaemonSet."),
];

static CONDITION: &[SettingHelp] = &[
    setting("type", "The condition's type. Case matters."),
    setting(
        "status",
        "The status that the condition must have, as in `\"True\"`. Case matters, and there is no default.",
    ),
];

static FIELD: &[SettingHelp] = &[
    setting("key", "The path to the field, as in `status.podIPs.[0].ip`."),
    setting("value", "What the field must be, as `value_type` compares it."),
    SettingHelp {
        key: "value_type",
        help: "How `value` is compared.",
        choices: &[
            Choice::new("eq", "compares the whole text, including its case, and is the default"),
            Choice::new("regex", "takes a regular expression, which may match any part of the text"),
        ],
    },
];

/// Returns the maps of a resource's waits with the keys that each may have, innermost first.
pub fn sections(item: &Item, offset: usize) -> Vec<Section<'_>> {
    let Some(waiting) = WaitingResource::of(item) else { return Vec::new() };
    let section = |map, settings| Section { map, kind: SectionKind::Settings(settings) };
    let is_kubernetes = waiting.provider == Provider::Kubernetes;
    let fields = if is_kubernetes { ("fields", &[][..]) } else { ("field", FIELD) };
    let mut sections = Vec::new();
    for (name, settings) in [("condition", CONDITION), fields] {
        sections.extend(waiting.parts(name).into_iter().map(|(_, map)| section(map, settings)));
    }
    for (entry, wait) in waiting.waits() {
        let is_on_block = wait.entries().iter().any(|inner| {
            inner.key.span.touches(offset) && inner.value.as_map().is_some() && *inner.key != *FIELDS.key
        });
        if entry.key.span.touches(offset) {
            sections.push(section(&waiting.resource.inputs, BLOCKS));
        } else if is_on_block {
            sections.push(section(wait, BLOCKS));
        } else if is_kubernetes {
            sections.push(section(wait, if *entry.key == *"wait" { WAIT } else { &[FIELDS] }));
        }
    }
    sections
}
