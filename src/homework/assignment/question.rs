//! A question, as the assignment's file states it.

use itertools::Itertools;

use super::comparison::Comparison;
use super::copy::{Edition, Form};
use super::fields::{Field, Fields, Read, refuse};
use super::limits::Limits;
use super::points::Points;
use super::result::Grade;
use crate::diagnostic::{Excerpt, Place};
use crate::kernel::number::Signs;

/// The keys that a question with parts leaves to them.
const OWN_KEYS: &str = "key accept tolerance network inputs names choices steps from relation theorem prove lemmas manual \
    multiple except unordered order justify allow follows follow_points solution mistake sample";
const RELATIONS: [(&str, Signs); 5] = [
    ("=", Signs::ZERO),
    ("<=", Signs::NONPOSITIVE),
    ("<", Signs::NEGATIVE),
    (">=", Signs::NONNEGATIVE),
    (">", Signs::POSITIVE),
];
/// The options of a construction that the teacher fixes.
const THEOREM_OPTIONS: [&str; 5] = ["eps", "rho", "dim", "sample", "pulse"];

pub struct Question {
    pub id: String,
    pub place: Place,
    pub points: Points,
    /// For the first part of a question, that question's id and prompt.
    pub stem: Option<(String, Option<Excerpt>)>,
    pub is_part: bool,
    pub prompt: Option<Excerpt>,
    pub solution: Option<Excerpt>,
    pub over: Option<Excerpt>,
    pub condition: Option<Excerpt>,
    pub inputs: Vec<String>,
    /// The names of the entries of a list.
    pub names: Vec<String>,
    pub allowed: Vec<String>,
    pub kind: Kind,
    pub test: Test,
    pub comparison: Comparison,
    /// Whether all choices that apply are to be selected.
    pub takes_several: bool,
    /// The part of the points that a person gives for the justification.
    pub justify: Option<Points>,
    /// There is one in a students' copy.
    pub form: Option<Form>,
    /// A definition, and the position of the earlier question whose answer may take its place.
    pub follows: Vec<(String, usize)>,
    pub follow_points: Points,
    pub mistakes: Vec<Mistake>,
    pub samples: Vec<Sample>,
}

pub enum Kind {
    Formula,
    Choice(Vec<Excerpt>),
    Chain {
        from: Excerpt,
        relation: Signs,
    },
    /// A choice of k and γ. Meeting the bound without following the proof earns `bound_points`.
    Theorem {
        target: Excerpt,
        options: Vec<(&'static str, Excerpt)>,
        bound_points: Points,
    },
    /// A theorem to be proved in written steps, after any lemmas, and the names of those that may be cited.
    Proof {
        statement: Excerpt,
        lemmas: Vec<String>,
    },
    Manual,
}

/// What an answer has to meet: all that is given.
pub struct Test {
    pub key: Option<Excerpt>,
    pub tolerance: Option<Excerpt>,
    pub accept: Option<Excerpt>,
    pub network: Option<Limits>,
}

pub struct Mistake {
    pub code: String,
    pub test: Test,
    pub points: Points,
    pub feedback: Option<Excerpt>,
}

/// An answer, and what its mark is expected to be.
pub struct Sample {
    pub answer: Excerpt,
    pub grade: Option<Grade>,
    pub points: Option<Points>,
    pub code: Option<String>,
}

fn id(field: &Field<'_>) -> Read<String> {
    let id = field.word()?;
    let is_plain = id.starts_with(char::is_alphanumeric) && !id.contains(char::is_control) && id.len() <= 100;
    if !is_plain || ["student", "name", "variant", "score"].contains(&id.to_lowercase().as_str()) {
        return Err(
            field.expected("short, start with a letter or a digit, and be none of student, name, variant and score")
        );
    }
    Ok(id)
}

fn at_most(most: Points) -> impl Fn(&Field<'_>) -> Read<Points> {
    move |field| {
        let points = field.points()?;
        if points > most {
            return Err(field.expected(&format!("at most the question's {most}")));
        }
        Ok(points)
    }
}

fn names(fields: &Fields<'_>, key: &str) -> Read<Vec<String>> {
    let names = fields.list(key, Field::identifier)?;
    match fields.field(key) {
        Some(field) if !names.iter().all_unique() => Err(field.expected("names that differ")),
        _ => Ok(names),
    }
}

impl Test {
    fn read(fields: &Fields<'_>) -> Read<Self> {
        if fields.field("key").is_none() {
            fields.without("tolerance", "without a `key`")?;
        }
        Ok(Self {
            key: fields.get("key", Field::text)?,
            tolerance: fields.get("tolerance", Field::text)?,
            accept: fields.get("accept", Field::text)?,
            network: fields.get("network", Limits::read)?,
        })
    }

    fn require(fields: &Fields<'_>, hint: &str) -> Read<()> {
        let found = fields.field("key").or(fields.field("accept"));
        found.map(drop).ok_or_else(|| refuse(&fields.place, "this has neither a `key` nor an `accept`", hint))
    }
}

impl Kind {
    fn theorem(field: &Field<'_>, points: Points) -> Read<Self> {
        let fields = field.table(&format!("target {} bound_points", THEOREM_OPTIONS.join(" ")))?;
        let option = |name: &'static str| Some(fields.field(name)?.text().map(|value| (name, value)));
        fields.require("eps", Field::text)?;
        Ok(Self::Theorem {
            target: fields.require("target", Field::text)?,
            options: THEOREM_OPTIONS.into_iter().filter_map(option).try_collect()?,
            bound_points: fields.get("bound_points", at_most(points))?.unwrap_or(points.share(2)),
        })
    }

    fn read(fields: &Fields<'_>, points: Points, edition: Edition) -> Read<Self> {
        let require_key =
            || if edition == Edition::Teachers { fields.require("key", Field::text).map(drop) } else { Ok(()) };
        let is_set = |key: &str| fields.get(key, Field::flag).map(|flag| flag == Some(true));
        if let Some(statement) = fields.get("prove", Field::text)? {
            let others = "key accept tolerance network inputs names choices steps from relation theorem manual allow follows mistake for where";
            fields.without(others, "beside `prove`")?;
            return Ok(Self::Proof { statement, lemmas: fields.list("lemmas", Field::word)? });
        }
        fields.without("lemmas", "without `prove`")?;
        if is_set("steps")? {
            fields.without("accept tolerance network names choices theorem manual", "on a chain")?;
            require_key()?;
            let relation = fields.get("relation", |field| field.choice(&RELATIONS))?.unwrap_or(Signs::ZERO);
            return Ok(Self::Chain { from: fields.require("from", Field::text)?, relation });
        }
        fields.without("from relation", "without `steps = true`")?;
        if is_set("manual")? {
            fields
                .without("key accept network choices theorem follows mistake", "on a question that a person marks")?;
            Ok(Self::Manual)
        } else if let Some(field) = fields.field("theorem") {
            fields.without("key accept network inputs names choices", "beside `theorem`")?;
            Self::theorem(field, points)
        } else if let Some(field) = fields.field("choices") {
            fields.without("accept tolerance network names follows", "beside `choices`")?;
            require_key()?;
            let choices = field.each(Field::text)?;
            if !(2..=26).contains(&choices.len()) || !choices.iter().map(|choice| choice.text.trim()).all_unique() {
                return Err(field.expected("a list of 2 to 26 texts that differ"));
            }
            Ok(Self::Choice(choices))
        } else if edition == Edition::Students {
            Ok(Self::Formula)
        } else {
            Test::require(
                fields,
                "`prove` asks for a proof in written steps, and `manual = true` sends every answer to a person",
            )?;
            Ok(Self::Formula)
        }
    }
}

impl Mistake {
    fn read(field: &Field<'_>, points: Points, number: usize) -> Read<Self> {
        let fields = field.table("code key accept tolerance network points feedback")?;
        Test::require(&fields, "a mistake is recognised by one of them")?;
        Ok(Self {
            code: fields.get("code", Field::word)?.unwrap_or_else(|| format!("mistake-{number}")),
            test: Test::read(&fields)?,
            points: fields.get("points", at_most(points))?.unwrap_or_default(),
            feedback: fields.get("feedback", Field::text)?,
        })
    }
}

impl Sample {
    fn read(field: &Field<'_>) -> Read<Self> {
        let fields = field.table("answer result points code")?;
        let points = fields.get("points", Field::points)?;
        let code = fields.get("code", Field::word)?;
        let unstated = (points.is_none() && code.is_none()).then_some(Grade::Correct);
        let grade = fields.get("result", |field| field.choice(&Grade::NAMES))?.or(unstated);
        Ok(Self { answer: fields.require("answer", Field::text)?, grade, points, code })
    }
}

impl Question {
    fn one(fields: &Fields<'_>, id: String, edition: Edition, earlier: &[Self]) -> Read<Self> {
        let points = fields.get("points", Field::points)?.unwrap_or(Points::ONE);
        let followed = |field: &Field<'_>| {
            let id = field.word()?;
            let is_single = |question: &Self| {
                matches!(question.kind, Kind::Formula)
                    && question.names.is_empty()
                    && question.comparison != Comparison::Unordered
            };
            let position = earlier.iter().position(|question| question.id == id && is_single(question));
            Ok((
                field.key_name()?,
                position.ok_or_else(|| field.expected("the id of an earlier question whose answer is one formula"))?,
            ))
        };
        let kind = Kind::read(fields, points, edition)?;
        if !matches!(kind, Kind::Formula) {
            fields.without(Comparison::KEYS, "on this kind of question")?;
        }
        if !matches!(kind, Kind::Choice(_)) {
            fields.without("multiple", "without `choices`")?;
        }
        if matches!(kind, Kind::Manual | Kind::Proof { .. } | Kind::Chain { .. }) {
            fields.without("justify", "on a question whose whole answer is an argument")?;
        }
        let mut numbers = 1..;
        if fields.field("follows").is_none() {
            fields.without("follow_points", "without `follows`")?;
        }
        Ok(Self {
            id,
            place: fields.field("id").map_or(&fields.place, |id| &id.place).clone(),
            points,
            stem: None,
            is_part: false,
            prompt: fields.get("prompt", Field::text)?,
            solution: fields.get("solution", Field::text)?,
            over: fields.get("for", Field::text)?,
            condition: fields.get("where", Field::text)?,
            inputs: names(fields, "inputs")?,
            names: if matches!(kind, Kind::Theorem { .. }) {
                vec!["k".into(), "gamma".into()]
            } else {
                names(fields, "names")?
            },
            allowed: names(fields, "allow")?,
            kind,
            test: Test::read(fields)?,
            comparison: Comparison::read(fields)?,
            takes_several: fields.get("multiple", Field::flag)?.unwrap_or(false),
            justify: fields.get("justify", at_most(points))?,
            form: (edition == Edition::Students).then(|| Form::read(fields)).transpose()?,
            follows: fields
                .get("follows", |field| field.entries()?.iter().map(followed).collect())?
                .unwrap_or_default(),
            follow_points: fields.get("follow_points", at_most(points))?.unwrap_or(points.share(2)),
            mistakes: fields
                .list("mistake", |field| Mistake::read(field, points, numbers.next().unwrap_or_default()))?,
            samples: fields.list("sample", Sample::read)?,
        })
    }

    /// Adds a question, or its parts, to those before it.
    pub(super) fn read(field: &Field<'_>, edition: Edition, questions: &mut Vec<Self>) -> Read<()> {
        let keys = format!("id points prompt for where {OWN_KEYS}");
        let fields =
            field.table(&if edition == Edition::Students { Form::KEYS.into() } else { format!("{keys} part") })?;
        let whole = fields.require("id", id)?;
        let first = questions.len();
        let parts = fields.list("part", |part| part.table(&keys))?;
        if parts.is_empty() {
            return Self::one(&fields, whole, edition, questions).map(|question| questions.push(question));
        }
        fields.without(OWN_KEYS, "on a question with parts")?;
        for part in &parts {
            let own = part.require("id", id)?;
            let id = if own.len() > whole.len() && own.starts_with(&whole) { own } else { format!("{whole}.{own}") };
            let part = Self::one(part, id, edition, questions)?;
            questions.push(Self {
                is_part: true,
                over: part.over.or(fields.get("for", Field::text)?),
                condition: part.condition.or(fields.get("where", Field::text)?),
                ..part
            });
        }
        questions[first].stem = Some((whole, fields.get("prompt", Field::text)?));
        let sum: Points = questions[first..].iter().map(|part| part.points).sum();
        match fields.field("points") {
            Some(stated) if stated.points()? != sum => Err(stated.expected(&format!("{sum}, the sum of its parts"))),
            _ => Ok(()),
        }
    }
}
