use std::path::{Path, PathBuf};

use tree_sitter::Node;

use super::ModulePath;
use super::imports::ImportLookup;
use super::lower::Lowering;
use crate::syntax::syntax_tree;
use crate::text::{Span, TextEdit, line_end, line_ending};

/// Holds all that differs between the languages.
pub trait Grammar: Lowering + Sync {
    fn language(&self) -> tree_sitter::Language;

    /// Returns an upper bound on the text's levels of indentation, for a parser that cannot be trusted with many.
    fn indentations(&self, _source: &str) -> usize {
        0
    }

    fn scoping(&self) -> Scoping {
        Scoping::default()
    }

    /// Returns the project's files in which a name may be declared.
    fn files_declaring(&self, lookup: &ImportLookup) -> Vec<PathBuf>;

    /// Returns whether `line` certainly holds no code, whatever stands before it.
    fn is_without_code(&self, _line: &str) -> bool {
        false
    }

    /// Returns the package that a file says it is in, if [`Self::files_declaring`] depends on that.
    fn package<'a>(&self, _source: &'a str) -> Option<&'a str> {
        None
    }

    /// Returns the modules that other files make visible in the checked file.
    fn implicit_imports(&self, _lookup: &ImportLookup) -> Vec<ModulePath> {
        Vec::new()
    }

    /// Returns the grammar of an imported file, in a language whose files may have different grammars.
    fn for_file(&self, _path: &Path) -> Option<&'static dyn Grammar> {
        None
    }

    /// Tells whether the compiler always refuses a value of the wrong type in a map.
    fn checks_every_type(&self) -> bool {
        false
    }

    /// Returns which other files can use the constant `name`, whose value is `node`.
    fn exposure(&self, node: Node, name: &str, source: &str) -> Exposure;

    /// Returns code that converts `expression`, a number or a boolean, to a string and needs no import.
    fn stringified(&self, _expression: &str, _is_boolean: bool) -> Option<String> {
        None
    }

    fn boolean(&self, flag: bool) -> &'static str {
        if flag { "true" } else { "false" }
    }

    /// Returns the function that spells a field's name in this language's case.
    fn name_case(&self) -> fn(&str) -> String {
        str::to_owned
    }

    fn comment_marker(&self) -> &'static str {
        "//"
    }

    /// Returns the texts that may have to follow a string for its entry to parse, most likely first.
    fn scaffolds(&self) -> &'static [&'static str] {
        &[": \"\"", ": \"\",", "] = \"\""]
    }

    /// Returns the text that must go before and after a new string that follows `before`.
    fn string_wrapper(&self, _before: &str) -> (String, &'static str) {
        (String::new(), "")
    }

    /// Tells whether removing this text leaves a variable or an import unused, in a language that forbids that.
    fn loses_last_use(&self, _source: &str, _removed: Span) -> bool {
        false
    }

    /// Returns the edit that adds an import.
    fn import(&self, _root: Node, _source: &str, _wanted: &str) -> Option<TextEdit> {
        None
    }
}

/// Says where a language's names are visible.
#[derive(Clone, Copy, Default)]
pub struct Scoping {
    /// Assigning to a name declares it in the enclosing function or class.
    pub assignment_declares: bool,
    /// A method names the members of its class without a receiver.
    pub sees_members: bool,
    /// Other files see only what a file exports, and not all that it declares.
    pub lists_exports: bool,
    /// Other files see what a file imports, too.
    pub exports_imports: bool,
    /// A member of a module may be a module.
    pub has_nested_modules: bool,
    /// A variable can be set through a pointer, and a global by the other files of its folder.
    pub shares_variables: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Exposure {
    Private,
    /// Other files of the project can use this name, though the declaration is not marked as exported.
    Visible(String),
    Exported,
}

/// Adds `line` below the last top-level node of `kind`.
pub fn below_last(root: Node, source: &str, kind: &str, line: &str) -> Option<TextEdit> {
    let last = syntax_tree::children(root).into_iter().rfind(|node| node.kind() == kind)?.end_byte();
    Some(TextEdit::insert(line_end(source, last), [line_ending(source, last), line].concat()))
}

/// Returns the modifiers of the Java or C# field whose value is `node`. Returns `None` for a local variable.
pub fn field_modifiers<'a>(node: Node, source: &'a str) -> Option<Vec<&'a str>> {
    let holder = syntax_tree::ancestors(node)
        .find(|holder| matches!(holder.kind(), "field_declaration" | "constant_declaration" | "block"))?;
    let words = source.get(holder.start_byte()..node.start_byte())?.split_whitespace();
    match holder.kind() {
        "field_declaration" => Some(words.collect()),
        // An interface's constants are public.
        "constant_declaration" => Some(vec!["public"]),
        _ => None,
    }
}
