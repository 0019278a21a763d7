use std::io::Write;

use anyhow::{Result, anyhow};

use crate::rules::{RULES, Rule};

pub fn run(id: Option<&str>) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match id {
        Some(id) => {
            let rule = Rule::named(id).ok_or_else(|| anyhow!(Rule::unknown(id)))?;
            writeln!(
                out,
                "# {} ({})\n\n{}\n\n{}",
                rule.id,
                rule.severity,
                rule.summary,
                rule.explanation.trim()
            )?;
        }
        None => RULES
            .iter()
            .try_for_each(|rule| writeln!(out, "{:22} {:8} {}", rule.id, rule.severity, rule.summary))?,
    }
    Ok(())
}
