//! Any bytes as a Kbuild file, a driver and a header are preprocessed and checked.

#![no_main]

use libfuzzer_sys::fuzz_target;
use prequel_kernel::{Driver, Kernel};

fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(4, |byte| *byte == 0);
    let mut file = |path: &str| (path.to_owned(), parts.next().unwrap_or_default().to_vec());
    let driver = Driver::in_memory([file("a.c"), file("Kbuild")]);
    let [old, new] = ["6.1", "6.2"].map(|name| Kernel::in_memory(name, [file("include/a.h")]));
    let view = driver.view(&new);
    for path in view.files() {
        let lengths = (
            view.live(&path).map(|it| it.len()),
            driver.text(&path).map(|it| it.len()),
        );
        assert_eq!(lengths.0, lengths.1);
    }
    prequel_check::outlook(&driver, &old, &new);
});
