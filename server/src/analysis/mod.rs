//! This layer holds what tools, rules and editor features have in common. It knows no tool.

mod annotation;
mod annotation_table;
mod cel_grammar;
mod check;
mod choice;
pub mod compared_secrets;
mod context;
mod deployment;
mod document;
mod finding;
mod help;
mod language;
pub mod live_match;
pub mod live_secrets;
mod migration;
mod operation_wait;
mod ready_made;
mod schedule;
mod selection;
mod severity;
mod signature;
mod terms;
mod tool;
mod toolbox;
mod view;
mod vocabulary;
mod wait;
mod wait_context;
mod wait_grammar;
mod write_only;

pub use annotation::{
    Annotation, AsLabel, OtherSetting, Scope, Since, ValueGrammar, short_name, whole_seconds,
};
pub use annotation_table::{AnnotationTable, Stray};
pub use cel_grammar::CelGrammar;
pub use check::{Check, ItemEdit, RuleChecks, Timeout};
pub use choice::Choice;
pub use context::{
    Context, GeneratedClass, History, InstalledFunction, ObjectSubject, Package, Pin, Proposal, ReleaseInUse,
    WorkspaceIndex,
};
pub use deployment::{AnnotationFix, DefinitionSearch, DeploymentFinding, DeploymentReader, DocumentSummary};
pub use document::{Document, Embedded, OtherFiles, Reader, Reading, SkippedManifest, UserTest};
pub use finding::{Advice, Finding, Fix, Label, LabelPlace, Proviso, Rule, Topic};
pub use help::{
    Help, Note, Offer, Referent, Section, SectionKind, SettingHelp, SettingValue, UsualTimeout, WordChoice,
    WordChoices,
};
pub use language::Language;
pub use migration::{Addition, Footprint, Migration};
pub use operation_wait::{Limit, NOTHING, OperationWait};
pub use schedule::{
    Deadlock, DeployedItem, DeployedItems, FileLine, ReadFile, Schedule, ScheduleEntry, Scheduler, Turn,
};
pub use selection::{OldFindings, Selection, Severities};
pub use severity::Severity;
pub use signature::Signature;
pub use terms::{Consequence, Remedy, Terms, UnknownTerm};
pub use tool::{RulesNotRun, Secrets, Tool};
pub use toolbox::Toolbox;
pub use view::View;
pub use vocabulary::{IGNORE_PREFIX, Vocabulary, Words, mentions_write_only};
pub use wait::{Traced, Wait};
pub use wait_context::{ADDRESSES, WaitContext};
pub use wait_grammar::{WaitForm, WaitGrammar};
pub use write_only::{Omission, Slot, VersionDefinition, WriteOnlyHandling, write_only_attributes};
