//! How good an example of a change one file is, from 0 to 1.
//!
//! A score is the quality of the file's best site, times a factor for the size of the file's
//! change. The index knows that size, so the factor bounds the score before any file is read.

use crate::Site;

/// Low enough to put every site of unknown type below every site of known type.
const UNKNOWN_TYPE: f64 = 0.3;
/// The function or declaration around the site came or went as a whole.
const NOT_IN_PLACE: f64 = 0.6;
/// The site is lost among other changes on the lines next to it.
const UNFOCUSED: f64 = 0.8;
/// What the factor for size falls to, for the largest changes.
const LARGEST_CHANGE: f64 = 0.65;
/// One line replaced by another.
const SMALLEST_CHANGE_LINES: u32 = 2;

impl Site {
    /// From 0 to 1: how clearly it shows the change.
    pub fn quality(&self) -> f64 {
        let unless = |holds: bool, factor: f64| if holds { 1.0 } else { factor };
        let focus = 1.0 - (1.0 - UNFOCUSED) * (1.0 - f64::from(self.focus));
        unless(self.types_known, UNKNOWN_TYPE) * unless(self.in_place, NOT_IN_PLACE) * focus
    }
}

/// The highest score of a file with this many removed and added lines.
pub(super) fn bound(changed_lines: u32) -> f64 {
    let smallness =
        f64::from(SMALLEST_CHANGE_LINES) / f64::from(changed_lines.max(SMALLEST_CHANGE_LINES));
    1.0 - (1.0 - LARGEST_CHANGE) * (1.0 - smallness.powf(0.25))
}
