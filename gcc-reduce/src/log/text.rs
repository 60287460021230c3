//! Gathers the lines of a text log into diagnostics.

use std::collections::VecDeque;

use super::collector::Collector;
use super::excerpt::{self, skip_characters};
use super::header::{self, Header};
use super::lines::Line;
use super::{Diagnostic, LoggedPlace, tools};
use crate::Severity;

/// How many files' current functions are remembered, for parallel jobs.
const OPEN_FILES: usize = 64;

/// Before version 5, gcc gave these notes the severity of their message.
const OLD_NOTES: [&str; 3] = [
    "(near initialization",
    "its scope is only this definition",
    "(Each undeclared identifier",
];

#[derive(Default)]
pub struct TextReader {
    pub make_log: Option<String>,
    pub unnamed_symbols: usize,
    functions: VecDeque<(String, Option<String>)>,
    included_from: Option<LoggedPlace>,
    /// The width of the prefix on the latest message.
    lead: usize,
    last_header: u64,
    /// The line under the latest message. It is an old-style excerpt if a caret follows.
    under_header: Option<String>,
    last_bar: usize,
}

impl TextReader {
    pub fn read(&mut self, line: &Line, collector: &mut Collector) {
        let text = line.text.as_str();
        if self.read_excerpt(text, &mut collector.open) || collector.folders.read(text) {
            return;
        }
        if let Some(header) = Header::parse(text) {
            self.lead = header.lead;
            self.last_header = line.number;
            self.read_header(header, line.number, collector);
        } else if let Some(count) = tools::unnamed_symbols(text) {
            self.unnamed_symbols = self.unnamed_symbols.saturating_add(count);
        } else if let Some(diagnostic) = tools::message(text, line.number) {
            collector.push(diagnostic);
        } else if let Some(mut place) = header::included_from(text) {
            place.start_from(collector.folders.current());
            if !place.is_in_kernel_header() {
                self.included_from = Some(place);
            }
        } else if let Some((file, function)) = header::context(text) {
            self.functions.retain(|(known, _)| known != file);
            self.functions.truncate(OPEN_FILES);
            self.functions.push_front((file.to_owned(), function));
        } else if let Some(path) = tools::make_log(text) {
            self.make_log = Some(path.to_owned());
        } else if std::mem::take(&mut self.last_header) > 0 {
            self.under_header = Some(skip_characters(text, self.lead).to_owned());
        }
    }

    fn read_header(&mut self, header: Header<'_>, log_line: u64, collector: &mut Collector) {
        let included_from = self.included_from.take();
        let is_old_note = OLD_NOTES.iter().any(|note| header.text.starts_with(note));
        if header.severity == Severity::Note || is_old_note {
            if let Some(owner) = owner_of_note(&header.place, &mut collector.open) {
                owner.add_note(header.place, header.text);
            }
            return;
        }
        let mut functions = self.functions.iter();
        let context = functions.find(|(file, _)| *file == header.place.file);
        let context = context.or(self.functions.front());
        collector.push(Diagnostic {
            function: context.and_then(|(_, function)| function.clone()),
            included_from,
            ..Diagnostic::new(header.severity, Some(header.place), header.text, log_line)
        });
    }

    fn read_excerpt(&mut self, line: &str, open: &mut VecDeque<Diagnostic>) -> bool {
        let above = self.under_header.take();
        let unprefixed = skip_characters(line, self.lead);
        if let Some(source) = above
            && excerpt::is_underline(unprefixed)
            && let Some(place) = latest_places(open).next()
        {
            // gcc sets the line off by a space, and clang does not.
            let margin = usize::from(source.starts_with(' ') && !source.starts_with("        "));
            let margin = margin.min(usize::from(unprefixed.starts_with(' ')));
            place.show(place.line, &source[margin..]);
            place.underline(&unprefixed[margin..]);
            return true;
        }
        // A prefix that counts seconds or lines can grow by a character.
        let readings = [unprefixed, skip_characters(unprefixed, 1), line];
        let gutters = readings.into_iter().filter_map(excerpt::gutter);
        // A bar that is part of the prefix may stand before a message.
        let mut gutters = gutters.filter(|gutter| Header::parse(gutter.text).is_none());
        gutters.any(|gutter| match gutter.number {
            Some(number) => {
                self.last_bar = gutter.bar;
                show_line(open, number, gutter.text)
            }
            None if gutter.bar == self.last_bar && excerpt::is_underline(gutter.text) => {
                let shown = latest_places(open).find(|place| !place.excerpt.is_empty());
                shown.map(|place| place.underline(gutter.text)).is_some()
            }
            None => false,
        })
    }
}

fn latest_places(open: &mut VecDeque<Diagnostic>) -> impl Iterator<Item = &mut LoggedPlace> {
    let latest_first = open.iter_mut().rev();
    latest_first.flat_map(|diagnostic| diagnostic.places_mut().rev())
}

fn show_line(open: &mut VecDeque<Diagnostic>, number: u32, text: &str) -> bool {
    let waiting = |place: &&mut LoggedPlace| place.line == number && place.shown_line().is_none();
    let latest_is_near = latest_places(open)
        .next()
        .is_some_and(|place| place.is_near(number));
    let place = if latest_is_near {
        latest_places(open).next()
    } else {
        latest_places(open).find(waiting)
    };
    place.map(|place| place.show(number, text)).is_some()
}

/// The latest diagnostic, unless the note is in one C file and that diagnostic in another.
fn owner_of_note<'a>(
    note: &LoggedPlace,
    open: &'a mut VecDeque<Diagnostic>,
) -> Option<&'a mut Diagnostic> {
    let is_unit = |place: &&LoggedPlace| place.file.ends_with(".c");
    let fits = |diagnostic: &Diagnostic| {
        let unit = diagnostic.places().find(is_unit);
        let same_unit = !is_unit(&note) || unit.is_none_or(|unit| unit.file == note.file);
        diagnostic.place.is_some() && same_unit
    };
    let index = open.iter().rposition(fits).or(open.len().checked_sub(1))?;
    open.get_mut(index)
}
