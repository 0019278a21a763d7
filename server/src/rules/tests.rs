use super::RULES;
use crate::testing::{Fixture, assert_generated};

#[test]
fn the_rules_page_is_current() {
    let mut page = String::from(
        "# Rules\n\n<!-- Generated from server/src/rules by `UPDATE_GENERATED=1 cargo test`. -->\n\n\
         A **safe** fix keeps what the author plainly meant; `check --fix` and fix-all apply those. Any other fix\n\
         changes how the deployment behaves. `iac-ls explain RULE` prints a section of this page.\n\n\
         | Rule | Severity | Finds |\n| --- | --- | --- |\n",
    );
    for rule in RULES {
        page += &format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.id, rule.severity, rule.summary);
    }
    for rule in RULES {
        page += &format!("\n## {}\n\n{}\n", rule.id, rule.explanation.trim());
    }
    assert_generated("docs/rules.md", &page);
}

#[test]
fn each_rules_example_draws_its_finding() {
    for rule in RULES {
        let blocks: Vec<_> =
            rule.explanation.split("```").skip(1).step_by(2).map(|b| b.split_once('\n').unwrap()).collect();
        let (language, example) = blocks[0];
        let config = blocks.iter().find(|(language, _)| *language == "toml").map_or("", |block| block.1);
        let committed = blocks[1..].iter().find(|block| block.0 == language).map_or("", |block| block.1);
        let found = Fixture::named(&format!("example.{language}"), example)
            .was(committed)
            .config(config)
            .example_rules();
        assert!(found.contains(&rule.id), "{}: {found:?}", rule.id);
    }
}
