//! Putting a computed value into a typed formula, so that it keeps its meaning there.

const SPACES: [&str; 6] = [r"\,", r"\;", r"\:", r"\!", "\\ ", "~"];
/// Commands that bind more loosely than a sum, or that start or end a group.
const LOOSE: [&str; 11] = ["le", "ge", "leq", "geq", "ne", "neq", "in", "approx", "to", "quad", "qquad"];
const OPENING: [&str; 4] = ["lvert", "lVert", "lceil", "lfloor"];
const CLOSING: [&str; 6] = ["rvert", "rVert", "rceil", "rfloor", "right", "end"];

const DELIMITERS: [(&str, &str); 4] =
    [("$", "$"), (r"\(", r"\)"), (r"\[", r"\]"), (r"\begin{equation}", r"\end{equation}")];

/// The command that a text ends with.
fn last_command(text: &str) -> Option<&str> {
    text.rsplit_once('\\').map(|(_, name)| name).filter(|name| name.chars().all(|c| c.is_ascii_alphabetic()))
}

fn first_command(text: &str) -> Option<&str> {
    text.strip_prefix('\\')?.split(|c: char| !c.is_ascii_alphabetic()).next()
}

/// What a reader sees on either side: no spaces, and no braces that only group or change the font.
fn neighbours<'a>(before: &'a str, after: &'a str) -> (&'a str, &'a str) {
    let (before, after) = (before.trim_end(), after.trim_start());
    if let Some(before) = SPACES.iter().find_map(|space| before.strip_suffix(space)) {
        return neighbours(before, after);
    }
    if let Some(after) = SPACES.iter().find_map(|space| after.strip_prefix(space)) {
        return neighbours(before, after);
    }
    let Some((outside, rest)) = before.strip_suffix('{').map(str::trim_end).zip(after.strip_prefix('}')) else {
        return (before, after);
    };
    match last_command(outside) {
        Some(name) if name.ends_with("frac") || name == "sqrt" => (before, after),
        None if outside.ends_with(['^', '_', '}', ']']) => (before, after),
        name => neighbours(&outside[..outside.len() - name.map_or(0, |name| name.len() + 1)], rest),
    }
}

/// Brackets that are not needed do no harm, so they are left out only where that is sure.
fn needs_brackets(before: &str, value: &str, after: &str) -> bool {
    let last = last_command(before).unwrap_or_default();
    let first = first_command(after).unwrap_or_default();
    let is_free_before = before.is_empty()
        || before.ends_with(['=', '<', '>', ',', '(', '[', '{', '&', ':'])
        || before.ends_with(r"\\")
        || LOOSE.contains(&last)
        || OPENING.contains(&last);
    let is_free_after = after.is_empty()
        || after.starts_with(['=', '<', '>', ',', '.', ';', ':', ')', ']', '}', '&', '+', '-'])
        || after.starts_with(r"\\")
        || LOOSE.contains(&first)
        || CLOSING.contains(&first);
    let is_numeric = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_digit()) || first_command(text).is_some_and(|name| name.ends_with("frac"))
    };
    let is_atom = value.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_sum = value.starts_with('-') || value.contains(" + ") || value.contains(" - ");
    let joins_number =
        before.ends_with(|c: char| c.is_ascii_digit() || c == '}') && is_numeric(value) || is_numeric(after);
    let is_bound = after.starts_with(['^', '!']) || before.ends_with('/') || last == "div";
    joins_number || !is_atom && is_bound || is_sum && !(is_free_before && is_free_after)
}

pub fn inserted(before: &str, value: &str, after: &str) -> String {
    // A host's text goes on beyond the formula.
    let before = DELIMITERS.iter().fold(before, |text, (opening, _)| text.rsplit(opening).next().unwrap_or(text));
    let after = DELIMITERS.iter().fold(after, |text, (_, closing)| text.split(closing).next().unwrap_or(text));
    let (left, right) = neighbours(before, after);
    // After `^`, `\sqrt` or `\frac 1`, TeX would take only the first character.
    let is_script = before.trim_end().ends_with(['^', '_']);
    let value = if !is_script && needs_brackets(left, value, right) {
        format!(r"\left( {value} \right)")
    } else {
        value.into()
    };
    if before.trim().is_empty() || before.trim_end().ends_with(['=', '{', '(', ',']) {
        format!(" {value} ")
    } else {
        format!("{{{value}}}")
    }
}

/// The same where the end of the formula is not known, so that a value's condition has to stay with it.
pub fn inserted_with(before: &str, [value, proviso]: [&str; 2], after: &str) -> String {
    if proviso.is_empty() {
        inserted(before, value, after).trim().into()
    } else {
        format!(r"{{\left[ {value}{proviso} \right]}}")
    }
}
