//! Gives each cause its migration: from the user's own rules, a learnt file, the cache, or by
//! learning it.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use prequel_fix::{
    Api, Basis, Citation, Example, Migration, MigrationFile, Safety, Study, Trouble, Way, learn,
    recipes,
};
use prequel_indexer::Pathspecs;
use prequel_kernel::Kernel;
use prequel_reduce::Sources;
use prequel_syntax::Version;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Request;
use super::pair::Pair;
use crate::diagnosis::Cause;
use crate::report::PortIssue;
use crate::{Error, Result};

/// The file in a driver's folder that holds the user's choices and rules.
const OWN_FILE: &str = "prequel.toml";
/// The choice that leaves a fix out.
pub const SKIP: &str = "skip";
/// Enough to learn a rule, and to see the authors who disagree with it.
const MOST_EXAMPLES: usize = 160;
/// Raise it when learning changes, so that older answers in the cache are not used.
const CACHE_VERSION: u32 = 13;

/// The migrations that the user brought along.
#[derive(Default)]
pub struct Library {
    pub choices: BTreeMap<String, String>,
    own: Vec<Migration>,
    learnt: Vec<Migration>,
}

impl Library {
    pub fn open(request: &Request, sources: &Sources) -> Result<Self> {
        let parse = |name: &Path, text: &[u8]| {
            MigrationFile::parse(text).map_err(|error| Error::MigrationFile {
                path: name.to_owned(),
                cause: error,
            })
        };
        let mut library = Self::default();
        if let Some(text) = sources.read(OWN_FILE) {
            let file = parse(Path::new(OWN_FILE), &text)?;
            (library.choices, library.own) = (file.choices, file.migrations);
        }
        library.choices.extend(request.choices.clone());
        for path in &request.learnt {
            let text = std::fs::read(path).map_err(|error| Error::Unreadable {
                path: path.clone(),
                cause: error,
            })?;
            library.learnt.extend(parse(path, &text)?.migrations);
        }
        Ok(library)
    }
}

pub struct MigrationFinder<'t, 'p> {
    pub pair: &'t Pair<'p>,
    library: &'t Library,
    request: &'t Request,
    excluded: Pathspecs,
    used_archives: AtomicBool,
    /// For a cause, whether headers alone settled it. Once false, they never do.
    without_examples: Mutex<FxHashMap<Cause, bool>>,
}

impl<'t, 'p> MigrationFinder<'t, 'p> {
    pub fn new(pair: &'t Pair<'p>, library: &'t Library, request: &'t Request) -> Result<Self> {
        Ok(Self {
            pair,
            library,
            request,
            excluded: Pathspecs::new(&request.exclude)?,
            used_archives: AtomicBool::new(false),
            without_examples: Mutex::default(),
        })
    }

    pub fn used_archives(&self) -> bool {
        self.used_archives.load(Ordering::Relaxed)
    }

    pub fn has_own_rule(&self, api: &Api) -> bool {
        self.library.own.iter().any(|own| own.api == *api)
    }

    pub fn choice(&self, migration: &Migration) -> Option<&'t str> {
        self.library
            .choices
            .get(&migration.id())
            .map(String::as_str)
    }

    /// `issue` has what history says, if there is any.
    pub fn migration(&self, cause: &Cause, issue: &PortIssue) -> Result<Migration> {
        let is_about =
            |known: &&Migration| known.api == cause.api && known.trouble == cause.trouble;
        // A learnt file may be about other kernels, and serves only where these two agree with it.
        let text = |kernel| {
            cause
                .api
                .declarations(kernel)
                .first()
                .map(|found| found.declaration.text.clone())
        };
        let suits = |known: &&Migration| {
            known.was == text(&self.pair.old)
                && text(&self.pair.new).is_none_or(|now| known.now == Some(now))
        };
        let mut migration = match self.library.learnt.iter().filter(is_about).find(suits) {
            Some(known) => known.clone(),
            None if self.pair.history.is_some() => self.learn_from_history(cause, issue)?,
            None => self.learn_from_trees(cause, issue)?,
        };
        migration.date([&self.pair.old, &self.pair.new]);
        if let Some(release) = (self.request.reported.as_ref()).and_then(|it| it.breaks(&cause.api))
        {
            migration.bound(release, [&self.pair.old, &self.pair.new]);
        }
        let own = self.library.own.iter().filter(is_about);
        migration.since = own.clone().find_map(|own| own.since).or(migration.since);
        migration.replacement = own
            .clone()
            .find_map(|own| own.ways.first()?.replacement.clone())
            .or(migration.replacement);
        migration
            .ways
            .splice(0..0, own.flat_map(|own| own.ways.clone()));
        self.pair.check()?;
        Ok(migration)
    }

    fn study(
        &self,
        cause: &Cause,
        issue: &PortIssue,
        examples: &[Example],
        brink: Option<&Kernel>,
    ) -> Migration {
        let details = &issue.issue.details;
        learn(&Study {
            api: &cause.api,
            trouble: cause.trouble,
            old: &self.pair.old,
            new: &self.pair.new,
            brink,
            examples,
            hint: issue
                .header
                .as_deref()
                .or(issue
                    .last_successor()
                    .filter(|_| matches!(cause.api, Api::Header(_))))
                .or(details.namespace.as_deref())
                .or(details
                    .through_macro
                    .as_deref()
                    .filter(|_| cause.trouble == Trouble::Probed)),
            is_backport: self.pair.is_backport(),
            uses_recipes: !self.request.skips_recipes,
        })
    }

    fn learn_from_history(&self, cause: &Cause, issue: &PortIssue) -> Result<Migration> {
        let history = self.pair.history.as_ref().expect("the caller has looked");
        // Only a function or a macro has a definition to unfold.
        let brink = match cause.api {
            Api::Name(_) if self.request.wants_patch => history.brink(issue)?,
            _ => None,
        };
        let mut examples = self.examples(cause, issue)?;
        let is_in_steps = issue
            .steps
            .iter()
            .any(|step| step.commit.id != issue.steps[0].commit.id);
        let at_once = (!is_in_steps).then(|| self.study(cause, issue, &examples, brink.as_ref()));
        let mut migration = match at_once {
            Some(migration) if migration.doubt.is_none() => migration,
            // The new kernel's version of each example shows where a change made in steps ends.
            _ => {
                let mut has_moved_on = is_in_steps;
                examples.retain_mut(|example| {
                    let last = self.pair.new.file(&example.path);
                    has_moved_on |= last.as_ref().is_some_and(|last| *last != example.after);
                    last.map(|last| example.after = last).is_some()
                });
                let later =
                    has_moved_on.then(|| self.study(cause, issue, &examples, brink.as_ref()));
                later
                    .clone()
                    .filter(|later| later.doubt.is_none())
                    .or(at_once)
                    .or(later)
                    .expect("one was learnt")
            }
        };
        if migration.doubt.is_some()
            && self.request.wants_patch
            && cause.trouble == Trouble::Changed
        {
            let mut nearby = history.changes_near(&cause.api, MOST_EXAMPLES)?;
            nearby.retain(is_kernel_code);
            let wider = self.study(cause, issue, &nearby, brink.as_ref());
            if wider.doubt.is_none() || migration.observed.is_empty() {
                migration = wider;
            }
        }
        let releases = (issue.steps.iter().map(|step| &step.commit.release))
            .chain(issue.api_commit.iter().map(|commit| &commit.release))
            .filter_map(Option::as_deref)
            .chain(issue.new_form_since.as_deref());
        let latest = releases
            .filter_map(Version::parse)
            .map(Version::release)
            .max();
        migration.since = migration.since.or(latest);
        migration.new_since = (issue.new_form_since.as_deref())
            .filter(|_| issue.last_successor() == migration.replacement.as_deref())
            .and_then(|release| Some(Version::parse(release)?.release()));
        if let Some(commit) = &issue.api_commit {
            migration.commit = Some(Citation {
                id: commit.id.clone(),
                subject: commit.subject.clone(),
            });
            (migration.author, migration.date) = (Some(commit.author.clone()), Some(commit.date));
        }
        Ok(migration)
    }

    /// Unpacking two archives takes longer than all the rest of a port. So a way that needs no
    /// review is tried first, and examples are read only if it does not serve this driver.
    fn settled_by_headers(&self, cause: &Cause, issue: &PortIssue) -> Option<Migration> {
        let migration = self.study(cause, issue, &[], None);
        if !is_shown_by_users(cause) {
            return Some(migration);
        }
        let first = migration.ways.first().filter(|way| !way.by_choice);
        // What took the place of a lost name is a guess, which examples often overturn.
        let is_guess = !matches!(cause.api, Api::Header(_)) && !cause.api.is_in(&self.pair.new);
        let is_sure = |way: &Way| match way.safety {
            Safety::Exact => true,
            Safety::Likely => way.basis == Basis::Recipe || !is_guess,
            Safety::Review => false,
        };
        let is_settled = match self.choice(&migration) {
            Some(choice) => choice == SKIP || migration.way_named(choice).is_some(),
            None => self.has_own_rule(&cause.api) || first.is_some_and(is_sure),
        };
        let mut known = self
            .without_examples
            .lock()
            .expect("nothing panics under it");
        (is_settled && *known.entry(cause.clone()).or_insert(true)).then_some(migration)
    }

    /// Has the next migration for this cause learnt from examples too. False if the last one was.
    pub fn ask_for_examples(&self, cause: &Cause) -> bool {
        let mut known = self
            .without_examples
            .lock()
            .expect("nothing panics under it");
        known.insert(cause.clone(), false) == Some(true)
    }

    fn learn_from_trees(&self, cause: &Cause, issue: &PortIssue) -> Result<Migration> {
        if self.pair.has_archives() {
            if let Some(migration) = self.settled_by_headers(cause, issue) {
                return Ok(migration);
            }
            self.used_archives.store(true, Ordering::Relaxed);
        }
        let place = self.cache_place(cause).filter(|_| {
            !matches!(
                cause.trouble,
                Trouble::Namespace | Trouble::Probed | Trouble::Unreached
            )
        });
        let cached = place
            .as_ref()
            .and_then(|place| MigrationFile::parse(&std::fs::read(place).ok()?).ok());
        if let Some(migration) =
            cached.and_then(|file| file.migrations.into_iter().find(|own| own.api == cause.api))
        {
            return Ok(migration);
        }
        let old_tree = self
            .pair
            .trees(true)?
            .map(|[old, _]| old)
            .filter(|_| self.pair.has_archives());
        let migration = self.study(cause, issue, &self.examples(cause, issue)?, old_tree);
        self.pair.check()?;
        if let Some(place) = place {
            let file = MigrationFile::learnt(
                self.pair.old.name(),
                self.pair.new.name(),
                vec![migration.clone()],
            );
            // A cache that cannot be written only costs time.
            _ = save(&place, file.to_text().as_bytes());
        }
        Ok(migration)
    }

    fn cache_place(&self, cause: &Cause) -> Option<PathBuf> {
        let hash = |value: &dyn Fn(&mut rustc_hash::FxHasher)| {
            let mut hasher = rustc_hash::FxHasher::default();
            value(&mut hasher);
            hasher.finish()
        };
        let (pair, request) = (self.pair, self.request);
        let known: Vec<&Migration> = recipes()
            .iter()
            .filter(|own| !request.skips_recipes && own.api == cause.api)
            .collect();
        let kernels = hash(&|hasher| {
            (
                pair.old.id(),
                pair.new.id(),
                pair.has_archives(),
                &request.exclude,
            )
                .hash(hasher)
        });
        let own =
            hash(&|hasher| (cause, env!("CARGO_PKG_VERSION"), format!("{known:?}")).hash(hasher));
        let folder = prequel_kernel::cache_folder()
            .ok()?
            .join(format!("migrations-{CACHE_VERSION}"));
        Some(folder.join(format!("{kernels:016x}-{own:016x}.toml")))
    }

    /// The files of the kernel that show the change, each on the driver's side and on the target's.
    pub fn examples(&self, cause: &Cause, issue: &PortIssue) -> Result<Vec<Example>> {
        if self.pair.history.is_some() {
            return Ok(issue
                .examples
                .iter()
                .map(|example| example.oriented(self.pair.is_backport()))
                .filter(is_kernel_code)
                .collect());
        }
        let is_shown_by_users = is_shown_by_users(cause);
        let Some([old, new]) = self
            .pair
            .trees(is_shown_by_users)?
            .filter(|_| is_shown_by_users)
        else {
            return Ok(Vec::new());
        };
        let mut paths = old.users(&cause.api.telling_names());
        paths.retain(|path| !self.excluded.matches(path) && !path.starts_with("arch/"));
        // An even spread over the tree hears many authors, where the first files would be one's.
        paths.sort_by_cached_key(|path| {
            let mut hasher = rustc_hash::FxHasher::default();
            path.hash(&mut hasher);
            hasher.finish()
        });
        let example = |path: &String| {
            let (before, after) = (old.file(path)?, new.file(path)?);
            let is_changed = match &cause.api {
                Api::Header(header) => prequel_fix::mentions(&before, header),
                // A member of a common name is in many files that never set it.
                Api::Member { name, .. } => [".", ">"].iter().any(|mark| {
                    memchr::memmem::find(&before, format!("{mark}{name}").as_bytes()).is_some()
                }),
                _ => true,
            };
            (is_changed && before != after).then(|| Example {
                path: path.clone(),
                commit: None,
                before,
                after,
                lines: Vec::new(),
            })
        };
        let mut examples = Vec::new();
        for batch in paths.chunks(MOST_EXAMPLES).take(16) {
            examples.par_extend(batch.par_iter().filter_map(example).filter(is_kernel_code));
            if examples.len() >= MOST_EXAMPLES {
                break;
            }
        }
        Ok(examples)
    }
}

fn is_shown_by_users(cause: &Cause) -> bool {
    matches!(cause.trouble, Trouble::Changed | Trouble::Clash)
        && !matches!(cause.api, Api::BuildVariable(_) | Api::Warning(_))
}

/// Programs and self-tests have their own headers, and private copies of the kernel's names.
fn is_kernel_code(example: &Example) -> bool {
    !["tools/", "scripts/", "Documentation/", "usr/"]
        .iter()
        .any(|folder| example.path.starts_with(folder))
}

fn save(place: &Path, text: &[u8]) -> std::io::Result<()> {
    let folder = place.parent().unwrap_or(place);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text)?;
    file.persist(place).map(drop).map_err(|error| error.error)
}
