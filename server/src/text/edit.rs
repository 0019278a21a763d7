use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
}

impl TextEdit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// Returns the smallest single edit that turns `old` into `new`.
    pub fn between(old: &str, new: &str) -> Self {
        let start = old.floor_char_boundary(shared_start(old.as_bytes(), new.as_bytes()));
        let (old_rest, new_rest) = (&old[start..], &new[start..]);
        let shared = shared_end(old_rest.as_bytes(), new_rest.as_bytes());
        let end = old.ceil_char_boundary(old.len() - shared);
        Self::replace(Span::new(start, end), &new[start..new.len() - (old.len() - end)])
    }

    /// Returns one edit for each run of changed lines, so that an editor keeps its cursor and marks in the other lines.
    pub fn by_line(old: &str, new: &str) -> Vec<Self> {
        let (old_lines, new_lines): (Vec<_>, Vec<_>) =
            (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
        let mut start = 0;
        let mut edits = Vec::new();
        for change in similar::capture_diff_slices(similar::Algorithm::Myers, &old_lines, &new_lines) {
            let span = Span::new(
                start,
                start + old_lines[change.old_range()].iter().map(|line| line.len()).sum::<usize>(),
            );
            if change.tag() != similar::DiffTag::Equal {
                edits.push(Self::replace(span, new_lines[change.new_range()].concat()));
            }
            start = span.end;
        }
        edits
    }

    /// Returns where `span` is after this edit, or `None` if the edit changes or touches the span.
    pub fn moved(&self, span: Span) -> Option<Span> {
        if span.end < self.span.start || (self.span.is_empty() && self.text.is_empty()) {
            return Some(span);
        }
        (self.span.end < span.start).then(|| span.shifted(self.text.len()).within(Span::at(self.span.len())))
    }

    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.span.start], &self.text, &text[self.span.end..]].concat()
    }
}

/// Comparing blocks is many times quicker than comparing bytes.
const BLOCK: usize = 256;

fn shared_start(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    blocks + a[blocks..].iter().zip(&b[blocks..]).take_while(|(a, b)| a == b).count()
}

fn shared_end(a: &[u8], b: &[u8]) -> usize {
    let blocks =
        a.rchunks_exact(BLOCK).zip(b.rchunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    blocks
        + a[..a.len() - blocks]
            .iter()
            .rev()
            .zip(b[..b.len() - blocks].iter().rev())
            .take_while(|(a, b)| a == b)
            .count()
}

/// Applies edits that were all made against `text`. Returns `None` if they overlap or do not fit the text.
pub fn apply_edits(text: &str, edits: &[TextEdit]) -> Option<String> {
    let mut ordered: Vec<_> = edits.iter().collect();
    ordered.sort_by_key(|edit| edit.span);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in ordered {
        (!edit.span.is_in_another_file()).then_some(())?;
        result.push_str(text.get(copied..edit.span.start)?);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result.push_str(text.get(copied..)?);
    Some(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_edit_keeps_characters_whole() {
        assert_eq!(TextEdit::between("aéb", "aèb"), TextEdit::replace(Span::new(1, 3), "è"));
        assert_eq!(TextEdit::between("aa", "aaa"), TextEdit::insert(2, "a"));
        assert_eq!(TextEdit::between("é", "ĩ").applied_to("é"), "ĩ");
    }

    #[test]
    fn overlapping_edits_are_refused() {
        let edits = [TextEdit::delete(Span::new(0, 2)), TextEdit::delete(Span::new(1, 3))];
        assert_eq!(apply_edits("abc", &edits), None);
    }
}
