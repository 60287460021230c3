//! The options that a Kconfig file defines.

use prequel_syntax::lexer::is_name_byte;

use super::{Declared, DeclaredKind};

pub(super) fn options(file: &[u8]) -> Vec<Declared> {
    let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    let lines = (1..).zip(imara_diff::sources::byte_lines(file));
    let options = lines.filter_map(|(line, text)| {
        let name = prequel_syntax::text(option_name(text)?);
        let text = format!("config {name}");
        Some(Declared {
            kind: DeclaredKind::Config,
            name: format!("CONFIG_{name}"),
            container: None,
            signature: text.clone(),
            text,
            line,
        })
    });
    options.collect()
}

/// Help texts have lines that start with "config" too, but those go on as sentences do.
fn option_name(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii_start();
    let rest = line
        .strip_prefix(b"menu")
        .unwrap_or(line)
        .strip_prefix(b"config")?;
    let name = rest.split(|&byte| byte == b'#').next()?.trim_ascii();
    let is_name = name.iter().all(|&byte| is_name_byte(byte))
        && name.iter().any(|byte| !byte.is_ascii_lowercase());
    (rest.first()?.is_ascii_whitespace() && is_name).then_some(name)
}
