use std::cmp::Reverse;

use super::Span;

/// `Nested` finds values by their spans. Any two of the spans must lie apart, or one inside the other.
pub struct Nested<T> {
    /// The entries are sorted by start, with outer spans first. Each has the index of the entry around it.
    entries: Vec<(Span, T, Option<usize>)>,
}

impl<T> Default for Nested<T> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<T> FromIterator<(Span, T)> for Nested<T> {
    fn from_iter<I: IntoIterator<Item = (Span, T)>>(values: I) -> Self {
        let mut entries: Vec<_> = values.into_iter().map(|(span, value)| (span, value, None)).collect();
        entries.sort_by_key(|(span, ..)| (span.at_start(), Reverse(span.end)));
        for index in 1..entries.len() {
            let mut before = std::iter::successors(Some(index - 1), |&inner| entries[inner].2);
            entries[index].2 = before.find(|&outer| entries[outer].0.covers(entries[index].0));
        }
        Self { entries }
    }
}

impl FromIterator<Span> for Nested<()> {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let spans: std::collections::BTreeSet<_> = spans.into_iter().collect();
        spans.into_iter().map(|span| (span, ())).collect()
    }
}

impl<T> Nested<T> {
    /// Returns the values whose spans cover `span`, innermost first.
    pub fn around(&self, span: Span) -> impl Iterator<Item = &T> {
        let last = self.entries.partition_point(|entry| entry.0.at_start() <= span.at_start()).checked_sub(1);
        let chain = std::iter::successors(last, |&index| self.entries[index].2);
        chain
            .map(|index| &self.entries[index])
            .filter(move |entry| entry.0.covers(span))
            .map(|entry| &entry.1)
    }

    pub fn covers(&self, span: Span) -> bool {
        self.around(span).next().is_some()
    }

    /// Returns the values whose spans `span` covers.
    pub fn inside(&self, span: Span) -> impl Iterator<Item = &T> {
        let later =
            &self.entries[self.entries.partition_point(|entry| entry.0.at_start() < span.at_start())..];
        let starting = later.iter().take_while(move |entry| entry.0.at_start() <= span.at_end());
        starting.filter(move |entry| span.covers(entry.0)).map(|entry| &entry.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_is_around_and_inside_a_span() {
        let spans = [(6, 8, 'd'), (0, 9, 'a'), (1, 4, 'b'), (1, 2, 'c'), (10, 12, 'e')];
        let nested: Nested<char> =
            spans.into_iter().map(|(start, end, name)| (Span::new(start, end), name)).collect();
        let around = |start, end| nested.around(Span::new(start, end)).collect::<String>();
        assert_eq!([around(1, 2), around(3, 4), around(5, 7), around(8, 11)], ["cba", "ba", "a", ""]);
        assert_eq!(nested.inside(Span::new(1, 7)).collect::<String>(), "bc");
    }
}
