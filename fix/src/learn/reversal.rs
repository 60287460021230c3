//! In a backport, a recipe's rule is run backwards where it throws nothing away.
//!
//! ```diff
//! - timer_setup_new(t, tick, clock);
//! + timer_init(t, clock); t->function = tick;
//! ```

use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::actions::rename::Rename;
use crate::code::fitting::fits_kernel;
use crate::code::tokens;
use crate::migration::{Migration, Safety, Trouble, Way, recipes};
use crate::pattern::rule::Rule;

pub fn ways(lesson: &Lesson) -> Offers {
    if !lesson.is_backport || !lesson.uses_recipes || !lesson.api.is_code() {
        return Vec::new();
    }
    let forwards = recipes().iter().filter(|it| it.trouble == Trouble::Changed);
    let ways = forwards.flat_map(|recipe| {
        recipe
            .ways
            .iter()
            .filter_map(|way| reversed(lesson, recipe, way))
    });
    ways.map(|way| (Rank::Recipe, way)).collect()
}

fn reversed(lesson: &Lesson, recipe: &Migration, way: &Way) -> Option<Way> {
    let action = match &way.action {
        Action::Rename(rename) if recipe.api.sibling(&rename.to) == *lesson.api => {
            let to = recipe.api.name().to_owned();
            Action::Rename(Rename { to })
        }
        Action::Rewrite(rules)
            if recipe.api.container().is_some() || lesson.api.container().is_none() =>
        {
            let rules: Vec<Rule> = rules
                .iter()
                .filter_map(|it| backwards(lesson, it))
                .collect();
            Some(Action::Rewrite(rules.clone())).filter(|_| !rules.is_empty())?
        }
        _ => return None,
    };
    // A rule for an API that both kernels have alike says nothing of what lies between them.
    let is_crossed = recipe.api.is_in(lesson.new) && recipe.api.has_changed(lesson.new, lesson.old);
    let is_plain = !way.by_choice && way.safety != Safety::Review && way.holds_for(lesson.new);
    (is_crossed && is_plain).then(|| Way {
        replacement: (recipe.api != *lesson.api).then(|| recipe.api.name().to_owned()),
        ..Way::declared(action)
    })
}

/// `None` unless the rule writes the API, and all that it found can be written again.
fn backwards(lesson: &Lesson, rule: &Rule) -> Option<Rule> {
    let mut write = rule.find.clone();
    for linked in &rule.with {
        // A statement that was folded into the main one comes back after it.
        if !linked.write.is_empty() || !write.ends_with(';') {
            return None;
        }
        write += &format!(" {}", linked.find);
    }
    let reverse = Rule {
        in_condition: rule.in_condition,
        check: rule.check.clone(),
        ..Rule::new(&rule.write, write)
    };
    let is_sound = tokens::has_identifier(reverse.find.as_bytes(), lesson.api.name())
        && reverse.find != reverse.write
        && reverse.compile().is_ok()
        && reverse.dropped_holes().is_empty()
        && fits_kernel(&reverse.write, lesson.new).is_ok();
    is_sound.then_some(reverse)
}
