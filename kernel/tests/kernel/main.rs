mod kbuild;
mod look_ups;
mod views;

use prequel_kernel::{Driver, Kernel};

type Files<'a> = &'a [(&'a str, &'a str)];

fn owned(files: Files<'_>) -> Vec<(String, Vec<u8>)> {
    files
        .iter()
        .map(|(path, text)| ((*path).into(), (*text).into()))
        .collect()
}

fn kernel(name: &str, files: Files<'_>) -> Kernel<'static> {
    Kernel::in_memory(name, owned(files))
}

fn driver(files: Files<'_>) -> Driver {
    Driver::in_memory(owned(files))
}

/// The words that are left in a file, on one line.
fn live(driver: &Driver, kernel: &Kernel<'_>, path: &str) -> String {
    let text = driver.view(kernel).live(path).unwrap();
    assert_eq!(text.len(), driver.text(path).unwrap().len());
    String::from_utf8(text)
        .unwrap()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
