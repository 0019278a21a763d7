use super::{Finding, Rule, Severity, Subject};
use crate::model::Node;
use crate::runtime::annotation::Operation;
use crate::runtime::duration::{self, UPJET_CEILING};

pub static RULE: Rule = Rule {
    id: "timeout-ceiling",
    severity: Severity::Info,
    summary: "An upjet create, update or delete timeout is above one hour.",
    explanation: r#"
Released upjet ends every asynchronous create, update and delete after one hour, whatever the timeout says.

```yaml
annotations:
  upjet.crossplane.io/create-timeout: 2h
```
"#,
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let resource = subject.resource;
    let may_be_upjet = || resource.gvk().is_none() || resource.is_upjet();
    for (operation, entry) in resource.upjet_timeouts().filter(|(operation, _)| *operation != Operation::Read && may_be_upjet()) {
        for text in entry.value.alternatives().iter().filter_map(Node::as_str) {
            if let Some(length) = duration::parse(text).ok().filter(|&length| length > UPJET_CEILING) {
                let (operation, length) = (operation.name(), duration::in_words(length));
                let message = format!("upjet ends an asynchronous {operation} after one hour, so it will not get {length}.");
                findings.push(RULE.finding(text.contents(), message));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::annotated;

    #[test]
    fn only_changes_above_an_hour() {
        let lines = "upjet.crossplane.io/create-timeout: «1h1s»\nupjet.crossplane.io/update-timeout: 60m\nupjet.crossplane.io/read-timeout: 2h";
        annotated("Instance", lines).config("proposals = ['upjet-timeouts']").finds("timeout-ceiling");
    }
}
