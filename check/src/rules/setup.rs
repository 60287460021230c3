//! What stops a build before any code is judged: headers that are not found, and `#error`.

use prequel_reduce::Kind;
use prequel_syntax::includes;

use crate::complaint::{Cause, Complaint, Proof};
use crate::forecast::Pair;
use crate::reading::Reading;

/// The headers that a reading cannot find: the file, the offset of the line, and the name.
pub fn unfound(reading: &Reading<'_>) -> Vec<(String, usize, includes::Include)> {
    let missing = reading
        .view
        .units()
        .into_iter()
        .flat_map(|unit| reading.view.missing(&unit));
    let mut all: Vec<_> = missing
        .map(|it| (it.from.to_string(), it.line.start, it.include))
        .collect();
    all.sort_by(|left, right| (&left.0, left.1).cmp(&(&right.0, right.1)));
    all.dedup();
    all
}

/// Whether a header that the driver includes is made by a build, of the kernel or of the driver.
pub fn is_generated(pair: &Pair<'_>, file: &str, offset: usize, name: &str) -> bool {
    let lacks_generated = pair.new.kernel.configuration().is_none();
    let before = pair.old_kernel.header(name);
    let is_kernels = name == "linux/version.h"
        || name.starts_with("generated/")
        || before
            .as_ref()
            .is_some_and(|path| path.contains("generated/"));
    if is_kernels && (lacks_generated || before.is_none()) {
        return true;
    }
    let missed_before = || {
        unfound(pair.old())
            .iter()
            .any(|it| it.0 == file && it.2.name == name)
    };
    before.is_none()
        && (missed_before() || (!name.contains('/') && !pair.old().is_live(file, offset)))
}

/// Whether an included name is one of the driver's files, given the right `-I`.
pub fn is_own(pair: &Pair<'_>, name: &str) -> bool {
    let ending = format!("/{name}");
    let provides = |path: &&str| *path == name || path.ends_with(&ending);
    pair.old_kernel.header(name).is_none() && pair.new.driver.paths().iter().any(provides)
}

pub fn complaints(pair: &Pair<'_>) -> Vec<Complaint> {
    let (new, mut found) = (&pair.new, Vec::new());
    for (file, offset, include) in unfound(new) {
        let name = &include.name;
        let line = new
            .files
            .get(&file)
            .map_or(&[][..], |it| &it.live[offset..]);
        let offset = offset + memchr::memmem::find(line, name.as_bytes()).unwrap_or(0);
        if is_generated(pair, &file, offset, name) {
            continue;
        }
        let cause = match is_own(pair, name) {
            true => Cause::new(Kind::BuildSetup, name, offset).with(|details| {
                details.advice = Some(format!(
                    "{name} is the driver's own header, but is not on the include path."
                ));
            }),
            false => Cause::new(Kind::MissingHeader, name, offset),
        };
        found.push(Complaint::new(&file, cause, Proof::Given));
    }
    let errors = |reading: &Reading<'_>| -> Vec<_> {
        reading
            .view
            .units()
            .iter()
            .flat_map(|unit| reading.view.errors(unit))
            .collect()
    };
    for (file, line) in errors(new) {
        if !errors(pair.old()).contains(&(file.clone(), line.clone())) {
            let advice = "A test in the code stops the build. Read the condition above it.";
            let cause = Cause::new(Kind::BuildSetup, "#error", line.start);
            found.push(Complaint::new(
                &file,
                cause.with(|it| it.advice = Some(advice.into())),
                Proof::Given,
            ));
        }
    }
    found
}
