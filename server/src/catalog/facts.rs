use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::runtime::kind::Gvk;

/// What a schema does not say about a kind. `schemas/data/kinds.toml` explains the fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KindFacts {
    pub conditions: Vec<String>,
    pub open: bool,
    pub omitted_at_zero: Vec<String>,
    pub waits: Vec<ReadyMade>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ReadyMade {
    pub expression: String,
    /// Completes "Wait until".
    pub means: String,
}

static BUILT_IN: LazyLock<HashMap<String, KindFacts>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../schemas/data/kinds.toml"))
        .expect("the embedded kinds.toml is tested")
});

impl KindFacts {
    pub fn built_in(gvk: &Gvk) -> Option<&'static Self> {
        BUILT_IN.get(format!("{}.{}", gvk.kind, gvk.group).trim_end_matches('.'))
    }
}
