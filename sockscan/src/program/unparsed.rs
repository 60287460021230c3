//! Notices calls of the API that a syntax error has kept out of every function.

use super::Program;
use crate::source::{File, NameFilter, Site};

impl<'a> Program<'a> {
    /// The first such place in each file.
    pub fn unparsed(&self) -> Vec<Site> {
        let filter: NameFilter = self
            .watched
            .difference(&self.api.general)
            .copied()
            .collect();
        let files = self.files.iter().filter(|it| it.may_have(&filter));
        let broken = self.files.iter().filter_map(|file| {
            Some(Site {
                file: file.number,
                offset: file.cut_off_at?,
            })
        });
        files
            .filter_map(|it| self.stray_call(it, &filter))
            .chain(broken)
            .collect()
    }

    fn stray_call(&self, file: &File<'a>, filter: &NameFilter) -> Option<Site> {
        let is_call = |at: usize| {
            self.watched.contains(file.word(at))
                && file.word(at + 1) == "("
                && crate::indicators::names_the_api(file.text.as_str(), &file.code, at)
        };
        let is_value = |at: usize| {
            let mut initialisers = file
                .outline
                .variables
                .iter()
                .map(|it| &it.declaration)
                .filter(|it| it.contains(&at));
            initialisers
                .any(|it| !file.is_c() || file.code[it.clone()].iter().all(|it| it.symbol != b';'))
        };
        let functions = file.outline.functions.iter();
        let starts = [0]
            .into_iter()
            .chain(functions.clone().map(|it| it.body.end));
        let between = starts
            .zip(functions.map(|it| it.start).chain([file.code.len()]))
            .flat_map(|(start, end)| file.names.places(filter, start.max(1).min(end)..end));
        // A prototype has a type before it, and a macro's argument may be anything.
        let is_statement = |at: usize| {
            matches!(file.word(at - 1), ";" | "{" | "}" | "=" | "!" | "return")
                || file.word(at - 1) == "("
                    && matches!(file.word(at.wrapping_sub(2)), "if" | "while")
        };
        let mut strays = between.filter(|&at| is_call(at) && is_statement(at) && !is_value(at));
        let unbalanced = || {
            file.outline.unbalanced_at.filter(|&from| {
                file.names
                    .places(filter, from..file.code.len())
                    .any(is_call)
            })
        };
        strays
            .next()
            .or_else(unbalanced)
            .map(|at| file.site(&file.code[at]))
    }
}
