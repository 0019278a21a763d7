//! Rewrites a fix's edits so that they may be printed.

use super::pieces::SecretPieces;
use crate::ide::File;
use crate::text::{Span, TextEdit, overlapping};

impl File {
    /// Returns edits that have the same result and hold no secret. Returns `None` if the edits rewrite a secret of this
    /// file, or copy a secret from any of `files`.
    pub fn edits_without_secrets(&self, edits: &[TextEdit], files: &[&File]) -> Option<Vec<TextEdit>> {
        let mut parts: Vec<_> = edits.iter().flat_map(|edit| self.split_at_secrets(edit)).collect();
        parts.retain(|part| self.text()[part.span] != part.text);
        parts.sort_by_key(|part| part.span);
        let shows_secret = |part: &TextEdit| {
            !part.text.trim().is_empty()
                && (!self.secrets_in(part.span).is_empty()
                    || files.iter().any(|file| file.has_secret_in(&part.text)))
        };
        (!parts.iter().any(shows_secret)).then_some(parts)
    }

    /// Splits an edit around the hidden values that it only repeats, as an edit of whole lines does.
    fn split_at_secrets(&self, edit: &TextEdit) -> Vec<TextEdit> {
        let (mut parts, mut start, mut rest) = (Vec::new(), edit.span.start, &*edit.text);
        for &secret in
            overlapping(self.hidden(), edit.span).iter().filter(|secret| edit.span.covers(**secret))
        {
            if let Some((before, after)) = rest.split_once(&self.text()[secret]) {
                parts.push(TextEdit::replace(Span::new(start, secret.start), before));
                (start, rest) = (secret.end, after);
            }
        }
        parts.push(TextEdit::replace(Span::new(start, edit.span.end), rest));
        parts
    }

    fn has_secret_in(&self, text: &str) -> bool {
        let pieces = || {
            let (own, imported) =
                (self.secrets().iter().map(|span| &self.text()[*span]), self.imported_secrets());
            SecretPieces::of(own.chain(imported.iter().map(String::as_str)))
        };
        self.secret_pieces.get_or_init(pieces).appear_in(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    fn secret(value: &str) -> File {
        Fixture::named("a.yaml", &format!("apiVersion: v1\nkind: Secret\nstringData: {{k: '{value}'}}\n"))
            .file()
    }

    #[test]
    fn an_edit_that_rewrites_or_copies_a_secret_is_not_given() {
        let (file, other) = (secret("CANARY"), secret("SPARROW"));
        let value = Span::of("CANARY").shifted(file.text().find("CANARY").unwrap());
        for (edit, is_given) in [
            (TextEdit::replace(value, "canary"), false),
            (TextEdit::insert(0, "a: \"CANARY\"\n"), false),
            (TextEdit::insert(0, "a: SPARROW\n"), false),
            (TextEdit::insert(0, "a: b\n"), true),
            (TextEdit::delete(value), true),
        ] {
            let given = file.edits_without_secrets(std::slice::from_ref(&edit), &[&file, &other]);
            assert_eq!(given, is_given.then(|| vec![edit]));
        }
    }
}
