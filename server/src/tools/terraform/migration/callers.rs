//! This file finds what the callers of a module pass to a variable whose attributes are about to become write-only.

use crate::syntax::hcl::{Term, TermKind};
use crate::tools::terraform::expressions::{address_of, comes_after, references};
use crate::tools::terraform::plain_values::is_plain;
use crate::tools::terraform::project::{ModuleGraph, calls_of};
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

/// Callers are followed no further than this, since they may call each other.
const MOST_LEVELS: usize = 8;

/// Fails unless every caller passes a literal, or a variable of its own that nothing else uses. Any other value would
/// stay in the state, or its changes would no longer be sent.
pub fn pass_only_the_secret(
    variable: FileBlock,
    module: &WholeModule,
    project: &ModuleGraph,
) -> Result<(), String> {
    check_callers(variable, module, project, MOST_LEVELS)
}

fn check_callers(
    variable: FileBlock,
    module: &WholeModule,
    project: &ModuleGraph,
    levels: usize,
) -> Result<(), String> {
    let levels = levels.checked_sub(1).ok_or("the module's callers are too many to follow")?;
    for caller in project.callers(&module.folder) {
        for call in calls_of(&module.folder, &caller) {
            let name = variable.block.label(0);
            let Some(argument) = call.block.body.field(name) else { continue };
            let fault = match &argument.kind {
                _ if is_plain(&caller, call, argument) => "a value that is null or not a secret".to_owned(),
                TermKind::Text(_) => continue,
                TermKind::Reference(path) if path[0].text == "var" && path.len() == 2 => {
                    let address = address_of(path);
                    match caller.block("variable", &[&path[1].text]) {
                        Some(outer) if outer.block.body.field("default").is_some_and(is_null) => {
                            format!("`{address}`, which may be null")
                        }
                        Some(outer) if uses_outside(outer, &caller) == 1 => {
                            check_callers(outer, &caller, project, levels)?;
                            continue;
                        }
                        _ => format!("`{address}`, which has other uses in the caller"),
                    }
                }
                _ => "a computed value, whose changes would no longer reach the attribute".to_owned(),
            };
            return Err(format!("the caller `{}` sets `{name}` to {fault}", call.block.address()));
        }
    }
    Ok(())
}

/// Fails if a caller has a `depends_on`. That delays the module's data sources, but would not delay an ephemeral block.
pub fn do_not_defer_reads(module: &WholeModule, project: &ModuleGraph) -> Result<(), String> {
    let has_order = |_: &WholeModule, call: FileBlock| call.block.body.field("depends_on").is_some();
    match find_call(module, project, &has_order) {
        Some(call) => Err(format!(
            "the caller `{call}` has a `depends_on`, which an ephemeral block would not wait for"
        )),
        None => Ok(()),
    }
}

/// Fails if a caller passes the module's outputs back to the module, since a new dependency in the module could then
/// close a cycle.
pub fn pass_no_outputs_back(module: &WholeModule, project: &ModuleGraph) -> Result<(), String> {
    let needs_itself = |caller: &WholeModule, call: FileBlock| comes_after(caller, call, call);
    match find_call(module, project, &needs_itself) {
        Some(call) => Err(format!(
            "the caller `{call}` passes the module's outputs back to it, which could make a cycle"
        )),
        None => Ok(()),
    }
}

/// Returns the address of a call that leads to the module, directly or not, and that `is_wanted` picks.
fn find_call(
    module: &WholeModule,
    project: &ModuleGraph,
    is_wanted: &dyn Fn(&WholeModule, FileBlock) -> bool,
) -> Option<String> {
    for called in project.with_all_callers(&module.folder) {
        for caller in project.callers(&called) {
            if let Some(call) = calls_of(&called, &caller).find(|call| is_wanted(&caller, *call)) {
                return Some(call.block.address());
            }
        }
    }
    None
}

fn is_null(term: &Term) -> bool {
    matches!(term.kind, TermKind::Null)
}

/// Counts the references to a variable outside its own validations.
fn uses_outside(variable: FileBlock, module: &WholeModule) -> usize {
    let all = references(module, &variable.block.address());
    all.iter().filter(|reference| !std::ptr::eq(reference.declared.block, variable.block)).count()
}
