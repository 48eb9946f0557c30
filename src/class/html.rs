//! The text in what a course system's editor saves, and plain text for it to show.

use crate::encoding::with_entities;

const BLOCKS: &[&str] = &["p", "br", "div", "pre", "blockquote", "ul", "li", "h1", "h2", "h3", "h4", "h5", "h6"];
const WRAPPERS: &[&str] =
    &["span", "b", "i", "u", "em", "strong", "code", "tt", "font", "a", "html", "head", "meta", "body", "!doctype"];
const STRUCK: &str = "a part that is struck out";
/// Elements whose meaning plain text would lose.
const LOSSES: &[(&[&str], &str)] = &[
    (&["img", "svg"], "a picture"),
    (&["s", "strike", "del"], STRUCK),
    (&["table"], "a table"),
    (&["math"], "MathML"),
];
#[rustfmt::skip]
const ENTITIES: &[(&str, char)] = &[
    ("lt", '<'), ("gt", '>'), ("amp", '&'), ("quot", '"'), ("apos", '\''), ("nbsp", ' '), ("minus", '−'),
    ("times", '×'), ("divide", '÷'), ("middot", '·'), ("le", '≤'), ("ge", '≥'), ("ne", '≠'), ("infin", '∞'),
    ("radic", '√'), ("sup2", '²'), ("sup3", '³'), ("frac12", '½'), ("frac14", '¼'), ("frac34", '¾'), ("alpha", 'α'),
    ("gamma", 'γ'), ("delta", 'δ'), ("epsilon", 'ε'), ("pi", 'π'), ("rho", 'ρ'), ("sigma", 'σ'),
];

/// The text, and the first thing in the source that it cannot show. An unknown tag stays as it is written.
pub fn text(source: &str) -> (String, Option<&'static str>) {
    // In plain text, `a<b>c` is a chain of inequalities.
    let is_html = ["</", "<br", "<p>", "<img"].iter().any(|sign| source.contains(sign));
    let mut pieces = source.split('<');
    let mut text = unescape(pieces.next().unwrap_or_default());
    let mut lost = None;
    for piece in pieces {
        let known = piece.split_once('>').filter(|_| is_html).and_then(|(tag, after)| {
            let name = tag.trim_start_matches('/').split([' ', '\n', '/']).next()?.to_lowercase();
            let loss = LOSSES.iter().find(|loss| loss.0.contains(&name.as_str())).map(|loss| loss.1);
            lost = lost.or(loss).or(tag.contains("line-through").then_some(STRUCK));
            let shown = match name.as_str() {
                "sup" | "sub" if tag.starts_with('/') => "}",
                "sup" => "^{",
                "sub" => "_{",
                name if BLOCKS.contains(&name) && text.ends_with('\n') => "",
                name if BLOCKS.contains(&name) => "\n",
                name if WRAPPERS.contains(&name) => "",
                _ => return None,
            };
            Some((shown, after))
        });
        let (shown, after) = known.unwrap_or(("<", piece));
        text.extend([shown, &unescape(after)]);
    }
    (text, lost)
}

fn unescape(source: &str) -> String {
    let mut pieces = source.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once(';').and_then(|(name, after)| Some((entity(name)?, after)));
        let (character, after) = known.unwrap_or(('&', piece));
        text.push(character);
        text.push_str(after);
    }
    text.replace('\u{A0}', " ")
}

fn entity(name: &str) -> Option<char> {
    let Some(number) = name.strip_prefix('#') else {
        return ENTITIES.iter().find(|entity| entity.0 == name).map(|entity| entity.1);
    };
    let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}

/// Plain text as one paragraph of HTML.
pub fn paragraph(text: &str) -> String {
    let escaped = with_entities(text.trim());
    if escaped.is_empty() { escaped } else { format!("<p>{}</p>", escaped.replace('\n', "<br>")) }
}
