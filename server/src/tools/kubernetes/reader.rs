use std::path::Path;

use super::kustomize;
use super::manifest::{self, Purpose};
use crate::analysis::{Context, Document, Embedded, Language, Reader, Reading};
use crate::model::{Item, Origin, Str};
use crate::source::Sources;
use crate::syntax::yaml::{self, ScalarRules, Yaml};
use crate::syntax::{ParseErrorKind, Syntax};
use crate::text::{Span, has_word};
use crate::tools::kubectl::reader::{may_run_kubectl, may_wait};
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
    is_json: bool,
}

impl ManifestReader {
    pub fn new(templating: Templating, purpose: Purpose) -> Self {
        Self { templating, purpose, is_kustomized: false, depth: 0, is_json: false }
    }

    pub fn of_file(context: &Context, text: &str) -> Self {
        Self {
            is_kustomized: kustomize::is_listed(&context.sources, context.file.path()),
            is_json: context.language == Language::Json,
            ..Self::new(Templating::of_file(context, text), Purpose::Manifest)
        }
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
        let (yaml, root, mut errors) =
            Yaml::parse(source, self.templating != Templating::None, ScalarRules::Manifest);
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
        let may_hide_a_word = || source.contains("\\u") || source.contains("\\x");
        !self.is_json || manifest::may_be_in(source) || may_run_kubectl(source) || may_hide_a_word()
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
