//! Applies the rules with Coccinelle, and compares its result with the fixes, token by token.
//!
//! The patch keeps its own layout: Coccinelle reformats what it adds, and does not reach the
//! bodies of macros or members whose types only the kernel's headers give.

use std::time::{Duration, Instant};

use prequel_fix::{Task, differing_lines};
use prequel_indexer::Monitor;
use prequel_pql::coccinelle::Spatch;

use super::job::{Places, meet};
use super::patcher::Patcher;
use crate::Result;
use crate::report::Report;

/// One long expression can keep `spatch` busy for minutes, and this is only a second opinion.
const PATIENCE: Duration = Duration::from_secs(10);

struct Impatient<'i>(&'i dyn Monitor, Instant);

impl Monitor for Impatient<'_> {
    fn progress(&self, stage: &str, done: u64, total: u64) {
        self.0.progress(stage, done, total);
    }

    fn cancelled(&self) -> bool {
        self.0.cancelled() || self.1.elapsed() > PATIENCE
    }
}

/// Records for each fix whether Coccinelle makes the same edit. Without `spatch`, does nothing.
pub fn confirm(patcher: &Patcher, report: &mut Report, monitor: &dyn Monitor) -> Result<()> {
    let has_rules = patcher
        .applied()
        .any(|(_, applied)| !applied.smpl.is_empty());
    let (Ok(spatch), Some(start), true) = (Spatch::find(), patcher.start(), has_rules) else {
        return Ok(());
    };
    // The rules say nothing of guards, so they are compared with the fixes made without any.
    let mut plain = start.clone();
    for (job, applied) in patcher.applied() {
        if let Some(migration) = &job.migration {
            let way = applied.way.id();
            _ = plain.make(&Task {
                compat: None,
                choice: Some(&way),
                ..patcher.task(job, migration, &[])
            })?;
        }
    }
    let is_c = |path: &str| path.ends_with(".c") || path.ends_with(".h");
    let files: Vec<_> = plain
        .changed()
        .iter()
        .filter(|(path, _)| is_c(path))
        .filter_map(|(path, new)| Some((path, plain.original(path)?, new)))
        .collect();
    monitor.progress("Applying the rules with Coccinelle", 0, 0);
    let originals: Vec<&[u8]> = files.iter().map(|(_, old, _)| &old[..]).collect();
    let watch = Impatient(monitor, Instant::now());
    let results = match spatch.apply(&patcher.rules(), &originals, &watch) {
        Ok(results) => results,
        Err(error) => {
            super::check_cancelled(monitor)?;
            let cause = if watch.cancelled() {
                format!("it took more than {} seconds", PATIENCE.as_secs())
            } else {
                error.to_string()
            };
            report
                .warnings
                .push(format!("Coccinelle did not apply the rules: {cause}"));
            return Ok(());
        }
    };
    let mut differing = Places::new();
    for ((path, _, ours), theirs) in files.iter().zip(&results) {
        let map = plain.line_map(path);
        differing.extend(
            differing_lines(ours, theirs)
                .iter()
                .map(|lines| ((*path).clone(), map.backward(lines))),
        );
    }
    for (job, applied) in patcher.applied() {
        let fixes = report
            .issues
            .iter_mut()
            .filter_map(|issue| issue.fix.as_mut());
        for fix in fixes.filter(|fix| job.migration.as_ref().is_some_and(|own| own.id() == fix.id))
        {
            fix.coccinelle = Some(!applied.smpl.is_empty() && !meet(&applied.touched, &differing));
        }
    }
    Ok(())
}
