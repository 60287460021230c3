//! Whether the target kernel compiles a place, as far as version tests show.

use std::fmt;

use super::{Code, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct KernelVersion([u32; 3]);

impl KernelVersion {
    /// Reads a Linux release, such as `v6.12`, `v2.6.32` or `6.12.9-amd64`. Projects that number
    /// releases by year have no `LINUX_VERSION_CODE`, and give `None`.
    pub fn parse(release: &str) -> Option<Self> {
        let digits = release.trim_start_matches('v');
        let digits = digits
            .split(|c: char| c != '.' && !c.is_ascii_digit())
            .next()?;
        let mut parts = digits
            .split('.')
            .map(|part| part.parse::<u8>().ok().map(u32::from));
        Some(Self([
            parts.next()??,
            parts.next()??,
            parts.next().flatten().unwrap_or(0),
        ]))
    }
}

impl fmt::Display for KernelVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(formatter, "KERNEL_VERSION({major}, {minor}, {patch})")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Inactive,
    /// Under a test of the kernel's version or features that cannot be worked out.
    Unknown,
    /// Also where only the configuration decides.
    Active,
}

/// One open conditional: its branch in hand, and whether it is left for a later branch to be taken.
struct Conditional {
    branch: Activity,
    remainder: Activity,
}

impl Code<'_> {
    pub fn activity(&self, at: usize, target: Option<KernelVersion>) -> Activity {
        let mut open: Vec<Conditional> = Vec::new();
        for directive in (0..at).filter(|&word| self.is_directive(word)) {
            let remainder = match self.text(directive) {
                "if" | "ifdef" | "ifndef" => Activity::Active,
                "elif" | "else" | "endif" => open.pop().map_or(Activity::Active, |c| c.remainder),
                _ => continue,
            };
            let (taken, passed) = match self.text(directive) {
                "endif" => continue,
                "else" => (Activity::Active, Activity::Inactive),
                _ => self.outcomes(self.inside(directive), target),
            };
            open.push(Conditional {
                branch: remainder.min(taken),
                remainder: remainder.min(passed),
            });
        }
        open.iter()
            .map(|conditional| conditional.branch)
            .min()
            .unwrap_or(Activity::Active)
    }

    /// Whether a branch with this condition is taken, and whether it is passed over.
    fn outcomes(&self, condition: Span, target: Option<KernelVersion>) -> (Activity, Activity) {
        let tests_kernel = self.texts(condition.clone()).any(|word| {
            ["VERSION", "RELEASE", "HAVE_", "HAS_"]
                .iter()
                .any(|part| word.contains(part))
        });
        match self.evaluate(condition, target) {
            Some(true) => (Activity::Active, Activity::Inactive),
            Some(false) => (Activity::Inactive, Activity::Active),
            None if tests_kernel => (Activity::Unknown, Activity::Unknown),
            None => (Activity::Active, Activity::Active),
        }
    }

    /// The value of `0`, or of one comparison of `LINUX_VERSION_CODE` with `KERNEL_VERSION(...)`.
    fn evaluate(&self, condition: Span, target: Option<KernelVersion>) -> Option<bool> {
        let words: Vec<&str> = self
            .texts(condition)
            .filter(|word| !matches!(*word, "(" | ")" | ","))
            .collect();
        let order = |parts: [&str; 3]| Some(target?.cmp(&KernelVersion::parse(&parts.join("."))?));
        let (order, operator) = match words[..] {
            ["0"] => return Some(false),
            ["LINUX_VERSION_CODE", op, "KERNEL_VERSION", a, b, c] => (order([a, b, c])?, op),
            ["KERNEL_VERSION", a, b, c, op, "LINUX_VERSION_CODE"] => {
                (order([a, b, c])?.reverse(), op)
            }
            _ => return None,
        };
        match operator {
            "<" => Some(order.is_lt()),
            "<=" => Some(order.is_le()),
            ">" => Some(order.is_gt()),
            ">=" => Some(order.is_ge()),
            _ => None,
        }
    }
}
