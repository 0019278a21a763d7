//! What a name stands for: a local, a variable, an element, a module's output or a resource.

use super::route::SourceKind;
use super::trace::{Inquiry, Marks, TermScope, Tracer};
use super::trail::TrailStep;
use crate::source::FileSpan;
use crate::syntax::hcl::{Flow, Step, Term};

impl<'a> Tracer<'a> {
    /// The inquiry's part starts after `root`.
    pub(super) fn reference(&mut self, root: &str, scope: &TermScope<'a>, inquiry: &Inquiry) {
        if let Some(bound) = scope.bound.iter().rfind(|bound| bound.name == root) {
            if let Some((collection, outer)) = &bound.collection {
                self.element(collection, bound.is_iterator, outer, inquiry);
            }
            return;
        }
        let name = |index: usize| inquiry.part.get(index).and_then(Step::key);
        let after = |count: usize| Inquiry { part: inquiry.part[count..].to_vec(), ..inquiry.clone() };
        match (root, name(0), name(1)) {
            ("each", ..) => {
                if let Some(collection) = scope.declared.block.body.field("for_each") {
                    self.element(collection, true, &scope.beside(scope.declared), inquiry);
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
                self.arrive(SourceKind::Marker, "terraform.applying".to_owned(), None, scope, inquiry)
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

    fn element(&mut self, collection: &'a Term, is_iterator: bool, scope: &TermScope<'a>, inquiry: &Inquiry) {
        let part = match inquiry.part.split_first() {
            Some((step, _)) if is_iterator && step.key() != Some("value") => return,
            Some((_, rest)) if is_iterator => rest,
            _ => &inquiry.part,
        };
        let element = Inquiry { part: part.to_vec(), ..inquiry.with_marks(Marks::None) };
        self.walk(collection, scope, &element.of_part(&[Step::Index(None)]));
    }

    fn variable(&mut self, name: &str, scope: &TermScope<'a>, inquiry: &Inquiry) {
        let declared = scope.module.block("variable", &[name]);
        let Some(call) = &scope.caller else {
            return self.arrive(SourceKind::Variable, format!("var.{name}"), declared, scope, inquiry);
        };
        if let Some(argument) = call.declared.block.body.field(name)
            && let Some(onward) = through(inquiry, scope, "var", name, call.declared.key_of(argument))
        {
            self.walk(argument, call, &onward.with_marks(Marks::None));
        }
    }

    fn outputs(&mut self, name: &str, scope: &TermScope<'a>, inquiry: &Inquiry) {
        let Some(call) = scope.module.block("module", &[name]) else { return };
        let Some(child) =
            scope.module.child(call.block).filter(|child| !self.only_marked || child.mentions("ephemeral"))
        else {
            return;
        };
        let part = inquiry.part.get(usize::from(call.block.is_repeated())..).unwrap_or_default();
        let wanted = part.first().and_then(Step::key);
        let picked = match wanted {
            Some(_) => Inquiry { part: part[1..].to_vec(), ..inquiry.clone() },
            None => inquiry.of_whole(Flow::Mixed).with_marks(Marks::None),
        };
        let outputs = child.blocks_with("output", wanted.unwrap_or("output"));
        for output in outputs.filter(|output| wanted.is_none_or(|wanted| output.block.label(0) == wanted)) {
            let (root, inside) = (format!("module.{name}"), scope.beside(call).inside(child, output));
            let Some(onward) = through(&picked, scope, &root, output.block.label(0), output.header()) else {
                continue;
            };
            // The keys of a repeated module may be none.
            if output.block.says("ephemeral") && !call.block.is_repeated() {
                self.arrive(
                    SourceKind::Marker,
                    format!("{root}.{}", output.block.label(0)),
                    None,
                    scope,
                    &onward,
                );
            }
            if let Some(value) = output.block.body.field("value") {
                self.walk(value, &inside, &onward.with_marks(Marks::None));
            }
        }
    }

    fn resource(
        &mut self,
        keyword: &str,
        [type_name, name]: [&str; 2],
        scope: &TermScope<'a>,
        inquiry: &Inquiry,
    ) {
        let origin = if keyword == "ephemeral" {
            SourceKind::Ephemeral(type_name.to_owned())
        } else {
            let names = inquiry
                .part
                .iter()
                .filter_map(|step| if let Step::Name(name) = step { Some(name.clone()) } else { None });
            SourceKind::Stored { type_name: type_name.to_owned(), attributes: names.collect() }
        };
        let root = if keyword == "resource" { String::new() } else { format!("{keyword}.") };
        let declared = if self.only_marked && keyword != "ephemeral" {
            None
        } else {
            scope.module.block(keyword, &[type_name, name])
        };
        // Terraform may know a repeated one to have no instances.
        let marks =
            if declared.is_some_and(|found| found.block.is_repeated()) { Marks::None } else { Marks::All };
        self.arrive(
            origin,
            format!("{}{root}{type_name}.{name}", scope.prefix()),
            declared,
            scope,
            &inquiry.with_marks(marks),
        );
    }
}

/// `None` where the route has passed there before, which is a cycle.
fn through(inquiry: &Inquiry, scope: &TermScope, root: &str, name: &str, place: FileSpan) -> Option<Inquiry> {
    let address = format!("{}{root}.{name}", scope.prefix());
    inquiry
        .via
        .addresses()
        .all(|passed| passed != address)
        .then(|| Inquiry { via: inquiry.via.then(TrailStep { address, place }), ..inquiry.clone() })
}
