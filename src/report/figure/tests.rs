use itertools::{Itertools, iproduct};

use super::drawing::Shape;
use super::faces::{Face, back_to_front, creases};
use super::layout::layout;
use super::polyline::{between, simplified};
use super::scale::Scale;
use super::ticks::Ruler;
use super::{Axis, Content, Curve, Figure, Label, Layer, Map, Panel, Plot, Surface};

fn label(text: &str) -> Label {
    Label { plain: text.into(), tex: text.into(), is_typed: false }
}

fn figure(contents: impl IntoIterator<Item = Content>) -> Figure {
    Figure { panels: contents.into_iter().map(|content| Panel { title: None, content }).collect() }
}

fn ticks(range: [f64; 2], logarithmic: bool, given: &[(f64, &str)]) -> String {
    let ruler = Ruler { scale: Scale::over(range, logarithmic), length: 160.0, vertical: false, whole: false };
    let given = given.iter().map(|&(value, name)| (value, label(name))).collect_vec();
    ruler.ticks(&given).iter().map(|tick| &tick.label.plain).join(" ")
}

#[test]
fn ticks_are_round_at_any_size() {
    assert_eq!(ticks([-0.3, 0.3], false, &[]), "−0.2 0 0.2");
    assert_eq!(ticks([1e-30, 2e-30], false, &[]), "10^−30 1.5·10^−30 2·10^−30");
    assert_eq!(ticks([1e9, 1e9 + 1.0], false, &[]), "1000000000 1000000000.5 1000000001");
    assert_eq!(ticks([1.0, 1e300], true, &[]), "10^0 10^100 10^200 10^300");
    assert_eq!(ticks([2.0, 50.0], true, &[]), "2 5 10 20 50");
}

#[test]
fn close_ticks_lean_apart_and_crowded_ones_are_dropped() {
    assert_eq!(ticks([0.0, 1.0], false, &[(0.5, "a"), (0.49, "a−γ"), (7.0, "far")]), "a−γ a");
    assert_eq!(ticks([0.0, 1.0], false, &[(0.5, "a"), (0.501, "b"), (0.502, "c"), (1.0, "d")]), "a d");
}

#[test]
fn only_corners_are_kept() {
    let relu = (-2000..=2000).map(f64::from).map(|x| [x, x.max(0.0)]).collect_vec();
    assert_eq!(simplified(&relu), [[-2000.0, 0.0], [0.0, 0.0], [2000.0, 2000.0]]);
}

#[test]
fn shading_follows_a_jump_and_stops_at_a_gap() {
    let ramp = [vec![[0.0, 0.0], [4.0, 4.0]]];
    let steps = [vec![[0.0, 0.0], [1.0, 0.0]], vec![[1.0, 4.0], [2.0, 4.0]], vec![[3.0, 0.0], [4.0, 0.0]]];
    let across = vec![[0.0, 0.0], [2.0, 2.0], [2.0, 4.0], [1.0, 4.0], [1.0, 0.0], [0.0, 0.0]];
    assert_eq!(between(&ramp, &steps), [across, vec![[3.0, 3.0], [4.0, 4.0], [4.0, 0.0], [3.0, 0.0]]]);
}

fn flat([left, right]: [f64; 2], [front, back]: [f64; 2], z: f64) -> Option<Face> {
    Face::new(vec![[left, front, z], [right, front, z], [right, back, z], [left, back, z]])
}

#[test]
fn a_large_face_is_painted_over_the_small_one_behind_it() {
    // The middle of the small face is the nearer of the two.
    let faces = [flat([0.0, 1.0], [0.0, 0.1], 1.0), flat([0.8, 0.85], [0.1, 0.11], 0.0)];
    let faces = faces.into_iter().flatten().collect_vec();
    assert_eq!(back_to_front(&faces).iter().map(|face| face.corners[0][2]).collect_vec(), [0.0, 1.0]);
}

#[test]
fn a_seam_within_a_plane_is_not_outlined() {
    let outlined = |z| {
        let faces = [flat([0.0, 0.5], [0.0, 1.0], 0.0), flat([0.5, 1.0], [0.0, 1.0], z)];
        let faces = faces.into_iter().flatten().collect_vec();
        creases(&faces, &faces[0]).len()
    };
    assert_eq!((outlined(0.0), outlined(0.5)), (3, 4));
}

#[test]
fn a_map_of_one_value_is_one_rectangle() {
    let values = vec![vec![1.0; 96]; 96];
    let map = Map { axes: Default::default(), ranges: [[0.0, 1.0]; 2], values, cells: None };
    let shapes = layout(&figure([Content::Map(map)])).shapes;
    let first = shapes.iter().find(|shape| matches!(shape, Shape::Tiles(..)));
    assert!(matches!(first, Some(Shape::Tiles(tiles, _)) if tiles.len() == 1));
}

#[test]
fn text_is_escaped_and_set_as_mathematics() {
    let x = Axis { label: label("x_1 < 10^3 &\u{1} a cat's"), ..Axis::default() };
    let svg = figure([Content::Plot(Plot { x, ..Plot::default() })]).svg("</title>\n\u{0}&");
    assert!(svg.contains("<title>&lt;/title&gt; &amp;</title>"));
    assert!(svg.contains(r#"<tspan font-style="italic">x</tspan><tspan font-size="7" dy="2">1</tspan>"#));
    assert!(svg.contains(r#"&lt; 10<tspan font-size="7" dy="-3">3</tspan>"#));
    assert!(svg.contains("&amp; a cat's</text>"));
}

#[test]
fn degenerate_data_give_a_picture_of_ordinary_size() {
    let near = [0.0, -1.0, 1.0, 1.0 + 1e-15, 1.0 + 1e-12, 1.0 + 1e-10];
    let far = [5e-324, 1e-299, 1e300, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];
    let values = [&near[..], &far].concat();
    for (&a, &b, logarithmic) in iproduct!(&values, &values, [false, true]) {
        let axis = Axis { logarithmic, ..Axis::default() };
        let strokes = vec![vec![], vec![[a, a], [b, b]], vec![[b, a]]];
        let curve = |discrete| Curve { label: label("f"), strokes: strokes.clone(), discrete };
        let curves = vec![curve(true), curve(false), Curve::default()];
        let faces = vec![vec![], vec![[a, a, a], [b, a, b], [b, b, a]]];
        let layer = |units| Layer { name: label("h"), count: label("n"), units, reads: Some(vec![vec![usize::MAX]]) };
        let (axes, values) = (<[Label; 3]>::default(), vec![vec![a, b], vec![]]);
        let contents = [
            Content::Plot(Plot { x: axis.clone(), y: axis, curves, shaded: Some([0, 1]), marked: Some(a) }),
            Content::Plot(Plot { shaded: Some([0, 9]), ..Plot::default() }),
            Content::Surface(Surface { axes: axes.clone(), faces }),
            Content::Map(Map { axes, ranges: [[a, b]; 2], values, cells: Some(0) }),
            Content::Layers([0, usize::MAX, 1].map(layer).into()),
            Content::Layers(Vec::new()),
        ];
        for figure in contents.map(|content| figure([content])) {
            let (bounds, tikz) = (layout(&figure).bounds(), figure.tikz());
            assert!(bounds.right < 480.0 && bounds.top < 300.0, "{figure:?}");
            assert!(!tikz.contains(['#', '−']) && !figure.svg("").contains("NaN"), "{figure:?}");
        }
    }
}
