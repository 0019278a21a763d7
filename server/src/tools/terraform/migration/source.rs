//! The block that a secret comes from, and its ephemeral form.

use super::edits::ModuleEdits;
use crate::catalog::write_only::{CATALOG, Ephemeral, provider_of};
use crate::syntax::hcl::{Block, TermKind, Word};
use crate::text::{Span, line_ending, starts_line};
use crate::tools::terraform::facts::{is_generated, provider_releases};
use crate::tools::terraform::flow::{Route, SourceKind};
use crate::tools::terraform::module_file::ModuleFile;
use crate::tools::terraform::resources::requirements;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

pub struct Source<'a> {
    pub address: String,
    pub declared: FileBlock<'a>,
    pub is_ephemeral: bool,
    /// As an ephemeral value, it is another on each run.
    pub is_generated: bool,
    /// `None` for a variable, and for what is ephemeral already.
    pub form: Option<&'static Ephemeral>,
}

impl<'a> Source<'a> {
    pub fn of(route: &Route<'a>, module: &WholeModule) -> Result<Self, String> {
        let address = route.address.clone();
        let declared = route.declared.filter(|found| route.is_own && found.block.is_whole());
        let declared = declared.ok_or_else(|| format!("`{address}` is not declared in this module"))?;
        let block = declared.block;
        let form = match route.origin {
            SourceKind::Stored { .. } => Some(ephemeral_form(declared, module)?),
            _ => None,
        };
        let is_ephemeral = block.is("ephemeral") || route.is_ephemeral_variable();
        Ok(Self {
            address,
            declared,
            is_ephemeral,
            is_generated: !block.is("variable") && is_generated(block.label(0)),
            form,
        })
    }

    pub fn make_ephemeral(&self, module: &'a WholeModule, edits: &mut ModuleEdits<'a>) -> Result<(), String> {
        let FileBlock { file, block } = self.declared;
        if block.is("variable") {
            return mark_variable(file, block, edits);
        }
        edits.replace(file, block.keyword.span, "ephemeral");
        for (file, path) in references(module, &self.address) {
            let type_name = &path[usize::from(block.is("data"))];
            edits.replace(file, Span::new(path[0].span.start, type_name.span.start), "ephemeral.");
        }
        Ok(())
    }
}

/// Every expression that names `address`.
pub fn references<'a>(module: &'a WholeModule, address: &str) -> Vec<(&'a ModuleFile, &'a [Word])> {
    let names: Vec<_> = address.split('.').collect();
    let mut found = Vec::new();
    let mut blocks = module.blocks_naming(address);
    blocks.dedup_by_key(|(found, _)| std::ptr::from_ref(found.block));
    for (FileBlock { file, block }, _) in blocks {
        block.body.visit(&mut |term| {
            if let TermKind::Reference(path) = &term.kind
                && path.iter().map(|name| &*name.text).take(names.len()).eq(names.iter().copied())
            {
                found.push((file, &path[..]));
            }
        });
    }
    found
}

fn ephemeral_form(
    FileBlock { file, block }: FileBlock,
    module: &WholeModule,
) -> Result<&'static Ephemeral, String> {
    let (type_name, address) = (block.label(0), block.address());
    let releases = provider_releases(
        &requirements(file.definitions(), &module.around(file)),
        provider_of(type_name),
        type_name,
    );
    // A managed resource that does more than make up a value cannot be replaced by reading it.
    let form = releases
        .and_then(|releases| CATALOG.ephemeral(type_name, releases))
        .filter(|_| block.is("data") || is_generated(type_name));
    let form =
        form.ok_or_else(|| format!("`{address}` has no ephemeral form in this release of its provider"))?;
    let is_meta = |key: &str| matches!(key, "count" | "for_each" | "provider" | "depends_on");
    let mut keys = block.body.fields().iter().map(|field| &field.key.text);
    if let Some(key) = keys.find(|key| !is_meta(key) && !form.arguments.contains(key)) {
        return Err(format!("the ephemeral form of `{address}` takes no `{key}`"));
    }
    if let Some(key) = form.required.iter().find(|key| block.body.field(key).is_none()) {
        return Err(format!("the ephemeral form of `{address}` needs `{key}`"));
    }
    if module.block("ephemeral", &[type_name, block.label(1)]).is_some() {
        return Err(format!("`ephemeral.{type_name}.{}` is declared already", block.label(1)));
    }
    Ok(form)
}

fn mark_variable<'a>(file: &'a ModuleFile, block: &Block, edits: &mut ModuleEdits<'a>) -> Result<(), String> {
    const LINE: &str = "ephemeral = true";
    if let Some(flag) = block.body.field("ephemeral") {
        edits.replace(file, flag.span, "true");
        return Ok(());
    }
    let mut fields = block.body.fields().iter().filter(|field| field.key.text != "validation");
    if let Some(last) = fields.next_back().filter(|last| starts_line(&file.text, last.span.start)) {
        return edits.add_after(file, last, LINE);
    }
    let (body, ending) = (block.body.span, line_ending(&file.text, block.span.start));
    let inside = Span::new(body.start + 1, body.end - 1);
    if file.text[inside].contains('\n') {
        edits.replace(
            file,
            Span::at(crate::text::line_end(&file.text, body.start)),
            &format!("{ending}  {LINE}"),
        );
        return Ok(());
    }
    let lines = [file.text[inside].trim(), LINE].into_iter().filter(|line| !line.is_empty());
    edits.replace(
        file,
        inside,
        &(lines.map(|line| format!("{ending}  {line}")).collect::<String>() + ending),
    );
    Ok(())
}
