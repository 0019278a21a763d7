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
