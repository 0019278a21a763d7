//! Looks up versions through a worker, so that no keystroke waits for a lock file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Ecosystem, PinnedVersions, Versions};
use crate::source::{BackgroundMemo, Dependency, SlowQuery, Sources};

pub type Lookups = BackgroundMemo<Versions>;

impl SlowQuery for Versions {
    /// Versions are looked up for a folder, and for the ecosystem of a program in that folder.
    type Key = (PathBuf, Option<Ecosystem>);
    type Answer = PinnedVersions;

    fn answer(&self, sources: &Sources, (folder, program): &Self::Key) -> PinnedVersions {
        self.find(sources, folder, *program)
    }

    fn dependency((folder, _): &Self::Key) -> Dependency {
        Dependency::Versions(folder.clone())
    }
}

impl Lookups {
    /// Returns the versions, or `None` until they are known. A relative folder names no file that could be slow to read.
    pub fn versions(
        self: &Arc<Self>,
        sources: &Sources,
        folder: &Path,
        program: Option<Ecosystem>,
    ) -> Option<PinnedVersions> {
        let key = (folder.to_owned(), program);
        if folder.is_absolute() { self.get(sources, key) } else { Some(self.query.answer(sources, &key)) }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::analysis::Package;
    use crate::source::Worker;

    const FOLDER: &str = if cfg!(windows) { r"C:\no-such-project" } else { "/no-such-project" };

    struct Fixture {
        memo: Arc<Lookups>,
        sources: Sources,
        worker: Arc<Worker>,
    }

    fn lookups() -> Fixture {
        let sources = Sources::watching();
        let worker = Arc::new(Worker::threaded(sources.clone(), drop));
        let lookups = Fixture {
            memo: Lookups::new(Versions::default(), sources.clone(), worker.clone()),
            sources,
            worker,
        };
        write(&lookups, "package.json", r#"{"dependencies": {"@pulumi/kubernetes": "^4"}}"#);
        lock_at(&lookups, "4.17.1");
        lookups
    }

    fn write(lookups: &Fixture, name: &str, text: &str) {
        lookups.sources.edit_buffer(&Path::new(FOLDER).join(name), text.into());
    }

    fn lock_at(lookups: &Fixture, version: &str) {
        let lock = serde_json::json!({"packages": {"node_modules/@pulumi/kubernetes": {"version": version}}});
        write(lookups, "package-lock.json", &lock.to_string());
    }

    /// Keeps the worker busy until the result is dropped.
    fn hold(lookups: &Fixture) -> mpsc::Sender<()> {
        let (hold, released) = mpsc::channel();
        lookups.worker.submit(Dependency::Index, move || released.recv().is_ok());
        hold
    }

    fn ask(lookups: &Fixture) -> (Option<String>, Sources) {
        let asker = lookups.sources.start_another();
        let pins = lookups.memo.versions(&asker, Path::new(FOLDER), Some(Ecosystem::Node));
        (pins.map(|pins| pins[&Package::PulumiKubernetes].written.clone()), asker)
    }

    #[test]
    fn only_the_worker_reads_and_nobody_is_given_an_outdated_version() {
        let lookups = lookups();
        for (range, version) in [("^4", "4.17.1"), ("^4", "4.30.0"), ("^4.1", "4.30.0")] {
            let held = hold(&lookups);
            write(
                &lookups,
                "package.json",
                &format!(r#"{{"dependencies": {{"@pulumi/kubernetes": "{range}"}}}}"#),
            );
            lock_at(&lookups, version);
            let (early, asker) = ask(&lookups);
            assert_eq!((early, asker.is_stale()), (None, false));
            drop(held);
            lookups.memo.wait();
            assert!(asker.is_stale());
            assert_eq!(ask(&lookups).0.as_deref(), Some(version));
        }
    }

    #[test]
    fn a_change_that_keeps_the_versions_disturbs_nobody() {
        let lookups = lookups();
        ask(&lookups);
        lookups.memo.wait();
        let (_, asker) = ask(&lookups);
        for (version, is_stale) in [("4.17.1", false), ("4.30.0", true)] {
            lock_at(&lookups, version);
            lookups.memo.refresh();
            lookups.memo.wait();
            assert_eq!(asker.is_stale(), is_stale);
        }
    }
}
