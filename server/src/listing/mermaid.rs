//! Writes the picture of each schedule in Mermaid's language for flowcharts.

use std::collections::{BTreeMap, BTreeSet};

use super::picture::Picture;
use super::{FileNames, words};
use crate::analysis::{FileLine, Schedule, ScheduleEntry, Turn};

const START: &str = "---\nconfig:\n  flowchart: {wrappingWidth: 340, nodeSpacing: 16}\n---\nflowchart LR";
const MOST_NAMED: usize = 8;
const STYLES: [&str; 2] =
    ["classDef deadlock stroke:#d1242f,stroke-width:4px", "classDef note fill:none,stroke-dasharray:4"];

#[derive(Default)]
pub struct Mermaid {
    lines: Vec<String>,
    /// Each node's id leads to the titles and the places of what it holds.
    pub places: BTreeMap<String, Vec<(String, FileLine)>>,
}

pub fn as_mermaid(schedules: &[Schedule], names: &FileNames) -> Mermaid {
    let mut mermaid = Mermaid::default();
    for (number, schedule) in schedules.iter().enumerate() {
        let id = format!("d{number}");
        mermaid.open(&id, &format!("{} ({})", words::heading(schedule), names(&schedule.root.file)));
        mermaid.add_schedule(&id, schedule);
        mermaid.lines.push("end".to_owned());
    }
    mermaid
}

impl Mermaid {
    pub fn text(&self) -> String {
        let lines = self.lines.iter().map(String::as_str).chain(STYLES);
        lines.fold(START.to_owned(), |text, line| text + "\n  " + line)
    }

    fn open(&mut self, id: &str, title: &str) {
        self.lines.extend([format!("subgraph {id}[\"{}\"]", escaped(title)), "direction LR".to_owned()]);
    }

    fn add_node(&mut self, id: &str, label: &str, class: Option<&str>, places: Vec<(String, FileLine)>) {
        self.lines.push(format!("{id}[\"{label}\"]"));
        self.lines.extend(class.map(|class| format!("class {id} {class}")));
        if !places.is_empty() {
            self.places.insert(id.to_owned(), places);
        }
    }

    fn add_note(&mut self, id: &str, sentences: &[String], places: Vec<(String, FileLine)>) {
        if !sentences.is_empty() {
            let lines: Vec<_> = sentences.iter().map(|sentence| escaped(sentence)).collect();
            self.add_node(id, &lines.join("<br>"), Some("note"), places);
        }
    }

    fn add_schedule(&mut self, id: &str, schedule: &Schedule) {
        let picture = Picture::of(schedule);
        self.add_stages(id, schedule, &picture);
        for (arrow, pairs) in [("-->", &picture.arrows), ("-.->", &picture.applications)] {
            self.lines.extend(pairs.iter().map(|(from, to)| format!("{id}n{from} {arrow} {id}n{to}")));
        }
        for (number, deadlock) in schedule.deadlocks.iter().enumerate() {
            let (node, place) =
                (format!("{id}x{number}"), vec![("Deadlock".to_owned(), deadlock.place.clone())]);
            self.add_node(
                &node,
                &format!("<b>Deadlock</b><br>{}", escaped(&deadlock.message)),
                Some("deadlock"),
                place,
            );
        }
        let reasons: BTreeSet<_> = schedule.unread.iter().map(|(reason, _)| words::unread(reason)).collect();
        self.add_note(&format!("{id}u"), &Vec::from_iter(reasons), schedule.unread.clone());
    }

    /// Adds each box and each count, within its stage if it has one.
    fn add_stages<'a>(&mut self, id: &str, schedule: &Schedule, picture: &Picture<'a>) {
        let graph = &picture.graph;
        let mut stages = BTreeMap::from([(&Turn::WhenReady, Vec::new())]);
        for (number, members) in picture.boxes.iter().enumerate() {
            stages.entry(&graph.entries[members[0]].turn).or_default().push(number);
        }
        // A stage in which nothing waits is left out, and its entries are counted outside the stages.
        let drawn: BTreeSet<_> = stages.keys().copied().collect();
        let counted_in = |entry: &'a ScheduleEntry| {
            if drawn.contains(&entry.turn) { &entry.turn } else { &Turn::WhenReady }
        };
        let mut last_stage = None;
        for (number, (turn, boxes)) in stages.into_iter().enumerate() {
            let stage = format!("{id}s{number}");
            if let Turn::Stage { title, .. } | Turn::Aside(title) = turn {
                self.open(&stage, title);
            }
            for number in boxes {
                self.add_box(&format!("{id}n{number}"), &picture.boxes[number], picture);
            }
            let counts = words::counts(schedule, graph.counted().filter(|entry| counted_in(entry) == turn));
            self.add_note(&format!("{stage}c"), &counts, Vec::new());
            if *turn != Turn::WhenReady {
                self.lines.push("end".to_owned());
            }
            if let Turn::Stage { .. } = turn {
                self.lines
                    .extend(last_stage.replace(stage.clone()).map(|last| format!("{last} --> {stage}")));
            }
        }
    }

    fn add_box(&mut self, id: &str, members: &[usize], picture: &Picture) {
        let entries: Vec<_> = members.iter().map(|&index| &picture.graph.entries[index]).collect();
        let is_deadlocked = picture.graph.is_deadlocked[members[0]];
        let mark = is_deadlocked.then(|| "<b>Deadlock</b>".to_owned());
        let label: Vec<_> = mark.into_iter().chain(paragraphs(&entries)).collect();
        let places = entries.iter().map(|entry| (words::title(entry), entry.place.clone())).collect();
        self.add_node(id, &label.join("<br>"), is_deadlocked.then_some("deadlock"), places);
    }
}

/// Returns one paragraph for all the entries of a kind that have the same wait.
fn paragraphs(entries: &[&ScheduleEntry]) -> Vec<String> {
    let mut groups: Vec<Paragraph> = Vec::new();
    for entry in entries.iter().filter(|entry| entries.len() == 1 || !entry.is_awaited_by_parent) {
        let mut clauses = words::clauses(entry, words::Detail::Brief);
        if clauses.is_empty() && words::waits_for_nothing(entry) {
            clauses.push("waits for nothing".to_owned());
        }
        clauses.extend(entry.after_unseen.iter().map(|name| format!("after {}", words::unseen(name))));
        let name = entry.shown_name.as_deref().unwrap_or("(unnamed)");
        match groups.iter_mut().find(|group| group.kind == entry.kind && group.clauses == clauses) {
            Some(group) => group.names.push(name),
            None => groups.push(Paragraph { kind: &entry.kind, clauses, names: vec![name] }),
        }
    }
    groups.into_iter().map(Paragraph::written).collect()
}

struct Paragraph<'a> {
    kind: &'a str,
    clauses: Vec<String>,
    names: Vec<&'a str>,
}

impl Paragraph<'_> {
    fn written(mut self) -> String {
        self.names.sort_unstable();
        self.names.dedup();
        let more = self.names.split_off(MOST_NAMED.min(self.names.len())).len();
        let mut text = format!("{} <b>{}</b>", escaped(self.kind), escaped(&self.names.join(", ")));
        text.extend((more > 0).then(|| format!(" and {more} more")));
        text.extend(self.clauses.iter().map(|clause| format!("<br><i>{}</i>", escaped(clause))));
        text
    }
}

/// Writes each sign that Mermaid, Markdown or HTML could read as a code. Backticks only mark code in our own words.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars().filter(|c| *c != '`').map(|c| if c.is_control() { ' ' } else { c }) {
        let follows_letter = escaped.ends_with(char::is_alphanumeric);
        // Mermaid takes "direction" and a space for a statement, even inside quotes.
        let is_plain = c.is_alphanumeric()
            || (c == ' ' && !escaped.ends_with("direction"))
            || ",()/=…".contains(c)
            || (follows_letter && "-._'".contains(c) && !escaped.ends_with("www"));
        if is_plain { escaped.push(c) } else { escaped += &format!("#{};", u32::from(c)) }
    }
    escaped
}
