//! Checking a proof costs less than finding it did.

use std::sync::Arc;

use crate::budget::{self, Effort};
use crate::diagnostic::Source;
use crate::kernel::proof;
use crate::language::script::{check, no_files};

const STEPS: u64 = 10_000_000;

/// The steps that the search took and those that the kernel takes, for a script that ends in whole proofs.
fn search_and_check(text: &str) -> Option<(u64, u64)> {
    let effort = Effort { digits: None, steps: STEPS, progress: Arc::new(|_, _| {}) };
    let start = budget::spent();
    let report = check(&Source::new("corpus", text), &effort, &no_files, &|_| {
        unreachable!("a row that starts with a claim imports nothing")
    });
    let both = budget::spent() - start;
    let theorems: Vec<_> = report.claims.iter().flat_map(|claim| claim.fact.basis().theorems()).collect();
    if theorems.is_empty() || theorems.iter().any(|(_, theorem)| !theorem.trusted().is_empty()) {
        return None;
    }
    let again = || theorems.iter().all(|(_, theorem)| proof::check(theorem.proof().clone()).is_ok());
    let (is_accepted, checking) = budget::separately(u64::MAX, again);
    assert!(is_accepted, "{text}");
    Some((both.saturating_sub(checking), checking))
}

#[test]
#[ignore = "it judges the whole corpus once more"]
fn over_the_corpus_checking_takes_fewer_steps_than_searching() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus")).unwrap();
    let texts: Vec<String> = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let inputs = texts.iter().flat_map(|text| text.lines()).filter_map(|row| Some(row.rsplit_once(" => ")?.0));
    let claims = inputs.filter(|input| input.starts_with("claim ") && !input.contains(" --"));
    let costs: Vec<_> = claims.filter_map(|text| Some((text, search_and_check(text)?))).collect();
    let (search, checking) = costs.iter().fold((0, 0), |sum, (_, cost)| (sum.0 + cost.0, sum.1 + cost.1));
    let dearer: Vec<_> = costs.iter().filter(|(_, (search, checking))| checking > search).collect();
    println!("{} claims: {search} steps to search, {checking} to check; dearer to check: {dearer:#?}", costs.len());
    assert!(checking <= search);
}
