use super::{AttributeRead, Identity, Node, Object, ProviderResource, ResourceType};
use crate::text::{Span, code};

/// Something that a tool found in a document.
#[derive(Clone, Debug)]
pub enum Item {
    Object(Object),
    Resource(ProviderResource),
    Read(AttributeRead),
    /// The settings of a whole deployment.
    Configuration(Node),
    /// Options whose resource cannot be seen.
    Options(Node),
    /// The words of a command line, from the program's name on. Each word's key is its position.
    Command(Node),
}

impl Item {
    pub fn as_object(&self) -> Option<&Object> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn as_object_mut(&mut self) -> Option<&mut Object> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Returns the type and the inputs of a provider's resource, or of a read of such a resource.
    pub fn as_inputs(&self) -> Option<(&ResourceType, &Node)> {
        match self {
            Self::Resource(resource) => Some((&resource.resource_type, &resource.inputs)),
            Self::Read(read) => Some((&read.resource_type, &read.inputs)),
            Self::Object(_) | Self::Configuration(_) | Self::Options(_) | Self::Command(_) => None,
        }
    }

    /// Returns the item's body, inputs or settings.
    pub fn values(&self) -> &Node {
        match self {
            Self::Object(object) => &object.body,
            Self::Resource(resource) => &resource.inputs,
            Self::Read(read) => &read.inputs,
            Self::Configuration(settings) | Self::Options(settings) | Self::Command(settings) => settings,
        }
    }

    pub fn options(&self) -> Option<&Node> {
        match self {
            Self::Object(object) => Some(&object.options),
            Self::Resource(resource) => Some(&resource.options),
            Self::Options(options) => Some(options),
            Self::Read(_) | Self::Configuration(_) | Self::Command(_) => None,
        }
    }

    pub fn label(&self) -> Option<&str> {
        match self {
            Self::Object(object) => object.label.as_deref(),
            Self::Resource(resource) => resource.label.as_deref(),
            Self::Read(_) | Self::Configuration(_) | Self::Options(_) | Self::Command(_) => None,
        }
    }

    pub fn identity(&self) -> Option<&Identity> {
        match self {
            Self::Object(object) => object.identity.as_ref().filter(|_| object.is_applied()),
            Self::Resource(resource) => resource.identity.as_ref(),
            Self::Read(_) | Self::Configuration(_) | Self::Options(_) | Self::Command(_) => None,
        }
    }

    /// Names the item in a sentence, as in "Secret `db`".
    pub fn title(&self) -> String {
        self.label()
            .map_or(self.kind_name().to_owned(), |label| format!("{} {}", self.kind_name(), code(label)))
    }

    /// Returns where the item's kind or type is named, or `None` for an item that is not deployed by itself.
    pub fn deployed_at(&self) -> Option<Span> {
        match self {
            Self::Object(object) => object.is_applied().then_some(object.kind_span),
            Self::Resource(resource) => Some(resource.type_span),
            Self::Read(_) | Self::Configuration(_) | Self::Options(_) | Self::Command(_) => None,
        }
    }

    /// Returns the item's kind, or the last word of its type.
    pub fn kind_name(&self) -> &str {
        match (self, self.as_inputs()) {
            (Self::Object(object), _) => object.kind_name(),
            (_, Some((ResourceType::Pulumi { name, .. } | ResourceType::Terraform { name, .. }, _))) => {
                name.rsplit('.').next().unwrap_or(name)
            }
            (_, None) => "configuration",
        }
    }

    /// Returns the span of the item's whole declaration.
    pub fn extent(&self) -> Span {
        match self {
            Self::Object(object) => object.extent,
            Self::Resource(resource) => resource.extent,
            Self::Read(_) | Self::Configuration(_) | Self::Options(_) | Self::Command(_) => {
                self.values().span
            }
        }
    }
}
