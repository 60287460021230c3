//! The words without which a pattern cannot match.
//!
//! The planner asks the index for them, and the matcher looks for them before it parses an item.

use std::collections::BTreeSet;
use std::fmt;

use prequel_syntax::is_keyword;

use super::{Element, Query, Telling, is_name};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Need {
    /// A name, or the path of a header with its brackets.
    Word(String),
    /// Such a word on a changed line.
    Changed {
        word: String,
        is_member: bool,
    },
    /// The name that the inherited metavariable of this number stands for.
    Inherited(usize),
    All(Vec<Need>),
    Any(Vec<Need>),
}

impl Need {
    pub const NOTHING: Self = Self::All(Vec::new());

    pub(super) fn of(elements: &[Element], query: &Query) -> Self {
        let mut runs = BTreeSet::new();
        collect_runs(elements, &mut runs);
        let changed = runs
            .into_iter()
            .filter_map(|run| changed_words(elements, run));
        Self::all(changed.chain([present(elements, query)]))
    }

    fn all(needs: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = Vec::new();
        let flat = needs.into_iter().flat_map(|need| match need {
            Self::All(inner) => inner,
            other => vec![other],
        });
        for need in flat {
            let is_implied =
                parts.iter().any(|part| matches!((part, &need), (Self::Changed { word, .. }, Self::Word(same)) if word == same));
            if !is_implied && !parts.contains(&need) {
                parts.push(need);
            }
        }
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            Self::All(parts)
        }
    }

    fn any(needs: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = Vec::new();
        for need in needs {
            if need == Self::NOTHING {
                return need;
            }
            parts.push(need);
        }
        parts.dedup();
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            Self::Any(parts)
        }
    }

    /// Whether it is met, given which of its single words are.
    pub fn is_met(&self, has: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.is_met(has)),
            Self::Any(parts) => parts.iter().any(|part| part.is_met(has)),
            word => has(word),
        }
    }
}

/// The token at `at`, if the index has it: a name, a keyword or the path of a header.
fn word_at(elements: &[Element], at: usize) -> Option<&String> {
    let Element::Token(text, _) = &elements[at] else {
        return None;
    };
    let is_header =
        at > 0 && elements[at - 1].is("#include") && text.len() > 2 && !text.contains("...");
    (is_header || is_name(text) || is_keyword(text.as_bytes())).then_some(text)
}

fn present(elements: &[Element], query: &Query) -> Need {
    Need::all(elements.iter().enumerate().map(|(at, element)| {
        let parts = element.parts().into_iter().map(|part| present(part, query));
        match element {
            // Nearly all code has every keyword somewhere.
            Element::Token(text, _) if !is_keyword(text.as_bytes()) => word_at(elements, at)
                .cloned()
                .map_or(Need::NOTHING, Need::Word),
            Element::Variable(id, _) => match query.variables[*id].only_names() {
                _ if query.variables[*id].rule < query.rules.len() => Need::Inherited(*id),
                Some(names) => Need::any(names.into_iter().map(|name| Need::Word(name.to_owned()))),
                None => Need::NOTHING,
            },
            Element::Any(_) => Need::any(parts),
            _ => Need::all(parts),
        }
    }))
}

fn collect_runs(elements: &[Element], runs: &mut BTreeSet<u16>) {
    for element in elements {
        if let Element::Token(_, tag) = element {
            runs.extend(tag.run);
        }
        element
            .parts()
            .into_iter()
            .for_each(|part| collect_runs(part, runs));
    }
}

/// One of the run's words has changed, provided that every match holds such a word.
fn changed_words(elements: &[Element], run: u16) -> Option<Need> {
    let mut words = Vec::new();
    collect_words(elements, run, &mut words).then(|| Need::any(words))
}

/// Says whether every match of `elements` holds a word of the run.
fn collect_words(elements: &[Element], run: u16, words: &mut Vec<Need>) -> bool {
    let mut certain = false;
    for (at, element) in elements.iter().enumerate() {
        let parts = element.parts().into_iter();
        let inner: Vec<bool> = parts.map(|part| collect_words(part, run, words)).collect();
        certain |= match element {
            Element::Token(_, tag) | Element::Variable(_, tag)
                if tag.run == Some(run) && tag.role == Telling::Word =>
            {
                let is_member = at > 0 && (elements[at - 1].is(".") || elements[at - 1].is("->"));
                let word = word_at(elements, at).cloned();
                words.push(word.map_or(Need::NOTHING, |word| Need::Changed { word, is_member }));
                true
            }
            Element::Any(_) => !inner.contains(&false),
            _ => inner.contains(&true),
        };
    }
    certain
}

impl fmt::Display for Need {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parts, joint) = match self {
            Self::Word(word) => return formatter.write_str(word),
            Self::Changed { word, .. } => return write!(formatter, "changed {word}"),
            Self::Inherited(_) => return formatter.write_str("an inherited value"),
            Self::All(parts) if parts.is_empty() => return formatter.write_str("nothing"),
            Self::All(parts) => (parts, " and "),
            Self::Any(parts) => (parts, " or "),
        };
        let parts = parts.iter().map(|part| match part {
            Self::All(_) | Self::Any(_) => format!("({part})"),
            _ => part.to_string(),
        });
        formatter.write_str(&parts.collect::<Vec<_>>().join(joint))
    }
}
