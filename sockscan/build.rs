//! Lists the files of `libraries/`, so that describing one more library takes no code.

use std::path::Path;
use std::{env, fs, io};

#[allow(
    clippy::print_stdout,
    reason = "it is how a build script speaks to Cargo"
)]
fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=libraries");
    let mut files = Vec::new();
    for entry in fs::read_dir("libraries")? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "toml") {
            files.push(format!("include_str!({:?})", path.canonicalize()?));
        }
    }
    files.sort();
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let list = Path::new(&folder).join("libraries.rs");
    fs::write(list, format!("&[{}]", files.join(", ")))
}
