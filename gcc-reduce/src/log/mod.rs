//! Turns a build log of any shape into diagnostics, in one pass and in bounded memory.
//!
//! Bytes become clean lines (`lines`), wrapped lines are joined (`wrapping`), and each line goes
//! to the reader of JSON (`json`) or of text (`text`).

mod collector;
mod diagnostic;
mod excerpt;
mod folders;
mod header;
mod incomplete;
mod json;
mod kernel;
mod lines;
mod structured;
mod text;
mod tools;
mod wrapping;

use std::io::{self, Read};

pub(crate) use diagnostic::{Diagnostic, LoggedPlace, Note};

use collector::Collector;
use json::JsonReader;
use lines::Lines;
use text::TextReader;
use wrapping::Unwrapped;

#[derive(Debug, Default)]
pub struct Log {
    /// The kernel that was built against, as the log names it: `6.12.9-amd64`.
    pub kernel: Option<String>,
    /// How many errors and warnings the log has, repeats included.
    pub message_count: usize,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Messages beyond the limits of memory, which were only counted.
    pub(crate) unread: usize,
    /// Undefined symbols that modpost counted without naming them.
    pub(crate) unnamed_symbols: usize,
    /// Where DKMS says that it put the compiler's output.
    pub(crate) make_log: Option<String>,
}

/// Reads a log. Whatever the bytes are, only the reader can fail.
pub fn parse_log(reader: impl Read) -> io::Result<Log> {
    let mut collector = Collector::default();
    let mut kernel = kernel::Clues::default();
    let mut json = JsonReader::default();
    let mut text = TextReader::default();
    for line in Unwrapped::new(Lines::new(reader))? {
        let line = line?;
        kernel.read(&line.text);
        if !json.read(&line, &mut collector) && !line.continued {
            text.read(&line, &mut collector);
        }
    }
    let mut log = collector.finish();
    incomplete::name_structs(&mut log.diagnostics);
    Ok(Log {
        kernel: kernel.best(),
        make_log: text.make_log,
        unnamed_symbols: text.unnamed_symbols,
        ..log
    })
}
