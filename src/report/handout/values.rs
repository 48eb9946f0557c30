//! Values in prose and in typed formulas.

use itertools::Itertools;

use super::insert::{inserted, inserted_with};
use super::options::Options;
use super::runner::{Purpose, Runner};
use crate::diagnostic::{Code, Diagnostic, Excerpt};
use crate::language::script::{Answer, Scope};
use crate::language::syntax::Query;
use crate::solver::strategy::Outcome;

fn is_in_formula(before: &str) -> bool {
    let dollars = before.replace(r"\$", "").replace("$$", "$").matches('$').count();
    dollars % 2 == 1 || before.rfind(r"\(") > before.rfind(r"\)")
}

impl Runner<'_> {
    /// The TeX for a value: exact if that is short, and else an interval that holds it.
    /// The second part is the condition under which a formula is that value, or empty.
    pub(super) fn value(&mut self, query: &Query, scope: &Scope, options: &Options) -> Result<[String; 2], Diagnostic> {
        let mut proviso = String::new();
        let answer = self.evaluate(query, scope)?;
        let style = self.style(options);
        let tex = match &answer {
            _ if let Some(reason) = answer.shortfall() => {
                self.undecided(&query.term, reason);
                r"\text{?}".into()
            }
            Answer::Value(evaluation, ..) if let Outcome::Number(derived) = evaluation.outcome() => {
                style.value(&derived.value).alone
            }
            Answer::Value(evaluation, ..)
                if let Outcome::Cases(cases) = evaluation.outcome()
                    && let [only] = cases.as_slice() =>
            {
                if !only.when.is(1) {
                    proviso = format!(r" \quad (\text{{for }} {})", style.condition(&only.when));
                }
                style.expr(&only.result.value)
            }
            _ => {
                return Err(Diagnostic::new(Code::Arguments, "this has no single value to put here")
                    .hint("show it in a block of its own")
                    .at(self.script.source.place(query.span)));
            }
        };
        Ok([tex, proviso].map(|tex| self.macros.restyled(&tex)))
    }

    /// The same for an expression as it was typed. It is empty where nothing is shown.
    pub(super) fn typed_value(&mut self, expression: &Excerpt) -> Result<[String; 2], Diagnostic> {
        if self.setting.purpose == Purpose::Check || self.is_stopped {
            return Ok(Default::default());
        }
        let query = self.script.clone().query(expression)?;
        self.script.source = expression.source.clone();
        self.value(&query, &self.script.top(), &Options::default())
    }

    /// A formula with its values put in, and then their conditions.
    pub(super) fn with_values(&mut self, typed: &Excerpt) -> Result<String, Diagnostic> {
        let (mut tex, mut rest, mut provisos) = (String::new(), typed.text.as_str(), Vec::new());
        while let Some((before, expression, after)) = self.dialect.value_in(rest)? {
            let [value, proviso] = self.typed_value(&typed.slice(expression))?;
            provisos.push(proviso);
            tex += before;
            tex += &inserted(&tex, &value, after);
            rest = after;
        }
        Ok(tex + rest + &provisos.iter().unique().join(""))
    }

    /// A caption or a line of prose that the host reads, with its values put in.
    pub(super) fn for_host(&mut self, typed: &Excerpt) -> Result<String, Diagnostic> {
        let (mut text, mut rest) = (String::new(), typed.text.as_str());
        while let Some((before, expression, after)) = self.dialect.value_in(rest)? {
            let [value, proviso] = self.typed_value(&typed.slice(expression))?;
            text += before;
            text += &if is_in_formula(&text) {
                inserted_with(&text, [&value, &proviso], after)
            } else {
                format!("${value}{proviso}$")
            };
            rest = after;
        }
        Ok(self.macros.put_into(&(text + rest)))
    }
}
