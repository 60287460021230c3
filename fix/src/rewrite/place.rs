//! The places in the driver that an issue is about.

use prequel_reduce::Kind;

use super::extents::{self, Extent};
use super::history;
use super::rule::{Match, Rule};
use crate::code::{Code, Span};
use crate::evidence::{Driver, DriverFile, Evidence};
use crate::owner::Owners;

pub struct Place<'a> {
    pub code: &'a Code<'a>,
    pub path: &'a str,
    /// The issue's symbol.
    pub at: usize,
    pub extents: Vec<Extent>,
}

impl<'a> Place<'a> {
    pub fn find(&self, rule: &Rule) -> Option<Match> {
        self.extents
            .iter()
            .find_map(|extent| rule.matches(self.code, self.at, &extent.span))
    }

    /// The words of the widest extent once the rule is applied, for comparing rules.
    pub fn outcome(&self, rule: &Rule, found: &Match) -> Option<Vec<String>> {
        let widest = &self.extents.last()?.span;
        let words = |span: Span| self.code.texts(span).map(str::to_owned);
        let result = rule.result(self.code, found)?;
        Some(
            (words(widest.start..found.span.start).chain(result))
                .chain(words(found.span.end..widest.end))
                .collect(),
        )
    }

    /// The use and its file. Its line may have moved with earlier fixes.
    pub fn location(&self) -> String {
        let shown = self
            .extents
            .last()
            .map(|extent| self.code.show(extent.span.clone()));
        format!("`{}` in {}", shown.unwrap_or_default(), self.path)
    }
}

/// The uses that the log reports, and those that it would once the first are fixed or another
/// configuration is built.
pub fn of_file<'a>(
    evidence: &Evidence<'_>,
    driver: &Driver<'_>,
    file: &'a DriverFile<'a>,
    code: &'a Code<'a>,
) -> Vec<Place<'a>> {
    let owners = Owners::new(code, evidence.source);
    let is_shadowed =
        !evidence.is_member() && !driver.declarations_of(evidence.symbol()).is_empty();
    let is_wanted = |&at: &usize| {
        let is_reported = is_reported(file, code, at);
        if !is_reported && (is_shadowed || !driver.compiles(code, at)) {
            return false;
        }
        if evidence.is_member() {
            return is_broken_member(evidence, code, at, owners.of_member(at), is_reported);
        }
        match evidence.issue.kind {
            Kind::ArgCount | Kind::MacroArgs => code.arguments(at).is_some_and(|arguments| {
                !super::check::takes(evidence, evidence.symbol(), arguments.len())
            }),
            Kind::ArgType | Kind::ReturnType => is_reported,
            _ => is_reported || !code.is_local(at),
        }
    };
    (history::uses(evidence, code).into_iter().filter(is_wanted))
        .map(|at| Place {
            code,
            path: file.path,
            at,
            extents: extents::around(code, at),
        })
        .collect()
}

/// A message about a call may point at any of its lines.
fn is_reported(file: &DriverFile<'_>, code: &Code<'_>, at: usize) -> bool {
    let last = extents::core(code, at).end - 1;
    (code.line(at)..=code.line(last)).any(|line| file.reports(line))
}

fn is_broken_member(
    evidence: &Evidence<'_>,
    code: &Code<'_>,
    at: usize,
    owner: Option<String>,
    is_reported: bool,
) -> bool {
    let is_own = match (owner, &evidence.issue.container) {
        (Some(owner), Some(container)) => owner == *container,
        _ => is_reported,
    };
    match evidence.issue.kind {
        Kind::ReadOnlyMember => is_own && code.is_written(&extents::core(code, at)),
        Kind::UnknownField | Kind::UnknownMember => is_own,
        _ => is_reported,
    }
}
