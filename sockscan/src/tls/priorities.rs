//! Reads OpenSSL's cipher lists and GnuTLS's priority strings.

use super::Use;
use crate::flow::Value;
use crate::libraries::{CipherSyntax, State};
use crate::vocabulary::Names;

const OLD_VERSIONS: Names = &["SSL3.0", "TLS1.0", "TLS1.1", "DTLS1.0"];
const EVERY_VERSION: Names = &["ALL", "TLS-ALL"];
const ANONYMOUS: Names = &["aNULL", "ADH", "AECDH", "ANON"];
/// Each family of weak suites: the words that name it, and what is wrong with it.
const WEAK: [(Names, &str); 6] = [
    (&["eNULL", "NULL", "COMPLEMENTOFALL"], "encrypts nothing"),
    (ANONYMOUS, "authenticates nobody"),
    (
        &["EXP", "EXPORT", "EXPORT40", "EXPORT56"],
        "has keys of 56 bits or fewer",
    ),
    (&["LOW", "RC2"], "has keys of 64 bits or fewer"),
    (&["RC4", "ARCFOUR"], "is broken, and forbidden by RFC 7465"),
    (&["3DES", "DES"], "has blocks of 64 bits"),
];

/// The entries of the strings that a call may be given, in order.
pub fn pieces<'a>(call: &Use<'_, 'a>) -> Vec<&'a str> {
    let values = call.value().into_iter().flat_map(|it| it.values.iter());
    let texts = values.filter_map(|value| match value {
        Value::Text(text) => Some(text),
        _ => None,
    });
    texts.flat_map(|it| it.split([':', ','])).collect()
}

fn version<'a>(entry: &'a str, signs: &[char]) -> Option<&'a str> {
    entry.strip_prefix(signs)?.strip_prefix("VERS-")
}

fn is_removed(entries: &[&str], wanted: &str) -> bool {
    entries
        .iter()
        .any(|it| version(it, &['-', '!']) == Some(wanted))
}

/// An entry of a priority string that adds a version below TLS 1.2, and is not undone.
pub fn added_old_version<'a>(entries: &[&'a str]) -> Option<&'a str> {
    let stays = |(at, entry): &(usize, &&str)| match version(entry, &['+']) {
        Some(added) if EVERY_VERSION.contains(&added) => {
            !(is_removed(entries, "TLS1.0") && is_removed(entries, "TLS1.1"))
        }
        Some(added) => OLD_VERSIONS.contains(&added) && !is_removed(&entries[*at..], added),
        None => false,
    };
    entries.iter().enumerate().find(stays).map(|(_, it)| *it)
}

/// A string that says nothing of versions leaves them to the system's policy.
pub(super) fn floor_of(entries: &[&str]) -> State {
    let starts_afresh =
        entries.contains(&"NONE") || EVERY_VERSION.iter().any(|it| is_removed(entries, it));
    match OLD_VERSIONS
        .iter()
        .map(|it| is_removed(entries, it))
        .collect::<Vec<_>>()[..]
    {
        _ if added_old_version(entries).is_some() => State::Off,
        _ if starts_afresh => State::On,
        [_, true, true, _] => State::On,
        [false, false, false, _] => State::Unsure,
        _ => State::Off,
    }
}

/// An entry that adds suites of this family, where no other takes them away.
fn added<'a>(syntax: CipherSyntax, entries: &[&'a str], words: Names) -> Option<&'a str> {
    let is_of = |entry: &str| {
        // GnuTLS has a null compression too, which is harmless.
        !entry.contains("COMP-")
            && entry
                .split(['-', '+', '!'])
                .any(|part| words.contains(&part))
    };
    let adds = |entry: &str| match syntax {
        // A leading `+` only moves suites to the end.
        CipherSyntax::OpenSsl => !entry.starts_with(['-', '!', '+']),
        CipherSyntax::GnuTls => entry.starts_with('+'),
    };
    let entry = entries.iter().find(|it| adds(it) && is_of(it))?;
    let is_undone = entries.iter().any(|it| {
        it.starts_with(['-', '!'])
            && is_of(it)
            && (!it[1..].contains('-') || it[1..] == *entry.trim_start_matches('+'))
    });
    (!is_undone).then_some(*entry)
}

fn lowest_level<'a>(entries: &[&'a str]) -> Option<&'a str> {
    entries
        .iter()
        .copied()
        .find(|it| it.ends_with("@SECLEVEL=0"))
}

/// An entry that adds weak suites, and what is wrong with them.
pub fn weak_cipher<'a>(
    syntax: CipherSyntax,
    entries: &[&'a str],
) -> Option<(&'a str, &'static str)> {
    let weak =
        (WEAK.iter()).find_map(|&(words, fault)| Some((added(syntax, entries, words)?, fault)));
    weak.or(lowest_level(entries).map(|it| (it, "lifts every limit on weak keys and signatures")))
}

/// At OpenSSL's lowest level, every group but `DEFAULT` has anonymous suites too.
pub(super) fn admits_anonymous(syntax: CipherSyntax, entries: &[&str]) -> bool {
    let is_safe = |it: &&str| it.starts_with("DEFAULT") || matches!(*it, "!aNULL" | "-aNULL");
    added(syntax, entries, ANONYMOUS).is_some()
        || lowest_level(entries).is_some() && !entries.iter().any(is_safe)
}
