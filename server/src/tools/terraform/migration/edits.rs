//! Edits of the text of a module's files.

use crate::analysis::Addition;
use crate::model::ValueAtPath;
use crate::source::FileEdit;
use crate::syntax::hcl::{Field, Term, parse_blocks, path_around, values_by_path};
use crate::text::{Span, TextEdit, indent_at, line_end, line_ending, starts_line};
use crate::tools::terraform::module_file::ModuleFile;
use crate::tools::terraform::project::ModuleGraph;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

#[derive(Default)]
pub struct ModuleEdits<'a>(Vec<ModuleEdit<'a>>);

struct ModuleEdit<'a> {
    file: &'a ModuleFile,
    edit: TextEdit,
    /// The edit must add these values.
    added: Vec<ValueAtPath>,
}

impl<'a> ModuleEdits<'a> {
    /// Replaces blanks, or text inside one name or value.
    pub fn replace(&mut self, file: &'a ModuleFile, span: Span, text: &str) {
        self.0.push(ModuleEdit { file, edit: TextEdit::replace(span, text), added: Vec::new() });
    }

    /// Adds lines below `field`.
    pub fn add_after(&mut self, declared: FileBlock<'a>, field: &Field, lines: &str) -> Result<(), String> {
        let (text, start) = (&*declared.file.text, field.span.start);
        let end = line_end(text, field.span.trimmed(text).end);
        let rest = text[field.span.trimmed(text).end..end].trim().trim_start_matches(',').trim_start();
        if !starts_line(text, start) || !(rest.is_empty() || rest.starts_with('#') || rest.starts_with("//"))
        {
            return Err(format!("`{}` does not stand on a line of its own", field.key.text));
        }
        let inserted = indented(lines, line_ending(text, start), indent_at(text, start));
        self.add_within(declared, field.span, TextEdit::insert(end, inserted), lines);
        Ok(())
    }

    /// Adds lines to the body of a block, below its last field.
    pub fn add_to(&mut self, declared: FileBlock<'a>, body: &Term, lines: &str) -> Result<(), String> {
        let (text, inside) = (&*declared.file.text, Span::new(body.span.start + 1, body.span.end - 1));
        let mut fields = body.fields().iter().filter(|field| field.key.text != "validation");
        if let Some(last) = fields.next_back().filter(|last| starts_line(text, last.span.start)) {
            return self.add_after(declared, last, lines);
        }
        let (ending, outer) = (line_ending(text, inside.start), indent_at(text, inside.start));
        let inner = format!("{outer}  ");
        let added = indented(lines, ending, &inner);
        let edit = if text[inside].contains('\n') {
            TextEdit::insert(line_end(text, inside.start), added)
        } else if text[inside].trim().is_empty() {
            TextEdit::replace(inside, [&added, ending, outer].concat())
        } else {
            // Only the blanks around the one field are replaced, since another edit may change its value.
            let field = inside.trimmed(text);
            self.replace(declared.file, Span::new(inside.start, field.start), &[ending, &inner].concat());
            TextEdit::replace(Span::new(field.end, inside.end), [&added, ending, outer].concat())
        };
        self.add_within(declared, body.span, edit, lines);
        Ok(())
    }

    /// Adds an entry to an object, on the same line if the object has only one.
    pub fn add_to_object(
        &mut self,
        declared: FileBlock<'a>,
        object: &Term,
        entry: &str,
    ) -> Result<(), String> {
        match object.fields().last().filter(|_| !declared.text_of(object).contains('\n')) {
            Some(last) => self.add_within(
                declared,
                object.span,
                TextEdit::insert(last.span.end, format!(", {entry}")),
                entry,
            ),
            None => self.add_to(declared, object, entry)?,
        }
        Ok(())
    }

    /// Adds top-level blocks below an existing block.
    pub fn add_blocks(&mut self, FileBlock { file, block }: FileBlock<'a>, blocks: &str) {
        let ending = line_ending(&file.text, block.span.start);
        let edit = TextEdit::insert(
            line_end(&file.text, block.span.end),
            [ending, &indented(blocks, ending, "")].concat(),
        );
        self.0.push(ModuleEdit { file, edit, added: values_in(blocks) });
    }

    fn add_within(
        &mut self,
        FileBlock { file, block }: FileBlock<'a>,
        place: Span,
        edit: TextEdit,
        lines: &str,
    ) {
        let mut added = values_in(&format!("body {{\n{lines}\n}}"));
        for value in &mut added {
            value.path.splice(..1, path_around(block, &file.text, place));
        }
        self.0.push(ModuleEdit { file, edit, added });
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Returns the edits of each file, with the checked file first, and the values that they add.
    pub fn finish(
        mut self,
        module: &WholeModule,
        project: &ModuleGraph,
    ) -> Result<(Vec<FileEdit>, Vec<Addition>), String> {
        self.0.sort_by_key(|one| (!module.is_own(one.file), &one.file.name));
        let (mut edits, mut additions) = (Vec::new(), Vec::new());
        for own in self.0.chunk_by(|a, b| a.file.name == b.file.name) {
            let (name, file) = (&own[0].file.name, own[0].file.id.clone());
            if own[0].file.is_json() {
                return Err(format!("{name} would have to change, and is in the JSON syntax"));
            }
            if project.is_linked(file.path()) {
                return Err(format!("{name} would have to change, and a link shares it with another folder"));
            }
            for ModuleEdit { edit, added, .. } in own {
                let addition = |value: &ValueAtPath| Addition {
                    file: file.clone(),
                    offset: edit.span.start,
                    value: value.clone(),
                };
                additions.extend(added.iter().map(addition));
            }
            edits.push(FileEdit { file, edits: own.iter().map(|one| one.edit.clone()).collect() });
        }
        Ok((edits, additions))
    }
}

/// Starts each of `lines` on a new line.
fn indented(lines: &str, ending: &str, indent: &str) -> String {
    lines.lines().flat_map(|line| [ending, if line.is_empty() { "" } else { indent }, line]).collect()
}

fn values_in(blocks: &str) -> Vec<ValueAtPath> {
    values_by_path(&parse_blocks(blocks, Span::of(blocks)), blocks, &[])
}
