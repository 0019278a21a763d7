//! Reading a YAML or JSON file as Kubernetes manifests.

use super::folders::is_in_chart;
use super::kcl_reader::KclReader;
use super::kustomize;
use super::manifest::{self, Purpose};
use crate::analysis::{Context, Document, Embedded, Language, Reader, Reading, Vocabulary};
use crate::model::{Item, Object, Origin, Str};
use crate::syntax::yaml::{self, ScalarRules, Yaml};
use crate::syntax::{ParseErrorKind, Syntax};
use crate::text::{Span, has_word};
use crate::tools::kubectl::reader::{may_run_kubectl, may_wait};
use crate::tools::kubectl::yaml_steps;

/// Tells whether a YAML text is read as a Go template, and why.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Templating {
    None,
    /// The text has a template action.
    ByItsText,
    /// The text lies under a `Chart.yaml`, or in a field that holds a template.
    ByItsPlace,
}

impl Templating {
    pub fn of_file(context: &Context, text: &str) -> Self {
        if is_in_chart(&context.sources, context.file.folder()) {
            Self::ByItsPlace
        } else {
            Self::of_text(text)
        }
    }

    pub fn of_text(text: &str) -> Self {
        if yaml::is_template(text) { Self::ByItsText } else { Self::None }
    }

    /// Returns whether `text`, a later version of the same file, is templated in the same way.
    pub fn suits(self, text: &str) -> bool {
        self == Self::ByItsPlace || self == Self::of_text(text)
    }
}

#[derive(Clone)]
pub struct ManifestReader {
    templating: Templating,
    purpose: Purpose,
    /// A kustomization lists the file.
    is_kustomized: bool,
    /// The number of strings that the text is nested in.
    depth: usize,
    /// This is set for a JSON file, which is parsed only if it has one of the words that matter.
    json_vocabulary: Option<&'static Vocabulary>,
}

impl ManifestReader {
    pub fn new(templating: Templating, purpose: Purpose) -> Self {
        Self { templating, purpose, is_kustomized: false, depth: 0, json_vocabulary: None }
    }

    pub fn of_file(context: &Context, text: &str, vocabulary: &'static Vocabulary) -> Self {
        Self {
            is_kustomized: kustomize::is_listed(&context.sources, context.file.path()),
            json_vocabulary: (context.language == Language::Json).then_some(vocabulary),
            ..Self::new(Templating::of_file(context, text), Purpose::Manifest)
        }
    }

    /// Reads the documents inside the string `host`.
    pub fn read_embedded(mut self, host: &Str) -> Vec<Embedded> {
        const DEEPEST: usize = 3;
        self.depth += 1;
        if self.depth > DEEPEST {
            return Vec::new();
        }
        let read =
            |span: Span| Embedded { host: host.clone(), start: span.start, document: self.read(&host[span]) };
        yaml::split(host).into_iter().map(read).collect()
    }

    /// Reads a patch or a template that this document holds as a string.
    fn read_inner(&self, host: &Str, purpose: Purpose) -> Vec<Embedded> {
        let templating =
            if purpose == Purpose::Composed { Templating::ByItsPlace } else { Templating::of_text(host) };
        Self { depth: self.depth, ..Self::new(templating, purpose) }.read_embedded(host)
    }

    /// Turns numbers and booleans into strings, in the annotations that pass through Kustomize.
    fn quote_as_kustomize_does(&self, objects: &mut [Object], source: &str) {
        let origin = match self.purpose {
            Purpose::Patch(_) => Origin::Overlay,
            _ if self.is_kustomized => Origin::Manifest,
            _ => return,
        };
        for object in objects.iter_mut().filter(|object| object.origin == origin) {
            kustomize::quote_annotations(object, source);
        }
    }
}

impl Reader for ManifestReader {
    fn split(&self, text: &str) -> Vec<Span> {
        yaml::split(text)
    }

    fn read(&self, source: &str) -> Document {
        let (yaml, root, mut errors) =
            Yaml::parse(source, self.templating != Templating::None, ScalarRules::Manifest);
        let mut found = manifest::find(&root, &self.purpose);
        self.quote_as_kustomize_does(&mut found.objects, source);
        if found.has_records {
            for error in &mut errors {
                error.kind = ParseErrorKind::MaybeValid;
            }
        }
        let inner = found.embedded_yaml.into_iter();
        let mut embedded: Vec<_> =
            inner.flat_map(|(host, purpose)| self.read_inner(&host, purpose)).collect();
        let in_kcl =
            |host: Str| Embedded { start: 0, document: KclReader { vocabulary: None }.read(&host), host };
        embedded.extend(found.embedded_kcl.into_iter().map(in_kcl));
        let mut items: Vec<_> = found.objects.into_iter().map(Item::Object).collect();
        if !found.has_records {
            yaml_steps::find(&root, &yaml, &mut items, &mut embedded);
        }
        Document {
            embedded,
            root: Some(root),
            ..Document::new(ManifestReading { reader: self.clone(), yaml }, items, errors)
        }
    }

    fn suits(&self, text: &str) -> bool {
        self.templating.suits(text)
    }

    /// Any YAML may be an object, a kustomization or a chart's values. Most JSON is other data.
    fn may_hold_items(&self, source: &str) -> bool {
        let Some(vocabulary) = self.json_vocabulary else { return true };
        let has_escaped_letter = || ["\\u", "\\U", "\\x"].iter().any(|escape| source.contains(escape));
        manifest::may_be_in(source)
            || vocabulary.may_have_keys(source)
            || may_run_kubectl(source)
            || has_escaped_letter()
    }

    fn plainly_holds_items(&self, source: &str) -> bool {
        has_word(source, "apiVersion") || may_wait(source)
    }
}

struct ManifestReading {
    reader: ManifestReader,
    yaml: Yaml,
}

impl Reading for ManifestReading {
    fn syntax(&self) -> &dyn Syntax {
        &self.yaml
    }

    fn reread(&self, source: &str) -> Document {
        self.reader.read(source)
    }
}
