//! The kernel that a log was built against, and whether the two versions agree with it.

use std::sync::LazyLock;

use prequel_indexer::Repo;
use prequel_syntax::Version;
use regex::Regex;

use super::Versions;
use crate::{Error, Result};

/// Red Hat's kernels and their rebuilds (`-570.el9`), and SUSE's (`-150500.55`). ELRepo's and
/// Oracle's are built for those systems, but follow their own numbers.
static VENDOR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\.el\d+(?:_\d+)?(?:[.+]|$)|-1[56]0\d00\.").expect("a valid pattern")
});
/// Fedora puts a release candidate after its own build number.
static CANDIDATE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[-.~\d]rc(\d+)").expect("a valid pattern"));

pub struct LoggedKernel<'a> {
    /// As `uname -r` gives it.
    pub name: &'a str,
    pub version: Version,
}

impl<'a> LoggedKernel<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let stated = Version::parse(name)?;
        let candidate = CANDIDATE
            .captures(name)
            .and_then(|found| Version::parse(&format!("{}-rc{}", stated.release(), &found[1])));
        let version = candidate.unwrap_or(stated);
        Some(Self { name, version })
    }

    /// Such a kernel keeps its number for ten years, and takes in whole subsystems from later ones.
    pub fn is_vendors(&self) -> bool {
        VENDOR.is_match(self.name) && !self.name.contains("elrepo")
    }

    /// A warning if the target is not this kernel, and an error if the source is.
    pub fn check(&self, repo: &Repo, versions: &Versions) -> Result<Option<String>> {
        let Versions { source, target, .. } = versions;
        let Some(target_version) = target.version(repo)? else {
            return Ok(None);
        };
        let is_this = |version: Version| version.release() == self.version.release();
        if self.is_vendors() {
            return Ok(is_this(target_version).then(|| {
                format!(
                    "kernel {} has later interfaces than {}, so some causes will not be found; \
                     give a later release as --to",
                    self.name, target.name
                )
            }));
        }
        if is_this(target_version) || target.chosen_because.is_some() {
            return Ok(None);
        }
        if source.chosen_because.is_none() && source.version(repo)?.is_some_and(is_this) {
            return Err(Error::SwappedVersions {
                kernel: self.name.to_owned(),
                from: source.name.clone(),
                to: target.name.clone(),
            });
        }
        Ok(Some(format!(
            "the log is of a build against {}, but --to {} is version {target_version}",
            self.name, target.name
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::LoggedKernel;

    #[test]
    fn a_distribution_kernel_is_read_as_its_upstream_version() {
        let version = |name| LoggedKernel::parse(name).map(|kernel| kernel.version.to_string());
        assert_eq!(version("6.12.122+deb12-amd64").unwrap(), "6.12.122");
        assert_eq!(version("6.8.0-45-generic").unwrap(), "6.8");
        assert_eq!(version("2.6.32-5-686").unwrap(), "2.6.32");
        assert_eq!(version("6.15.0-0.rc3.fc43").unwrap(), "6.15-rc3");
        assert_eq!(version("6.15.0-061500rc3-generic").unwrap(), "6.15-rc3");
        assert_eq!(version("custom"), None);
    }

    #[test]
    fn only_kernels_that_outgrow_their_number_are_a_vendors() {
        let is_vendors = |name| LoggedKernel::parse(name).unwrap().is_vendors();
        assert!(is_vendors("5.14.0-570.el9.x86_64"));
        assert!(is_vendors("4.18.0-553.16.1.el8_10"));
        assert!(is_vendors("5.14.21-150500.55.65-default"));
        assert!(!is_vendors("6.9.7-1.el9.elrepo.x86_64"));
        assert!(!is_vendors("5.15.0-205.149.5.1.el9uek.x86_64"));
        assert!(!is_vendors("6.8.5-301.fc40.x86_64"));
    }
}
