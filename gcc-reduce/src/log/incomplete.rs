//! Names the struct of a variable whose type is incomplete.
//!
//! gcc leaves the struct out of that message, but names it for each member of the initialiser.

use rustc_hash::FxHashMap;

use super::Diagnostic;
use crate::complaint::{Remark, Sort, remark, tag_in};

pub fn name_structs(diagnostics: &mut [Diagnostic]) {
    let mut tags = FxHashMap::default();
    for index in 0..diagnostics.len() {
        let Some(variable) = untyped_variable(&diagnostics[index]) else {
            continue;
        };
        if let Some(tag) = initialized_struct(&variable.1, &diagnostics[index + 1..]) {
            tags.insert(variable.clone(), tag);
        }
        diagnostics[index].complaint.tag = tags.get(&variable).cloned();
    }
}

/// The file and the name of the variable.
fn untyped_variable(diagnostic: &Diagnostic) -> Option<(String, String)> {
    let complaint = &diagnostic.complaint;
    let place = diagnostic.place.as_ref();
    let place = place.filter(|_| complaint.sort == Sort::Incomplete && complaint.tag.is_none())?;
    Some((place.file.clone(), complaint.name.clone()?))
}

fn initialized_struct(variable: &str, later: &[Diagnostic]) -> Option<String> {
    let [member, excess, ..] = later else {
        return None;
    };
    let of_variable = Remark::Initializing(variable.to_owned());
    let is_its_member = member.complaint.sort == Sort::NoMember
        && excess.notes.iter().any(|note| remark(note) == of_variable);
    let tag = member.complaint.tag.clone()?;
    (is_its_member && tag_in(&tag).is_some()).then_some(tag)
}
