//! Finding kubectl's waiting commands in shell, and Helm's with a timeout.

use std::sync::LazyLock;

use super::invocation::Invocation;
use crate::analysis::{Document, Embedded, IGNORE_PREFIX, Language, Reader, Reading};
use crate::model::{Entry, Item, Map, Node, Str, UNKNOWN_TEXT, Value};
use crate::syntax::Syntax;
use crate::syntax::shell::{Shell, ShellCommand, ShellHost};
use crate::text::{Span, WordSearch};
use crate::tools::helm::commands as helm;

/// These programs run their remaining arguments as a command.
const WRAPPERS: [&str; 11] =
    ["sudo", "time", "timeout", "exec", "command", "env", "nohup", "retry", "microk8s", "k3s", "k0s"];

const PROGRAM_NAMES: [&str; 2] = ["kubectl", "oc"];

/// Returns whether `text` has a word that [`is_kubectl`] may accept.
pub fn may_run_kubectl(text: &str) -> bool {
    static NAMES: LazyLock<WordSearch> = LazyLock::new(|| WordSearch::new(PROGRAM_NAMES));
    NAMES.stands_alone_in(text)
}

/// Returns whether `text` may have a command that is checked.
fn may_have_command(text: &str) -> bool {
    may_run_kubectl(text) || helm::may_set_timeout(text)
}

/// Returns whether `text` names kubectl and one of its verbs that wait.
pub fn may_wait(text: &str) -> bool {
    static VERBS: LazyLock<WordSearch> = LazyLock::new(|| WordSearch::new(["wait", "rollout"]));
    may_run_kubectl(text) && VERBS.stands_alone_in(text)
}

/// Returns whether `interpreter`, a list such as `["bash", "-c"]`, starts a shell.
pub fn runs_a_shell(interpreter: &Node) -> bool {
    interpreter.items().iter().filter_map(Node::text).any(Language::is_shell)
}

/// Returns whether a command's first word is kubectl or oc, or a variable that is named after one of them.
pub fn is_kubectl(written: &str) -> bool {
    const AROUND_NAME: [char; 10] = ['"', '\'', '$', '(', ')', '{', '}', '\\', '\r', '\n'];
    let name = written.rsplit('/').next().unwrap_or_default().trim_matches(AROUND_NAME);
    PROGRAM_NAMES.contains(&name.strip_suffix(".exe").unwrap_or(name))
        || (written.contains('$') && matches!(name, "KUBECTL" | "KUBECTL_BIN" | "KUBECTL_CMD" | "OC"))
}

/// Returns the item for a command that waits, or `None` for any other command. The first word is the program.
pub fn command(words: impl IntoIterator<Item = Node>) -> Option<Item> {
    let entries: Vec<_> =
        words.into_iter().enumerate().map(|(index, word)| Entry::implied(&index.to_string(), word)).collect();
    let spans = entries.iter().map(|entry| entry.value.span);
    let span = Span::new(spans.clone().min()?.start, spans.max()?.end);
    Some(Item::Command(Node::map(span, Map { entries, open: false })))
        .filter(|item| Invocation::of(item).is_some() || !helm::timeouts(item).is_empty())
}

/// Reads the script in a string of another language, if the script may run kubectl.
pub fn script_in(host: &Str) -> Option<Embedded> {
    ShellReader { host: ShellHost::Script, depth: 0 }.embedded(host)
}

#[derive(Clone, Copy)]
pub struct ShellReader {
    host: ShellHost,
    /// The number of strings, such as the argument of `sh -c`, that the script is nested in.
    depth: usize,
}

pub fn host_of(language: Language) -> Option<ShellHost> {
    match language {
        Language::Shell => Some(ShellHost::Script),
        Language::Makefile => Some(ShellHost::Makefile),
        Language::Dockerfile => Some(ShellHost::Dockerfile),
        Language::Markdown => Some(ShellHost::Markdown),
        _ => None,
    }
}

impl ShellReader {
    pub fn of(language: Language) -> Option<Self> {
        Some(Self { host: host_of(language)?, depth: 0 })
    }

    fn embedded(self, host: &Str) -> Option<Embedded> {
        const DEEPEST: usize = 2;
        let first_line = host.trim_start().lines().next().unwrap_or_default();
        let is_other_language = first_line.starts_with("#!") && Language::of_first_line(first_line).is_none();
        let inner = Self { host: ShellHost::Script, depth: self.depth + 1 };
        (self.depth <= DEEPEST && may_have_command(host) && !is_other_language).then(|| Embedded {
            host: host.clone(),
            start: 0,
            document: inner.read(host),
        })
    }
}

impl Reader for ShellReader {
    fn read(&self, source: &str) -> Document {
        let (shell, commands, errors) =
            Shell::parse(source, self.host, |text| may_have_command(text) || text.contains(IGNORE_PREFIX));
        let (mut items, mut embedded) = (Vec::new(), Vec::new());
        let reads_helm = helm::may_set_timeout(source);
        let is_checked = |word: &Str| is_kubectl(&source[word.span]) || (reads_helm && **word == *"helm");
        for ShellCommand { words } in commands {
            let is_wrapped = words.first().is_some_and(|first| WRAPPERS.contains(&&**first));
            let mut candidates = words.iter().take(if is_wrapped { words.len() } else { 1 });
            let Some(program) =
                candidates.position(|word| is_checked(word) || Language::is_shell(word) || **word == *"echo")
            else {
                continue;
            };
            match &words[program..] {
                [shell, flag, script, ..]
                    if Language::is_shell(shell)
                        && flag.starts_with('-')
                        && flag.ends_with('c')
                        && may_have_command(&source[script.span]) =>
                {
                    embedded.extend(self.embedded(script))
                }
                own if is_checked(&own[0]) => items.extend(command(own.iter().map(|word| self.node(word)))),
                _ => {}
            }
        }
        Document { embedded, ..Document::new(ShellReading { reader: *self, shell }, items, errors) }
    }

    fn may_hold_items(&self, source: &str) -> bool {
        may_have_command(source)
    }

    fn plainly_holds_items(&self, source: &str) -> bool {
        may_wait(source)
    }
}

impl ShellReader {
    /// Returns a command's word as a value. The placeholder in a word of a manual is unknown.
    fn node(self, word: &Str) -> Node {
        let is_placeholder = self.host == ShellHost::Markdown && is_placeholder(word);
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

/// Returns whether a manual leaves part of `word` for its reader to fill in, as with `POD_NAME`, `[options]` or `...`.
fn is_placeholder(word: &str) -> bool {
    let last = word.rsplit(['=', '/']).next().unwrap_or_default();
    let is_capitals =
        last.len() > 2 && last.bytes().all(|byte| byte.is_ascii_uppercase() || b"_-%".contains(&byte));
    // Some kinds have values in capitals.
    let may_be_value = word.contains("jsonpath=")
        && !last.contains(['_', '%'])
        && !["NAME", "VALUE", "STATUS", "STATE", "PHASE"].contains(&last);
    (is_capitals && !may_be_value)
        || word.starts_with('[')
        || last.starts_with('[')
        || word.ends_with("...")
        || word.contains('…')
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
