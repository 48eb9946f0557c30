//! Grouping a row of operands and signs: calls, powers, and products by position.

use itertools::Itertools;

use super::parse::Rule;
use super::reader::{Pair, Read, Reader};
use super::vocabulary::canonical;
use super::words::{Token, Tokens, Usage};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::kernel::expr::Function;
use crate::notation::{Shape, Term};

fn rule(token: Option<&Token<'_>>) -> Option<Rule> {
    token.map(|token| if let Token::Other(pair) = token { pair.as_rule() } else { Rule::word })
}

fn take<'a>(row: &mut Tokens<'a>, wanted: Rule) -> Option<Pair<'a>> {
    match row.pop_front_if(|token| rule(Some(token)) == Some(wanted))? {
        Token::Other(pair) => Some(pair),
        _ => None,
    }
}

fn peek<'r, 'a>(row: &'r Tokens<'a>, wanted: Rule) -> Option<&'r Pair<'a>> {
    match row.front()? {
        Token::Other(pair) if pair.as_rule() == wanted => Some(pair),
        _ => None,
    }
}

/// Whether an operand comes next, with no operator before it.
fn is_adjacent(row: &Tokens<'_>) -> bool {
    rule(row.front())
        .is_some_and(|rule| !matches!(rule, Rule::times | Rule::over | Rule::raise | Rule::sign | Rule::bang))
}

fn pair_up(shape: fn(Box<Term>, Box<Term>) -> Shape, first: Term, second: Term) -> Term {
    Term { span: first.span.to(second.span), shape: shape(first.into(), second.into()) }
}

fn times(first: Term, second: Term) -> Term {
    let span = first.span.to(second.span);
    let mut factors = if let Shape::Product(factors) = first.shape { factors } else { vec![first] };
    factors.push(second);
    Term { shape: Shape::Product(factors), span }
}

fn call(name: &str, argument: Term, span: Span) -> Term {
    Term { span, shape: Shape::Call(name.into(), vec![argument], Vec::new()) }
}

fn is_whole(term: &Term) -> bool {
    matches!(&term.shape, Shape::Number(digits) if digits.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Reader<'_> {
    /// One of two readings, if the reader is to choose. With more of the product to come there may be others.
    fn either(&mut self, span: Span, row: &Tokens<'_>, first: Term, second: Term) -> Read<Term> {
        let choices = match &mut self.choices {
            Some(choices) if row.is_empty() => choices,
            _ => return Err(self.ambiguous(span, &first, &second)),
        };
        choices.met += 1;
        choices.taken.resize(choices.taken.len().max(choices.met), false);
        Ok(Term { span, shape: if choices.taken[choices.met - 1] { second } else { first }.shape })
    }

    fn ambiguous(&self, span: Span, first: &Term, second: &Term) -> Diagnostic {
        let bracketed = |term: &Term| match &term.shape {
            Shape::Product(factors) => factors
                .iter()
                .map(|factor| {
                    if matches!(factor.shape, Shape::Quotient(..) | Shape::Power(..) | Shape::Sum(_)) {
                        format!("({factor})")
                    } else {
                        factor.to_string()
                    }
                })
                .join("*"),
            _ => term.to_string(),
        };
        self.fault(
            Code::Ambiguous,
            span,
            format!("this has two readings: {} and {}", bracketed(first), bracketed(second)),
        )
        .hint("write the one that you mean")
    }

    /// The activation that a term stands for, if it is σ and nothing else has that name.
    fn unit_named(&self, term: &Term) -> Option<&'static str> {
        let is_free = term.is_name("sigma") && !self.is_own("sigma");
        if is_free { self.vocabulary.sigma.map(Function::name) } else { None }
    }

    /// Whether a letter may lie outside a bare argument, as in `sqrt 2x`, `ln 2 x`, `\cos t\, r` and `sin x e^x`.
    fn is_apart(&self, function: &str, argument: Span, letter: &str, place: Span) -> bool {
        let gap = self.written(Span { start: argument.end, end: place.start });
        let is_complete =
            ["ln", "log2", "log10"].contains(&function) || self.written(argument).ends_with(['x', 'y', 'z', 't']);
        function == "sqrt" || letter == "e" || !gap.trim().is_empty() || !gap.is_empty() && is_complete
    }

    /// `sin 2x`: the argument is the numbers and letters up to the next function.
    fn bare_application(&mut self, name: &str, span: Span, row: &mut Tokens<'_>) -> Read<Term> {
        let is_open = matches!(row.front(), Some(Token::Number { .. }))
            || matches!(rule(row.front()), Some(Rule::number | Rule::fraction));
        let mut argument = self.power(row)?;
        while is_open
            && matches!(row.front(), Some(Token::Number { name: letter, span }) if !self.is_apart(name, argument.span, letter, *span))
        {
            argument = self.beside(argument, row)?;
        }
        let span = span.to(argument.span);
        let applied = call(name, argument.clone(), span);
        let is_product = rule(row.front()) == Some(Rule::times) || is_adjacent(row);
        let next = row.iter().find(|token| rule(Some(token)) != Some(Rule::times));
        let join: fn(Term, Term) -> Term = match rule(row.front()) {
            Some(Rule::over) => |top, bottom| pair_up(Shape::Quotient, top, bottom),
            _ if is_product && !matches!(next, Some(Token::Function { .. })) => times,
            _ => return Ok(applied),
        };
        row.pop_front_if(|token| matches!(rule(Some(token)), Some(Rule::over | Rule::times)));
        let next = self.signed(row, Self::power)?;
        self.either(span.to(next.span), row, call(name, join(argument, next.clone()), span), join(applied, next))
    }

    /// A function with what follows it: brackets, or the factors up to the next function or operator.
    fn application(&mut self, name: &str, span: Span, row: &mut Tokens<'_>) -> Read<Term> {
        let exponent = take(row, Rule::raise).map(|_| self.signed(row, Self::operand)).transpose()?;
        let applied = if let Some(group) = take(row, Rule::group) {
            let span = span.to(self.span(&group));
            if rule(row.front()) == Some(Rule::raise) {
                self.check_raised_argument(self.span(&group))?;
            }
            self.in_construction |= name == "construction";
            let (mut arguments, binders) = self.arguments(group)?;
            if let (Some(unit), "iterate") = (arguments.first().and_then(|first| self.unit_named(first)), name) {
                arguments[0].shape = Shape::Name(unit.into());
            }
            Term { shape: Shape::Call(name.into(), arguments, binders), span }
        } else if is_adjacent(row) {
            self.bare_application(name, span, row)?
        } else {
            // A function by itself, as the first argument of `iterate`.
            Term { shape: Shape::Name(name.into()), span }
        };
        match exponent {
            Some(exponent)
                if !is_whole(&exponent)
                    || self.written(exponent.span).contains(['(', '⁽'])
                    || !matches!(applied.shape, Shape::Call(..))
                    || self.vocabulary.defined.contains_key(name)
                    || name == "hat" =>
            {
                let message = format!(
                    "a power of `{name}` may be a power of its value, its inverse, a derivative, or a repeated application"
                );
                Err(self
                    .fault(Code::Ambiguous, applied.span, message)
                    .hint(format!("write {name}(x)^n or iterate({name}, n, x)")))
            }
            Some(exponent) => Ok(Term { span: applied.span, ..pair_up(Shape::Power, applied, exponent) }),
            None => Ok(applied),
        }
    }

    fn operand(&mut self, row: &mut Tokens<'_>) -> Read<Term> {
        let pair = match row.pop_front().expect("the grammar puts an operand here") {
            Token::Function { name, span } => {
                return self.nested(1, span, |reader| reader.application(&name, span, row));
            }
            Token::Number { name, span } => {
                let is_bound = |letter: char| self.bound.contains(&letter.to_string());
                let shape = match name.split_once('_') {
                    _ if self.is_own(&name) => Shape::Name(name),
                    Some((stem, index)) if index.len() == 1 => {
                        Shape::Index(stem.into(), Term { shape: Shape::Name(index.into()), span }.into())
                    }
                    Some((_, index))
                        if index.chars().all(is_bound) || index.len() == 2 && index.starts_with(is_bound) =>
                    {
                        let fault = self.fault(
                            Code::Ambiguous,
                            span,
                            "this subscript may be two indices, a product, or part of the name",
                        );
                        return Err(fault.hint("a symbol has one index; write a formula for it, as in x[3*i + j]"));
                    }
                    _ => Shape::Name(name.clone()),
                };
                return Ok(Term { shape, span });
            }
            Token::Other(pair) => pair,
        };
        let span = self.span(&pair);
        let inside = pair.clone().into_inner().collect_vec();
        match pair.as_rule() {
            Rule::root => {
                let radicand = self.nested(1, span, |reader| reader.operand(row))?;
                let root = call("sqrt", radicand.clone(), span.to(radicand.span));
                let is_number = matches!(radicand.shape, Shape::Number(_));
                self.doubt(
                    rule(row.front()).is_some_and(|next| next == Rule::bang || next == Rule::raise && !is_number),
                    root.span,
                    "this has two readings: the root may end here, or take in the power or factorial after it",
                    "write sqrt(x^2) or sqrt(x)^2",
                )?;
                if is_adjacent(row) && matches!(radicand.shape, Shape::Number(_) | Shape::Name(_)) {
                    let next = self.power(row)?;
                    return self.either(
                        span.to(next.span),
                        row,
                        times(root, next.clone()),
                        call("sqrt", times(radicand, next), span),
                    );
                }
                Ok(root)
            }
            Rule::member => {
                // After a member that is a number, a bracket is a factor.
                let stem = inside[1].as_str().trim_end_matches(|own: char| own.is_ascii_digit() || own == '_');
                let group = if ["f", "g", "h"].contains(&stem) { take(row, Rule::group) } else { None };
                let span = group.iter().fold(span, |span, group| span.to(self.span(group)));
                let arguments = group.map(|group| self.arguments(group)).transpose()?.unwrap_or_default().0;
                Ok(Term {
                    shape: Shape::Member(canonical(inside[0].as_str()), canonical(inside[1].as_str()), arguments),
                    span,
                })
            }
            Rule::indexed => {
                let index = self.term(inside[1].clone())?;
                match self.classify(inside[0].as_str(), self.span(&inside[0]), Usage::Bare)?.as_slice() {
                    [Token::Function { name, .. }] => Ok(call(name, index, span)),
                    _ => {
                        let stem = canonical(inside[0].as_str());
                        self.check_index(&stem, &index, span)?;
                        Ok(Term { shape: Shape::Index(stem, index.into()), span })
                    }
                }
            }
            _ => self.term(pair),
        }
    }

    fn power(&mut self, row: &mut Tokens<'_>) -> Read<Term> {
        let mut base = self.operand(row)?;
        if let Some(bang) = take(row, Rule::bang) {
            base = call("factorial", base.clone(), base.span.to(self.span(&bang)));
        }
        if let Some(bang) = take(row, Rule::bang) {
            return Err(self
                .fault(
                    Code::Ambiguous,
                    base.span.to(self.span(&bang)),
                    "`!!` may be a double factorial, or a factorial taken twice",
                )
                .hint("write (n!)!, or a product"));
        }
        if take(row, Rule::raise).is_none() {
            return Ok(base);
        }
        if let Some(sign) = peek(row, Rule::sign) {
            self.check_raised_sign(self.span(sign))?;
        }
        let after_signs = row.iter().find(|token| rule(Some(token)) != Some(Rule::sign));
        let is_bare = rule(after_signs) != Some(Rule::group);
        let exponent = self.nested(1, base.span, |reader| reader.signed(row, Self::power))?;
        self.check_base(&base, &exponent)?;
        // `x^2y` is a monomial, but `e^2x` and `2^xy` may have more in the exponent.
        let is_exponential = base.is_name("e") || base.mentions().is_empty();
        // After a letter, as in `e^x(x + 1)`, a bracket is a factor.
        let takes_bracket = base.is_name("e") && exponent.mentions().is_empty();
        let goes_on = match row.front() {
            Some(Token::Number { span, .. }) => is_exponential && span.start <= exponent.span.end,
            Some(Token::Other(next)) => takes_bracket && matches!(next.as_rule(), Rule::group | Rule::magnitude),
            _ => false,
        };
        let power = pair_up(Shape::Power, base.clone(), exponent.clone());
        match row.front() {
            _ if is_bare && goes_on => {
                let next = self.power(row)?;
                self.either(
                    base.span.to(next.span),
                    row,
                    times(power, next.clone()),
                    pair_up(Shape::Power, base, times(exponent, next)),
                )
            }
            Some(Token::Other(group))
                if group.as_rule() == Rule::group
                    && let Some(unit) = self.unit_named(&base) =>
            {
                let next = self.power(row)?;
                let applied = pair_up(Shape::Power, call(unit, next.clone(), next.span), exponent);
                self.either(base.span.to(next.span), row, times(power, next), applied)
            }
            _ => Ok(power),
        }
    }

    fn signed(&mut self, row: &mut Tokens<'_>, read: fn(&mut Self, &mut Tokens<'_>) -> Read<Term>) -> Read<Term> {
        let signs = std::iter::from_fn(|| take(row, Rule::sign)).collect_vec();
        let term = read(self, row)?;
        let span = signs.first().map_or(term.span, |first| self.span(first).to(term.span));
        let is_negative = signs.iter().filter(|sign| sign.as_str() == "-").count() % 2 == 1;
        Ok(if is_negative { Term { shape: Shape::Negation(term.into()), span } } else { term })
    }

    /// A product by position.
    fn beside(&mut self, first: Term, row: &mut Tokens<'_>) -> Read<Term> {
        let kind = rule(row.front());
        let mut next = self.power(row)?;
        let last = if let Shape::Product(factors) = &first.shape { &factors[factors.len() - 1] } else { &first };
        let is_bracketed = self.ends_in_bracket(last.span);
        if is_whole(last)
            && !is_bracketed
            && is_whole(&next)
            && kind == Some(Rule::number)
            && take(row, Rule::over).is_some()
        {
            next = pair_up(Shape::Quotient, next, self.signed(row, Self::power)?);
        }
        if kind == Some(Rule::group) {
            self.check_indicator(last, &next)?;
        }
        let span = last.span.to(next.span);
        match &next.shape {
            Shape::Quotient(top, bottom)
                if kind != Some(Rule::group)
                    && !is_bracketed
                    && [last, top, bottom].iter().all(|part| is_whole(part)) =>
            {
                let mixed = Shape::Sum(vec![last.clone(), next.clone()]).into();
                let product = times(last.clone(), next);
                if *last == first {
                    self.either(span, row, mixed, product)
                } else {
                    Err(self.ambiguous(span, &mixed, &product))
                }
            }
            _ if kind == Some(Rule::number) && !is_bracketed
                || matches!(&last.shape, Shape::Number(digits) if digits.ends_with('.')) =>
            {
                Err(self
                    .fault(Code::Syntax, span, "an operator is missing next to this number")
                    .hint("write * for a product, and no spaces inside a number"))
            }
            _ => Ok(times(first, next)),
        }
    }

    fn factors(&mut self, row: &mut Tokens<'_>) -> Read<Term> {
        let mut product = self.power(row)?;
        let mut divisions = 0;
        while !row.is_empty() {
            product = if take(row, Rule::times).is_some() {
                times(product, self.signed(row, Self::power)?)
            } else if let Some(slash) = take(row, Rule::over) {
                divisions += 1;
                let divisor = self.nested(divisions, product.span, |reader| reader.signed(row, Self::power))?;
                if let Some(next) = peek(row, Rule::over) {
                    self.check_slashes(self.span(&slash), self.span(next))?;
                }
                if is_adjacent(row) {
                    let is_number = rule(row.front()) == Some(Rule::number);
                    let next = self.power(row)?;
                    let inner = pair_up(Shape::Quotient, product.clone(), times(divisor.clone(), next.clone()));
                    let outer = times(pair_up(Shape::Quotient, product, divisor), next);
                    // In `1/2 1/4` neither of these is what was meant.
                    return if is_number {
                        Err(self.ambiguous(inner.span, &outer, &inner))
                    } else {
                        self.either(inner.span, row, outer, inner)
                    };
                }
                pair_up(Shape::Quotient, product, divisor)
            } else if is_adjacent(row) {
                self.beside(product, row)?
            } else {
                return Err(self
                    .fault(Code::Syntax, product.span, "an operator follows a function that has no argument")
                    .hint("put the argument in brackets"));
            };
        }
        Ok(product)
    }

    pub(super) fn product(&mut self, pairs: Vec<Pair<'_>>) -> Read<Term> {
        let mut row = self.row(pairs)?;
        self.signed(&mut row, Self::factors)
    }
}
