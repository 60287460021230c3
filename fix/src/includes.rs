//! Adds a missing `#include`, and replaces or drops that of a header that is gone.

use std::ops::Range;

use prequel_syntax::TokenKind;

use crate::code::Code;
use crate::edit::{self, Edit};
use crate::evidence::{Driver, Evidence, Example};
use crate::model::{self, Proposal, Refusal, Shown, Support, by_frequency};
use crate::smpl::Smpl;

pub struct Include<'a> {
    pub path: &'a str,
    /// The word that holds the path.
    pub at: usize,
    pub is_system: bool,
    /// How many conditionals it is in.
    pub depth: usize,
}

pub fn of_file<'a>(code: &Code<'a>) -> Vec<Include<'a>> {
    let (mut includes, mut depth) = (Vec::new(), 0usize);
    for at in code.all() {
        match code.text(at) {
            "if" | "ifdef" | "ifndef" if code.is_directive(at) => depth += 1,
            "endif" if code.is_directive(at) => depth = depth.saturating_sub(1),
            text if code.is_kind(at, TokenKind::HeaderName) => {
                let path = text.trim_matches(['<', '>', '"']);
                includes.push(Include {
                    path,
                    at,
                    is_system: text.starts_with('<'),
                    depth,
                });
            }
            _ => {}
        }
    }
    includes
}

/// The headers that an example began to include.
fn added(example: &Example) -> Vec<String> {
    let (before, after) = (Code::new(&example.before), Code::new(&example.after));
    let old = of_file(&before);
    let new = of_file(&after)
        .into_iter()
        .filter(|new| old.iter().all(|old| old.path != new.path));
    new.map(|include| include.path.to_owned()).collect()
}

fn supported(evidence: &Evidence<'_>, agrees: impl Fn(&Example) -> bool) -> Proposal {
    let agreeing: Vec<&Example> = evidence
        .examples
        .iter()
        .filter(|example| agrees(example))
        .collect();
    let support = Support {
        agreeing: agreeing.len(),
        sites: evidence.examples.len(),
    };
    Proposal {
        support: (support.agreeing > 0).then_some(support),
        commits: model::cite(agreeing.iter().map(|example| &example.commit)),
        ..Proposal::default()
    }
}

pub fn add(evidence: &Evidence<'_>, driver: &Driver<'_>) -> Result<Proposal, Refusal> {
    let header = evidence
        .header
        .as_deref()
        .ok_or("No header that a driver can include declares it.")?;
    let mut proposal = supported(evidence, |example| {
        added(example).iter().any(|path| path == header)
    });
    for (number, file) in driver.files.iter().enumerate() {
        let Some(first_use) = file.reported.iter().map(|lines| lines.start).min() else {
            continue;
        };
        let code = Code::new(file.text);
        let mut includes = of_file(&code);
        includes.retain(|include| code.line(include.at) < first_use);
        if includes
            .iter()
            .any(|include| include.path == header && include.depth == 0)
        {
            continue;
        }
        let (edit, rule) = insertion(&code, &includes, header);
        proposal.add_rule(rule);
        proposal.edit(number, file.text, &[edit])?;
    }
    Ok(proposal)
}

/// Includes the header among those of its folder, in order if they are sorted.
pub fn insertion(code: &Code<'_>, includes: &[Include<'_>], header: &str) -> (Edit, String) {
    let folder = |path: &str| path.split_once('/').map(|(folder, _)| folder.to_owned());
    let outermost = includes.iter().map(|include| include.depth).min();
    let plain: Vec<&Include<'_>> = includes
        .iter()
        .filter(|include| Some(include.depth) == outermost)
        .collect();
    let mut kin = plain.clone();
    kin.retain(|include| include.is_system && folder(include.path) == folder(header));
    // A project's first include is often special, and out of order.
    let is_sorted = kin
        .get(1..)
        .is_some_and(|rest| rest.is_sorted_by_key(|include| include.path));
    let in_order = kin
        .iter()
        .rfind(|include| is_sorted && include.path < header)
        .or(kin.first().filter(|_| is_sorted));
    let last_system = plain.iter().rfind(|include| include.is_system);
    let neighbour = in_order.or(kin.last()).or(last_system).or(plain.last());

    let (mut smpl, line) = (Smpl::default(), format!("#include <{header}>"));
    let newline = edit::line_ending(code.src);
    let edit = match neighbour {
        Some(include) => {
            smpl.keep(&format!("#include {}", code.text(include.at)));
            Edit::insert(
                edit::line_end(code.src, code.words[include.at + 1].bytes.start),
                format!("{line}{newline}"),
            )
        }
        None => {
            let first = code.words.first().map_or(0, |word| word.bytes.start);
            Edit::insert(first, format!("{line}{newline}{newline}"))
        }
    };
    smpl.add(&line);
    if neighbour.is_none() {
        smpl.keep("#include <...>");
    }
    (edit, smpl.to_string())
}

pub fn replace(evidence: &Evidence<'_>, driver: &Driver<'_>) -> Result<Proposal, Refusal> {
    let gone = evidence.symbol();
    let successor = match &evidence.header {
        Some(header) => Some(header.clone()),
        None => successor_in_examples(evidence)?,
    };
    let mut proposal = supported(evidence, |example| match &successor {
        Some(successor) => added(example).contains(successor),
        None => added(example).is_empty(),
    });
    for (number, file) in driver.files.iter().enumerate() {
        let code = Code::new(file.text);
        let includes = of_file(&code);
        let successor = (successor.as_deref()).filter(|&path| {
            !includes
                .iter()
                .any(|include| include.path == path && include.depth == 0)
        });
        let mut edits = Vec::new();
        for include in includes.iter().filter(|include| include.path == gone) {
            if !file.reports(code.line(include.at)) && !driver.compiles(&code, include.at) {
                continue;
            }
            let mut smpl = Smpl::default();
            smpl.remove(&format!("#include {}", code.text(include.at)));
            let bytes: Range<usize> = code.words[include.at].bytes.clone();
            edits.push(match successor {
                Some(path) => {
                    smpl.add(&format!("#include <{path}>"));
                    Edit::replace(bytes, format!("<{path}>"))
                }
                None => edit::delete_lines(file.text, code.bytes(include.at - 1..include.at + 1)),
            });
            proposal.add_rule(smpl.to_string());
        }
        proposal.edit(number, file.text, &edits)?;
    }
    Ok(proposal)
}

/// The header that most examples include instead, or `None` if most just drop the old one.
fn successor_in_examples(evidence: &Evidence<'_>) -> Result<Option<String>, Refusal> {
    let mut additions: Vec<Vec<String>> = evidence.examples.iter().map(added).collect();
    additions
        .iter_mut()
        .for_each(|paths| paths.retain(|path| evidence.target.has_header(path)));
    let is_most = |count: usize| 2 * count > additions.len();
    if let Some((path, _)) = by_frequency(additions.iter().flatten())
        .first()
        .filter(|(_, count)| is_most(*count))
    {
        return Ok(Some((*path).clone()));
    }
    if is_most(additions.iter().filter(|paths| paths.is_empty()).count()) && !evidence.backport {
        return Ok(None);
    }
    let shown = evidence
        .examples
        .iter()
        .zip(&additions)
        .map(|(example, paths)| {
            let after = paths
                .iter()
                .map(|path| format!("#include <{path}>"))
                .collect::<Vec<_>>()
                .join("\n");
            Shown {
                way: after.clone(),
                before: format!("#include <{}>", evidence.symbol()),
                after,
                commit: &example.commit,
            }
        });
    Err(Refusal {
        reason: "The examples do not show one header that takes its place.".into(),
        alternatives: model::alternatives(&shown.collect::<Vec<_>>()),
    })
}
