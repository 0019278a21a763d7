//! Two mistaken reads beside a write-only attribute: of its ordinary twin, which has no value, and of the secret that
//! it has written.

use crate::analysis::{Check, Context, Document, Finding};
use crate::catalog::write_only::CATALOG;
use crate::rules::{write_only_in_state, write_only_read};
use crate::syntax::hcl::{TermKind, Word};
use crate::tools::terraform::flow::{Sink, SinkKind};
use crate::tools::terraform::reader::module_of;
use crate::tools::terraform::stores::reads_back;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

pub const TWIN_CHECKS: &[Check] = &[Check::Document(check_twins)];
pub const READ_BACK_CHECKS: &[Check] = &[Check::Document(check_data_sources)];

fn module_with_write_only(document: &Document) -> Option<&WholeModule> {
    module_of(document).filter(|module| module.mentions("_wo") && !module.has_overrides())
}

/// Returns the catalogued write-only attributes that a resource sets without their twins, each with its twin's name.
fn write_only_without_twin(resource: FileBlock<'_>) -> impl Iterator<Item = (Sink<'_>, &'static str)> {
    Sink::all_in(resource).into_iter().filter_map(move |sink| {
        let SinkKind::WriteOnly(Some(attribute)) = sink.kind else { return None };
        let twin = attribute.names.twin.as_deref()?;
        let is_set = matches!(
            sink.value.kind,
            TermKind::Reference(_) | TermKind::Text(_) | TermKind::Object { .. } | TermKind::Derived { .. }
        );
        (is_set && resource.block.is_fully_read() && sink.holder.field(twin).is_none())
            .then_some((sink, twin))
    })
}

fn check_twins(document: &Document, _: &Context, findings: &mut Vec<Finding>) {
    let Some(module) = module_with_write_only(document) else { return };
    for FileBlock { block, .. } in module.own_blocks() {
        block.body.visit(&mut |term| {
            if let TermKind::Reference(path) = &term.kind {
                findings.extend(read_of_twin(path, module));
            }
        });
    }
}

fn read_of_twin(path: &[Word], module: &WholeModule) -> Option<Finding> {
    let [type_name, name, within @ .., attribute] = path else { return None };
    CATALOG.attributes.iter().find(|known| known.resource == type_name.text)?;
    let resource = module.block("resource", &[&type_name.text, &name.text])?;
    let (sink, _) = write_only_without_twin(resource).find(|(sink, twin)| {
        *twin == attribute.text
            && sink.within.iter().map(|field| &field.key.text).eq(within.iter().map(|word| &word.text))
    })?;
    let message = format!(
        "This resource sets `{0}`, so `{1}` has no value. Use the expression that `{0}` is set to.",
        sink.key(),
        attribute.text
    );
    let label = format!("`{}` is set here.", sink.key());
    Some(write_only_read::RULE.finding(attribute.span, message).related_in(sink.key_place(), label))
}

fn check_data_sources(document: &Document, _: &Context, findings: &mut Vec<Finding>) {
    let Some(module) = module_with_write_only(document) else { return };
    for reader in module.own_blocks().filter(|found| found.block.is("data")) {
        let writers = module.blocks_with("resource", reader.block.label(0).trim_end_matches("_access"));
        let mut written =
            writers.filter(|writer| reads_back(reader, *writer)).flat_map(write_only_without_twin);
        if let Some((sink, _)) = written.next() {
            let message = format!(
                "This data source reads back the secret that `{}` keeps out of the state, and stores it in the state. Use the value's own source. Or use an `ephemeral` block that takes a computed attribute of that resource, so that the block opens after the secret is written.",
                sink.declared.block.address()
            );
            let finding = write_only_in_state::RULE.finding(reader.block.labels[0].span, message);
            findings.push(finding.related_in(sink.key_place(), "The secret is written here."));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    fn beside_parameter(text: &str, value: &str) -> Fixture {
        let parameter = format!("resource \"aws_ssm_parameter\" \"a\" {{\n  name = \"/a\"\n  {value}\n}}");
        Fixture::named("a.tf", text).beside("b.tf", &parameter)
    }

    #[test]
    fn the_twin_of_a_write_only_attribute_has_no_value() {
        let output = "output \"a\" { value = \"a${aws_ssm_parameter.a.«value»}\" }";
        beside_parameter(output, "value_wo = var.p").finds("write-only-read");
        for other in ["value = var.p", "value = var.a\n  value_wo = var.b", "value_wo = var.a ? var.p : null"]
        {
            beside_parameter(output, other).is_clean();
        }
    }

    #[test]
    fn a_secret_is_the_same_by_its_id_and_by_its_arn() {
        let writer = "resource \"aws_secretsmanager_secret_version\" \"a\" {\n  secret_id = aws_secretsmanager_secret.a.id\n  secret_string_wo = var.p\n}";
        let reader = |name: &str| {
            let text = format!(
                "data «\"aws_secretsmanager_secret_version\"» \"a\" {{\n  secret_id = aws_secretsmanager_secret.{name}.arn\n}}"
            );
            Fixture::named("a.tf", &text).beside("b.tf", writer)
        };
        reader("a").finds("write-only-in-state");
        reader("b").is_clean();
    }

    #[test]
    fn a_data_source_that_reads_the_secret_back() {
        let reader = |lines: &str| format!("data «\"aws_ssm_parameter\"» \"b\" {{\n  {lines}\n}}");
        for same in ["name = \"/a\"", "name = aws_ssm_parameter.a.name"] {
            beside_parameter(&reader(same), "value_wo = var.p").finds("write-only-in-state");
        }
        for other in [
            "name = \"/b\"",
            "name = \"/a\"\n  with_decryption = false",
            "name = \"/a\"\n  provider = aws.other",
        ] {
            beside_parameter(&reader(other), "value_wo = var.p").is_clean();
        }
    }
}
