//! Numbers as a reader sees them. A bound is rounded outward, and `=` stands before exact values only.

use itertools::Itertools;
use serde::Serialize;

use crate::decimal::{Decimal, order_of_magnitude};
use crate::kernel::expr::{Expr, Point, Symbol};
use crate::kernel::number::{Direction, Enclosure, Extended, Integer, Rational, Signs};
use crate::notation::{Term, relation_signs};
use crate::solver::quantity::Value;

/// A fraction with more digits than this is unwieldy, and so is a longer formula.
const LONGEST_FRACTION: usize = 14;
const LONGEST_FORMULA: usize = 48;
const MOST_DIGITS: u32 = 120;

/// How formulas are set.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub tex: bool,
    /// The significant digits of an end of an enclosure.
    pub digits: u32,
}

/// One value in the forms that a sentence may need.
#[derive(Clone, Debug, Serialize)]
pub struct Number {
    /// To follow a name: `= 1/8`, or `∈ [0.12, 0.13]`.
    pub is: String,
    /// To stand alone, in a table.
    pub alone: String,
    /// Something no smaller, with `=` or `≤` before it.
    pub at_most: String,
    pub upper: String,
    pub exact: bool,
}

impl Style {
    pub fn term(self, term: &Term) -> String {
        if self.tex { term.tex() } else { term.to_string() }
    }

    pub fn condition(self, condition: &Expr) -> String {
        self.term(&condition.condition())
    }

    /// A formula, or a number that is unwieldy as an enclosure.
    pub fn expr(self, expr: &Expr) -> String {
        match expr.number() {
            Some(number) if self.tex || !number.is_integer() => self.value(&number.clone().into()).alone,
            _ => self.term(&expr.term()),
        }
    }

    pub fn point(self, point: &Point) -> String {
        let shown = |value: &Expr| {
            value
                .number()
                .filter(|number| *number.denom() > 16)
                .and_then(|number| self.terminating(number))
                .unwrap_or_else(|| self.term(&value.term()))
        };
        let coordinates =
            |(symbol, value): (&Symbol, &Expr)| format!("{} = {}", self.expr(&symbol.into()), shown(value));
        point.iter().map(coordinates).join(", ")
    }

    /// A point that is only near the place that is meant.
    pub fn rough_point(self, point: &Point) -> String {
        let round = |value: &Expr| {
            crate::kernel::taylor::constant(value, 8)
                .middle()
                .map_or_else(|| self.expr(value), |middle| self.decimal(&Decimal::round(&middle, 5, Direction::Down)))
        };
        point
            .iter()
            .map(|(symbol, value)| {
                format!("{} {} {}", self.expr(&symbol.into()), self.sign("≈", r"\approx"), round(value))
            })
            .join(", ")
    }

    fn sign(self, plain: &'static str, tex: &'static str) -> &'static str {
        if self.tex { tex } else { plain }
    }

    pub fn relation(self, relation: Signs) -> &'static str {
        let (plain, tex) = relation_signs(relation);
        self.sign(plain, tex)
    }

    pub fn count(self, count: &Integer) -> String {
        match self.wieldy(&Rational::from(count).into()) {
            Some(exact) => exact,
            None if count.significant_bits() <= 80 => count.to_string(),
            None => format!("{} {}", self.sign("<=", r"\le"), self.end(&Rational::from(count).into(), Direction::Up)),
        }
    }

    fn decimal(self, decimal: &Decimal) -> String {
        match decimal.spell(5) {
            (digits, Some(exponent)) if self.tex && digits == "1" => format!("10^{{{exponent}}}"),
            (digits, Some(exponent)) if self.tex => format!(r"{digits} \cdot 10^{{{exponent}}}"),
            _ => decimal.to_text(5),
        }
    }

    /// The number as a decimal that is exact and no longer than those around it.
    pub(super) fn terminating(self, number: &Rational) -> Option<String> {
        let decimal = Decimal::round(number, self.digits.max(12), Direction::Down);
        (decimal.to_rational().as_ref() == Some(number)).then(|| self.decimal(&decimal))
    }

    pub(super) fn end(self, end: &Extended, direction: Direction) -> String {
        end.finite().map_or_else(
            || self.term(&Expr::from(end.clone()).term()),
            |end| self.decimal(&Decimal::round(end, self.digits, direction)),
        )
    }

    /// The exact value, if it is short enough to read.
    pub(super) fn wieldy(self, value: &Value) -> Option<String> {
        let formula = value.formula.as_ref()?;
        match formula.number() {
            Some(number)
                if crate::kernel::number::bits(number) < 64 && number.to_string().len() <= LONGEST_FRACTION =>
            {
                Some(self.term(&formula.term()))
            }
            Some(number) => self.terminating(number),
            None => (formula.is_writable() && formula.to_string().len() <= LONGEST_FORMULA)
                .then(|| self.term(&formula.term())),
        }
    }

    /// Both ends, to no more digits than tell them apart.
    pub fn interval(self, enclosure: &Enclosure) -> String {
        let telling = enclosure.ends().filter(|(lower, upper)| lower != upper).map(|(lower, upper)| {
            order_of_magnitude(&lower.clone().abs().max(upper.clone().abs()))
                - order_of_magnitude(&Rational::from(upper - lower))
                + 2
        });
        let style =
            Self { digits: telling.map_or(self.digits, |digits| self.digits.min(digits.max(3) as u32)), ..self };
        format!("[{}, {}]", style.end(&enclosure.lower, Direction::Down), style.end(&enclosure.upper, Direction::Up))
    }

    pub fn value(self, value: &Value) -> Number {
        let enclosure = &value.enclosure;
        let interval = self.interval(&value.enclosure);
        let within = format!("{} {interval}", self.sign("∈", r"\in"));
        let Some(exact) = self.wieldy(value) else {
            let upper = self.end(&enclosure.upper, Direction::Up);
            let at_most = format!("{} {upper}", self.sign("<=", r"\le"));
            return Number { is: within, alone: interval, at_most, upper, exact: false };
        };
        let at_most = format!("= {exact}");
        let is = if enclosure.lower == enclosure.upper { at_most.clone() } else { format!("{at_most} {within}") };
        Number { is, alone: exact.clone(), at_most, upper: exact, exact: true }
    }

    /// A style with enough digits to show how two values differ.
    pub fn telling_apart(self, left: &Value, right: &Value) -> Self {
        let (low, high) = if left.enclosure.upper <= right.enclosure.lower { (left, right) } else { (right, left) };
        let Some((low, high)) =
            low.enclosure.upper.finite().zip(high.enclosure.lower.finite()).filter(|(low, high)| low < high)
        else {
            return self;
        };
        let apart = |digits: &u32| {
            Decimal::round(low, *digits, Direction::Up).to_rational()
                < Decimal::round(high, *digits, Direction::Down).to_rational()
        };
        Self { digits: (self.digits..MOST_DIGITS).find(apart).unwrap_or(self.digits), ..self }
    }

    /// What follows a name in a chain that compares its value with a bound: `≤ 0.093 ≤ 1/10`.
    pub fn against(self, value: &Value, bound: &Value) -> String {
        let style = self.telling_apart(value, bound);
        let signs = value.against(bound);
        let limit = |end: &Extended, direction| style.wieldy(bound).unwrap_or_else(|| style.end(end, direction));
        let exact = style.wieldy(value).map(|exact| format!("= {exact}"));
        if signs.within(Signs::NONPOSITIVE) {
            let first =
                exact.or_else(|| (value.enclosure.upper < bound.enclosure.lower).then(|| style.value(value).at_most));
            let last =
                format!("{} {}", style.relation(Signs::NONPOSITIVE), limit(&bound.enclosure.upper, Direction::Up));
            first.into_iter().chain([last]).join(" ")
        } else if signs == Signs::POSITIVE {
            let first = exact.unwrap_or_else(|| {
                format!("{} {}", style.relation(Signs::NONNEGATIVE), style.end(&value.enclosure.lower, Direction::Down))
            });
            format!("{first} > {}", limit(&bound.enclosure.lower, Direction::Down))
        } else {
            style.value(value).is
        }
    }
}
