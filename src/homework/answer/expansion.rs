//! Putting an answer's own definitions into its formulas, and multiplying its matrices out.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::dialects::TRANSPOSED;
use super::tensor::{self, Tensor};
use crate::notation::{Shape, Term, split_index};

/// Each use of a name repeats its formula, so a few lines could stand for a huge one.
const MOST_PARTS: usize = 200_000;

#[derive(Clone, Debug)]
pub struct Function {
    pub parameters: Vec<String>,
    pub body: Term,
}

#[derive(Default)]
pub struct Expansion {
    /// A number or a vector is a function without parameters.
    pub functions: BTreeMap<String, Function>,
    pub matrices: BTreeMap<String, Vec<Vec<Term>>>,
    /// The names such as `h2` that stand for an entry of a vector.
    pub components: Vec<String>,
    /// What `x` is, if it is a vector.
    pub inputs: Option<Vec<Term>>,
    /// The names that are being expanded.
    open: Vec<String>,
    parts: usize,
}

type Locals = BTreeMap<String, Tensor>;

fn size(term: &Term) -> usize {
    1 + term.parts().into_iter().map(size).sum::<usize>()
}

impl Expansion {
    fn charged(&mut self, value: Tensor) -> Result<Tensor, String> {
        self.parts += value.entries().into_iter().map(size).sum::<usize>();
        if self.parts > MOST_PARTS { Err("it is too large to write out".into()) } else { Ok(value) }
    }

    fn matrix(&mut self, rows: &[Vec<Term>], locals: &Locals) -> Result<Tensor, String> {
        let mut entry = |term: &Term| match self.evaluate(term, locals)? {
            Tensor::Scalar(entry) => Ok(entry),
            _ => Err("an entry of a matrix is not a number".to_string()),
        };
        Ok(Tensor::of_rows(rows.iter().map(|row| row.iter().map(&mut entry).collect()).try_collect()?))
    }

    fn apply(&mut self, name: &str, arguments: Vec<Tensor>, locals: &Locals) -> Result<Tensor, String> {
        let Function { parameters, body } = self.functions[name].clone();
        if self.open.iter().any(|open| open == name) {
            return Err(format!("`{name}` is defined by itself"));
        }
        self.open.push(name.into());
        // In `h = relu(t)` and `f(t) = 2h`, the t of h is that of f.
        let inner = locals.clone().into_iter().chain(parameters.into_iter().zip(arguments)).collect();
        let value = self.evaluate(&body, &inner);
        self.open.pop();
        self.charged(value?)
    }

    fn component(&mut self, name: &str, locals: &Locals) -> Result<Tensor, String> {
        let (vector, index) = split_index(name);
        let position = index.parse::<usize>().ok().and_then(|index| index.checked_sub(1));
        match (self.evaluate(&Term::name(vector), locals)?, position) {
            (Tensor::Vector(entries), Some(at)) if at < entries.len() => Ok(Tensor::Scalar(entries[at].clone())),
            _ => Err(format!("`{vector}` has no entry {index}")),
        }
    }

    fn evaluate(&mut self, term: &Term, locals: &Locals) -> Result<Tensor, String> {
        let mut inner = None;
        match &term.shape {
            Shape::Name(name) if let Some(value) = locals.get(name) => return self.charged(value.clone()),
            Shape::Name(name)
                if name == "x"
                    && let Some(inputs) = &self.inputs =>
            {
                return Ok(Tensor::Vector(inputs.clone()));
            }
            Shape::Name(name) if let Some(rows) = self.matrices.get(name) => return self.matrix(&rows.clone(), locals),
            Shape::Name(name) if self.components.contains(name) => return self.component(name, locals),
            Shape::Power(base, exponent) if exponent.is_name(TRANSPOSED) => {
                return Ok(self.evaluate(base, locals)?.transposed());
            }
            Shape::Call(_, _, binders) if !binders.is_empty() => {
                let bound =
                    binders.iter().map(|binder| (binder.name.clone(), Tensor::Scalar(Term::name(&binder.name))));
                inner = Some(locals.clone().into_iter().chain(bound).collect());
            }
            _ => {}
        }
        let parts: Vec<Tensor> =
            term.parts().into_iter().map(|part| self.evaluate(part, inner.as_ref().unwrap_or(locals))).try_collect()?;
        let are_numbers = parts.iter().all(|part| matches!(part, Tensor::Scalar(_)));
        let product = |parts: Vec<Tensor>| {
            parts.into_iter().map(Ok).reduce(|first, second| first?.times(second?)).expect("a product has factors")
        };
        let is_defined =
            |name: &String| self.functions.get(name).is_some_and(|own| own.parameters.len() == parts.len());
        match &term.shape {
            // A definition of a built-in function may use the built-in one.
            Shape::Call(name, ..) if self.open.last() == Some(name) => {
                Tensor::entrywise(&parts, |parts| term.with_parts(parts))
            }
            Shape::Name(name) | Shape::Call(name, ..) if is_defined(name) => self.apply(name, parts, locals),
            Shape::Call(name, ..) if name == "dot" && !parts.is_empty() => self.charged(product(parts)?),
            Shape::Product(_) if !are_numbers => self.charged(product(parts)?),
            Shape::Sum(_) if !self.matrices.is_empty() => Tensor::entrywise(&parts, tensor::sum),
            _ => Tensor::entrywise(&parts, |parts| term.with_parts(parts)),
        }
    }

    pub fn of(&mut self, term: &Term) -> Result<Tensor, String> {
        if self.functions.is_empty() && self.matrices.is_empty() {
            return Ok(Tensor::Scalar(term.clone()));
        }
        self.evaluate(term, &Locals::new())
    }
}
