//! Which statements of a program depend on which, through the names that they mention.

use std::collections::HashMap;
use std::rc::Rc;

use super::statements::Statements;
use crate::limits;
use crate::syntax::program::bindings::{EVERY_NAME, Effect, Form, Mention};
use crate::syntax::program::evaluate::ABSTRACT;
use crate::syntax::program::{Bindings, ExprKind, Modules, Program};
use crate::text::{Span, find_word};

/// The nodes that say which other files a name may be declared in.
const HEADINGS: [&str; 4] =
    ["file_scoped_namespace_declaration", "namespace_declaration", "package_clause", "package_declaration"];

/// What the C# grammar looks for anywhere in a file.
const PARTIAL: &str = "partial ";

/// Evaluation tells one use of a name from several, and counts no further.
pub(super) const WITNESSES: usize = 2;

pub struct StatementGraph {
    pub(super) statements: Statements,
    /// In the order of the text.
    pub(super) links: Vec<Link>,
    pub(super) variables: Vec<Variable>,
    by_name: HashMap<Rc<str>, Vec<usize>>,
    /// By statement: the variables that it depends on.
    pub(super) reads: Vec<Vec<usize>>,
    /// By statement: the variables whose values it gives or extends.
    pub(super) writes: Vec<Vec<usize>>,
    /// The statements that any other may depend on.
    pub(super) always_kept: Vec<usize>,
    pub(super) whole_file: WholeFile,
    /// See [`Program::room`].
    pub(super) room: usize,
}

/// What is true of the file, and not of one statement. An excerpt must agree with its program about it.
#[derive(PartialEq)]
pub(super) struct WholeFile {
    /// For each word that is searched for: whether it is there, and whether as a whole word.
    words: Vec<bool>,
    /// How many names other files have looked up.
    asked: usize,
}

/// One local, or else everything with one name: which global, field or import is meant is not always known.
pub(super) struct Variable {
    pub name: Rc<str>,
    pub scope: Option<Span>,
    /// A statement may depend on it without naming it.
    pub is_implied: bool,
    /// The statements that mention it.
    pub users: Vec<usize>,
    /// The links that decide its value: all that carry one, and the first of each other kind.
    pub needed: Vec<usize>,
}

pub(super) struct Link {
    pub offset: usize,
    pub statement: usize,
    pub variable: usize,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LinkKind {
    pub effect: Effect,
    form: Form,
    is_bound: bool,
}

impl StatementGraph {
    /// `searched` are the words that the program's reader looks for anywhere in it.
    /// `None` for a program with an error or near a limit, where one statement can change how the others are read.
    pub fn of(program: &Program, modules: &Modules, searched: &[&str]) -> Option<Self> {
        let (source, root) = (&*program.text.source, program.tree.as_ref()?.root_node());
        if root.has_error()
            || program.grammar.indentations(source) > limits::NESTING / 2
            || modules.reads_own_exports.get()
        {
            return None;
        }
        let mut names = program.logged_bindings();
        let mut mentions = names.take_mentions(source);
        for heading in root.children(&mut root.walk()).filter(|node| HEADINGS.contains(&node.kind())) {
            mentions.push(Mention::new(EVERY_NAME, heading.start_byte(), Effect::Gives, None));
        }
        mentions.sort_by_key(|mention| mention.offset);
        let maps =
            names.sites.iter().map(|site| site.placed).filter(|at| matches!(at.expr.kind, ExprKind::Map(_)));
        let indivisible =
            maps.map(|map| map.span()).chain(program.reuse.indivisible.iter().copied()).collect();
        let statements = Statements::of(root, &program.text, &indivisible);
        let words = searched.iter().chain(&ABSTRACT).chain([&PARTIAL]);
        let found: Vec<_> = words.flat_map(|word| [source.find(word), find_word(source, word)]).collect();
        let ignores = source.match_indices("ignore-file").map(|(at, _)| at);
        let mut graph = Self {
            links: Vec::new(),
            variables: Vec::new(),
            by_name: HashMap::new(),
            reads: vec![Vec::new(); statements.0.len()],
            writes: vec![Vec::new(); statements.0.len()],
            always_kept: found.iter().flatten().copied().chain(ignores).map(|at| statements.at(at)).collect(),
            whole_file: WholeFile {
                words: found.iter().map(Option::is_some).collect(),
                asked: modules.asked_by_others.borrow().len(),
            },
            statements,
            room: program.room(),
        };
        graph.link(&mentions, &names, modules);
        Some(graph)
    }

    fn link(&mut self, mentions: &[Mention], names: &Bindings, modules: &Modules) {
        let (mut variables, mut counts) = (HashMap::new(), HashMap::new());
        for &Mention { name, offset, effect, form, binding } in mentions {
            let scope = binding.and_then(|index| names.bindings[index].local_to);
            let variable =
                *variables.entry((name, scope)).or_insert_with(|| self.add_variable(name, scope, modules));
            let statement = self.statements.at(offset);
            let kind = LinkKind { effect, form, is_bound: binding.is_some() };
            let count = counts.entry((variable, binding, kind)).or_insert(0);
            *count += 1;
            let own = &mut self.variables[variable];
            if effect.carries_value() || (effect != Effect::None && *count <= WITNESSES) {
                own.needed.push(self.links.len());
                self.always_kept.extend(own.is_implied.then_some(statement));
            }
            own.users.push(statement);
            self.reads[statement].extend((effect != Effect::Gives).then_some(variable));
            self.writes[statement].extend(effect.carries_value().then_some(variable));
            self.links.push(Link { offset, statement, variable, kind });
        }
    }

    fn add_variable(&mut self, name: &str, scope: Option<Span>, modules: &Modules) -> usize {
        let is_implied =
            scope.is_none() && (name == EVERY_NAME || modules.asked_by_others.borrow().contains(name));
        let name = Rc::<str>::from(name);
        self.by_name.entry(name.clone()).or_default().push(self.variables.len());
        self.variables.push(Variable { name, scope, is_implied, users: Vec::new(), needed: Vec::new() });
        self.variables.len() - 1
    }

    /// The variables that `name` may mean in `place`.
    pub(super) fn visible(&self, name: &str, place: Span) -> Vec<usize> {
        let named = self.by_name.get(name).into_iter().flatten().copied();
        named.filter(|&index| self.variables[index].scope.is_none_or(|scope| scope.overlaps(place))).collect()
    }

    pub(super) fn links_in(&self, place: Span) -> &[Link] {
        let [start, end] =
            [place.start, place.end].map(|at| self.links.partition_point(|link| link.offset < at));
        &self.links[start..end]
    }
}
