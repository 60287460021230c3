//! A driver as a compiler would see it for one kernel.

mod expanded;
mod generated;
mod own_macros;
mod scope;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use prequel_kernel::{Driver, Kernel, View};
use prequel_reduce::Location;
use prequel_syntax::{LineIndex, bulk, lexer};

pub use expanded::{Expanded, Mark, Origin};
pub use own_macros::OwnMacros;
pub use scope::{Scope, is_ordinary, is_tag};

pub struct Reading<'a> {
    pub driver: &'a Driver,
    pub kernel: &'a Kernel<'a>,
    /// The kernel that it is compared with.
    other: &'a Kernel<'a>,
    pub view: View,
    pub files: BTreeMap<String, File>,
    pub own_macros: OwnMacros,
}

/// One of the driver's files that a unit reaches.
pub struct File {
    pub live: Vec<u8>,
    /// Sorted.
    pub units: Vec<String>,
    /// The unit whose macros and headers the file is judged by.
    pub unit: String,
    expanded: OnceLock<Option<Expanded>>,
    lines: OnceLock<LineIndex>,
}

impl<'a> Reading<'a> {
    pub fn new(driver: &'a Driver, kernel: &'a Kernel<'a>, other: &'a Kernel<'a>) -> Self {
        let view = driver.view(kernel);
        let (mut files, mut own_macros) = (BTreeMap::new(), OwnMacros::default());
        for path in view.files() {
            let (mut live, units) = (view.live(&path).unwrap_or_default(), view.units_of(&path));
            bulk::blank(&mut live);
            own_macros.add_from(&live);
            let surest = units.iter().find(|unit| view.certainly_reads(unit, &path));
            let file = File {
                unit: surest.or(units.first()).cloned().unwrap_or_default(),
                live,
                units,
                expanded: OnceLock::new(),
                lines: OnceLock::new(),
            };
            files.insert(path, file);
        }
        Self {
            driver,
            kernel,
            other,
            view,
            files,
            own_macros,
        }
    }

    /// `None` if the file is not reached, or its macros cannot be expanded.
    pub fn expanded(&self, path: &str) -> Option<&Expanded> {
        let file = self.files.get(path)?;
        let expand = || Expanded::new(&file.live, self.view.macros(&file.unit)?, &self.own_macros);
        file.expanded.get_or_init(expand).as_ref()
    }

    /// Whether the compiler may read the code at an offset of one of the driver's files.
    pub fn is_live(&self, path: &str, offset: usize) -> bool {
        let byte = self.files.get(path).and_then(|file| file.live.get(offset));
        byte.is_some_and(|byte| *byte != b' ')
    }

    /// Whether a file is compiled whatever the unknown conditions come to.
    pub fn is_certain(&self, path: &str) -> bool {
        self.files
            .get(path)
            .is_some_and(|file| self.view.certainly_reads(&file.unit, path))
    }

    /// The name that starts at an offset of a live file.
    pub fn word_at(&self, path: &str, offset: usize) -> String {
        let rest = self
            .files
            .get(path)
            .and_then(|file| file.live.get(offset..));
        let name = rest
            .into_iter()
            .flatten()
            .take_while(|byte| lexer::is_name_byte(**byte));
        name.map(|byte| char::from(*byte)).collect()
    }

    pub fn location(&self, path: &str, offset: usize) -> Location {
        let saved = self.driver.text(path).unwrap_or_default();
        let text = prequel_syntax::decode(&saved);
        match self.files.get(path) {
            Some(file) => located(
                path,
                &text,
                file.lines.get_or_init(|| LineIndex::new(&text)),
                offset,
            ),
            None => location_in(path, &text, offset),
        }
    }
}

pub fn location_in(path: &str, text: &[u8], offset: usize) -> Location {
    located(path, text, &LineIndex::new(text), offset)
}

fn located(path: &str, text: &[u8], lines: &LineIndex, offset: usize) -> Location {
    let offset = offset.min(text.len());
    let line = lines.line(offset);
    Location {
        file: path.to_owned(),
        line,
        column: Some(lines.column(offset)),
        text: Some(
            String::from_utf8_lossy(&text[lines.range(line)])
                .trim_end()
                .to_owned(),
        ),
    }
}
