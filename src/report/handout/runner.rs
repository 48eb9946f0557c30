//! Running the blocks and inline values of a text, in the order of reading.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::cells::Defaults;
use super::front::FrontMatter;
use super::insert::inserted;
use super::macros::Macros;
use super::options::{Options, is_option, labelled};
use super::{hidden, slips};
use crate::budget::{self, Effort};
use crate::diagnostic::{Code, Diagnostic, Excerpt, Span};
use crate::language::script::{Answer, Checked, Library, Loader, Object, Report, Scope, Script};
use crate::language::syntax::{Assertion, Query, Statement};
use crate::networks::Step;
use crate::networks::construction::Construction;
use crate::notation::Names;
use crate::notation::{Binder, Shape, Term};
use crate::report::document::{self, Apart, Block, Figures, Host, Inline, Kind, Math, Picture, Style, Templates};
use crate::solver::Stop;
use crate::solver::strategy::{Fact, Outcome, Verdict};

const DIGITS: u32 = 5;
const PICTURES: [(&str, &[u8]); 4] = [("png", b"\x89PNG"), ("jpg", b"\xFF\xD8"), ("svg", b"<?xml"), ("svg", b"<svg")];

/// Whether a source is run for its claims alone, or also for what it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    Check,
    Show,
}

/// All that a text is run with.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub effort: &'a Effort,
    pub templates: &'a Templates,
    pub loader: Loader<'a>,
    pub library: Library<'a>,
    pub pictures: &'a (dyn Fn(&str) -> Result<Vec<u8>, Diagnostic> + Sync),
    pub purpose: Purpose,
}

pub struct Runner<'a> {
    pub script: Script<'a>,
    pub(super) setting: Setting<'a>,
    pub(super) macros: Macros,
    cells: Defaults,
    pub(super) report: Report,
    /// The label of each theorem that is shown, by its name.
    pub(super) labels: BTreeMap<String, String>,
    /// The script as it was before each solution that is open. What a solution defines stays in it.
    outside: Vec<Script<'a>>,
    /// After a block that cannot be read, the names of later ones would only be unknown.
    is_stopped: bool,
}

/// A block's label is for its first claim or value, or else its first definition.
fn label_equation(shown: &mut [Block], label: &Excerpt) -> Result<(), Diagnostic> {
    let mut anchor = Some(labelled(Kind::EQUATION, label)?);
    let first = shown.iter().position(|block| matches!(block, Block::Checked(..))).unwrap_or(0);
    Block::each(&mut shown[first..], &mut |block| {
        if let Block::Display(_, own) = block {
            *own = anchor.take()
        }
    });
    Ok(())
}

impl<'a> Runner<'a> {
    pub fn new(script: Script<'a>, setting: Setting<'a>) -> Self {
        Self {
            script,
            setting,
            macros: Macros::default(),
            cells: Defaults::default(),
            report: Report::default(),
            labels: BTreeMap::new(),
            outside: Vec::new(),
            is_stopped: false,
        }
    }

    /// Takes in the lecturer's macros and notation, and gives the text without their definitions.
    pub(super) fn learn(&mut self, front: &FrontMatter, mut body: Excerpt) -> Result<Excerpt, Diagnostic> {
        front.macros.iter().for_each(|(name, body)| self.macros.define(name, &body.text));
        self.cells = front.cells;
        self.macros.gather(&mut body);
        let defines_sigma = ["let sigma", "let σ", r"let \sigma"].iter().any(|start| body.text.contains(start))
            || front.parameters.iter().any(|(name, _)| name == "sigma");
        let is_relu_taken = defines_sigma || front.notation.iter().any(|(name, _)| name == "relu");
        for (name, tex) in &front.notation {
            // σ is the ReLU, unless the source gives it a meaning of its own.
            let name = if name == "sigma" && !is_relu_taken { "relu" } else { name };
            self.macros.write_as(name, tex).map_err(|fault| fault.at(tex.whole()))?;
        }
        Ok(body)
    }

    /// Faults of the markup matter only in a text that is shown.
    pub(super) fn note(&mut self, faults: Vec<Diagnostic>) {
        if self.setting.purpose == Purpose::Show {
            self.report.faults.extend(faults);
        }
    }

    /// The text without its comments. Anything else that Quarto would hide is a fault.
    fn visible(&mut self, markdown: &Excerpt) -> Excerpt {
        let visible = hidden::without_comments(markdown);
        self.note(hidden::find(&visible, self.cells));
        visible
    }

    pub fn blocks(&mut self, markdown: &Excerpt) -> Vec<Block> {
        let markdown = &self.visible(markdown);
        let (mut blocks, faults) = document::read(markdown, document::Punctuation::Smart, self);
        self.note(faults);
        self.note(slips::find(markdown, &mut blocks));
        blocks
    }

    pub fn text(&mut self, markdown: &Excerpt) -> Vec<Inline> {
        let (text, faults) = document::text(&self.visible(markdown), self);
        self.note(faults);
        text
    }

    pub(super) fn collision(&self) -> Option<(String, Diagnostic)> {
        if self.setting.purpose == Purpose::Show { self.macros.collision() } else { None }
    }

    pub fn finish(mut self) -> Report {
        self.report.faults.sort_by_key(|fault| fault.place.as_ref().map(|place| place.span.start));
        self.report.faults.dedup();
        Report { definitions: self.script.own_definitions().cloned().collect(), ..self.report }
    }

    pub(super) fn style(&self, options: &Options) -> Style {
        Style { tex: true, digits: options.digits.or(self.setting.effort.digits).unwrap_or(DIGITS) }
    }

    pub(super) fn apart(&self) -> Apart {
        Apart::from_built_ins(self.script.own_definitions())
    }

    /// A term in the lecturer's notation.
    pub(super) fn tex(&self, term: &Term) -> String {
        self.macros.restyled(&self.apart().term(term).tex())
    }

    fn restyle(&self, mut blocks: Vec<Block>) -> Vec<Block> {
        Block::each_formula(&mut blocks, &mut |math| math.tex = self.macros.restyled(&math.tex));
        blocks
    }

    /// Fills a template for a statement, which names the numbers that the statement rests on.
    pub(super) fn show(
        &self,
        template: &str,
        mut data: Data,
        terms: &[Option<&Term>],
        over: &[Binder],
        options: &Options,
    ) -> Result<Vec<Block>, Diagnostic> {
        if self.setting.purpose == Purpose::Check {
            return Ok(Vec::new());
        }
        let style = self.style(options);
        let behind = self.script.definitions_behind(terms.iter().flatten().copied(), over);
        data["numbers"] = behind
            .into_iter()
            .filter(|definition| definition.is_number())
            .map(|definition| style.definition(&self.apart().definition(definition), "="))
            .collect();
        data["steps"] = options.steps.into();
        Ok(self.restyle(self.setting.templates.blocks(template, data, Figures::new())?))
    }

    /// Counts a fact among the claims, though no `claim` stands in the source.
    fn record(&mut self, statement: Term, span: Span, fact: Fact) {
        let assertion = Assertion { expected: true, statement, over: Vec::new(), given: None, span };
        let place = self.script.source.place(span);
        self.report.claims.push(Checked {
            assertion,
            place,
            free: Vec::new(),
            claims: Vec::new(),
            fact,
            names: Names::default(),
            written: None,
        });
    }

    fn undecided(&mut self, term: &Term, reason: Stop) {
        self.record(term.clone(), term.span, Fact::open(reason));
    }

    /// The whole theorem. It asserts each step that no earlier `refute` has named.
    fn derivation(&mut self, construction: &Construction, term: &Term) -> Result<Vec<Block>, Diagnostic> {
        for step in Step::all(construction.lecture.design().activation) {
            let shape = Shape::Member(term.head().unwrap_or_default().into(), step.name().into(), Vec::new());
            let refutes = |claim: &Checked| !claim.assertion.expected && claim.assertion.statement.shape == shape;
            if !self.report.claims.iter().any(refutes) {
                self.record(shape.into(), term.span, construction.lecture.fact(*step).clone());
            }
        }
        // The target's definitions are shown again only if the derivation has to rename one.
        let mut behind =
            self.script.definitions_behind([&construction.written.term], &[]).into_iter().cloned().collect_vec();
        if construction.apart(&behind).is_empty() {
            behind.clear();
        }
        let mut blocks = if self.setting.purpose == Purpose::Show {
            construction.derivation(&behind, self.setting.templates)?.blocks
        } else {
            Vec::new()
        };
        // Its sections belong to whatever section it stands in.
        Block::each(&mut blocks, &mut |block| {
            if let Block::Heading(level, ..) = block {
                *level += 5
            }
        });
        Ok(self.restyle(blocks))
    }

    fn evaluate(&mut self, query: &Query, scope: &Scope) -> Result<Answer, Diagnostic> {
        self.script.evaluate(query, scope).map_err(|fault| fault.at(self.script.source.place(query.span)))
    }

    fn query(&mut self, query: &Query, options: &Options) -> Result<Vec<Block>, Diagnostic> {
        if query.term.is_condition() {
            return Err(Diagnostic::new(Code::Syntax, "this line states something, and nothing would check it")
                .hint("start it with `claim`, `refute` or `let`")
                .at(self.script.source.place(query.span)));
        }
        let scope = self.script.top();
        if let Ok(Some(object)) =
            budget::separately(self.setting.effort.steps, || self.script.object_of(&query.term, &scope)).0
            && let Object::Construction(construction) = &*object
        {
            return self.derivation(construction, &query.term);
        }
        let answer = self.evaluate(query, &scope)?;
        let reason = answer.shortfall();
        let blocks = self.show(
            "handout/value.md",
            self.style(options).answer(
                &self.apart().query(query),
                &self.apart().answer(&answer),
                None,
                options.detail(),
            ),
            &[Some(&query.term), query.given.as_ref()],
            &[],
            options,
        )?;
        let Some(reason) = reason else { return Ok(vec![Block::Checked(Verdict::Proved, blocks)]) };
        self.undecided(&query.term, reason);
        Ok(vec![Block::Checked(Verdict::Undecided, blocks)])
    }

    fn claim(&mut self, assertion: &Assertion, options: &Options) -> Result<Vec<Block>, Diagnostic> {
        let checked = self.script.assert(assertion)?;
        let is_step = matches!(assertion.statement.shape, Shape::Member(..));
        let data = json!({ "claim": self.style(options).claim(&checked, &self.apart(), options.detail()), "is_step": is_step });
        let blocks = self.show(
            "handout/claim.md",
            data,
            &[Some(&assertion.statement), assertion.given.as_ref()],
            &assertion.over,
            options,
        )?;
        let verdict = checked.fact.verdict();
        self.report.claims.push(checked);
        Ok(vec![Block::Checked(verdict, blocks)])
    }

    /// What a block shows. Only a fault that spoils later blocks is returned.
    fn run(&mut self, block: &Excerpt) -> Result<Vec<Block>, Diagnostic> {
        let mut options = Options::of(block)?;
        let (mut shown, mut exhibits) = (Vec::new(), Vec::new());
        for statement in self.script.read(block)? {
            let result = match statement {
                Statement::Definition(definition) => {
                    self.script.define(definition.clone())?;
                    let shown = self.style(&options).definition(&self.apart().definition(&definition), ":=");
                    let data = json!({ "definition": shown });
                    if options.hides_definitions {
                        continue;
                    }
                    self.show("handout/definition.md", data, &[], &[], &options)
                }
                Statement::Assertion(assertion) => self.claim(&assertion, &options),
                Statement::Query(query) => self.query(&query, &options),
                Statement::Theorem(theorem) => Ok(self.theorem(&theorem, &mut options)?),
                Statement::Import(name, span) => {
                    self.script.import(&name, span, self.setting.library)?;
                    continue;
                }
                Statement::Exhibit(exhibit) => {
                    exhibits.push(exhibit);
                    continue;
                }
            };
            match result {
                Ok(blocks) => shown.extend(blocks),
                Err(fault) => self.report.faults.push(fault),
            }
        }
        if self.setting.purpose == Purpose::Show && !exhibits.is_empty() {
            shown.push(self.exhibits(&exhibits, &options)?);
        } else if self.setting.purpose == Purpose::Show
            && let Some(label) = &options.label
            && Kind::of_label(&label.text).is_some()
        {
            label_equation(&mut shown, label)?;
        }
        if options.hidden {
            return Ok(Vec::new());
        }
        if options.hides_output {
            shown.clear();
        }
        let source = options.echo.then(|| Block::Code(block.text.lines().filter(|line| !is_option(line)).join("\n")));
        Ok(source.into_iter().chain(shown).collect())
    }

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
}

impl Host for Runner<'_> {
    fn picture(&mut self, address: &str) -> Result<Picture, Diagnostic> {
        if address.contains("://") || self.setting.purpose == Purpose::Check {
            return Err(Diagnostic::new(Code::File, "a handout fetches nothing from the network")
                .hint("save the picture beside the source"));
        }
        let content = (self.setting.pictures)(&address.replace("%20", " "))?;
        let kind = PICTURES.iter().find(|kind| content.trim_ascii_start().starts_with(kind.1));
        let unknown = || {
            Diagnostic::new(Code::File, format!("{address} is not a PNG, JPEG or SVG picture")).hint("save it as PNG")
        };
        Ok(Picture::File(kind.ok_or_else(unknown)?.0, content.into()))
    }

    fn formula(&mut self, typed: &Excerpt) -> Result<Math, Diagnostic> {
        let (mut tex, mut rest) = (String::new(), typed.text.as_str());
        let mut provisos = Vec::new();
        while self.setting.purpose == Purpose::Show
            && !self.is_stopped
            && let Some((before, inside)) = rest.split_once("`{pulsecheck}")
        {
            let (expression, after) = inside.split_once('`').ok_or_else(|| {
                Diagnostic::new(Code::Markup, "this value lacks its closing backtick").hint("write `{pulsecheck} 1/2`")
            })?;
            let query = self.script.clone().query(&typed.slice(expression))?;
            self.script.source = typed.source.clone();
            let [value, proviso] = self.value(&query, &self.script.top(), &Options::default())?;
            provisos.push(proviso);
            tex += before;
            tex += &inserted(&tex, &value, after);
            rest = after;
        }
        Ok(Math {
            tex: self.macros.expand(&(tex + rest))? + &provisos.iter().unique().join(""),
            place: Some(typed.whole()),
        })
    }

    fn script(&mut self, block: Excerpt) -> Vec<Block> {
        if self.is_stopped {
            return Vec::new();
        }
        self.run(&block).unwrap_or_else(|fault| {
            self.report.faults.push(fault);
            self.is_stopped = true;
            Vec::new()
        })
    }

    fn begin_solution(&mut self) {
        self.outside.push(self.script.clone());
    }

    fn end_solution(&mut self) {
        self.script = self.outside.pop().expect("a solution ends after it begins");
    }
}
