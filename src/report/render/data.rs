//! Results for programs: JSON, and a sweep as CSV.

use itertools::Itertools;
use serde_json::{Map, Value as Json, json};

use crate::decimal::Decimal;
use crate::kernel::expr::{Binding, Expr, Point, Quantity, Symbol};
use crate::kernel::number::{Direction, Enclosure, Extended, Rational};
use crate::language::script::{Answer, Checked, Domain, Report, Written as Theorem};
use crate::language::syntax::Query;
use crate::networks::Step;
use crate::networks::construction::{Compared, Construction, Recipe, Sweep, Tuned, Tuning};
use crate::networks::grid::{Design, Norm, Target};
use crate::networks::layers::{Activation, Shape};
use crate::notation::{Names, Shape as Written};
use crate::report::document::{Extras, Outline, Statement, Subject, function_terms, reason};
use crate::solver::Stop;
use crate::solver::quantity::{Place, Stretch, Value};
use crate::solver::signs::Case;
use crate::solver::strategy::draft::{Finding, Gap};
use crate::solver::strategy::{Derived, Evaluation, Fact, Ground, Outcome, Verdict};

const FORMAT: u32 = 1;

/// Writes values with a few more digits than were aimed for.
#[derive(Clone, Copy)]
struct Writer(u32);

fn point(point: &Point) -> Json {
    point.iter().map(|(symbol, value)| (symbol.to_string(), value.to_string())).collect()
}

fn network(shape: &Shape) -> Json {
    json!({
        "neurons": shape.neurons().to_string(),
        "inputs": shape.inputs.to_string(),
        "outputs": shape.outputs.to_string(),
        "depth": shape.depth().to_string(),
        "widths": shape.widths.iter().map(ToString::to_string).collect_vec(),
        "parameters": shape.parameters().to_string(),
    })
}

/// The ends of each side, unless the box is the unit cube.
fn domain(target: &Target) -> Json {
    let ends = |side: &Binding| side.region.parts().iter().map(ToString::to_string).collect_vec();
    if target.domain.is_cube() {
        json!({})
    } else {
        json!({ "domain": target.region().iter().map(ends).collect_vec() })
    }
}

fn gamma(design: &Design) -> Option<Value> {
    (design.activation == Activation::Relu).then(|| design.gamma.clone().into())
}

fn piece(stretch: &Stretch) -> Json {
    json!({
        "when": stretch.region.condition().to_string(),
        "value": stretch.formula.to_string(),
        "slope": stretch.slope.as_ref().map(ToString::to_string),
    })
}

/// The lines of a proof, and the methods that it trusts.
fn proof(outline: &Outline<'_>) -> Json {
    let steps = outline
        .lines
        .iter()
        .map(|line| json!({ "claim": outline.claim(line), "rule": line.rule(), "from": line.from() }));
    json!({ "steps": steps.collect_vec(), "trusted": outline.basis.trusted().iter().map(|method| method.name()).collect_vec() })
}

/// The points at which something fails, each with the functions that it fails for.
fn counterexample(functions: &[(Symbol, Quantity)], fact: &Fact, names: &Names) -> Json {
    let function = |(name, function): &(Symbol, Quantity)| {
        function_terms(name, function, names).map(|term| term.to_string()).into()
    };
    let functions: Json = functions.iter().map(function).collect::<Vec<(String, String)>>().into_iter().collect();
    fact.witness.iter().map(|own| extended(functions.clone(), point(own))).collect()
}

/// The name of a theorem, its steps if it is proved, and otherwise what keeps it from that.
fn theorem(written: &Theorem, names: &Names) -> Json {
    let (fact, mut fields) = (&written.judged.fact, json!({ "id": written.theorem.name }));
    let step = |(statement, rule, from): (Statement, &str, Vec<usize>)| json!({ "claim": statement.text(), "rule": rule, "from": from });
    let gap = |(gap, finding): &(Gap, Finding)| {
        let details = match finding {
            Finding::False(_, found) => json!({ "witness": counterexample(&found.functions, &found.fact, names) }),
            Finding::Open { missing: Some((_, condition)), .. } | Finding::Outside(condition) => {
                json!({ "missing": names.condition(condition).to_string() })
            }
            Finding::RestsOn(lemma) => json!({ "lemma": lemma }),
            _ => json!({}),
        };
        extended(json!({ "line": written.line_of(*gap), "gap": gap.name(), "result": finding.name() }), details)
    };
    if fact.verdict() == Verdict::Refuted {
        fields["witness"] = counterexample(&written.judged.functions, fact, names);
    }
    fields["gaps"] = written.failures().map(gap).collect();
    fields["steps"] = if fact.verdict() == Verdict::Proved {
        written.steps(names).into_iter().map(step).collect()
    } else {
        json!([])
    };
    fields["trusted"] = fact.basis().trusted().iter().map(|method| method.name()).collect();
    fields
}

/// The proof of a step of the lecture. Its construction is called `T`.
fn step_proof(step: Step, fact: &Fact) -> Json {
    let term = Written::Member("T".into(), step.name().into(), Vec::new()).into();
    let has_own = matches!(fact.basis().theorems(), [_]);
    let names = Names::default();
    proof(&if has_own {
        Outline::of_basis(fact.basis(), &names)
    } else {
        Outline::of_statement(fact, &names, Statement { term, over: Vec::new(), given: None })
    })
}

fn case(query: &Query, case: &Case<Derived<Expr>>, names: &Names) -> Json {
    let found = json!({ "when": case.when.condition().to_string(), "value": case.result.value.to_string() });
    extended(found, proof(&Outline::of_case(query, case, names)))
}

/// An object with the fields of another after its own.
fn extended(mut object: Json, more: Json) -> Json {
    if let (Json::Object(fields), Json::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

/// What a reason goes on to say of the part that is open.
fn open_part(fact: &Fact) -> String {
    let open = fact.open_part();
    let statement = open.statement.map(|own| format!("; the first open part is {}", own.condition()));
    let quantity = open.quantity.map(|own| format!("; no exact value was found for {own}"));
    let case = open.case.map(|own| format!("; it is open only where {}", own.condition()));
    [statement, quantity, case].into_iter().flatten().collect()
}

impl Writer {
    fn end(self, end: &Extended, direction: Direction) -> String {
        match end {
            Extended::Finite(end) => Decimal::round(end, self.0.max(12) + 5, direction).to_text(400),
            infinite => if infinite.sign().is_gt() { "inf" } else { "-inf" }.to_string(),
        }
    }

    fn value(self, value: &Value) -> Json {
        let end = |end: &Extended, direction: Direction| {
            value.enclosure.exact().map_or_else(|| self.end(end, direction), ToString::to_string)
        };
        json!({
            "exact": value.formula.as_ref().filter(|formula| formula.is_writable()).map(ToString::to_string),
            "lower": end(&value.enclosure.lower, Direction::Down),
            "upper": end(&value.enclosure.upper, Direction::Up),
        })
    }

    fn claim(self, id: &str, fact: &Fact, expected: Verdict) -> Json {
        let witness = (!fact.witness.is_empty()).then(|| fact.witness.iter().map(point).collect_vec());
        let mut claim =
            json!({ "id": id, "verdict": fact.verdict().name(), "expected": expected.name(), "witness": witness });
        match &fact.ground {
            Ground::Sides(sides) => {
                claim["left"] = self.value(&sides.left);
                claim["right"] = self.value(&sides.right);
            }
            Ground::Open { reason: stop, .. } => {
                claim["reason"] = format!("{}{}", reason(stop), open_part(fact)).into()
            }
            _ => {}
        }
        if let Some(condition) = &fact.holds_when {
            claim["holds_when"] = condition.condition().to_string().into();
        }
        claim
    }

    fn checked(self, (index, checked): (usize, &Checked)) -> Json {
        let expected = if checked.assertion.expected { Verdict::Proved } else { Verdict::Refuted };
        let mut claim = self.claim(&format!("claim-{}", index + 1), &checked.fact, expected);
        match checked.domain() {
            Domain::Whole => {}
            Domain::Where(condition) => claim["defined_when"] = condition.condition().to_string().into(),
            Domain::Unstated => claim["defined_when"] = Json::Null,
        }
        let place = &checked.place;
        let claim = extended(claim, json!({ "file": place.source.name, "line": place.line(), "text": place.text() }));
        match &checked.written {
            Some(written) => extended(claim, theorem(written, &checked.names)),
            None => extended(claim, proof(&Outline::of_claim(checked))),
        }
    }

    fn construction(self, construction: &Construction) -> Json {
        let lecture = &construction.lecture;
        let design = construction.lecture.design();
        let step = |step: &Step| {
            let mut claim = self.claim(step.name(), lecture.fact(*step), Verdict::Proved);
            if let Some(advice) = construction.advice(*step).first() {
                claim["advice"] = json!({ "parameter": advice.parameter.name(), "value": advice.value.to_string() });
            }
            extended(claim, step_proof(*step, lecture.fact(*step)))
        };
        let quantity = |norm: &Norm| (norm.name().to_string(), self.value(&construction.norm(*norm)));
        json!({
            "claims": Step::all(design.activation).iter().map(step).collect_vec(),
            "parameters": {
                "dim": design.dimension().to_string(),
                "cells": design.cells.to_string(),
                "rho": self.value(&construction.rho()),
                "eps": self.value(&Value::of(&lecture.eps, 15)),
                "gamma": gamma(design).map(|gamma| self.value(&gamma)),
            },
            "network": network(&design.shape()),
            "quantities": Norm::all(design.activation).iter().map(quantity).collect::<Map<_, _>>(),
        })
    }

    /// The box unless it is the unit cube, the networks that are compared, and the rounding of the one that is written.
    fn extras(self, extras: &Extras, construction: &Construction) -> Json {
        let target = &construction.lecture.design().target;
        let compared = |compared: &Compared| {
            let error = |error: &Evaluation| {
                let trusted = if let Outcome::Number(derived) = error.outcome() {
                    derived.basis.trusted().iter().map(|method| method.name()).collect()
                } else {
                    Vec::new()
                };
                extended(
                    self.value(&error.value().meet(&Enclosure::nonnegative().into())),
                    json!({ "trusted": trusted }),
                )
            };
            json!({
              "file": compared.file,
              "neurons": compared.shape.neurons().to_string(),
              "total_l1": error(&compared.l1),
              "total_sup": error(&compared.sup),
              "matching_neurons": compared.matched.as_ref().map(|[_, neurons]| neurons.to_string()),
            })
        };
        let mut fields = domain(target);
        if let Some(comparison) = &extras.comparison {
            fields["compared"] = comparison.others.iter().map(compared).collect();
        }
        if let Some((file, rounding)) = &extras.rounding {
            let above = |bound: &Rational| self.end(&bound.clone().into(), Direction::Up);
            fields["rounding"] = json!({
              "file": file,
              "precision": rounding.precision.name(),
              "largest_weight": above(&rounding.largest_weight),
              "of_weights": above(&rounding.of_weights),
              "of_arithmetic": above(&rounding.of_arithmetic),
            });
        }
        fields
    }

    fn recipe(self, recipe: &Recipe) -> Json {
        let claim = |(step, fact): &(Step, Fact)| {
            extended(self.claim(step.name(), fact, Verdict::Proved), step_proof(*step, fact))
        };
        let positive =
            |formula: Expr| self.value(&Value { enclosure: Enclosure::nonnegative(), formula: Some(formula) });
        let fields = json!({
          "claims": recipe.facts.iter().map(claim).collect_vec(),
          "parameters": {
            "dim": recipe.target.inputs.len().to_string(),
            "cells": recipe.cells.to_string(),
            "rho": recipe.rho.as_ref().map(|rho| self.value(&Value::of(rho, 15))),
            "eps": positive((&recipe.eps).into()),
            "gamma": recipe.ramps.as_ref().map(|ramps| positive(recipe.in_eps(&ramps.gamma))),
          },
          "network": { "neurons": recipe.in_eps(&recipe.neurons).to_string() },
        });
        extended(fields, domain(&recipe.target))
    }

    fn tuned(self, tuned: &Tuned) -> Json {
        let design = tuned.lecture.design();
        json!({
            "cells": design.cells.to_string(),
            "neurons": design.shape().neurons().to_string(),
            "gamma": gamma(design).map(|gamma| self.value(&gamma)),
        })
    }

    fn tuning(self, tuning: &Tuning) -> Json {
        let with_gamma_max = |tuned: &Tuned| {
            let largest = tuned.gamma_max.as_ref().map(|largest| self.value(largest));
            extended(self.tuned(tuned), json!({ "gamma_max": largest }))
        };
        let least = |tuned: &Tuned| json!({ "least": tuned.least });
        let hypothesis = tuning.recipe.lecture.fact(Step::Lipschitz);
        json!({
            "claims": [extended(self.claim(Step::Lipschitz.name(), hypothesis, Verdict::Proved), step_proof(Step::Lipschitz, hypothesis))],
            "recipe": with_gamma_max(&tuning.recipe),
            "proof": tuning.proof.as_ref().map(|tuned| extended(with_gamma_max(tuned), least(tuned))),
            "measured": tuning.measured.as_ref().map(|tuned| extended(self.tuned(tuned), least(tuned))),
        })
    }

    fn answer(self, query: &Query, answer: &Answer) -> Json {
        let (evaluation, stretches, names) = match answer {
            Answer::Shape(shape) => return json!({ "network": network(shape) }),
            Answer::Value(evaluation, stretches, names) => (evaluation, stretches, names),
        };
        let mut found = json!({ "value": self.value(&evaluation.value()) });
        match evaluation.outcome() {
            Outcome::Open(stop) => found["reason"] = reason(stop).into(),
            Outcome::Cases(cases) => {
                found = json!({ "cases": cases.iter().map(|own| case(query, own, names)).collect_vec() })
            }
            Outcome::Number(derived) => {
                if let [(_, measured)] = derived.premises.as_slice()
                    && let Some(place @ (Place::At(at) | Place::Towards(at))) = &measured.notes.place
                {
                    found[if matches!(place, Place::At(_)) { "at" } else { "towards" }] = point(at);
                }
                found["value"] =
                    extended(found["value"].take(), proof(&Outline::of_value(query, derived, self.0, names)));
            }
        }
        if !stretches.is_empty() {
            found["pieces"] = stretches.iter().map(piece).collect();
        }
        found
    }
}

pub fn document(verdict: Verdict, fields: impl serde::Serialize) -> String {
    #[derive(serde::Serialize)]
    struct Document<T> {
        format: u32,
        verdict: &'static str,
        #[serde(flatten)]
        fields: T,
    }
    let all = Document { format: FORMAT, verdict: verdict.name(), fields };
    serde_json::to_string_pretty(&all).expect("JSON can be written") + "\n"
}

pub fn json(subject: &Subject) -> String {
    let writer = Writer(subject.digits());
    let claims = |reports: &[Report]| {
        let claims = reports.iter().flat_map(|report| &report.claims).enumerate();
        json!({ "claims": claims.map(|claim| writer.checked(claim)).collect_vec() })
    };
    let fields = match subject {
        Subject::Prove(_, construction, extras) => {
            extended(writer.construction(construction), writer.extras(extras, construction))
        }
        Subject::Recipe(_, recipe) => writer.recipe(recipe),
        Subject::Eval(evaluated, _) => writer.answer(&evaluated.query, &evaluated.answer),
        Subject::Check(reports) => claims(reports),
        Subject::Handout(report, _) => claims(std::slice::from_ref(report)),
        Subject::Sweep(sweep) => {
            let row = |row: &Construction| {
                extended(json!({ "verdict": row.lecture.verdict().name() }), writer.construction(row))
            };
            let rows = sweep.rows.iter().map(row).collect_vec();
            json!({ "sweep": sweep.parameter.name(), "rows": rows })
        }
        Subject::Tune(tuning, extras) => extended(writer.tuning(tuning), writer.extras(extras, &tuning.construction)),
    };

    document(subject.verdict(), fields)
}

/// The document for a command that could not start.
pub fn undecided_json(stop: &Stop) -> String {
    document(Verdict::Undecided, json!({ "reason": reason(stop), "claims": [] }))
}

/// Every number is a decimal, which a spreadsheet cannot take for a date as it would `1/8`.
pub fn csv(sweep: &Sweep, digits: u32) -> String {
    let writer = Writer(digits);
    let row = |construction: &Construction| {
        let lecture = &construction.lecture;
        let design = construction.lecture.design();
        let near = |value: &Value| writer.end(&value.enclosure.upper, Direction::Up);
        let mut fields = vec![
            ("dim".to_string(), design.dimension().to_string()),
            ("eps".into(), near(&Value::of(&lecture.eps, 15))),
            ("cells".into(), design.cells.to_string()),
            ("gamma".into(), gamma(design).as_ref().map(near).unwrap_or_default()),
            ("neurons".into(), design.shape().neurons().to_string()),
        ];
        for norm in Norm::all(design.activation) {
            let value = construction.norm(*norm);
            fields.extend([
                (format!("{}_lower", norm.name()), writer.end(&value.enclosure.lower, Direction::Down)),
                (format!("{}_upper", norm.name()), near(&value)),
            ]);
        }
        fields.extend(
            Step::all(design.activation)
                .iter()
                .map(|step| (step.name().to_string(), lecture.fact(*step).verdict().name().to_string())),
        );
        fields
    };
    let rows = sweep.rows.iter().map(row).collect_vec();
    let head = rows.first().map(|row| row.iter().map(|field| &field.0).join(","));
    head.into_iter()
        .chain(rows.iter().map(|row| row.iter().map(|field| &field.1).join(",")))
        .map(|line| line + "\n")
        .collect()
}
