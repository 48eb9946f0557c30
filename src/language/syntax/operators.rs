//! LaTeX's sums, products, integrals and suprema, and how far each reaches.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::parse::Rule;
use super::reader::{Pair, Read, Reader};
use super::vocabulary::canonical;
use crate::diagnostic::{Code, Span};
use crate::notation::{Binder, Set, Shape, Term};

/// The operator that ends a product, if nothing marks the end of its body.
fn open_operator<'a>(product: &Pair<'a>) -> Option<Pair<'a>> {
    product.clone().into_inner().next_back().filter(|last| match last.as_rule() {
        Rule::derivative => last.clone().into_inner().next_back().is_none_or(|body| rules_of(&body) != [Rule::group]),
        rule => matches!(rule, Rule::series | Rule::operator),
    })
}

fn rules_of(product: &Pair<'_>) -> Vec<Rule> {
    product.clone().into_inner().map(|part| part.as_rule()).collect()
}

/// The variables of all operators that end with a product.
fn open_variables<'a>(product: &Pair<'a>) -> Vec<String> {
    let inner = |operator: &Pair<'a>| open_operator(&operator.clone().into_inner().next_back()?);
    let variable = |part: Pair<'_>| match part.as_rule() {
        Rule::binder | Rule::approach => part.into_inner().next().map(|word| canonical(word.as_str())),
        Rule::word => Some(canonical(part.as_str())),
        _ => None,
    };
    std::iter::successors(open_operator(product), inner)
        .flat_map(|operator| {
            let signs = usize::from(operator.as_rule() != Rule::derivative);
            operator.into_inner().skip(signs)
        })
        .filter_map(variable)
        .collect()
}

impl Reader<'_> {
    /// Whether one of these names is the variable, or a definition that may leave it free.
    fn may_use(&self, names: &BTreeSet<&str>, variable: &str) -> bool {
        names.contains(variable)
            || self.vocabulary.symbols.contains(variable) && names.iter().any(|name| self.vocabulary.defines(name))
    }

    /// An operator reaches to the next `+` or `-`. A later term with its variable may be meant to lie inside.
    pub(super) fn sum(&mut self, products: Vec<Pair<'_>>) -> Read<Vec<Term>> {
        let variables = products.iter().map(open_variables).collect_vec();
        let terms = self.terms(products)?;
        let first = variables.iter().take_while(|open| open.is_empty()).count();
        let mut later = BTreeSet::new();
        for (term, open) in terms.iter().zip(&variables).skip(first).rev() {
            if let Some(variable) = open.iter().find(|variable| self.may_use(&later, variable)) {
                let message =
                    format!("this has two readings: `{variable}` may be bound in the later terms too, or not");
                return Err(self.fault(Code::Ambiguous, term.span, message).hint(
                    "put brackets around all that the operator applies to, or around the operator with its term",
                ));
            }
            later.extend(term.names());
        }
        Ok(terms)
    }

    /// A last factor without the variable may stand beside the operator, as in `\prod_i a_i \cdot \prod_j b_j`.
    fn check_apart(&self, operator: &str, product: &Pair<'_>, body: &Term, binders: &[Binder]) -> Read<()> {
        let row = if let Shape::Negation(row) = &body.shape { row } else { body };
        let is_open = product.clone().into_inner().filter(|part| part.as_rule() != Rule::sign).count() > 1;
        let is_row = is_open && matches!(row.shape, Shape::Product(_) | Shape::Quotient(..));
        if !is_row {
            return Ok(());
        }
        let Some(last) = row.parts().pop() else { return Ok(()) };
        let names = last.names().collect();
        // A factor comes out of a sum unchanged, and so does a positive one out of a supremum.
        let matters = match operator {
            "sum" => false,
            "prod" => true,
            _ => matches!(&last.shape, Shape::Call(_, _, binders) if !binders.is_empty()),
        };
        self.doubt(
            matters && !binders.iter().any(|binder| self.may_use(&names, &binder.name)),
            last.span,
            "this has two readings: it may lie inside the operator before it, or beside it",
            "put brackets around all that the operator applies to, or around the operator with its term",
        )
    }

    /// The call that an operator stands for.
    pub(super) fn operator(&mut self, rule: Rule, mut inside: Vec<Pair<'_>>, span: Span) -> Read<Shape> {
        if rule == Rule::integral {
            let name = canonical(inside.pop().expect("an integral has a variable").as_str());
            let body = self.terms(inside.pop())?;
            let set = match inside.as_slice() {
                [set] if set.as_rule() == Rule::interval => self.set(set.clone())?,
                [set] => self.named_set(set.as_str().trim(), span)?,
                _ => Set::Oriented(self.two(inside)?),
            };
            return Ok(Shape::Call("integral".into(), body, vec![Binder { name, set, span }]));
        }
        let product = inside.pop().expect("an operator has a body");
        let body = self.term(product.clone())?;
        if rule == Rule::derivative {
            self.doubt(
                matches!(rules_of(&product)[..], [Rule::group, next, ..] if next != Rule::raise),
                body.span,
                "this has two readings: the derivative may be that of the bracket, or of the whole product",
                "put brackets around all that the operator applies to, or around the operator with its term",
            )?;
            let variable = Term { shape: Shape::Name(canonical(inside[0].as_str())), span: self.span(&inside[0]) };
            return Ok(Shape::Call("diff".into(), vec![body, variable], Vec::new()));
        }
        let name = match inside.remove(0).as_str().trim_start_matches('\\') {
            "lim" => "limit",
            name => name,
        };
        let binders = match rule {
            Rule::series => {
                vec![Binder { name: canonical(inside.remove(0).as_str()), set: Set::Range(self.two(inside)?), span }]
            }
            _ => inside.into_iter().map(|binder| self.binder(binder)).try_collect()?,
        };
        self.check_apart(name, &product, &body, &binders)?;
        Ok(Shape::Call(name.into(), vec![body], binders))
    }
}
