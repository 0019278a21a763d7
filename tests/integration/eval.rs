use crate::support::Project;

const POD: &str = "\
kind: Pod
metadata: {generation: 2, annotations: {note: $(HOME)}}
status:
  phase: Running
  containerStatuses: [{ready: false, restartCount: 0}, {ready: true}]
  conditions: [{type: Ready, status: 'False'}, {type: Old, status: 'True', observedGeneration: 1}]
";

#[test]
fn says_what_was_found_and_why() {
    for (expression, code, says) in [
        ("jsonpath={.status.phase}=Running", 0, "holds: the match is `Running`"),
        ("jsonpath={.metadata.annotations.note}=$(HOME)", 0, "holds"),
        (
            "jsonpath={.status.containerStatuses[*].ready}=true",
            1,
            "the first of 2 matches is `false`, not `true`",
        ),
        ("jsonpath={.status.podIPs[0]}", 1, "selects nothing at the step `.podIPs`"),
        ("jsonpath={.status.conditions}=a", 1, "a list, which never equals a value"),
        ("jsonpath={.status.phase}!=Running", 0, "the opposite"),
        ("condition=ready=false", 0, "the condition `Ready` is `False`"),
        ("condition=Old", 1, "has seen generation 1"),
        (r#"["jsonpath={.status}", "condition=Up"]"#, 1, "there is no condition `Up`"),
    ] {
        let run = Project::new().pipe(&["eval", expression, "-"], POD);
        assert!(run.code == code && run.stdout.contains(says), "{expression}: {}{}", run.stdout, run.stderr);
    }
}

#[test]
fn an_error_names_its_cause() {
    let project = Project::new()
        .with("two.yaml", format!("{POD}---\n{POD}"))
        .with("pod.yaml", POD)
        .with("broken.yaml", "a: [");
    for (expression, file, says) in [
        ("jsonpath=.status", "pod.yaml", "must stand in braces"),
        ("condition=Ready", "two.yaml", "holds 2 objects"),
        ("condition=Ready", "broken.yaml", "not valid YAML"),
        ("condition=Ready", "missing.yaml", "missing.yaml"),
    ] {
        let run = project.run(&["eval", expression, file]);
        assert!(run.code == 2 && run.stderr.contains(says), "{}", run.stderr);
    }
}
