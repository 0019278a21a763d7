//! Lists a schedule as indented lines, in the order of its steps.

use std::collections::{BTreeMap, HashMap};

use super::graph::Graph;
use super::{FileNames, words};
use crate::analysis::{FileLine, Schedule, Turn};

/// A line names this many of the entries that come before it, and a reason this many of its places.
const MOST_NAMED: usize = 3;
/// A longer title or detail does not widen its column.
const WIDEST: [usize; 2] = [48, 64];

pub struct Line {
    pub text: String,
    /// The line is about the code at this place.
    pub place: Option<FileLine>,
}

struct Row {
    /// The title starts with its indentation.
    title: String,
    detail: String,
    place: Option<FileLine>,
}

/// Entries share a step if they have the same turn, and the same depth or none.
type Step<'a> = (&'a Turn, usize);

struct Tree<'a> {
    schedule: &'a Schedule,
    graph: &'a Graph<'a>,
    children: HashMap<Option<usize>, Vec<usize>>,
    rows: Vec<Row>,
}

pub fn as_lines(schedule: &Schedule, names: &FileNames) -> Vec<Line> {
    let graph = &Graph::of(schedule, false);
    let mut tree = Tree { schedule, graph, children: HashMap::new(), rows: Vec::new() };
    for index in graph.shown() {
        tree.children.entry(graph.parents[index]).or_default().push(index);
    }
    tree.add(0, &words::heading(schedule), "", Some(&schedule.root));
    tree.add_steps(None, 1);
    tree.add_counts(&Turn::WhenReady, 1);
    for deadlock in &schedule.deadlocks {
        tree.add(1, &format!("Deadlock: {}", deadlock.message), "", Some(&deadlock.place));
    }
    tree.add_unread();
    aligned(tree.rows, names)
}

fn aligned(rows: Vec<Row>, names: &FileNames) -> Vec<Line> {
    let [titles, details] = [0, 1].map(|column| {
        let detailed = rows.iter().filter(|row| !row.detail.is_empty() && row.place.is_some());
        let widths = detailed.map(|row| [&row.title, &row.detail][column].chars().count());
        widths.filter(|&width| width <= WIDEST[column]).max().unwrap_or(0)
    });
    let line = |Row { title, detail, place }| {
        let text = match (detail.is_empty(), &place) {
            (true, _) => title,
            (_, None) => format!("{title:titles$}  {detail}"),
            _ => format!("{title:titles$}  {detail:details$}"),
        };
        let at = place.as_ref().map(|place: &FileLine| format!("  {}:{}", names(&place.file), place.line));
        Line { text: (text + &at.unwrap_or_default()).replace(char::is_control, " "), place }
    };
    rows.into_iter().map(line).collect()
}

impl<'a> Tree<'a> {
    fn add(&mut self, level: usize, title: &str, detail: &str, place: Option<&FileLine>) {
        let title = format!("{}{title}", "  ".repeat(level));
        self.rows.push(Row { title, detail: detail.to_owned(), place: place.cloned() });
    }

    fn add_steps(&mut self, parent: Option<usize>, level: usize) {
        let (entries, mut steps) = (self.graph.entries, BTreeMap::<Step<'a>, Vec<usize>>::new());
        for index in self.children.remove(&parent).unwrap_or_default() {
            steps
                .entry((&entries[index].turn, self.graph.depths[index].unwrap_or(usize::MAX)))
                .or_default()
                .push(index);
        }
        if parent.is_none() {
            for entry in self.graph.counted().filter(|entry| entry.turn != Turn::WhenReady) {
                steps.entry((&entry.turn, 0)).or_default();
            }
        }
        let count = steps.len();
        for (number, ((turn, depth), mut members)) in (1..).zip(steps) {
            let heading = match turn {
                Turn::Stage { title, .. } | Turn::Aside(title) => Some(title.clone()),
                _ if depth == usize::MAX => Some("In or after a cycle".to_owned()),
                _ => (count > 1).then(|| format!("Step {number}")),
            };
            if let Some(heading) = &heading {
                self.add(level, heading, "", None);
            }
            // Helm runs the hooks of one weight by name.
            if *turn != Turn::WhenReady {
                members.sort_by_key(|&index| &entries[index].shown_name);
            }
            for index in members {
                self.add_entry(index, level + usize::from(heading.is_some()));
            }
            if *turn != Turn::WhenReady {
                self.add_counts(turn, level + 1);
            }
        }
    }

    fn add_entry(&mut self, index: usize, level: usize) {
        let entry = &self.graph.entries[index];
        let mut clauses = words::clauses(entry, words::Detail::Full).into_iter();
        let first = clauses
            .next()
            .or_else(|| words::waits_for_nothing(entry).then(|| "waits for nothing".to_owned()));
        let mark = self.graph.is_deadlocked[index].then(|| "DEADLOCK".to_owned());
        let parts: Vec<_> = mark.into_iter().chain(self.after(index)).chain(first).collect();
        self.add(level, &words::title(entry), &parts.join("; "), Some(&entry.place));
        for clause in clauses {
            self.add(level, "", &clause, None);
        }
        self.add_steps(Some(index), level + 1);
    }

    fn after(&self, index: usize) -> Option<String> {
        let entries = self.graph.entries;
        let name = |&earlier: &usize| match &entries[earlier].shown_name {
            Some(name) if entries[earlier].kind == entries[index].kind => name.clone(),
            _ => words::title(&entries[earlier]),
        };
        let unseen = entries[index].after_unseen.iter().map(|name| words::unseen(name));
        let mut names: Vec<_> = unseen.chain(self.graph.earlier[index].iter().map(name)).collect();
        if names.len() > MOST_NAMED + 1 {
            let more = names.split_off(MOST_NAMED).len();
            names.push(format!("{more} more"));
        }
        (!names.is_empty()).then(|| format!("after {}", names.join(", ")))
    }

    fn add_counts(&mut self, turn: &Turn, level: usize) {
        for sentence in words::counts(self.schedule, self.graph.counted().filter(|entry| entry.turn == *turn))
        {
            self.add(level, &sentence, "", None);
        }
    }

    fn add_unread(&mut self) {
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        for (reason, place) in &self.schedule.unread {
            by_reason.entry(reason).or_default().push(place);
        }
        for (reason, mut places) in by_reason {
            places.dedup();
            for place in places.iter().take(MOST_NAMED) {
                self.add(1, &words::unread(reason), "", Some(place));
            }
            if places.len() > MOST_NAMED {
                self.add(2, &format!("and at {} more places", places.len() - MOST_NAMED), "", None);
            }
        }
    }
}
