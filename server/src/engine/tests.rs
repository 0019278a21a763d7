use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Engine, Input, RunControl};
use crate::source::FileId;
use crate::workspace::Workspace;

const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n";

/// Returns a folder with a kustomization of many manifests, and an input for each manifest.
fn tree(count: usize) -> (tempfile::TempDir, Vec<Input>) {
    let folder = tempfile::tempdir().unwrap();
    let names: Vec<_> = (0..count).map(|index| format!("{index}.yaml")).collect();
    std::fs::write(folder.path().join("kustomization.yaml"), format!("resources: {names:?}")).unwrap();
    let input = |name: &String| {
        std::fs::write(folder.path().join(name), SERVICE).unwrap();
        Input::unnamed(&FileId::new(&folder.path().join(name))).unwrap()
    };
    let inputs = names.iter().map(input).collect();
    (folder, inputs)
}

#[test]
fn a_cancelled_run_stops_before_its_next_file() {
    let (_folder, inputs) = tree(2000);
    let (run, seen) = (RunControl::default(), AtomicUsize::new(0));
    let checked = Engine::new(&Workspace::for_one_run()).check(&inputs, &run, |_, _, _| {
        run.cancel();
        Ok(seen.fetch_add(1, Ordering::Relaxed))
    });
    assert!(checked.is_err());
    assert!(seen.into_inner() <= std::thread::available_parallelism().unwrap().get());
}

#[test]
fn deployments_are_judged_again_only_after_an_edit_of_their_facts() {
    let (_folder, inputs) = tree(2);
    let workspace = Workspace::for_an_editor(drop);
    let engine = Engine::new(&workspace);
    let after_edit = |text: String| {
        workspace.sources().edit_buffer(inputs[1].file.path(), Arc::from(text));
        engine.project(&inputs[..1], &RunControl::default()).unwrap()
    };
    let first = after_edit(SERVICE.to_owned());
    let moved = after_edit(format!("# A comment.\n{SERVICE}"));
    assert!(std::ptr::eq(first.deployments(), moved.deployments()));
    let place = moved.deployments()[0].objects[1].place();
    assert_eq!(moved.locate(&place).span, first.locate(&place).span.shifted("# A comment.\n".len()));

    let renamed = after_edit(SERVICE.replace("web", "api"));
    assert_eq!(renamed.deployments()[0].objects[1].facts.name.known(), Some("api"));
}
