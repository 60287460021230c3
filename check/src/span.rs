//! The releases of a clone that a driver builds on.

use prequel_indexer::{Index, Monitor, Tag};
use prequel_kernel::{Driver, Kernel};
use prequel_syntax::Version;
use serde::Serialize;

use crate::{Error, Queried, Result, detect};

#[derive(Clone, Debug, Serialize)]
pub struct Span {
    pub oldest: String,
    pub newest: String,
    /// `None` if the driver builds on the clone's first release.
    pub before: Option<End>,
    /// `None` if it builds on the clone's last release.
    pub after: Option<End>,
}

/// The nearest release on which the driver fails.
#[derive(Clone, Debug, Serialize)]
pub struct End {
    pub release: String,
    pub issues: Vec<Queried>,
}

pub fn span(
    driver: &Driver,
    start: &Kernel<'_>,
    index: &Index,
    monitor: &dyn Monitor,
) -> Result<Span> {
    let here = start
        .version()
        .ok_or_else(|| Error::NoVersion(start.name().to_owned()))?
        .release();
    let mainline = |tag: Tag| {
        Some((
            Version::parse(&tag.name).filter(|it| *it == it.release())?,
            tag,
        ))
    };
    let releases: Vec<_> = index
        .repo()
        .releases()?
        .into_iter()
        .filter_map(mainline)
        .collect();
    let older = releases.iter().rev().filter(|it| it.0 < here);
    let newer = releases.iter().filter(|it| it.0 > here);
    let side = |tags: Vec<&Tag>| {
        let breaks = |at: usize| {
            let kernel = Kernel::at(index, tags[at].commit, &tags[at].name, monitor)?
                .with_architecture(start.architecture());
            let forecast = detect(driver, start, &kernel);
            kernel.failure().map_or(Ok(()), Err)?;
            Ok((forecast.builds == Some(false))
                .then(|| Queried::all(forecast.issues, start, &kernel)))
        };
        let (good, issues) = first_break(tags.len(), breaks)?;
        let last_good = good
            .checked_sub(1)
            .map_or(start.name(), |at| &tags[at].name);
        let end = issues.map(|issues| End {
            release: tags[good].name.clone(),
            issues,
        });
        Ok::<_, Error>((last_good.to_owned(), end))
    };
    let (oldest, before) = side(older.map(|it| &it.1).collect())?;
    let (newest, after) = side(newer.map(|it| &it.1).collect())?;
    Ok(Span {
        oldest,
        newest,
        before,
        after,
    })
}

/// How many of `count` releases come before the first that breaks, and what breaks there. Reading
/// a release is slow, so this doubles its step and then bisects, taking a break to be for good.
fn first_break<T>(
    count: usize,
    breaks: impl Fn(usize) -> Result<Option<T>>,
) -> Result<(usize, Option<T>)> {
    let (mut good, mut bad, mut found) = (0, count, None);
    while good < bad {
        let at = if found.is_some() {
            good.midpoint(bad)
        } else {
            (good * 2).min(count - 1)
        };
        match breaks(at)? {
            Some(issues) => (bad, found) = (at, Some(issues)),
            None => good = at + 1,
        }
    }
    Ok((good, found))
}
