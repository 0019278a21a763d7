//! This file says what Terraform's functions do with the parts of their arguments, and when their results are
//! ephemeral.

use super::trace::{EphemeralMarks, TermScope, TraceQuery, Tracer};
use crate::syntax::hcl::{Flow, Term, TraversalStep};

/// The result of these functions is ephemeral if anything in any argument is.
const KEEP_EPHEMERAL: [&str; 24] = [
    "base64decode",
    "base64encode",
    "base64sha256",
    "bcrypt",
    "chomp",
    "format",
    "join",
    "jsondecode",
    "jsonencode",
    "lower",
    "md5",
    "replace",
    "sha1",
    "sha256",
    "sha512",
    "split",
    "substr",
    "tonumber",
    "tostring",
    "trimspace",
    "upper",
    "urlencode",
    "yamldecode",
    "yamlencode",
];

impl<'a> Tracer<'a> {
    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &'a [Term],
        flow: Flow,
        scope: &TermScope<'a>,
        query: &TraceQuery,
    ) {
        let uncertain = query.with_marks(EphemeralMarks::None);
        match (name, arguments) {
            _ if KEEP_EPHEMERAL.contains(&name) => {
                let marks = if query.marks == EphemeralMarks::None {
                    EphemeralMarks::None
                } else {
                    EphemeralMarks::All
                };
                self.each(arguments, scope, &TraceQuery { marks, ..query.of_whole(flow) });
            }
            ("sensitive" | "nonsensitive", _) => self.each(arguments, scope, query),
            ("ephemeralasnull", _) => {
                self.each(arguments, scope, &TraceQuery { drops_ephemeral: true, ..uncertain })
            }
            ("coalesce", _) => self.each(arguments, scope, &query.with_marks(EphemeralMarks::Outermost)),
            ("try" | "tolist" | "tomap", _) => self.each(arguments, scope, &uncertain),
            ("length", _) => {
                self.each(arguments, scope, &query.of_whole(Flow::None).with_marks(EphemeralMarks::Outermost))
            }
            // A set is ephemeral if any of its members is.
            ("toset", _) if query.part.is_empty() && query.marks != EphemeralMarks::None => {
                self.each(arguments, scope, &TraceQuery { marks: EphemeralMarks::All, ..query.clone() })
            }
            ("lookup" | "element" | "one", [collection, others @ ..]) => {
                let key = others.first().and_then(Term::text).map(str::to_owned);
                let picked = if key.is_some() { query } else { &uncertain };
                self.walk(collection, scope, &picked.of_part(&[TraversalStep::Index(key)]));
                let (keys, defaults) = others.split_at(others.len().min(1));
                self.each(keys, scope, &uncertain.of_whole(Flow::None));
                self.each(defaults, scope, &uncertain);
            }
            ("merge", _) => self.merge(arguments, scope, query),
            ("keys", _) => self.each(arguments, scope, &uncertain.of_whole(Flow::None)),
            _ => self.opaque(arguments, flow, scope, query),
        }
    }

    /// Follows a call of `merge`. A later argument may replace an entry of an earlier argument.
    fn merge(&mut self, maps: &'a [Term], scope: &TermScope<'a>, query: &TraceQuery) {
        let mixed = query.of_whole(Flow::Mixed);
        let query = if query.part.is_empty() && maps.len() > 1 { &mixed } else { query };
        for (index, map) in maps.iter().rev().enumerate() {
            self.walk(
                map,
                scope,
                &query.with_marks(if index == 0 { EphemeralMarks::All } else { EphemeralMarks::None }),
            );
            if query.part.first().and_then(TraversalStep::key).is_some_and(|key| map.field(key).is_some()) {
                return;
            }
        }
    }
}
