//! Finds facts by comparing the headers of two kernels.

use std::collections::{BTreeMap, BTreeSet};

use prequel_kernel::{Kernel, included_as, lost_variables};
use prequel_syntax::{DeclarationKind, declarations};
use rayon::prelude::*;

use super::{Change, Fact};
use crate::learn::breaks_users;
use crate::migration::Api;

/// How a kernel declares an API, in the spelling of the table. `None` if it does not.
pub fn form_in(api: &Api, kernel: &Kernel) -> Option<String> {
    let is_there = match api {
        Api::Header(_) => api.is_in(kernel),
        Api::BuildVariable(name) => kernel.reads_build_variable(name)?,
        _ => return Some(api.declarations(kernel).first()?.declaration.signature()),
    };
    is_there.then(|| api.to_string())
}

/// What the newer kernel has added, taken away, or changed so that its users break.
pub fn survey(older: &Kernel, newer: &Kernel) -> BTreeMap<Api, Fact> {
    let mut apis = BTreeSet::from_iter(changed_apis(older, newer));
    apis.extend(changed_apis(newer, older));
    // Headers define some of C's keywords as macros.
    apis.retain(|api| Api::try_from(api.to_string()).is_ok());
    let fact = |api: Api| {
        let (was, now) = (form_in(&api, older), form_in(&api, newer));
        let change = match (&was, &now) {
            _ if was == now => return None,
            (None, _) => Change::Added,
            _ if api.is_lost(older, newer) => Change::Removed,
            _ if breaks_users(&api, older, newer) => Change::Changed,
            _ => return None,
        };
        let fact = Fact {
            change,
            now: now.filter(|_| change == Change::Changed),
            replacement: None,
            commit: None,
            evidence: None,
        };
        Some((api, fact))
    };
    apis.into_par_iter().filter_map(fact).collect()
}

/// What a header of the old kernel declares, and the same header of the new one does not, or not so.
pub fn changed_apis(old: &Kernel, new: &Kernel) -> Vec<Api> {
    let in_header = |path: &String| -> Vec<Api> {
        let (before, after) = (old.file(path).unwrap_or_default(), new.file(path));
        if after.as_ref() == Some(&before) {
            return Vec::new();
        }
        let key = |own: &prequel_syntax::Declaration| {
            (own.container.clone(), own.name.clone(), own.signature())
        };
        let kept: BTreeSet<_> = declarations::of_file(after.as_deref().unwrap_or_default())
            .iter()
            .map(key)
            .collect();
        let gone = declarations::of_file(&before)
            .into_iter()
            .filter(|own| !kept.contains(&key(own)));
        let apis = gone.filter_map(|own| match own.kind {
            DeclarationKind::Include | DeclarationKind::Export => None,
            DeclarationKind::Member => Some(Api::Member {
                container: own.container?,
                name: own.name,
            }),
            DeclarationKind::Struct | DeclarationKind::Enum => Some(Api::Tag(own.name)),
            _ => Some(Api::Name(own.name)),
        });
        let header = included_as(path).replace("asm-generic/", "asm/");
        apis.chain(after.is_none().then_some(Api::Header(header)))
            .collect()
    };
    let mut apis: BTreeSet<Api> = old
        .public_headers()
        .par_iter()
        .flat_map_iter(in_header)
        .collect();
    apis.extend(
        lost_variables(old, new)
            .into_iter()
            .map(|(name, _)| Api::BuildVariable(name)),
    );
    apis.into_iter().collect()
}
