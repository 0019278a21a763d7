//! Finding the annotations' keys in a text, and near misses of them. Each has a slash, so the search starts there.

use memchr::{memchr_iter, memmem};

use super::{AnnotationTable, Glance};
use crate::text::Span;

const LONGEST_PART: usize = 64;
const QUOTES: [char; 3] = ['"', '\'', '`'];
const ENDS_KEY: [char; 6] = [':', '"', '\'', '`', '\n', '\r'];

pub struct KeySearch {
    tables: Vec<&'static AnnotationTable>,
    /// Whether a byte ends a domain, and whether it starts a name. Most slashes fail both.
    ends_domain: [bool; 256],
    starts_name: [bool; 256],
    domains: Vec<Half>,
    names: Vec<Half>,
}

/// What stands on one side of a key's slash.
struct Half {
    text: &'static str,
    /// It stands in few other files, so it counts where the other half is computed.
    is_distinctive: bool,
}

impl KeySearch {
    pub fn new(tables: Vec<&'static AnnotationTable>) -> Self {
        let (mut domains, mut names) = (Vec::new(), Vec::new());
        for table in &tables {
            let half = |text| Half { text, is_distinctive: !table.is_widespread };
            domains.extend(table.domains.iter().copied().map(half));
            names.extend(table.rows.iter().map(|row| half(row.short_name())));
        }
        let (mut ends_domain, mut starts_name) = ([false; 256], [false; 256]);
        for last in domains.iter().filter_map(|domain| domain.text.bytes().last()) {
            ends_domain[usize::from(last)] = true;
            ends_domain[usize::from(last.to_ascii_uppercase())] = true;
        }
        for first in names.iter().filter_map(|name| name.text.bytes().next()) {
            starts_name[usize::from(first)] = true;
        }
        Self { tables, ends_domain, starts_name, domains, names }
    }

    pub fn finds_any(&self, glance: Glance) -> bool {
        let bytes = glance.text.as_bytes();
        // JSON may escape a slash, and a JSON patch writes it as `~1`.
        let plain = memchr_iter(b'/', bytes)
            .map(|at| Span::new(at - usize::from(bytes[..at].ends_with(b"\\")), at + 1));
        let in_patches = memmem::find_iter(bytes, "~1").map(|at| Span::new(at, at + 2));
        let may_divide_key = |slash: &Span| {
            bytes[..slash.start].last().is_some_and(|&byte| self.ends_domain[usize::from(byte)])
                || bytes.get(slash.end).is_some_and(|&byte| self.starts_name[usize::from(byte)])
                || glance.text[slash.end..].starts_with(QUOTES)
        };
        plain.chain(in_patches).filter(may_divide_key).any(|slash| self.divides_key(glance, slash))
            || (!glance.language.is_yaml() && self.has_domain_as_string(glance))
    }

    fn divides_key(&self, glance: Glance, slash: Span) -> bool {
        let (before, after) = (&glance.text[..slash.start], &glance.text[slash.end..]);
        let domain = &before[before.len() - key_length(before.bytes().rev())..];
        let name = &after[..key_length(after.bytes())];
        let known_domain = self.domains.iter().find(|known| known.text.eq_ignore_ascii_case(domain));
        let known_name = self.names.iter().find(|known| known.text == name);
        let key = Span::new(slash.start - domain.len(), slash.end + name.len());
        // A program may add the name to a prefix.
        let is_prefix = after.starts_with(QUOTES);
        if (known_domain.is_none() && known_name.is_none() && !is_prefix)
            || glance.is_in_comment(key.start)
            || glance.is_in_prose(key)
            || is_in_json_path(&before[..key.start])
        {
            return false;
        }
        if known_name.is_some_and(|name| name.is_distinctive) {
            return true;
        }
        let is_in_address = glance.text[..key.start].ends_with(['/', '@']) && &glance.text[slash] != "~1";
        if is_in_address && known_name.is_none() {
            return false;
        }
        // A near miss may have any character in it, as `external name` does.
        let start = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_PART))..];
        let end = &after[..after.floor_char_boundary(LONGEST_PART)];
        let whole_domain = start.rsplit(ENDS_KEY).next().unwrap_or_default().trim_start_matches([' ', '-']);
        let whole_name = end.split(ENDS_KEY).next().unwrap_or_default().trim_end();
        (name.is_empty() && known_domain.is_some_and(|domain| domain.is_distinctive))
            || (is_prefix && self.is_domain_or_near(whole_domain))
            || [(domain, name), (domain, whole_name), (whole_domain, name)]
                .iter()
                .any(|(domain, name)| self.is_known_or_near(&format!("{domain}/{name}")))
    }

    fn is_known_or_near(&self, key: &str) -> bool {
        self.tables.iter().any(|table| table.row(key).is_some() || table.classify(key).is_some())
    }

    fn is_domain_or_near(&self, domain: &str) -> bool {
        self.tables
            .iter()
            .any(|table| table.classify(&format!("{domain}/{}", table.rows[0].short_name())).is_some())
    }

    /// A program may join a key from its domain, a slash and its name.
    fn has_domain_as_string(&self, glance: Glance) -> bool {
        let is_whole_string = |span: Span| {
            glance.text[..span.start].ends_with(QUOTES) && glance.text[span.end..].starts_with(QUOTES)
        };
        let mut distinctive = self.tables.iter().filter(|table| !table.is_widespread);
        distinctive.any(|table| glance.in_code(table.domains[0]).any(is_whole_string))
    }
}

/// A CRD's printer column has `.metadata.annotations.crossplane\.io/external-name`.
fn is_in_json_path(before: &str) -> bool {
    let before_word =
        before.strip_suffix('\\').map(|text| text.trim_end_matches(|c: char| c.is_ascii_lowercase()));
    before_word.is_some_and(|text| text.ends_with("annotations."))
}

fn key_length(bytes: impl Iterator<Item = u8>) -> usize {
    bytes.take(LONGEST_PART).take_while(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(byte)).count()
}
