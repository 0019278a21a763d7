//! Compares what a Go template prints, and under which conditions, as text. Nothing is rendered.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::template::actions;
use crate::limits;
use crate::text::{Span, has_word, touching};

/// Variables and named templates are followed this deep.
const DEEPEST: usize = 4;

/// These are the bodies of the named templates that print the same under any condition.
pub type Definitions = HashMap<String, String>;

const SIGNS_OF_STATE: [&str; 4] = ["lookup", "IsInstall", "IsUpgrade", "Revision"];

static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|[()|,]|[^\s()|,]+"#).expect("the pattern is tested"));

static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\{\{-?\s*/\*.*?\*/").expect("the pattern is tested"));

#[derive(Default)]
pub struct GoTemplate {
    /// The template may print other objects on a first install than later.
    pub reads_state: bool,
    blocks: Vec<Block>,
    comments: Vec<Span>,
    /// Each pair is the end of an action, and the innermost block that is open after it.
    open_after: Vec<(usize, Option<usize>)>,
    /// A variable that is set more than once, or by a loop, has no value. A value comes with the offset of its action.
    variables: HashMap<String, Option<(usize, Vec<String>)>>,
}

struct Block {
    parent: Option<usize>,
    start: usize,
    keyword: String,
    words: Vec<String>,
    /// The block is the `else` of the branch with this index.
    instead_of: Option<usize>,
}

fn words_of(action: &str) -> Vec<String> {
    let body = action.trim_start_matches('{').trim_end_matches('}');
    let body = body.strip_prefix('-').unwrap_or(body);
    WORD.find_iter(body.strip_suffix('-').unwrap_or(body)).map(|word| word.as_str().to_owned()).collect()
}

impl GoTemplate {
    pub fn read(text: &str) -> Self {
        if !text.contains("{{") {
            return Self::default();
        }
        let reads_state = SIGNS_OF_STATE.iter().any(|word| has_word(text, word));
        let comments = COMMENT.find_iter(text).map(|found| Span::new(found.start(), found.end())).collect();
        let (mut template, mut open) = (Self { comments, reads_state, ..Self::default() }, None::<usize>);
        for action in actions(text) {
            let words = words_of(&text[action]);
            template.note_variables(&words, action.start);
            let parent = open.and_then(|index| template.blocks[index].parent);
            let mut enter = |parent, instead_of, words: &[String]| {
                let (keyword, words) = words
                    .split_first()
                    .map_or((String::new(), &[][..]), |(first, rest)| (first.clone(), rest));
                template.blocks.push(Block {
                    parent,
                    start: action.start,
                    keyword,
                    words: words.to_vec(),
                    instead_of,
                });
                Some(template.blocks.len() - 1)
            };
            open = match words.first().map(String::as_str) {
                Some("if" | "with" | "range" | "define" | "block") => enter(open, None, &words),
                Some("else") => enter(parent, open, &words[1..]),
                Some("end") => parent,
                _ => open,
            };
            template.open_after.push((action.end, open));
        }
        template
    }

    /// A comment may hold whole documents.
    pub fn is_comment(&self, offset: usize) -> bool {
        touching(&self.comments, offset).next().is_some()
    }

    fn note_variables(&mut self, words: &[String], offset: usize) {
        let Some(sign) = words.iter().position(|word| word == ":=" || word == "=") else { return };
        for name in words[..sign].iter().filter(|word| word.starts_with('$')) {
            let is_only_value = sign == 1 && !self.variables.contains_key(name);
            self.variables.insert(name.clone(), is_only_value.then(|| (offset, words[2..].to_vec())));
        }
    }

    /// Returns the named templates of a text that have no condition and no loop.
    pub fn definitions(text: &str) -> impl Iterator<Item = (String, String)> {
        let all: Vec<_> = actions(text).map(|action| (action, words_of(&text[action]))).collect();
        let is_control = |words: &[String]| {
            words.iter().any(|word| word.starts_with('$'))
                || words.first().is_some_and(|first| {
                    ["if", "with", "range", "define", "block", "end"].contains(&&**first)
                })
        };
        let mut found = Vec::new();
        for (index, (start, words)) in all.iter().enumerate() {
            if let [keyword, name] = &words[..]
                && keyword == "define"
                && let Some((end, last)) = all[index + 1..].iter().find(|(_, words)| is_control(words))
                && last == &["end"]
            {
                found.push((name.clone(), text[start.end..end.start].trim().to_owned()));
            }
        }
        found.into_iter()
    }

    /// Returns each named template of a text with its whole body, whatever conditions that has.
    pub fn bodies(text: &str) -> Vec<(String, &str)> {
        let (template, all) = (Self::read(text), Vec::from_iter(actions(text)));
        let mut bodies = Vec::new();
        for block in
            template.blocks.iter().filter(|block| block.keyword == "define" && block.parent.is_none())
        {
            let first = all.partition_point(|action| action.start < block.start);
            let last = (first..all.len()).find(|&index| template.open_after[index].1.is_none());
            let body = last.map(|last| &text[all[first].end..all[last].start]);
            bodies.extend(block.words.first().cloned().zip(body));
        }
        bodies
    }

    /// Returns each action within `span` of `text` that prints a named template for the root, with that template's name.
    pub fn calls(&self, text: &str, span: Span) -> Vec<(Span, String)> {
        let call = |action: Span| {
            let action = action.shifted(span.start);
            let plain = self.plain(&words_of(&text[action]), action.start, "", 0);
            let mut stages = plain.split(" | ");
            let name = stages.next()?.strip_prefix("include ")?.strip_suffix(" .")?;
            let only_indents =
                |stage: &str| ["indent ", "nindent ", "trim"].iter().any(|start| stage.starts_with(start));
            stages.all(only_indents).then(|| (action, name.to_owned()))
        };
        actions(&text[span]).filter_map(call).collect()
    }

    fn blocks_around(&self, offset: usize) -> impl Iterator<Item = &Block> {
        let last = self.open_after.partition_point(|&(end, _)| end <= offset).checked_sub(1);
        let innermost = last.and_then(|last| self.open_after[last].1);
        std::iter::successors(innermost, |&index| self.blocks[index].parent)
            .take(limits::NESTING)
            .map(|index| &self.blocks[index])
    }

    /// Returns the conditions under which the text at `offset` is printed, in the same words in every file. `file` tells
    /// this file's own variables from those of others.
    pub fn conditions_at(&self, offset: usize, file: &str) -> Vec<String> {
        let mut conditions = Vec::new();
        for block in self.blocks_around(offset) {
            let tested = |block: &Block| self.plain(&block.words, block.start, file, 0);
            let earlier = std::iter::successors(block.instead_of, |&index| self.blocks[index].instead_of);
            conditions.extend(
                earlier.take(limits::NESTING).map(|index| format!("not {}", tested(&self.blocks[index]))),
            );
            let own = tested(block);
            match (&*block.keyword, own.strip_prefix("and ")) {
                ("", _) => {}
                ("if" | "with", Some(all)) if !all.contains(['(', '|', '"']) => {
                    conditions.extend(all.split(' ').map(str::to_owned))
                }
                ("if" | "with", _) => conditions.push(own),
                (keyword, _) => conditions.push(format!("{keyword} {own}")),
            }
        }
        conditions
    }

    /// Returns the scalar `written` at `offset`, with each action in its plainest form between `{{` and `}}`.
    pub fn spelled(&self, written: &str, offset: usize, file: &str, definitions: &Definitions) -> String {
        self.spelled_at(written.trim_matches(['"', '\'']), offset, file, definitions, 0)
    }

    fn spelled_at(
        &self,
        written: &str,
        offset: usize,
        file: &str,
        definitions: &Definitions,
        depth: usize,
    ) -> String {
        let (mut spelled, mut at) = (String::new(), 0);
        for action in actions(written) {
            spelled += written[Span::new(at, action.start)].trim();
            let plain = self.plain(&words_of(&written[action]), offset, file, 0);
            let plain = plain.trim_end_matches(" | quote");
            let called =
                plain.strip_prefix("include ").and_then(|call| definitions.get(call.strip_suffix(" .")?));
            spelled += &match called.filter(|body| depth < DEEPEST && body.len() < 256) {
                Some(body) => Self::default().spelled_at(body, 0, file, definitions, depth + 1),
                None if plain.starts_with('"') && plain.matches('"').count() == 2 && plain.ends_with('"') => {
                    plain.trim_matches('"').to_owned()
                }
                None => format!("{{{{{plain}}}}}"),
            };
            at = action.end;
        }
        spelled + written[at..].trim()
    }

    /// Spells an expression with `.` for the root alone, and with its value for a variable that is set once.
    fn plain(&self, words: &[String], offset: usize, file: &str, depth: usize) -> String {
        let scope = self.blocks_around(offset).find(|block| !matches!(&*block.keyword, "if" | ""));
        let plain_word = |word: &String| {
            let (variable, fields) = word.split_at(word.find('.').unwrap_or(word.len()));
            let base = match (variable, scope) {
                ("template", _) => return "include".to_owned(),
                ("$", _) | ("", None) => ".".to_owned(),
                ("", Some(scope)) if depth < DEEPEST => {
                    let subject = self.plain(&scope.words, scope.start, file, depth + 1);
                    if scope.keyword == "with" { subject } else { format!("{} {subject}", scope.keyword) }
                }
                _ if !variable.is_empty() && !variable.starts_with('$') => return word.clone(),
                _ => match self.variables.get(variable) {
                    Some(Some((at, value))) if depth < DEEPEST && value.len() < 32 => {
                        self.plain(value, *at, file, depth + 1)
                    }
                    _ => format!("{file}{variable}"),
                },
            };
            let base = if base.contains(' ') && (words.len() > 1 || fields.len() > 1) {
                format!("( {base} )")
            } else {
                base
            };
            if fields.len() > 1 { format!("{}{fields}", base.trim_end_matches('.')) } else { base }
        };
        words.iter().take(32).map(plain_word).collect::<Vec<_>>().join(" ")
    }
}
