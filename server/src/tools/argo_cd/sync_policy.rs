//! Checks the `syncOptions` of an Application, or of an ApplicationSet's template. Argo CD matches each item exactly.

use super::options::{COMPARE, SYNC};
use crate::analysis::{
    Finding, Fix, ObjectSubject, Section, SectionKind, SettingHelp, SettingValue, Severity,
};
use crate::model::{Node, Object};
use crate::rules::annotation_value::RULE;
use crate::text::{code, is_placeholder};

static SETTINGS: &[SettingHelp] = &[SettingHelp {
    key: "syncOptions",
    help: "How Argo CD applies and prunes this Application's objects, with one option in each item. Case matters.",
    value: SettingValue::Items(SYNC.choices),
}];

fn policy(object: &Object) -> Option<&Node> {
    match object.gvk()?.id() {
        ("argoproj.io", "Application") => object.body.all_at(&["spec", "syncPolicy"]).pop(),
        ("argoproj.io", "ApplicationSet") => {
            object.body.all_at(&["spec", "template", "spec", "syncPolicy"]).pop()
        }
        _ => None,
    }
}

pub fn section(object: &Object) -> Option<Section<'_>> {
    Some(Section { map: policy(object)?, kind: SectionKind::Settings(SETTINGS) })
}

pub fn check(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let lists = policy(subject.object).map(|policy| policy.all_at(&[SETTINGS[0].key])).unwrap_or_default();
    findings.extend(lists.into_iter().flat_map(Node::items).filter_map(mistake));
}

fn mistake(item: &Node) -> Option<Finding> {
    let text = item.as_str().filter(|text| !text.is_empty() && !is_placeholder(text) && !SYNC.knows(text))?;
    let finding = |rest: &str| RULE.finding(text.contents(), format!("{} {rest}.", code(text)));
    if COMPARE.knows(text) {
        return Some(finding(
            "is ignored here. Argo CD reads it from the annotation `argocd.argoproj.io/compare-options`",
        ));
    }
    if text.matches('=').count() > 1 {
        return Some(finding("is ignored, because Argo CD does not split an item. Give each option its own"));
    }
    let Some(meant) = SYNC.guess(text) else {
        return Some(finding("is ignored by Argo CD 3.5").severity(Severity::Info));
    };
    // These options would begin to replace every object of the Application.
    let fix = (!["Force=true", "Replace=true"].contains(&&*meant)).then(|| Fix::change_to(item, &meant));
    Some(
        finding(&format!("is ignored, because Argo CD knows only the exact spelling {}", code(&meant)))
            .fix(fix),
    )
}
