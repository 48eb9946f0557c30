//! Reading on after a fault, so that one run finds them all.

use std::ops::Range;

use super::runner::Runner;
use crate::diagnostic::{Code, Excerpt};
use crate::language::syntax::Statement;

/// The words that start a statement which nothing later rests on.
const PASSING: [&str; 4] = ["claim", "refute", "plot", "table"];
const DEFINING: [&str; 4] = ["let", "theorem", "lemma", "import"];

fn starts_with(line: &str, words: &[&str]) -> bool {
    line.split_whitespace().next().is_some_and(|first| words.contains(&first))
}

/// The lines from the start of the statement at an offset up to the next one.
fn statement_at(text: &str, offset: usize) -> Range<usize> {
    let lines = text.match_indices('\n').map(|(end, _)| end + 1);
    let starts = lines
        .filter(|start| starts_with(text[*start..].lines().next().unwrap_or_default(), &[PASSING, DEFINING].concat()));
    let (before, after): (Vec<usize>, Vec<usize>) = starts.partition(|start| *start <= offset);
    before.last().copied().unwrap_or(0)..after.first().copied().unwrap_or(text.len())
}

impl Runner<'_> {
    /// The statements of a block, without those that cannot be read.
    pub(super) fn statements(&mut self, block: &Excerpt) -> Vec<Statement> {
        // The lines of a proof cannot be read without their theorem.
        let has_theorem = block.text.lines().any(|line| starts_with(line, &["theorem", "lemma"]));
        let mut rest = block.clone();
        loop {
            let vocabulary = self.script.vocabulary.clone();
            let fault = match self.script.read(&rest) {
                Ok(statements) => return statements,
                Err(fault) => fault,
            };
            self.script.vocabulary = vocabulary;
            let offset = fault.place.as_ref().map_or(0, |place| place.span.start.saturating_sub(block.start));
            let lines = if has_theorem { 0..rest.text.len() } else { statement_at(&rest.text, offset) };
            if !self.is_stopped || fault.code == Code::Syntax {
                self.report.faults.push(fault);
            }
            let lost = &rest.text[lines.clone()];
            self.unrun.push(block.text.clone());
            self.is_stopped |= lost.split(['\n', ';']).any(|line| starts_with(line, &DEFINING));
            if lost.trim().is_empty() {
                self.is_stopped = true;
                return Vec::new();
            }
            rest.blank(lines);
        }
    }
}
