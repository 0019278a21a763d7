use super::trail::Trail;
use crate::syntax::hcl::Flow;
use crate::text::Span;
use crate::tools::terraform::facts::{is_generated, is_plain_name, is_secret};
use crate::tools::terraform::whole_module::FileBlock;

/// One way by which a value reaches an attribute.
#[derive(Clone)]
pub struct Route<'a> {
    pub origin: SourceKind,
    /// `random_password.db`, or `module.db.var.password`. Empty for a literal.
    pub address: String,
    pub declared: Option<FileBlock<'a>>,
    /// It starts in the module that is being checked.
    pub is_own: bool,
    /// The locals, variables and outputs on the way, from the source on.
    pub via: Trail,
    /// How much of the source arrives. A called module that may drop it is taken to mix it in.
    pub carries: Flow,
    /// Terraform certainly takes the attribute's value for ephemeral because of it.
    pub is_marked: bool,
    /// The references in the file that is being checked: the nearest to the attribute, and the nearest to the source.
    pub shown_at: Option<(Span, Span)>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum SourceKind {
    /// A managed resource or a data source, and the names that are read from it.
    Stored {
        type_name: String,
        attributes: Vec<String>,
    },
    /// An `ephemeral` block, by its type.
    Ephemeral(String),
    /// An output that is declared ephemeral, or `terraform.applying`. What it is made from has routes of its own.
    Marker,
    Variable,
    Literal,
}

impl Route<'_> {
    pub fn is_ephemeral_variable(&self) -> bool {
        self.origin == SourceKind::Variable
            && self.declared.is_some_and(|found| found.block.says("ephemeral"))
    }

    /// Whether the state holds the secret. Of the values that are only mixed in, just the plain secrets count.
    pub fn is_in_state(&self) -> bool {
        let SourceKind::Stored { type_name, attributes } = &self.origin else { return false };
        let Some(attribute) = attributes.last().filter(|_| self.carries != Flow::None) else { return false };
        let exists = self.declared.is_some() || self.address.starts_with("data.");
        let is_plain = is_plain_name(attribute) && !is_generated(type_name);
        is_secret(type_name, attribute) || (self.carries == Flow::Whole && exists && !is_plain)
    }

    /// Whether a saved plan holds it.
    pub fn is_in_plan(&self) -> bool {
        match (&self.origin, self.declared) {
            (SourceKind::Literal, _) => self.carries == Flow::Whole,
            (SourceKind::Variable, Some(FileBlock { block, .. }))
                if block.is_whole() && !block.says("ephemeral") =>
            {
                self.carries == Flow::Whole || (self.carries == Flow::Mixed && block.says("sensitive"))
            }
            _ => false,
        }
    }

    /// Whether it is made anew on each run.
    pub fn is_fresh(&self) -> bool {
        matches!(&self.origin, SourceKind::Ephemeral(type_name) if is_generated(type_name))
            && self.carries != Flow::None
    }
}
