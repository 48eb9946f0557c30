//! Vectors and matrices of formulas. A vector serves as a row or as a column, whichever fits.

use itertools::Itertools;

use crate::notation::{Shape, Term};

#[derive(Clone, Debug)]
pub enum Tensor {
    Scalar(Term),
    Vector(Vec<Term>),
    /// At least two rows and two columns.
    Matrix(Vec<Vec<Term>>),
}

pub fn is_zero(term: &Term) -> bool {
    matches!(&term.shape, Shape::Number(digits) if digits.trim_matches(['0', '.']).is_empty())
}

/// A sum without the zeros and the brackets that nobody would write.
pub fn sum(terms: impl IntoIterator<Item = Term>) -> Term {
    let summands = |term: Term| if let Shape::Sum(inner) = term.shape { inner } else { vec![term] };
    let mut terms = terms.into_iter().flat_map(summands).filter(|term| !is_zero(term)).collect_vec();
    if terms.len() > 1 { Shape::Sum(terms).into() } else { terms.pop().unwrap_or(Shape::Number("0".into()).into()) }
}

fn times(weight: &Term, input: &Term) -> Term {
    match &weight.shape {
        Shape::Negation(size) => Shape::Negation(times(size, input).into()).into(),
        Shape::Number(digits) if digits == "1" => input.clone(),
        _ if input.names().next().is_none() && weight.names().next().is_some() => times(input, weight),
        _ => Shape::Product(vec![weight.clone(), input.clone()]).into(),
    }
}

pub fn dot(weights: &[Term], inputs: &[Term]) -> Term {
    let pairs = weights.iter().zip(inputs).filter(|(weight, _)| !is_zero(weight));
    sum(pairs.map(|(weight, input)| times(weight, input)))
}

fn columns(rows: &[Vec<Term>]) -> Vec<Vec<Term>> {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].clone()).collect()).collect()
}

impl Tensor {
    pub fn vector(mut entries: Vec<Term>) -> Self {
        if entries.len() == 1 { Self::Scalar(entries.remove(0)) } else { Self::Vector(entries) }
    }

    /// The rows have one length.
    pub fn of_rows(rows: Vec<Vec<Term>>) -> Self {
        if rows.len() > 1 && rows[0].len() > 1 { Self::Matrix(rows) } else { Self::vector(rows.concat()) }
    }

    pub fn rows(&self) -> Vec<Vec<Term>> {
        match self {
            Self::Matrix(rows) => rows.clone(),
            flat => vec![flat.entries().into_iter().cloned().collect()],
        }
    }

    pub fn entries(&self) -> Vec<&Term> {
        match self {
            Self::Scalar(only) => vec![only],
            Self::Vector(entries) => entries.iter().collect(),
            Self::Matrix(rows) => rows.iter().flatten().collect(),
        }
    }

    /// The numbers of rows and columns. A vector is one row.
    fn size(&self) -> (usize, usize) {
        match self {
            Self::Scalar(_) => (1, 1),
            Self::Vector(entries) => (1, entries.len()),
            Self::Matrix(rows) => (rows.len(), rows[0].len()),
        }
    }

    fn described(&self) -> String {
        match self.size() {
            (1, length) => format!("a vector of {length} entries"),
            (rows, columns) => format!("a {rows} × {columns} matrix"),
        }
    }

    pub fn transposed(self) -> Self {
        if let Self::Matrix(rows) = &self { Self::Matrix(columns(rows)) } else { self }
    }

    /// Builds each entry from those of the parts. A number stands for itself at every place.
    pub fn entrywise(parts: &[Self], build: impl Fn(Vec<Term>) -> Term) -> Result<Self, String> {
        let (rows, columns) =
            match parts.iter().filter(|part| part.size() != (1, 1)).unique_by(|part| part.size()).collect_vec()[..] {
                [] => (1, 1),
                [only] => only.size(),
                [first, second, ..] => {
                    return Err(format!("{} does not fit {}", first.described(), second.described()));
                }
            };
        let entries = parts.iter().map(Self::entries).collect_vec();
        let entry = |at: usize| build(entries.iter().map(|own| own[at % own.len()].clone()).collect());
        Ok(Self::of_rows(
            (0..rows).map(|row| (0..columns).map(|column| entry(row * columns + column)).collect()).collect(),
        ))
    }

    pub fn times(self, other: Self) -> Result<Self, String> {
        let misfit = format!("{} cannot be multiplied by {}", self.described(), other.described());
        let right = match (&self, &other) {
            (Self::Scalar(_), _) | (_, Self::Scalar(_)) => {
                return Self::entrywise(&[self, other], |pair| dot(&pair[..1], &pair[1..]));
            }
            (_, Self::Vector(entries)) => vec![entries.clone()],
            (_, Self::Matrix(rows)) => columns(rows),
        };
        if self.size().1 != right[0].len() {
            return Err(misfit);
        }
        Ok(Self::of_rows(self.rows().iter().map(|row| right.iter().map(|column| dot(row, column)).collect()).collect()))
    }
}
