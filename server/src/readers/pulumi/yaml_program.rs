//! `Pulumi.yaml` and `Main.yaml` as programs, and stack configuration.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Declaration, Declared, Token};
use crate::model::{Computed, Entry, Kind, Map, Node, Origin, Resource, Str, Value};
use crate::readers::values::{self, Concatenation};
use crate::readers::{limits, manifest};
use crate::text::Span;

/// What it declares, and the variables that are used more than once.
pub fn read(root: &Node, source: &Rc<str>) -> (Declared, Vec<Span>) {
    let mut declared = Declared::default();
    let mut shared = Vec::new();
    for program in
        std::iter::once(root).chain(root.entries_at(&["components"]).map(|component| &component.value))
    {
        let mut variables =
            Variables { source, program, uses: HashMap::new(), budget: limits::EXPANSION, depth: 0 };
        for entry in program.entries_at(&["resources"]) {
            declared.add_entry(entry, &variables.resolved(&entry.value));
        }
        shared.extend(variables.uses.into_iter().filter(|(_, count)| *count > 1).map(|(span, _)| span));
    }
    declared.resources.extend(configuration(root).into_iter().chain(reads(root)));
    (declared, shared)
}

pub fn configuration(root: &Node) -> Option<Resource> {
    let settings = root.lookup(&["config"]).node()?;
    Some(Resource::without_body(
        Kind::StackConfiguration,
        Span::at(settings.span.start),
        Origin::Loose,
        settings.clone(),
    ))
}

/// Each `${resource.attribute}` that is a whole value.
fn reads(program: &Node) -> Vec<Resource> {
    let read = |text: &Str| {
        let (name, attribute) = text
            .strip_prefix("${")?
            .strip_suffix('}')?
            .split_once('.')
            .filter(|(_, attribute)| attribute.ends_with("Wo"))?;
        let token = Token::parse(program.lookup(&["resources", name, "type"]).text()?)?;
        let span = text.span_of(Span::of(attribute).shifted(name.len() + "${.".len()));
        Some(Resource::read_of(token.kind(), &[], Str::standing_at(attribute, span)))
    };
    let mut found = Vec::new();
    program.visit_entries(&mut |_, entry| found.extend(entry.value.as_str().and_then(read)));
    found
}

impl Declared {
    fn add_entry(&mut self, entry: &Entry, resource: &Node) -> Option<()> {
        let token = resource.lookup(&["type"]).node()?;
        let part = |key| match resource.lookup(&[key]) {
            found if found.is_unset() && found.node().is_none() => {
                Node::map(Span::at(entry.span.end), Map::default())
            }
            found => found.node().cloned().unwrap_or(Node::new(resource.span, Value::Unknown)),
        };
        let name = Node::new(entry.key.span, Value::Str(entry.key.clone()));
        let inputs = part("properties");
        let first = self.resources.len();
        let declaration = Declaration {
            token: Token::parse(token.text()?)?,
            type_span: token.span,
            extent: entry.span,
            name,
            inputs: inputs.clone(),
            options: part("options"),
        };
        self.add(declaration, &HashMap::new());
        // Helm values and the like hold annotations too.
        let loose = manifest::loose_annotations(&inputs, &self.resources[first..]);
        self.resources.extend(loose);
        Some(())
    }
}

struct Variables<'a> {
    source: &'a Rc<str>,
    program: &'a Node,
    uses: HashMap<Span, usize>,
    budget: usize,
    depth: usize,
}

impl Variables<'_> {
    /// `node` with its variables filled in. Any other `${…}` or function is unknown.
    fn resolved(&mut self, node: &Node) -> Node {
        self.budget = self.budget.saturating_sub(1 + node.text().map_or(0, |text| text.len() / 16));
        self.depth += 1;
        let known = if self.budget > 0 && self.depth <= limits::NESTING { self.known(node) } else { None };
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

    fn variable(&mut self, access: &str) -> Option<Node> {
        let path: Vec<_> = std::iter::once("variables").chain(access.split('.')).collect();
        let definition = self.program.lookup(&path).node()?;
        *self.uses.entry(definition.span).or_default() += 1;
        Some(self.resolved(definition))
    }

    fn interpolated(&mut self, text: &Str) -> Option<Node> {
        if let Some(access) = text
            .strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'))
            .filter(|access| !access.contains('}'))
        {
            return self.variable(access);
        }
        let mut joined = Concatenation::starting_at(text.span.start);
        let mut at = 0;
        while let Some(dollar) = text[at..].find('$').map(|next| at + next) {
            let is_reference = text[dollar..].starts_with("${");
            joined.push_part(text, Span::new(at, dollar + usize::from(!is_reference)), str::to_owned);
            at = dollar + if text[dollar..].starts_with("$$") { 2 } else { 1 };
            if is_reference {
                at = dollar + text[dollar..].find('}')? + 1;
                joined.push(self.variable(&text[dollar + 2..at - 1])?.as_str()?);
            }
        }
        joined.push_part(text, Span::new(at, text.len()), str::to_owned);
        Some(Node::new(text.span, Value::Str(Str::decoded(joined.decoded, text.span))))
    }
}
