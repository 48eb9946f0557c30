//! The order of the attempts at a goal, from the cheapest to the dearest.

use super::closer::{Closer, Strength, quantities, share};
use crate::kernel::expr::Expr;

type Stage = fn(&mut Closer, &Expr) -> bool;

/// Putting values into facts, and adding up.
const LINEAR: &[Stage] = &[
    Closer::show_by_value,
    // What the writer cites is the reason to print, even if the checker could do without it.
    |closer, goal| {
        closer.is_at_top() && closer.finds_more(goal, Closer::add_best_instances) && closer.context.holds(goal)
    },
    Closer::show_at_a_glance,
    |closer, goal| closer.finds_more(goal, Closer::add_best_instances) && closer.show_at_a_glance(goal),
    |closer, goal| closer.finds_more(goal, Closer::add_instances) && closer.show_at_a_glance(goal),
];

/// What the goal plainly calls for.
const DIRECT: &[Stage] = &[
    Closer::show_by_named_sum,
    |closer, goal| is_between_quantities(goal) && closer.show_by_laws(goal),
    |closer, goal| closer.finds_more(goal, Closer::add_sides_of_kinks) && closer.show_at_a_glance(goal),
    Closer::show_by_numbers,
    Closer::show_by_formulas,
    Closer::show_by_chain,
    Closer::show_by_laws,
    Closer::show_by_infinity,
    Closer::show_by_unfolding,
];

/// Guesses at what may help. The laws come again, as their conditions now get a full search too.
const FULL: &[Stage] = &[
    Closer::show_by_named_sum,
    |closer, goal| closer.show_after(goal, Closer::add_shifts),
    |closer, goal| closer.show_after(goal, Closer::add_measures),
    |closer, goal| closer.show_after(goal, Closer::add_single_terms),
    |closer, goal| closer.show_after(goal, Closer::add_termwise),
    |closer, goal| closer.show_after(goal, Closer::add_further_instances),
    Closer::show_by_laws,
    |closer, goal| {
        closer.finds_more(goal, Closer::add_bounds)
            && (closer.show_after(goal, Closer::add_instances) || closer.show_by_numbers(goal))
    },
    Closer::show_by_cases,
    Closer::show_by_chain,
    Closer::show_by_estimate,
    Closer::show_by_infinity,
    |closer, goal| closer.show_after(goal, Closer::add_equal_values),
    Closer::show_by_unfolding,
    Closer::show_by_any_means,
];

fn is_between_quantities(goal: &Expr) -> bool {
    goal.node().children().into_iter().all(|side| !quantities(side).is_empty())
}

impl Closer {
    /// Shows a comparison, or a choice between some. Each stage keeps what the earlier ones have found.
    pub(super) fn show_part(&mut self, goal: &Expr) -> bool {
        if let Some(is_shown) = self.show_by_branch(goal) {
            return is_shown;
        }

        let any = |closer: &mut Self, stages: &[Stage]| stages.iter().any(|stage| share(2, || stage(closer, goal)));
        self.add_values(goal);
        if !self.context.is_finite(goal) {
            self.add_shortcuts();
        }
        self.directly(|closer| any(closer, LINEAR) || closer.strength == Strength::Direct && any(closer, DIRECT))
            || self.strength == Strength::Full && !self.is_plain_condition(goal) && any(self, FULL)
    }

    fn finds_more(&mut self, goal: &Expr, add_facts: fn(&mut Self, &Expr)) -> bool {
        let before = self.count();
        add_facts(self, goal);
        let is_more = self.count() > before;
        if is_more {
            self.add_values(goal);
        }
        is_more
    }

    /// Looks for more facts, and tries again if there are some.
    fn show_after(&mut self, goal: &Expr, add_facts: fn(&mut Self, &Expr)) -> bool {
        self.finds_more(goal, add_facts) && self.show_by_numbers(goal)
    }
}
