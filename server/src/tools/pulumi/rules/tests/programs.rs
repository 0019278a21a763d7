//! Writes small TypeScript projects.

use crate::testing::{Fixture, project_finds};

const IMPORTS: &str =
    "import * as k8s from '@pulumi/kubernetes';\nimport * as pulumi from '@pulumi/pulumi';\n";

pub fn program(lines: &str) -> Fixture {
    Fixture::framed("index.ts", (IMPORTS.to_owned(), "", "\n".to_owned()), lines)
}

/// Checks a project whose `index.ts` has these lines. Each other program gets the same imports.
#[track_caller]
pub fn finds(rule: &str, lines: &str, others: &[(&str, &str)]) -> String {
    let with_imports = |&(name, text): &(&str, &str)| {
        if name.ends_with(".ts") { format!("{IMPORTS}{text}") } else { text.to_owned() }
    };
    let all = [&[("Pulumi.yaml", "name: a\nruntime: nodejs"), ("index.ts", lines)], others].concat();
    let texts: Vec<_> = all.iter().map(with_imports).collect();
    project_finds(rule, &Vec::from_iter(all.iter().zip(&texts).map(|((name, _), text)| (*name, &**text))))
}

#[track_caller]
pub fn is_silent(lines: &str, others: &[(&str, &str)]) {
    assert_eq!(finds("", &lines.replace(['«', '»'], ""), others), "");
}

/// Returns a Deployment called `web` whose pod has this spec.
pub fn web(spec: &str) -> String {
    format!(
        "const web = new k8s.apps.v1.Deployment('web', {{spec: {{template: {{metadata: {{labels: {{app: 'store'}}}}, spec: {{{spec}}}}}}}}});\n"
    )
}
