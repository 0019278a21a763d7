/// A signature says what a finding is about, apart from its position. It holds no secret, white space or quotes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub rule: &'static str,
    /// The owner is the kind and name of the enclosing object or resource, or the operands of the enclosing command. It
    /// is empty if there is neither.
    pub owner: String,
    /// The field is the innermost key around the finding. Without an owner, it is the text before the finding on its
    /// line.
    pub field: String,
    /// The text is the characters at fault.
    pub text: String,
}
