//! What a finding is about, apart from where it stands.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{Diagnostic, File};
use crate::analysis::{Signature, View};
use crate::model::{Item, Node};
use crate::text::{Span, line_start, outside};

/// Names that say that their value is a secret. Released fingerprints rest on them, so they must not change.
const SECRET_NAME: &str =
    r"(?i:password|passwd|secret(?:_?(?:string|data|key))?|token|private_?key)|[a-z](?:_wo|Wo)";

static SECRET_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let key = format!(r#"(?:{SECRET_NAME}|(?i:\b(?:string_?)?data))["'\]]*[ \t]*[:=(]"#);
    Regex::new(&key).expect("the pattern is tested")
});

/// A secret's key, and as its group the start of a value without quotes, whose end cannot be told.
static UNQUOTED_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let key = format!(
        r#"(?:{SECRET_NAME})["'\]]*[ \t]*[:=][ \t]*((?:[\w.(@$]*[^\w.(@$"'`{{\[\s]|[\w.(@$]+[\s{{]))"#
    );
    Regex::new(&key).expect("the pattern is tested")
});

/// How much of its line before a finding is looked at.
const LONGEST_LEAD: usize = 200;

impl File {
    pub fn signature(&self, diagnostic: &Diagnostic) -> Signature {
        let span = diagnostic.span;
        let (owner, field) = self.owner_at(span.start).unwrap_or_else(|| {
            (String::new(), self.plain_lead(Span::new(self.start_of_lead(span), span.start)))
        });
        Signature { rule: diagnostic.finding.rule.id, owner, field, text: self.plain(span) }
    }

    /// All that a signature here could name as its owner, whether or not it has a finding.
    pub fn owners(&self) -> HashSet<String> {
        let mut owners = HashSet::new();
        for view in self.parts.iter().flat_map(|part| self.views(part)) {
            owners.extend(view.document.items.iter().map(|item| self.name_of(item, &view)));
        }
        owners
    }

    /// The smallest item around `offset`, and the innermost key there.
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

    /// The words of a command that are no flag, and may be no flag's value, which could be a token.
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

    /// The text without its secrets, and without what a formatter may change.
    fn plain(&self, span: Span) -> String {
        self.plain_outside(self.before_unquoted_secret(span), self.secrets())
    }

    /// Returns where the text begins that is looked at before `span`, on the same line.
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

    /// No rule has read the text before a finding, so after a secret's key it keeps only what is known to be harmless.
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
