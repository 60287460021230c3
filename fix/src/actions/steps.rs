//! Several actions in a row, which are made together or not at all.

use super::{Act, Action, Made};
use crate::draft::Work;

impl Act for Vec<Action> {
    fn make(&self, work: &mut Work) -> Made {
        let mut suits_old = true;
        for step in self {
            work.wants.suits_old = false;
            step.make(work)?;
            suits_old &= work.wants.suits_old;
        }
        work.wants.suits_old = suits_old;
        // One definition cannot stand for the other steps on an old kernel.
        work.wants.alias = None;
        Ok(())
    }

    fn validate(&self) -> Result<(), String> {
        if self.iter().any(|step| matches!(step, Action::Steps(_))) {
            return Err("a step cannot have steps of its own".to_owned());
        }
        self.iter().try_for_each(Action::validate)
    }
}
