//! The results of an answer's equations, as the value, the list or the network that a question asks for.

use itertools::Itertools;

use super::reader;
use super::steps::spelling;
use super::task::{Key, Task};
use crate::diagnostic::Excerpt;
use crate::homework::answer::{
    self, Body, Equation, Equations, Expansion, Function, Genre, Passed, Read, Reading, Tensor, typed,
};
use crate::homework::answer::{MOST_READINGS, combinations, too_many, unreadable, unreadable_at};
use crate::kernel::expr::{Expr, Symbol};
use crate::kernel::number::{Signs, power_of_ten};
use crate::notation::{Shape, Term, split_index};

/// The question's unit, if a definition is that written out.
fn as_unit(task: &mut Task<'_>, function: &Function) -> Option<Function> {
    let (Some(limits), [parameter]) = (&task.check.network, function.parameters.as_slice()) else { return None };
    let (unit, scope) = (limits.apply(Term::name(parameter)), task.scope.clone().with_variable(parameter));
    let [own, wanted] = &task.script.numbers(&[function.body.clone(), unit.clone()], &scope).ok()?[..] else {
        return None;
    };
    let is_unit = own == wanted || super::domain::Domain::everywhere().proves(&own.compare(Signs::ZERO, wanted));
    is_unit.then(|| Function { parameters: function.parameters.clone(), body: unit })
}

/// The names that a prompt gives to the question's unit, as in "let φ(t) = max(t, t/10)".
pub fn names_of_unit(task: &mut Task<'_>, prompt: &str) -> Vec<String> {
    let mut names = Vec::new();
    for (label, text) in answer::defined_functions(prompt, &task.vocabulary) {
        let vocabulary = task.vocabulary.clone().with_symbols(&[&label.parameters[0]]);
        if let Ok([body]) = answer::formulas(&text, &vocabulary).as_deref()
            && as_unit(task, &Function { parameters: label.parameters, body: body.term.clone() }).is_some()
        {
            names.push(label.name);
        }
    }
    names
}

fn expansion(task: &mut Task<'_>, equations: &Equations, bodies: Vec<Body>) -> Expansion {
    let mut expansion = Expansion::default();
    expansion.matrices.clone_from(&equations.matrices);
    expansion.components.clone_from(&equations.components);
    if let Some(limits) = &task.check.network {
        let unit = Function { parameters: vec!["t".into()], body: limits.apply(Term::name("t")) };
        expansion.functions.extend(equations.units.iter().map(|name| (name.to_string(), unit.clone())));
    }
    let bodies_and_entries =
        equations.results.iter().chain(&equations.definitions).flat_map(|own| &own.bodies).map(|body| &body.term);
    let mut names = bodies_and_entries.chain(equations.matrices.values().flatten().flatten()).flat_map(Term::names);
    let has_other_input = names.any(|name| name != "x" && task.inputs.contains(&Symbol::new(name)));
    // Beside a matrix, x is the vector of all inputs.
    if !equations.matrices.is_empty()
        && task.inputs.len() > 1
        && !has_other_input
        && equations.definitions.iter().all(|own| own.label.name != "x")
    {
        expansion.inputs = Some(task.inputs.iter().map(|input| Expr::from(input).term()).collect());
    }
    for (definition, body) in equations.definitions.iter().zip(bodies) {
        let function = Function { parameters: definition.label.parameters.clone(), body: body.term };
        expansion.functions.insert(definition.label.name.clone(), as_unit(task, &function).unwrap_or(function));
    }
    expansion
}

/// In `f(t) = …` the one input has another name.
fn in_inputs(task: &Task<'_>, equation: &Equation, term: &Term) -> Read<Term> {
    let own = equation.label.parameters.iter().map(|name| Symbol::new(name)).collect_vec();
    match (own.as_slice(), task.inputs.as_slice()) {
        ([own], [input]) if !task.symbols.contains(own) => Ok(term.with(&own.to_string(), &Expr::from(input).term())),
        (own, inputs) if own != inputs && own.iter().sorted().eq(inputs.iter().sorted()) => {
            Err(unreadable_at(&equation.text, "it lists the inputs in another order than the question"))
        }
        _ => Ok(term.clone()),
    }
}

/// Whether a decimal is within a unit of its last place.
fn is_rounded(task: &mut Task<'_>, exact: &Term, decimal: &str) -> bool {
    let places = decimal.split_once('.').map_or(0, |(_, places)| places.len().min(1000) as i32);
    let rounded = Term::from(Shape::Number(decimal.trim_start_matches('-').into()));
    let rounded = if decimal.starts_with('-') { Shape::Negation(rounded.into()).into() } else { rounded };
    let Ok(values) = task.script.numbers(&[exact.clone(), rounded], &task.scope) else { return false };
    task.domain.proves(&(&values[0] - &values[1]).abs().at_most(&power_of_ten(-places).into()))
}

/// A reading for each body of an equation.
fn expanded(task: &mut Task<'_>, equation: &Equation, expansion: &mut Expansion) -> Read<Vec<Reading>> {
    let reading = |body: &Body| {
        let value = expansion.of(&body.term).map_err(|cause| unreadable_at(&equation.text, cause))?;
        let terms: Vec<Term> = value.entries().into_iter().map(|term| in_inputs(task, equation, term)).try_collect()?;
        if terms.len() > 1 && terms.len() != task.length {
            return Err(unreadable_at(
                &equation.text,
                format!("this has {} entries, and {} was asked for", terms.len(), task.length),
            ));
        }
        if equation.rounded.as_ref().is_some_and(|decimal| !is_rounded(task, &terms[0], &decimal.text)) {
            return Err(unreadable_at(&equation.text, "its exact and its rounded value do not agree"));
        }
        Ok(Reading { is_side: body.is_side, ..Reading::of(terms) })
    };
    equation.bodies.iter().map(reading).collect()
}

/// The results in the order of the question's names, or of their own indices.
fn in_order<'e>(task: &Task<'_>, results: &[&'e Equation], passed: &mut Passed) -> Read<Vec<&'e Equation>> {
    let labels = results.iter().map(|result| split_index(&result.label.name)).collect_vec();
    let entry = |result: &&Equation| task.lexicon.entry(&result.label.name);
    let is_named = results.iter().map(entry).sorted().eq((0..task.question.names.len()).map(Some));
    // An output may be called by the function that it is to compute, as in `max = …`.
    let computes = |result: &&Equation| {
        let left = result.bodies.first().filter(|first| first.is_side && result.label.name.is_empty());
        let is_it = |key: &Key| {
            key.term.head() == Some(&result.label.name)
                || left.is_some_and(|left| spelling(&left.term) == spelling(&key.term))
        };
        task.check.key.iter().positions(is_it).exactly_one().ok()
    };
    let by_function = results.iter().map(computes).collect_vec();
    let is_numbered = labels.iter().map(|label| label.0).all_equal()
        && labels.iter().all_unique()
        && labels.iter().all(|label| label.1.parse::<usize>().is_ok());
    let is_code =
        |words: &String| ["def", "return"].iter().any(|keyword| words == keyword) || words.starts_with("import ");
    match task.lexicon.genre {
        Genre::Set => Ok(results.into()),
        _ if is_named => Ok(results.iter().copied().sorted_by_key(entry).collect()),
        Genre::Network if by_function.iter().all_unique() && !by_function.contains(&None) => {
            Ok(by_function.iter().zip(results).sorted_by_key(|pair| pair.0).map(|pair| *pair.1).collect())
        }
        Genre::Network if is_numbered => Ok(results
            .iter()
            .copied()
            .sorted_by_key(|result| (result.label.name.len(), result.label.name.clone()))
            .collect()),
        // A name or a word may give them another order.
        Genre::Network if labels.iter().any(|label| !label.0.is_empty()) || !passed.texts().iter().all(is_code) => {
            Err(unreadable("it is not clear which output is which").hint("call them y1, y2 and so on"))
        }
        Genre::Network => {
            passed.is_unsure |= results.iter().any(|result| result.bodies.len() > 1);
            Ok(results.into())
        }
        _ if labels.iter().all(|label| label.0.is_empty()) => Ok(results.into()),
        _ if results.iter().all(|result| entry(result).is_some()) && results.len() < task.length => {
            let is_given = |position: usize| results.iter().any(|result| entry(result) == Some(position));
            let missing = task.question.names.iter().enumerate().filter(|(position, _)| !is_given(*position));
            Err(unreadable(format!("it does not give {}", missing.map(|(_, name)| name).join(", "))))
        }
        _ => Err(unreadable("name each entry as the question does, or none, with commas between them")),
    }
}

fn list(
    task: &mut Task<'_>,
    results: &[&Equation],
    expansion: &mut Expansion,
    passed: &mut Passed,
) -> Read<Vec<Reading>> {
    let entries =
        in_order(task, results, passed)?.into_iter().map(|result| expanded(task, result, expansion)).try_collect()?;
    let joined = |entries: Vec<Reading>| Reading {
        is_side: entries.iter().any(|entry| entry.is_side),
        ..Reading::of(entries.into_iter().flat_map(|entry| entry.terms).collect())
    };
    Ok(combinations(entries)?.into_iter().map(joined).collect())
}

/// Results that are all said to be the answer.
fn sides(task: &mut Task<'_>, results: &[&Equation], expansion: &mut Expansion) -> Read<Vec<Reading>> {
    let readings: Vec<Reading> =
        results.iter().map(|result| expanded(task, result, expansion)).flatten_ok().try_collect()?;
    Ok(readings
        .into_iter()
        .map(|reading| Reading { is_side: reading.is_side || results.len() > 1, ..reading })
        .collect())
}

/// In "η = 0.15, so w = 0.4" the answer may be the first number, and the second a consequence.
fn refuse_consequence(task: &Task<'_>, result: &Equation, passed: &Passed) -> Read<()> {
    let (own, lexicon) = (&result.label.name, &task.lexicon);
    let may_be_asked = |work: &&Excerpt| {
        let name = typed::unlabelled(&work.text).0.name;
        let is_likelier = task.question.test.accept.is_some() || lexicon.has_name(&name) && !lexicon.has_name(own);
        let is_used = result.bodies.iter().any(|body| body.term.names().any(|used| used == name));
        !name.is_empty() && name != *own && is_likelier && !is_used && !lexicon.has_formula(&work.text)
    };
    match passed.formulas.iter().filter(|work| !own.is_empty() && work.start < result.text.start).find(may_be_asked) {
        Some(work) => Err(unreadable_at(work, "this may be the answer, and what follows a consequence")
            .hint("give the answer alone, or after `Answer:`")),
        None => Ok(()),
    }
}

fn value(task: &mut Task<'_>, results: &[&Equation], expansion: &mut Expansion, passed: &Passed) -> Read<Vec<Reading>> {
    results.iter().try_for_each(|result| refuse_consequence(task, result, passed))?;
    let have_one_name =
        results.iter().map(|result| &result.label.name).all_equal_value().is_ok_and(|name| !name.is_empty());
    let are_repeated = passed.has_work
        && results.iter().map(|result| result.bodies.last().map(|body| body.term.to_string())).all_equal();
    match results {
        [_, second, ..] if !have_one_name && !are_repeated => {
            Err(unreadable_at(&second.text, "it gives more than one value")
                .hint("give the answer alone, or after `Answer:`"))
        }
        _ => sides(task, results, expansion),
    }
}

fn layers(task: &Task<'_>, layers: &[&Equation], equations: &Equations, expansion: &mut Expansion) -> Read<Reading> {
    if equations
        .definitions
        .iter()
        .any(|own| answer::is_layer(&own.label.name) && own.bodies.iter().any(|body| equations.is_matrix(&body.term)))
    {
        return Err(unreadable_at(
            &layers[0].text,
            format!("`{}` is given, and no formula uses it", layers[0].label.name),
        ));
    }
    let named = |layer: &&Equation| -> Read<(String, Tensor)> {
        let [body] = layer.bodies.as_slice() else {
            return Err(unreadable_at(&layer.text, "this has several readings"));
        };
        Ok((layer.label.name.clone(), expansion.of(&body.term).map_err(|cause| unreadable_at(&layer.text, cause))?))
    };
    let named: Vec<_> = layers.iter().map(named).try_collect()?;
    let limits = task.check.network.as_ref().expect("a network was asked for");
    answer::network_of_layers(&named, (&task.inputs, task.length), limits, task.orientation).map_err(unreadable)
}

fn network(
    task: &mut Task<'_>,
    equations: &Equations,
    expansion: &mut Expansion,
    passed: &mut Passed,
) -> Read<Vec<Reading>> {
    let all = &equations.results;
    let (matrices, mut formulas): (Vec<_>, Vec<_>) =
        all.iter().partition(|own| all.len() > 1 && answer::is_layer(&own.label.name));
    // On the way to a network, an identity such as `y = relu(y) - relu(-y)` may be used, or a number be worked out.
    let is_identity =
        |own: &Equation| own.bodies.iter().any(|body| body.term.names().any(|name| name == own.label.name));
    let is_number = |own: &Equation| own.bodies.iter().all(|body| equations.has_only_numbers(&body.term));
    // It may be the start of `0,5`.
    let is_bare = |own: &Equation| own.label.name.is_empty() && !equations.is_matrix(&own.bodies[0].term);
    if let Some(last) = formulas.len().checked_sub(task.length).filter(|_| matrices.is_empty()) {
        for aside in formulas.extract_if(..last, |own| is_identity(own) || is_number(own) && !is_bare(own)) {
            passed.add_formula(&aside.text);
            passed.is_unsure = true;
        }
    }
    // Beside definitions, an equation without a name may be a check, as `f(0) = 1` is.
    passed.is_unsure |= !equations.definitions.is_empty()
        && formulas.iter().any(|own| own.label.name.is_empty() && own.bodies.len() > 1);
    // Units without an output may be meant to add up.
    passed.is_unsure |= formulas.len() > task.length;
    if let Some(number) = formulas.iter().find(|own| is_number(own)).filter(|_| all.len() > task.length) {
        return Err(unreadable_at(&number.text, "this number is no part of the network"));
    }
    let mut readings = match formulas.len() {
        0 => Vec::new(),
        count if task.length > 1 && count > 1 => list(task, &formulas, expansion, passed)?,
        _ => sides(task, &formulas, expansion)?,
    };
    if !matrices.is_empty() {
        readings.push(layers(task, &matrices, equations, expansion)?);
    }
    if !matrices.is_empty() && !formulas.is_empty() {
        readings.iter_mut().for_each(|reading| reading.is_side = true);
    }
    Ok(readings)
}

/// In `k = ⌈ρ/ε⌉ = ⌈17.5⌉ = 18`, a side with symbols that the question has not is the general formula.
/// So is one with an integral or its like that the question does not allow.
fn pass_over_general_sides(task: &Task<'_>, equations: &mut Equations, passed: &mut Passed) {
    let defined = equations.definitions.iter().map(|own| own.label.name.clone()).collect_vec();
    for equation in equations.results.iter_mut().chain(&mut equations.definitions).filter(|own| own.bodies.len() > 1) {
        let is_foreign = |name: &&str| {
            task.vocabulary.role(name).is_none()
                && !defined.iter().chain(&equation.label.parameters).any(|own| own == name)
        };
        let symbols = |body: &Body| body.term.names().filter(is_foreign).unique().count();
        let has_tool = |body: &Body| reader::forbidden(task, &body.term).is_some();
        let last = equation.bodies.iter().rposition(|body| symbols(body) > 0 || has_tool(body));
        // By itself, `2k = 18` may be an equation for k.
        let is_named =
            !equation.label.name.is_empty() || equation.description.is_some() || equation.text.text.starts_with('=');
        let is_calculation = is_named
            || symbols(&equation.bodies[0]) > 1
            || has_tool(&equation.bodies[0])
            || task.lexicon.asks_order && equation.bodies.len() > 2
            || equation.bodies[1..].iter().any(|body| matches!(body.term.shape, Shape::Name(_)));
        if let Some(last) = last
            && last + 1 < equation.bodies.len()
            && is_calculation
            && equation.bodies[0].is_side
        {
            equation
                .bodies
                .drain(..=last)
                .for_each(|body| passed.add_place(equation.text.source.place(body.term.span)));
            passed.has_work = true;
            passed.is_unsure |= !is_named;
        }
    }
}

/// A left side such as the vector of `y1` and `y2`, in that order, only names the outputs.
fn drop_output_vectors(task: &Task<'_>, equations: &mut Equations) {
    let is_output = |(entry, number): (&Term, usize)| matches!(&entry.shape, Shape::Name(name) if split_index(name).1 == number.to_string() && task.vocabulary.role(name).is_none() && equations.definitions.iter().all(|own| own.label.name != *name));
    for result in equations.results.iter_mut().filter(|result| result.bodies.len() > 1 && result.bodies[0].is_side) {
        if let Shape::Name(name) = &result.bodies[0].term.shape
            && let Some(rows) = equations.matrices.get(name)
            && rows.iter().flatten().zip(1..).all(is_output)
        {
            result.bodies.remove(0);
        }
    }
}

pub fn readings(task: &mut Task<'_>, mut equations: Equations, passed: &mut Passed) -> Read<Vec<Reading>> {
    if task.lexicon.genre == Genre::Network {
        drop_output_vectors(task, &mut equations);
    } else {
        pass_over_general_sides(task, &mut equations, passed);
    }
    let equations = &equations;
    equations
        .results
        .iter()
        .filter_map(|result| result.description.as_ref())
        .for_each(|left| passed.add_place(left.whole()));
    let results = equations.results.iter().collect_vec();
    let mut readings = Vec::new();
    for bodies in combinations(equations.definitions.iter().map(|own| own.bodies.clone()).collect())? {
        let expansion = &mut expansion(task, equations, bodies);
        readings.extend(match task.lexicon.genre {
            Genre::Network => network(task, equations, expansion, passed)?,
            Genre::List | Genre::Set => list(task, &results, expansion, passed)?,
            Genre::Value | Genre::Chain => value(task, &results, expansion, passed)?,
        });
        if readings.len() > MOST_READINGS {
            return Err(too_many());
        }
    }
    results.iter().filter_map(|result| result.rounded.as_ref()).for_each(|decimal| passed.add_formula(decimal));
    Ok(readings)
}
