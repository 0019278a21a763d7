//! Lists the rules that cannot run on an item, because they need something that only another machine or run may have.

use super::{
    unreleased_feature, wait_for_condition, wait_for_path, wait_for_value, write_only_conflict,
    write_only_in_state, write_only_omitted, write_only_read, write_only_version,
};
use crate::analysis::{Context, Rule, RulesNotRun, Toolbox};
use crate::model::Item;

/// These rules need a provider's release, or its schema.
pub static NEED_PROVIDER_FACTS: [&Rule; 5] = [
    &write_only_conflict::RULE,
    &write_only_in_state::RULE,
    &write_only_omitted::RULE,
    &write_only_read::RULE,
    &write_only_version::RULE,
];

pub fn rules_not_run(toolbox: &Toolbox, item: &Item, context: &Context) -> Vec<&'static Rule> {
    let mut rules = Vec::new();
    if toolbox.waits(item, context).iter().any(|wait| wait.context.lacks_schema()) {
        rules.extend([&wait_for_path::RULE, &wait_for_value::RULE, &wait_for_condition::RULE]);
    }
    // An editor's own settings can turn a proposal on.
    if !context.proposals.is_empty() {
        rules.push(&unreleased_feature::RULE);
    }
    for tool in toolbox.tools {
        match tool.rules_not_run(item, context) {
            RulesNotRun::These(more) => rules.extend(more),
            RulesNotRun::Any => return toolbox.rules.clone(),
        }
    }
    rules
}
