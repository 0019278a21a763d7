//! Converts a name between the spellings of different languages.

pub fn camel_case(name: &str) -> String {
    let words = name.split('_').filter(|word| !word.is_empty()).enumerate();
    words
        .map(|(index, word)| {
            with_initial(word, if index == 0 { char::to_ascii_lowercase } else { char::to_ascii_uppercase })
        })
        .collect()
}

pub fn pascal_case(name: &str) -> String {
    with_initial(name, char::to_ascii_uppercase)
}

pub fn snake_case(name: &str) -> String {
    name.chars()
        .flat_map(|c| c.is_ascii_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()]))
        .collect()
}

fn with_initial(word: &str, change: fn(&char) -> char) -> String {
    word.chars().enumerate().map(|(index, c)| if index == 0 { change(&c) } else { c }).collect()
}
