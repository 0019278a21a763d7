//! Reads a Composition as its steps, and the resources that each step is seen to compose.

use std::sync::LazyLock;

use regex::Regex;

use super::composition::{self, Template};
use super::functions::{GO_TEMPLATING, KCL, TemplateFunction};
use crate::analysis::{Context, Document, Embedded, Finding};
use crate::model::{Node, Object, Origin, Str, UNKNOWN_TEXT, VersionRange};
use crate::syntax::yaml::GoTemplate;
use crate::text::{Span, code};
use crate::tools::kubernetes::manifest::object_at;

pub const AUTO_READY: &str = "function-auto-ready";

pub struct Pipeline<'a> {
    pub document: &'a Document,
    pub composition: &'a Object,
    pub steps: Vec<Step<'a>>,
}

pub struct Step<'a> {
    pub node: &'a Node,
    pub function: Function<'a>,
    pub resources: Vec<Resource<'a>>,
}

#[derive(Clone, Copy)]
pub enum Function<'a> {
    /// The step is function-patch-and-transform, or stands for the Composition's own `resources`.
    Patches,
    /// The step runs this inline source.
    Template(&'static TemplateFunction, &'a Str),
    AutoReady(VersionRange),
    /// The function only gathers data for later steps.
    Passive,
    /// The source is a file, an address or a template of another tool, as this span shows.
    Remote(Span),
    Unknown,
}

pub struct Resource<'a> {
    pub object: Object,
    /// The composite tracks the resource by this name.
    pub name: Option<&'a str>,
    /// A Go template prints the resource only under these conditions.
    pub conditions: Vec<String>,
    pub written: Written<'a>,
}

#[derive(Clone, Copy)]
pub enum Written<'a> {
    AsBase(Template<'a>),
    /// The resource is in the embedded document with this index. An `if` or a loop in KCL makes it optional.
    Inline {
        index: usize,
        is_optional: bool,
    },
}

static NAMING_ACTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\{\{-?\s*setResourceNameAnnotation\s+"([^"\\]*)"\s*-?\}\}"#).expect("the pattern is tested")
});

impl<'a> Pipeline<'a> {
    /// Returns the pipeline of each Composition that is written whole. A patch may be only a part of one.
    pub fn all(document: &'a Document, context: &Context) -> Vec<Self> {
        let is_whole = |object: &&Object| {
            composition::is_composition(object) && matches!(object.origin, Origin::Manifest | Origin::Nested)
        };
        document
            .objects()
            .filter(is_whole)
            .map(|composition| Self::of(document, composition, context))
            .collect()
    }

    fn of(document: &'a Document, composition: &'a Object, context: &Context) -> Self {
        let mut pipeline = Self { document, composition, steps: Vec::new() };
        let listed = composition.body.lookup(&["spec", "pipeline"]).node().map_or(&[][..], Node::items);
        let own = composition::native_spec(composition).map(|spec| (spec, Function::Patches));
        for (node, function) in
            own.into_iter().chain(listed.iter().map(|step| (step, function_of(step, context))))
        {
            let resources = match function {
                Function::Patches => pipeline.bases_in(node),
                Function::Template(function, source) => pipeline.written_in(function, source),
                _ => Vec::new(),
            };
            pipeline.steps.push(Step { node, function, resources });
        }
        pipeline
    }

    pub fn embedded(&self, index: usize) -> &'a Embedded {
        &self.document.embedded[index]
    }

    /// Returns where a span of a resource lies in the Composition's own document.
    pub fn outer_span(&self, resource: &Resource, span: Span) -> Span {
        let Written::Inline { index, .. } = resource.written else { return span };
        let Embedded { host, start, .. } = self.embedded(index);
        host.offsets.to_source(span.shifted(*start))
    }

    fn bases_in(&self, step: &Node) -> Vec<Resource<'a>> {
        let own =
            composition::templates(self.composition).filter(|template| step.span.covers(template.node.span));
        let resource = |template: Template<'a>| {
            let object = object_at(&template.patched_base()?, Origin::Nested);
            Some(Resource {
                object,
                name: template.node.lookup(&["name"]).text(),
                conditions: Vec::new(),
                written: Written::AsBase(template),
            })
        };
        own.filter_map(resource).collect()
    }

    fn written_in(&self, function: &TemplateFunction, source: &Str) -> Vec<Resource<'a>> {
        let mut resources = Vec::new();
        let template = if function.is_kcl() { GoTemplate::default() } else { GoTemplate::read(source) };
        for (index, inner) in
            self.document.embedded.iter().enumerate().filter(|(_, inner)| inner.host.span == source.span)
        {
            let Some(root) = &inner.document.root else { continue };
            let is_kcl = function.is_kcl();
            for item in if is_kcl { root.items() } else { std::slice::from_ref(root) } {
                for node in item.alternatives().iter().filter(|node| !node.all_at(&["kind"]).is_empty()) {
                    let object = object_at(node, Origin::Nested);
                    let offset = inner.start + object.kind_span.start;
                    let annotated = node.lookup(&["metadata", "annotations", function.name_key()]);
                    let name = annotated.text().or_else(|| {
                        if is_kcl {
                            node.lookup(&["metadata", "name"]).text().filter(|_| annotated.is_unset())
                        } else {
                            Some(NAMING_ACTION.captures(&inner.document.source)?.get(1)?.as_str())
                        }
                    });
                    let written = Written::Inline { index, is_optional: item.alternatives().len() > 1 };
                    let conditions = template.conditions_at(offset, "");
                    resources.extend((!template.is_comment(offset)).then_some(Resource {
                        object,
                        name,
                        conditions,
                        written,
                    }));
                }
            }
        }
        resources.retain(|resource| !self.is_instruction(&resource.object));
        resources
    }

    /// Tells whether an object that a template prints only instructs the function, or sets the composite's status.
    /// If the composite's kind is not known, any custom kind may be it.
    fn is_instruction(&self, object: &Object) -> bool {
        let composite = self.composition.body.lookup(&["spec", "compositeTypeRef", "kind"]).text();
        object.gvk().is_none_or(|gvk| {
            gvk.group.ends_with(".fn.crossplane.io")
                || gvk.group.ends_with("krm.kcl.dev")
                || composite.map_or(gvk.group.contains('.'), |kind| kind == gvk.kind)
        })
    }
}

impl Written<'_> {
    /// Places a finding whose span and fixes belong to the resource.
    pub fn holding(self, finding: Finding) -> Finding {
        let Self::Inline { index, .. } = self else { return finding };
        Finding { embedded: Some(index), ..finding }
    }
}

impl Step<'_> {
    /// Returns how a sentence names the step.
    pub fn title(&self) -> String {
        match self.node.lookup(&["step"]).text() {
            Some(name) => format!("step {}", code(name)),
            None if self.node.all_at(&["functionRef"]).is_empty() => "Crossplane".to_owned(),
            None => "its step".to_owned(),
        }
    }

    pub fn span(&self) -> Span {
        let name = self.node.lookup(&["step"]).node().and_then(Node::as_str).map(Str::contents);
        name.or_else(|| Some(self.node.entries().first()?.key.contents())).unwrap_or(self.node.span)
    }
}

/// Knows a function by its input, or else by the package that the workspace installs under the step's name for it.
fn function_of<'a>(step: &'a Node, context: &Context) -> Function<'a> {
    let input = |path: &[&str]| step.lookup(&[&["input"], path].concat());
    let inline = |function, source: Option<&'a Str>| match source {
        // Helm may fill in a part of the source.
        Some(source) if !source.contains(UNKNOWN_TEXT) => Function::Template(function, source),
        _ => Function::Remote(step.lookup(&["input"]).entry().map_or(step.span, |entry| entry.key.span)),
    };
    let group = input(&["apiVersion"]).text().and_then(|version| version.split('/').next());
    match group {
        Some("pt.fn.crossplane.io") => Function::Patches,
        Some("environmentconfigs.fn.crossplane.io" | "extra-resources.fn.crossplane.io") => Function::Passive,
        Some("gotemplating.fn.crossplane.io") => match input(&["source"]).node() {
            Some(source) if matches!(source.text(), Some("FileSystem" | "Environment")) => {
                Function::Remote(source.span)
            }
            _ if !input(&["delims"]).is_unset() || !input(&["inline", "templates"]).is_unset() => {
                Function::Unknown
            }
            _ => inline(&GO_TEMPLATING, input(&["inline", "template"]).node().and_then(Node::as_str)),
        },
        Some("krm.kcl.dev") => {
            let (source, target) =
                (input(&["spec", "source"]).node().and_then(Node::as_str), input(&["spec", "target"]));
            match source {
                Some(source) if !composition::is_inline_kcl(source) => Function::Remote(source.contents()),
                _ if target.is_unset() || matches!(target.text(), Some("Default" | "Resources")) => {
                    inline(&KCL, source)
                }
                _ => Function::Unknown,
            }
        }
        // From 0.7.0, the input of function-auto-ready may hold checks of the author's own.
        None if step.lookup(&["input"]).is_unset() => {
            installed_auto_ready(step, context).map_or(Function::Unknown, Function::AutoReady)
        }
        _ => Function::Unknown,
    }
}

fn installed_auto_ready(step: &Node, context: &Context) -> Option<VersionRange> {
    let (name, installed) =
        (step.lookup(&["functionRef", "name"]).text()?, context.index.as_ref()?.functions()?);
    let named = installed.iter().filter(|function| function.name == name);
    let releases = named.map(|function| (function.package == AUTO_READY).then_some(function.releases));
    releases.collect::<Option<Vec<_>>>()?.into_iter().reduce(VersionRange::hull)
}
