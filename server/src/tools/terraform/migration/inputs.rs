//! A write-only value is sent only when its version changes, so it may hold nothing but the secret and fixed text.

use crate::limits;
use crate::syntax::hcl::{Derivation, Term, TermKind, Word};
use crate::tools::terraform::expressions::{address_of, local_part};
use crate::tools::terraform::flow::Sink;
use crate::tools::terraform::uses::Uses;
use crate::tools::terraform::whole_module::WholeModule;

/// Fails with an input other than `secrets` that the attribute would stop following.
pub fn has_no_other_input(sink: &Sink, secrets: &[&str], module: &WholeModule) -> Result<(), String> {
    let mut search = InputSearch { sink, secrets, module, locals_left: limits::NESTING };
    match search.holds_a_secret(sink.value) {
        Ok(_) => Ok(()),
        Err(input) => Err(format!("`{}` would stop following {input}", sink.address())),
    }
}

struct InputSearch<'a> {
    sink: &'a Sink<'a>,
    secrets: &'a [&'a str],
    module: &'a WholeModule,
    locals_left: usize,
}

impl InputSearch<'_> {
    /// Fails with the name of the first other input.
    fn holds_a_secret(&mut self, term: &Term) -> Result<bool, String> {
        let mut terms = Vec::new();
        term.visit(&mut |inner| terms.push(inner));
        let (mut bound, mut holds_one) = (Vec::new(), false);
        for inner in terms {
            match &inner.kind {
                TermKind::Derived { form: Derivation::Loop(names), .. } => bound.extend(names),
                TermKind::Derived { form: Derivation::Call(name), .. } if reads_the_outside(name) => {
                    return Err(format!("the result of `{name}`"));
                }
                TermKind::Object { fields, .. }
                    if fields.iter().any(|field| field.key.text.contains(['(', '{'])) =>
                {
                    return Err("a computed key".to_owned());
                }
                TermKind::Reference(path) if !bound.contains(&&path[0].text) => {
                    holds_one |= self.is_a_secret(path)?
                }
                _ => {}
            }
        }
        Ok(holds_one)
    }

    fn is_a_secret(&mut self, path: &[Word]) -> Result<bool, String> {
        let address = address_of(path);
        let whole = path.iter().map(|word| &*word.text).collect::<Vec<_>>().join(".");
        if self.secrets.contains(&&*address) || self.secrets.contains(&&*whole) {
            return Ok(true);
        }
        if self.names_the_instance(&address) {
            return Ok(false);
        }
        let input = format!("`{whole}`");
        self.locals_left = self.locals_left.checked_sub(1).ok_or(&input)?;
        let (declared, part) = local_part(self.module, path).ok_or(&input)?;
        let holds_one = self.holds_a_secret(part)?;
        // Other blocks would go on following the fixed parts of a local that they share.
        let has_fixed_parts = !holds_one || part.fields().len() > 1;
        if has_fixed_parts && (Uses { module: self.module, file: declared.file }).is_shared(&address) {
            return Err(input);
        }
        Ok(holds_one)
    }

    /// Whether the address stands for something that never changes for one instance of the resource.
    fn names_the_instance(&self, address: &str) -> bool {
        let over = self.sink.declared.block.body.field("for_each").map(|term| &term.kind);
        let is_set =
            matches!(over, Some(TermKind::Derived { form: Derivation::Call(name), .. }) if name == "toset");
        matches!(address, "each.key" | "count.index" | "terraform.workspace")
            || (address == "each.value" && is_set)
    }
}

fn reads_the_outside(function: &str) -> bool {
    function.starts_with("file")
        || matches!(function, "templatefile" | "timestamp" | "plantimestamp" | "uuid")
}
