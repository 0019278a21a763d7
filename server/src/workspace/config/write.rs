//! Turns a proposal on in `iac-ls.toml`, and leaves the rest of the file as it is.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::Spanned;

use crate::analysis::Proposal;
use crate::source::rewrite::{self, Rewrite};
use crate::text::{TextEdit, decode, line_ending};

/// Makes the file at `path` list all of `wanted`, and creates it if it is missing.
pub fn add_proposals(path: &Path, wanted: &[Proposal]) -> Result<()> {
    if !path.exists() {
        return Ok(File::create_new(path)?.write_all(with_proposals("", wanted)?.as_bytes())?);
    }
    let before = std::fs::read(path)?;
    let decoded = decode(&before);

    let text = decoded.whole()?;
    let after = decoded.encoding.rewrite(&before, &text, &with_proposals(&text, wanted)?)?;
    rewrite::replace_file(&Rewrite { path, before: &before, after: &after })
}

fn with_proposals(text: &str, wanted: &[Proposal]) -> Result<String> {
    #[derive(Deserialize)]
    struct ListedProposals {
        proposals: Option<Spanned<Vec<Spanned<String>>>>,
    }
    let listed =
        toml::from_str::<ListedProposals>(text).ok().context("mend the error in it first")?.proposals;
    let present = listed.as_ref().map_or(&[][..], |listed| listed.get_ref());
    let missing =
        wanted.iter().filter(|proposal| !present.iter().any(|name| name.get_ref() == proposal.name()));
    let names: Vec<_> = missing.map(|proposal| format!("\"{}\"", proposal.name())).collect();
    let names = names.join(", ");
    let edit = match (&listed, present.last()) {
        _ if names.is_empty() => return Ok(text.to_owned()),
        (_, Some(last)) => TextEdit::insert(last.span().end, format!(", {names}")),
        (Some(empty), None) => TextEdit::insert(empty.span().start + 1, names),
        (None, None) => {
            // A `#:schema` directive must stay first.
            let start = if text.starts_with("#:") { text.find('\n').map_or(0, |end| end + 1) } else { 0 };
            TextEdit::insert(start, format!("proposals = [{names}]{}", line_ending(text, 0)))
        }
    };
    Ok(edit.applied_to(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_list_changes() {
        for (before, after) in [
            ("", "proposals = [NEW]\n"),
            ("# Why\r\n[rules]\r\n", "proposals = [NEW]\r\n# Why\r\n[rules]\r\n"),
            ("#:schema a.json\nexclude = []", "#:schema a.json\nproposals = [NEW]\nexclude = []"),
            ("proposals = [] # none", "proposals = [NEW] # none"),
            (
                "proposals = [\n  'skip-await-modes', # ours\n]",
                "proposals = [\n  'skip-await-modes', NEW, # ours\n]",
            ),
            ("proposals = ['upjet-timeouts']", "proposals = ['upjet-timeouts']"),
        ] {
            let changed = with_proposals(before, &[Proposal::UpjetTimeouts]).unwrap();
            assert_eq!(changed, after.replace("NEW", "\"upjet-timeouts\""));
        }
        assert!(with_proposals("proposals = [", &[Proposal::UpjetTimeouts]).is_err());
    }
}
