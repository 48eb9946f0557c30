//! A function as gates, each of which reads earlier ones. Nearly all the work of a network is in its weighted sums.

use rustc_hash::FxHashMap;

use super::Real;
use crate::kernel::expr::{Expr, Function, Node, Symbol};

use crate::kernel::taylor::{self, FAST, Taylor};

/// A weight is its double up to a few roundings, or else it is smaller than this.
const NEGLIGIBLE: f64 = 1e-200;
const ACTIVATIONS: [Function; 4] = [Function::Sigmoid, Function::Tanh, Function::Erf, Function::Softplus];

pub enum Gate {
    /// The first gates are the variables, in their order.
    Input,
    /// Each earlier gate with its weight, and a bias.
    Sum(Vec<(usize, f64)>, Real),
    /// The identity on the right of 0, and this slope on the left.
    Kink(usize, f64),
    Product(usize, usize),
    /// The gate that it reads, and which of the curves it is.
    Curve(usize, usize),
}

/// How many of each thing a circuit has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub inputs: usize,
    pub weights: usize,
    pub kinks: usize,
    /// All products and curves, and those among them that networks have as activations.
    pub bends: usize,
    pub smooth_units: usize,
}

/// Its last gate is its value.
pub struct Circuit {
    pub(super) gates: Vec<Gate>,
    /// Functions of one variable, to second order.
    pub(super) curves: Vec<Taylor<f64>>,
    /// The most gates that one reads, or that read one.
    pub(super) fan: usize,
    pub size: Size,
}

struct Compiler {
    circuit: Circuit,
    done: FxHashMap<Expr, usize>,
    curves: FxHashMap<Expr, usize>,
}

fn enclose(constant: &Expr) -> Real {
    match constant.number() {
        Some(number) => Real::rational(number, FAST),
        None => Real::enclosing(&taylor::constant(constant, 20), FAST),
    }
}

fn weight(constant: &Expr) -> Option<f64> {
    let exact = enclose(constant);
    let is_close = exact.width() <= 4.0 * f64::EPSILON * exact.magnitude() || exact.magnitude() < NEGLIGIBLE;
    (exact.is_bounded() && is_close).then(|| exact.middle())
}

impl Compiler {
    /// A term as a gate and its weight.
    fn weighted(&mut self, term: &Expr) -> Option<(usize, f64)> {
        let Node::Product(factors) = term.node() else { return Some((self.compile(term)?, 1.0)) };
        if let [constant, varying] = factors.as_slice()
            && constant.is_constant()
        {
            return Some((self.compile(varying)?, weight(constant)?));
        }
        let (constant, varying): (Vec<Expr>, Vec<Expr>) = factors.iter().cloned().partition(Expr::is_constant);
        Some((self.compile(&Expr::product(varying))?, weight(&Expr::product(constant))?))
    }

    fn sum(&mut self, terms: &[Expr]) -> Option<Gate> {
        let bias: Real = terms.iter().filter(|term| term.is_constant()).map(enclose).sum();
        let varying = terms.iter().filter(|term| !term.is_constant());
        let weights: Vec<_> = varying.map(|term| self.weighted(term)).collect::<Option<_>>()?;
        self.circuit.size.weights += weights.len();
        Some(Gate::Sum(weights, bias))
    }

    fn kink(&mut self, argument: &Expr, left: f64) -> Option<Gate> {
        self.circuit.size.kinks += 1;
        Some(Gate::Kink(self.compile(argument)?, left))
    }

    fn curve(&mut self, argument: &Expr, function: impl Fn(&Expr) -> Expr) -> Option<Gate> {
        let (variable, curves) = (Symbol::new("t"), &mut self.circuit.curves);
        let index = *self.curves.entry(function(&(&variable).into())).or_insert_with_key(|function| {
            curves.push(Taylor::new(function, &[variable], 2, FAST));
            curves.len() - 1
        });
        self.circuit.size.bends += 1;
        Some(Gate::Curve(self.compile(argument)?, index))
    }

    fn gate(&mut self, expr: &Expr) -> Option<Gate> {
        let excess = |a: &Expr, b: &Expr| (a - b).apply(Function::Relu);
        match expr.node() {
            _ if expr.is_constant() => self.sum(std::slice::from_ref(expr)),
            Node::Sum(terms) => self.sum(terms),
            Node::Product(factors) if factors.iter().any(Expr::is_constant) => self.sum(std::slice::from_ref(expr)),
            Node::Product(factors) => {
                self.circuit.size.bends += 1;
                Some(Gate::Product(self.compile(&factors[0])?, self.compile(&Expr::product(factors[1..].to_vec()))?))
            }
            Node::Apply(Function::Relu, argument) => self.kink(argument, 0.0),
            Node::Apply(Function::Abs, argument) => self.kink(argument, -1.0),
            Node::Max(a, b) => self.sum(&[b.clone(), excess(a, b)]),
            Node::Min(a, b) => self.sum(&[a.clone(), -&excess(a, b)]),
            Node::Apply(function, argument) => {
                self.circuit.size.smooth_units += usize::from(ACTIVATIONS.contains(function));
                self.curve(argument, |t| t.apply(*function))
            }
            Node::Power(base, exponent) if exponent.is_constant() => self.curve(base, |t| t.pow(exponent)),
            Node::Power(base, exponent) if base.is_constant() => self.curve(exponent, |t| base.pow(t)),
            Node::Compare(relation, a, b) => self.curve(&(a - b), |t| t.has_sign(*relation)),
            _ => None,
        }
    }

    fn compile(&mut self, expr: &Expr) -> Option<usize> {
        if let Some(known) = self.done.get(expr) {
            return Some(*known);
        }
        let gate = self.gate(expr)?;
        self.circuit.gates.push(gate);
        self.done.insert(expr.clone(), self.circuit.gates.len() - 1);
        Some(self.circuit.gates.len() - 1)
    }
}

impl Circuit {
    /// None if the function has other symbols, or an operation that no gate does.
    pub fn new(function: &Expr, variables: &[Symbol]) -> Option<Self> {
        let size = Size { inputs: variables.len(), ..Size::default() };
        let circuit = Self { gates: variables.iter().map(|_| Gate::Input).collect(), curves: Vec::new(), fan: 0, size };
        let done = variables.iter().map(Expr::from).zip(0..).collect();
        let mut compiler = Compiler { circuit, done, curves: FxHashMap::default() };
        let value = compiler.compile(function)?;
        let mut circuit = compiler.circuit;
        circuit.gates.push(Gate::Sum(vec![(value, 1.0)], Real::zero()));
        // Other gates read two at most, and that is counted for all.
        let mut readers = vec![2 * (circuit.size.kinks + circuit.size.bends); circuit.gates.len()];
        for gate in &circuit.gates {
            if let Gate::Sum(terms, _) = gate {
                terms.iter().for_each(|(read, _)| readers[*read] += 1);
                circuit.fan = circuit.fan.max(terms.len());
            }
        }
        circuit.fan = readers.into_iter().fold(circuit.fan, usize::max);
        Some(circuit)
    }

    /// The steps that one pass over a box takes.
    pub fn cost(&self) -> usize {
        let Size { inputs, weights, bends, .. } = self.size;
        (weights + 12 * self.gates.len()) * (3 + inputs / 4) / 80 + 10 * bends + inputs
    }
}
