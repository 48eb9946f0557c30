//! Putting values into the statements about all of a region: hypotheses, earlier steps and lemmas.

use std::cmp::Reverse;

use itertools::Itertools;

use super::abbreviations::{abbreviated, expansions};
use super::closer::{Citation, Closer, Strength, bare_name, quantities};
use super::matching::{Matcher, fitted, landmarks, layers, shares_function, sides};
use crate::kernel::expr::{Binding, Expr, Feature, Measure, Node, Point, Quantity, Symbol};
use crate::kernel::number::Signs;
use crate::kernel::polynomial::Form;
use crate::kernel::proof::Law;

/// No more instances of one fact are taken at a time.
const MOST_INSTANCES: usize = 6;
/// What a landmark that the goal has counts for, against one that it has not. Being the goal outweighs all.
const SHARED: i64 = 3;
const EXACT: i64 = 1000;

/// A comparison as its larger side minus its smaller side, and the signs that this has.
fn excess(comparison: &Expr) -> Option<(Expr, Signs)> {
    let Node::Compare(relation, a, b) = comparison.node() else { return None };
    Some(if relation.meets(Signs::POSITIVE) { (a - b, *relation) } else { (b - a, -*relation) })
}

/// What a goal looks like.
struct Target {
    sides: Vec<Expr>,
    landmarks: Vec<Expr>,
    /// The same in their canonical spelling, and the difference of its sides.
    spelled: Vec<Expr>,
    differences: Vec<Form>,
}

impl Citation {
    fn of(fact: &Expr) -> Self {
        Self { fact: fact.clone(), values: Default::default(), namesakes: Default::default() }
    }
}

impl Closer {
    fn rough_form(&self, expr: &Expr) -> Option<Form> {
        let known = self.memory.borrow().forms.get(expr).cloned();
        known.unwrap_or_else(|| {
            let form = self.context.canonical_form(expr).ok();
            self.memory.borrow_mut().forms.insert(expr.clone(), form.clone());
            form
        })
    }

    fn differences(&self, statement: &Expr) -> Vec<Form> {
        let difference = |link: Expr| {
            let form = self.rough_form(&excess(&link)?.0)?;
            Some(if form.leads_negatively() { -&form } else { form })
        };
        statement.conjuncts().into_iter().filter_map(difference).collect()
    }

    fn spelled(&self, statement: &Expr) -> Vec<Expr> {
        let spelled = |side: Expr| self.rough_form(&side).map_or(side, |form| form.to_expr());
        sides(statement)
            .into_iter()
            .chain(landmarks(statement))
            .map(spelled)
            .flat_map(|part| landmarks(&part))
            .unique()
            .collect()
    }

    fn target(&self, goal: &Expr) -> Target {
        let (mut landmarks, spelled) = (landmarks(goal), self.spelled(goal));
        // A term that is taken off a sum shows only in the canonical spelling.
        let seen = landmarks.iter().filter_map(|part| Some(self.rough_form(part)?.to_expr())).collect_vec();
        landmarks.extend(
            spelled.iter().filter(|part| matches!(part.node(), Node::Unknown(..)) && !seen.contains(part)).cloned(),
        );
        Target { sides: sides(goal), landmarks, spelled, differences: self.differences(goal) }
    }

    /// Whether a statement is plain, or is a fact in other words.
    fn is_known(&self, statement: &Expr) -> bool {
        let said = |comparison: &Expr| {
            excess(comparison).and_then(|(difference, signs)| Some((self.rough_form(&difference)?, signs)))
        };
        let mut facts =
            self.context.facts().iter().filter(|fact| fact.has(Feature::Unknown) && fact.universal().is_none());
        let is_repeated = |own: (Form, Signs)| {
            own.0.rational().is_some() || facts.any(|fact| said(fact).is_some_and(|other| other == own))
        };
        self.context.holds(statement) || self.context.is_finite(statement) && said(statement).is_some_and(is_repeated)
    }

    /// How much an instance has to do with the goal.
    fn relevance(&self, instance: &Expr, target: &Target) -> i64 {
        let each = self.spelled(instance).into_iter().map(|part| {
            if target.spelled.contains(&part) {
                SHARED
            } else if part.has(Feature::Quantity) && part.switch().is_none() {
                -2
            } else {
                0
            }
        });
        let is_goal = self.differences(instance).iter().any(|own| target.differences.contains(own));
        each.sum::<i64>() + if is_goal { EXACT } else { 0 }
    }

    /// A choice with each variable that is left standing for what has its name here.
    fn completed(&self, citation: &Citation, over: &[&Binding], mut choice: Point) -> Option<Point> {
        let expansions = expansions(&citation.fact.universal()?.given.conjuncts());
        for binding in over {
            let name = bare_name(&binding.symbol);
            let fixed = self.variables.get(&name).filter(|own| own.is_function() == binding.symbol.is_function());
            let namesake = fixed.map(Expr::from).or_else(|| citation.namesakes.get(&name).cloned());
            let defined = || expansions.get(&binding.symbol).map(|value| value.at(&choice));
            let value = choice.get(&binding.symbol).cloned().or(namesake).or_else(defined)?;
            choice.insert(binding.symbol.clone(), value);
        }
        over.iter()
            .map(|binding| Some((binding.symbol.clone(), fitted(binding, &choice[&binding.symbol], &choice)?)))
            .collect()
    }

    /// The points at which a general fact may bear on the goal, the likeliest first, each with its relevance.
    fn points(&self, citation: &Citation, is_cited: bool, target: &Target) -> Vec<(i64, Point)> {
        let (layers, body) = layers(&citation.fact);
        let over = layers.iter().flat_map(|layer| &layer.over).collect_vec();
        let matcher =
            Matcher { context: &self.context, open: over.iter().map(|binding| binding.symbol.clone()).collect() };
        let stated =
            |name: &&Symbol| citation.values.get(&bare_name(name)).map(|value| ((*name).clone(), value.clone()));
        let start: Point = matcher.open.iter().filter_map(|name| stated(&name)).collect();
        let by_size = |parts: Vec<Expr>| parts.into_iter().sorted_by_key(|part| Reverse(part.size())).collect_vec();
        // Parts without a formula tell the most. If they have all the variables, the others would only mislead.
        let (opaque, plain): (Vec<Expr>, Vec<Expr>) =
            landmarks(body).into_iter().partition(|part| matches!(part.node(), Node::Unknown(..) | Node::Quantity(_)));
        let is_told =
            |name: &Symbol| start.contains_key(name) || !body.uses(name) || opaque.iter().any(|part| part.uses(name));
        let is_enough = !opaque.is_empty() && matcher.open.iter().all(is_told);
        let patterns = if is_enough { by_size(opaque) } else { [by_size(opaque), by_size(plain)].concat() };
        let by_landmarks = matcher.choices(&patterns, &target.landmarks, vec![start.clone()]);
        // Almost anything matches a plain side, so that takes the writer's word.
        let by_sides = if is_enough || !is_cited {
            Vec::new()
        } else {
            matcher.choices(&by_size(sides(body)), &target.sides, vec![start.clone()])
        };
        let conditions =
            layers.iter().flat_map(|layer| layer.given.conjuncts()).filter(|condition| !condition.is(1)).collect_vec();
        let complete = |choice: Point| {
            let by_facts = || matcher.choices(&conditions, self.context.facts(), vec![choice.clone()]).into_iter();
            let by_names = self.completed(citation, &over, choice.clone());
            let others = by_names.is_none().then(by_facts).into_iter().flatten().take(MOST_INSTANCES);
            by_names
                .into_iter()
                .chain(others.filter_map(|choice| self.completed(citation, &over, choice)))
                .collect_vec()
        };
        let points = [start].into_iter().chain(by_landmarks).chain(by_sides).unique().flat_map(complete).unique();
        let is_possible =
            |point: &Point| layers.iter().all(|layer| self.context.truth(&layer.region().at(point)) != Some(false));
        let instances = points.filter(is_possible).map(|point| (body.at(&point), point));
        // Two points that are the same say nothing of a Lipschitz constant.
        let is_zero = |side: &Expr| {
            side.has(Feature::Unknown)
                && side.switch().is_some()
                && self.rough_form(side).is_some_and(|form| form.is_zero())
        };
        let is_idle = |instance: &Expr| sides(instance).iter().any(is_zero);
        let useful = instances.filter(|(instance, _)| !self.is_known(instance) && !is_idle(instance));
        let rated = useful
            .map(|(instance, point)| (self.relevance(&instance, target), self.differences(&instance), instance, point));
        let sorted = rated.sorted_by_key(|(relevance, ..)| Reverse(*relevance));
        let distinct = sorted.unique_by(|(_, differences, instance, _)| {
            if differences.is_empty() {
                Err(instance.clone())
            } else {
                Ok(instance.conjuncts().iter().filter_map(|link| self.rough_form(&excess(link)?.0)).collect_vec())
            }
        });
        distinct.map(|(relevance, _, _, point)| (relevance, point)).take(MOST_INSTANCES).collect()
    }

    /// Adds a general fact at a point, layer by layer, if its conditions can be shown there.
    fn add_instance(&mut self, fact: &Expr, point: &Point, is_meant: bool) -> Option<Expr> {
        let mut own = self.deeper()?;
        own.in_use.push(fact.clone());
        let mut reached = fact.clone();
        for layer in layers(fact).0 {
            let variables = reached.universal()?.variables();
            let values = variables.into_iter().zip(layer.variables()).map(|(new, old)| (new, point[&old].clone()));
            let unmet = self.unmet.borrow().len();
            let instance = own.add_law(Law::Specialization(reached, values.collect()));
            // What a condition lacked in its turn is of no help to a reader.
            let last = self.unmet.borrow_mut().drain(unmet..).next_back().filter(|_| instance.is_none());
            self.unmet.borrow_mut().extend(last.map(|last| super::Unmet {
                fact: Some(fact.clone()),
                is_telling: is_meant,
                ..last
            }));
            reached = instance?;
        }
        self.add(own.finish(&reached));
        self.add_values(&reached);
        Some(reached)
    }

    /// Adds a general fact for the fixed variables that have the names of its outermost ones.
    pub fn add_namesake_instance(&mut self, fact: &Expr) -> Option<Expr> {
        let over = fact.universal()?.over.iter().collect_vec();
        let point = self.completed(&Citation::of(fact), &over, Point::new())?;
        let instance = self.add_law(Law::Specialization(fact.clone(), point))?;
        self.add_values(&instance);
        Some(instance)
    }

    /// Adds what the facts say of all points of just these regions, if those are ranges of indices.
    pub(super) fn add_facts_on(&mut self, over: &[Binding]) {
        for index in over.iter().filter(|binding| binding.region.is_discrete() && !binding.is_general()) {
            let is_about_it = |fact: &&Expr| {
                fact.universal()
                    .is_some_and(|all| all.given.is(1) && matches!(&all.over[..], [own] if own.region == index.region))
            };
            for fact in self.context.facts().iter().filter(is_about_it).cloned().collect_vec() {
                let variable = fact.universal().map(|all| all.over[0].symbol.clone()).into_iter();
                self.add_law(Law::Specialization(fact, variable.map(|name| (name, (&index.symbol).into())).collect()));
            }
        }
    }

    /// What a fact says of all points: itself, or what its bound on an extremum or a Lipschitz constant means.
    fn general_facts(&mut self, fact: &Expr) -> Vec<Expr> {
        let mut found = Vec::new();
        for conjunct in fact.conjuncts() {
            let Node::Compare(relation, a, b) = conjunct.node() else { continue };
            for (side, relation, bound) in [(a, *relation, b), (b, -*relation, a)] {
                let Some(quantity) = side.quantity() else { continue };
                let is_bounded = match quantity.measure {
                    Measure::Sup | Measure::Linf | Measure::Lipschitz => relation.within(Signs::NONPOSITIVE),
                    measure => measure == Measure::Inf && relation.within(Signs::NONNEGATIVE),
                };
                let bound = if self.context.is_finite(bound) { bound } else { side };
                found.extend(is_bounded.then(|| self.meaning(quantity, bound)).flatten());
            }
            found.extend(conjunct.universal().filter(|_| abbreviated(&conjunct).is_none()).map(|_| conjunct.clone()));
        }
        found
    }

    fn meaning(&mut self, quantity: &Quantity, bound: &Expr) -> Option<Expr> {
        let law = Law::Bound(quantity.clone(), bound.clone());
        let meaning = law.inference().ok().filter(|_| self.context.is_finite(bound))?.gives;
        let meaning = if self.context.holds(&meaning) { meaning } else { self.add_law(law)? };
        meaning.conjuncts().pop()
    }

    /// Adds up to so many instances of each fact, and gives them.
    fn add_instances_of(&mut self, facts: &[Citation], goal: &Expr, most: usize, least_relevance: i64) -> Vec<Expr> {
        if self.depth == 0 || facts.is_empty() {
            return Vec::new();
        }
        let (target, mut added) = (self.target(goal), Vec::new());
        for citation in facts {
            for fact in self.general_facts(&citation.fact) {
                if self.in_use.contains(&fact) {
                    continue;
                }
                let is_cited = self.cited.iter().any(|own| own.fact == citation.fact);
                let points = self.points(&Citation { fact: fact.clone(), ..citation.clone() }, is_cited, &target);
                let is_relevant = |(rank, (relevance, _)): &(usize, (i64, Point))| {
                    *relevance >= least_relevance || *rank == 0 && least_relevance == EXACT
                };
                for (rank, (relevance, point)) in points.into_iter().enumerate().filter(is_relevant).take(most) {
                    // The less likely points are not worth a long search for the conditions.
                    let is_meant = is_cited && rank == 0 && relevance > 0 && self.is_at_top();
                    let strength = if rank == 0 { Strength::Full } else { Strength::Linear };
                    added.extend(self.with_at_most(strength, |closer| closer.add_instance(&fact, &point, is_meant)));
                }
            }
        }
        added
    }

    /// A goal, and what is cited of single values of its functions. Those are terms to put in too.
    fn with_cited_values(&self, goal: &Expr) -> Expr {
        let is_about_values =
            |fact: &Expr| quantities(fact).is_empty() && fact.universal().is_none() && shares_function(fact, goal);
        Expr::all(self.cited.iter().flat_map(|own| own.fact.conjuncts()).filter(is_about_values)).and(goal)
    }

    pub(super) fn add_best_instances(&mut self, goal: &Expr) {
        self.add_instances_of(&self.cited.clone(), &self.with_cited_values(goal), 1, EXACT);
    }

    /// Adds the instances of all facts that speak of the terms of an expression, and gives them.
    pub(super) fn add_instances_at(&mut self, terms: &Expr) -> Vec<Expr> {
        let is_cited = |fact: &Expr| self.cited.iter().any(|own| own.fact == *fact);
        let others = self.context.facts().iter().filter(|fact| {
            !is_cited(fact) && !quantities(fact).is_empty() || !is_cited(fact) && fact.universal().is_some()
        });
        let mut facts = self.cited.iter().cloned().chain(others.map(Citation::of)).collect_vec();
        // A finite extremum is its own bound.
        let is_extremum =
            |own: &Quantity| matches!(own.measure, Measure::Sup | Measure::Inf | Measure::Linf | Measure::Lipschitz);
        for quantity in quantities(terms).into_iter().filter(is_extremum) {
            facts.extend(self.meaning(&quantity, &quantity.clone().into()).as_ref().map(Citation::of));
        }
        self.add_instances_of(&facts, terms, MOST_INSTANCES, 1)
    }

    pub(super) fn add_instances(&mut self, goal: &Expr) {
        self.add_instances_at(&self.with_cited_values(goal));
    }

    /// Adds each general fact at one point of its own, so that a contradiction between them shows.
    pub(super) fn add_any_instances(&mut self) {
        for fact in self.context.facts().to_vec() {
            let Some(all) = fact.universal().filter(|all| !all.over.iter().any(Binding::is_general)) else { continue };
            let inner = |binding: &Binding| match binding.region.parts()[..] {
                [lower, upper] if !binding.region.is_discrete() => {
                    (binding.symbol.clone(), &(lower + upper) / &2.into())
                }
                ref ends => (binding.symbol.clone(), ends.first().map_or(0.into(), |end| (*end).clone())),
            };
            if layers(&fact).0.len() == 1
                && let Some(instance) = self.add_instance(&fact, &all.over.iter().map(inner).collect(), false)
            {
                self.add_instances_at(&instance);
            }
        }
    }
}
