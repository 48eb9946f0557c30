//! Numbers that a theorem names, such as `k = ⌈ρ/ε⌉`. Most steps need only that k is a positive integer, and are far
//! easier with a symbol for it. So the equation is kept folded, as a statement about all of a line, until it is needed.

use itertools::Itertools;

use super::closer::{Closer, quantities};
use crate::kernel::expr::{Binding, Expr, Node, Point, Quantity, Range, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::Law;

/// No name that can be typed is like it.
fn idle() -> Symbol {
    Symbol::new("_")
}

/// The hypothesis that a symbol stands for a value.
pub fn abbreviation(name: &Symbol, value: &Expr) -> Expr {
    Expr::for_all(
        &[Binding::new(&idle(), Range::default())],
        &true.into(),
        &Expr::from(name).compare(Signs::ZERO, value),
    )
}

/// The two sides of such a hypothesis.
pub fn abbreviated(hypothesis: &Expr) -> Option<(&Expr, &Expr)> {
    let all = hypothesis.universal().filter(|all| all.variables() == [idle()])?;
    if let Node::Compare(_, name, value) = all.body.node() { Some((name, value)) } else { None }
}

/// What each abbreviation among some hypotheses stands for, with the earlier ones put in.
pub(super) fn expansions(hypotheses: &[Expr]) -> Point {
    hypotheses.iter().filter_map(abbreviated).fold(Point::new(), |mut known, (name, value)| {
        known.extend(name.symbol().map(|name| (name.clone(), value.at(&known))));
        known
    })
}

impl Closer {
    fn unfold(&mut self, hypothesis: &Expr) {
        if let Some(equation) = self.add_law(Law::Specialization(hypothesis.clone(), [(idle(), 0.into())].into())) {
            self.add_values(&equation);
        }
    }

    /// Adds that each abbreviation is an integer, at least 1, or of one sign, as far as that holds.
    pub fn add_kinds(&mut self) {
        for hypothesis in self.context.facts().to_vec() {
            let Some((name, _)) = abbreviated(&hypothesis) else { continue };
            let mut unfolded = self.direct();
            unfolded.unfold(&hypothesis);
            let signs =
                [Expr::from(1).at_most(name), name.has_sign(Signs::POSITIVE), name.has_sign(Signs::NONNEGATIVE)];
            let mut kinds = signs.into_iter().find(|sign| unfolded.show_by_numbers(sign)).into_iter().collect_vec();
            kinds.extend(Some(name.is_whole()).filter(|whole| unfolded.show_by_numbers(whole)));
            if !kinds.is_empty() {
                self.add(unfolded.finish(&Expr::all(kinds)));
            }
        }
    }

    /// Writes out a sum that has a name, where it is compared with another sum.
    pub(super) fn show_by_named_sum(&mut self, goal: &Expr) -> bool {
        let has_range = |sum: &Quantity| quantities(goal).iter().any(|other| other.measure == sum.measure);
        let is_apt =
            |(name, value): &(&Expr, &Expr)| goal.uses_any(name.symbols()) && value.quantity().is_some_and(has_range);
        let facts = self.context.facts().to_vec();
        let Some((hypothesis, (name, value))) =
            facts.iter().find_map(|fact| Some((fact, abbreviated(fact).filter(is_apt)?)))
        else {
            return false;
        };
        let (mut own, rest) = (self.branch(), goal.replacing(name, value));
        let is_shown = own.show(&rest) && {
            own.unfold(hypothesis);
            own.show_with(goal, name.clone(), value.clone())
        };
        if is_shown {
            self.add(own.finish(goal));
        }
        is_shown
    }

    /// Puts in what the abbreviations of a goal stand for, the latest first.
    pub(super) fn show_by_unfolding(&mut self, goal: &Expr) -> bool {
        let (mut own, mut seen) = (self.branch(), goal.clone());
        for hypothesis in self.context.facts().iter().rev().filter(|fact| !self.in_use.contains(fact)) {
            let Some((_, value)) = abbreviated(hypothesis).filter(|(name, _)| seen.uses_any(name.symbols())) else {
                continue;
            };
            seen = &seen + value;
            own.in_use.extend(self.context.facts().iter().filter(|fact| abbreviated(fact).is_some()).cloned());
            own.unfold(hypothesis);
            if own.show(goal) {
                self.add(own.finish(goal));
                return true;
            }
        }
        false
    }
}
