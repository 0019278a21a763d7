//! Edits of the text of a module's files.

use crate::source::{FileEdit, FileId};
use crate::syntax::hcl::Field;
use crate::text::{Span, TextEdit, indent_at, line_end, line_ending, starts_line};
use crate::tools::terraform::module_file::ModuleFile;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

#[derive(Default)]
pub struct ModuleEdits<'a>(Vec<(&'a ModuleFile, TextEdit)>);

impl<'a> ModuleEdits<'a> {
    pub fn replace(&mut self, file: &'a ModuleFile, span: Span, text: &str) {
        self.0.push((file, TextEdit::replace(span, text)));
    }

    /// A line of its own below `field`.
    pub fn add_after(&mut self, file: &'a ModuleFile, field: &Field, line: &str) -> Result<(), String> {
        let (text, start) = (&*file.text, field.span.start);
        let end = line_end(text, field.span.trimmed(text).end);
        let rest = text[field.span.trimmed(text).end..end].trim();
        if !starts_line(text, start) || !(rest.is_empty() || rest.starts_with('#') || rest.starts_with("//"))
        {
            return Err(format!("`{}` does not stand on a line of its own", field.key.text));
        }
        self.replace(file, Span::at(end), &[line_ending(text, start), indent_at(text, start), line].concat());
        Ok(())
    }

    /// A top-level block below another.
    pub fn add_block(&mut self, FileBlock { file, block }: FileBlock<'a>, lines: &[&str]) {
        let ending = line_ending(&file.text, block.span.start);
        let end = Span::at(line_end(&file.text, block.span.end));
        self.replace(file, end, &[ending, ending, &lines.join(ending)].concat());
    }

    pub fn finish(self, module: &WholeModule) -> Result<Vec<FileEdit>, String> {
        let mut by_file = self.0;
        by_file.sort_by_key(|(file, _)| (!module.is_own(file), &file.name));
        let mut all = Vec::new();
        for own in by_file.chunk_by(|(a, _), (b, _)| a.name == b.name) {
            let (file, edits) = (own[0].0, own.iter().map(|(_, edit)| edit.clone()).collect());
            if file.is_json() {
                return Err(format!("{} is in the JSON syntax, which is not rewritten", file.name));
            }
            all.push(FileEdit { file: FileId::new(&module.folder.join(&file.name)), edits });
        }
        Ok(all)
    }
}
