//! Which header to include: for a name that is out of reach, or in place of a header that is gone.
//!
//! ```diff
//! - #include <asm/unaligned.h>
//! + #include <linux/unaligned.h>
//! ```

use prequel_kernel::{header_for, included_as};
use prequel_syntax::{DeclarationKind, declarations};

use super::lesson::{Example, Lesson, Offers, Rank, by_frequency, cite};
use crate::actions::Action;
use crate::actions::include::Include;
use crate::code::source::Source;
use crate::code::{includes, tokens};
use crate::migration::{Api, Basis, Safety, Support, Way};

/// This many of a lost header's names are traced to their new homes.
const TRACED_NAMES: usize = 24;

/// The headers that an example began to include.
fn added(example: &Example) -> Vec<String> {
    let paths = |text| {
        includes::of(&Source::whole("", text))
            .into_iter()
            .map(|include| include.path)
            .collect::<Vec<_>>()
    };
    let old = paths(&example.before);
    paths(&example.after)
        .into_iter()
        .filter(|path| !old.contains(path))
        .collect()
}

/// The header that most examples began to include.
pub fn favourite(examples: &[Example], exists: impl Fn(&str) -> bool) -> Option<String> {
    let counts = by_frequency(examples.iter().flat_map(added).filter(|path| exists(path)));
    counts
        .into_iter()
        .next()
        .filter(|(_, count)| 2 * count > examples.len())
        .map(|(path, _)| path)
}

fn way(lesson: &Lesson, header: Option<String>, additions: &[Vec<String>], safety: Safety) -> Way {
    let agrees = |added: &Vec<String>| {
        header
            .as_ref()
            .map_or(added.is_empty(), |header| added.contains(header))
    };
    let agreeing: Vec<&Example> = lesson
        .examples
        .iter()
        .zip(additions)
        .filter(|(_, added)| agrees(added))
        .map(|(own, _)| own)
        .collect();
    let basis = if agreeing.is_empty() {
        Basis::Declarations
    } else {
        Basis::Examples
    };
    Way {
        replacement: header.clone(),
        support: (!agreeing.is_empty()).then_some(Support {
            agreeing: agreeing.len(),
            sites: additions.len(),
        }),
        commits: cite(agreeing),
        ..Way::new(basis, safety, Action::Include(Include { header }))
    }
}

pub fn for_unreached_name(lesson: &Lesson) -> Offers {
    let additions: Vec<Vec<String>> = lesson.examples.iter().map(added).collect();
    let homes = lesson
        .api
        .declarations(lesson.new)
        .into_iter()
        .map(|found| included_as(&found.path).to_owned());
    let headers = lesson
        .hint
        .map(str::to_owned)
        .into_iter()
        .chain(header_for(lesson.api, lesson.new))
        .chain(homes.take(1));
    headers
        .map(|header| {
            (
                Rank::Proven,
                way(lesson, Some(header), &additions, Safety::Exact),
            )
        })
        .collect()
}

pub fn for_lost_header(lesson: &Lesson) -> Offers {
    let Api::Header(gone) = lesson.api else {
        return Vec::new();
    };
    let mut additions: Vec<Vec<String>> = lesson.examples.iter().map(added).collect();
    additions
        .iter_mut()
        .for_each(|paths| paths.retain(|path| lesson.new.header(path).is_some()));
    let by_examples = favourite(lesson.examples, |path| lesson.new.header(path).is_some());
    let namesake = format!("linux/{}", gone.rsplit('/').next().unwrap_or(gone));
    let old_text = lesson
        .old
        .header(gone)
        .and_then(|path| lesson.old.file(&path));
    let by_name = lesson
        .new
        .header(&namesake)
        .map(|_| namesake)
        .filter(|own| old_text.is_none() || lesson.old.header(own).is_none());
    // Authors add headers for other reasons too.
    let is_related = |header: &String| {
        let names = |text: &[u8]| declarations::of_file(text).into_iter().map(|own| own.name);
        let stem = |path: &str| path.rsplit('/').next().unwrap_or(path).replace(".h", "");
        let text = lesson
            .new
            .header(header)
            .and_then(|path| lesson.new.file(&path));
        let (Some(was), Some(now)) = (&old_text, text) else {
            return true;
        };
        super::similar::likeness(&stem(gone), &stem(header)) >= super::voting::ALIKE
            || names(was).next().is_none()
            || names(was).any(|name| name.contains('_') && tokens::has_identifier(&now, &name))
    };
    let found = [
        lesson.hint.map(str::to_owned).filter(is_related),
        by_examples.filter(is_related),
        old_text.as_ref().and_then(|text| heir(lesson, text)),
        by_name,
    ];
    let mut offers: Offers = found
        .into_iter()
        .flatten()
        .map(|header| {
            (
                Rank::Agreed,
                way(lesson, Some(header), &additions, Safety::Likely),
            )
        })
        .collect();
    // If the driver needs a name from it after all, the compiler says so, and that is another issue.
    if old_text.is_some()
        || 2 * additions.iter().filter(|paths| paths.is_empty()).count() > additions.len()
            && !lesson.is_backport
    {
        offers.push((
            Rank::Declared,
            way(lesson, None, &additions, Safety::Likely),
        ));
    }
    offers
}

/// The header that now declares most of what the lost one did.
fn heir(lesson: &Lesson, text: &[u8]) -> Option<String> {
    let api = |own: prequel_syntax::Declaration| match own.kind {
        DeclarationKind::Function | DeclarationKind::Macro | DeclarationKind::Typedef => {
            Some(Api::Name(own.name))
        }
        DeclarationKind::Struct => Some(Api::Tag(own.name)),
        _ => None,
    };
    let names: Vec<Api> = declarations::of_file(text)
        .into_iter()
        .filter_map(api)
        .filter(|api| !api.name().starts_with('_'))
        .take(TRACED_NAMES)
        .collect();
    let (header, count) = by_frequency(names.iter().filter_map(|api| header_for(api, lesson.new)))
        .into_iter()
        .next()?;
    (2 * count > names.len()).then_some(header)
}
