//! Constructions and networks in scripts, and their members.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::faults::Unresolved;
use super::resolve::{Resolved, usage};
use super::state::{Scope, Script};
use crate::budget;
use crate::diagnostic::{Code, Span};
use crate::kernel::expr::{Expr, Feature, Point, Symbol};
use crate::kernel::number::{Enclosure, Rational, Signs, ratio};
use crate::kernel::proof::Method;
use crate::networks::Step;
use crate::networks::construction::{Construction, Failure, Given, Options, Written};
use crate::networks::grid::{Norm, Pulse, Sample};
use crate::networks::layers::{self, Activation, Network};
use crate::notation::{Shape, Term};
use crate::solver::decide::check_defined;
use crate::solver::quantity::{Evaluator, may_be_infinite};
use crate::solver::signs::Assumptions;
use crate::solver::strategy::{Fact, Verdict};
use crate::solver::{Stop, Trouble};

const SIZES: [&str; 5] = ["depth", "hidden_layers", "width", "neurons", "parameters"];
const OPTIONS: &str = "the options are eps, rho, dim, cells, gamma, sample, pulse and activation, each as NAME = VALUE";

pub enum Object {
    Construction(Rc<Construction>),
    Layers(Network),
    Formula(Expr, Vec<Symbol>, layers::Shape),
}

/// A definition's position, the values around it, and those of its symbols that are variables there.
type Occasion = (usize, Rc<Point>, BTreeSet<Symbol>);

#[derive(Clone, Default)]
pub struct Objects {
    /// Each object, with what tells it from every other of its name.
    built: FxHashMap<Occasion, (Rc<Object>, String)>,
    /// How many objects were built with a name and values that are written alike.
    namesakes: FxHashMap<String, usize>,
    /// The digits to which the norms of a construction are measured.
    pub digits: u32,
    /// Whether a norm was used that more digits would narrow.
    pub is_rough: bool,
    /// The methods behind the numbers and the truth values that the statement at hand has taken from objects.
    pub trusted: BTreeSet<Method>,
}

impl Objects {
    pub(super) fn positions(&self) -> impl Iterator<Item = usize> {
        self.built.keys().map(|key| key.0)
    }

    pub(super) fn forget(&mut self, positions: &[usize]) {
        self.built.retain(|(position, ..), _| !positions.contains(position));
    }

    fn keep(&mut self, occasion: Occasion, name: &str, object: Rc<Object>) {
        let values = occasion.1.iter().map(|(symbol, value)| format!(" {symbol}={value}")).join("");
        let count = self.namesakes.entry(format!("{name}{values}")).and_modify(|count| *count += 1).or_insert(1);
        let mark = if *count == 1 { values } else { format!("{values} ({count})") };
        self.built.insert(occasion, (object, mark));
    }
}

impl Object {
    pub fn shape(&self) -> layers::Shape {
        match self {
            Self::Construction(construction) => construction.lecture.design().shape(),
            Self::Layers(network) => network.shape(),
            Self::Formula(.., shape) => shape.clone(),
        }
    }
}

impl Script<'_> {
    fn choice<T: Copy>(&self, names: &[(&str, T)], term: &Term, scope: &Scope) -> Resolved<T> {
        let found = names.iter().find(|entry| term.is_name(entry.0)).map(|entry| entry.1);
        found.ok_or_else(|| {
            self.fault(
                Code::Parameter,
                term.span,
                scope,
                format!("`{term}` is not one of the choices"),
                format!("write {} or {}", names[0].0, names[1].0),
            )
        })
    }

    fn options(&mut self, written: &[Term], scope: &Scope) -> Resolved<Options> {
        let (mut options, mut seen) = (Options::default(), BTreeSet::new());
        for option in written {
            let unknown = self.fault(
                Code::Parameter,
                option.span,
                scope,
                "this is not an option of a construction, or is given twice",
                OPTIONS,
            );
            let Shape::Chain(name, links) = &option.shape else { return Err(unknown) };
            let (Shape::Name(name), [(Signs::ZERO, value)]) = (&name.shape, links.as_slice()) else {
                return Err(unknown);
            };
            if !seen.insert(name) {
                return Err(unknown);
            }
            let slot = match name.as_str() {
                "eps" => &mut options.eps,
                "rho" => &mut options.rho,
                "dim" => &mut options.dim,
                "cells" => &mut options.cells,
                "gamma" => &mut options.gamma,
                other => {
                    match other {
                        "sample" => options.sample = self.choice(&Sample::NAMES, value, scope)?,
                        "pulse" => options.pulse = self.choice(&Pulse::NAMES, value, scope)?,
                        "activation" => options.activation = self.choice(&Activation::NAMES, value, scope)?,
                        _ => return Err(unknown),
                    }
                    continue;
                }
            };
            *slot = Some(Given { value: self.constant(value, scope)?, place: self.place(value.span, scope) });
        }
        Ok(options)
    }

    /// A target, with a value for each quantity in it.
    pub fn target(&mut self, term: &Term, scope: &Scope) -> Resolved<Written> {
        let function = self.number(term, scope)?;
        let place = self.place(term.span, scope);
        let function = Evaluator::new(&Assumptions::none(), 30)
            .evaluate(&function)
            .map_err(|trouble| self.places.explain(trouble, &place))?;
        let places = std::mem::take(&mut self.places);
        let whole = place.clone();
        Ok(Written {
            term: term.clone(),
            function,
            place,
            explain: Rc::new(move |trouble: Trouble| places.explain(trouble, &whole)),
        })
    }

    /// Makes sure that each weight and bias of a network's formula is a real number.
    fn check_weights(&self, formula: &Expr, span: Span, scope: &Scope) -> Resolved<()> {
        let varying = formula.parts().into_iter().filter(|part| !part.is_constant()).collect_vec();
        let operands = varying.iter().flat_map(|part| part.node().children()).chain([formula]);
        for weight in operands.filter(|part| part.is_constant() && part.has(Feature::Partial)).unique() {
            let value = Evaluator::new(&Assumptions::none(), 6)
                .evaluate(weight)
                .and_then(|value| check_defined(&value, &[]).map(|()| value))
                .map_err(|trouble| self.places.explain(trouble, &self.place(span, scope)))?;
            if value.has(Feature::Infinity) {
                let message = format!("this is not a network: `{weight}` is infinite");
                return Err(self.fault(Code::Network, span, scope, message, "each weight and bias is a real number"));
            }
            if may_be_infinite(&value) {
                return Err(Failure::Open(Stop::Unsupported("a weight is not known to be finite")).into());
            }
        }
        Ok(())
    }

    /// The object that a term makes, if it makes one.
    pub fn build(&mut self, term: &Term, scope: &Scope) -> Resolved<Option<Object>> {
        let Shape::Call(name, arguments, _) = &term.shape else { return Ok(None) };
        Ok(Some(match (name.as_str(), arguments.as_slice(), self.lookup(name, scope)) {
            ("construction", [target, options @ ..], None) => {
                let options = self.options(options, scope)?;
                let target = self.target(target, scope)?;
                Object::Construction(Rc::new(Construction::new(target, &options, self.effort)?))
            }
            ("network", [Term { shape: Shape::Text(file), span }], None) => {
                let place = self.place(*span, scope);
                Object::Layers(Network::read(file, self.loader).map_err(|fault| fault.at(place))?)
            }
            ("network", [formula], None) => {
                let expr = self.number(formula, scope)?;
                // An input counts where it cancels, as in `0*y`.
                let names = formula.names();
                let named = names.filter(|name| self.lookup(name, scope).is_none()).map(Symbol::new);
                let named = named.filter(|symbol| symbol.is_coordinate() && !scope.values.contains_key(symbol));
                let inputs = expr.symbols().iter().cloned().chain(named).sorted().dedup().collect_vec();
                let hint = "a network is made of sums, constant multiples and units such as relu; \
                    abs(t) is relu(t) + relu(-t)";
                let shape = layers::Shape::of_formula(&expr, &inputs).map_err(|part| {
                    self.fault(
                        Code::Network,
                        formula.span,
                        scope,
                        format!("this is not a network: {part} is not a unit"),
                        hint,
                    )
                })?;
                self.check_weights(&expr, formula.span, scope)?;
                Object::Formula(expr, inputs, shape)
            }
            _ => return Ok(None),
        }))
    }

    /// The object that a term makes or names, if it does.
    pub fn object_of(&mut self, term: &Term, scope: &Scope) -> Resolved<Option<Rc<Object>>> {
        match if let Shape::Name(name) = &term.shape { self.lookup(name, scope) } else { None } {
            Some(position) => self.object(position, term.span, scope),
            None => Ok(self.build(term, scope)?.map(Rc::new)),
        }
    }

    /// The object that a definition names, if it names one.
    pub fn object(&mut self, position: usize, span: Span, scope: &Scope) -> Resolved<Option<Rc<Object>>> {
        let definition = Arc::clone(self.definition(position));
        if !definition.parameters.is_empty() || !matches!(definition.body.head(), Some("construction" | "network")) {
            return Ok(None);
        }
        let free = self.free_names(&definition.body).into_iter().map(|name| Symbol::new(&name));
        let variables = free.filter(|symbol| scope.variables.contains(symbol) && !symbol.is_coordinate());
        let occasion = (position, Rc::clone(&scope.values), variables.collect());
        if let Some((known, _)) = self.objects.built.get(&occasion) {
            return Ok(Some(Rc::clone(known)));
        }
        // An object binds its own inputs, so only its other symbols take values from outside.
        let is_network = definition.body.head() == Some("network");
        let mut inside = self.inside(position, &[], span, scope);
        Rc::make_mut(&mut inside.values).retain(|symbol, _| !is_network && !symbol.is_coordinate());
        // An index still waits for the value that was held back.
        let held_back = scope.values.keys().filter(|symbol| !symbol.is_coordinate()).cloned();
        inside.variables = Rc::new(occasion.2.iter().cloned().chain(held_back).collect());
        let closes_sums = std::mem::take(&mut self.closes_sums);
        let object = loop {
            match self.build(&definition.body, &inside) {
                Err(Unresolved::Symbolic(counts))
                    if is_network
                        && counts.iter().all(|count| scope.values.contains_key(count))
                        && !counts.iter().any(|count| inside.values.contains_key(count)) =>
                {
                    Rc::make_mut(&mut inside.values)
                        .extend(counts.into_iter().map(|count| (count.clone(), scope.values[&count].clone())));
                }
                built => break built,
            }
        };
        self.closes_sums = closes_sums;
        Ok(object?.map(Rc::new).inspect(|object| self.objects.keep(occasion, &definition.name, Rc::clone(object))))
    }

    fn owner(&mut self, name: &str, span: Span, scope: &Scope) -> Resolved<Rc<Object>> {
        let object = self.lookup(name, scope).map(|position| self.object(position, span, scope)).transpose()?.flatten();
        object.ok_or_else(|| {
            self.fault(
                Code::UnknownName,
                span,
                scope,
                format!("`{name}` is not a construction or a network, so it has no members"),
                usage("construction"),
            )
        })
    }

    pub fn inputs(&self, count: usize, arguments: &[Expr], span: Span, scope: &Scope) -> Resolved<()> {
        let message =
            || format!("this function has {count} input{}, not {}", if count == 1 { "" } else { "s" }, arguments.len());
        if arguments.len() == count {
            Ok(())
        } else {
            Err(self.fault(
                Code::Arguments,
                span,
                scope,
                message(),
                "give one argument for each input, or ask for a member such as .neurons",
            ))
        }
    }

    /// The output of an object's network.
    pub fn output(&mut self, object: &Object, arguments: &[Expr], span: Span, scope: &Scope) -> Resolved<Expr> {
        self.inputs(object.shape().inputs, arguments, span, scope)?;
        let output = match object {
            Object::Construction(construction) => construction.lecture.design().output(arguments),
            Object::Layers(network) if network.outputs() > 1 => {
                let message = format!("this network has {} outputs", network.outputs());
                return Err(self.fault(
                    Code::Arguments,
                    span,
                    scope,
                    message,
                    "name one of them: N.f1(…), N.f2(…) and so on",
                ));
            }
            Object::Layers(network) => network.apply(arguments).pop(),
            Object::Formula(formula, inputs, _) => {
                Some(formula.at(&inputs.iter().cloned().zip(arguments.iter().cloned()).collect()))
            }
        };
        budget::spend(1)?;
        Ok(output.ok_or(Failure::Open(Stop::Unsupported("the network has too many units to be written out")))?)
    }

    /// A label that no other number of the script has.
    fn label(&self, object: &Rc<Object>, owner: &str, member: &str) -> Expr {
        let mark = self.objects.built.values().find(|entry| Rc::ptr_eq(&entry.0, object)).map_or("", |entry| &entry.1);
        (&Symbol::new(&format!("{owner}.{member}{mark}"))).into()
    }

    pub fn member(
        &mut self,
        owner: &str,
        member: &str,
        arguments: &[Expr],
        span: Span,
        scope: &Scope,
    ) -> Resolved<Expr> {
        let object = self.owner(owner, span, scope)?;
        let shape = object.shape();
        let sizes =
            [shape.depth().into(), shape.widths.len().into(), shape.width(), shape.neurons(), shape.parameters()];
        let mut numbers: Vec<(&str, Expr)> = SIZES
            .into_iter()
            .zip(sizes)
            .chain([("dim", shape.inputs.into()), ("outputs", shape.outputs.into())])
            .map(|(name, size)| (name, Rational::from(size).into()))
            .collect();
        if let Object::Layers(network) = &*object
            && let ("f", Some(number @ 1..)) = Symbol::new(member).parts()
            && number as usize <= shape.outputs
        {
            self.inputs(shape.inputs, arguments, span, scope)?;
            return Ok(network.apply(arguments).swap_remove(number as usize - 1));
        }
        let mut others = vec![if shape.outputs == 1 { "f" } else { "f1, f2 and so on" }];
        if let Object::Construction(construction) = &*object {
            let lecture = &construction.lecture;
            let design = construction.lecture.design();
            if matches!(member, "g" | "h") {
                self.inputs(shape.inputs, arguments, span, scope)?;
                return Ok(if member == "g" { design.target.at(arguments) } else { design.staircase(arguments) });
            }
            let label = self.label(&object, owner, member);
            numbers.extend([
                ("cells", Rational::from(&design.cells).into()),
                ("gamma", design.gamma.clone().into()),
                ("eps", lecture.eps.clone()),
            ]);
            numbers.push(("rho", lecture.rho.clone().unwrap_or_else(|| construction.rho().to_expr(&label))));
            if member == "rho" && lecture.rho.is_none() {
                self.objects.trusted.insert(Method::Measurement);
            }
            let norms = Norm::all(design.activation);
            if let Some(norm) = norms.iter().find(|norm| norm.name() == member) {
                let value = lecture.norm(*norm, self.objects.digits);
                self.objects.is_rough |= value.formula.is_none();
                self.objects.trusted.insert(Method::GridNorms);
                numbers.push((member, value.to_expr(&label)));
            }
            others.extend(["g", "h"].into_iter().chain(norms.iter().map(|norm| norm.name())));
        }
        match numbers.iter().find(|entry| entry.0 == member) {
            _ if member == "f" => self.output(&object, arguments, span, scope),
            Some((_, value)) => Ok(value.clone()),
            _ => {
                let known = others.into_iter().chain(numbers.iter().map(|entry| entry.0)).join(", ");
                Err(self.fault(
                    Code::UnknownName,
                    span,
                    scope,
                    format!("`{owner}` has no number or function `{member}`"),
                    format!("it has {known}"),
                ))
            }
        }
    }

    /// The fact for one of a construction's claims.
    pub fn step(&mut self, owner: &str, member: &str, span: Span, scope: &Scope) -> Resolved<Fact> {
        let object = self.owner(owner, span, scope)?;
        let Object::Construction(construction) = &*object else {
            return Err(self.fault(
                Code::Arguments,
                span,
                scope,
                "a condition is needed here, and a network has no claims",
                "compare one of its numbers, as in N.neurons <= 3",
            ));
        };
        let steps = Step::all(construction.lecture.design().activation);
        let step = steps.iter().find(|step| step.name() == member);
        let hint = || {
            format!(
                "its claims are {}; a number must be compared with something",
                steps.iter().map(|step| step.name()).join(", ")
            )
        };
        step.map(|step| construction.lecture.fact(*step).clone()).ok_or_else(|| {
            self.fault(Code::UnknownName, span, scope, format!("`{owner}` has no claim `{member}`"), hint())
        })
    }

    pub fn member_condition(&mut self, owner: &str, member: &str, span: Span, scope: &Scope) -> Resolved<Expr> {
        let fact = self.step(owner, member, span, scope)?;
        self.objects.trusted.extend(fact.basis().trusted());
        Ok(match fact.verdict() {
            Verdict::Undecided => {
                let object = self.owner(owner, span, scope)?;
                Expr::enclosed(self.label(&object, owner, member), Enclosure::new(ratio(-1, 1), ratio(1, 1)))
                    .has_sign(Signs::POSITIVE)
            }
            verdict => (verdict == Verdict::Proved).into(),
        })
    }
}
