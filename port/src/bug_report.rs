//! What a pasted bug report says, before any kernel is opened.

use prequel_fix::Api;
use prequel_reduce::{Log, Sources};
use prequel_syntax::Version;
use serde::{Deserialize, Serialize};

use crate::diagnosis::api_of;
use crate::versions::logged::LoggedKernel;

#[derive(Debug, Serialize)]
pub struct BugReport {
    /// The reporter's kernel, as `uname -r` gives it.
    pub kernel: Option<String>,
    /// A vendor's kernel has none, since its number does not tell what is in it.
    pub version: Option<Version>,
    pub message_count: usize,
    pub breaks: Vec<Break>,
}

#[derive(Debug, Serialize)]
pub struct Break {
    pub summary: String,
    pub api: Option<Api>,
}

/// What a port must know of a log that was made on another kernel than its target.
#[derive(Clone, Debug, Deserialize)]
pub struct Reported {
    pub version: Option<Version>,
    /// Those that the log shows to be broken there.
    pub apis: Vec<Api>,
}

impl BugReport {
    pub fn read(log: &Log, sources: &Sources) -> Self {
        let kernel = log.kernel.as_deref().and_then(LoggedKernel::parse);
        let issues = prequel_reduce::reduce(log, sources, None).issues;
        let breaks = issues.into_iter().map(|issue| Break {
            api: api_of(&issue),
            summary: issue.summary,
        });
        Self {
            kernel: kernel.as_ref().map(|it| it.name.to_owned()),
            version: kernel.filter(|it| !it.is_vendors()).map(|it| it.version),
            message_count: log.message_count,
            breaks: breaks.collect(),
        }
    }
}

impl Reported {
    /// The release on which the log shows this API to be broken.
    pub(crate) fn breaks(&self, api: &Api) -> Option<Version> {
        let version = self.version.filter(|_| self.apis.contains(api))?;
        Some(version.release())
    }
}
