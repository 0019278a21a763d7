use crate::model::Alias;
use crate::syntax::layout::Layout;
use crate::syntax::program::{Idioms, Import, MapStyle, PlacedExpr, Unit};
use crate::text::Span;
use crate::tools::pulumi::token::Token;

/// Holds what differs between Pulumi's SDKs.
pub trait Sdk: Sync {
    fn idioms(&self) -> &'static Idioms;

    /// Splits an imported name into its Pulumi package and the rest: `kubernetes`, and `apps v1 Deployment`.
    fn sdk_path(&self, path: &[String]) -> Option<(String, Vec<String>)>;

    /// Says where a constructor's arguments are. The default order is name, inputs, options.
    fn calling_convention(&self) -> Convention {
        Convention::Positional
    }

    /// Returns code that makes a secret of `value`, if the file imports what that code needs.
    fn secret(&self, value: &str, imports: &[Import]) -> Option<String>;

    /// Spells a new entry, and adds the imports it needs to `insertion`.
    fn entry(&self, insertion: &Insertion, keys: &[String], layout: &Layout) -> Option<String>;

    /// Spells the option that holds one alias. The alias's name is `insertion.value`.
    fn alias_option(&self, insertion: &Insertion, alias: &Alias) -> Option<String>;

    /// Spells a constructor's last argument, which holds only this option.
    fn options_with(&self, insertion: &Insertion, option: &str) -> Option<String>;

    /// Spells inputs with one new entry, for a call of `constructor` whose inputs are missing or empty.
    fn first_inputs(&self, insertion: &Insertion, constructor: &str, keys: &[String]) -> Option<String> {
        let (open, close) = self.inputs_brackets(constructor, &insertion.source[insertion.map])?;
        Some(format!("{open}{}{close}", self.entry(insertion, keys, &Layout::Inline)?))
    }

    /// Returns the text before and after the new inputs of a call of `constructor`. `written` is its empty inputs, if
    /// any.
    fn inputs_brackets(&self, _constructor: &str, _written: &str) -> Option<(String, &'static str)> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    Positional,
    /// The inputs and `opts` may be named arguments.
    Keywords,
    /// A context comes first, and each option is an argument.
    Variadic,
}

/// A map that is about to get an entry.
pub struct Insertion<'a> {
    pub source: &'a str,
    pub map: Span,
    pub style: MapStyle,
    pub item_count: usize,
    /// The new entry's value, as a literal.
    pub value: String,
    /// The quote that the file prefers.
    pub quote: char,
    /// The resource is a `…Patch`. This and `is_custom`, for a `CustomResource`, decide the type of its metadata.
    pub is_patch: bool,
    pub is_custom: bool,
    pub imports: &'a [Import],
    pub wanted_imports: std::cell::RefCell<Vec<String>>,
}

pub fn metadata_type(is_patch: bool) -> &'static str {
    if is_patch { "ObjectMetaPatchArgs" } else { "ObjectMetaArgs" }
}

impl Insertion<'_> {
    pub fn quoted(&self, key: &str) -> String {
        format!("{0}{key}{0}", self.quote)
    }

    /// Returns `before`, the alias's name and `after`, if the alias has a name.
    pub fn alias_name(&self, alias: &Alias, before: &str, after: &str) -> Option<String> {
        alias.name.as_ref().map(|_| [before, &self.value, after].concat())
    }

    pub fn want_import(&self, import: String) {
        self.wanted_imports.borrow_mut().push(import);
    }

    /// Tells whether the module with this dotted path is imported, whole or under its last name.
    pub fn has_import(&self, dotted: &str) -> bool {
        self.imports.iter().any(|import| {
            import.path.join(".") == dotted
                && import.name.as_ref().is_none_or(|name| import.path.last() == Some(name))
        })
    }
}

/// Splits a path that starts with `prefix` into the package that follows, and the rest.
pub fn after_prefix(path: &[String], prefix: &[&str]) -> Option<(String, Vec<String>)> {
    let (start, rest) = path.split_at_checked(prefix.len())?;
    if start != prefix {
        return None;
    }
    let (package, rest) = rest.split_first()?;
    Some((package.to_lowercase(), rest.to_vec()))
}

/// Returns the SDK's type that `callee` names in the file `unit`.
pub fn token_in<'a>(sdk: &dyn Sdk, unit: Unit<'a>, callee: PlacedExpr<'a>) -> Option<Token> {
    let path = unit.names.import_path(unit.source, callee)?;
    let token =
        |parts: &[String]| sdk.sdk_path(parts).and_then(|(package, rest)| Token::from_path(package, &rest));
    if let found @ Some(_) = token(&path.parts) {
        return found;
    }
    // Any module that is imported whole may hold the name, so a module that is known to hold it is preferred.
    let whole = unit.names.imports.iter().filter(|import| import.name.is_none() && !path.is_declared);
    let candidates: Vec<_> =
        whole.filter_map(|import| token(&[&import.path[..], &path.parts].concat())).collect();
    let known: Vec<_> = candidates.iter().filter(|token| token.is_known()).collect();
    match known[..] {
        [only] => Some(only.clone()),
        _ => candidates.first().map(|_| Token::unidentified()),
    }
}
