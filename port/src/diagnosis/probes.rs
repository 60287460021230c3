//! Traces an issue in code for ancient kernels to the driver's own probe that picked that code.
//!
//! A probe is a `grep` or a trial compilation whose answer becomes a macro. If it looks for an API
//! that has changed, it takes the new kernel for one that is too old to have it.

use std::collections::BTreeSet;

use prequel_fix::{Api, Trouble, mentions};
use prequel_kernel::Driver;
use prequel_reduce::Issue;
use prequel_syntax::conditionals::{self, Branch};
use prequel_syntax::{LineIndex, declarations, lexer};

use super::{Cause, Diagnoser, Diagnosis};

/// How far above its macro a probe may start.
const MOST_LINES: usize = 16;

/// The probe's issue, if `issue` is about code that the old kernel could not have compiled either.
pub fn behind(issue: &Issue, cause: &Cause, given: Diagnoser) -> Option<Diagnosis> {
    let Diagnoser { driver, old, new } = given;
    let api = &cause.api;
    let is_real = api.is_in(old) && api.has_changed(old, new);
    let place =
        (issue.locations.first()).filter(|_| cause.trouble == Trouble::Changed && !is_real)?;
    let text = driver.text(&place.file)?;
    let offset = LineIndex::new(&text).offset(place.line);
    conditionals::of(&text).iter().rev().find_map(|own| {
        let picked = own
            .branches
            .iter()
            .position(|it| it.body.contains(&offset))?;
        let mut names = own.branches[..=picked].iter().flat_map(tested_names);
        let (name, api) = names.find_map(|name| Some((name.clone(), probed(&name, given)?)))?;
        let cause = Cause {
            api,
            trouble: Trouble::Probed,
        };
        let mut traced = Issue {
            locations: vec![prequel_check::location_in(
                &place.file,
                &text,
                own.branches[picked].directive.start,
            )],
            summary: format!(
                "The driver's probe for {name} relies on {}, which has changed, so the probe now \
                 picks code for older kernels.",
                cause.api
            ),
            ..cause.explaining(issue, old, new)
        };
        traced.details.through_macro = Some(name);
        Some(Diagnosis::new(traced, Some(cause)))
    })
}

fn tested_names(branch: &Branch) -> Vec<String> {
    let mut names = words(branch.condition.as_deref().unwrap_or_default());
    names.retain(|name| name != "defined" && !name.starts_with(|it: char| it.is_ascii_digit()));
    names.into_iter().collect()
}

fn words(text: &str) -> BTreeSet<String> {
    let all = text.split(|letter: char| !u8::try_from(letter).is_ok_and(lexer::is_name_byte));
    all.filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The one changed API that the probe for a macro mentions.
fn probed(name: &str, Diagnoser { driver, old, new }: Diagnoser) -> Option<Api> {
    if name.starts_with("CONFIG_") || Api::named(name).is_in(old) {
        return None;
    }
    let names = words(&probe_text(name, driver)?);
    let members = names.iter().flat_map(|tag| old.members(tag));
    let members = members.filter(|found| names.contains(&found.declaration.name));
    let members = members.filter_map(|found| {
        Some(Api::Member {
            container: found.declaration.container?,
            name: found.declaration.name,
        })
    });
    let plain = names
        .iter()
        .flat_map(|own| [Api::Name(own.clone()), Api::Tag(own.clone())]);
    let mut changed: BTreeSet<Api> = plain.chain(members).collect();
    changed.retain(|api| api.is_in(old) && api.has_changed(old, new));
    changed.pop_first().filter(|_| changed.is_empty())
}

/// The lines of build files and scripts that lead up to the macro, and any trial program that is
/// named after it. `None` if the driver's own C defines the macro.
fn probe_text(name: &str, driver: &Driver) -> Option<String> {
    let subject = name.split_once('_').map_or(name, |(_, rest)| rest);
    let mut found = String::new();
    for path in driver.paths() {
        let bytes = driver.text(path).unwrap_or_default();
        let text = || String::from_utf8_lossy(&bytes);
        let is_c = path.ends_with(".c") || path.ends_with(".h");
        let mut parts = path.split(['/', '.']);
        if is_c && parts.any(|part| part.eq_ignore_ascii_case(subject)) {
            found += &text();
        } else if is_c {
            let defines = || {
                declarations::of_file(&bytes)
                    .iter()
                    .any(|own| own.name == name)
            };
            if mentions(&bytes, name) && defines() {
                return None;
            }
        } else if memchr::memmem::find(&bytes, name.as_bytes()).is_some()
            && is_script(path, &text())
        {
            found += &paragraph_ending_at(&text(), text().find(name)?);
        }
    }
    Some(found)
}

/// A manual may mention the macro too, among words that happen to be the kernel's names.
fn is_script(path: &str, text: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    name.contains("makefile")
        || name.contains("kbuild")
        || matches!(ending, "mk" | "sh" | "ac" | "m4")
        || text.starts_with("#!")
}

/// The line with this offset, and those above it back to a blank line or the end of another probe.
fn paragraph_ending_at(text: &str, offset: usize) -> String {
    let end = text[offset..]
        .find('\n')
        .map_or(text.len(), |rest| offset + rest);
    let mut lines = text[..end].lines().rev();
    let own = lines.next();
    let is_part = |line: &&str| !matches!(line.trim(), "" | "endif" | "fi") && !line.contains("-D");
    let above = lines.take_while(is_part).take(MOST_LINES);
    let above = above.filter(|line| !line.trim_start().starts_with("# "));
    own.into_iter()
        .chain(above)
        .flat_map(|line| [line, "\n"])
        .collect()
}
