//! Cargo does not see a file that is added to an embedded folder unless it is told to look.

#[allow(clippy::print_stdout, reason = "it is how Cargo is told")]
fn main() {
    println!("cargo::rerun-if-changed=recipes");
    println!("cargo::rerun-if-changed=facts");
}
