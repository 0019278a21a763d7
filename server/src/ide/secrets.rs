//! Where a file holds a secret's value, which no output may print.

use std::sync::LazyLock;

use regex::Regex;

use super::File;
use crate::model::{Entry, Kind, Node, Resource, Value};
use crate::readers::{Document, View, mentions_write_only};
use crate::rules::Subject;
use crate::runtime::kind::Gvk;
use crate::text::{Span, line_end};

/// A name that says that its value is a secret, up to where that value starts.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?i:password|passwd|secret(?:_?(?:string|data|key))?|token|private_?key)|[a-z](?:_wo|Wo)";
    pattern(&format!(r#"(?:{name})["'\]]*[ \t]*(?::[ \t]*\w+[ \t]*=|:=|[:=(])[ \t]*"#))
});
/// A YAML key whose block holds secrets, in a document that mentions them.
static SECRET_BLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?mR)^([ \t-]*)["']?(?:data|stringData|literals)["']?:"#));
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s)""".*?"""|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?"#));
static INDEX: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\[["'][\w./-]*["']\]"#));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns here are tested")
}

impl File {
    /// In order, and apart from each other. A reference such as `var.p` is not among them.
    pub fn secrets(&self) -> &[Span] {
        self.secrets.get_or_init(|| {
            let mut spans = Vec::new();
            for piece in self.pieces.iter().filter(|piece| self.may_hold_secrets(&self.text()[piece.span])) {
                for view in self.views(piece) {
                    let found = Search::new(self, &view).run();
                    spans.extend(found.into_iter().map(|span| view.span_in_file(span)));
                }
            }
            merged(spans)
        })
    }

    fn may_hold_secrets(&self, source: &str) -> bool {
        self.environment.language.has_providers() || mentions_secrets(source)
    }
}

fn mentions_secrets(source: &str) -> bool {
    ["ecret", "stringData"].iter().any(|word| source.contains(word))
        || mentions_write_only(source.as_bytes())
        || SECRET_NAME.is_match(source)
}

fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| !span.is_empty());
    spans.sort();
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    spans
}

struct Search<'a> {
    file: &'a File,
    document: &'a Document,
    /// A string needs no quotes here.
    is_yaml: bool,
    found: Vec<Span>,
}

impl<'a> Search<'a> {
    fn new(file: &'a File, view: &View<'a>) -> Self {
        let is_yaml = view.index > 0 || file.environment.language.is_yaml();
        Self { file, document: view.document, is_yaml, found: Vec::new() }
    }

    fn run(mut self) -> Vec<Span> {
        let source = &*self.document.source;
        for resource in &self.document.resources {
            self.in_resource(resource);
        }
        // In broken text there is no telling where a secret starts and ends.
        if !self.document.faults.is_empty() && (!self.found.is_empty() || mentions_secrets(source)) {
            return vec![Span::of(source)];
        }
        self.by_name();
        if source.contains("ecret") || source.contains("stringData") {
            self.in_yaml_blocks();
        }
        self.found
    }

    fn in_resource(&mut self, resource: &Resource) {
        for slot in Subject::new(resource, self.file.context()).write_only_slots() {
            let twin = slot.twin().filter(|_| !slot.has_plain_twin());
            for entry in slot.value().into_iter().chain(twin) {
                self.value(&entry.value);
            }
        }
        let is_secret = match &resource.kind {
            Kind::Terraform { type_name, .. } => type_name.starts_with("kubernetes_secret"),
            _ => resource.gvk().is_some_and(Gvk::is_secret),
        };
        for root in [&resource.body, &resource.inputs] {
            root.visit_entries(&mut |path, entry| {
                let parent = path.last().map_or(root, |holder| &holder.value);
                if is_secret_data(entry, parent, is_secret && path.is_empty()) {
                    self.value(&entry.value);
                }
            });
        }
    }

    fn value(&mut self, node: &Node) {
        match &node.value {
            Value::Null | Value::Bool(_) => {}
            Value::Map(map) if map.open => {
                self.found.extend(map.entries.iter().map(|entry| entry.value.span).chain([node.span]))
            }
            Value::Map(map) => map.entries.iter().for_each(|entry| self.value(&entry.value)),
            Value::List(nodes) | Value::Either(nodes) => nodes.iter().for_each(|node| self.value(node)),
            Value::Computed(_) | Value::Unknown => self.computed(node.span),
            // One from another file stands at its reference.
            Value::Str(_) | Value::Number(_)
                if !self.is_yaml && self.document.source[node.span].starts_with(char::is_alphabetic) =>
            {
                self.computed(node.span)
            }
            Value::Str(text) => self.found.extend(std::iter::once(text.span).chain(text.offsets.sources())),
            Value::Number(_) => self.found.push(node.span),
        }
    }

    /// An expression is secret if it holds a literal. So are the literals that its names are given.
    fn computed(&mut self, span: Span) {
        let source = &*self.document.source;
        if has_literal(&source[span], self.is_yaml) {
            self.found.push(span);
        }
        const MOST_NAMES: usize = 16;
        let words = source[span].split(|c: char| !c.is_alphanumeric() && c != '_');
        for name in words.filter(|word| word.starts_with(char::is_alphabetic)).take(MOST_NAMES) {
            for (at, _) in source.match_indices(name) {
                let is_whole = !source[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
                let rest = source[at + name.len()..].trim_start_matches([' ', '\t']);
                let is_assigned = rest.starts_with(['=', ':']) && !rest.starts_with("==");
                if is_whole && is_assigned && !span.touches(at) {
                    self.literal_after(source.len() - rest.trim_start_matches([':', '=', ' ', '\t']).len());
                }
            }
        }
    }

    /// Values of names such as `db_password`, which another file may feed into a secret.
    fn by_name(&mut self) {
        // `Secret(` and `requireSecret(` take a name.
        for name in
            SECRET_NAME.find_iter(&self.document.source).filter(|name| !name.as_str().starts_with("Secret("))
        {
            self.literal_after(name.end());
        }
    }

    /// The first string on the line, if only calls lead up to it.
    fn literal_after(&mut self, start: usize) {
        let source = &*self.document.source;
        let line = &source[start..line_end(source, start)];
        let lead =
            line.len() - line.trim_start_matches(|c: char| c.is_alphanumeric() || "._(@$".contains(c)).len();
        let literal =
            match QUOTED.find_at(source, start + lead).filter(|_| line[lead..].starts_with(['"', '\'', '`']))
            {
                Some(quoted) => Span::from(quoted.range()),
                None if self.is_yaml && !line.starts_with(['{', '[']) => Span::of(line).shifted(start),
                None => return,
            };
        if has_literal(&source[literal], self.is_yaml) {
            self.found.push(literal);
        }
    }

    /// By indentation, for what no resource holds: templates, comments and a kustomization's generators.
    fn in_yaml_blocks(&mut self) {
        let source = &*self.document.source;
        let is_config_map = source.contains("kind: ConfigMap") && !source.contains("kind: Secret");
        for key in SECRET_BLOCK.captures_iter(source).filter(|_| !is_config_map && self.is_yaml) {
            let (start, depth) = (key.get_match().end(), key[1].len());
            let mut lines = source[start..].split_inclusive('\n');
            let mut end = start + lines.next().map_or(0, str::len);
            for line in lines {
                let text = line.trim_start();
                let indent = line.len() - text.len();
                let is_inside = text.is_empty()
                    || indent > depth
                    || (indent == depth && text.starts_with("- "))
                    || text.starts_with("{{");
                if !is_inside {
                    break;
                }
                end += line.len();
            }
            self.found.push(Span::new(start, end).trimmed(source));
        }
    }
}

fn is_secret_data(entry: &Entry, parent: &Node, is_in_secret: bool) -> bool {
    match &*entry.key {
        "stringData" => true,
        "data" | "binary_data" => is_in_secret || parent.lookup(&["kind"]).text() == Some("Secret"),
        "kubectl.kubernetes.io/last-applied-configuration" => {
            entry.value.text().is_some_and(mentions_secrets)
        }
        _ => false,
    }
}

fn has_literal(expression: &str, is_yaml: bool) -> bool {
    let interpolated = expression
        .trim()
        .trim_matches(['"', '\''])
        .strip_prefix("${")
        .and_then(|rest| rest.strip_suffix('}'));
    match interpolated {
        Some(inner) if !inner.contains(['}', ':']) => has_literal(inner, false),
        _ => {
            is_yaml
                || expression.contains("<<")
                || INDEX.replace_all(expression, "").contains(['"', '\'', '`'])
        }
    }
}
