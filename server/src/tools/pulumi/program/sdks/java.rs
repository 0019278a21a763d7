use crate::model::Alias;
use crate::syntax::layout::Layout;
use crate::syntax::program::{Idioms, Import, MapStyle};
use crate::tools::pulumi::program::sdk::{Insertion, Sdk, after_prefix, metadata_type};

pub struct JavaSdk;

impl Sdk for JavaSdk {
    fn idioms(&self) -> &'static Idioms {
        &Idioms {
            wrappers: &["Output.of", "Output.ofSecret"],
            merges: &["ResourceOptions.merge"],
            formatters: &["Output.format"],
            gatherers: &["all", "tuple"],
            appliers: &["apply", "applyValue"],
            ..Idioms::NONE
        }
    }

    fn sdk_path(&self, path: &[String]) -> Option<(String, Vec<String>)> {
        after_prefix(path, &["com", "pulumi"])
            .filter(|(package, _)| !matches!(package.as_str(), "core" | "resources" | "asset"))
    }

    fn entry(&self, insertion: &Insertion, keys: &[String], layout: &Layout) -> Option<String> {
        entry(insertion, insertion.style, keys, layout)
    }

    fn first_inputs(&self, insertion: &Insertion, constructor: &str, keys: &[String]) -> Option<String> {
        let class = format!("{constructor}Args");
        let import = insertion.imports.iter().find(|import| import.name.as_deref() == Some(constructor));
        if let Some(path) = import
            .map(|import| format!("{}Args", import.path.join(".")))
            .filter(|path| !insertion.has_import(path))
        {
            insertion.want_import(path);
        }
        Some(format!(
            "{class}.builder(){}.build()",
            entry(insertion, MapStyle::Builder, keys, &Layout::Inline)?
        ))
    }

    fn alias_option(&self, insertion: &Insertion, alias: &Alias) -> Option<String> {
        let class = imported(insertion, "com.pulumi.core", "Alias");
        match (insertion.alias_name(alias, ".name(", ")"), alias.had_no_parent) {
            (Some(name), false) => Some(format!(".aliases({class}.builder(){name}.build())")),
            (None, true) => Some(format!(".aliases({class}.noParent())")),
            _ => None,
        }
    }

    fn options_with(&self, insertion: &Insertion, option: &str) -> Option<String> {
        Some(format!(
            "{}.builder(){option}.build()",
            imported(insertion, "com.pulumi.resources", "CustomResourceOptions")
        ))
    }

    fn secret(&self, value: &str, imports: &[Import]) -> Option<String> {
        Import::of(imports, &["com", "pulumi", "core", "Output"]).map(|_| format!("Output.ofSecret({value})"))
    }
}

/// `Map.of` has no overload for more entries than this.
const MOST_FLAT_ENTRIES: usize = 10;

fn entry(insertion: &Insertion, style: MapStyle, keys: &[String], layout: &Layout) -> Option<String> {
    let (key, inner) = keys.split_first()?;
    let imported = |package, class| imported(insertion, package, class);
    let value = match (style, key.as_str()) {
        _ if inner.is_empty() => insertion.value.clone(),
        (MapStyle::Builder, "metadata") => {
            let class = imported("com.pulumi.kubernetes.meta.v1.inputs", metadata_type(insertion.is_patch));
            let deeper = layout.deeper();
            format!(
                "{class}.builder(){0}{1}{0}.build()",
                deeper.newline(),
                entry(insertion, MapStyle::Builder, inner, &deeper)?
            )
        }
        _ => format!(
            "{}.of({})",
            imported("java.util", "Map"),
            entry(insertion, MapStyle::Flat, inner, &Layout::Inline)?
        ),
    };
    match style {
        MapStyle::Builder => Some(format!(".{key}({value})")),
        MapStyle::Pairs => Some(format!("{}.entry(\"{key}\", {value})", imported("java.util", "Map"))),
        _ => (insertion.style != MapStyle::Flat || insertion.item_count < MOST_FLAT_ENTRIES)
            .then(|| format!("\"{key}\", {value}")),
    }
}

fn imported(insertion: &Insertion, package: &str, class: &'static str) -> &'static str {
    if !insertion.has_import(package) && !insertion.has_import(&format!("{package}.{class}")) {
        insertion.want_import(format!("{package}.{class}"));
    }
    class
}
