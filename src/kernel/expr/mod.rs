//! The one expression tree, with every name resolved and every definition put in.
//!
//! Equal expressions are one allocation. Comparing them is a pointer test, and a network that
//! uses a unit many times holds it once.

mod binder;
mod build;
mod defined;
mod derivative;
mod function;
mod region;
mod rewrite;
mod switch;
mod symbol;
mod written_out;

pub use function::Function;
pub use region::{Binding, Bound, Frame, Measure, Quantity, Range, Region, Side};
pub use switch::Switch;
pub use symbol::{Point, Symbol};
pub use written_out::written_out_regions;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::budget;
use crate::kernel::number::{Enclosure, Rational, Signs};

/// A real-valued expression. A condition is an expression whose values are 1 and 0.
#[derive(Clone)]
pub struct Expr(Arc<Shared>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    Number(Rational),
    Pi,
    /// +∞, which only a region's end or the value of a quantity may be.
    Infinity,
    /// A number that is known by an enclosure alone, and so is finite if that is. The label tells
    /// such numbers apart.
    Enclosed {
        label: Expr,
        enclosure: Box<Enclosure>,
    },
    Symbol(Symbol),
    Sum(Vec<Expr>),
    Product(Vec<Expr>),
    Power(Expr, Expr),
    Apply(Function, Expr),
    Max(Expr, Expr),
    Min(Expr, Expr),
    Compare(Signs, Expr, Expr),
    /// Only the branch that is taken has to be defined.
    If(Expr, Expr, Expr),
    Quantity(Box<Quantity>),
    /// The value of an unknown function, or a coordinate of a point. It has one wherever its arguments have.
    /// Without arguments it is the function itself, which only stands for another name.
    Unknown(Symbol, Vec<Expr>),
}

struct Shared {
    node: Node,
    hash: u64,
    symbols: Arc<[Symbol]>,
    depth: u32,
    /// The number of nodes when written out as a tree, saturating.
    size: u32,
    features: u8,
}

/// Something that an expression may have anywhere inside it.
#[derive(Clone, Copy)]
pub enum Feature {
    /// An operation that is not defined for all arguments.
    Partial = 1,
    /// A kink or a jump.
    Switch = 2,
    Jump = 4,
    Quantity = 8,
    Infinity = 16,
    Enclosed = 32,
    /// Anything but the arithmetic of a network: a curve, a power, a product of two unknowns.
    Curve = 64,
    /// An unknown function, a point of any dimension, or a statement about all of a region. Each counts as a quantity too.
    Unknown = 128,
}

/// Shared parts make an expression exponentially longer when written out.
const LONGEST_WRITTEN: u32 = 2000;
/// What making a node is charged, beside its children.
const NODE_STEPS: usize = 3;

/// Live expressions by hash, and the size at which the dead are next swept out.
type Table = (FxHashMap<u64, SmallVec<[Expr; 1]>>, usize);

/// Each table has a cache line to itself, so that threads seldom wait for one another.
#[derive(Default)]
#[repr(align(128))]
struct Shard(Mutex<Table>);

const SHARDS: usize = 32;
static TABLES: LazyLock<[Shard; SHARDS]> = LazyLock::new(Default::default);

impl Node {
    pub fn children(&self) -> SmallVec<[&Expr; 3]> {
        match self {
            Self::Number(_) | Self::Pi | Self::Infinity | Self::Enclosed { .. } | Self::Symbol(_) => SmallVec::new(),
            Self::Sum(parts) | Self::Product(parts) | Self::Unknown(_, parts) => parts.iter().collect(),
            Self::Apply(_, argument) => smallvec::smallvec![argument],
            Self::Power(a, b) | Self::Max(a, b) | Self::Min(a, b) | Self::Compare(_, a, b) => smallvec::smallvec![a, b],
            Self::If(condition, then, otherwise) => smallvec::smallvec![condition, then, otherwise],
            Self::Quantity(quantity) => quantity.parts().collect(),
        }
    }

    fn free_symbols(&self) -> Arc<[Symbol]> {
        let children = self.children();
        match self {
            Self::Symbol(symbol) => Arc::new([symbol.clone()]),
            Self::Quantity(quantity) => quantity.free_symbols().into(),
            Self::Unknown(name, arguments) => {
                arguments.iter().flat_map(Expr::symbols).chain([name]).sorted().dedup().cloned().collect()
            }
            _ => {
                let all = || children.iter().flat_map(|child| child.symbols());
                match children.iter().max_by_key(|child| child.symbols().len()) {
                    Some(widest) if all().all(|symbol| widest.uses(symbol)) => Arc::clone(&widest.0.symbols),
                    _ => all().sorted().dedup().cloned().collect(),
                }
            }
        }
    }

    fn own_features(&self) -> u8 {
        use Feature::{Curve, Jump, Partial, Switch};
        let flag = |feature: Feature, present: bool| if present { feature as u8 } else { 0 };
        match self {
            Self::Number(_) | Self::Pi | Self::Symbol(_) | Self::Sum(_) => 0,
            Self::Infinity => Feature::Infinity as u8 | Partial as u8,
            Self::Enclosed { enclosure, .. } => Feature::Enclosed as u8 | flag(Partial, enclosure.ends().is_none()),
            Self::Quantity(quantity) => {
                let is_general = matches!(quantity.measure, Measure::All | Measure::Function)
                    || quantity.over.iter().any(Binding::is_general);
                Feature::Quantity as u8 | Partial as u8 | flag(Feature::Unknown, is_general)
            }
            Self::Unknown(..) => Feature::Unknown as u8 | Feature::Quantity as u8 | Partial as u8,
            Self::Product(factors) => flag(Curve, factors.iter().filter(|factor| !factor.is_constant()).count() > 1),
            Self::Power(base, exponent) => {
                let whole = exponent.number().is_some_and(|power| power.is_integer() && !power.is_negative());
                let positive = base.number().is_some_and(Rational::is_positive);
                flag(Partial, !whole && !positive)
                    | flag(Curve, !(base.is_constant() && exponent.is_constant()))
                    // 0^y jumps at y = 0.
                    | flag(Jump, !exponent.is_constant() && !positive)
            }
            Self::Apply(function, argument) => {
                let varies = !argument.is_constant();
                flag(Partial, function.is_partial())
                    | flag(Switch, function.is_switch())
                    | flag(Jump, function.jumps() && varies)
                    | flag(Curve, !function.is_switch() && varies)
            }
            Self::Max(..) | Self::Min(..) => Switch as u8,
            Self::Compare(..) | Self::If(..) => Switch as u8 | Jump as u8,
        }
    }
}

impl Expr {
    fn intern(node: Node) -> Self {
        budget::charge(NODE_STEPS + node.children().len());
        let hash = FxBuildHasher.hash_one(&node);
        let mut guard = TABLES[(hash >> 32) as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner);
        let (table, sweep_at) = &mut *guard;
        if let Some(known) = table.get(&hash).and_then(|bucket| bucket.iter().find(|known| known.0.node == node)) {
            return known.clone();
        }
        if table.len() > *sweep_at {
            table.retain(|_, bucket| {
                bucket.retain(|expr| Arc::strong_count(&expr.0) > 1);
                !bucket.is_empty()
            });
            *sweep_at = 2 * table.len() + 4096 / SHARDS;
        }
        let (mut depth, mut size, mut features) = (0, 1u32, node.own_features());
        for child in node.children() {
            depth = depth.max(child.0.depth + 1);
            size = size.saturating_add(child.0.size);
            features |= child.0.features;
        }
        let expr = Self(Arc::new(Shared { symbols: node.free_symbols(), node, hash, depth, size, features }));
        table.entry(hash).or_default().push(expr.clone());
        expr
    }

    pub fn node(&self) -> &Node {
        &self.0.node
    }

    /// The free symbols, in order.
    pub fn symbols(&self) -> &[Symbol] {
        &self.0.symbols
    }

    pub fn uses(&self, symbol: &Symbol) -> bool {
        self.0.symbols.binary_search(symbol).is_ok()
    }

    pub fn uses_any(&self, symbols: &[Symbol]) -> bool {
        symbols.iter().any(|symbol| self.uses(symbol))
    }

    pub fn is_constant(&self) -> bool {
        self.0.symbols.is_empty()
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.0.features & feature as u8 != 0
    }

    pub fn depth(&self) -> u32 {
        self.0.depth
    }

    pub fn size(&self) -> u32 {
        self.0.size
    }

    pub fn is_writable(&self) -> bool {
        self.size() <= LONGEST_WRITTEN
    }

    pub fn number(&self) -> Option<&Rational> {
        match self.node() {
            Node::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn symbol(&self) -> Option<&Symbol> {
        match self.node() {
            Node::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub fn quantity(&self) -> Option<&Quantity> {
        match self.node() {
            Node::Quantity(quantity) => Some(quantity),
            _ => None,
        }
    }

    /// Whether its only values are 1 and 0, by the way it is written.
    pub fn is_condition(&self) -> bool {
        match self.node() {
            Node::If(_, then, otherwise) => then.is_condition() && otherwise.is_condition(),
            node => matches!(node, Node::Compare(..)) || self.is(0) || self.is(1),
        }
    }

    /// Whether its only values are integers, by the way it is written and by which symbols are.
    pub fn is_integer(&self, is_integer: &dyn Fn(&Symbol) -> bool) -> bool {
        let all = || self.is_writable() && self.node().children().iter().all(|part| part.is_integer(is_integer));
        match self.node() {
            Node::Number(number) => number.is_integer(),
            Node::Symbol(symbol) => is_integer(symbol),
            Node::Apply(function, _) => function.jumps() || function.is_switch() && all(),
            Node::Sum(_) | Node::Product(_) | Node::Max(..) | Node::Min(..) => all(),
            _ => false,
        }
    }

    pub fn is(&self, integer: i32) -> bool {
        self.number().is_some_and(|number| crate::kernel::number::is(number, integer))
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

/// Deeper expressions are ordered by depth, since the iterates of a function differ only at the bottom.
const SHALLOW: u32 = 16;

/// An order by structure, so that it is the same in every run. Constants come first.
impl Ord for Expr {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        let rank = |expr: &Self| (!expr.is_constant(), expr.depth().max(SHALLOW));
        rank(self).cmp(&rank(other)).then_with(|| {
            // Comparing symbols and short numbers is part of the step that asks for it.
            budget::charge(match (self.number(), other.number()) {
                (Some(a), Some(b)) => crate::kernel::number::cost(a, b) / 4,
                _ => usize::from(self.depth().min(other.depth()) > 1),
            });
            self.node().cmp(other.node())
        })
    }
}

impl PartialOrd for Expr {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
