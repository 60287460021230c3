//! The holes that the steps of one way share.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::code::tokens;
use crate::pattern::{Bindings, Piece, Values};
use crate::work::Mark;

/// What a hole stands for, and where that was found.
#[derive(Clone)]
pub struct Bound {
    pub pieces: Vec<Piece>,
    /// The start of the match that bound it.
    pub mark: Mark,
    pub reach: Reach,
}

/// How far from where it was found a hole's code keeps its meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It is a place that `as` named, or it uses a local variable.
    Here,
    /// It is a static name.
    File,
    Driver,
}

/// One choice of code for each hole. A step that matches twice makes two rows of one.
pub type Row = BTreeMap<String, Bound>;

impl Bound {
    pub fn name(&self) -> Option<&str> {
        match &self.pieces[..] {
            [only] => str::from_utf8(&only.text)
                .ok()
                .filter(|it| tokens::is_name(it)),
            _ => None,
        }
    }

    pub fn texts(&self) -> Vec<&[u8]> {
        self.pieces.iter().map(|piece| &piece.text[..]).collect()
    }
}

pub fn values(row: &Row) -> Values {
    let value = |(hole, bound): (&String, &Bound)| (hole.clone(), bound.pieces.clone());
    row.iter().map(value).collect()
}

pub fn bindings(row: &Row) -> Bindings {
    let terms = |bound: &Bound| bound.pieces.iter().map(|it| it.term.clone()).collect();
    (row.iter().map(|(hole, it)| (hole.clone(), terms(it)))).collect()
}

/// A hole such as `$_size` is its own step's alone.
pub fn is_private(hole: &str) -> bool {
    hole.trim_start_matches('$').starts_with('_')
}

/// A hole such as `$new_ops` is a name that the driver does not use yet.
pub fn fresh_part(hole: &str) -> Option<&str> {
    hole.strip_prefix("$new_")
}

/// The text in runs, of which each hole is one.
fn runs(text: &str) -> impl Iterator<Item = String> {
    let is_name = |byte: &u8| prequel_syntax::lexer::is_name_byte(*byte);
    let runs = text.as_bytes().chunk_by(move |left, right| {
        is_name(left) == is_name(right) && (*right != b'$' || *left == b'$')
    });
    runs.map(tokens::string)
}

/// Checks a key that names one hole of an earlier step.
pub fn check_declared(hole: &String, declared: &[String]) -> Result<(), String> {
    match hole.starts_with('$') && runs(hole).count() == 1 && declared.contains(hole) {
        true => Ok(()),
        false => Err(format!("nothing gives `{hole}` a value")),
    }
}

/// The holes in any key of a step.
pub fn holes_of(step: &impl Serialize) -> Vec<String> {
    let text = toml::to_string(step).unwrap_or_default();
    runs(&text).filter(|run| run.starts_with('$')).collect()
}

/// The text with a name in each hole for which there is one.
pub fn spelt<'n>(text: &str, name_for: impl Fn(&str) -> Option<&'n str>) -> String {
    runs(text)
        .map(|run| name_for(&run).map(str::to_owned).unwrap_or(run))
        .collect()
}

/// As [`spelt`], in every key of a step.
pub fn spelt_step<'n, Step: Serialize + DeserializeOwned>(
    step: &Step,
    name_for: impl Fn(&str) -> Option<&'n str>,
) -> Result<Step, String> {
    let text = toml::to_string(step).map_err(|error| error.to_string())?;
    toml::from_str(&spelt(&text, name_for)).map_err(|error| error.message().to_owned())
}
