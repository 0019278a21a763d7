//! Works out which resources of a program come after which.

use std::cell::OnceCell;
use std::collections::{HashMap, VecDeque};

use super::{Lineage, Place, PlaceId};
use crate::model::ValueId;
use crate::source::FileId;

/// A step is a resource that the deploying tool creates once its dependencies are ready.
#[derive(Debug, PartialEq, Eq)]
pub struct Step {
    pub id: ValueId,
    /// The resource is declared in a function, and this step stands for one call of that function.
    pub is_instance: bool,
    /// The title names the resource in a sentence, as in "Secret `db`".
    pub title: String,
    pub place: PlaceId,
    pub lineage: Lineage,
    pub after: Vec<Dependency>,
    /// These kinds of dependency on the resource wait until all of its objects are ready.
    pub is_awaited_by: &'static [Cause],
    /// These are the mistakes that code makes if it depends on the resource, or reads its status.
    pub pitfalls: Vec<Pitfall>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Dependency {
    pub on: ValueId,
    pub cause: Cause,
    pub place: PlaceId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Output,
    DependsOn,
    Parent,
    /// Any code of the program reads the resource's status.
    Status,
}

/// A pitfall is a finding that each dependency with this cause draws.
#[derive(Debug, PartialEq, Eq)]
pub struct Pitfall {
    pub cause: Cause,
    pub message: String,
    pub is_hint: bool,
    /// The fix changes the dependency and not the resource, so each dependency gets a finding of its own.
    pub is_per_use: bool,
}

pub struct Order<'a> {
    steps: HashMap<ValueId, (&'a FileId, &'a Step)>,
    /// A step is deeper than every step that it comes after. A step on or after a cycle has no depth.
    depths: OnceCell<HashMap<ValueId, usize>>,
}

impl<'a> Order<'a> {
    pub fn new(steps: impl Iterator<Item = (&'a FileId, &'a Step)>) -> Self {
        Self { steps: steps.map(|(file, step)| (step.id, (file, step))).collect(), depths: OnceCell::new() }
    }

    pub fn step(&self, id: ValueId) -> Option<(&'a FileId, &'a Step)> {
        self.steps.get(&id).copied()
    }

    fn awaited_by(&self, id: ValueId) -> impl Iterator<Item = &'a Dependency> {
        self.steps[&id].1.after.iter().filter(|dependency| {
            self.step(dependency.on)
                .is_some_and(|(_, earlier)| earlier.is_awaited_by.contains(&dependency.cause))
        })
    }

    fn measure_depths(&self) -> HashMap<ValueId, usize> {
        let (mut waiting, mut followers) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for &id in self.steps.keys() {
            waiting.insert(id, self.awaited_by(id).count());
            for dependency in self.awaited_by(id) {
                followers.entry(dependency.on).or_default().push(id);
            }
        }
        let mut ready: VecDeque<_> =
            waiting.iter().filter(|(_, count)| **count == 0).map(|(&id, _)| (id, 0)).collect();
        let mut depths = HashMap::new();
        while let Some((id, depth)) = ready.pop_front() {
            depths.insert(id, depth);
            for &follower in followers.get(&id).into_iter().flatten() {
                if *waiting.entry(follower).and_modify(|count| *count -= 1).or_default() == 0 {
                    ready.push_back((follower, depth + 1));
                }
            }
        }
        depths
    }

    /// Explains why `later` comes after `earlier`, with a labelled place for each step from `later` on. Returns `None`
    /// unless that order is certain.
    pub fn why_after(&self, later: ValueId, earlier: ValueId) -> Option<Vec<(Place, String)>> {
        let depths = self.depths.get_or_init(|| self.measure_depths());
        let floor = *depths.get(&earlier)?;
        let (mut reached_by, mut pending) = (HashMap::new(), VecDeque::from([later]));
        while !reached_by.contains_key(&earlier) {
            let id = pending.pop_front()?;
            if *depths.get(&id)? > floor {
                for dependency in self.awaited_by(id) {
                    reached_by.entry(dependency.on).or_insert_with(|| {
                        pending.push_back(dependency.on);
                        (id, dependency)
                    });
                }
            }
        }
        let links = std::iter::successors(reached_by.get(&earlier), |(id, _)| reached_by.get(id));
        let mut labels: Vec<_> = links.map(|&(id, dependency)| self.label(id, dependency)).collect();
        labels.reverse();
        Some(labels)
    }

    fn label(&self, id: ValueId, dependency: &Dependency) -> (Place, String) {
        let ((file, step), (_, earlier)) = (self.steps[&id], self.steps[&dependency.on]);
        let relation = match dependency.cause {
            Cause::Output | Cause::Status => "uses an output of",
            Cause::DependsOn => "depends on",
            Cause::Parent => "is a child of",
        };
        let message = format!("The {} {relation} the {}, and so comes after it.", step.title, earlier.title);
        (Place { file: file.clone(), id: dependency.place }, message)
    }
}
