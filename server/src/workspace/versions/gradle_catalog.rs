//! Finds versions in Gradle's default version catalog, `gradle/libs.versions.toml`.

use toml::Value;

use super::answer::Answer;
use super::project::PackageProject;

/// Returns the versions of the catalog's entries for `provider` that `script` uses, alone or in a bundle.
pub fn find(project: &PackageProject, script: &str, provider: &str) -> Answer {
    let Some((file, text)) = project.files.nearest(project.folder, "gradle/libs.versions.toml") else {
        return Answer::Silent;
    };
    let Ok(catalog) = toml::from_str::<Value>(&text) else { return Answer::Silent };
    let wanted = format!("com.pulumi:{provider}");
    let mut answers = Vec::new();
    for (alias, library) in entries(&catalog, "libraries") {
        if module(library).is_some_and(|module| module == wanted) && is_used(&catalog, script, alias) {
            answers.push(
                version(&catalog, library).map_or(Answer::Unclear, |text| Answer::interval(text, &file)),
            );
        }
    }
    answers.into_iter().collect()
}

fn entries<'a>(catalog: &'a Value, table: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    catalog.get(table).and_then(Value::as_table).into_iter().flatten()
}

/// Returns the library's coordinates as `group:name`.
fn module(library: &Value) -> Option<String> {
    let field = |key| library.get(key).and_then(Value::as_str);
    match library.as_str().or(field("module")) {
        Some(coordinates) => Some(coordinates.split(':').take(2).collect::<Vec<_>>().join(":")),
        None => Some(format!("{}:{}", field("group")?, field("name")?)),
    }
}

fn version<'a>(catalog: &'a Value, library: &'a Value) -> Option<&'a str> {
    if let Some(coordinates) = library.as_str() {
        return coordinates.split(':').nth(2);
    }
    let mut version = library.get("version")?;
    if let Some(name) = version.get("ref") {
        version = catalog.get("versions")?.get(name.as_str()?)?;
    }
    version.get("strictly").or(version.get("require")).unwrap_or(version).as_str()
}

fn is_used(catalog: &Value, script: &str, alias: &str) -> bool {
    let has_alias = |members: &Value| {
        members
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .any(|member| accessor(member) == accessor(alias))
    };
    let bundles = entries(catalog, "bundles").filter(|(_, members)| has_alias(members));
    let mut names: Vec<_> = bundles.map(|(bundle, _)| format!("libs.bundles.{}", accessor(bundle))).collect();
    names.push(format!("libs.{}", accessor(alias)));
    let mut words = script.split(|c: char| !c.is_alphanumeric() && c != '.');
    words.any(|word| names.iter().any(|name| name == word.strip_suffix(".get").unwrap_or(word)))
}

/// A script spells every separator in an alias as a dot.
fn accessor(alias: &str) -> String {
    alias.replace(['-', '_'], ".")
}
