//! Which part of an undecided claim is open.

use itertools::Itertools;

use super::explain::aside;
use super::{Basis, Fact, Ground, Verdict, judge};
use crate::budget::{self, Effort};
use crate::kernel::expr::{Expr, Feature, Node};
use crate::kernel::number::Signs;
use crate::kernel::proof::Claim;
use crate::solver::plan::{FIRST_LOOK_STEPS, LONGER_LOOK, NARROWING_STEPS};
use crate::solver::prove::{Hints, has_point, prove, without_formula};

/// The most conditions by which a claim is cut, to see whether one side of them is proved.
const MOST_TESTS: usize = 4;
const MOST_PARTS: usize = 12;
/// A part with more nodes than this tells a reader nothing.
const LONGEST: u32 = 200;

/// What is left of a claim when all that is quick to prove has been taken away.
#[derive(Default)]
pub struct OpenPart {
    /// The first of its conjuncts, or of the links of its chain, that is not proved.
    pub statement: Option<Expr>,
    /// A quantity in that for which no exact value is found.
    pub quantity: Option<Expr>,
    /// The case outside which it is proved.
    pub case: Option<Expr>,
}

fn first_open_conjunct(claim: &Claim) -> Option<Expr> {
    // A chain also says that its later sides have values.
    let is_said = |part: &Expr| !matches!(part.node(), Node::Compare(_, a, b) if a == b);
    let parts = claim.statement.conjuncts().into_iter().filter(is_said).collect_vec();
    let is_open = |part: &Expr| {
        let own = Claim { statement: part.clone(), ..claim.obligation() };
        let judged = budget::separately(NARROWING_STEPS, || judge(&own, Effort::DIGITS)).0;
        !judged.is_ok_and(|fact| fact.verdict() == Verdict::Proved)
    };
    if (2..=MOST_PARTS).contains(&parts.len()) { parts.into_iter().find(is_open) } else { None }
}

/// Cuts a claim at its kinks, between the alternatives of its side condition, and where a symbol changes sign.
fn open_case(claim: &Claim) -> Option<Expr> {
    let branching =
        [&claim.statement, &claim.given].into_iter().flat_map(Expr::parts).filter_map(|part| match part.node() {
            Node::If(test, _, otherwise) if !otherwise.is(0) => Some(test.clone()),
            Node::If(..) | Node::Compare(..) => None,
            _ => Some(part.switch()?.test.has_sign(Signs::NONNEGATIVE)),
        });
    let signs = claim.statement.symbols().iter().map(|symbol| Expr::from(symbol).has_sign(Signs::NONNEGATIVE));
    let mut kept = Vec::new();
    for test in branching.chain(signs).filter(|test| !test.has(Feature::Partial)).unique().take(MOST_TESTS) {
        let sides = [test.clone(), test.opposite()];
        let [first, second] = sides.each_ref().map(|side| {
            let conditions = [&claim.given].into_iter().chain(&kept).chain([side]).cloned();
            Claim { given: Expr::all(conditions), ..claim.clone() }.obligation()
        });
        let is_proved = |case: &Claim| {
            let proof = aside(FIRST_LOOK_STEPS, || prove(case, LONGER_LOOK, &Hints::default()));
            proof.is_some_and(|proof| Basis::checked(case, proof, FIRST_LOOK_STEPS).is_ok())
        };
        if has_point(&first) && has_point(&second) {
            kept.extend([&second, &first].into_iter().position(is_proved).map(|open| sides[open].clone()));
        }
    }
    (!kept.is_empty()).then(|| Expr::all(kept))
}

impl Fact {
    /// The part of an undecided claim that is open. This searches, so it is for printing only.
    pub fn open_part(&self) -> OpenPart {
        let Ground::Open { claim: Some(claim), .. } = &self.ground else { return OpenPart::default() };
        if !claim.statement.is_writable() || claim.whole().has(Feature::Unknown) {
            return OpenPart::default();
        }
        let statement = first_open_conjunct(claim);
        let rest =
            Claim { statement: statement.clone().unwrap_or_else(|| claim.statement.clone()), ..(**claim).clone() };
        let quantity = aside(NARROWING_STEPS, || without_formula(&rest.obligation()));
        let case = if quantity.is_some() { None } else { aside(NARROWING_STEPS, || open_case(&rest)) };
        let [statement, quantity, case] =
            [statement, quantity, case].map(|part| part.filter(|part| part.size() <= LONGEST));
        OpenPart { statement, quantity, case }
    }
}
