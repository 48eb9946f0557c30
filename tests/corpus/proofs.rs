//! What holds of the proofs of all rows: the kernel rejects none, each step reads back, and few are taken on trust.

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use serde_json::Value;

use crate::input::{self, Answer};

/// The share of proved claims that the kernel has to check whole, in percent.
const LEAST_SHARE: usize = 97;

static PROVED: AtomicUsize = AtomicUsize::new(0);
static CHECKED: AtomicUsize = AtomicUsize::new(0);

/// The steps of a claim that was checked whole, as a script with the row's definitions.
fn steps_as_claims(input: &str, claims: &[Value]) -> Option<String> {
    let [claim] = claims else { return None };
    let (definitions, _) = input.split_once("claim ").or_else(|| input.split_once("refute "))?;
    let steps =
        claim["steps"].as_array().filter(|steps| !steps.is_empty() && claim["trusted"] == Value::Array(Vec::new()))?;
    // A proof of one line is the claim itself, which has just been proved.
    let is_new = steps.len() > 1 || claim["verdict"] == "refuted";
    is_new.then(|| {
        definitions.to_string()
            + &steps.iter().map(|step| format!("claim {}", step["claim"].as_str().unwrap())).join("; ")
    })
}

pub fn check(input: &str, answer: &Answer) -> Result<(), String> {
    if answer.document.to_string().contains("the kernel rejected") {
        return Err("the kernel rejected a proof".into());
    }
    let Some(claims) = answer.document["claims"].as_array().filter(|_| answer.document.get("parameters").is_none())
    else {
        return Ok(());
    };
    for claim in claims.iter().filter(|claim| claim["verdict"] == "proved" && claim.get("text").is_some()) {
        PROVED.fetch_add(1, Ordering::Relaxed);
        CHECKED.fetch_add(usize::from(claim["trusted"].as_array().unwrap().is_empty()), Ordering::Relaxed);
    }
    match steps_as_claims(input, claims).map(|script| (input::ask(&script), script)) {
        Some((again, script)) if again.end != "proved" => Err(format!("its steps end as {}: {script}", again.end)),
        _ => Ok(()),
    }
}

/// Prints the share, and tells whether it is high enough.
pub fn report_share() -> bool {
    let (checked, proved) = (CHECKED.load(Ordering::Relaxed), PROVED.load(Ordering::Relaxed));
    println!("the kernel checked {checked} of {proved} proved claims whole; at least {LEAST_SHARE}% must be\n");
    100 * checked >= LEAST_SHARE * proved
}
