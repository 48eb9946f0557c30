//! One variant of an assignment, with its definitions read.

use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::{self, Effort};
use crate::diagnostic::{Code, Diagnostic, Excerpt};
use crate::homework::assignment::{Assignment, Read, refuse};
use crate::homework::course::{Loss, Student};
use crate::language::script::Script;
use crate::language::syntax::{Definition, Statement};
use crate::networks::construction::Failure;
use crate::notation::Term;
use crate::report::document::Templates;
use crate::report::handout::Setting;

/// An answer may spend this share of the budget, since there are many answers.
const SHARE: u64 = 4;

/// Whether students are shown the key or the solutions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Disclosure {
    Hidden,
    Shown,
}

/// All that marking needs, which the threads share.
pub struct Examiner<'a> {
    pub assignment: &'a Assignment,
    pub templates: &'a Templates,
    pub(super) effort: Effort,
    pub(super) answer_effort: Effort,
    /// Only the teacher's texts can name files.
    setting: Setting<'a>,
    pub key: Disclosure,
    /// Whether feedback is also typeset and drawn.
    pub typesets: bool,
    /// What may have happened to the answers on their way.
    pub losses: Vec<Loss>,
    pub worded: Mutex<FxHashMap<String, String>>,
}

pub struct Paper<'a> {
    pub examiner: &'a Examiner<'a>,
    pub variant: usize,
    pub script: Script<'a>,
    /// The names that students may use.
    pub given: Vec<String>,
}

fn define(script: &mut Script<'_>, text: Option<&Excerpt>) -> Read<Vec<String>> {
    let statements = text.map(|text| script.read(text)).transpose()?.unwrap_or_default();
    let take = |statement: Statement| match statement {
        Statement::Definition(definition) => {
            let name = definition.name.clone();
            script.define(definition)?;
            Ok(name)
        }
        other => {
            Err(refuse(&script.source.place(other.span()), "only definitions can stand here", "start it with `let`"))
        }
    };
    statements.into_iter().map(take).collect()
}

impl<'a> Examiner<'a> {
    pub fn new(assignment: &'a Assignment, setting: Setting<'a>) -> Self {
        let effort = Effort { progress: Arc::new(|_, _| {}), ..setting.effort.clone() };
        let answer_effort = Effort { steps: effort.steps / SHARE, ..effort.clone() };
        Self {
            assignment,
            templates: setting.templates,
            effort,
            answer_effort,
            setting,
            key: Disclosure::Hidden,
            typesets: false,
            losses: Vec::new(),
            worded: Mutex::default(),
        }
    }

    pub fn setting(&self) -> Setting<'_> {
        Setting { effort: &self.effort, ..self.setting }
    }

    pub fn variant_of(&self, student: &Student) -> Read<usize> {
        let variants = &self.assignment.variants;
        let name = match &student.variant {
            Some(name) if variants.count() > 1 => name,
            _ => return Ok(variants.of_student(&student.sheet_id)),
        };
        variants.named(name).ok_or_else(|| {
            Diagnostic::new(
                Code::File,
                format!("{:?} has the variant {name:?}, and there is no such variant", student.id),
            )
            .hint(format!("variants count from 1 to {}", variants.count()))
        })
    }

    pub fn paper(&self, variant: usize) -> Read<Paper<'_>> {
        let Assignment { source, definitions, given, variants, .. } = self.assignment;
        let mut varied = Script::new(source, &self.effort, self.setting.loader);
        variants
            .names
            .iter()
            .zip(&variants.values[variant])
            .try_for_each(|(name, value)| varied.define_number(name, value))?;
        let given_first = || -> Read<_> {
            let mut script = varied.clone();
            let names = define(&mut script, given.as_ref())?;
            define(&mut script, definitions.as_ref())?;
            Ok((script, names))
        };
        let given_last = || -> Read<_> {
            let mut script = varied.clone();
            define(&mut script, definitions.as_ref())?;
            let names = define(&mut script, given.as_ref())?;
            Ok((script, names))
        };
        // Either text may use the other.
        let (script, given) = match given_first() {
            Ok(read) => read,
            Err(first) => {
                given_last().map_err(|second| if second.code == Code::UnknownName { first } else { second })?
            }
        };
        Ok(Paper { examiner: self, variant, script, given })
    }
}

impl Paper<'_> {
    /// Reads the network files that the definitions name, so that a missing one is found before any marking.
    pub fn load_networks(&self) -> Read<()> {
        let (mut script, scope) = (self.script.clone(), self.script.top());
        for definition in self.script.own_definitions().filter(|definition| definition.body.head() == Some("network")) {
            let name = Term { span: definition.span, ..Term::name(&definition.name) };
            let built = budget::separately(script.effort.steps, || script.object_of(&name, &scope)).0;
            if let Err(Failure::Input(fault)) = built.map_err(Failure::from) {
                return Err(*fault);
            }
        }
        Ok(())
    }

    pub fn is_varied(&self, name: &str) -> bool {
        self.examiner.assignment.variants.names.iter().any(|varied| varied == name)
    }

    /// A term as this variant's students see it, with the varied numbers put in.
    pub fn filled(&self, term: &Term, parameters: &[String]) -> Term {
        let is_filled =
            |definition: &&Definition| self.is_varied(&definition.name) && !parameters.contains(&definition.name);
        let varied = self.script.own_definitions().filter(is_filled).collect_vec();
        varied.iter().rev().fold(term.clone(), |term, definition| term.with(&definition.name, &definition.body))
    }
}
