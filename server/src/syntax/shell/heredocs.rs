//! Finds heredocs without the grammar.

use std::collections::HashMap;
use std::sync::LazyLock;

use memchr::memmem;
use regex::Regex;

use crate::text::{Span, line_end, line_start};

const SHORT_BODY_BYTES: usize = 16 << 10;

static OPENING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"<<-?[ \t]*['"\\]?([\w-]+)"#).expect("the pattern is tested"));

/// `HeredocEnds` indexes the lines of a text that could end a heredoc.
pub struct HeredocEnds<'a> {
    text: &'a str,
    /// Each word maps to the ends of the lines on which it stands alone, in order.
    by_word: HashMap<&'a str, Vec<usize>>,
}

impl<'a> HeredocEnds<'a> {
    pub fn of(text: &'a str) -> Self {
        let (mut by_word, mut end) = (HashMap::<_, Vec<_>>::new(), 0);
        for line in text.split_inclusive('\n') {
            end += line.len();
            if !line.trim().contains(' ') {
                by_word.entry(line.trim()).or_default().push(end);
            }
        }
        Self { text, by_word }
    }

    /// Returns the offset after the last heredoc that `line` opens, or else after the line.
    pub fn after(&self, line: Span) -> usize {
        static WHOLE_OPENING: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?:^|[^<])<<-?[ \t]*['"\\]?([^\s'"<>;&|()]+)"#).expect("the pattern is tested")
        });
        let mut end = line.end;
        if self.text[line].trim_start().starts_with('#') {
            return end;
        }
        for opening in WHOLE_OPENING.captures_iter(&self.text[line]) {
            let ends = self.by_word.get(&opening[1]).map_or(&[][..], Vec::as_slice);
            // A shift such as `1 << n` has no end.
            end = ends.get(ends.partition_point(|&at| at <= end)).copied().unwrap_or(end);
        }
        end
    }
}

/// A `ShortenedScript` lacks the bodies of long heredocs, in which an installer may hold megabytes of manifests.
pub struct ShortenedScript {
    pub text: String,
    /// Each pair is where the text after a removed body starts: in `text`, and in the whole script.
    pieces: Vec<(usize, usize)>,
}

impl ShortenedScript {
    pub fn of(script: &str) -> Self {
        let (mut text, mut pieces, mut copied) = (String::new(), Vec::new(), 0);
        for body in long_bodies(script) {
            text.push_str(&script[copied..body.start]);
            pieces.push((text.len(), body.end));
            copied = body.end;
        }
        Self { text: text + &script[copied..], pieces }
    }

    pub fn in_script(&self, span: Span) -> Span {
        let [start, end] = [span.start, span.end].map(|offset| {
            let piece = self.pieces[..self.pieces.partition_point(|&(start, _)| start <= offset)].last();
            piece.map_or(offset, |&(start, start_in_script)| start_in_script + offset - start)
        });
        Span::new(start, end)
    }
}

/// Returns the body of each long heredoc, without its last line break.
fn long_bodies(script: &str) -> Vec<Span> {
    let (mut bodies, mut at) = (Vec::new(), 0);
    while script.len() - at > SHORT_BODY_BYTES
        && let Some(opening) = OPENING.captures_at(script, at)
    {
        let start = opening.get_match().start();
        let line = Span::new(line_start(script, start), line_end(script, start));
        let before = &script[line.start..start];
        at = line.end;
        // The `<<` may be in a comment, a string or a here-string, or its command may go on in the next line.
        let is_quoted = ['"', '\''].iter().any(|&quote| before.matches(quote).count() % 2 == 1);
        if is_quoted || before.contains('#') || before.ends_with('<') || script[line].ends_with('\\') {
            continue;
        }
        let is_alone =
            |&end: &usize| script[line_start(script, end)..line_end(script, end)].trim() == &opening[1];
        let mut ends = memmem::find_iter(&script.as_bytes()[at..], &opening[1]).map(|end| line.end + end);
        // A shift such as `1 << n` has no end. What follows it stays whole.
        let Some(end) = ends.find(is_alone) else { break };
        let first_line = line.end + if script[line.end..].starts_with("\r\n") { 2 } else { 1 };
        at = line_start(script, end);
        if at - first_line > SHORT_BODY_BYTES {
            bodies.push(Span::new(first_line, at - 1));
        }
    }
    bodies
}
