//! Regions, and the quantities that are measured over them.

use itertools::Itertools;

use super::Expr;
use super::symbol::Symbol;
use crate::kernel::number::Signs;

const MOST_MEMBERS: u32 = 100_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bound {
    pub value: Expr,
    pub open: bool,
}

/// An interval of the reals, or the integers in one. A missing bound is infinite.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Range {
    pub lower: Option<Bound>,
    pub upper: Option<Bound>,
    pub integers: bool,
}

/// A box: a range for each variable, whose ends mention none of them.
pub type Frame = Vec<(Symbol, Range)>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Region {
    Range(Range),
    Listed(Vec<Expr>),
    /// The points with so many coordinates, each in the range.
    Power(Range, Expr),
    /// The Borel functions of some arguments, each a point with so many coordinates, or with 0 a number.
    Functions(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    pub symbol: Symbol,
    pub region: Region,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Measure {
    Integral,
    L1,
    Sup,
    Inf,
    Linf,
    Lipschitz,
    Pieces,
    /// A sum over one range of integers, which may stop just before its start, or have no end.
    Sum,
    Product,
    /// The function is applied to the one member of the first region, once for each member of the second.
    Iterate,
    /// The limit towards the one member of the region. If there is none, it is towards an infinity.
    Limit(Side),
    /// It is 1 if the condition has a value and is true throughout the region, and else 0.
    All,
    /// The function itself, which is no number. Over `j in 1..d` it is a point.
    Function,
}

/// The side from which a variable comes. It comes to +∞ from below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Below,
    Above,
    Both,
}

/// A number that is measured from a function on a region.
///
/// A region may depend on the other bound symbols: together they describe one set of points.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity {
    pub measure: Measure,
    pub body: Expr,
    pub over: Vec<Binding>,
    /// A side condition that cuts the region.
    pub given: Expr,
}

impl Range {
    pub fn closed(lower: Expr, upper: Expr) -> Self {
        let bound = |value: Expr| Some(Bound { value, open: false });
        Self { lower: bound(lower), upper: bound(upper), integers: false }
    }

    /// The integers from one to another.
    pub fn counting(first: Expr, last: Expr) -> Self {
        Self { integers: true, ..Self::closed(first, last) }
    }

    pub fn unit() -> Self {
        Self::closed(0.into(), 1.into())
    }

    pub fn open(lower: Option<Expr>, upper: Option<Expr>) -> Self {
        let bound = |value: Expr| Bound { value, open: true };
        Self { lower: lower.map(bound), upper: upper.map(bound), integers: false }
    }

    /// The real numbers from `start` on.
    pub fn starting_at(start: Expr) -> Self {
        Self { lower: Some(Bound { value: start, open: false }), ..Self::default() }
    }

    /// The lower and the upper end, where they are finite.
    pub fn limits(&self) -> [Option<Expr>; 2] {
        [&self.lower, &self.upper].map(|end| end.as_ref().map(|end| end.value.clone()))
    }

    /// The numbers of this kind from 0 up to a period, which is left out. For integers the period is one too.
    pub fn first_period(&self, period: &Expr) -> Self {
        let upper = if self.integers {
            Bound { value: period - &1.into(), open: false }
        } else {
            Bound { value: period.clone(), open: true }
        };
        Self { upper: Some(upper), integers: self.integers, ..Self::starting_at(0.into()) }
    }

    pub fn interior(&self) -> Self {
        let [lower, upper] = self.limits();
        Self::open(lower, upper)
    }

    pub fn integers() -> Self {
        Self { integers: true, ..Self::default() }
    }

    /// Each bound, with the signs that a member minus the bound may have.
    pub fn constraints(&self) -> impl Iterator<Item = (&Expr, Signs)> {
        [(&self.lower, Signs::POSITIVE), (&self.upper, Signs::NEGATIVE)].into_iter().filter_map(|(bound, side)| {
            bound.as_ref().map(|bound| (&bound.value, if bound.open { side } else { side | Signs::ZERO }))
        })
    }

    pub fn map(&self, mut convert: impl FnMut(&Expr) -> Expr) -> Self {
        let mut bound = |bound: &Bound| Bound { value: convert(&bound.value), open: bound.open };
        let lower = self.lower.as_ref().map(&mut bound);
        Self { lower, upper: self.upper.as_ref().map(bound), integers: self.integers }
    }

    /// The condition that a number lies in it.
    pub fn holds(&self, member: &Expr) -> Expr {
        let whole = self.integers.then(|| member.is_whole());
        Expr::all(self.constraints().map(|(bound, signs)| member.compare(signs, bound)).chain(whole))
    }

    pub fn ends(&self) -> Option<(&Expr, &Expr)> {
        Some((&self.lower.as_ref()?.value, &self.upper.as_ref()?.value))
    }
}

impl Region {
    pub fn parts(&self) -> Vec<&Expr> {
        match self {
            Self::Range(range) => range.constraints().map(|(bound, _)| bound).collect(),
            Self::Listed(members) | Self::Functions(members) => members.iter().collect(),
            Self::Power(side, dimension) => side.constraints().map(|(bound, _)| bound).chain([dimension]).collect(),
        }
    }

    pub fn map(&self, mut convert: impl FnMut(&Expr) -> Expr) -> Self {
        match self {
            Self::Listed(members) => Self::Listed(members.iter().map(convert).collect()),
            Self::Range(range) => Self::Range(range.map(convert)),
            Self::Power(side, dimension) => Self::Power(side.map(&mut convert), convert(dimension)),
            Self::Functions(dimensions) => Self::Functions(dimensions.iter().map(convert).collect()),
        }
    }

    /// The members of a finite set that is small enough to list.
    pub fn members(&self) -> Option<Vec<Expr>> {
        match self {
            Self::Listed(members) => Some(members.clone()),
            Self::Power(..) | Self::Functions(_) => None,
            Self::Range(range) => {
                // An end that depended on a symbol need not be whole.
                let (lower, upper) = range.ends().filter(|_| range.integers)?;
                let (first, last) = (lower.number()?.clone().ceil(), upper.number()?.clone().floor());
                let count = (last - &first + 1u8).numer().to_u32().filter(|count| *count <= MOST_MEMBERS)?;
                Some((0..count).map(|step| (first.clone() + step).into()).collect())
            }
        }
    }

    pub fn is_discrete(&self) -> bool {
        self.side().map_or(matches!(self, Self::Listed(_)), |side| side.integers)
    }

    /// A box without its faces. Any other region stays as it is.
    pub fn interior(&self) -> Self {
        match self {
            Self::Range(side) if !side.integers => Self::Range(side.interior()),
            Self::Power(side, dimension) if !side.integers => Self::Power(side.interior(), dimension.clone()),
            other => other.clone(),
        }
    }

    /// The range of a number, or of each coordinate of a point.
    pub fn side(&self) -> Option<&Range> {
        match self {
            Self::Range(side) | Self::Power(side, _) => Some(side),
            Self::Listed(_) | Self::Functions(_) => None,
        }
    }
}

impl Binding {
    pub fn new(symbol: &Symbol, range: Range) -> Self {
        Self { symbol: symbol.clone(), region: Region::Range(range) }
    }

    /// Whether its symbol is a point or a function.
    pub fn is_general(&self) -> bool {
        matches!(self.region, Region::Power(..) | Region::Functions(_))
    }

    pub fn is_circular(&self) -> bool {
        self.region.parts().iter().any(|end| end.uses(&self.symbol))
    }

    /// The condition that the symbol lies in its region.
    pub fn membership(&self) -> Expr {
        let member = Expr::from(&self.symbol);
        match &self.region {
            Region::Listed(members) => {
                let equalities = members.iter().map(|value| member.compare(Signs::ZERO, value));
                equalities.tree_reduce(|a, b| a.or(&b)).unwrap_or_else(|| false.into())
            }
            Region::Range(range) => range.holds(&member),
            Region::Power(side, dimension) => {
                let index = Binding::index(dimension, &self.region.parts());
                let coordinate = Expr::unknown(&self.symbol, vec![(&index.symbol).into()]);
                Expr::for_all(&[index], &true.into(), &side.holds(&coordinate))
            }
            Region::Functions(_) => true.into(),
        }
    }
}

impl Measure {
    pub const NAMES: [(&'static str, Self); 7] = [
        ("integral", Self::Integral),
        ("l1", Self::L1),
        ("sup", Self::Sup),
        ("inf", Self::Inf),
        ("linf", Self::Linf),
        ("lipschitz", Self::Lipschitz),
        ("pieces", Self::Pieces),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Product => "prod",
            Self::Iterate => "iterate",
            Self::Limit(_) => "limit",
            Self::All => "all",
            Self::Function => "point",
            _ => Self::NAMES.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0),
        }
    }

    /// Whether it takes one step for each member of a range of integers.
    pub fn is_counted(self) -> bool {
        matches!(self, Self::Sum | Self::Product | Self::Iterate)
    }

    pub fn of(self, body: &Expr, over: &[Binding]) -> Quantity {
        Quantity { measure: self, body: body.clone(), over: over.to_vec(), given: true.into() }
    }
}

impl Quantity {
    pub fn variables(&self) -> Vec<Symbol> {
        self.over.iter().map(|binding| binding.symbol.clone()).collect()
    }

    /// The condition that a point lies in its region.
    pub fn region(&self) -> Expr {
        Expr::all(self.over.iter().map(Binding::membership)).and(&self.given)
    }

    /// The function that is integrated or bounded: for a norm, the absolute value.
    pub fn operand(&self) -> Expr {
        if matches!(self.measure, Measure::L1 | Measure::Linf) { self.body.abs() } else { self.body.clone() }
    }

    /// The same quantity, with a norm written as an integral or a supremum of an absolute value.
    pub fn without_norm(&self) -> Self {
        let measure = match self.measure {
            Measure::L1 => Measure::Integral,
            Measure::Linf => Measure::Sup,
            other => other,
        };
        Self { measure, body: self.operand(), ..self.clone() }
    }

    /// Its variable and the range of that, if it has one and no side condition.
    pub fn line(&self) -> Option<(&Symbol, &Range)> {
        match self.over.as_slice() {
            [Binding { symbol, region: Region::Range(range) }] if self.given.is(1) => Some((symbol, range)),
            _ => None,
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        [&self.body, &self.given].into_iter().chain(self.over.iter().flat_map(|binding| binding.region.parts()))
    }

    pub fn map(&self, mut convert: impl FnMut(&Expr) -> Expr) -> Self {
        let rebind =
            |binding: &Binding| Binding { symbol: binding.symbol.clone(), region: binding.region.map(&mut convert) };
        let over = self.over.iter().map(rebind).collect();
        Self { measure: self.measure, body: convert(&self.body), over, given: convert(&self.given) }
    }

    pub(super) fn free_symbols(&self) -> Vec<Symbol> {
        let bound = self.variables();
        self.parts()
            .flat_map(Expr::symbols)
            .filter(|symbol| !bound.contains(symbol))
            .sorted()
            .dedup()
            .cloned()
            .collect()
    }
}
