//! Trained networks: ONNX in and out, `--compare`, and networks of real size.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use rug::Rational;
use serde_json::{Value, json};

use crate::harness::{Folder, count, line, list, text};
use crate::support::{ends, exact, rational};

/// A folder with the files that PyTorch, Keras and scikit-learn wrote.
fn exports() -> Folder {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/exports")).unwrap();
    let files = entries.map(Result::unwrap).filter(|entry| entry.path().is_file());
    files.fold(Folder::new().with("surface.onnx", include_bytes!("../../examples/surface.onnx")), |folder, file| {
        folder.with(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap())
    })
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    bytes
        .windows(old.len())
        .positions(|window| window == old)
        .for_each(|at| changed[at..][..old.len()].copy_from_slice(new));
    assert_ne!(changed, bytes);
    changed
}

/// The value of a formula in `N`, which the kernel must have checked.
#[track_caller]
fn value(folder: &Folder, file: &str, formula: &str, flags: &str) -> Value {
    let value = folder.json(&line("eval", &format!("let N = network(\"{file}\"); {formula}"), flags))["value"].clone();
    assert_eq!(value["trusted"], json!([]), "{formula}");
    value
}

fn width(value: &Value) -> f64 {
    let (lower, upper) = ends(value);
    (upper - lower).to_f64()
}

#[test]
fn each_export_computes_what_its_framework_does() {
    let folder = exports();
    for name in ["torch", "torch-script", "torch-external", "keras", "sklearn"] {
        for (expected, output) in folder.read(&format!("{name}.txt")).split_whitespace().zip(1..) {
            let script = format!("let N = network(\"{name}.onnx\"); N.f{output}(1/4, -3/4)");
            let (lower, upper) = ends(&folder.json(&["eval", &script])["value"]);
            assert!([lower, upper].into_iter().all(|end| (end - rational(expected)).abs() < 1e-5), "{script}");
        }
    }
}

#[test]
fn one_of_several_outputs_has_to_be_named() {
    let (folder, script) = (exports(), |rest: &str| format!("let N = network(\"sklearn.onnx\"); {rest}"));
    assert_eq!(exact(&folder.json(&["eval", &script("N.outputs")])["value"]), 2);
    assert!(folder.expect(2, &["eval", &script("N(0, 0)")]).stderr.contains("N.f1"));
    folder.expect(2, &["eval", &script("N.f3(0, 0)")]);
    assert!(folder.expect(2, &line("prove", "x*y", "--eps 1 --compare sklearn.onnx")).stderr.contains("2 outputs"));
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let folder = exports();
    let (good, wide) = (bytes(&folder, "xyz.onnx"), bytes(&folder, "torch-external.onnx"));
    let folder = folder
        .with("selu.onnx", replaced(&good, b"Relu", b"Selu"))
        .with("cut.onnx", &good[..good.len() / 2])
        .with("alone/n.onnx", &wide)
        .with("n.pt", &good);
    for (file, cause) in [
        ("selu.onnx", "the operator Selu"),
        ("cut.onnx", "is damaged"),
        ("alone/n.onnx", "torch-external.onnx.data"),
        ("n.pt", ".onnx"),
    ] {
        let run = folder.expect(2, &["eval", &format!("network(\"{file}\")")]);
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
    assert!(folder.expect(2, &line("prove", "x*y", "--eps 1 --compare xyz.onnx")).stderr.contains("number of inputs"));
}

#[test]
fn json_takes_the_same_activations() {
    let file = r#"{"inputs": 1, "layers": [
        {"activation": "leaky_relu", "slope": "1/10", "weights": [[1]], "biases": [0]},
        {"activation": "sigmoid", "weights": [[2]], "biases": [0]},
        {"activation": "tanh", "weights": [[1]], "biases": [1]},
        {"activation": "gelu", "weights": [[1], [-1]], "biases": [0, 0]}]}"#;
    let script = r#"let N = network("n.json"); let u = tanh(sigmoid(-2/10) + 1)
        claim N.f1(-1) = gelu(u) and N.f2(-1) = gelu(-u)"#;
    Folder::new().with("n.json", file).expect(0, &["check", "-e", script]);
}

#[test]
fn a_written_file_holds_rounded_weights_and_says_what_they_add() {
    for (flags, precision, third) in [
        ("", "float32", Rational::from_f32(1.0 / 3.0)),
        ("--precision float64", "float64", Rational::from_f64(1.0 / 3.0)),
    ] {
        let folder = Folder::new();
        let flags = format!("--eps 1 --cells 3 --gamma 1/8 --sample corner --network f.onnx {flags}");
        let rounding = folder.json(&line("prove", "x", &flags))["rounding"].clone();
        assert_eq!(rounding["precision"], precision);
        let built =
            "let T = construction(x, eps = 1, cells = 3, gamma = 1/8, sample = corner); l1(N(x) - T.f(x), x in [0, 1])";
        let added = exact(&value(&folder, "f.onnx", built, ""));
        let [of_weights, of_arithmetic] = ["of_weights", "of_arithmetic"].map(|name| rational(text(&rounding[name])));
        assert!(added > 0 && added <= of_weights && of_weights < of_arithmetic && of_arithmetic < 1e-3);
        // A bump with whole weights is exactly 1 on its plateau, which leaves the stored height.
        folder.expect(0, &line("prove", "1/3", &flags.replace("--cells 3", "--cells 1")));
        assert_eq!(Some(exact(&value(&folder, "f.onnx", "N(1/2)", ""))), third);
    }
}

#[test]
fn threshold_units_are_written_too() {
    let folder = Folder::new();
    folder.expect(0, &line("prove", "x", "--eps 1/4 --activation threshold --network f.onnx"));
    folder.expect(0, &["check", "-e", r#"let N = network("f.onnx"); claim N(1/4) = 3/8 and N(0.24) = 1/8"#]);
}

#[test]
fn rounding_that_matters_is_called_so() {
    let run = Folder::new().expect(0, &line("prove", "x", "--eps 1/100 --gamma 1/5000000 --network f.onnx"));
    assert!(run.stdout.contains("--precision float64"), "{}", run.stdout);
}

#[test]
fn no_absurd_file_is_written_and_no_trained_one_replaced() {
    let folder = exports();
    let before = folder.contents();
    assert!(folder.expect(2, &line("prove", "x*y", "--eps 1/100 --network f.onnx")).stderr.contains("bytes"));
    folder.expect(2, &line("prove", "x", "--eps 1 --network f.pt"));
    folder.expect(2, &line("prove", "x", "--eps 1 --network xyz.onnx"));
    assert_eq!(folder.contents(), before);
    for _ in 0..2 {
        folder.expect(0, &line("prove", "x", "--eps 1 --network f.onnx"));
    }
}

#[test]
fn a_compared_network_is_in_the_table_the_derivation_and_the_figures() {
    for command in ["prove", "tune"] {
        let folder = exports();
        let flags = "--eps 1/2 --compare surface.onnx --compare torch-external.onnx -o out.md";
        let document = folder.json(&line(command, "sin(pi*x)*y", flags));
        let [trained, random] = list(&document["compared"]) else { panic!("{document}") };
        assert_eq!((text(&trained["file"]), count(&trained["neurons"])), ("surface.onnx", 64));
        assert_eq!(count(&random["neurons"]), 40);
        // Cutting the square into the network's pieces gives these.
        for (name, truth) in [("total_l1", "0.0055445"), ("total_sup", "0.05540354967637536")] {
            let (lower, upper) = ends(&trained[name]);
            assert!(lower <= rational(truth) && rational(truth) <= upper && width(&trained[name]) < 1e-4, "{trained}");
            assert_eq!(trained[name]["trusted"], json!([]));
        }
        // The staircase errs by about 0.327/k.
        assert_eq!(count(&trained["matching_neurons"]), 9 * 60 * 60);
        let page = folder.read("out.md");
        for part in [
            "| surface.onnx | $64$ |",
            "whose staircase is as close as surface.onnx",
            "units against the upper bounds",
            "between two straight lines",
        ] {
            assert!(page.contains(part), "{part} is not in\n{page}");
        }
    }
}

#[test]
fn sixteen_units_against_a_product_get_two_digits() {
    let error = value(&exports(), "xyz.onnx", "l1(N(x, y, z) - x*y*z, x in [0, 1], y in [0, 1], z in [0, 1])", "");
    assert!(width(&error) < ends(&error).0.to_f64() / 100.0, "{error}");
}

#[test]
fn saturated_units_do_not_stall_the_largest_error() {
    let file = r#"{"inputs": 2, "layers": [
        {"activation": "tanh", "biases": [-4.029, -0.36, 2.903, -6.1135, -3.6005],
         "weights": [[1.378, 1.548], [-0.964, 0.068], [1.135, -1.18], [0.334, 2.449], [-0.873, 1.535]]},
        {"activation": "tanh", "biases": [0, 0, 0],
         "weights": [[1.639, 1.931, 1.241, 1.609, -0.759], [1.595, 0.736, -0.111, -1.597, -0.263], [1.652, 1.866, -0.092, 1.461, -0.958]]},
        {"activation": "linear", "biases": [0], "weights": [[-0.998, 0.919, 0.444]]}]}"#;
    let formula = "linf(N(x, y) - cos(x)*y, x in [-1, 2], y in [2, 3])";
    let (lower, upper) = ends(&value(&Folder::new().with("n.json", file), "n.json", formula, "--budget 2"));
    // Sampling in doubles gives 3.8102742467.
    assert!(lower > rational("3.810274") && upper < rational("3.810275"));
}

#[test]
fn a_root_of_an_enclosure_has_one_however_small_the_budget() {
    for (file, norm) in [
        ("surface.onnx", "l2(N(x, y) - sin(pi*x)*y, x in [0, 1], y in [0, 1])"),
        ("xyz.onnx", "l2(N(x, y, z) - x*y*z, x in [-9, 9], y in [-9, 9], z in [-9, 9])"),
    ] {
        let script = format!("let N = network(\"{file}\"); {norm}");
        let (lower, upper) = ends(&exports().json(&line("eval", &script, "--budget 4"))["value"]);
        assert!(lower >= 0 && upper > lower, "{norm}");
    }
}

#[test]
fn in_one_input_a_fine_grid_has_a_small_largest_error() {
    let line_of = r#"{"inputs": 1, "layers": [{"activation": "linear", "weights": [[1]], "biases": [0]}]}"#;
    let flags = "--eps 1/50 --domain [-pi,pi] --compare n.json";
    let run = Folder::new().with("n.json", line_of).expect(0, &line("prove", "sin(x)", flags));
    let row = run.stdout.lines().find(|row| row.starts_with("construction")).unwrap();
    assert!(rational(row.trim_end_matches(']').rsplit(' ').next().unwrap()) < 0.03, "{row}");
}

/// A network with float weights from a fixed sequence, and its value in doubles.
fn random_network(widths: &[usize]) -> (String, impl Fn(&[f64]) -> f64) {
    let mut numbers = (1..).map(|index: i32| f64::from((f64::from(index).powi(2)).sin() as f32));
    let mut layer = |(inputs, units): (&usize, &usize)| {
        let scale = 1.0 / (*inputs as f64).sqrt();
        (0..*units).map(|_| numbers.by_ref().take(inputs + 1).map(|own| own * scale).collect_vec()).collect_vec()
    };
    let layers = widths.iter().tuple_windows().map(&mut layer).collect_vec();
    let written = |rows: &Vec<Vec<f64>>| {
        let (biases, weights): (Vec<_>, Vec<_>) = rows.iter().map(|row| (row[0], &row[1..])).unzip();
        json!({ "activation": if rows.len() == 1 { "linear" } else { "relu" }, "weights": weights, "biases": biases })
    };
    let file = json!({ "inputs": widths[0], "layers": layers.iter().map(written).collect_vec() }).to_string();
    let forward = |inputs: Vec<f64>, rows: &Vec<Vec<f64>>| {
        let sum = |row: &Vec<f64>| row[0] + row[1..].iter().zip(&inputs).map(|(w, x)| w * x).sum::<f64>();
        rows.iter().map(sum).map(|sum| if rows.len() == 1 { sum } else { sum.max(0.0) }).collect()
    };
    (file, move |point: &[f64]| layers.iter().fold(point.to_vec(), forward)[0])
}

#[test]
fn networks_of_real_size_get_enclosures_that_narrow_with_the_budget() {
    for (widths, side) in [([2, 100, 100, 1], 30), ([5, 20, 20, 1], 5)] {
        let (file, forward) = random_network(&widths);
        let (folder, inputs) = (Folder::new().with("n.json", file), (1..=widths[0]).map(|i| format!("x{i}")));
        let (call, cube) = (format!("N({})", inputs.clone().join(", ")), inputs.map(|x| x + " in [0, 1]").join(", "));
        let centres = (0..widths[0]).map(|_| (0..side).map(|i| (f64::from(i) + 0.5) / f64::from(side)));
        let samples = centres.multi_cartesian_product().map(|point| forward(&point)).collect_vec();
        let [peak, mean, slope] = ["sup", "integral", "lipschitz"].map(|measure| {
            let formula = format!("{measure}({call}, {cube})");
            let [coarse, fine] = ["--budget 2", "--budget 8"].map(|budget| value(&folder, "n.json", &formula, budget));
            assert!(width(&fine) < width(&coarse) || width(&fine) < 1e-6, "{coarse} {fine}");
            let (lower, upper) = ends(&fine);
            assert!(measure != "lipschitz" || ends(&coarse).0 >= 0, "{coarse}");
            (lower.to_f64(), upper.to_f64())
        });
        let (least, most) = samples.iter().copied().minmax().into_option().unwrap();
        let sampled = samples.iter().sum::<f64>() / samples.len() as f64;
        assert!(most <= peak.1 && most - least <= slope.1 && mean.0 - 0.002 < sampled && sampled < mean.1 + 0.002);

        let [above, below] = [1.0, -1.0].map(|sign| format!("{:.6}", peak.1 + sign * 0.02 * peak.1.abs()));
        let script = format!(
            "let N = network(\"n.json\"); claim {call} <= {above} for {cube}; refute {call} <= {below} for {cube}"
        );
        let judged = folder.json(&["check", "-e", &script]);
        let [proved, refuted] = list(&judged["claims"]) else { panic!("{judged}") };
        assert_eq!(
            [&judged["verdict"], &proved["trusted"], &refuted["trusted"]],
            [&json!("proved"), &json!([]), &json!([])]
        );
        let witness = refuted["witness"][0].as_object().unwrap().values().map(|own| rational(text(own)).to_f64());
        assert!(forward(&witness.collect_vec()) > below.parse::<f64>().unwrap());
    }
}
