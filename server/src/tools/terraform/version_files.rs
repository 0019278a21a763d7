//! The releases of Terraform and OpenTofu that a version manager, such as tfenv or asdf, picks for a folder.

use std::path::Path;

use crate::model::VersionRange;
use crate::source::Sources;

/// Each entry names a file, and the tool whose line counts if the file lists several tools.
const FILES: [(&str, Option<&str>); 4] = [
    (".terraform-version", None),
    (".opentofu-version", None),
    (".tool-versions", Some("terraform")),
    (".tool-versions", Some("opentofu")),
];

/// Returns what the nearest file of each kind pins, at or above `folder`.
pub fn pins(folder: &Path, sources: &Sources) -> Vec<VersionRange> {
    let nearest = |(name, tool): &(&str, Option<&str>)| {
        let paths = folder.ancestors().map(|above| above.join(name)).filter(|path| sources.exists(path));
        paths
            .filter_map(|path| sources.read(&path).ok())
            .find_map(|text| release_in(&text, *tool).map(str::to_owned))
    };
    FILES.iter().filter_map(nearest).filter_map(|release| VersionRange::parse(&release)).collect()
}

fn release_in<'a>(text: &'a str, tool: Option<&str>) -> Option<&'a str> {
    text.lines().find_map(|line| {
        let mut words = line.split('#').next()?.split_whitespace();
        if tool.is_some() && words.next() != tool { None } else { words.next() }
    })
}
