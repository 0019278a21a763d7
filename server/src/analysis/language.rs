use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Yaml,
    Json,
    PulumiYaml,
    StackConfiguration,
    TypeScript,
    /// JavaScript is parsed with JSX, which `.ts` files cannot have.
    JavaScript,
    Python,
    Go,
    CSharp,
    Java,
    Kcl,
    Hcl,
    TerraformJson,
    Shell,
    Makefile,
    Dockerfile,
    Markdown,
}

const EXTENSIONS: [(&str, Language); 24] = [
    ("yaml", Language::Yaml),
    ("yml", Language::Yaml),
    ("json", Language::Json),
    ("ts", Language::TypeScript),
    ("mts", Language::TypeScript),
    ("cts", Language::TypeScript),
    ("js", Language::JavaScript),
    ("mjs", Language::JavaScript),
    ("cjs", Language::JavaScript),
    ("jsx", Language::JavaScript),
    ("tsx", Language::JavaScript),
    ("py", Language::Python),
    ("go", Language::Go),
    ("cs", Language::CSharp),
    ("java", Language::Java),
    ("k", Language::Kcl),
    ("tf", Language::Hcl),
    ("tofu", Language::Hcl),
    ("sh", Language::Shell),
    ("bash", Language::Shell),
    ("mk", Language::Makefile),
    ("dockerfile", Language::Dockerfile),
    ("md", Language::Markdown),
    ("mdx", Language::Markdown),
];
/// Files with these names are read though they have no extension.
const NAMES: [(&str, Language); 6] = [
    ("Kustomization", Language::Yaml),
    ("Makefile", Language::Makefile),
    ("makefile", Language::Makefile),
    ("GNUmakefile", Language::Makefile),
    ("Dockerfile", Language::Dockerfile),
    ("Containerfile", Language::Dockerfile),
];
/// These suffixes may follow a YAML or JSON extension.
const TEMPLATE_SUFFIXES: [&str; 3] = [".gotmpl", ".tmpl", ".tpl"];

impl Language {
    #[cfg(test)]
    pub fn all_names() -> Vec<&'static str> {
        NAMES.map(|(name, _)| name).into()
    }

    #[cfg(test)]
    pub fn all_endings() -> Vec<String> {
        let mut endings = Vec::new();
        for (extension, _) in EXTENSIONS {
            for suffix in [""].iter().chain(&TEMPLATE_SUFFIXES) {
                endings.push(format!(".{extension}{suffix}"));
            }
        }
        endings.retain(|ending| Self::of_path(Path::new(&format!("a{ending}"))).is_some());
        endings
    }

    pub fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let untemplated = TEMPLATE_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix));
        let Some((stem, extension)) = untemplated.unwrap_or(name).rsplit_once('.') else {
            return NAMES.into_iter().find(|(known, _)| *known == name).map(|(_, language)| language);
        };
        let Some((_, language)) =
            EXTENSIONS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(extension))
        else {
            return (stem == "Dockerfile" && extension != "dockerignore").then_some(Self::Dockerfile);
        };
        match language {
            Self::Yaml if matches!(stem, "Pulumi" | "Main") => Some(Self::PulumiYaml),
            Self::Yaml if stem.starts_with("Pulumi.") => Some(Self::StackConfiguration),
            Self::Json if stem.ends_with(".tf") || stem.ends_with(".tofu") => Some(Self::TerraformJson),
            Self::Yaml | Self::Json => Some(language),
            _ => untemplated.is_none().then_some(language),
        }
    }

    /// Returns the language that a script's `#!` line names.
    pub fn of_first_line(line: &str) -> Option<Self> {
        line.strip_prefix("#!")?.split_whitespace().any(Self::is_shell).then_some(Self::Shell)
    }

    pub fn is_shell(program: &str) -> bool {
        matches!(program.rsplit('/').next(), Some("sh" | "bash" | "ash" | "dash" | "zsh"))
    }

    /// Returns the same language for all languages whose files can import each other.
    pub fn family(self) -> Self {
        if self == Self::JavaScript { Self::TypeScript } else { self }
    }

    /// Returns whether this is a general-purpose language, in which a Pulumi program may be written.
    pub fn is_program(self) -> bool {
        self.has_providers() && !self.is_yaml() && !self.is_terraform()
    }

    pub fn is_manifest(self) -> bool {
        matches!(self, Self::Yaml | Self::Json)
    }

    pub fn is_terraform(self) -> bool {
        matches!(self, Self::Hcl | Self::TerraformJson)
    }

    /// Returns whether the language is parsed as YAML, which includes JSON.
    pub fn is_yaml(self) -> bool {
        matches!(
            self,
            Self::Yaml | Self::Json | Self::PulumiYaml | Self::StackConfiguration | Self::TerraformJson
        )
    }

    /// Returns whether the language can declare a resource of any provider, and not only Kubernetes objects.
    pub fn has_providers(self) -> bool {
        !matches!(self, Self::Yaml | Self::Json | Self::StackConfiguration | Self::Kcl)
            && !self.holds_only_commands()
    }

    /// Returns whether only shell commands are read in this language.
    pub fn holds_only_commands(self) -> bool {
        matches!(self, Self::Shell | Self::Makefile | Self::Dockerfile | Self::Markdown)
    }

    /// Returns the language for an editor's language id. This serves a buffer whose file name shows no language.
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
            "kcl" | "KCL" => Self::Kcl,
            "sh" | "bash" | "shellscript" => Self::Shell,
            "make" | "makefile" => Self::Makefile,
            "dockerfile" => Self::Dockerfile,
            "markdown" => Self::Markdown,
            _ => return None,
        })
    }
}
