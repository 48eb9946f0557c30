//! Points, in exact thousandths.

use std::fmt;

use crate::decimal::Decimal;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    pub const NONE: Self = Self(0);
    pub const ONE: Self = Self(1000);
    pub const FORM: &str = "a number from 0 to a million with at most three decimals";

    pub fn parse(text: &str) -> Option<Self> {
        let thousandths = Decimal::parse(text)?.to_rational()? * 1000u32;
        let is_plain = thousandths.is_integer() && thousandths <= 1_000_000_000;
        if is_plain { thousandths.numer().to_u64().map(Self) } else { None }
    }

    /// One of so many equal shares, rounded down.
    pub fn share(self, parts: usize) -> Self {
        Self(self.0 / parts.max(1) as u64)
    }

    pub fn to_json(self) -> serde_json::Value {
        self.to_string().parse().expect("points are a decimal")
    }
}

impl serde::Serialize for Points {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

/// It stops at 0.
impl std::ops::Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|points| points.0).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(format!("{}.{:03}", self.0 / 1000, self.0 % 1000).trim_end_matches('0').trim_end_matches('.'))
    }
}
