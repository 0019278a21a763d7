use super::native::parse;
use super::{Block, Term, TermKind};
use crate::syntax::ParseErrorKind;
use crate::text::Span;

fn references_in(term: &Term) -> Vec<String> {
    let mut found = Vec::new();
    term.visit(&mut |inner| {
        if let TermKind::Reference(path) = &inner.kind {
            found.push(path.iter().map(|word| &*word.text).collect::<Vec<_>>().join("."));
        }
    });
    found
}

#[track_caller]
fn value(expression: &str) -> Term {
    let text = format!("a {{\n  b = {expression}\n  c = 1\n}}\n");
    let parsed = parse(&text, Span::of(&text));
    assert!(parsed.errors.is_empty() && keys(&parsed.blocks) == ["a: b c"], "{expression}");
    parsed.blocks[0].body.field("b").unwrap().clone()
}

fn keys(blocks: &[Block]) -> Vec<String> {
    let of = |block: &Block| {
        let keys: Vec<_> = block.body.fields().iter().map(|field| &*field.key.text).collect();
        format!("{}: {}", block.keyword.text, keys.join(" "))
    };
    blocks.iter().map(of).collect()
}

#[test]
fn each_form_of_expression_shows_its_references() {
    for (expression, references) in [
        ("var.a && !var.b || 1-x_y.z.id > 2e-3", "var.a var.b x_y.z.id"),
        ("(var.a # b\n  . /* c */ d)", "var.a.d"),
        ("x_y.z[var.i].id", "x_y.z.id var.i"),
        ("concat(x_y.z.*.id, x_y.w[*].id, x_y.v.0.id,\n)", "x_y.z.id x_y.w.id x_y.v.id"),
        ("provider::aws::arn_parse(var.a...)", "var.a"),
        ("{ for k, v in var.a : k => v... if var.b }", "var.a k v var.b"),
        ("{ for = var.a, \"b\" : var.b\n (var.key) = var.c }", "var.a var.b var.c"),
        ("\"\\\"$${no} %%{no} ${var.a}${~ f(\"}\") ~}\"", "var.a"),
        ("\"%{ if var.a }${var.b}%{ else }c%{ endif }%{ for d in var.e }%{ endfor }\"", "var.a var.b var.e"),
        ("<<-É\n  \" ${var.é} }\n  É", "var.é"),
        ("<<E\r\nE2\r\nE\r", ""),
    ] {
        assert_eq!(references_in(&value(expression)).join(" "), references, "{expression}");
    }
}

#[test]
fn a_second_condition_belongs_to_the_last_arm() {
    let TermKind::Choice { arms, tests } = value("var.a ? var.b : var.c ? var.d : var.e").kind else {
        panic!("it is no choice")
    };
    assert_eq!([references_in(&tests[0]), references_in(&arms[0])], [["var.a"], ["var.b"]]);
    assert!(matches!(arms[1].kind, TermKind::Choice { .. }));
}

#[test]
fn a_mistake_costs_only_its_own_argument() {
    for broken in [
        "b =",
        "b",
        "b = \"é",
        "b = f(1,",
        "b = [\n    1 2\n  ]",
        "b = 1 +",
        "😀 = 1",
        "b = <<E",
        "/* b",
        "b = 1 /*/",
    ] {
        let text = format!("a {{\n  x = 1\n  {broken}\n  y = 2\n}}\n\nd {{\n  z = 3\n}}\n");
        let parsed = parse(&text, Span::of(&text));
        assert_eq!(keys(&parsed.blocks), ["a: x y", "d: z"], "{broken}");
        assert_eq!(parsed.errors.len(), 1, "{broken}");
        assert!(!parsed.blocks[0].is_fully_read() && parsed.blocks[1].is_fully_read(), "{broken}");
    }
}

#[test]
fn a_missing_brace_leaves_the_next_block_whole() {
    let text = "resource \"a\" \"b\" {\n  x = 1\n\nresource \"a\" \"c\" {\n  y = 2\n}\n";
    let parsed = parse(text, Span::of(text));
    assert_eq!(keys(&parsed.blocks), ["resource: x", "resource: y"]);
    assert_eq!(parsed.errors.iter().map(|error| &*error.reason).collect::<Vec<_>>(), ["`}` is missing"]);
}

#[test]
fn text_that_is_too_deep_or_too_broken_ends_with_a_limit() {
    let nested =
        ["[", "!", "\"${", "a ? b : ", "{ a = "].map(|step| format!("a {{\n  b = {}", step.repeat(5000)));
    for text in nested.into_iter().chain(["a {\n".repeat(5000), "a = <<E\n".repeat(20_000)]) {
        let read = move || parse(&text, Span::of(&text)).errors.last().unwrap().kind == ParseErrorKind::Limit;
        assert!(
            std::thread::Builder::new()
                .stack_size(crate::limits::STACK_BYTES)
                .spawn(read)
                .unwrap()
                .join()
                .unwrap()
        );
    }
}
