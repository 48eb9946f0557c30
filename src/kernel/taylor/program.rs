//! An expression as a straight-line program for Taylor arithmetic.

use rustc_hash::FxHashMap;

use super::natural::whole;
use crate::kernel::expr::{Expr, Function, Node, Switch, Symbol};

/// An operation on the results of earlier ones, which are named by position.
#[derive(Clone, Debug)]
pub enum Operation {
    Constant(Expr),
    Variable(usize),
    Sum(Vec<usize>),
    Product(usize, usize),
    /// A constant, and what it multiplies.
    Scaled(usize, usize),
    Square(usize),
    Reciprocal(usize),
    /// The base, a natural exponent, and the same power formed by multiplying.
    WholePower(usize, u64, usize),
    /// The base, and a constant exponent.
    Power(usize, usize),
    /// The base, the exponent, and `exp(exponent * ln(base))`.
    VaryingPower(usize, usize, usize),
    /// A function whose derivative is written with the function itself.
    Recurrent(Function, usize),
    /// A function, its argument, and its derivative there.
    Antiderivative(Function, usize, usize),
    Staircase(Function, usize),
    /// A switch, and whether it takes the least of its branches.
    Switch(Switch<usize>, bool),
}

#[derive(Debug, Default)]
pub struct Program {
    pub operations: Vec<Operation>,
    /// Whether a result's range is worth narrowing by its Taylor form.
    pub narrowed: Vec<bool>,
    pub result: usize,
}

struct Compiler<'a> {
    program: Program,
    variables: &'a [Symbol],
    done: FxHashMap<Expr, usize>,
}

impl Program {
    pub fn new(expr: &Expr, variables: &[Symbol]) -> Self {
        let mut compiler = Compiler { program: Self::default(), variables, done: FxHashMap::default() };
        let result = compiler.argument(expr);
        Self { result, ..compiler.program }
    }
}

impl Compiler<'_> {
    fn push(&mut self, operation: Operation) -> usize {
        self.program.operations.push(operation);
        self.program.narrowed.push(false);
        self.program.operations.len() - 1
    }

    fn argument(&mut self, expr: &Expr) -> usize {
        let slot = self.compile(expr);
        self.program.narrowed[slot] |= !expr.is_constant() && expr.symbol().is_none();
        slot
    }

    fn multiplied(&mut self, base: usize, exponent: u64) -> usize {
        let operation = match exponent {
            1 => return base,
            _ if exponent.is_multiple_of(2) => Operation::Square(self.multiplied(base, exponent / 2)),
            _ => Operation::Product(self.multiplied(base, exponent - 1), base),
        };
        self.push(operation)
    }

    fn product(&self, a: usize, b: usize) -> Operation {
        match self.program.operations[a] {
            Operation::Constant(_) => Operation::Scaled(a, b),
            _ => Operation::Product(a, b),
        }
    }

    fn compile(&mut self, expr: &Expr) -> usize {
        if let Some(slot) = self.done.get(expr) {
            return *slot;
        }
        let operation = self.operation(expr);
        let slot = self.push(operation);
        self.done.insert(expr.clone(), slot);
        slot
    }

    fn operation(&mut self, expr: &Expr) -> Operation {
        use Function::{Cos, Cosh, Exp, Ln, Sigmoid, Sin, Sinh, Tan, Tanh};
        if !expr.uses_any(self.variables) {
            return Operation::Constant(expr.clone());
        }
        if let Some(switch) = expr.switch() {
            return Operation::Switch(switch.map(|part| self.argument(part)), matches!(expr.node(), Node::Min(..)));
        }
        match expr.node() {
            Node::Symbol(symbol) => {
                Operation::Variable(self.variables.iter().take_while(|other| *other != symbol).count())
            }
            Node::Sum(terms) => Operation::Sum(terms.iter().map(|term| self.compile(term)).collect()),
            Node::Product(factors) => {
                let (last, others) = factors.split_last().expect("a product has factors");
                let first = self.compile(&others[0]);
                let front = others[1..].iter().fold(first, |front, factor| {
                    let factor = self.compile(factor);
                    self.push(self.product(front, factor))
                });
                let last = self.compile(last);
                self.product(front, last)
            }
            Node::Power(base, exponent) => match whole(exponent) {
                Some(0) => Operation::Constant(1.into()),
                Some(-1) => match base.node() {
                    // The power of the reciprocal neither overflows nor cancels as the reciprocal of the power does.
                    Node::Power(inner, power) if whole(power).is_some_and(|count| count > 1) => {
                        self.operation(&inner.pow(&-power))
                    }
                    _ => Operation::Reciprocal(self.argument(base)),
                },
                Some(2) => Operation::Square(self.argument(base)),
                Some(count) => {
                    let base = if count < 0 { self.argument(&base.recip()) } else { self.argument(base) };
                    Operation::WholePower(base, count.unsigned_abs(), self.multiplied(base, count.unsigned_abs()))
                }
                None if exponent.is_constant() => Operation::Power(self.argument(base), self.compile(exponent)),
                None => {
                    let smooth = self.compile(&(exponent * &base.apply(Ln)).apply(Exp));
                    Operation::VaryingPower(self.argument(base), self.argument(exponent), smooth)
                }
            },
            Node::Apply(function, u) if function.jumps() => Operation::Staircase(*function, self.argument(u)),
            Node::Apply(function @ (Exp | Sin | Cos | Sinh | Cosh | Tan | Tanh | Sigmoid), u) => {
                Operation::Recurrent(*function, self.argument(u))
            }
            Node::Apply(function, u) => {
                Operation::Antiderivative(*function, self.argument(u), self.compile(&function.slope(u)))
            }
            _ => Operation::Constant(expr.clone()),
        }
    }
}
