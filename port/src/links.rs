//! Addresses on the web for commits and names.

use std::sync::LazyLock;

use prequel_indexer::{Oid, Repo};
use regex::Regex;
use serde::Serialize;

/// The host and path of a remote, without credentials, a scheme or `.git`.
static REMOTE: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"(?:(?:https?|git|ssh)://(?:[^/]*@)?|[\w.-]+@)";
    Regex::new(&format!(
        r"^{start}([\w.-]+)(?::\d+/|[:/])([\w./~+-]+?)(?:\.git)?/?$"
    ))
    .expect("a valid pattern")
});
static TRAILER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?mi)^\s*(Link|Closes|BugLink):\s*<?(https?://[^\s<>"]+)"#)
        .expect("a valid pattern")
});

/// A file that only that project has, and the project's name on Elixir.
const ELIXIR_PROJECTS: [(&str, &str); 3] = [
    ("include/asm-generic/u-boot.h", "u-boot"),
    ("include/asm-generic/barebox.lds.h", "barebox"),
    ("include/linux/sched.h", "linux"),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    pub label: String,
    pub url: String,
}

/// The page of a commit, if the remote is on a web host whose addresses are known.
pub fn commit_url(remote: &str, commit: Oid) -> Option<String> {
    let parts = REMOTE.captures(remote.trim())?;
    let (host, path) = (&parts[1], &parts[2]);
    let page = match host {
        "git.kernel.org" => ".git/commit/?id=",
        "github.com" | "codeberg.org" => "/commit/",
        "bitbucket.org" => "/commits/",
        "source.denx.de" | "salsa.debian.org" => "/-/commit/",
        _ if host.starts_with("gitlab.") => "/-/commit/",
        _ if host.ends_with(".googlesource.com") => "/+/",
        _ => return None,
    };
    Some(format!("https://{host}/{path}{page}{commit}"))
}

/// The addresses in a commit message's trailers.
pub fn trailer_links(message: &str) -> Vec<Link> {
    let links = TRAILER.captures_iter(message).map(|trailer| Link {
        label: trailer[1].to_owned(),
        url: trailer[2].to_owned(),
    });
    links.collect()
}

/// The cross-referencer's pages for one version of one project.
pub(crate) struct Elixir(String);

impl Elixir {
    /// `release` is a tag of the project; without one, the pages show the latest.
    pub fn of(repo: &Repo, commit: Oid, release: Option<&str>) -> Option<Self> {
        let has = |path: &str| matches!(repo.blob_id_at(commit, path), Ok(Some(_)));
        let (_, project) = ELIXIR_PROJECTS.iter().find(|(marker, _)| has(marker))?;
        let version = release.unwrap_or("latest");
        Some(Self(format!(
            "https://elixir.bootlin.com/{project}/{version}"
        )))
    }

    pub fn name(&self, name: &str) -> Link {
        self.page("A/ident", name)
    }

    pub fn file(&self, path: &str) -> Link {
        self.page("source", path)
    }

    fn page(&self, section: &str, name: &str) -> Link {
        let escape = |byte: u8| match byte {
            b'_' | b'-' | b'.' | b'/' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        Link {
            label: format!("{name} on Elixir"),
            url: format!(
                "{}/{section}/{}",
                self.0,
                name.bytes().map(escape).collect::<String>()
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(remote: &str) -> Option<String> {
        let id = "a".repeat(40);
        Some(commit_url(remote, Oid::from_hex(&id)?)?.replace(&id, "ID"))
    }

    #[test]
    fn a_remote_gives_its_commit_page_without_credentials() {
        let github = Some("https://github.com/o/linux/commit/ID".to_owned());
        assert_eq!(page("git@github.com:o/linux.git"), github);
        assert_eq!(page("https://me:secret@github.com/o/linux/"), github);
        assert_eq!(page("ssh://git@github.com:22/o/linux.git"), github);
        assert_eq!(
            page("git://git.kernel.org/pub/scm/linux.git").unwrap(),
            "https://git.kernel.org/pub/scm/linux.git/commit/?id=ID"
        );
        assert_eq!(page("/srv/git/linux.git"), None);
        assert_eq!(page("https://git.example.org/linux.git"), None);
    }

    #[test]
    fn only_web_addresses_in_trailers_are_links() {
        let message = "See https://a.example/\n\nLink: <https://b.example/1>\nLink: javascript:x()";
        let urls: Vec<_> = trailer_links(message)
            .into_iter()
            .map(|link| link.url)
            .collect();
        assert_eq!(urls, ["https://b.example/1"]);
    }
}
