//! A write-only value is sent only when its version changes, so it may hold nothing but the secret and fixed text.

use crate::limits;
use crate::syntax::hcl::{Derivation, Field, Term, TermKind, Word};
use crate::tools::terraform::expressions::{address_of, local_part, through_locals};
use crate::tools::terraform::flow::Sink;
use crate::tools::terraform::secret_names::{has_secret_word, is_plain_name};
use crate::tools::terraform::stores::is_store;
use crate::tools::terraform::uses::ModuleUses;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

/// Fails if the attribute has an input other than `secrets`, since a change of that input would no longer be sent.
pub fn has_no_other_input(sink: &Sink, secrets: &[&str], module: &WholeModule) -> Result<(), String> {
    let mut search = InputSearch { sink, secrets, module, locals_left: limits::NESTING };
    match search.holds_a_secret(sink.value) {
        Ok(_) => Ok(()),
        Err(input) => {
            Err(format!("`{}` would no longer be updated after a change to {input}", sink.address()))
        }
    }
}

/// A store also holds settings, so a variable that goes only to stores must show that it is a secret.
pub fn is_plainly_a_secret(variable: FileBlock, writers: &[FileBlock]) -> Result<(), String> {
    let block = variable.block;
    let has_secret_part =
        block.body.field("type").is_some_and(|term| has_secret_word(variable.text_of(term)));
    let is_secret = block.sets_flag("sensitive")
        || block.sets_flag("ephemeral")
        || has_secret_word(block.label(0))
        || has_secret_part
        || writers.iter().any(|writer| !is_store(writer.block.label(0)));
    if is_secret {
        return Ok(());
    }
    Err(format!(
        "`{}` may be a setting, whose changes would no longer be sent. If it is a secret, give it `sensitive = true`",
        block.address()
    ))
}

struct InputSearch<'a> {
    sink: &'a Sink<'a>,
    secrets: &'a [&'a str],
    module: &'a WholeModule,
    locals_left: usize,
}

impl InputSearch<'_> {
    /// Returns whether `term` holds one of the secrets. Fails with the name of the first other input.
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
                TermKind::Derived { form: Derivation::Call(name), parts, .. }
                    if matches!(&**name, "jsonencode" | "yamlencode") =>
                {
                    parts.iter().try_for_each(|part| self.encodes_only_secrets(part))?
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
            return self.has_no_other_part(path).map(|()| true);
        }
        if self.names_the_instance(&address) {
            return Ok(false);
        }
        let input = format!("`{whole}`");
        self.locals_left = self.locals_left.checked_sub(1).ok_or(&input)?;
        let (declared, part) = local_part(self.module, path).ok_or(&input)?;
        let holds_one = self.holds_a_secret(part)?;
        // If a shared local's fixed parts changed, the other blocks would be updated and this attribute would not.
        let has_fixed_parts = !holds_one || part.fields().len() > 1;
        if has_fixed_parts && (ModuleUses { module: self.module, file: declared.file }).is_shared(&address) {
            return Err(input);
        }
        Ok(holds_one)
    }

    /// Fails if a whole variable is encoded and its name does not say that it is a secret. Such a variable has several
    /// parts, whatever type it declares.
    fn encodes_only_secrets(&self, term: &Term) -> Result<(), String> {
        match &through_locals(self.module, self.sink.declared, term).1.kind {
            TermKind::Reference(path)
                if path[0].text == "var" && !has_secret_word(&path[path.len() - 1].text) =>
            {
                self.has_no_other_part(path)?;
                Err(format!("the parts of `{}` that are not secret", address_of(path)))
            }
            _ => Ok(()),
        }
    }

    /// Fails if a variable holds a secret among other values, and the reference may take one of the other values.
    fn has_no_other_part(&self, path: &[Word]) -> Result<(), String> {
        let [root, name, keys @ ..] = path else { return Ok(()) };
        let variable = self.module.block("variable", &[&name.text]).filter(|_| root.text == "var");
        let Some(variable) = variable else { return Ok(()) };
        let whole = path.iter().map(|word| &*word.text).collect::<Vec<_>>().join(".");
        let is_in_a_store = is_store(self.sink.declared.block.label(0));
        let last = &keys.last().unwrap_or(name).text;
        if !keys.is_empty() && is_in_a_store && (is_plain_name(last) || !has_secret_word(last)) {
            return Err(format!("`{whole}`"));
        }
        let Some(declared_type) = variable.block.body.field("type") else { return Ok(()) };
        let part = keys.iter().try_fold(declared_type, |outer, key| {
            attributes_of(outer)
                .into_iter()
                .find(|field| field.key.text == key.text)
                .map(|field| &field.value)
        });
        let attributes = part.map(attributes_of).unwrap_or_default();
        if let Some(other) = attributes
            .iter()
            .find(|field| is_plain_name(&field.key.text) || !has_secret_word(&field.key.text))
        {
            return Err(format!("`{whole}.{}`", other.key.text));
        }
        Ok(())
    }

    /// Returns whether the address stands for something that never changes for one instance of the resource.
    fn names_the_instance(&self, address: &str) -> bool {
        let over = self.sink.declared.block.body.field("for_each").map(|term| &term.kind);
        let is_set =
            matches!(over, Some(TermKind::Derived { form: Derivation::Call(name), .. }) if name == "toset");
        matches!(address, "each.key" | "count.index" | "terraform.workspace")
            || (address == "each.value" && is_set)
    }
}

/// Returns the attributes of each object in a type constraint.
fn attributes_of(constraint: &Term) -> Vec<&Field> {
    let mut attributes = Vec::new();
    constraint.visit(&mut |inner| attributes.extend(inner.fields()));
    attributes
}

fn reads_the_outside(function: &str) -> bool {
    function.starts_with("file")
        || matches!(function, "templatefile" | "timestamp" | "plantimestamp" | "uuid")
}
