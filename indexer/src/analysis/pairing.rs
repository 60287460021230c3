//! Matches what a file declared before a change with what it declares after.
//!
//! A header often declares a name twice: a prototype, and a stub for when a feature is off. So a
//! name appears only with its first declaration, and goes only with its last.

use std::collections::BTreeMap;

use super::{Declared, DeclaredKind};

type Versions = (Option<Declared>, Option<Declared>);

/// The declarations that changed, by name. If the file `moved`, the others are paired as well.
pub(crate) fn pair_versions(before: &[Declared], after: &[Declared], moved: bool) -> Vec<Versions> {
    let mut by_name: BTreeMap<_, [Vec<&Declared>; 2]> = BTreeMap::new();
    for (side, declarations) in [before, after].into_iter().enumerate() {
        for declared in declarations {
            let key = (declared.owner(), &declared.name, name_space(declared.kind));
            by_name.entry(key).or_default()[side].push(declared);
        }
    }
    let mut pairs = Vec::new();
    for [before, after] in by_name.into_values().flat_map(set_typedef_apart) {
        let (Some(first_before), Some(first_after)) = (plainest(&before), plainest(&after)) else {
            pairs.push((plainest(&before).cloned(), plainest(&after).cloned()));
            continue;
        };
        let mut rewritten = rewritten(&before, &after);
        if moved && rewritten.is_empty() {
            rewritten.push((first_before, first_after));
        }
        pairs.extend(
            rewritten
                .into_iter()
                .map(|(old, new)| (Some(old.clone()), Some(new.clone()))),
        );
    }
    pairs
}

/// Kinds that can replace one another, as a macro can a function, share a name space.
fn name_space(kind: DeclaredKind) -> DeclaredKind {
    use DeclaredKind::{Enumerator, Function, Macro, Typedef, Variable};
    match kind {
        Macro | Typedef | Enumerator | Variable => Function,
        other => other,
    }
}

/// A typedef that stays is no other form of a macro with its name that comes or goes.
fn set_typedef_apart(sides: [Vec<&Declared>; 2]) -> Vec<[Vec<&Declared>; 2]> {
    let is_typedef = |declared: &&Declared| declared.kind == DeclaredKind::Typedef;
    if !sides.iter().all(|side| side.iter().any(is_typedef)) {
        return vec![sides];
    }
    let [before, after] = sides.map(|side| side.into_iter().partition(is_typedef));
    let mut groups: Vec<[Vec<_>; 2]> = vec![[before.0, after.0], [before.1, after.1]];
    groups.retain(|[before, after]| !before.is_empty() || !after.is_empty());
    groups
}

/// A macro beside a real declaration is a stub or an alias, and says less.
fn plainest<'file>(declarations: &[&'file Declared]) -> Option<&'file Declared> {
    (declarations.iter().copied()).min_by_key(|declared| declared.kind == DeclaredKind::Macro)
}

fn rewritten<'file>(
    before: &[&'file Declared],
    after: &[&'file Declared],
) -> Vec<(&'file Declared, &'file Declared)> {
    let only_in = |ours: &[&'file Declared], theirs: &[&Declared]| -> Vec<&'file Declared> {
        let differs = |our: &&Declared| theirs.iter().all(|their| their.text != our.text);
        ours.iter().copied().filter(differs).collect()
    };
    let (mut went, mut came) = (only_in(before, after), only_in(after, before));
    let likenesses: [fn(&Declared, &Declared) -> bool; 3] = [
        |old, new| old.signature == new.signature,
        |old, new| old.kind == new.kind,
        |_, _| true,
    ];
    let mut pairs: Vec<(&Declared, &Declared)> = Vec::new();
    for alike in likenesses {
        went.retain(|old| {
            let Some(position) = came.iter().position(|new| alike(old, new)) else {
                return true;
            };
            let new = came.remove(position);
            let repeats = |(seen_old, seen_new): &(&Declared, &Declared)| {
                seen_old.signature == old.signature && seen_new.signature == new.signature
            };
            if !pairs.iter().any(repeats) {
                pairs.push((old, new));
            }
            false
        });
    }
    pairs
}
