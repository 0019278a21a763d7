use crate::catalog::KindModel;
use crate::catalog::write_only::CATALOG;
use crate::model::{BUILT_IN_GROUPS, Gvk, ResourceType};

pub const HELM_RELEASE: &str = "helm.v3.Release";
/// These resources of pulumi-kubernetes only make other resources.
pub const COMPONENTS: [&str; 8] = [
    "helm.v3.Chart",
    "helm.v4.Chart",
    "kustomize.Directory",
    "kustomize.v2.Directory",
    "yaml.ConfigFile",
    "yaml.ConfigGroup",
    "yaml.v2.ConfigFile",
    "yaml.v2.ConfigGroup",
];

/// A token is a resource's type. Its package and modules are in lower case.
#[derive(Clone, Debug, Default)]
pub struct Token {
    package: String,
    modules: Vec<String>,
    name: String,
    /// Only the type of a custom kind has an API group.
    group: Option<String>,
}

#[derive(PartialEq, Eq)]
pub enum Meaning {
    Object(Gvk),
    CustomResource,
    /// The resource applies manifests.
    Manifests,
    Other,
}

impl Token {
    /// Returns the token of a resource whose type cannot be told.
    pub fn unidentified() -> Self {
        Self::default()
    }

    /// Makes a token from the path of a class in an SDK. Returns `None` if the class is not a resource.
    pub fn from_path(package: String, path: &[String]) -> Option<Self> {
        let (name, modules) = path.split_last()?;
        let is_resource = name.starts_with(char::is_uppercase)
            && !["Args", "ArgsDict", "Options", "Config"].iter().any(|end| name.ends_with(end));
        // A deep import may name the class's own file, and older Java packages are spelled `apps_v1`.
        let own_file = modules
            .last()
            .is_some_and(|last| modules.len() > 1 && last.replace('_', "").eq_ignore_ascii_case(name));
        let modules =
            modules[..modules.len() - usize::from(own_file)].iter().flat_map(|module| module.split('_'));
        let modules = modules.map(str::to_lowercase).filter(|module| !module.is_empty()).collect();
        (is_resource && package != "pulumi").then(|| Self {
            package,
            modules,
            name: name.clone(),
            group: None,
        })
    }

    /// Parses a type such as `kubernetes:apps/v1:Deployment`, `aws:rds:Instance` or `aws:rds/instance:Instance`.
    pub fn parse(token: &str) -> Option<Self> {
        let (package, rest) = token.split_once(':')?;
        let path = rest.split([':', '/']).map(|part| part.split('.').next().unwrap_or(part).to_owned());
        let group = rest
            .split_once('/')
            .map(|(group, _)| group)
            .filter(|group| group.contains('.') && *group != "helm.sh");
        let parsed = Self::from_path(package.to_owned(), &path.collect::<Vec<_>>())?;
        let is_custom = package == "kubernetes" && parsed.meaning() != Meaning::CustomResource;
        Some(Self { group: group.filter(|_| is_custom).map(str::to_owned), ..parsed })
    }

    /// Makes the token of a class that crd2pulumi generates.
    pub fn generated(group: String, version: &str, class: &str) -> Self {
        let (package, modules) = ("kubernetes".to_owned(), vec![version.to_lowercase()]);
        Self { package, modules, name: class.to_owned(), group: Some(group) }
    }

    pub fn is_patch(&self) -> bool {
        self.package == "kubernetes" && self.name.ends_with("Patch")
    }

    pub fn is_kubernetes(&self) -> bool {
        self.package == "kubernetes" && !self.is_provider()
    }

    pub fn is_identified(&self) -> bool {
        !self.name.is_empty()
    }

    pub fn is_provider(&self) -> bool {
        self.name == "Provider" && self.modules.is_empty()
    }

    pub fn meaning(&self) -> Meaning {
        let modules: Vec<_> = self.modules.iter().map(String::as_str).collect();
        let name = self.name.strip_suffix("Patch").unwrap_or(&self.name);
        if let (Some(group), Some(version)) = (&self.group, modules.last())
            && !name.ends_with("List")
        {
            return Meaning::Object(Gvk::new(&format!("{group}/{version}"), name));
        }
        match (&modules[..], name) {
            _ if self.package != "kubernetes" => Meaning::Other,
            (["apiextensions", ..], "CustomResource") => Meaning::CustomResource,
            (["yaml", ..], "ConfigGroup" | "ConfigFile") => Meaning::Manifests,
            ([module, version], _) if !name.ends_with("List") => {
                let module = if *module == "core" { "" } else { module };
                let group = BUILT_IN_GROUPS.iter().find(|group| group.split('.').next() == Some(module));
                group.map_or(Meaning::Other, |group| {
                    Meaning::Object(Gvk {
                        group: (*group).to_owned(),
                        version: (*version).to_owned(),
                        kind: name.to_owned(),
                    })
                })
            }
            _ => Meaning::Other,
        }
    }

    /// Tells whether this type is known to exist.
    pub fn is_known(&self) -> bool {
        match self.meaning() {
            Meaning::Object(gvk) => KindModel::of(&gvk, false, None).is_some(),
            Meaning::CustomResource | Meaning::Manifests => true,
            Meaning::Other if self.package == "kubernetes" => {
                self.type_name() == HELM_RELEASE || COMPONENTS.contains(&self.type_name().as_str())
            }
            Meaning::Other => CATALOG
                .attributes
                .iter()
                .filter_map(|attribute| attribute.pulumi.as_ref())
                .any(|bridged| bridged.package == self.package && bridged.type_name == self.type_name()),
        }
    }

    fn type_name(&self) -> String {
        format!("{}.{}", self.modules.join("."), self.name)
    }

    /// Returns the type of a resource that is not a Kubernetes object.
    pub fn resource_type(&self) -> ResourceType {
        ResourceType::Pulumi { package: self.package.clone(), name: self.type_name() }
    }
}
