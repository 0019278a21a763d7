//! The fuzzer in `tests/fuzz` runs these functions. An ordinary build leaves them out.

use std::fs;
use std::path::{Component, Path};

use crate::analysis::Language;
use crate::ide::File;
use crate::ide::invariants::{
    assert_fixes_converge, assert_skipping_hides_nothing, exercise, exercise_reports,
};
use crate::ide::random_text::RandomText;
use crate::source::FileId;
use crate::text::decode;
use crate::workspace::Workspace;

/// This marker starts a line that names the next file.
const NEXT_FILE: &str = "\n>>> ";
const CURSOR: char = '‸';

/// Writes the files of `archive` into a new repository, and asks of each all that an editor and the command line can.
pub fn exercise_archive(archive: &[u8]) {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join(".git")).unwrap();
    let archive = format!("\n{}", decode(archive).text);
    let mut files = Vec::new();
    for (name, marked) in archive.split(NEXT_FILE).skip(1).filter_map(|file| file.split_once('\n')) {
        let (path, text) = (root.path().join(name), marked.replace(CURSOR, ""));
        let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let write = || fs::create_dir_all(path.parent()?).and_then(|()| fs::write(&path, &text)).ok();
        if is_inside && !path.exists() && write().is_some() {
            files.push((path, marked.find(CURSOR).unwrap_or(text.len()), text));
        }
    }
    let workspace = Workspace::for_one_run();
    for (path, cursor, text) in files {
        let Some(language) = Language::of_path(&path) else { continue };
        let file =
            File::new(text, workspace.context(workspace.sources(), &FileId::new(&path), language), None);
        exercise(&file, cursor);
        assert_fixes_converge(&file);
        exercise_reports(&file);
        assert_skipping_hides_nothing(&file);
    }
}

/// Exercises the file of random tokens that `choices` stand for.
pub fn exercise_tokens(choices: &[u8]) {
    let RandomText { name, mut text, cursor } = RandomText::from_choices(choices);
    text.insert(cursor, CURSOR);
    let archive = format!(">>> {name}\n{text}");
    if std::env::var_os("IAC_LS_FUZZ_SHOW").is_some() {
        eprintln!("{archive}");
    }
    exercise_archive(archive.as_bytes());
}

#[test]
fn the_seeds_and_all_that_the_fuzzer_has_found_pass() {
    for folder in ["seeds", "found"] {
        let entries =
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz").join(folder)).unwrap();
        for path in entries.map(|entry| entry.unwrap().path()) {
            println!("{}", path.display());
            exercise_archive(&fs::read(path).unwrap());
        }
    }
    exercise_tokens(&[]);
}
