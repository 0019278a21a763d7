//! Looks up versions for an editor on a worker, so that no keystroke waits for a lock file.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Ecosystem, PinnedVersions, Versions};
use crate::source::{Dependency, Sources, Worker, lock};

/// Versions are looked up for a folder, and for the ecosystem of a program in that folder.
type LookupKey = (PathBuf, Option<Ecosystem>);

pub struct Lookups {
    versions: Versions,
    sources: Sources,
    worker: Arc<Worker>,
    by_key: Mutex<HashMap<LookupKey, VersionLookup>>,
}

#[derive(Default)]
struct VersionLookup {
    /// The pins are `None` while a file waits for them.
    pins: Option<PinnedVersions>,
    /// The pins were read through these sources. This is `None` while the worker is looking them up.
    read: Option<Sources>,
}

impl Lookups {
    pub fn new(sources: Sources, worker: Worker) -> Arc<Self> {
        Arc::new(Self {
            versions: Versions::default(),
            sources,
            worker: Arc::new(worker),
            by_key: Mutex::default(),
        })
    }

    /// Returns the versions, or `None` until they are known for the files as they are now. Once they are known,
    /// `sources` goes stale and a notice follows.
    pub fn get(
        self: &Arc<Self>,
        sources: &Sources,
        folder: &Path,
        program: Option<Ecosystem>,
    ) -> Option<PinnedVersions> {
        if !self.sources.is_watching() || !folder.is_absolute() {
            return Some(self.versions.find(sources, folder, program));
        }
        sources.depend_on(Dependency::Versions(folder.to_owned()));
        let key = (folder.to_owned(), program);
        let mut all = lock(&self.by_key);
        let is_queued = all.get(&key).is_some_and(|lookup| lookup.read.is_none());
        let lookup = all.entry(key.clone()).or_default();
        if lookup.read.as_ref().is_some_and(|read| !read.is_stale()) {
            return lookup.pins.clone();
        }
        *lookup = VersionLookup::default();
        drop(all);
        if !is_queued {
            self.submit(key);
        }
        None
    }

    /// Looks up the versions again wherever a file has changed. A document that uses them goes stale only if they turn
    /// out to differ.
    pub fn refresh(self: &Arc<Self>) {
        let mut outdated = Vec::new();
        for (key, lookup) in lock(&self.by_key).iter_mut() {
            if lookup.read.take_if(|read| read.is_stale()).is_some() {
                outdated.push(key.clone());
            }
        }
        for key in outdated {
            self.submit(key);
        }
    }

    pub fn wait(&self) {
        self.worker.wait_until_idle();
    }

    fn submit(self: &Arc<Self>, key: LookupKey) {
        let this = self.clone();
        self.worker.submit(Dependency::Versions(key.0.clone()), move || this.look_up(key));
    }

    /// Looks up the versions for `key`, and returns whether they have changed.
    fn look_up(&self, key: LookupKey) -> bool {
        loop {
            let read = self.sources.start_another();
            // After a panic the files count as unreadable. Otherwise the documents here would wait for ever.
            let find = AssertUnwindSafe(|| self.versions.find(&read, &key.0, key.1));
            let pins = Some(catch_unwind(find).unwrap_or_default());
            let mut all = lock(&self.by_key);
            if !read.is_stale() {
                let before = all.insert(key, VersionLookup { pins: pins.clone(), read: Some(read) });
                return before.is_none_or(|before| before.pins != pins);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::analysis::Package;

    const FOLDER: &str = if cfg!(windows) { r"C:\no-such-project" } else { "/no-such-project" };

    fn lookups() -> Arc<Lookups> {
        let sources = Sources::watching();
        let lookups = Lookups::new(sources.clone(), Worker::threaded(sources, drop));
        write(&lookups, "package.json", r#"{"dependencies": {"@pulumi/kubernetes": "^4"}}"#);
        lock_at(&lookups, "4.17.1");
        lookups
    }

    fn write(lookups: &Lookups, name: &str, text: &str) {
        lookups.sources.edit_buffer(&Path::new(FOLDER).join(name), text.into());
    }

    fn lock_at(lookups: &Lookups, version: &str) {
        let lock = serde_json::json!({"packages": {"node_modules/@pulumi/kubernetes": {"version": version}}});
        write(lookups, "package-lock.json", &lock.to_string());
    }

    /// Keeps the worker busy until the result is dropped.
    fn hold(lookups: &Lookups) -> mpsc::Sender<()> {
        let (hold, released) = mpsc::channel();
        lookups.worker.submit(Dependency::Index, move || released.recv().is_ok());
        hold
    }

    fn ask(lookups: &Arc<Lookups>) -> (Option<String>, Sources) {
        let asker = lookups.sources.start_another();
        let pins = lookups.get(&asker, Path::new(FOLDER), Some(Ecosystem::Node));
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
            lookups.wait();
            assert!(asker.is_stale());
            assert_eq!(ask(&lookups).0.as_deref(), Some(version));
        }
    }

    #[test]
    fn a_change_that_keeps_the_versions_disturbs_nobody() {
        let lookups = lookups();
        ask(&lookups);
        lookups.wait();
        let (_, asker) = ask(&lookups);
        for (version, is_stale) in [("4.17.1", false), ("4.30.0", true)] {
            lock_at(&lookups, version);
            lookups.refresh();
            lookups.wait();
            assert_eq!(asker.is_stale(), is_stale);
        }
    }
}
