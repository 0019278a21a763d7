//! One folder a tool.

pub mod kubernetes;
pub mod pulumi;
pub mod terraform;

use std::rc::Rc;

use kubernetes::manifest::Purpose;
use kubernetes::{ManifestReader, Templating};
use pulumi::{ProgramReader, PulumiYamlReader};
use terraform::ModuleReader;

use crate::analysis::{Context, Language, Reader, Vocabulary};

pub fn reader(context: &Context, text: &str) -> Rc<dyn Reader> {
    let templating = || Templating::of_file(context, text);
    match context.language {
        Language::Yaml | Language::Json => Rc::new(ManifestReader::new(templating(), Purpose::Manifest)),
        Language::PulumiYaml => Rc::new(PulumiYamlReader { templating: templating(), is_program: true }),
        Language::StackConfiguration => {
            Rc::new(PulumiYamlReader { templating: templating(), is_program: false })
        }
        Language::Hcl | Language::TerraformJson => Rc::new(ModuleReader::new(context)),
        _ => Rc::new(ProgramReader::new(context, &Vocabulary).expect("every other language is a program's")),
    }
}
