//! Spellings that only answers have, rewritten for the reader: per cent, inverse functions, NumPy, and a course's names.

use itertools::Itertools;

use super::lexicon::Lexicon;
use super::typed::{has_inequality, is_definiendum};
use crate::diagnostic::Excerpt;
use crate::kernel::expr::Function;
use crate::language::syntax::lists::inside;

const INVERTIBLE: [&str; 6] = ["sinh", "cosh", "tanh", "sin", "cos", "tan"];
const INVERSES: [&str; 4] = ["^{-1}", "^(-1)", "^-1", "⁻¹"];
const PER_CENT: [&str; 2] = [r"\%", "%"];
/// The exponent that stands for transposition.
pub const TRANSPOSED: &str = "transposed";
const TRANSPOSES: [&str; 10] =
    [r"^{\top}", r"^\top", r"^{\intercal}", r"^\intercal", r"^{\mathsf{T}}", r"^{\mathrm{T}}", "^{T}", "^T", "ᵀ", ".T"];
/// What students call the unit of a question about leaky ReLUs.
const LEAKY_UNITS: [&str; 8] = ["sigma", "leaky_relu", "leaky", "lrelu", "LReLU", "LeakyReLU", "leakyrelu", "PReLU"];
const ORDERS: [&str; 8] = [r"\mathcal{O}", r"\mathcal O", r"\mathrm{O}", r"\Theta", "Theta", "Θ", "𝒪", "O"];
const LIBRARIES: [&str; 4] = ["numpy.", "np.", "torch.", "math."];
const LONGEST_VECTOR: usize = 32;
const NUMPY: [(&str, &str); 11] = [
    ("F.leaky_relu", "leaky_relu"),
    ("F.relu", "relu"),
    ("asarray(", "("),
    ("array(", "("),
    ("tensor(", "("),
    ("maximum(", "max("),
    ("matmul(", "dot("),
    (".dot(", "*("),
    ("@", "*"),
    (r"\odot", "*"),
    ("\\mathbf{x}", "x"),
];

/// Replaces some text, with spaces before it where that keeps the places after it.
pub fn replace(text: &mut String, old: &str, new: &str) {
    if text.contains(old) {
        *text = text.replace(old, &format!("{new:>width$}", width = old.len()));
    }
}

/// Those that a text may have, each as it is written and with the function's name.
fn inverse_powers(text: &str) -> Vec<(String, &'static str)> {
    let powers = INVERSES.into_iter().filter(|power| text.contains(power));
    powers.cartesian_product(INVERTIBLE).map(|(power, name)| (format!("{name}{power}"), name)).collect()
}

/// Whether a text has `sin^{-1}` or its like, which is read as the inverse function.
pub fn has_inverse_power(text: &str) -> bool {
    inverse_powers(text).iter().any(|(written, _)| text.contains(written))
}

fn per_cent(text: &mut String) {
    while let Some((at, sign)) = PER_CENT.iter().find_map(|sign| Some((text.find(sign)?, sign))) {
        let before = text[..at].trim_end().trim_end_matches(r"\,");
        let start = before.trim_end_matches(|sign: char| sign.is_ascii_digit() || sign == '.').len();
        // Between two numbers it may be the remainder.
        if start == before.len()
            || text[at + sign.len()..].trim_start().starts_with(|sign: char| sign.is_alphanumeric() || sign == '(')
        {
            return;
        }
        let fraction = format!("({}/100)", &before[start..]);
        text.replace_range(start..at + sign.len(), &fraction);
    }
}

/// Takes the `O` or the `Θ` off each side of an equation that has one around it.
pub fn within_orders(text: &Excerpt) -> Excerpt {
    let bare = |side: &str| {
        let is_around =
            |sign: &&&str| side.trim().strip_prefix(**sign).is_some_and(|rest| inside(rest, &[("(", ")")]).is_some());
        ORDERS.iter().find(is_around).map_or(side.into(), |sign| side.replacen(sign, &" ".repeat(sign.len()), 1))
    };
    Excerpt { text: text.text.split('=').map(bare).join("="), ..text.clone() }
}

/// `3 x 5` as a product, and `C(5, 2)` as a binomial coefficient, where those letters name nothing.
pub fn respell_counts(text: &mut String, is_free: impl Fn(&str) -> bool) {
    let is_digit = |sign: char| sign.is_ascii_digit();
    for at in text.match_indices(['x', 'C']).map(|(at, _)| at).rev().collect_vec() {
        let (before, letter, after) = (&text[..at], &text[at..=at], &text[at + 1..]);
        let index = &after[..after.len() - after.trim_start_matches(is_digit).len()];
        let is_times = before.trim_end().ends_with(|sign| is_digit(sign) || sign == ')')
            && after.trim_start().starts_with(is_digit)
            && is_free(&format!("x{index}"));
        let has_pair = after
            .strip_prefix('(')
            .and_then(|rest| rest.split(')').next())
            .is_some_and(|pair| pair.matches(',').count() == 1);
        match letter {
            "x" if is_times && is_free(letter) => text.replace_range(at..=at, "*"),
            "C" if has_pair && is_free(letter) && !before.ends_with(char::is_alphabetic) => {
                text.replace_range(at..=at, "binom")
            }
            _ => {}
        }
    }
}

/// NumPy's `h[0]` as `h1`.
fn numbered_entries(text: &mut String) {
    for index in 0..LONGEST_VECTOR {
        let written = format!("[{index}]");
        for at in text.rmatch_indices(&written).map(|(at, _)| at).collect_vec() {
            if text[..at].ends_with(|sign: char| sign.is_ascii_lowercase()) {
                text.replace_range(at..at + written.len(), &format!("{:<1$}", index + 1, written.len()));
            }
        }
    }
}

/// `x_+` as `(x)_+`.
fn positive_parts(text: &mut String) {
    let places =
        ["_+", "_{+}", "₊"].iter().flat_map(|sign| text.match_indices(sign)).map(|(at, _)| at).sorted().collect_vec();
    for end in places.into_iter().rev() {
        let before = text[..end].strip_suffix(|sign: char| sign.is_ascii_alphabetic());
        if let Some(start) =
            before.filter(|before| !before.ends_with(|sign: char| sign.is_alphabetic() || sign == '_')).map(str::len)
        {
            text.replace_range(start..end, &format!("({})", &text[start..end]));
        }
    }
}

/// `1[x > 0]` and `I[x > 0]` as indicators.
fn indicators(text: &mut String) {
    let places = text.match_indices(['1', 'I']).map(|(at, _)| at).collect_vec();
    for at in places.into_iter().rev() {
        let condition = text[at + 1..].strip_prefix('[').and_then(|rest| rest.split(']').next());
        if condition.is_some_and(has_inequality)
            && !text[..at].ends_with(|sign: char| sign.is_alphanumeric() || "._}".contains(sign))
        {
            text.replace_range(at..at + 1, "ind");
        }
    }
}

/// The names that stand for the question's unit in these clauses, unless they are given another meaning.
pub fn unit_names(clauses: &[Excerpt], lexicon: &Lexicon) -> Vec<String> {
    let has = |call: &str| clauses.iter().any(|clause| clause.text.contains(call));
    let mut names = if lexicon.is_leaky { LEAKY_UNITS.to_vec() } else { Vec::new() };
    names.extend(has("a[").then_some("a"));
    names.extend((has("H(") && lexicon.units.first() == Some(&Function::Step)).then_some("H"));
    names.into_iter().map(String::from).chain(lexicon.unit_names.clone()).collect()
}

/// `zeros(3)` and `ones(3)` as lists.
fn constant_vectors(text: &mut String) {
    for ((name, entry), length) in [("zeros", "0"), ("ones", "1")].into_iter().cartesian_product(1..=LONGEST_VECTOR) {
        replace(text, &format!("{name}({length})"), &format!("[{}]", vec![entry; length].join(",")));
    }
}

fn without_libraries(text: &mut String) {
    LIBRARIES.iter().for_each(|library| replace(text, library, ""));
}

pub fn respell(text: &mut String) {
    // What has been rounded is an integer already.
    if text.contains("int(") {
        for (library, call) in LIBRARIES.into_iter().chain([""]).cartesian_product(["ceil(", "floor("]) {
            replace(text, &format!("int({library}{call}"), &format!("({call}"));
        }
    }
    without_libraries(text);
    for (at, name) in text.clone().rmatch_indices("sqrt") {
        if text[at + name.len()..].starts_with(|sign: char| sign.is_ascii_digit()) {
            text.insert(at + name.len(), ' ');
        }
    }
    replace(text, "comb(", "binom(");
    positive_parts(text);
    indicators(text);
    per_cent(text);
    for (written, name) in inverse_powers(text) {
        replace(text, &format!(r"\{written}"), &format!("a{name} "));
        replace(text, &written, &format!("a{name} "));
    }
}

/// A plain name for one with a hat or a layer on it: `W^{(1)}` is `W1`, and `h_1^{[2]}` is `h1_2`.
fn plain_name(written: &str) -> Option<String> {
    let raised = |sign: char| {
        "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|own| own == sign).and_then(|digit| char::from_digit(digit as u32, 10))
    };
    let has_hat = written.contains(r"\hat") || written.contains('ŷ');
    if !has_hat && !written.contains(|sign| sign == '^' || raised(sign).is_some()) || !is_definiendum(written) {
        return None;
    }
    let bare = [r"\hat", r"\mathbf", r"\boldsymbol", r"\bm", r"\vec"]
        .iter()
        .fold(written.replace('ŷ', "y"), |text, font| text.replace(font, ""));
    let bare: String = bare.chars().map(|sign| raised(sign).unwrap_or(sign)).collect();
    let mut parts = bare.split(|sign: char| !sign.is_alphanumeric()).filter(|part| !part.is_empty());
    let stem = parts.next()?;
    Some(format!("{stem}{}{}", if has_hat { "hat" } else { "" }, parts.join("_")))
}

/// Lists of numbers that are called w, b, v and perhaps c are the layers of Σ v·σ(wx + b) + c.
fn number_layers(clauses: &mut [Excerpt]) {
    const NAMES: [(&str, &str); 4] = [("w =", "W1="), ("b =", "b1="), ("v =", "W2="), ("c =", "b2=")];
    let is_layer = |(clause, (name, _)): (&Excerpt, (&str, &str))| {
        clause.text.strip_prefix(name).is_some_and(|value| !value.replace("np.array", "").contains(char::is_alphabetic))
    };
    if (3..=NAMES.len()).contains(&clauses.len()) && clauses.iter().zip(NAMES).all(is_layer) {
        clauses.iter_mut().zip(NAMES).for_each(|(clause, (name, numbered))| replace(&mut clause.text, name, numbered));
    }
}

/// Rewrites the clauses of a network. `is_input` tells the names whose exponents are powers.
pub fn respell_network(clauses: &mut [Excerpt], is_input: impl Fn(&str) -> bool) {
    let name = |clause: &Excerpt| {
        let left = clause.text.split_once('=')?.0.trim_end_matches(':').trim();
        let written = left.strip_suffix("(x)").unwrap_or(left);
        let is_power = is_input(written.split('^').next()?);
        Some((written.to_string(), plain_name(written).filter(|_| !is_power)?))
    };
    number_layers(clauses);
    let names = clauses.iter().filter_map(name).sorted_by_key(|(written, _)| usize::MAX - written.len()).collect_vec();
    let is_python = clauses
        .iter()
        .any(|clause| LIBRARIES.iter().any(|library| clause.text.contains(library)) || clause.text.contains("h[0]"));
    for Excerpt { text, .. } in clauses {
        for arrow in [r"x \mapsto", r"x\mapsto", "x ↦"] {
            if text.starts_with(arrow) {
                replace(text, arrow, "");
            }
        }
        if is_python {
            numbered_entries(text);
        }
        for (written, plain) in &names {
            replace(text, written, &format!(" {plain} "));
        }
        for sign in TRANSPOSES.iter().filter(|_| !is_input("T")) {
            replace(text, sign, &format!("^{{{TRANSPOSED}}} "));
        }
        without_libraries(text);
        if text.contains("zeros") || text.contains("ones") {
            constant_vectors(text);
        }
        for (old, new) in NUMPY {
            replace(text, old, new);
        }
    }
}
