//! A lost function was called with a lost name, and a wrapper for just that call lives on.
//!
//! ```diff
//! - set_attribute(ATTRIBUTE_SPEED, &attributes);
//! + set_speed(&attributes);
//! ```

use prequel_syntax::{DeclarationKind, declarations};

use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::code::fitting::fits_kernel;
use crate::code::tokens;
use crate::code::uses::globals;
use crate::migration::{Api, Way};
use crate::pattern::Pattern;
use crate::pattern::rule::Rule;
use crate::pattern::wrappers::{Wrapper, wrapper};

/// The most bytes from a wrapper's name to the call that it wraps.
const REACH: usize = 300;

pub fn ways(lesson: &Lesson) -> Offers {
    let homes = lesson.api.declarations(lesson.old);
    let header = (homes.first())
        .filter(|_| matches!(lesson.api, Api::Name(_)) && lesson.is_gone())
        .and_then(|home| lesson.old.file(&home.path));
    let Some(header) = header else {
        return Vec::new();
    };
    // Reading a definition is slow, so only those that start just before a use are read.
    let uses: Vec<usize> = tokens::occurrences(&header, lesson.api.name()).collect();
    if uses.len() < 2 {
        return Vec::new();
    }
    let is_near_a_use = |name: &str| {
        tokens::occurrences(&header, name)
            .any(|at| uses.iter().any(|used| (at..at + REACH).contains(used)))
    };
    declarations::of_file(&header)
        .into_iter()
        .filter(|own| matches!(own.kind, DeclarationKind::Function | DeclarationKind::Macro))
        .filter(|own| own.name != lesson.api.name() && is_near_a_use(&own.name))
        .filter_map(|own| way(lesson, &own.name, &wrapper(&own.name, lesson.old)?))
        .map(|way| (Rank::Proven, way))
        .collect()
}

fn way(lesson: &Lesson, name: &str, wrapper: &Wrapper) -> Option<Way> {
    let call = Pattern::parse(&wrapper.body).ok()?.term;
    let lost: Vec<String> = globals(&tokens::of(wrapper.body.as_bytes()))
        .into_iter()
        .filter(|(_, api)| api != lesson.api && api.is_lost(lesson.old, lesson.new))
        .map(|(_, api)| api.name().to_owned())
        .collect();
    let rule = Rule::new(&wrapper.body, wrapper.call(name));
    let is_sound = call.callee() == Some(lesson.api.name())
        && !lost.is_empty()
        && rule.compile().is_ok()
        && fits_kernel(&rule.write, lesson.new).is_ok();
    is_sound.then(|| Way {
        when: lost,
        ..Way::proven(Action::Rewrite(vec![rule])).replaced_by(name)
    })
}
