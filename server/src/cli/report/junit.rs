//! JUnit XML: a suite for each file that has findings, and a failed test for each finding.

use std::io;

use anyhow::Result;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Report, ReportedFinding, concise};
use crate::cli::output::on_one_line;

const NAME: &str = "iac-ls";

type Xml = Writer<Vec<u8>>;

pub fn render(report: &Report) -> Result<String> {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let findings = &report.diagnostics;
    let errors = &report.errors;
    group(&mut xml, "testsuites", NAME, [findings.len(), errors.len()], |xml| {
        if !errors.is_empty() {
            group(xml, "testsuite", NAME, [0, errors.len()], |xml| {
                errors.iter().try_for_each(|error| unrun_test(xml, error))
            })?;
        } else if findings.is_empty() {
            // Several services take a report without any test for a failure.
            group(xml, "testsuite", NAME, [0, 0], passed_test)?;
        }
        for in_file in findings.chunk_by(|a, b| a.path == b.path) {
            group(xml, "testsuite", &in_file[0].path.typed, [in_file.len(), 0], |xml| {
                in_file.iter().try_for_each(|entry| failed_test(xml, entry))
            })?;
        }
        Ok(())
    })?;
    Ok(String::from_utf8(xml.into_inner())? + "\n")
}

fn group(
    xml: &mut Xml,
    tag: &str,
    name: &str,
    [failures, errors]: [usize; 2],
    contents: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    xml.create_element(tag)
        .with_attribute(("name", &*allowed(name)))
        .with_attribute(("tests", &*(failures + errors).max(1).to_string()))
        .with_attribute(("failures", &*failures.to_string()))
        .with_attribute(("errors", &*errors.to_string()))
        .write_inner_content(contents)?;
    Ok(())
}

fn passed_test(xml: &mut Xml) -> io::Result<()> {
    xml.create_element("testcase")
        .with_attributes([("name", "no problems"), ("classname", NAME)])
        .write_empty()?;
    Ok(())
}

fn unrun_test(xml: &mut Xml, error: &str) -> io::Result<()> {
    let message = allowed(error);
    xml.create_element("testcase")
        .with_attributes([("name", &*message), ("classname", NAME)])
        .write_inner_content(|xml| {
            xml.create_element("error").with_attribute(("message", &*message)).write_empty()?;
            Ok(())
        })?;
    Ok(())
}

fn failed_test(xml: &mut Xml, entry: &ReportedFinding) -> io::Result<()> {
    let (path, range) = (allowed(&entry.path.typed), entry.range);
    // Services merge tests of one name.
    let name = format!("{} at {}:{}", entry.rule, range.line, range.column);
    xml.create_element("testcase")
        .with_attributes([("name", &*name), ("classname", &path), ("file", &path)])
        .with_attribute(("line", &*range.line.to_string()))
        .write_inner_content(|xml| {
            xml.create_element("failure")
                .with_attribute(("type", &*entry.severity.to_string()))
                .with_attribute(("message", &*allowed(&entry.message)))
                .write_text_content(BytesText::new(&allowed(&concise::line(entry))))?;
            Ok(())
        })?;
    Ok(())
}

/// Replaces the characters that XML cannot hold: most control characters, U+FFFE and U+FFFF.
fn allowed(text: &str) -> String {
    on_one_line(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
