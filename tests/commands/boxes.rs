//! The construction on any box, and for every accuracy at once.

use crate::harness::{Folder, count, ids, line, prove, step, text, tune, witnesses};
use crate::support::{ends, exact, json, rational};

#[test]
fn runges_function_needs_no_rescaling() {
    let (own, by_hand) =
        (prove("1/(1 + 25x^2)", "--eps 1/10 --domain [-1,1]"), prove("1/(1 + 25*(2x - 1)^2)", "--eps 1/10"));
    assert_eq!((text(&own["verdict"]), exact(&own["parameters"]["rho"])), ("proved", rational("3.25")));
    assert_eq!(own["parameters"]["cells"], by_hand["parameters"]["cells"]);
    assert_eq!(own["quantities"]["grid_sup"], by_hand["quantities"]["grid_sup"]);
    let [(lower, upper), (least, most)] = [&own, &by_hand].map(|document| ends(&document["quantities"]["total_l1"]));
    assert!(lower <= most * 2 && least * 2 <= upper);
}

#[test]
fn the_errors_on_a_box_are_those_of_the_file() {
    let folder = Folder::new();
    let flags = "--eps 2 --cells 2 --gamma 1/8 --domain [-1,2],[1/2,1] --network f.json";
    let document = folder.json(&line("prove", "abs(x - y)", flags));
    assert_eq!(exact(&document["parameters"]["rho"]), 2);
    let error = r#"let N = network("f.json"); l1(N(x, y) - abs(x - y), x in [-1, 2], y in [1/2, 1])"#;
    assert_eq!(exact(&document["quantities"]["total_l1"]), exact(&folder.json(&["eval", error])["value"]));
}

#[test]
fn a_counterexample_lies_in_the_box() {
    let document = prove("x^2", "--eps 1 --rho 5 --domain [2,3]");
    let [[p], [q]] = witnesses(step(&document, "lipschitz"), ["x"]);
    assert!([&p, &q].iter().all(|own| **own >= 2 && **own <= 3) && p + q > 5);
}

#[test]
fn tune_takes_a_box() {
    // The staircase errs by 4/k, and 2εV is 8/10.
    assert_eq!(count(&tune("x", "--eps 1/10 --domain [0,4]")["measured"]["cells"]), 6);
}

#[test]
fn a_bad_box_is_refused() {
    for domain in ["[1,0]", "[0,0]", "[0,oo]", "0,1", "[0,1],[0,1],[0,1]", "[-1,1],[0,t]"] {
        Folder::new().expect(2, &line("prove", "x*y", &format!("--eps 1 --dim 2 --domain {domain}")));
    }
    Folder::new().expect(2, &line("prove", "ln(x)", "--eps 1 --domain [-1,1]"));
}

#[test]
fn the_formulas_for_a_symbol_give_a_construction_that_works() {
    for (target, flags) in [("sin(pi*x)*y", ""), ("3*x - 5", "--domain [-1,1] --pulse outer")] {
        let recipe = prove(target, &format!("--eps eps {flags}"));
        assert_eq!(ids(&recipe, "proved"), ["lipschitz", "grid", "bump", "theorem"]);
        for eps in ["1/3", "7"] {
            let at = |formula| exact(&json(&["eval", &format!("let eps = {eps}; {}", text(formula))])["value"]);
            let (cells, gamma) = (at(&recipe["parameters"]["cells"]), at(&recipe["parameters"]["gamma"]["exact"]));
            let built = prove(target, &format!("--eps {eps} --gamma {gamma} {flags}"));
            assert_eq!(built["verdict"], "proved");
            assert_eq!(count(&built["parameters"]["cells"]), cells);
            assert_eq!(count(&built["network"]["neurons"]), at(&recipe["network"]["neurons"]));
        }
    }
    assert_eq!(ids(&prove("x^2", "--eps eps --rho 1"), "refuted"), ["lipschitz"]);
    Folder::new().expect(2, &line("prove", "x", "--eps eps --network f.json"));
}
