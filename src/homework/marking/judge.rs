//! An answer's mark, once all else that it may mean has been considered.

use super::award::{self, LONGEST_ANSWER};
use super::mark::{Doubt, Finding, Flaw, Mark};
use super::meanings::{self, Context, has_gap};
use super::task::Task;
use super::{justification, originals, rivals};
use crate::budget;
use crate::homework::answer::{Reading, unframed};

/// All other readings of an answer together may spend this share of what the answer may.
const RIVALS_SHARE: u64 = 2;
/// For an answer that goes to review anyway, so many originals are tried in order to name the cause.
const LIKELIEST_ORIGINALS: usize = 4;

/// An answer that is wrong as it is read may be right as it was meant.
fn second_meaning(task: &Task<'_>, text: &str, bare: &str, mark: &Mark) -> Option<&'static str> {
    if mark.readings.iter().any(|reading| reading.passed.is_unsure) {
        return Some("what was passed over may change its meaning");
    }

    let is_cut_short = matches!(mark.flaw(), Some(Flaw::WrongStart(_) | Flaw::WrongEnd));
    if is_cut_short && mark.readings.iter().any(|reading| !reading.passed.formulas.is_empty()) {
        return Some("the chain may go on in what was passed over");
    }

    let names_unit = |reading: &Reading| reading.passed.texts().iter().any(|words| task.lexicon.names_unit(words));
    if matches!(mark.flaw(), Some(Flaw::NoHiddenLayer | Flaw::Skip)) && mark.readings.iter().any(names_unit) {
        return Some("its words may apply a unit that its formulas do not show");
    }
    if matches!(mark.flaw(), Some(Flaw::Length { found, wanted }) if found < wanted) && has_gap(text) {
        return Some("a space may separate two entries");
    }
    // All logarithms are of one order.
    let bare = if task.lexicon.asks_order { &bare.replace("log", "ln") } else { bare };
    meanings::other_meaning(bare, &Context::of(&task.check.key))
}

/// Why an answer may deserve more than it earns as it stands.
fn doubt(task: &mut Task<'_>, text: &str, mark: &Mark) -> Option<Doubt> {
    let is_wrong = matches!(mark.finding, Finding::Wrong(_) | Finding::Mistake(..));
    // These go to review anyway, where the true cause helps.
    let is_garbled = matches!(mark.finding, Finding::Open(Doubt::Unreadable(_) | Doubt::Stray(_)));
    if !(is_wrong || is_garbled || text.is_empty()) || text.len() > LONGEST_ANSWER {
        return None;
    }
    let (bare, mut rivals) = (&unframed(text), Vec::new());
    if is_wrong {
        if let Some(meaning) = second_meaning(task, text, bare, mark) {
            return Some(Doubt::Undecided(meaning));
        }
        rivals = rivals::conventional(task, bare, mark);
    }
    for &loss in task.losses {
        if originals::shows_signs_of(task, text, mark, loss) {
            return Some(Doubt::Lost(loss));
        }
        let most = if is_garbled { LIKELIEST_ORIGINALS } else { usize::MAX };
        rivals.extend(originals::before(task, bare, mark, loss).into_iter().take(most));
    }
    rivals.into_iter().find(|rival| rivals::is_better(task, rival, mark)).map(|rival| rival.doubt)
}

pub fn mark_whole(task: &mut Task<'_>, text: &str) -> Mark {
    let steps = task.script.effort.steps;
    let mark = budget::separately(steps, || award::mark_as_read(task, text)).0;
    match budget::separately(steps / RIVALS_SHARE, || doubt(task, text, &mark)).0 {
        Some(doubt) => Mark { readings: mark.readings, ..Mark::of(doubt) },
        None => mark,
    }
}

pub fn mark(task: &mut Task<'_>, text: &str) -> Mark {
    match task.question.justify {
        Some(share) if !text.is_empty() => justification::mark(task, text, share),
        _ => mark_whole(task, text),
    }
}
