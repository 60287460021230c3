//! Which outside functions are known to leave a connection's verification as it is.

use super::{LIBRARIES, Library};
use crate::vocabulary::Names;

/// C, C++ and GLib functions that only store, free, print or test a pointer, whatever the library.
const GENERAL: Names = &[
    "*free*",
    "*assert*",
    "*ASSERT*",
    "*_ptr",
    "*Ptr",
    "*_cast",
    "*likely",
    "*UNUSED*",
    "mem*",
    "strlen",
    "strcmp",
    "strdup",
    "*bzero",
    "ZeroMemory",
    "*printf",
    "sizeof",
    "__builtin_expect",
    "move",
    "forward",
    "swap",
    "exchange",
    "ref",
    "make_*",
    "bind",
    "tie",
    "reset",
    "insert",
    "emplace*",
    "push*",
    "append",
    "erase",
    "remove*",
    "find",
    "count",
    "contains",
    "at",
    "value",
    "take",
    "return*",
    "pthread_setspecific",
    "!g_object_set*",
    "!g_object_bind*",
    "!g_settings_bind*",
    "!g_signal_connect*",
    "g_*",
    "G_*",
];
/// GLib's setters that touch no property.
const DATA_SETTERS: Names = &["g_object_set_data*", "g_object_set_qdata*"];

/// A `*` at either end stands for anything.
fn matches(pattern: &str, name: &str) -> bool {
    let (rest, is_open_before) = pattern
        .strip_prefix('*')
        .map_or((pattern, false), |it| (it, true));
    match (is_open_before, rest.strip_suffix('*')) {
        (true, Some(part)) => name.contains(part),
        (true, None) => name.ends_with(rest),
        (false, Some(start)) => name.starts_with(start),
        (false, None) => name == rest,
    }
}

/// The first pattern that fits decides, and one that starts with `!` says no.
fn answer<'s>(mut patterns: impl Iterator<Item = &'s str>, name: &str) -> Option<bool> {
    patterns.find_map(|pattern| {
        let bare = pattern.trim_start_matches('!');
        matches(bare, name).then_some(bare == pattern)
    })
}

impl Library {
    /// Itself, and the library that it builds on.
    pub fn layers(&'static self) -> impl Iterator<Item = &'static Self> + Clone {
        let below = (LIBRARIES.iter()).filter(|it| self.builds_on.as_ref() == Some(&it.name));
        [self].into_iter().chain(below)
    }

    /// Whether a function that no description has may be given one of its objects, and a proof stand.
    pub fn is_left_alone_by(&'static self, function: &str) -> bool {
        // Back ends that share a struct make their objects seem to reach each other's calls.
        let owners = LIBRARIES.iter().filter(|it| it.trial.owns(function));
        let own = self
            .layers()
            .chain(owners)
            .flat_map(|it| &it.trial.harmless);
        let general = DATA_SETTERS.iter().chain(GENERAL).copied();
        let mut opaque = self.layers().flat_map(|it| &it.trial.opaque);
        !opaque.any(|it| it == function)
            && answer(own.map(String::as_str).chain(general), function) == Some(true)
    }
}
