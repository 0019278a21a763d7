/// What a finding is about, apart from where it stands. It holds no secret, white space or quotes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub rule: &'static str,
    /// The kind and name of the object or resource that it is in, or the operands of its command. Empty outside any.
    pub owner: String,
    /// The innermost key around it. Outside any owner, what stands before it on its line.
    pub field: String,
    /// The characters at fault.
    pub text: String,
}
