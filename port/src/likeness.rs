//! How alike two names are.

/// From 0 to 1, by the pairs of letters that they share.
pub fn likeness(left: &str, right: &str) -> f64 {
    strsim::sorensen_dice(&left.to_lowercase(), &right.to_lowercase())
}
