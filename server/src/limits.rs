//! These limits on input are well above real use. A document that is past a limit is reported as unreadable.

pub const FILE_BYTES: usize = 64 << 20;
/// A program or a module has a lower limit, since its syntax tree takes far more memory.
pub const PROGRAM_BYTES: usize = 8 << 20;
/// This limits the words, signs and lines in a program. The densest code takes nearly 2 kB for each while it is edited.
pub const PROGRAM_TOKENS: usize = 500_000;
/// No single object is larger than this. A larger file is checked with care for memory.
pub const WHOLE_DOCUMENT_BYTES: usize = 1 << 20;
/// This limits the values in one YAML or JSON document.
pub const VALUES: usize = 1_000_000;
/// The proof of an edit holds a document twice, so a document past either of these gets findings and no edit.
pub const EDITED_VALUES: usize = VALUES / 2;
pub const EDITED_BYTES: usize = 16 << 20;
/// This limits the documents in one file.
pub const DOCUMENTS: usize = 100_000;
pub const NESTING: usize = 200;
/// A long chain of operators or calls nests in the syntax tree, though not to the eye.
pub const SYNTAX_NESTING: usize = 1000;
/// This stack has room for the deepest input that the limits allow, on every platform.
pub const STACK_BYTES: usize = 64 << 20;
/// This limits the locals, variables and outputs that a Terraform value is followed through.
pub const NAMES_ON_A_ROUTE: usize = 50;
/// This limits the values that aliases or constants may add to one document.
pub const EXPANSION: usize = 500_000;

/// This limits the objects and includes of one deployment. A file counts each time that a kustomization includes it.
pub const DEPLOYMENT_PARTS: usize = 250_000;

pub fn too_large() -> String {
    format!("it is larger than {} MiB", FILE_BYTES >> 20)
}
