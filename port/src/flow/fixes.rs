//! What the report says of each issue's fix.

use prequel_fix::{Applied, Migration, Safety, Trouble, Way, brief};
use prequel_reduce::Kind;

use super::job::{Job, State, meet};
use super::patcher::Patcher;
use crate::Result;
use crate::diagnosis::Cause;
use crate::report::{Alternative, Fix, PortIssue, Status, Summary};

/// At most this many other ways are tried out on the driver, to be offered as choices.
const MOST_OFFERED: usize = 3;

impl Fix {
    fn refused(id: String, reason: String) -> Self {
        Self {
            id,
            status: Status::Refused,
            safety: None,
            way: None,
            basis: None,
            check: None,
            rule: None,
            support: None,
            commits: Vec::new(),
            diff: None,
            guarded_diff: None,
            reason: Some(reason),
            alternatives: Vec::new(),
            brief: None,
            coccinelle: None,
        }
    }

    /// The count that this fix belongs to.
    pub(super) fn tally<'s>(&self, summary: &'s mut Summary) -> &'s mut usize {
        match self.safety {
            None => &mut summary.left,
            Some(Safety::Review) => &mut summary.review,
            Some(_) => &mut summary.fixed,
        }
    }

    pub(super) fn doubt_compilation(&mut self) {
        if self.status == Status::Compiled {
            self.status = Status::Unchecked;
        }
    }
}

impl Patcher<'_, '_> {
    /// The issues in the order that they showed, each with its fix if a patch was asked for.
    pub fn issues(&self) -> Result<Vec<PortIssue>> {
        let mut issues = Vec::new();
        for job in &self.jobs {
            let mut issue = job.issue.clone();
            if self.request.wants_patch {
                let Some(fix) = self.fix_of(job)? else {
                    continue;
                };
                // The way that was made may not be the migration's first.
                if let (Some(applied), Some(migration)) = (job.applied(), &job.migration) {
                    let replacement = applied.way.replacement.clone();
                    let pair = self.finder.pair;
                    issue.advise(migration, replacement.as_deref(), [&pair.old, &pair.new]);
                }
                issue.fix = Some(fix);
            }
            issues.push(issue);
        }
        Ok(issues)
    }

    /// `None` for what turned out to be no issue of its own.
    fn fix_of(&self, job: &Job) -> Result<Option<Fix>> {
        let id = job
            .migration
            .as_ref()
            .map_or_else(|| job.issue.issue.name(), Migration::id);
        let reason = match &job.state {
            State::Applied(applied) => {
                return Ok(Some(Fix {
                    alternatives: self.choices(job),
                    ..self.made(id, applied)
                }));
            }
            State::Refused(reason) if job.is_unreported() => reason.clone(),
            _ if job.is_silent || self.is_in_dead_code(job) => return Ok(None),
            State::Refused(reason) => reason.clone(),
            _ => "No way that is known changes the code where the log points.".to_owned(),
        };
        let is_gone = job.is_cured && job.rejected.is_empty()
            || matches!(job.state, State::Idle) && self.builds().is_none()
            || self.is_unused(job)
            || matches!(job.state, State::Idle) && self.builds() == Some(true);
        // A callback's new head also mends the calls that its parameters are passed to.
        let mends_call = |(other, applied): &(&Job, &Applied)| {
            other.issue.issue.kind == Kind::CallbackType
                && job.issue.issue.kind == Kind::ArgType
                && applied
                    .touched
                    .iter()
                    .any(|(path, _)| job.places.iter().any(|(own, _)| own == path))
        };
        // One import serves all the names of a namespace, and carried code may define several.
        let has_its_cure = |(_, applied): &(&Job, &Applied)| {
            let mut ways = job.migration.iter().flat_map(|own| &own.ways);
            matches!(job.state, State::Idle)
                && match applied.way.action.kind() {
                    "carry" => prequel_fix::mentions(&applied.diff, &job.issue.issue.name()),
                    "namespace" => ways.any(|way| way.action == applied.way.action),
                    _ => false,
                }
        };
        let at_its_place = |(_, applied): &(&Job, &Applied)| meet(&applied.touched, &job.places);
        let cover = (self.applied().find(has_its_cure))
            .or_else(|| self.applied().find(at_its_place))
            .or_else(|| self.applied().find(mends_call));
        // The compiler blamed a bystander, whose message went with the real cause.
        let (old, new) = (&self.finder.pair.old, &self.finder.pair.new);
        let is_bystander = job.migration.as_ref().is_some_and(|own| {
            own.trouble == Trouble::Changed && own.api.is_in(old) && !own.api.has_changed(old, new)
        });
        match cover.filter(|_| is_gone && !(is_bystander && job.is_cured)) {
            Some((_, applied)) => return Ok(Some(self.made(id, applied))),
            None if job.is_cured && job.rejected.is_empty() && self.applied().next().is_some() => {
                return Ok(None);
            }
            None => {}
        }
        let mut fix = Fix {
            alternatives: self.choices(job),
            ..Fix::refused(id, reason)
        };
        if let Some(migration) = &job.migration {
            let shown = migration.observed.iter().map(|own| Alternative {
                before: own.before.clone(),
                after: own.after.clone(),
                sites: own.sites,
                commits: own.commits.clone(),
                way: None,
            });
            fix.alternatives.extend(shown);
            let cause = Cause {
                api: migration.api.clone(),
                trouble: migration.trouble,
            };
            let own = job
                .places
                .first()
                .and_then(|(path, _)| self.draft()?.original(path));
            fix.brief = brief(
                &self.finder.examples(&cause, &job.issue)?,
                &own.unwrap_or_default(),
            );
        }
        Ok(Some(fix))
    }

    /// Whether the issue was in code for old kernels, which is no longer compiled now that the test of
    /// a renamed macro has been mended.
    fn is_in_dead_code(&self, job: &Job) -> bool {
        let is_dead = |(path, lines): &(String, _)| {
            self.draft()
                .zip(self.start())
                .is_some_and(|(now, start)| !now.is_live(path, lines) && start.is_live(path, lines))
        };
        self.applied()
            .any(|(_, applied)| applied.changes_tests && applied.way.action.kind() == "rename")
            && !job.places.is_empty()
            && job.places.iter().all(is_dead)
    }

    /// Whether other fixes took away every use of the API.
    fn is_unused(&self, job: &Job) -> bool {
        let all = job.migration.as_ref().zip(self.draft()).zip(self.start());
        all.is_some_and(|((migration, draft), start)| {
            let task = self.task(job, migration, &[]);
            start.uses(&task) && !draft.uses(&task)
        })
    }

    pub fn applied(&self) -> impl Iterator<Item = (&Job, &Applied)> {
        self.order
            .iter()
            .filter_map(|&job| Some((&self.jobs[job], self.jobs[job].applied()?)))
    }

    fn made(&self, id: String, applied: &Applied) -> Fix {
        let was_compiled = |(path, lines): &(String, _)| {
            self.was_read(path)
                && self
                    .draft()
                    .is_some_and(|draft| !draft.is_doubtful(path, lines))
        };
        let is_compiled = self.builds().is_some()
            && applied.touched.iter().all(was_compiled)
            && !meet(&applied.touched, &self.faulty);
        Fix {
            status: if is_compiled {
                Status::Compiled
            } else {
                Status::Unchecked
            },
            safety: Some(applied.safety),
            way: Some(applied.way.id()),
            basis: Some(applied.way.origin()),
            check: (!applied.checks.is_empty()).then(|| applied.checks.join("\n")),
            rule: Some(smpl_of(applied)),
            support: applied.way.support,
            commits: applied.way.commits.clone(),
            diff: Some(String::from_utf8_lossy(&applied.diff).into()),
            guarded_diff: Some(String::from_utf8_lossy(&applied.guarded_diff).into()),
            reason: None,
            ..Fix::refused(id, String::new())
        }
    }

    /// The other ways that fit this driver, each shown by the lines that it would change.
    fn choices(&self, job: &Job) -> Vec<Alternative> {
        let Some((migration, start)) = job.migration.as_ref().zip(self.start()) else {
            return Vec::new();
        };
        let mut ids: Vec<String> = job
            .rejected
            .iter()
            .map(|(way, _)| way.clone())
            .chain(job.applied().map(|own| own.way.id()))
            .collect();
        let mut diffs: Vec<(String, String)> = job
            .applied()
            .map(|own| sides(&own.diff))
            .into_iter()
            .collect();
        let offer = |way: &Way| {
            let id = way.id();
            let task = prequel_fix::Task {
                choice: Some(&id),
                ..self.task(job, migration, &[])
            };
            let (before, after) = sides(&start.preview(&task, way).filter(|_| !ids.contains(&id))?);
            ids.push(id.clone());
            let is_new = !diffs.contains(&(before.clone(), after.clone()));
            diffs.push((before.clone(), after.clone()));
            let sites = way.support.map_or(0, |support| support.agreeing);
            is_new.then(|| Alternative {
                before,
                after,
                sites,
                commits: way.commits.clone(),
                way: Some(id),
            })
        };
        let is_other = |way: &&Way| job.applied().is_none_or(|own| own.way != **way);
        migration
            .ways
            .iter()
            .filter(is_other)
            .take(MOST_OFFERED)
            .filter_map(offer)
            .collect()
    }

    /// Every rule, in the order in which they must be applied.
    pub fn rules(&self) -> String {
        let section = |(job, applied): (&Job, &Applied)| {
            let mut lines = vec![job.issue.issue.summary.clone()];
            lines.extend(
                applied
                    .way
                    .support
                    .map(|own| format!("Agrees with {} of {} sites.", own.agreeing, own.sites)),
            );
            lines.extend(
                applied
                    .way
                    .commits
                    .iter()
                    .map(|commit| format!("{:.12} {}", commit.id, commit.subject)),
            );
            let comments: String = lines
                .iter()
                .map(|line| format!("// {}\n", line.replace(char::is_control, " ")))
                .collect();
            comments + &smpl_of(applied) + "\n"
        };
        self.applied().map(section).collect()
    }
}

fn smpl_of(applied: &Applied) -> String {
    match applied.smpl.is_empty() {
        true => "// SmPL cannot say this edit; use the patch.\n".to_owned(),
        false => applied.smpl.join("\n"),
    }
}

/// The first lines that a diff removes and adds.
fn sides(diff: &[u8]) -> (String, String) {
    const MOST_LINES: usize = 6;
    let text = String::from_utf8_lossy(diff);
    let side = |mark: char| {
        let lines = text
            .lines()
            .filter(|line| !line.starts_with("--- ") && !line.starts_with("+++ "));
        let mut shown: Vec<String> = lines
            .filter_map(|line| line.strip_prefix(mark))
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .map(str::to_owned)
            .collect();
        if shown.len() > MOST_LINES + 1 {
            let more = shown.drain(MOST_LINES..).count();
            shown.push(format!("… and {more} more lines"));
        }
        shown.join("\n")
    };
    (side('-'), side('+'))
}
