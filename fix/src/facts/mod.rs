//! In which release of Linux each API came, changed or went. The table is in `fix/facts/`.

mod survey;

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use memchr::memmem;
use prequel_kernel::Kernel;
use prequel_syntax::Version;
use serde::{Deserialize, Serialize};

pub use self::survey::{changed_apis, form_in, survey};
use crate::migration::{Api, Citation, Trouble};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    /// Its declaration changed, so that its users no longer compile.
    Changed,
    /// Its users must change, and its declaration does not show it.
    Redefined,
    Removed,
}

/// What one release did to one API.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fact {
    pub change: Change,
    /// The declaration after a change.
    pub now: Option<String>,
    pub replacement: Option<String>,
    pub commit: Option<Citation>,
    /// What shows the fact, beyond the evidence that its file gives for all.
    pub evidence: Option<String>,
}

/// One file of the table.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Release {
    /// The first release that is known to have these changes.
    pub release: Version,
    /// They may be older than that, since the release before it was not seen.
    #[serde(default)]
    pub or_earlier: bool,
    pub evidence: String,
    pub facts: BTreeMap<Api, Fact>,
}

/// When a change was made. A date that is not known exactly is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dates {
    /// The first release on which the older form fails.
    pub old_stops: Option<Version>,
    /// The first release that has the newer form.
    pub new_since: Option<Version>,
    /// A release from which the newer form is there, though it may be older still.
    pub new_by: Option<Version>,
    /// The release at which a guard goes from one form to the other.
    pub switch: Option<Version>,
    pub commit: Option<Citation>,
}

/// A fact, with the release that it belongs to.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub when: &'static Release,
    pub fact: &'static Fact,
}

impl Step {
    pub fn date(self) -> Option<Version> {
        (!self.when.or_earlier).then_some(self.when.release)
    }
}

/// The files whose text passes `is_wanted`, oldest first. Each is parsed when it is first wanted,
/// since parsing them all would take longer than a small check does.
fn releases_with(is_wanted: impl Fn(&[u8]) -> bool) -> Vec<&'static Release> {
    static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/facts");
    static FILES: LazyLock<Vec<(&[u8], OnceLock<Release>)>> = LazyLock::new(|| {
        let texts = FOLDER.files().map(|file| file.contents());
        texts.map(|text| (text, OnceLock::new())).collect()
    });
    let parse = |text| toml::from_slice(text).expect("a valid file of facts");
    let mut all: Vec<&Release> = (FILES.iter())
        .filter(|(text, _)| is_wanted(text))
        .map(|(text, parsed)| parsed.get_or_init(|| parse(text)))
        .collect();
    all.sort_by_key(|file| (file.release, !file.or_earlier));
    all
}

/// The whole table, oldest first.
pub fn releases() -> Vec<&'static Release> {
    releases_with(|_| true)
}

/// All that is known to have happened to an API, oldest first.
pub fn steps(api: &Api) -> Vec<Step> {
    let key = format!("\n\"{api}\"");
    let finder = memmem::Finder::new(&key);
    let step = |when: &'static Release| when.facts.get(api).map(|fact| Step { when, fact });
    let mentions = releases_with(|text| finder.find(text).is_some());
    mentions.into_iter().filter_map(step).collect()
}

/// The dates of what a driver for `old` meets in `new`, given the name or header that it will use
/// instead. There are none unless the table bears out what the two kernels show.
pub fn dates(
    api: &Api,
    trouble: Trouble,
    replacement: Option<&str>,
    [old, new]: [&Kernel; 2],
) -> Dates {
    let Some(span) = Span::of(old, new) else {
        return Dates::default();
    };
    let known = match trouble {
        Trouble::Changed | Trouble::Probed => span.of_change(api, replacement),
        Trouble::Clash => span.of_arrival(api),
        Trouble::Unreached => {
            replacement.and_then(|header| span.of_arrival(&Api::Header(header.to_owned())))
        }
        Trouble::Namespace | Trouble::Unreported => None,
    };
    known.unwrap_or_default()
}

/// Two kernels, in the order of their age.
struct Span<'k> {
    older: &'k Kernel<'k>,
    newer: &'k Kernel<'k>,
    after: Version,
    until: Version,
    is_backport: bool,
}

impl<'k> Span<'k> {
    fn of(old: &'k Kernel, new: &'k Kernel) -> Option<Self> {
        let (from, to) = (old.version()?.release(), new.version()?.release());
        let is_backport = to < from;
        let (older, newer) = if is_backport { (new, old) } else { (old, new) };
        Some(Self {
            older,
            newer,
            after: from.min(to),
            until: from.max(to),
            is_backport,
        })
    }

    /// The steps up to the newer kernel, unless it shows that they are not the whole story. A
    /// stable kernel may have taken a change from a later release.
    fn history(&self, api: &Api) -> Option<Vec<Step>> {
        let mut past = steps(api);
        let later = past.split_off(past.partition_point(|it| it.when.release <= self.until));
        let last = past.last()?.fact;
        let form = form_in(api, self.newer);
        let is_borne_out = match api {
            Api::BuildVariable(_) | Api::Warning(_) => true,
            _ => (last.change == Change::Removed) == api.is_lost(self.older, self.newer),
        };
        let is_ahead = |step: &Step| form.is_some() && step.fact.now == form && last.now != form;
        (is_borne_out && !later.iter().any(is_ahead)).then_some(past)
    }

    fn of_arrival(&self, api: &Api) -> Option<Dates> {
        let mut history = self.history(api)?.into_iter();
        let step = history.rfind(|step| step.fact.change == Change::Added)?;
        let is_between = step.when.release > self.after;
        Some(Dates {
            old_stops: None,
            new_since: step.date(),
            new_by: Some(step.when.release),
            switch: step.date().filter(|_| is_between),
            commit: step.fact.commit.clone().filter(|_| is_between),
        })
    }

    fn of_change(&self, api: &Api, replacement: Option<&str>) -> Option<Dates> {
        // The members of a struct that went have no facts of their own.
        // A struct's old tag may have lived on as a macro.
        let whole = match api {
            Api::Tag(name) => Some(Api::Name(name.clone())),
            _ => api.container().map(|tag| Api::Tag(tag.to_owned())),
        };
        let history = self.history(api).or_else(|| self.history(&whole?))?;
        let between = &history[history.partition_point(|it| it.when.release <= self.after)..];
        // A stable kernel may have had the API before its release.
        let is_break = |step: &&Step| self.is_backport || step.fact.change != Change::Added;
        let (first, last) = (*between.iter().find(is_break)?, *between.last()?);
        let is_gone = last.fact.change == Change::Removed;
        let is_renamed = replacement.is_some_and(|name| name != api.name());
        let arrival = match replacement.filter(|_| is_renamed && !self.is_backport) {
            Some(name) => [api.sibling(name), Api::Name(name.to_owned())]
                .iter()
                .find_map(|successor| self.history(successor)?.last().copied()),
            None => Some(last).filter(|_| !is_gone),
        };
        // Between the two dates of a change that was made in steps, neither form builds.
        let switch = match arrival {
            Some(arrival) if arrival.when.release > first.when.release => arrival,
            Some(_) => first,
            None => last,
        };
        let is_only_added = first.fact.change == Change::Added;
        Some(Dates {
            old_stops: first.date().filter(|_| !is_only_added),
            new_since: arrival.and_then(Step::date),
            new_by: arrival.map(|step| step.when.release),
            switch: switch.date(),
            commit: first.fact.commit.clone(),
        })
    }
}
