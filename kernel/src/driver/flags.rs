//! The options of a compiler that change what it reads.

use prequel_syntax::condition::Macro;
use prequel_syntax::preprocessor::Binding;

use super::kbuild::{DOUBTFUL, UNKNOWN};

#[derive(Clone, Debug, Default)]
pub(super) struct Flags {
    /// From `-D` and `-U`, in order.
    pub bindings: Vec<Binding>,
    /// From `-I`.
    pub folders: Vec<String>,
    /// From `-include`.
    pub forced: Vec<String>,
    /// Some options come from a program that was not run.
    pub incomplete: bool,
    /// From `-Werror`.
    pub warnings_are_errors: bool,
}

impl Flags {
    /// `place` turns a path on the command line into those that the preprocessor should try.
    pub fn parse(words: &[String], place: impl Fn(&str) -> Vec<String>) -> Self {
        let mut flags = Self::default();
        let mut words = words.iter();
        while let Some(marked) = words.next() {
            let word = marked.replace(DOUBTFUL, "");
            flags.warnings_are_errors |= marked == "-Werror";
            flags.incomplete |= word.starts_with(UNKNOWN);
            let options = [
                "-D",
                "-U",
                "-I",
                "-include",
                "-imacros",
                "-isystem",
                "-iquote",
                "-idirafter",
            ];
            let Some(option) = options.into_iter().find(|it| word.starts_with(it)) else {
                continue;
            };
            let operand = match &word[option.len()..] {
                "" => words
                    .next()
                    .map_or_else(String::new, |next| next.replace(DOUBTFUL, "")),
                joined => joined.to_owned(),
            };
            match option {
                "-D" | "-U" => flags.bind(option == "-D", &operand, marked.contains(DOUBTFUL)),
                "-include" | "-imacros" => flags.forced.extend(place(&operand)),
                _ => flags.folders.extend(place(&operand)),
            }
        }
        flags
    }

    fn bind(&mut self, defines: bool, operand: &str, is_doubtful: bool) {
        let (head, value) = operand.split_once('=').unwrap_or((operand, "1"));
        self.incomplete |= head.contains(UNKNOWN);
        let Some(definition) = Macro::parse(&format!("{head} {value}")) else {
            return;
        };
        self.bindings.push(match definition.name() {
            name if is_doubtful => Binding::unknown(name),
            name if !defines => Binding::undefined(name),
            name if value.contains([UNKNOWN, DOUBTFUL]) => Binding::opaque(name),
            _ => Binding::defined(definition),
        });
    }
}
