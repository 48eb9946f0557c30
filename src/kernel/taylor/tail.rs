//! Bounds of the form `scale·t^power` that hold for all `t` from some start on.

use rustc_hash::FxHashMap;

use super::natural::{any_power, image, range, whole, whole_power};
use crate::budget;
use crate::kernel::expr::{Expr, Function, Node, Symbol};
use crate::kernel::number::{Enclosure, End, Extended, Interval, Rational, Signs, ratio};

/// Exponential decay is recorded as a power no steeper than this.
const STEEPEST: f64 = 24.0;

#[derive(Clone, Debug)]
struct Envelope<E> {
    scale: Interval<E>,
    power: Rational,
}

/// A function of one variable from `start ≥ 1` on.
pub struct Tail<E> {
    start: Interval<E>,
    precision: u32,
    envelope: Envelope<E>,
    plain: Interval<E>,
}

struct Builder<'a, E> {
    start: &'a Interval<E>,
    precision: u32,
    /// No power bounds a logarithm from both sides, so each side takes a pass of its own.
    bounds_logarithms_below: bool,
    done: FxHashMap<Expr, Envelope<E>>,
}

impl<E: End> Envelope<E> {
    fn bounded(scale: Interval<E>) -> Self {
        Self { scale, power: Rational::new() }
    }
}

impl<E: End> Builder<'_, E> {
    fn start_to(&self, power: &Rational) -> Interval<E> {
        self.start.powf(&Interval::rational(power, self.precision))
    }

    /// The values of `envelope / t^power`.
    fn relative(&self, envelope: &Envelope<E>, power: &Rational) -> Interval<E> {
        let excess = Rational::from(&envelope.power - power);
        let first = self.start_to(&excess);
        &envelope.scale
            * &match excess.cmp0() {
                std::cmp::Ordering::Less => first.hull(&Interval::zero()),
                std::cmp::Ordering::Equal => Interval::one(),
                std::cmp::Ordering::Greater => Interval::new(first.lower, E::exact(f64::INFINITY)),
            }
    }

    fn values(&self, envelope: &Envelope<E>) -> Interval<E> {
        self.relative(envelope, Rational::ZERO)
    }

    fn combine(&self, parts: &[Envelope<E>], join: fn(&Interval<E>, &Interval<E>) -> Interval<E>) -> Envelope<E> {
        let power = parts
            .iter()
            .filter(|part| !part.scale.is_zero())
            .map(|part| &part.power)
            .max()
            .cloned()
            .unwrap_or_default();
        let scale = parts.iter().map(|part| self.relative(part, &power)).reduce(|a, b| join(&a, &b));
        Envelope { scale: scale.unwrap_or_else(Interval::zero), power }
    }

    /// `exp(-rate·t^p)·t^m` falls from the start on, as long as `m ≤ p·rate·start^p`.
    fn decay(&self, exponent: &Envelope<E>) -> Envelope<E> {
        let first = &Interval::point(exponent.scale.upper.clone()) * &self.start_to(&exponent.power);
        let limit = (&-&first * &Interval::rational(&exponent.power, self.precision)).lower.floor().estimate();
        let steepness = ratio(limit.clamp(0.0, STEEPEST) as i64, 1);
        Envelope { scale: (&first.exp() * &self.start_to(&steepness)).hull(&Interval::zero()), power: -steepness }
    }

    fn apply(&mut self, function: Function, argument: &Expr) -> Envelope<E> {
        let u = self.of(argument);
        let values = self.values(&u);
        let grows = u.power.is_positive().then(|| u.scale.signs());
        match function {
            Function::Abs => Envelope { scale: u.scale.abs(), ..u },
            Function::Exp if grows == Some(Signs::NEGATIVE) => self.decay(&u),
            Function::Exp if grows == Some(Signs::POSITIVE) => {
                let inverse = self.decay(&Envelope { scale: -&u.scale, ..u });
                Envelope { scale: inverse.scale.recip().max(&Interval::zero()), power: -inverse.power }
            }
            Function::Floor | Function::Ceil if grows.is_some() => {
                self.combine(&[u, Envelope::bounded(Interval::between(-1.0, 1.0))], |a, b| a + b)
            }
            Function::Ln if u.power.is_zero() => {
                // ln(1 + v) is v times a slope between 1 and 1 + v.
                let terms = argument.terms();
                let small: Vec<_> = terms.iter().filter(|term| !term.is(1)).map(|term| self.of(term)).collect();
                let v = self.combine(&small, |a, b| a + b);
                if small.len() + 1 == terms.len() && v.power.is_negative() && values.signs() == Signs::POSITIVE {
                    return Envelope { scale: &v.scale / &values.hull(&Interval::one()), ..v };
                }
                Envelope::bounded(values.ln())
            }
            Function::Ln if u.scale.signs() == Signs::POSITIVE && !self.bounds_logarithms_below => {
                // 0 ≤ ln t ≤ 16·t^(1/16)
                let scale = &Interval::rational(&u.power, self.precision) * &Interval::between(0.0, 16.0);
                self.combine(&[Envelope::bounded(u.scale.ln()), Envelope { scale, power: ratio(1, 16) }], |a, b| a + b)
            }
            _ if u.power.is_negative()
                && !function.jumps()
                && function.exactly(Rational::ZERO).is_some_and(|value| value.is_zero()) =>
            {
                let between = values.hull(&Interval::zero());
                let slope = range(&function.slope(&(&Symbol::new("u")).into()), &|_| between.clone(), self.precision);
                // The mean value theorem does not reach across a pole.
                if function == Function::Tan && !slope.is_bounded() {
                    return Envelope::bounded(Interval::entire());
                }
                Envelope { scale: &u.scale * &slope, ..u }
            }
            _ => Envelope::bounded(image(function, &values, self.precision)),
        }
    }

    fn of(&mut self, expr: &Expr) -> Envelope<E> {
        if let Some(known) = self.done.get(expr) {
            return known.clone();
        }
        budget::charge(20 + E::cost(self.precision));
        let envelope = match (expr.node(), expr.switch()) {
            _ if expr.is_constant() => Envelope::bounded(range(expr, &|_| Interval::entire(), self.precision)),
            (Node::Symbol(_), _) => Envelope { scale: Interval::one(), power: 1.into() },
            (Node::Sum(terms), _) => {
                let parts: Vec<_> = terms.iter().map(|term| self.of(term)).collect();
                self.combine(&parts, |a, b| a + b)
            }
            (Node::Product(factors), _) => {
                factors.iter().fold(Envelope::bounded(Interval::one()), |product, factor| {
                    let factor = self.of(factor);
                    Envelope { scale: &product.scale * &factor.scale, power: product.power + factor.power }
                })
            }
            (Node::Power(base, exponent), _) => {
                let (base, general) = (self.of(base), self.of(exponent));
                match exponent.number() {
                    Some(power) => {
                        let scale = base.scale.widen(self.precision);
                        let scale = whole(exponent)
                            .map_or_else(|| any_power(&scale, &general.scale), |count| whole_power(&scale, count));
                        Envelope { scale, power: base.power * power }
                    }
                    None => Envelope::bounded(any_power(&self.values(&base), &self.values(&general))),
                }
            }
            (Node::Apply(function, u), None) | (Node::Apply(function @ Function::Abs, u), _) => {
                self.apply(*function, u)
            }
            (_, Some(switch)) => {
                let signs = self.of(&switch.test).scale.signs();
                let branches: Vec<_> = signs.each().map(|sign| self.of(switch.branch(sign))).collect();
                self.combine(&branches, Interval::hull)
            }
            _ => Envelope::bounded(Interval::entire()),
        };
        self.done.insert(expr.clone(), envelope.clone());
        envelope
    }
}

impl<E: End> Tail<E> {
    pub fn new(function: &Expr, start: &Interval<E>, precision: u32) -> Option<Self> {
        let start = start.widen(precision);
        let usable = start.is_bounded() && start.lower >= E::exact(1.0) && function.symbols().len() <= 1;
        usable.then(|| {
            let pass = |bounds_logarithms_below: bool| {
                let mut builder =
                    Builder { start: &start, precision, bounds_logarithms_below, done: FxHashMap::default() };
                let envelope = builder.of(function);
                Self { plain: builder.values(&envelope), start: start.clone(), precision, envelope }
            };
            let first = pass(false);
            let is_open = first.signs().single().is_none() && !first.envelope.power.is_negative();
            is_open.then(|| pass(true)).filter(|second| second.signs().single().is_some()).unwrap_or(first)
        })
    }

    pub fn range(&self) -> &Interval<E> {
        &self.plain
    }

    /// A range and a power: the function is always a number from that range times `t` to that power.
    pub fn envelope(&self) -> (Enclosure, Rational) {
        (self.envelope.scale.enclosure(), self.envelope.power.clone())
    }

    /// The signs that the function may have.
    pub fn signs(&self) -> Signs {
        self.envelope.scale.signs()
    }

    fn infinity(&self) -> Option<Extended> {
        match self.signs() {
            Signs::POSITIVE => Some(Extended::Infinity),
            Signs::NEGATIVE => Some(Extended::NegativeInfinity),
            _ => None,
        }
    }

    /// The infinity to which the function tends, if it is shown to.
    pub fn limit(&self) -> Option<Extended> {
        self.infinity().filter(|_| self.envelope.power.is_positive())
    }

    pub fn tends_to_zero(&self) -> bool {
        self.envelope.power.is_negative() && self.envelope.scale.is_bounded()
    }

    pub fn integral(&self) -> Enclosure {
        let rate = Rational::from(&self.envelope.power + 1u8);
        if self.envelope.scale.is_zero() {
            return Enclosure::zero();
        }
        if !rate.is_negative() {
            return self.infinity().map_or(Enclosure::ENTIRE, Enclosure::point);
        }
        let rate = Interval::rational(&rate, self.precision);
        (&(&self.envelope.scale * &self.start.powf(&rate)) / &-&rate).enclosure()
    }
}
