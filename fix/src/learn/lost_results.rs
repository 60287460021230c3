//! A function that returned a status now returns nothing. Its callers go on as after a success.
//!
//! ```diff
//! - status = panel_off(panel);
//! + panel_off(panel); status = 0;
//! ```

use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::code::signature::Signature;
use crate::code::typing;
use crate::migration::Way;
use crate::pattern::rule::Rule;

pub fn ways(lesson: &Lesson) -> Offers {
    let signatures = lesson.signatures();
    let lost_only_status = |(old, new): &(Signature, Signature)| {
        let mut pairs = old.parameters.iter().zip(&new.parameters);
        old.returns.to_string() == "int"
            && typing::is_void(&new.returns)
            && old.parameters.len() == new.parameters.len()
            && pairs.all(|(was, now)| typing::is_interchangeable(&was.ty, &now.ty, lesson.new))
    };
    if lesson.api.container().is_some() || !signatures.as_ref().is_some_and(lost_only_status) {
        return Vec::new();
    }
    let name = lesson.api.name();
    let call = format!("{name}($$rest)");
    let rules = vec![
        Rule::new(format!("{call};"), format!("{call};")),
        Rule::new(format!("$r = {call};"), format!("{call}; $r = 0;")),
        Rule::new(&call, format!("({call}, 0)")),
    ];
    let check = format!(
        "`{name}` no longer returns anything, and the edit takes its result to be 0. Code that \
         handled its failure can go."
    );
    let way = Way::declared(Action::Rewrite(rules));
    vec![(Rank::Proven, way.to_review(check))]
}
