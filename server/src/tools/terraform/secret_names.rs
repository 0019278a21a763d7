//! The name of an attribute, a key or a variable may show whether it holds a secret.

use crate::text::snake_case;

/// Returns whether an attribute of a resource or data source is plainly a secret, and not just a name or an address.
pub fn is_secret(type_name: &str, attribute: &str) -> bool {
    let is_content = match type_name {
        "random_password" => attribute == "result",
        "random_bytes" => matches!(attribute, "base64" | "hex"),
        "azurerm_key_vault_secret" => attribute == "value",
        "local_sensitive_file" => matches!(attribute, "content" | "content_base64"),
        "vault_generic_secret" | "vault_kv_secret" | "vault_kv_secret_v2" => attribute == "data_json",
        _ => false,
    };
    is_content || is_secret_name(attribute)
}

/// Returns whether the name of a key, a variable or an attribute says that it holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    const ENDINGS: [&str; 16] = [
        "password",
        "passphrase",
        "secret",
        "secretstring",
        "secretdata",
        "secretbinary",
        "secretkey",
        "secretaccesskey",
        "token",
        "apikey",
        "privatekey",
        "privatekeypem",
        "privatekeyopenssh",
        "kubeconfig",
        "kubeconfigraw",
        "connectionstring",
    ];
    let letters = name.to_lowercase().replace(['_', '-', '.'], "");
    ENDINGS.iter().any(|ending| letters.ends_with(ending))
}

/// Returns whether some word of a name is one that people use for a secret, in the singular or the plural.
pub fn has_secret_word(name: &str) -> bool {
    const WORDS: [&str; 6] = ["credential", "key", "pass", "passwd", "pw", "pwd"];
    let is_one = |word: &str| is_secret_name(word) || WORDS.contains(&word);
    let words = if name.contains(char::is_lowercase) { snake_case(name) } else { name.to_lowercase() };
    is_secret_name(name)
        || words
            .split(|c: char| !c.is_alphabetic())
            .any(|word| is_one(word) || word.strip_suffix('s').is_some_and(is_one))
}

/// Returns whether the last word of a name says that it holds an address or an identifier.
pub fn is_plain_name(name: &str) -> bool {
    const WORDS: [&str; 27] = [
        "address",
        "arn",
        "bucket",
        "database",
        "dbname",
        "domain",
        "email",
        "endpoint",
        "engine",
        "environment",
        "fqdn",
        "host",
        "hostname",
        "id",
        "location",
        "login",
        "name",
        "namespace",
        "port",
        "region",
        "stage",
        "tenant",
        "uri",
        "url",
        "user",
        "username",
        "zone",
    ];
    let words = if name.contains(char::is_lowercase) { snake_case(name) } else { name.to_lowercase() };
    words.rsplit(['_', '-', '.']).next().is_some_and(|last| WORDS.contains(&last))
}
