//! Reads settings so that a mistake costs only the setting that it is in.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value, json};
use toml::de::{DeTable, Deserializer};

use super::{Config, FILE_NAME, Settings};

impl Settings {
    /// Reads the text of the `iac-ls.toml` in `root`.
    pub fn from_file(text: &str, root: &Path) -> Self {
        Self::from_toml(text, &root.join(FILE_NAME), &[root.to_owned()])
    }

    /// Reads the text of a file that the user named. Such a file also applies outside its own folder, where its
    /// patterns start from the `current` folder.
    pub fn from_named_file(text: &str, file: &Path, current: &Path) -> Self {
        Self::from_toml(text, file, &[file.parent().unwrap_or(file).to_owned(), current.to_owned()])
    }

    fn from_toml(text: &str, file: &Path, roots: &[PathBuf]) -> Self {
        let (path, name) =
            (file.display().to_string(), file.file_name().unwrap_or_default().to_string_lossy());
        let (table, _) = DeTable::parse_recoverable(text);
        let values = Map::deserialize(Deserializer::from(table)).unwrap_or_default();
        let has_one_bracket = values.get("overrides").is_some_and(Value::is_object);
        let mut settings = Self::from_values(values, roots, &name, path.clone());
        // Only a strict reading knows the line.
        if let Err(error) = toml::from_str::<Config>(text) {
            let start = error.span().map_or(0, |span| span.start);
            let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
            let advice = if has_one_bracket { ". Start each override with `[[overrides]]`" } else { "" };
            settings.errors = vec![format!("{path}:{line}: {}{advice}", error.message())];
        }
        settings
    }

    pub fn from_editor(values: Map<String, Value>, root: &Path) -> Self {
        const SOURCE: &str = "the editor's settings";
        Self::from_values(values, &[root.to_owned()], SOURCE, format!("in {SOURCE}"))
    }

    pub fn unreadable(root: &Path, error: &anyhow::Error) -> Self {
        let mut settings = Self::from_file("", root);
        settings.errors.push(format!("{}: {error:#}", settings.place));
        settings
    }

    fn from_values(mut values: Map<String, Value>, roots: &[PathBuf], source: &str, place: String) -> Self {
        let mut errors = Vec::new();
        values.retain(|key, value| {
            let mut is_sound = |part: Value| {
                let config = Config::deserialize(json!({ key: part })).map_err(anyhow::Error::from);
                let error = config.and_then(|config| config.patterns(roots)).err();
                errors.extend(error.as_ref().map(|error| format!("{place}: `{key}`: {error:#}")));
                error.is_none()
            };
            match value {
                Value::Array(items) => items.retain(|item| is_sound(json!([item]))),
                Value::Object(entries) => entries.retain(|name, entry| is_sound(json!({ name: entry }))),
                _ => {}
            }
            is_sound(value.clone())
        });
        errors.dedup();
        let config = Config::deserialize(Value::Object(values)).unwrap_or_default();
        let patterns = config.patterns(roots).unwrap_or_default();
        Self { config, root: roots[0].clone(), source: source.to_owned(), place, patterns, errors }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Context, Proposal};

    fn applied(settings: &Settings) -> Context {
        let mut context = crate::testing::bare_context();
        settings.apply_to(&mut context);
        context
    }

    fn configured_rules(context: &Context) -> usize {
        crate::tools::TOOLBOX.rules.iter().filter_map(|rule| context.configured_severity(rule.id)).count()
    }

    #[test]
    fn an_error_names_what_is_unknown_and_its_line() {
        for (text, named) in [
            ("proposal = []", "proposal"),
            ("proposals = ['modes']", "modes"),
            ("rules.wait-for-sintax = 'off'", "did you mean `wait-for-syntax`"),
            ("rules.wait-for-syntax = 'loud'", "loud"),
            ("overrides = [{paths = ['a'], rules.nothing = 'off'}]", "no rule `nothing`"),
            ("overrides = [{path = ['a'], rules = {}}]", "`path`"),
            ("[overrides]\npaths = ['a']", "`[[overrides]]`"),
            ("overrides = [{rules = {}}]", "missing field `paths`"),
            ("versions.pulumi-k8s = '4.0.0'", "pulumi-k8s"),
            ("versions.pulumi-aws = 'newest'", "`newest` is not a version"),
        ] {
            let errors = Settings::from_file(&format!("# a\n{text}"), Path::new("")).errors;
            assert!(
                errors.len() == 1 && errors[0].starts_with("iac-ls.toml:2: ") && errors[0].contains(named),
                "{errors:?}"
            );
        }
    }

    #[test]
    fn one_bad_setting_keeps_the_others() {
        for mistake in [
            "colour = 1",
            "schemas = 'a'",
            "exclude = ['{']",
            "overrides = [{paths = ['{'], rules.annotation-value = 'off'}]",
            "rules.nothing = 'off'",
            "versions.pulumi-aws = ",
        ] {
            let text = format!("proposals = ['upjet-timeouts']\n{mistake}\nrules.unused-ignore = 'off'\n");
            let settings = Settings::from_file(&text, Path::new(""));
            let context = applied(&settings);
            assert_eq!(settings.errors.len(), 1, "{mistake}");
            assert!(context.has(Proposal::UpjetTimeouts) && configured_rules(&context) == 1, "{mistake}");
        }
        let values =
            json!({"proposals": ["modes", "upjet-timeouts"], "rules": {"a": "off", "unused-ignore": "off"}});
        let settings = Settings::from_editor(serde_json::from_value(values).unwrap(), Path::new(""));
        let context = applied(&settings);
        assert_eq!((settings.errors.len(), context.proposals.len(), configured_rules(&context)), (2, 1, 1));
    }
}
