//! The driver's compatibility header, which holds carried helpers and old kernels' names.

use prequel_kernel::included_as;
use prequel_syntax::{DeclarationKind, conditionals, declarations};

use super::guarded::{Writer, opening};
use super::headers::first_use;
use super::{Draft, Guard, Task, Work};
use crate::actions::Made;
use crate::actions::clash::definitions;
use crate::code::source::Source;
use crate::code::{edit, includes, tokens};
use crate::learn::header_for;
use crate::migration::Api;

const NAME: &str = "kernel-compat.h";
const EMPTY: &str = "/* Lets this driver build on kernels whose interfaces differ. */\n\
                     #ifndef KERNEL_COMPAT_H\n#define KERNEL_COMPAT_H\n\n#endif\n";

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
    // A test of the old macro must come after that macro's own header.
    if let Some(home) =
        header_for(work.api, work.old).filter(|_| tokens::mentions(guard.fails.as_bytes(), old))
    {
        code.shown(format!("#include <{home}>\n").as_bytes());
    }
    code.line(&opening(&guard.fails), "\n");
    code.line(&format!("#ifndef {new}\n#define {new} {old}\n#endif"), "\n");
    code.line("#endif", "\n");
    add(draft, files, &code.finish(NAME), users, new)
}

/// Gives the new kernel a definition of the old name.
pub fn carry(
    draft: &Draft,
    work: &Work,
    files: &mut Vec<Source>,
    guard: Option<&Guard>,
    definition: &str,
) -> Made {
    let mut code = Writer::default();
    if let Some(guard) = guard {
        guard
            .comment
            .iter()
            .for_each(|comment| code.line(comment, "\n"));
        code.line(&opening(&guard.holds), "\n");
    }
    for header in needed_headers(draft, work, definition) {
        code.shown(format!("#include <{header}>\n").as_bytes());
    }
    code.shown(format!("{}\n", without_known_parts(files, definition)).as_bytes());
    guard.into_iter().for_each(|_| code.line("#endif", "\n"));
    let mut users: Vec<usize> = work.spots().iter().map(|spot| spot.file).collect();
    users.dedup();
    add(draft, files, &code.finish(NAME), &users, work.api.name())?;
    // A file without the header would reach the kernel's function past the macro that shadows it.
    let defined = declarations::of_file(definition.as_bytes()).into_iter();
    for own in defined.filter(|own| own.kind == DeclarationKind::Macro) {
        let api = Api::Name(own.name);
        if api != *work.api && api.is_in(work.new) {
            let mut users: Vec<usize> = work.spots_of(&api).iter().map(|it| it.file).collect();
            users.dedup();
            include_in(files, &users, api.name())?;
        }
    }
    Ok(())
}

/// Two carried definitions may need the same third. Each part opens with a comment.
fn without_known_parts(files: &[Source], definition: &str) -> String {
    let Some(header) = files.iter().find(|file| file.path == NAME) else {
        return definition.to_owned();
    };
    let known = tokens::string(header.text());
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
fn needed_headers(draft: &Draft, work: &Work, definition: &str) -> Vec<String> {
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
                || homes.len() > 1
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

/// Whether another fix has carried the API along, and each file that lacked it has it now.
pub fn provides(files: &[Source], task: &Task) -> bool {
    let file = |path: &str| files.iter().find(|file| file.path == path);
    let includes_it = |source: &Source| {
        let mut all = includes::of(source).into_iter();
        all.any(|include| include.path.ends_with(NAME))
    };
    let Api::Name(name) = &task.migration.api else {
        return false;
    };
    file(NAME).is_some_and(|header| !definitions(header, name).is_empty())
        && !task.reported.is_empty()
        && (task.reported.iter()).all(|(path, _)| file(path).is_some_and(includes_it))
}

fn defines(header: &Source, name: &str) -> bool {
    !definitions(&Source::whole(NAME, header.text()), name).is_empty()
}

fn add(draft: &Draft, files: &mut Vec<Source>, code: &Source, users: &[usize], name: &str) -> Made {
    let at = files
        .iter()
        .position(|file| file.path == NAME)
        .unwrap_or_else(|| {
            files.push(Source::whole(
                NAME,
                &draft.text(NAME).unwrap_or_else(|| EMPTY.into()),
            ));
            files.len() - 1
        });
    let header = &files[at];
    let outermost = conditionals::of(header.text())
        .into_iter()
        .next()
        .filter(|_| header.text().starts_with(&EMPTY.as_bytes()[..20]));
    let end = outermost
        .ok_or(format!(
            "The driver has a {NAME} of its own; rename that file."
        ))?
        .end
        .start;
    let mut out = Writer::default();
    out.copy(header, 0..end);
    // An earlier run may have put it there, and the file may only lack the include.
    if !defines(header, name) {
        out.copy(code, 0..code.text().len());
        out.shown(b"\n");
    }
    out.copy(header, end..header.text().len());
    files[at] = out.finish(NAME);
    include_in(files, users, name)
}

/// Includes the header in each of these files, above its first use of the name.
fn include_in(files: &mut [Source], users: &[usize], name: &str) -> Made {
    for &file in users {
        let source = &mut files[file];
        if source.path == NAME {
            continue;
        }
        let written = format!(
            "\"{}{NAME}\"",
            "../".repeat(source.path.matches('/').count())
        );
        let above = first_use(source, name).unwrap_or(source.live().len());
        let edit: Option<edit::Edit> = includes::insertion(source, &written, above);
        if !edit.is_none_or(|edit| source.edit(&mut [edit])) {
            return Err(format!("{NAME} could not be included.").into());
        }
    }
    Ok(())
}
