//! A macro's last argument may be optional. Most examples leave it out, so their rule spells its
//! default, and a second rule must serve the uses that give it:
//!
//! ```c
//! #define new_object(p, ...) allocate(sizeof(p), or_usual_flags(__VA_ARGS__))
//!
//! new_object(*p)           /* becomes allocate(sizeof(*p), USUAL) */
//! new_object(*p, URGENT)   /* becomes allocate(sizeof(*p), URGENT) */
//! ```

use prequel_kernel::signature::macro_parameters;

use super::lesson::Lesson;
use crate::code::tokens;
use crate::code::uses::globals;
use crate::pattern::Pattern;
use crate::pattern::rule::Rule;
use crate::pattern::wrappers::definition;

const HOLE: &str = "$optional";

/// The rule, and its twin for a use that gives the optional argument.
pub fn both_forms(lesson: &Lesson, rule: Rule) -> Vec<Rule> {
    let given = with_argument(lesson, &rule);
    [rule].into_iter().chain(given).collect()
}

fn with_argument(lesson: &Lesson, rule: &Rule) -> Option<Rule> {
    let parameters = macro_parameters(lesson.api, lesson.old)?;
    let (find, write) = (
        Pattern::parse(&rule.find).ok()?,
        Pattern::parse(&rule.write).ok()?,
    );
    let mut parts = find.term.all().into_iter();
    let call = parts.find(|part| part.callee() == Some(lesson.api.name()))?;
    if parameters.last()? != "..." || call.kids.len() != parameters.len() {
        return None;
    }
    let defaults = defaults(lesson);
    let mut spelt = write.term.all();
    spelt.retain(|part| defaults.contains(&part.key));
    let [default] = spelt[..] else {
        return None;
    };
    let mut twin = rule.clone();
    twin.find
        .insert_str(call.range.end - 1, &format!(", {HOLE}"));
    twin.write.replace_range(default.range.clone(), HOLE);
    Some(twin)
}

/// The names that the macro, or one that it uses, writes right after its optional arguments.
fn defaults(lesson: &Lesson) -> Vec<String> {
    let text = |name: &str| Some(definition(name, lesson.old)?.text);
    let own = text(lesson.api.name()).unwrap_or_default();
    let used = globals(&tokens::of(own.as_bytes())).into_iter();
    let after_rest = |text: String| {
        let words = tokens::of(text.as_bytes());
        let found = (words.windows(3)).find(|it| it[0].is("__VA_ARGS__") && it[1].is(","));
        found.map(|it| it[2].string())
    };
    used.filter_map(|(_, api)| after_rest(text(api.name())?))
        .collect()
}
