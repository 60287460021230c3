//! What a kernel offers to drivers, as they name it: one [`Api`] with its signature, types and header.

mod api;
mod homes;
pub mod signature;
pub mod typing;

pub use api::Api;
pub use homes::header_for;

use crate::Kernel;

/// A renamed struct keeps at least this share of its members.
const KEPT_MEMBERS: f64 = 0.6;

/// Whether a struct of the new kernel can be the old one under another name.
pub fn has_same_members(old_tag: &str, new_tag: &str, old: &Kernel, new: &Kernel) -> bool {
    let (was, now) = (old.members(old_tag), new.members(new_tag));
    let kept = was.iter().filter(|own| {
        now.iter()
            .any(|other| other.declaration.name == own.declaration.name)
    });
    // One shared member may be chance, unless it is all that either struct has.
    let (kept, least) = (kept.count(), now.len().clamp(1, 2));
    kept >= least && kept as f64 >= KEPT_MEMBERS * was.len().max(now.len() / 2) as f64
}
