use crate::model::Alias;
use crate::syntax::layout::Layout;
use crate::syntax::program::{Idioms, Import, MapStyle};
use crate::text::snake_case;
use crate::tools::pulumi::program::sdk::{Convention, Insertion, Sdk};

pub struct PythonSdk;

impl Sdk for PythonSdk {
    fn idioms(&self) -> &'static Idioms {
        &Idioms {
            wrappers: &["pulumi.Output.secret", "Output.secret"],
            json_encoders: &["pulumi.Output.json_dumps"],
            merges: &["ResourceOptions.merge"],
            record_types: &["Args", "ArgsDict", "ResourceOptions"],
            joins: &["pulumi.Output.concat", "Output.concat"],
            formatters: &["pulumi.Output.format", "Output.format"],
            gatherers: &["all"],
            appliers: &["apply"],
            ordered_record: ("CustomTimeouts", &["create", "update", "delete", "read"]),
            ..Idioms::NONE
        }
    }

    fn sdk_path(&self, path: &[String]) -> Option<(String, Vec<String>)> {
        let (root, rest) = path.split_first()?;
        Some((root.strip_prefix("pulumi_")?.replace('_', "-"), rest.to_vec()))
    }

    fn calling_convention(&self) -> Convention {
        Convention::Keywords
    }

    /// New maps are dicts, which need no import. An `…Args` class takes no dict for its metadata.
    fn entry(&self, insertion: &Insertion, keys: &[String], layout: &Layout) -> Option<String> {
        let (key, inner) = keys.split_first()?;
        let is_in_class =
            insertion.source[insertion.map].split('(').next().is_some_and(|name| name.ends_with("Args"));
        match insertion.style {
            MapStyle::Fields if is_in_class && key == "metadata" => None,
            MapStyle::Fields => key
                .chars()
                .all(char::is_alphanumeric)
                .then(|| format!("{}={}", snake_case(key), value(insertion, inner, layout))),
            _ => Some(format!("{}: {}", insertion.quoted(key), value(insertion, inner, layout))),
        }
    }

    fn alias_option(&self, insertion: &Insertion, alias: &Alias) -> Option<String> {
        let root = if alias.had_no_parent {
            Some(format!("parent={}", in_pulumi(insertion, "ROOT_STACK_RESOURCE")))
        } else {
            None
        };
        let fields = [insertion.alias_name(alias, "name=", ""), root];
        Some(format!(
            "aliases=[{}({})]",
            in_pulumi(insertion, "Alias"),
            Vec::from_iter(fields.into_iter().flatten()).join(", ")
        ))
    }

    fn options_with(&self, insertion: &Insertion, option: &str) -> Option<String> {
        Some(format!("opts={}({option})", in_pulumi(insertion, "ResourceOptions")))
    }

    fn secret(&self, value: &str, imports: &[Import]) -> Option<String> {
        Some(format!("{}.Output.secret({value})", Import::of(imports, &["pulumi"])?.name.as_ref()?))
    }
}

fn value(insertion: &Insertion, keys: &[String], layout: &Layout) -> String {
    let Some((key, inner)) = keys.split_first() else { return insertion.value.clone() };
    layout.enclose(
        "{",
        &format!("{}: {}", insertion.quoted(key), value(insertion, inner, &layout.deeper())),
        ",",
        "}",
    )
}

/// Returns the file's way to name a member of the `pulumi` module, and asks for that module if the file has none.
fn in_pulumi(insertion: &Insertion, member: &str) -> String {
    let local_name = |path: &[&str]| Import::of(insertion.imports, path)?.name.clone();
    local_name(&["pulumi", member]).unwrap_or_else(|| {
        let module = local_name(&["pulumi"]).unwrap_or_else(|| {
            insertion.want_import("pulumi".to_owned());
            "pulumi".to_owned()
        });
        format!("{module}.{member}")
    })
}
