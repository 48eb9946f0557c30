//! A drawing as plain TikZ, in short lines and with named colours for whoever edits it.

use itertools::Itertools;

use super::drawing::{Anchor, Color, Drawing, Pen, Point, Rounded, Shape};
use super::text::{LEADING, SIZE};

/// The time that TikZ takes grows with the square of the length of a path.
const TILES_PER_PATH: usize = 120;

fn point(&[x, y]: &Point) -> String {
    format!("({},{})", Rounded(x), Rounded(y))
}

/// Wraps a long path, since TeX limits the length of a line.
fn wrapped(parts: impl Iterator<Item = String>, separator: &str, per_line: usize) -> String {
    parts
        .chunks(per_line)
        .into_iter()
        .map(|mut line| line.join(&format!("{separator} ")))
        .join(&format!("{separator}\n    "))
}

fn path(points: &[Point]) -> String {
    wrapped(points.iter().map(point), " --", 6)
}

fn color(Color { name, percent, .. }: Color) -> String {
    if percent == 100 { name.to_string() } else { format!("{name}!{percent}") }
}

fn stroke(pen: Pen) -> String {
    let solid = format!("draw={}, line width={}pt", color(pen.color), Rounded(pen.width));
    let mut dashes =
        pen.dashes.iter().tuples().map(|(&on, &off)| format!("on {}pt off {}pt", Rounded(on), Rounded(off)));
    if pen.dashes.is_empty() { solid } else { format!("{solid}, dash pattern={}", dashes.join(" ")) }
}

fn paint(fill: Color, pen: Option<Pen>) -> String {
    [format!("fill={}", color(fill))].into_iter().chain(pen.map(stroke)).join(", ")
}

fn command(shape: &Shape) -> String {
    match shape {
        Shape::Lines(lines, pen) => {
            let per_line = if lines.iter().all(|line| line.len() == 2) { 3 } else { 1 };
            format!("\\path[{}]\n    {};", stroke(*pen), wrapped(lines.iter().map(|line| path(line)), "", per_line))
        }
        Shape::Polygon(corners, fill, pen) => format!("\\path[{}] {} -- cycle;", paint(*fill, *pen), path(corners)),
        Shape::Circle(centre, radius, fill, pen) => {
            format!("\\path[{}] {} circle[radius={}pt];", paint(*fill, *pen), point(centre), Rounded(*radius))
        }
        Shape::Tiles(tiles, fill) => {
            let tile = |[from, to]: &[Point; 2]| format!("{} rectangle {}", point(from), point(to));
            let fill = |tiles: &[_]| format!("\\fill[{}] {};", color(*fill), wrapped(tiles.iter().map(tile), "", 3));
            tiles.chunks(TILES_PER_PATH).map(fill).join("\n  ")
        }
        Shape::Text(at, anchor, label) => {
            let held = match anchor {
                Anchor::Start => "anchor=base west",
                Anchor::Middle => "anchor=base",
                Anchor::End => "anchor=base east",
                Anchor::Turned => "anchor=base, rotate=90",
            };
            // Two dollar signs in a row would open a display.
            let math = if label.tex.is_empty() { "{}" } else { &label.tex };
            format!("\\node[{held}] at {} {{${math}$}};", point(at))
        }
        Shape::Note(note) => format!("% {note}"),
    }
}

fn colors(shape: &Shape) -> [Option<Color>; 2] {
    match shape {
        Shape::Lines(_, pen) => [None, Some(pen.color)],
        Shape::Polygon(_, fill, pen) | Shape::Circle(_, _, fill, pen) => [Some(*fill), pen.map(|pen| pen.color)],
        Shape::Tiles(_, fill) => [Some(*fill), None],
        Shape::Text(..) | Shape::Note(_) => [None, None],
    }
}

pub fn tikz(drawing: &Drawing) -> String {
    let inks = drawing.shapes.iter().flat_map(colors).flatten().map(|color| color.tint(100));
    let own = inks.filter(|ink| ![Color::BLACK, Color::WHITE].contains(ink)).unique_by(|ink| ink.name);
    let definitions = own.map(|ink| format!("\\definecolor{{{}}}{{RGB}}{{{}}}", ink.name, ink.rgb.iter().format(",")));
    let body = definitions.chain(drawing.shapes.iter().map(command)).map(|line| format!("  {line}\n")).join("");
    let font = format!("font=\\fontsize{{{SIZE}}}{{{LEADING}}}\\selectfont");
    format!(
        "\\begin{{tikzpicture}}[x=1pt, y=1pt, line join=round, inner sep=0pt, {font}]\n{body}\\end{{tikzpicture}}\n"
    )
}
