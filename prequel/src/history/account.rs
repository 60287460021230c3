//! How many file changes each stage of a search left, and what to tell a user who got none.

use super::results::Stage;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Range,
    Index,
    Paths,
    Commits,
    Read,
    Pattern,
    Conditions,
}

#[derive(Default)]
pub(super) struct Account {
    steps: Vec<(Step, u64)>,
    pub plan: Vec<Stage>,
    pub warnings: Vec<String>,
}

impl Step {
    fn name(self) -> &'static str {
        match self {
            Self::Range => "in the range",
            Self::Index => "left by the index",
            Self::Paths => "in the chosen paths",
            Self::Commits => "by the chosen authors and dates",
            Self::Read => "read",
            Self::Pattern => "match a pattern",
            Self::Conditions => "also meet its `depends on`",
        }
    }
}

impl Account {
    pub fn note(&mut self, step: Step, left: u64) {
        self.steps.push((step, left));
    }

    pub fn stages(&self) -> Vec<Stage> {
        let stage = |&(step, left): &(Step, u64)| Stage {
            name: step.name().to_owned(),
            left,
        };
        self.steps.iter().map(stage).collect()
    }

    pub fn why_empty(&self) -> Option<String> {
        let emptied = self.steps.iter().position(|&(_, left)| left == 0)?;
        let had = match emptied
            .checked_sub(1)
            .map_or(0, |previous| self.steps[previous].1)
        {
            1 => "the 1 file change".to_owned(),
            count => format!("the {count} file changes"),
        };
        Some(match self.steps[emptied].0 {
            Step::Range => {
                "no commit in the range changes a .c or .h file; check --range and --release"
                    .to_owned()
            }
            Step::Index => {
                let lookup = self.plan.iter().find(|lookup| lookup.left == 0);
                let word = lookup.map_or("the query's words together", |lookup| &lookup.name);
                format!(
                    "the index ruled out {had} in the range at {word}; check the spelling and the marks, or widen --range"
                )
            }
            Step::Paths => format!(
                "--path and --exclude ruled out {had} left; paths start at the repository's root"
            ),
            Step::Commits => format!("--author, --since and --until ruled out {had} left"),
            Step::Read | Step::Pattern => {
                format!(
                    "the matcher found the pattern in none of {had} read; mark fewer tokens, or use `...` and metavariables for more of the code"
                )
            }
            Step::Conditions => {
                format!("`depends on` ruled out {had} matching the pattern; loosen the condition")
            }
        })
    }
}
