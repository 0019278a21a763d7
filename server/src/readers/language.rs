use std::path::Path;

use super::manifest::Role;
use super::{Document, Siblings, program, terraform, yaml};
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Yaml,
    Json,
    PulumiYaml,
    StackConfiguration,
    TypeScript,
    /// With JSX, which TypeScript's own files cannot have.
    JavaScript,
    Python,
    Go,
    CSharp,
    Java,
    Hcl,
    TerraformJson,
}

impl Language {
    pub fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let untemplated = [".gotmpl", ".tmpl", ".tpl"].iter().find_map(|suffix| name.strip_suffix(suffix));
        let Some((stem, extension)) = untemplated.unwrap_or(name).rsplit_once('.') else {
            return (name == "Kustomization").then_some(Self::Yaml);
        };
        Some(match extension.to_ascii_lowercase().as_str() {
            "yaml" | "yml" if matches!(stem, "Pulumi" | "Main") => Self::PulumiYaml,
            "yaml" | "yml" if stem.starts_with("Pulumi.") => Self::StackConfiguration,
            "yaml" | "yml" => Self::Yaml,
            "json" if stem.ends_with(".tf") || stem.ends_with(".tofu") => Self::TerraformJson,
            "json" => Self::Json,
            _ if untemplated.is_some() => return None,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "js" | "mjs" | "cjs" | "jsx" | "tsx" => Self::JavaScript,
            "py" => Self::Python,
            "go" => Self::Go,
            "cs" => Self::CSharp,
            "java" => Self::Java,
            "tf" | "tofu" => Self::Hcl,
            _ => return None,
        })
    }

    pub fn is_terraform(self) -> bool {
        matches!(self, Self::Hcl | Self::TerraformJson)
    }

    /// Whether it can declare a resource of any provider, and not only Kubernetes objects.
    pub fn has_providers(self) -> bool {
        !matches!(self, Self::Yaml | Self::Json | Self::StackConfiguration)
    }

    /// By an editor's name for it, for a buffer whose file name says nothing.
    pub fn of_id(id: &str) -> Option<Self> {
        Some(match id.split('.').next()? {
            "yaml" | "helm" | "helm-template" | "helm-values" => Self::Yaml,
            "json" => Self::Json,
            "typescript" => Self::TypeScript,
            "javascript" | "javascriptreact" | "typescriptreact" => Self::JavaScript,
            "python" => Self::Python,
            "go" => Self::Go,
            "csharp" | "cs" | "c-sharp" => Self::CSharp,
            "terraform" | "opentofu" | "tf" => Self::Hcl,
            "java" => Self::Java,
            _ => return None,
        })
    }
}

/// Reads the documents of one file. Two equal readers read the same text the same way.
#[derive(Clone, Debug, PartialEq)]
pub enum Reader {
    Yaml(yaml::Flavor),
    Program(Language),
    Hcl(Siblings),
}

impl Reader {
    pub fn new(language: Language, text: &str, in_chart: bool, siblings: &Siblings) -> Self {
        let yaml = |role| Self::Yaml(yaml::Flavor { role, ..yaml::Flavor::of_file(text, in_chart) });
        match language {
            Language::Yaml | Language::Json => yaml(Role::Manifest),
            Language::PulumiYaml => yaml(Role::Program),
            Language::StackConfiguration => yaml(Role::StackConfiguration),
            Language::TerraformJson => Self::Yaml(yaml::Flavor {
                templated: false,
                role: Role::Terraform(siblings.clone()),
                depth: 0,
            }),
            Language::Hcl => Self::Hcl(siblings.clone()),
            program => Self::Program(program),
        }
    }

    /// For a manifest that a program applies with `skipAwait`.
    pub fn for_skipped(text: &str) -> Self {
        Self::Yaml(yaml::Flavor { role: Role::Skipped, ..yaml::Flavor::of_file(text, false) })
    }

    pub fn split(&self, text: &str) -> Vec<Span> {
        match self {
            Self::Yaml(_) => yaml::split(text),
            Self::Program(_) | Self::Hcl(_) => vec![Span::of(text)],
        }
    }

    /// Whether it may hold anything to complete or act on. Most programs have nothing to do with Pulumi.
    pub fn may_hold_resources(&self, source: &str) -> bool {
        !matches!(self, Self::Program(_))
            || source.contains("ulumi")
            || super::may_have_findings(Language::Yaml, source.as_bytes(), false)
    }

    pub fn read(&self, source: &str) -> Document {
        match self {
            Self::Yaml(flavor) => yaml::read(source, flavor),
            Self::Program(language) => program::read(*language, source),
            Self::Hcl(siblings) => terraform::read(source, siblings, None),
        }
    }
}
