//! Names the subsystem of a file, from a `MAINTAINERS` file.

use prequel_indexer::{Oid, Repo};

#[derive(Default)]
pub struct Maintainers(String);

impl Maintainers {
    pub fn at(repo: &Repo, commit: Oid) -> Self {
        let file = repo.file_at(commit, "MAINTAINERS").ok().flatten();
        Self(prequel_syntax::text(&file.unwrap_or_default()).into_owned())
    }

    /// The section with the longest `F:` pattern for the path, unless an `X:` takes it back.
    pub fn subsystem(&self, path: &str) -> Option<String> {
        let mut sections: Vec<(&str, usize, bool)> = Vec::new();
        for line in self.0.lines() {
            let pattern = line.get(2..).unwrap_or_default().trim();
            match (line.as_bytes(), sections.last_mut()) {
                ([b'F', b':', ..], Some((_, longest, _))) if covers(pattern, path) => {
                    *longest = (*longest).max(pattern.replace('*', "").trim_matches('/').len());
                }
                ([b'X', b':', ..], Some((.., excluded))) => *excluded |= covers(pattern, path),
                ([_, b':', ..] | [], _) => {}
                _ => sections.push((line.trim(), 0, false)),
            }
        }
        let covering = sections
            .iter()
            .filter(|(_, longest, excluded)| *longest > 0 && !excluded);
        let (name, ..) = covering.rev().max_by_key(|(_, longest, _)| *longest)?;
        Some((*name).to_owned())
    }
}

/// A pattern names files, or a folder with all below it. Its wildcards stay within one level.
fn covers(pattern: &str, path: &str) -> bool {
    let mut parts = path.split('/');
    let mut wanted = pattern.trim_end_matches('/').split('/');
    let leads = wanted.all(|glob| parts.next().is_some_and(|part| fits(glob, part)));
    leads && (!pattern.ends_with('*') || parts.next().is_none())
}

fn fits(glob: &str, name: &str) -> bool {
    let Some((head, tail)) = glob.split_once('*') else {
        return glob == name;
    };
    let Some(mut rest) = name.strip_prefix(head) else {
        return false;
    };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let found = |piece| {
        rest.split_once(piece)
            .map(|(_, after)| rest = after)
            .is_some()
    };
    middle.split('*').all(found) && rest.ends_with(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_specific_section_names_the_subsystem() {
        let file = Maintainers(
            "NETWORKING\nF:\tnet/\nF:\tinclude/linux/net*.h\nX:\tnet/radio/\n\n\
             BRIDGE\nM:\tsomeone\nF:\tnet/bridge/\n\nTHE REST\nF:\t*\nF:\t*/\n"
                .to_owned(),
        );
        assert_eq!(file.subsystem("net/bridge/br.c").unwrap(), "BRIDGE");
        assert_eq!(file.subsystem("net/core/dev.c").unwrap(), "NETWORKING");
        assert_eq!(
            file.subsystem("include/linux/netdevice.h").unwrap(),
            "NETWORKING"
        );
        assert_eq!(file.subsystem("net/radio/a.c"), None);
        assert_eq!(file.subsystem("include/linux/fs.h"), None);
    }
}
