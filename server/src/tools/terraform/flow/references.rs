//! A name may stand for a local, a variable, an element, a module's output or a resource.

use super::route::SourceKind;
use super::trace::{EphemeralMarks, TermScope, TraceQuery, Tracer};
use super::trail::TrailStep;
use crate::source::FileSpan;
use crate::syntax::hcl::{Flow, Term, TraversalStep};

impl<'a> Tracer<'a> {
    /// Follows a reference that starts with the name `root`. The rest of the reference is the query's `part`.
    pub(super) fn reference(&mut self, root: &str, scope: &TermScope<'a>, query: &TraceQuery) {
        if let Some(bound) = scope.bound.iter().rfind(|bound| bound.name == root) {
            if let Some((collection, outer)) = &bound.collection {
                self.element(collection, bound.is_iterator, outer, query);
            }
            return;
        }
        let name = |index: usize| query.part.get(index).and_then(TraversalStep::key);
        let after = |count: usize| TraceQuery { part: query.part[count..].to_vec(), ..query.clone() };
        match (root, name(0), name(1)) {
            ("each", ..) => {
                if let Some(collection) = scope.declared.block.body.field("for_each") {
                    self.element(collection, true, &scope.beside(scope.declared), query);
                }
            }
            ("local", Some(name), _) => {
                if let Some((declared, term)) = scope.module.local(name)
                    && let Some(onward) = through(&after(1), scope, "local", name, declared.key_of(term))
                {
                    self.walk(term, &scope.beside(declared), &onward);
                }
            }
            ("var", Some(name), _) => self.variable(name, scope, &after(1)),
            ("module", Some(name), _) => self.outputs(name, scope, &after(1)),
            ("terraform", Some("applying"), _) => {
                self.add_route(SourceKind::Marker, "terraform.applying".to_owned(), None, scope, query)
            }
            ("data" | "ephemeral", Some(type_name), Some(name)) => {
                self.resource(root, [type_name, name], scope, &after(2))
            }
            (type_name, Some(name), _) if type_name.contains('_') => {
                self.resource("resource", [type_name, name], scope, &after(1))
            }
            _ => {}
        }
    }

    fn element(
        &mut self,
        collection: &'a Term,
        is_iterator: bool,
        scope: &TermScope<'a>,
        query: &TraceQuery,
    ) {
        let part = match query.part.split_first() {
            Some((step, _)) if is_iterator && step.key() != Some("value") => return,
            Some((_, rest)) if is_iterator => rest,
            _ => &query.part,
        };
        let element = TraceQuery { part: part.to_vec(), ..query.with_marks(EphemeralMarks::None) };
        self.walk(collection, scope, &element.of_part(&[TraversalStep::Index(None)]));
    }

    fn variable(&mut self, name: &str, scope: &TermScope<'a>, query: &TraceQuery) {
        let declared = scope.module.block("variable", &[name]);
        let Some(call) = &scope.caller else {
            return self.add_route(SourceKind::Variable, format!("var.{name}"), declared, scope, query);
        };
        if let Some(argument) = call.declared.block.body.field(name)
            && let Some(onward) = through(query, scope, "var", name, call.declared.key_of(argument))
        {
            self.walk(argument, call, &onward.with_marks(EphemeralMarks::None));
        }
    }

    fn outputs(&mut self, name: &str, scope: &TermScope<'a>, query: &TraceQuery) {
        let Some(call) = scope.module.block("module", &[name]) else { return };
        let Some(child) = scope
            .module
            .child(call.block)
            .filter(|child| !self.only_ephemeral || child.mentions("ephemeral"))
        else {
            return;
        };
        let part = query.part.get(usize::from(call.block.is_repeated())..).unwrap_or_default();
        let wanted = part.first().and_then(TraversalStep::key);
        let picked = match wanted {
            Some(_) => TraceQuery { part: part[1..].to_vec(), ..query.clone() },
            None => query.of_whole(Flow::Mixed).with_marks(EphemeralMarks::None),
        };
        let outputs = child.blocks_with("output", wanted.unwrap_or("output"));
        for output in outputs.filter(|output| wanted.is_none_or(|wanted| output.block.label(0) == wanted)) {
            let (root, inside) = (format!("module.{name}"), scope.beside(call).inside(child, output));
            let Some(onward) = through(&picked, scope, &root, output.block.label(0), output.header()) else {
                continue;
            };
            // A repeated module may have no instances.
            if output.block.sets_flag("ephemeral") && !call.block.is_repeated() {
                self.add_route(
                    SourceKind::Marker,
                    format!("{root}.{}", output.block.label(0)),
                    None,
                    scope,
                    &onward,
                );
            }
            if let Some(value) = output.block.body.field("value") {
                self.walk(value, &inside, &onward.with_marks(EphemeralMarks::None));
            }
        }
    }

    fn resource(
        &mut self,
        keyword: &str,
        [type_name, name]: [&str; 2],
        scope: &TermScope<'a>,
        query: &TraceQuery,
    ) {
        let origin = if keyword == "ephemeral" {
            SourceKind::Ephemeral(type_name.to_owned())
        } else {
            let names = query.part.iter().filter_map(|step| {
                if let TraversalStep::Name(name) = step { Some(name.clone()) } else { None }
            });
            SourceKind::Stored { type_name: type_name.to_owned(), attributes: names.collect() }
        };
        let root = if keyword == "resource" { String::new() } else { format!("{keyword}.") };
        let declared = if self.only_ephemeral && keyword != "ephemeral" {
            None
        } else {
            scope.module.block(keyword, &[type_name, name])
        };
        // Terraform may know that a repeated block has no instances.
        let marks = if declared.is_some_and(|found| found.block.is_repeated()) {
            EphemeralMarks::None
        } else {
            EphemeralMarks::All
        };
        self.add_route(
            origin,
            format!("{}{root}{type_name}.{name}", scope.prefix()),
            declared,
            scope,
            &query.with_marks(marks),
        );
    }
}

/// Returns the query with one more step on its trail. Returns `None` if the trail has that step already, which is a
/// cycle.
fn through(
    query: &TraceQuery,
    scope: &TermScope,
    root: &str,
    name: &str,
    place: FileSpan,
) -> Option<TraceQuery> {
    let address = format!("{}{root}.{name}", scope.prefix());
    query
        .via
        .addresses()
        .all(|passed| passed != address)
        .then(|| TraceQuery { via: query.via.then(TrailStep { address, place }), ..query.clone() })
}
