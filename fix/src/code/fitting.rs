//! Whether new code fits a kernel's declarations.

use prequel_kernel::signature::{macro_parameters, parameter_count};
use prequel_kernel::{Api, Kernel};
use prequel_syntax::words::{self, Word};

use super::source::Source;
use super::tokens;
use super::uses::globals;

/// Whether the kernel has every name in the code, and takes each call's number of arguments.
pub fn fits_kernel(code: &str, kernel: &Kernel) -> Result<(), String> {
    let words = tokens::of(code.as_bytes());
    let locals = match code.contains('{') {
        true => Source::whole("", format!("void f(void) {{ {code}; }}").as_bytes()).local_names(),
        false => Vec::new(),
    };
    for (at, api) in globals(&words)
        .into_iter()
        .filter(|(_, api)| !locals.iter().any(|it| it == api.name()))
    {
        // A macro may give a struct its usual name.
        let is_alias = || matches!(&api, Api::Tag(tag) if Api::Name(tag.clone()).is_in(kernel));
        if !api.is_in(kernel) && !is_alias() && !is_designator_argument(&words, at, kernel) {
            return Err(api.to_string());
        }
    }
    miscounted_call(code, kernel).map_or(Ok(()), |api| Err(api.to_string()))
}

/// The first function or macro that the code gives more or fewer arguments than it takes.
pub fn miscounted_call(code: &str, kernel: &Kernel) -> Option<Api> {
    let words = tokens::of(code.as_bytes());
    let is_miscounted = |(at, api): &(usize, Api)| {
        let given: Vec<_> = words::split(&words, words::inside(&words, at + 1), ",").collect();
        let is_open = (given.iter()).any(|part| words[part.start].text.starts_with(b"$$"));
        let is_call = words::text_at(&words, at + 1) == b"(" && !is_open;
        is_call && parameter_count(api, kernel).is_some_and(|count| count != given.len())
    };
    globals(&words)
        .into_iter()
        .find(is_miscounted)
        .map(|(_, api)| api)
}

/// Macros such as `container_of` take a bare member's name.
fn is_designator_argument(words: &[Word<'_>], at: usize, kernel: &Kernel) -> bool {
    let is_macro = |word: &Word<'_>| {
        word.is("struct")
            || word.is_name() && macro_parameters(&Api::Name(word.string()), kernel).is_some()
    };
    words::text_at(words, at.wrapping_sub(1)) == b","
        && words::text_at(words, at + 1) == b")"
        && words[..at].iter().any(is_macro)
        && !kernel.members_named(&words[at].string()).is_empty()
}
