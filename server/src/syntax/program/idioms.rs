/// Lists the calls and types of a library that stand for plain values. A language uses only the lists that it has a
/// form for.
pub struct Idioms {
    /// Functions that stand for their only argument.
    pub wrappers: &'static [&'static str],
    /// Functions that stand for their only argument, which is a number or a boolean.
    pub scalar_wrappers: &'static [&'static str],
    /// The endings of the names of methods that start with `To`, and only give their receiver another type.
    pub conversions: &'static [&'static str],
    /// Tags that leave a template string as it is.
    pub template_tags: &'static [&'static str],
    /// Functions that give their only argument as JSON.
    pub json_encoders: &'static [&'static str],
    /// The endings of the names of functions that merge their arguments.
    pub merges: &'static [&'static str],
    /// Functions that join their arguments into a string.
    pub joins: &'static [&'static str],
    /// Functions that fill a template, as the language's own formatter does.
    pub formatters: &'static [&'static str],
    /// Functions that stand for the list of their arguments.
    pub lists: &'static [&'static str],
    /// Methods that apply a callback to their receiver.
    pub appliers: &'static [&'static str],
    /// The last names of the functions whose result waits for each of their arguments.
    pub gatherers: &'static [&'static str],
    /// Takes the full path of an imported function that stands for a map with one entry, and returns that entry's key.
    pub entry_key: Option<KeyOfFunction>,
    /// The name of a type that only holds its fields, and the order of those fields as arguments.
    pub ordered_record: (&'static str, &'static [&'static str]),
    /// The endings of the names of types that only hold their fields.
    pub record_types: &'static [&'static str],
    /// The endings of the names of types that are maps.
    pub map_types: &'static [&'static str],
    /// The parameters of a constructor, in order.
    pub parameters: &'static [&'static str],
    /// The packages whose name is not the last part of their path. Each pair is the path's ending and the name.
    pub package_names: &'static [(&'static str, &'static str)],
}

pub type KeyOfFunction = fn(&[String]) -> Option<String>;

impl Idioms {
    pub const NONE: Self = Self {
        wrappers: &[],
        scalar_wrappers: &[],
        conversions: &[],
        template_tags: &[],
        json_encoders: &[],
        merges: &[],
        joins: &[],
        formatters: &[],
        lists: &[],
        appliers: &[],
        gatherers: &[],
        entry_key: None,
        ordered_record: ("", &[]),
        record_types: &[],
        map_types: &[],
        parameters: &[],
        package_names: &[],
    };
}

pub fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.ends_with(ending))
}
