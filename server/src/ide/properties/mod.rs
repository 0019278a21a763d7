//! These properties must hold for any text. The tests are seeded and quick, and the fuzzer runs the same checks for
//! longer.

mod program_edits;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, TestRunner};

use self::program_edits::{edit_each_program_at_random, shown};
use super::File;
use super::invariants::{
    assert_fixes_converge, assert_skipping_hides_nothing, described, exercise, exercise_reports,
};
use super::random_text::RandomText;
use crate::analysis::Language;
use crate::source::disk;
use crate::testing::{Fixture, seeded};
use crate::text::{Span, TextEdit};

const FRAGMENTS: [&str; 44] = [
    "\"",
    "'",
    "`",
    "\\",
    "\n",
    "\r\n",
    "\r",
    "  ",
    "\t",
    ": ",
    ",",
    "- ",
    "#",
    "//",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "{{",
    "}}",
    "${",
    "=",
    "==",
    "!",
    "?",
    "@",
    ".",
    "*",
    "&a ",
    "|",
    "---\n",
    "é",
    "😀",
    "\u{feff}",
    "\0",
    "\\u00",
    "null",
    "\"\"\"",
    "pulumi.com/skipAwait",
    "jsonpath={.status.",
    "condition=",
    " iac-ls: ignore[",
];

/// The name and text of every fixture and example.
fn corpus() -> Vec<(String, String)> {
    let folders = ["tests/fixtures/corpus", "tests/fixtures/editor", "examples"]
        .map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join(name));
    let entries =
        folders.iter().flat_map(|folder| disk::walker(folder).sort_by_file_name(Ord::cmp).build()).flatten();
    let readable = entries.filter(|entry| Language::of_path(entry.path()).is_some());
    let found: Vec<_> = readable
        .map(|entry| (entry.file_name().to_str().unwrap().to_owned(), disk::read_text(entry.path()).unwrap()))
        .collect();
    assert!(found.len() > 15);
    found
}

fn open(name: &str, text: &str) -> File {
    Fixture::named(name, "").file().with_text(text.to_owned())
}

/// An edit that fits any text.
#[derive(Clone, Debug)]
struct RandomEdit {
    start: Index,
    removed_bytes: usize,
    inserted: Inserted,
}

#[derive(Clone, Debug)]
enum Inserted {
    Fragment(&'static str),
    /// A piece of the text itself, by its start and its length.
    Copy(Index, usize),
}

impl RandomEdit {
    fn any() -> impl Strategy<Value = Self> {
        let inserted = prop_oneof![
            2 => Just(Inserted::Fragment("")),
            2 => select(&FRAGMENTS[..]).prop_map(Inserted::Fragment),
            1 => (any::<Index>(), 0..=60usize).prop_map(|(start, length)| Inserted::Copy(start, length)),
        ];
        let removed_bytes = prop_oneof![4 => 0..=2usize, 1 => 0..=30usize];
        (any::<Index>(), removed_bytes, inserted).prop_map(|(start, removed_bytes, inserted)| Self {
            start,
            removed_bytes,
            inserted,
        })
    }

    fn of(&self, text: &str) -> TextEdit {
        let span = |start: &Index, length: usize| {
            let start = text.floor_char_boundary(start.index(text.len() + 1));
            Span::new(start, text.floor_char_boundary(start + length))
        };
        let inserted = match &self.inserted {
            Inserted::Fragment(fragment) => fragment,
            Inserted::Copy(start, length) => &text[span(start, *length)],
        };
        TextEdit::replace(span(&self.start, self.removed_bytes), inserted)
    }
}

fn assert_edits_give_what_a_fresh_open_gives(name: &str, text: &str, edits: &[RandomEdit]) {
    let mut file = Fixture::named(name, text).was(text).file();
    for edit in edits {
        let edit = edit.of(file.text());
        file = file.with_text(edit.applied_to(file.text()));
        let fresh = File::new(file.text(), file.context().clone(), file.base.clone());
        assert_eq!(shown(&file), shown(&fresh), "{:?}", file.text());
        assert_eq!(described(&file), described(&fresh), "{:?}", file.text());
        exercise(&file, edit.span.start + edit.text.len());
    }
    assert_fixes_converge(&file);
    assert_skipping_hides_nothing(&open(name, file.text()));
}

/// A failure is shrunk to the fewest and smallest edits that show it.
fn edit_each_file_at_random(config: &Config) {
    for (name, text) in corpus() {
        let result =
            TestRunner::new(config.clone()).run(&prop::collection::vec(RandomEdit::any(), 1..8), |edits| {
                assert_edits_give_what_a_fresh_open_gives(&name, &text, &edits);
                Ok(())
            });
        result.unwrap_or_else(|failure| panic!("in {name}: {failure}"));
    }
}

fn read_random_tokens(config: &Config) {
    let result = TestRunner::new(config.clone()).run(&prop::collection::vec(any::<u8>(), 64), |choices| {
        let RandomText { name, text, cursor } = RandomText::from_choices(&choices);
        let file = open(name, &text);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            exercise(&file, cursor);
            exercise_reports(&file);
            assert_fixes_converge(&file);
        }));
        prop_assert!(outcome.is_ok(), "in {name}, at {cursor}: {text:?}");
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn random_tokens_are_read_in_every_grammar() {
    read_random_tokens(&seeded(2000));
}

#[test]
fn what_once_crashed_is_read_with_the_cursor_anywhere() {
    const WAIT: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  annotations:\n    pulumi.com/waitFor:";
    for (name, text) in [
        ("a.yaml", format!("{WAIT}\n      \"état\n")),
        ("a.yaml", format!("{WAIT} \n    `é")),
        ("a.yaml", format!("{WAIT} '{{{{é}}}}{{{{}}}}'")),
        ("a.yaml", format!("{WAIT} s\u{feff}")),
        ("a.yaml", format!("{WAIT} \n      \n      ]\u{feff}\u{2028}")),
        ("a.yaml", format!("{WAIT} '\u{3000}|\n\té'\n")),
        ("a.sh", "kubectl wait pod/a --for=condition=!".to_owned()),
        ("a.sh", "kubectl wait pod/a --for=condition=Ready\necho {\u{f0001},b} {1..\u{10ffff}}\n".to_owned()),
    ] {
        let file = open(name, &text);
        exercise_reports(&file);
        for cursor in (0..=text.len()).filter(|&cursor| text.is_char_boundary(cursor)) {
            exercise(&file, cursor);
        }
    }
}

#[test]
fn every_prefix_is_analysed_and_completed() {
    for (name, text) in corpus() {
        for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)) {
            exercise(&open(&name, &text[..end]), end);
        }
    }
}

#[test]
fn fixes_converge_and_skipping_hides_nothing() {
    for (name, text) in corpus() {
        assert_fixes_converge(&open(&name, &text));
        assert_skipping_hides_nothing(&open(&name, &text));
    }
}

#[test]
fn random_edits_give_what_a_fresh_open_gives() {
    edit_each_file_at_random(&seeded(25));
}

#[test]
#[ignore = "runs for IAC_LS_FUZZ_SECONDS"]
fn fuzz() {
    let end =
        Instant::now() + Duration::from_secs(std::env::var("IAC_LS_FUZZ_SECONDS").unwrap().parse().unwrap());
    while Instant::now() < end {
        let config = Config { cases: 25, failure_persistence: None, ..Config::default() };
        edit_each_file_at_random(&config);
        edit_each_program_at_random(&config);
        read_random_tokens(&Config { cases: 5000, ..config });
    }
}
