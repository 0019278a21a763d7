//! This module works out which tool deploys each input, and in which order.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::pool::map_in_pool;
use super::{Cancelled, Engine, Input, Loaded, Project, RunControl, RunResult};
use crate::analysis::{Schedule, Turn};
use crate::ide;
use crate::project::{DeployedObject, Deployment, DeploymentKind, join_flux_roots};
use crate::source::FileId;
use crate::text::decode;
use crate::tools::TOOLBOX;
use crate::tools::kubernetes::folders::kustomization_in;

pub struct Schedules {
    pub project: Project,
    /// The schedules are ordered by tool, and then by place.
    pub all: Vec<Schedule>,
    pub errors: Vec<String>,
}

/// A deployment is paired with its tool, if that is known.
type Deployed = (Deployment, Option<DeploymentKind>);

impl Engine {
    /// `named_tool` deploys the manifests that no other tool is seen to deploy.
    pub fn schedules(
        &self,
        inputs: &[Input],
        named_tool: Option<DeploymentKind>,
        run: &RunControl,
    ) -> Result<Schedules, Cancelled> {
        let RunResult { project, errors, .. } = self.check(inputs, run, |_, _, _| Ok(()))?;
        let patchers = self.patchers_of(inputs, &project);
        let more =
            [self.neighbours_of_flux_roots(&project, inputs), patchers.values().cloned().collect()].concat();
        let wider =
            if more.is_empty() { project.clone() } else { self.project(&[inputs, &more].concat(), run)? };
        let by_file: HashMap<_, _> = inputs.iter().map(|input| (&input.file, input)).collect();
        let input_of = |file: &FileId| {
            by_file.get(file).map_or_else(|| Input::of_included(file), |&input| input.clone())
        };
        let mut joined = join_flux_roots(wider.deployments(), wider.summaries());
        let asked_for: HashSet<_> = inputs.iter().chain(patchers.values()).map(|input| &input.file).collect();
        joined.retain(|deployment| deployment.files.iter().any(|file| asked_for.contains(file)));
        let loose = self.loose_deployments(&joined, &wider, inputs, named_tool);
        let with_tool = |deployment: Deployment| {
            let meant = || {
                self.tool_meant_by(
                    deployment.summaries.iter().map(|(file, _)| input_of(file)),
                    deployment.kind == DeploymentKind::Chart,
                )
            };
            let argo_cd = Some(DeploymentKind::ArgoCdApplication);
            let tool = match deployment.kind {
                DeploymentKind::KustomizeTree => named_tool.or_else(meant),
                DeploymentKind::Chart if named_tool.or_else(meant) == argo_cd => argo_cd,
                kind => Some(kind),
            };
            (deployment, tool)
        };
        let deployed: Vec<Deployed> = joined.into_iter().map(with_tool).chain(loose).collect();
        let mut all =
            map_in_pool(&deployed, |(deployment, tool)| self.schedule(deployment, *tool, &wider, &input_of));
        for entry in all
            .iter_mut()
            .flat_map(|one| &mut one.entries)
            .filter(|entry| patchers.contains_key(&entry.place.file))
        {
            entry.turn = Turn::Unlisted;
        }
        all.sort_by_key(|one| (one.tool.is_none(), one.tool, one.root.file.path().to_owned(), one.root.line));
        Ok(Schedules { project, all, errors })
    }

    /// Returns the project around the inputs, and around the kustomizations that use one as a patch.
    pub fn with_project_of_patches(&self, inputs: &[Input], run: &RunControl) -> Result<Project, Cancelled> {
        let patchers = self.patchers_of(inputs, &self.project(inputs, run)?);
        self.project(&[inputs, &Vec::from_iter(patchers.into_values())].concat(), run)
    }

    /// Returns each input that a kustomization names without including it, with that kustomization.
    fn patchers_of(&self, inputs: &[Input], project: &Project) -> HashMap<FileId, Input> {
        let included: HashSet<_> = project.deployments().iter().flat_map(|one| &one.files).collect();
        let patcher = |input: &Input| {
            let around = input
                .file
                .folder()
                .ancestors()
                .take(3)
                .find_map(|folder| kustomization_in(&self.sources, folder))?;
            let text = self.sources.read(around.path()).ok()?;
            let path = input
                .file
                .path()
                .strip_prefix(around.folder())
                .ok()?
                .to_str()?
                .replace(std::path::MAIN_SEPARATOR, "/");
            let names_it = |line: &str| !line.trim_start().starts_with('#') && line.contains(&path);
            text.lines().any(names_it).then(|| (input.file.clone(), Input::of_included(&around)))
        };
        inputs
            .iter()
            .filter(|input| input.language.is_manifest() && !included.contains(&input.file))
            .filter_map(patcher)
            .collect()
    }

    /// A Kustomization often depends on those in the files beside it.
    fn neighbours_of_flux_roots(&self, project: &Project, inputs: &[Input]) -> Vec<Input> {
        let known: HashSet<_> = inputs.iter().map(|input| &input.file).collect();
        let roots = project.deployments().iter().filter(|one| one.is_part_of_a_cluster());
        let folders: HashSet<_> = roots.map(|one| one.root.file.folder()).collect();
        let is_root = |file: &FileId| {
            project.summaries()[file]
                .facts
                .groups
                .iter()
                .any(|group| group.kind == DeploymentKind::FluxCluster)
        };
        let files =
            project.summaries().keys().filter(|file| folders.contains(file.folder()) && is_root(file));
        files.filter(|file| !known.contains(file)).map(Input::of_included).collect()
    }

    /// Groups the inputs that no deployment includes by their folder and their tool.
    fn loose_deployments(
        &self,
        deployments: &[Deployment],
        project: &Project,
        inputs: &[Input],
        named_tool: Option<DeploymentKind>,
    ) -> Vec<Deployed> {
        let included: HashSet<_> =
            deployments.iter().flat_map(|one| &one.summaries).map(|(file, _)| file).collect();
        let mut groups = BTreeMap::<(&Path, _), Vec<_>>::new();
        for input in inputs.iter().filter(|input| !included.contains(&input.file)) {
            // A workflow or a values file may be a template too, and holds no object.
            let may_hold_objects =
                || input.language.is_program() || self.text_of(input).contains("apiVersion");
            if Deployment::of_files(&[&input.file], project.summaries(), |_| true).is_some()
                && may_hold_objects()
            {
                let own = input.language.is_program().then_some(DeploymentKind::PulumiProject);
                let tool =
                    own.or(named_tool).or_else(|| self.tool_meant_by([input.clone()].into_iter(), false));
                groups.entry((input.file.folder(), tool)).or_default().push(&input.file);
            }
        }
        // An Application or a Composition is listed as the start of its own deployment.
        let roots: HashSet<_> = deployments.iter().map(|one| project.locate(&one.root)).collect();
        let is_kept = |object: &DeployedObject| !roots.contains(&project.locate(&object.place()));
        let of_group = |((_, tool), files): (_, Vec<_>)| {
            Some((Deployment::of_files(&files, project.summaries(), is_kept)?, tool))
        };
        groups.into_iter().filter_map(of_group).collect()
    }

    fn text_of(&self, input: &Input) -> String {
        decode(&input.bytes(&self.sources).unwrap_or_default()).text.into_owned()
    }

    /// Returns the only tool whose own settings the files have. Helm's count only in a chart, as other tools read them too.
    fn tool_meant_by(&self, files: impl Iterator<Item = Input>, is_chart: bool) -> Option<DeploymentKind> {
        let mut meant = BTreeSet::new();
        for text in files.map(|input| self.text_of(&input)) {
            meant.extend(TOOLBOX.schedulers().filter(|tool| tool.is_meant_by(&text)).map(|tool| tool.kind()));
        }
        meant.retain(|tool| is_chart || *tool != DeploymentKind::Chart);
        meant.pop_first().filter(|_| meant.is_empty())
    }

    fn schedule(
        &self,
        deployment: &Deployment,
        tool: Option<DeploymentKind>,
        project: &Project,
        input_of: &impl Fn(&FileId) -> Input,
    ) -> Schedule {
        let mut others = Vec::from_iter(&deployment.files);
        others.sort_by_key(|file| file.path());
        let mut seen = HashSet::new();
        let in_order =
            deployment.summaries.iter().map(|(file, _)| file).chain(others).filter(|file| seen.insert(*file));
        let open = |input: Input| {
            let into_file = |loaded| if let Loaded::Text(text) = loaded { Some(text.file) } else { None };
            let uncompared = Input { is_named: false, ..input };
            Some((self.load(&self.sources, &uncompared, true, into_file).ok()??, input.is_named))
        };
        let opened: Vec<_> = in_order.map(input_of).filter_map(open).collect();
        let files: Vec<_> = opened.iter().map(|(file, is_named)| (file, *is_named)).collect();
        ide::schedule(deployment, tool, &files, &|place| project.locate(place))
    }
}
