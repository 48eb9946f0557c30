//! A drawing as SVG. It has no ids and no style sheet, so that many can share a page.

use std::fmt::Display;

use itertools::Itertools;

use super::drawing::{Anchor, Color, Drawing, Pen, Point, Rounded, Shape};
use super::text::{SIZE, Style, runs};
use crate::encoding::with_entities;

const MARGIN: f64 = 5.0;
const FONTS: &str = "'Times New Roman',Times,'Liberation Serif',serif";

/// The text without what XML forbids. Line breaks become spaces.
fn printable(text: &str) -> String {
    let spaced = text.chars().map(|c| if c.is_whitespace() && c.is_control() { ' ' } else { c });
    spaced.filter(|c| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}')).collect()
}

fn spans(plain: &str) -> String {
    let (mut out, mut level) = (String::new(), 0);
    for (style, run) in runs(&printable(plain)) {
        let (font, wanted) = match style {
            Style::Upright => ("", 0),
            Style::Italic => (r#" font-style="italic""#, 0),
            Style::Raised => (r#" font-size="7""#, -3),
            Style::Lowered => (r#" font-size="7""#, 2),
        };
        // Firefox ignores `baseline-shift`, and `dy` lasts until it is undone.
        let shift = if wanted == level { String::new() } else { format!(r#" dy="{}""#, wanted - level) };
        let run = with_entities(run);
        out += &if font.is_empty() && shift.is_empty() { run } else { format!("<tspan{font}{shift}>{run}</tspan>") };
        level = wanted;
    }
    out
}

fn color(color: Color) -> String {
    let [red, green, blue] = color.rgb.map(|ink| 255 - u32::from(255 - ink) * u32::from(color.percent) / 100);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn stroke(pen: Option<Pen>) -> String {
    let Some(pen) = pen else { return String::new() };
    let solid = format!(r#" stroke="{}" stroke-width="{}""#, color(pen.color), Rounded(pen.width));
    match pen.dashes {
        [] => solid,
        dashes => format!(r#"{solid} stroke-dasharray="{}""#, dashes.iter().map(|&dash| Rounded(dash)).format(" ")),
    }
}

/// Writes shapes with `y` measured down from the top of the page.
struct Page {
    height: f64,
}

impl Page {
    fn point(&self, [x, y]: Point) -> [Rounded; 2] {
        [Rounded(x), Rounded(self.height - y)]
    }

    fn path(&self, points: &[Point]) -> impl Display {
        points.iter().flat_map(|&point| self.point(point)).format(" ")
    }

    fn element(&self, shape: &Shape) -> Option<String> {
        Some(match shape {
            Shape::Lines(lines, pen) => {
                let path = lines.iter().map(|line| self.path(line)).format("M");
                format!(r#"<path d="M{path}" fill="none"{}/>"#, stroke(Some(*pen)))
            }
            Shape::Polygon(corners, fill, pen) => {
                format!(r#"<path d="M{}Z" fill="{}"{}/>"#, self.path(corners), color(*fill), stroke(*pen))
            }
            Shape::Circle(centre, radius, fill, pen) => {
                let ([x, y], radius) = (self.point(*centre), Rounded(*radius));
                format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{}"{}/>"#, color(*fill), stroke(*pen))
            }
            Shape::Tiles(tiles, fill) => {
                let path = tiles.iter().format_with("", |tile, write| {
                    let [[left, bottom], [right, top]] = tile.map(|corner| self.point(corner));
                    write(&format_args!("M{left} {bottom}H{right}V{top}H{left}Z"))
                });
                // Smoothing would leave light seams between the tiles.
                format!(r#"<path d="{path}" fill="{}" shape-rendering="crispEdges"/>"#, color(*fill))
            }
            Shape::Text(at, anchor, label) => {
                let [x, y] = self.point(*at);
                let held = match anchor {
                    Anchor::Start => r#" text-anchor="start""#.to_string(),
                    Anchor::Middle => String::new(),
                    Anchor::End => r#" text-anchor="end""#.to_string(),
                    Anchor::Turned => format!(r#" transform="rotate(-90 {x} {y})""#),
                };
                format!(r#"<text x="{x}" y="{y}"{held}>{}</text>"#, spans(&label.plain))
            }
            Shape::Note(_) => return None,
        })
    }
}

pub fn svg(drawing: Drawing, description: &str) -> String {
    let bounds = drawing.bounds();
    let width = (bounds.right + 2.0 * MARGIN).ceil();
    let height = (bounds.top + 2.0 * MARGIN).ceil();
    let mut framed = Drawing::default();
    framed.place(drawing, [MARGIN, MARGIN]);
    let elements = framed.shapes.iter().filter_map(|shape| Page { height }.element(shape));
    let size = format!(r#"viewBox="0 0 {width} {height}" width="{width}pt" height="{height}pt""#);
    // Times is narrower and smaller to the eye than Latin Modern, for which the room was measured.
    let font = format!(r#"font-family="{FONTS}" font-size="{}" text-anchor="middle""#, SIZE + 0.5);
    let head = [
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {font} stroke-linejoin="round">"#),
        format!("<title>{}</title>", with_entities(&printable(description))),
        format!(r##"<rect width="{width}" height="{height}" fill="#fff"/>"##),
    ];
    head.into_iter().chain(elements).chain(["</svg>\n".to_string()]).join("\n")
}
