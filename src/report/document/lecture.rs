//! Constructions as the data that templates print.

use itertools::Itertools;
use serde_json::{Map, Value as Data, json};

use super::facts::literal;
use super::numbers::Style;
use super::outline::Outline;
use crate::kernel::expr::Expr;
use crate::kernel::number::{Direction, Rational};
use crate::kernel::proof::Claim;
use crate::language::syntax::Definition;
use crate::networks::construction::{
    Advice, Construction, Options, Parameter, Recipe, Sweep, Tuned, Tuning, Written, solve_for_gamma,
};
use crate::networks::grid::{Formula, Norm, Rounding, Target};
use crate::networks::layers::Activation;
use crate::networks::{Lecture, Step};
use crate::notation::{Names, Term};
use crate::solver::quantity::Value;
use crate::solver::strategy::Fact;

/// A bump's error is written as a formula up to this many inputs.
const MOST_INPUTS: usize = 5;
/// The formula is derived cell by cell up to this many.
const MOST_DERIVED_INPUTS: usize = 3;

/// Rounding that may add more than this part of the lecture's bound is pointed out.
const NEGLIGIBLE_PARTS: u8 = 10;

/// How much is said. All but a derivation is plain text, for the terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    Summary,
    /// A summary with the proofs.
    Steps,
    Derivation,
}

impl Style {
    /// One case of a formula. The only one has no condition.
    pub(super) fn formula_case(self, when: &Expr, value: &Expr) -> Data {
        json!({ "when": (!when.is(1)).then(|| self.condition(when)), "value": self.expr(value) })
    }

    fn formula(self, formula: &Formula) -> Vec<Data> {
        formula.cases.iter().map(|case| self.formula_case(&case.when, &case.result)).collect()
    }

    fn advice(self, advice: &Advice) -> Data {
        let value = match advice.parameter {
            Parameter::Rho => Self { tex: false, ..self }.decimal_first(&advice.value),
            _ => advice.value.to_string(),
        };
        json!({ "flag": advice.parameter.name(), "value": value })
    }

    fn advised(self, fact: &Fact, construction: &Construction, step: Step) -> Data {
        let mut data = self.fact(fact);
        data["advice"] = construction.advice(step).iter().map(|advice| self.advice(advice)).collect();
        data
    }

    fn design(self, lecture: &Lecture) -> Data {
        let design = lecture.design();
        json!({
            "dim": design.dimension(),
            "cells": self.count(&design.cells),
            "count": self.value(&Rational::from(design.count()).into()),
            "side": self.value(&design.side().into()),
            "gamma": self.value(&design.gamma.clone().into()),
            "plateau": design.has_plateau(),
            "eps": self.value(&Value::of(&lecture.eps, 12)),
            "twice_eps": self.value(&lecture.l1_bound(2)),
            "sample": design.sample.name(),
            "pulse": design.pulse.name(),
            "threshold": design.activation == Activation::Threshold,
            "shape": self.shape(&design.shape()),
        })
    }

    /// The box, unless it is the unit cube.
    fn domain(self, target: &Target) -> Data {
        if target.domain.is_cube() {
            return Data::Null;
        }
        let sides = target.region().iter().map(|side| side.binder().set).collect_vec();
        let sides = sides.iter().map(|side| if self.tex { side.tex() } else { side.to_string() });
        let [volume, longest] = [target.domain.volume(), target.domain.longest()].map(|size| self.term(&size.term()));
        json!({ "box": sides.format(if self.tex { r" \times " } else { " × " }).to_string(), "volume": volume, "longest": longest })
    }

    pub(super) fn rounding(self, file: &str, rounding: &Rounding, lecture: &Lecture) -> Data {
        let above = |bound: &Rational| Self { digits: 2, ..self }.end(&bound.clone().into(), Direction::Up);
        json!({
          "file": literal(file),
          "precision": rounding.precision.name(),
          "largest": above(&rounding.largest_weight),
          "of_weights": above(&rounding.of_weights),
          "of_arithmetic": above(&rounding.of_arithmetic),
          "matters": lecture.l1_bound(1).enclosure.lower < (rounding.of_arithmetic.clone() * NEGLIGIBLE_PARTS).into(),
        })
    }

    pub(super) fn recipe(self, recipe: &Recipe, definitions: &[Definition], detail: Detail) -> Data {
        let (target, eps, mut names) = (&recipe.target, Expr::from(&recipe.eps), Names::default());
        names.insert(&target.original, Term::name("g"), &target.inputs.iter().map(Expr::from).collect_vec());
        let step = |(step, fact): &(Step, Fact)| {
            let (mut data, has_proof) =
                (self.fact(fact), detail != Detail::Summary && !fact.basis().theorems().is_empty());
            data["advice"] = json!([]);
            data["proof"] = json!(has_proof.then(|| self.proof(&Outline::of_basis(fact.basis(), &names))));
            (step.name().to_string(), data)
        };
        let ramps = recipe.ramps.as_ref().map(|ramps| {
            let [height, weight, gamma] =
                [&ramps.height, &ramps.weight, &ramps.gamma].map(|own| self.decimal_first(own));
            json!({ "height": height, "weight": weight, "gamma": gamma, "spread": recipe.options.pulse.spread() })
        });
        json!({
          "setting": self.setting_of(&recipe.written, &recipe.options, target, recipe.rho.as_ref()),
          "definitions": self.definitions(definitions),
          "domain": self.domain(target),
          "dim": target.inputs.len(),
          "eps": self.expr(&eps),
          "bounds": ([1, 2].map(|factor| self.expr(&Expr::product([factor.into(), target.domain.volume(), eps.clone()])))),
          "least_constant": target.least_constant().ok().map(|least| self.value(&least.value)),
          "cells": self.expr(&recipe.cells),
          "neurons": self.expr(&recipe.neurons),
          "ramps": ramps,
          "steps": recipe.facts.iter().map(step).collect::<Map<_, _>>(),
        })
    }

    fn setting(self, Construction { written, options, lecture, .. }: &Construction) -> Data {
        self.setting_of(written, options, &lecture.design().target, lecture.rho.as_ref())
    }

    fn setting_of(self, written: &Written, options: &Options, target: &Target, rho: Option<&Expr>) -> Data {
        let inputs = &target.inputs;
        let named = match inputs.len() {
            ..=4 => self.symbols(inputs),
            count => {
                let dots = if self.tex { r"\dots" } else { "..." };
                format!("{}, {dots}, {}", self.symbols(&inputs[..1]), self.symbols(&inputs[count - 1..]))
            }
        };
        json!({
            "target": self.term(&written.term),
            "inputs": named,
            "rho": rho.map(|rho| self.decimal_first(rho)),
            "example_rho": Lecture::EXAMPLE_RHO,
            "given": {
                "rho": options.rho.is_some(),
                "cells": options.cells.is_some(),
                "gamma": options.gamma.is_some(),
            },
        })
    }

    /// A number as `3.3` and not as `33/10`, as one writes a constant that was rounded.
    fn decimal_first(self, number: &Expr) -> String {
        number.number().and_then(|number| self.terminating(number)).unwrap_or_else(|| self.expr(number))
    }

    /// With `derived`, also the formulas in γ, which only a full derivation shows.
    pub(super) fn construction(self, construction: &Construction, detail: Detail) -> Data {
        let lecture = &construction.lecture;
        let design = construction.lecture.design();
        let names = if detail == Detail::Summary { Names::default() } else { construction.names() };
        let step = |step: &Step| {
            let mut data = self.advised(lecture.fact(*step), construction, *step);
            let has_proof = detail != Detail::Summary && !lecture.fact(*step).basis().theorems().is_empty();
            data["proof"] =
                json!(has_proof.then(|| self.proof(&Outline::of_basis(lecture.fact(*step).basis(), &names))));
            (step.name().to_string(), data)
        };
        let derived =
            |claim: Claim| construction.derive(&claim).map(|fact| self.proof(&Outline::of_basis(fact.basis(), &names)));
        let steps: Map<String, Data> = Step::all(design.activation).iter().map(step).collect();
        let norms: Map<String, Data> = Norm::all(design.activation)
            .iter()
            .map(|norm| (norm.name().to_string(), json!(self.value(&construction.norm(*norm)))))
            .collect();
        let eps = Value::of(&lecture.eps, 40);
        let grid_bound = lecture.grid_bound();
        let compared = |bound: &Value| json!({ "value": self.value(bound), "chain": self.against(bound, &eps) });
        let mut data = json!({
            "setting": self.setting(construction),
            "design": self.design(lecture),
            "domain": self.domain(&design.target),
        "steps": steps,
            "norms": norms,
            "verdict": lecture.verdict().name(),
            "grid_bound": grid_bound.as_ref().map(compared),
        "grid_l1_bound": lecture.grid_l1_bound().map(|bound| self.value(&bound)),
            "least_constant": design.target.least_constant().ok().map(|least| self.value(&least.value)),
        });
        if design.activation == Activation::Relu {
            let network_bound = construction.norm(Norm::AlphaSum).times(&construction.norm(Norm::BumpL1));
            data["network_bound"] = json!(self.value(&network_bound));
            data["total_bound"] = json!(lecture.grid_l1_bound().map(|bound| self.value(&bound.plus(&network_bound))));
        }
        if detail == Detail::Derivation && design.activation == Activation::Relu {
            let solved =
                if design.dimension() <= MOST_INPUTS { solve_for_gamma(lecture, construction.digits()) } else { None };
            data["pulse_formula"] = json!(construction.pulse_formula().map(|formula| self.formula(&formula)));
            data["pulse_proof"] = json!(derived(design.pulse_claim()));
            let claim = solved
                .as_ref()
                .filter(|_| design.dimension() <= MOST_DERIVED_INPUTS)
                .and_then(|(formula, _)| design.bump_claim(formula));
            data["bump_proof"] = json!(claim.and_then(derived));
            data["bump_formula"] = solved.map_or(
                Data::Null,
                |(formula, largest)| json!({ "cases": self.formula(&formula), "largest": self.value(&largest) }),
            );
        }
        data
    }

    fn tuned(self, name: &str, tuned: Option<&Tuned>, recipe: &Lecture) -> Data {
        let found = tuned.map(|tuned| {
            let design = tuned.lecture.design();
            let saving = Rational::from((recipe.design().shape().neurons(), design.shape().neurons()));
            let total = if design.activation == Activation::Threshold { Norm::TotalSup } else { Norm::TotalL1 };
            json!({
                "design": self.design(&tuned.lecture),
                "gamma_max": tuned.gamma_max.as_ref().map(|largest| self.value(largest)),
                "least": tuned.least,
                "saving": Self { digits: 3, ..self }.end(&saving.into(), Direction::Down),
                "error": self.value(&tuned.lecture.norm(total, 3)),
            })
        });
        json!({ "name": name, "found": found })
    }

    pub(super) fn tuning(self, tuning: &Tuning) -> Data {
        let recipe = &tuning.recipe.lecture;

        json!({
            "setting": self.setting(&tuning.construction),
            "design": self.design(recipe),
        "domain": self.domain(&recipe.design().target),
            "hypothesis": self.advised(recipe.fact(Step::Lipschitz), &tuning.construction, Step::Lipschitz),
            "designs": tuning.designs().map(|(name, tuned)| self.tuned(name, tuned, recipe)),
        })
    }

    pub(super) fn sweep(self, sweep: &Sweep) -> Data {
        let rows = sweep.rows.iter().map(|row| self.construction(row, Detail::Summary)).collect_vec();
        json!({ "parameter": sweep.parameter.name(), "rows": rows })
    }
}
