//! These tests cover what a project's other files do to a program's findings, and what that costs during editing.

use std::fs;

use super::followed::program;
use crate::analysis::{Context, Language};
use crate::ide::{File, SyntaxErrors};
use crate::source::{FileId, Sources};
use crate::testing::Fixture;

const NO_EFFECT: &str = "annotation-no-effect";
const RELEASE: &str = "import pulumi_kubernetes as k8s
VALUES = {'podAnnotations': {'pulumi.com/patchForce': 'true'}}
k8s.helm.v3.Release('r', values=VALUES)
";

#[test]
fn helm_values_that_another_file_imports_may_serve_something_else() {
    let beside = |other: &str| Fixture::named("lib/a.py", RELEASE).beside("lib/b.py", other).example_rules();
    for unrelated in ["VALUES = {}", "import a", "from c import (\n  VALUES,\n)\na = 1"] {
        assert_eq!(beside(unrelated), [NO_EFFECT], "{unrelated}");
    }
    for user in
        ["from a import VALUES", "import lib.a\nf(lib.a.VALUES)", "from lib import (\n  a,\n)\nf(a.VALUES)"]
    {
        assert_eq!(beside(user), [""; 0], "{user}");
    }
}

/// Each other file takes one finding away. They are deleted unseen, so a keystroke that read one again would show it.
#[test]
fn a_keystroke_reads_no_other_file() {
    let text = format!(
        "{RELEASE}WAIT = 'condition=Ready'
k8s.batch.v1.Job('a', metadata={{'annotations': {{'pulumi.com/waitFor': WAIT}}}})
k8s.batch.v1.Job('b', metadata={{'name': 'b', 'annotations': {{'pulumi.com/skipAwait': 'true'}}}}, opts=ResourceOptions(parent=p))
"
    );
    let others = [
        ("user.py", "from a import VALUES"),
        ("writer.py", "import a\na.WAIT = other()"),
        ("parent.py", "App('p', opts=ResourceOptions(retain_on_delete=True))"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("a.py");
    for (name, text) in [("a.py", &*text), ("Pulumi.yaml", "")].iter().chain(&others) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let open = |sources: &Sources| {
        let context = Context::new(FileId::new(&own), Language::Python, sources.start_another());
        File::new(&*text, context, None)
    };
    let count = |file: &File| file.diagnostics(SyntaxErrors::Leave).len();
    let sources = Sources::watching();
    sources.edit_buffer(&own, text.as_str().into());
    let mut file = open(&sources);
    assert_eq!(count(&file), 0);
    for (name, _) in others {
        fs::remove_file(folder.path().join(name)).unwrap();
    }
    for typed in ["#", "# a", "# ab"] {
        let edited = format!("{text}{typed}");
        sources.edit_buffer(&own, edited.as_str().into());
        file = file.with_text(edited);
        assert_eq!(count(&file), 0);
        assert!(!file.context().sources.is_stale());
    }
    sources.poll();
    assert!(file.context().sources.is_stale());
    assert_eq!(count(&open(&sources)), others.len());
}

#[test]
fn a_mistake_in_a_helper_names_its_uses() {
    let file =
        program("ts", "function up() { return WAIT⟨'jsonpath=.status'⟩; }\nJOB⟨up()⟩;\nJOB⟨up( )⟩;").file();
    let [mistake] = &file.diagnostics(SyntaxErrors::Leave)[..] else { panic!("one finding is expected") };
    let labels: Vec<_> =
        file.related(mistake).into_iter().map(|(place, label)| (&file.text()[place.span], label)).collect();
    assert_eq!(labels, [("up()", "The value is used here."), ("up( )", "The value is used here.")]);
}
