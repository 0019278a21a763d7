//! Holds what differs between the tools that read CEL.

/// A dialect says how one setting of a tool reads CEL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    /// Each of these variables is the object. If there are none, the object's own fields are the variables, and the
    /// tool checks no types before it runs the expression.
    pub variables: &'static [&'static str],
    /// The wait passes only once the expression is true, which is not so for one that tells of a failure.
    pub must_hold: bool,
}

impl Dialect {
    /// Returns the text that comes before the name of one of the object's own fields.
    pub fn prefix(self) -> String {
        self.variables.first().map(|variable| format!("{variable}.")).unwrap_or_default()
    }

    /// Returns an expression that holds while `condition` is true.
    pub fn condition(self, condition: &str) -> String {
        format!("{}status.conditions.exists(c, c.type == '{condition}' && c.status == 'True')", self.prefix())
    }

    /// Returns an expression that holds once a Deployment is rolled out. `Available` alone stays true while new pods
    /// crash, but the reason `NewReplicaSetAvailable` is set only when the newest generation is ready.
    pub fn rolled_out(self) -> String {
        let object = self.prefix();
        format!(
            "{object}status.observedGeneration == {object}metadata.generation \
             && {object}status.conditions.exists(c, c.reason == 'NewReplicaSetAvailable') && {}",
            self.condition("Available")
        )
    }
}
