//! Tells which networking frameworks a package uses, by what it includes or imports.

use crate::Input;
use crate::report::{Evidence, Framework};
use crate::source::{File, Text};

/// How the paths of each framework's headers begin.
const HEADERS: [(&str, &[&str]); 5] = [
    ("ACE", &["ace/"]),
    ("Boost.Asio", &["boost/asio", "asio.hpp", "asio/"]),
    ("libevent", &["event2/", "event.h", "evhttp.h", "evdns.h"]),
    ("libuv", &["uv.h"]),
    ("libcurl", &["curl/"]),
];
/// The suffix of the files, and the module.
const MODULES: [(&str, &str, &str); 2] = [
    ("java.net", ".java", "java.net"),
    ("Twisted", ".py", "twisted"),
];

pub fn detect(files: &[File], other: &[Input]) -> Vec<Framework> {
    let included = HEADERS.map(|(name, starts)| (name, include_of(files, starts)));
    let imported = MODULES.map(|(name, suffix, module)| {
        let mut inputs = other.iter().filter(|(path, _)| path.ends_with(suffix));
        (
            name,
            inputs.find_map(|input| import_of(&Text::decode(input), module)),
        )
    });
    let found = included.into_iter().chain(imported);
    found
        .filter_map(|(name, evidence)| {
            Some(Framework {
                name,
                evidence: evidence?,
            })
        })
        .collect()
}

pub fn include_of(files: &[File], starts: &[&str]) -> Option<Evidence> {
    // Many packages have an event.h of their own.
    let is_own = |header: &str| {
        let before = |file: &&File| {
            file.text
                .path
                .strip_suffix(header)
                .is_some_and(|it| it.is_empty() || it.ends_with('/'))
        };
        files.iter().any(|file| before(&file))
    };
    files.iter().find_map(|file| {
        let found = file.includes.iter().find(|include| {
            let header = file.spelling(include);
            let header = header
                .get(1..header.len().saturating_sub(1))
                .unwrap_or_default();
            starts.iter().any(|start| header.starts_with(start)) && !is_own(header)
        })?;
        Some(file.text.evidence(found.start, "includes its header"))
    })
}

fn import_of(text: &Text, module: &str) -> Option<Evidence> {
    let source = text.as_str();
    source.match_indices(module).find_map(|(at, _)| {
        let line_start = source[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let imports = matches!(
            source[line_start..at].trim(),
            "import" | "import static" | "from"
        );
        let whole =
            !source[at + module.len()..].starts_with(|it: char| it.is_alphanumeric() || it == '_');
        (imports && whole).then(|| text.evidence(at as u32, "imports it"))
    })
}
