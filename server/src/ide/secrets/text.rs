//! Secrets that only the text shows: by the name before a value, and by where a name is given one.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::analysis::mentions_write_only;
use crate::text::{Span, indent_at, line_end, line_start};

/// A name that says that its value is a secret, up to where that value starts.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?i:password|passwd|secret(?:_?(?:string|data|key))?|token|private_?key)|[a-z](?:_wo|Wo)";
    pattern(&format!(r#"(?:{name})["'\]]*[ \t]*(?::[ \t]*\w+[ \t]*=|:=|[:=(])[ \t]*"#))
});

/// A flag that takes a secret, or a wait on a Secret's data. The group is that value, as one word of shell.
static SECRET_ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    let flag = r#"--from-literal[= ]+["']?[\w.-]+=|--[\w-]*(?:password|token)[= ]+"#;
    let compared = r"jsonpath=[^=\s]*\.data\b[^=\s]*=";
    pattern(&format!(r#"(?:{flag}|{compared})("[^"\n]*"|'[^'\n]*'|[^\s"']+)"#))
});

/// A YAML key whose block holds secrets, in a document that mentions them.
static SECRET_BLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?mR)^([ \t-]*)["']?(?:data|stringData|literals)["']?:"#));

/// The key of a Secret's data, even with a slip in it, up to where its value starts.
static DATA_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)\b(?:string_?)?data["'\]]*[ \t]*(?:[:=]|[({])"#));
/// What follows a name that is given a value, or that a value is put into.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^(?:[\w.\[\]"'/-]*[ \t]*(?::[^=\n,{(\["']*=|:=|[+|]?=|:)[^=]|\.(?:put|Add|set|setdefault|update|append|push)\()"#,
    )
});
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s)""".*?"""|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?"#));

static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b[A-Za-z_]\w*"));
static INDEX: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\[["'][\w./-]*["']\]"#));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns here are tested")
}

fn has_literal(expression: &str, has_bare_strings: bool) -> bool {
    let interpolated = expression
        .trim()
        .trim_matches(['"', '\''])
        .strip_prefix("${")
        .and_then(|rest| rest.strip_suffix('}'));
    match interpolated {
        Some(inner) if !inner.contains(['}', ':']) => has_literal(inner, false),
        _ => {
            has_bare_strings
                || expression.contains("<<")
                || INDEX.replace_all(expression, "").contains(['"', '\'', '`'])
        }
    }
}

pub fn mentions_secrets(source: &str) -> bool {
    ["ecret", "stringData"].iter().any(|word| source.contains(word))
        || mentions_write_only(source)
        || SECRET_NAME.is_match(source)
        || SECRET_ARGUMENT.is_match(source)
}

pub struct TextSearch<'a> {
    source: &'a str,
    /// A string needs no quotes here, as in YAML and shell.
    has_bare_strings: bool,
    followed: HashSet<&'a str>,
    pub found: Vec<Span>,
}

impl<'a> TextSearch<'a> {
    pub fn new(source: &'a str, has_bare_strings: bool) -> Self {
        Self { source, has_bare_strings, followed: HashSet::new(), found: Vec::new() }
    }

    /// An expression is secret if it holds a literal. So is whatever its names are given.
    pub fn expression(&mut self, span: Span) {
        if has_literal(&self.source[span], self.has_bare_strings) {
            self.found.push(span);
        }
        self.follow_names(span);
    }

    fn follow_names(&mut self, span: Span) {
        const MOST_NAMES: usize = 256;
        for name in variables(&self.source[span], self.has_bare_strings) {
            if self.followed.len() < MOST_NAMES && self.followed.insert(name) {
                for value in self.values_of(name) {
                    self.expression(value);
                }
            }
        }
    }

    /// What `name` is assigned, is added to it, or is looped over to give it.
    fn values_of(&self, name: &str) -> Vec<Span> {
        let source = self.source;
        let mut values = Vec::new();
        for at in memchr::memmem::find_iter(source.as_bytes(), name) {
            let end = at + name.len();
            if source[..at].ends_with(is_in_name) || source[end..].starts_with(is_in_name) {
                continue;
            }
            let rest = &source[end..line_end(source, end)];
            let is_loop = source[line_start(source, at)..at]
                .split(|c| !is_in_name(c))
                .any(|word| word == "for" || word == "foreach");
            let collection = [" in ", " of ", " range ", " : "]
                .iter()
                .find_map(|word| Some(rest.find(word)? + word.len()));
            if let (true, Some(start)) = (is_loop, collection) {
                values.push(self.value_at(end + start));
            } else if let Some(sign) = ASSIGNMENT.find(&source[end..]) {
                values.push(self.value_at(source.floor_char_boundary(end + sign.end() - 1)));
            }
        }
        values
    }

    /// To the end of its line or item, with any brackets that it opens and any lines that are indented under it.
    fn value_at(&self, start: usize) -> Span {
        let source = self.source;
        let (mut at, mut depth) = (start, 0usize);
        while let Some(c) = source[at..].chars().next() {
            match c {
                '"' | '\'' | '`' => at = QUOTED.find_at(source, at).map_or(at + 1, |quoted| quoted.end()) - 1,
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' if depth > 0 => depth -= 1,
                ')' | ']' | '}' | ',' | ';' if depth == 0 && !self.has_bare_strings => {
                    return Span::new(start, at);
                }
                ',' | '}' if depth == 0 && source[start..at].ends_with(['}', '"', '\'']) => {
                    return Span::new(start, at);
                }
                '\n' | '\r' if depth == 0 => break,
                _ => {}
            }
            at = source.ceil_char_boundary(at + 1);
        }
        let goes_on = self.has_bare_strings || source[start..at].trim().is_empty();
        let end = if goes_on { block_end(source, at, indent_at(source, start).len()) } else { at };
        Span::new(start, end).trimmed(source)
    }

    /// Wherever such a key stands: in a helper's arguments, a heredoc, or a line with a mistake.
    pub fn by_data_key(&mut self) {
        let source = self.source;
        let may_be_secret = source.contains("Secret");
        for key in DATA_KEY.find_iter(source) {
            if may_be_secret || key.as_str().starts_with(['s', 'S']) {
                let value = self.value_at(key.end() - usize::from(key.as_str().ends_with(['(', '{'])));
                // YAML text in a program or a heredoc needs no quotes either.
                if source[key.end()..].starts_with(['\n', '\r']) && key.as_str().ends_with(':') {
                    self.found.push(value);
                }
                self.expression(value);
            }
        }
    }

    /// The locals and variables that another file of a Terraform module gives to a secret.
    pub fn used_by(&mut self, other: &'a str) {
        let has_secret = other.contains("kubernetes_secret");
        for root in ["local.", "var."] {
            for (at, _) in other.match_indices(root) {
                if !has_secret && !mentions_secrets(&other[line_start(other, at)..at]) {
                    continue;
                }
                let name = other[at + root.len()..].split(|c| !is_in_name(c)).next().unwrap_or_default();
                if name.is_empty() || !self.followed.insert(name) {
                    continue;
                }
                let mut values = self.values_of(name);
                let variable = format!("variable \"{name}\"");
                values.extend(self.source.find(&variable).map(|at| self.value_at(at + variable.len())));
                for value in values {
                    self.expression(value);
                }
            }
        }
    }

    /// Values of names such as `db_password`, which another file may feed into a secret.
    pub fn by_name(&mut self) {
        // `Secret(` and `requireSecret(` take a name.
        for name in SECRET_NAME.find_iter(self.source).filter(|name| !name.as_str().starts_with("Secret(")) {
            self.literal_after(name.end());
        }
    }

    /// In any command, wherever it stands.
    pub fn by_flag(&mut self) {
        let values = SECRET_ARGUMENT.captures_iter(self.source).filter_map(|argument| argument.get(1));
        self.found.extend(values.map(|value| Span::from(value.range())));
    }

    /// The first string on the line, if only calls lead up to it.
    fn literal_after(&mut self, start: usize) {
        let source = self.source;
        let line = &source[start..line_end(source, start)];
        let lead =
            line.len() - line.trim_start_matches(|c: char| c.is_alphanumeric() || "._(@$".contains(c)).len();
        let literal = if line[lead..].starts_with(['"', '\'', '`'])
            && let Some(quoted) = QUOTED.find_at(source, start + lead)
        {
            Span::from(quoted.range())
        } else if self.has_bare_strings && !line.starts_with(['{', '[']) {
            Span::of(line).shifted(start)
        } else {
            return;
        };
        if has_literal(&source[literal], self.has_bare_strings) {
            self.found.push(literal);
        }
    }

    /// By indentation, for what no resource holds: templates, comments and a kustomization's generators.
    pub fn in_yaml_blocks(&mut self) {
        let source = self.source;
        let is_config_map = source.contains("kind: ConfigMap") && !source.contains("kind: Secret");
        if is_config_map || !self.has_bare_strings {
            return;
        }
        for key in SECRET_BLOCK.captures_iter(source) {
            let (start, depth) = (key.get_match().end(), key[1].len());
            let end = block_end(source, line_end(source, start), depth);
            self.found.push(Span::new(start, end).trimmed(source));
        }
    }
}

/// The end of the lines after `offset` that belong to a key at this indentation.
fn block_end(source: &str, offset: usize, key_indent: usize) -> usize {
    let mut lines = source[offset..].split_inclusive('\n');
    let mut end = offset + lines.next().map_or(0, str::len);
    for line in lines {
        let text = line.trim_start();
        let indent = line.len() - text.len();
        let is_inside = text.is_empty()
            || indent > key_indent
            || (indent == key_indent && text.starts_with("- "))
            || text.starts_with("{{");
        if !is_inside {
            break;
        }
        end += line.len();
    }
    end
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The names in an expression, without functions, keys and the words in its strings.
fn variables(expression: &str, has_bare_strings: bool) -> Vec<&str> {
    const ROOTS: [&str; 6] = ["self", "this", "var", "local", "new", "each"];
    let mut names = Vec::new();
    for word in WORD.find_iter(expression).take(256) {
        let (before, after) = (&expression[..word.start()], &expression[word.end()..]);
        let is_interpolated =
            before.rfind('{') > before.rfind('}') && before.rfind('{') > before.rfind(['"', '\'', '`']);
        let is_text = has_bare_strings || before.matches(['"', '\'', '`']).count() % 2 == 1;
        let is_root = ROOTS.contains(&word.as_str()) && after.starts_with(['.', ' ']);
        if (!is_text || is_interpolated) && !is_root && !after.starts_with(['(', ':']) {
            names.push(word.as_str());
        }
    }
    names
}
