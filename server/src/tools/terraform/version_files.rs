//! The releases of Terraform and OpenTofu that a version manager, such as tfenv or asdf, picks for a folder.

use std::path::Path;

use crate::model::VersionRange;
use crate::source::Sources;

/// A version file has a name, and the tool whose line counts if the file lists several tools.
type VersionFile = (&'static str, Option<&'static str>);

const TERRAFORM: [VersionFile; 2] = [(".terraform-version", None), (".tool-versions", Some("terraform"))];
const OPENTOFU: [VersionFile; 2] = [(".opentofu-version", None), (".tool-versions", Some("opentofu"))];

/// Returns what the nearest file of each kind pins, at or above `folder`.
pub fn pins(folder: &Path, sources: &Sources) -> Vec<VersionRange> {
    let releases = TERRAFORM.iter().chain(&OPENTOFU).filter_map(|file| nearest(file, folder, sources));
    releases.filter_map(|release| VersionRange::parse(&release)).collect()
}

pub fn pins_opentofu(folder: &Path, sources: &Sources) -> bool {
    OPENTOFU.iter().any(|file| nearest(file, folder, sources).is_some())
}

fn nearest((name, tool): &VersionFile, folder: &Path, sources: &Sources) -> Option<String> {
    let paths = folder.ancestors().map(|above| above.join(name)).filter(|path| sources.exists(path));
    paths
        .filter_map(|path| sources.read(&path).ok())
        .find_map(|text| release_in(&text, *tool).map(str::to_owned))
}

fn release_in<'a>(text: &'a str, tool: Option<&str>) -> Option<&'a str> {
    text.lines().find_map(|line| {
        let mut words = line.split('#').next()?.split_whitespace();
        if tool.is_some() && words.next() != tool { None } else { words.next() }
    })
}
