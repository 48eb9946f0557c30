//! The primitive functions of one argument. The others are defined in the language.

use crate::kernel::number::{self, Integer, Rational, ratio};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Function {
    Relu,
    Abs,
    Step,
    Sign,
    Floor,
    Ceil,
    Factorial,
    Exp,
    Ln,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Sigmoid,
    Softplus,
    Erf,
}

/// The largest `n` for which `n!` is computed exactly.
const LARGEST_FACTORIAL: u32 = 100_000;

impl Function {
    pub const NAMES: [(&'static str, Self); 24] = [
        ("relu", Self::Relu),
        ("abs", Self::Abs),
        ("step", Self::Step),
        ("sign", Self::Sign),
        ("floor", Self::Floor),
        ("ceil", Self::Ceil),
        ("factorial", Self::Factorial),
        ("exp", Self::Exp),
        ("ln", Self::Ln),
        ("sin", Self::Sin),
        ("cos", Self::Cos),
        ("tan", Self::Tan),
        ("asin", Self::Asin),
        ("acos", Self::Acos),
        ("atan", Self::Atan),
        ("sinh", Self::Sinh),
        ("cosh", Self::Cosh),
        ("tanh", Self::Tanh),
        ("asinh", Self::Asinh),
        ("acosh", Self::Acosh),
        ("atanh", Self::Atanh),
        ("sigmoid", Self::Sigmoid),
        ("softplus", Self::Softplus),
        ("erf", Self::Erf),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub fn is_partial(self) -> bool {
        matches!(self, Self::Factorial | Self::Ln | Self::Tan | Self::Asin | Self::Acos | Self::Acosh | Self::Atanh)
    }

    /// Whether the function is affine between kinks or jumps.
    pub fn is_switch(self) -> bool {
        matches!(self, Self::Relu | Self::Abs | Self::Step | Self::Sign | Self::Floor | Self::Ceil)
    }

    pub fn jumps(self) -> bool {
        matches!(self, Self::Step | Self::Sign | Self::Floor | Self::Ceil | Self::Factorial)
    }

    /// The value at a fraction, where it is a fraction too.
    pub fn exactly(self, argument: &Rational) -> Option<Rational> {
        let at = |place: i32, value: Rational| (*argument == place).then_some(value);
        match self {
            Self::Relu => Some(argument.clone().max(Rational::new())),
            Self::Abs => Some(argument.clone().abs()),
            Self::Step => Some(u8::from(!argument.is_negative()).into()),
            Self::Sign => Some(argument.clone().signum()),
            Self::Floor => Some(argument.clone().floor()),
            Self::Ceil => Some(argument.clone().ceil()),
            Self::Factorial => {
                let count = Some(argument.numer()).filter(|_| argument.is_integer()).and_then(Integer::to_u32)?;
                (count <= LARGEST_FACTORIAL).then(|| number::factorial(count as usize))
            }
            Self::Exp | Self::Cos | Self::Cosh => at(0, ratio(1, 1)),
            Self::Ln | Self::Acos | Self::Acosh => at(1, Rational::new()),
            Self::Sigmoid => at(0, ratio(1, 2)),
            Self::Softplus => None,
            _ => at(0, Rational::new()),
        }
    }
}
