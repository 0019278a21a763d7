//! After any edit, a program has the diagnostics that a first reading gives it.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, TestRunner};

use crate::ide::{File, SyntaxErrors};
use crate::limits;
use crate::source::disk;
use crate::testing::{Fixture, seeded};
use crate::text::{Span, TextEdit, words};

/// Each program in `tests/fixtures/statements`, and the file that it takes values from.
const PROGRAMS: [(&str, &str); 5] = [
    ("index.ts", "settings.ts"),
    ("main.py", "settings.py"),
    ("main.go", "settings.go"),
    ("Program.cs", "Settings.cs"),
    ("App.java", "Settings.java"),
];

const TYPED: [&str; 16] =
    ["x", "1", " ", "\n", "\n\n", "    ", "\"", "{", "}", "} else {", "(", "&", "//", "#", "/*", "*/"];

fn open(name: &str, other: &str) -> File {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/statements");
    let [text, other_text] = [name, other].map(|name| disk::read_text(&folder.join(name)).unwrap());
    let file = Fixture::named(name, &text).was(&text).beside(name, &text).beside(other, &other_text).file();
    assert!(shown(&file).len() > 5, "{name}");
    file
}

/// Returns all that an editor is told about the file's diagnostics.
pub fn shown(file: &File) -> Vec<String> {
    let mut lines = Vec::new();
    for one in file.diagnostics(SyntaxErrors::Leave) {
        let related = file.related(&one);
        let origin = file.imported_place(&one);
        lines.push(format!(
            "{:?} {:?} {} {related:?} {origin:?}",
            one.span, one.severity, one.finding.message
        ));
    }
    lines
}

/// Returns the next version, and asserts that its diagnostics are those of a first reading.
fn edited(file: &File, edit: &TextEdit) -> File {
    let next = file.with_text(edit.applied_to(file.text()));
    let fresh = File::new(next.text(), next.context().clone(), next.base.clone());
    assert_eq!(shown(&next), shown(&fresh), "after {edit:?} in {}", next.text());
    let cursor = edit.span.start + edit.text.len();
    let typed = [&next, &fresh].map(|file| file.being_typed(cursor));
    for one in next.diagnostics(SyntaxErrors::Leave) {
        assert_eq!(typed[0].touches(one.span), typed[1].touches(one.span));
    }
    next
}

/// Edits that mostly leave a program valid, and change which statement depends on which.
#[derive(Clone, Debug)]
enum EditStep {
    Type(Index, &'static str),
    Erase(Index),
    /// Replaces a word with another word of the program.
    Word(Index, Index),
    /// Replaces a variable's name with the name of another variable.
    Name(Index, Index),
    CopyLine(Index),
    RemoveLine,
    /// Adds a statement that passes a name to a function, or sets the name.
    Change(Index, bool),
}

impl EditStep {
    fn any() -> impl Strategy<Value = Self> {
        let index = any::<Index>;
        prop_oneof![
            3 => (index(), select(&TYPED[..])).prop_map(|(at, text)| Self::Type(at, text)),
            2 => index().prop_map(Self::Erase),
            2 => (index(), index()).prop_map(|(old, new)| Self::Word(old, new)),
            4 => (index(), index()).prop_map(|(old, new)| Self::Name(old, new)),
            2 => index().prop_map(Self::CopyLine),
            1 => Just(Self::RemoveLine),
            2 => (index(), any::<bool>()).prop_map(|(name, is_set)| Self::Change(name, is_set)),
        ]
    }

    fn in_line(&self, text: &str, line: &Index) -> Option<TextEdit> {
        let span_of = |part: &str| Span::of(part).shifted(part.as_ptr().addr() - text.as_ptr().addr());
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let line = pick(line, &lines)?;
        let offset = |at: &Index| text.floor_char_boundary(span_of(line).start + at.index(line.len()));
        let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let above = |code: &str| TextEdit::insert(span_of(line).start, format!("{indent}{code}"));
        let names: Vec<_> = lines
            .iter()
            .filter_map(|line| words(line.split_once('=')?.0.split(['(', '"']).next()?).last())
            .collect();
        Some(match self {
            Self::Type(at, typed) => TextEdit::insert(offset(at), *typed),
            Self::Erase(at) => {
                TextEdit::delete(Span::new(offset(at), text.ceil_char_boundary(offset(at) + 1)))
            }
            Self::Word(old, new) => {
                let old = pick(old, &Vec::from_iter(words(line)))?;
                TextEdit::replace(span_of(old), pick(new, &Vec::from_iter(words(text)))?)
            }
            Self::Name(old, new) => {
                let old = pick(old, &Vec::from_iter(words(line).filter(|word| names.contains(word))))?;
                TextEdit::replace(span_of(old), pick(new, &names)?)
            }
            Self::CopyLine(other) => above(pick(other, &lines)?.trim_start()),
            Self::RemoveLine => TextEdit::delete(span_of(line)),
            Self::Change(name, true) => above(&format!("{} = other();\n", pick(name, &names)?)),
            Self::Change(name, false) => above(&format!("change({});\n", pick(name, &names)?)),
        })
    }
}

fn pick<'a>(index: &Index, all: &[&'a str]) -> Option<&'a str> {
    (!all.is_empty()).then(|| *index.get(all))
}

/// Makes a few edits in one line after another, and takes back each that breaks the program.
fn edit_at_random(config: &Config, first: &File) {
    let visits = prop::collection::vec((any::<Index>(), prop::collection::vec(EditStep::any(), 1..3)), 1..4);
    let result = TestRunner::new(config.clone()).run(&visits, |visits| {
        let mut file = first.with_text(first.text());
        for (line, steps) in &visits {
            for step in steps {
                let Some(edit) = step.in_line(file.text(), line) else { continue };
                let next = edited(&file, &edit);
                if next.error_count() > first.error_count() {
                    file = edited(&next, &TextEdit::between(next.text(), file.text()));
                    continue;
                }
                file = next;
            }
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("in {:?}: {failure}", first.context().file.path()));
}

pub fn edit_each_program_at_random(config: &Config) {
    for (name, other) in PROGRAMS {
        edit_at_random(config, &open(name, other));
    }
}

#[test]
fn random_edits_show_what_a_first_reading_shows() {
    edit_each_program_at_random(&seeded(60));
}

#[test]
fn an_edit_changes_the_findings_of_distant_statements() {
    // The first place of each text is replaced.
    let edits = [
        (0, "console.log(unused);", "wait = other();"),
        (0, "console.log(unused);", "abstract class Base {}"),
        (0, "console.log(unused);", "filled[\"pulumi.com/skipAwait\"] = \"off\";"),
        (0, "    const wait = \"condition=Complet\";\n", ""),
        (0, "!== \"Service\"", "!== \"Deployment\""),
        (0, "// The resources.", "// iac-ls: ignore-file[skip-await-value]"),
        (1, "\"Runing\"", "\"Running\""),
        (1, "print(unused)", "settings.BAD_WAIT = other()"),
        (1, "condition={name}", "{name}"),
        (2, "read(&other)", "read(other)"),
        (2, "\"Runing\"", "\"Running\""),
        (3, "using Pulumi.Kubernetes.Core.V1;\n", ""),
        (3, "count = 1;", "own = null;"),
        (4, "\"Runing\"", "\"Running\""),
        (4, "ctx.log().info(\"start\");", "var WAIT = \"condition=Ready\";"),
    ];
    for (program, old, new) in edits {
        let file = open(PROGRAMS[program].0, PROGRAMS[program].1);
        let span = Span::of(old).shifted(file.text().find(old).unwrap());
        let messages = |file: &File| {
            Vec::from_iter(
                file.diagnostics(SyntaxErrors::Leave).iter().map(|one| one.finding.message.clone()),
            )
        };
        assert_ne!(messages(&edited(&file, &TextEdit::replace(span, new))), messages(&file), "{new}");
    }
}

#[test]
fn a_keystroke_that_passes_a_limit() {
    let program = r#"import * as k8s from "@pulumi/kubernetes";
// Pod 1
new k8s.core.v1.Pod("p", { metadata: { annotations: { "pulumi.com/waitFor": "condition=Redy" } } });
"#;
    let padding = ".".repeat(limits::PROGRAM_TOKENS - 200);
    let text = format!("{program}// {padding}\n");
    let file = Fixture::named("a.ts", &text).file();
    assert_eq!(shown(&file).len(), 1);
    let at = text.find("Pod 1").unwrap();
    assert_eq!(shown(&edited(&file, &TextEdit::insert(at, "."))).len(), 1);
    assert!(
        shown(&edited(&file, &TextEdit::insert(at, &padding[..200])))
            .concat()
            .contains("words, signs and lines")
    );
}
