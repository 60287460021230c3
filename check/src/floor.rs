//! The `#if` branches that no kernel from some version on compiles.

use prequel_kernel::{Driver, Kernel};
use prequel_reduce::Location;
use prequel_syntax::condition::{self, Environment, Macro, Meaning, version_macros};
use prequel_syntax::{LineIndex, Version, conditionals, decode};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::reading::location_in;

/// No series of Linux has had more releases since 3.0.
const MOST_MINORS: u32 = 21;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DeadBranch {
    /// Its `#if`, `#elif` or `#else`.
    #[serde(flatten)]
    pub location: Location,
    pub last_line: u32,
}

/// Knows the version, and the driver's own macros for testing it.
struct AtVersion<'a> {
    version: &'a Vec<Macro>,
    own: &'a FxHashMap<String, Option<Macro>>,
}

impl Environment for AtVersion<'_> {
    fn meaning(&self, name: &str) -> Meaning<'_> {
        match (self.version.meaning(name), self.own.get(name)) {
            (Meaning::Unknown, Some(Some(own))) => Meaning::Defined(own),
            (meaning, _) => meaning,
        }
    }
}

/// `kernel` only tells which of the driver's files are compiled.
pub fn dead_branches(driver: &Driver, kernel: &Kernel<'_>, floor: Version) -> Vec<DeadBranch> {
    let paths = driver.view(kernel).files();
    let texts: Vec<_> = paths
        .iter()
        .map(|path| decode(&driver.text(path).unwrap_or_default()).into_owned())
        .collect();
    let own = own_version_macros(&texts);
    let mut dead = Vec::new();
    for (path, text) in paths.iter().zip(&texts) {
        let (lines, mut bodies) = (LineIndex::new(text), Vec::<std::ops::Range<usize>>::new());
        for conditional in conditionals::of(text) {
            if bodies
                .iter()
                .any(|body| body.contains(&conditional.range().start))
            {
                continue;
            }
            let conditions: Vec<&str> = conditional
                .branches
                .iter()
                .map(|it| it.condition.as_deref().unwrap_or("1"))
                .collect();
            let all = may_be_taken(
                &conditions,
                &own,
                &samples(&conditions, Version::new([2, 0, 0])),
            );
            let after = may_be_taken(&conditions, &own, &samples(&conditions, floor));
            for (at, branch) in conditional.branches.iter().enumerate() {
                // `#if 0` is dead, but not because of the floor.
                if !after[at] && all[at] {
                    bodies.push(branch.body.clone());
                    dead.push(DeadBranch {
                        location: location_in(path, text, branch.directive.start),
                        last_line: lines.line(branch.body.end.saturating_sub(1)),
                    });
                }
            }
        }
    }
    dead.sort_by(|left, right| left.location.cmp(&right.location));
    dead
}

/// The driver's macros that are about versions and are defined only once.
fn own_version_macros(texts: &[Vec<u8>]) -> FxHashMap<String, Option<Macro>> {
    let mut own = FxHashMap::<String, Option<Macro>>::default();
    for text in texts {
        for (defined, _) in prequel_syntax::preprocessor::Directives::read(text).macros() {
            let is_about_versions = defined.body().contains("VERSION");
            let first = is_about_versions.then(|| defined.clone());
            own.entry(defined.name().to_owned())
                .and_modify(|known| *known = None)
                .or_insert(first);
        }
    }
    own
}

/// The floor, the releases after it, and both sides of each version that the conditions name.
fn samples(conditions: &[&str], floor: Version) -> Vec<Version> {
    let digits = conditions
        .iter()
        .flat_map(|it| it.split(|it: char| !it.is_ascii_digit()));
    let numbers: Vec<u32> = digits
        .filter_map(|it| it.parse::<u8>().ok().map(u32::from))
        .collect();
    let named = numbers
        .windows(3)
        .flat_map(|it| [0, 1].map(|step| [it[0], it[1], it[2] + step]));
    let [major, ..] = floor.numbers();
    let majors = major..major.saturating_add(7);
    let releases = majors.flat_map(|major| (0..MOST_MINORS).map(move |minor| [major, minor, 0]));
    let all = [floor.numbers(), [255, 0, 0]]
        .into_iter()
        .chain(named)
        .chain(releases);
    all.map(Version::new)
        .filter(|it| it.code() >= floor.code())
        .collect()
}

/// For each branch, whether one of these versions may take it.
fn may_be_taken(
    conditions: &[&str],
    own: &FxHashMap<String, Option<Macro>>,
    versions: &[Version],
) -> Vec<bool> {
    let mut taken = vec![false; conditions.len()];
    for version in versions {
        let environment = AtVersion {
            version: &version_macros(*version),
            own,
        };
        for (at, condition) in conditions.iter().enumerate() {
            let holds = condition::evaluate(condition, &environment);
            taken[at] |= holds != Some(false);
            if holds == Some(true) {
                break;
            }
        }
        if !taken.contains(&false) {
            break;
        }
    }
    taken
}
