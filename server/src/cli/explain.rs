use std::io::Write;

use anyhow::{Result, anyhow};

use crate::tools::TOOLBOX;

pub fn run(id: Option<&str>) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match id {
        Some(id) => {
            let rule = TOOLBOX.rule(id).ok_or_else(|| anyhow!(TOOLBOX.no_such_rule(id)))?;
            writeln!(
                out,
                "# {} ({})\n\n{}\n\n{}",
                rule.id,
                rule.severity,
                rule.summary,
                rule.explanation.trim()
            )?;
        }
        None => {
            for rule in &TOOLBOX.rules {
                writeln!(out, "{:22} {:8} {}", rule.id, rule.severity, rule.summary)?;
            }
        }
    }
    Ok(())
}
