//! One error or warning with its notes, whatever format it came in.

use std::borrow::Cow;
use std::sync::Arc;

use super::folders::BuildFolder;
use crate::Severity;
use crate::complaint::Complaint;
use crate::paths::is_kernel_header;

/// Longer messages are cut. The longest real ones spell out two function types twice.
const MAX_TEXT_BYTES: usize = 4096;
const MAX_NOTES: usize = 48;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoggedPlace {
    pub file: String,
    /// Where make was, if `file` is relative and the log tells.
    pub folder: Option<Arc<BuildFolder>>,
    pub line: u32,
    /// Counted from 1, in bytes or in screen cells: the log does not say which.
    pub column: Option<u32>,
    /// The source lines that the log shows here, by number.
    pub excerpt: Vec<(u32, String)>,
    /// How many characters stand before the caret in the excerpt of `line`.
    pub caret: Option<usize>,
}

impl LoggedPlace {
    pub(super) fn start_from(&mut self, folder: Option<&Arc<BuildFolder>>) {
        if !self.file.starts_with(['/', '<']) {
            self.folder = folder.cloned();
        }
    }

    pub fn full_path(&self) -> Cow<'_, str> {
        match &self.folder {
            Some(folder) => format!("{}/{}", folder.path, self.file).into(),
            None => self.file.as_str().into(),
        }
    }

    /// The best guess when the driver's files are not at hand.
    pub fn is_in_kernel_header(&self) -> bool {
        let in_module = self
            .folder
            .as_ref()
            .is_some_and(|folder| folder.is_modules_own);
        // A kernel that is built apart from its source also goes on to another folder.
        let is_kernels = self.file.starts_with("../") || self.file.contains("/generated/");
        (!in_module || is_kernels) && is_kernel_header(&self.file)
    }

    pub fn shown_line(&self) -> Option<&str> {
        let shown = self.excerpt.iter().find(|(line, _)| *line == self.line);
        shown.map(|(_, text)| text.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub place: LoggedPlace,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub place: Option<LoggedPlace>,
    pub text: String,
    /// The warning's name, without `-W` or `-Werror=`.
    pub option: Option<String>,
    pub notes: Vec<Note>,
    pub complaint: Complaint,
    /// The function that the compiler said it was in.
    pub function: Option<String>,
    /// The driver's `#include` that led to the header of `place`.
    pub included_from: Option<LoggedPlace>,
    /// Where make was when the message came.
    pub folder: Option<Arc<BuildFolder>>,
    pub log_line: u64,
    /// How often the log has this very message.
    pub count: usize,
}

impl Diagnostic {
    /// A compiler's message. An option in brackets at its end is split off.
    pub fn new(severity: Severity, place: Option<LoggedPlace>, text: &str, log_line: u64) -> Self {
        let (text, option) = split_option(text);
        Self {
            severity,
            place,
            text: cut(text).to_owned(),
            option: option.map(str::to_owned),
            notes: Vec::new(),
            complaint: Complaint::default(),
            function: None,
            included_from: None,
            folder: None,
            log_line,
            count: 1,
        }
    }

    pub fn add_note(&mut self, mut place: LoggedPlace, text: &str) {
        place.start_from(self.folder.as_ref());
        // The last notes of a long expansion are the ones that lead to the driver.
        if self.notes.len() == MAX_NOTES {
            self.notes.remove(MAX_NOTES / 2);
        }
        let text = cut(split_option(text).0).to_owned();
        self.notes.push(Note { place, text });
    }

    pub fn places(&self) -> impl Iterator<Item = &LoggedPlace> {
        let of_notes = self.notes.iter().map(|note| &note.place);
        self.place.iter().chain(of_notes)
    }

    pub fn places_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut LoggedPlace> {
        let of_notes = self.notes.iter_mut().map(|note| &mut note.place);
        self.place.iter_mut().chain(of_notes)
    }
}

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
}

fn split_option(text: &str) -> (&str, Option<&str>) {
    let text = text.trim();
    match text
        .strip_suffix(']')
        .and_then(|open| open.rsplit_once(" ["))
    {
        Some((words, tag)) if tag.starts_with("-W") => (words, option_name(tag)),
        Some((words, "enabled by default")) => (words, None),
        _ => (text, None),
    }
}

/// `-Wformat=`, `-Werror=format=` and clang's `-Werror,-Wformat` all give `format`.
pub fn option_name(tag: &str) -> Option<&str> {
    let name = tag.rsplit(',').next()?.strip_prefix("-W")?;
    let name = name.strip_prefix("error=").unwrap_or(name);
    name.split('=').next().filter(|name| *name != "error")
}
