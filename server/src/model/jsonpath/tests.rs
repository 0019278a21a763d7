//! Compares our selections with those of jsonpath-rust. Nested filters are left out, since that crate gets them wrong.

use jsonpath_rust::JsonPath;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::parse;
use crate::text::Span;

fn any_document() -> impl Strategy<Value = Value> {
    let scalar =
        select(vec![json!(null), json!(true), json!(0), json!(1), json!(2.5), json!("a"), json!("b")]);
    scalar.prop_recursive(3, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map("[abc]", inner, 0..4).prop_map(|members| json!(members)),
        ]
    })
}

fn any_path() -> impl Strategy<Value = String> {
    let comparison = "@(\\.[abc])? (==|!=|<|<=|>|>=) (0|1|'a'|true|null)";
    let test = prop_oneof![comparison, "!?@\\.[abc]"];
    let segment = prop_oneof![
        "\\.{1,2}([abc]|\\*)",
        "\\[('[abc]'|\\*|[012]|-[12])\\]",
        "\\[([012]|-1)?:([123]|-1)?(:(1|2|-1))?\\]",
        test.clone().prop_map(|test| format!("[?{test}]")),
        (test.clone(), "&&|\\|\\|", test)
            .prop_map(|(left, operator, right)| format!("[?({left} {operator} {right})]")),
    ];
    prop::collection::vec(segment, 1..3).prop_map(|segments| format!("${}", segments.concat()))
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn another_implementation_selects_the_same_nodes(document in any_document(), path in any_path()) {
        let ours = parse(&path, Span::of(&path)).unwrap().select(&document);
        prop_assert_eq!(ours, document.query(&path).unwrap());
    }
}
