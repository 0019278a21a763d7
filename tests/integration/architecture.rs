//! Tests that the source has the shape that docs/architecture.md gives.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;
use syn::{Item, UseTree, Visibility};

/// Each layer may use only the layers before it.
const LAYERS: [&str; 19] = [
    "limits",
    "log",
    "text",
    "source",
    "model",
    "syntax",
    "catalog",
    "project",
    "analysis",
    "rules",
    "tools",
    "live",
    "cluster",
    "listing",
    "ide",
    "workspace",
    "engine",
    "lsp",
    "cli",
];

type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    /// Each name that a `use` brings in or re-exports maps to its path.
    names: BTreeMap<String, ModulePath>,
    /// The module imports these paths for itself, or writes them out in its code.
    paths: Vec<ModulePath>,
}

struct Crate(BTreeMap<ModulePath, Module>);

impl Crate {
    /// Reads every module of the crate, except for tests.
    fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("server/src");
        let mut modules = BTreeMap::new();
        for entry in ignore::Walk::new(&root).map(Result::unwrap).filter(|entry| entry.path().is_file()) {
            let inside = entry.path().strip_prefix(&root).unwrap().with_extension("");
            let mut path: ModulePath = inside.iter().map(|part| part.to_str().unwrap().to_owned()).collect();
            path.retain(|part| part != "mod" && part != "lib");
            if !path
                .iter()
                .any(|part| ["main", "tests", "testing", "properties", "fuzzing"].contains(&&**part))
            {
                modules.insert(path, Module::read(&fs::read_to_string(entry.path()).unwrap()));
            }
        }
        Self(modules)
    }

    /// Returns the module that defines what `path` names in the module `from`, or `None` for a name from another crate.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<ModulePath> {
        let mut at = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => at.clear(),
                "super" => at.truncate(at.len() - 1),
                _ if self.0.contains_key(&child) => at = child,
                _ => match self.0[&at].names.get(name) {
                    Some(target) if target[0] != *name => {
                        return self.resolve(&at, &[target, &path[index + 1..]].concat());
                    }
                    _ => return (index > 0).then_some(at),
                },
            }
        }
        Some(at)
    }

    fn imports(&self) -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
        let mut imports = BTreeMap::new();
        for (from, module) in &self.0 {
            let targets = module.paths.iter().filter_map(|path| self.resolve(from, path));
            imports.insert(from.clone(), targets.filter(|to| to != from).collect());
        }
        imports
    }
}

impl Module {
    fn read(source: &str) -> Self {
        let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut module = Self::default();
        for item in syn::parse_file(source).unwrap().items {
            let Item::Use(import) = item else { continue };
            for path in leaves(&import.tree) {
                module.names.insert(path.last().unwrap().clone(), path.clone());
                if matches!(import.vis, Visibility::Inherited) {
                    module.paths.push(path);
                }
            }
        }
        // syn does not look inside macros.
        let code = Regex::new(r"(?m)//.*|^(pub )?use [^;]*;").unwrap().replace_all(source, "");
        for path in Regex::new(r"\b[a-z_]+(::\w+)+").unwrap().find_iter(&code) {
            module.paths.push(path.as_str().split("::").map(str::to_owned).collect());
        }
        module
    }
}

fn leads_to(
    imports: &BTreeMap<ModulePath, BTreeSet<ModulePath>>,
    start: &ModulePath,
    goal: &ModulePath,
) -> bool {
    let (mut pending, mut seen) = (vec![start], BTreeSet::new());
    while let Some(module) = pending.pop() {
        if seen.insert(module) {
            pending.extend(&imports[module]);
        }
    }
    seen.contains(goal)
}

fn leaves(tree: &UseTree) -> Vec<ModulePath> {
    match tree {
        UseTree::Path(path) => {
            leaves(&path.tree).into_iter().map(|rest| [vec![path.ident.to_string()], rest].concat()).collect()
        }
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
        UseTree::Name(name) if name.ident != "self" => vec![vec![name.ident.to_string()]],
        UseTree::Rename(rename) => vec![vec![rename.ident.to_string()]],
        UseTree::Name(_) | UseTree::Glob(_) => vec![Vec::new()],
    }
}

#[test]
fn no_module_imports_one_that_imports_it_back() {
    let imports = Crate::read().imports();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 500);
    let mut circular = Vec::new();
    for (from, targets) in &imports {
        for to in targets.iter().filter(|to| leads_to(&imports, to, from)) {
            circular.push(format!("{} uses {}", from.join("::"), to.join("::")));
        }
    }
    assert_eq!(circular, [""; 0]);
}

#[test]
fn a_layer_uses_only_those_before_it_and_ide_names_no_tool() {
    let rank = |path: &ModulePath| LAYERS.iter().position(|layer| *layer == path[0]).unwrap();
    for (from, targets) in Crate::read().imports() {
        for to in targets {
            let is_in_a_tool = to[0] == "tools" && to.len() > 1;
            assert!(rank(&to) <= rank(&from) && !(from[0] == "ide" && is_in_a_tool), "{from:?} uses {to:?}");
        }
    }
}
