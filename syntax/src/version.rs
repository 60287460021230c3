//! The version of a kernel, however it is written.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Sorts after every release candidate.
const FINAL: u32 = u32::MAX;
/// U-Boot and barebox number their releases by year and month.
const FIRST_YEAR: u32 = 1000;

/// Versions sort by age: 6.12, 6.12.9, 6.13-rc1, 6.13.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    numbers: [u32; 3],
    /// The 5 of 2.6.32.5.
    fourth: u32,
    candidate: u32,
}

impl Version {
    pub fn new(numbers: [u32; 3]) -> Self {
        Self {
            numbers,
            fourth: 0,
            candidate: FINAL,
        }
    }

    /// Reads a tag or a release such as `v6.13-rc1` or `6.12.9-amd64`. What a distribution adds
    /// after the numbers is dropped.
    pub fn parse(text: &str) -> Option<Self> {
        Self::split(text).map(|(version, _)| version)
    }

    /// As [`Self::parse`], but the text must hold nothing else: `v6.12-backup` is not a release.
    pub fn parse_exact(text: &str) -> Option<Self> {
        Self::split(text).and_then(|(version, rest)| rest.is_empty().then_some(version))
    }

    fn split(text: &str) -> Option<(Self, &str)> {
        let (first, mut rest) = leading_number(text.strip_prefix('v').unwrap_or(text))?;
        let (mut parts, mut count) = ([first, 0, 0, 0], 1);
        while count < parts.len()
            && let Some((number, after)) = rest.strip_prefix('.').and_then(leading_number)
        {
            (parts[count], rest) = (number, after);
            count += 1;
        }
        // A bare number is more often a date or a commit's id than a version.
        if count == 1 && !text.starts_with('v') {
            return None;
        }
        let (candidate, rest) = rest
            .strip_prefix("-rc")
            .and_then(|number| leading_number(number.trim_start_matches('.')))
            .unwrap_or((FINAL, rest));
        let version = Self {
            numbers: [parts[0], parts[1], parts[2]],
            fourth: parts[3],
            candidate,
        };
        Some((version, rest))
    }

    /// The version that the top Makefile of a kernel gives.
    pub fn of_makefile(makefile: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(makefile);
        let value = |name: &str| {
            text.lines().find_map(|line| {
                let (variable, value) = line.split_once('=')?;
                (variable.trim_end_matches([' ', '\t', ':']) == name).then(|| value.trim())
            })
        };
        let sublevel = value("SUBLEVEL").filter(|value| !value.is_empty());
        Self::parse(&format!(
            "{}.{}.{}{}",
            value("VERSION")?,
            value("PATCHLEVEL")?,
            sublevel.unwrap_or("0"),
            value("EXTRAVERSION").unwrap_or_default()
        ))
    }

    /// The value of `LINUX_VERSION_CODE`, which has one byte for the sublevel.
    pub fn code(self) -> i64 {
        let [major, minor, sublevel] = self.numbers.map(i64::from);
        (major << 16) + (minor << 8) + sublevel.min(255)
    }

    pub fn numbers(self) -> [u32; 3] {
        self.numbers
    }

    /// The mainline release that this is a candidate for, or a stable update of.
    pub fn release(self) -> Self {
        let [major, minor, third] = self.numbers;
        Self::new([major, minor, if major == 2 { third } else { 0 }])
    }

    pub fn is_candidate(self) -> bool {
        self.candidate != FINAL
    }

    /// Whether it is a year and a month, which no version of Linux is.
    pub fn is_date(self) -> bool {
        self.numbers[0] >= FIRST_YEAR
    }
}

fn leading_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, third] = self.numbers;
        let width = if self.is_date() { 2 } else { 1 };
        write!(out, "{major}.{minor:0width$}")?;
        if third != 0 || self.fourth != 0 {
            write!(out, ".{third}")?;
        }
        if self.fourth != 0 {
            write!(out, ".{}", self.fourth)?;
        }
        if self.is_candidate() {
            write!(out, "-rc{}", self.candidate)?;
        }
        Ok(())
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text)
            .ok_or_else(|| de::Error::custom(format!("'{text}' is not a version such as 6.12")))
    }
}
