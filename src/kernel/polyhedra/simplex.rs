//! Triangulating bounded cells, and integrating polynomials over them exactly.

use itertools::Itertools;

use super::affine::Affine;
use super::cell::Cell;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::expr::{Expr, Symbol};
use crate::kernel::normal::Order;
use crate::kernel::number::{Rational, factorial};
use crate::kernel::polynomial::{Form, Poly};

#[derive(Clone, Debug)]
pub struct Simplex<'a> {
    pub vertices: Vec<&'a [Form]>,
    pub volume: Form,
}

/// The absolute value of a determinant, by elimination.
fn absolute_determinant(mut rows: Vec<Vec<Form>>, order: &dyn Order) -> Result<Form, Stop> {
    let mut product = Form::from(1);
    // Small ones are expanded, which asks for no sign of a pivot.
    while rows.len() > 3 {
        let signs: Vec<_> = rows.iter().map(|row| order.sign(&row[0])).try_collect()?;
        let Some(position) = signs.iter().position(|sign| sign.is_ne()) else { return Ok(0.into()) };
        let pivot = rows.swap_remove(position);
        for row in &mut rows {
            let factor = &row[0] / &pivot[0];
            *row = row.iter().zip(&pivot).skip(1).map(|(own, pivot)| own - &(&factor * pivot)).collect();
        }
        product = &product * &pivot[0];
    }
    let minor = |a: &[Form], b: &[Form], i: usize, j: usize| &(&a[i] * &b[j]) - &(&a[j] * &b[i]);
    let rest = match rows.as_slice() {
        [] => 1.into(),
        [a] => a[0].clone(),
        [a, b] => minor(a, b, 0, 1),
        [a, b, c, ..] => (0..3).map(|i| &a[i] * &minor(b, c, (i + 1) % 3, (i + 2) % 3)).sum(),
    };
    order.abs(&(&product * &rest))
}

/// Replaces each monomial in the variables by its `moment`, a function of its exponents.
fn apply_moments(form: &Form, variables: &[Symbol], moment: impl Fn(&[u32]) -> Form) -> Result<Form, Stop> {
    if !form.is_polynomial_in(variables) {
        return Err(Stop::Unsupported("a polynomial is too large to expand"));
    }
    let (top, atoms) = (form.numerator(), variables.iter().map(Expr::from).collect_vec());
    let terms = top.terms().map(|(monomial, coefficient)| {
        let exponents = atoms
            .iter()
            .map(|atom| monomial.iter().find(|entry| entry.0 == *atom).map_or(0, |entry| entry.1))
            .collect_vec();
        let rest = monomial.iter().filter(|entry| !atoms.contains(&entry.0)).cloned().collect();
        budget::spend(1 + exponents.iter().sum::<u32>() as usize)?;
        Ok(&Form::from(Poly::term(rest, coefficient.clone())) * &moment(&exponents))
    });
    Ok(&terms.sum::<Result<Form, Stop>>()? / &form.denominator().into())
}

impl Simplex<'_> {
    /// The point with these weights on the edges from the first vertex.
    fn point(&self, weights: &[Form]) -> Vec<Form> {
        let coordinate = |(axis, start): (usize, &Form)| {
            start
                + &self.vertices[1..]
                    .iter()
                    .zip(weights)
                    .map(|(vertex, weight)| weight * &(&vertex[axis] - start))
                    .sum()
        };
        self.vertices[0].iter().enumerate().map(coordinate).collect()
    }

    /// Duffy's map from the unit cube onto the simplex, and its Jacobian determinant.
    pub fn chart(&self, cube: &[Symbol]) -> (Vec<Form>, Form) {
        let (mut left, mut jacobian) = (Form::from(1), &self.volume * &factorial(cube.len()).into());
        let mut weights = Vec::new();
        for t in cube.iter().map(Form::symbol) {
            weights.push(&left * &t);
            jacobian = &jacobian * &left;
            left = &left * &(&Form::from(1) - &t);
        }
        (self.point(&weights), jacobian)
    }

    /// On the standard simplex, `t^α` has the mean `d!·α!/(d + |α|)!`.
    fn integral(&self, polynomial: &Form, variables: &[Symbol]) -> Result<Form, Stop> {
        let point = self.point(&variables.iter().map(Form::symbol).collect_vec());
        let coordinate = |atom: &Expr| {
            variables.iter().position(|variable| Some(variable) == atom.symbol()).map(|axis| point[axis].clone())
        };
        let standard = polynomial.replace(&coordinate).expect("the denominator has no variable");
        let mean = apply_moments(&standard, variables, |exponents| {
            let top: Rational = exponents.iter().map(|exponent| factorial(*exponent as usize)).product();
            (top * factorial(variables.len()) / factorial(variables.len() + exponents.iter().sum::<u32>() as usize))
                .into()
        })?;
        Ok(&mean * &self.volume)
    }
}

impl Cell {
    /// Cones a face's first vertex over the facets that do not hold it.
    fn triangulate(
        &self,
        face: &[usize],
        dimension: usize,
        apexes: &mut Vec<usize>,
        found: &mut Vec<Vec<usize>>,
    ) -> Result<(), Stop> {
        if face.len() == dimension + 1 {
            found.push([apexes.as_slice(), face].concat());
            return Ok(());
        }
        budget::spend(face.len() * self.constraints.len())?;
        let on = |number: u32| {
            face.iter().copied().filter(|vertex| self.generators[*vertex].tight.contains(&number)).collect_vec()
        };
        let subfaces = self
            .constraints
            .iter()
            .map(|constraint| on(constraint.number))
            .filter(|subface| subface.len() < face.len());
        let subfaces = subfaces.sorted().dedup().collect_vec();
        let is_facet = |subface: &&Vec<usize>| {
            !subfaces
                .iter()
                .any(|other| other.len() > subface.len() && subface.iter().all(|vertex| other.contains(vertex)))
        };
        apexes.push(face[0]);
        for facet in subfaces.iter().filter(|subface| !subface.contains(&face[0])).filter(is_facet) {
            self.triangulate(facet, dimension - 1, apexes, found)?;
        }
        apexes.pop();
        Ok(())
    }

    /// A triangulation of a bounded, solid cell.
    pub fn simplices(&self, order: &dyn Order) -> Result<Vec<Simplex<'_>>, Stop> {
        let mut found = Vec::new();
        self.triangulate(&(0..self.generators.len()).collect_vec(), self.dimension(), &mut Vec::new(), &mut found)?;
        let simplex = |corners: Vec<usize>| {
            budget::spend(corners.len())?;
            let vertices = corners.iter().map(|corner| &*self.generators[*corner].coordinates).collect_vec();
            let edges = vertices[1..]
                .iter()
                .map(|vertex| vertex.iter().zip(vertices[0]).map(|(end, start)| end - start).collect())
                .collect();
            Ok(Simplex { volume: &absolute_determinant(edges, order)? / &factorial(self.dimension()).into(), vertices })
        };
        found.into_iter().map(simplex).collect()
    }

    /// The two ends on each axis, if the bounded cell is a box.
    fn sides(&self, order: &dyn Order) -> Result<Option<Vec<[Form; 2]>>, Stop> {
        if !self.is_box() {
            return Ok(None);
        }
        let side = |axis: usize| Ok(self.extent(axis, order)?.map(|end| end.expect("the cell is bounded").0));
        (0..self.dimension()).map(side).collect::<Result<_, _>>().map(Some)
    }

    /// The integral of an affine function over a bounded, solid cell.
    pub fn integral(&self, affine: &Affine, order: &dyn Order) -> Result<Form, Stop> {
        if affine.as_constant().is_some_and(Form::is_zero) {
            return Ok(0.into());
        }
        if let Some(sides) = (self.dimension() > 2).then(|| self.sides(order)).transpose()?.flatten() {
            let center = sides.iter().map(|[lower, upper]| &(lower + upper) / &2.into()).collect_vec();
            return Ok(&affine.at(&center) * &sides.iter().map(|[lower, upper]| upper - lower).product());
        }
        let weighted =
            |simplex: &Simplex<'_>| &simplex.volume * &simplex.vertices.iter().map(|vertex| affine.at(vertex)).sum();
        Ok(&self.simplices(order)?.iter().map(weighted).sum::<Form>() / &Rational::from(self.dimension() + 1).into())
    }

    /// The integral of a polynomial in the variables over a bounded, solid cell.
    pub fn polynomial_integral(
        &self,
        polynomial: &Form,
        variables: &[Symbol],
        order: &dyn Order,
    ) -> Result<Form, Stop> {
        let Some(sides) = self.sides(order)? else {
            return self.simplices(order)?.iter().map(|simplex| simplex.integral(polynomial, variables)).sum();
        };
        apply_moments(polynomial, variables, |exponents| {
            let along = |([lower, upper], exponent): (&[Form; 2], &u32)| {
                &(&upper.pow(exponent + 1) - &lower.pow(exponent + 1)) / &Rational::from(exponent + 1).into()
            };
            sides.iter().zip(exponents).map(along).product()
        })
    }
}
