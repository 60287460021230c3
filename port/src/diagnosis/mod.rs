//! Finds the cause of each issue, from the driver and the two kernels alone.
//!
//! A compiler blames what it sees. Here it says that `kmalloc` is unknown, though the new kernel
//! has it, and the cause is an include that is no longer pulled in:
//!
//! ```text
//! implicit declaration of function 'kmalloc'  ->  missing-include, <linux/slab.h>
//! ```
//!
//! Logs, builds and forecasts all come through here, so every command lists the same issues.
//! History only adds commits and dates to them.

mod blame;
mod cause;
mod containers;
mod includes;
mod named_functions;
mod places;
mod probes;
mod unreported;
mod version_tests;

use prequel_fix::{Trouble, root_of};
use prequel_indexer::{Index, Monitor};
use prequel_kernel::{Driver, Kernel};
use prequel_reduce::{Issue, Kind, Role};

pub use self::cause::{Cause, api_of, is_loss};

pub struct Diagnosis {
    pub issue: Issue,
    /// `None` if no edit can be the answer.
    pub cause: Option<Cause>,
    /// What to include, for a missing include.
    pub header: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Diagnoser<'d> {
    /// The files that the issues' lines refer to.
    pub driver: &'d Driver,
    pub old: &'d Kernel<'d>,
    pub new: &'d Kernel<'d>,
}

impl Diagnosis {
    pub fn new(issue: Issue, cause: Option<Cause>) -> Self {
        Self {
            issue,
            cause,
            header: None,
        }
    }

    /// Whether history can say anything of it. The symbol of a message that is not understood is only
    /// a name that it quotes, and no declaration shows a change that no compiler sees.
    pub fn has_history(&self, old: &Kernel) -> bool {
        let is_unreported =
            (self.cause.as_ref()).is_some_and(|it| it.trouble == Trouble::Unreported);
        !is_unreported
            && (self.issue.kind != Kind::Other
                || api_of(&self.issue).is_some_and(|api| api.is_in(old)))
    }

    fn has_cure_of(&self, other: &Self) -> bool {
        self.header.is_some() && self.header == other.header
            || self.cause.is_some() && self.cause == other.cause
    }
}

impl Diagnoser<'_> {
    /// Gives one diagnosis for each cause. `stays_apart` is asked before a cause is merged into the
    /// lost struct behind it, which is its second argument. Only a ranking of commits needs that, since
    /// each name has examples of its own.
    pub fn diagnose(
        self,
        issues: Vec<Issue>,
        stays_apart: &dyn Fn(&Cause, &Cause) -> bool,
    ) -> Vec<Diagnosis> {
        let Self { driver, old, new } = self;
        let split = issues
            .into_iter()
            .flat_map(|it| blame::by_hidden_member(it, old, new));
        let mut issues: Vec<Issue> = split.collect();
        blame::absorb_pasted_arguments(&mut issues, old);
        issues
            .iter_mut()
            .for_each(|it| blame::blame_wrapper(it, old));
        let split = issues
            .into_iter()
            .flat_map(|it| blame::by_only_change(it, driver, old, new));
        let mut found: Vec<Diagnosis> = split.map(|it| self.trace(it, stays_apart)).collect();
        includes::share_headers(&mut found, new);
        let mut merged: Vec<Diagnosis> = Vec::new();
        for one in found {
            match merged.iter_mut().find(|earlier| earlier.has_cure_of(&one)) {
                Some(earlier) => absorb(&mut earlier.issue, one.issue),
                None => merged.push(one),
            }
        }
        merged
    }

    fn trace(self, mut issue: Issue, stays_apart: &dyn Fn(&Cause, &Cause) -> bool) -> Diagnosis {
        let Self { old, new, .. } = self;
        containers::identify(&mut issue, self);
        blame::blame_inline_caller(&mut issue, self.driver, new);
        blame::blame_suspect(&mut issue, old, new);
        let header = includes::missing_header(&mut issue, self);
        let Some(cause) = Cause::of(&issue, old, new) else {
            return Diagnosis::new(issue, None);
        };
        // Code for ancient kernels needs no fix if the driver's own probe picked it by mistake.
        if let Some(probe) = probes::behind(&issue, &cause, self) {
            return probe;
        }
        version_tests::explain(&mut issue, &cause.api, self);
        // A struct that was renamed or abolished is one issue, wherever it shows.
        let root = root_of(&cause.api, old, new).map(Cause::changed);
        match root.filter(|root| cause.trouble == Trouble::Changed && !stays_apart(&cause, root)) {
            Some(root) => Diagnosis::new(root.explaining(&issue, old, new), Some(root)),
            None => Diagnosis {
                issue,
                cause: Some(cause),
                header,
            },
        }
    }

    /// The causes that a compiler does not name. It reports the damage that they do, if anything.
    pub fn unnamed_causes(self) -> Vec<Diagnosis> {
        let found = prequel_check::unnamed_causes(self.driver, self.old, self.new).into_iter();
        let with_cause = |issue: Issue| {
            let cause = api_of(&issue).map(Cause::changed);
            Diagnosis::new(issue, cause)
        };
        found
            .map(with_cause)
            .chain(unreported::find(self))
            .chain(named_functions::find(self))
            .collect()
    }
}

/// All of `prequel check`. Its issues are those that a port without a build starts from.
pub fn check(
    request: &prequel_check::Request,
    index: Option<&Index>,
    monitor: &dyn Monitor,
) -> prequel_check::Result<prequel_check::Report> {
    prequel_check::check(request, index, monitor, &|driver, [old, new], issues| {
        let diagnoser = Diagnoser { driver, old, new };
        let mut found = diagnoser.diagnose(issues, &|_, _| false);
        let mut unnamed = diagnoser.unnamed_causes();
        unnamed.retain(|it| {
            let is_known = found.iter().any(|known| known.cause == it.cause);
            !is_known
                && (it.cause.as_ref())
                    .is_some_and(|cause| cause.is_worth_listing(&cause.learnt(old, new)))
        });
        found.append(&mut unnamed);
        found.into_iter().map(|it| it.issue).collect()
    })
}

/// Adds another issue's messages and places to one that has the same cure.
pub fn absorb(issue: &mut Issue, mut other: Issue) {
    for message in other
        .messages
        .iter_mut()
        .filter(|message| message.role == Role::Cause)
    {
        message.role = Role::Repeat;
    }
    if other.name() != issue.name() {
        issue.summary += &format!(" It also cures {}.", other.name());
    }
    issue.messages.append(&mut other.messages);
    issue.messages_omitted += other.messages_omitted;
    issue.locations.append(&mut other.locations);
    issue.locations.sort();
    issue
        .locations
        .dedup_by(|left, right| (&left.file, left.line) == (&right.file, right.line));
}
