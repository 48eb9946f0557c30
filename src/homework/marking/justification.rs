//! A final answer that is marked by proof, beside a justification that a person reads.

use super::judge;
use super::mark::{Doubt, Finding, Mark};
use super::task::Task;
use crate::homework::answer;
use crate::homework::assignment::Points;

/// `share` is what the justification is worth.
pub fn mark(task: &mut Task<'_>, text: &str, share: Points) -> Mark {
    let is_unread = |mark: &Mark| matches!(mark.finding, Finding::Open(Doubt::Unreadable(_)));
    let mut mark = judge::mark_whole(task, text);
    let mut has_reasons = mark.readings.iter().any(|reading| reading.passed.has_work || reading.is_side);
    if is_unread(&mark) {
        // The person reads all of it, so the final answer may be taken from a sentence that only states it.
        let sentences = answer::outer_sentences(text, &task.lexicon, &task.vocabulary);
        let stated = sentences.iter().map(|sentence| judge::mark_whole(task, sentence));
        let mut stated: Vec<Mark> = stated.filter(|own| !is_unread(own)).collect();
        if stated.len() == 1 || matches!(stated.as_slice(), [first, last] if first.points == last.points) {
            (mark, has_reasons) = (stated.swap_remove(0), true);
        }
    }
    let full = task.question.points;
    let Some(earned) = mark.points.map(|points| points.min(full - share)) else { return mark };
    let own = match mark.finding {
        _ if has_reasons => Mark::of(Doubt::Justification { earned, share, finding: mark.finding.into() }),
        Finding::Right => Mark::new(Finding::Unjustified, earned, full),
        finding => Mark::new(finding, earned, full),
    };
    Mark { readings: mark.readings, ..own }
}
