use super::read;
use crate::model::{Node, Value};

/// Writes a value with `?` for what is unknown, `…` for entries that cannot be seen, and `~` after an uncertain key.
fn shown(node: &Node) -> String {
    let joined = |nodes: &[Node], between| nodes.iter().map(shown).collect::<Vec<_>>().join(between);
    match &node.value {
        Value::List(items) => format!("[{}]", joined(items, ", ")),
        Value::Either(arms) => joined(arms, "|"),
        Value::Map(map) => {
            let entries = map.entries.iter().map(|entry| {
                format!(
                    "{}{}: {}",
                    &*entry.key,
                    if entry.is_certain() { "" } else { "~" },
                    shown(&entry.value)
                )
            });
            format!("{{{}}}", entries.chain(map.open.then(|| "…".to_owned())).collect::<Vec<_>>().join(", "))
        }
        _ => node.to_json().map_or("?".to_owned(), |json| json.to_string()),
    }
}

fn items(source: &str) -> String {
    let values = read(source, |path| (path == "models.v1").then(|| "example.com/v1".to_owned()));
    assert!(values.errors.is_empty(), "{source}");
    values.items.as_ref().map_or("?".to_owned(), shown)
}

#[test]
fn reads_literals_and_nothing_computed() {
    for (written, expected) in [
        (
            r#"{a = "x", "b.c": 'y', $if = 1, d = True, e = None}"#,
            r#"{a: "x", b.c: "y", if: 1, d: true, e: null}"#,
        ),
        ("{\n a.b = 1 # c\n a.c = 2\n a: {d = 3}\n}", "{a: {b: 1, c: 2, d: 3}}"),
        ("{a.b = 1, a = {c = 2}}", "{a: {c: 2}}"),
        ("{a = f(1), a.b = 2}", "{a: {b: 2, …}}"),
        (
            r#"["${x}", r"${x}", "a" + "b", "a\"b", "{}".format(1), -1, 1Gi]"#,
            r#"[?, "${x}", ?, "a\"b", ?, ?, ?]"#,
        ),
        ("[\n 1\n [2]\n *more\n if x: 3\n 4\n]", "[1, [2], ?, 3|?, 4]"),
        ("{\n if x:\n  a = 1\n  b = 2\n else:\n  a = 3\n c = 4\n}", "{a~: 1, b~: 2, a~: 3, c: 4}"),
        ("{a.b = 1\n if x: a.c = 2}", "{a: {b: 1, c~: 2}}"),
        ("{a = 1, **x, b = 2}", "{a~: 1, b: 2, …}"),
        ("{a = 1 if x else 2, b = x or 2}", "{a: 1|2, b: ?}"),
        ("x | {a = {b = 1}, c: {d = 2}}", "{a: {b: 1}, c: {d: 2, …}, …}"),
        ("{a = 1} | x", "{a~: 1, …}"),
        ("[{a = 1} for x in y if x] + z", "[{a: 1}|?, ?]"),
        ("{k: 1 for k in y}", "?"),
        ("{a = lambda x: {str:} -> {str:} {\n x\n}, b = all x in y { x }, c = 1}", "{a: ?, b: ?, c: 1}"),
    ] {
        assert_eq!(items(&format!("items = {written}\n")), expected, "{written}");
    }
}

#[test]
fn a_constant_is_bound_once_at_the_top() {
    for (source, expected) in [
        ("_a = {b = 1}\nitems = [_a, _a.b]", "[{b: 1}, 1]"),
        ("_a: [int] = [1]\nitems = _a", "[1]"),
        ("_a = 1\nif x:\n  _a = 2\nitems = _a", "?"),
        ("_a = {b = 1}\n_a.b = 2\nitems = _a", "?"),
        ("a = 1\nitems = {a = 2, b = a}", "{a: 2, b: ?}"),
        ("a = 1\nitems = [{b = a} for a in x]", "[{b: ?}|?]"),
        ("_a = [1]\n_a += [2]\nif x:\n  _a += [3]\nitems = _a", "[1, 2, 3|?, ?]"),
        (
            "import models.v1 as m\nitems = m.Bucket {a = 1}",
            r#"{kind: "Bucket", apiVersion: "example.com/v1", a: 1, …}"#,
        ),
    ] {
        assert_eq!(items(source), expected, "{source}");
    }
}

#[test]
fn constants_that_double_end_as_unknown() {
    let doubled: String = (1..60).map(|index| format!("a{index} = [a{0}, a{0}]\n", index - 1)).collect();
    assert_eq!(items(&format!("a0 = 1\n{doubled}items = a59")), "?");
}
