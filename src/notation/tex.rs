//! Printing in TeX, with commands that LaTeX and GitHub both know.
//!
//! What is printed reads back or is refused, and never reads as something else.

use itertools::Itertools;

use super::names::{GREEK, is_letter, split_index};
use super::symbols::RELU;
use super::{Binder, Level, Set, Shape, Term, relation_signs, side_sign, words};
use crate::kernel::expr::Side;

/// More variables with one region are abridged under an operator, where no line can break. That does not read back.
const MOST_REGIONS: usize = 8;
const OPERATORS: [&str; 15] =
    ["sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "exp", "ln", "min", "max", "log"];

/// A name that starts with a backslash has been spelled already.
pub(super) fn name(name: &str) -> String {
    if name.starts_with('\\') {
        return name.into();
    }
    let word = |word: &str| match GREEK.iter().find(|letter| letter.0 == word) {
        Some(letter) => letter.2.to_string(),
        None if word == "oo" => r"\infty".to_string(),
        None if word.len() == 1 || word.bytes().all(|byte| byte.is_ascii_digit()) => word.to_string(),
        None => format!(r"\mathrm{{{}}}", word.replace('_', r"\_")),
    };
    let bare = name.trim_end_matches('\'');
    let primes = &name[bare.len()..];
    match split_index(bare) {
        (stem, index) if !index.is_empty() && (stem.len() == 1 || GREEK.iter().any(|letter| letter.0 == stem)) => {
            format!("{}_{{{}}}{primes}", word(stem), word(index))
        }
        _ => word(bare) + primes,
    }
}

/// Delimiters grow only around what is tall: `\left` also adds space.
pub(super) fn fenced(open: &str, inside: &str, close: &str) -> String {
    if [r"\frac", r"\sum", r"\prod", r"\int", r"\begin", r"\binom"].iter().any(|tall| inside.contains(tall)) {
        format!(r"\left{open} {inside} \right{close}")
    } else if open.starts_with('\\') {
        format!("{open} {inside} {close}")
    } else {
        format!("{open}{inside}{close}")
    }
}

pub(super) fn list(terms: &[Term]) -> String {
    terms.iter().map(Term::tex).join(", ")
}

fn magnitude(term: &Term) -> String {
    fenced(r"\lvert", &term.tex(), r"\rvert")
}

/// A brace of conditions and values. Of those that hold, the first counts.
fn cases(mut arguments: &[Term]) -> String {
    let mut rows = Vec::new();
    loop {
        arguments = match arguments {
            [condition, value, rest @ ..] => {
                let word = if rows.is_empty() { "if" } else { "else if" };
                rows.push(format!(r"{} & \text{{{word} }} {}", value.tex(), condition.tex()));
                rest
            }
            [last @ Term { shape: Shape::Call(_, further, _), .. }] if last.is_brace() => further,
            [last] => {
                rows.push(format!(r"{} & \text{{otherwise}}", last.tex()));
                &[]
            }
            [] => return format!(r"\begin{{cases}} {} \end{{cases}}", rows.join(r" \\ ")),
        };
    }
}

/// `f^n(x)`. On a function with a name of several letters that is a power, as in sin²(x), so there it has a ring.
fn iterated(function: &Term, count: &Term, start: &Term) -> String {
    let own = function.head().unwrap_or_default();
    let times = if is_letter(own) || own == "hat" {
        count.tex_small()
    } else {
        format!(r"\circ {}", count.tex_at(Level::Atom))
    };
    let head = call(own, &[]);
    format!("{}^{{{times}}}{}", head.trim_end_matches("()"), fenced("(", &start.tex(), ")"))
}

fn call(function: &str, arguments: &[Term]) -> String {
    let head = match (function, arguments) {
        ("abs", [argument]) => return magnitude(argument),
        ("floor", [argument]) => return fenced(r"\lfloor", &argument.tex(), r"\rfloor"),
        ("ceil", [argument]) => return fenced(r"\lceil", &argument.tex(), r"\rceil"),
        ("sqrt", [argument]) => return format!(r"\sqrt{{{}}}", argument.tex()),
        ("odd_root", [argument, degree]) => return format!(r"\sqrt[{{{}}}]{{{}}}", degree.tex(), argument.tex()),
        ("factorial", [argument]) if argument.head() == Some("factorial") => return format!("({})!", argument.tex()),
        ("factorial", [argument]) => return format!("{}!", argument.tex_at(Level::Atom)),
        ("ind", [condition]) => return format!(r"\mathbf{{1}}{}", fenced("[", &condition.tex(), "]")),
        ("diff", [body, variable]) => {
            return format!(r"\frac{{d}}{{d {}}}{}", variable.tex(), fenced("(", &body.tex(), ")"));
        }
        ("binom", [n, k]) => return format!(r"\binom{{{}}}{{{}}}", n.tex(), k.tex()),
        ("cases", [_, _, ..]) | ("if", [_, _, _]) => return cases(arguments),
        ("iterate", [function, count, start]) => return iterated(function, count, start),
        ("construction", [target, options @ ..]) => return words::construction(target, options),
        ("network", [formula]) => return format!(r"\text{{the network }} {}", formula.tex()),
        ("relu", _) => RELU.to_string(),
        ("log2" | "log10", _) => format!(r"\log_{{{}}}", &function[3..]),
        ("asin" | "acos" | "atan", _) => format!(r"\arc{}", &function[1..]),
        _ if OPERATORS.contains(&function) => format!(r"\{function}"),
        _ => name(function),
    };
    head + &fenced("(", &list(arguments), ")")
}

/// Limits above and below say that the integral is oriented. An interval gets them only where its ends
/// cannot cross: one is infinite, or both are numbers, which are refused in the wrong order.
fn limits(set: &Set) -> String {
    let is_infinite = |end: &Term| end.to_string().trim_start_matches('-') == "oo";
    fn is_number(end: &Term) -> bool {
        end.head().is_none_or(|head| ["pi", "e", "sqrt"].contains(&head))
            && !matches!(end.shape, Shape::Index(..))
            && end.parts().into_iter().all(is_number)
    }
    let ends = set.parts();
    let is_ordered = ends.iter().any(|end| is_infinite(end)) || ends.iter().all(|end| is_number(end));
    match set {
        Set::Oriented([from, to]) => format!("_{{{}}}^{{{}}}", from.tex(), to.tex()),
        Set::Interval([(from, _), (to, _)]) if is_ordered => format!("_{{{}}}^{{{}}}", from.tex(), to.tex()),
        _ => format!("_{{{}}}", set.tex()),
    }
}

/// An order of integration in which each region mentions only variables further out, if there is one.
fn innermost_first(binders: &[Binder]) -> Option<Vec<&Binder>> {
    let (mut open, mut sorted) = (binders.iter().collect_vec(), Vec::new());
    while !open.is_empty() {
        let is_needed = |binder: &Binder| {
            let others = open.iter().filter(|other| other.name != binder.name);
            others.flat_map(|other| other.set.parts()).flat_map(Term::names).any(|name| name == binder.name)
        };
        let position = open.iter().rposition(|binder| !is_needed(binder))?;
        sorted.push(open.remove(position));
    }
    Some(sorted)
}

fn big_operator(operator: &str, body: &Term, conditions: &[Term], binders: &[Binder]) -> String {
    if let Some(words) = words::of_function(operator, body, conditions, binders) {
        return words;
    }
    if operator == "l2" {
        let square = Shape::Power(body.clone().into(), Term::from(Shape::Number("2".into())).into()).into();
        return format!(r"\sqrt{{{}}}", big_operator("integral", &square, conditions, binders));
    }
    let body = if matches!(operator, "l1" | "linf") { magnitude(body) } else { body.tex_at(Level::Product) };
    let regions = match binders {
        _ if !conditions.is_empty() => words::restricted(binders, conditions),
        [first, .., last]
            if binders.len() > MOST_REGIONS && binders.iter().map(|binder| binder.set.tex()).all_equal() =>
        {
            format!(r"{}, \dots, {}", name(&first.name), last.tex())
        }
        _ => binders.iter().map(Binder::tex).join(", "),
    };
    let under = |head: &str| format!("{head}_{{{regions}}} {body}");
    match (operator, binders) {
        ("integral" | "l1", _) => match innermost_first(binders).filter(|_| conditions.is_empty()) {
            Some(binders) => binders.into_iter().fold(body.clone(), |inner, binder| {
                format!(r"\int{} {inner} \,\mathrm{{d}}{}", limits(&binder.set), name(&binder.name))
            }),
            None => binders
                .iter()
                .fold(under(r"\int"), |inner, binder| format!(r"{inner} \,\mathrm{{d}}{}", name(&binder.name))),
        },
        ("sum" | "prod", [Binder { name: index, set: Set::Range([first, last]), .. }]) if conditions.is_empty() => {
            format!(r"\{operator}_{{{} = {}}}^{{{}}} {body}", name(index), first.tex(), last.tex())
        }
        ("sum" | "prod" | "sup" | "inf", _) => under(&format!(r"\{operator}")),
        ("limit", _) => under(r"\lim"),
        ("linf", _) => under(r"\sup"),
        _ => under(&name(operator).replace(r"\mathrm", r"\operatorname")),
    }
}

impl Term {
    pub fn tex(&self) -> String {
        let joined = |parts: &[Term], level: Level, word: &str| {
            let is_open = |part: &Term| matches!(&part.shape, Shape::Chain(_, links) if links.last().is_some_and(|last| last.1.is_brace()));
            parts.iter().map(|part| part.tex_at(if is_open(part) { Level::Atom } else { level })).join(word)
        };
        match &self.shape {
            Shape::Number(text) => match text.split_once(['e', 'E']) {
                Some(("1", exponent)) => format!("10^{{{exponent}}}"),
                Some((digits, exponent)) => format!(r"{digits} \cdot 10^{{{exponent}}}"),
                None => text.clone(),
            },
            Shape::Name(text) => name(text),
            Shape::Index(text, index) => format!("{}_{{{}}}", name(text), index.tex()),
            Shape::Text(file) => words::file(file),
            Shape::Member(owner, member, arguments) => {
                let applied = if arguments.is_empty() { String::new() } else { fenced("(", &list(arguments), ")") };
                words::member(&name(owner), member) + &applied
            }
            Shape::Call(function, arguments, binders) => match arguments.as_slice() {
                [body, conditions @ ..] if !binders.is_empty() => big_operator(function, body, conditions, binders),
                _ => call(function, arguments),
            },
            Shape::Negation(term) => format!("-{}", term.tex_at(Level::Product)),
            Shape::Sum(terms) => {
                let signed = |(position, term): (usize, &Term)| match &term.shape {
                    _ if position == 0 && !term.is_brace() => term.tex_at(Level::Sum),
                    _ if position == 0 => term.tex_at(Level::Atom),
                    Shape::Negation(term) => format!(" - {}", term.tex_at(Level::Product)),
                    _ => format!(" + {}", term.tex_at(Level::Negation)),
                };
                terms.iter().enumerate().map(signed).collect()
            }
            Shape::Product(factors) => {
                let mut text = String::new();
                for (position, factor) in factors.iter().enumerate() {
                    let closed = factor.is_big_operator() && position + 1 < factors.len();
                    let next = factor.tex_at(if closed { Level::Atom } else { Level::Product });
                    if position > 0 {
                        // Side by side these would read as one number, a mixed number, or a call.
                        let after_name = factors[position - 1].ends_in_name()
                            && (next.starts_with('(') || next.starts_with(r"\left("));
                        let numeric =
                            next.starts_with(|c: char| c.is_ascii_digit() || c == '.') || next.starts_with(r"\frac");
                        text += if after_name || numeric { r" \cdot " } else { " " };
                    }
                    text += &next;
                }
                text
            }
            Shape::Quotient(top, bottom) => match &top.shape {
                Shape::Negation(top) => format!(r"-\frac{{{}}}{{{}}}", top.tex(), bottom.tex()),
                _ => format!(r"\frac{{{}}}{{{}}}", top.tex(), bottom.tex()),
            },
            Shape::Power(base, exponent) => format!("{}^{{{}}}", base.tex_at(Level::Atom), exponent.tex_small()),
            Shape::Chain(first, links) => {
                let side = |term: &Term, rest: usize| {
                    term.tex_at(if rest > 0 && term.is_brace() { Level::Atom } else { Level::Sum })
                };
                let link = |((relation, term), rest): (&(_, Term), usize)| {
                    format!(" {} {}", relation_signs(*relation).1, side(term, rest))
                };
                side(first, links.len()) + &links.iter().zip((0..links.len()).rev()).map(link).collect::<String>()
            }
            Shape::And(parts) => joined(parts, Level::And, r" \text{ and } "),
            Shape::Or(parts) => joined(parts, Level::Not, r" \text{ or } "),
            Shape::Not(part) => format!(r"\text{{not }} {}", part.tex_at(Level::Sum)),
        }
    }

    /// For a place that binds at least as tightly as a product does.
    pub fn tex_factor(&self) -> String {
        self.tex_at(Level::Product)
    }

    pub(super) fn tex_at(&self, needed: Level) -> String {
        let level = match &self.shape {
            Shape::Number(text) if text.contains(['e', 'E']) => Level::Product,
            Shape::Quotient(top, _) if matches!(top.shape, Shape::Negation(_)) => Level::Negation,
            _ if self.is_brace() => Level::Sum,
            _ if self.is_big_operator() => Level::Product,
            _ => self.level(),
        };
        if level < needed { fenced("(", &self.tex(), ")") } else { self.tex() }
    }

    /// In an exponent a simple fraction is set on one line.
    fn tex_small(&self) -> String {
        match &self.shape {
            Shape::Quotient(top, bottom) => format!("{}/{}", top.tex_at(Level::Negation), bottom.tex_at(Level::Power)),
            _ => self.tex(),
        }
    }

    /// Whether it is printed as a brace of cases, which nothing closes.
    fn is_brace(&self) -> bool {
        matches!(&self.shape, Shape::Call(name, parts, _) if (name == "if" || name == "cases") && parts.len() > 1)
    }

    /// Whether the term ends in an operator that would swallow a following factor.
    fn is_big_operator(&self) -> bool {
        match &self.shape {
            Shape::Call(name, _, binders) => {
                name == "diff" || !binders.is_empty() && !["lipschitz", "pieces"].contains(&name.as_str())
            }
            Shape::Product(factors) => factors.last().is_some_and(Self::is_big_operator),
            _ => false,
        }
    }

    fn ends_in_name(&self) -> bool {
        match &self.shape {
            Shape::Name(_) | Shape::Index(..) | Shape::Member(..) | Shape::Power(..) => true,
            Shape::Product(factors) => factors.last().is_some_and(Self::ends_in_name),
            _ => false,
        }
    }
}

impl Binder {
    pub fn tex(&self) -> String {
        format!(
            "{} {} {}",
            name(&self.name),
            if matches!(self.set, Set::Towards(..)) { r"\to" } else { r"\in" },
            self.set.tex()
        )
    }
}

impl Set {
    pub fn tex(&self) -> String {
        match self {
            Self::Towards(place, Side::Both) => place.tex(),
            Self::Towards(place, side) => format!("{}^{{{}}}", place.tex_at(Level::Atom), side_sign(*side)),
            Self::Reals => r"\mathbb{R}".to_string(),
            Self::Integers => r"\mathbb{Z}".to_string(),
            Self::Interval([(lower, open_below), (upper, open_above)]) => {
                let ends = format!("{}, {}", lower.tex(), upper.tex());
                fenced(if *open_below { "(" } else { "[" }, &ends, if *open_above { ")" } else { "]" })
            }
            Self::Oriented([from, to]) => format!(r"{} \text{{ to }} {}", from.tex(), to.tex()),
            Self::Range([first, last]) if last.to_string() == "oo" => format!(r"\mathbb{{Z}}_{{\ge {}}}", first.tex()),
            Self::Range([first, last]) => format!(r"\lbrace {}, \dots, {} \rbrace", first.tex(), last.tex()),
            Self::Power(side, dimension) => format!("{}^{{{}}}", side.tex(), dimension.tex()),
            Self::Listed(members) => fenced(r"\lbrace", &list(members), r"\rbrace"),
        }
    }
}
