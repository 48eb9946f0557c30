//! A mark, and the finding that it rests on.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
use crate::homework::answer::Reading;
use crate::homework::assignment::{Grade, Points};
use crate::homework::course::Loss;
use crate::kernel::expr::{Binding, Expr, Function, Point};
use crate::kernel::number::Signs;
use crate::language::script::Checked;
use crate::networks::Step;
use crate::notation::Term;
use crate::report::document::{Inline, reason};
use crate::solver::Stop;
use crate::solver::quantity::Value;
use crate::solver::strategy::Sides;

#[derive(Clone, Debug)]
pub struct Mark {
    pub grade: Grade,
    /// There are none under review.
    pub points: Option<Points>,
    pub finding: Finding,
    /// Every way in which the answer was read.
    pub readings: Vec<Reading>,
}

#[derive(Clone, Debug)]
pub enum Finding {
    Right,
    Blank,
    /// The final answer is right, and the justification that was asked for is missing.
    Unjustified,
    /// It is right, given the student's wrong answers to these questions.
    FollowsThrough(Vec<String>),
    /// One of the teacher's named mistakes, with its code and feedback.
    Mistake(String, Vec<Inline>, Box<Flaw>),
    /// A person's decision, with their comment.
    Decided(String),
    Wrong(Box<Flaw>),
    Open(Doubt),
}

/// Where a statement fails, and its two sides there.
#[derive(Clone, Debug, Default)]
pub struct Counterexample {
    pub point: Point,
    pub sides: Option<Sides>,
    /// In place of a point, two between which it fails somewhere.
    pub between: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Public {
    Nothing,
    Sides,
    All,
}

/// What was proved to be wrong with an answer.
#[derive(Clone, Debug)]
pub enum Flaw {
    /// The key is a number, which the feedback keeps to itself.
    Value(Option<Ordering>),
    /// The answer's value and the key's, whether the latter can be shown, and what to draw if there is one input.
    Differs {
        point: Point,
        values: [Value; 2],
        is_public: bool,
        graphs: Option<([Expr; 2], Binding)>,
    },
    Undefined(Point),
    /// It differs from the key at a point that has no formula.
    DiffersSomewhere(Counterexample),
    /// One of the conditions of `accept`, and what can be shown of it without giving a right answer away.
    Unmet {
        condition: Term,
        public: Public,
        at: Counterexample,
    },
    Length {
        found: usize,
        wanted: usize,
    },
    /// The flaw of one entry of a list, counted from 1.
    Entry(usize, Box<Flaw>),
    Choice,
    /// A member that the set has not, or else one that is missing.
    Member(Option<Expr>),
    /// As this variable goes to its end, the answer is of a higher or a lower order than the key.
    Order(String, Ordering),
    NotUnit(Expr, Function),
    NoHiddenLayer,
    Skip,
    TooLarge {
        size: &'static str,
        found: String,
        most: usize,
    },
    /// A link of a chain, counted from 1.
    FalseLink {
        number: usize,
        link: Term,
        at: Counterexample,
    },
    /// A written proof, and the position of its first false step.
    FalseStep(Arc<Checked>, usize),
    WeakChain(Signs),
    WrongStart(Term),
    WrongEnd,
    Parameters,
    /// A claim of the lecture's proof fails, though the bound is met.
    Proof(Step, Counterexample),
    Bound(Counterexample),
}

/// Why a person has to look at an answer.
#[derive(Clone, Debug)]
pub enum Doubt {
    Unreadable(Unreadable),
    /// Its readings earn different marks.
    Ambiguous,
    Forbidden(String),
    /// It has a symbol that the question has not, which may be another name for something right.
    Stray(String),
    Undecided(&'static str),
    /// The file may not hold what the student wrote.
    Damaged(String),
    /// What the file's source is known to lose could have made it of a better answer.
    Lost(Loss),
    Manual,
    /// The final answer has this finding and has earned so much, and its justification is worth `share`.
    Justification {
        earned: Points,
        share: Points,
        finding: Box<Finding>,
    },
    NoWork,
    /// A written proof has a step that is neither checked nor false.
    Gap(Arc<Checked>),
    /// Its steps leave the whole statement to the checker.
    NoProof,
    /// A chain is true, and one of its ends is written otherwise than was asked.
    LooseEnd,
    /// It may follow through from the answer to this question, which is under review.
    Waits(String),
    /// It is right for this other variant.
    OtherVariant(usize),
}

/// Why an answer has no reading, and where in it the cause is.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub cause: String,
    pub span: Option<Span>,
}

impl From<String> for Unreadable {
    fn from(cause: String) -> Self {
        Self { cause, span: None }
    }
}

impl From<Diagnostic> for Unreadable {
    fn from(fault: Diagnostic) -> Self {
        /// So many bytes are quoted on either side of the place.
        const CONTEXT: usize = 16;
        let quoted = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let place = fault.place.as_ref().map(|place| {
            let (text, Span { start, end }) = (&place.source.text, place.span);
            let end = text.ceil_char_boundary(end.min(start + 2 * CONTEXT));
            let [from, to] =
                [text.floor_char_boundary(start.saturating_sub(CONTEXT)), text.ceil_char_boundary(end + CONTEXT)];
            let [before, after] = [from > 0, to < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
            match (quoted(&text[start..end]), format!("{before}{}{after}", quoted(&text[from..to]))) {
                (own, around) if own == around || own.len() >= 2 * CONTEXT && start == 0 => String::new(),
                (own, _) if own.is_empty() => format!(", after \"{before}{}\"", quoted(&text[from..start])),
                (own, around) if fault.message.contains(&format!("`{own}`")) => format!(", in \"{around}\""),
                (own, around) => format!(", at \"{own}\" in \"{around}\""),
            }
        });
        // Some of the reader's hints are for the author of a script.
        let hint = fault
            .hint
            .filter(|hint| !["`let", "claim", "statement", "reference"].iter().any(|word| hint.contains(word)));
        let cause = format!(
            "{}{}{}",
            fault.message,
            place.unwrap_or_default(),
            hint.map(|hint| format!("; {hint}")).unwrap_or_default()
        );
        Self { cause, span: fault.place.map(|place| place.span) }
    }
}

/// Right, or why not.
pub type Outcome = Result<(), Finding>;

impl From<Flaw> for Finding {
    fn from(flaw: Flaw) -> Self {
        Self::Wrong(Box::new(flaw))
    }
}

impl From<Doubt> for Finding {
    fn from(doubt: Doubt) -> Self {
        Self::Open(doubt)
    }
}

impl From<Stop> for Finding {
    fn from(stop: Stop) -> Self {
        Doubt::Undecided(reason(&stop)).into()
    }
}

/// Right if the condition holds, and otherwise this finding.
pub fn require(condition: bool, otherwise: impl Into<Finding>) -> Outcome {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}

/// All of several tests. One that fails outweighs those that are open.
pub fn all(outcomes: impl IntoIterator<Item = Outcome>) -> Outcome {
    let mut first = Ok(());
    for outcome in outcomes {
        if let Err(Finding::Wrong(_)) = outcome {
            return outcome;
        }
        first = first.and(outcome);
    }
    first
}

impl Flaw {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Value(_) => "wrong-value",
            Self::Differs { .. } | Self::DiffersSomewhere(_) => "counterexample",
            Self::Undefined(_) => "undefined",
            Self::Unmet { .. } => "condition-unmet",
            Self::Length { .. } => "wrong-length",
            Self::Entry(_, flaw) => flaw.code(),
            Self::Choice => "wrong-choice",
            Self::Member(_) => "wrong-set",
            Self::Order(..) => "wrong-order",
            Self::NotUnit(..) => "not-a-unit",
            Self::NoHiddenLayer => "no-hidden-layer",
            Self::Skip => "skip-connection",
            Self::TooLarge { .. } => "network-too-large",
            Self::FalseLink { .. } => "false-link",
            Self::FalseStep(..) => "false-step",
            Self::WeakChain(_) => "weak-chain",
            Self::WrongStart(_) => "wrong-start",
            Self::WrongEnd => "wrong-end",
            Self::Parameters => "invalid-parameters",
            Self::Proof(..) => "bound-only",
            Self::Bound(_) => "bound-missed",
        }
    }
}

impl Finding {
    /// A stable name for the kind of finding.
    pub fn code(&self) -> &str {
        match self {
            Self::Right => "correct",
            Self::Blank => "blank",
            Self::Unjustified => "no-justification",
            Self::FollowsThrough(_) => "follow-through",
            Self::Mistake(code, ..) => code,
            Self::Decided(_) => "decided",
            Self::Wrong(flaw) => flaw.code(),
            Self::Open(Doubt::Unreadable(_)) => "unreadable",
            Self::Open(Doubt::Ambiguous) => "ambiguous",
            Self::Open(Doubt::Forbidden(_)) => "not-allowed",
            Self::Open(Doubt::Stray(_)) => "unknown-symbol",
            Self::Open(Doubt::Undecided(_)) => "undecided",
            Self::Open(Doubt::Damaged(_) | Doubt::Lost(_)) => "damaged",
            Self::Open(Doubt::Manual) => "manual",
            Self::Open(Doubt::Justification { .. }) => "justification",
            Self::Open(Doubt::NoWork | Doubt::NoProof) => "no-work",
            Self::Open(Doubt::Gap(_)) => "gap",
            Self::Open(Doubt::LooseEnd) => "loose-end",
            Self::Open(Doubt::Waits(_)) => "waits-for-review",
            Self::Open(Doubt::OtherVariant(_)) => "other-variant",
        }
    }
}

impl Mark {
    /// A finding that earns so many of the `full` points, unless it is open.
    pub fn new(finding: Finding, points: Points, full: Points) -> Self {
        let grade = match finding {
            Finding::Right => Grade::Correct,
            Finding::Blank => Grade::Blank,
            Finding::Open(_) => Grade::Review,
            _ if points == Points::NONE => Grade::Incorrect,
            Finding::Decided(_) if points == full => Grade::Correct,
            _ => Grade::Partial,
        };
        Self { grade, points: (grade != Grade::Review).then_some(points), finding, readings: Vec::new() }
    }

    pub fn flaw(&self) -> Option<&Flaw> {
        if let Finding::Wrong(flaw) | Finding::Mistake(_, _, flaw) = &self.finding { Some(flaw) } else { None }
    }

    /// A finding that earns nothing by itself.
    pub fn of(finding: impl Into<Finding>) -> Self {
        Self::new(finding.into(), Points::NONE, Points::NONE)
    }
}
