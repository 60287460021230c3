//! Tells the errors that the old kernel gives too from those that an API change brought.

use prequel_fix::{Api, recipes};
use prequel_kernel::{Evidence, Kernel};
use prequel_reduce::{Issue, Kind, Severity};

use super::job::{meet, places_of};

/// The errors of the user's own files on the kernel that they were written for.
#[derive(Default)]
pub struct Baseline {
    kernel: String,
    errors: Vec<Issue>,
}

impl Baseline {
    pub fn new(kernel: &str, mut issues: Vec<Issue>) -> Self {
        issues.retain(|issue| (issue.messages.iter()).any(|it| it.severity == Severity::Error));
        Self {
            kernel: kernel.to_owned(),
            errors: issues,
        }
    }

    /// If no change between the kernels is to blame, makes the issue say so and gives true.
    pub fn claims(&self, issue: &mut Issue, old: &Kernel) -> bool {
        let advice = if self.errors.iter().any(|known| is_same(known, issue)) {
            format!(
                "{} gives this error too, so no change since then caused it. Mend the build, or \
                 give --from a kernel on which the driver builds.",
                self.kernel
            )
        } else if is_foreign_header(issue, old) {
            format!(
                "{} has no such header either, so the driver's build must generate it or add its \
                 folder to the include path.",
                old.name()
            )
        } else {
            return false;
        };
        if issue.kind != Kind::MissingHeader {
            issue.kind = Kind::BuildSetup;
        }
        issue.details.advice = Some(advice);
        true
    }
}

fn is_same(known: &Issue, issue: &Issue) -> bool {
    let is_nowhere = known.locations.is_empty() && issue.locations.is_empty();
    known.name() == issue.name() && (is_nowhere || meet(&places_of(known), &places_of(issue)))
}

/// This needs no build on the old kernel, so it also serves a log.
fn is_foreign_header(issue: &Issue, old: &Kernel) -> bool {
    let Some(path) = (issue.symbol.as_ref()).filter(|_| issue.kind == Kind::MissingHeader) else {
        return false;
    };
    // A tree that was never configured lacks the headers that the kernel's build makes.
    let may_be_generated = old.evidence() != Evidence::Headers && path.contains('/');
    // A recipe knows the headers that the compiler used to bring.
    let api = Api::Header(path.clone());
    !api.is_in(old) && !may_be_generated && recipes().iter().all(|recipe| recipe.api != api)
}
