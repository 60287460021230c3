//! `CONFIG_` symbols that the driver tests and the new kernel lacks.

use std::collections::BTreeMap;

use prequel_syntax::words;

use super::{Caution, CautionKind};
use crate::forecast::Pair;

pub fn lost(pair: &Pair<'_>) -> Vec<Caution> {
    let mut uses = BTreeMap::<_, Vec<_>>::new();
    for (path, file) in &pair.new.files {
        let in_code = words::read(&file.live, 0..file.live.len()).into_iter();
        let in_code = in_code
            .filter(|it| it.text.starts_with(b"CONFIG_"))
            .map(|it| (it.start, it.string()));
        for (offset, name) in pair.new.view.tested_names(path).into_iter().chain(in_code) {
            if name.starts_with("CONFIG_") && !pair.new.view.is_macro(&file.unit, &name) {
                // Kconfig adds this ending to an option that is built as a module.
                let option = name.strip_suffix("_MODULE").unwrap_or(&name);
                uses.entry(option.to_owned())
                    .or_default()
                    .push((path.as_str(), offset));
            }
        }
    }
    let was_set = |name: &str| {
        let mut units = pair.old().view.units().into_iter();
        units.any(|unit| {
            ["", "_MODULE"]
                .iter()
                .any(|it| pair.old().view.is_macro(&unit, &format!("{name}{it}")))
        })
    };
    let caution = |(name, uses): (String, Vec<_>)| {
        let summary = match (
            pair.old_kernel.has_option(&name)?,
            pair.new.kernel.has_option(&name),
        ) {
            (true, Some(false)) => {
                format!("The kernel no longer has the option {name}, so it is never set.")
            }
            (true, None) if was_set(&name) => format!(
                "{name} was set, and the new configuration does not list it. It is gone, or what it depends on is off."
            ),
            _ => return None,
        };
        Some(Caution::new(
            pair,
            CautionKind::LostOption,
            &name,
            &uses,
            summary,
        ))
    };
    uses.into_iter().filter_map(caution).collect()
}
