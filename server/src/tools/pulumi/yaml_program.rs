//! Reads `Pulumi.yaml` and `Main.yaml` as programs, and reads a stack's configuration.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::declared::{Declaration, Declared};
use super::inheritance::RENDER_TO_DIRECTORY;
use super::stack_configuration::{always_renders, sets_render_directory};
use super::token::Token;
use crate::limits;
use crate::model::{AttributeRead, Computed, Entry, Formula, Identity, Item, Map, Node, Str, Value, ValueId};
use crate::source::{FileId, Sources};
use crate::syntax::values::{self, Concatenation};
use crate::text::Span;
use crate::tools::kubernetes::manifest;

/// Lists the definitions of the variables that have more than one use.
#[derive(Default)]
pub struct Reused {
    pub all: Vec<Span>,
    /// These definitions serve more than one key, or something other than a resource.
    pub pinned: Vec<Span>,
}

pub fn read(root: &Node, source: &Rc<str>, file: &FileId, sources: &Sources) -> (Declared, Reused) {
    let mut declared = Declared::default();
    declared.inheritance.surroundings.renders_by_default =
        sets_render_directory(source) || always_renders(sources, file);
    let mut reused = Reused::default();
    for program in
        std::iter::once(root).chain(root.entries_at(&["components"]).map(|component| &component.value))
    {
        let mut variables = Variables::new(source, program, ValueId::of((file.path(), program.span.start)));
        declared.add_resources(program, &mut variables);
        variables.add_reused(&mut reused);
        declared.status_reads.extend(status_reads(program, &variables));
        if variables.is_cut_short {
            tracing::info!(
                "{}: some values are unknown, since its variables refer to themselves, nest more than {} levels deep or expand to more than {} values",
                file.name(),
                limits::NESTING,
                limits::EXPANSION
            );
        }
    }
    declared.items.sort_by_key(|item| item.extent().start);
    declared.items.extend(configuration(root).into_iter().chain(reads(root)));
    (declared, reused)
}

/// Lists the resources that `options.parent` leads to, nearest first.
fn ancestors<'a>(program: &'a Node, resource: &'a Entry) -> impl Iterator<Item = &'a Entry> {
    let parent = move |child: &&'a Entry| {
        let reference = child.value.lookup(&["options", "parent"]).text()?;
        program.lookup(&["resources", reference.strip_prefix("${")?.strip_suffix('}')?]).entry()
    };
    std::iter::successors(Some(resource), parent).skip(1).take(limits::NESTING)
}

pub fn configuration(root: &Node) -> Option<Item> {
    Some(Item::Configuration(root.lookup(&["config"]).node()?.clone()))
}

/// Finds each read of a write-only attribute, as a `${resource.attribute}` that is a whole value.
fn reads(program: &Node) -> Vec<Item> {
    let read = |text: &Str| {
        let (name, attribute) = text
            .strip_prefix("${")?
            .strip_suffix('}')?
            .split_once('.')
            .filter(|(_, attribute)| attribute.ends_with("Wo"))?;
        let token = Token::parse(program.lookup(&["resources", name, "type"]).text()?)?;
        let span = text.span_of(Span::of(attribute).shifted(name.len() + "${.".len()));
        Some(Item::Read(AttributeRead::new(token.resource_type(), &[], Str::standing_at(attribute, span))))
    };
    let mut found = Vec::new();
    program.visit_entries(&mut |_, entry| found.extend(entry.value.as_str().and_then(read)));
    found
}

/// Finds each `${resource.status…}` in a program.
fn status_reads(program: &Node, variables: &Variables) -> Vec<(ValueId, Span)> {
    const STATUS: &str = "status";
    let mut found = Vec::new();
    program.visit_entries(&mut |_, entry| {
        for text in entry.value.items().iter().chain([&entry.value]).filter_map(Node::as_str) {
            for (at, opening) in text.match_indices("${") {
                let mut steps = text[at + opening.len()..].split(['.', '[', '}']);
                if let (Some(name), Some(STATUS)) = (steps.next(), steps.next()) {
                    let span = Span::of(STATUS).shifted(at + opening.len() + name.len() + 1);
                    found.push((variables.id_of(name), text.span_of(span)));
                }
            }
        }
    });
    found
}

impl Declared {
    fn add_resources(&mut self, program: &Node, variables: &mut Variables) {
        // A parent may be written below its child, so the resources are sorted by their depth.
        let mut resources: Vec<_> = program.entries_at(&["resources"]).collect();
        resources.sort_by_cached_key(|entry| ancestors(program, entry).count());
        let (providers, resources): (Vec<_>, Vec<_>) = resources
            .into_iter()
            .partition(|entry| entry.value.lookup(&["type"]).text() == Some("pulumi:providers:kubernetes"));
        for entry in providers {
            self.add_provider(entry);
        }
        for entry in resources {
            self.add_entry(entry, &variables.resolved(&entry.value), variables.id_of(&entry.key));
        }
    }

    fn add_provider(&mut self, entry: &Entry) {
        let none = Node::new(entry.span, Value::Null);
        let inputs = entry.value.lookup(&["properties"]).node().unwrap_or(&none);
        self.inheritance.add_provider(entry.span, inputs);
        if inputs.lookup(&[RENDER_TO_DIRECTORY]).is_unset() {
            return;
        }
        let surroundings = &mut self.inheritance.surroundings;
        surroundings.has_rendering_provider = true;
        surroundings.renders_by_default |=
            entry.value.lookup(&["defaultProvider"]).node().and_then(Node::as_bool) == Some(true);
    }

    fn add_entry(&mut self, entry: &Entry, resource: &Node, id: ValueId) -> Option<()> {
        let token = resource.lookup(&["type"]).node()?;
        let part = |key| match resource.lookup(&[key]) {
            found if found.is_unset() && found.node().is_none() => {
                Node::map(Span::at(entry.span.end), Map::default())
            }
            found => found.node().cloned().unwrap_or(Node::new(resource.span, Value::Unknown)),
        };
        let key = || Node::new(entry.key.span, Value::Str(entry.key.clone()));
        let name = resource.lookup(&["name"]).node().cloned().unwrap_or_else(key);
        // A resource with `get` reads an object that exists, of which nothing is known.
        let is_read = !resource.all_at(&["get"]).is_empty();
        let inputs = if is_read { Node::new(resource.span, Value::Unknown) } else { part("properties") };
        let first = self.items.len();
        let declaration = Declaration {
            token: Token::parse(token.text()?)?,
            identity: Identity { id, branches: Vec::new(), replaces: Vec::new() },
            type_span: token.span,
            extent: entry.span,
            name,
            inputs: inputs.clone(),
            options: part("options"),
            has_transform: false,
        };
        self.add(declaration, &HashMap::new());
        // Helm values and the like hold annotations too.
        let known: Vec<_> = self.items[first..].iter().filter_map(Item::as_object).collect();
        let loose = manifest::loose_annotations(&inputs, &known);
        self.items.extend(loose.into_iter().map(Item::Object));
        Some(())
    }
}

/// Fills in the variables of one program, and records where each variable is used.
struct Variables<'a> {
    source: &'a Rc<str>,
    program: &'a Node,
    /// This tells the program from every other, such as a component in the same file.
    scope: ValueId,
    /// Maps each definition to its variable's name and its uses.
    uses: HashMap<Span, (String, Vec<VariableUse>)>,
    /// This is the key whose value is being resolved.
    key: Rc<str>,
    budget: usize,
    depth: usize,
    /// This is set once a limit has made a value unknown.
    is_cut_short: bool,
}

struct VariableUse {
    reference: Span,
    key: Rc<str>,
}

impl<'a> Variables<'a> {
    fn new(source: &'a Rc<str>, program: &'a Node, scope: ValueId) -> Self {
        Self {
            source,
            program,
            scope,
            uses: HashMap::new(),
            key: "".into(),
            budget: limits::EXPANSION,
            depth: 0,
            is_cut_short: false,
        }
    }

    fn id_of(&self, name: &str) -> ValueId {
        ValueId::of((self.scope, name))
    }

    fn add_reused(&self, reused: &mut Reused) {
        let mut mentions = HashMap::<&str, usize>::new();
        for reference in self.source.split("${").skip(1) {
            *mentions.entry(reference.split(['.', '[', '}']).next().unwrap_or_default()).or_default() += 1;
        }
        for (definition, (name, uses)) in &self.uses {
            let seen: HashSet<_> = uses.iter().map(|usage| usage.reference).collect();
            let has_unseen_use = mentions.get(name.as_str()).is_some_and(|&count| count > seen.len());
            if uses.len() > 1 || has_unseen_use {
                reused.all.push(*definition);
            }
            if has_unseen_use || uses.iter().any(|usage| usage.key != uses[0].key) {
                reused.pinned.push(*definition);
            }
        }
    }

    /// Returns `node` with its variables filled in. Any other `${…}` or function is marked unknown.
    fn resolved(&mut self, node: &Node) -> Node {
        self.budget = self.budget.saturating_sub(1 + node.text().map_or(0, |text| text.len() / 16));
        self.depth += 1;
        let is_within_limits = self.budget > 0 && self.depth <= limits::NESTING;
        self.is_cut_short |= !is_within_limits;
        let known = if is_within_limits { self.known(node) } else { None };
        self.depth -= 1;
        known.unwrap_or_else(|| {
            Node::new(node.span, Value::Computed(Rc::new(Computed::written_at(self.source, node.span))))
        })
    }

    fn known(&mut self, node: &Node) -> Option<Node> {
        let value = match (&node.value, node.entries()) {
            (Value::Str(text), _) if text.contains('$') => return self.interpolated(text),
            (Value::List(items), _) => Value::List(items.iter().map(|item| self.resolved(item)).collect()),
            (_, [call]) if *call.key == *"fn::toJSON" => {
                Value::Str(values::json_array(&self.resolved(&call.value), node.span)?)
            }
            (_, [call]) if *call.key == *"fn::secret" => return Some(self.resolved(&call.value)),
            (_, [call]) if call.key.starts_with("fn::") => return None,
            (Value::Map(map), entries) => {
                let mut resolved = Map { entries: Vec::new(), open: map.open };
                for entry in entries {
                    match self.resolved(&Node::new(entry.key.span, Value::Str(entry.key.clone()))).value {
                        Value::Str(key) => {
                            self.key = key.text.clone();
                            resolved.entries.push(Entry { key, value: self.resolved(&entry.value), ..*entry })
                        }
                        _ => values::open(&mut resolved),
                    }
                }
                return Some(Node::map(node.span, resolved));
            }
            (other, _) => other.clone(),
        };
        Some(Node::new(node.span, value))
    }

    fn variable(&mut self, access: &str, reference: Span) -> Option<Node> {
        let path: Vec<_> = std::iter::once("variables").chain(access.split('.')).collect();
        let Some(definition) = self.program.lookup(&path).node() else {
            let mut steps = access.split(['.', '[']);
            let formula = Formula::of(self.id_of(steps.next()?));
            let formula = steps.fold(formula, |formula, step| formula.member(step.trim_matches([']', '"'])));
            // As in the other languages, a reference to a resource has the span of the resource's declaration.
            let span =
                self.program.lookup(&["resources", access]).entry().map_or(reference, |entry| entry.span);
            let computed = Computed { formula, ..Computed::written_at(self.source, reference) };
            return Some(Node::new(span, Value::Computed(Rc::new(computed))));
        };
        let (_, uses) = self.uses.entry(definition.span).or_insert_with(|| (path[1].to_owned(), Vec::new()));
        uses.push(VariableUse { reference, key: self.key.clone() });
        Some(self.resolved(definition))
    }

    fn interpolated(&mut self, text: &Str) -> Option<Node> {
        if let Some(access) = text
            .strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'))
            .filter(|access| !access.contains('}'))
        {
            return self.variable(access, text.span);
        }
        let mut joined = Concatenation::starting_at(text.span.start);
        let (mut at, mut is_complete, mut formula) = (0, true, Formula::of(self.id_of(text)));
        while let Some(dollar) = text[at..].find('$').map(|next| at + next) {
            let is_reference = text[dollar..].starts_with("${");
            joined.push_part(text, Span::new(at, dollar + usize::from(!is_reference)), str::to_owned);
            at = dollar + if text[dollar..].starts_with("$$") { 2 } else { 1 };
            if is_reference {
                at = dollar + text[dollar..].find('}')? + 1;
                let part = self.variable(&text[dollar + 2..at - 1], text.span)?;
                match part.as_str() {
                    Some(known) => joined.push(known),
                    None => (joined, is_complete) = (Concatenation::starting_at(text.span.start), false),
                }
                formula = formula.using(&part.formula());
            }
        }
        joined.push_part(text, Span::new(at, text.len()), str::to_owned);
        let known = Str::decoded(joined.decoded, text.span);
        if is_complete {
            return Some(Node::new(text.span, Value::Str(known)));
        }
        let ending = Some(known).filter(|ending| !ending.is_empty());
        Some(Node::new(
            text.span,
            Value::Computed(Rc::new(Computed {
                ending,
                formula,
                ..Computed::written_at(self.source, text.span)
            })),
        ))
    }
}
