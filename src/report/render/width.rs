//! About how many characters wide LaTeX will set something.

use crate::report::document::Inline;

pub fn width(tex: &str) -> usize {
    let signs = |text: &str| {
        text.chars().map(|c| usize::from(!" {}_^".contains(c)) + usize::from("=+-<>".contains(c))).sum::<usize>()
    };
    let commands =
        tex.split('\\').skip(1).map(|part| 1 + signs(part.trim_start_matches(|c: char| c.is_ascii_alphabetic())));
    signs(tex.split('\\').next().unwrap_or_default()) + commands.sum::<usize>()
}

pub fn length(part: &Inline) -> usize {
    match part {
        Inline::Math(math) => width(&math.tex),
        other => Inline::plain(std::slice::from_ref(other)).chars().count(),
    }
}
