//! The port to one target kernel: gathers the issues, and drives the patcher until it is done.

use prequel_fix::Draft;
use prequel_reduce::{Log, Reduction, Sources, parse_log};

use super::baseline::Baseline;
use super::migrations::{Library, MigrationFinder};
use super::pair::Pair;
use super::patcher::Patcher;
use super::{Builder, Built, Files, Progress, Request, Tools, check_cancelled, coccinelle};
use crate::report::{KernelResult, Report};
use crate::{Error, Result};

/// One error hides others, but real drivers are done well before this.
const MOST_BUILDS: usize = 16;

pub struct TargetPort<'l> {
    pub request: &'l Request,
    pub sources: &'l Sources,
    pub library: &'l Library,
    pub tools: Tools<'l>,
    pub from: Option<String>,
    pub to: Option<String>,
    /// Kernels other than `from` on which the driver must go on building.
    pub kept: Vec<String>,
    pub is_first: bool,
}

impl TargetPort<'_> {
    fn build(&self, files: &Files) -> Result<Option<Built>> {
        let built = self
            .tools
            .builder
            .and_then(|builder| builder.build(self.to.as_deref().unwrap_or_default(), files));
        check_cancelled(self.tools.monitor)?;
        Ok(built)
    }

    fn baseline(&self, pair: &Pair) -> Result<Baseline> {
        let build = |(builder, from): (&dyn Builder, &str)| builder.build(from, &Files::new());
        let built = self.tools.builder.zip(self.from.as_deref()).and_then(build);
        check_cancelled(self.tools.monitor)?;
        let Some(failed) = built.filter(|built| !built.succeeded) else {
            return Ok(Baseline::default());
        };
        let (log, sources) = (read_log(&failed)?, Sources::open(&failed.folder)?);
        let issues = prequel_reduce::reduce(&log, &sources, Some(&pair.old)).issues;
        Ok(Baseline::new(pair.old.name(), issues))
    }

    pub fn run(&self, log: Option<Log>, progress: &mut Progress) -> Result<()> {
        let earlier = progress
            .draft
            .as_ref()
            .map(|draft| draft.changed().clone())
            .unwrap_or_default();
        let first = if log.is_none() {
            self.build(&earlier)?
        } else {
            None
        };
        let is_static = log.is_none() && first.is_none();
        let log = match (log, &first) {
            (Some(log), _) => log,
            (None, Some(built)) => read_log(built)?,
            (None, None) => Log::default(),
        };
        let specs = [self.from.as_deref(), self.to.as_deref()];
        let mut pair = Pair::open(self.request, specs, &log, self.sources, self.tools)?;
        if self.request.compat.is_some() {
            pair.keep(&self.kept, self.tools)?;
        }
        if self.is_first {
            progress.baseline = self.baseline(&pair)?;
        }
        let finder = MigrationFinder::new(&pair, self.library, self.request)?;
        let mut reduction = match &first {
            Some(built) => reduce(&pair, &log, &Sources::open(&built.folder)?),
            None => reduce(&pair, &log, self.sources),
        };
        reduction.warnings.extend(
            pair.history
                .iter()
                .flat_map(|history| history.warnings().to_vec()),
        );
        let mut patcher = Patcher::new(
            &finder,
            self.request,
            self.tools,
            self.sources,
            &progress.baseline,
            progress.driver.clone(),
            progress.draft.take(),
        );
        if is_static {
            self.sources.check_sizes()?;
            reduction.issues = patcher.forecast();
        }
        patcher.begin(&reduction.issues, first.as_ref());
        // A pasted log is often cut short, and one error hides others.
        if self.request.reported.is_some() && !is_static && self.tools.builder.is_none() {
            self.sources.check_sizes()?;
            reduction.issues.extend(patcher.forecast());
        }
        patcher.take_unnamed_causes()?;
        patcher.take(std::mem::take(&mut reduction.issues), first.as_ref())?;
        if self.request.wants_patch {
            reduction.warnings.extend(self.converge(
                &pair,
                &mut patcher,
                first.map(|_| earlier),
            )?);
            if is_static && patcher.last_build.is_none() {
                patcher.foresee_cures();
            }
            reduction.warnings.extend(patcher.warnings());
        }
        let mut report = self.report(&pair, &finder, &patcher, reduction)?;
        if self.request.checks_with_coccinelle && self.request.to.len() < 2 {
            coccinelle::confirm(&patcher, &mut report, self.tools.monitor)?;
        }
        progress.rules += &patcher.rules();
        progress.draft = patcher.into_draft();
        progress.report = Some(match progress.report.take() {
            Some(earlier) => earlier.continued_by(report),
            None => report,
        });
        Ok(())
    }

    /// Makes the fixes and builds, until the patch stops changing. `built` has the files of the
    /// build that has been made already. Gives a warning if it does not stop.
    fn converge(
        &self,
        pair: &Pair,
        patcher: &mut Patcher,
        mut built: Option<Files>,
    ) -> Result<Option<String>> {
        for _ in 0..MOST_BUILDS {
            patcher.solve()?;
            let files = patcher
                .draft()
                .map(Draft::changed)
                .cloned()
                .unwrap_or_default();
            if built.as_ref() == Some(&files) {
                return Ok(None);
            }
            let Some(build) = self.build(&files)? else {
                return Ok(None);
            };
            let issues = reduce(pair, &read_log(&build)?, &Sources::open(&build.folder)?).issues;
            patcher.take(issues, Some(&build))?;
            built = Some(files);
        }
        Ok(Some(format!(
            "the patch was still changing after {MOST_BUILDS} builds; apply it and go on"
        )))
    }

    fn report(
        &self,
        pair: &Pair,
        finder: &MigrationFinder,
        patcher: &Patcher,
        reduction: Reduction,
    ) -> Result<Report> {
        let Reduction {
            message_count,
            ignored,
            mut warnings,
            ..
        } = reduction;
        let issues = patcher.issues()?;
        let mut lost_configs = Vec::new();
        if let Some(history) = &pair.history {
            warnings.extend(history.unexplained_warning(&issues));
            lost_configs = history.lost_configs()?;
        }
        let result = |name: &str, builds| KernelResult {
            name: name.to_owned(),
            builds,
        };
        Ok(Report {
            kernels: vec![
                result(&pair.versions.source.name, None),
                result(&pair.versions.target.name, patcher.builds()),
            ],
            versions: pair.versions.clone(),
            issues,
            lost_configs,
            message_count,
            ignored,
            warnings,
            evidence: pair.evidence(finder.used_archives()),
            summary: None,
            patch: None,
        })
    }
}

fn read_log(built: &Built) -> Result<Log> {
    let log = parse_log(&built.log[..]).map_err(|cause| Error::Unreadable {
        path: built.folder.clone(),
        cause,
    })?;
    Ok(log)
}

/// The target's declarations name the struct of a member where the log and the driver cannot.
fn reduce(pair: &Pair, log: &Log, sources: &Sources) -> Reduction {
    prequel_reduce::reduce(log, sources, Some(&pair.new))
}
