//! Where a driver's live code has a word.

use prequel_kernel::{Driver, Kernel};
use prequel_reduce::Location;
use prequel_syntax::words::{self, Word};

/// The code that one kernel compiles, by the paths of its files.
pub struct LiveCode(Vec<(String, Vec<u8>)>);

impl LiveCode {
    pub fn of(driver: &Driver, kernel: &Kernel) -> Self {
        let view = driver.view(kernel);
        let read = |path: String| Some((path.clone(), view.live(&path)?));
        Self(view.files().into_iter().filter_map(read).collect())
    }

    pub fn file(&self, path: &str) -> Option<&[u8]> {
        self.0
            .iter()
            .find(|(own, _)| own == path)
            .map(|(_, text)| &text[..])
    }

    pub fn places_of(&self, name: &str) -> Vec<Location> {
        let found = self.words(name, |_, word| word.is(name));
        found.into_iter().map(|(_, place)| place).collect()
    }

    /// The wanted words of the files that hold `clue`. `is_wanted` is also given the file's path.
    pub fn words(
        &self,
        clue: &str,
        is_wanted: impl Fn(&str, &Word<'_>) -> bool,
    ) -> Vec<(String, Location)> {
        let mut found = Vec::new();
        for (path, text) in self
            .0
            .iter()
            .filter(|(_, text)| memchr::memmem::find(text, clue.as_bytes()).is_some())
        {
            let wanted = words::each(text).filter(|word| is_wanted(path, word));
            found.extend(wanted.map(|word| {
                (
                    word.string(),
                    prequel_check::location_in(path, text, word.start),
                )
            }));
        }
        found
    }
}

/// A quick test that spares most drivers the work of finding what is live.
pub fn may_mention(driver: &Driver, names: &[&str]) -> bool {
    let mut code = driver
        .paths()
        .into_iter()
        .filter(|path| path.ends_with(".c") || path.ends_with(".h"));
    !driver.is_kernel_tree()
        && code.any(|path| {
            let text = driver.text(path).unwrap_or_default();
            names.iter().any(|name| prequel_fix::mentions(&text, name))
        })
}
