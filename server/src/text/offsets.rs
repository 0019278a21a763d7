use std::rc::Rc;

use super::Span;

/// A run of decoded text and where it was written. Runs of equal length map byte for byte.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    decoded: Span,
    source: Span,
}

impl Piece {
    fn is_verbatim(&self) -> bool {
        self.decoded.len() == self.source.len()
    }
}

/// Maps offsets in a decoded string to the escaped, folded or concatenated source that spells it.
#[derive(Clone, Debug)]
pub enum OffsetMap {
    /// The text stands in the source as it is, from this offset.
    Verbatim(usize),
    Pieces(Rc<[Piece]>),
}

impl OffsetMap {
    pub fn to_source(&self, span: Span) -> Span {
        let pieces = match self {
            Self::Verbatim(start) => return span.shifted(*start),
            Self::Pieces(pieces) => pieces,
        };
        let ending = |offset: usize| {
            let piece = pieces[pieces.partition_point(|p| p.decoded.end < offset).min(pieces.len() - 1)];
            match piece.is_verbatim() {
                true => piece.source.start + offset.min(piece.decoded.end) - piece.decoded.start,
                false if offset == piece.decoded.start => piece.source.start,
                false => piece.source.end,
            }
        };
        match pieces.get(pieces.partition_point(|p| p.decoded.end <= span.start)) {
            Some(piece) if !span.is_empty() => {
                let within = if piece.is_verbatim() { span.start - piece.decoded.start } else { 0 };
                Span::new(piece.source.start + within, ending(span.end))
            }
            _ => Span::at(ending(span.start)),
        }
    }

    /// The runs of source that spell a string which is not written in one piece.
    pub fn sources(&self) -> impl Iterator<Item = Span> {
        let pieces = if let Self::Pieces(pieces) = self { &pieces[..] } else { &[] };
        pieces.iter().map(|piece| piece.source)
    }

    /// The offset in `decoded` of a cursor in the source, if the cursor is inside the string.
    pub fn to_decoded(&self, decoded: &str, offset: usize) -> Option<usize> {
        let found = match self {
            Self::Verbatim(start) => offset.checked_sub(*start)?,
            Self::Pieces(pieces) => {
                let piece = pieces.iter().rfind(|piece| piece.source.touches(offset))?;
                match piece.is_verbatim() {
                    true => piece.decoded.start + offset - piece.source.start,
                    false if offset == piece.source.start => piece.decoded.start,
                    false => piece.decoded.end,
                }
            }
        };
        decoded.is_char_boundary(found).then_some(found)
    }
}

/// Builds a decoded string together with its [`OffsetMap`].
pub struct Decoded {
    text: String,
    pieces: Vec<Piece>,
    start: usize,
}

impl Decoded {
    /// `start` is where the contents begin in the source, which an empty string needs.
    pub fn starting_at(start: usize) -> Self {
        Self { text: String::new(), pieces: Vec::new(), start }
    }

    pub fn push(&mut self, text: &str, source: Span) {
        if text.is_empty() {
            return;
        }
        let piece = Piece { decoded: Span::of(text).shifted(self.text.len()), source };
        self.text.push_str(text);
        match self.pieces.last_mut() {
            Some(last) if last.is_verbatim() && piece.is_verbatim() && last.source.end == source.start => {
                last.decoded.end = piece.decoded.end;
                last.source.end = source.end;
            }
            _ => self.pieces.push(piece),
        }
    }

    pub fn push_char(&mut self, c: char, source: Span) {
        self.push(c.encode_utf8(&mut [0; 4]), source);
    }

    pub fn finish(self) -> (String, OffsetMap) {
        let map = match self.pieces.as_slice() {
            [] => OffsetMap::Verbatim(self.start),
            [only] if only.is_verbatim() => OffsetMap::Verbatim(only.source.start),
            _ => OffsetMap::Pieces(self.pieces.into()),
        };
        (self.text, map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escape_maps_as_a_whole() {
        // The source is "a\tb", quotes included.
        let mut decoded = Decoded::starting_at(1);
        decoded.push("a", Span::new(1, 2));
        decoded.push("\t", Span::new(2, 4));
        decoded.push("b", Span::new(4, 5));
        let (text, map) = decoded.finish();
        assert_eq!(map.to_source(Span::new(1, 2)), Span::new(2, 4));
        assert_eq!(map.to_source(Span::new(2, 3)), Span::new(4, 5));
        assert_eq!(map.to_source(Span::at(3)), Span::at(5));
        assert_eq!(map.to_decoded(&text, 4), Some(2));
        assert_eq!(map.to_decoded(&text, 6), None);
    }
}
