//! A script's definitions so far, and what a name means at each place in it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Loader;
use super::faults::{Places, Unresolved};
use super::objects::Objects;
use super::prelude::PRELUDE;
use crate::budget::Effort;
use crate::diagnostic::{Code, Diagnostic, Place, Source, Span};
use crate::kernel::expr::{Expr, Point, Quantity, Symbol};
use crate::language::syntax::{Definition, Vocabulary};
use crate::notation::{Names, Term};
use crate::solver::strategy::draft::Lemma;

/// What names mean at one place.
#[derive(Clone, Default)]
pub struct Scope {
    /// The arguments of the enclosing function, and the variables bound inside it.
    pub locals: BTreeMap<String, Expr>,
    /// Values for symbols, which reach into the definitions that leave them free.
    pub values: Rc<Point>,
    /// The variables that are bound around this place, which reach into definitions too.
    pub variables: Rc<BTreeSet<Symbol>>,
    /// How many definitions come before this place.
    pub visible: usize,
    /// The positions of those among them that cannot be seen from here.
    pub hidden: Vec<usize>,
    /// Inside the prelude, the place in the script from which it was called.
    pub caller: Option<Span>,
    /// Inside a definition, the text that it stands in.
    pub source: Option<Arc<Source>>,
}

/// What a definition is read as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sort {
    Number,
    Condition,
}

/// A definition's position, what it is read as, its arguments, and what reaches into it.
type Call = (usize, Sort, Vec<Expr>, Rc<Point>, Rc<BTreeSet<Symbol>>);

/// The definitions so far, in which statements are read, judged and evaluated.
#[derive(Clone)]
pub struct Script<'a> {
    /// The text of the statement at hand.
    pub source: Arc<Source>,
    pub vocabulary: Vocabulary,
    /// Names whose meaning comes from outside, such as a student's answer: the inputs, and a formula in them.
    pub(super) bound: BTreeMap<String, (Vec<Symbol>, Expr)>,
    pub effort: &'a Effort,
    pub loader: Loader<'a>,
    /// The script's own. Their positions come after those of the prelude.
    pub(super) definitions: Vec<Arc<Definition>>,
    /// For each name that a definition uses, the first that does.
    pub(super) first_users: FxHashMap<String, String>,
    pub places: Places,
    pub objects: Objects,
    pub(super) calls: FxHashMap<Call, Expr>,
    /// What the statement at hand has called by name.
    pub(super) names: Names,
    pub(super) depth: u32,
    pub(super) closes_sums: bool,
    /// The theorems that may be cited.
    pub lemmas: Vec<Arc<Lemma>>,
    /// Inside a theorem, its unknown functions, each with the region of its arguments.
    pub(super) unknowns: Option<BTreeMap<String, Quantity>>,
}

impl<'a> Script<'a> {
    pub fn new(source: &Arc<Source>, effort: &'a Effort, loader: Loader<'a>) -> Self {
        Self {
            source: Arc::clone(source),
            vocabulary: PRELUDE.vocabulary.clone(),
            bound: BTreeMap::new(),
            effort,
            loader,
            definitions: Vec::new(),
            first_users: FxHashMap::default(),
            places: Places::default(),
            objects: Objects::default(),
            calls: FxHashMap::default(),
            names: Names::default(),
            depth: 0,
            closes_sums: false,
            lemmas: Vec::new(),
            unknowns: None,
        }
    }

    /// The scope of a statement that follows all definitions so far.
    pub fn top(&self) -> Scope {
        Scope { visible: PRELUDE.count() + self.definitions.len(), ..Scope::default() }
    }

    /// The same for someone who may not use some of the script's own definitions.
    pub fn top_without(&self, is_hidden: impl Fn(&str) -> bool) -> Scope {
        let own = PRELUDE.count()..self.top().visible;
        Scope { hidden: own.filter(|position| is_hidden(&self.definition(*position).name)).collect(), ..self.top() }
    }

    /// Forgets what was resolved, so that places and norms are those of the next statement.
    pub fn restart(&mut self) {
        self.calls.clear();
        self.places.0.clear();
        self.names = Names::default();
        self.objects.trusted.clear();
    }

    pub fn place(&self, span: Span, scope: &Scope) -> Place {
        scope.source.as_ref().unwrap_or(&self.source).place(scope.caller.unwrap_or(span))
    }

    pub fn fault(
        &self,
        code: Code,
        span: Span,
        scope: &Scope,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Unresolved {
        Diagnostic::new(code, message).hint(hint).at(self.place(span, scope)).into()
    }

    pub(super) fn definition(&self, position: usize) -> &Arc<Definition> {
        position.checked_sub(PRELUDE.count()).map_or_else(|| PRELUDE.definition(position), |own| &self.definitions[own])
    }

    pub fn lookup(&self, name: &str, scope: &Scope) -> Option<usize> {
        let is_meant = |position: &usize| self.definition(*position).name == name && !scope.hidden.contains(position);
        (PRELUDE.count()..scope.visible)
            .rfind(is_meant)
            .or_else(|| PRELUDE.position(name).filter(|position| *position < scope.visible))
    }

    /// Gives a name a meaning from outside, or takes it away. What was built on its old one is forgotten.
    pub fn bind(&mut self, name: &str, meaning: Option<(Vec<Symbol>, Expr)>) {
        let rests_on_it = |position: &usize| {
            let body = &self.definition(*position).body;
            let behind = self.definitions_behind([body], &[]).into_iter().map(|definition| &definition.body);
            behind.chain([body]).flat_map(Term::mentions).any(|part| part.head() == Some(name))
        };
        let stale: Vec<usize> = self.objects.positions().filter(rests_on_it).collect();
        self.objects.forget(&stale);
        self.calls.clear();
        self.bound.remove(name);
        self.bound.extend(meaning.map(|meaning| (name.into(), meaning)));
    }

    /// A bound name stands in for the last definition of that name, and so only where that one is meant.
    pub(super) fn bound_as(&self, name: &str, scope: &Scope) -> Option<&(Vec<Symbol>, Expr)> {
        let meaning = self.bound.get(name)?;
        (self.lookup(name, scope) == self.lookup(name, &self.top())).then_some(meaning)
    }

    /// The scope of a definition's body.
    pub fn inside(&self, position: usize, arguments: &[Expr], span: Span, scope: &Scope) -> Scope {
        let locals = self.definition(position).parameters.iter().cloned().zip(arguments.iter().cloned()).collect();
        let caller = (position < PRELUDE.count()).then(|| scope.caller.unwrap_or(span));
        let source =
            if caller.is_some() { scope.source.clone() } else { Some(Arc::clone(&self.definition(position).source)) };
        Scope {
            locals,
            values: Rc::clone(&scope.values),
            variables: Rc::clone(&scope.variables),
            visible: position,
            hidden: Vec::new(),
            caller,
            source,
        }
    }
}
