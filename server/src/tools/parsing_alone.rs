//! Parses a file and does nothing else. The benchmark holds `check` against this.

use std::path::Path;

use super::TOOLBOX;
use super::kubectl::reader::{host_of, may_run_kubectl};
use super::pulumi::program::sdks;
use super::pulumi::project::is_generated_sdk;
use crate::analysis::Language;
use crate::syntax::hcl::Hcl;
use crate::syntax::program::Program;
use crate::syntax::shell::Shell;
use crate::syntax::yaml::{self, ScalarRules, Yaml};

/// Returns the number of syntax errors. A file that has no known ending is a script.
pub fn parse_alone(path: &Path, text: &str) -> usize {
    let language = Language::of_path(path).unwrap_or(Language::Shell);
    if let Some((grammar, sdk)) = sdks::for_language(language) {
        if is_generated_sdk(text) {
            return 0;
        }
        Program::parse(grammar, sdk.idioms(), text, None, &TOOLBOX.vocabulary).1.len()
    } else if let Some(host) = host_of(language) {
        Shell::parse(text, host, may_run_kubectl).2.len()
    } else if language == Language::Hcl {
        Hcl::parse(text).1.len()
    } else {
        let is_template = yaml::is_template(text);
        let errors = |span| Yaml::parse(&text[span], is_template, ScalarRules::Manifest).2.len();
        yaml::split(text).into_iter().map(errors).sum()
    }
}
