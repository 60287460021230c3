//! The whole of a port, behind [`port`]: from a log, a build or the source alone to a report and
//! a patch.
//!
//! For each kernel to port to, `target` gathers issues and builds. `patcher` has them diagnosed and
//! makes a job of each, with its migration from `migrations`. `solving` makes the fixes, and corrects
//! them by what builds show.

mod baseline;
mod builds;
mod coccinelle;
mod fixes;
mod job;
mod learning;
mod links;
mod migrations;
mod pair;
mod patcher;
mod solving;
mod target;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use prequel_fix::{Compat, Draft};
use prequel_indexer::{Index, Monitor};
use prequel_kernel::Driver;
use prequel_reduce::{Log, Sources};
use serde::Deserialize;

use self::baseline::Baseline;
pub use self::learning::learn;
pub use self::links::real_diff;
use self::migrations::Library;
use self::target::TargetPort;
use crate::bug_report::Reported;
use crate::report::{Patch, PortIssue, Report, Summary};
use crate::{Error, Result};

/// Contents by path, relative to the driver's folder.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    #[serde(skip)]
    pub source: Option<PathBuf>,
    /// The kernel that the driver was written for; chosen from history if `None`.
    pub from: Option<String>,
    /// The kernels to port to; taken from the log if there is none.
    pub to: Vec<String>,
    /// Pathspecs of the kernel's files that are not to be learnt from.
    pub exclude: Vec<String>,
    /// Commits for each issue; 0 for all.
    pub limit: usize,
    pub wants_patch: bool,
    pub compat: Option<Compat>,
    /// Other kernels on which the driver builds, and must go on building.
    pub kept: Vec<String>,
    /// The oldest kernel to serve, in place of what the driver's files say.
    pub floor: Option<prequel_syntax::Version>,
    /// Folders of modules that are not to be ported.
    pub left_out: Vec<String>,
    /// For a fix's id, `skip` or the id of a way. These override the driver's own file.
    pub choices: BTreeMap<String, String>,
    pub learnt: Vec<PathBuf>,
    /// There if the target only stands in for the kernel of the log.
    pub reported: Option<Reported>,
    pub skips_recipes: bool,
    pub skips_installed_sources: bool,
    pub checks_with_coccinelle: bool,
}

pub struct Built {
    pub log: Vec<u8>,
    pub succeeded: bool,
    /// The copy of the driver that was built.
    pub folder: PathBuf,
}

/// Builds a copy of the driver with some files changed.
pub trait Builder: Sync {
    /// `kernel` is as the request names it, or empty. `None` if it cannot build for that kernel.
    fn build(&self, kernel: &str, files: &Files) -> Option<Built>;
}

/// A clone whose index is opened only if a kernel turns out to be a revision.
pub trait Indexed: Sync {
    fn index(&self) -> prequel_indexer::Result<&Index>;
}

/// What a port runs with.
#[derive(Clone, Copy)]
pub struct Tools<'m> {
    pub clone: Option<&'m dyn Indexed>,
    pub builder: Option<&'m dyn Builder>,
    pub monitor: &'m dyn Monitor,
    /// Is told of each issue as soon as it is explained.
    pub announce: &'m (dyn Fn(&PortIssue) + Sync),
}

impl<'m> Tools<'m> {
    fn index(self) -> Result<&'m Index> {
        Ok(self.clone.ok_or(Error::NoRepository)?.index()?)
    }
}

/// One file that the patch changes. `old` is `None` if it is new.
pub struct FileEdit {
    pub path: String,
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

pub struct Outcome {
    pub report: Report,
    pub diff: Vec<u8>,
    pub edits: Vec<FileEdit>,
    /// The id of each fix, in the order that they were made, with the files as it left them.
    pub steps: Vec<(String, Files)>,
}

pub fn port(request: &Request, mut log: Option<Log>, tools: Tools<'_>) -> Result<Outcome> {
    let sources = Sources::at(request.source.as_deref())?;
    if log.is_none() && request.source.is_none() {
        return Err(Error::NothingToRead);
    }
    let library = Library::open(request, &sources)?;
    let mut progress = Progress {
        driver: Driver::read(&sources).leaving_out(&request.left_out),
        baseline: Baseline::default(),
        draft: None,
        report: None,
        rules: String::new(),
    };
    let targets = pair::in_order(request, tools)?;
    for (position, target) in targets.iter().enumerate() {
        let from = match position {
            0 => request.from.clone(),
            _ => targets[position - 1].clone(),
        };
        // The kernels that earlier steps came from must go on building too.
        let earlier = std::iter::once(&request.from)
            .chain(&targets)
            .take(position)
            .flatten();
        let target_port = TargetPort {
            kept: request.kept.iter().chain(earlier).cloned().collect(),
            is_first: position == 0,
            request,
            sources: &sources,
            library: &library,
            tools,
            from,
            to: target.clone(),
        };
        target_port.run(log.take(), &mut progress)?;
    }
    let Progress {
        draft,
        report,
        rules,
        ..
    } = progress;
    let mut report = report.expect("there is always a target");
    let Some(draft) = draft else {
        return Ok(Outcome {
            report,
            diff: Vec::new(),
            edits: Vec::new(),
            steps: Vec::new(),
        });
    };
    build_the_rest(request, &targets, &draft, tools, &mut report)?;
    finish(
        report,
        &draft,
        rules,
        sources.root().unwrap_or(Path::new(".")),
    )
}

/// What the ports to earlier targets have made.
struct Progress {
    driver: Driver,
    baseline: Baseline,
    draft: Option<Draft>,
    report: Option<Report>,
    rules: String,
}

/// Builds the finished patch on the old kernel and on the earlier targets, which its guards must
/// leave working.
fn build_the_rest(
    request: &Request,
    targets: &[Option<String>],
    draft: &Draft,
    tools: Tools<'_>,
    report: &mut Report,
) -> Result<()> {
    let Some(builder) = tools
        .builder
        .filter(|_| request.compat.is_some() && !draft.changed().is_empty())
    else {
        return Ok(());
    };
    let specs = [&request.from]
        .into_iter()
        .chain(&targets[..targets.len() - 1]);
    for (spec, result) in specs.zip(&mut report.kernels) {
        let built = spec
            .as_ref()
            .and_then(|spec| builder.build(spec, draft.changed()));
        check_cancelled(tools.monitor)?;
        let builds = built.map(|built| built.succeeded);
        if builds == Some(false) && result.builds != Some(false) {
            report.warnings.push(format!(
                "the patched driver does not build on {}",
                result.name
            ));
        }
        result.builds = builds;
    }
    Ok(())
}

fn finish(mut report: Report, draft: &Draft, rules: String, source: &Path) -> Result<Outcome> {
    let edit = |(path, new): (&String, &Vec<u8>)| FileEdit {
        path: path.clone(),
        old: draft.original(path).map(|old| old.to_vec()),
        new: new.clone(),
    };
    let edits: Vec<FileEdit> = draft.changed().iter().map(edit).collect();
    let diff = links::real_diff(source, &edits)?;
    report.warnings.extend(diff.folder.map(|folder| {
        format!("some of the driver's files are links to files outside its folder, so the patch is to be applied in {}", folder.display())
    }));
    let targets = || report.kernels.iter().skip(1).map(|result| result.builds);
    let builds = targets()
        .find(|builds| *builds != Some(true))
        .unwrap_or(Some(true));
    let breaks_old = report
        .kernels
        .first()
        .is_some_and(|old| old.builds == Some(false));
    let mut summary = Summary::default();
    for fix in report
        .issues
        .iter_mut()
        .filter_map(|issue| issue.fix.as_mut())
    {
        *fix.tally(&mut summary) += 1;
        if breaks_old {
            fix.doubt_compilation();
        }
    }
    report.summary = Some(summary);
    report.patch = Some(Patch {
        diff: String::from_utf8_lossy(&diff.text).into_owned(),
        rules,
        files: diff.files,
        builds,
    });
    Ok(Outcome {
        report,
        diff: diff.text,
        edits,
        steps: draft
            .steps()
            .map(|step| (step.id.clone(), step.files.clone()))
            .collect(),
    })
}

fn check_cancelled(monitor: &dyn Monitor) -> Result<()> {
    match monitor.cancelled() {
        true => Err(prequel_indexer::Error::Cancelled.into()),
        false => Ok(()),
    }
}
