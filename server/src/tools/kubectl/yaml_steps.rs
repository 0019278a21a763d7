//! The commands in YAML: the shell steps of a pipeline, and a container's `command` and `args`.

use super::reader::{command, is_kubectl, script_in};
use crate::analysis::{Embedded, Language};
use crate::model::{Entry, Item, Node, Str, UNKNOWN_TEXT, Value};
use crate::syntax::yaml::Yaml;
use crate::text::Span;

/// Each of these keys holds a script, or a list of scripts.
const SCRIPTS: [&str; 8] =
    ["run", "script", "before_script", "after_script", "cmd", "cmds", "command", "commands"];

/// Adds each container's command to `items`, and each script that may run kubectl to `embedded`.
pub fn find(root: &Node, yaml: &Yaml, items: &mut Vec<Item>, embedded: &mut Vec<Embedded>) {
    let mut scripts: Vec<&Str> = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        pending.extend(node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)));
        if node.entries().is_empty() {
            continue;
        }
        let words: Vec<_> =
            ["command", "args"].iter().flat_map(|key| node.all_at(&[key])).flat_map(Node::items).collect();
        items.extend(container_command(node, &words, yaml));
        let after_flag =
            words.windows(2).filter(|pair| pair[0].text().is_some_and(is_script_flag)).map(|pair| pair[1]);
        scripts.extend(after_flag.chain(step_scripts(node)).filter_map(|script| yaml.written_text(script)));
    }
    // An alias has the span of its anchor, so a script may have been found twice.
    scripts.sort_by_key(|script| script.span);
    scripts.dedup_by_key(|script| script.span);
    embedded.extend(scripts.into_iter().filter_map(script_in));
}

/// Returns whether `word` is a shell's flag before a script, such as `-c` or `-ec`.
fn is_script_flag(word: &str) -> bool {
    word.strip_prefix('-')
        .is_some_and(|letters| letters.contains('c') && letters.chars().all(|letter| "ceux".contains(letter)))
}

/// Returns the scripts of a pipeline's step, unless its `shell` is another interpreter.
fn step_scripts(step: &Node) -> impl Iterator<Item = &Node> {
    let shell = step.lookup(&["shell"]).text().and_then(|shell| shell.split(' ').next());
    let entries = if shell.is_none_or(Language::is_shell) { step.entries() } else { &[] };
    let holds_scripts = |entry: &&Entry| {
        let is_word_list = *entry.key == *"command" && !entry.value.items().is_empty();
        SCRIPTS.contains(&&*entry.key) && !is_word_list
    };
    entries.iter().filter(holds_scripts).flat_map(|entry| entry.value.items().iter().chain([&entry.value]))
}

/// Returns the waiting command that a container runs. Without a `command`, kubectl's own image runs kubectl.
fn container_command(container: &Node, words: &[&Node], yaml: &Yaml) -> Option<Item> {
    let image = container.lookup(&["image"]).node().filter(|_| container.lookup(&["command"]).is_unset());
    let is_kubectl_image = |image: &&Node| {
        yaml.written_text(image).is_some_and(|name| name.contains("/kubectl:") || name.ends_with("/kubectl"))
    };
    let first = *words.first()?;
    let program = match image.filter(is_kubectl_image) {
        Some(_) => Some(Node::new(Span::at(first.span.start), Value::Unknown)),
        None if first.text().is_some_and(is_kubectl) => None,
        None => return None,
    };
    // A chart may add words, as may a patch that gives the arguments.
    let is_partial =
        container.as_map().is_some_and(|map| map.open || !map.entries.iter().all(Entry::is_certain));
    let more = is_partial.then(|| Node::new(Span::at(first.span.start), Value::Unknown));
    command(program.into_iter().chain(words.iter().map(|word| as_word(word, yaml))).chain(more))
}

/// Returns an argument as a command's word. The word is unknown from its first variable or template action on.
fn as_word(node: &Node, yaml: &Yaml) -> Node {
    let Some(text) = yaml.written_text(node).filter(|_| node.as_str().is_none()) else { return node.clone() };
    let known = text.find(['$', UNKNOWN_TEXT]).unwrap_or(0);
    let rest = UNKNOWN_TEXT.to_string().repeat(text.len() - known);
    Node::new(node.span, Value::Str(Str { text: format!("{}{rest}", &text[..known]).into(), ..text.clone() }))
}
