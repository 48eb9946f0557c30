//! The logic of "for all", of lemmas, and of functions that have no formula.

use itertools::Itertools;

use super::{Inference, Need};
use crate::kernel::expr::{Binding, Expr, Measure, Node, Point, Quantity, Range, Region, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::proof::step::{Checked, Rejection, Step, require};
use crate::kernel::proof::{Context, Theorem};

const NOT_GENERAL: Rejection = Rejection("the statement is not one about all of a region");

/// What holds for variables of which only their regions and the side condition are known holds for all such.
pub fn generalization(step: &Step<'_>, variables: &[Symbol]) -> Checked {
    let general = step.conclusion.universal().ok_or(NOT_GENERAL)?;
    let fixed = general.with_variables(variables).ok_or(Rejection("a name is taken"))?;
    require(step.inside(&fixed.over, &fixed.given).holds(&fixed.body), "the statement is not proved for any point")
}

/// A theorem that assumes nothing holds under any hypotheses.
pub fn lemma(step: &Step<'_>, lemma: &Theorem) -> Checked {
    let claim = lemma.claim();
    require(claim.is_unconditional() && claim.statement == *step.conclusion, "the lemma says something else")
}

/// That a value is of its variable's kind, and has a value. A function needs one for all arguments.
pub(super) fn is_value_of(binding: &Binding, value: &Expr, point: &Point) -> Checked<Need> {
    let (line, wrong) = (Range::default(), Rejection("a value is of the wrong kind"));
    let space = |dimension: &Expr| match dimension.is(0) {
        true => Region::Range(line.clone()),
        false => Region::Power(line.clone(), dimension.at(point)),
    };
    require(binding.is_general() == binding.symbol.is_function(), wrong.0)?;
    let arguments = match &binding.region {
        Region::Power(..) => vec![space(&0.into())],
        Region::Functions(dimensions) => dimensions.iter().map(space).collect(),
        Region::Range(_) | Region::Listed(_) => return Ok(Need::Finite(value.clone())),
    };
    let function = value.as_function().filter(|function| function.over.iter().map(|own| &own.region).eq(&arguments));
    Ok(Need::WellPosed(function.ok_or(wrong)?.clone()))
}

/// What holds for all numbers, points or functions of a region holds for one of them.
pub(super) fn specialization(general: &Expr, point: &Point) -> Checked<Inference> {
    let all = general.universal().ok_or(NOT_GENERAL)?;
    require(point.keys().eq(all.variables().iter().sorted()), "the point is not one of the region")?;
    let mut needs = vec![Need::True(general.clone())];
    for binding in &all.over {
        needs.push(is_value_of(binding, &point[&binding.symbol], point)?);
    }
    needs.extend(all.region().conjuncts().iter().map(|condition| Need::True(condition.at(point))));
    Ok(Inference { needs, gives: all.body.at(point) })
}

/// A condition that has a value throughout a region holds there, or it fails at some point.
pub(super) fn exception(general: &Expr, conclusion: &Expr) -> Checked<Inference> {
    let all = general.universal().ok_or(NOT_GENERAL)?.apart_from(|name| conclusion.uses(name));
    let needs = vec![
        Need::WellPosed(Quantity { measure: Measure::Sup, ..all.clone() }),
        Need::True(Expr::for_all(&[], general, conclusion)),
        Need::True(Expr::for_all(&all.over, &all.body.opposite(), conclusion)),
    ];
    Ok(Inference { needs, gives: conclusion.clone() })
}

/// A function takes one value at equal arguments. Points are equal if their coordinates are.
pub(super) fn equal_arguments(first: &Expr, second: &Expr) -> Checked<Inference> {
    let other = Rejection("these are not two values of one function");
    let (Node::Unknown(f, these), Node::Unknown(g, those)) = (first.node(), second.node()) else { return Err(other) };
    require(f == g && these.len() == those.len(), other.0)?;
    let mut needs = vec![Need::Finite(first.clone()), Need::Finite(second.clone())];
    for (this, that) in these.iter().zip(those).filter(|(this, that)| this != that) {
        needs.push(Need::True(match this.as_function().zip(that.as_function()) {
            None => this.compare(Signs::ZERO, that),
            Some((p, q)) => {
                let p = p.apart_from(|name| that.uses(name));
                let q = q.with_variables(&p.variables()).filter(|q| q.over == p.over).ok_or(other)?;
                Expr::for_all(&p.over, &true.into(), &p.body.compare(Signs::ZERO, &q.body))
            }
        }));
    }
    Ok(Inference { needs, gives: first.compare(Signs::ZERO, second) })
}

/// Some facts, and a new symbol for each of some parts of them and of the conclusion.
#[derive(Clone, Debug)]
pub struct Abstraction {
    pub facts: Vec<Expr>,
    pub names: Vec<(Expr, Symbol)>,
}

impl Abstraction {
    /// A condition in its canonical spelling, with the symbols for those parts.
    pub fn of(&self, context: &Context, condition: &Expr) -> Checked<Expr> {
        require(context.is_finite(condition), "a part may not be a real number")?;
        let canonical = context.canonical(condition).map_err(|_| Rejection("a part has no normal form"))?;
        Ok(self.named(&canonical))
    }

    /// The whole line for each new symbol.
    pub fn over(&self) -> Vec<Binding> {
        self.names.iter().map(|(_, name)| Binding::new(name, Range::default())).collect()
    }

    pub fn named(&self, canonical: &Expr) -> Expr {
        canonical.rewrite(&mut |part| self.names.iter().find(|(own, _)| own == part).map(|(_, name)| name.into()))
    }
}

/// What follows from some facts for all real numbers follows for the values of unknown functions, of finite sums
/// and of finite norms.
pub fn abstraction(step: &Step<'_>, data: &Abstraction) -> Checked {
    let known = data.facts.iter().chain([step.conclusion]).collect_vec();
    let is_new = |name: &Symbol| !name.is_function() && known.iter().all(|fact| !fact.uses(name));
    let mut names = data.names.iter().map(|(_, name)| name);
    require(names.clone().all_unique() && names.all(is_new), "a name is taken")?;
    data.facts.iter().try_for_each(|fact| step.needs(fact, "a fact is not known"))?;
    let facts: Vec<Expr> = data.facts.iter().map(|fact| data.of(step.context, fact)).try_collect()?;
    let conclusion = data.of(step.context, step.conclusion)?;
    require(
        step.inside(&data.over(), &Expr::all(facts)).holds(&conclusion),
        "the statement is not proved for all numbers",
    )
}
