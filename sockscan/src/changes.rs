//! The smallest edit that mends a finding, as a unified diff.

use crate::libraries::{Effect, State};
use crate::program::{Program, WrittenCall};
use crate::source::Site;
use crate::tls::Link;

const CONTEXT: u32 = 2;

/// Takes out a call that departs from a safe default, if it stands on a line of its own.
pub fn without(program: &Program, site: Site) -> Option<String> {
    let call = call_at(program, site)?;
    let text = call.file().text;
    let is_alone = b";{}".contains(&call.file().code[call.at - 1].symbol)
        && text.line_before(site.offset).trim().is_empty()
        && text.line_at(site.offset).trim_end().ends_with(");");
    is_alone.then(|| diff(program, site, 1, &[]))
}

/// Adds the library's statements for these protections before the handshake.
pub fn adding(link: &Link, protections: &[&str]) -> Option<String> {
    let program = link.calls.program;
    let handshake = call_at(program, link.start.event.site)
        .filter(|_| !link.start.call.makes() && !link.start.event.name.starts_with("BIO_"))?;
    let file = handshake.file();
    let start = file.code[..handshake.at]
        .iter()
        .rposition(|it| b";{}".contains(&it.symbol) || it.is_marker())?
        + 1;
    let place = file.site(&file.code[start]);
    let indent = file.text.line_before(place.offset);
    // The name that is sent is the one to expect.
    let host = link.uses(Effect::ServerName).find_map(|it| {
        let call = call_at(program, it.event.site)
            .filter(|it| std::ptr::eq(it.function, handshake.function))?;
        Some(call.argument(it.call.given?).concat())
    });
    let host = host.unwrap_or("/* the server's name */ host".into());
    let has_roots =
        link.uses(Effect::LoadsRoots).next().is_some() || link.library.defaults.chain != State::Off;
    let wanted = protections
        .iter()
        .filter(|&&it| it != "roots" || !has_roots);
    let mut lines = Vec::from_iter(
        wanted
            .filter_map(|it| link.library.mends.get(*it))
            .map(|it| {
                format!(
                    "{indent}{}",
                    it.replace("HOST", &host).replace(
                        "CONNECTION",
                        &handshake.argument(link.start.call.subject).concat()
                    )
                )
            }),
    );
    lines.dedup();
    let fits = indent.trim().is_empty()
        && !matches!(file.word(start), "else" | "case" | "default")
        && !lines.is_empty();
    fits.then(|| diff(program, place, 0, &lines))
}

fn call_at<'p, 'a>(program: &'p Program<'a>, site: Site) -> Option<WrittenCall<'p, 'a>> {
    let function = program.function_at(site)?;
    let at = function
        .file
        .code
        .partition_point(|it| it.start < site.offset);
    let name = function.file.word(at);
    (function.file.word(at + 1) == "("
        && at > function.outline.body.start
        && program.watched.contains(name))
    .then_some(WrittenCall { name, function, at })
}

fn diff(program: &Program, site: Site, removed: u32, added: &[String]) -> String {
    let text = program.files[site.file as usize].text;
    let line = text.line_of(site.offset);
    let (first, last) = (
        line.saturating_sub(CONTEXT).max(1),
        (line + removed + CONTEXT - 1).min(text.line_count as u32),
    );
    let (old, path) = (last + 1 - first, text.path);
    let new = old - removed + added.len() as u32;
    let mut diff = format!("--- a/{path}\n+++ b/{path}\n@@ -{first},{old} +{first},{new} @@\n");
    for number in first..=last {
        if number == line {
            diff.extend(added.iter().map(|it| format!("+{it}\n")));
        }
        let sign = if number == line && removed > 0 {
            '-'
        } else {
            ' '
        };
        diff.push_str(&format!("{sign}{}\n", text.whole_line(number)));
    }
    diff
}
