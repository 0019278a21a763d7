//! Finds the resources that a program declares.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::generated::{self, PossibleClass};
use super::sdk::{Convention, Sdk, token_in};
use super::surroundings;
use super::transform_trust::has_untrusted_transform;
use crate::analysis::{Vocabulary, WorkspaceIndex};
use crate::model::{AttributeRead, Identity, Item, Map, Node, Str, Value};
use crate::syntax::program::{
    Expr, ExprInFile, ExprKind, FixLimits, Import, MapItem, Modules, PlacedExpr, Program, ProgramEvaluator,
    Site,
};
use crate::syntax::values;
use crate::text::{Nested, Span, camel_case};
use crate::tools::pulumi::declared::{Declaration, Declared};
use crate::tools::pulumi::inheritance::Surroundings;
use crate::tools::pulumi::token::{Meaning, Token};

pub struct ProgramContents {
    pub declared: Declared,
    pub imports: Vec<Import>,
    pub fix_limits: FixLimits,
    pub limit: Option<String>,
}

pub(super) struct ResourceFinder<'a> {
    pub program: &'a Program,
    pub modules: &'a Modules,
    pub sdk: &'a dyn Sdk,
    pub vocabulary: &'a Vocabulary,
    index: Option<&'a dyn WorkspaceIndex>,
    pub evaluator: ProgramEvaluator<'a>,
    pub declared: Declared,
    /// The surroundings take a search of the project, which waits for the first resource.
    surroundings: OnceCell<Surroundings>,
    /// The assignments to a kind or a version.
    pub kind_changes: OnceCell<Nested<()>>,
    /// Caches, by a function's span, whether the function mentions an API version.
    pub mentions_api_version: HashMap<Span, bool>,
}

pub fn find(
    program: &Program,
    sdk: &dyn Sdk,
    modules: &Modules,
    vocabulary: &Vocabulary,
    index: Option<&dyn WorkspaceIndex>,
) -> ProgramContents {
    let mut names = program.bindings();
    names.add_implicit_imports(modules.implicit_imports());
    let mut finder = ResourceFinder {
        program,
        modules,
        sdk,
        vocabulary,
        index,
        evaluator: ProgramEvaluator::new(program, &names, modules),
        declared: Declared::default(),
        surroundings: OnceCell::new(),
        kind_changes: OnceCell::new(),
        mentions_api_version: HashMap::new(),
    };
    for site in &names.sites {
        finder.constructor(site);
    }
    finder.write_only_reads();
    finder.status_reads();
    for site in &names.sites {
        finder.transform(site.placed);
    }
    finder.unclaimed_annotations();
    finder.unclaimed_timeouts();
    let (fix_limits, provenance, limit) = finder.evaluator.finish();
    finder.declared.instances = finder.instances();
    let mut declared = finder.declared;
    declared.add_provenance(provenance);
    ProgramContents { declared, imports: std::mem::take(&mut names.imports), fix_limits, limit }
}

impl<'a> ResourceFinder<'a> {
    pub fn token(&self, callee: PlacedExpr<'a>) -> Option<Token> {
        token_in(self.sdk, self.evaluator.own, callee)
    }

    /// A lookup may start a search of the workspace, so only a call whose inputs have metadata is looked up.
    fn generated_token(&self, candidates: &[PossibleClass], inputs: &Node) -> Option<Token> {
        let index = self.index.filter(|_| !inputs.all_at(&["metadata"]).is_empty())?;
        candidates.iter().find_map(|candidate| candidate.token(index))
    }

    /// Adds each read of a resource's write-only attribute.
    fn write_only_reads(&mut self) {
        for &(object, span) in &self.evaluator.names.member_reads {
            let name = &self.program.text.source[span];
            if (name.ends_with("Wo") || name.ends_with("_wo"))
                && let Some(token) = self.type_of(object)
            {
                let attribute = Str::standing_at(&camel_case(name), span);
                self.declared.items.push(Item::Read(AttributeRead::new(
                    token.resource_type(),
                    &[],
                    attribute,
                )));
            }
        }
    }

    fn status_reads(&mut self) {
        for &(object, span) in &self.evaluator.names.member_reads {
            if self.program.text.source[span].eq_ignore_ascii_case("status") {
                let resource = self.evaluator.value(object).formula().whole();
                self.declared.status_reads.extend(resource.map(|id| (id, span)));
            }
        }
    }

    /// Returns the type of the resource that a variable holds.
    fn type_of(&self, name: PlacedExpr<'a>) -> Option<Token> {
        let names = self.evaluator.names;
        let call = names.bindings[names.binding_of(name)?].only_value()?;
        let ExprKind::Call(callee, _) = &call.expr.kind else { return None };
        self.token(call.with(callee))
    }

    fn constructor(&mut self, site: &Site<'a>) -> Option<()> {
        matches!(site.placed.expr.kind, ExprKind::Call(..)).then_some(())?;
        let declaration =
            self.declaration(self.evaluator.own.at(site.placed), self.evaluator.identity(site))?;
        self.declared.add(declaration, &self.evaluator.templates);
        Some(())
    }

    /// Reads a call that may construct a resource.
    pub fn declaration(&mut self, call: ExprInFile<'a>, identity: Identity) -> Option<Declaration> {
        let ExprKind::Call(callee, arguments) = call.kind() else { return None };
        let callee = call.with(callee);
        let token = token_in(self.sdk, callee.unit, callee.placed);
        let is_listed =
            token.as_ref().is_some_and(|token| token.meaning() != Meaning::Other || token.is_known());
        let candidates = if is_listed { Vec::new() } else { generated_candidates(callee) };
        if token.is_none() && candidates.is_empty() {
            return None;
        }
        let (name, inputs, options) = match (self.sdk.calling_convention(), &arguments[..]) {
            (Convention::Positional, [name, rest @ ..]) => (
                self.evaluator.value_at(call.with(name)),
                self.argument(call, rest.first()),
                self.argument(call, rest.get(1)),
            ),
            (Convention::Variadic, [_, name, inputs, options @ ..]) => (
                self.evaluator.value_at(call.with(name)),
                self.evaluator.value_at(call.with(inputs)),
                self.variadic_options(call, options),
            ),
            (Convention::Keywords, [all]) => self.keyword_arguments(call.with(all))?,
            _ => return None,
        };
        let token = self.generated_token(&candidates, &inputs).or(token)?;
        let (modules, own) = (self.modules, self.evaluator.own);
        // Older components take their transforms as an input.
        let has_transform = has_untrusted_transform(modules, own, &options)
            || (token.meaning() == Meaning::Manifests && has_untrusted_transform(modules, own, &inputs));
        self.declared.inheritance.surroundings =
            *self.surroundings.get_or_init(|| surroundings::of_project(modules, own, self.sdk));
        let (type_span, extent) = (callee.span(), call.span());
        Some(Declaration { token, identity, has_transform, type_span, extent, name, inputs, options })
    }

    fn argument(&mut self, call: ExprInFile<'a>, argument: Option<&'a Expr>) -> Node {
        argument.map_or(Node::map(call.span().at_end(), Map::default()), |argument| {
            self.evaluator.value_at(call.with(argument))
        })
    }

    /// Returns the name, inputs and options of a call with `(name, inputs, opts)` or `(name, opts, input=…)`. Each
    /// argument may be named.
    fn keyword_arguments(&mut self, all: ExprInFile<'a>) -> Option<(Node, Node, Node)> {
        let ExprKind::Map(list) = all.kind() else { return None };
        let named = self.evaluator.value_at(all);
        let mut positional = list
            .items
            .iter()
            .filter_map(|item| if let MapItem::Positional(argument) = item { Some(argument) } else { None });
        let given = |key: &str| named.all_at(&[key]).first().map(|node| (*node).clone());
        let name =
            given("resourceName").or_else(|| Some(self.evaluator.value_at(all.with(positional.next()?))))?;
        let has_inputs =
            named.entries().iter().any(|entry| !matches!(&*entry.key, "resourceName" | "opts" | "args"));
        let inputs = given("args").or_else(|| Some(self.evaluator.value_at(all.with(positional.next()?))));
        let (inputs, second) = if has_inputs {
            (named.clone(), inputs)
        } else {
            (inputs.unwrap_or_else(|| named.clone()), None)
        };
        let hidden =
            named.as_map().is_some_and(|map| map.open).then(|| Node::new(named.span, Value::Unknown));
        let options =
            given("opts").or(second).or(hidden).unwrap_or_else(|| self.argument(all, positional.next()));
        Some((name, inputs, options))
    }

    fn variadic_options(&mut self, call: ExprInFile<'a>, options: &'a [Expr]) -> Node {
        let mut map = Map::default();
        for option in options {
            add_options(&mut map, &self.evaluator.value_at(call.with(option)));
        }
        Node::map(call.span().at_end(), map)
    }
}

fn generated_candidates(callee: ExprInFile) -> Vec<PossibleClass> {
    let Some(path) = callee.import_path() else { return Vec::new() };
    let whole = callee.unit.names.imports.iter().filter(|import| import.name.is_none() && !path.is_declared);
    let paths =
        [path.parts.clone()].into_iter().chain(whole.map(|import| [&import.path[..], &path.parts].concat()));
    paths.filter_map(|path| generated::candidate(&path)).collect()
}

/// Adds one option, or a list of options, to `map`.
fn add_options(map: &mut Map, options: &Node) {
    match &options.value {
        Value::List(items) => {
            for item in items.iter() {
                add_options(map, item);
            }
        }
        _ => values::spread(map, options),
    }
}
