use crate::support::{Project, service};

const BEFORE: &str = "pulumi.com/patchForce: yes # why\npulumi.com/timeoutSeconds: 5m";
const SAFE: &str = "pulumi.com/patchForce: \"true\" # why\npulumi.com/timeoutSeconds: 5m";
const ALL: &str = "pulumi.com/patchForce: \"true\" # why\npulumi.com/timeoutSeconds: \"300\"";

#[test]
fn only_safe_fixes_apply_unless_asked() {
    let project = Project::new().with("a.yaml", service(BEFORE));
    assert_eq!(project.findings(&["--fix"]), ["a.yaml:7:32 annotation-value"]);
    assert_eq!(project.read("a.yaml"), service(SAFE));
    assert_eq!(project.run(&["check", "--fix", "--unsafe-fixes"]).code, 0);
    assert_eq!(project.read("a.yaml"), service(ALL));
}

#[test]
fn a_fix_that_uncovers_another_is_followed_up() {
    let project =
        Project::new().with("a.yaml", service("pulumi.com/waitFor: [jsonpath=.spec.type, 'condition:A']"));
    assert_eq!(project.run(&["check", "--fix"]).code, 0);
    assert_eq!(
        project.read("a.yaml"),
        service(r#"pulumi.com/waitFor: '["jsonpath={.spec.type}", "condition=A"]'"#)
    );
}

#[test]
fn diff_changes_nothing() {
    let project = Project::new().with("a.yaml", service(BEFORE));
    let run = project.run(&["check", "--diff"]);
    assert!(
        run.stdout.starts_with("--- a/a.yaml\n+++ b/a.yaml\n")
            && run.stdout.contains("+    pulumi.com/patchForce: \"true\" # why\n")
    );
    assert_eq!((run.code, project.read("a.yaml")), (1, service(BEFORE)));
}

#[test]
fn fixed_standard_input_goes_to_standard_output() {
    let project = Project::new();
    assert_eq!(project.pipe(&["check", "--fix", "-"], &service(BEFORE)).stdout, service(SAFE));
    assert_eq!(project.pipe(&["check", "--fix", "-"], "a: b\n").stdout, "a: b\n");
}

#[test]
fn the_encoding_and_line_ends_stay() {
    let saved = |lines| {
        format!("\u{feff}{}", service(lines).replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let project = Project::new().with("a.yaml", saved(BEFORE));
    project.run(&["check", "--fix"]);
    assert_eq!(std::fs::read(project.path("a.yaml")).unwrap(), saved(SAFE));
}

#[cfg(unix)]
#[test]
fn the_mode_and_links_stay_and_a_read_only_file_is_not_touched() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new().with("real.yaml", service(BEFORE)).with("locked.yaml", service(BEFORE));
    set_permissions(project.path("real.yaml"), Permissions::from_mode(0o751)).unwrap();
    set_permissions(project.path("locked.yaml"), Permissions::from_mode(0o444)).unwrap();
    symlink("real.yaml", project.path("link.yaml")).unwrap();
    let run = project.run(&["check", "--fix", "link.yaml", "locked.yaml"]);
    assert!(
        run.code == 2 && run.stderr.contains("locked.yaml: not fixed: it is read-only"),
        "{}",
        run.stderr
    );
    assert_eq!((project.read("real.yaml"), project.read("locked.yaml")), (service(SAFE), service(BEFORE)));
    assert!(project.path("link.yaml").is_symlink());
    assert_eq!(project.path("real.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o751);
}

#[cfg(unix)]
#[test]
fn hard_links_and_extended_attributes_stay() {
    let project = Project::new().with("a.yaml", service(BEFORE)).with("b.yaml", service(BEFORE));
    std::fs::hard_link(project.path("a.yaml"), project.path("link")).unwrap();
    xattr::set(project.path("b.yaml"), "user.note", b"kept").unwrap();
    project.run(&["check", "--fix"]);
    assert_eq!((project.read("link"), project.read("b.yaml")), (service(SAFE), service(SAFE)));
    assert_eq!(xattr::get(project.path("b.yaml"), "user.note").unwrap().unwrap(), b"kept");
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 3);
}
