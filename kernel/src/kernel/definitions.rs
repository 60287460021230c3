//! The whole text of what a kernel defines.

use prequel_syntax::{
    Declaration, DeclarationKind, ItemKind, LineIndex, declarations, items, preprocessor,
};

use super::Kernel;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub path: String,
    pub text: String,
}

impl Kernel<'_> {
    /// Each macro, inline function, typedef, struct or enum of this name in the headers that a
    /// module can see. With sources or history, also the exported function.
    pub fn definitions(&self, name: &str) -> Vec<Definition> {
        let declared = self.declared(name);
        let mut paths: Vec<String> = declared.iter().map(|found| found.path.clone()).collect();
        paths.dedup();
        let is_prototype = |found: &super::Found| {
            let Declaration { kind, text, .. } = &found.declaration;
            *kind == DeclarationKind::Function && !text.split(' ').any(|word| word == "static")
        };
        if declared.is_empty() || declared.iter().any(is_prototype) {
            paths.extend(
                self.exporters(name)
                    .into_iter()
                    .filter(|it| it.ends_with(".c")),
            );
        }
        let mut definitions = Vec::new();
        for path in paths {
            let file = self.file(&path).unwrap_or_default();
            definitions.extend(texts_in(&file, name, path.ends_with(".h")).map(|text| {
                Definition {
                    path: path.clone(),
                    text,
                }
            }));
        }
        definitions
    }

    /// The comment that stands right before a declaration, such as its kernel-doc.
    pub fn comment_before(&self, found: &super::Found) -> Option<String> {
        let file = self.file(&found.path)?;
        let line = LineIndex::new(&file).range(found.declaration.line);
        let start = items::touching(&items::split(&file), line)
            .first()?
            .range
            .start;
        let before = file[..start].trim_ascii_end().strip_suffix(b"*/")?;
        let open = memchr::memmem::rfind(before, b"/*")?;
        Some(String::from_utf8_lossy(&before[open + 2..]).into_owned())
    }
}

fn texts_in(file: &[u8], name: &str, is_header: bool) -> impl Iterator<Item = String> {
    use DeclarationKind::{Enum, Function, Struct, Typedef};
    let finder = memchr::memmem::Finder::new(name);
    let mut ranges = Vec::new();
    for item in items::split(file) {
        if finder.find(&file[item.range.clone()]).is_none() {
            continue;
        }
        let mut declared = declarations::of_item(file, &item).into_iter();
        let defines = declared.any(|found| match found.kind {
            Function => found.name == name && item.kind == ItemKind::Function,
            Struct | Enum | Typedef => found.name == name && is_header,
            _ => false,
        });
        ranges.extend(defines.then_some(item.range));
    }
    let text_of =
        |range: std::ops::Range<usize>| String::from_utf8_lossy(&file[range]).into_owned();
    let mut texts: Vec<_> = ranges
        .into_iter()
        .map(|range| (range.start, text_of(range)))
        .collect();
    if is_header {
        // A macro may also be defined inside a struct or an enum, where it is no item.
        let directives = preprocessor::Directives::read(file);
        let macros = directives
            .macros()
            .filter(|(defined, _)| defined.name() == name);
        texts.extend(macros.map(|(it, lines)| (lines.start, format!("#define {}", it.text()))));
    }
    texts.sort();
    texts.into_iter().map(|(_, text)| text)
}
