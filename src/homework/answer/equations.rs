//! The clauses of an answer as equations. Those whose names the others use are definitions, and the rest are results.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::dialects::{self, TRANSPOSED};
use super::lexicon::{self, Class, Genre, Lexicon};
use super::passed::Passed;
use super::typed::{self, Label};
use super::writeup::Clause;
use super::{MOST_READINGS, Read, matrices, too_many, unreadable_at};
use crate::decimal::Decimal;
use crate::diagnostic::Excerpt;
use crate::kernel::number::Signs;
use crate::language::syntax::{self, Query, Role, Statement, Vocabulary, lists};
use crate::notation::{Shape, Term, split_index};

const MOST_CLAUSES: usize = 200;

/// One way to take the right-hand side of an equation.
#[derive(Clone, Debug)]
pub struct Body {
    pub term: Term,
    /// Whether it is one of several that are said to be equal.
    pub is_side: bool,
}

#[derive(Clone, Debug)]
pub struct Equation {
    /// It has no name if there is no left-hand side.
    pub label: Label,
    pub bodies: Vec<Body>,
    /// The decimal in `π/4 ≈ 0.785`.
    pub rounded: Option<Excerpt>,
    pub text: Excerpt,
    /// A left-hand side that is no name, as `dy/dx` is.
    pub description: Option<Excerpt>,
}

#[derive(Default)]
pub struct Equations {
    pub results: Vec<Equation>,
    pub definitions: Vec<Equation>,
    /// The matrices that are written out, under the names that stand for them in the formulas.
    pub matrices: BTreeMap<String, Vec<Vec<Term>>>,
    /// The names that stand for the question's unit.
    pub units: Vec<String>,
    /// The names such as `h2` that stand for an entry of a vector.
    pub components: Vec<String>,
}

/// Each reading of a text, as its statements.
pub fn statements(text: &Excerpt, vocabulary: &Vocabulary) -> Read<Vec<Vec<Term>>> {
    // In a script, the rest of the line would be a comment.
    if let Some(at) = text.text.find('#') {
        return Err(unreadable_at(&text.part(at..at + 1), "`#` has no meaning here"));
    }
    let term = |statement: Statement| match statement {
        Statement::Query(Query { term, given: None, .. }) => Ok(term),
        _ => Err(unreadable_at(text, "an answer has no `let`, `claim` or `where`")),
    };
    let mut text = text.clone();
    dialects::respell(&mut text.text);
    dialects::respell_counts(&mut text.text, |letter| vocabulary.role(letter).is_none());
    let readings = syntax::readings(&text, vocabulary)?;
    readings.into_iter().map(|statements| statements.into_iter().map(term).collect()).collect()
}

/// Each reading of one formula. In `2/20 = 0.1` every side is one.
pub fn formulas(text: &Excerpt, vocabulary: &Vocabulary) -> Read<Vec<Body>> {
    let sides = |statements: Vec<Term>| match statements.into_iter().exactly_one() {
        Ok(Term { shape: Shape::Chain(first, links), .. }) if links.iter().all(|link| link.0 == Signs::ZERO) => {
            let sides = [*first].into_iter().chain(links.into_iter().map(|link| link.1));
            Ok(sides.map(|term| Body { term, is_side: true }).collect())
        }
        Ok(term) if term.is_condition() => Err(unreadable_at(text, "it is a statement, and a value was asked for")),
        Ok(term) => Ok(vec![Body { term, is_side: false }]),
        Err(_) => Err(unreadable_at(text, "it is not one formula")),
    };
    let readings = statements(text, vocabulary)?;
    // The sides of one reading are not said to equal those of another.
    let is_clear = readings.len() == 1;
    let sides = readings
        .into_iter()
        .map(sides)
        .flatten_ok()
        .map_ok(|body: Body| Body { is_side: body.is_side && is_clear, ..body });
    let sides: Vec<Body> = sides.try_collect()?;
    if sides.len() > MOST_READINGS { Err(too_many()) } else { Ok(sides) }
}

/// A clause whose right-hand side is not read yet.
#[derive(Clone)]
struct Unread {
    label: Label,
    body: Excerpt,
    whole: Excerpt,
}

/// The label of a definition of a unit, as in "where relu(t) = max(0, t)".
fn unit_label(text: &str) -> Option<(Label, &str)> {
    let (left, right) = text.split_once('=')?;
    let label = Label::read(left.trim_end_matches(':'))?;
    let Some(Class::Unit(unit)) = lexicon::listed(&label.name) else { return None };
    (label.parameters.len() == 1).then_some((Label { name: unit.name().into(), ..label }, right))
}

/// One for each label, since `a = b = 0` gives two names a value.
fn unread(clause: &Clause, is_alone: bool, lexicon: &Lexicon, vocabulary: &Vocabulary) -> Vec<Unread> {
    let text = &clause.text;
    let own_unit = if is_alone { None } else { unit_label(&text.text) };
    let (first, mut body) = own_unit.unwrap_or_else(|| typed::unlabelled(&text.text));
    let mut labels = vec![first];
    while !is_alone
        && let (label, rest) = typed::unlabelled(body)
        && !label.name.is_empty()
        && (lexicon.entry(&label.name).is_some()
            || matrices::is_layer(&label.name) && vocabulary.role(&label.name).is_none())
    {
        labels.push(label);
        body = rest;
    }
    // In `L = ‖w‖ = 5` and in the chain rule, a later side too only says what is computed.
    while let (label, rest) = typed::unlabelled(body)
        && label.name.is_empty()
        && let side = &body[..body.len() - rest.len()]
        && side.trim().len() > 1
        && side.ends_with('=')
    {
        body = rest;
    }
    if let Some(entry) = clause.entry
        && lexicon.entry(&labels[0].name).is_none()
    {
        labels[0].name.clone_from(&lexicon.names[entry]);
    }
    labels.into_iter().map(|label| Unread { label, body: text.slice(body.trim()), whole: text.clone() }).collect()
}

/// `(a, b) = (1, 2)` as two clauses, and likewise `(1, 2)` and `±1`.
fn entries(clause: &Clause, lexicon: &Lexicon) -> Vec<Clause> {
    let (text, (label, rest)) = (&clause.text, typed::unlabelled(&clause.text.text));
    let one = |text: Excerpt| Clause { text, entry: None };
    let tuples = lists::split(&text.text, "=").into_iter().map(typed::entries).collect_vec();
    if tuples.len() > 1 && tuples[0].len() > 1 && tuples.iter().map(Vec::len).all_equal() {
        let entry =
            |at: usize| Excerpt { text: tuples.iter().map(|tuple| tuple[at]).join(" = "), ..text.slice(tuples[1][at]) };
        return (0..tuples[0].len()).map(entry).map(one).collect();
    }
    let member =
        ["∈", r"\in"].iter().find_map(|sign| rest.split_once(sign)).filter(|(name, _)| typed::is_definiendum(name));
    let rest = member.filter(|_| lexicon.genre == Genre::Set).map_or(rest, |(_, set)| set);
    let braced = if lexicon.genre == Genre::Set { lists::inside(rest, &[(r"\{", r"\}"), ("{", "}")]) } else { None };
    let parts = typed::entries(braced.unwrap_or(rest));
    let parts = match parts.len() {
        _ if lexicon.entry(&label.name).is_some() => return vec![clause.clone()],
        0 | 1 if braced.is_none() => vec![clause.clone()],
        _ => parts.into_iter().map(|part| one(text.slice(part))).collect(),
    };
    let both_signs =
        |part: Clause| match ["±", r"\pm", "+/-"].iter().find(|sign| part.text.text.matches(**sign).count() == 1) {
            Some(sign) if lexicon.genre == Genre::Set => ["+", "-"]
                .map(|own| one(Excerpt { text: part.text.text.replace(sign, own), ..part.text.clone() }))
                .to_vec(),
            _ => vec![part],
        };
    parts.into_iter().flat_map(both_signs).collect()
}

/// `a, b = 1, 2` as a value for each name.
fn unpacked(clauses: Vec<Clause>, lexicon: &Lexicon) -> Vec<Clause> {
    let text = clauses.iter().map(|clause| &clause.text.text).join(", ");
    match text.split_once('=') {
        Some((names, values))
            if clauses.len() + 1 == 2 * lexicon.names.len()
                && clauses.len() > 1
                && !values.contains('=')
                && names.split(',').all(|name| lexicon.entry(name.trim()).is_some())
                && names.contains(',') =>
        {
            let pairs = names.split(',').zip(&clauses[lexicon.names.len() - 1..]);
            let named = |(name, value): (&str, &Clause)| Clause {
                text: value.text.slice(typed::unlabelled(&value.text.text).1),
                entry: lexicon.entry(name.trim()),
            };
            pairs.map(named).collect()
        }
        _ => clauses,
    }
}

/// Once every entry has its value, a condition on them or a formula with them put in is work.
fn pass_over_other_equations(clauses: &mut Vec<Clause>, passed: &mut Passed, lexicon: &Lexicon) {
    let label = |text: &Excerpt| typed::unlabelled(&text.text).0;
    let texts = clauses.iter().map(|clause| &clause.text).chain(&passed.formulas);
    let entries = texts.filter_map(|text| lexicon.entry(&label(text).name)).sorted().collect_vec();
    if entries.is_empty() || !entries.into_iter().eq(0..lexicon.names.len()) {
        return;
    }
    let is_work = |clause: &mut Clause| {
        let label = label(&clause.text);
        clause.entry.is_none()
            && clause.text.text.contains('=')
            && (label.name.is_empty() || !label.parameters.is_empty() && lexicon.entry(&label.name).is_none())
    };
    for work in clauses.extract_if(.., is_work) {
        passed.add_place(work.text.whole());
        passed.is_unsure = true;
    }
}

/// A formula without the rounded value after it.
fn without_rounding(body: &Excerpt) -> (Excerpt, Option<Excerpt>) {
    let parts = ["≈", r"\approx"].iter().find_map(|sign| body.text.rsplit_once(sign));
    match parts.map(|(exact, rounded)| (exact, rounded.trim())) {
        Some((exact, rounded)) if Decimal::parse(rounded).is_some() => (body.slice(exact), Some(body.slice(rounded))),
        _ => (body.clone(), None),
    }
}

struct Reader<'a> {
    lexicon: &'a Lexicon,
    vocabulary: Vocabulary,
    matrices: BTreeMap<String, Vec<Vec<Term>>>,
}

impl Reader<'_> {
    fn equation(&mut self, unread: &Unread) -> Read<Equation> {
        let (mut body, rounded) = without_rounding(&unread.body);
        if let Some((left, _)) = unread.body.text.split_once('=')
            && unread.body.start == unread.whole.start
            && typed::has_norm(left)
        {
            return Err(unreadable_at(&unread.body.slice(left), "this is not the norm itself"));
        }
        if self.lexicon.asks_order {
            body = dialects::within_orders(&body);
        }
        if self.lexicon.genre == Genre::Network {
            matrices::take_out(&mut body, &unread.label, &mut self.vocabulary, &mut self.matrices)?;
        }
        let parameters = unread.label.parameters.iter().map(String::as_str).collect_vec();
        let bodies = match parameters.as_slice() {
            [] => formulas(&body, &self.vocabulary)?,
            own => formulas(&body, &self.vocabulary.clone().with_symbols(own))?,
        };
        let left = unread.whole.text[..unread.body.start - unread.whole.start].trim_end_matches(['=', ' ']);
        let description = ((unread.label.name.is_empty()
            || left.contains('=') && !typed::is_definiendum(left.rsplit('=').next().unwrap_or(left)))
            && !["", "≈", r"\approx"].contains(&left))
        .then(|| unread.whole.slice(left));
        Ok(Equation { label: unread.label.clone(), bodies, rounded, text: unread.whole.clone(), description })
    }

    fn names_in(&self, equation: &Equation) -> BTreeSet<String> {
        let own = equation.bodies.iter().flat_map(|body| body.term.names()).collect_vec();
        let entries = own.iter().filter_map(|name| self.matrices.get(*name)).flatten().flatten().flat_map(Term::names);
        let is_free =
            |name: &&str| *name != equation.label.name && !equation.label.parameters.iter().any(|own| own == name);
        own.iter().copied().chain(entries).filter(is_free).map(String::from).collect()
    }
}

impl Equations {
    pub fn has_only_numbers(&self, term: &Term) -> bool {
        let is_constant = |rows: &Vec<Vec<Term>>| rows.iter().flatten().all(|entry| self.has_only_numbers(entry));
        term.names().all(|name| self.matrices.get(name).is_some_and(is_constant))
    }

    pub fn is_matrix(&self, term: &Term) -> bool {
        term.names().any(|name| self.matrices.contains_key(name))
    }

    /// `passed` holds the work, from which a definition is taken if the answer needs it.
    pub fn read(clauses: Vec<Clause>, passed: &mut Passed, lexicon: &Lexicon, vocabulary: &Vocabulary) -> Read<Self> {
        let is_tuple = |clause: &&Clause| typed::entries(typed::unlabelled(&clause.text.text).1).len() > 1;
        if lexicon.genre == Genre::Set
            && clauses.len() > 1
            && let Some(tuple) = clauses.iter().find(is_tuple)
        {
            return Err(unreadable_at(&tuple.text, "this may be a point or an interval, and numbers were asked for"));
        }
        let mut clauses = match lexicon.genre {
            Genre::List | Genre::Set => {
                unpacked(clauses, lexicon).iter().flat_map(|clause| entries(clause, lexicon)).collect()
            }
            _ => clauses,
        };
        if clauses.len() > MOST_CLAUSES {
            return Err(too_many());
        }
        let mut reader = Reader { lexicon, vocabulary: vocabulary.clone(), matrices: BTreeMap::new() };
        let mut units = Vec::new();
        if lexicon.genre == Genre::Network {
            let mut texts = clauses.iter().map(|clause| clause.text.clone()).collect_vec();
            dialects::respell_network(&mut texts, |name| vocabulary.role(name).is_some());
            units = dialects::unit_names(&texts, lexicon);
            units.retain(|name| vocabulary.role(name) != Some(Role::Number) && !vocabulary.defines(name));
            clauses.iter_mut().zip(texts).for_each(|(clause, text)| clause.text = text);
            reader.vocabulary.declare(TRANSPOSED, Role::Number);
            reader.vocabulary.declare("dot", Role::Function);
            reader.vocabulary = reader.vocabulary.with_symbols(&["x"]);
            units.iter().for_each(|name| reader.vocabulary.declare(name, Role::Function));
        }
        // An entry of a list may have been concluded in an earlier sentence.
        let entry = |text: &Excerpt| lexicon.entry(&typed::unlabelled(&text.text).0.name);
        if lexicon.genre == Genre::List {
            pass_over_other_equations(&mut clauses, passed, lexicon);
        }
        if lexicon.genre == Genre::List && clauses.iter().all(|clause| entry(&clause.text).is_some()) {
            let is_missing =
                |text: &&Excerpt| entry(text).is_some() && clauses.iter().all(|own| entry(&own.text) != entry(text));
            let missing = passed.formulas.iter().filter(is_missing).collect_vec();
            if missing.iter().map(|text| entry(text)).all_unique() {
                clauses.extend(missing.into_iter().map(|text| Clause { text: text.clone(), entry: None }));
            }
        }
        let is_alone = clauses.len() == 1;
        let stated = clauses.iter().flat_map(|clause| unread(clause, is_alone, lexicon, vocabulary)).collect_vec();
        let work = passed.formulas.iter().take(MOST_CLAUSES).map(|text| Clause { text: text.clone(), entry: None });
        let work = work.flat_map(|clause| unread(&clause, false, lexicon, vocabulary)).collect_vec();
        // The question's own symbols and definitions cannot be given other values.
        let is_definable = |label: &Label| {
            let is_unit = !label.parameters.is_empty() && !vocabulary.defines(&label.name);
            !label.name.is_empty()
                && (vocabulary.role(&label.name).is_none()
                    || is_unit && vocabulary.role(&label.name) == Some(Role::Function))
        };
        let candidates = work.iter().chain(if is_alone { &[] } else { stated.as_slice() });
        for Unread { label, .. } in candidates.filter(|own| is_definable(&own.label)) {
            reader
                .vocabulary
                .declare(&label.name, if label.parameters.is_empty() { Role::Number } else { Role::Function });
        }
        let mut equations: Vec<Equation> = stated.iter().map(|own| reader.equation(own)).try_collect()?;
        let mut used: BTreeSet<String> = equations.iter().flat_map(|own| reader.names_in(own)).collect();
        for earlier in work.iter().rev().filter(|own| is_definable(&own.label)) {
            if used.contains(&earlier.label.name) && equations.iter().all(|own| own.label.name != earlier.label.name) {
                let equation = reader.equation(earlier)?;
                used.extend(reader.names_in(&equation));
                equations.push(equation);
            }
        }
        // The one clause of an answer is its result, whatever its label.
        let mut results = equations.drain(..usize::from(is_alone)).collect_vec();
        let is_given = |name: &str| equations.iter().any(|own| own.label.name == name);
        let is_component = |name: &&String| {
            let (vector, index) = split_index(name);
            index.parse::<usize>().is_ok() && vocabulary.role(name).is_none() && !is_given(name) && is_given(vector)
        };
        let components = used.iter().filter(is_component).cloned().collect_vec();
        used.extend(components.iter().map(|name| split_index(name).0.to_string()));
        let is_definition =
            |own: &Equation| is_definable(&own.label) && (used.contains(&own.label.name) || own.label.is_unit());
        let (definitions, rest): (Vec<_>, Vec<_>) = equations.into_iter().partition(is_definition);
        results.extend(rest);
        if let Some(twice) = definitions.iter().duplicates_by(|own| &own.label.name).next() {
            return Err(unreadable_at(&twice.text, format!("`{}` is given twice", twice.label.name)));
        }
        // An entry of a list may serve in another one.
        results.extend(definitions.iter().filter(|own| lexicon.entry(&own.label.name).is_some()).cloned());
        if results.is_empty() {
            return Err(unreadable_at(&definitions[0].text, "it has only definitions, and no result"));
        }
        Ok(Self { results, definitions, matrices: reader.matrices, units, components })
    }
}
