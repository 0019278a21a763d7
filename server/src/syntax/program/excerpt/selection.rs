//! Choosing the statements that an edit affects, and those that they depend on.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Excerpt;
use super::graph::{Link, LinkKind, StatementGraph, WITNESSES};
use crate::syntax::program::bindings::Effect;
use crate::text::{Span, TextEdit};

/// Its methods give `None` where the whole program must be read.
pub struct Selection<'a> {
    /// Of the program before the edit.
    graph: &'a StatementGraph,
    edit: &'a TextEdit,
    /// The statements that the edit is in.
    edited: Span,
    /// Those, and all that a value from them may reach.
    affected: BTreeSet<usize>,
    /// Those, and all that they depend on. Each has the same values in the excerpt as in the program.
    kept: BTreeSet<usize>,
    kept_variables: HashSet<usize>,
    affected_variables: HashSet<usize>,
    bytes_left: usize,
}

/// A link, in terms that hold before and after the edit.
#[derive(PartialEq, Eq, Hash)]
struct Change<'a> {
    name: &'a str,
    scope_start: Option<usize>,
    is_implied: bool,
    kind: LinkKind,
}

impl<'a> Selection<'a> {
    pub fn new(graph: &'a StatementGraph, edit: &'a TextEdit, most_bytes: usize) -> Option<Self> {
        (edit.text.len() < graph.room).then_some(())?;
        let statements = &graph.statements.0;
        let (first, last) = graph.statements.run_around(edit.span)?;
        let edited = Span::new(statements[first].span.start, statements[last].span.end);
        let (affected, kept, kept_variables, affected_variables) = Default::default();
        let bytes_left = most_bytes.checked_sub(edit.text.len())?;
        let mut selection =
            Self { graph, edit, edited, affected, kept, kept_variables, affected_variables, bytes_left };
        selection.affect(
            (first..statements.len()).take_while(|&index| statements[index].span.start < edited.end),
        )?;
        // An edit may join a statement to its neighbour, which then shows in the excerpt too.
        selection.keep(statements[first].previous.into_iter().chain(statements[last].next))?;
        selection.keep(graph.always_kept.iter().copied())?;
        Some(selection)
    }

    fn affect(&mut self, statements: impl IntoIterator<Item = usize>) -> Option<()> {
        let mut pending = Vec::from_iter(statements);
        while let Some(statement) = pending.pop() {
            if !self.affected.insert(statement) {
                continue;
            }
            self.keep([statement])?;
            for &written in &self.graph.writes[statement] {
                let variable =
                    Some(&self.graph.variables[written]).filter(|variable| !variable.is_implied)?;
                if self.affected_variables.insert(written) {
                    pending.extend(&variable.users);
                }
            }
        }
        Some(())
    }

    fn keep(&mut self, statements: impl IntoIterator<Item = usize>) -> Option<()> {
        let mut pending = Vec::from_iter(statements);
        while let Some(index) = pending.pop() {
            if !self.kept.insert(index) {
                continue;
            }
            let statement = &self.graph.statements.0[index];
            self.bytes_left = self.bytes_left.checked_sub(statement.own.iter().map(|own| own.len()).sum())?;
            // Python has no empty block.
            pending.extend(statement.firsts_inside.iter().chain([&statement.parent]));
            for &read in &self.graph.reads[index] {
                pending.extend(self.newly_needed(read));
            }
        }
        Some(())
    }

    fn newly_needed(&mut self, variable: usize) -> Vec<usize> {
        if !self.kept_variables.insert(variable) {
            return Vec::new();
        }
        self.graph.variables[variable].needed.iter().map(|&link| self.graph.links[link].statement).collect()
    }

    /// Of the program before the edit.
    pub fn excerpt(&self) -> Excerpt {
        let mut pieces = Vec::new();
        for index in &self.kept {
            let is_affected = self.affected.contains(index);
            pieces.extend(self.graph.statements.0[*index].own.iter().map(|&own| (own, is_affected)));
        }
        pieces.sort();
        let mut excerpt = Excerpt::default();
        for (span, is_affected) in pieces {
            excerpt.push(span, is_affected);
        }
        excerpt
    }

    /// Takes in what the edit does to names, as the graph of its `excerpt` shows. True if that must be read again.
    pub fn widen(&mut self, excerpt: &Excerpt, after: &StatementGraph) -> Option<bool> {
        (after.whole_file == self.graph.whole_file && self.keeps_its_shape(excerpt, after)).then_some(())?;
        let (changes, count) = (self.changes(excerpt, after)?, self.kept.len());
        for variable in
            changes.iter().flat_map(|change| self.graph.visible(change.name, self.edited)).collect::<Vec<_>>()
        {
            let needed = self.newly_needed(variable);
            self.keep(needed)?;
        }
        // What a mention does is known only once the name's declarations are there.
        if self.kept.len() > count {
            return Some(true);
        }
        for change in changes.iter().filter(|change| change.kind.effect != Effect::None) {
            self.spread(change)?;
        }
        Some(self.kept.len() > count)
    }

    /// Whether the other statements start and end where they did, each in the list that it was in.
    fn keeps_its_shape(&self, excerpt: &Excerpt, after: &StatementGraph) -> bool {
        let (old, new) = (&self.graph.statements.0, &after.statements.0);
        let found: HashSet<_> = new.iter().map(|one| (one.span, new[one.first].span.start)).collect();
        let mut others =
            self.kept.iter().filter(|&&index| index == 0 || !self.edited.covers(old[index].span));
        others.all(|&index| {
            let moved = [old[index].span, Span::at(old[old[index].first].span.start)]
                .map(|span| self.edit.stretched(span));
            let [Some(span), Some(list)] = moved else { return false };
            found.contains(&(excerpt.span_of(span), excerpt.offset_of(list.start)))
        })
    }

    /// The links that the edit adds or removes, but for those of its own locals.
    fn changes<'b>(&self, excerpt: &Excerpt, after: &'b StatementGraph) -> Option<Vec<Change<'b>>>
    where
        'a: 'b,
    {
        let mut balance = HashMap::<_, isize>::new();
        let mut add =
            |graph: &'b StatementGraph, place: Span, outward: &dyn Fn(Span) -> Span, weight: isize| {
                for link in graph.links_in(place) {
                    let variable = &graph.variables[link.variable];
                    let scope_start = variable.scope.map(|scope| outward(scope).start);
                    if scope_start.is_none_or(|start| start < self.edited.start) {
                        let change = Change {
                            name: &variable.name,
                            scope_start,
                            is_implied: variable.is_implied,
                            kind: link.kind,
                        };
                        *balance.entry(change).or_default() += weight;
                    }
                }
            };
        add(self.graph, self.edited, &|span| span, -1);
        add(
            after,
            excerpt.span_of(self.edit.stretched(self.edited)?),
            &|span| excerpt.span_in_program(span),
            1,
        );
        Some(balance.into_iter().filter(|(_, balance)| *balance != 0).map(|(change, _)| change).collect())
    }

    /// Affects the statements for which a change alters a name.
    fn spread(&mut self, change: &Change) -> Option<()> {
        let graph = self.graph;
        let mut variables = graph.visible(change.name, self.edited);
        // A declaration also takes the users of the names that it hides, or gives them back.
        if change.kind.effect != Effect::Gives {
            variables
                .retain(|&index| graph.variables[index].scope.map(|scope| scope.start) == change.scope_start);
        }
        if matches!(variables[..], [only] if self.is_settled_elsewhere(only, change.kind)) {
            return Some(());
        }
        (!change.is_implied).then_some(())?;
        self.affect(variables.into_iter().flat_map(|index| graph.variables[index].users.iter().copied()))
    }

    /// Whether other statements do the same to the variable, so that one more or fewer changes nothing.
    fn is_settled_elsewhere(&self, variable: usize, kind: LinkKind) -> bool {
        let needed = || self.graph.variables[variable].needed.iter().map(|&link| &self.graph.links[link]);
        let count = |effect| needed().filter(|link| link.kind.effect == effect).count();
        let is_witness =
            |link: &&Link| link.kind == kind && !self.edited.covers(Span::new(link.offset, link.offset + 1));
        !kind.effect.carries_value()
            && count(Effect::Extends) == 0
            && count(Effect::Gives) <= 1
            && needed().filter(is_witness).count() == WITNESSES
    }
}
