//! Infers the fix for one issue. Pure: all that it knows is in its arguments.

use prequel_reduce::Kind;

use crate::evidence::{Driver, Evidence};
use crate::model::{Proposal, Refusal};
use crate::{callback, cleanup, definitions, includes, reflow, rewrite};

/// A proposal with no text means that nothing in the driver is left to change.
pub fn infer(evidence: &Evidence<'_>, driver: &Driver<'_>) -> Result<Proposal, Refusal> {
    let issue = evidence.issue;
    if let (Some(wrapper), true) = (&issue.details.through_macro, is_hidden(evidence, driver)) {
        return Err(format!("The driver reaches it only through the kernel's `{wrapper}`.").into());
    }
    let mut proposal = match issue.kind {
        Kind::MissingInclude => includes::add(evidence, driver),
        Kind::MissingHeader => includes::replace(evidence, driver),
        Kind::Redefinition => definitions::remove(evidence, driver),
        Kind::ModpostNamespace => definitions::import_namespace(evidence, driver),
        Kind::ModpostGplOnly => {
            Err("The export's licence changed, which no edit should get around.".into())
        }
        Kind::BuildSetup => Err("The cause is not in the driver's C code.".into()),
        Kind::Other => Err("The message was not understood.".into()),
        Kind::CallbackType => callback::infer(evidence, driver),
        Kind::ArgType if callback::expected(evidence, evidence.target).is_some() => {
            callback::infer(evidence, driver)
        }
        _ => rewrite::infer(evidence, driver),
    }?;
    cleanup::tidy(driver, &mut proposal);
    for (file, text) in &mut proposal.texts {
        *text = reflow::reflow(driver.files[*file].text, std::mem::take(text));
    }
    if proposal.commits.is_empty() {
        proposal.commits.extend(evidence.api_commit.clone());
    }
    Ok(proposal)
}

fn is_hidden(evidence: &Evidence<'_>, driver: &Driver<'_>) -> bool {
    !matches!(
        evidence.issue.kind,
        Kind::MissingInclude | Kind::CallbackType
    ) && !driver
        .files
        .iter()
        .any(|file| crate::evidence::mentions(file.text, evidence.symbol()))
}
