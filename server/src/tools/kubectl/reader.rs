//! Finding kubectl's waiting commands in shell.

use std::sync::LazyLock;

use super::invocation::Invocation;
use crate::analysis::{Document, Embedded, IGNORE_PREFIX, Language, Reader, Reading};
use crate::model::{Entry, Item, Map, Node, Str, UNKNOWN_TEXT, Value};
use crate::syntax::Syntax;
use crate::syntax::shell::{Shell, ShellCommand, ShellHost};
use crate::text::{Span, WordSearch};

/// Programs that run the rest of their words, as they are.
const WRAPPERS: [&str; 11] =
    ["sudo", "time", "timeout", "exec", "command", "env", "nohup", "retry", "microk8s", "k3s", "k0s"];

const PROGRAM_NAMES: [&str; 2] = ["kubectl", "oc"];

/// Returns whether `text` has a word that [`is_kubectl`] may accept.
pub fn may_run_kubectl(text: &str) -> bool {
    static NAMES: LazyLock<WordSearch> = LazyLock::new(|| WordSearch::new(PROGRAM_NAMES));
    NAMES.stands_alone_in(text)
}

/// Returns whether `text` names kubectl and one of its verbs that wait.
pub fn may_wait(text: &str) -> bool {
    static VERBS: LazyLock<WordSearch> = LazyLock::new(|| WordSearch::new(["wait", "rollout"]));
    may_run_kubectl(text) && VERBS.stands_alone_in(text)
}

/// For a list of an interpreter's words.
pub fn runs_a_shell(interpreter: &Node) -> bool {
    interpreter.items().iter().filter_map(Node::text).any(Language::is_shell)
}

/// By its name, or by the name of the variable that holds it.
pub fn is_kubectl(written: &str) -> bool {
    let name =
        written.rsplit('/').next().unwrap_or_default().trim_matches(['"', '\'', '$', '(', ')', '{', '}']);
    PROGRAM_NAMES.contains(&name.strip_suffix(".exe").unwrap_or(name))
        || (written.contains('$') && matches!(name, "KUBECTL" | "KUBECTL_BIN" | "KUBECTL_CMD" | "OC"))
}

/// `None` unless the words, of which the first is the program, are a command that waits.
pub fn command(words: impl IntoIterator<Item = Node>) -> Option<Item> {
    let entries: Vec<_> =
        words.into_iter().enumerate().map(|(index, word)| Entry::implied(&index.to_string(), word)).collect();
    let spans = entries.iter().map(|entry| entry.value.span);
    let span = Span::new(spans.clone().min()?.start, spans.max()?.end);
    Some(Item::Command(Node::map(span, Map { entries, open: false })))
        .filter(|item| Invocation::of(item).is_some())
}

/// The script in a string of another language.
pub fn script_in(host: &Str) -> Option<Embedded> {
    ShellReader { host: ShellHost::Script, depth: 0 }.embedded(host)
}

#[derive(Clone, Copy)]
pub struct ShellReader {
    host: ShellHost,
    /// How many `sh -c` it is inside.
    depth: usize,
}

impl ShellReader {
    pub fn of(language: Language) -> Option<Self> {
        let host = match language {
            Language::Shell => ShellHost::Script,
            Language::Makefile => ShellHost::Makefile,
            Language::Dockerfile => ShellHost::Dockerfile,
            Language::Markdown => ShellHost::Markdown,
            _ => return None,
        };
        Some(Self { host, depth: 0 })
    }

    fn embedded(self, host: &Str) -> Option<Embedded> {
        const DEEPEST: usize = 2;
        let first_line = host.trim_start().lines().next().unwrap_or_default();
        let is_other_language = first_line.starts_with("#!") && Language::of_first_line(first_line).is_none();
        let inner = Self { host: ShellHost::Script, depth: self.depth + 1 };
        (self.depth <= DEEPEST && may_run_kubectl(host) && !is_other_language).then(|| Embedded {
            host: host.clone(),
            start: 0,
            document: inner.read(host),
        })
    }
}

impl Reader for ShellReader {
    fn read(&self, source: &str) -> Document {
        let (shell, commands, errors) =
            Shell::parse(source, self.host, |text| may_run_kubectl(text) || text.contains(IGNORE_PREFIX));
        let (mut items, mut embedded) = (Vec::new(), Vec::new());
        for ShellCommand { words } in commands {
            let is_wrapped = words.first().is_some_and(|first| WRAPPERS.contains(&&**first));
            let mut candidates = words.iter().take(if is_wrapped { words.len() } else { 1 });
            let Some(program) = candidates.position(|word| {
                is_kubectl(&source[word.span]) || Language::is_shell(word) || **word == *"echo"
            }) else {
                continue;
            };
            match &words[program..] {
                [shell, flag, script, ..]
                    if Language::is_shell(shell)
                        && flag.starts_with('-')
                        && flag.ends_with('c')
                        && may_run_kubectl(&source[script.span]) =>
                {
                    embedded.extend(self.embedded(script))
                }
                own if is_kubectl(&source[own[0].span]) => {
                    items.extend(command(own.iter().map(|word| self.node(word))))
                }
                _ => {}
            }
        }
        Document { embedded, ..Document::new(ShellReading { reader: *self, shell }, items, errors) }
    }

    fn may_hold_items(&self, source: &str) -> bool {
        may_run_kubectl(source)
    }

    fn plainly_holds_items(&self, source: &str) -> bool {
        may_wait(source)
    }
}

impl ShellReader {
    /// A manual writes `POD_NAME`, `[options]` or `...` for what the reader fills in.
    fn node(self, word: &Str) -> Node {
        let last = word.rsplit(['=', '/']).next().unwrap_or_default();
        let is_capitals =
            last.len() > 2 && last.bytes().all(|byte| byte.is_ascii_uppercase() || b"_-%".contains(&byte));
        // Some kinds have values in capitals.
        let may_be_value = word.contains("jsonpath=")
            && !last.contains(['_', '%'])
            && !["NAME", "VALUE", "STATUS", "STATE", "PHASE"].contains(&last);
        let is_placeholder = self.host == ShellHost::Markdown
            && ((is_capitals && !may_be_value)
                || [&**word, last].iter().any(|text| text.starts_with('['))
                || word.ends_with("...")
                || word.contains('…'));
        let known = if word.starts_with("--") {
            word.find('=').map_or(0, |at| at + 1)
        } else {
            word.find('/').filter(|_| word.starts_with(char::is_lowercase)).map_or(0, |at| at + 1)
        };
        let text = if is_placeholder {
            format!("{}{}", &word[..known], UNKNOWN_TEXT.to_string().repeat(word.len() - known)).into()
        } else {
            word.text.clone()
        };
        let text = Str { text, ..word.clone() };
        Node::new(word.span, Value::Str(text))
    }
}

struct ShellReading {
    reader: ShellReader,
    shell: Shell,
}

impl Reading for ShellReading {
    fn syntax(&self) -> &dyn Syntax {
        &self.shell
    }

    fn reread(&self, source: &str) -> Document {
        self.reader.read(source)
    }

    fn holds_only_commands(&self) -> bool {
        true
    }
}
