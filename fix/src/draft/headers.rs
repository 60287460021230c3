//! Includes the headers that a fix needs.

use prequel_kernel::header_for;
use prequel_kernel::{Kernel, included_as};
use prequel_syntax::lexer;

use super::guard::VERSION_CODE;
use super::guarded::keep_both;
use super::{Draft, Guard, LineMap, Task, Work};
use crate::actions::Made;
use crate::code::source::Source;
use crate::code::{includes, tokens};
use crate::migration::Api;

const VERSION_HEADER: &str = "linux/version.h";

/// A header to include in a file, above the first use of a name or else above an offset.
pub struct Missing {
    file: usize,
    header: String,
    name: Option<String>,
    offset: usize,
}

fn homes(api: &Api, kernel: &Kernel) -> Vec<String> {
    let found = api.declarations(kernel).into_iter();
    found.map(|found| found.path).collect()
}

pub fn missing(draft: &Draft, work: &Work) -> Vec<Missing> {
    let mut found = Vec::new();
    for (spot, header) in &work.wants.headers {
        found.push(Missing {
            file: spot.file,
            header: header.clone(),
            name: None,
            offset: spot.offset,
        });
    }
    for (file, api) in &work.wants.names {
        let (source, homes) = (&work.files[*file], homes(api, work.new));
        let reaches = |unit: &String| homes.iter().any(|home| draft.view.reaches(unit, home));
        if homes.is_empty()
            || draft.units_of(&source.path).iter().all(reaches)
            || !work.own_declarations(api.name()).is_empty()
        {
            continue;
        }
        let chosen = work.wants.headers.first().map(|(_, header)| header.clone());
        if let Some(header) = chosen.or_else(|| header_for(api, work.new)) {
            found.push(Missing {
                file: *file,
                header,
                name: Some(api.name().to_owned()),
                offset: source.live().len(),
            });
        }
    }
    found.retain(|own| own.edit(&work.files[own.file]).is_some());
    // A guarded include does not count as one that is there, so each is asked for only once.
    let mut distinct: Vec<Missing> = Vec::new();
    for own in found {
        let source = &work.files[own.file];
        let is_same = |it: &&mut Missing| it.file == own.file && it.header == own.header;
        match distinct.iter_mut().find(is_same) {
            Some(known) if own.place(source) < known.place(source) => *known = own,
            Some(_) => {}
            None => distinct.push(own),
        }
    }
    distinct
}

impl Missing {
    fn place(&self, source: &Source) -> usize {
        let first_use = self.name.as_ref().and_then(|name| first_use(source, name));
        first_use.unwrap_or(self.offset)
    }

    fn edit(&self, source: &Source) -> Option<crate::code::edit::Edit> {
        includes::insertion(source, &format!("<{}>", self.header), self.place(source))
    }
}

/// The start of the first item that uses a name. An include belongs outside it.
pub fn first_use(source: &Source, name: &str) -> Option<usize> {
    let uses = |item: &&prequel_syntax::Item| {
        tokens::has_identifier(&source.live()[item.range.clone()], name)
    };
    source
        .items_with(name)
        .find(uses)
        .map(|item| item.range.start)
}

pub fn suit_old(draft: &Draft, task: &Task, work: &Work) -> bool {
    missing(draft, work)
        .iter()
        .all(|own| task.all_old_have(&own.header))
}

/// Whether the old kernel has the header of every name that the fix brings in.
pub fn names_no_new_header(work: &Work) -> bool {
    let mut all = work
        .wants
        .names
        .iter()
        .flat_map(|(_, api)| homes(api, work.new));
    all.all(|home| work.old.header(included_as(&home)).is_some())
}

/// Tells whether an include had to be guarded, as one must that the old kernel lacks.
pub fn add(
    draft: &Draft,
    work: &Work,
    files: &mut [Source],
    guard: Option<&Guard>,
    task: &Task,
) -> Made<bool> {
    let mut is_guarded = false;
    for missing in missing(draft, work) {
        let (file, before) = (missing.file, files[missing.file].clone());
        if let Some(edit) = missing
            .edit(&before)
            .filter(|edit| files[file].edit(&mut [edit.clone()]))
            && let Some(guard) =
                guard.filter(|_| !task.all_old_have(&missing.header) && !edit.text.is_empty())
        {
            is_guarded |= keep_both(draft, &before, &mut files[file], guard, task)?;
        }
    }
    Ok(is_guarded)
}

/// Includes `linux/version.h` in each file whose first version test is new.
pub fn add_version_headers(draft: &Draft, files: &mut [Source]) -> Made {
    for at in 0..files.len() {
        let source = &files[at];
        let before = draft.files.iter().find(|file| file.path == source.path);
        if before.is_some_and(|before| before.text() == source.text()) {
            continue;
        }
        let Some(first) = first_version_test(source) else {
            continue;
        };
        let is_new = before.is_none_or(|before| {
            let line = source.line(first);
            let was = LineMap::new(before.text(), source.text()).backward(&(line..line + 1));
            first_version_test(before).is_none_or(|own| before.line(own) > was.start)
        });
        let is_brought = |include: &includes::Include| {
            let mut own = files
                .iter()
                .filter(|file| file.path.ends_with(&include.path));
            !include.is_system
                && include.depth == 0
                && include.bytes.start < first
                && own.clone().count() == 1
                && own.any(always_includes_version_header)
        };
        if is_new
            && !includes::of(source).iter().any(is_brought)
            && let Some(edit) = includes::insertion(source, &format!("<{VERSION_HEADER}>"), first)
            && !files[at].edit(&mut [edit])
        {
            return Err("The version header could not be included.".into());
        }
    }
    Ok(())
}

fn first_version_test(source: &Source) -> Option<usize> {
    let text = source.text();
    let test = lexer::tokens(text).find(|it| it.text(text) == VERSION_CODE.as_bytes())?;
    Some(test.range.start)
}

/// The one conditional that it may be in is the header's include guard.
fn always_includes_version_header(header: &Source) -> bool {
    (includes::of(header).iter()).any(|it| it.path == VERSION_HEADER && it.depth <= 1)
}
