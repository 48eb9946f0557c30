//! Networks as weight matrices: those that `prove` writes, and those that users do.

use itertools::Itertools;
use rug::Rational;
use serde_json::Value;

use crate::harness::{Folder, assert_values, count, line, list, text};
use crate::oracle::{Lecture, ratio, real, relu};
use crate::support::{exact, rational};

/// One pass through the sparse layers of a network file.
fn forward(network: &Value, point: &[Rational]) -> Rational {
    let layer = |inputs: Vec<Rational>, layer: &Value| {
        let unit = |(row, bias): (&Value, &Value)| {
            let weights = row.as_object().expect("rows are sparse").iter();
            let terms =
                weights.map(|(input, weight)| rational(text(weight)) * &inputs[input.parse::<usize>().unwrap()]);
            let sum = terms.sum::<Rational>() + rational(text(bias));
            match text(&layer["activation"]) {
                "relu" => relu(sum),
                "threshold" => u8::from(sum >= 0).into(),
                "linear" => sum,
                other => panic!("{other} is not an activation"),
            }
        };
        list(&layer["weights"]).iter().zip_eq(list(&layer["biases"])).map(unit).collect()
    };
    list(&network["layers"]).iter().fold(point.to_vec(), layer).into_iter().exactly_one().expect("there is one output")
}

fn widths(network: &Value) -> Vec<usize> {
    list(&network["layers"]).iter().map(|layer| list(&layer["biases"]).len()).collect()
}

/// The folder in which a command wrote `f.json`, and that network.
fn written(command: &str, target: &str, flags: &str) -> (Folder, Value) {
    let folder = Folder::new();
    folder.expect(0, &line(command, target, &format!("{flags} --network f.json")));
    let network = serde_json::from_str(&folder.read("f.json")).expect("a network file is JSON");
    (folder, network)
}

#[test]
fn the_file_and_the_construction_are_the_lectures_network() {
    // Plateaus, ramps, corners where two ramps meet, faces, and points outside the square.
    let axis = ["-1/20", "0", "1/5", "3/10", "1/3", "7/20", "13/20", "19/20", "1"].map(rational);
    let points = axis.iter().cloned().cartesian_product(axis.clone()).map(<[_; 2]>::from).collect_vec();
    for lecture in Lecture::variants(|p| p[0].clone().square() - p[1].clone() * 2, 3, ratio(1, 10)) {
        let (folder, network) = written("prove", "x^2 - 2*y", &format!("--eps 2 {}", lecture.flags()));
        assert_eq!((network["format"].as_u64(), network["inputs"].as_u64()), (Some(1), Some(2)));
        assert_eq!(widths(&network), [8 * 9, 9, 1]);
        assert!(network["rounding"].is_null());

        let options = lecture.options().iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
        let mut script = format!("let N = network(\"f.json\")\nlet T = construction(x^2 - 2*y, eps = 2, {options})\n");
        for point @ [x, y] in &points {
            let value = lecture.network(point);
            assert_eq!(forward(&network, point), value, "at {point:?} with {options}");
            script += &format!("claim N({x}, {y}) = T.f({x}, {y}) = {value}\n");
            if *x >= 0 && *y >= 0 {
                script += &format!("claim T.h({x}, {y}) = {}\n", lecture.staircase(point));
            }
        }
        folder.expect(0, &["check", "-e", &script]);
    }
}

#[test]
fn a_file_reads_back_with_its_values_and_its_shape() {
    let (folder, _) = written("prove", "abs(x - y)", "--eps 1 --gamma 1/8");
    let script = r#"
        let N = network("f.json")
        let T = construction(abs(x - y), eps = 1, gamma = 1/8)
        claim N(x, y) = T.f(x, y) for x in R, y in R
        claim l1(N(x, y) - abs(x - y), x in [0, 1], y in [0, 1]) = T.total_l1
        claim l1(N(x, y) - T.h(x, y), x in [0, 1], y in [0, 1]) = T.network_l1
        claim N.depth = 3 and N.hidden_layers = 2 and N.width = 32 and N.neurons = T.neurons = 36
        claim N.parameters = (2 + 1)*32 + (32 + 1)*4 + (4 + 1)
    "#;
    folder.expect(0, &["check", "-e", script]);
}

#[test]
fn threshold_units_switch_at_the_left_end_of_each_cell() {
    let (_, network) = written("prove", "x^2", "--eps 1/2 --activation threshold");
    assert_eq!(widths(&network), [4, 1]);
    let [lecture, ..] = Lecture::variants(|p| p[0].clone().square(), 4, Rational::new());
    for point in (0..=12).map(|i| [ratio(i, 12)]) {
        assert_eq!(forward(&network, &point), lecture.staircase(&point), "at {point:?}");
    }
}

#[test]
fn irrational_heights_are_rounded_by_no_more_than_the_file_says() {
    let (_, network) = written("prove", "exp(x)", "--eps 1 --cells 3 --gamma 1/20");
    let rounding = rational(text(&network["rounding"]));
    assert!(rounding < rational("1e-15"));
    for centre in [1, 3, 5].map(|i| ratio(i, 6)) {
        assert!((real(&centre).exp() - forward(&network, &[centre])).abs() <= rounding);
    }
}

#[test]
fn tune_writes_the_measured_design() {
    // The staircase of x errs by 1/(4k), which is first below 1/10 for k = 3.
    let (folder, network) = written("tune", "x", "--eps 1/20");
    assert_eq!(widths(&network), [12, 3, 1]);
    folder.expect(0, &["check", "-e", r#"let N = network("f.json"); claim l1(N(x) - x, x in [0, 1]) <= 1/10"#]);
}

#[test]
fn rows_may_be_dense_or_sparse_and_numbers_plain_or_quoted() {
    // 0.1·max(x, y), where 0.1 is exactly a tenth.
    let dense = r#"{"inputs": 2, "layers": [
        {"activation": "relu", "weights": [[1, -1], [0, 1], [0, -1]], "biases": [0, 0, 0]},
        {"activation": "linear", "weights": [[0.1, 1e-1, -0.1]], "biases": [0]}]}"#;
    let sparse = r#"{"format": 1, "inputs": 2, "layers": [
        {"activation": "relu", "weights": [{"0": "1", "1": "-1"}, {"1": "1"}, {"1": "-1"}], "biases": ["0", "0", "0"]},
        {"activation": "linear", "weights": [{"2": "-1/10", "0": "1/10", "1": "0.1"}], "biases": ["0"]}]}"#;
    for file in [dense, sparse] {
        let folder = Folder::new().with("max.json", file);
        let script = r#"
            let N = network("max.json")
            claim N(x, y) = max(x, y)/10 for x in R, y in R
            claim N.depth = 2 and N.hidden_layers = 1 and N.width = 3 and N.neurons = 3 and N.parameters = 13
        "#;
        folder.expect(0, &["check", "-e", script]);
        let mean = r#"let N = network("max.json"); integral(N(x, y), x in [0, 1], y in [0, 1])"#;
        assert_eq!(exact(&folder.json(&["eval", mean])["value"]), ratio(2, 30));
    }
}

#[test]
fn prove_reports_the_shape_of_the_file_that_it_writes() {
    let (folder, network) = written("prove", "x - z", "--eps 1");
    let shape = &folder.json(&line("prove", "x - z", "--eps 1"))["network"];
    assert_eq!(widths(&network), [96, 8, 1]);
    assert_eq!(list(&shape["widths"]).iter().map(count).collect_vec(), [96, 8]);
    assert_eq!(count(&shape["parameters"]), 4 * 96 + 97 * 8 + 9);
}

#[test]
fn a_formula_has_a_shape_too() {
    assert_values(&[
        ("let N = network(hat(x)); N.neurons", "3"),
        ("let N = network(hat(x)); N.parameters", "10"),
        ("let N = network(hat(hat(x))); N.depth", "3"),
        ("let N = network(relu(relu(x) + relu(y) - 1)); N.hidden_layers", "2"),
        ("let N = network(relu(relu(x) + relu(y) - 1)); N.width", "2"),
        ("let N = network(relu(x) + 2*relu(x)); N.neurons", "1"),
        ("let N = network(relu(x - 2*y)); N(7, 2)", "3"),
    ]);
}

#[test]
fn two_weights_for_one_input_are_refused() {
    let file =
        r#"{"inputs": 1, "layers": [{"activation": "linear", "weights": [{"0": "1", "0": "2"}], "biases": [0]}]}"#;
    let run = Folder::new().with("n.json", file).expect(2, &["eval", r#"network("n.json")"#]);
    assert!(run.stderr.contains("two weights for input"), "{}", run.stderr);
}

#[test]
fn a_last_unit_that_is_not_linear_counts_as_hidden() {
    let file = r#"{"inputs": 1, "layers": [
        {"activation": "relu", "weights": [[1], [-1]], "biases": [0, 0]},
        {"activation": "relu", "weights": [[1, 1]], "biases": [-1]}]}"#;
    let script =
        r#"let N = network("n.json"); claim N(x) = relu(abs(x) - 1) and N.hidden_layers = 2 and N.neurons = 3"#;
    Folder::new().with("n.json", file).expect(0, &["check", "-e", script]);
}
