//! Lists the annotations that function-go-templating and function-kcl read on the resources that they compose.

use crate::analysis::{
    Annotation, AnnotationTable, AsLabel, Choice, Consequence, Help, Scope, Secrets, Severity, Since, Terms,
    Tool, ValueGrammar,
};

/// Each function is a tool of its own, since its keys have the same names as the other's, and as one of Crossplane's.
pub struct TemplateFunction {
    pub name: &'static str,
    pub table: AnnotationTable,
}

pub static GO_TEMPLATING: TemplateFunction = TemplateFunction {
    name: "function-go-templating",
    table: AnnotationTable {
        rows: &[
            Annotation { key: "gotemplating.fn.crossplane.io/ready", ..READY },
            Annotation {
                key: "gotemplating.fn.crossplane.io/composition-resource-name",
                help: "The name by which Crossplane tracks this resource. The function fails without it, and a later \
                       resource with the same name takes this one's place. A new name deletes the resource.",
                ..NAME
            },
        ],
        domains: &["gotemplating.fn.crossplane.io"],
        similar_domains: &["gotemplating.fn.crossplane.io", "gotemplating.crossplane.io"],
        ..AnnotationTable::EMPTY
    },
};

pub static KCL: TemplateFunction = TemplateFunction {
    name: "function-kcl",
    table: AnnotationTable {
        rows: &[
            Annotation { key: "krm.kcl.dev/ready", ..READY },
            Annotation {
                key: "krm.kcl.dev/composition-resource-name",
                help: "The name by which Crossplane tracks this resource, which is `metadata.name` by default. The \
                       function fails if two resources share it. A new name deletes the resource.",
                // The resource is tracked by its own name until the key is corrected.
                risk_of_enabling: |_, _| {
                    Some("If it is deployed, that deletes it and creates it again.".to_owned())
                },
                ..NAME
            },
        ],
        domains: &["krm.kcl.dev"],
        similar_domains: &["krm.kcl.dev", "kcl.fn.crossplane.io", "kcl.dev"],
        ..AnnotationTable::EMPTY
    },
};

const NAME: Annotation = Annotation {
    summary: "The resource's name in the composite",
    since: Since::Always("In every release of the function."),
    as_label: AsLabel::Copied,
    scope: |_| Scope::Possible,
    ..Annotation::PLAIN
};

const READY: Annotation = Annotation {
    summary: "Mark the resource ready, or not",
    help: "Says whether this resource counts as ready. Without it, a later step must decide, such as function-auto-ready.",
    value: ValueGrammar::Terms(&Terms {
        choices: &[
            Choice::new("True", "marks the resource ready, whatever its state"),
            Choice::new("False", "marks the resource not ready, and function-auto-ready leaves it so"),
            Choice::new("Unspecified", "leaves the decision to a later step"),
        ],
        unknown: |_| {
            Some(Consequence::new(Severity::Error, "fails the function, which then composes no resources"))
        },
        ..Terms::WORD
    }),
    ..NAME
};

impl TemplateFunction {
    pub fn is_kcl(&self) -> bool {
        self.name == KCL.name
    }

    pub fn ready_key(&self) -> &'static str {
        self.table.rows[0].key
    }

    pub fn is_misspelt(&self, key: &str) -> bool {
        self.table.row(key).is_none() && self.table.classify(key).is_some()
    }

    pub fn name_key(&self) -> &'static str {
        self.table.rows[1].key
    }
}

impl Tool for &'static TemplateFunction {
    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&self.table)
    }
}

impl Help for &'static TemplateFunction {}

impl Secrets for &'static TemplateFunction {}
