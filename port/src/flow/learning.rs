//! Learns the migrations between two kernels ahead of time, as one portable file.

use prequel_fix::facts::changed_apis;
use prequel_fix::{Api, Migration, MigrationFile, breaks_users, mentions};
use prequel_reduce::{Log, Sources};

use super::migrations::{Library, MigrationFinder};
use super::pair::Pair;
use super::{Request, Tools};
use crate::Result;
use crate::diagnosis::Cause;
use crate::report::PortIssue;

/// With no driver to go by, only this many of the most used APIs are learnt.
const MOST_LEARNT: usize = 500;

/// The text of a file with what the driver in `request.source` needs, or else the changes that
/// touched most of the kernel's own drivers.
pub fn learn(request: &Request, tools: Tools<'_>) -> Result<String> {
    let request = Request {
        wants_patch: true,
        limit: 1,
        ..request.clone()
    };
    let sources = Sources::at(request.source.as_deref())?;
    let specs = [
        request.from.as_deref(),
        request.to.first().map(String::as_str),
    ];
    let pair = Pair::open(&request, specs, &Log::default(), &sources, tools)?;
    let library = Library::default();
    let finder = MigrationFinder::new(&pair, &library, &request)?;
    tools.monitor.progress("Comparing the headers", 0, 0);
    let mut apis = changed_apis(&pair.old, &pair.new);
    if request.source.is_some() {
        let texts: Vec<_> = sources
            .files()
            .filter_map(|path| sources.read(path))
            .collect();
        let is_used = |name: &str| texts.iter().any(|text| mentions(text, name));
        apis.retain(|api| {
            is_used(api.name())
                && api
                    .container()
                    .is_none_or(|tag| is_used(tag) || !api.is_in(&pair.new))
        });
    } else {
        let trees = pair.trees(true)?;
        let users = |api: &Api| match (&pair.history, trees) {
            (Some(history), _) => history.popularity(&api.telling_names()),
            (None, Some([old, _])) => Ok(old.users(&api.telling_names()).len() as u64),
            (None, None) => Ok(u64::from(
                api.declarations(&pair.old)
                    .iter()
                    .any(|found| found.path.starts_with("include/linux/")),
            )),
        };
        let mut counted: Vec<_> = apis
            .into_iter()
            .map(|api| Ok((users(&api)?, api)))
            .collect::<Result<_>>()?;
        counted.sort_by_key(|(count, api)| {
            (
                !matches!(api, Api::BuildVariable(_)),
                std::cmp::Reverse(*count),
            )
        });
        apis = counted.into_iter().map(|(_, api)| api).collect();
    }
    let most = if request.source.is_some() {
        usize::MAX
    } else {
        MOST_LEARNT
    };
    let causes = apis.into_iter().filter(|api| {
        let (old, new) = (&pair.old, &pair.new);
        // Without a driver, the few places must not go to functions that only became macros.
        matches!(api, Api::BuildVariable(_))
            || api.has_changed(old, new)
                && (request.source.is_some() || breaks_users(api, old, new))
    });
    let causes: Vec<Cause> = causes.take(most).map(Cause::changed).collect();
    let learn_one = |(done, cause): (usize, &Cause)| -> Result<Migration> {
        tools
            .monitor
            .progress("Learning", done as u64, causes.len() as u64);
        let issue = cause.issue(&pair.old, &pair.new);
        let mut issue = PortIssue::unexplained(issue, pair.versions.direction);
        if let Some(history) = &pair.history {
            history.explain(&mut issue)?;
        }
        // The file will serve drivers that the first way may not.
        finder.ask_for_examples(cause);
        finder.migration(cause, &issue)
    };
    let migrations = causes
        .iter()
        .enumerate()
        .map(learn_one)
        .collect::<Result<_>>()?;
    Ok(MigrationFile::learnt(pair.old.name(), pair.new.name(), migrations).to_text())
}
