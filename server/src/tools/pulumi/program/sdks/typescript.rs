use crate::model::Alias;
use crate::syntax::layout::Layout;
use crate::syntax::program::{Idioms, Import};
use crate::tools::pulumi::program::sdk::{Insertion, Sdk, after_prefix};

pub struct NodeSdk;

impl Sdk for NodeSdk {
    fn idioms(&self) -> &'static Idioms {
        &Idioms {
            wrappers: &["pulumi.output", "pulumi.secret"],
            template_tags: &["pulumi.interpolate", "interpolate"],
            json_encoders: &["pulumi.jsonStringify"],
            merges: &["mergeOptions"],
            joins: &["pulumi.concat"],
            gatherers: &["all"],
            appliers: &["apply"],
            ..Idioms::NONE
        }
    }

    fn sdk_path(&self, path: &[String]) -> Option<(String, Vec<String>)> {
        let (package, mut rest) = after_prefix(path, &["@pulumi"])?;
        rest.retain(|part| !matches!(part.trim_end_matches(".js"), "index" | "default"));
        Some((package, rest))
    }

    fn entry(&self, insertion: &Insertion, keys: &[String], layout: &Layout) -> Option<String> {
        let (key, inner) = keys.split_first()?;
        let key = if key.chars().all(char::is_alphanumeric) { key.clone() } else { insertion.quoted(key) };
        let value = if inner.is_empty() {
            insertion.value.clone()
        } else {
            layout.enclose("{ ", &self.entry(insertion, inner, &layout.deeper())?, ",", " }")
        };
        Some(format!("{key}: {value}"))
    }

    fn alias_option(&self, insertion: &Insertion, alias: &Alias) -> Option<String> {
        // `rootStackResource` is the SDK's name for `undefined`.
        let pulumi =
            Import::of(insertion.imports, &["@pulumi", "pulumi"]).and_then(|import| import.name.as_ref());
        let root = pulumi.map_or("undefined".to_owned(), |pulumi| format!("{pulumi}.rootStackResource"));
        let fields = [
            insertion.alias_name(alias, "name: ", ""),
            alias.had_no_parent.then(|| format!("parent: {root}")),
        ];
        Some(format!("aliases: [{{ {} }}]", Vec::from_iter(fields.into_iter().flatten()).join(", ")))
    }

    fn options_with(&self, _: &Insertion, option: &str) -> Option<String> {
        Some(format!("{{ {option} }}"))
    }

    fn secret(&self, value: &str, imports: &[Import]) -> Option<String> {
        Some(format!("{}.secret({value})", Import::of(imports, &["@pulumi", "pulumi"])?.name.as_ref()?))
    }

    fn inputs_brackets(&self, _: &str, _: &str) -> Option<(String, &'static str)> {
        Some(("{ ".to_owned(), " }"))
    }
}
