//! What Terraform's functions do with the parts of their arguments, and with their marks.

use super::trace::{Inquiry, Marks, TermScope, Tracer};
use crate::syntax::hcl::{Flow, Step, Term};

/// Their result is ephemeral if anything in any argument is.
const MARK_THEIR_RESULT: [&str; 24] = [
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
        inquiry: &Inquiry,
    ) {
        let uncertain = inquiry.with_marks(Marks::None);
        match (name, arguments) {
            _ if MARK_THEIR_RESULT.contains(&name) => {
                let marks = if inquiry.marks == Marks::None { Marks::None } else { Marks::All };
                self.each(arguments, scope, &Inquiry { marks, ..inquiry.of_whole(flow) });
            }
            ("sensitive" | "nonsensitive", _) => self.each(arguments, scope, inquiry),
            ("ephemeralasnull", _) => {
                self.each(arguments, scope, &Inquiry { drops_ephemeral: true, ..uncertain })
            }
            ("coalesce", _) => self.each(arguments, scope, &inquiry.with_marks(Marks::Outermost)),
            ("try" | "tolist" | "tomap", _) => self.each(arguments, scope, &uncertain),
            ("length", _) => {
                self.each(arguments, scope, &inquiry.of_whole(Flow::None).with_marks(Marks::Outermost))
            }
            // A set has the marks of its members.
            ("toset", _) if inquiry.part.is_empty() && inquiry.marks != Marks::None => {
                self.each(arguments, scope, &Inquiry { marks: Marks::All, ..inquiry.clone() })
            }
            ("lookup" | "element" | "one", [collection, others @ ..]) => {
                let key = others.first().and_then(Term::text).map(str::to_owned);
                let picked = if key.is_some() { inquiry } else { &uncertain };
                self.walk(collection, scope, &picked.of_part(&[Step::Index(key)]));
                let (keys, defaults) = others.split_at(others.len().min(1));
                self.each(keys, scope, &uncertain.of_whole(Flow::None));
                self.each(defaults, scope, &uncertain);
            }
            ("merge", _) => self.merge(arguments, scope, inquiry),
            ("keys", _) => self.each(arguments, scope, &uncertain.of_whole(Flow::None)),
            _ => self.opaque(arguments, flow, scope, inquiry),
        }
    }

    /// Any argument but the last may have an entry replaced.
    fn merge(&mut self, maps: &'a [Term], scope: &TermScope<'a>, inquiry: &Inquiry) {
        let mixed = inquiry.of_whole(Flow::Mixed);
        let inquiry = if inquiry.part.is_empty() && maps.len() > 1 { &mixed } else { inquiry };
        for (index, map) in maps.iter().rev().enumerate() {
            self.walk(map, scope, &inquiry.with_marks(if index == 0 { Marks::All } else { Marks::None }));
            if inquiry.part.first().and_then(Step::key).is_some_and(|key| map.field(key).is_some()) {
                return;
            }
        }
    }
}
