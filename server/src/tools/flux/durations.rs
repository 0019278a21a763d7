//! Finds the intervals and timeouts of Flux's kinds, which must match a pattern in Flux's CRDs.

use crate::analysis::{Section, SectionKind, SettingHelp, SettingValue, Timeout};
use crate::model::{Entry, Object};

const UNITS: &[&str] = &["h", "m", "s", "ms"];
const UNITS_WITHOUT_HOURS: &[&str] = &["m", "s", "ms"];

/// Lists the duration fields in one map of an object.
struct DurationFields {
    path: &'static [&'static str],
    settings: &'static [SettingHelp],
    timeout_units: &'static [&'static str],
}

impl DurationFields {
    const fn at(path: &'static [&'static str], settings: &'static [SettingHelp]) -> Self {
        Self { path, settings, timeout_units: UNITS }
    }

    fn has(&self, entry: &Entry) -> bool {
        self.settings.iter().any(|setting| *setting.key == *entry.key)
    }
}

const fn setting(key: &'static str, help: &'static str) -> SettingHelp {
    SettingHelp { key, help, value: SettingValue::Duration }
}

const INTERVAL: SettingHelp =
    setting("interval", "How often Flux reconciles this object, in `h`, `m`, `s` or `ms`.");
const RETRY: SettingHelp = setting("retryInterval", "How long Flux waits to try again after a failure.");
const ACTION_TIMEOUT: SettingHelp = setting(
    "timeout",
    "How long each Kubernetes operation of this action may take. The default is `spec.timeout`.",
);

static KUSTOMIZATION: &[DurationFields] = &[DurationFields::at(
    &["spec"],
    &[
        INTERVAL,
        RETRY,
        setting(
            "timeout",
            "How long the apply and its health checks may take. The default is `interval` less 30 seconds, and Flux \
             raises a shorter timeout to 30 seconds.",
        ),
    ],
)];

static HELM_RELEASE: &[DurationFields] = &[
    DurationFields::at(
        &["spec"],
        &[
            INTERVAL,
            setting(
                "timeout",
                "How long each Kubernetes operation of Helm may take. The default is 5 minutes.",
            ),
        ],
    ),
    DurationFields::at(&["spec", "chart", "spec"], &[INTERVAL]),
    DurationFields::at(&["spec", "install"], &[ACTION_TIMEOUT]),
    DurationFields::at(&["spec", "install", "strategy"], &[RETRY]),
    DurationFields::at(&["spec", "upgrade"], &[ACTION_TIMEOUT]),
    DurationFields::at(&["spec", "upgrade", "strategy"], &[RETRY]),
    DurationFields::at(&["spec", "test"], &[ACTION_TIMEOUT]),
    DurationFields::at(&["spec", "rollback"], &[ACTION_TIMEOUT]),
    DurationFields::at(&["spec", "uninstall"], &[ACTION_TIMEOUT]),
];

static SOURCE: &[DurationFields] = &[DurationFields {
    path: &["spec"],
    settings: &[
        INTERVAL,
        setting("timeout", "How long a fetch may take, in `m`, `s` or `ms`. The unit `h` is not allowed."),
    ],
    timeout_units: UNITS_WITHOUT_HOURS,
}];

static HELM_CHART: &[DurationFields] = &[DurationFields::at(&["spec"], &[INTERVAL])];

fn fields_of(object: &Object) -> &'static [DurationFields] {
    let Some(gvk) = object.gvk() else { return &[] };
    // Some of the earliest API versions do not have the pattern.
    if gvk.version == "v1beta1" || gvk.version.contains("alpha") {
        return &[];
    }
    match gvk.id() {
        ("kustomize.toolkit.fluxcd.io", "Kustomization") => KUSTOMIZATION,
        ("helm.toolkit.fluxcd.io", "HelmRelease") => HELM_RELEASE,
        ("source.toolkit.fluxcd.io", "GitRepository" | "OCIRepository" | "HelmRepository" | "Bucket")
        | ("image.toolkit.fluxcd.io", "ImageRepository") => SOURCE,
        ("source.toolkit.fluxcd.io", "HelmChart") => HELM_CHART,
        _ => &[],
    }
}

pub fn all(object: &Object) -> Vec<Timeout<'_>> {
    let mut timeouts = Vec::new();
    for fields in fields_of(object) {
        for entry in object.body.entries_at(fields.path).filter(|entry| fields.has(entry)) {
            let units = if *entry.key == *"timeout" { fields.timeout_units } else { UNITS };
            timeouts.push(Timeout { schema_units: Some(units), ..Timeout::new(&entry.value) });
        }
    }
    timeouts
}

pub fn sections(object: &Object, offset: usize) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    for fields in fields_of(object).iter().rev() {
        for map in object.body.all_at(fields.path) {
            // The cursor's field may hold its own sections, as `values` holds annotations.
            if !map.entries().iter().any(|entry| !fields.has(entry) && entry.value.span.touches(offset)) {
                sections.push(Section { map, kind: SectionKind::Settings(fields.settings) });
            }
        }
    }
    sections
}
