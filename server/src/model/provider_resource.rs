use std::rc::Rc;

use super::{Entry, Identity, Node, Presence, Str, Value, VersionRange};
use crate::text::Span;

/// A `ProviderResource` is a Terraform or Pulumi resource that is not itself a Kubernetes object.
#[derive(Clone, Debug)]
pub struct ProviderResource {
    pub resource_type: ResourceType,
    /// The type is named at this span.
    pub type_span: Span,
    /// The extent covers the resource's whole declaration.
    pub extent: Span,
    /// The label is the resource's name in the program or module that declares it.
    pub label: Option<Rc<str>>,
    /// A resource that is only written to a file has no identity.
    pub identity: Option<Identity>,
    pub inputs: Node,
    /// The options are what a program says about deploying the resource, under camel-case names.
    pub options: Node,
    /// The resource makes a Kubernetes Secret, so its `data` is secret.
    pub is_secret: bool,
    /// The resource applies this Kubernetes object, and waits for it.
    pub manifest: Option<Manifest>,
}

/// Only the values of a `Manifest` count, since its spans may point into another text.
#[derive(Clone, Debug)]
pub enum Manifest {
    Whole(Node),
    /// A template may add to the manifest.
    Partial(Node),
    /// The manifest is in the file at this path, from the folder of the resource's file.
    File(String),
}

/// An `AttributeRead` is an expression that reads one attribute of a resource.
#[derive(Clone, Debug)]
pub struct AttributeRead {
    pub resource_type: ResourceType,
    /// The inputs hold only the attribute that is read, with no known value.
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
    /// A Pulumi type has a package such as `aws`, and a name such as `rds.Instance`.
    Pulumi { package: String, name: String },
    /// A Terraform type has a name such as `aws_db_instance`, `data.aws_ami` or [`Self::MODULE_CALL`].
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

/// `Requirements` holds the versions that a Terraform module asks for.
#[derive(Debug, PartialEq, Eq)]
pub struct Requirements {
    /// This is the tightest bound on Terraform itself, and where it is written.
    pub terraform: Option<(VersionRange, String)>,
    /// The module has OpenTofu's own files, and the bound on Terraform stands in a `.tf` file, which OpenTofu may
    /// ignore.
    pub may_be_ignored: bool,
    pub providers: Vec<(String, VersionRange)>,
}
