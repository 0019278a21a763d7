//! What the rest of a project may do to a resource: transform it, render it to a file, or retain it.

use super::resources::Finder;
use crate::model::{Node, Value};
use crate::syntax::program::{Bindings, ExprKind, MapItem, Placed, Site};
use crate::text::{Span, SpanFile, camel_case, pascal_case, snake_case, words};
use crate::tools::pulumi::inheritance::{RENDER_TO_DIRECTORY, Surroundings, TRANSFORMS};
use crate::tools::pulumi::keys::RETAIN_ON_DELETE;
use crate::tools::pulumi::stack_configuration::always_renders;

/// The functions that give a transform to every resource of the stack.
const STACK_TRANSFORMS: [&str; 3] =
    ["registerStackTransformation", "registerStackTransform", "registerResourceTransform"];

/// What findings rest on, in lower case and without underscores.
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
/// What ordinary transforms change, and no finding rests on.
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

/// One file's code, and the offset that its spans count from.
#[derive(Clone, Copy)]
struct Code<'a> {
    names: &'a Bindings<'a>,
    source: &'a str,
    file: SpanFile,
}

impl<'a> Finder<'a> {
    /// Whether a resource's options or inputs hold a transform that may change a setting.
    pub(super) fn has_transform(&self, settings: &Node) -> bool {
        let lists = TRANSFORMS.iter().flat_map(|key| settings.all_at(&[key]));
        let mut each = lists.flat_map(|list| match &list.value {
            Value::List(items) => &items[..],
            _ => std::slice::from_ref(list),
        });
        each.any(|transform| !transform.is_null() && self.may_change_settings(transform.span))
    }

    /// A transform is trusted only if it names something harmless to change, and no setting.
    fn may_change_settings(&self, transform: Span) -> bool {
        let Some(words) = self.evaluator.words_reached_from(transform) else { return true };
        let is_write_only =
            |word: &&str| WRITE_ONLY_ENDINGS.iter().any(|end| camel_case(word).ends_with(end));
        let plain: Vec<_> = words.iter().map(|word| word.replace('_', "").to_lowercase()).collect();
        let names_any = |list: &[&str]| plain.iter().any(|word| list.contains(&word.as_str()));
        names_any(&SETTINGS) || words.iter().any(is_write_only) || !names_any(&HARMLESS)
    }

    fn own_code(&self) -> Code<'a> {
        Code { names: self.evaluator.names, source: &self.program.text.source, file: SpanFile::Own }
    }

    pub(super) fn surroundings(&self) -> Surroundings {
        let spellings: Vec<_> = far_reaching_names()
            .flat_map(|name| [name.to_owned(), pascal_case(name), snake_case(name)])
            .collect();
        let spellings: Vec<_> = spellings.iter().map(String::as_str).collect();
        let others = self.modules.other_files_with(&spellings).into_iter().filter_map(|path| {
            let imported = self.modules.import(path)?;
            Some(Code {
                names: imported.module.names(),
                source: imported.module.source(),
                file: imported.number,
            })
        });
        let renders_by_default = always_renders(&self.modules.sources, &self.modules.own);
        let mut found = Surroundings { renders_by_default, ..Surroundings::default() };
        for code in others.chain([self.own_code()]).filter(|code| code.may_have_far_reaching_names()) {
            for site in &code.names.sites {
                self.add_surroundings(code, site, &mut found);
            }
        }
        found
    }

    fn add_surroundings(&self, code: Code<'a>, site: &Site<'a>, found: &mut Surroundings) {
        for (name, value) in code.settings_at(site) {
            let name = name.as_str();
            let is_transform = TRANSFORMS.contains(&name);
            // C# and Java name a stack's transforms in its options.
            let is_for_stack = STACK_TRANSFORMS.contains(&name)
                || (is_transform && code.source[site.placed.span()].contains("StackOptions"));
            if is_for_stack {
                found.transforms_all |= self.may_change_settings(value);
            } else if is_transform && !self.is_for_sdk_resource(code, site) {
                found.may_pass_on_transforms |= self.may_change_settings(value);
            } else if name == RETAIN_ON_DELETE {
                found.may_pass_on_retention |= !self.is_for_sdk_resource(code, site);
            } else if name == RENDER_TO_DIRECTORY {
                found.has_rendering_provider = true;
            }
        }
    }

    /// Whether `site` is written in the arguments of an SDK's resource, and so reaches no component of the project.
    fn is_for_sdk_resource(&self, code: Code<'a>, site: &Site<'a>) -> bool {
        let token = site.passed_to.and_then(|callee| self.token_in(code.names, code.source, callee));
        token.is_some_and(|token| token.is_identified())
    }
}

fn far_reaching_names() -> impl Iterator<Item = &'static str> {
    TRANSFORMS.into_iter().chain(STACK_TRANSFORMS).chain([RENDER_TO_DIRECTORY, RETAIN_ON_DELETE])
}

impl<'a> Code<'a> {
    /// A quick test, before a look at every site.
    fn may_have_far_reaching_names(self) -> bool {
        let parts = ["transform", "Transform", "ToDirectory", "to_directory", "OnDelete", "on_delete"];
        parts.iter().any(|part| self.source.contains(part))
    }

    /// The keys of a map, the function of a call or the target of an assignment, each with the code of its value.
    fn settings_at(self, site: &Site<'a>) -> Vec<(String, Span)> {
        let at = site.placed;
        let setting = |name: Placed<'a>, value: Placed<'a>| {
            let name = match &name.expr.kind {
                ExprKind::Word(word) => word,
                ExprKind::Member(_, member) => &self.source[member.shifted(name.base)],
                ExprKind::Name | ExprKind::Text(..) => words(&self.source[name.span()]).next()?,
                _ => return None,
            };
            Some((camel_case(name), value.span().in_file(self.file)))
        };
        match &at.expr.kind {
            ExprKind::Map(map) => {
                let entries = map.items.iter().filter_map(|item| match item {
                    MapItem::Entry { key, value, .. } => setting(at.with(key), at.with(value)),
                    _ => None,
                });
                entries.collect()
            }
            ExprKind::Call(name, _) | ExprKind::Assign(name, _) => Vec::from_iter(setting(at.with(name), at)),
            _ => Vec::new(),
        }
    }
}
