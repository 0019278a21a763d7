//! In an editor, a constant gets the finding, the fix and the suggestions of a resource that uses it in another file.

use serde_json::Value;

use crate::support::{Project, Session};

const TYPESCRIPT: &str = "import * as k8s from '@pulumi/kubernetes';\nimport { W } from './c';\n\
                          new k8s.batch.v1.Job('a', { metadata: { annotations: { 'pulumi.com/waitFor': W } } });\n";
const PYTHON: &str = "import pulumi_kubernetes as k8s\nfrom c import W\n\
                      k8s.batch.v1.Job('a', metadata={'annotations': {'pulumi.com/waitFor': W}})\n";

#[test]
fn following_it_is_written_here_leads_to_the_finding_its_fix_and_the_kinds_conditions() {
    for (user, program, holder, start) in
        [("index.ts", TYPESCRIPT, "c.ts", "export const W = "), ("a.py", PYTHON, "c.py", "W = ")]
    {
        let project =
            Project::new().with(user, program).with(holder, format!("{start}'condition=Completed'\n"));
        let mut session = Session::start(&project);
        session.open(&[holder]);
        let (file, name_start) = (session.uri(holder), start.len() + "'condition=".len());
        let [(_, repeated)] = &session.diagnostics()[..] else { panic!("{holder} has not one finding") };
        assert_eq!((&repeated["code"], &repeated["severity"]), (&"wait-for-condition".into(), &4.into()));
        assert_eq!(repeated["relatedInformation"][0]["location"]["uri"], session.uri(user));
        assert_eq!(project.findings(&["--min-severity", "hint"]).len(), 1);

        let actions = session.client.actions(&file, (0, name_start));
        assert_eq!(actions[0]["edit"]["documentChanges"][0]["textDocument"]["uri"], file);
        assert!(actions[0]["title"].as_str().unwrap().contains("Complete"), "{actions:?}");

        let list = session.client.at("textDocument/completion", &file, (0, name_start + 1));
        let is_complete = |item: &&Value| item["label"] == "Complete";
        let edit = &list["items"].as_array().unwrap().iter().find(is_complete).unwrap()["textEdit"];
        assert_eq!(
            (&edit["newText"], &edit["range"]["start"]["character"]),
            (&"Complete".into(), &name_start.into())
        );
    }
}
