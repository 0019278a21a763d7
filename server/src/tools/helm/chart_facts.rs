//! Reads what a chart's helpers and values say about its templates.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::HOOK_KEY;
use crate::analysis::Context;
use crate::project::Guard;
use crate::source::Sources;
use crate::syntax::data;
use crate::syntax::yaml::{Definitions, GoTemplate};
use crate::text::has_word;
use crate::tools::kubernetes::folders::{chart_in, is_in_chart};

pub const ORDERING_KEYS: [&str; 3] = [HOOK_KEY, "argocd.argoproj.io/hook", "argocd.argoproj.io/sync-wave"];

#[derive(Default)]
pub struct ChartFacts {
    pub folder: String,
    pub definitions: Definitions,
    /// Each named template leads to its body, unless it is defined twice.
    pub bodies: HashMap<String, Option<String>>,
    /// The values at these paths are `true`.
    switched_on: HashSet<String>,
    /// The values under these top-level keys hold an annotation that orders.
    ordering_values: HashSet<String>,
    /// A helper has an annotation that orders, or may print one from the values.
    pub helpers_may_order: bool,
}

impl ChartFacts {
    pub fn of(context: &Context) -> Option<Arc<Self>> {
        let (sources, folder) = (&context.sources, context.file.folder());
        let chart = is_in_chart(sources, folder)
            .then(|| folder.ancestors().find(|above| chart_in(sources, above).is_some()))??;
        Some(sources.derived(chart, |sources| Self::read(sources, chart)))
    }

    fn read(sources: &Sources, chart: &Path) -> Self {
        let mut facts = Self { folder: chart.display().to_string(), ..Self::default() };
        let may_order = |text: &str| ORDERING_KEYS.iter().any(|key| text.contains(key));
        let values = sources.read(&chart.join("values.yaml")).unwrap_or_default();
        let is_read = data::visit_scalars(&values, |path, value| {
            facts.switched_on.extend((value == "true").then(|| format!(".Values.{}", path.join("."))));
            if may_order(value) || path.last().is_some_and(|key| may_order(key)) {
                facts.ordering_values.extend(path.first().map(|key| key.to_string()));
            }
        });
        // An alias may repeat the annotation under any other key.
        let has_alias = !facts.ordering_values.is_empty() && values.contains(": *");
        if has_alias || (is_read.is_none() && may_order(&values)) {
            facts.ordering_values.insert("Values".to_owned());
        }
        let is_helper =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"));
        for path in sources.files_under(&chart.join("templates"), is_helper) {
            let text = sources.read(&path).unwrap_or_default();
            facts.definitions.extend(GoTemplate::definitions(&text));
            for (name, body) in GoTemplate::bodies(&text) {
                facts.bodies.entry(name).and_modify(|known| *known = None).or_insert(Some(body.to_owned()));
            }
            facts.helpers_may_order |= may_order(&text) || facts.reads_ordering_values(&text);
        }
        facts
    }

    /// A template must name a top-level key to reach the values below it.
    pub fn reads_ordering_values(&self, template: &str) -> bool {
        self.ordering_values.iter().any(|key| has_word(template, key))
    }

    pub fn guard(&self, condition: String) -> Guard {
        Guard { is_on_by_default: self.switched_on.contains(&condition), condition }
    }
}
