mod csharp;
mod go;
mod java;
mod python;
mod typescript;

use tree_sitter::Node;

use super::grammar::Grammar;
use crate::readers::{Language, syntax_tree};
use crate::text::{TextEdit, line_end, line_ending};

pub fn grammar(language: Language) -> &'static dyn Grammar {
    match language {
        Language::Python => &python::Python,
        Language::Go => &go::Go,
        Language::CSharp => &csharp::CSharp,
        Language::Java => &java::Java,
        Language::TypeScript => &typescript::TypeScript { has_jsx: false },
        _ => &typescript::TypeScript { has_jsx: true },
    }
}

/// Adds `line` below the last top-level node of `kind`.
fn below_last(root: Node, source: &str, kind: &str, line: &str) -> Option<TextEdit> {
    let last = syntax_tree::children(root).into_iter().rfind(|node| node.kind() == kind)?.end_byte();
    Some(TextEdit::insert(line_end(source, last), [line_ending(source, last), line].concat()))
}

/// The package and the rest of a path that starts with `prefix`.
fn after_prefix(path: &[String], prefix: &[&str]) -> Option<(String, Vec<String>)> {
    let (package, rest) =
        path.get(prefix.len()..).filter(|_| path[..prefix.len()] == *prefix)?.split_first()?;
    Some((package.to_lowercase(), rest.to_vec()))
}
