//! What running a driver's build needs from the system and from the engine.

use std::path::PathBuf;

use landlock::{
    ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
    path_beneath_rules,
};
use pyo3::prelude::*;
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};

/// Lets the calling thread, and all that it starts, write only below these paths. It cannot be
/// undone, so the thread should end soon. False if the kernel has no Landlock.
#[pyfunction]
fn confine_thread(writable: Vec<PathBuf>) -> bool {
    restrict_writes(&writable).is_ok_and(|status| status != RulesetStatus::NotEnforced)
        && drop_privileges().is_ok()
}

fn restrict_writes(writable: &[PathBuf]) -> Result<RulesetStatus, RulesetError> {
    // An older kernel enforces as many of these as it knows.
    let writes = AccessFs::from_write(ABI::V9);
    let restricted = Ruleset::default()
        .handle_access(writes)?
        .scope(Scope::Signal | Scope::AbstractUnixSocket)?
        .create()?
        .add_rules(path_beneath_rules(writable, writes))?
        .restrict_self()?;
    Ok(restricted.ruleset)
}

/// Landlock would still let root load a module. Root keeps only the right to read every file.
fn drop_privileges() -> rustix::io::Result<()> {
    let kept = capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    set_capabilities(None, sets)
}

/// Each C file that a verbose build compiled as kernel code, with that kernel's folder.
#[pyfunction]
fn compilations(log: &[u8], folder: PathBuf) -> Vec<(PathBuf, Option<PathBuf>)> {
    let found = prequel_kernel::compilations(log, &folder).into_iter();
    found.map(|run| (run.source, run.kernel)).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(confine_thread, module)?)?;
    module.add_function(wrap_pyfunction!(compilations, module)?)
}
