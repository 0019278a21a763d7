//! Says which files mark each ecosystem's projects, and which module reads them.

use std::path::Path;

use super::answer::Answer;
use super::files::VersionFiles;
use super::project::PackageProject;
use super::{Ecosystem, dotnet, go, gradle, maven, node, python};

impl Ecosystem {
    pub(super) fn has_project_in(self, files: VersionFiles, folder: &Path) -> bool {
        let has = |names: &[&str]| names.iter().any(|name| files.sources.is_file(&folder.join(name)));
        match self {
            Self::Node => has(&[node::MANIFEST]),
            Self::Python => {
                // Any module may be called `setup.py`.
                let is_package = || {
                    files
                        .text(&folder.join(python::SETUP))
                        .is_some_and(|text| text.contains("setuptools") || text.contains("distutils"))
                };
                has(&[python::PYPROJECT, python::REQUIREMENTS, python::PIPFILE]) || is_package()
            }
            Self::Go => has(&[go::MODULE]),
            Self::Dotnet => !dotnet::project_files(files, folder).is_empty(),
            Self::Java => has(&[maven::POM]) || has(&gradle::SCRIPTS),
        }
    }

    /// Returns whether the project in `folder` also builds a Pulumi project below it that has no project file of its
    /// own.
    pub(super) fn serves_projects_below(self, files: VersionFiles, folder: &Path) -> bool {
        match self {
            Self::Node | Self::Go => true,
            Self::Python => files.sources.is_file(&folder.join(python::PYPROJECT)),
            Self::Dotnet | Self::Java => false,
        }
    }

    pub(super) fn find(self, project: &PackageProject, provider: &str) -> Answer {
        match self {
            Self::Node => node::find(project, provider),
            Self::Python => python::find(project, provider),
            Self::Go => go::find(project, provider),
            Self::Dotnet => dotnet::find(project, provider),
            Self::Java => maven::find(project, provider).or_else(|| gradle::find(project, provider)),
        }
    }
}
