//! Where a file holds a secret's value, which no output may print.

mod edits;
mod text;

use text::{TextSearch, mentions_secrets};

use super::File;
use crate::analysis::{Document, View};
use crate::model::{Entry, Gvk, Item, Node, Value};
use crate::text::Span;
use crate::tools::TOOLBOX;

impl File {
    /// In order, and apart from each other. A reference such as `var.p` is not among them.
    pub fn secrets(&self) -> &[Span] {
        self.secrets.get_or_init(|| {
            let mut spans = Vec::new();
            for part in self.parts.iter().filter(|part| self.may_hold_secrets(&self.text()[part.span])) {
                for view in self.views(&self.briefly(part)) {
                    let found = Search::new(self, &view).run();
                    spans.extend(found.into_iter().map(|span| view.span_in_file(span)));
                }
            }
            merged(spans)
        })
    }

    /// A message or a title about `span`, with `mask` for each secret nearby that it quotes.
    pub fn without_secrets(&self, sentence: &str, span: Span, mask: &str) -> String {
        const LONGEST_ARGUMENT: usize = 256;
        if !sentence.contains('=') {
            return sentence.to_owned();
        }
        let near = Span::new(span.start.saturating_sub(LONGEST_ARGUMENT), span.end + LONGEST_ARGUMENT);
        let mut sentence = sentence.to_owned();
        for &secret in self.secrets_in(near) {
            let value = self.text()[secret].trim_matches(['"', '\'']);
            // A message quotes a whole wait, so its value follows an equals sign and ends the quotation.
            for end in ['`', '"', '\''] {
                sentence = sentence.replace(&format!("={value}{end}"), &format!("={mask}{end}"));
            }
        }
        sentence
    }

    /// Those that overlap `span`.
    pub(super) fn secrets_in(&self, span: Span) -> &[Span] {
        let secrets = self.secrets();
        let secrets = &secrets[secrets.partition_point(|secret| secret.end <= span.start)..];
        &secrets[..secrets.partition_point(|secret| secret.start < span.end)]
    }

    fn may_hold_secrets(&self, source: &str) -> bool {
        self.context().language.has_providers() || mentions_secrets(source)
    }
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
    /// A string needs no quotes here, as in YAML and shell.
    has_bare_strings: bool,
    text: TextSearch<'a>,
}

impl<'a> Search<'a> {
    fn new(file: &'a File, view: &View<'a>) -> Self {
        let language = file.context().language;
        let has_bare_strings = view.index > 0 || language.is_yaml() || language.holds_only_commands();
        Self {
            file,
            document: view.document,
            has_bare_strings,
            text: TextSearch::new(&view.document.source, has_bare_strings),
        }
    }

    fn run(mut self) -> Vec<Span> {
        let source = &*self.document.source;
        for item in &self.document.items {
            self.in_item(item);
        }
        for literal in TOOLBOX.tools.iter().flat_map(|tool| tool.secret_literals(self.document)) {
            self.text.expression(literal);
        }
        // In broken text there is no telling where a secret starts and ends.
        if !self.document.errors.is_empty() && (!self.text.found.is_empty() || mentions_secrets(source)) {
            return vec![Span::of(source)];
        }
        self.text.by_name();
        self.text.by_flag();
        self.text.by_data_key();
        for other in self.document.reading.texts_that_may_use_it(self.document) {
            self.text.used_by(other);
        }
        if source.contains("ecret") || source.contains("stringData") {
            self.text.in_yaml_blocks();
        }
        self.text.found.retain(|span| !span.is_in_another_file());
        self.text.found
    }

    fn in_item(&mut self, item: &Item) {
        for slot in TOOLBOX.write_only_slots(item, self.file.context()) {
            let twin = if slot.has_plain_twin() { None } else { slot.twin() };
            for entry in slot.value().into_iter().chain(twin) {
                self.value(&entry.value);
            }
        }
        let is_secret = match item {
            Item::Object(object) => object.gvk().is_some_and(Gvk::is_secret),
            Item::Resource(resource) => resource.is_secret,
            Item::Read(_) | Item::Configuration(_) | Item::Options(_) | Item::Command(_) => false,
        };
        let root = item.values();
        root.visit_entries(&mut |path, entry| {
            let parent = path.last().map_or(root, |holder| &holder.value);
            if is_secret_data(entry, parent, is_secret && path.is_empty()) {
                self.value(&entry.value);
            }
        });
    }

    fn value(&mut self, node: &Node) {
        // A helper's arguments are part of the value, whatever it makes of them.
        for used in self.document.provenance.uses_of(node.span) {
            self.text.expression(used);
        }
        match &node.value {
            Value::Computed(_) | Value::Unknown | Value::Str(_) | Value::Number(_)
                if node.span.is_in_another_file() => {}
            Value::Null | Value::Bool(_) => {}
            Value::Map(map) if map.open => {
                self.text.found.extend(map.entries.iter().map(|entry| entry.value.span).chain([node.span]))
            }
            Value::Map(map) => {
                for entry in &map.entries {
                    self.value(&entry.value);
                }
            }
            Value::List(nodes) | Value::Either(nodes) => {
                for node in nodes.iter() {
                    self.value(node);
                }
            }
            Value::Computed(_) | Value::Unknown => self.text.expression(node.span),
            // One from another file stands at its reference.
            Value::Str(_) | Value::Number(_)
                if !self.has_bare_strings
                    && self.document.source[node.span].starts_with(char::is_alphabetic) =>
            {
                self.text.expression(node.span)
            }
            Value::Str(text) => {
                self.text.found.extend(std::iter::once(text.span).chain(text.offsets.sources()))
            }
            Value::Number(_) => self.text.found.push(node.span),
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
