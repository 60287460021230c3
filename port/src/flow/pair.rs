//! Opens the two kernels of a port, with all the evidence that there is about them.

use std::sync::OnceLock;

use prequel_indexer::{Monitor, Oid};
use prequel_kernel::{Evidence, Kernel};
use prequel_reduce::query::Direction;
use prequel_reduce::{Log, Sources};

use super::{Request, Tools};
use crate::explainer::{Explainer, Options};
use crate::report::EvidenceUsed;
use crate::versions::{Revision, Versions};
use crate::{Error, Result};

pub struct Pair<'p> {
    pub old: Kernel<'p>,
    pub new: Kernel<'p>,
    /// Other kernels on which the driver must go on building.
    pub kept: Vec<Kernel<'p>>,
    pub versions: Versions,
    /// There if both kernels are revisions.
    pub history: Option<Explainer<'p>>,
    monitor: &'p dyn Monitor,
    uses_installed_sources: bool,
    /// Unpacking takes a minute, so the archives are opened only when headers do not suffice.
    archives: OnceLock<Result<Option<[Kernel<'p>; 2]>, String>>,
}

fn open<'p>(spec: &str, tools: Tools<'p>) -> Result<Kernel<'p>> {
    if Kernel::names_one(spec) {
        return Ok(Kernel::open(spec, tools.monitor)?);
    }
    let index = tools.index()?;
    Ok(Kernel::at(
        index,
        index.repo().resolve(spec)?,
        spec,
        tools.monitor,
    )?)
}

/// The targets from the oldest to the newest, so that each is ported from the one before it.
pub fn in_order(request: &Request, tools: Tools<'_>) -> Result<Vec<Option<String>>> {
    if request.to.len() < 2 {
        return Ok(vec![request.to.first().cloned()]);
    }
    let version = |spec: &String| Ok((open(spec, tools)?.version(), spec.clone()));
    let mut targets: Vec<_> = request.to.iter().map(version).collect::<Result<_>>()?;
    targets.sort();
    targets.dedup();
    let start = request
        .from
        .as_ref()
        .map(version)
        .transpose()?
        .and_then(|(version, _)| version);
    let is_older = |(version, _): &(Option<_>, String)| {
        version.zip(start).is_some_and(|(own, start)| own < start)
    };
    if targets.iter().all(is_older) {
        targets.reverse();
    } else if let Some((_, spec)) = targets.iter().find(|target| is_older(target)) {
        return Err(Error::TargetsOnBothSides(spec.clone()));
    }
    Ok(targets.into_iter().map(|(_, spec)| Some(spec)).collect())
}

impl<'p> Pair<'p> {
    pub fn open(
        request: &Request,
        [from, to]: [Option<&str>; 2],
        log: &Log,
        sources: &'p Sources,
        tools: Tools<'p>,
    ) -> Result<Self> {
        let is_outside = |spec: Option<&str>| spec.is_some_and(Kernel::names_one);
        let (old, new, history) = if is_outside(from) || is_outside(to) {
            let from = from.ok_or(Error::KernelNotNamed("--from"))?;
            let to = to
                .or(log.kernel.as_deref().filter(|name| Kernel::names_one(name)))
                .ok_or(Error::KernelNotNamed("--to"))?;
            let (old, new) = both(|| open(from, tools), || open(to, tools));
            (old?, new?, None)
        } else {
            let index = tools.index()?;
            let options = Options {
                from: from.map(str::to_owned),
                to: to.map(str::to_owned),
                exclude: request.exclude.clone(),
                limit: request.limit,
                thorough: request.wants_patch,
            };
            let history = Explainer::new(index, log, sources, &options, tools.monitor)?;
            let (old, new) = history.kernels()?;
            (old, new, Some(history))
        };
        if old.id() == new.id() {
            return Err(Error::SameKernel(old.name().to_owned()));
        }
        let versions = history.as_ref().map_or_else(
            || versions_of(&old, &new),
            |history| history.versions().clone(),
        );
        Ok(Self {
            old,
            new,
            kept: Vec::new(),
            versions,
            history,
            monitor: tools.monitor,
            uses_installed_sources: !request.skips_installed_sources,
            archives: OnceLock::new(),
        })
    }

    pub fn keep(&mut self, specs: &[String], tools: Tools<'p>) -> Result<()> {
        self.kept = specs
            .iter()
            .map(|spec| open(spec, tools))
            .collect::<Result<_>>()?;
        Ok(())
    }

    pub fn is_backport(&self) -> bool {
        self.versions.direction == Direction::Backward
    }

    fn has_sources(&self) -> bool {
        [&self.old, &self.new]
            .iter()
            .all(|kernel| kernel.evidence() == Evidence::Sources)
    }

    fn installed_archives(&self) -> Option<[String; 2]> {
        let path = |kernel: &Kernel| Some(kernel.installed_source()?.to_str()?.to_owned());
        let [old, new] = [path(&self.old)?, path(&self.new)?];
        (self.uses_installed_sources && self.history.is_none() && old != new).then_some([old, new])
    }

    /// Whether more can be learnt from source archives than the two kernels show.
    pub fn has_archives(&self) -> bool {
        !self.has_sources() && self.installed_archives().is_some()
    }

    /// The two kernels' source trees, which hold examples. Archives are opened only if `unpacks`.
    pub fn trees(&self, unpacks: bool) -> Result<Option<[&Kernel<'p>; 2]>> {
        if self.has_sources() {
            return Ok(Some([&self.old, &self.new]));
        }
        let unpack = || {
            let Some([old, new]) = self.installed_archives() else {
                return Ok(None);
            };
            let (old, new) = both(
                || Kernel::open(&old, self.monitor),
                || Kernel::open(&new, self.monitor),
            );
            old.and_then(|old| Ok(Some([old, new?])))
                .map_err(|error| error.to_string())
        };
        match unpacks.then(|| self.archives.get_or_init(unpack)) {
            Some(Err(reason)) => Err(Error::InstalledSource(reason.clone())),
            Some(Ok(found)) => Ok(found.as_ref().map(<[_; 2]>::each_ref)),
            None => Ok(None),
        }
    }

    /// Raises a read that failed during a look-up.
    pub fn check(&self) -> Result<()> {
        super::check_cancelled(self.monitor)?;
        self.old
            .failure()
            .or_else(|| self.new.failure())
            .map_or(Ok(()), |error| Err(error.into()))
    }

    pub fn evidence(&self, used_archives: bool) -> EvidenceUsed {
        let series = |kernel: &Kernel| {
            kernel
                .version()
                .map(|version| format!("linux-source-{}", version.release()))
        };
        let packages = series(&self.old)
            .zip(series(&self.new))
            .filter(|(old, new)| old != new);
        let clone = "`--repo CLONE` with tags for --from and --to, or `--learnt FILE`, would add the commits and the releases that made each change.";
        let (level, more) = match () {
            () if self.history.is_some() => (Evidence::History, None),
            () if self.has_sources() || used_archives => {
                (Evidence::Sources, Some(clone.to_owned()))
            }
            () if self.has_archives() => (Evidence::Headers, Some(clone.to_owned())),
            () => (
                Evidence::Headers,
                Some(match packages {
                    Some((old, new)) => format!(
                        "The two kernels' sources would add examples: `apt install {old} {new}` on Debian and leave out --no-sources, or give their archives as --from and --to."
                    ),
                    None => {
                        "The two kernels' source archives, as --from and --to, would add examples."
                            .to_owned()
                    }
                }),
            ),
        };
        EvidenceUsed { level, more }
    }
}

/// Each kernel has a thread of its own, since unpacking an archive uses only one.
fn both<T: Send>(left: impl FnOnce() -> T + Send, right: impl FnOnce() -> T + Send) -> (T, T) {
    std::thread::scope(|scope| {
        let left = scope.spawn(left);
        let right = right();
        (
            left.join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            right,
        )
    })
}

/// A kernel that is no revision has git's id for "none".
fn versions_of(old: &Kernel, new: &Kernel) -> Versions {
    let none = Oid::from_hex("0".repeat(40)).expect("forty digits");
    let revision = |kernel: &Kernel| Revision {
        name: kernel.name().to_owned(),
        id: none,
        chosen_because: None,
    };
    let is_backport = old
        .version()
        .zip(new.version())
        .is_some_and(|(old, new)| new < old);
    Versions {
        source: revision(old),
        target: revision(new),
        direction: if is_backport {
            Direction::Backward
        } else {
            Direction::Forward
        },
        warning: None,
    }
}
