use std::path::Path;

use super::{Document, yaml};
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Yaml,
    Json,
}

impl Language {
    pub fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let name =
            [".gotmpl", ".tmpl", ".tpl"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
        if name == "Kustomization" {
            return Some(Self::Yaml);
        }
        Some(match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Self::Yaml,
            "json" => Self::Json,
            _ => return None,
        })
    }

    /// By an editor's name for it, for a buffer whose file name says nothing.
    pub fn of_id(id: &str) -> Option<Self> {
        Some(match id.split('.').next()? {
            "yaml" | "helm" | "helm-template" | "helm-values" => Self::Yaml,
            "json" => Self::Json,
            _ => return None,
        })
    }
}

/// Reads the documents of one file. Two equal readers read the same text the same way.
#[derive(Clone, Debug, PartialEq)]
pub enum Reader {
    Yaml(yaml::Flavor),
}

impl Reader {
    pub fn new(language: Language, text: &str, in_chart: bool) -> Self {
        match language {
            Language::Yaml | Language::Json => Self::Yaml(yaml::Flavor::of_file(text, in_chart)),
        }
    }

    pub fn split(&self, text: &str) -> Vec<Span> {
        match self {
            Self::Yaml(_) => yaml::split(text),
        }
    }

    pub fn read(&self, source: &str) -> Document {
        match self {
            Self::Yaml(flavor) => yaml::read(source, flavor),
        }
    }
}
