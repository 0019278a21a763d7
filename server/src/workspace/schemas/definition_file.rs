//! Cutting a file that may hold thousands of definitions into its objects, without parsing any.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::functions::{FUNCTIONS, may_install_functions};
use crate::catalog::custom;
use crate::syntax::data;
use crate::text::Span;

/// The index lists the output of `terraform providers schema -json` under this name, as if it were a kind.
pub const PROVIDER_SCHEMAS: &str = "provider_schemas";

pub struct DefinitionFile {
    text: Arc<str>,
    by_kind: HashMap<Box<str>, Vec<Span>>,
}

impl DefinitionFile {
    pub fn of(text: Arc<str>) -> Self {
        let mut by_kind = HashMap::<_, Vec<_>>::new();
        for object in data::documents(&text).filter(|text| may_feed_index(text)).flat_map(list_items) {
            let span = Span::of(object).shifted(object.as_ptr().addr() - text.as_ptr().addr());
            for kind in kinds_named(object) {
                by_kind.entry(kind).or_default().push(span);
            }
        }
        Self { text, by_kind }
    }

    /// Returns the offset and the text of each object that may define the kind.
    pub fn naming(&self, kind: &str) -> impl Iterator<Item = (usize, &str)> + use<'_> {
        self.by_kind.get(kind).into_iter().flatten().map(|&span| (span.start, &self.text[span]))
    }
}

pub fn may_feed_index(text: &str) -> bool {
    may_define_schemas(text) || may_install_functions(text)
}

fn may_define_schemas(text: &str) -> bool {
    [custom::CRD, custom::XRD].iter().any(|kind| memmem::find(text.as_bytes(), kind.as_bytes()).is_some())
}

/// Returns every word that follows a `kind:`, if the text may hold a CRD or an XRD, and the name for functions.
pub fn kinds_named(text: &str) -> BTreeSet<Box<str>> {
    if text[..text.floor_char_boundary(200)].contains(PROVIDER_SCHEMAS) {
        return [PROVIDER_SCHEMAS.into()].into();
    }
    let holds_definition = may_define_schemas(text);
    let after_kind =
        memmem::find_iter(text.as_bytes(), "kind").take_while(|_| holds_definition).filter_map(|at| {
            let value =
                text[at + "kind".len()..].trim_start_matches(['"', '\'']).trim_start().strip_prefix(':')?;
            value.trim_start().trim_start_matches(['"', '\'']).split(|c: char| !c.is_alphanumeric()).next()
        });
    let kinds = after_kind.filter(|word| word.starts_with(char::is_uppercase));
    kinds.chain(may_install_functions(text).then_some(FUNCTIONS)).map(Box::from).collect()
}

/// Returns the text of each item of a `List` that kubectl wrote. Any other document is returned whole.
fn list_items(document: &str) -> Vec<&str> {
    #[derive(Deserialize)]
    struct List<'a> {
        #[serde(borrow)]
        items: Vec<&'a RawValue>,
    }
    if let Ok(list) = serde_json::from_str::<List>(document) {
        return list.items.into_iter().map(RawValue::get).collect();
    }
    let Some(start) =
        memmem::find(document.as_bytes(), b"\nitems:").or(document.starts_with("items:").then_some(0))
    else {
        return vec![document];
    };
    let items = document[start + 1..].split_once('\n').map_or("", |(_, items)| items);
    let dash = format!("\n{}- ", crate::text::indent_at(items, 0));
    let end = items
        .match_indices('\n')
        .map(|(at, _)| at)
        .find(|at| items[at + 1..].starts_with(char::is_alphabetic));
    let items = &items[..end.unwrap_or(items.len())];
    let starts: Vec<_> =
        std::iter::once(0).chain(items.match_indices(&dash).map(|(at, _)| at)).chain([items.len()]).collect();
    starts.windows(2).map(|pair| &items[pair[0]..pair[1]]).collect()
}
