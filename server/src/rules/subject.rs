use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use super::Fix;
use crate::analysis::{Context, Package, Pin, Proposal};
use crate::catalog::KindModel;
use crate::model::{Edit, Entry, Kind, Node, Resource, Str, annotation_path};
use crate::runtime::annotation::Key;
use crate::runtime::releases;
use crate::runtime::skip_await::READY_AT_ONCE;
use crate::runtime::version::{Version, VersionRange};
use crate::runtime::wait_for::{self, Dialect, WaitFor};
use crate::runtime::waits::{AwaitSettings, Setting, Until, Waits};

/// A resource in its context, with what several rules need worked out once.
pub struct Subject<'a> {
    pub resource: &'a Resource,
    pub context: Cow<'a, Context>,
    committed: Option<&'a Resource>,
    kind: OnceCell<Option<Arc<KindModel>>>,
    waits: Waits<'a>,
    wait_fors: Vec<WaitForValue<'a>>,
}

pub struct WaitForValue<'a> {
    pub node: &'a Node,
    pub text: &'a Str,
    pub parsed: WaitFor,
}

impl<'a> Subject<'a> {
    pub fn new(resource: &'a Resource, context: &'a Context) -> Self {
        let context = with_own_version(resource, context);
        let settings = resource.await_settings(context.has(Proposal::SkipAwaitModes));
        let waits = Waits::resolve(&settings, context.provider());
        let mut subject =
            Self { resource, context, committed: None, kind: OnceCell::new(), waits, wait_fors: Vec::new() };
        if !subject.skips_readiness() && !subject.is_too_new(Key::WaitFor) {
            let values = resource
                .annotation_values(Key::WaitFor)
                .filter(|(_, text)| !text.is_empty() && wait_for::is_within_limits(text));
            subject.wait_fors = values
                .map(|(node, text)| WaitForValue {
                    node,
                    text,
                    parsed: WaitFor::read(text, &subject.dialects()),
                })
                .collect();
        }
        subject
    }

    pub fn edited_from(self, committed: Option<&'a Resource>) -> Self {
        Self { committed, ..self }
    }

    /// The same resource before the current edit.
    pub fn committed(&self) -> Option<Subject<'_>> {
        self.committed.map(|resource| Subject::new(resource, &self.context))
    }

    pub fn waits(&self) -> &Waits<'a> {
        &self.waits
    }

    /// Asking may start a search of the workspace, so rules ask only when they have an expression to check.
    pub fn kind(&self) -> Option<&KindModel> {
        let find =
            || KindModel::of(self.resource.gvk()?, self.resource.is_managed(), self.context.user_schemas());
        self.kind.get_or_init(find).as_deref()
    }

    pub fn has_user_schema(&self) -> bool {
        let schemas = self.context.user_schemas();
        self.resource.gvk().zip(schemas).is_some_and(|(gvk, schemas)| schemas.find(gvk).is_some())
    }

    /// The step to a field, as the provider in use understands it.
    pub fn member(&self, name: &str) -> String {
        self.dialects().last().map_or(Dialect::Balanced, |dialect| *dialect).member(name)
    }

    pub fn dialects(&self) -> Vec<Dialect> {
        Dialect::all_in(self.context.provider())
    }

    /// The `waitFor` values that the provider will parse.
    pub fn wait_fors(&self) -> &[WaitForValue<'a>] {
        &self.wait_fors
    }

    pub fn skips_readiness(&self) -> bool {
        self.waits().create.until == Until::Skipped
    }

    /// Whether every provider that may be in use ignores `key` on this kind.
    pub fn is_too_new(&self, key: Key) -> bool {
        let has_built_in_wait = self.resource.gvk().is_some_and(|gvk| gvk.has_built_in_wait());
        let since = if key == Key::WaitFor && has_built_in_wait {
            Some(releases::WAIT_FOR_WINS)
        } else {
            key.since()
        };
        since.is_some_and(|since| self.context.provider().all_before(since))
    }

    /// Whether `key` means nothing on this kind.
    pub fn is_wrong_kind_for(&self, key: Key) -> bool {
        match key {
            Key::ReplaceUnready => self.resource.gvk().is_some_and(|gvk| !gvk.is_job()),
            Key::UpjetTimeout(_) => self.resource.is_never_upjet(),
            _ => false,
        }
    }

    /// Its waits, if `skipAwait` had this value and `waitFor` were not set.
    pub fn waits_with_skip_await(&self, value: &'a str) -> Waits<'a> {
        let settings = self.resource.await_settings(self.context.has(Proposal::SkipAwaitModes));
        let settings = AwaitSettings { skip_await: Setting::Is(value), wait_for: Setting::Unset, ..settings };
        Waits::resolve(&settings, self.context.provider())
    }

    pub fn put(&self, key: Key, value: &str) -> Option<Edit> {
        Edit::put(&self.resource.body, &annotation_path(key), value)
    }

    pub fn removal(&self, entry: &Entry) -> Option<Fix> {
        Some(Fix::new(format!("Remove `{}`", &*entry.key), [Edit::remove(&self.resource.body, entry)?]))
    }

    /// The annotation that skips the wait for readiness and keeps the one on delete, if this provider has one.
    pub fn readiness_skip(&self) -> Option<(Key, &'static str)> {
        match self.context.has(Proposal::SkipAwaitModes) {
            true => Some((Key::SkipAwait, "ready")),
            false => self
                .context
                .provider()
                .all_from(releases::WAIT_FOR_WINS)
                .then_some((Key::WaitFor, READY_AT_ONCE)),
        }
    }

    /// Turns a `skipAwait` entry into [`Self::readiness_skip`].
    pub fn skip_readiness_only(&self, skip_await: &Entry) -> Option<Fix> {
        let (key, value) = self.readiness_skip()?;
        let mut edits = vec![Edit::set(&skip_await.value, value)];
        if key != Key::SkipAwait {
            // A constant that spells the key or the value may have other uses.
            let is_written_here =
                [skip_await.key.span, skip_await.value.span].iter().all(|span| skip_await.span.covers(*span));
            skip_await
                .value
                .as_str()
                .filter(|_| is_written_here && self.resource.body.all_at(&annotation_path(key)).is_empty())?;
            edits.push(Edit::rename(skip_await, key.name()));
        }
        Some(Fix::new("Skip the readiness wait only", edits))
    }
}

/// A resource's `version` option chooses its provider.
fn with_own_version<'a>(resource: &Resource, context: &'a Context) -> Cow<'a, Context> {
    let package = match &resource.kind {
        Kind::Provider { package, .. } => Package::named(package),
        _ => Some(Package::PulumiKubernetes),
    };
    let mut context = Cow::Borrowed(context);
    if let (Some(package), Some(option)) = (package, resource.option("version").node()) {
        // A computed version may be any.
        let range = option.text().and_then(Version::parse).map_or(VersionRange::ANY, VersionRange::exactly);
        let pin = Pin {
            range,
            written: option.text().unwrap_or("?").to_owned(),
            source: "the `version` option".to_owned(),
        };
        context.to_mut().versions.insert(package, pin);
    }
    context
}
