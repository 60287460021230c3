//! Finds gcc's JSON and SARIF among the other lines of a log.
//!
//! Each diagnostic is cut out and parsed alone, so a document may be huge, or truncated.

use super::collector::Collector;
use super::header::Header;
use super::lines::Line;
use super::structured;

const MAX_ELEMENT_BYTES: usize = 4 << 20;
const RESULTS_KEY: &[u8] = b"results";

#[derive(Default)]
pub struct JsonReader {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The start of the latest string, enough to recognise SARIF's list of results.
    last_string: Vec<u8>,
    /// The depth inside the list whose elements are diagnostics.
    list_depth: Option<usize>,
    element: Vec<u8>,
    element_line: u64,
}

impl JsonReader {
    /// Takes the line if it is JSON.
    pub fn read(&mut self, line: &Line, collector: &mut Collector) -> bool {
        let text = line.text.as_str();
        if self.depth > 0 && !line.continued && (self.in_string || !looks_like_json(text)) {
            *self = Self::default();
        }
        let start = match self.depth {
            0 if line.continued => None,
            0 => document_start(text),
            _ => Some(0),
        };
        let Some(start) = start else { return false };
        for &byte in &text.as_bytes()[start..] {
            self.scan(byte, line.number, collector);
        }
        true
    }

    fn scan(&mut self, byte: u8, line: u64, collector: &mut Collector) {
        let in_list = self.list_depth.is_some_and(|list| self.depth > list);
        let opens_element = byte == b'{' && !self.in_string && self.list_depth == Some(self.depth);
        if opens_element {
            self.element.clear();
            self.element_line = line;
        }
        if (in_list || opens_element) && self.element.len() < MAX_ELEMENT_BYTES {
            self.element.push(byte);
        }
        match byte {
            _ if self.in_string => self.scan_string(byte),
            b'"' => {
                self.in_string = true;
                self.last_string.clear();
            }
            b'[' | b'{' => self.open(byte),
            b']' | b'}' => self.close(collector),
            _ => {}
        }
    }

    fn scan_string(&mut self, byte: u8) {
        self.in_string = self.escaped || byte != b'"';
        self.escaped = !self.escaped && byte == b'\\';
        if self.in_string && self.last_string.len() <= RESULTS_KEY.len() {
            self.last_string.push(byte);
        }
    }

    fn open(&mut self, bracket: u8) {
        self.depth += 1;
        let holds_diagnostics = self.depth == 1 || self.last_string == RESULTS_KEY;
        if bracket == b'[' && holds_diagnostics && self.list_depth.is_none() {
            self.list_depth = Some(self.depth);
        }
    }

    fn close(&mut self, collector: &mut Collector) {
        if self.list_depth == Some(self.depth) {
            self.list_depth = None;
        }
        self.depth = self.depth.saturating_sub(1);
        if self.list_depth == Some(self.depth) {
            structured::read(&self.element, self.element_line, collector);
        }
    }
}

fn document_start(line: &str) -> Option<usize> {
    if matches!(line.trim_end(), "[" | "{") {
        return Some(0);
    }
    let brace = line.find("{\"")?;
    let start = line[..brace].strip_suffix('[').map_or(brace, str::len);
    let is_message = Header::parse(&line[..start]).is_some();
    // Braces and a string also open an initialiser in an excerpt, but no colon follows there.
    let (_, after_key) = line[brace + 2..].split_once('"')?;
    (after_key.starts_with(':') && !is_message).then_some(start)
}

fn looks_like_json(line: &str) -> bool {
    line.trim_start().starts_with(['"', '{', '}', '[', ']']) && Header::parse(line).is_none()
        || line.trim_start().starts_with('"') && line.contains("\": ")
}
