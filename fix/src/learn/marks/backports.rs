//! In a backport, the examples are read in reverse. What an author wrote before is then often only
//! the nearest thing that the older kernel had, and promises less:
//!
//! ```c
//! stop_timer_sync(t);       /* before, and still there in the newer kernel */
//! shutdown_timer_sync(t);   /* after: the timer can also never be started again */
//! ```

use prequel_syntax::{DeclarationKind, declarations};

use super::doubted;
use crate::code::signature::Signature;
use crate::code::tokens;
use crate::learn::lesson::Lesson;
use crate::learn::similar::likeness;
use crate::migration::{Api, Way};
use crate::pattern::wrappers::wrapped_expression;

pub fn judged(lesson: &Lesson, way: Way) -> Way {
    let is_lost_function = lesson.is_backport
        && matches!(lesson.api, Api::Name(_))
        && lesson.is_gone()
        && Signature::of(lesson.api, lesson.old).is_some();
    let stand_in = way.replacement.clone().filter(|_| is_lost_function);
    let Some((stand_in, rival)) = stand_in.and_then(|it| Some((it.clone(), rival(lesson, &it)?)))
    else {
        return way;
    };
    let (name, kernel) = (lesson.api.name(), lesson.old.name());
    let reason = format!(
        "{kernel} has both `{name}` and `{rival}`, so `{stand_in}` may promise less. \
         See that the driver does not rely on the difference."
    );
    doubted(way, reason)
}

/// The function of the newer kernel that continues the stand-in, if that is not the API itself.
fn rival(lesson: &Lesson, stand_in: &str) -> Option<String> {
    let name = lesson.api.name();
    let wraps = |outer: &str, inner: &str| {
        let body = wrapped_expression(outer, lesson.old);
        body.is_some_and(|body| tokens::mentions(body.as_bytes(), inner))
    };
    if Api::named(stand_in).is_in(lesson.old) {
        return (!wraps(name, stand_in) && !wraps(stand_in, name)).then(|| stand_in.to_owned());
    }
    let home = lesson.api.home(lesson.old)?;
    let was = Signature::of(&Api::named(stand_in), lesson.new)?;
    let neighbours = declarations::of_file(&lesson.old.file(&home.path)?).into_iter();
    let mut functions = neighbours.filter(|own| own.kind == DeclarationKind::Function);
    let heir = functions.find(|own| {
        likeness(&own.name, stand_in) > likeness(name, stand_in)
            && !Api::Name(own.name.clone()).is_in(lesson.new)
            && Signature::parse(&own.text).is_some_and(|it| it.has_types_of(&was, lesson.new))
    });
    Some(heir?.name)
}
