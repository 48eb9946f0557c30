//! Running the blocks and inline values of a text, in the order of reading.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::cells::Defaults;
use super::dialect::Dialect;
use super::front::FrontMatter;
use super::macros::Macros;
use super::options::{Options, is_option};
use super::{hidden, slips};
use crate::budget::{self, Effort};
use crate::diagnostic::{Code, Diagnostic, Excerpt, Span, in_order};
use crate::language::script::{Answer, Checked, Library, Loader, Object, Report, Scope, Script};
use crate::language::syntax::{Assertion, Query, Statement};
use crate::networks::Step;
use crate::networks::construction::Construction;
use crate::notation::Names;
use crate::notation::{Binder, Shape, Term};
use crate::report::document::{
    self, Anchor, Apart, Block, Figures, Host, Inline, Kind, Math, Picture, Style, Templates, checked_label,
};
use crate::report::render::width;
use crate::solver::Stop;
use crate::solver::strategy::{Fact, Verdict};

const DIGITS: u32 = 5;
/// The signs of a formula that is set in the line.
const SHORT: usize = 56;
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
    /// After a definition that is at fault, later blocks are only read: their names might be unknown, or mean other things.
    pub(super) is_stopped: bool,
    /// The blocks that did not show all that they have, and so may lack their labels.
    pub(super) unrun: Vec<String>,
    pub(super) dialect: Dialect,
    /// The Markdown that has been read.
    pub(super) prose: Vec<Excerpt>,
    /// LaTeX's labels, by those that stand in for them.
    pub(super) typed_labels: BTreeMap<String, String>,
}

/// Whether a formula can share a line with the words before it. A label or a derivation asks for a display.
fn is_short(tex: &Data, options: &Options) -> bool {
    let tex = tex.as_str().unwrap_or_default();
    options.label.is_none() && !options.steps && width(tex) <= SHORT && !tex.contains(r"\begin")
}

/// A block's label is for its first claim or value, or else its first definition.
fn label_equation(shown: &mut [Block], anchor: Anchor) {
    let mut anchor = Some(anchor);
    let first = shown.iter().position(|block| matches!(block, Block::Checked(..))).unwrap_or(0);
    Block::each(&mut shown[first..], &mut |block| {
        if let Block::Display(_, own) = block {
            *own = anchor.take()
        }
    });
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
            unrun: Vec::new(),
            dialect: Dialect::BuiltIn,
            prose: Vec::new(),
            typed_labels: BTreeMap::new(),
        }
    }

    /// Takes in the lecturer's macros and notation, and gives the text without their definitions.
    pub(super) fn learn(&mut self, front: &FrontMatter, mut body: Excerpt) -> Excerpt {
        self.cells = front.cells;
        front.macros.iter().for_each(|(name, body)| self.macros.define(name, &body.text));
        self.macros.gather(&mut body);
        self.learn_notation(front, &body.text);
        body
    }

    pub(super) fn learn_notation(&mut self, front: &FrontMatter, blocks: &str) {
        let defines_sigma = ["let sigma", "let σ", r"let \sigma"].iter().any(|start| blocks.contains(start))
            || front.parameters.iter().any(|(name, _)| name == "sigma");
        let is_relu_taken = defines_sigma || front.notation.iter().any(|(name, _)| name == "relu");
        for (name, tex) in &front.notation {
            // σ is the ReLU, unless the source gives it a meaning of its own.
            let name = if name == "sigma" && !is_relu_taken { "relu" } else { name };
            let fault = self.macros.write_as(name, tex).err();
            self.report.faults.extend(fault.map(|fault| fault.at(tex.whole())));
        }
    }

    /// The anchor for a block's `label`.
    pub(super) fn labelled(&mut self, kind: Kind, label: &Excerpt) -> Result<Anchor, Diagnostic> {
        let name = if self.dialect == Dialect::Latex {
            let own = format!("{}-typed-{}", kind.prefix, self.typed_labels.len());
            self.typed_labels.insert(own.clone(), label.text.clone());
            own
        } else {
            checked_label(&label.text, kind).map_err(|fault| fault.at(label.whole()))?
        };
        Ok(kind.anchor(Some(name), Some(label.whole())))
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
        if self.dialect != Dialect::BuiltIn {
            return vec![Block::Paragraph(self.text(markdown))];
        }
        let markdown = &self.visible(markdown);
        let (mut blocks, faults) = document::read(markdown, document::Punctuation::Smart, self);
        self.note(faults);
        self.note(slips::find(markdown, &mut blocks));
        self.prose.push(markdown.clone());
        blocks
    }

    pub fn text(&mut self, markdown: &Excerpt) -> Vec<Inline> {
        if self.dialect != Dialect::BuiltIn {
            let text = self.for_host(markdown).map_err(|fault| self.note(vec![fault.at(markdown.whole())]));
            return text.into_iter().map(Inline::Raw).collect();
        }
        let markdown = self.visible(markdown);
        let (text, faults) = document::text(&markdown, self);
        self.prose.push(markdown);
        self.note(faults);
        text
    }

    pub(super) fn collision(&self) -> Option<(String, Diagnostic)> {
        if self.setting.purpose == Purpose::Show { self.macros.collision() } else { None }
    }

    pub fn finish(mut self) -> Report {
        self.note(self.macros.misfit().into_iter().collect());
        in_order(&mut self.report.faults);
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

    pub(super) fn undecided(&mut self, term: &Term, reason: Stop) {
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

    pub(super) fn evaluate(&mut self, query: &Query, scope: &Scope) -> Result<Answer, Diagnostic> {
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
        let claim = self.style(options).claim(&checked, &self.apart(), options.detail());
        let is_short = is_short(&claim["statement"], options);
        let data = json!({ "claim": claim, "is_step": is_step, "is_short": is_short });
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

    /// What a statement shows. The exhibits of a block are shown together, after all else.
    fn statement(&mut self, statement: Statement, options: &mut Options) -> Result<Vec<Block>, Diagnostic> {
        match statement {
            Statement::Definition(definition) => {
                self.script.define(definition.clone())?;
                if options.hides_definitions {
                    return Ok(Vec::new());
                }
                let shown = self.style(options).definition(&self.apart().definition(&definition), ":=");
                self.show("handout/definition.md", json!({ "definition": shown }), &[], &[], options)
            }
            Statement::Assertion(assertion) => self.claim(&assertion, options),
            Statement::Query(query) => self.query(&query, options),
            Statement::Theorem(theorem) => self.theorem(&theorem, options),
            Statement::Import(name, span) => self.script.import(&name, span, self.setting.library).map(|()| Vec::new()),
            Statement::Exhibit(_) => Ok(Vec::new()),
        }
    }

    /// What a block shows, unless a fault in it spoils later blocks.
    fn run(&mut self, block: &Excerpt, statements: Vec<Statement>, mut options: Options) -> Option<Vec<Block>> {
        let (mut shown, mut exhibits) = (Vec::new(), Vec::new());
        for statement in statements {
            let defines = matches!(statement, Statement::Definition(_) | Statement::Theorem(_) | Statement::Import(..));
            if let Statement::Exhibit(exhibit) = &statement {
                exhibits.push(exhibit.clone());
            }
            match self.statement(statement, &mut options) {
                Ok(blocks) => shown.extend(blocks),
                Err(fault) => {
                    self.report.faults.push(fault);
                    if defines {
                        return None;
                    }
                }
            }
        }
        let is_label = |label: &&Excerpt| self.dialect == Dialect::Latex || Kind::of_label(&label.text).is_some();
        let finished = match options.label.as_ref().filter(is_label) {
            _ if self.setting.purpose == Purpose::Check => Ok(()),
            _ if !exhibits.is_empty() => self.exhibits(&exhibits, &options).map(|exhibit| shown.push(exhibit)),
            Some(label) => self.labelled(Kind::EQUATION, label).map(|anchor| label_equation(&mut shown, anchor)),
            None => Ok(()),
        };
        if let Err(fault) = finished {
            self.report.faults.push(fault);
            self.unrun.push(block.text.clone());
        }
        if options.hidden {
            return Some(Vec::new());
        }
        if options.hides_output {
            shown.clear();
        }
        let source = options.echo.then(|| {
            Block::Code(
                block.text.lines().filter(|line| !is_option(line)).skip_while(|line| line.trim().is_empty()).join("\n"),
            )
        });
        Some(source.into_iter().chain(shown).collect())
    }
}

impl Host for Runner<'_> {
    fn picture(&mut self, address: &str) -> Result<Picture, Diagnostic> {
        if address.contains("://") || self.setting.purpose == Purpose::Check {
            return Err(Diagnostic::new(Code::File, "a handout fetches nothing from the network")
                .hint("save the picture beside the source"));
        }
        let content = (self.setting.loader)(&address.replace("%20", " "))?.bytes;
        let kind = PICTURES.iter().find(|kind| content.trim_ascii_start().starts_with(kind.1));
        let unknown = || {
            Diagnostic::new(Code::File, format!("{address} is not a PNG, JPEG or SVG picture")).hint("save it as PNG")
        };
        Ok(Picture::File(kind.ok_or_else(unknown)?.0, content.into()))
    }

    fn formula(&mut self, typed: &Excerpt) -> Result<Math, Diagnostic> {
        let tex = self.with_values(typed)?;
        Ok(Math { tex: self.macros.expand(&tex)?, place: Some(typed.whole()) })
    }

    fn script(&mut self, block: Excerpt) -> Vec<Block> {
        let (options, faults, block) = Options::of(&block, self.dialect);
        self.report.faults.extend(faults);
        let statements = self.statements(&block);
        let shown = if self.is_stopped { None } else { self.run(&block, statements, options) };
        if shown.is_none() {
            self.is_stopped = true;
            self.unrun.push(block.text);
        }
        shown.unwrap_or_default()
    }

    fn begin_solution(&mut self) {
        self.outside.push(self.script.clone());
    }

    fn end_solution(&mut self) {
        self.script = self.outside.pop().expect("a solution ends after it begins");
    }
}
