use super::yaml_program;
use crate::analysis::{Document, Reader, Reading};
use crate::model::{Edit, Entry};
use crate::source::{FileId, Sources};
use crate::syntax::Syntax;
use crate::syntax::yaml::{self, ScalarRules, Yaml};
use crate::text::{Span, TextEdit};
use crate::tools::kubernetes::Templating;

/// Reads a Pulumi YAML program, or a stack's configuration.
#[derive(Clone)]
pub struct PulumiYamlReader {
    pub file: FileId,
    pub sources: Sources,
    pub templating: Templating,
    pub is_program: bool,
}

impl Reader for PulumiYamlReader {
    fn split(&self, text: &str) -> Vec<Span> {
        yaml::split(text)
    }

    fn read(&self, source: &str) -> Document {
        let rules = if self.is_program { ScalarRules::StrictBooleans } else { ScalarRules::Manifest };
        let (mut yaml, root, errors) = Yaml::parse(source, self.templating != Templating::None, rules);
        if !self.is_program {
            let found = yaml_program::configuration(&root).into_iter().collect();
            return Document::new(PulumiYamlReading { reader: self.clone(), yaml }, found, errors);
        }
        let (mut declared, reused) =
            yaml_program::read(&root, &yaml.text().source, &self.file, &self.sources);
        declared.mark_release_values(|entry| !reused.all.iter().any(|shared| shared.covers(entry)));
        yaml.mark_reused(reused.all, reused.pinned);
        Document {
            root: Some(root),
            ..declared.into_document(PulumiYamlReading { reader: self.clone(), yaml }, errors)
        }
    }

    fn suits(&self, text: &str) -> bool {
        self.templating.suits(text)
    }
}

struct PulumiYamlReading {
    reader: PulumiYamlReader,
    yaml: Yaml,
}

impl Reading for PulumiYamlReading {
    fn syntax(&self) -> &dyn Syntax {
        &self.yaml
    }

    fn reread(&self, source: &str) -> Document {
        self.reader.read(source)
    }

    fn spell(&self, document: &Document, edit: &Edit) -> Option<Vec<TextEdit>> {
        match edit {
            Edit::Conceal(entry) => Some(conceal(&document.source, entry)),
            // Older releases take an alias only as a URN, which holds the stack's name.
            Edit::Alias { declaration, alias } => {
                let owner = document.objects().find(|object| object.extent == *declaration)?;
                let is_named_by_key = document.source[*declaration].starts_with(owner.label.as_deref()?);
                let name = alias.name.as_deref().filter(|_| is_named_by_key && !alias.had_no_parent)?;
                Some(vec![self.yaml.insert_below(owner.kind_span, &["name".to_owned()], &name.into())?])
            }
            // The resource has no `properties` yet.
            Edit::Insert { parent, keys, value } if parent.span.is_empty() && !parent.is_null() => {
                let owner = document.objects().find(|object| object.body.span == parent.span)?;
                let keys = [&["properties".to_owned()], &keys[..]].concat();
                Some(vec![self.yaml.insert_below(owner.kind_span, &keys, value)?])
            }
            _ => self.yaml.spell(edit),
        }
    }
}

/// Wraps the entry's value in `fn::secret`. Only a literal on the entry's own line needs the wrapper, and can take it.
fn conceal(source: &str, entry: &Entry) -> Vec<TextEdit> {
    let (span, written) = (entry.value.span, &source[entry.span]);
    let is_simple = entry.value.as_str().is_some()
        && entry.span.covers(span)
        && !written.contains(['\n', '{', ',', '[', ']', '}', '|', '>']);
    if is_simple {
        vec![TextEdit::replace(span, format!("{{\"fn::secret\": {}}}", &source[span]))]
    } else {
        Vec::new()
    }
}
