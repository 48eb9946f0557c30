//! Looser ways to equal a key: as a set, away from its jumps, or in order of growth.

use itertools::Itertools;

use super::check;
use super::domain::has_few_zeros;
use super::mark::{Doubt, Finding, Flaw, Outcome, all};
use super::task::{Built, Check, Task};
use crate::budget;
use crate::diagnostic::Excerpt;
use crate::homework::assignment::{Approach, Destination, refuse};
use crate::kernel::expr::{Binding, Expr, Feature, Function, Measure, Node, Region, Side, Symbol};
use crate::kernel::number::{Extended, Signs};

/// With several variables, this is far enough out to hold one fixed, and a wide enough constant factor.
const FAR: i32 = 1000;

/// Right if some of the tests is. Wrong only if all are.
fn any(outcomes: impl IntoIterator<Item = Outcome>, flaw: Flaw) -> Outcome {
    let mut otherwise = Finding::from(flaw);
    for outcome in outcomes {
        match outcome {
            Ok(()) => return Ok(()),
            Err(open @ Finding::Open(_)) => otherwise = open,
            Err(_) => {}
        }
    }
    Err(otherwise)
}

pub fn equals_as_set(task: &Task<'_>, check: &Check, members: &[Expr]) -> Outcome {
    let tolerance = check.tolerance.as_ref().map(|most| &most.value);
    let equals = |member: &Expr, key: &Expr| check::equals(task, member, key, tolerance);
    let keys = || check.key.iter().map(|key| &key.value);
    let belongs = |member: &Expr| any(keys().map(|key| equals(member, key)), Flaw::Member(Some(member.clone())));
    let is_found = |key| any(members.iter().map(|member| equals(member, key)), Flaw::Member(None));
    all(members.iter().map(belongs).chain(keys().map(is_found)))
}

/// For each jump of a function, what is 0 there and what that is built on.
fn jumps(function: &Expr) -> Vec<(Expr, Expr)> {
    let tests = |function: &Expr| {
        function.parts().iter().filter_map(Expr::switch).map(|switch| (switch.test.clone(), switch.test)).collect_vec()
    };
    let jump = |part: Expr| match part.node() {
        Node::Apply(Function::Floor | Function::Ceil, inner) => {
            vec![(inner - &inner.apply(Function::Floor), inner.clone())]
        }
        // A derivative asks whether the slopes on both sides are equal, which they are except where those switch.
        Node::Compare(Signs::ZERO | Signs::NONZERO, a, b) if (a - b).has(Feature::Switch) => tests(&(a - b)),
        Node::If(..) => Vec::new(),
        _ => part
            .switch()
            .filter(|switch| !switch.continuous)
            .map(|switch| (switch.test.clone(), switch.test))
            .into_iter()
            .collect(),
    };
    let is_test = |(test, _): &(Expr, Expr)| !test.is_constant() && !test.is_condition();
    function.parts().into_iter().flat_map(jump).filter(is_test).unique().collect()
}

/// Whether a function is 0 on a null set at most, whichever of its branches are taken.
fn is_seldom_zero(function: &Expr) -> bool {
    match function.parts().into_iter().rev().find_map(|part| Some((part.switch()?, part))) {
        _ if budget::spend(function.size() as usize).is_err() => false,
        None => function.number().map_or_else(|| has_few_zeros(function), |number| !number.is_zero()),
        Some((switch, part)) => {
            let taking = |branch: &Expr| function.rewrite(&mut |own| (*own == part).then(|| branch.clone()));
            switch.branches.iter().unique().all(|branch| is_seldom_zero(&taking(branch)))
        }
    }
}

fn is_off_jumps(function: &Expr) -> Expr {
    Expr::all(jumps(function).iter().map(|(test, _)| test.has_sign(Signs::NONZERO)))
}

/// Takes the points at which the key may jump out of the question's domain.
pub fn leave_out_jumps(task: &mut Task<'_>, key: &Excerpt, function: &Expr) -> Built<()> {
    if let Some((test, _)) = jumps(function).into_iter().find(|(_, inner)| !is_seldom_zero(inner)) {
        let message = format!("the key may jump wherever {test} = 0, and that may be more than a few points");
        return Err(refuse(&key.whole(), message, "leave the jumps out with `where` instead").into());
    }
    task.domain.given = task.domain.given.and(&is_off_jumps(function));
    Ok(())
}

/// Whether an answer may differ from the key at its own jumps is for a person to say.
pub fn equals_off_jumps(task: &Task<'_>, answer: &Expr, key: &Expr, tolerance: Option<&Expr>) -> Outcome {
    let outcome = check::equals(task, answer, key, tolerance);
    let elsewhere = is_off_jumps(answer).implies(&check::agreement(answer, key, tolerance));
    let is_thin = jumps(answer).iter().all(|(_, inner)| is_seldom_zero(inner));
    if matches!(outcome, Err(Finding::Wrong(_))) && is_thin && !jumps(answer).is_empty() {
        return match task.domain.holds(&elsewhere, std::slice::from_ref(answer), |_| Flaw::Choice) {
            Err(Finding::Wrong(_)) => outcome,
            _ => Err(Doubt::Undecided("it may differ from the key only where it jumps itself").into()),
        };
    }
    outcome
}

impl Approach {
    pub(super) fn symbol(&self) -> Symbol {
        Symbol::new(&self.name)
    }

    /// The place that is so far out.
    fn at(&self, distance: i32) -> Expr {
        if self.to == Destination::Zero { Expr::ratio(1, distance.into()) } else { distance.into() }
    }

    fn is_beyond(&self, distance: i32) -> Expr {
        let side = if self.to == Destination::Zero { Signs::NONPOSITIVE } else { Signs::NONNEGATIVE };
        Expr::from(&self.symbol()).compare(side, &self.at(distance))
    }

    fn limit(&self, function: &Expr) -> Expr {
        let (side, place) =
            if self.to == Destination::Zero { (Side::Above, vec![0.into()]) } else { (Side::Below, Vec::new()) };
        Measure::Limit(side).of(function, &[Binding { symbol: self.symbol(), region: Region::Listed(place) }]).into()
    }
}

/// An answer has the key's order if their quotient stays away from 0 and from infinity.
pub fn has_order(task: &Task<'_>, answer: &Expr, key: &Expr, approaches: &[Approach]) -> Outcome {
    let quotient = answer / key;
    let along = |approach: &Approach| {
        let others = approaches.iter().filter(|other| other.name != approach.name);
        let limit =
            approach.limit(&others.fold(quotient.abs(), |fixed, other| fixed.with(&other.symbol(), &other.at(FAR))));
        let is_finite = limit.compare(Signs::NEGATIVE, &Extended::Infinity.into());
        let tests =
            [(is_finite, std::cmp::Ordering::Greater), (limit.has_sign(Signs::POSITIVE), std::cmp::Ordering::Less)];
        all(tests.map(|(test, side)| task.domain.holds(&test, &[], |_| Flaw::Order(approach.name.clone(), side))))
    };
    all(approaches.iter().map(along))?;
    // Limits in one variable at a time do not bound the quotient when several grow together.
    let is_far = Expr::all(approaches.iter().map(|approach| approach.is_beyond(FAR)));
    let is_bounded = key.at_most(&(answer * &FAR.into())).and(&answer.at_most(&(key * &FAR.into())));
    if approaches.len() > 1 && !task.domain.proves(&is_far.implies(&is_bounded)) {
        return Err(Doubt::Undecided("its quotient with the key is not shown to be bounded").into());
    }
    Ok(())
}
