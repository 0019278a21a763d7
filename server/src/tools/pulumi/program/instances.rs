//! Finds the Kubernetes resources that each call of a factory function, or each component, declares with its arguments.

use std::collections::HashMap;

use super::resources::ResourceFinder;
use super::sdk::token_in;
use crate::model::{Identity, Item};
use crate::syntax::program::{ExprInFile, ExprKind, ProgramEvaluator, Site};
use crate::text::Span;
use crate::tools::pulumi::declared::{Declaration, Declared};

/// Calls are followed through this many functions.
const DEEPEST: usize = 4;
/// One file's calls are followed until they have entered this many functions.
const MOST_CALLS: usize = 5000;

struct InstanceFinder<'f, 'a> {
    finder: &'f mut ResourceFinder<'a>,
    /// This says, by a function's span and the depth that is left, whether the function declares a resource.
    is_factory: HashMap<(Span, usize), bool>,
    calls_left: usize,
    found: Vec<Item>,
}

impl ResourceFinder<'_> {
    /// Outside a Pulumi project, only a file that declares a resource itself has its calls followed.
    pub fn instances(&mut self) -> Vec<Item> {
        if self.modules.root().is_none() && self.declared.items.iter().all(|item| item.identity().is_none()) {
            return Vec::new();
        }
        let (names, own) = (self.evaluator.names, self.evaluator.own);
        let mut search = InstanceFinder {
            finder: self,
            is_factory: HashMap::new(),
            calls_left: MOST_CALLS,
            found: Vec::new(),
        };
        for site in &names.sites {
            search.follow(own.at(site.placed), site, DEEPEST);
        }
        search.found
    }
}

impl<'a> InstanceFinder<'_, 'a> {
    fn is_resource(&self, call: ExprInFile<'a>) -> bool {
        let ExprKind::Call(callee, _) = call.kind() else { return false };
        token_in(self.finder.sdk, call.unit, call.placed.with(callee))
            .is_some_and(|token| token.is_kubernetes())
    }

    /// Returns the function that a call runs, if that declares a resource within `depth` calls.
    fn factory(&mut self, call: ExprInFile<'a>, depth: usize) -> Option<ExprInFile<'a>> {
        let function = self.finder.evaluator.function_run_by(call).filter(|_| depth > 0)?;
        let key = (function.span(), depth);
        if !self.is_factory.contains_key(&key) {
            let mut calls = ProgramEvaluator::certain_calls_of(function);
            let declares =
                calls.any(|inner| self.is_resource(inner) || self.factory(inner, depth - 1).is_some());
            self.is_factory.insert(key, declares);
        }
        self.is_factory[&key].then_some(function)
    }

    /// `site` is the call in the checked file that has led to `call`.
    fn follow(&mut self, call: ExprInFile<'a>, site: &Site<'a>, depth: usize) -> Option<()> {
        let function = self.factory(call, depth)?;
        self.calls_left = self.calls_left.checked_sub(1)?;
        for inner in ProgramEvaluator::certain_calls_of(self.finder.evaluator.enter(call, function)?) {
            if self.is_resource(inner) {
                self.add(inner, site)
            } else {
                self.follow(inner, site, depth - 1)
            };
        }
        Some(())
    }

    /// An instance stands at the call in the checked file. Its parent is not looked up, and so counts as hidden.
    fn add(&mut self, constructor: ExprInFile<'a>, site: &Site<'a>) -> Option<()> {
        let ExprKind::Call(callee, _) = &site.placed.expr.kind else { return None };
        let mut replaces = self.finder.evaluator.ids_of(constructor);
        let identity = Identity { id: replaces.pop()?, replaces, ..self.finder.evaluator.identity(site) };
        let written = self.finder.declaration(constructor, identity)?;
        let mut declared = Declared::default();
        declared.inheritance.surroundings = self.finder.declared.inheritance.surroundings;
        let (type_span, extent) = (site.placed.with(callee).span(), site.placed.span());
        declared.add(Declaration { type_span, extent, ..written }, &HashMap::new());
        self.found.extend(declared.into_resources());
        Some(())
    }
}
