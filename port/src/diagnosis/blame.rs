//! Corrects what a compiler blamed, by what the two kernels declare.

use std::collections::BTreeMap;

use prequel_fix::{Api, changed_on_line, is_opaque, mentions};
use prequel_kernel::signature::macro_parameters;
use prequel_kernel::{Driver, Kernel};
use prequel_reduce::{Issue, Kind, Location, Role};
use prequel_syntax::declarations;

use super::places::LiveCode;
use super::{Cause, api_of};

/// A mismatch has two sides, and the compiler names only one. Blames the other if only that changed.
pub fn blame_suspect(issue: &mut Issue, old: &Kernel, new: &Kernel) {
    let Some(other) = issue.of_suspect().filter(|_| !super::is_loss(issue.kind)) else {
        return;
    };
    let changed = |issue: &Issue| {
        api_of(issue).is_some_and(|api| api.is_in(old) && api.has_changed(old, new))
    };
    if !changed(issue) && changed(&other) {
        *issue = other;
    }
}

/// A function may have become a macro for one of another name, which the compiler then blames.
pub fn blame_wrapper(issue: &mut Issue, old: &Kernel) {
    let is_known = |name: &String| Api::Name(name.clone()).is_in(old);
    if matches!(issue.kind, Kind::ArgCount | Kind::ArgType)
        && issue.container.is_none()
        && !issue.symbol.as_ref().is_some_and(is_known)
        && let Some(wrapper) = issue.details.through_macro.take_if(|name| is_known(name))
    {
        issue.symbol = Some(wrapper);
        issue.summarize();
    }
}

/// The linker names a helper that the driver never calls. Blames the kernel's inline function or
/// macro through which the driver reaches it, if there is just one.
pub fn blame_inline_caller(issue: &mut Issue, driver: &Driver, new: &Kernel) {
    let Some(helper) = (issue.symbol.clone()).filter(|_| issue.kind == Kind::ModpostUndefined)
    else {
        return;
    };
    let code = LiveCode::of(driver, new);
    if !code.places_of(&helper).is_empty() {
        return;
    }
    let homes = new
        .declared(&helper)
        .into_iter()
        .filter_map(|it| new.file(&it.path));
    let neighbours = homes
        .flat_map(|text| declarations::of_file(&text))
        .map(|it| it.name);
    let calls = |caller: &str, callee: &str| {
        (new.definitions(caller).iter()).any(|it| mentions(it.text.as_bytes(), callee))
    };
    // A wrapper that only annotates may stand between them, and its name is much the same.
    let stem = helper.trim_start_matches('_');
    let reaches = |name: &str| {
        let mut between = (0..3).map(|count| "_".repeat(count) + stem);
        calls(name, &helper) || between.any(|it| calls(name, &it) && calls(&it, &helper))
    };
    let mut callers: BTreeMap<String, Vec<Location>> = neighbours
        .map(|name| (code.places_of(&name), name))
        .filter(|(places, name)| !places.is_empty() && reaches(name))
        .map(|(places, name)| (name, places))
        .collect();
    if let Some((name, places)) = callers.pop_first().filter(|_| callers.is_empty()) {
        issue.summary = format!("{name} calls {helper}, which is not exported to modules.");
        (issue.symbol, issue.locations) = (Some(name), places);
    }
}

/// Some messages name nothing, or only the macro that was given a member of a new type. Blames the
/// API on each line that changed, if each has just one.
pub fn by_only_change(issue: Issue, driver: &Driver, old: &Kernel, new: &Kernel) -> Vec<Issue> {
    let is_macro = || api_of(&issue).is_some_and(|api| macro_parameters(&api, new).is_some());
    let is_in_macro =
        issue.kind == Kind::ArgType && (issue.details.argument.is_none() || is_macro());
    let has_changed = || api_of(&issue).is_some_and(|api| api.has_changed(old, new));
    if issue.kind != Kind::Other && !is_in_macro || has_changed() {
        return vec![issue];
    }
    let only_change = |place: &Location| {
        let text = driver.text(&place.file).unwrap_or_default();
        let mut changed = changed_on_line(&text, place.line, old, new);
        changed.pop_first().filter(|_| changed.is_empty())
    };
    let Some(places) = places_by_cause(&issue, only_change) else {
        return vec![issue];
    };
    let of_api = |(api, locations)| Issue {
        locations,
        ..Cause::changed(api).explaining(&issue, old, new)
    };
    places.into_iter().map(of_api).collect()
}

/// A compiler blames a struct that became private, but each member has a cure of its own.
pub fn by_hidden_member(issue: Issue, old: &Kernel, new: &Kernel) -> Vec<Issue> {
    let tag =
        api_of(&issue).filter(|tag| issue.kind == Kind::IncompleteType && is_opaque(tag, old, new));
    let Some(tag) = tag else {
        return vec![issue];
    };
    let members = old.members(tag.name());
    let member_at = |place: &Location| {
        // The column is at the arrow, or just before it.
        let start = place
            .column
            .map_or(0, |column| column.saturating_sub(1) as usize);
        let rest = place
            .text
            .as_deref()
            .and_then(|text| text.get(start..))
            .unwrap_or_default();
        let mut names = (rest.split("->").skip(1)).filter_map(|rest| {
            rest.split(|it: char| !it.is_alphanumeric() && it != '_')
                .next()
        });
        let name = names.find(|name| members.iter().any(|own| own.declaration.name == *name));
        name.map(str::to_owned)
    };
    let Some(places) = places_by_cause(&issue, member_at) else {
        return vec![issue];
    };
    let of_member = |(name, locations): (String, Vec<Location>)| {
        let mut messages = issue.messages.clone();
        messages.retain(|own| locations.iter().any(|place| own.line == Some(place.line)));
        let summary = format!("{tag} is now private to the kernel, and so is its member {name}.");
        Issue {
            container: Some(tag.name().to_owned()),
            locations,
            messages,
            ..Issue::new(Kind::UnknownMember, &name, summary)
        }
    };
    places.into_iter().map(of_member).collect()
}

/// `None` unless the issue has places and each has a cause, since a split must lose none of them.
fn places_by_cause<Key: Ord>(
    issue: &Issue,
    cause_at: impl Fn(&Location) -> Option<Key>,
) -> Option<BTreeMap<Key, Vec<Location>>> {
    let mut places: BTreeMap<Key, Vec<Location>> = BTreeMap::new();
    for place in &issue.locations {
        let cause = cause_at(place)?;
        places.entry(cause).or_default().push(place.clone());
    }
    (!places.is_empty()).then_some(places)
}

/// A macro may paste its argument into a longer name. Once the macro is gone, the compiler takes
/// that argument for an undeclared name of its own.
pub fn absorb_pasted_arguments(issues: &mut Vec<Issue>, old: &Kernel) {
    let pastes = |issue: &Issue| {
        let definitions = || old.definitions(issue.symbol.as_deref().unwrap_or_default());
        issue.kind == Kind::UnknownFunction
            && definitions().iter().any(|own| own.text.contains("##"))
    };
    for at in (0..issues.len()).rev() {
        let word = &issues[at];
        let is_given_to = |call: &Issue| {
            let (name, mut places) = (call.name(), word.locations.iter());
            places.all(|own| {
                own.text
                    .as_ref()
                    .is_some_and(|it| mentions(it.as_bytes(), &name))
            })
        };
        let is_stray = word.kind == Kind::UnknownIdentifier
            && !word.locations.is_empty()
            && api_of(word).is_some_and(|api| !api.is_in(old));
        let call = (issues.iter()).position(|call| is_stray && is_given_to(call) && pastes(call));
        if let Some(call) = call {
            let mut messages = std::mem::take(&mut issues[at].messages);
            messages
                .iter_mut()
                .for_each(|own| own.role = Role::Consequence);
            issues[call].messages.append(&mut messages);
            issues.remove(at);
        }
    }
}
