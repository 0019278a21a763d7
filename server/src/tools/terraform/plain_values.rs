//! The values that are plainly no secret, such as a URL or a host name, even where a secret store holds them.

use super::expressions::through_locals;
use super::flow::Sink;
use super::secret_names::{is_plain_name, is_secret_name};
use super::stores::is_store;
use super::whole_module::{FileBlock, WholeModule};
use crate::limits;
use crate::syntax::hcl::{Derivation, Term, TermKind, TraversalStep};

/// Returns whether `sink` belongs to a secret store and is given only plain values. Any other write-only attribute is a
/// secret by its purpose.
pub fn holds_no_secret(sink: &Sink, module: &WholeModule) -> bool {
    is_store(sink.declared.block.label(0)) && is_plain(module, sink.declared, sink.value)
}

pub fn is_plain(module: &WholeModule, declared: FileBlock, term: &Term) -> bool {
    PlainValueCheck { module, steps_left: limits::NESTING }.is_plain(declared, term, false)
}

struct PlainValueCheck<'a> {
    module: &'a WholeModule,
    /// This limit ends a cycle of locals.
    steps_left: usize,
}

impl<'a> PlainValueCheck<'a> {
    /// Returns whether `term` is plainly no secret. `is_presumed` holds under a key such as `host`, or inside a URL.
    /// There a value counts as plain unless it shows a sign of a secret.
    fn is_plain(&mut self, declared: FileBlock<'a>, term: &'a Term, is_presumed: bool) -> bool {
        let Some(steps_left) = self.steps_left.checked_sub(1) else { return false };
        self.steps_left = steps_left;
        let (declared, term) = through_locals(self.module, declared, term);
        let written = declared.text_of(term);
        if has_credentials(written) {
            return false;
        }
        let is_presumed = is_presumed || is_url(written);
        let mut all = |terms: &'a [Term]| terms.iter().all(|term| self.is_plain(declared, term, is_presumed));
        match &term.kind {
            TermKind::Null | TermKind::Bool(_) => true,
            TermKind::Number(_) | TermKind::Text(_) => is_presumed,
            TermKind::List(terms) | TermKind::Choice { arms: terms, .. } => all(terms),
            TermKind::Object { fields, .. } => fields.iter().all(|field| {
                !is_secret_name(&field.key.text)
                    && self.is_plain(declared, &field.value, is_plain_name(&field.key.text))
            }),
            TermKind::Reference(path) => {
                let names: Vec<_> = path.iter().map(|word| &*word.text).collect();
                let variable =
                    (names[0] == "var").then(|| self.module.block("variable", names.get(1..2)?)).flatten();
                let is_declared_secret = variable.is_some_and(|found| {
                    found.block.sets_flag("sensitive") || found.block.sets_flag("ephemeral")
                });
                let is_generated = names[0] == "ephemeral" || names[0] == "random_password";
                let last = names[names.len() - 1];
                !is_declared_secret
                    && !is_generated
                    && !is_secret_name(last)
                    && (is_presumed || is_plain_name(last))
            }
            TermKind::Derived { form: Derivation::Call(name), .. } if name == "sensitive" => false,
            TermKind::Derived { parts, form: Derivation::Steps(steps), .. } => {
                let last = steps.iter().rev().find_map(TraversalStep::key).unwrap_or_default();
                !is_secret_name(last)
                    && self.is_plain(declared, &parts[0], is_presumed || is_plain_name(last))
            }
            TermKind::Derived { parts, .. } => (is_presumed || !parts.is_empty()) && all(parts),
        }
    }
}

fn is_url(written: &str) -> bool {
    let scheme = written.strip_prefix('"').and_then(|text| text.split_once("://")).map(|(scheme, _)| scheme);
    scheme.is_some_and(|scheme| scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+:".contains(c)))
}

/// Returns whether a URL has a password before its host, or a query, which may hold a token.
fn has_credentials(written: &str) -> bool {
    let rest = written.split_once("://").filter(|_| is_url(written)).map_or("", |(_, rest)| rest);
    rest.contains('?') || rest.split_once('@').is_some_and(|(user, _)| user.contains(':'))
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, resource};

    const DECLARED: &str = "variable \"db_host\" {}\nvariable \"x\" {}\nvariable \"hidden_url\" { sensitive = true }\nlocals { site = \"https://example.com\" }\nresource \"aws_db_instance\" \"db\" {}";

    fn stored(key: &str, value: &str) -> Fixture {
        resource("aws_secretsmanager_secret_version", &format!("{key} = {value}")).beside("b.tf", DECLARED)
    }

    #[test]
    fn no_hint_or_warning_on_a_plain_value() {
        for value in [
            "\"https://example.com/a\"",
            "\"postgres://${var.x}/app\"",
            "\"jdbc:postgresql://app@${aws_db_instance.db.address}:${aws_db_instance.db.port}\"",
            "local.site",
            "var.db_host",
            "var.admin_login",
            "var.environment",
            "aws_db_instance.db.endpoint",
            "aws_db_instance.db[0].arn",
            "jsonencode({ DB_HOST = var.x, port = 5432, username = \"app\", tls = true })",
        ] {
            stored("secret_string", value).is_clean();
            stored("secret_string_wo_version = 1\nsecret_string_wo", value).is_clean();
        }
    }

    #[test]
    fn any_sign_of_a_secret_counts() {
        for value in [
            "\"postgres://app:hunter2@db/app\"",
            "\"https://example.com/?key=${var.x}\"",
            "\"https://example.com/${var.token}\"",
            "var.hidden_url",
            "var.x",
            "jsonencode({ host = var.db_host, password = \"a\" })",
            "jsonencode({ url = random_password.a.result })",
        ] {
            stored("«secret_string»", value).finds("write-only-available");
        }
        resource("aws_db_instance", "«password» = var.db_host").finds("write-only-available");
    }
}
