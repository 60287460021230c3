//! Names the driver's own version test as a cause, where a kernel has taken a change early.
//!
//! ```c
//! #if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
//!     class_create(THIS_MODULE, "dial");   /* a vendor's 5.14 has the call of 6.4 */
//! #else
//!     class_create("dial");
//! #endif
//! ```

use prequel_fix::{Api, mentions};
use prequel_reduce::Issue;
use prequel_syntax::condition::{evaluate, version_macros};
use prequel_syntax::conditionals::{self, Branch};
use prequel_syntax::{LineIndex, Version};

use super::Diagnoser;

/// Later than any release that a driver tests for.
const FUTURE: [u32; 3] = [200, 0, 0];

/// Adds advice if the issue is in a branch for older kernels, and the driver has one for later ones.
pub fn explain(
    issue: &mut Issue,
    api: &Api,
    Diagnoser { driver, old, new }: Diagnoser,
) -> Option<()> {
    let place = issue
        .locations
        .first()
        .filter(|_| issue.details.advice.is_none())?;
    let (text, version) = (driver.text(&place.file)?, new.version()?);
    let is_early = |step: &prequel_fix::facts::Step| step.when.release > version;
    let is_backported = new.is_vendor() || prequel_fix::facts::steps(api).iter().any(is_early);
    if !is_backported || old.version() > Some(version) || !api.has_changed(old, new) {
        return None;
    }
    let (lines, future) = (LineIndex::new(&text), version_macros(Version::new(FUTURE)));
    let offset = lines.offset(place.line);
    let admits_future = |branch: &Branch| {
        branch
            .condition
            .as_ref()
            .is_none_or(|test| evaluate(test, &future) == Some(true))
    };
    let tests_version = |branch: &&Branch| {
        branch
            .condition
            .as_ref()
            .is_some_and(|it| mentions(it.as_bytes(), "LINUX_VERSION_CODE"))
    };
    let (test, later) = conditionals::of(&text).into_iter().rev().find_map(|own| {
        let picked = own
            .branches
            .iter()
            .position(|it| it.body.contains(&offset))?;
        let later = own
            .branches
            .iter()
            .position(admits_future)
            .filter(|later| *later != picked)?;
        let test = own.branches.iter().find(tests_version)?;
        Some((test.directive.start, own.branches[later].body.start))
    })?;
    issue.details.advice = Some(format!(
        "The version test at {}:{} takes {} for Linux {}, but that kernel has this change already. The branch at line {} is the driver's own code for later kernels.",
        place.file,
        lines.line(test),
        new.name(),
        version.release(),
        lines.line(later)
    ));
    Some(())
}
