//! Other readings of a wrong answer, by conventions that are in common use. If one earns more, a person decides.

use std::rc::Rc;

use itertools::Itertools;

use super::award;
use super::mark::{Doubt, Finding, Flaw, Mark};
use super::task::{Key, Task};
use crate::decimal::Decimal;
use crate::homework::answer::{Genre, Orientation, Reading, replacing, typed, variations};
use crate::kernel::expr::{Expr, Function, Symbol};
use crate::kernel::number::Signs;
use crate::networks::layers;

/// Of each kind of edit, so many variations are tried.
pub const MOST_VARIATIONS: usize = 256;

/// What a student may have meant, or may have written before the text was changed on its way.
pub struct Rival {
    pub text: String,
    pub convention: Convention,
    /// What to tell the reviewer if it earns more.
    pub doubt: Doubt,
}

#[derive(Clone)]
pub enum Convention {
    Usual,
    Sigma(Function),
    /// A unit on a network's output.
    Output(Function),
    /// Matrices with a column for each unit.
    Columns,
    /// Other meanings for built-in functions, as formulas in [`argument`].
    Functions(Vec<(String, Expr)>),
    /// A number may be off by so much more.
    Rounded(Expr),
}

fn argument() -> Symbol {
    Symbol::new("x")
}

/// The branches of calculus books, where acot is continuous and the other two keep tan or cot positive.
fn other_branch(name: &str) -> Option<Expr> {
    let x = || Expr::from(&argument());
    let reflected = |inverse: Function, turn: Expr| {
        let angle = x().recip().apply(inverse);
        x().has_sign(Signs::NEGATIVE).select(&(&turn - &angle), &angle)
    };
    Some(match name {
        "acot" => &(&Expr::pi() / &2.into()) - &x().apply(Function::Atan),
        "asec" => reflected(Function::Acos, &Expr::pi() * &2.into()),
        "acsc" => reflected(Function::Asin, Expr::pi()),
        _ => return None,
    })
}

fn in_degrees(name: &str) -> Option<Expr> {
    let (x, degree) = (|| Expr::from(&argument()), || &Expr::pi() / &180.into());
    Some(match Function::named(name)? {
        wave @ (Function::Sin | Function::Cos | Function::Tan) => (&x() * &degree()).apply(wave),
        inverse @ (Function::Asin | Function::Acos | Function::Atan) => &x().apply(inverse) / &degree(),
        _ => return None,
    })
}

impl Rival {
    fn meant(text: impl Into<String>, convention: Convention, meaning: &'static str) -> Self {
        Self { text: text.into(), convention, doubt: Doubt::Undecided(meaning) }
    }
}

/// Only a question about a network says which unit σ is.
fn with_other_sigma(task: &Task<'_>, text: &str) -> Option<Rival> {
    if task.check.network.is_some() || !["σ", "𝜎", "sigma"].iter().any(|name| text.contains(name)) {
        return None;
    }
    Some(match task.vocabulary.sigma? {
        Function::Relu => Rival::meant(text, Convention::Sigma(Function::Sigmoid), "its σ may be the sigmoid"),
        _ => Rival::meant(text, Convention::Sigma(Function::Relu), "its σ may be the ReLU"),
    })
}

/// Matrices do not show whether a unit follows the last one, and for threshold networks books differ.
fn with_other_output(task: &Task<'_>, text: &str, mark: &Mark) -> Vec<Rival> {
    const MEANING: &str = "it may assume a unit on the output, and the question has none";
    let Some(limits) = &task.check.network else { return Vec::new() };
    // A network file says what its output is.
    if text.starts_with('{') {
        return Vec::new();
    }
    let is_matrices = mark.readings.iter().any(|reading| !reading.widths.is_empty());
    let last_unit = mark.readings.first().and_then(|reading| layers::activation(reading.values.first()?));
    let units = match limits.output {
        Some(unit) if !is_matrices => {
            let completed = |reading: &Reading| format!("{}({})", unit.name(), reading.terms.iter().join(", "));
            let rival = |text| Rival::meant(text, Convention::Usual, "it may leave out the unit on the output");
            return mark.readings.iter().map(completed).map(rival).collect();
        }
        _ if limits.states_output => Vec::new(),
        _ if is_matrices => vec![Function::Step, limits.unit(), Function::Sigmoid],
        _ if last_unit == Some(Function::Step) => vec![Function::Step],
        _ => Vec::new(),
    };
    units.into_iter().unique().map(|unit| Rival::meant(text, Convention::Output(unit), MEANING)).collect()
}

fn with_other_functions(task: &Task<'_>, text: &str, mark: &Mark) -> Vec<Rival> {
    let names = mark.readings.iter().flat_map(|reading| &reading.terms).flat_map(|term| term.names());
    let built_in = names.unique().filter(|name| !task.script.vocabulary.defines(name)).collect_vec();
    let rival = |formula: fn(&str) -> Option<Expr>, meaning: &'static str| {
        let functions = built_in.iter().filter_map(|name| Some((name.to_string(), formula(name)?))).collect_vec();
        (!functions.is_empty()).then(|| Rival::meant(text, Convention::Functions(functions), meaning))
    };
    let is_number = mark.readings.iter().flat_map(|reading| &reading.values).all(Expr::is_constant);
    let branches = rival(other_branch, "books differ on the branch of its inverse function");
    let degrees = is_number.then(|| rival(in_degrees, "its angles may be in degrees"));
    branches.into_iter().chain(degrees.flatten()).collect()
}

/// `Di` is read as a product, and may be the question's `D_i`.
fn with_subscripts(task: &Task<'_>, text: &str) -> Vec<Rival> {
    let mut edits = Vec::new();
    for name in task.symbols.iter().map(ToString::to_string).filter(|name| name.contains('_')) {
        for gap in ["", " "] {
            edits.extend(replacing(text, &name.replace('_', gap), &format!(" {name} ")));
        }
    }
    let rival = |text| Rival::meant(text, Convention::Usual, "a letter in it may be a subscript");
    variations(text, &edits).take(MOST_VARIATIONS).map(rival).collect()
}

/// `20 × 5` is read as a product, and may be the shape of a matrix.
fn as_shape(text: &str, mark: &Mark) -> Vec<Rival> {
    if !matches!(mark.flaw(), Some(Flaw::Length { found, wanted }) if found < wanted) {
        return Vec::new();
    }
    let signs = ["×", r"\times", "*", "·", r"\cdot", "x", "X"];
    let edits = signs.into_iter().flat_map(|sign| replacing(text, sign, ", ")).collect_vec();
    let rival = |text| Rival::meant(text, Convention::Usual, "its product may be a shape, with an entry for each side");
    variations(text, &edits).take(MOST_VARIATIONS).map(rival).collect()
}

/// A number may be in degrees where the key has π, and its point may group thousands.
fn as_other_number(task: &Task<'_>, mark: &Mark) -> Vec<Rival> {
    let (number, mut rivals) =
        (&mark.readings.iter().take(1).flat_map(|reading| &reading.terms).join(", "), Vec::new());
    if Decimal::parse(number).is_none() {
        return rivals;
    }
    if task.check.key.iter().any(|key| key.value.parts().contains(&Expr::pi())) {
        rivals.push(Rival::meant(format!("({number})*pi/180"), Convention::Usual, "it may be in degrees"));
    }
    if number
        .split_once('.')
        .is_some_and(|(whole, rest)| rest.len() == 3 && !whole.trim_start_matches(['-', '0']).is_empty())
    {
        rivals.push(Rival::meant(number.replace('.', ""), Convention::Usual, "its point may group thousands"));
    }
    rivals
}

/// A right answer may stand in the work, and the result be another thing that the student went on to.
fn from_work(task: &Task<'_>, mark: &Mark) -> Vec<Rival> {
    let work = mark
        .readings
        .iter()
        .take(1)
        .filter(|_| task.lexicon.genre != Genre::Chain)
        .flat_map(|reading| &reading.passed.formulas);
    work.take(MOST_VARIATIONS)
        .map(|formula| Rival::meant(&formula.text, Convention::Usual, "what was passed over may hold the answer"))
        .collect()
}

fn with_other_signs(task: &Task<'_>, text: &str, mark: &Mark) -> Vec<Rival> {
    let mut rivals = Vec::new();
    if text.contains('%') {
        rivals.push(Rival::meant(
            text.replace(r"\%", "").replace('%', ""),
            Convention::Usual,
            "the key may be in per cent",
        ));
    }
    if mark.readings.iter().any(|reading| !reading.widths.is_empty()) {
        rivals.push(Rival::meant(text, Convention::Columns, "its matrices may have a column for each unit"));
    }
    if let Some((formula, tag)) = text.strip_suffix(')').and_then(|text| text.rsplit_once('('))
        && tag.parse::<u8>().is_ok()
    {
        let formula = formula.trim_end().trim_end_matches(r"\quad").trim_end_matches(r"\qquad");
        rivals.push(Rival::meant(formula, Convention::Usual, "its last bracket may number the equation"));
    }
    if let Some(exclaimed) = text.strip_suffix('!') {
        rivals.push(Rival::meant(exclaimed, Convention::Usual, "its exclamation mark may be no factorial"));
    }
    if let Some(item) = text.strip_prefix("- ") {
        rivals.push(Rival::meant(item, Convention::Usual, "its dash may be a bullet"));
    }
    if task.lexicon.genre == Genre::Set {
        let spellings = typed::spellings(text, false).into_iter().flatten().skip(1);
        rivals.extend(
            spellings.map(|text| Rival::meant(text, Convention::Usual, "a comma in it may belong to a number")),
        );
    }
    rivals
}

/// What else the student may have meant by this text, which has no markup.
pub fn conventional(task: &Task<'_>, text: &str, mark: &Mark) -> Vec<Rival> {
    let kinds = [
        Vec::from_iter(with_other_sigma(task, text)),
        with_other_output(task, text, mark),
        with_other_functions(task, text, mark),
        with_subscripts(task, text),
        as_shape(text, mark),
        as_other_number(task, mark),
        with_other_signs(task, text, mark),
        from_work(task, mark),
    ];
    kinds.into_iter().flatten().collect()
}

fn mark_rival(task: &mut Task<'_>, rival: &Rival) -> Mark {
    let (sigma, check) = (task.vocabulary.sigma, Rc::clone(&task.check));
    match &rival.convention {
        Convention::Usual => {}
        Convention::Columns => task.orientation = Orientation::Columns,
        Convention::Sigma(unit) => task.vocabulary.sigma = Some(*unit),
        Convention::Output(output) => {
            if let Some(limits) = &mut Rc::make_mut(&mut task.check).network {
                limits.output = Some(*output);
            }
        }
        Convention::Functions(functions) => {
            for (name, formula) in functions {
                task.script.bind(name, Some((vec![argument()], formula.clone())));
            }
        }
        Convention::Rounded(slack) => {
            let value = check.tolerance.as_ref().map_or(slack.clone(), |tolerance| &tolerance.value + slack);
            let widened = Key { written: value.clone(), derivation: Default::default(), term: value.term(), value };
            Rc::make_mut(&mut task.check).tolerance = Some(widened);
        }
    }
    let mark = award::mark_as_read(task, &rival.text);
    if let Convention::Functions(functions) = &rival.convention {
        functions.iter().for_each(|(name, _)| task.script.bind(name, None));
    }
    task.vocabulary.sigma = sigma;
    task.check = check;
    task.orientation = Orientation::Rows;
    mark
}

/// Whether a rival earns more than the mark, or can be read and is not shown to earn no more.
pub fn is_better(task: &mut Task<'_>, rival: &Rival, mark: &Mark) -> bool {
    let other = mark_rival(task, rival);
    match other.finding {
        Finding::Open(Doubt::Unreadable(_) | Doubt::Stray(_) | Doubt::Forbidden(_)) => false,
        Finding::Open(_) => true,
        _ => other.points > Some(mark.points.unwrap_or_default()),
    }
}
