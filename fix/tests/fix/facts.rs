use prequel_fix::facts::{releases, steps};

/// A look-up searches the files for a quoted key, so it would miss one that is written otherwise.
#[test]
fn every_fact_is_found_under_its_api() {
    let all = releases();
    assert!(!all.is_empty());
    for release in all {
        for (api, fact) in &release.facts {
            let is_found = steps(api).iter().any(|step| std::ptr::eq(step.fact, fact));
            assert!(is_found, "{api} in {:?}", release.release);
        }
    }
}
