use tree_sitter::Node;

use super::expr::{Expr, Style};
use super::lower::Lower;
use super::names::Import;
use super::strings::Quoting;
use crate::readers::Exposure;
use crate::readers::layout::Layout;
use crate::text::{Span, TextEdit};

/// All that differs between the languages.
pub trait Grammar: Sync {
    fn language(&self) -> tree_sitter::Language;

    /// Refuses text that its parser cannot be trusted with.
    fn check_limits(&self, _source: &str) -> Result<(), String> {
        Ok(())
    }

    /// `None` for a node that means nothing here. Its children are still looked at.
    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr>;

    /// `None` if the node is not a string literal.
    fn quoting(&self, node: Node, text: &str) -> Option<Quoting>;

    /// Splits an imported name into its Pulumi package and the rest: `kubernetes`, and `apps v1 Deployment`.
    fn sdk_path(&self, path: &[String]) -> Option<(String, Vec<String>)>;

    /// Where a constructor's arguments are. The default is name, inputs, options.
    fn calling_convention(&self) -> Convention {
        Convention::Positional
    }

    /// Whether assigning to a name declares it in the function around.
    fn assignment_declares(&self) -> bool {
        false
    }

    /// Whether no program compiles with a value of the wrong type in a map.
    fn checks_every_type(&self) -> bool {
        false
    }

    /// Who else can use the constant `name`, whose value is `node`.
    fn exposure(&self, node: Node, name: &str, source: &str) -> Exposure;

    /// `expression`, a number or a boolean, converted to the string that an annotation needs, with no import.
    fn stringified(&self, _expression: &str, _is_boolean: bool) -> Option<String> {
        None
    }

    /// How it spells the name of an input.
    fn name_case(&self) -> fn(&str) -> String {
        str::to_owned
    }

    fn comment_marker(&self) -> &'static str {
        "//"
    }

    /// What must follow a string for its entry to parse, most likely first.
    fn scaffolds(&self) -> &'static [&'static str] {
        &[": \"\"", ": \"\",", "] = \"\""]
    }

    /// What goes around a new string that follows `before`.
    fn string_wrapper(&self, _before: &str) -> (String, &'static str) {
        (String::new(), "")
    }

    /// `value` as a secret, if what that needs is imported.
    fn secret(&self, value: &str, imports: &[Import]) -> Option<String>;

    /// Whether removing this text leaves a variable or an import unused, in a language that forbids that.
    fn loses_last_use(&self, _source: &str, _removed: Span) -> bool {
        false
    }

    /// Spells a new entry, and adds the imports it needs to `insertion`.
    fn entry(&self, insertion: &Insertion, keys: &[String], layout: &Layout) -> Option<String>;

    /// What goes around the inputs of a call of `constructor` that has none, or the empty ones `written`.
    fn inputs_brackets(&self, _constructor: &str, _written: &str) -> Option<(String, &'static str)> {
        None
    }

    /// The edit that adds an import that [`Self::entry`] asked for.
    fn import(&self, _root: Node, _source: &str, _wanted: &str) -> Option<TextEdit> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    Positional,
    /// The inputs and `opts` may be named arguments.
    Keywords,
    /// A context comes first, and each option is an argument.
    Variadic,
}

/// A map that is about to get an entry.
pub struct Insertion<'a> {
    pub source: &'a str,
    pub map: Span,
    pub style: Style,
    pub item_count: usize,
    /// The value, as a literal.
    pub value: String,
    /// The quote that the file prefers.
    pub quote: char,
    /// The resource is a `…Patch`, and a `CustomResource`. Together they decide the type of its metadata.
    pub is_patch: bool,
    pub is_custom: bool,
    pub imports: &'a [Import],
    pub wanted_imports: std::cell::RefCell<Vec<String>>,
}

pub fn metadata_type(is_patch: bool) -> &'static str {
    if is_patch { "ObjectMetaPatchArgs" } else { "ObjectMetaArgs" }
}

impl Insertion<'_> {
    pub fn quoted(&self, key: &str) -> String {
        format!("{0}{key}{0}", self.quote)
    }

    pub fn want_import(&self, import: String) {
        self.wanted_imports.borrow_mut().push(import);
    }

    /// Whether the module with this dotted path is imported, whole or under its last name.
    pub fn has_import(&self, dotted: &str) -> bool {
        self.imports.iter().any(|import| {
            import.path.join(".") == dotted
                && import.name.as_ref().is_none_or(|name| import.path.last() == Some(name))
        })
    }
}
