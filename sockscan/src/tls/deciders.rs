//! Reads the conditions on which taking a bad certificate depends.

use super::{Link, Why};
use crate::report::Protection;
use crate::source::Site;
use crate::vocabulary::{Names, has_part, is_named_as_option};

/// Parts of the names in conditions that only ask whether something has worked.
const STATUSES: Names = &["err", "res", "ret", "stat", "ssl", "tls", "alloc", "null"];
/// The names of flags that say only whether TLS is used.
const TLS_FLAGS: Names = &["ssl", "tls", "https"];

impl<'a> Link<'_, 'a> {
    /// The words of the condition that starts here.
    pub(super) fn condition_at(&self, site: Site) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = self.calls.program.files[site.file as usize].text;
        let line = text.line_at(site.offset);
        line.split(|it: char| !it.is_alphanumeric() && it != '_')
            .filter(|it| !matches!(*it, "" | "if" | "else" | "return"))
    }

    /// A path that only an error leads to may not be one that the program can take.
    pub(super) fn by_deciders(&self, deciders: &[Site]) -> (Protection, Why) {
        let is_option = |&it: &Site| {
            self.condition_at(it).any(is_named_as_option) || self.calls.is_setting_at(it)
        };
        let is_status = |&it: &Site| {
            self.condition_at(it)
                .any(|it| has_part(it, STATUSES) || it.len() < 3 || it == "ctx")
        };
        match deciders.is_empty()
            || deciders.iter().any(is_option)
            || !deciders.iter().all(is_status)
        {
            true => (Protection::Optional, Why::Depends),
            false => (Protection::CannotTell, Why::Unfollowed),
        }
    }

    /// Whether the condition only asks if there is TLS at all: `use_ssl`, or a URL's scheme.
    pub(super) fn asks_for_tls(&self, condition: Site) -> bool {
        let file = &self.calls.program.files[condition.file as usize];
        let at = file.code.partition_point(|it| it.start < condition.offset);
        let is_edge =
            |at: &usize| matches!(file.word(*at), "if" | "{" | "}" | ";" | "&&" | "||" | "");
        let start = (0..at).rev().find(is_edge).map_or(0, |it| it + 1);
        let mut depth = 0;
        let inside = file.code[start..].iter().take_while(|it| {
            depth += i32::from(it.symbol == b'(') - i32::from(it.symbol == b')');
            depth > 0
        });
        let words = Vec::from_iter(inside.map(|it| file.spelling(it)));
        let is_flag = |name: &str| {
            let name = name.to_ascii_lowercase().replace('_', "");
            let starts = ["", "use", "is", "m", "muse", "mis"];
            starts.iter().any(|it| {
                name.strip_prefix(it)
                    .is_some_and(|it| TLS_FLAGS.contains(&it))
            })
        };
        let is_simple = file.word(start.wrapping_sub(1)) == "if"
            && !words.iter().any(|it| matches!(*it, "&&" | "||"));
        is_simple
            && (words.iter().any(|it| it.starts_with("\"https"))
                || !words.contains(&"!") && words.last().is_some_and(|it| is_flag(it)))
    }
}
