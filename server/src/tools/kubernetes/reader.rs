use std::path::Path;

use super::kustomize;
use super::manifest::{self, Purpose};
use crate::analysis::{Context, Document, Embedded, Glance, Language, Reader, Reading, Vocabulary};
use crate::model::{Item, Node, Origin, Str};
use crate::source::Sources;
use crate::syntax::yaml::{self, Interest, ScalarRules, Yaml};
use crate::syntax::{ParseError, ParseErrorKind, Syntax};
use crate::text::Span;
use crate::tools::kubectl::yaml_steps;

/// Whether a YAML file is a Go template, and why.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Templating {
    None,
    ByItsText,
    /// It lies under a `Chart.yaml`, or stands where a template is expected.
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

    pub fn suits(self, text: &str) -> bool {
        self == Self::ByItsPlace || self == Self::of_text(text)
    }
}

fn is_in_chart(sources: &Sources, folder: &Path) -> bool {
    struct InChart(bool);
    let look = |sources: &Sources| {
        InChart(
            sources.is_file(&folder.join("Chart.yaml"))
                || folder.parent().is_some_and(|parent| is_in_chart(sources, parent)),
        )
    };
    sources.derived(folder, look).0
}

#[derive(Clone)]
pub struct ManifestReader {
    templating: Templating,
    purpose: Purpose,
    /// A kustomization lists the file.
    is_kustomized: bool,
    /// How many strings the text is nested in.
    depth: usize,
    /// It tells which parts of a large document are worth reading. Without one, all are.
    vocabulary: Option<&'static Vocabulary>,
}

impl ManifestReader {
    pub fn new(templating: Templating, purpose: Purpose) -> Self {
        Self { templating, purpose, is_kustomized: false, depth: 0, vocabulary: None }
    }

    pub fn of_file(context: &Context, text: &str, vocabulary: &'static Vocabulary) -> Self {
        Self {
            is_kustomized: kustomize::is_listed(&context.sources, context.file.path()),
            vocabulary: Some(vocabulary),
            ..Self::new(Templating::of_file(context, text), Purpose::Manifest)
        }
    }

    fn parse(&self, source: &str) -> (Yaml, Node, Vec<ParseError>) {
        let is_template = self.templating != Templating::None;
        let Some(vocabulary) = self.vocabulary else {
            return Yaml::parse(source, is_template, ScalarRules::Manifest);
        };
        let interest = Interest {
            in_part: &|text| vocabulary.may_have_findings(Glance::new(Language::Yaml, text)),
            in_schema: &|text| vocabulary.may_have_keys(Glance::new(Language::Yaml, text)),
        };
        Yaml::parse_for(source, is_template, ScalarRules::Manifest, Some(interest))
    }

    /// Reads the documents in a string.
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
}

impl Reader for ManifestReader {
    fn split(&self, text: &str) -> Vec<Span> {
        yaml::split(text)
    }

    fn read(&self, source: &str) -> Document {
        let (yaml, root, mut errors) = self.parse(source);
        let mut found = manifest::find(&root, &self.purpose);
        let quoted_origin = match self.purpose {
            Purpose::Patch(_) => Some(Origin::Overlay),
            _ => self.is_kustomized.then_some(Origin::Manifest),
        };
        for object in found.objects.iter_mut().filter(|object| Some(object.origin) == quoted_origin) {
            kustomize::quote_annotations(object, source);
        }
        if found.has_records {
            for error in &mut errors {
                error.kind = ParseErrorKind::MaybeValid;
            }
        }
        let mut embedded = Vec::new();
        for (host, purpose) in found.texts {
            let templating = if purpose == Purpose::Composed {
                Templating::ByItsPlace
            } else {
                Templating::of_text(&host)
            };
            embedded
                .extend(Self { depth: self.depth, ..Self::new(templating, purpose) }.read_embedded(&host));
        }
        let mut items: Vec<_> = found.objects.into_iter().map(Item::Object).collect();
        if !found.has_records {
            yaml_steps::find(&root, &yaml, &mut items, &mut embedded);
        }
        Document { embedded, ..Document::new(ManifestReading { reader: self.clone(), yaml }, items, errors) }
    }

    fn suits(&self, text: &str) -> bool {
        self.templating.suits(text)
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
