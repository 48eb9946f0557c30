//! Expressions that the tests can print, evaluate and differentiate by themselves.

use std::collections::BTreeMap;
use std::fmt;
use std::ops;
use std::sync::Arc;

use rug::ops::Pow;
use rug::{Float, Rational};

/// Elementary functions are rounded to this many bits, far beyond any digits that the tests ask for.
const PRECISION: u32 = 320;

pub type Point = BTreeMap<String, Rational>;

pub fn point<'a>(coordinates: impl IntoIterator<Item = (&'a str, Rational)>) -> Point {
    coordinates.into_iter().map(|(name, value)| (name.to_string(), value)).collect()
}

/// Operators and functions are named as the language spells them.
#[derive(Clone)]
pub enum Term {
    Number(Rational),
    Symbol(&'static str),
    Call(&'static str, Arc<Term>),
    Binary(&'static str, Arc<Term>, Arc<Term>),
}

use Term::{Binary, Call, Number, Symbol};

pub const X: Term = Symbol("x");

pub fn number(value: impl Into<Rational>) -> Term {
    Number(value.into())
}

impl Term {
    pub fn call(self, function: &'static str) -> Term {
        Call(function, self.into())
    }

    pub fn join(self, operator: &'static str, right: Term) -> Term {
        Binary(operator, self.into(), right.into())
    }

    pub fn pow(self, exponent: i32) -> Term {
        self.join("^", number(exponent))
    }

    /// The same term with every symbol replaced.
    pub fn substitute(&self, value: &impl Fn(&'static str) -> Term) -> Term {
        match self {
            Number(_) => self.clone(),
            Symbol(name) => value(name),
            Call(function, inner) => inner.substitute(value).call(function),
            Binary(operator, left, right) => left.substitute(value).join(operator, right.substitute(value)),
        }
    }

    /// The same term with numbers for those symbols that `values` gives.
    pub fn given(&self, values: &Point) -> Term {
        self.substitute(&|name| values.get(name).map_or(Symbol(name), number))
    }

    pub fn at(&self, point: &Point) -> Rational {
        self.value(point).unwrap_or_else(|| panic!("{self} is undefined at {point:?}"))
    }

    pub fn at_x(&self, x: &Rational) -> Rational {
        self.at(&point([("x", x.clone())]))
    }

    /// Exact unless an elementary function is called, and `None` where the term is undefined.
    pub fn value(&self, point: &Point) -> Option<Rational> {
        match self {
            Number(value) => Some(value.clone()),
            Symbol(name) => point.get(*name).cloned(),
            Call(function, inner) => apply(function, inner.value(point)?),
            Binary(operator, left, right) => combine(operator, left.value(point)?, right.value(point)?),
        }
    }

    /// By the schoolbook rules; right away from kinks.
    pub fn derivative(&self, input: &str) -> Term {
        match self {
            Number(_) => number(0),
            Symbol(name) => number(u8::from(*name == input)),
            Call(function, inner) => outer_derivative(function, Term::clone(inner)) * inner.derivative(input),
            Binary(operator, left, right) => {
                let (u, v) = (Term::clone(left), Term::clone(right));
                let (du, dv) = (u.derivative(input), v.derivative(input));
                match (*operator, &v) {
                    ("+", _) => du + dv,
                    ("-", _) => du - dv,
                    ("*", _) => du * v + u * dv,
                    ("/", _) => (du * v.clone() - u * dv) / v.pow(2),
                    ("^", Number(exponent)) => v.clone() * u.join("^", number(exponent.clone() - 1)) * du,
                    _ => panic!("no rule differentiates {self}"),
                }
            }
        }
    }
}

fn apply(function: &str, value: Rational) -> Option<Rational> {
    let float = || Float::with_val(PRECISION, &value);
    let rounded = match function {
        "-" => return Some(-value),
        "relu" => return Some(value.max(Rational::new())),
        "step" => return Some(u8::from(value >= 0).into()),
        "sign" => return Some(value.signum()),
        "abs" => return Some(value.abs()),
        "floor" => return Some(value.floor()),
        "ceil" => return Some(value.ceil()),
        "sin" => float().sin(),
        "cos" => float().cos(),
        "tan" => float().tan(),
        "asin" => float().asin(),
        "atan" => float().atan(),
        "sinh" => float().sinh(),
        "cosh" => float().cosh(),
        "tanh" => float().tanh(),
        "asinh" => float().asinh(),
        "exp" => float().exp(),
        "ln" => float().ln(),
        "sqrt" => float().sqrt(),
        "sigmoid" => ((-float()).exp() + 1_u8).recip(),
        "softplus" => float().exp().ln_1p(),
        _ => panic!("{function} is not a function"),
    };
    moderate(rounded)
}

fn combine(operator: &str, left: Rational, right: Rational) -> Option<Rational> {
    match operator {
        "+" => Some(left + right),
        "-" => Some(left - right),
        "*" => Some(left * right),
        "/" => (right != 0).then(|| left / right),
        "min" => Some(left.min(right)),
        "max" => Some(left.max(right)),
        "^" => match right.numer().to_i8().filter(|_| right.is_integer()) {
            Some(exponent) => (left != 0 || exponent >= 0).then(|| left.pow(i32::from(exponent))),
            None => moderate(Float::with_val(PRECISION, left).pow(Float::with_val(PRECISION, right))),
        },
        _ => panic!("{operator} is not an operator"),
    }
}

/// A tower of powers would make a fraction that fills the memory.
fn moderate(value: Float) -> Option<Rational> {
    value.get_exp().is_none_or(|exponent| exponent.abs() < 10_000).then(|| value.to_rational())?
}

fn outer_derivative(function: &'static str, u: Term) -> Term {
    let one = || number(1);
    match function {
        "-" => number(-1),
        "relu" => u.call("step"),
        "abs" => u.call("sign"),
        "sin" => u.call("cos"),
        "cos" => u.call("sin").call("-"),
        "tan" => one() + u.call("tan").pow(2),
        "asin" => one() / (one() - u.pow(2)).call("sqrt"),
        "atan" => one() / (one() + u.pow(2)),
        "sinh" => u.call("cosh"),
        "cosh" => u.call("sinh"),
        "tanh" => one() - u.call("tanh").pow(2),
        "asinh" => one() / (one() + u.pow(2)).call("sqrt"),
        "exp" => u.call("exp"),
        "ln" => one() / u,
        "sqrt" => number((1, 2)) / u.call("sqrt"),
        "sigmoid" => u.clone().call("sigmoid") * (one() - u.call("sigmoid")),
        "softplus" => u.call("sigmoid"),
        _ => panic!("no rule differentiates {function}"),
    }
}

/// Every operation is bracketed, so that the text does not lean on the program's rules of precedence.
impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Number(value) if value.is_integer() && *value >= 0 => write!(out, "{value}"),
            Number(value) => write!(out, "({value})"),
            Symbol(name) => write!(out, "{name}"),
            Call("-", inner) => write!(out, "(-{inner})"),
            Call(function, inner) => write!(out, "{function}({inner})"),
            Binary(function @ ("min" | "max"), left, right) => write!(out, "{function}({left}, {right})"),
            Binary(operator, left, right) => write!(out, "({left} {operator} {right})"),
        }
    }
}

/// A failing case is then printed ready to paste.
impl fmt::Debug for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $spelling:literal),*) => {$(
        impl ops::$name for Term {
            type Output = Term;

            fn $method(self, right: Term) -> Term {
                self.join($spelling, right)
            }
        }
    )*};
}

operators!(Add add "+", Sub sub "-", Mul mul "*", Div div "/");
