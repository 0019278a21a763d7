//! Reads embedded tables. Each line has a name, a tab and a schema, and the lines are sorted by name. A row is decoded
//! when it is first asked for.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use crate::model::Gvk;
use crate::text::{line_end, line_start};

pub struct Table(pub &'static str);

impl Table {
    /// Finds a row by binary search, which touches only a few pages of the table.
    pub fn schema(&self, name: &str) -> Option<serde_json::Value> {
        let mut rows = self.0;
        while !rows.is_empty() {
            let start = line_start(rows, rows.floor_char_boundary(rows.len() / 2));
            let end = line_end(rows, start);
            let (found, schema) = rows[start..end].split_once('\t')?;
            rows = match name.cmp(found) {
                std::cmp::Ordering::Equal => return serde_json::from_str(schema).ok(),
                std::cmp::Ordering::Less => &rows[..start],
                std::cmp::Ordering::Greater => rows.get(end + 1..)?,
            };
        }
        None
    }

    pub fn kinds(&self) -> impl Iterator<Item = Gvk> {
        let names = self.0.lines().filter_map(|line| line.split_once('\t')?.0.rsplit_once('/'));
        names.map(|(api_version, kind)| Gvk::new(api_version, kind))
    }
}

pub fn row_name(gvk: &Gvk) -> String {
    format!("{}/{}/{}", gvk.group, gvk.version, gvk.kind)
}

pub type Cache<T> = LazyLock<Mutex<HashMap<String, Option<Arc<T>>>>>;

pub fn cached<T>(cache: &Cache<T>, name: &str, decode: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
    let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = cache.get(name) {
        return known.clone();
    }
    cache.entry(name.to_owned()).or_insert(decode().map(Arc::new)).clone()
}
