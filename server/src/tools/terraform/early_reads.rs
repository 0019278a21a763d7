//! Finds the resource that creates the secret which an `ephemeral` block reads during the first plan.

use std::collections::HashSet;

use super::expressions::{comes_after, dependencies, is_managed, through_locals};
use super::plan_values::{has_known_arguments, spelling};
use super::project::ModuleGraph;
use super::whole_module::{FileBlock, WholeModule};
use crate::syntax::hcl::{Term, TermKind};

/// A store has a resource that writes a secret, and an ephemeral form of the same type that reads it.
pub struct SecretStore {
    type_name: &'static str,
    /// This argument of the reader names the secret.
    pub key: &'static str,
    /// A secret's versions live in a resource of this type, which this argument names.
    container: Option<(&'static str, &'static str)>,
    /// The reader and the writer must agree on these arguments too.
    scope: &'static [&'static str],
    /// The reader waits for the writer if this argument is set to this computed attribute of the writer. That pins no
    /// version, so the reader still follows a secret that is rotated by other means.
    pub deferral: Option<(&'static str, &'static str)>,
}

static STORES: [SecretStore; 5] = [
    SecretStore {
        type_name: "aws_secretsmanager_secret_version",
        key: "secret_id",
        container: Some(("aws_secretsmanager_secret", "name")),
        scope: &["region"],
        deferral: Some(("secret_id", "arn")),
    },
    SecretStore {
        type_name: "aws_ssm_parameter",
        key: "arn",
        container: None,
        scope: &["region"],
        deferral: Some(("arn", "arn")),
    },
    SecretStore {
        type_name: "azurerm_key_vault_secret",
        key: "name",
        container: None,
        scope: &["key_vault_id"],
        deferral: None,
    },
    SecretStore {
        type_name: "google_secret_manager_secret_version",
        key: "secret",
        container: Some(("google_secret_manager_secret", "secret_id")),
        scope: &["project"],
        deferral: None,
    },
    SecretStore {
        type_name: "vault_kv_secret_v2",
        key: "name",
        container: None,
        scope: &["mount", "namespace"],
        deferral: Some(("mount_id", "id")),
    },
];

pub struct EarlyRead<'a> {
    pub store: &'static SecretStore,
    pub writer: FileBlock<'a>,
    /// The reader depends on some managed resource, by a reference or by `depends_on`.
    pub has_dependency: bool,
}

pub fn find<'a>(
    reader: FileBlock<'a>,
    module: &'a WholeModule,
    project: &ModuleGraph,
) -> Option<EarlyRead<'a>> {
    let store = STORES.iter().find(|store| store.type_name == reader.block.label(0))?;
    let writers = module.blocks_with("resource", store.type_name);
    let mut writers = writers.filter(|writer| writer.block.label(0) == store.type_name).peekable();
    if writers.peek().is_none() || !has_known_arguments(reader, module, project) {
        return None;
    }
    let search = WriterSearch {
        store,
        reader,
        module,
        project,
        earlier: dependencies(module, &reader.block.body).collect(),
    };
    let writer = writers.find(|writer| search.creates_the_secret(*writer) == Some(true))?;
    Some(EarlyRead {
        store,
        writer,
        has_dependency: search.earlier.iter().any(|address| is_managed(address)),
    })
}

struct WriterSearch<'a> {
    store: &'static SecretStore,
    reader: FileBlock<'a>,
    module: &'a WholeModule,
    project: &'a ModuleGraph,
    /// These are the addresses that the reader depends on.
    earlier: HashSet<String>,
}

impl<'a> WriterSearch<'a> {
    fn creates_the_secret(&self, writer: FileBlock<'a>) -> Option<bool> {
        let (creator, name_key) = match self.store.container {
            Some((type_name, key)) => (self.container_of(writer, type_name, key)?, key),
            None => (writer, "name"),
        };
        let (read, name) = (self.argument(self.reader, self.store.key)?, self.argument(creator, name_key)?);
        let has_name = match self.store.key {
            "arn" => read.split_once(":parameter")?.1.trim_start_matches('/') == name.trim_start_matches('/'),
            _ => read == name,
        };
        // Without a container, a writer may take over a secret that exists, unless the reader is meant to follow it.
        let is_new = self.store.container.is_some() || self.earlier.contains(&writer.block.address());
        Some(
            has_name
                && is_new
                && self.has_same_scope(creator)
                && [writer, creator].iter().all(|found| self.is_certainly_created(*found))
                && !comes_after(self.module, writer, self.reader),
        )
    }

    fn argument(&self, found: FileBlock, key: &str) -> Option<String> {
        spelling(found.block.body.field(key)?, found, self.module, self.project)
    }

    /// Returns the container that a writer refers to, or else the one that has the name which the writer gives.
    fn container_of(&self, writer: FileBlock<'a>, type_name: &'a str, key: &str) -> Option<FileBlock<'a>> {
        let argument = through_locals(self.module, writer, writer.block.body.field(self.store.key)?).1;
        if let TermKind::Reference(path) = &argument.kind
            && let [root, name, _] = &path[..]
            && root.text == type_name
        {
            return self.module.block("resource", &[type_name, &name.text]);
        }
        let name = self.argument(writer, self.store.key)?;
        let mut containers = self.module.blocks_with("resource", type_name);
        containers
            .find(|one| one.block.label(0) == type_name && self.argument(*one, key).as_ref() == Some(&name))
    }

    fn has_same_scope(&self, creator: FileBlock<'a>) -> bool {
        let provider =
            |found: FileBlock<'a>| found.block.body.field("provider").map(|term| found.text_of(term));
        let agrees = |key: &&str| match self.argument(self.reader, key) {
            Some(value) => self.argument(creator, key) == Some(value),
            None => creator.block.body.field(key).is_none(),
        };
        provider(self.reader) == provider(creator) && self.store.scope.iter().all(agrees)
    }

    fn is_certainly_created(&self, FileBlock { block, .. }: FileBlock) -> bool {
        let imports = |module: &WholeModule| {
            module
                .blocks_with("import", "import")
                .any(|found| found.text_of(&found.block.body).contains(&block.address()))
        };
        let above = self.project.with_all_callers(&self.module.folder);
        block.is_fully_read()
            && !block.is_repeated()
            && !block.body.field("overwrite").is_some_and(may_be_true)
            && !imports(self.module)
            && !above.iter().flat_map(|folder| self.project.callers(folder)).any(|caller| imports(&caller))
    }
}

fn may_be_true(flag: &Term) -> bool {
    !matches!(flag.kind, TermKind::Bool(false) | TermKind::Null)
}
