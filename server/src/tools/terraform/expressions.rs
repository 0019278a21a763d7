//! This file finds what the references in an expression stand for, within one module.

use std::collections::{HashSet, VecDeque};

use super::whole_module::{FileBlock, WholeModule};
use crate::syntax::hcl::{Term, TermKind, Word};
use crate::text::Span;

/// Returns the address that a reference starts with, such as `var.a` or `data.aws_ami.a`.
pub fn address_of(path: &[Word]) -> String {
    let length = if matches!(&*path[0].text, "data" | "ephemeral") { 3 } else { 2 };
    path.iter().take(length).map(|word| &*word.text).collect::<Vec<_>>().join(".")
}

/// Returns whether an address is that of a managed resource, or of a module that may hold one.
pub fn is_managed(address: &str) -> bool {
    address.split('.').next().is_some_and(|root| root.contains('_') || root == "module")
}

/// An expression that names an address.
pub struct ReferenceSite<'a> {
    pub declared: FileBlock<'a>,
    pub span: Span,
    pub path: &'a [Word],
}

pub fn references<'a>(module: &'a WholeModule, address: &str) -> Vec<ReferenceSite<'a>> {
    let mut found = Vec::new();
    let mut blocks = module.blocks_naming(address);
    blocks.dedup_by_key(|(found, _)| std::ptr::from_ref(found.block));
    for (declared, _) in blocks {
        declared.block.body.visit(&mut |term| {
            if let TermKind::Reference(path) = &term.kind
                && address_of(path) == address
            {
                found.push(ReferenceSite { declared, span: term.span, path });
            }
        });
    }
    found
}

/// Returns the part of a local that `path` reads. If that part is not written out, returns the innermost part around it
/// that is.
pub fn local_part<'a>(module: &'a WholeModule, path: &[Word]) -> Option<(FileBlock<'a>, &'a Term)> {
    let [root, name, keys @ ..] = path else { return None };
    let (declared, mut term) = module.local(&name.text).filter(|_| root.text == "local")?;
    for key in keys {
        let Some(inner) = term.field(&key.text) else { break };
        term = inner;
    }
    Some((declared, term))
}

/// Follows `term` through the locals that only name another expression.
pub fn through_locals<'a>(
    module: &'a WholeModule,
    mut declared: FileBlock<'a>,
    mut term: &'a Term,
) -> (FileBlock<'a>, &'a Term) {
    const MOST_LOCALS: usize = 16;
    for _ in 0..MOST_LOCALS {
        let TermKind::Reference(path) = &term.kind else { break };
        let Some(part) = local_part(module, path) else { break };
        (declared, term) = part;
    }
    (declared, term)
}

/// Returns the address of every block and local that Terraform evaluates before `term`, the nearest first.
pub fn dependencies<'a>(module: &'a WholeModule, term: &'a Term) -> impl Iterator<Item = String> {
    addresses_reached(module, term, |_| true)
}

/// Tells whether Terraform evaluates the block `earlier` before the block `later`.
pub fn comes_after(module: &WholeModule, later: FileBlock, earlier: FileBlock) -> bool {
    let wanted = earlier.block.address();
    dependencies(module, &later.block.body).any(|address| address == wanted)
}

/// Returns the resources and the module calls that `term` uses itself, or through locals and data sources, in order.
pub fn direct_dependencies(module: &WholeModule, term: &Term) -> Vec<String> {
    let reached = addresses_reached(module, term, |address| !is_managed(address));
    let mut managed: Vec<_> = reached.filter(|address| is_managed(address)).collect();
    managed.sort();
    managed
}

fn addresses_reached<'a>(
    module: &'a WholeModule,
    term: &'a Term,
    is_followed: fn(&str) -> bool,
) -> impl Iterator<Item = String> {
    let (mut seen, mut pending) = (HashSet::new(), VecDeque::from([term]));
    let next_addresses = move || {
        let mut found = Vec::new();
        pending.pop_front()?.visit(&mut |inner| {
            if let TermKind::Reference(path) = &inner.kind
                && let address = address_of(path)
                && seen.insert(address.clone())
            {
                pending.extend(is_followed(&address).then(|| definition(module, path)).flatten());
                found.push(address);
            }
        });
        Some(found)
    };
    std::iter::from_fn(next_addresses).flatten()
}

fn definition<'a>(module: &'a WholeModule, path: &[Word]) -> Option<&'a Term> {
    let names: Vec<_> = path.iter().map(|word| &*word.text).collect();
    let found = match names[..] {
        ["local", name, ..] => return Some(module.local(name)?.1),
        ["module", name, ..] => module.block("module", &[name]),
        [keyword @ ("data" | "ephemeral"), type_name, name, ..] => module.block(keyword, &[type_name, name]),
        [type_name, name, ..] if type_name.contains('_') => module.block("resource", &[type_name, name]),
        _ => None,
    };
    Some(&found?.block.body)
}
