//! Decides which boxes and arrows a schedule's picture has. The larger the schedule, the more a box holds.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::graph::Graph;
use crate::analysis::{Schedule, Turn};

/// Up to this many entries are all drawn, even those that wait for nothing.
const MOST_DRAWN: usize = 12;
/// Up to this many entries each get a box of their own.
const MOST_UNFOLDED: usize = 20;

pub struct Picture<'a> {
    pub graph: Graph<'a>,
    /// Each box holds the entries with these indexes.
    pub boxes: Vec<Vec<usize>>,
    /// The second box of each pair comes after the first. An order that other arrows imply has no arrow.
    pub arrows: BTreeSet<(usize, usize)>,
    /// The first box of each pair applies the second.
    pub applications: BTreeSet<(usize, usize)>,
}

/// Entries may share a box if all this is the same for them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Position<'a> {
    turn: &'a Turn,
    parent: Option<usize>,
    earlier: BTreeSet<usize>,
    later: BTreeSet<usize>,
    /// A stage has a box for each kind.
    kind: Option<&'a str>,
    alone: Option<usize>,
}

impl<'a> Picture<'a> {
    pub fn of(schedule: &'a Schedule) -> Self {
        let graph = Graph::of(schedule, schedule.entries.len() <= MOST_DRAWN && schedule.tool.is_some());
        let earlier = direct_predecessors(&graph);
        let boxes = if graph.shown().count() <= MOST_UNFOLDED {
            graph.shown().map(|index| vec![index]).collect()
        } else {
            folded(&graph, &earlier)
        };
        let box_of: HashMap<_, _> = (0..)
            .zip(&boxes)
            .flat_map(|(number, members)| members.iter().map(move |&index| (index, number)))
            .collect();
        let (mut arrows, mut applications) = (BTreeSet::new(), BTreeSet::new());
        for index in graph.shown() {
            arrows.extend(earlier[index].iter().map(|before| (box_of[before], box_of[&index])));
            let parent = graph.parents[index];
            let follows_sibling = earlier[index].iter().any(|&before| graph.parents[before] == parent);
            let outer = parent
                .map(|parent| box_of[&parent])
                .filter(|outer| *outer != box_of[&index] && !follows_sibling);
            applications.extend(outer.map(|outer| (outer, box_of[&index])));
        }
        Self { graph, boxes, arrows, applications }
    }
}

/// Returns what comes right before each entry, without what also comes before one of those.
fn direct_predecessors(graph: &Graph) -> Vec<BTreeSet<usize>> {
    let reduce = |(index, earlier): (usize, &BTreeSet<usize>)| {
        if earlier.len() < 2 || graph.depths[index].is_none() {
            return earlier.clone();
        }
        let (mut implied, mut pending) = (BTreeSet::new(), Vec::from_iter(earlier));
        while let Some(&one) = pending.pop() {
            pending.extend(graph.earlier[one].iter().filter(|&&before| implied.insert(before)));
        }
        earlier - &implied
    };
    graph.earlier.iter().enumerate().map(reduce).collect()
}

fn folded(graph: &Graph, earlier: &[BTreeSet<usize>]) -> Vec<Vec<usize>> {
    let mut later = vec![BTreeSet::new(); earlier.len()];
    for (index, before) in earlier.iter().enumerate() {
        for &one in before {
            later[one].insert(index);
        }
    }
    // An entry that takes no part in any order stays in the box of what applies it, unless others leave that box.
    let mut needs_box: Vec<_> = graph.parents.iter().map(Option::is_none).collect();
    let mut holds_box = vec![false; earlier.len()];
    let is_ordered =
        |&index: &usize| graph.is_deadlocked[index] || !earlier[index].is_empty() || !later[index].is_empty();
    for index in graph.shown().filter(is_ordered) {
        needs_box[index] = true;
        for around in std::iter::successors(graph.parents[index], |&inner| graph.parents[inner]) {
            (needs_box[around], holds_box[around]) = (true, true);
        }
    }
    for index in graph.shown().filter(|&index| !graph.entries[index].is_awaited_by_parent) {
        needs_box[index] |= graph.parents[index].is_some_and(|parent| holds_box[parent]);
    }
    let mut boxes = BTreeMap::<_, Vec<_>>::new();
    for index in graph.shown() {
        let mut outward = std::iter::successors(Some(index), |&inner| graph.parents[inner]);
        let owner = outward.find(|&one| needs_box[one]).unwrap_or(index);
        let entry = &graph.entries[owner];
        let position = Position {
            turn: &entry.turn,
            parent: graph.parents[owner],
            earlier: earlier[owner].clone(),
            later: later[owner].clone(),
            kind: (entry.turn != Turn::WhenReady).then_some(&*entry.kind),
            alone: (graph.is_deadlocked[owner] || holds_box[owner]).then_some(owner),
        };
        let members = boxes.entry(position).or_default();
        members.insert(if owner == index { 0 } else { members.len() }, index);
    }
    boxes.into_values().collect()
}
