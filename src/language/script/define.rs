//! Reading statements, and taking in definitions.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::faults::Unresolved;
use super::state::Script;
use crate::budget;
use crate::diagnostic::{Code, Diagnostic, Excerpt};
use crate::language::syntax::{self, Definition, Query, Statement};
use crate::networks::construction::Failure;
use crate::notation::{Binder, Shape, Term};

pub(super) fn defined_late(definition: &Definition, user: &str) -> Diagnostic {
    Diagnostic::new(Code::Definition, format!("`{}` is defined after `{user}` has used it", definition.name))
        .hint("move this definition up, or choose another name")
        .at(definition.source.place(definition.span))
}

impl Script<'_> {
    pub fn read(&mut self, excerpt: &Excerpt) -> Result<Vec<Statement>, Diagnostic> {
        self.source = Arc::clone(&excerpt.source);
        syntax::read(excerpt, &mut self.vocabulary)
    }

    pub fn define(&mut self, definition: Definition) -> Result<(), Diagnostic> {
        if let Some(earlier) = self.first_users.get(&definition.name) {
            return Err(defined_late(&definition, earlier));
        }
        for part in definition.body.mentions() {
            if let Shape::Name(name) = &part.shape
                && !definition.parameters.contains(name)
            {
                self.first_users.entry(name.clone()).or_insert_with(|| definition.name.clone());
            }
        }
        self.definitions.push(Arc::new(definition));
        Ok(())
    }

    /// Defines a name as the one expression of a text, which must have a value.
    pub fn define_number(&mut self, name: &str, excerpt: &Excerpt) -> Result<(), Diagnostic> {
        let refuse = |message: String| {
            Diagnostic::new(Code::Parameter, message)
                .hint("a parameter is a constant such as 1/10 or 2*pi")
                .at(excerpt.whole())
        };
        if self.own_definitions().any(|earlier| earlier.name == name) {
            return Err(refuse(format!("`{name}` is given twice")));
        }
        let body = self.term(excerpt)?;
        match budget::separately(self.effort.steps, || self.constant(&body, &self.top())).0 {
            Err(Unresolved::Symbolic(symbols)) => {
                return Err(refuse(format!("`{name}` must be a number, and `{}` has no value", symbols[0])));
            }
            Err(Unresolved::Failed(Failure::Input(fault))) => return Err(*fault),
            _ => self.vocabulary.declare(name, syntax::Role::Number),
        }
        self.define(Definition {
            name: name.into(),
            parameters: Vec::new(),
            span: body.span,
            body,
            source: Arc::clone(&excerpt.source),
        })
    }

    pub fn own_definitions(&self) -> impl DoubleEndedIterator<Item = &Definition> {
        self.definitions.iter().map(|definition| &**definition)
    }

    /// The definitions that some terms rest on, directly or through others, in their order.
    pub fn definitions_behind<'t>(
        &'t self,
        terms: impl IntoIterator<Item = &'t Term>,
        over: &'t [Binder],
    ) -> Vec<&'t Definition> {
        let ends = over.iter().flat_map(|binder| binder.set.parts());
        let mut names: BTreeSet<String> =
            terms.into_iter().chain(ends).flat_map(Term::names).map(String::from).collect();
        names.retain(|name| over.iter().all(|binder| binder.name != *name));
        let mut found = Vec::new();
        for definition in self.own_definitions().rev() {
            if names.contains(&definition.name) {
                names.extend(
                    definition.body.names().map(String::from).filter(|name| !definition.parameters.contains(name)),
                );
                found.insert(0, definition);
            }
        }
        found
    }

    /// The symbols that a term leaves free, itself or through its definitions.
    pub fn free_names(&self, term: &Term) -> BTreeSet<String> {
        let bodies = self
            .definitions_behind([term], &[])
            .into_iter()
            .map(|definition| (&definition.body, definition.parameters.as_slice()));
        let names = bodies.chain([(term, [].as_slice())]).flat_map(|(body, parameters)| {
            let names =
                body.mentions().into_iter().filter(|part| matches!(part.shape, Shape::Name(_))).filter_map(Term::head);
            names.map(String::from).filter(|name| !parameters.contains(name))
        });
        let has_value = |name: &String| {
            ["pi", "e"].contains(&name.as_str())
                || self.bound.contains_key(name)
                || self.lookup(name, &self.top()).is_some()
        };
        names.filter(|name| syntax::is_symbol(name) && !has_value(name)).collect()
    }

    /// Takes in the definitions of a text, and gives the one expression that follows them.
    pub fn query(&mut self, excerpt: &Excerpt) -> Result<Query, Diagnostic> {
        let mut statements = self.read(excerpt)?;
        let last = statements.pop();
        let misplaced = |statement: Option<Statement>| {
            Diagnostic::new(Code::Syntax, "one expression is expected here, after any definitions")
                .hint("claims are for `pulsecheck check`")
                .at(statement.map_or_else(|| excerpt.whole(), |statement| excerpt.source.place(statement.span())))
        };
        for statement in statements {
            let Statement::Definition(definition) = statement else { return Err(misplaced(Some(statement))) };
            self.define(definition)?;
        }
        if let Some(Statement::Query(query)) = last { Ok(query) } else { Err(misplaced(last)) }
    }

    /// A query that has no `where`.
    pub fn term(&mut self, excerpt: &Excerpt) -> Result<Term, Diagnostic> {
        let query = self.query(excerpt)?;
        let misplaced = |given: Term| {
            Diagnostic::new(Code::Syntax, "`where` cannot stand here")
                .hint("use if(condition, a, b)")
                .at(self.source.place(given.span))
        };
        query.given.map(misplaced).map_or(Ok(query.term), Err)
    }
}

impl Definition {
    /// Whether it gives a name to a number, as a parameter does.
    pub fn is_number(&self) -> bool {
        let is_constant = |part: &&Term| {
            !matches!(part.shape, Shape::Name(_) | Shape::Member(..)) || part.is_name("pi") || part.is_name("e")
        };
        self.parameters.is_empty()
            && !matches!(self.body.head(), Some("construction" | "network"))
            && self.body.mentions().iter().all(is_constant)
    }
}
