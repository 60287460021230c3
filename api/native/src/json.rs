//! Lays out JSON for reading. Python's own encoder is ten times slower once it has to indent.

use pyo3::prelude::*;

const INDENT: &str = "  ";

/// `compact` must have no white space outside its strings.
#[pyfunction]
fn indented(compact: &str) -> String {
    let mut text = String::with_capacity(2 * compact.len());
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    let mut characters = compact.chars().peekable();
    let new_line = |text: &mut String, depth| {
        text.push('\n');
        text.extend(std::iter::repeat_n(INDENT, depth));
    };
    while let Some(character) = characters.next() {
        if !in_string && matches!(character, ']' | '}') {
            depth = depth.saturating_sub(1);
            new_line(&mut text, depth);
        }
        text.push(character);
        match character {
            _ if in_string => {
                in_string = escaped || character != '"';
                escaped = !escaped && character == '\\';
            }
            '"' => in_string = true,
            ':' => text.push(' '),
            ',' => new_line(&mut text, depth),
            '[' | '{' => match characters.next_if(|next| matches!(next, ']' | '}')) {
                Some(closer) => text.push(closer),
                None => {
                    depth += 1;
                    new_line(&mut text, depth);
                }
            },
            _ => {}
        }
    }
    text
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(indented, module)?)
}
