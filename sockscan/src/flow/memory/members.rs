//! Every handle ever stored in a member of each name. This is what links a callback's `conn->ssl`
//! to the place that set it.

use std::cell::RefCell;

use crate::flow::Values;

/// For one name, by the type of the struct.
#[derive(Default)]
pub struct Stores<'a> {
    by_type: Vec<(&'a str, Values<'a>)>,
    /// The answers of [`Self::seen_from`] since the last change.
    known: RefCell<Vec<(&'a str, Values<'a>)>>,
}

impl<'a> Stores<'a> {
    /// From structs of the same type; failing that (a base class, say), from any.
    pub fn seen_from(&self, type_name: &'a str) -> Values<'a> {
        let mut known = self.known.borrow_mut();
        if let Some(at) = position(&known, type_name) {
            return known[at].1.clone();
        }
        let is_typed = !type_name.is_empty() && position(&self.by_type, type_name).is_some();
        let fitting =
            (self.by_type.iter()).filter(|(it, _)| !is_typed || *it == type_name || it.is_empty());
        let values: Values = fitting.flat_map(|(_, values)| values.iter()).collect();
        known.push((type_name, values.clone()));
        values
    }

    /// Whether a result of the API was new among the handles.
    pub fn add(&mut self, type_name: &'a str, values: &Values<'a>) -> bool {
        let at = position(&self.by_type, type_name).unwrap_or_else(|| {
            self.by_type.push((type_name, Values::default()));
            self.by_type.len() - 1
        });
        let mut is_news = false;
        for handle in values.iter().filter(|it| it.is_handle()) {
            if self.by_type[at].1.add(handle) {
                self.known.get_mut().clear();
                is_news |= handle.event().is_some();
            }
        }
        is_news
    }
}

/// Comparing two empty strings is slow where they point at no memory, so lengths settle that case.
fn position(entries: &[(&str, Values)], type_name: &str) -> Option<usize> {
    (entries.iter())
        .position(|(it, _)| it.len() == type_name.len() && (it.is_empty() || *it == type_name))
}
