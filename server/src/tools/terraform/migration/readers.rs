//! The blocks that may read a secret back from the store that a module writes it to.

use super::source::SecretSource;
use crate::source::disk;
use crate::tools::terraform::project::{ModuleGraph, called_folder};
use crate::tools::terraform::stores::{may_read_back, reader_types};
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

/// Fails unless it is certain that nothing reads back what `writer` stores: in its module, that module's callers, or
/// any module that they call.
pub fn none_reads_back(
    writer: FileBlock,
    sources: &[SecretSource],
    module: &WholeModule,
    project: &ModuleGraph,
) -> Result<(), String> {
    if reader_types(writer.block.label(0)).is_empty() {
        return Ok(());
    }
    let search = ReaderSearch { writer, sources, module };
    search.in_and_below(module)?;
    let above = project.with_all_callers(&module.folder);
    let searched: Vec<_> = above.iter().map(|folder| disk::real_path(folder)).collect();
    for caller in above.iter().flat_map(|folder| project.callers(folder)) {
        search.in_module(&caller)?;
        for call in caller.blocks_with("module", "module") {
            if called_folder(&caller, call).is_none_or(|folder| !searched.contains(&folder)) {
                caller.child(call.block).map_or(Ok(()), |child| search.in_and_below(child))?;
            }
        }
    }
    Ok(())
}

/// Fails if a data source may read what its own module writes, since its consumers would no longer be sent a new value.
pub fn reads_no_own_secret(
    source: &SecretSource,
    writers: &[FileBlock],
    module: &WholeModule,
) -> Result<(), String> {
    let reader = source.declared;
    let store = reader.block.label(0).trim_end_matches("_access").trim_end_matches("_v1");
    let is_consumer =
        |found: &FileBlock| writers.iter().any(|writer| std::ptr::eq(writer.block, found.block));
    let mut others = module.blocks_with("resource", store).filter(|found| !is_consumer(found));
    match others.find(|writer| may_read_back((reader, module), (*writer, module))) {
        Some(writer) => Err(format!(
            "`{}` may read the secret that `{}` writes, and would stop passing on a new value",
            source.address,
            writer.block.address()
        )),
        None => Ok(()),
    }
}

struct ReaderSearch<'a> {
    writer: FileBlock<'a>,
    sources: &'a [SecretSource<'a>],
    module: &'a WholeModule,
}

impl ReaderSearch<'_> {
    fn in_and_below(&self, module: &WholeModule) -> Result<(), String> {
        self.in_module(module)?;
        let mut children = module.blocks_with("module", "module").filter_map(|call| module.child(call.block));
        children.try_for_each(|child| self.in_and_below(child))
    }

    fn in_module(&self, module: &WholeModule) -> Result<(), String> {
        let is_own = std::ptr::eq(module, self.module);
        // An ephemeral reader stores nothing, but its consumers keep the old password when a new password is generated.
        // An ephemeral reader in another module may have been a data source at the start of this run.
        let counts_ephemeral = !is_own || self.sources.iter().any(|source| source.is_generated);
        let keywords: &[_] = if counts_ephemeral { &["data", "ephemeral"] } else { &["data"] };
        let is_source = |found: &FileBlock| {
            self.sources.iter().any(|source| std::ptr::eq(source.declared.block, found.block))
        };
        for type_name in reader_types(self.writer.block.label(0)) {
            let mut readers = keywords.iter().flat_map(|keyword| module.blocks_with(keyword, type_name));
            let reader = readers.find(|found| {
                !is_source(found) && may_read_back((*found, module), (self.writer, self.module))
            });
            if let Some(reader) = reader {
                let folder = module.folder.file_name().unwrap_or_default().to_string_lossy();
                let place = if is_own { String::new() } else { format!(" in the module `{folder}`") };
                return Err(format!(
                    "`{}`{place} may read the secret back from `{}`",
                    reader.block.address(),
                    self.writer.block.address()
                ));
            }
        }
        Ok(())
    }
}
