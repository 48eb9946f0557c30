//! From the grammar's parse to statements and terms.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::parse::Rule;
use super::spelling::Spelled;
use super::vocabulary::{Role, Vocabulary, canonical, is_symbol};
use super::{Assertion, Definition, Exhibit, Query, Statement};
use crate::diagnostic::{Code, Diagnostic, Excerpt, Span};
use crate::kernel::expr::Side;
use crate::kernel::number::Signs;
use crate::notation::{Binder, Set, Shape, Term};

/// How deep terms may nest, powers and bare functions included.
const DEEPEST: usize = 1000;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub(super) type Read<T> = Result<T, Diagnostic>;

pub(super) struct Reader<'a> {
    pub excerpt: &'a Excerpt,
    spelled: &'a Spelled,
    pub vocabulary: &'a mut Vocabulary,
    /// The names that the statement at hand binds, anywhere in it.
    pub bound: BTreeSet<String>,
    /// The symbols that it uses without a bracket after them.
    pub bare: BTreeSet<String>,
    /// The name that it defines.
    pub defining: Option<String>,
    pub in_construction: bool,
    /// Which reading to take at each place that has two. Without it, such a place is refused.
    pub choices: Option<Choices>,
    depth: usize,
}

/// Whether to take the second reading, for each place so far, and how many places were met.
#[derive(Default)]
pub(super) struct Choices {
    pub taken: Vec<bool>,
    pub met: usize,
}

/// The parts of a pair that carry meaning, which its keywords do not.
pub(super) fn parts(pair: Pair<'_>) -> Vec<Pair<'_>> {
    pair.into_inner()
        .filter(|part| {
            !matches!(part.as_rule(), Rule::let_ | Rule::for_ | Rule::where_ | Rule::in_ | Rule::and | Rule::or)
        })
        .collect()
}

/// Passes the levels of precedence at which no operator stands.
fn innermost(mut pair: Pair<'_>) -> Pair<'_> {
    while matches!(pair.as_rule(), Rule::expression | Rule::conjunction | Rule::negation | Rule::chain | Rule::sum)
        && let Ok(only) = pair.clone().into_inner().exactly_one()
    {
        pair = only;
    }
    pair
}

/// Unlike a power, a root of odd degree has a value at negative numbers.
fn root(degree: Term, radicand: Term, span: Span) -> Shape {
    if matches!(&degree.shape, Shape::Number(digits) if digits.parse::<u32>().is_ok_and(|degree| degree % 2 == 1)) {
        return Shape::Call("odd_root".into(), vec![radicand, degree], Vec::new());
    }
    let one = Term { shape: Shape::Number("1".into()), span };
    Shape::Power(radicand.into(), Term { shape: Shape::Quotient(one.into(), degree.into()), span }.into())
}

impl<'a> Reader<'a> {
    pub fn new(excerpt: &'a Excerpt, spelled: &'a Spelled, vocabulary: &'a mut Vocabulary) -> Self {
        let (bound, bare) = Default::default();
        Self {
            excerpt,
            spelled,
            vocabulary,
            bound,
            bare,
            defining: None,
            in_construction: false,
            choices: None,
            depth: 0,
        }
    }

    pub fn span(&self, pair: &Pair<'_>) -> Span {
        let Span { start, end } = self.spelled.origin(pair.as_span().start(), pair.as_span().end());
        Span { start: self.excerpt.start + start, end: self.excerpt.start + end }
    }

    pub fn fault(&self, code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message).at(self.excerpt.source.place(span))
    }

    /// The user's own text at a place.
    pub fn written(&self, span: Span) -> &str {
        self.excerpt.text.get(span.start - self.excerpt.start..span.end - self.excerpt.start).unwrap_or_default()
    }

    pub fn written_after(&self, span: Span) -> &str {
        &self.excerpt.text[span.end - self.excerpt.start..]
    }

    pub fn ends_in_bracket(&self, span: Span) -> bool {
        self.excerpt.text[..span.end - self.excerpt.start].ends_with([')', ']', '|', '⌋', '⌉', '）'])
    }

    /// Runs `read` so many levels further down.
    pub fn nested<T>(&mut self, levels: usize, span: Span, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth + levels > DEEPEST {
            return Err(self
                .fault(Code::Limit, span, "this expression is nested too deeply")
                .hint("name the inner parts with `let`"));
        }
        self.depth += levels;
        let result = read(self);
        self.depth -= levels;
        result
    }

    pub fn terms<'p>(&mut self, pairs: impl IntoIterator<Item = Pair<'p>>) -> Read<Vec<Term>> {
        pairs.into_iter().map(|pair| self.term(pair)).collect()
    }

    pub fn two(&mut self, pairs: Vec<Pair<'_>>) -> Read<[Term; 2]> {
        Ok(self.terms(pairs)?.try_into().expect("the grammar gives two parts"))
    }

    pub fn named_set(&self, name: &str, span: Span) -> Read<Set> {
        match name {
            "R" => Ok(Set::Reals),
            "Z" => Ok(Set::Integers),
            _ => Err(self
                .fault(Code::UnknownName, span, format!("`{name}` is not a region"))
                .hint("a region is R, Z, [a, b], {0, 1} or 1..n")),
        }
    }

    pub fn set(&mut self, region: Pair<'_>) -> Read<Set> {
        Ok(match (region.as_rule(), parts(region.clone())) {
            (Rule::interval, mut inside) => {
                let open_above = inside.remove(3).as_str() == ")";
                let open_below = inside.remove(0).as_str() == "(";
                let [lower, upper] = self.two(inside)?;
                Set::Interval([(lower, open_below), (upper, open_above)])
            }
            (Rule::range | Rule::listed_range, ends) => Set::Range(self.two(ends)?),
            (Rule::from_first, first) => Set::Range([self.terms(first)?.remove(0), Term::name("oo")]),
            (Rule::power, mut inside) => {
                let dimension = self.product(inside.split_off(1))?;
                Set::Power(self.set(inside.swap_remove(0))?.into(), dimension)
            }
            (Rule::listed, members) => Set::Listed(self.terms(members)?),
            _ => self.named_set(region.as_str(), self.span(&region))?,
        })
    }

    pub fn binder(&mut self, pair: Pair<'_>) -> Read<Binder> {
        let span = self.span(&pair);
        if pair.as_rule() == Rule::approach {
            let mut inside = parts(pair);
            let side = match inside.get(2).map(|sign| sign.as_str()) {
                Some("+") => Side::Above,
                Some(_) => Side::Below,
                None => Side::Both,
            };
            let set = Set::Towards(self.term(inside.remove(1))?, side);
            return Ok(Binder { name: canonical(inside[0].as_str()), set, span });
        }
        let (name, region) = parts(pair).into_iter().collect_tuple().expect("a binder has a name and a region");
        let set = self.set(region)?;
        Ok(Binder { name: canonical(name.as_str()), set, span })
    }

    /// The arguments and the binders inside a pair of brackets. A `where` counts as an argument.
    pub fn arguments(&mut self, group: Pair<'_>) -> Read<(Vec<Term>, Vec<Binder>)> {
        let (binders, terms): (Vec<_>, Vec<_>) =
            parts(group).into_iter().partition(|part| matches!(part.as_rule(), Rule::binder | Rule::approach));
        Ok((self.terms(terms)?, binders.into_iter().map(|binder| self.binder(binder)).try_collect()?))
    }

    pub fn term(&mut self, pair: Pair<'_>) -> Read<Term> {
        let pair = innermost(pair);
        let span = self.span(&pair);
        let rule = pair.as_rule();
        let text = pair.as_str();
        let call = |name: &str, arguments: Vec<Term>| Shape::Call(name.into(), arguments, Vec::new());
        let mut inside = parts(pair.clone());
        let shape = match rule {
            Rule::given => return self.term(inside.swap_remove(0)),
            Rule::expression => Shape::Or(self.terms(inside)?),
            Rule::conjunction => Shape::And(self.terms(inside)?),
            Rule::sum => Shape::Sum(self.sum(inside)?),
            Rule::product => return self.nested(1, span, |reader| reader.product(inside)),
            Rule::letter => return self.product(vec![pair]),
            Rule::negation => {
                let inner = self.term(inside.pop().expect("`not` has an operand"))?;
                return self.nested(inside.len(), span, |_| {
                    Ok(inside.iter().fold(inner, |inner, _| Term { shape: Shape::Not(inner.into()), span }))
                });
            }
            Rule::chain => {
                let first = self.term(inside.remove(0))?;
                let relation = |sign: &str| {
                    [("<", Signs::NEGATIVE), ("=", Signs::ZERO), (">", Signs::POSITIVE)]
                        .into_iter()
                        .filter(|part| sign.contains(part.0))
                        .map(|part| part.1)
                        .collect()
                };
                let mut links: Vec<(Signs, Term)> = Vec::new();
                for (sign, next) in inside.into_iter().tuples() {
                    let next = self.term(next)?;
                    self.check_unequal(links.last().map_or(&first, |link| &link.1), self.span(&sign), &next)?;
                    links.push((if sign.as_str() == "!=" { Signs::NONZERO } else { relation(sign.as_str()) }, next));
                }

                Shape::Chain(first.into(), links)
            }
            Rule::group => match self.arguments(pair)? {
                (mut terms, binders) if terms.len() == 1 && binders.is_empty() => terms.swap_remove(0).shape,
                _ => {
                    return Err(self
                        .fault(Code::Syntax, span, "these brackets hold a list, and follow no function")
                        .hint("a decimal is written with a point, as in 0.5"));
                }
            },
            Rule::number | Rule::digit => Shape::Number(text.into()),
            Rule::overlong => {
                let message =
                    format!("this has two readings: the limit may be {text}, or {} as TeX reads it", &text[..1]);
                return Err(self.fault(Code::Ambiguous, span, message).hint("put the limit in braces"));
            }
            Rule::text => Shape::Text(text.trim_matches('"').into()),
            Rule::magnitude => call("abs", self.terms(inside)?),
            Rule::positive_part => call("relu", self.terms(inside)?),
            Rule::binomial => call("binom", self.terms(inside)?),
            Rule::cases => {
                // Each condition comes before its value. A last value by itself is for all other points.
                let (mut arguments, count) = (Vec::new(), inside.len());
                for (position, case) in inside.into_iter().enumerate() {
                    let (value, condition) =
                        parts(case).into_iter().collect_tuple().expect("a case has a value and a condition");
                    if condition.as_rule() != Rule::otherwise {
                        arguments.push(self.term(condition)?);
                    } else if position + 1 < count {
                        return Err(self
                            .fault(Code::Syntax, self.span(&condition), "`otherwise` is not the last case")
                            .hint("move it to the end"));
                    }
                    arguments.push(self.term(value)?);
                }
                call("cases", arguments)
            }
            Rule::floor => call("floor", self.terms(inside)?),
            Rule::ceiling => call("ceil", self.terms(inside)?),
            Rule::fraction => {
                let [top, bottom] = self.two(inside)?;
                self.check_fraction(&top, &bottom)?;
                Shape::Quotient(top.into(), bottom.into())
            }
            Rule::radical if inside.len() == 1 => call("sqrt", self.terms(inside)?),
            Rule::radical => {
                let [degree, radicand] = self.two(inside)?;
                root(degree, radicand, span)
            }
            _ => self.operator(rule, inside, span)?,
        };
        Ok(Term { shape, span })
    }

    /// Notes which names the statement binds, and which it uses as numbers.
    pub fn survey(&mut self, statement: &Pair<'_>) {
        (self.bound, self.bare, self.defining, self.in_construction) = Default::default();
        for pair in statement.clone().into_inner().flatten() {
            let words = || {
                let words = pair.clone().into_inner().filter(|part| part.as_rule() == Rule::word);
                words.map(|word| canonical(word.as_str()))
            };
            if pair.as_rule() == Rule::binder && pair.clone().into_inner().any(|part| part.as_rule() == Rule::power) {
                self.vocabulary.points.extend(words().next());
            }
            match pair.as_rule() {
                Rule::parameters => self.bound.extend(words()),
                Rule::binder | Rule::approach | Rule::derivative | Rule::series | Rule::integral => {
                    self.bound.extend(words().next())
                }
                Rule::product => {
                    let row = pair.into_inner().map(Some).chain([None]).tuple_windows();
                    let bare = row.filter_map(|(word, next)| {
                        word.filter(|word| {
                            word.as_rule() == Rule::word && next.is_none_or(|next| next.as_rule() != Rule::group)
                        })
                    });
                    self.bare.extend(bare.map(|word| canonical(word.as_str())).filter(|name| is_symbol(name)));
                }
                _ => {}
            }
        }
    }

    pub(super) fn definition(&mut self, mut inside: Vec<Pair<'_>>, span: Span) -> Read<Definition> {
        let name = canonical(inside[0].as_str());
        let place = self.span(&inside[0]);
        let fault = |message: String, hint: &str| self.fault(Code::Definition, place, message).hint(hint);
        let parameters = inside
            .get(1)
            .filter(|part| part.as_rule() == Rule::parameters)
            .map(|list| parts(list.clone()))
            .unwrap_or_default();
        let parameters = parameters.iter().map(|word| canonical(word.as_str())).collect_vec();
        if self.vocabulary.defined.contains_key(&name) {
            return Err(fault(
                format!("`{name}` is already defined"),
                "a definition cannot be changed; choose another name",
            ));
        }
        if let Some(twice) = parameters.iter().duplicates().next() {
            return Err(fault(
                format!("`{name}` has two parameters named `{twice}`"),
                "give each parameter its own name",
            ));
        }
        self.defining = Some(name.clone());
        let body = self.term(inside.pop().expect("a definition has a body"))?;
        let is_network = matches!(&body.shape, Shape::Call(function, ..) if function == "network");
        self.vocabulary
            .defined
            .insert(name.clone(), if parameters.is_empty() && !is_network { Role::Number } else { Role::Function });
        self.vocabulary.symbols.extend(self.bare.difference(&self.bound).cloned());
        Ok(Definition { name, parameters, body, source: Arc::clone(&self.excerpt.source), span })
    }

    pub fn statement(&mut self, pair: Pair<'_>) -> Read<Statement> {
        let (span, rule) = (self.span(&pair), pair.as_rule());
        if rule == Rule::theorem {
            return self.theorem(pair).map(|theorem| Statement::Theorem(theorem.into()));
        }
        self.survey(&pair);
        let mut inside = parts(pair);
        if rule == Rule::import {
            return Ok(Statement::Import(inside[1].as_str().trim_matches('"').into(), span));
        }
        if rule == Rule::definition {
            return self.definition(inside, span).map(Statement::Definition);
        }
        if rule == Rule::exhibit {
            let is_plot = inside.remove(0).as_rule() == Rule::plot;
            let binders = inside.extract_if(.., |part| part.as_rule() == Rule::binder).collect_vec();
            let over = binders.into_iter().map(|binder| self.binder(binder)).try_collect()?;
            return Ok(Statement::Exhibit(Exhibit { is_plot, terms: self.terms(inside)?, over, span }));
        }
        let given = inside.pop_if(|last| last.as_rule() == Rule::given);
        let verb = (rule == Rule::assertion).then(|| inside.remove(0).as_rule());
        let term = self.term(inside.remove(0))?;
        let over = inside.into_iter().map(|binder| self.binder(binder)).try_collect()?;
        let given = given.map(|given| self.term(given)).transpose()?;
        Ok(match verb {
            Some(verb) => {
                Statement::Assertion(Assertion { expected: verb == Rule::claim, statement: term, over, given, span })
            }
            None => Statement::Query(Query { term, given, span }),
        })
    }
}
