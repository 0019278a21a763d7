use super::trail::Trail;
use crate::syntax::hcl::Flow;
use crate::text::Span;
use crate::tools::terraform::facts::is_generated;
use crate::tools::terraform::secret_names::{is_plain_name, is_secret};
use crate::tools::terraform::whole_module::FileBlock;

/// One way by which a value reaches an attribute.
#[derive(Clone)]
pub struct Route<'a> {
    pub origin: SourceKind,
    /// This is the source's address, such as `random_password.db` or `module.db.var.password`. A literal's is empty.
    pub address: String,
    pub declared: Option<FileBlock<'a>>,
    /// The source is in the module that is being checked.
    pub is_own: bool,
    /// The value passes through these locals, variables and outputs.
    pub via: Trail,
    /// This says how much of the source arrives. A called module that may drop the source is taken to mix it in.
    pub carries: Flow,
    /// This source certainly makes the attribute's value ephemeral.
    pub makes_ephemeral: bool,
    /// These are the route's first and last reference in the checked file: the nearest to the attribute, and the
    /// nearest to the source.
    pub shown_at: Option<(Span, Span)>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum SourceKind {
    /// The source is a managed resource or a data source, from which these attributes are read.
    Stored {
        type_name: String,
        attributes: Vec<String>,
    },
    /// The source is an `ephemeral` block of this type.
    Ephemeral(String),
    /// The source is an output that is declared ephemeral, or `terraform.applying`. The output's value has routes of
    /// its own.
    Marker,
    Variable,
    Literal,
}

impl Route<'_> {
    pub fn is_ephemeral_variable(&self) -> bool {
        self.origin == SourceKind::Variable
            && self.declared.is_some_and(|found| found.block.sets_flag("ephemeral"))
    }

    /// Returns whether the state holds the secret. A value that is only mixed in counts if it is plainly a secret.
    pub fn is_in_state(&self) -> bool {
        let SourceKind::Stored { type_name, attributes } = &self.origin else { return false };
        let Some(attribute) = attributes.last().filter(|_| self.carries != Flow::None) else { return false };
        let exists = self.declared.is_some() || self.address.starts_with("data.");
        let is_plain = is_plain_name(attribute) && !is_generated(type_name);
        is_secret(type_name, attribute) || (self.carries == Flow::Whole && exists && !is_plain)
    }

    /// Returns whether a saved plan holds the secret.
    pub fn is_in_plan(&self) -> bool {
        match (&self.origin, self.declared) {
            (SourceKind::Literal, _) => self.carries == Flow::Whole,
            (SourceKind::Variable, Some(FileBlock { block, .. }))
                if block.is_fully_read() && !block.sets_flag("ephemeral") =>
            {
                self.carries == Flow::Whole || (self.carries == Flow::Mixed && block.sets_flag("sensitive"))
            }
            _ => false,
        }
    }

    /// Returns whether the secret is generated anew on each run.
    pub fn is_generated_each_run(&self) -> bool {
        matches!(&self.origin, SourceKind::Ephemeral(type_name) if is_generated(type_name))
            && self.carries != Flow::None
    }
}
