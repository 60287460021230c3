//! How a project already deals with kernels that differ, so that a patch can do the same.

use std::sync::LazyLock;

use prequel_kernel::{Driver, View};
use prequel_syntax::{Version, conditionals};
use regex::Regex;

use super::guard::VERSION_CODE;
use super::probe::is_kbuild;
use crate::code::tokens;

static VERSION_CALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"KERNEL_VERSION\s*\(\s*(\d+)\s*,( ?)\s*(\d+)\s*,\s*(\d+)\s*\)").expect("a pattern")
});
static DKMS_MINIMUM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^\s*BUILD_EXCLUSIVE_KERNEL_MIN=["']?([\d.]+)"#).expect("a pattern")
});

#[derive(Clone, Debug, Default)]
pub struct Habits {
    pub style: Style,
    /// The oldest kernel that the project claims to serve, as far as its files tell.
    pub floor: Option<Version>,
    /// The folder of its Kbuild file, with a slash at the end unless it is the top.
    pub folder: String,
    /// The header in which it keeps its own stand-ins for other kernels.
    pub compat_header: Option<String>,
    /// The comment that states its licence.
    pub licence: Option<String>,
}

/// How most of its version tests are spelt.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    has_parentheses: bool,
    is_tight: bool,
    has_release_first: bool,
}

impl Style {
    /// The test for a kernel from this version on, or else for one before it.
    pub fn test(self, version: Version, is_from: bool) -> String {
        let [major, minor, patch] = version.numbers();
        let comma = if self.is_tight { "," } else { ", " };
        let release = format!(
            "KERNEL_VERSION({major}{comma}{minor}{comma}{})",
            patch.min(255)
        );
        let test = match (self.has_release_first, is_from) {
            (false, true) => format!("{VERSION_CODE} >= {release}"),
            (false, false) => format!("{VERSION_CODE} < {release}"),
            (true, true) => format!("{release} <= {VERSION_CODE}"),
            (true, false) => format!("{release} > {VERSION_CODE}"),
        };
        if self.has_parentheses {
            format!("({test})")
        } else {
            test
        }
    }
}

/// One of the project's own comparisons with a release.
struct VersionTest {
    release: Version,
    style: Style,
    /// It stops the build on older kernels.
    is_limit: bool,
}

impl Habits {
    pub fn of(driver: &Driver, view: &View) -> Self {
        let read = |path: String| Some((driver.text(&path)?, path));
        let files: Vec<_> = view.files().into_iter().filter_map(read).collect();
        let tests: Vec<VersionTest> = (files.iter())
            .flat_map(|(text, _)| version_tests(text))
            .collect();
        let most = |has: fn(&Style) -> bool| {
            2 * tests.iter().filter(|test| has(&test.style)).count() > tests.len()
        };
        let compat_headers = files.iter().filter(|(text, path)| {
            let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
            name.contains("compat") && name.ends_with(".h") && tokens::mentions(text, VERSION_CODE)
        });
        let folder = kbuild_folder(driver);
        Self {
            style: Style {
                has_parentheses: most(|style| style.has_parentheses),
                is_tight: most(|style| style.is_tight),
                has_release_first: most(|style| style.has_release_first),
            },
            floor: dkms_minimum(driver, &folder).or_else(|| floor_of(&tests)),
            folder,
            compat_header: compat_headers
                .max_by_key(|(_, path)| view.units_of(path).len())
                .map(|(_, path)| path.clone()),
            licence: files.iter().find_map(|(text, _)| licence_of(text)),
        }
    }

    /// The first line of a new file.
    pub fn licence_line(&self) -> String {
        let name = self.licence.as_deref().unwrap_or("GPL-2.0-only");
        format!("SPDX-License-Identifier: {name}")
    }
}

fn version_tests(text: &[u8]) -> Vec<VersionTest> {
    if !tokens::mentions(text, VERSION_CODE) {
        return Vec::new();
    }
    let branches = conditionals::of(text)
        .into_iter()
        .flat_map(|it| it.branches);
    let read = |branch: conditionals::Branch| {
        let line = tokens::string(&text[branch.directive]);
        let (code_at, call) = (line.find(VERSION_CODE)?, VERSION_CALL.captures(&line)?);
        let has_release_first = call.get(0)?.start() < code_at;
        let is_below = line.contains(if has_release_first { '>' } else { '<' });
        Some(VersionTest {
            release: Version::new([1, 3, 4].map(|at| call[at].parse().unwrap_or_default())),
            style: Style {
                has_parentheses: branch.condition?.trim_start().starts_with('('),
                is_tight: call[2].is_empty(),
                has_release_first,
            },
            is_limit: is_below && text[branch.body].trim_ascii_start().starts_with(b"#error"),
        })
    };
    branches.filter_map(read).collect()
}

/// A project that tests for a release serves the kernel before it too, unless it refuses that.
fn floor_of(tests: &[VersionTest]) -> Option<Version> {
    let limits = tests.iter().filter(|test| test.is_limit);
    limits.map(|test| test.release).max().or_else(|| {
        let [major, minor, patch] = tests.iter().map(|test| test.release).min()?.numbers();
        Some(Version::new(match (minor, patch) {
            (0, 0) => [major.saturating_sub(1), 19, 0],
            (_, 0) => [major, minor - 1, 0],
            _ => [major, minor, patch - 1],
        }))
    })
}

fn dkms_minimum(driver: &Driver, folder: &str) -> Option<Version> {
    let conf = driver
        .text(&format!("{folder}dkms.conf"))
        .or_else(|| driver.text("dkms.conf"))?;
    Version::parse(&DKMS_MINIMUM.captures(&tokens::string(&conf))?[1])
}

/// The deepest folder that holds all of the Kbuild files.
fn kbuild_folder(driver: &Driver) -> String {
    let mut files = driver.build_files();
    files.retain(|path| driver.text(path).is_some_and(|text| is_kbuild(&text)));
    let Some(first) = files.first() else {
        return String::new();
    };
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    let common = folders.find(|folder| files.iter().all(|path| path.starts_with(folder)));
    common.unwrap_or_default().to_owned()
}

fn licence_of(text: &[u8]) -> Option<String> {
    let first = tokens::string(text.split(|&byte| byte == b'\n').next()?);
    let (_, name) = first.split_once("SPDX-License-Identifier:")?;
    Some(name.trim().trim_end_matches("*/").trim_end().to_owned())
}

/// The way from the folder of one file to another file, both given from the driver's top.
pub fn relative(from: &str, to: &str) -> String {
    let (from, to): (Vec<&str>, Vec<&str>) = (from.split('/').collect(), to.split('/').collect());
    let folders = &from[..from.len() - 1];
    let shared = (folders.iter().zip(&to[..to.len() - 1]))
        .take_while(|(left, right)| left == right)
        .count();
    "../".repeat(folders.len() - shared) + &to[shared..].join("/")
}
