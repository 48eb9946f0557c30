//! Counterexamples to statements about unknown functions. Simple functions and small counts are put in, and what
//! comes of the hypotheses and of the statement is judged like any claim.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::abbreviations::{abbreviated, expansions};
use super::domains::Domains;
use super::matching::{fitted, layers};
use super::numbers::atoms;
use crate::budget::{self, Effort};
use crate::hash;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Point, Quantity, Range, Region, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::{Claim, Context};
use crate::solver::quantity::Value;
use crate::solver::strategy::{Fact, Ground, Sides, Verdict, judge};

const MOST_TRIES: u64 = 160;
/// What judging one statement may cost.
const JUDGING_STEPS: u64 = 1_500_000;
const FUNCTIONS: u64 = 15;
/// In these rounds a function is a + b·f for a simple f, and a and b are searched for. That meets equations.
const FITTED_ROUNDS: std::ops::Range<u64> = 3 * FUNCTIONS..3 * FUNCTIONS + FITTED.len() as u64;
const FITTED: [u64; 7] = [0, 0, 0, 5, 6, 8, 10];
const NUMBERS: [(i64, i64); 10] = [(1, 1), (2, 1), (1, 2), (0, 1), (3, 1), (1, 4), (4, 1), (-1, 1), (1, 10), (5, 1)];

#[derive(Clone, Debug)]
pub struct Counterexample {
    /// Each function, as a formula in the variables of its region.
    pub functions: Vec<(Symbol, Quantity)>,
    /// The refutation with those put in. Its witness has the numbers.
    pub fact: Fact,
}

/// Constants, lines, a kink, a jump, a single point, a curve and a pole.
fn simple_function(which: u64, t: &Expr) -> Expr {
    let (one, half) = (Expr::from(1), Expr::ratio(1, 2));
    match which % FUNCTIONS {
        0 => t.clone(),
        1 => one,
        2 => 0.into(),
        3 => -t,
        4 => -&one,
        5 => (t - &half).abs(),
        6 => t.square(),
        7 => t.compare(Signs::ZERO, &half),
        8 => &Expr::from(4) * &(t - &half).apply(Function::Relu),
        9 => &one - t,
        10 => (t - &half).apply(Function::Step),
        11 => t.has_sign(Signs::ZERO),
        12 => half,
        13 => t.abs(),
        _ => t.has_sign(Signs::ZERO).select(&0.into(), &t.recip()),
    }
}

/// The first tries are the same for all variables, and the later ones look random.
fn choice(round: u64, name: &Symbol) -> u64 {
    match round {
        ..FUNCTIONS if name.is_function() => round,
        ..FUNCTIONS => 0,
        _ if round < 3 * FUNCTIONS && !name.is_function() => round / FUNCTIONS,
        _ if round < 3 * FUNCTIONS => round,
        _ if FITTED_ROUNDS.contains(&round) && name.is_function() => FITTED[(round - FITTED_ROUNDS.start) as usize],
        _ => hash::of(&[&round.to_le_bytes(), name.to_string().as_bytes()]) >> 16,
    }
}

struct Search<'a> {
    givens: &'a [Binding],
    domains: &'a Domains,
    hypotheses: Vec<Expr>,
    statement: &'a Expr,
    /// What has been judged already.
    verdicts: FxHashMap<Expr, Verdict>,
}

fn judged(over: &[Binding], given: &Expr, statement: &Expr) -> Option<Fact> {
    let (inner, body) = layers(statement);
    let over = over
        .iter()
        .chain(inner.iter().flat_map(|layer| &layer.over))
        .rev()
        .unique_by(|binding| &binding.symbol)
        .cloned()
        .collect_vec();
    let given = Expr::all(inner.iter().map(|layer| layer.given.clone()).chain([given.clone()]));
    let claim = Claim { statement: body.clone(), over: over.into_iter().rev().collect(), given }.written_out()?;
    let is_plain = !claim.whole().has(Feature::Unknown) && !claim.over.iter().any(Binding::is_general);
    budget::at_most(JUDGING_STEPS, || is_plain.then(|| judge(&claim, Effort::DIGITS).ok())?)
}

impl Search<'_> {
    /// Whether a number has to be chosen, as it counts something or stands in a quantity. The others are searched for.
    fn is_chosen(&self, binding: &Binding) -> bool {
        let inner = self.hypotheses.iter().chain([layers(self.statement).1]).flat_map(atoms);
        let regions = self
            .givens
            .iter()
            .chain(layers(self.statement).0.into_iter().flat_map(|layer| &layer.over))
            .filter(|own| own.is_general())
            .flat_map(|own| own.region.parts().into_iter().cloned())
            .collect_vec();
        let is_fixed = |part: Expr| {
            part.quantity().is_some_and(|own| {
                part.uses(&binding.symbol)
                    && (own.parts().skip(2).any(|end| end.uses(&binding.symbol))
                        || !own.measure.is_counted()
                        || binding.region.is_discrete())
            })
        };
        !binding.is_general()
            && (regions.iter().any(|part| part.uses(&binding.symbol)) || inner.into_iter().any(is_fixed))
    }

    fn number(binding: &Binding, round: u64, point: &Point) -> Option<Expr> {
        let ends = binding.region.parts().into_iter().flat_map(|end| [end.at(point), &end.at(point) + &1.into()]);
        let numbers = NUMBERS.iter().map(|(top, bottom)| Expr::ratio(*top, *bottom)).chain(ends).unique();
        let is_member = |number: &Expr| {
            number.is_constant()
                && Context::default().holds(&binding.membership().at(point).with(&binding.symbol, number))
        };
        let members = numbers.filter(is_member).collect_vec();
        members.get(choice(round, &binding.symbol) as usize % members.len().max(1)).cloned()
    }

    fn function(&self, name: &Symbol, round: u64) -> Option<Quantity> {
        let domain = self.domains.0.get(name)?;
        let number = |binding: &Binding| match binding.region {
            Region::Power(..) => Expr::unknown(&binding.symbol, vec![1.into()]),
            _ => (&binding.symbol).into(),
        };
        let (arguments, which) = (domain.over.iter().rev().map(number).collect_vec(), choice(round, name));
        let argument = &arguments[(which / FUNCTIONS) as usize % arguments.len()];
        Some(Quantity { body: simple_function(which, argument), ..domain.clone() })
    }

    fn verdict(&mut self, hypothesis: &Expr) -> Verdict {
        let judge = || judged(&[], &true.into(), hypothesis).map_or(Verdict::Undecided, |fact| fact.verdict());
        *self.verdicts.entry(hypothesis.clone()).or_insert_with(judge)
    }

    /// The two sides, where putting the values in leaves plain numbers.
    fn sides(&self, point: &Point, witness: &Point) -> Option<Sides> {
        let Node::Compare(relation, left, right) = layers(self.statement).1.node() else { return None };
        let value = |side: &Expr| {
            let number = side.at(point).written_out().at(witness);
            (number.is_constant() && Context::default().is_real(&number)).then(|| Value::of(&number, Effort::DIGITS))
        };
        Some(Sides { left: value(left)?, relation: *relation, right: value(right)? })
    }

    fn attempt(&mut self, round: u64) -> Option<Counterexample> {
        let (mut point, mut functions, mut over, mut weights) = (Point::new(), Vec::new(), Vec::new(), Vec::new());
        for binding in self.givens {
            if let Region::Functions(_) = binding.region {
                let mut function = self.function(&binding.symbol, round)?;
                if FITTED_ROUNDS.contains(&round) {
                    let [a, b] = [0, 1].map(|which| Symbol::indexed("?", 2 * functions.len() as u32 + which));
                    function.body = &Expr::from(&a) + &(&Expr::from(&b) * &function.body);
                    weights.extend([a, b]);
                }
                point.insert(binding.symbol.clone(), fitted(binding, &function.clone().into(), &point)?);
                functions.push((binding.symbol.clone(), function));
            } else if self.is_chosen(binding) {
                point.insert(binding.symbol.clone(), Self::number(binding, round, &point)?);
            } else {
                over.push(Binding { symbol: binding.symbol.clone(), region: binding.region.map(|end| end.at(&point)) });
            }
        }
        over.splice(0..0, weights.iter().map(|weight| Binding::new(weight, Range::default())));
        let hypotheses = self.hypotheses.iter().map(|hypothesis| hypothesis.at(&point));
        let (settled, conditions): (Vec<Expr>, Vec<Expr>) = hypotheses.partition(Expr::is_constant);
        let (given, statement) = (Expr::all(conditions), self.statement.at(&point));
        if !settled.iter().all(|hypothesis| self.verdict(hypothesis) == Verdict::Proved) {
            return None;
        }
        self.verdicts.insert(Expr::for_all(&over, &given, &statement), Verdict::Undecided).is_none().then_some(())?;
        let mut fact = judged(&over, &given, &statement).filter(|fact| fact.verdict() == Verdict::Refuted)?;
        fact.witness.resize(fact.witness.len().max(1), Point::new());
        if let (Ground::Proof, [witness]) = (&fact.ground, &fact.witness[..]) {
            fact.ground = self.sides(&point, witness).map_or(Ground::Proof, |sides| Ground::Sides(Box::new(sides)));
        }
        let found = |weight: &Symbol| {
            Some((weight.clone(), fact.witness.iter().map(|own| own.get(weight).cloned()).all_equal_value().ok()??))
        };
        let found: Point = weights.iter().map(found).collect::<Option<_>>()?;
        functions.iter_mut().for_each(|(_, function)| function.body = function.body.at(&found));
        for witness in &mut fact.witness {
            witness.extend(point.clone());
            witness.retain(|name, _| !name.is_function() && !weights.contains(name));
        }
        fact.holds_when = None;
        Some(Counterexample { functions, fact })
    }
}

/// Numbers and functions that meet the hypotheses, and at which the statement is false.
pub fn counterexample(
    givens: &[Binding],
    domains: &Domains,
    hypotheses: &Expr,
    statement: &Expr,
) -> Option<Counterexample> {
    let expansions = expansions(&hypotheses.conjuncts());
    let givens = givens.iter().filter(|own| !expansions.contains_key(&own.symbol));
    let expanded =
        |own: &Binding| Binding { symbol: own.symbol.clone(), region: own.region.map(|end| end.at(&expansions)) };
    let givens = &givens.map(expanded).collect_vec();
    let hypotheses = &Expr::all(
        hypotheses.conjuncts().iter().filter(|own| abbreviated(own).is_none()).map(|own| own.at(&expansions)),
    );
    let statement = statement.at(&expansions);
    // A variable of the statement may have the name of a fixed one.
    let statement = &statement.universal().map_or_else(
        || statement.clone(),
        |all| {
            let all = all.apart_from(|name| {
                hypotheses.uses(name) || givens.iter().any(|own| own.membership().uses(name) && own.symbol != *name)
            });
            Expr::for_all(&all.over, &all.given, &all.body)
        },
    );
    let mut search =
        Search { givens, domains, hypotheses: hypotheses.conjuncts(), statement, verdicts: FxHashMap::default() };
    // A claim that is judged spends on meters of its own too.
    let end = budget::spent().saturating_add(budget::left());
    (0..MOST_TRIES).take_while(|_| budget::spent() < end).find_map(|round| search.attempt(round))
}
