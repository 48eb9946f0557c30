//! Rules that show a polynomial to be nonnegative by reducing it to simpler ones.
//!
//! Each answers [`Signs::POSITIVE`], [`Signs::NONNEGATIVE`], or [`Signs::ANY`] when it fails.

use itertools::Itertools;

use super::assumptions::Assumptions;
use crate::budget;
use crate::kernel::expr::{Bound, Expr, Function, Node, Range, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Rational, Signs};
use crate::kernel::polynomial::{Form, Poly};

/// How many choices of constraints are tried as coordinates.
const MOST_CHOICES: usize = 24;
const MOST_ABSOLUTES: usize = 8;
const MOST_GENERATORS: usize = 9;
const EFFORT: u64 = 1_500_000;

fn bounded_below(signs: Signs) -> Signs {
    if signs.within(Signs::NONNEGATIVE) { signs | Signs::POSITIVE } else { Signs::ANY }
}

fn put(poly: &Poly, atom: &Expr, value: &Form) -> Option<Form> {
    Form::from(poly.clone()).replace(&|other| (other == atom).then(|| value.clone()))
}

impl Assumptions {
    /// Tries each rule in turn. With `strict`, only a proof that there is no zero is news.
    pub(super) fn lower_bound(&self, poly: &Poly, strict: bool) -> Signs {
        type Rule = fn(&Assumptions, &Poly) -> Signs;
        const RULES: [Rule; 10] = [
            Assumptions::by_absolutes,
            Assumptions::by_identities,
            Assumptions::by_constraints,
            Assumptions::by_facts,
            Assumptions::by_floors,
            Assumptions::by_exponentiating,
            Assumptions::by_squaring,
            Assumptions::by_discriminant,
            Assumptions::by_ends,
            Assumptions::by_generators,
        ];
        let mut best = if strict { Signs::NONNEGATIVE } else { Signs::ANY };
        for rule in RULES {
            best = best & budget::share(2, || budget::at_most(EFFORT >> self.depth.get().min(3), || rule(self, poly)));
            if best == Signs::POSITIVE || best == Signs::NONNEGATIVE && self.depth.get() > 2 {
                return best;
            }
        }
        // Where a rule has met a zero, the search can only confirm it, unless an open end hides it.
        let open = |symbol: &Symbol| self.range_of(symbol).constraints().any(|(_, signs)| !signs.meets(Signs::ZERO));
        let is_open = poly.symbols().iter().any(open);
        let effort = if best == Signs::ANY && self.facts.is_empty() {
            budget::left()
        } else if best == Signs::ANY || is_open {
            EFFORT
        } else {
            EFFORT / 50
        };
        best & budget::at_most(effort, || self.by_subdivision(poly, strict || is_open))
    }

    /// Each `|u|` is `u` or `−u`, so it is enough that every choice gives no negative value.
    fn by_absolutes(&self, poly: &Poly) -> Signs {
        let choices = |atom: Expr| match atom.node() {
            Node::Apply(Function::Abs, u) => Some([Form::read(u), -&Form::read(u)].map(|value| (atom.clone(), value))),
            _ => None,
        };
        let absolutes = poly.atoms().into_iter().filter_map(choices).collect_vec();
        if !(1..=MOST_ABSOLUTES).contains(&absolutes.len()) {
            return Signs::ANY;
        }
        let choose = |choice: Vec<(Expr, Form)>| {
            Form::from(poly.clone())
                .replace(&|atom| choice.iter().find(|entry| entry.0 == *atom).map(|entry| entry.1.clone()))
        };
        let mut forms = absolutes.into_iter().multi_cartesian_product().map(choose).unique();
        let worst = forms.try_fold(Signs::POSITIVE, |worst, form| {
            Some(worst | self.signs(&form?)).filter(|worst| worst.within(Signs::NONNEGATIVE))
        });
        worst.unwrap_or(Signs::ANY)
    }

    fn by_identities(&self, poly: &Poly) -> Signs {
        let reduced = poly.reduced();
        if reduced == poly.clone().into() {
            return Signs::ANY;
        }
        // The sum of waves is tried as it stands: reducing it again would go round in circles.
        let primitive = reduced.polynomial().map(|poly| poly.primitive());
        let by_range =
            primitive.map_or(Signs::ANY, |(content, poly)| self.range(&poly.into()).signs() * content.cmp0().into());
        bounded_below(by_range) & bounded_below(self.signs(&reduced))
    }

    /// Takes some constraints as coordinates. In them every term may have the same sign.
    fn by_constraints(&self, poly: &Poly) -> Signs {
        let symbols = poly.symbols();
        let constraints = self
            .conditions()
            .filter(|(form, _)| form.symbols().iter().any(|symbol| symbols.contains(symbol)))
            .collect_vec();
        let choices =
            (1..=symbols.len().min(constraints.len())).rev().flat_map(|count| constraints.iter().combinations(count));
        let attempt = |choice: Vec<&(Form, Signs)>| {
            let mut forms =
                choice.iter().map(|constraint| constraint.0.clone()).chain([poly.clone().into()]).collect_vec();
            let slacks = (0..choice.len() as u32)
                .map(|index| Expr::from(&self.unused(Symbol::indexed("slack", index), poly)))
                .collect_vec();
            for (index, slack) in slacks.iter().enumerate() {
                let equation = (&forms[index] - &Form::atom(slack)).polynomial()?;
                let is_linear = |atom: &Expr| {
                    !atom.is_constant()
                        && !slacks.contains(atom)
                        && equation.degree_in(atom) == 1
                        && equation.coefficient(atom, 1).rational().is_some()
                };
                let atom = equation.atoms().into_iter().rfind(is_linear)?;
                let value = Form::fraction(-&equation.coefficient(&atom, 0), equation.coefficient(&atom, 1));
                forms = forms.iter().map(|form| put(&form.polynomial()?, &atom, &value)).collect::<Option<_>>()?;
            }
            let of = |atom: &Expr| {
                slacks
                    .iter()
                    .position(|slack| slack == atom)
                    .map_or_else(|| self.atom_signs(atom), |index| choice[index].1)
            };
            Some(bounded_below(self.term_signs(&forms.last()?.polynomial()?, &of)))
        };
        choices
            .take(MOST_CHOICES)
            .take_while(|_| budget::left() > 0)
            .filter_map(attempt)
            .fold(Signs::ANY, |best, found| best & found)
    }

    /// Writes a point as a mean of the vertices plus multiples of the rays. In the weights all terms may be positive.
    fn by_generators(&self, poly: &Poly) -> Signs {
        let rays = self.cell.directions().map(|(ray, is_line)| (!is_line).then_some(ray));
        let generators: Option<Vec<&[Form]>> = self.cell.vertices().map(Some).chain(rays).collect();
        let is_small = |generators: &Vec<_>| generators.len() <= MOST_GENERATORS && poly.degree(|_| true) <= 4;
        let Some(generators) = generators.filter(is_small).filter(|_| !self.cell.is_box()) else { return Signs::ANY };
        let weights =
            (0..generators.len() as u32).map(|index| self.unused(Symbol::indexed("weight", index), poly)).collect_vec();
        let total: Form = weights[..self.cell.vertices().count()].iter().map(Form::symbol).sum();
        let coordinate = |atom: &Expr| {
            let axis = self.tied.iter().position(|symbol| Some(symbol) == atom.symbol())?;
            let parts =
                generators.iter().zip(&weights).map(|(generator, weight)| &generator[axis] * &Form::symbol(weight));
            Some(&parts.sum::<Form>() / &total)
        };
        let of = |atom: &Expr| match atom.symbol() {
            Some(symbol) if weights.contains(symbol) => Signs::NONNEGATIVE,
            _ => self.atom_signs(atom),
        };
        let signs = |form: Form| self.term_signs(&form.numerator(), &of) * self.term_signs(&form.denominator(), &of);
        Form::from(poly.clone()).replace(&coordinate).map_or(Signs::ANY, |form| bounded_below(signs(form)))
    }

    /// Subtracts the multiple of a curved condition that cancels its leading term.
    fn by_facts(&self, poly: &Poly) -> Signs {
        let attempt = |(fact, signs): &(Poly, Signs)| {
            let (lead, coefficient) = fact.terms().next_back()?;
            let multiple = Rational::from(poly.terms().find(|term| term.0 == lead)?.1 / coefficient);
            let known = *signs * multiple.cmp0().into();
            known
                .within(Signs::NONNEGATIVE)
                .then(|| bounded_below(known.plus(self.poly_signs(&(poly - &fact.scale(&multiple))))))
        };
        self.facts.iter().filter_map(attempt).fold(Signs::ANY, |best, found| best & found)
    }

    fn unused(&self, name: Symbol, poly: &Poly) -> Symbol {
        name.fresh(|symbol| self.knows(symbol) || poly.symbols().contains(symbol))
    }

    /// `floor(u) = u − θ` for some `θ` in `[0, 1)`.
    fn by_floors(&self, poly: &Poly) -> Signs {
        let attempt = |atom: &Expr| {
            let Node::Apply(Function::Floor, u) = atom.node() else { return None };
            let theta = self.unused(Symbol::new("theta"), poly);
            let range = Range { upper: Some(Bound { value: 1.into(), open: true }), ..Range::unit() };
            Some(self.with_symbol(&theta, range).signs(&put(poly, atom, &(&Form::read(u) - &Form::symbol(&theta)))?))
        };
        poly.atoms().iter().rev().find_map(attempt).map_or(Signs::ANY, bounded_below)
    }

    /// `p ≥ 0` if `exp(p) ≥ 1`, which removes logarithms that stand alone.
    fn by_exponentiating(&self, poly: &Poly) -> Signs {
        let logarithms = poly
            .atoms()
            .into_iter()
            .filter(|atom| matches!(atom.node(), Node::Apply(Function::Ln, _)) && !atom.is_constant())
            .collect_vec();
        let stands_alone = |atom: &Expr| {
            poly.degree_in(atom) == 1
                && poly.coefficient(atom, 1).rational().is_some_and(|weight| *weight.as_abs() <= 4)
        };
        let is_usable = !logarithms.is_empty() && logarithms.iter().all(stands_alone);
        let raised = is_usable.then(|| self.form(&poly.to_expr().apply(Function::Exp)).ok()).flatten();
        raised.map_or(Signs::ANY, |raised| bounded_below(self.signs(&(&raised - &1.into()))))
    }

    /// `a + b ≥ 0` if `a ≥ 0` and `a² ≥ b²`, which removes a square root or an absolute value.
    pub(super) fn by_squaring(&self, poly: &Poly) -> Signs {
        let is_root = |atom: &Expr| match atom.node() {
            Node::Power(_, root) => *root == Expr::ratio(1, 2),
            node => matches!(node, Node::Apply(Function::Abs, _)),
        };
        let Some(root) = poly.atoms().into_iter().rfind(|atom| is_root(atom) && poly.degree_in(atom) == 1) else {
            return Signs::ANY;
        };
        let rest = poly.coefficient(&root, 0);
        // Alone, the root would ask for its own sign again.
        if rest.is_zero() {
            return Signs::ANY;
        }
        let rooted = poly - &rest;
        let attempt = |a: &Poly, b: &Poly| {
            let excess = || Some(self.signs(&(&a.times(a).ok()? - &b.times(b).ok()?).reduced()));
            match self.poly_signs(a) {
                signs if !signs.within(Signs::NONNEGATIVE) => Signs::ANY,
                signs => bounded_below(signs.plus(self.poly_signs(b))) & excess().map_or(Signs::ANY, bounded_below),
            }
        };
        attempt(&rooted, &rest) & attempt(&rest, &rooted)
    }

    /// `at² + bt + c ≥ 0` if `a > 0` and `4ac ≥ b²`.
    fn by_discriminant(&self, poly: &Poly) -> Signs {
        let attempt = |atom: &Expr| {
            let [c, b, a] = [0, 1, 2].map(|exponent| poly.coefficient(atom, exponent));
            let margin = || Some(&a.times(&c).ok()?.scale(&4.into()) - &b.times(&b).ok()?);
            (self.poly_signs(&a) == Signs::POSITIVE)
                .then(margin)?
                .map(|margin| bounded_below(self.signs(&margin.reduced())))
        };
        let quadratic = poly.atoms().into_iter().rev().filter(|atom| !atom.is_constant() && poly.degree_in(atom) == 2);
        quadratic.take(2).filter_map(|atom| attempt(&atom)).find(|signs| *signs != Signs::ANY).unwrap_or(Signs::ANY)
    }

    /// A polynomial that is monotone or linear in one atom is least at an end of that atom's range.
    fn by_ends(&self, poly: &Poly) -> Signs {
        let attempt = |atom: &Expr| {
            let range = self.enclose(atom);
            let ends = match atom.symbol().map(|symbol| self.range_of(symbol)) {
                Some(exact) => {
                    [exact.lower, exact.upper].map(|bound| bound.and_then(|bound| self.form(&bound.value).ok()))
                }
                None => [range.lower, range.upper].map(|end| end.finite().cloned().map(Form::from)),
            };
            // The slope must keep its sign while this atom moves and the others stay.
            let slope = poly.derivative(atom);
            let slope =
                if poly.degree_in(atom) == 1 { self.poly_signs(&slope) } else { self.range(&slope.into()).signs() };
            let needed = match (slope.within(Signs::NONNEGATIVE), slope.within(Signs::NONPOSITIVE)) {
                (true, _) => &ends[..1],
                (_, true) => &ends[1..],
                _ if poly.degree_in(atom) == 1 => &ends[..],
                _ => return None,
            };
            needed.iter().try_fold(Signs::POSITIVE, |worst, end| {
                Some(worst | self.signs(&put(poly, atom, end.as_ref()?)?))
                    .filter(|worst| worst.within(Signs::NONNEGATIVE))
            })
        };
        poly.atoms().iter().rev().filter(|atom| !atom.is_constant()).take(3).find_map(attempt).unwrap_or(Signs::ANY)
    }
}
