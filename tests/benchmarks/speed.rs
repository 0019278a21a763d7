//! Measures iac-ls and its peer in one run, and prints Markdown. `tests/benchmarks/run` starts it; Linux only.

#[path = "../integration/support/client.rs"]
#[expect(dead_code, reason = "the protocol tests use the rest")]
mod client;
mod inputs;
mod server_load;
mod whole_workspace;

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use client::Client;
use inputs::Input;
use serde_json::json;

const BINARY: &str = env!("CARGO_BIN_EXE_iac-ls");
/// The peer always waits this long before it validates.
const PEER_DELAY: Duration = Duration::from_millis(200);
const TYPE_AT: &str = "shop/web";
/// VS Code asks for the hints of what is visible, and of some lines above and below.
const HINTED_LINES: usize = 100;

/// The times are in milliseconds, and the memory is in megabytes.
#[derive(Clone, Copy)]
struct Figures {
    start: f64,
    keystroke: f64,
    completion: f64,
    memory: f64,
}

fn median(runs: usize, mut run: impl FnMut(usize) -> Duration) -> f64 {
    let mut times: Vec<_> = (0..runs).map(&mut run).collect();
    times.sort();
    times[runs / 2].as_secs_f64() * 1000.0
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

/// Returns `None` once the process has ended.
fn megabytes_of(process: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(line.trim_matches(|c: char| !c.is_ascii_digit()).parse::<f64>().ok()? / 1024.0)
}

fn megabytes(client: &Client, field: &str) -> f64 {
    megabytes_of(client.server.id(), field).unwrap()
}

fn opened(command: &[&str], input: &Input) -> Client {
    opened_in(&[], command, input)
}

fn opened_in(folders: &[&Path], command: &[&str], input: &Input) -> Client {
    let mut client = Client::spawn(Command::new(command[0]).args(&command[1..]));
    client.settings = Box::new(|item| {
        if item["section"] == "yaml" {
            json!({"schemaStore": {"enable": false}, "kubernetesCRDStore": {"enable": false}, "validate": true, "completion": true})
        } else {
            json!({})
        }
    });
    client.initialize(folders, json!({"workspace": {"configuration": true}}));
    client.open(&input.uri, input.language, &input.text);
    assert!(client.diagnostics(&input.uri).is_empty());
    client
}

/// Types a letter, or takes it back. Like VS Code, it then waits for the diagnostics, the actions at the cursor and the
/// hints of the lines around it, as far as the server has them.
fn keystroke(client: &mut Client, input: &Input, (line, character): (usize, usize), count: usize) {
    let is_typing = count.is_multiple_of(2);
    let range = json!({"start": {"line": line, "character": character}, "end": {"line": line, "character": character + usize::from(!is_typing)}});
    client.edit(
        &input.uri,
        count as i64 + 2,
        &json!({"range": range, "newText": if is_typing { "x" } else { "" }}),
    );
    client.diagnostics(&input.uri);
    if !client.announced["codeActionProvider"].is_null() {
        let at = json!({"start": range["start"], "end": range["start"]});
        let params = json!({"textDocument": {"uri": input.uri}, "range": at, "context": {"diagnostics": []}});
        client.request("textDocument/codeAction", params);
    }
    if !client.announced["inlayHintProvider"].is_null() {
        let [start, end] = [line.saturating_sub(HINTED_LINES / 2), line + HINTED_LINES / 2]
            .map(|line| json!({"line": line, "character": 0}));
        let params = json!({"textDocument": {"uri": input.uri}, "range": {"start": start, "end": end}});
        client.request("textDocument/inlayHint", params);
    }
}

fn measure(command: &[&str], input: &Input, delay: Duration) -> Figures {
    let mut clients = Vec::new();
    let start = median(5, |_| {
        clients.clear();
        timed(|| clients.push(opened(command, input))).saturating_sub(delay)
    });
    let mut client = clients.remove(0);
    // Whatever the settings set off must not be taken for an answer to a keystroke.
    std::thread::sleep(Duration::from_secs(1) + delay * 10);
    client.exchange("benchmark/drain", json!({}));
    client.unread.clear();
    let (typed_at, completed_at) = (input.after(TYPE_AT), input.after("{.status."));
    let keystroke =
        median(40, |count| timed(|| keystroke(&mut client, input, typed_at, count)).saturating_sub(delay));
    let completion =
        median(40, |_| timed(|| drop(client.at("textDocument/completion", &input.uri, completed_at))));
    Figures { start, keystroke, completion, memory: megabytes(&client, "VmHWM") }
}

fn against_the_peer(ours: Figures, peer: Figures) {
    println!(
        "\n| 10,000-line manifest | iac-ls | yaml-language-server | Ratio | Goal |\n| --- | --- | --- | --- | --- |"
    );
    for (name, unit, ours, peer, goal) in [
        ("process start to first diagnostics", "ms", ours.start, peer.start, 25),
        ("keystroke to diagnostics, actions and hints", "ms", ours.keystroke, peer.keystroke, 100),
        ("completion", "ms", ours.completion, peer.completion, 39),
        ("peak memory", "MB", ours.memory, peer.memory, 14),
    ] {
        println!("| {name} | {ours:.2} {unit} | {peer:.0} {unit} | {:.0} | {goal} |", peer / ours);
    }
}

fn growth(name: &str, small: Figures, large: Figures) {
    let cell = |small: f64, large: f64, unit: &str| format!("{small:.1} {unit}, then {:.1}×", large / small);
    let cells = [
        cell(small.start, large.start, "ms"),
        cell(small.keystroke, large.keystroke, "ms"),
        cell(small.completion, large.completion, "ms"),
        cell(small.memory, large.memory, "MB"),
    ];
    println!("| {name} | {} |", cells.join(" | "));
}

/// Returns the time that tree-sitter alone takes for the same keystroke.
fn incremental_parse(input: &Input) -> f64 {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()).unwrap();
    let tree = parser.parse(&input.text, None).unwrap();
    let (row, column) = input.after(TYPE_AT);
    let at = input.text.split_inclusive('\n').take(row).map(str::len).sum::<usize>() + column;
    let typed = format!("{}x{}", &input.text[..at], &input.text[at..]);
    let (start_position, new_end_position) =
        (tree_sitter::Point { row, column }, tree_sitter::Point { row, column: column + 1 });
    let edit = tree_sitter::InputEdit {
        start_byte: at,
        old_end_byte: at,
        new_end_byte: at + 1,
        start_position,
        old_end_position: start_position,
        new_end_position,
    };
    median(40, |_| {
        timed(|| {
            let mut edited = tree.clone();
            edited.edit(&edit);
            parser.parse(&typed, Some(&edited)).unwrap();
        })
    })
}

fn memory_over_edits(name: &str, input: &Input) {
    let (mut client, at) = (opened(&[BINARY, "serve"], input), input.after(TYPE_AT));
    let [early, late] = [0..100, 100..2_000].map(|counts| {
        for count in counts {
            keystroke(&mut client, input, at, count);
        }
        megabytes(&client, "VmRSS")
    });
    println!("- The {name} takes {early:.1} MB after 100 edits, and {late:.1} MB after 2,000.");
}

fn main() {
    let Some(peer) = std::env::args().skip(1).find(|argument| argument != "--bench") else {
        return eprintln!("Start this with tests/benchmarks/run.");
    };
    whole_workspace::print_rows();
    whole_workspace::print_start(&[&peer, "--stdio"]);
    let ours = |input: Input| measure(&[BINARY, "serve"], &input, Duration::ZERO);
    let (manifest, program) = (ours(inputs::manifest(500)), ours(inputs::program(150)));
    against_the_peer(manifest, measure(&[&peer, "--stdio"], &inputs::manifest(500), PEER_DELAY));
    println!(
        "\n| At ten times the size | Start | Keystroke | Completion | Peak memory |\n| --- | --- | --- | --- | --- |"
    );
    growth("10,000-line manifest", manifest, ours(inputs::manifest(5000)));
    growth("3,000-line TypeScript program", program, ours(inputs::program(1500)));
    let broken = |deployments| {
        let sound = inputs::program(deployments);
        ours(Input { text: sound.text + "f(\n", ..sound })
    };
    growth("the same with a syntax error", broken(150), broken(1500));
    let parse = incremental_parse(&inputs::program(150));
    println!(
        "\n- A keystroke in the program takes {:.1} times its incremental parse of {parse:.2} ms.",
        program.keystroke / parse
    );
    memory_over_edits("manifest", &inputs::manifest(500));
    memory_over_edits("program", &inputs::program(150));
    server_load::print_rows();
}
