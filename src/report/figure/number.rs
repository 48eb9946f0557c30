//! Numbers as they are written on an axis.

use super::Label;

/// `digits * 10^exponent`. Ticks are made from these so that no label shows a rounding error.
#[derive(Clone, Copy, Debug)]
pub struct Decimal {
    digits: i64,
    exponent: i32,
}

impl Decimal {
    pub fn new(mut digits: i64, mut exponent: i32) -> Self {
        while digits != 0 && digits % 10 == 0 {
            digits /= 10;
            exponent += 1;
        }
        Self { digits, exponent: if digits == 0 { 0 } else { exponent } }
    }

    /// `value`, to about a hundredth of `span`.
    pub fn near(value: f64, span: f64) -> Self {
        let exponent = span.log10().floor().clamp(-304.0, 308.0) as i32 - 2;
        Self::new((value / 10f64.powi(exponent)).round() as i64, exponent)
    }

    pub fn value(self) -> f64 {
        self.digits as f64 * 10f64.powi(self.exponent)
    }

    fn signed(self, plain: &str, tex: &str) -> Label {
        let sign = if self.digits < 0 { "-" } else { "" };
        Label { plain: format!("{sign}{plain}").replace('-', "−"), tex: format!("{sign}{tex}"), is_typed: false }
    }

    fn positional(self) -> Label {
        let digits = self.digits.unsigned_abs();
        let places = self.exponent.unsigned_abs() as usize;
        let text = if self.exponent >= 0 {
            format!("{digits}{}", "0".repeat(places))
        } else {
            let mut padded = format!("{digits:0>0$}", places + 1);
            padded.insert(padded.len() - places, '.');
            padded
        };
        self.signed(&text, &text)
    }

    pub fn scientific(self) -> Label {
        let places = self.digits.unsigned_abs().checked_ilog10().unwrap_or(0) as i32;
        let factor = Self::new(self.digits.saturating_abs(), -places).positional().plain;
        let power = self.exponent + places;
        match factor.as_str() {
            "0" => self.positional(),
            "1" => self.signed(&format!("10^{power}"), &format!("10^{{{power}}}")),
            _ => self.signed(&format!("{factor}·10^{power}"), &format!("{factor}{{\\cdot}}10^{{{power}}}")),
        }
    }
}

/// Ticks in one notation: positional, unless that is long and the other is shorter.
pub fn labelled(numbers: &[Decimal]) -> Vec<(f64, Label)> {
    let written = |write: fn(Decimal) -> Label| numbers.iter().map(|&n| (n.value(), write(n))).collect::<Vec<_>>();
    let longest = |ticks: &[(f64, Label)]| ticks.iter().map(|(_, label)| label.plain.chars().count()).max();
    let positional = written(Decimal::positional);
    let scientific = written(Decimal::scientific);
    if longest(&positional) <= longest(&scientific).max(Some(6)) { positional } else { scientific }
}
