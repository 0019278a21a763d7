use crate::model::Alias;
use crate::syntax::layout::Layout;
use crate::syntax::program::{Idioms, Import, MapStyle};
use crate::text::{camel_case, pascal_case};
use crate::tools::pulumi::keys::CUSTOM_TIMEOUTS;
use crate::tools::pulumi::program::sdk::{Convention, Insertion, Sdk, metadata_type};

pub struct GoSdk;

impl Sdk for GoSdk {
    fn idioms(&self) -> &'static Idioms {
        &Idioms {
            wrappers: &[
                "String",
                "StringPtr",
                "ToStringMap",
                "StringMap",
                "ToStringArray",
                "ToMap",
                "Any",
                "ToSecret",
                "ToArray",
                "StringRef",
            ],
            scalar_wrappers: &["Bool", "BoolPtr", "Int", "IntPtr", "Float64"],
            conversions: &["Output"],
            map_types: &["UntypedArgs"],
            lists: &["pulumi.Composite"],
            gatherers: &["All"],
            appliers: &["ApplyT"],
            entry_key: Some(option_key),
            package_names: &[("/go/kubernetes/helm/v3", "helm")],
            ..Idioms::NONE
        }
    }

    /// A path looks like `github.com/pulumi/pulumi-aws/sdk/v7/go/aws/rds`, and then `NewInstance`.
    fn sdk_path(&self, path: &[String]) -> Option<(String, Vec<String>)> {
        let start = sdk_root(path)?;
        let (package, mut rest) = (path[start - 1].clone(), path[start..].to_vec());
        let function = rest.last_mut()?;
        if package != "pulumi" {
            *function = function.strip_prefix("New")?.to_owned();
        }
        Some((package, rest))
    }

    fn calling_convention(&self) -> Convention {
        Convention::Variadic
    }

    fn entry(&self, insertion: &Insertion, keys: &[String], layout: &Layout) -> Option<String> {
        let written_type = insertion.source[insertion.map].split('{').next()?;
        let entry =
            entry(insertion, (insertion.style == MapStyle::Colons).then_some(written_type), keys, layout)?;
        // The only item needs its own comma before a closing brace on another line.
        Some(if insertion.item_count == 0 && !layout.newline().is_empty() { entry + "," } else { entry })
    }

    fn alias_option(&self, insertion: &Insertion, alias: &Alias) -> Option<String> {
        let pulumi = local_name(insertion.imports, &["pulumi"])?;
        let name = insertion.alias_name(alias, &format!("Name: {pulumi}.String("), ")");
        let fields = [name, alias.had_no_parent.then(|| format!("NoParent: {pulumi}.Bool(true)"))];
        Some(format!(
            "{pulumi}.Aliases([]{pulumi}.Alias{{{{{}}}}})",
            Vec::from_iter(fields.into_iter().flatten()).join(", ")
        ))
    }

    fn options_with(&self, _: &Insertion, option: &str) -> Option<String> {
        Some(option.to_owned())
    }

    fn secret(&self, value: &str, imports: &[Import]) -> Option<String> {
        let pulumi = local_name(imports, &["pulumi"])
            .filter(|pulumi| value.starts_with(&format!("{pulumi}.String(")))?;
        Some(format!("{pulumi}.ToSecret({value}).({pulumi}.StringOutput)"))
    }

    fn inputs_brackets(&self, constructor: &str, _: &str) -> Option<(String, &'static str)> {
        constructor
            .rsplit_once("New")
            .filter(|(package, _)| package.ends_with('.'))
            .map(|(package, kind)| (format!("&{package}{kind}Args{{"), "}"))
    }
}

/// Returns how many parts of an import path lead up to the package, as in `…/sdk/v4/go/kubernetes`.
fn sdk_root(path: &[String]) -> Option<usize> {
    let go = path.iter().position(|part| part == "go").filter(|&go| go + 1 < path.len())?;
    (path.get(2)?.starts_with("pulumi") && path.get(3)? == "sdk").then_some(go + 2)
}

/// Returns the name under which a package of the SDKs is imported.
fn local_name(imports: &[Import], path: &[&str]) -> Option<String> {
    imports
        .iter()
        .find(|import| sdk_root(&import.path).is_some_and(|root| import.path[root - 1..] == *path))?
        .name
        .clone()
}

/// Spells an entry of a map whose type is `map_type`, or a field of a struct if that is `None`.
fn entry(insertion: &Insertion, map_type: Option<&str>, keys: &[String], layout: &Layout) -> Option<String> {
    let (key, inner) = keys.split_first()?;
    let local_name = |path: &[&str]| local_name(insertion.imports, path);
    let nested = |opening: String, inner_type: Option<&str>| {
        Some(layout.enclose(
            &format!("{opening}{{"),
            &entry(insertion, inner_type, inner, &layout.deeper())?,
            ",",
            "}",
        ))
    };
    let value = match (map_type, key.as_str()) {
        (Some(plain), _) if inner.is_empty() && !plain.contains("Map") => insertion.value.clone(),
        (Some(_), _) if inner.is_empty() => {
            format!("{}.String({})", local_name(&["pulumi"])?, insertion.value)
        }
        (Some(same), _) if !same.is_empty() && !same.contains("StringMap") => {
            nested(same.to_owned(), map_type)?
        }
        (None, _) if inner.is_empty() => {
            let wrapper = match insertion.value.as_str() {
                "true" | "false" => "Bool",
                text if text.starts_with('"') => "String",
                _ => "Int",
            };
            format!("{}.{wrapper}({})", local_name(&["pulumi"])?, insertion.value)
        }
        (None, "annotations") => {
            let map_type = format!("{}.StringMap", local_name(&["pulumi"])?);
            nested(map_type.clone(), Some(&map_type))?
        }
        (None, "metadata") => {
            let package = local_name(&["kubernetes", "meta", "v1"]).or_else(|| import_meta(insertion))?;
            nested(format!("&{package}.{}", metadata_type(insertion.is_patch && !insertion.is_custom)), None)?
        }
        _ => return None,
    };
    Some(format!("{}: {value}", if map_type.is_some() { insertion.quoted(key) } else { pascal_case(key) }))
}

fn import_meta(insertion: &Insertion) -> Option<String> {
    const NAME: &str = "metav1";
    let sdk = |import: &Import| {
        sdk_root(&import.path)
            .filter(|root| import.path[root - 1] == "kubernetes")
            .map(|root| import.path[..root].join("/"))
    };
    if insertion.source.contains(NAME) {
        return None;
    }
    let sdk = insertion.imports.iter().find_map(sdk)?;
    insertion.want_import(format!("{NAME} \"{sdk}/meta/v1\""));
    Some(NAME.to_owned())
}

/// The functions of the `pulumi` package that each set one resource option.
const OPTIONS: [&str; 21] = [
    "AdditionalSecretOutputs",
    "Aliases",
    "DeleteBeforeReplace",
    "DeletedWith",
    "DependsOn",
    "DependsOnInputs",
    "HideDiffs",
    "IgnoreChanges",
    "Import",
    "Parent",
    "PluginDownloadURL",
    "Protect",
    "Provider",
    "ProviderMap",
    "Providers",
    "ReplaceOnChanges",
    "ResourceHooks",
    "RetainOnDelete",
    "Transformations",
    "Transforms",
    "Version",
];

fn option_key(path: &[String]) -> Option<String> {
    match &path[sdk_root(path)? - 1..] {
        [package, name] if package == "pulumi" && name == "Timeouts" => Some(CUSTOM_TIMEOUTS.to_owned()),
        [package, name] if package == "pulumi" && OPTIONS.contains(&name.as_str()) => Some(camel_case(name)),
        _ => None,
    }
}
