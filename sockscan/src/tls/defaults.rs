//! Tells the user's options from mere statuses, and finds an option's default where it shows.

use rustc_hash::FxHashMap;

use super::Calls;
use crate::flow::{Storage, Switch};
use crate::program::{FunctionId, Program};
use crate::source::{File, Kind, Lexeme, NameFilter, integer};
use crate::vocabulary::{Names, constant, has_part};

/// Parts of the names of options that have to do with verification.
const OPTION_WORDS: Names = &[
    "verif",
    "valid",
    "check",
    "insecure",
    "unsafe",
    "strict",
    "trust",
    "ignor",
    "allow",
    "skip",
    "acceptinv",
    "acceptall",
    "acceptany",
    "pinn",
    "fingerprint",
    "selfsign",
    "cafile",
    "capath",
    "cadir",
    "cacert",
    "cabundle",
    "cainfo",
];
/// Those of them that let a connection go on after a failed check.
const WAIVER_WORDS: Names = &[
    "insecure", "unsafe", "strict", "ignor", "allow", "skip", "accept", "verif",
];
const STATUSES: Names = &[
    "e", "err", "errno", "error", "n", "ok", "r", "rc", "res", "result", "ret", "retval", "rv",
    "state", "status", "success", "code",
];
/// Parts of names that say only whether TLS is used at all, or has got that far.
const STATUS_WORDS: Names = &[
    "ssl",
    "tls",
    "https",
    "connect",
    "handshake",
    "init",
    "curl",
    "secure",
];
/// A function with one of these reads the command line, the environment or a configuration.
const READERS: Names = &[
    "argv",
    "optarg",
    "getopt",
    "getopt_long",
    "getenv",
    "strcmp",
    "strcasecmp",
    "strncmp",
    "strncasecmp",
];
const MAX_CONDITION_LENGTH: usize = 12;

/// By name, storage and file.
pub type Defaults<'a> = FxHashMap<(&'a str, Storage, u32), Option<bool>>;

impl<'a> Calls<'_, 'a> {
    /// Its name and what follows it, as in `get_option("verify")` or `flags & NO_VERIFY`.
    fn has_words(&self, switch: &Switch, parts: Names) -> bool {
        if switch.storage == Storage::Returned && self.program.relevance.names.contains(switch.name)
        {
            return false;
        }
        let file = &self.program.files[switch.site.file as usize];
        let code = &file.code[file
            .code
            .partition_point(|it| it.start < switch.site.offset)..];
        let mut depth = 0;
        let words = code.iter().take(MAX_CONDITION_LENGTH).take_while(|it| {
            depth += i32::from(it.symbol == b'(') - i32::from(it.symbol == b')');
            let ends = matches!(file.spelling(it), "&&" | "||" | ";" | "{" | "?");
            depth >= 0 && !ends && (depth > 0 || it.symbol != b',')
        });
        let mut spelled = words.map(|it| file.spelling(it)).chain([switch.name]);
        spelled.any(|it| has_part(it, parts))
    }

    pub(super) fn is_option(&self, switch: &Switch) -> bool {
        self.has_words(switch, OPTION_WORDS)
    }

    pub(super) fn is_waiver(&self, switch: &Switch) -> bool {
        switch.storage != Storage::Local && self.has_words(switch, WAIVER_WORDS)
    }

    pub(super) fn is_named_as_option(&self, function: FunctionId) -> bool {
        let name = self.program.functions[function].outline.name;
        has_part(name, OPTION_WORDS) || has_part(name, &["disable"])
    }

    pub(super) fn is_status(&self, switch: &Switch) -> bool {
        STATUSES.contains(&switch.name)
            || has_part(switch.name, STATUS_WORDS)
            || (switch.storage == Storage::Returned
                && self.program.relevance.names.contains(switch.name))
    }

    /// Whether an option has the truth that `switch` needs, when the user says nothing.
    pub(super) fn usually_holds(&self, switch: &Switch<'a>) -> Option<bool> {
        let wanted = switch
            .truth
            .filter(|_| switch.storage != Storage::Returned)?;
        let key = (switch.name, switch.storage, switch.site.file);
        let find = || {
            has_part(switch.name, OPTION_WORDS)
                .then(|| default_of(self.program, switch))
                .flatten()
        };
        let default = *self.defaults.borrow_mut().entry(key).or_insert_with(find);
        Some(default? == wanted)
    }
}

/// What one mention of an option does to it.
enum Write {
    Nothing,
    Default(bool),
    ByUser,
    /// It may get any value, with or without the user.
    Unclear,
}

/// By name alone, so any write that is not plainly a default or the user's leaves it unknown.
fn default_of(program: &Program, switch: &Switch) -> Option<bool> {
    let global = program
        .global_named(switch.name, switch.site.file)
        .filter(|_| switch.storage == Storage::Global);
    let is_private = matches!(switch.storage, Storage::Local | Storage::Parameter)
        || global.is_some_and(|id| program.globals[id].outline.is_static);
    let filter: NameFilter = [switch.name].into_iter().collect();
    let (mut default, mut is_settable) = (None, false);
    for file in program
        .files
        .iter()
        .filter(|it| !is_private || it.number == switch.site.file)
    {
        let is_it = |it: &Lexeme| filter.may_hold(it) && file.spelling(it) == switch.name;
        if file.macros.iter().any(|it| it.body.iter().any(is_it)) {
            return None;
        }
        for at in (1..file.code.len()).filter(|&at| is_it(&file.code[at])) {
            match write_at(program, file, at) {
                Write::Nothing => {}
                Write::ByUser => is_settable = true,
                Write::Default(value) if *default.get_or_insert(value) == value => {}
                _ => return None,
            }
        }
    }
    // A member that only gets its default here may be filled from a table, by its offset.
    default
        .or(global.map(|_| false))
        .filter(|_| is_settable || global.is_some() && default.is_some())
}

fn write_at(program: &Program, file: &File, at: usize) -> Write {
    let word = |at: usize| file.code.get(at).map_or("", |it| file.spelling(it));
    let mut start = at;
    while start > 2
        && matches!(word(start - 1), "." | "->")
        && file.code[start - 2].kind == Kind::Name
    {
        start -= 2;
    }
    if word(start - 1) == "&" || (word(start - 1) == "(" && start > 1 && word(start - 2) == "&") {
        return Write::Unclear;
    }
    if !matches!(word(at + 1), "=" | "|=" | "&=" | "^=" | "+=" | "++" | "--") {
        return Write::Nothing;
    }
    let value = integer(word(at + 2))
        .map(|it| it != 0)
        .or_else(|| constant(word(at + 2))?.truth());
    let value = value.filter(|_| word(at + 1) == "=" && matches!(word(at + 3), ";" | "," | "}"));
    let Some(function) = program.function_at(file.site(&file.code[at])) else {
        return value.map_or(Write::Unclear, Write::Default);
    };
    let before = file
        .code
        .get(function.outline.body.start..at)
        .unwrap_or_default();
    let depth: i32 = before
        .iter()
        .map(|it| i32::from(it.symbol == b'{') - i32::from(it.symbol == b'}'))
        .sum();
    let is_designator = word(start - 1) == ".";
    if is_designator || (depth == 1 && !matches!(word(start - 1), ")" | ":" | "else")) {
        value.map_or(Write::Unclear, Write::Default)
    } else if function.words().any(|it| READERS.contains(&it)) {
        Write::ByUser
    } else {
        Write::Unclear
    }
}
