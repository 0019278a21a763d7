//! This module decides whether a transform may change something that a finding rests on. A transform's code is not run,
//! so its words decide.

use crate::model::{Node, Value};
use crate::syntax::program::{Modules, Unit, words_reached_from};
use crate::text::{Span, camel_case};
use crate::tools::pulumi::inheritance::TRANSFORMS;
use crate::tools::pulumi::keys::{ALIASES, PROTECT};

/// The inputs and options that findings rest on, in lower case and without underscores.
const SETTINGS: [&str; 15] = [
    "annotations",
    "atomic",
    "customtimeouts",
    "deletebeforereplace",
    "finalizers",
    "generatename",
    "provider",
    "replaceonchanges",
    "retainondelete",
    "skipawait",
    "spec",
    "timeout",
    "timeouts",
    "values",
    "waitforjobs",
];
const WRITE_ONLY_ENDINGS: [&str; 3] = ["Wo", "WoVersion", "WoRevision"];
/// The inputs and options that ordinary transforms change. No finding about a wait rests on them.
const HARMLESS: [&str; 8] = [
    "additionalsecretoutputs",
    "aliases",
    "dependson",
    "ignorechanges",
    "labels",
    "namespace",
    "protect",
    "tags",
];

/// Tells whether a resource's options or inputs hold a transform that may change a setting.
pub fn has_untrusted_transform(modules: &Modules, own: Unit, settings: &Node) -> bool {
    let lists = TRANSFORMS.iter().flat_map(|key| settings.all_at(&[key]));
    let mut transforms = lists.flat_map(|list| match &list.value {
        Value::List(items) => &items[..],
        _ => std::slice::from_ref(list),
    });
    transforms.any(|transform| !transform.is_null() && may_change_settings(modules, own, transform.span))
}

/// A transform is trusted only if its code names something harmless to change, and no setting.
pub fn may_change_settings(modules: &Modules, own: Unit, transform: Span) -> bool {
    let Some(words) = words_reached_from(modules, own, transform) else { return true };
    let is_write_only = |word: &&str| WRITE_ONLY_ENDINGS.iter().any(|end| camel_case(word).ends_with(end));
    let plain: Vec<_> = words.iter().map(|word| word.replace('_', "").to_lowercase()).collect();
    let names_any = |list: &[&str]| plain.iter().any(|word| list.contains(&word.as_str()));
    names_any(&SETTINGS) || words.iter().any(is_write_only) || !names_any(&HARMLESS)
}

pub fn may_add_guards(modules: &Modules, own: Unit, transform: Span) -> bool {
    let is_guard = |word: &&str| [ALIASES, PROTECT].iter().any(|guard| word.eq_ignore_ascii_case(guard));
    words_reached_from(modules, own, transform).is_none_or(|words| words.iter().any(is_guard))
}
