//! A rough scan of lines, quotes and brackets, for text that the parser has not accepted.

use crate::text::Span;

/// Returns the offset after the quote or bracket that closes the one at `open`.
pub fn closing(text: &[u8], open: usize) -> Option<usize> {
    scan_to_closing(text, open, &mut Vec::new())
}

/// Like [`closing`], and also adds the comments that it passes to `comments`.
fn scan_to_closing(text: &[u8], open: usize, comments: &mut Vec<Span>) -> Option<usize> {
    let mut depth = 0usize;
    let mut at = open;
    let mut starts_token = true;
    loop {
        let byte = *text.get(at)?;
        at += 1;
        match byte {
            b'"' | b'\'' if starts_token => at = quote_end(text, at - 1)?,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.checked_sub(1)?,
            b'#' if at > 1 && text[at - 2].is_ascii_whitespace() => {
                let end = memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length);
                comments.push(Span::new(at - 1, end));
                at = end;
                continue;
            }
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            starts_token = b"[{,:".contains(&byte);
        }
        if depth == 0 {
            return Some(at);
        }
    }
}

/// Returns the offset after the quote that closes the string at `open`.
pub fn quote_end(text: &[u8], open: usize) -> Option<usize> {
    let quote = text[open];
    let mut at = open + 1;
    loop {
        match (*text.get(at)?, text.get(at + 1)) {
            (b'\\', _) if quote == b'"' => at += 2,
            (b'\'', Some(b'\'')) if quote == b'\'' => at += 2,
            (byte, _) if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// The parts of a line of block YAML.
pub struct Line {
    pub span: Span,
    /// The offset after the indentation and any `- `.
    pub content: usize,
    /// The offset after `key:`, if the line has a key.
    pub after_key: Option<usize>,
    /// The offset after any key, anchor and tag.
    pub value: usize,
}

impl Line {
    pub fn new(text: &[u8], span: Span) -> Self {
        let text = &text[..span.end];
        let skip_blanks =
            |at: usize| at + text[at..].iter().take_while(|b| matches!(b, b' ' | b'\t')).count();
        let ends_token = |at: usize| text.get(at).is_none_or(u8::is_ascii_whitespace);
        let mut content = skip_blanks(span.start);
        while text.get(content) == Some(&b'-') && ends_token(content + 1) {
            content = skip_blanks(content + 1);
        }
        let after_key = match text.get(content) {
            Some(b'"' | b'\'') => {
                quote_end(text, content).map(skip_blanks).filter(|&at| text.get(at) == Some(&b':'))
            }
            Some(b'[' | b'{' | b'#') | None => None,
            Some(_) => (content..span.end).find(|&at| text[at] == b':' && ends_token(at + 1)),
        };
        let after_key = after_key.map(|colon| colon + 1);
        let mut value = skip_blanks(after_key.unwrap_or(content));
        while matches!(text.get(value), Some(b'&' | b'!')) {
            value = skip_blanks((value..span.end).find(|&at| ends_token(at)).unwrap_or(span.end));
        }
        Self { span, content, after_key, value }
    }

    pub fn value_starts_with(&self, text: &[u8], bytes: &[u8]) -> bool {
        self.value < self.span.end && bytes.contains(&text[self.value])
    }

    pub fn column(&self) -> usize {
        self.content - self.span.start
    }
}

/// Returns each line that is not blank, and whether it lies inside a block scalar.
pub fn classified_lines(text: &[u8]) -> impl Iterator<Item = (Line, bool)> {
    let mut scalar_parent: Option<usize> = None;
    lines(text).filter_map(move |span| {
        let indent = text[span.start..span.end].iter().position(|b| !b.is_ascii_whitespace())?;
        let line = Line::new(text, span);
        let is_inside = scalar_parent.is_some_and(|parent| indent > parent);
        if !is_inside {
            let parent = if line.after_key.is_some() { line.column() } else { indent };
            scalar_parent = line.value_starts_with(text, b"|>").then_some(parent);
        }
        Some((line, is_inside))
    })
}

/// Rewrites what Kubernetes accepts and the parser does not: quoted text and flow collections that go on
/// without enough indentation, and a comment that touches them. Returns the lines whose value never closes.
pub fn normalize(text: &mut [u8]) -> Vec<Span> {
    const MOST_UNCLOSED: usize = 16;
    let is_candidate = |line: &Line| line.value_starts_with(text, b"\"'[{");
    let candidates: Vec<_> =
        classified_lines(text).filter(|(line, inside)| !inside && is_candidate(line)).collect();
    let mut unclosed = Vec::new();
    let mut done = 0;
    for (line, _) in candidates {
        if line.span.start < done || unclosed.len() == MOST_UNCLOSED {
            continue;
        }
        let mut comments = Vec::new();
        let closed = scan_to_closing(text, line.value, &mut comments).filter(|&end| {
            let next = text[end..].iter().find(|b| !matches!(b, b' ' | b'\t'));
            end <= line.span.end || next.is_none_or(|next| b"\n\r#".contains(next))
        });
        let Some(end) = closed else {
            unclosed.push(line.span);
            continue;
        };
        // Lines of JSON stay apart, so that a mistake costs only one of them.
        let is_json = text.trim_ascii_start().starts_with(b"{") || text.trim_ascii_start().starts_with(b"[");
        if !is_json {
            for comment in comments {
                mask(text, comment, b' ');
            }
            for b in text[line.value..end].iter_mut().filter(|b| matches!(b, b'\n' | b'\r')) {
                *b = b' ';
            }
            done = end;
        }
        if text.get(end) == Some(&b'#') {
            let comment = lines(&text[end..]).next().unwrap_or_default();
            mask(text, comment.shifted(end), b' ');
        }
    }
    unclosed
}

/// Returns each line of `text`, without its line break.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Span> {
    let mut start = 0;
    memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]).map(move |end| {
        let line = Span::new(start, end);
        start = end + 1;
        line
    })
}

/// Fills `span` with `byte`, keeping its line breaks.
pub fn mask(text: &mut [u8], span: Span, byte: u8) {
    for b in text[span.start..span.end].iter_mut().filter(|b| !matches!(b, b'\n' | b'\r')) {
        *b = byte;
    }
}
