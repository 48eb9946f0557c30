//! The reasons for steps that compare real numbers.

use itertools::Itertools;
use serde_json::{Value as Data, json};

use crate::decimal::order_of_magnitude;
use crate::kernel::expr::{Binding, Expr, Feature, Function, Node, Range, Symbol};
use crate::kernel::limit::End;
use crate::kernel::number::{Direction, Enclosure, Rational, Signs, ratio};
use crate::kernel::polynomial::Form;
use crate::kernel::proof::{Context, Increasing, MeanValue, Proof, Rule, Subdivision, Tangent, tail_of};
use crate::notation::{Names, Shape};
use crate::report::document::numbers::Style;
use crate::report::document::outline::{Line, is_excluded};
use crate::solver::quantity::Value;
use crate::solver::region::as_bindings;
use crate::solver::{opened, without_kinks};

use super::{FEW_DIGITS, LONGEST_GROUND, LONGEST_UNFOLDED, Reason};

/// An expression as short as `exp(ln(cosh(x)))` needs little working out.
const LONGEST_AT_A_GLANCE: u32 = 4;
/// A part whose ends have longer denominators is not written out.
const MOST_BITS: u32 = 24;

/// The `p` of an expression that is written as `p²`, factor by factor or as a whole.
fn unsquared(square: &Expr) -> Option<Expr> {
    match square.node() {
        Node::Power(base, exponent) if exponent.is(2) => Some(base.clone()),
        Node::Product(factors) => factors.iter().map(unsquared).collect::<Option<Vec<_>>>().map(Expr::product),
        _ => None,
    }
}

/// That a product is 0 while none of its factors is, comes as its square minus that of the equation which it factors.
fn zero_product(context: &Context, zero: &Expr) -> Option<Expr> {
    let is_factored = |product: &Expr, fact: &Expr| {
        let Node::Compare(Signs::ZERO, left, right) = fact.node() else { return false };
        let is_multiple =
            |known: &Context| known.form(&(product / &(left - right))).is_ok_and(|ratio| ratio.rational().is_some());
        is_multiple(&Context::default()) || is_multiple(context)
    };
    let Node::Sum(terms) = zero.node() else { return None };
    let mut products = terms.iter().filter_map(unsquared).filter(|product| matches!(product.node(), Node::Product(_)));
    let is_equation = |term: &Expr| unsquared(&-term).is_some_and(|own| context.signs_of(&own) == Signs::ZERO);
    let is_zero =
        |product: &Expr| terms.iter().any(is_equation) || context.facts().iter().any(|fact| is_factored(product, fact));
    products.find(|product| terms.len() == 2 && is_zero(product))
}

/// The signs that a statement gives an expression, if that is the difference of its sides.
fn stated_signs(context: &Context, statement: &Expr, expr: &Expr) -> Option<Signs> {
    let Node::Compare(relation, a, b) = statement.node() else { return None };
    let sides = [(a - b, *relation), (b - a, -*relation)];
    sides.into_iter().find(|(difference, _)| context.are_equal(difference, expr)).map(|(_, signs)| signs)
}

/// The signs of an expression. Where the hypotheses contradict each other and leave it none, they are those that one of
/// them states, or else those of its parts.
fn signs_despite_conflict(context: &Context, expr: &Expr) -> Signs {
    let signs = context.signs_of(expr);
    let of = |part: &Expr| signs_despite_conflict(context, part);
    match expr.node() {
        _ if signs != Signs::NONE => signs,
        Node::Product(_) if context.signs_by_parts(expr).within(Signs::NONNEGATIVE) => context.signs_by_parts(expr),
        _ if let Some(signs) = context.facts().iter().find_map(|fact| stated_signs(context, fact, expr)) => signs,
        Node::Sum(terms) => terms.iter().fold(Signs::ZERO, |sum, term| sum.plus(of(term))),
        _ => signs,
    }
}

/// What is left of a term without its number, its square and its absolute value, and gives it its range.
fn ranging_part(term: &Expr) -> Option<&Expr> {
    match term.node() {
        Node::Number(_) => None,
        Node::Apply(Function::Abs, inner) => Some(inner),
        Node::Power(base, exponent) if exponent.is(2) => Some(base),
        Node::Product(factors) => {
            factors.iter().filter(|factor| factor.number().is_none()).exactly_one().map_or(Some(term), ranging_part)
        }
        _ => Some(term),
    }
}

impl Reason<'_> {
    /// That an expression has a sign. A sum gets its factors, if they show that and its terms do not.
    pub(super) fn sign_by_factors(&self, expr: &Expr, signs: Signs) -> String {
        let shows = |own: &Expr| self.context.signs_by_parts(own).within(signs);
        let has_factors = |form: &Form| form.factors().powers.values().map(|power| power.abs()).sum::<i64>() > 1;
        let is_stated = || self.context.facts().iter().any(|fact| stated_signs(&self.context, fact, expr).is_some());
        let is_open = matches!(expr.node(), Node::Sum(_)) && !shows(expr) && !is_stated();
        let form = if is_open { self.context.form(expr).ok().filter(has_factors) } else { None };
        match form.map(|form| form.factored()).filter(|own| own.size() <= LONGEST_UNFOLDED && shows(own)) {
            Some(factored) => format!("{} = {}", self.expr(expr), self.compared(&factored, signs, &0.into())),
            None => self.compared(expr, signs, &0.into()),
        }
    }

    /// Where a part of a sum lies, to so many digits that rounding does not hide the sum's sign.
    fn range_within_margin(&self, part: &Expr, sum: &Expr) -> String {
        let (mut range, margin) = (self.context.enclose(part), self.context.enclose(sum).abs().lower);
        if self.context.signs_of(part).within(Signs::NONNEGATIVE) {
            range = range.meet(&range.abs());
        }
        let ends = [&range.lower, &range.upper].into_iter().filter_map(|end| end.finite());
        let size = ends.map(|end| end.clone().abs()).max().unwrap_or_default().into();
        let [size, margin] =
            [&size, &margin].map(|end| end.finite().filter(|end| !end.is_zero()).map(order_of_magnitude));
        let needed = size.zip(margin).map_or(0, |(size, margin)| (size - margin + 2).max(0) as u32);
        self.lying_in(part, &range, needed.max(FEW_DIGITS))
    }

    /// The range of a function's argument, if that narrows the function's own and is not just a variable's.
    fn range_of_argument(&self, part: &Expr) -> Option<String> {
        let Node::Apply(function, u) = part.node() else { return None };
        let whole = Context::default().enclose(&Expr::from(&Symbol::new("t")).apply(*function));
        let is_news = !u.is_constant() && u.symbol().is_none() && self.context.enclose(part) != whole;
        let range = Some(self.context.enclose(u)).filter(|range| is_news && *range != Enclosure::ENTIRE)?;
        Some(self.lying_in(u, &range, 2 * FEW_DIGITS))
    }

    fn lying_in(&self, part: &Expr, range: &Enclosure, digits: u32) -> String {
        let style = Style { digits, ..self.style };
        let (lower, upper) = (style.end(&range.lower, Direction::Down), style.end(&range.upper, Direction::Up));
        let (part, is_in) = (self.expr(part), if self.style.tex { r"\in" } else { "in" });
        match (range.lower.finite(), range.upper.finite()) {
            (_, None) => format!("{part} {} {lower}", style.relation(Signs::NONNEGATIVE)),
            (None, _) => format!("{part} {} {upper}", style.relation(Signs::NONPOSITIVE)),
            _ => format!("{part} {is_in} [{lower}, {upper}]"),
        }
    }

    fn gives_sign(&self, lemma: &Proof, expr: &Expr) -> bool {
        stated_signs(&self.context, &lemma.claim.statement, expr).is_some()
    }

    /// The number of an earlier line that gives an expression its sign, and is no premise of this step.
    pub(super) fn line_with(&self, expr: &Expr) -> Option<usize> {
        let gives = |line: &Line<'_>| {
            let lemma = line.step.as_ref().map(|step| step.proof).filter(|proof| self.step.follows(proof));
            lemma.is_some_and(|lemma| self.gives_sign(lemma, expr))
        };
        self.earlier.iter().rposition(gives).filter(|line| !self.line.from().contains(line)).map(|line| line + 1)
    }

    /// The two neighbouring zeros of a sine or a cosine between which its angle lies.
    fn half_turn(&self, wave: Function, angle: &Expr) -> Option<String> {
        let offset = if wave == Function::Cos { ratio(1, 2) } else { Rational::new() };
        let turns = (self.context.enclose(&(angle / &Expr::pi())).middle()? - &offset).floor() + offset;
        let [lower, upper] = [turns.clone(), turns + 1u8].map(|turns| &Expr::from(turns) * &Expr::pi());
        let order = |a: &Expr, b: &Expr| self.context.compare(a, b).filter(|signs| signs.within(Signs::NONPOSITIVE));
        let links = vec![(order(&lower, angle)?, self.names.term(angle)), (order(angle, &upper)?, upper.term())];
        Some(self.style.term(&Shape::Chain(lower.term().into(), links).into()))
    }

    /// That a part of a hypothesis has a value, if an expression has its sign only by that.
    fn domain_with(&self, expr: &Expr, signs: Signs) -> Option<String> {
        let (partial, total): (Vec<_>, Vec<_>) = self.step.hypotheses().partition(|own| own.has(Feature::Partial));
        let gives = |condition: &Expr| Context::default().assuming(condition).signs_of(expr).within(signs);
        let source = partial
            .iter()
            .flat_map(Expr::parts)
            .find(|part| part.uses_any(expr.symbols()) && gives(&part.guard().0))?;
        let reals = if self.style.tex { r"\in \mathbb{R}" } else { "in R" };
        (!gives(&Expr::all(total))).then(|| format!("{} {reals}", self.expr(&source)))
    }

    /// The parts from whose signs that of an expression is read.
    fn signed_parts(&self, expr: &Expr, found: &mut Vec<Data>) {
        let signs = signs_despite_conflict(&self.context, expr);
        let is_even =
            |exponent: &Expr| exponent.number().is_some_and(|power| power.is_integer() && power.numer().is_even());
        match expr.node() {
            Node::Number(_) | Node::Pi => {}
            Node::Power(_, exponent) if is_even(exponent) && signs != Signs::POSITIVE => {
                found.push(json!({ "square": true }))
            }
            Node::Power(base, exponent) if is_even(exponent) => {
                found.push(json!({ "sign": self.compared(base, self.context.signs_of(base), &0.into()) }))
            }
            Node::Product(factors) if !factors.iter().any(|own| own.has(Feature::Partial)) && let Some(zero) = factors.iter().find(|own| self.context.signs_of(own) == Signs::ZERO) => {
                self.signed_parts(zero, found)
            }
            Node::Sum(parts) | Node::Product(parts) if self.context.signs_by_parts(expr).within(signs) && signs != Signs::ANY =>
            {
                parts.iter().for_each(|part| self.signed_parts(part, found));
            }
            Node::Power(base, exponent) if exponent.number().is_some_and(Rational::is_integer) => {
                self.signed_parts(base, found)
            }
            _ if signs == Signs::ANY => {}
            Node::Apply(Function::Ln, u) if !u.is_constant() && self.context.holds(&u.compare(signs, &1.into())) => {
                found.push(json!({ "sign": self.compared(expr, signs, &0.into()), "since": self.compared(u, signs, &1.into()) }))
            }
            Node::Apply(Function::Floor | Function::Ceil | Function::Asin | Function::Atan | Function::Erf, u)
                if signs.meets(Signs::ZERO) && !u.is_constant() && self.context.holds(&u.has_sign(signs)) =>
            {
                found.push(json!({ "sign": self.compared(expr, signs, &0.into()), "since": self.compared(u, signs, &0.into()) }))
            }
            Node::Apply(wave @ (Function::Sin | Function::Cos), angle) if let Some(since) = self.half_turn(*wave, angle) => {
                found.push(json!({ "sign": self.compared(expr, signs, &0.into()), "since": since }))
            }
            // A sum that no hypothesis speaks of has its sign from the ranges of its terms.
            Node::Sum(terms)
                if self.context.enclose(expr).signs().within(signs)
                    && (expr.is_constant()
                        || [Feature::Curve, Feature::Jump, Feature::Switch].iter().any(|kind| expr.has(*kind))) =>
            {
                for part in terms.iter().filter_map(ranging_part) {
                    found.push(json!({ "sign": self.range_within_margin(part, expr), "since": self.range_of_argument(part) }));
                }
            }
            _ => {
                let line = self.line_with(expr);
                let is_cited = line.is_some() || self.step.proof.premises.iter().any(|own| self.gives_sign(own, expr));
                let sign =
                    if is_cited { self.compared(expr, signs, &0.into()) } else { self.sign_by_factors(expr, signs) };
                let since = if is_cited { None } else { self.domain_with(expr, signs) };
                found.push(json!({ "sign": sign, "line": line, "since": since }))
            }
        }
    }

    pub(super) fn sign(&self, links: &[Expr]) -> Option<Data> {
        let (relation, left, right) = self.sides()?;
        let (excess, relation) =
            if relation.within(Signs::NONPOSITIVE) { (right - left, -relation) } else { (left - right, relation) };
        let (start, mut chain) = self.equalities(&excess, links, None);
        if let Some((last, shown)) =
            chain.last_mut().zip(links.last()).filter(|(_, shown)| shown.size() <= LONGEST_UNFOLDED)
        {
            last["to"] = self.style.term(&Names::default().with_decimals().grouped(shown)).into();
        }
        let (squares, signs) = self.signs_of_parts(links.last().unwrap_or(&excess), relation);
        Some(json!({
            "start": start,
            "chain": &chain,
            "relation": self.style.relation(relation),
            "bare": left.is(0) || right.is(0),
        "is_stated": chain.is_empty() && matches!(&signs[..], [only] if only["sign"] == self.condition(&self.step.proof.claim.statement) && only["line"].is_null()),
            "squares": squares,
            "signs": signs,
        }))
    }

    /// Whether an expression's sign rests on that of a square, and the signs of its other parts.
    fn signs_of_parts(&self, expr: &Expr, wanted: Signs) -> (bool, Vec<Data>) {
        let mut parts = Vec::new();
        match expr.node() {
            // More may be known of the whole than is wanted here, and that needs no reason.
            Node::Sum(own) | Node::Product(own) if self.context.signs_by_parts(expr).within(wanted) => {
                own.iter().for_each(|part| self.signed_parts(part, &mut parts))
            }
            _ => self.signed_parts(expr, &mut parts),
        }
        // A statement is no reason for itself.
        if let (Some(Node::Apply(..)), [only]) = (ranging_part(expr).map(Expr::node), parts.as_mut_slice())
            && only["since"].is_string()
        {
            *only = json!({ "sign": only["since"] });
        }
        let (squares, signs): (Vec<_>, Vec<_>) =
            parts.into_iter().unique_by(|part| part["sign"].to_string()).partition(|part| part["square"] == true);
        (!squares.is_empty(), signs)
    }

    /// An expression that is 0 by algebra, and the signs of its parts by which it is not.
    pub(super) fn contradiction(&self, context: &Context, zero: &Expr) -> Data {
        if let Some(product) = zero_product(context, zero) {
            return json!({ "product": self.compared(&product, Signs::ZERO, &0.into()) });
        }
        let (squares, signs) = Reason { context: context.clone(), ..*self }.signs_of_parts(zero, Signs::NONZERO);
        let terms = if let Node::Sum(terms) = zero.node() { terms.as_slice() } else { std::slice::from_ref(zero) };
        let by_terms = terms.iter().fold(Signs::ZERO, |sum, term| sum.plus(signs_despite_conflict(context, term)));
        let relation = Some(by_terms).filter(|signs| [Signs::POSITIVE, Signs::NEGATIVE].contains(signs));
        json!({
            "zero": self.style.term(&self.names.grouped(zero)),
            "assumed": !context.are_equal(zero, &0.into()),
            "relation": self.style.relation(relation.unwrap_or(Signs::NONZERO)),
            "squares": squares,
            "signs": signs,
        })
    }

    /// The values of two constants, to so many digits that they are told apart.
    pub(super) fn arithmetic(&self, comparison: &Expr) -> Option<Data> {
        let Node::Compare(_, left, right) = comparison.node() else { return None };
        let values =
            |digits: u32| [left, right].map(|side| self.context.is_real(side).then(|| Value::of(side, digits)));
        let are_apart = |[a, b]: &[Option<Value>; 2]| {
            a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| !(&a.enclosure - &b.enclosure).signs().meets(Signs::ZERO))
        };
        let [Some(a), Some(b)] = [8, 30, 110].into_iter().map(values).find(are_apart)? else { return None };
        let style = Style { digits: 4, ..self.style }.telling_apart(&a, &b);
        let told = |(side, value): (&Expr, &Value)| {
            side.number().is_none().then(|| {
                let is =
                    value.enclosure.exact().map_or_else(|| Value::from(value.enclosure.clone()), |_| value.clone());
                let formula = (side.size() <= LONGEST_GROUND).then(|| self.unfolded(side));
                let spellings = [self.expr(side)].into_iter().chain(formula).dedup().join(" = ");
                format!("{spellings} {}", style.value(&is).is)
            })
        };
        let values = [(left, &a), (right, &b)].into_iter().filter_map(told).collect_vec();
        // Pocket calculators have no key for it.
        let has_erf = |line: &Line<'_>| {
            let mut parts = line.step.iter().flat_map(|step| step.proof.claim.statement.parts());
            line.rule() == self.line.rule() && parts.any(|part| matches!(part.node(), Node::Apply(Function::Erf, _)))
        };
        Some(json!({ "values": values, "erf": has_erf(self.line) && !self.earlier.iter().any(has_erf) }))
    }

    pub(super) fn cases(&self, conditions: &[Expr]) -> Data {
        let case = |condition: &Expr| {
            let premise = self.step.proof.premises.iter().find(|premise| premise.claim.given == *condition);
            let absurdity = premise.and_then(|premise| match &premise.rule {
                Rule::Contradiction(zero) if is_excluded(premise) => {
                    Some(self.contradiction(&self.context.assuming(condition), zero))
                }
                _ => None,
            });
            let conflicts = |premise: &&Proof| {
                let shown = &premise.claim.statement;
                *shown != self.step.proof.claim.statement && self.context.assuming(&condition.and(shown)).is_absurd()
            };
            json!({
                "when": self.condition(condition),
                "conflicts": premise.filter(conflicts).is_some(),
                "line": self.line_of(|claim| claim.given == *condition),
                "is_claim": *condition == self.step.proof.claim.statement,
                "excluded": premise.is_none_or(is_excluded),
                "absurdity": absurdity,
            })
        };
        json!({ "cases": conditions.iter().map(case).collect_vec() })
    }

    pub(super) fn increasing(&self, Increasing { function, arguments, values }: &Increasing) -> Option<Data> {
        let (relation, left, right) = self.sides()?;
        let is_of_values = self.context.are_equal(&(left - right), &(&values[0] - &values[1]));
        let t = function.node().children().first()?.symbol()?;
        let image = |(argument, value): (&Expr, &Expr)| {
            let applied = function.with(t, argument);
            let (start, chain) = self.equalities(&applied, &opened(&self.context, &applied), Some(value));
            (!applied.parts().contains(value) && applied.size() >= LONGEST_AT_A_GLANCE)
                .then(|| json!({ "start": start, "chain": chain }))
        };
        let images = arguments.iter().zip(values).filter_map(image).collect_vec();
        let (this, other) = if is_of_values { (values, arguments) } else { (arguments, values) };
        let is_rearranged = this != &[left.clone(), right.clone()];
        let is_odd = |power: &Expr| power.number().is_some_and(|power| power.is_integer() && power.numer().is_odd());
        Some(json!({
            "function": self.expr(function),
            "half_line": matches!(function.node(), Node::Power(base, power) if base.uses(t) && !is_odd(power)),
            "rearranged": is_rearranged.then(|| self.compared(&this[0], relation, &this[1])),
            "other": self.compared(&other[0], relation, &other[1]),
            "images": images,
        "is_same": self.expr(&other[0]) == self.expr(&other[1]),
        }))
    }

    /// How a function moves on one side of the point that it is compared with.
    fn trend(&self, slope: &Expr, over: &[Binding], is_strict: bool) -> Data {
        let premises = self.step.proof.premises.iter().filter(|premise| premise.claim.over == over);
        let known = premises
            .fold(self.context.within(over, &true.into()), |known, premise| known.assuming(&premise.claim.statement));
        let signs = known.compare(slope, &0.into()).unwrap_or(Signs::ANY);
        let trend = match signs {
            Signs::ZERO => "level",
            Signs::POSITIVE | Signs::NONNEGATIVE => "rises",
            _ => "falls",
        };
        // A weak conclusion cites a weak premise, which does not show that the function moves at all.
        let is_strict = is_strict && !signs.meets(Signs::ZERO);
        json!({
            "on": self.regions(over),
            "trend": trend,
            "strict": is_strict,
            "line": self.line_of(|claim| claim.over == over),
        })
    }

    pub(super) fn mean_value(&self, data: &MeanValue) -> Data {
        let MeanValue { x, function, slope, anchor, .. } = data;
        let (variable, start) = (Expr::from(x), data.start(&self.context).unwrap_or_else(|| function.with(x, anchor)));
        let is_limit = anchor.has(Feature::Infinity) || start != function.with(x, anchor);
        let value = self.context.form(&start).map_or(start.clone(), |form| form.reduced().pretty());
        let relation = self.sides().map_or(Signs::ZERO, |(relation, ..)| relation);
        let is_reversed = relation.within(Signs::NONPOSITIVE);
        let relation = if is_reversed { -relation } else { relation };
        let offset = self.context.compare(&variable, anchor).unwrap_or(Signs::ANY);
        let stretches = data.stretches().into_iter().filter(|(side, _)| offset.meets(*side));
        let is_strict = !relation.meets(Signs::ZERO);
        let sides = stretches.map(|(_, stretch)| self.trend(slope, &[Binding::new(x, stretch)], is_strict));
        let phi = self.applied("phi", 0, &variable);
        // Where much cancels, the derivative is first shown term by term.
        let terms = Expr::sum(function.terms().iter().map(|term| self.plain(&term.derivative(x))));
        let has_cancelled = (2 * slope.size() + LONGEST_AT_A_GLANCE..=LONGEST_UNFOLDED).contains(&terms.size());
        let working = has_cancelled.then(|| self.unfolded(&terms));
        let derivative =
            [self.applied("phi", 1, &variable)].into_iter().chain(working).chain([self.unfolded(slope)]).join(" = ");
        let start = if is_limit {
            self.tending(&phi, &value)
        } else {
            format!("{} = {}", self.applied("phi", 0, anchor), self.unfolded(&value))
        };
        let is_opened = self.sides().is_some_and(|(_, left, right)| (left - right).has(Feature::Switch))
            && !function.has(Feature::Switch);
        // A lemma may only give the variable its range.
        let opens = |lemma: &Expr| {
            let alone = Context::default().assuming(lemma);
            let is_bound = lemma.node().children().iter().any(|side| [&variable, &-&variable].contains(side));
            !is_bound || self.sides().is_some_and(|(_, a, b)| without_kinks(&alone, &(a - b)) != a - b)
        };
        // The sign of a sum of constants is not plain to see.
        let known = if value.parts().iter().any(|part| matches!(part.node(), Node::Sum(_))) {
            self.enclosed(&value)
        } else {
            None
        };
        json!({
            "function": format!("{phi} = {}", self.unfolded(function)),
            "reversed": is_reversed,
            "opened": is_opened,
            "branches": self.sides().filter(|_| is_opened).map(|(_, left, right)| self.curved_branches(&(left - right), function)),
            "opened_by": self.lines_of(|claim| claim.is_unconditional() && claim.statement.uses(x) && opens(&claim.statement)),
            "slope": derivative,
            "known": known,
            "start": start,
            "start_line": self.line_of(|claim| claim.is_unconditional() && !claim.statement.uses(x) && !value.is(0)),
            "towards": is_limit.then(|| self.tending(&self.expr(&variable), anchor)),
            "result": format!("{phi} {} 0", self.style.relation(relation)),
            "sides": sides.collect_vec(),
        })
    }

    pub(super) fn tangent(&self, tangent: &Tangent) -> Option<Data> {
        let (bound, t) = (tangent.bound(&self.context)?, tangent.function.node().children()[0].clone());
        let plain = |expr: &Expr| {
            if expr.has(Feature::Switch) { self.plain(&without_kinks(&self.context, expr)) } else { expr.clone() }
        };
        let statement = &self.step.proof.claim.statement;
        let opened = statement.map(plain);
        Some(json!({
            "function": self.expr(&tangent.function),
            "convex": matches!(bound.node(), Node::Compare(relation, ..) if relation.within(Signs::NONNEGATIVE)),
            "strict": matches!(bound.node(), Node::Compare(relation, ..) if !relation.meets(Signs::ZERO)),
            "touching": self.compared(&t, Signs::ZERO, &plain(&tangent.touching)),
            "argument": self.compared(&t, Signs::ZERO, &plain(&tangent.argument)),
            "bound": (bound != *statement).then(|| self.condition(&bound.map(plain))),
            "statement": (opened != *statement && opened.number().is_none() && bound != *statement).then(|| self.condition(&opened)),
        }))
    }

    pub(super) fn tail(&self, x: &Symbol, end: &End, start: &Expr) -> Option<Data> {
        let (_, left, right) = self.sides()?;
        let distance = match &end.at {
            Some(at) => (&Expr::from(x) - at).abs(),
            None if end.upper => Expr::from(x),
            None => Expr::from(x).abs(),
        };
        let bound = |part: &Expr| {
            let (scale, power) = tail_of(part, x, end, start)?.envelope();
            let power = if end.at.is_some() { -power } else { power };
            let size = (!power.is_zero()).then(|| self.expr(&distance.pow(&power.clone().into())));
            let is_known = scale.lower.finite().or(scale.upper.finite()).is_some();
            let exact = scale.exact().map(|scale| {
                self.expr(
                    &(&Expr::from(scale.clone())
                        * &if power.is_zero() { 1.into() } else { distance.pow(&power.into()) }),
                )
            });
            is_known.then(
                || json!({ "part": self.expr(part), "size": size, "scale": self.interval(&scale), "exact": exact }),
            )
        };
        // Sums, products and powers of bounds are plain arithmetic. The functions, and the sums inside them, are not.
        let difference = left - right;
        let functions = difference.parts().into_iter().filter(|part| part.uses(x));
        let parts = functions.flat_map(|part| match part.node() {
            Node::Apply(_, u) if matches!(u.node(), Node::Sum(_)) => vec![u.clone(), part.clone()],
            Node::Apply(..) => vec![part.clone()],
            _ => Vec::new(),
        });
        let parts = parts.unique().collect_vec();
        let has =
            |wanted: Function| parts.iter().any(|part| matches!(part.node(), Node::Apply(own, _) if *own == wanted));
        let is_expanded = |part: &Expr| {
            let Node::Apply(function, u) = part.node() else { return false };
            let small = u - &i32::from(*function == Function::Ln).into();
            !function.is_switch() && tail_of(&small, x, end, start).is_some_and(|tail| tail.tends_to_zero())
        };
        let has_far = |wanted: Function| {
            parts.iter().any(|part| matches!(part.node(), Node::Apply(own, _) if *own == wanted) && !is_expanded(part))
        };
        Some(json!({
            "has_erf": has_far(Function::Erf),
            "has_arctangent": has_far(Function::Atan),
            "is_expanded": parts.iter().any(is_expanded),
            "parts": parts.iter().filter(|part| **part != difference).filter_map(bound).collect_vec(),
            "has_exponential": has(Function::Exp) || has_far(Function::Erf),
            "has_logarithm": has(Function::Ln),
            "whole": bound(&difference)?,
        }))
    }

    pub(super) fn subdivision(&self, subdivision: &Subdivision) -> Data {
        let closest = subdivision.closest().map(|(sides, gap)| {
            // The gap is known on this very part, so its ends are not rounded.
            let side = |((symbol, _), side): (&(Symbol, _), &Enclosure)| {
                let (lower, upper) = side.ends()?;
                let range = Range::closed(lower.clone().into(), upper.clone().into());
                Some(Binding::new(symbol, range))
                    .filter(|_| [lower, upper].iter().all(|end| end.denom().significant_bits() <= MOST_BITS))
            };
            let part: Option<Vec<Binding>> = subdivision.frame().iter().zip(sides).map(side).collect();
            json!({ "part": part.map(|part| self.regions(&part)), "gap": self.interval(gap) })
        });
        let region = self.regions(&as_bindings(subdivision.frame()));
        let is_endless = subdivision.frame().iter().any(|(_, range)| range.ends().is_none());
        json!({ "box": region, "parts": subdivision.parts(), "closest": closest, "endless": is_endless })
    }
}
