//! What to search, and how to rank it.

use std::path::PathBuf;

use prequel_syntax::Macros;
use serde::{Deserialize, Serialize};

#[derive(Default, Deserialize)]
pub struct Options {
    /// As git reads it. By default, the history of HEAD.
    pub range: Option<String>,
    /// Pathspecs. If there are any, only these files are matched.
    pub paths: Vec<String>,
    /// Pathspecs of files that count as not being in the history.
    pub exclude: Vec<String>,
    /// Part of the author's name, in either case.
    pub author: Option<String>,
    /// The first and last commit dates, in seconds since 1970.
    pub since: Option<i64>,
    pub until: Option<i64>,
    /// Only the commits that this release was the first to have.
    pub release: Option<String>,
    /// 0 for all.
    pub limit: usize,
    pub rank: Rank,
    /// By default, Coccinelle follows control flow if it is installed, and the rest is native.
    pub engine: Option<EngineChoice>,
    /// An idutils database of a reference tree, trusted to say which files hold a name.
    #[serde(skip)]
    pub id_file: Option<PathBuf>,
    #[serde(skip)]
    pub macros: Macros,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rank {
    /// By the commit's best example.
    #[default]
    Example,
    /// By the share of its changed lines that match.
    Lines,
    /// By the share of its hunks that match.
    Hunks,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EngineChoice {
    Native,
    Coccinelle,
}
