use std::path::Path;

/// An `Ecosystem` stands for the package managers of one Pulumi runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ecosystem {
    Node,
    Python,
    Go,
    Dotnet,
    Java,
}

impl Ecosystem {
    /// Returns the ecosystem of a program's file. A manifest has none, and takes the runtime of the Pulumi project
    /// around it.
    pub fn of_program(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" => Self::Node,
            "py" => Self::Python,
            "go" => Self::Go,
            "cs" => Self::Dotnet,
            "java" => Self::Java,
            _ => return None,
        })
    }

    pub(super) fn of_runtime(name: &str) -> Option<Self> {
        Some(match name {
            "nodejs" | "bun" => Self::Node,
            "python" => Self::Python,
            "go" => Self::Go,
            "dotnet" => Self::Dotnet,
            "java" => Self::Java,
            _ => return None,
        })
    }
}
