//! Lists the recipes, so that a new one is only a new file.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=recipes");
    let mut names = Vec::new();
    for entry in fs::read_dir("recipes")? {
        let path = entry?.path();
        if path.extension() == Some("toml".as_ref()) {
            names.push(Path::new("/").join(path));
        }
    }
    names.sort();
    let include = |name| format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {name:?})),");
    let list: String = names.iter().map(include).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("recipes.rs"), format!("[{list}]"))
}
