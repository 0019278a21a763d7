use std::rc::Rc;

use super::{Entry, Node, Presence, Str, Value, VersionRange};
use crate::text::Span;

/// A resource of a provider, which is no Kubernetes object.
#[derive(Clone, Debug)]
pub struct ProviderResource {
    pub resource_type: ResourceType,
    /// Where the type is named.
    pub type_span: Span,
    /// All of its declaration.
    pub extent: Span,
    /// Its name in the program or module that declares it.
    pub label: Option<Rc<str>>,
    pub inputs: Node,
    /// What a program says about deploying it, under camel-case names.
    pub options: Node,
    /// It makes a Kubernetes Secret, so its `data` is secret.
    pub is_secret: bool,
    /// The Kubernetes object that it applies and waits for.
    pub manifest: Option<Manifest>,
}

/// Only its values count: its spans may be in a text of their own.
#[derive(Clone, Debug)]
pub enum Manifest {
    Whole(Node),
    /// A template may add to it.
    Partial(Node),
    /// A path from the folder of the resource's file.
    File(String),
}

/// An expression that reads one attribute of a resource.
#[derive(Clone, Debug)]
pub struct AttributeRead {
    pub resource_type: ResourceType,
    /// Inputs that hold only that attribute, with no known value.
    pub inputs: Node,
}

impl AttributeRead {
    pub fn new(resource_type: ResourceType, blocks: &[&str], attribute: Str) -> Self {
        let span = attribute.span;
        let entry = Entry {
            key: attribute,
            value: Node::new(span, Value::Unknown),
            span,
            presence: Presence::Certain,
        };
        Self { resource_type, inputs: Node::implied_around(entry).implied_at(blocks) }
    }
}

#[derive(Clone, Debug)]
pub enum ResourceType {
    /// The package `aws` and the type `rds.Instance`.
    Pulumi { package: String, name: String },
    /// `aws_db_instance`, `data.aws_ami` or [`Self::MODULE_CALL`].
    Terraform { name: String, requirements: Rc<Requirements> },
}

impl ResourceType {
    pub const MODULE_CALL: &str = "module";

    pub fn is_pulumi(&self, wanted_package: &str, wanted_name: &str) -> bool {
        matches!(self, Self::Pulumi { package, name } if package == wanted_package && name == wanted_name)
    }

    pub fn full_name(&self) -> String {
        match self {
            Self::Pulumi { package, name } => format!("{package}:{name}"),
            Self::Terraform { name, .. } => name.clone(),
        }
    }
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
