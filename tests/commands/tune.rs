//! `tune`: the three designs, and sweeps.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::Value;

use crate::harness::{Folder, assert_encloses, count, ids, line, list, prove, step, tune};
use crate::oracle::{ratio, real};
use crate::support::{exact, rational, run};

const DESIGNS: [&str; 3] = ["recipe", "proof", "measured"];

fn rows(target: &str, flags: &str) -> Vec<Value> {
    list(&tune(target, flags)["rows"]).to_vec()
}

#[test]
fn the_three_designs_have_the_fewest_cells_for_their_aims() {
    for (target, flags, dim, cells) in [
        // Centre heights: ‖g − h‖∞ = 1/(2k), and ‖g − h‖₁ = 1/(4k) must be strictly below 2ε.
        ("x", "--eps 1/40", 1, [40, 20, 6]),
        // Corner heights double both.
        ("x", "--eps 1/15 --sample corner", 1, [15, 15, 4]),
        // 1/k and 1/(3k).
        ("x + y", "--eps 1/7", 2, [14, 7, 2]),
    ] {
        let document = tune(target, flags);
        assert_eq!(DESIGNS.map(|name| count(&document[name]["cells"])), cells, "{target} {flags}");
        assert_eq!(DESIGNS.map(|name| count(&document[name]["neurons"])), cells.map(|k| (4 * dim + 1) * k.pow(dim)));
        assert!(document["proof"]["least"] == true && document["measured"]["least"] == true);
    }
}

#[test]
fn the_main_example_needs_36_units_where_the_recipe_takes_9801() {
    let flags = "--eps 1/10 --rho 3.3";
    let document = tune("sin(pi*x)*y", flags);
    assert_eq!(["recipe", "measured"].map(|name| count(&document[name]["neurons"])), [9801, 36]);

    let build = |name: &str, fewer: u32| {
        let (cells, gamma) = (count(&document[name]["cells"]) - fewer, exact(&document[name]["gamma"]));
        prove("sin(pi*x)*y", &format!("{flags} --cells {cells} --gamma {gamma}"))
    };
    assert_eq!(build("proof", 0)["verdict"], "proved");
    assert!(ids(&build("proof", 1), "refuted").contains(&"grid"));
    assert_eq!(step(&build("measured", 0), "theorem")["verdict"], "proved");
}

#[test]
fn the_fewest_cells_are_found_where_errors_do_not_fall_with_k() {
    // The target is itself a staircase on three cells, and on no fewer than six after that.
    let document = tune("min(floor(3*x), 2)", "--eps 1/50");
    assert_eq!(count(&document["measured"]["cells"]), 3);
    assert_eq!(document["measured"]["least"], true);
}

#[test]
fn gamma_max_is_where_claim_two_stops_holding() {
    // 12(γ/2 − 2γ²/3) = 1/2.
    let flags = "--eps 1/2 --sample corner";
    let root = (3 - real(5).sqrt()) / 8u8;
    assert_encloses(&tune("x + y", flags)["recipe"]["gamma_max"], &root, 12);
    for (offset, verdict) in [("-1e-30", "proved"), ("1e-30", "refuted")] {
        let gamma = root.to_rational().unwrap() + rational(offset);
        assert_eq!(step(&prove("x + y", &format!("{flags} --gamma {gamma}")), "bump")["verdict"], verdict);
    }
    // Σ|α| = 5 and B = γ; then heights so small that only the width of a cell limits γ.
    assert_eq!(exact(&tune("x", "--eps 1/10")["recipe"]["gamma_max"]), ratio(1, 50));
    assert_eq!(exact(&tune("x/100", "--eps 1/4 --rho 1")["recipe"]["gamma_max"]), ratio(1, 4));
}

#[test]
fn the_summary_and_the_report_put_the_designs_side_by_side() {
    let folder = Folder::new();
    let summary = folder.expect(0, &line("tune", "x", "--eps 1/40 -o designs.md")).stdout;
    for page in [summary, folder.read("designs.md")] {
        let numbers = page.split(|c: char| !c.is_ascii_digit()).collect_vec();
        for units in ["200", "100", "30"] {
            assert!(numbers.contains(&units), "{units} units are missing from {page}");
        }
    }
}

#[test]
fn the_error_falls_with_gamma() {
    // Each inner ramp errs by γ/2 times a step of 1/5, and the last by γ/2 times the height 9/10.
    let errors = rows("x", "--eps 1/5 --sweep gamma=1/20,1/200,1e-6");
    let errors = errors.iter().map(|row| exact(&row["quantities"]["network_l1"])).collect_vec();
    assert_eq!(errors, ["1/20", "1/200", "1e-6"].map(|gamma| rational(gamma) * ratio(17, 20)));
}

#[test]
fn cells_eps_and_dim_can_be_swept() {
    let units = |flags| rows("x", flags).iter().map(|row| count(&row["network"]["neurons"])).collect_vec();
    assert_eq!(units("--eps 1/2 --sweep dim=1..5"), [10, 36, 104, 272, 672]);
    assert_eq!(units("--sweep eps=1/2,0.3,1/10"), [10, 20, 50]);

    let coarse = rows("x", "--eps 1/6 --gamma 1/100 --sweep cells=1..3,8");
    let errors = coarse.iter().map(|row| exact(&row["quantities"]["grid_l1"])).collect_vec();
    assert_eq!(errors, [4, 8, 12, 32].map(|bottom| ratio(1, bottom)));
    assert_eq!(
        coarse.iter().map(|row| step(row, "grid")["verdict"] == "proved").collect_vec(),
        [false, false, true, true]
    );
}

#[test]
fn a_sweep_is_a_table_on_the_terminal_and_in_a_report() {
    let arguments = line("tune", "x", "--eps 1/2 --sweep cells=7..9");
    let folder = Folder::new();
    folder.expect(0, &[&arguments[..], &["-o", "t.md", "-o", "t.tex"]].concat());
    for page in [run(&arguments).stdout, folder.read("t.md"), folder.read("t.tex")] {
        let row = |units| page.lines().position(|row| row.split([' ', '$']).contains(&units));
        let rows = ["35", "40", "45"].map(|units| row(units).unwrap_or_else(|| panic!("no {units} in {page}")));
        assert!(rows[0] < rows[1] && rows[1] < rows[2], "{page}");
    }
}

#[test]
fn a_csv_holds_decimals_that_are_rounded_outward() {
    let folder = Folder::new();
    folder.expect(0, &line("tune", "x", "--eps 1/4 --sweep cells=3,7 -o t.csv"));
    let table = folder.read("t.csv");
    let (header, rows) = table.split_once('\n').unwrap();
    for (row, cells) in rows.lines().zip_eq([3, 7]) {
        assert!(!row.contains('/'), "a spreadsheet would read a date in {row}");
        let row: BTreeMap<_, _> = header.split(',').zip_eq(row.split(',')).collect();
        assert_eq!((rational(row["cells"]), row["theorem"]), (cells.into(), "proved"));
        let (lower, upper) = (rational(row["grid_l1_lower"]), rational(row["grid_l1_upper"]));
        assert!(lower < ratio(1, 4 * cells) && ratio(1, 4 * cells) < upper);
        assert!(upper - lower < rational("1e-4"));
    }
}
