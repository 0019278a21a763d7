//! The rest of a project may transform a resource, render it to a file, or retain it.

use std::path::Path;

use super::sdk::{Sdk, token_in};
use super::transform_trust::{may_add_guards, may_change_settings};
use crate::source::{FileId, FileQuery, NameScan, Sources};
use crate::syntax::program::{ExprKind, MapItem, Modules, PlacedExpr, Site, Unit};
use crate::text::{Span, camel_case, words};
use crate::tools::pulumi::inheritance::{RENDER_TO_DIRECTORY, Surroundings, TRANSFORMS};
use crate::tools::pulumi::keys::{ALIASES, PROTECT, RETAIN_ON_DELETE};
use crate::tools::pulumi::project::is_generated_sdk;
use crate::tools::pulumi::stack_configuration::always_renders;

/// The functions that give a transform to every resource of the stack.
const STACK_TRANSFORMS: [&str; 3] =
    ["registerStackTransformation", "registerStackTransform", "registerResourceTransform"];

/// The name under which [`OPTION_SCAN`] lists a file.
const NAMES_AN_OPTION: &str = "names an option";

/// Finds the files with a word that [`option_named`] accepts. No other file can affect the surroundings.
const OPTION_SCAN: NameScan = NameScan {
    id: "options that reach other resources",
    names_in: |text| {
        Vec::from_iter((!is_generated_sdk(text) && names_an_option(text)).then_some(NAMES_AN_OPTION))
    },
};

/// Returns the option or the function that `word` spells in any language's case, if that can affect other resources.
fn option_named(word: &str) -> Option<&'static str> {
    let mut options = TRANSFORMS.into_iter().chain(STACK_TRANSFORMS).chain([
        RENDER_TO_DIRECTORY,
        RETAIN_ON_DELETE,
        ALIASES,
        PROTECT,
    ]);
    let letters = || word.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase());
    // Comparing the letters first spares most words the cost of a new string.
    let option = options.find(|option| letters().eq(option.bytes().map(|byte| byte.to_ascii_lowercase())))?;
    (camel_case(word) == option).then_some(option)
}

fn names_an_option(text: &str) -> bool {
    words(text).any(|word| option_named(word).is_some())
}

/// Returns the surroundings that the checked file `own`, the project's other files and its stacks make together.
pub fn of_project(modules: &Modules, own: Unit, sdk: &dyn Sdk) -> Surroundings {
    let here = of_file(modules, own, sdk);
    let anywhere = |test_id, holds: fn(Surroundings) -> bool| {
        let query = FileQuery { names: &[NAMES_AN_OPTION], test_id, except: &[own.path] };
        let test = |sources: &Sources, path: &Path| holds(of_other_file(modules, sources, path, sdk));
        holds(here) || modules.any_project_file(OPTION_SCAN, &query, test)
    };
    Surroundings {
        transforms_all: anywhere("transforms all", |found| found.transforms_all),
        may_pass_on_transforms: anywhere("passes on transforms", |found| found.may_pass_on_transforms),
        may_pass_on_retention: anywhere("passes on retention", |found| found.may_pass_on_retention),
        may_pass_on_guards: anywhere("passes on guards", |found| found.may_pass_on_guards),
        guards_all: anywhere("guards all", |found| found.guards_all),
        has_rendering_provider: anywhere("has a rendering provider", |found| found.has_rendering_provider),
        renders_by_default: renders_by_default(modules),
    }
}

fn renders_by_default(modules: &Modules) -> bool {
    struct RendersByDefault(bool);
    let read = |sources: &Sources| RendersByDefault(always_renders(sources, &modules.own));
    modules.root().is_some_and(|root| modules.sources.derived(root, read).0)
}

/// Reads the file at `path` as if it were the checked file, so that the result is the same whichever file asks.
fn of_other_file(asker: &Modules, sources: &Sources, path: &Path, sdk: &dyn Sdk) -> Surroundings {
    struct OfFile(Surroundings);
    let read = |sources: &Sources| {
        let module = asker.reader.read(sources, path)?;
        let modules = Modules::new(asker.reader, FileId::new(path), sources.clone());
        Some(of_file(&modules, Unit::own(path, &module), sdk))
    };
    sources.derived(path, |sources| OfFile(read(sources).unwrap_or_default())).0
}

fn of_file(modules: &Modules, own: Unit, sdk: &dyn Sdk) -> Surroundings {
    let mut found = Surroundings::default();
    for site in &own.names.sites {
        // An option in the arguments of an SDK's resource reaches no component of the project.
        let may_reach_a_component = || {
            let token = site.passed_to.and_then(|callee| token_in(sdk, own, callee));
            !token.is_some_and(|token| token.is_identified())
        };
        for (option, value) in options_at(site, own.source) {
            let is_transform = TRANSFORMS.contains(&option);
            // C# and Java name a stack's transforms in its options.
            let is_for_stack = STACK_TRANSFORMS.contains(&option)
                || (is_transform && own.source[site.placed.span()].contains("StackOptions"));
            if is_for_stack {
                found.transforms_all |= may_change_settings(modules, own, value);
                found.guards_all |= may_add_guards(modules, own, value);
            } else if is_transform && may_reach_a_component() {
                found.may_pass_on_transforms |= may_change_settings(modules, own, value);
            } else if option == RETAIN_ON_DELETE {
                found.may_pass_on_retention |= may_reach_a_component();
            } else if option == ALIASES || option == PROTECT {
                found.may_pass_on_guards |= may_reach_a_component();
            } else if option == RENDER_TO_DIRECTORY {
                found.has_rendering_provider = true;
            }
        }
    }
    found
}

/// Returns the options that a map's keys, a call's function or an assignment's target name, each with its value's code.
fn options_at<'a>(site: &Site<'a>, source: &'a str) -> Vec<(&'static str, Span)> {
    let at = site.placed;
    let option = |name: PlacedExpr<'a>, value: PlacedExpr<'a>| {
        let word = match &name.expr.kind {
            ExprKind::Word(word) => word,
            ExprKind::Member(_, member) => &source[member.shifted(name.base)],
            ExprKind::Name | ExprKind::Text(..) => words(&source[name.span()]).next()?,
            _ => return None,
        };
        Some((option_named(word)?, value.span()))
    };
    match &at.expr.kind {
        ExprKind::Map(map) => {
            let entries = map.items.iter().filter_map(|item| match item {
                MapItem::Entry { key, value, .. } => option(at.with(key), at.with(value)),
                _ => None,
            });
            entries.collect()
        }
        ExprKind::Call(name, _) | ExprKind::Assign(name, _) => Vec::from_iter(option(at.with(name), at)),
        _ => Vec::new(),
    }
}
