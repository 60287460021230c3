//! Carried helpers and old kernels' names, and the file that holds them.
//!
//! That is the project's own compatibility header if it has one, or its only C file if no other
//! file needs them. Otherwise a new header is added beside the Kbuild file.

use prequel_kernel::header_for;
use prequel_kernel::included_as;
use prequel_syntax::{DeclarationKind, ItemKind, conditionals, declarations};

use super::guarded::{Writer, opening};
use super::habits::relative;
use super::headers::first_use;
use super::{Draft, Guard, LineMap, Task, Work};
use crate::actions::Made;
use crate::actions::clash::definitions;
use crate::code::function::call_of;
use crate::code::source::Source;
use crate::code::{edit, includes, tokens};
use crate::facts;
use crate::migration::Api;
use crate::work::Spot;

const NAME: &str = "kernel-compat.h";
const HEAD: &str = "/* Lets this driver build on kernels whose interfaces differ. */";
const EMPTY: &str = "#ifndef KERNEL_COMPAT_H\n#define KERNEL_COMPAT_H\n\n#endif\n";

fn new_header(draft: &Draft) -> String {
    format!("{}{NAME}", draft.habits.folder)
}

/// The path of the file that gets the code for these users.
fn home(draft: &Draft, files: &[Source], users: &[usize]) -> String {
    let only_unit = match &draft.view.units()[..] {
        [unit] if draft.text(&new_header(draft)).is_none() => {
            let is_own = |&user: &usize| files[user].path == *unit;
            // The kernel's code may go only into a file that has its licence.
            let is_gpl = |&user: &usize| memchr::memmem::find(files[user].text(), b"GPL").is_some();
            (users.iter().all(is_own) && users.iter().any(is_gpl)).then(|| unit.clone())
        }
        _ => None,
    };
    let is_read = |path: &String| files.iter().any(|file| file.path == *path);
    let own_header = draft.habits.compat_header.clone().filter(is_read);
    (own_header.or(only_unit)).unwrap_or_else(|| new_header(draft))
}

/// Gives old kernels the new name.
pub fn alias(
    draft: &Draft,
    work: &Work,
    files: &mut Vec<Source>,
    users: &[usize],
    guard: &Guard,
    new: &str,
) -> Made {
    let (old, mut code) = (work.api.name(), Writer::default());
    guard
        .comment
        .iter()
        .for_each(|comment| code.line(comment, "\n"));
    // A test of the old macro must come after that macro's own header. So must a definition that
    // others may read before the kernel's headers, some of which have both names.
    let home = home(draft, files, users);
    let needs_header = tokens::mentions(guard.fails.as_bytes(), old) || home != new_header(draft);
    let header =
        header_for(work.api, work.old).filter(|it| needs_header && work.new.header(it).is_some());
    if let Some(header) = header.filter(|header| !is_included(files, &home, header)) {
        code.shown(format!("#include <{header}>\n").as_bytes());
    }
    code.line(&opening(&guard.fails), "\n");
    // A kernel may define the old call by the new one. Only a macro with parameters then stops
    // the two from expanding each other.
    let definition = match is_only_called(work, new) {
        true => format!("{new}(...) {old}(__VA_ARGS__)"),
        false => format!("{new} {old}"),
    };
    code.line(
        &format!("#ifndef {new}\n#define {definition}\n#endif"),
        "\n",
    );
    code.line("#endif", "\n");
    add(draft, files, &home, &code.finish(NAME), users, new)
}

fn is_only_called(work: &Work, name: &str) -> bool {
    let is_call =
        |spot: Spot| (work.tree_at(spot)).is_ok_and(|tree| call_of(spot.in_tree(&tree)).is_some());
    let spots = work.spots_of(&Api::Name(name.to_owned()));
    !spots.is_empty() && spots.into_iter().all(is_call)
}

/// Gives the new kernel a definition of the old name.
pub fn carry(
    draft: &Draft,
    work: &Work,
    files: &mut Vec<Source>,
    guard: Option<&Guard>,
    definition: &str,
) -> Made {
    let mut users: Vec<usize> = work.spots().iter().map(|spot| spot.file).collect();
    users.dedup();
    let (home, mut code) = (home(draft, files, &users), Writer::default());
    let mut headers = needed_headers(draft, work, definition, guard);
    headers.retain(|header| !is_included(files, &home, header));
    // An earlier fix may have included such a header, under a guard of its own.
    let has = |header: &String, user: &usize| {
        let mut own = includes::of(&files[*user]).into_iter();
        own.any(|it| it.path == *header)
    };
    headers.retain(|it| !is_younger(it, guard) || !users.iter().all(|user| has(it, user)));
    if let Some(guard) = guard {
        // A test of the old macro must come after that macro's own header.
        let own = header_for(work.api, work.old)
            .filter(|_| tokens::mentions(guard.holds.as_bytes(), work.api.name()));
        for header in headers.extract_if(.., |it| Some(&*it) == own.as_ref()) {
            code.shown(format!("#include <{header}>\n").as_bytes());
        }
        guard
            .comment
            .iter()
            .for_each(|comment| code.line(comment, "\n"));
        code.line(&opening(&guard.holds), "\n");
    }
    for header in headers {
        code.shown(format!("#include <{header}>\n").as_bytes());
    }
    code.shown(format!("{}\n", without_known_parts(files, &home, definition)).as_bytes());
    guard.into_iter().for_each(|_| code.line("#endif", "\n"));
    add(
        draft,
        files,
        &home,
        &code.finish(NAME),
        &users,
        work.api.name(),
    )?;
    // A file without the header would reach the kernel's function past the macro that shadows it.
    let defined = declarations::of_file(definition.as_bytes()).into_iter();
    for own in defined.filter(|own| own.kind == DeclarationKind::Macro) {
        let api = Api::Name(own.name);
        if api != *work.api && api.is_in(work.new) {
            let mut users: Vec<usize> = work.spots_of(&api).iter().map(|it| it.file).collect();
            users.dedup();
            include_in(files, &home, &users, api.name())?;
        }
    }
    Ok(())
}

/// Two carried definitions may need the same third. Each part opens with a comment.
fn without_known_parts(files: &[Source], home: &str, definition: &str) -> String {
    let Some(header) = files.iter().find(|file| file.path == home) else {
        return definition.to_owned();
    };
    let known = tokens::string(header.text()).replace('\r', "");
    let mut parts: Vec<String> = definition.split("\n\n/* ").map(str::to_owned).collect();
    parts
        .iter_mut()
        .skip(1)
        .for_each(|part| part.insert_str(0, "/* "));
    parts.retain(|part| !known.contains(part.as_str()));
    parts.join("\n\n")
}

/// The header that held the definition gave it all that it needed. If that is gone, each name brings
/// its own.
fn needed_headers(
    draft: &Draft,
    work: &Work,
    definition: &str,
    guard: Option<&Guard>,
) -> Vec<String> {
    let mut headers: Vec<String> = header_for(work.api, work.old).into_iter().collect();
    headers.retain(|header| work.new.header(header).is_some());
    let paths = work
        .spots()
        .into_iter()
        .map(|spot| &work.files[spot.file].path);
    let units: Vec<String> = paths.flat_map(|path| draft.units_of(path)).collect();
    let words = tokens::of(definition.as_bytes());
    for (at, word) in words
        .iter()
        .enumerate()
        .filter(|(at, word)| word.is_name() && !tokens::is_member(&words, *at))
    {
        let is_used =
            tokens::is_tag(&words, at) || words.get(at + 1).is_some_and(|next| next.is("("));
        let api = if tokens::is_tag(&words, at) {
            Api::Tag(word.string())
        } else {
            Api::Name(word.string())
        };
        let is_kin = |path: &str| {
            work.api
                .declarations(work.old)
                .iter()
                .any(|home| included_as(&home.path) == path)
        };
        // Two subsystems or architectures may use one name, and only the driver's will do.
        let homes = api.declarations(work.new);
        let is_reached = homes.iter().any(|home| {
            headers
                .iter()
                .any(|header| header == included_as(&home.path))
                || (homes.len() > 1 || is_younger(included_as(&home.path), guard))
                    && units
                        .iter()
                        .any(|unit| draft.view.reaches(unit, &home.path))
        });
        let header = header_for(&api, work.new)
            .filter(|_| !is_reached)
            .filter(|header| is_used && !headers.contains(header) && !is_kin(header));
        headers.extend(header);
    }
    headers
}

/// Whether a kernel that takes the guarded code may lack the header, as one split off later.
fn is_younger(header: &str, guard: Option<&Guard>) -> bool {
    let steps = facts::steps(&Api::Header(header.to_owned()));
    let since = guard.and_then(|guard| guard.version);
    since.is_some_and(|since| steps.iter().any(|step| step.when.release > since))
}

/// Whether every kernel reads this header before the first code of `home`.
fn is_included(files: &[Source], home: &str, header: &str) -> bool {
    files.iter().filter(|file| file.path == home).any(|file| {
        let first = first_code(file).unwrap_or(file.text().len());
        let depth = usize::from(home.ends_with(".h"));
        (includes::of(file).iter())
            .any(|it| it.path == header && it.depth <= depth && it.bytes.start < first)
    })
}

/// Whether another fix has carried the API along, and each file that lacked it has it now.
pub fn provides(draft: &Draft, task: &Task) -> bool {
    let Api::Name(name) = &task.migration.api else {
        return false;
    };
    let is_ours = |home: &Source| {
        let original = draft
            .original(&home.path)
            .filter(|_| !home.path.ends_with(NAME));
        original.is_none_or(|text| !defines(&text, name))
    };
    let reads = |path: &str, home: &Source| {
        let name = home.path.rsplit('/').next().unwrap_or(NAME);
        let user = draft.files.iter().filter(|file| file.path == path);
        path == home.path
            || user
                .flat_map(includes::of)
                .any(|it| it.path.ends_with(name))
    };
    let mut homes = draft.files.iter().filter(|file| {
        (draft.changed.contains_key(&file.path) || file.path.ends_with(NAME))
            && !definitions(file, name).is_empty()
    });
    !task.reported.is_empty()
        && homes
            .any(|home| is_ours(home) && task.reported.iter().all(|(path, _)| reads(path, home)))
}

fn defines(text: &[u8], name: &str) -> bool {
    !definitions(&Source::whole(NAME, text), name).is_empty()
}

fn add(
    draft: &Draft,
    files: &mut Vec<Source>,
    home: &str,
    code: &Source,
    users: &[usize],
    name: &str,
) -> Made {
    let at = (files.iter().position(|file| file.path == home)).unwrap_or_else(|| {
        let empty = || format!("/* {} */\n{HEAD}\n{EMPTY}", draft.habits.licence_line()).into();
        files.push(Source::whole(home, &draft.text(home).unwrap_or_else(empty)));
        files.len() - 1
    });
    let file = &files[at];
    let is_dedicated = memchr::memmem::find(file.text(), HEAD.as_bytes()).is_some();
    if !is_dedicated && draft.habits.compat_header.as_deref() != Some(home) && home.ends_with(NAME)
    {
        return Err(format!("The driver has a {NAME} of its own; rename that file.").into());
    }
    let newline = edit::line_ending(file.text());
    let saved = |text: &[u8]| {
        text.split(|&byte| byte == b'\n')
            .collect::<Vec<_>>()
            .join(newline.as_bytes())
    };
    let code = Source::new(home, saved(code.text()), saved(code.live()));
    // An earlier run may have put it there, and a file may only lack the include.
    let is_there = match is_dedicated {
        true => defines(file.text(), name),
        false => memchr::memmem::find(file.text(), code.text()).is_some(),
    };
    if !is_there {
        let place = match first_use(file, name).filter(|_| !is_dedicated) {
            Some(used) => above_own_code(draft, file).unwrap_or(used).min(used),
            None => inside_guard(file).map_or(file.text().len(), |body| body.end),
        };
        let mut out = Writer::default();
        out.copy(file, 0..place);
        if place > 0 && file.text()[place - 1] != b'\n' {
            out.shown(newline.as_bytes());
        }
        out.copy(&code, 0..code.text().len());
        out.shown(newline.as_bytes());
        out.copy(file, place..file.text().len());
        files[at] = out.finish(home);
    }
    include_in(files, home, users, name)
}

/// What a header's include guard encloses.
fn inside_guard(file: &Source) -> Option<std::ops::Range<usize>> {
    let outermost = conditionals::of(file.text()).into_iter().next()?;
    let [branch] = &outermost.branches[..] else {
        return None;
    };
    let is_guard = branch.condition.as_ref()?.starts_with("!defined")
        && tokens::of(&file.text()[outermost.end.end..]).is_empty();
    (is_guard && file.path.ends_with(".h")).then(|| branch.body.clone())
}

/// The start of the first declaration with its comment, or of the `#if` around it.
fn first_code(file: &Source) -> Option<usize> {
    let whole = Source::whole(&file.path, file.text());
    let is_code = |item: &&prequel_syntax::Item| {
        item.kind != ItemKind::Inactive
            && !whole.text()[item.range.clone()]
                .trim_ascii_start()
                .starts_with(b"#")
    };
    let item = whole.items().iter().find(is_code)?.range.clone();
    let body = inside_guard(file).unwrap_or(0..file.text().len());
    let around = (conditionals::of(file.text())
        .into_iter()
        .map(|it| it.range()))
    .find(|extent| extent.start >= body.start && extent.contains(&item.start));
    Some(
        edit::insert_above(file.text(), around.unwrap_or(item), String::new())
            .bytes
            .start,
    )
}

/// Each addition goes below the earlier ones, since it may call them.
fn above_own_code(draft: &Draft, file: &Source) -> Option<usize> {
    let original = Source::whole(&file.path, &draft.original(&file.path)?);
    let line = original.line(first_code(&original)?);
    let now = LineMap::new(original.text(), file.text()).forward(&(line..line + 1));
    Some(file.lines().offset(now.start))
}

/// Includes the header in each of these files, above its first use of the name.
fn include_in(files: &mut [Source], home: &str, users: &[usize], name: &str) -> Made {
    let file_name = home.rsplit('/').next().unwrap_or(home);
    for &file in users {
        let source = &mut files[file];
        if source.path == home || !home.ends_with(".h") {
            continue;
        }
        // The project may reach its own header through an include path.
        let own = includes::of(source).into_iter().map(|it| it.path);
        let mut own = own.filter(|path| path.rsplit('/').next() == Some(file_name));
        let path = own.next().unwrap_or_else(|| relative(&source.path, home));
        let above = first_use(source, name).unwrap_or(source.live().len());
        let edit = includes::insertion(source, &format!("\"{path}\""), above);
        if !edit.is_none_or(|edit| source.edit(&mut [edit])) {
            return Err(format!("{file_name} could not be included.").into());
        }
    }
    Ok(())
}
