//! All of `prequel check`: from what the user typed to the report.

use std::path::PathBuf;

use prequel_indexer::{CommitRange, Index, Monitor};
use prequel_kernel::{Driver, Evidence, Kernel};
use prequel_reduce::query::{self, Direction};
use prequel_reduce::{Issue, Sources};
use prequel_syntax::Version;
use serde::Serialize;

use crate::cautions::{Caution, early_warnings, silent_breaks};
use crate::flips::flips;
use crate::floor::{DeadBranch, dead_branches};
use crate::forecast::{Forecast, Pair};
use crate::span::{Span, span};
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub source: PathBuf,
    pub from: String,
    pub to: Vec<String>,
    /// Also find the releases that the driver builds on.
    pub wants_span: bool,
    /// The oldest version that the driver must support.
    pub floor: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub start: About,
    pub kernels: Vec<Outlook>,
    pub range: Option<Span>,
    pub dead_branches: Option<Vec<DeadBranch>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct About {
    pub name: String,
    pub version: Option<Version>,
    pub evidence: Evidence,
}

/// All that is foreseen for one kernel.
#[derive(Clone, Debug, Serialize)]
pub struct Outlook {
    #[serde(flatten)]
    pub kernel: About,
    pub builds: Option<bool>,
    pub issues: Vec<Queried>,
    pub unsure: Vec<Queried>,
    pub silent: Vec<Caution>,
    pub early: Vec<Caution>,
    pub notes: Vec<String>,
}

/// An issue, with the query that finds examples of its fix.
#[derive(Clone, Debug, Serialize)]
pub struct Queried {
    #[serde(flatten)]
    pub issue: Issue,
    pub query: Option<String>,
}

impl Queried {
    pub(crate) fn all(issues: Vec<Issue>, old: &Kernel<'_>, new: &Kernel<'_>) -> Vec<Self> {
        let is_backport = new
            .version()
            .zip(old.version())
            .is_some_and(|(new, old)| new < old);
        let direction = if is_backport {
            Direction::Backward
        } else {
            Direction::Forward
        };
        let queried = |issue: Issue| Self {
            query: query::generate(&issue, direction),
            issue,
        };
        issues.into_iter().map(queried).collect()
    }
}

impl About {
    fn of(kernel: &Kernel<'_>) -> Self {
        Self {
            name: kernel.name().to_owned(),
            version: kernel.version(),
            evidence: kernel.evidence(),
        }
    }
}

/// Corrects the issues that are foreseen for a driver between an old kernel and a new one.
pub type Diagnose<'d> = &'d dyn Fn(&Driver, [&Kernel<'_>; 2], Vec<Issue>) -> Vec<Issue>;

/// `index` is needed for the kernels that are revisions, and for the span.
pub fn check(
    request: &Request,
    index: Option<&Index>,
    monitor: &dyn Monitor,
    diagnose: Diagnose,
) -> Result<Report> {
    let parse = |text: &String| Version::parse(text).ok_or_else(|| Error::BadFloor(text.clone()));
    let floor = request.floor.as_ref().map(parse).transpose()?;
    let history = request
        .wants_span
        .then(|| index.ok_or(Error::SpanWithoutClone))
        .transpose()?;
    let sources = Sources::open(&request.source)?;
    sources.check_sizes()?;
    let driver = Driver::read(&sources);
    if driver.is_kernel_tree() {
        return Err(Error::WholeTree(request.source.clone()));
    }
    if driver.units().is_empty() {
        return Err(Error::NoDriver(request.source.clone()));
    }
    let specs: Vec<&String> = std::iter::once(&request.from).chain(&request.to).collect();
    let mut kernels = open_all(&specs, index, monitor)?;
    // A tree that was never configured does not tell its architecture, but another kernel may.
    let configured = kernels.iter().find(|it| it.configuration().is_some());
    if let Some(architecture) = configured.map(|it| it.architecture().to_owned()) {
        kernels = kernels
            .into_iter()
            .map(|it| {
                if it.configuration().is_some() {
                    it
                } else {
                    it.with_architecture(&architecture)
                }
            })
            .collect();
    }
    let old = &kernels[0];
    let mut outlooks: Vec<_> = kernels[1..]
        .iter()
        .map(|new| {
            let mut found = outlook(&driver, old, new);
            let issues = found.issues.into_iter().map(|it| it.issue).collect();
            found.issues = Queried::all(diagnose(&driver, [old, new], issues), old, new);
            let is_issue = |name: &String| {
                found
                    .issues
                    .iter()
                    .any(|it| it.issue.symbol.as_ref() == Some(name))
            };
            found.silent.retain(|it| !is_issue(&it.symbol));
            found
        })
        .collect();
    for caution in outlooks.iter_mut().flat_map(|it| &mut it.early) {
        if let Some((index, name)) = index
            .filter(|_| old.evidence() == Evidence::History)
            .zip(caution.replacement.as_ref())
        {
            caution.since = first_release(index, name)?.or(caution.since.take());
        }
    }
    let report = Report {
        start: About::of(old),
        kernels: outlooks,
        range: history
            .map(|index| span(&driver, old, index, monitor))
            .transpose()?,
        dead_branches: floor.map(|floor| dead_branches(&driver, old, floor)),
    };
    kernels
        .iter()
        .find_map(Kernel::failure)
        .map_or(Ok(report), |error| Err(error.into()))
}

fn open_all<'a>(
    specs: &[&String],
    index: Option<&'a Index>,
    monitor: &'a dyn Monitor,
) -> Result<Vec<Kernel<'a>>> {
    let commit = |spec: &&String| {
        index
            .filter(|_| !Kernel::names_one(spec))
            .map(|it| it.repo().resolve(spec))
            .transpose()
    };
    let commits: Vec<_> = specs.iter().map(commit).collect::<Result<_, _>>()?;
    // What became of an export is known only from the commits in between.
    if let Some((index, from)) = index.zip(commits[0]) {
        for &to in commits[1..].iter().flatten() {
            let is_backport = index.repo().is_ancestor(to, from)?;
            let (older, newer) = if is_backport { (to, from) } else { (from, to) };
            index.ensure(&CommitRange::between(older, newer), monitor)?;
        }
    }
    // Each has its own thread, since one may wait for a cache that another is writing.
    std::thread::scope(|scope| {
        let open = |(spec, commit): (&'_ &'_ String, _)| {
            let spec = (*spec).clone();
            scope.spawn(move || match index.zip(commit) {
                Some((index, commit)) => Kernel::at(index, commit, &spec, monitor),
                None => Kernel::open(&spec, monitor),
            })
        };
        let threads: Vec<_> = specs.iter().zip(commits).map(open).collect();
        let joined = threads.into_iter().map(|it| {
            it.join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        Ok(joined.collect::<Result<_, _>>()?)
    })
}

/// The release that first declared a name, if the indexed history saw that happen.
fn first_release(index: &Index, name: &str) -> Result<Option<String>> {
    let changes = index.declaration_changes(name)?;
    let first = changes.first().filter(|it| it.before.is_none());
    let is_move = |commit| {
        changes
            .iter()
            .any(|it| it.commit == commit && it.before.is_some())
    };
    match first.filter(|it| !is_move(it.commit)) {
        Some(added) => Ok(index.release_of(added.commit)?),
        None => Ok(None),
    }
}

/// The forecast for one kernel, with its silent breaks and early warnings.
pub fn outlook(driver: &Driver, old: &Kernel<'_>, new: &Kernel<'_>) -> Outlook {
    Pair::with(driver, old, new, |pair| {
        let flips = flips(pair);
        let cautions = || (silent_breaks(pair, &flips), early_warnings(pair));
        let (forecast, (mut silent, early)) = rayon::join(|| pair.forecast(&flips), cautions);
        let Forecast {
            builds,
            issues,
            unsure,
            notes,
        } = forecast;
        silent.retain(|it| {
            issues
                .iter()
                .all(|issue| issue.symbol.as_ref() != Some(&it.symbol))
        });
        Outlook {
            kernel: About::of(new),
            builds,
            issues: Queried::all(issues, old, new),
            unsure: Queried::all(unsure, old, new),
            silent,
            early,
            notes,
        }
    })
}
