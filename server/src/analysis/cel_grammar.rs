//! Reads a wait that is written in CEL, for any tool.

use super::{WaitForm, WaitGrammar};
use crate::model::cel::{self, Dialect};
use crate::model::{Verdict, WaitPart};

#[derive(Clone, Copy)]
pub struct CelGrammar {
    pub dialect: Dialect,
    pub when_unmet: &'static str,
    pub when_rejected: &'static str,
}

impl WaitGrammar for CelGrammar {
    fn read(&self, value: &str) -> Option<Vec<(WaitPart, Verdict)>> {
        Some(vec![(WaitPart::whole(value), cel::verdict(value, self.dialect))])
    }

    fn member(&self, name: &str) -> String {
        cel::member(name)
    }

    fn when_unmet(&self) -> &'static str {
        self.when_unmet
    }

    fn when_rejected(&self) -> &'static str {
        self.when_rejected
    }

    fn form(&self) -> WaitForm {
        WaitForm::Cel(self.dialect)
    }

    fn ignores_case(&self) -> bool {
        false
    }
}
