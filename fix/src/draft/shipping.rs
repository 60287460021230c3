//! Adds a new file to the lists by which a project ships its module's source.
//!
//! ```text
//! cp Kbuild lamp.c $(DESTDIR)     becomes     cp Kbuild lamp.c compat-tests.c $(DESTDIR)
//! src/lamp.c usr/src/lamp         gains       src/compat-tests.c usr/src/lamp
//! ```

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::code::edit::{self, Edit};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a pattern")
}

static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/)((GNUm|M|m)akefile[^/]*|PKGBUILD|rules|CMakeLists\.txt|[^/]*\.(mk|sh|spec))(\.in)?$",
    )
});
/// Each line of these names files to ship.
static MANIFEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(^|/)(debian/([^/]*\.)?install|MANIFEST)(\.in)?$"));
/// A list of objects to compile must not gain the file, so a variable has to say what it is for.
static SHIPS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (^|[\s@;&|-])(cp|install|tar|rsync|\$[({](CP|INSTALL\w*)[)}]|%\{?__(cp|install)\}?)[\s(]
        | ^\s*\w*(?i:dkms|dist|install|package)\w*\s*[:+?]?= | ^\s*source=\(",
    )
});

pub fn may_hold_lists(path: &str) -> bool {
    SCRIPT.is_match(path.as_bytes()) || MANIFEST.is_match(path.as_bytes())
}

/// The file with `new` beside `sibling` in each list that has that. Both are bare names.
pub fn with_listed(path: &str, text: &[u8], sibling: &str, new: &str) -> Option<Vec<u8>> {
    let is_manifest = MANIFEST.is_match(path.as_bytes());
    let mut lists = logical_lines(text);
    lists.retain(|line| is_manifest || SHIPS.is_match(&text[line.clone()]));
    let word = |name: &str| {
        pattern(&format!(
            r#"(?m)((?:\$[({{]\w+[)}}]|[^\s"'=(])*/|^|[\s"'=(])({name})(?:[\s"');]|$)"#
        ))
    };
    let glob = |name: &str| {
        format!(
            r"\*{}",
            regex::escape(&name[name.rfind('.').unwrap_or(0)..])
        )
    };
    let covering = word(&format!(r"{}|{}|\*\.\[ch\]", regex::escape(new), glob(new)));
    let anchor = word(&format!("{}|{}", regex::escape(sibling), glob(sibling)));
    if lists
        .iter()
        .any(|line| covering.is_match(&text[line.clone()]))
    {
        return None;
    }
    let add = |line: &std::ops::Range<usize>| {
        let whole = &text[line.clone()];
        let found = anchor.captures(whole)?;
        let (lead, name) = (found.get(1)?, found.get(2)?);
        // Where the line also names the file's destination, it can serve only one file.
        let is_single = memchr::memmem::find_iter(whole, name.as_bytes()).count() > 1;
        let is_quoted = matches!(whole.get(name.end()), Some(b'"' | b'\''));
        if is_manifest || is_single || is_quoted && !whole.contains(&b'(') {
            let own = pattern(&regex::escape(&String::from_utf8_lossy(name.as_bytes())));
            let mut twin = own.replace_all(whole, new.as_bytes()).into_owned();
            twin.extend(
                edit::line_ending(text)
                    .bytes()
                    .filter(|_| !whole.ends_with(b"\n")),
            );
            return Some(Edit::insert(line.start, twin));
        }
        let folder = Some(lead.as_bytes()).filter(|lead| lead.ends_with(b"/"));
        let quote = &whole[name.end()..name.end() + usize::from(is_quoted)];
        let added = [
            b" ",
            quote,
            folder.unwrap_or_default(),
            new.as_bytes(),
            quote,
        ]
        .concat();
        Some(Edit::insert(line.start + name.end() + quote.len(), added))
    };
    let edits: Vec<Edit> = lists.iter().filter_map(add).collect();
    edit::apply(text, &edits).filter(|_| !edits.is_empty())
}

/// Lines, joined where one ends in a backslash.
fn logical_lines(text: &[u8]) -> Vec<std::ops::Range<usize>> {
    let (mut lines, mut start, mut end) = (Vec::new(), 0, 0);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        end += line.len();
        if !line.trim_ascii_end().ends_with(b"\\") {
            lines.push(start..end);
            start = end;
        }
    }
    lines.retain(|line| !text[line.clone()].trim_ascii_start().starts_with(b"#"));
    lines
}

#[cfg(test)]
mod tests {
    use super::with_listed;

    #[test]
    fn a_new_file_joins_the_lists_that_ship_its_sibling() {
        let cases = [
            (
                "Makefile",
                "\tcp Kbuild src/a.c $(D)\n",
                Some("\tcp Kbuild src/a.c src/new.h $(D)\n"),
            ),
            (
                "Makefile",
                "DKMS_FILES = \\\n\ta.c\n",
                Some("DKMS_FILES = \\\n\ta.c new.h\n"),
            ),
            (
                "x.sh",
                "install a.c $D/a.c\n",
                Some("install new.h $D/new.h\ninstall a.c $D/a.c\n"),
            ),
            (
                "x.sh",
                "cp \"$S/a.c\" $D\n",
                Some("cp \"$S/new.h\" $D\ncp \"$S/a.c\" $D\n"),
            ),
            (
                "PKGBUILD",
                "source=('a.c' 'b')\n",
                Some("source=('a.c' 'new.h' 'b')\n"),
            ),
            (
                "debian/a.install",
                "a.c usr/src",
                Some("new.h usr/src\na.c usr/src"),
            ),
            ("Makefile", "\tcp *.c $(D)\n", Some("\tcp *.c new.h $(D)\n")),
            (
                "Makefile",
                "\tcp $(S)/a.c $(D)\n",
                Some("\tcp $(S)/a.c $(S)/new.h $(D)\n"),
            ),
            ("Makefile", "\tcp *.c $(D)\n\tcp *.h $(D)\n", None),
            ("Makefile", "SRCS = a.c\na.o: a.c\n\tcp data.c $(D)\n", None),
        ];
        for (path, before, after) in cases {
            let got = with_listed(path, before.as_bytes(), "a.c", "new.h");
            assert_eq!(
                got.map(|it| String::from_utf8(it).unwrap()).as_deref(),
                after
            );
        }
    }
}
