//! One table of scenarios, through all seven languages.

use crate::testing::Fixture;

/// A Job named `a` in one language, in which `ENTRIES` stands for the annotations, and the way to write those.
struct Program {
    file: &'static str,
    text: &'static str,
    entry: &'static str,
    separator: &'static str,
    /// The text that replaces `OPTIONS` to set `deleteBeforeReplace`, `retainOnDelete`, and all three `customTimeouts`.
    options: [&'static str; 3],
}

const TYPESCRIPT: Program = Program {
    file: "index.ts",
    text: "import * as k8s from \"@pulumi/kubernetes\";\nnew k8s.batch.v1.Job(\"a\", {\n  metadata: {\n    name: \"a\",\n    annotations: {\n      ENTRIES,\n    },\n  },\n}, {OPTIONS});\n",
    entry: "\"KEY\": \"VALUE\"",
    separator: ",\n      ",
    options: [
        "deleteBeforeReplace: true",
        "retainOnDelete: true",
        "customTimeouts: {create: \"5m\", update: \"5m\", delete: \"5m\"}",
    ],
};

const PROGRAMS: [Program; 7] = [
    TYPESCRIPT,
    Program {
        file: "index.js",
        text: "const { batch } = require(\"@pulumi/kubernetes\");\nnew batch.v1.Job(\"a\", { metadata: { name: \"a\", annotations: { ENTRIES } } }, {OPTIONS});\n",
        separator: ", ",
        ..TYPESCRIPT
    },
    Program {
        file: "__main__.py",
        text: "import pulumi\nimport pulumi_kubernetes as k8s\nk8s.batch.v1.Job(\n    \"a\",\n    metadata=k8s.meta.v1.ObjectMetaArgs(\n        name=\"a\",\n        annotations={\n            ENTRIES,\n        },\n    ),\n    opts=pulumi.ResourceOptions(OPTIONS),\n)\n",
        entry: "\"KEY\": \"VALUE\"",
        separator: ",\n            ",
        options: [
            "delete_before_replace=True",
            "retain_on_delete=True",
            "custom_timeouts=pulumi.CustomTimeouts(create=\"5m\", update=\"5m\", delete=\"5m\")",
        ],
    },
    Program {
        file: "main.go",
        text: "package main\nimport (\n\tbatchv1 \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/batch/v1\"\n\tmetav1 \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1\"\n\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)\nfunc f(ctx *pulumi.Context) {\n\tbatchv1.NewJob(ctx, \"a\", &batchv1.JobArgs{\n\t\tMetadata: &metav1.ObjectMetaArgs{\n\t\t\tName: pulumi.String(\"a\"),\n\t\t\tAnnotations: pulumi.StringMap{\n\t\t\t\tENTRIES,\n\t\t\t},\n\t\t},\n\t}, OPTIONS)\n}\n",
        entry: "\"KEY\": pulumi.String(\"VALUE\")",
        separator: ",\n\t\t\t\t",
        options: [
            "pulumi.DeleteBeforeReplace(true)",
            "pulumi.RetainOnDelete(true)",
            "pulumi.Timeouts(&pulumi.CustomTimeouts{Create: \"5m\", Update: \"5m\", Delete: \"5m\"})",
        ],
    },
    Program {
        file: "Program.cs",
        text: "using Pulumi;\nusing Pulumi.Kubernetes.Apps.V1;\nusing Pulumi.Kubernetes.Batch.V1;\nvar job = new Job(\"a\", new()\n{\n    Metadata = new ObjectMetaArgs\n    {\n        Name = \"a\",\n        Annotations =\n        {\n            ENTRIES,\n        },\n    },\n}, new CustomResourceOptions { OPTIONS });\n",
        entry: "{ \"KEY\", \"VALUE\" }",
        separator: ",\n            ",
        options: [
            "DeleteBeforeReplace = true",
            "RetainOnDelete = true",
            "CustomTimeouts = new() { Create = TimeSpan.FromMinutes(5), Update = TimeSpan.FromHours(1), Delete = TimeSpan.FromSeconds(9) }",
        ],
    },
    Program {
        file: "App.java",
        text: "import com.pulumi.kubernetes.batch.v1.Job;\nimport java.util.Map;\nclass App { void f() {\n  new Job(\"a\", JobArgs.builder()\n    .metadata(ObjectMetaArgs.builder()\n      .name(\"a\")\n      .annotations(Map.of(ENTRIES))\n      .build())\n    .build(), CustomResourceOptions.builder()OPTIONS.build());\n} }\n",
        entry: "\"KEY\", \"VALUE\"",
        separator: ", ",
        options: [
            ".deleteBeforeReplace(true)",
            ".retainOnDelete(true)",
            ".customTimeouts(CustomTimeouts.builder().create(Duration.ofMinutes(5)).update(Duration.ofMinutes(5)).delete(Duration.ofHours(1)).build())",
        ],
    },
    Program {
        file: "Pulumi.yaml",
        text: "resources:\n  a:\n    type: kubernetes:batch/v1:Job\n    properties:\n      metadata:\n        name: \"a\"\n        annotations:\n          ENTRIES\n    options: {OPTIONS}\n",
        separator: "\n          ",
        ..TYPESCRIPT
    },
];

type Entries<'a> = &'a [(&'a str, &'a str)];

impl Program {
    fn text(&self, entries: Entries, option: Option<usize>) -> String {
        let entries: Vec<_> = entries
            .iter()
            .map(|(key, value)| self.entry.replace("KEY", key).replace("VALUE", value))
            .collect();
        self.text
            .replace("ENTRIES", &entries.join(self.separator))
            .replace("OPTIONS", option.map_or("", |index| self.options[index]))
    }

    fn with(&self, entries: Entries, option: Option<usize>) -> Fixture {
        Fixture::named(self.file, &self.text(entries, option))
    }
}

const SKIP: &str = "pulumi.com/skipAwait";
const WAIT: &str = "pulumi.com/waitFor";
const POLICY: &str = "pulumi.com/deletionPropagationPolicy";
const TIMEOUT: &str = "pulumi.com/timeoutSeconds";

#[test]
fn the_same_findings_and_fixes() {
    let table: &[(&str, Entries, Entries)] = &[
        ("annotation-unknown", &[("«pulumi.com/patchforce»", "true")], &[("pulumi.com/patchForce", "true")]),
        ("annotation-value", &[(TIMEOUT, "«10m»")], &[(TIMEOUT, "600")]),
        ("skip-await-value", &[(SKIP, "«False»")], &[(SKIP, "false")]),
        ("unreleased-feature", &[(SKIP, "«ready»")], &[(WAIT, "jsonpath={.metadata.name}")]),
        ("delete-skip-replace", &[(SKIP, "«true»")], &[(WAIT, "jsonpath={.metadata.name}")]),
        (
            "wait-for-misread",
            &[(WAIT, "«condition=Complete,condition=Failed»")],
            &[(WAIT, r#"[\"condition=Complete\", \"condition=Failed\"]"#)],
        ),
        (
            "wait-for-path",
            &[(WAIT, "jsonpath={.status.«succeded»}")],
            &[(WAIT, "jsonpath={.status.succeeded}")],
        ),
        ("wait-for-condition", &[(WAIT, "condition=«Completed»")], &[(WAIT, "condition=Complete")]),
        ("wait-for-condition", &[(TIMEOUT, "60"), (WAIT, "condition=«Ready»")], &[(TIMEOUT, "60")]),
        (
            "annotation-no-effect",
            &[(SKIP, "true"), (POLICY, "background"), ("«pulumi.com/waitFor»", "condition=Complete")],
            &[(SKIP, "true"), (POLICY, "background")],
        ),
    ];
    for program in PROGRAMS {
        for (rule, before, after) in table {
            program.with(before, None).finds(rule).becomes(&program.text(after, None));
        }
        let syntax = program.with(&[(WAIT, "jsonpath=«.status.active»")], None).finds("wait-for-syntax");
        syntax.safely_becomes(&program.text(&[(WAIT, "jsonpath={.status.active}")], None));
        program
            .with(&[("«pulumi.com/waitFor»", "condition=Complete")], None)
            .provider("4.17.0")
            .finds("needs-newer-version");
        program.with(&[(WAIT, "condition=Complete"), ("example.com/a", "b")], None).is_clean();
    }
}

#[test]
fn options_count() {
    for program in PROGRAMS {
        program
            .with(&[(SKIP, "«true»"), (POLICY, "background")], Some(0))
            .finds("delete-skip-replace")
            .says("deleteBeforeReplace");
        program.with(&[(SKIP, "true")], Some(1)).is_clean();
        program.with(&[("«pulumi.com/timeoutSeconds»", "5")], Some(2)).finds("annotation-no-effect");
    }
}

#[test]
fn a_replacement_can_delete_in_the_background_and_never_loses_its_name() {
    for program in PROGRAMS {
        let found = program.with(&[(SKIP, "«true»")], None).finds("delete-skip-replace");
        found.with_fix("Delete in").becomes(&program.text(&[(SKIP, "true"), (POLICY, "background")], None));
        found.with_fix("Let Pulumi").has_no_fix();
    }
}

#[test]
fn completion_hover_and_actions() {
    for program in PROGRAMS {
        program
            .with(&[("pulumi.com/sk‸", "true")], None)
            .completes(SKIP, &program.text(&[(SKIP, "true")], None));
        program
            .with(&[(WAIT, "jsonpath={.status.‸}")], None)
            .completes("active", &program.text(&[(WAIT, "jsonpath={.status.active}")], None));
        program.with(&[(TIMEOUT, "9‸0")], None).hover_says("1 minute 30 seconds");
        program
            .with(&[("a/‸b", "c")], None)
            .acts("Set a timeout", &program.text(&[("a/b", "c"), (TIMEOUT, "1200")], None));
        assert!(
            program
                .with(&[(TIMEOUT, "5‸m")], None)
                .actions()
                .iter()
                .any(|action| action.title.starts_with("Ignore"))
        );
    }
}

#[test]
fn completion_in_half_typed_code() {
    for program in PROGRAMS {
        let (before_key, rest) = program.entry.split_once("KEY").unwrap();
        let before_value = format!("{before_key}{WAIT}{}", rest.split_once("VALUE").unwrap().0);
        let typed = |entry: &str| Fixture::named(program.file, &program.typed(entry));
        let closer = if before_key.starts_with('{') { " }" } else { "" };
        for (entry, label) in [
            (format!("{before_key}pul‸\"{closer}"), SKIP),
            (format!("{before_key}pul‸{closer}"), SKIP),
            (format!("{before_value}jsonpath={{.sta‸{closer}"), "status"),
            (
                format!("{}‸{closer}", before_value.trim_end_matches('"').trim_end_matches("pulumi.String(")),
                "condition=Complete",
            ),
        ] {
            typed(&entry).completion(label);
        }
    }
}

impl Program {
    /// Returns the program with `entry` written verbatim in the place of the annotations.
    fn typed(&self, entry: &str) -> String {
        self.text.replace("ENTRIES,", entry).replace("ENTRIES", entry).replace("OPTIONS", "")
    }
}

#[test]
fn a_key_goes_on_to_its_value_with_or_without_quotes() {
    for program in PROGRAMS.iter().filter(|program| program.file != "Pulumi.yaml") {
        let completed = program.typed(&program.entry.replace("KEY", SKIP).replace("VALUE", "‸"));
        let (open, close) = if program.entry.starts_with('{') { ("{ ", " }") } else { ("", "") };
        for key in ["\"pul‸\"", "pul‸", "pulumi.com/sk‸", "skip‸"] {
            let fixture = Fixture::named(program.file, &program.typed(&format!("{open}{key}{close}")));
            fixture.completes(SKIP, &completed);
            assert!(fixture.completion(SKIP).leads_on);
        }
        for entry in
            [format!("{open}app‸{close}"), program.entry.replace("KEY", WAIT).replace("\"VALUE\"", "wait‸")]
        {
            assert_eq!(Fixture::named(program.file, &program.typed(&entry)).labels(), [""; 0], "{entry}");
        }
    }
}

#[test]
fn punctuation_opens_a_list_only_inside_a_value() {
    for program in PROGRAMS {
        let entries = [(SKIP, "true"), (TIMEOUT, "60")];
        let text = program.text(&entries, Some(2));
        let value_starts = ["true", "60", "5m"];
        for (at, typed) in text.match_indices(['{', '[', ',', '=', '"']) {
            let (before, after) = text.split_at(at + 1);
            if !(typed == "\"" && value_starts.iter().any(|value| after.starts_with(value))) {
                let marked = format!("{before}‸{after}");
                assert_eq!(Fixture::named(program.file, &marked).labels_while_typing(), [""; 0], "{marked}");
            }
        }
        assert!(!program.with(&[(SKIP, "‸")], None).labels_while_typing().is_empty());
    }
}
