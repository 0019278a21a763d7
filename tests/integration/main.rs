//! These tests drive the real binary, on the command line and over the protocol.

mod add_ignores;
mod architecture;
mod both_front_ends;
mod check;
mod configuration;
mod current_edit;
mod custom_kinds;
mod deploying_tool;
mod deployments;
mod eval;
mod faults;
mod file_forms;
mod fix;
mod formats;
mod freshness;
mod imported_constants;
mod large_files;
mod limits;
mod lost_findings;
mod manual;
mod migrations;
mod only_new;
mod other_files;
#[cfg(unix)]
mod patch;
#[cfg(unix)]
mod progress;
mod protocol;
mod queue;
mod references;
mod related_places;
mod released;
mod reported_once;
mod resilience;
mod secret_flows;
mod secrets;
mod selection;
mod snapshots;
mod support;
mod typing;
mod unknown_waits;
mod untrue_findings;
mod versions;
mod waits;
mod whole_workspace;
mod write_only;
