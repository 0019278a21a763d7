//! A route's summary says in words where the value of a write-only attribute comes from, and where it is kept.

use super::flow::{Route, Sink, SinkKind, SourceKind, Tracer};
use super::reader::module_of;
use crate::analysis::Document;
use crate::syntax::hcl::Flow;
use crate::text::{Span, markdown};

pub fn of(document: &Document, key: Span) -> Option<String> {
    const MOST_ROUTES: usize = 8;
    let module = module_of(document)?;
    let mut sinks = module.own_blocks().filter(|found| found.block.span.covers(key)).flat_map(Sink::all_in);
    let sink =
        sinks.find(|sink| sink.field.key.span == key && matches!(sink.kind, SinkKind::WriteOnly(_)))?;
    let mut rows = Vec::new();
    for route in Tracer::new(module).routes(&sink) {
        let Some(kept) = kept(&route) else { continue };
        let source = if route.origin == SourceKind::Literal {
            "a literal".to_owned()
        } else {
            markdown::code(&route.address)
        };
        let steps = std::iter::once(source).chain(route.via.addresses().map(markdown::code));
        let row = [steps.collect::<Vec<_>>().join(" → "), kept.to_owned()];
        if !rows.contains(&row) && rows.len() < MOST_ROUTES {
            rows.push(row);
        }
    }
    (!rows.is_empty()).then(|| markdown::table(["Comes from", "Is kept"], &rows))
}

/// Says where a route's value is kept. Returns `None` if that is not known, or the value is not the secret.
fn kept(route: &Route) -> Option<&'static str> {
    match route.origin {
        _ if route.is_in_state() => Some("**in the state**"),
        SourceKind::Literal if route.is_in_plan() => Some("**in the source**, and so in a saved plan"),
        _ if route.is_in_plan() => Some("**in a saved plan**"),
        _ if route.carries == Flow::None => None,
        _ if route.is_generated_each_run() => Some("nowhere: it is made anew on each run"),
        SourceKind::Ephemeral(_) => Some("nowhere"),
        _ => route.is_ephemeral_variable().then_some("nowhere"),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::db_instance;

    #[test]
    fn the_hover_shows_the_route_and_where_the_value_is_kept() {
        let others = "locals {\n  a = random_password.a.result\n  b = local.a\n}\nvariable \"plain\" {}\nvariable \"safe\" { ephemeral = true }";
        for (value, row) in [
            ("local.b", "| `random_password.a` → `local.a` → `local.b` | **in the state**"),
            ("var.plain", "**in a saved plan**"),
            ("\"hunter2\"", "| a literal  | **in the source**"),
            ("var.safe", "| `var.safe` | nowhere"),
            ("ephemeral.random_password.a.result", "made anew on each run"),
        ] {
            let fixture = db_instance(&format!("pass‸word_wo = {value}")).beside("b.tf", others);
            fixture.hover_says(row);
            assert!(!fixture.hover().contains("hunter2"));
        }
    }
}
