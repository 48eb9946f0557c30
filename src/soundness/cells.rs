//! What the kernel computes cell by cell, against values that were worked out on paper.

use super::{condition, expr, quantity};
use crate::kernel::polyhedra::Affine;
use crate::kernel::proof::{Context, Tiling};

#[track_caller]
fn measure(given: &str, rows: &[(&str, &str)]) {
    let context = Context::default().assuming(&condition(given));
    for (text, value) in rows {
        let tiling = Tiling::of_quantity(&quantity(text), &context).expect(text);
        let (_, found) = tiling.measured().expect(text);
        assert!(context.agree(found, &expr(value)), "{text} is not {found}");
    }
}

#[test]
fn integrals_over_boxes_and_simplices() {
    measure(
        "1 = 1",
        &[
            ("integral(abs(2*x - 1) + 3, x in [-1, 3])", "41/2"),
            ("integral(floor(2*x) + ceil(x), x in [-1, 2])", "9/2"),
            ("integral(abs(x^2 - 2), x in [0, 2])", "(8*sqrt(2) - 4)/3"),
            ("integral(relu(-3*x^2 + 9*x - 6), x in R)", "1/2"),
            ("integral(abs(x^2 + x + 1), x in [-1, 1])", "8/3"),
            ("integral(abs(x^2*(x - 1)), x in [-1, 2])", "25/12"),
            ("integral(floor(x^2), x in [0, 3/2])", "2 - sqrt(2)"),
            ("integral(x*step(x)*2, x in (-oo, 3])", "9"),
            ("integral(max(x, y), x in [1, 3], y in [1, 2])", "25/6"),
            ("integral(x^2*y, x in [1, 2], y in [1, 3])", "28/3"),
            ("integral(x^2*y, x in [1, 2], y in [0, x])", "31/10"),
            ("integral(relu(1 - abs(x) - abs(y)), x in R, y in R)", "2/3"),
            ("integral(x + 2*z, x in [1, 2], y in [1, 3], z in [2, 5])", "51"),
            ("integral(ind(x + y + z <= 3/2), x in [0, 1], y in [0, 1], z in [0, 1])", "1/2"),
            ("integral(1, x in [1, 3], y in [1, x], z in [1, y], w in [1, z])", "2/3"),
            ("integral(relu(x + y + z + w - 2), x in [0, 1], y in [0, 1], z in [0, 1], w in [0, 1])", "7/30"),
            ("integral(relu(1 + 2*x - x^2), x in [1, 3])", "4*sqrt(2)/3"),
            ("integral(1, x in [0, oo) where 3*x <= 2)", "2/3"),
            ("integral(max(x, y, z, w), x in [0, 1], y in [0, 1], z in [0, 1], w in [0, 1])", "4/5"),
            (
                "integral(relu(1 - abs(x) - abs(y) - abs(z))*ind(x + y + z + w <= 2), x in R, y in R, z in R, w in [1, 3])",
                "1/3",
            ),
            (
                "integral(1, x in R, y in [-2x, 1 - 2x], z in [-y/3, (1 - y)/3], w in R where 0 <= z + 2w <= 1 and 0 <= x + w <= 1)",
                "1/4",
            ),
            ("integral(ind(x = y), x in [0, 1], y in [0, 1])", "0"),
            ("integral(1 - x, x in [0, oo))", "-oo"),
        ],
    );
    measure("a > 1", &[("integral(min(a*x, 1), x in [0, 1])", "1 - 1/(2*a)"), ("integral(x^2/a, x in [0, 3])", "9/a")]);
}

#[test]
fn extrema_lie_at_vertices_or_along_rays() {
    measure(
        "1 = 1",
        &[
            ("sup(x + 2*y, x in R, y in R where x + y <= 4 and y - x <= 1)", "13/2"),
            ("inf(abs(x - 2*y - 1) + abs(y - 3) + abs(x), x in R, y in R)", "7/2"),
            ("sup(min(3 - x, 2*x), x in [-1, oo))", "2"),
            ("sup(min(x + 3, -2*x), x in (-oo, 5])", "2"),
            ("sup(-y, x in [0, 1], y in R)", "oo"),
            ("sup(y, x in [0, 1], y in R)", "oo"),
            ("inf(x, x in (-oo, 0])", "-oo"),
            ("sup(step(x), x in [-1, 0))", "0"),
            ("sup(step(x), x in [-1, 0])", "1"),
            ("sup(ind(x + y >= 2), x in [0, 1], y in [0, 1))", "0"),
            ("sup(ind(x = y), x in [0, 1], y in [1, 2])", "1"),
            ("sup(floor(x), x in [0, 3))", "2"),
            ("sup(step(x^2 - 1), x in (-1, 1])", "1"),
            ("inf(x^2 - 6*x, x in [1, 4])", "-9"),
            ("inf(x^2, x in [1, 4])", "1"),
            ("linf(x^2 - 3, x in [-1, 2])", "3"),
            ("lipschitz(max(x - 3*y, 2*x), x in R, y in R)", "4"),
            ("lipschitz(x^2, x in [-3, 1])", "6"),
        ],
    );
}

#[test]
fn pieces_join_only_across_a_facet() {
    measure(
        "1 = 1",
        &[
            ("pieces(relu(1 - abs(x)), x in R)", "4"),
            ("pieces(relu(x) - relu(-x) + relu(y), x in R, y in R)", "2"),
            ("pieces(relu(min(x, y)), x in R, y in R)", "3"),
            ("pieces(relu(min(x, y)) + relu(min(-x, -y)), x in R, y in R, z in [0, 1])", "6"),
            ("pieces(relu(x - sqrt(2)) - relu(sqrt(2) - x) + relu(x - 3), x in R)", "2"),
            ("pieces(pi*relu(1 - abs(x)), x in R)", "4"),
            ("pieces(x, x in R where x != 0)", "2"),
        ],
    );
}

#[test]
fn a_statement_is_checked_on_every_face() {
    for (statement, given, is_true) in [
        ("x + y < 2", "x <= 1 and y < 1", true),
        ("x + y < 2", "x <= 1 and y <= 1", false),
        ("x > 0", "x != 0", false),
        ("x != y", "x >= 0 and y <= 0", false),
        ("x = 2*y + 1", "x - y = 2 and y = 1", true),
        ("x^3 + x + 1 > 0", "0 <= x <= 1", true),
        ("x^3 + x + 1 > 0", "-1 <= x <= 1", false),
        ("x^3 - x + 1 > 0", "0 <= x <= 1", true),
        ("x^3 - x + 1 <= 0", "0 <= x <= 1", false),
        ("x*y^2 > 0", "x > 0", false),
        ("x*y^2 >= 0", "x > 0", true),
        ("(x^3 - 2)^2 >= 0", "x < 0", true),
        ("(x^3 - 2)^2 <= 0", "x < 0", false),
        ("exp(x) > 1", "x <= 5", false),
        ("exp(y) <= 1", "x = 0", false),
        ("floor(exp(x)) = 1", "0 <= x <= 1", false),
        ("if(sin(x) > 0, 1, 2) = 1", "0 < x < 4", false),
    ] {
        let found = Tiling::of_statement(&condition(statement), &condition(given));
        assert_eq!(found.is_ok(), is_true, "{statement} where {given}");
    }
}

#[test]
fn equal_formulas_need_not_be_written_alike() {
    let nothing = Context::default();
    let [waves, one] = ["sin(1)^2 + cos(1)^2", "1"].map(|text| Affine::constant(nothing.form(&expr(text)).unwrap(), 1));
    assert_eq!(waves.coincides(&one, &nothing), Ok(true));
}

#[test]
fn nothing_is_measured_by_a_rule_that_does_not_fit() {
    let context = Context::default().assuming(&condition("1 < a < 2"));
    for text in ["inf(abs(x^2 - a), x in [0, 3])", "pieces(x, x in [0, 1] where abs(x) > 2)"] {
        assert!(Tiling::of_quantity(&quantity(text), &context).is_err(), "{text}");
    }
}
