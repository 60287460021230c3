//! Masks declarations: attributes go, and macros that declare become islands.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Fragment, Masker, Meaning};
use crate::declarator::{self, Parsed};
use crate::tree::NodeKind;
use crate::words::{self, Keyword, is_upper_case};

/// A stretch of a declaration that is not written word for word.
enum Edit {
    Drop,
    NamedType,
    /// The grammar wants a name where the code has none.
    InsertName,
    InsertType,
}

impl Masker<'_> {
    fn read(&self, range: Range<usize>) -> Option<Parsed> {
        declarator::parse(self.words, range, self.code.macros, "")
    }

    /// Writes a declaration with its semicolon, or a function's head. Gives its end.
    pub(super) fn declaration(&mut self, range: Range<usize>, is_member: bool) -> usize {
        let statement = range.start..self.find(range.clone(), ";");
        let Some(parsed) = self
            .read(statement.clone())
            .filter(|parsed| parsed.end > range.start)
        else {
            self.filler("@");
            self.plain_words(statement.clone());
            return self.semicolon(statement.end, range.end);
        };
        let mut edits = Vec::new();
        match (&parsed.base, parsed.declarators[0].name) {
            (None, Some(name)) if self.is_macro_call(name, parsed.end) => {
                return self.macro_declaration(range, name, &parsed);
            }
            (None, _) => edits.push((
                parsed.specifiers.end..parsed.specifiers.end,
                Edit::InsertType,
            )),
            _ => {}
        }
        for declarator in parsed
            .declarators
            .iter()
            .filter(|found| found.name.is_none())
        {
            let start = declarator.words.start;
            if self.text(start) == b":" || (declarator.words.is_empty() && !is_member) {
                edits.push((start..start, Edit::InsertName));
            }
        }
        self.edited(range.start..parsed.end, &parsed, edits);
        self.after_declarators(parsed.end, range.end)
    }

    fn after_declarators(&mut self, at: usize, limit: usize) -> usize {
        if at < limit && self.text(at) == b"{" {
            self.block(at)
        } else {
            self.semicolon(at, limit)
        }
    }

    /// Tells a macro from a function of the implicit type `int`.
    fn is_macro_call(&self, name: usize, end: usize) -> bool {
        let is_old_style = self.words.get(end).is_some_and(|word| word.is_identifier());
        let is_function =
            (self.text(end) == b"{" && !is_upper_case(self.text(name))) || is_old_style;
        self.text(name + 1) == b"(" && !is_function
    }

    fn macro_declaration(&mut self, range: Range<usize>, name: usize, parsed: &Parsed) -> usize {
        let (call_end, mut end) = (self.code.call_end(name), parsed.end);
        let is_function = end < range.end && self.text(end) == b"{";
        self.edited(range.start..name, parsed, Vec::new());
        self.push(
            "int",
            if is_function {
                Meaning::Filler
            } else {
                Meaning::Marker(NodeKind::MacroDeclaration)
            },
        );
        self.island("x", name..call_end, Fragment::Expression);
        self.edited(call_end..end, parsed, Vec::new());
        if end < range.end && self.text(end) == b"." {
            // MACHINE_START(...) .name = value, MACHINE_END
            let members = end..self.find(end..range.end, ";");
            end = members.end;
            self.filler("=");
            self.filler("{");
            self.initializers(members);
            self.filler("}");
        }
        if end == range.end {
            self.filler(";");
            return end;
        }
        self.after_declarators(end, range.end)
    }

    pub(super) fn members(&mut self, mut range: Range<usize>) {
        while !range.is_empty() {
            let at = range.start;
            range.start = if self.text(at) == b";" {
                at + 1
            } else if let Some(end) = self.member_macro_without_semicolon(range.clone()) {
                self.push("int", Meaning::Marker(NodeKind::MacroDeclaration));
                self.island("x", at..end, Fragment::Expression);
                self.filler(";");
                end
            } else {
                self.declaration(range.clone(), true)
            };
        }
    }

    fn member_macro_without_semicolon(&self, range: Range<usize>) -> Option<usize> {
        let (name, end) = (self.words[range.start], self.code.call_end(range.start));
        let stands_alone = end >= range.end
            || (self.words[end].is_identifier()
                && self.code.starts_line(end)
                && self.text(end + 1) != b";"
                && (is_upper_case(name.text) || end > range.start + 1));
        (name.is_name() && stands_alone && !self.code.macros.is_attribute(name.text)).then_some(end)
    }

    fn enumerators(&mut self, range: Range<usize>) {
        for mut part in words::split(self.words, range.clone(), ",") {
            let comma = part.end;
            while let Some(end) = self.macro_with_own_comma(part.clone())
                && self.code.macros.attribute_end(self.words, end).is_none()
            {
                self.enumerator(part.start..end);
                self.filler(",");
                part.start = end;
            }
            self.enumerator(part);
            if comma < range.end {
                self.plain(comma);
            }
        }
    }

    fn enumerator(&mut self, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        let end = self.code.call_end(range.start).min(range.end);
        match end - range.start {
            1 => self.plain(range.start),
            _ => self.island("x", range.start..end, Fragment::Expression),
        }
        let rest = self
            .code
            .macros
            .attribute_end(self.words, end)
            .unwrap_or(end);
        self.expression(rest..range.end);
    }

    pub(super) fn type_name(&mut self, range: Range<usize>) {
        if self.code.call_end(range.start) == range.end && self.words[range.start].is_name() {
            return self.named_type(range);
        }
        let Some(parsed) = self.read(range.clone()) else {
            return self.filler("@");
        };
        let mut edits = Vec::new();
        if let Some(name) = parsed.declarators[0].name
            && self.text(name).starts_with(b"__")
        {
            edits.push((name..name + 1, Edit::Drop));
        }
        if parsed.base.is_none() {
            edits.push((
                parsed.specifiers.end..parsed.specifiers.end,
                Edit::InsertType,
            ));
        }
        self.edited(range, &parsed, edits);
    }

    pub(super) fn parameters(&mut self, range: Range<usize>) {
        for part in words::split(self.words, range.clone(), ",") {
            match self.read(part.clone()) {
                Some(parsed) => self.edited(part.clone(), &parsed, Vec::new()),
                None => self.filler("@"),
            }
            if part.end < range.end {
                self.plain(part.end);
            }
        }
    }

    fn named_type(&mut self, range: Range<usize>) {
        match range.len() {
            1 => self.disguise(range.start, "int", NodeKind::TypeIdentifier),
            _ => self.island("int", range, Fragment::Expression),
        }
    }

    fn edited(
        &mut self,
        range: Range<usize>,
        parsed: &Parsed,
        mut edits: Vec<(Range<usize>, Edit)>,
    ) {
        edits.extend(
            parsed
                .attributes
                .iter()
                .map(|words| (words.clone(), Edit::Drop)),
        );
        if !self.is_old_style(parsed) {
            edits.extend(
                parsed
                    .named_types
                    .iter()
                    .map(|words| (words.clone(), Edit::NamedType)),
            );
        }
        edits.sort_by_key(|(words, _)| (words.start, !words.is_empty(), Reverse(words.end)));
        let mut at = range.start;
        for (words, edit) in edits {
            if words.start < at || words.end > range.end {
                continue;
            }
            at = self.declarator_words(at..words.start, range.end);
            if at > words.start {
                continue;
            }
            at = words.end;
            match edit {
                Edit::Drop => {}
                Edit::NamedType => self.named_type(words),
                Edit::InsertName => self.filler("x"),
                Edit::InsertType => self.filler("int"),
            }
        }
        self.declarator_words(at..range.end, range.end);
    }

    /// A K&R head lists names where a prototype has types.
    fn is_old_style(&self, parsed: &Parsed) -> bool {
        self.words
            .get(parsed.end)
            .is_some_and(|word| word.is_identifier())
    }

    /// Writes the words of `range`, and any value that starts in it up to `limit`.
    fn declarator_words(&mut self, range: Range<usize>, limit: usize) -> usize {
        let mut at = range.start;
        while at < range.end {
            at = match self.text(at) {
                b"{" if self.opens_enum(at) => self.group(at, Self::enumerators),
                b"{" => self.group(at, Self::members),
                b"[" => self.group(at, Self::expression),
                b"=" | b":" => {
                    let end = self.value_end(at..limit);
                    self.plain(at);
                    self.expression(at + 1..end);
                    self.find(end..limit, ",")
                }
                b"__extension__" => at + 1,
                _ => {
                    self.plain(at);
                    at + 1
                }
            };
        }
        at
    }

    /// Where an initialiser or a width ends, before any attribute after it.
    fn value_end(&self, range: Range<usize>) -> usize {
        let end = self.find(range.clone(), ",");
        let is_width = self.text(range.start) == b":";
        let after_number = range.start + 2;
        let has_attribute = is_width && self.code.macros.is_attribute(self.text(after_number));
        if has_attribute {
            after_number.min(end)
        } else {
            end
        }
    }

    fn opens_enum(&self, brace: usize) -> bool {
        let mut before = self.words[..brace].iter().rev();
        before
            .find(|word| word.keyword() == Some(Keyword::Tag))
            .is_some_and(|tag| tag.is("enum"))
    }
}
