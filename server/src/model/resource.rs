use std::rc::Rc;

use super::{Entry, Lookup, Node, Str, Value};
use crate::runtime::annotation::{Key, Operation};
use crate::runtime::kind::Gvk;
use crate::runtime::upjet;
use crate::runtime::version::{Version, VersionRange};
use crate::runtime::waits::{AwaitSettings, Setting};
use crate::text::Span;

pub const ANNOTATIONS: [&str; 2] = ["metadata", "annotations"];
pub const LABELS: [&str; 2] = ["metadata", "labels"];

pub fn annotation_path(key: Key) -> [&'static str; 3] {
    ["metadata", "annotations", key.name()]
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub kind: Kind,
    /// Where the kind or type is named.
    pub kind_span: Span,
    pub origin: Origin,
    /// All of its declaration.
    pub extent: Span,
    /// Its name in the program or module that declares it.
    pub label: Option<Rc<str>>,
    /// The Kubernetes object, if it is one.
    pub body: Node,
    /// The attributes of anything else.
    pub inputs: Node,
    /// How its language spells the name of an input.
    pub spell_name: fn(&str) -> String,
    /// What to point at, if the group that applies it sets `skipAwait`.
    pub skipped_by: Option<Span>,
    /// Pulumi's resource options, under their camel-case names.
    pub options: Node,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Kubernetes(Gvk),
    /// A Kubernetes object whose kind cannot be seen.
    Unknown,
    /// Any other Pulumi resource: the package `aws` and the type `rds.Instance`.
    Provider {
        package: String,
        type_name: String,
    },
    StackConfiguration,
    /// `aws_db_instance`, `data.aws_ami` or [`Kind::MODULE_CALL`].
    Terraform {
        type_name: String,
        requirements: Rc<Requirements>,
    },
}

impl Kind {
    pub const MODULE_CALL: &str = "module";
}

/// The versions that a Terraform module asks for.
#[derive(Debug, PartialEq, Eq)]
pub struct Requirements {
    /// The tightest bound on Terraform itself, and where it is written.
    pub terraform: Option<(VersionRange, String)>,
    /// The module has OpenTofu's own files, and that bound stands in a `.tf` file, which OpenTofu may ignore.
    pub may_be_ignored: bool,
    pub providers: Vec<(String, VersionRange)>,
}

impl Requirements {
    /// Whether the lock file or a constraint allows `provider` only before `release`.
    pub fn holds_below(&self, provider: &str, release: Version) -> bool {
        self.providers.iter().any(|(name, range)| name == provider && range.all_before(release))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An object of its own in a manifest.
    Manifest,
    /// A resource in a program, which Pulumi may name.
    Program,
    /// A `…Patch` resource, which changes an object that it does not own.
    Patch,
    /// Inside another object, whose controller applies it.
    Nested,
    /// Part of an object that is written elsewhere, such as a Kustomize patch.
    Overlay,
    /// A map of annotations whose object cannot be seen, and may be no Kubernetes object at all.
    Loose,
    /// No declaration, but an expression that reads the one attribute in its inputs.
    Read,
}

impl Resource {
    pub fn new(kind: Kind, kind_span: Span, origin: Origin, body: Node) -> Self {
        let nothing = Node::new(Span::default(), Value::Null);
        Self {
            kind,
            kind_span,
            origin,
            extent: body.span,
            label: None,
            body,
            inputs: nothing.clone(),
            spell_name: str::to_owned,
            skipped_by: None,
            options: nothing,
        }
    }

    /// Something that is not a Kubernetes object.
    pub fn without_body(kind: Kind, kind_span: Span, origin: Origin, inputs: Node) -> Self {
        Self {
            inputs,
            ..Self::new(kind, kind_span, origin, Node::new(Span::at(kind_span.start), Value::Unknown))
        }
    }

    /// A read of `attribute`, which is nested in `blocks`.
    pub fn read_of(kind: Kind, blocks: &[&str], attribute: Str) -> Self {
        let span = attribute.span;
        let entry = Entry { key: attribute, value: Node::new(span, Value::Unknown), span, certain: true };
        Self::without_body(kind, span, Origin::Read, Node::implied_around(entry).implied_at(blocks))
    }

    /// `map` as the annotations or labels, by `path`, of an object that cannot be seen.
    pub fn around(map: &Node, path: &[&str], origin: Origin) -> Self {
        Self::new(Kind::Unknown, Span::at(map.span.start), origin, map.clone().implied_at(path))
    }

    pub fn gvk(&self) -> Option<&Gvk> {
        match &self.kind {
            Kind::Kubernetes(gvk) => Some(gvk),
            _ => None,
        }
    }

    pub fn is_kubernetes(&self) -> bool {
        matches!(self.kind, Kind::Kubernetes(_) | Kind::Unknown)
    }

    /// Its namespace and name, if the name is fixed. A computed namespace counts by its expression.
    pub fn address(&self) -> Option<[String; 2]> {
        let namespace = self.body.lookup(&["metadata", "namespace"]);
        let namespace = if namespace.is_unset() { String::new() } else { namespace.node()?.spelling()? };
        Some([namespace, self.fixed_name()?.to_owned()])
    }

    pub fn fixed_name(&self) -> Option<&str> {
        self.body.lookup(&["metadata", "name"]).text().filter(|name| !name.is_empty())
    }

    /// The kind, for a sentence.
    pub fn kind_name(&self) -> &str {
        self.gvk().map_or("object", |gvk| &gvk.kind)
    }

    /// Whether Pulumi would deploy it as it stands here.
    pub fn is_whole(&self) -> bool {
        matches!(self.origin, Origin::Manifest | Origin::Program) && self.is_kubernetes()
    }

    fn has_for_provider(&self) -> bool {
        !self.body.all_at(&["spec", "forProvider"]).is_empty()
    }

    pub fn is_upjet(&self) -> bool {
        self.gvk().and_then(upjet::manages) == Some(true)
    }

    pub fn may_be_upjet(&self) -> bool {
        self.gvk().is_none_or(|gvk| upjet::manages(gvk).unwrap_or_else(|| self.has_for_provider()))
    }

    pub fn is_never_upjet(&self) -> bool {
        self.gvk().and_then(upjet::manages) == Some(false)
    }

    /// A Crossplane managed resource.
    pub fn is_managed(&self) -> bool {
        self.has_for_provider() || self.is_upjet()
    }

    pub fn annotation(&self, key: Key) -> Lookup<'_> {
        self.body.lookup(&annotation_path(key))
    }

    /// Every annotation that it may carry.
    pub fn annotations(&self) -> impl Iterator<Item = &Entry> {
        self.body.entries_at(&ANNOTATIONS)
    }

    pub fn known_annotations(&self) -> impl Iterator<Item = (Key, &Entry)> {
        self.annotations().filter_map(|entry| Some((Key::named(&entry.key)?, entry)))
    }

    /// Every string that the annotation may hold.
    pub fn annotation_values(&self, key: Key) -> impl Iterator<Item = (&Node, &Str)> {
        self.body.all_at(&annotation_path(key)).into_iter().filter_map(|node| Some((node, node.as_str()?)))
    }

    /// The paths of the annotations of the pod and Job templates that it holds.
    pub fn template_annotation_paths(&self) -> impl Iterator<Item = &'static [&'static str]> {
        const PATHS: [&[&str]; 3] = [
            &["spec", "template", "metadata", "annotations"],
            &["spec", "jobTemplate", "metadata", "annotations"],
            &["spec", "jobTemplate", "spec", "template", "metadata", "annotations"],
        ];
        let holds_pods = self.gvk().is_some_and(Gvk::is_built_in)
            || !self.body.all_at(&["spec", "template", "spec", "containers"]).is_empty();
        PATHS.into_iter().filter(move |_| holds_pods)
    }

    /// The entries of `spec.timeouts` on an upjet resource.
    pub fn spec_timeouts(&self) -> impl Iterator<Item = (Operation, &Entry)> {
        let entries = self.body.entries_at(&["spec", "timeouts"]).filter(|_| self.is_upjet());
        entries.filter_map(|entry| Some((Operation::named(&entry.key)?, entry)))
    }

    /// The upjet timeouts that it carries, in both proposed forms.
    pub fn upjet_timeouts(&self) -> impl Iterator<Item = (Operation, &Entry)> {
        let annotated = self.known_annotations().filter_map(|(key, entry)| match key {
            Key::UpjetTimeout(operation) if !self.is_never_upjet() => Some((operation, entry)),
            _ => None,
        });
        annotated.chain(self.spec_timeouts())
    }

    pub fn option(&self, name: &str) -> Lookup<'_> {
        self.options.lookup(&[name])
    }

    pub fn await_settings(&self, has_modes: bool) -> AwaitSettings<'_> {
        let annotation = |key| self.annotation(key).setting(Node::text);
        let custom = |operation: Operation| -> Setting<&str> {
            self.options.lookup(&["customTimeouts", operation.name()]).setting(Node::text)
        };
        AwaitSettings {
            kind: self.gvk(),
            skip_await: if self.skipped_by.is_some() {
                Setting::Is("true")
            } else {
                annotation(Key::SkipAwait)
            },
            wait_for: annotation(Key::WaitFor),
            timeout_seconds: annotation(Key::TimeoutSeconds),
            deletion_policy: annotation(Key::DeletionPropagationPolicy),
            custom_timeouts: Operation::CHANGES.map(custom),
            retain_on_delete: self.option("retainOnDelete").setting(Node::as_bool),
            secret_type: self.body.lookup(&["type"]).setting(Node::text),
            is_patch: self.origin == Origin::Patch,
            has_modes,
        }
    }
}
