//! The object that a resource applies, from HCL, from YAML text or from a file.

use std::path::Path;

use super::blocks::{KUBECTL, KUBERNETES};
use crate::analysis::Context;
use crate::limits;
use crate::model::{Gvk, Manifest, Node, ProviderResource};
use crate::source::disk;
use crate::syntax::hcl::{Derivation, Term, TermKind};
use crate::syntax::yaml::{self, ScalarRules, Yaml};
use crate::tools::terraform::evaluate::{ModuleEvaluator, TermOrigin};

/// Returns the object that a resource applies. Returns `None` if the resource has no wait, so that no YAML is parsed
/// for nothing.
pub fn find<'a>(type_name: &str, body: &'a Term, evaluator: &mut ModuleEvaluator<'a>) -> Option<Manifest> {
    let mut term = match type_name {
        KUBERNETES => body.field("wait").or(body.field("wait_for")).and(body.field("manifest"))?,
        KUBECTL => body.field("wait_for").and(body.field("yaml_body"))?,
        _ => return None,
    };
    let mut origin = TermOrigin::OwnFile;
    // Locals may form a cycle.
    for _ in 0..limits::NESTING {
        let written = |term: &Term| match origin {
            TermOrigin::OwnFile => &evaluator.source[term.span],
            TermOrigin::OtherFile { text, .. } => &text[term.span],
        };
        match &term.kind {
            TermKind::Object { .. } => return Some(Manifest::Whole(evaluator.value(term, origin))),
            TermKind::Text(text) => return from_yaml(text),
            TermKind::Reference(path) => {
                let (local, local_origin, false) = evaluator.local(path, origin, term.span)? else {
                    return None;
                };
                (term, origin) = (local, local_origin);
            }
            TermKind::Derived { form: Derivation::Call(name), parts, .. } => match name.as_str() {
                "yamldecode"
                | "yamlencode"
                | "jsondecode"
                | "jsonencode"
                | "provider::kubernetes::manifest_decode" => term = parts.first()?,
                "file" | "templatefile" => return in_module(written(parts.first()?)),
                _ => return None,
            },
            _ => {
                let (_, lines) = written(term).strip_prefix("<<")?.trim_end().split_once('\n')?;
                return from_yaml(&lines[..=lines.rfind('\n')?]);
            }
        }
    }
    None
}

/// Returns the file that a path from `path.module` names. Any other relative path depends on where Terraform is run.
fn in_module(written: &str) -> Option<Manifest> {
    let path = written.strip_prefix("\"${path.module}/")?.strip_suffix('"')?;
    (!path.contains(['{', '\\', '"'])).then(|| Manifest::File(path.to_owned()))
}

fn from_yaml(template: &str) -> Option<Manifest> {
    let text = without_templates(template)?;
    let documents =
        yaml::split(&text).into_iter().map(|span| Yaml::parse(&text[span], false, ScalarRules::Manifest));
    let mut objects = documents.filter(|(_, root, _)| !root.entries().is_empty());
    let (_, root, errors) = objects.next()?;
    if objects.next().is_some() {
        return None;
    }
    Some(if errors.is_empty() && !template.contains("%{") {
        Manifest::Whole(root)
    } else {
        Manifest::Partial(root)
    })
}

/// Replaces each interpolation with a placeholder, and drops each directive. Returns `None` if one of them is not
/// closed.
fn without_templates(template: &str) -> Option<String> {
    let mut text = String::new();
    let mut rest = template;
    while let Some((open, _)) = rest.match_indices('{').find(|(at, _)| rest[..*at].ends_with(['$', '%'])) {
        let mut depth = 0;
        let length = rest[open..].find(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        })?;
        text += &rest[..open - 1];
        let is_in_line = !text.rsplit('\n').next().unwrap_or_default().trim().is_empty();
        if rest[..open].ends_with('$') || is_in_line {
            text += "${X}";
        }
        rest = &rest[open + length + 1..];
    }
    Some(text + rest)
}

/// Returns as much of the applied object as can be read.
pub fn body(resource: &ProviderResource, context: &Context) -> Option<Node> {
    let mut manifest = resource.manifest.clone()?;
    if let Manifest::File(path) = &manifest {
        let path = disk::absolute(context.file.folder(), Path::new(path));
        manifest = from_yaml(&context.sources.read(&path).ok()?)?;
    }
    match manifest {
        Manifest::Whole(body) | Manifest::Partial(body) => Some(body),
        Manifest::File(_) => None,
    }
}

pub fn whole(resource: &ProviderResource) -> Option<&Node> {
    match &resource.manifest {
        Some(Manifest::Whole(body)) => Some(body),
        _ => None,
    }
}

pub fn gvk(body: &Node) -> Option<Gvk> {
    // A directive may choose between two lines.
    let only = |key| match body.all_at(&[key])[..] {
        [node] => node.text().filter(|text| !text.is_empty() && !text.contains('$')),
        _ => None,
    };
    Some(Gvk::new(only("apiVersion")?, only("kind")?))
}
