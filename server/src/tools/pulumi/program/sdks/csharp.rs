use crate::model::Alias;
use crate::syntax::layout::Layout;
use crate::syntax::program::{Idioms, Import, MapStyle};
use crate::text::pascal_case;
use crate::tools::pulumi::program::sdk::{Insertion, Sdk, after_prefix, metadata_type};

pub struct DotnetSdk;

impl Sdk for DotnetSdk {
    fn idioms(&self) -> &'static Idioms {
        &Idioms {
            wrappers: &["Output.Create", "Output.CreateSecret", "Output.Format"],
            merges: &["ResourceOptions.Merge"],
            gatherers: &["All", "Tuple"],
            appliers: &["Apply"],
            record_types: &["Args", "Options", "Timeouts"],
            parameters: &["name", "args", "options"],
            ..Idioms::NONE
        }
    }

    fn sdk_path(&self, path: &[String]) -> Option<(String, Vec<String>)> {
        after_prefix(path, &["Pulumi"])
            .filter(|(_, rest)| !rest.iter().any(|part| part == "Inputs" || part == "Outputs"))
    }

    fn entry(&self, insertion: &Insertion, keys: &[String], layout: &Layout) -> Option<String> {
        let (key, inner) = keys.split_first()?;
        let opening = match key.as_str() {
            _ if inner.is_empty() && insertion.style == MapStyle::Indexers => {
                return Some(format!("[\"{key}\"] = {}", insertion.value));
            }
            _ if inner.is_empty() && !key.contains('/') => {
                return Some(format!("{} = {}", pascal_case(key), insertion.value));
            }
            _ if inner.is_empty() => return Some(format!("{{ \"{key}\", {} }}", insertion.value)),
            _ if insertion.style != MapStyle::Fields => return None,
            "metadata" => {
                if !insertion.has_import(META) {
                    insertion.want_import(META.to_owned());
                }
                format!(" new {}", metadata_type(insertion.is_patch && !insertion.is_custom))
            }
            _ => String::new(),
        };
        let braces = layout.enclose("{ ", &self.entry(insertion, inner, &layout.deeper())?, ",", " }");
        Some(format!(
            "{} ={opening}{}{braces}",
            pascal_case(key),
            Some(layout.newline()).filter(|line| !line.is_empty()).unwrap_or(" ")
        ))
    }

    fn alias_option(&self, insertion: &Insertion, alias: &Alias) -> Option<String> {
        let fields = [
            insertion.alias_name(alias, "Name = ", ""),
            alias.had_no_parent.then(|| "NoParent = true".to_owned()),
        ];
        Some(format!(
            "Aliases = {{ new {} {{ {} }} }}",
            in_pulumi(insertion, "Alias"),
            Vec::from_iter(fields.into_iter().flatten()).join(", ")
        ))
    }

    fn options_with(&self, insertion: &Insertion, option: &str) -> Option<String> {
        Some(format!("new {} {{ {option} }}", in_pulumi(insertion, "CustomResourceOptions")))
    }

    fn secret(&self, value: &str, imports: &[Import]) -> Option<String> {
        Import::of(imports, &["Pulumi"]).map(|_| format!("Output.CreateSecret({value})"))
    }

    fn inputs_brackets(&self, _: &str, written: &str) -> Option<(String, &'static str)> {
        Some((format!("{} {{ ", if written.starts_with("new") { written } else { "new()" }), " }"))
    }
}

const META: &str = "Pulumi.Kubernetes.Types.Inputs.Meta.V1";

fn in_pulumi(insertion: &Insertion, class: &str) -> String {
    if insertion.has_import("Pulumi") { class.to_owned() } else { format!("global::Pulumi.{class}") }
}
