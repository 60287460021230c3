//! The header that a driver should include for a name, which may not be the one that declares it.

use super::Api;
use crate::{Kernel, included_as};

/// The header that a driver should include for a name.
pub fn header_for(api: &Api, kernel: &Kernel) -> Option<String> {
    let found = api.declarations(kernel);
    let mut fronts: Vec<String> = found
        .iter()
        .map(|found| front_of(&found.path, kernel))
        .collect();
    // Variants of a header, such as a hardened one, have longer names than the one that picks them.
    fronts.sort_by_key(|front| (!front.starts_with("linux/"), front.len()));
    fronts
        .into_iter()
        .find(|front| kernel.header(front).is_some())
}

/// Headers of one architecture, and those that refuse to be included directly, are reached through
/// the public header of the same name.
fn front_of(path: &str, kernel: &Kernel) -> String {
    let own = included_as(path).replace("asm-generic/", "asm/");
    let (folder, file) = own.rsplit_once('/').unwrap_or(("", &own));
    let refuses = kernel.file(path).is_some_and(|text| {
        ["directly", "error"]
            .iter()
            .all(|word| memchr::memmem::find(&text, word.as_bytes()).is_some())
    });
    let stem = file.split(['.', '_', '-']).next().unwrap_or(file);
    let fronts = [
        format!("linux/{file}"),
        format!("linux/{stem}.h"),
        format!("{folder}.h"),
    ];
    let is_internal = refuses || own.starts_with("asm/") || own.starts_with("vdso/");
    let includes_it = |front: &String| {
        let text = kernel.header(front).and_then(|path| kernel.file(&path));
        *front != own
            && text.is_some_and(|text| {
                let mut lines = prequel_syntax::includes::lines(&text).into_iter();
                lines.any(|it| {
                    it.include.name == own
                        || is_internal && it.include.name == format!("asm/{stem}.h")
                })
            })
    };
    // `linux/slab_def.h` is a part of `linux/slab.h`.
    let is_part_of = |front: &String| folder == "linux" && *front == format!("linux/{stem}.h");
    let mut fronts = fronts
        .into_iter()
        .filter(|front| is_internal || is_part_of(front));
    let front = fronts.find(includes_it);
    // A subsystem's inner headers lean on what its umbrella includes before them.
    let umbrella = Some(format!("linux/{folder}.h")).filter(includes_it);
    front
        .or(umbrella)
        .or_else(|| kernel.header(&own).map(|_| own.clone()))
        .unwrap_or_else(|| included_as(path).to_owned())
}
