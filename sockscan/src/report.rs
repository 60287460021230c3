//! What a scan of one package gives.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize)]
pub struct Report {
    pub lines: usize,
    pub indicators: BTreeMap<String, u64>,
    pub findings: Vec<Finding>,
    pub connections: Vec<Connection>,
    /// The uses of TLS that could not be judged.
    pub unmodelled: Vec<Evidence>,
    pub frameworks: Vec<Framework>,
    pub profile: Option<Vec<Requirement>>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Low,
    Medium,
    High,
}

/// A rule's documentation.
#[derive(Debug, Serialize)]
pub struct Page {
    pub id: &'static str,
    pub title: &'static str,
    pub severity: Level,
    pub cwe: Option<u32>,
    pub what: &'static str,
    pub why: &'static str,
    pub fix: &'static str,
    pub example: &'static str,
    pub instead: &'static str,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub rule: &'static str,
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub function: String,
    pub message: String,
    pub severity: Level,
    pub confidence: Level,
    pub cwe: Option<u32>,
    pub fix: &'static str,
    pub evidence: Vec<Evidence>,
    pub excerpt: Excerpt,
    pub fingerprint: String,
    pub suppressed: Option<&'static str>,
    pub change: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Client,
    Server,
    Unknown,
}

/// From the least protection to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protection {
    Off,
    CannotTell,
    Optional,
    Checked,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub verdict: Protection,
    pub reason: &'static str,
    pub evidence: Vec<Evidence>,
}

#[derive(Debug, Serialize)]
pub struct Connection {
    pub library: &'static str,
    pub role: Side,
    pub file: String,
    pub line: u32,
    pub function: String,
    pub chain: Check,
    pub host_name: Option<Check>,
    pub protocol_floor: Check,
}

#[derive(Debug, Serialize)]
pub struct Evidence {
    pub file: String,
    pub line: u32,
    pub note: String,
    pub code: String,
}

#[derive(Debug, Serialize)]
pub struct Excerpt {
    pub first_line: u32,
    pub lines: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Framework {
    pub name: &'static str,
    pub evidence: Evidence,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Met,
    NotMet,
    CannotTell,
}

#[derive(Debug, Serialize)]
pub struct Requirement {
    pub id: &'static str,
    pub title: &'static str,
    pub verdict: Verdict,
    pub reason: &'static str,
    pub evidence: Vec<Evidence>,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    pub path: String,
    pub message: String,
}
