use crate::model::Operation;

pub const NOTHING: &str = "nothing";
const UNKNOWN: &str = "unknown";

/// A limit is the length of a timeout, and the setting that gives it.
pub type Limit = (i64, &'static str);

/// An `OperationWait` says what a tool waits for when it creates, updates or deletes something.
#[derive(Clone, PartialEq, Eq)]
pub struct OperationWait {
    pub operation: Operation,
    /// These words complete "It waits for". JSON has them as they are.
    pub waits_for: String,
    /// Text shows these words instead, where they say more.
    pub in_plain_words: Option<String>,
    pub decided_by: &'static str,
    /// If the wait is not known, this says why. Text shows the reason in place of `decided_by`.
    pub unknown_because: Option<String>,
    /// This is `None` if nothing is awaited, or the length is unknown or endless.
    pub timeout: Option<Limit>,
    pub is_endless: bool,
    /// Code that cannot be seen may set these options, which would change the wait.
    pub may_be_overridden_by: Vec<&'static str>,
}

impl OperationWait {
    pub fn new(
        operation: Operation,
        waits_for: &str,
        decided_by: &'static str,
        timeout: Option<Limit>,
    ) -> Self {
        Self {
            operation,
            waits_for: waits_for.to_owned(),
            in_plain_words: None,
            decided_by,
            unknown_because: None,
            timeout: timeout.filter(|_| waits_for != NOTHING),
            is_endless: false,
            may_be_overridden_by: Vec::new(),
        }
    }

    pub fn unknown(operation: Operation) -> Self {
        Self::new(operation, UNKNOWN, "default", None)
    }

    /// Returns the same wait for a create and an update, and an unknown one for a delete.
    pub fn on_apply(waits_for: &str, decided_by: &'static str, timeout: Option<Limit>) -> [Self; 3] {
        Operation::CHANGES.map(|operation| match operation {
            Operation::Delete => Self::unknown(operation),
            _ => Self::new(operation, waits_for, decided_by, timeout),
        })
    }

    pub fn endless_on_apply(waits_for: &str, decided_by: &'static str) -> [Self; 3] {
        Self::on_apply(waits_for, decided_by, None).map(|wait| Self { is_endless: wait.takes_time(), ..wait })
    }

    pub fn unknown_on_apply(reason: &str) -> [Self; 3] {
        let because = |operation| (operation != Operation::Delete).then(|| reason.to_owned());
        Operation::CHANGES
            .map(|operation| Self { unknown_because: because(operation), ..Self::unknown(operation) })
    }

    /// Tells whether there is anything to say about the wait.
    pub fn is_described(&self) -> bool {
        self.waits_for != UNKNOWN || self.unknown_because.is_some()
    }

    pub fn takes_time(&self) -> bool {
        self.waits_for != NOTHING && self.is_described()
    }
}
