mod csharp;
mod go;
mod java;
mod python;
mod typescript;

use super::sdk::Sdk;
use crate::analysis::Language;
use crate::syntax::program::Grammar;
use crate::syntax::program::languages::{CSharp, Go, Java, Python, TypeScript};

/// Returns the grammar and the SDK of a language, or `None` if programs are not written in it.
pub fn for_language(language: Language) -> Option<(&'static dyn Grammar, &'static dyn Sdk)> {
    Some(match language {
        Language::TypeScript => (&TypeScript { has_jsx: false }, &typescript::NodeSdk),
        Language::JavaScript => (&TypeScript { has_jsx: true }, &typescript::NodeSdk),
        Language::Python => (&Python, &python::PythonSdk),
        Language::Go => (&Go, &go::GoSdk),
        Language::CSharp => (&CSharp, &csharp::DotnetSdk),
        Language::Java => (&Java, &java::JavaSdk),
        _ => return None,
    })
}
