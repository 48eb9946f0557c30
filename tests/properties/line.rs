//! Exact quantities of a piecewise-linear term in `x`, found from nothing but its values at points.

use itertools::Itertools;
use rug::Rational;

use crate::term::Term;

/// An open interval on which a term is affine, with the term's limits at its ends.
struct Piece {
    start: Rational,
    width: Rational,
    first: Rational,
    last: Rational,
}

impl Piece {
    /// Extrapolated from two inner points, since the term may jump at the ends.
    fn of(term: &Term, start: &Rational, end: &Rational) -> Piece {
        let width = end.clone() - start;
        let [left, right] = [1, 2].map(|third| term.at_x(&(width.clone() * third / 3 + start)));
        Piece { start: start.clone(), width, first: left.clone() * 2 - &right, last: right * 2 - left }
    }

    fn slope(&self) -> Rational {
        (self.last.clone() - &self.first) / &self.width
    }

    fn crossing(&self, level: &Rational) -> Option<Rational> {
        let rise = level.clone() - &self.first;
        (rise.clone() * (self.last.clone() - level) > 0).then(|| rise / self.slope() + &self.start)
    }

    fn integer_crossings(&self) -> Vec<Rational> {
        let [first, last] = [&self.first, &self.last].map(|end| end.clone().floor().numer().to_i32().unwrap());
        (first.min(last)..=first.max(last)).filter_map(|level| self.crossing(&level.into())).collect()
    }
}

fn pieces(term: &Term, knots: &[Rational]) -> Vec<Piece> {
    knots.iter().tuple_windows().map(|(start, end)| Piece::of(term, start, end)).collect()
}

/// The ends, and every point between them at which the term may kink or jump, in order.
fn knots(term: &Term, ends: &[Rational; 2]) -> Vec<Rational> {
    let mut found = match term {
        Term::Number(_) | Term::Symbol(_) => ends.to_vec(),
        Term::Call(_, inner) => knots(inner, ends),
        Term::Binary(_, left, right) => knots(left, ends).into_iter().merge(knots(right, ends)).dedup().collect(),
    };
    let zeros =
        |term: &Term| pieces(term, &found).iter().filter_map(|piece| piece.crossing(&Rational::new())).collect();
    let new: Vec<_> = match term {
        Term::Call("floor" | "ceil", inner) => {
            pieces(inner, &found).iter().flat_map(Piece::integer_crossings).collect()
        }
        Term::Call(_, inner) => zeros(inner),
        Term::Binary("min" | "max", left, right) => zeros(&(Term::clone(left) - Term::clone(right))),
        _ => Vec::new(),
    };
    found.extend(new);
    found.sort();
    found
}

/// The graph of a term over an interval.
pub struct Graph {
    pieces: Vec<Piece>,
    /// The term's own value at each knot, or `None` at an open end.
    values: Vec<Option<Rational>>,
}

impl Graph {
    pub fn closed(term: &Term, ends: &[Rational; 2]) -> Graph {
        Graph::new(term, ends, [true, true])
    }

    pub fn new(term: &Term, ends: &[Rational; 2], closed: [bool; 2]) -> Graph {
        let knots = knots(term, ends);
        let included = |knot: &Rational| ends.iter().zip(closed).all(|(end, closed)| closed || end != knot);
        let values = knots.iter().map(|knot| included(knot).then(|| term.at_x(knot))).collect();
        Graph { pieces: pieces(term, &knots), values }
    }

    pub fn integral(&self) -> Rational {
        self.pieces.iter().map(|piece| (piece.first.clone() + &piece.last) * &piece.width / 2).sum()
    }

    pub fn l1(&self) -> Rational {
        let area = |piece: &Piece| {
            let (first, last) = (piece.first.clone().abs(), piece.last.clone().abs());
            let span = first.clone() + &last;
            let two_triangles = piece.crossing(&Rational::new()).is_some();
            (if two_triangles { (first.square() + last.square()) / span } else { span }) * &piece.width / 2
        };
        self.pieces.iter().map(area).sum()
    }

    fn heights(&self) -> impl Iterator<Item = &Rational> {
        self.pieces.iter().flat_map(|piece| [&piece.first, &piece.last]).chain(self.values.iter().flatten())
    }

    pub fn sup(&self) -> Rational {
        self.heights().max().unwrap().clone()
    }

    pub fn inf(&self) -> Rational {
        self.heights().min().unwrap().clone()
    }

    pub fn linf(&self) -> Rational {
        self.sup().max(-self.inf())
    }

    /// `None` when the term jumps.
    pub fn lipschitz(&self) -> Option<Rational> {
        let meets = |value: &Option<Rational>, limit| value.as_ref().is_none_or(|value| value == limit);
        let mut spans = self.pieces.iter().zip(self.values.iter().tuple_windows());
        let continuous = spans.all(|(piece, (left, right))| meets(left, &piece.first) && meets(right, &piece.last));
        self.pieces.iter().map(|piece| piece.slope().abs()).max().filter(|_| continuous)
    }

    /// The number of maximal affine pieces of a continuous term.
    pub fn count(&self) -> usize {
        self.pieces.iter().map(Piece::slope).dedup().count()
    }
}
