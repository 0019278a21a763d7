//! Raising a module's lower bounds to the releases that a migration needs.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::edits::ModuleEdits;
use crate::model::{Version, VersionRange};
use crate::syntax::hcl::Term;
use crate::tools::terraform::facts::TERRAFORM_SINCE;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};
use crate::tools::terraform::write_only::provider_name;

/// The oldest release of each provider that a migration works with, by the provider's name.
#[derive(Default)]
pub struct Bounds(BTreeMap<String, Version>);

impl Bounds {
    /// Notes that the provider of a block must be at `release` or later.
    pub fn need(&mut self, declared: FileBlock, release: Option<Version>) {
        let Some(release) = release else { return };
        let least = self.0.entry(provider_of_block(declared).to_owned()).or_default();
        *least = release.max(*least);
    }

    pub fn raise<'a>(&self, module: &'a WholeModule, edits: &mut ModuleEdits<'a>) -> Result<(), String> {
        if self.0.is_empty() {
            return Ok(());
        }
        self.suits_called_modules(module, &mut HashSet::new())?;
        let versions = settings(module, "required_version");
        let lists = settings(module, "required_providers");
        let mut missing = Vec::new();
        match versions.first() {
            None => missing.push(format!("required_version = {}", at_least(TERRAFORM_SINCE))),
            Some(_) if versions.iter().any(|(_, term)| starts_from(term, TERRAFORM_SINCE)) => {}
            Some(&(declared, term)) => raise_constraint(declared, term, TERRAFORM_SINCE, edits)?,
        }
        let mut entries = Vec::new();
        for (name, &least) in &self.0 {
            match lists.iter().find_map(|&(declared, list)| Some((declared, list.field(name)?))) {
                Some((declared, entry)) => raise_entry(declared, entry, least, edits)?,
                None => entries.push(format!(
                    "{name} = {{\n  source  = \"hashicorp/{name}\"\n  version = {}\n}}",
                    at_least(least)
                )),
            }
        }
        // A module may have only one list of providers.
        match lists.first() {
            _ if entries.is_empty() => {}
            Some(&(declared, list)) => edits.add_to(declared, list, &entries.join("\n"))?,
            None => missing.push(block("required_providers", &entries.join("\n"))),
        }
        match versions.first().or(lists.first()) {
            _ if missing.is_empty() => {}
            Some(&(declared, _)) => edits.add_to(declared, &declared.block.body, &missing.join("\n\n"))?,
            None => {
                let last = module.own_blocks().last().ok_or("the file has no block")?;
                edits.add_blocks(last, &block("terraform", &missing.join("\n\n")));
            }
        }
        Ok(())
    }

    /// Fails if a called module rules out the releases that are needed. Terraform takes one release for a module and
    /// all that it calls.
    fn suits_called_modules<'a>(
        &self,
        module: &'a WholeModule,
        seen: &mut HashSet<&'a Path>,
    ) -> Result<(), String> {
        for call in module.blocks_with("module", "module") {
            let Some(child) = module.child(call.block).filter(|child| seen.insert(&child.folder)) else {
                continue;
            };
            let ends_before = |term: &Term, least| range(term).is_some_and(|range| range.all_before(least));
            let holds_back_a_provider = |(_, list): &(_, &Term)| {
                self.0.iter().any(|(name, &least)| {
                    list.field(name).is_some_and(|entry| ends_before(constraint(entry), least))
                })
            };
            if settings(child, "required_version").iter().any(|(_, term)| ends_before(term, TERRAFORM_SINCE))
                || settings(child, "required_providers").iter().any(holds_back_a_provider)
            {
                return Err(format!(
                    "`{}` allows only releases that are too old for the fix",
                    call.block.address()
                ));
            }
            self.suits_called_modules(child, seen)?;
        }
        Ok(())
    }
}

pub fn provider_of_block(declared: FileBlock<'_>) -> &str {
    provider_name(
        declared.block.label(0),
        declared.block.body.field("provider").map(|term| declared.text_of(term)),
    )
}

/// Returns the value of `key` in each `terraform` block that has it.
fn settings<'a>(module: &'a WholeModule, key: &str) -> Vec<(FileBlock<'a>, &'a Term)> {
    let blocks = module.blocks_with("terraform", "required_");
    blocks.filter_map(|found| Some((found, found.block.body.field(key)?))).collect()
}

/// Returns the constraint of an entry in `required_providers`. The entry is an object, or in the old form only a
/// constraint.
fn constraint(entry: &Term) -> &Term {
    entry.field("version").unwrap_or(entry)
}

fn range(constraint: &Term) -> Option<VersionRange> {
    VersionRange::parse(constraint.text()?)
}

fn starts_from(constraint: &Term, least: Version) -> bool {
    range(constraint).is_some_and(|range| range.all_from(least))
}

fn raise_entry<'a>(
    declared: FileBlock<'a>,
    entry: &Term,
    least: Version,
    edits: &mut ModuleEdits<'a>,
) -> Result<(), String> {
    match constraint(entry) {
        term if starts_from(term, least) => Ok(()),
        term if term.text().is_some() => raise_constraint(declared, term, least, edits),
        _ => edits.add_to_object(declared, entry, &format!("version = {}", at_least(least))),
    }
}

fn raise_constraint<'a>(
    declared: FileBlock<'a>,
    term: &Term,
    least: Version,
    edits: &mut ModuleEdits<'a>,
) -> Result<(), String> {
    let written =
        term.text().filter(|_| range(term).is_some()).ok_or("a version constraint cannot be read")?;
    edits.replace(declared.file, term.span, &format!("\"{}\"", raised(written, least)));
    Ok(())
}

/// Returns a constraint with its lower bound raised to `least`. Its upper bounds and exclusions stay.
fn raised(written: &str, least: Version) -> String {
    let kept: Vec<_> = written.split(',').map(str::trim).filter(|part| !part.starts_with('>')).collect();
    match kept[..] {
        [only] if only.starts_with("~>") && only.matches('.').count() == 1 && least.2 == 0 => {
            format!("~> {}", short(least))
        }
        _ => [&[&*format!(">= {}", short(least))], &kept[..]].concat().join(", "),
    }
}

fn short(release: Version) -> String {
    if release.2 == 0 { format!("{}.{}", release.0, release.1) } else { release.to_string() }
}

fn at_least(release: Version) -> String {
    format!("\">= {}\"", short(release))
}

fn block(keyword: &str, body: &str) -> String {
    let lines: String = body
        .lines()
        .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") })
        .collect();
    format!("{keyword} {{\n{lines}}}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lower_bound_moves() {
        for (written, least, after) in [
            (">= 1.3", Version(1, 11, 0), ">= 1.11"),
            ("> 4.0, != 6.1.0, < 7", Version(5, 88, 0), ">= 5.88, != 6.1.0, < 7"),
            ("~> 5.0", Version(5, 88, 0), "~> 5.88"),
            ("~> 3.5", Version(3, 7, 1), ">= 3.7.1, ~> 3.5"),
            ("< 2.0", Version(1, 11, 0), ">= 1.11, < 2.0"),
        ] {
            assert_eq!(raised(written, least), after);
        }
    }
}
