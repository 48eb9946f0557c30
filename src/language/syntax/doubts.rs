//! Spellings that the grammar reads in one way, and that people also write for something else. Each is refused.

use super::lists;
use super::reader::{Read, Reader};
use crate::diagnostic::{Code, Span};
use crate::notation::{Shape, Term};

/// The letters that usually count something.
const COUNTS: [&str; 9] = ["d", "i", "j", "k", "l", "m", "n", "K", "N"];

/// The operand that a `!` after the term would apply to.
fn last_operand(term: &Term) -> &Term {
    let is_row = matches!(term.shape, Shape::Sum(_) | Shape::Product(_) | Shape::Quotient(..) | Shape::Negation(_));
    term.parts().pop().filter(|last| is_row && last.span.end == term.span.end).map_or(term, last_operand)
}

/// The base of a power, or else the term itself.
fn base(term: &Term) -> &Term {
    if let Shape::Power(base, _) = &term.shape { base } else { term }
}

impl Reader<'_> {
    pub(super) fn doubt(&self, is_doubtful: bool, span: Span, message: &str, hint: &str) -> Read<()> {
        if is_doubtful { Err(self.fault(Code::Ambiguous, span, message).hint(hint)) } else { Ok(()) }
    }

    /// `n!=6`
    pub(super) fn check_unequal(&self, left: &Term, sign: Span, right: &Term) -> Read<()> {
        if self.written(sign) != "!=" || left.span.end != sign.start {
            return Ok(());
        }
        let operand = last_operand(left);
        let is_count = operand.names().all(|name| COUNTS.contains(&name)) && !self.written(operand.span).contains('.');
        let are_letters = [left, right].iter().all(|side| matches!(side.shape, Shape::Name(_)));
        let is_zero = right.shape == Shape::Number("0".into());
        self.doubt(
            is_count && !are_letters && !is_zero || right.names().any(|name| name == "factorial"),
            sign,
            "this has two readings: ≠, and a factorial before =",
            "put a space before the `!` or after it",
        )
    }

    /// `\frac{d}{dx}`, `\frac{d y}{d x}` and `\frac{d^2}{dx^2}`
    pub(super) fn check_fraction(&self, top: &Term, bottom: &Term) -> Read<()> {
        let Shape::Product(below) = &bottom.shape else { return Ok(()) };
        let above = if let Shape::Product(factors) = &top.shape { factors } else { std::slice::from_ref(top) };
        let is_differential = below[0].is_name("d") && matches!(base(&below[1]).shape, Shape::Name(_));
        self.doubt(
            is_differential
                && above.iter().any(|factor| base(factor).is_name("d"))
                && !self.written(bottom.span).contains('*'),
            top.span.to(bottom.span),
            "this looks like a derivative, and is not written as one",
            r"write diff(f, x) or \frac{d}{dx}(f), or * for a product with d",
        )
    }

    /// `\mathbf{1}_{\{x > 0\}}(x)`
    pub(super) fn check_indicator(&self, first: &Term, bracket: &Term) -> Read<()> {
        let head = || self.written(first.span).split(['(', '[']).next().unwrap_or_default();
        let is_set = || head().contains("_{") && self.written(bracket.span).contains('(');
        self.doubt(
            matches!(&first.shape, Shape::Call(name, ..) if name == "ind")
                && (matches!(bracket.shape, Shape::Name(_) | Shape::Number(_)) || is_set()),
            first.span.to(bracket.span),
            "this has two readings: the bracket may be a factor, or the point at which the indicator is taken",
            "write * for a product, or put the point into the condition",
        )
    }

    /// `x^+ + y` and `x^- y`
    pub(super) fn check_raised_sign(&self, sign: Span) -> Read<()> {
        let after = self.written_after(sign);
        let stands_alone = after.starts_with(|next: char| next.is_whitespace() || "+-−".contains(next));
        self.doubt(
            stands_alone || self.written(sign) == "+" && !after.starts_with(|next: char| next.is_ascii_digit()),
            sign,
            "this has two readings: the sign may start an exponent, or take the positive or negative part",
            "write relu(x) for the part, or put the exponent in brackets",
        )
    }

    /// `1/2 ÷ 3/4` and `1/2 / 3/4`, where the second of two divisions looks tighter than the first.
    pub(super) fn check_slashes(&self, first: Span, second: Span) -> Read<()> {
        let looseness = |sign: Span| {
            (["÷", r"\div"].contains(&self.written(sign)), self.written_after(sign).starts_with(char::is_whitespace))
        };
        self.doubt(
            looseness(first) > looseness(second),
            first.to(second),
            "this has two readings: the divisor may be the whole fraction, or its top",
            "put brackets around the divisor, or around the first quotient",
        )
    }

    /// `\sin{x}^2`, which TeX shows as sin x².
    pub(super) fn check_raised_argument(&self, argument: Span) -> Read<()> {
        let inside = self.written(argument).strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).map(str::trim);
        self.doubt(
            inside.is_some_and(|inside| lists::inside(inside, &[("(", ")"), (r"\left(", ")")]).is_none()),
            argument,
            "this has two readings: TeX shows no braces, so the power may be that of the argument",
            "write round brackets",
        )
    }

    /// `k2^k`, where the digit would be an index.
    pub(super) fn check_base(&self, base: &Term, exponent: &Term) -> Read<()> {
        let Shape::Name(name) = &base.shape else { return Ok(()) };
        let letter = name.trim_end_matches(|sign: char| sign.is_ascii_digit());
        self.doubt(
            letter != name
                && self.written(base.span) == name
                && !self.is_own(name)
                && self.is_known_number(letter)
                && exponent.names().next().is_some(),
            base.span,
            "this has two readings: the number may be an index, or the base of the power",
            "write * for a product, or _ before an index",
        )
    }

    /// `\pi[3^2 - 2^2]` and `n[n + 1]`, where the bracket would be an index.
    pub(super) fn check_index(&self, stem: &str, index: &Term, span: Span) -> Read<()> {
        let written = self.written(span);
        let is_formula = !matches!(index.shape, Shape::Name(_) | Shape::Number(_));
        self.doubt(
            written.ends_with(']')
                && (["pi", "e", "sigma"].contains(&stem)
                    || self.is_own(stem) && is_formula && !self.vocabulary.points.contains(stem)
                    || written.ends_with(r"\right]")),
            span,
            "this has two readings: the square bracket may be an index, or stand for a round one",
            "write round brackets, or _{…} for an index",
        )
    }
}
