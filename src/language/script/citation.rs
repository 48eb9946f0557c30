//! What `by` points at: assumptions, earlier steps, and lemmas of this file or of another.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::Library;
use super::points::{is_point, point, tuple};
use super::resolve::Resolved;
use super::state::{Scope, Script};
use super::theorem::Progress;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::kernel::expr::{Binding, Expr, Measure, Point, Range, Region, Symbol};
use crate::language::syntax::{Citation, Definition};
use crate::notation::{Shape, Term};
use crate::solver::gaps::{bare_name, layers};
use crate::solver::strategy::draft::{Lemma, Reference, Source};

impl Script<'_> {
    pub(super) fn add_lemma(&mut self, lemma: Arc<Lemma>) -> Result<(), Diagnostic> {
        if self.lemmas.iter().any(|own| own.name == lemma.name) {
            let fault = Diagnostic::new(Code::Definition, format!("two theorems have the name `{}`", lemma.name));
            return Err(fault.hint("give one of them another name"));
        }
        self.lemmas.push(lemma);
        Ok(())
    }

    /// Lets the theorems of another file be cited. Its definitions stay there.
    pub fn import(&mut self, name: &str, span: Span, library: Library<'_>) -> Result<(), Diagnostic> {
        let place = self.source.place(span);
        let lemmas = library(name).map_err(|fault| fault.at(place.clone()))?;
        lemmas.into_iter().try_for_each(|lemma| self.add_lemma(lemma)).map_err(|fault| fault.at(place))
    }

    /// The value that `name = body`, or `name(parameters) = body`, gives a variable of a cited statement.
    fn value_for(
        &mut self,
        variable: &Binding,
        parameters: &[String],
        body: &Term,
        known: &Point,
        scope: &Scope,
    ) -> Resolved<Expr> {
        let dimensions = match &variable.region {
            Region::Functions(dimensions) => dimensions.iter().map(|dimension| dimension.at(known)).collect_vec(),
            Region::Power(_, dimension) if parameters.is_empty() => {
                return Ok(tuple(&self.number(body, scope)?, &dimension.at(known)));
            }
            _ if parameters.is_empty() => return self.scalar(body, scope),
            _ => Vec::new(),
        };
        let parameter =
            |(dimension, number): (&Expr, u32)| match Symbol::indexed("t", number).fresh(|name| scope.holds(name)) {
                name if dimension.is(0) => (Binding::new(&name, Range::default()), Expr::from(&name)),
                name => (
                    Binding { symbol: name.as_function(), region: Region::Power(Range::default(), dimension.clone()) },
                    point(&name, dimension),
                ),
            };
        let (over, arguments): (Vec<Binding>, Vec<Expr>) = dimensions.iter().zip(1..).map(parameter).unzip();
        let value = match &body.shape {
            Shape::Name(name) if parameters.is_empty() => Some(self.apply(name, arguments, body.span, scope)?),
            _ if parameters.len() == arguments.len() => {
                let mut inside = scope.clone();
                inside.locals.extend(parameters.iter().cloned().zip(arguments));
                Some(self.number(body, &inside)?)
            }
            _ => None,
        };
        value.filter(|value| !is_point(value)).map(|value| Measure::Function.of(&value, &over).into()).ok_or_else(
            || {
                let message = format!(
                    "`{}` takes {} arguments there, and gives a number",
                    bare_name(&variable.symbol),
                    over.len()
                );
                self.fault(
                    Code::Arguments,
                    body.span,
                    scope,
                    message,
                    "write k = 2*n for a number, and g(x) = x^2 for a function",
                )
            },
        )
    }

    fn source_of(&self, citation: &Citation, progress: &Progress, scope: &Scope) -> Resolved<(Source, Expr)> {
        let lemma = self.lemmas.iter().find(|lemma| lemma.name == citation.name);
        let lemma = lemma.map(|lemma| (Source::Lemma(Arc::clone(lemma)), lemma.statement.clone()));
        progress.named.get(&citation.name).cloned().or(lemma).ok_or_else(|| {
            let known = progress.named.keys().chain(self.lemmas.iter().map(|lemma| &lemma.name)).join(", ");
            let hint = if known.is_empty() {
                "name a step as in `have near: …`".into()
            } else {
                format!("these can be cited here: {known}")
            };
            self.fault(
                Code::UnknownName,
                citation.span,
                scope,
                format!("nothing before this step has the name `{}`", citation.name),
                hint,
            )
        })
    }

    pub(super) fn reference(&mut self, citation: &Citation, progress: &Progress, scope: &Scope) -> Resolved<Reference> {
        let (source, statement) = self.source_of(citation, progress, scope)?;
        let variables = layers(&statement)
            .0
            .into_iter()
            .flat_map(|layer| &layer.over)
            .sorted_by_key(|own| own.is_general())
            .collect_vec();
        let is_unknown = |value: &&Definition| variables.iter().all(|own| bare_name(&own.symbol) != value.name);
        if let Some(value) = citation.values.iter().find(is_unknown) {
            let hint = format!("its variables are: {}", variables.iter().map(|own| bare_name(&own.symbol)).join(", "));
            return Err(self.fault(
                Code::UnknownName,
                value.span,
                scope,
                format!("`{}` has no variable `{}`", citation.name, value.name),
                hint,
            ));
        }
        let (mut values, mut namesakes, mut known) = (BTreeMap::new(), BTreeMap::new(), Point::new());
        for variable in variables {
            let name = bare_name(&variable.symbol);
            let namesake = Term { shape: Shape::Name(name.clone()), span: citation.span };
            let (list, value) = match citation.values.iter().find(|value| value.name == name) {
                Some(value) => {
                    (&mut values, Some(self.value_for(variable, &value.parameters, &value.body, &known, scope)?))
                }
                None if self.lookup(&name, scope).is_some() => {
                    (&mut namesakes, self.value_for(variable, &[], &namesake, &known, scope).ok())
                }
                None => continue,
            };
            known.extend(value.clone().map(|value| (variable.symbol.clone(), value)));
            list.extend(value.map(|value| (name, value)));
        }
        Ok(Reference { source, values, namesakes })
    }
}
