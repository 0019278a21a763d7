use crate::analysis::Severity;
use crate::testing::{Fixture, annotated};

const VALUE: &str = "annotation-value";
const DURATION: &str = "timeout-duration";

fn labelled(lines: &str) -> Fixture {
    let before = "apiVersion: v1\nkind: Service\nmetadata:\n  labels:\n    ";
    Fixture::framed("a.yaml", (before.to_owned(), "    ", "\n".to_owned()), lines)
}

fn spec(api_version: &str, kind: &str, lines: &str) -> Fixture {
    let before = format!("apiVersion: {api_version}\nkind: {kind}\nspec:\n  ");
    Fixture::framed("a.yaml", (before, "  ", "\n".to_owned()), lines)
}

fn release(lines: &str) -> Fixture {
    spec("helm.toolkit.fluxcd.io/v2", "HelmRelease", lines)
}

#[test]
fn settings_count_as_annotations_and_as_labels() {
    for place in [labelled, |lines: &str| annotated("Job", lines)] {
        let setting = |line: &str| place(&format!("kustomize.toolkit.fluxcd.io/{line}"));
        for line in
            ["prune: Disabled", "prune: enabled", "force: enabled", "ssa: merge", "ssa: Override", "name: a"]
        {
            setting(line).is_clean();
        }
        setting("prune: '«false»'")
            .finds(VALUE)
            .at(Severity::Warning)
            .becomes("kustomize.toolkit.fluxcd.io/prune: 'disabled'");
        setting("force: '«true»'").finds(VALUE).becomes("kustomize.toolkit.fluxcd.io/force: 'enabled'");
        setting("force: '«false»'").finds(VALUE).at(Severity::Info);
        setting("substitute: «Disabled»").finds(VALUE);
        setting("prune: «false»").finds("annotation-not-string");
        setting("prune: disa‸bled").hover_says("keeps the object");
        assert_eq!(setting("prune: ‸").labels(), ["disabled"]);
        place("«kustomize.toolkit.fluxcd.io/prun»: disabled")
            .finds("annotation-unknown")
            .becomes("kustomize.toolkit.fluxcd.io/prune: disabled");
        place("kustom‸").completes("kustomize.toolkit.fluxcd.io/ssa", "kustomize.toolkit.fluxcd.io/ssa: ");
    }
    labelled("«kustomize.toolkit.fluxcd.io/decrypt»: disabled").finds("annotation-misplaced");
    assert_eq!(labelled("‸").labels(), [""; 0]);
}

#[test]
fn durations_follow_the_crds_pattern() {
    for (before, after) in
        [("«1d»", "24h"), ("«5 min»", "5m"), ("«.5h»", "30m"), ("«+5m»", "5m"), ("«1H»", "1h")]
    {
        release(&format!("interval: {before}")).finds(DURATION).safely_becomes(&format!("interval: {after}"));
    }
    for value in ["«0»", "«300»", "'«300»'", "«-5m»", "«5us»"] {
        release(&format!("upgrade:\n  timeout: {value}")).finds(DURATION).has_no_fix();
    }
    release("interval: 1.5h30s\ntimeout: 0s\ntest: {timeout: '${TIMEOUT}'}\nvalues: {interval: 1d}")
        .is_clean();
}

#[test]
fn a_sources_timeout_has_no_hours() {
    let source =
        |version: &str, lines| spec(&format!("source.toolkit.fluxcd.io/{version}"), "GitRepository", lines);
    source("v1", "interval: 1h\ntimeout: «1h30s»")
        .finds(DURATION)
        .safely_becomes("interval: 1h\ntimeout: 60m30s");
    source("v1beta1", "timeout: 1h").is_clean();
}

#[test]
fn durations_have_help_and_leave_the_values_theirs() {
    release("timeout: 7‸m").hover_says("`7m` is 7 minutes.");
    release("install:\n  timeout: ‸").completes("5m", "install:\n  timeout: 5m");
    release("values:\n  annotations:\n    helm.sh/ho‸ok: test").hover_says("**helm.sh/hook**");
    release("values:\n  time‸out: 5m").has_no_hover();
}

#[test]
fn no_fix_has_flux_recreate_what_holds_data() {
    for kind in ["Namespace", "PersistentVolumeClaim"] {
        annotated(kind, "kustomize.toolkit.fluxcd.io/force: '«true»'")
            .finds(VALUE)
            .says("loses")
            .has_no_fix();
        annotated(kind, "«kustomize.toolkit.fluxcd.io/forc»: enabled")
            .finds("annotation-unknown")
            .has_no_fix();
    }
}

#[test]
fn any_duration_is_finished() {
    release("interval: 3m‸").is_finished();
}
