//! Computes a finding's signature, which identifies the finding without its position.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::analysis::{Signature, View};
use crate::ide::{Diagnostic, File};
use crate::model::{Item, Node};
use crate::text::{Span, line_start, outside};

/// Matches the names that show that their value is a secret. Released fingerprints rest on this pattern, so it must not
/// change.
const SECRET_NAME: &str =
    r"(?i:password|passwd|secret(?:_?(?:string|data|key))?|token|private_?key)|[a-z](?:_wo|Wo)";

static SECRET_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let key = format!(r#"(?:{SECRET_NAME}|(?i:\b(?:string_?)?data))["'\]]*[ \t]*[:=(]"#);
    Regex::new(&key).expect("the pattern is tested")
});

/// Matches a secret's key. The group is the start of a value without quotes, whose end cannot be told.
static UNQUOTED_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let key = format!(
        r#"(?:{SECRET_NAME})["'\]]*[ \t]*[:=][ \t]*((?:[\w.(@$]*[^\w.(@$"'`{{\[\s]|[\w.(@$]+[\s{{]))"#
    );
    Regex::new(&key).expect("the pattern is tested")
});

/// A signature uses at most this many bytes of the line before its finding.
const LONGEST_LEAD: usize = 200;

impl File {
    pub fn signature(&self, diagnostic: &Diagnostic) -> Signature {
        let span = diagnostic.span;
        let (owner, field) = self.owner_at(span.start).unwrap_or_else(|| {
            (String::new(), self.plain_lead(Span::new(self.start_of_lead(span), span.start)))
        });
        Signature { rule: diagnostic.finding.rule.id, owner, field, text: self.plain(span) }
    }

    /// Returns every owner that a signature in this file could name, whether or not the owner has a finding.
    pub fn owners(&self) -> HashSet<String> {
        let mut owners = HashSet::new();
        for view in self.parts.iter().flat_map(|part| self.views(part)) {
            owners.extend(view.document.items.iter().map(|item| self.name_of(item, &view)));
        }
        owners
    }

    /// Returns the name of the smallest item around `offset`, and the innermost key at that offset.
    fn owner_at(&self, offset: usize) -> Option<(String, String)> {
        self.views_at(offset).find_map(|(view, offset)| {
            let around = view.document.items.iter().filter(|item| item.extent().touches(offset));
            let item = around.min_by_key(|item| item.extent().len())?;
            let mut field = Span::default();
            item.values().visit_entries(&mut |_, entry| {
                if entry.span.touches(offset) && !entry.key.span.is_in_another_file() {
                    field = entry.key.span;
                }
            });
            let field = if field.is_empty() { String::new() } else { self.plain(view.span_in_file(field)) };
            Some((self.name_of(item, &view), field))
        })
    }

    fn name_of(&self, item: &Item, view: &View) -> String {
        if let Item::Command(words) = item {
            return self.operands(words, view).join(" ");
        }
        let address = || Some(item.as_object()?.address()?.join("/"));
        let name = item.label().map(str::to_owned).or_else(address).unwrap_or_default();
        format!("{} {name}", item.kind_name())
    }

    /// Returns the words of a command other than its flags. A word that may be a flag's value is left out too, since it
    /// could be a token.
    fn operands(&self, command: &Node, view: &View) -> Vec<String> {
        let (mut operands, mut may_be_value) = (Vec::new(), false);
        for entry in command.entries() {
            let word = entry.value.text().unwrap_or_default();
            if !may_be_value && !word.starts_with('-') && !entry.value.span.is_in_another_file() {
                operands.push(self.plain(view.span_in_file(entry.value.span)));
            }
            may_be_value = word.starts_with('-') && !word.contains('=');
        }
        operands
    }

    /// Returns the text at `span` without its secrets, and without the characters that a formatter may change.
    fn plain(&self, span: Span) -> String {
        self.plain_outside(self.before_unquoted_secret(span), self.secrets())
    }

    /// Returns the start of the lead, which is the text before `span` on the same line.
    fn start_of_lead(&self, span: Span) -> usize {
        let start = line_start(self.text(), span.start).max(span.start.saturating_sub(LONGEST_LEAD));
        self.text().ceil_char_boundary(start)
    }

    /// Cuts `span` off at a secret without quotes. In shell and YAML, the rest of its line may all be that secret.
    fn before_unquoted_secret(&self, span: Span) -> Span {
        let language = self.context().language;
        if !language.is_yaml() && !language.holds_only_commands() {
            return span;
        }
        let start = self.start_of_lead(span);
        match UNQUOTED_SECRET.captures(&self.text()[start..span.end]).and_then(|key| key.get(1)) {
            Some(value) => Span::new(span.start, (start + value.start()).max(span.start)),
            None => span,
        }
    }

    /// Returns the plain text of a lead. No rule has read that text, so after a secret's key only harmless text is
    /// kept.
    fn plain_lead(&self, span: Span) -> String {
        let end_of_key = SECRET_KEY.find(&self.text()[span]).map_or(span.end, |key| span.start + key.end());
        self.plain(Span::new(span.start, end_of_key))
            + &self.plain_outside(Span::new(end_of_key, span.end), self.hidden())
    }

    fn plain_outside(&self, span: Span, left_out: &[Span]) -> String {
        let mut plain: String = outside(span, left_out).into_iter().map(|part| &self.text()[part]).collect();
        plain.retain(|c| !c.is_whitespace() && !matches!(c, '"' | '\'' | '\\'));
        plain
    }
}
