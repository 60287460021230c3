//! The results of inference, and their form in JSON.

use serde::Serialize;

use crate::edit::{self, Edit};

/// The most commits that a fix or an alternative cites.
const CITED_COMMITS: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct CommitRef {
    pub id: String,
    pub subject: String,
}

/// Of the places in history where a rule applies, how many it changes as their authors did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Support {
    pub agreeing: usize,
    pub sites: usize,
}

/// One way in which authors made the change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Alternative {
    pub before: String,
    pub after: String,
    pub sites: usize,
    pub commits: Vec<CommitRef>,
}

/// A fix for one issue.
#[derive(Debug, Clone, Default)]
pub struct Proposal {
    /// Each rule in SmPL.
    pub rules: Vec<String>,
    /// `None` where the rule follows from declarations alone.
    pub support: Option<Support>,
    pub commits: Vec<CommitRef>,
    /// The new text of each changed file, by its position in the driver.
    pub texts: Vec<(usize, Vec<u8>)>,
}

impl Proposal {
    pub fn add_rule(&mut self, rule: String) {
        if !self.rules.contains(&rule) {
            self.rules.push(rule);
        }
    }

    pub fn edit(&mut self, file: usize, text: &[u8], edits: &[Edit]) -> Result<(), Refusal> {
        if !edits.is_empty() {
            let edited = edit::apply(text, edits).ok_or("Two of the edits would overlap.")?;
            self.texts.push((file, edited));
        }
        Ok(())
    }
}

/// Why nothing is written for an issue.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    pub reason: String,
    pub alternatives: Vec<Alternative>,
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(reason: T) -> Self {
        Self {
            reason: reason.into(),
            alternatives: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Compiled,
    Unchecked,
    Refused,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fix {
    pub status: Status,
    pub rule: Option<String>,
    pub support: Option<Support>,
    pub commits: Vec<CommitRef>,
    pub diff: Option<String>,
    pub reason: Option<String>,
    pub alternatives: Vec<Alternative>,
    /// Whether Coccinelle, given the rule, makes the same edit. `None` if it was not run.
    pub coccinelle: Option<bool>,
}

impl From<Refusal> for Fix {
    fn from(refusal: Refusal) -> Self {
        Self {
            status: Status::Refused,
            rule: None,
            support: None,
            commits: Vec::new(),
            diff: None,
            reason: Some(refusal.reason),
            alternatives: refusal.alternatives,
            coccinelle: None,
        }
    }
}

/// The distinct values with how often each comes, most frequent first and otherwise in order.
pub fn by_frequency<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counted: Vec<(T, usize)> = Vec::new();
    for value in values {
        match counted.iter_mut().find(|(known, _)| *known == value) {
            Some((_, count)) => *count += 1,
            None => counted.push((value, 1)),
        }
    }
    counted.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counted
}

/// The commits that show the most sites, given the commit of each site.
pub fn cite<'a>(commits: impl IntoIterator<Item = &'a CommitRef>) -> Vec<CommitRef> {
    let commits = by_frequency(commits).into_iter().take(CITED_COMMITS);
    commits.map(|(commit, _)| commit.clone()).collect()
}

/// One site as an author changed it. Sites with the same `way` were changed alike.
pub struct Shown<'a> {
    pub way: String,
    pub before: String,
    pub after: String,
    pub commit: &'a CommitRef,
}

/// The commonest ways among the sites, each with one site that shows it.
pub fn alternatives(sites: &[Shown<'_>]) -> Vec<Alternative> {
    const SHOWN_WAYS: usize = 3;
    let ways = by_frequency(sites.iter().map(|site| &site.way))
        .into_iter()
        .take(SHOWN_WAYS);
    ways.filter_map(|(way, count)| {
        let alike = sites.iter().filter(|site| site.way == *way);
        let first = alike.clone().next()?;
        Some(Alternative {
            before: first.before.clone(),
            after: first.after.clone(),
            sites: count,
            commits: cite(alike.map(|site| site.commit)),
        })
    })
    .collect()
}
