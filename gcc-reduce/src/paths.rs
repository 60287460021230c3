//! What the paths in a log tell by themselves.

/// The parts of a path, with `.` and `..` worked out as far as they can be.
pub fn components(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts
}

/// Whether these folders are those of a kernel's or a compiler's headers.
pub fn holds_kernel_headers(folders: &[&str]) -> bool {
    folders
        .iter()
        .any(|folder| *folder == "include" || folder.starts_with("linux-headers-"))
}

/// A guess from the path alone. A driver built by DKMS may have an `include` folder of its own.
pub fn is_kernel_header(path: &str) -> bool {
    let parts = components(path);
    let in_driver = parts.contains(&"dkms");
    path.starts_with('<') || !path.ends_with(".c") && !in_driver && holds_kernel_headers(&parts)
}
