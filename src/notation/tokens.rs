//! Cutting TeX into tokens and arguments.

/// The first command or character, and the rest.
pub fn token(tex: &str) -> (&str, &str) {
    let letters =
        tex.strip_prefix('\\').map(|name| name.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(name.len()));
    tex.split_at(tex.ceil_char_boundary(letters.map_or(1, |letters| 1 + letters.max(1))))
}

/// The first token or what the first braces hold, and the rest.
pub fn argument(tex: &str) -> Option<(&str, &str)> {
    let tex = tex.trim_start();
    let (mut rest, mut depth) = match token(tex) {
        ("" | "}", _) => return None,
        ("{", inside) => (inside, 1),
        alone => return Some(alone),
    };
    while depth > 0 {
        let (next, after) = token(rest);
        match next {
            "" => return None,
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        rest = after;
    }
    Some((&tex[1..tex.len() - rest.len() - 1], rest))
}
