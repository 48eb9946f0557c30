//! The mathematics that `-o` writes, in both formats. The sentences around it are free to change.

use itertools::Itertools;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use rug::ops::Pow;

use crate::harness::{Folder, line};
use crate::oracle::real;
use crate::support::rational;

struct Derivation {
    markdown: String,
    latex: String,
}

/// TeX without what only affects its spacing and the size of its brackets.
fn bare(tex: &str) -> String {
    let signs = [r"\left", r"\right", r"\allowbreak", r"\,", r"\ ", " "];
    signs.iter().fold(tex.replace(r"{\infty}", r"\infty"), |tex, sign| tex.replace(sign, ""))
}

impl Derivation {
    #[track_caller]
    fn of(status: i32, arguments: &[&str]) -> Self {
        let folder = Folder::new();
        folder.expect(status, &[arguments, &["-o", "out.md", "-o", "out.tex"]].concat());
        Self { markdown: folder.read("out.md"), latex: folder.read("out.tex") }
    }

    /// The formulas that a Markdown renderer finds, and the text outside them.
    fn parse(&self) -> (Vec<String>, String) {
        let (mut formulas, mut prose, mut is_math) = (Vec::new(), String::new(), false);
        for event in Parser::new_ext(&self.markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => is_math = &*info == "math",
                Event::End(_) => is_math = false,
                Event::InlineMath(tex) | Event::DisplayMath(tex) => formulas.push(bare(tex.trim_matches('`'))),
                Event::Text(tex) if is_math => formulas.push(bare(tex.trim())),
                Event::Text(text) => prose += &text,
                _ => {}
            }
        }
        (formulas, prose)
    }

    #[track_caller]
    fn assert_shows(&self, expected: &[&str]) {
        let (formulas, latex) = (self.parse().0, bare(&self.latex));
        for tex in expected.iter().map(|tex| bare(tex)) {
            assert!(formulas.iter().any(|formula| formula.contains(&tex)), "no {tex} in\n{}", self.markdown);
            assert!(latex.contains(&tex), "no {tex} in\n{}", self.latex);
        }
    }
}

#[test]
fn the_proof_has_each_claim_in_symbols_and_in_numbers() {
    let derivation = Derivation::of(0, &line("prove", "x + y", "--eps 1/2 --sample corner --gamma 1/16"));
    derivation.assert_shows(&[
        "g(x, y) = x + y",
        r"\lVert f - g \rVert_1 \le 2 \varepsilon",
        r"\sigma(\frac{x - a + \gamma}{\gamma}) - \sigma(\frac{x - a}{\gamma})",
        "- (d - 1)",
        r"\lVert g - h \rVert_\infty \le \varepsilon",
        r"\lVert f - h \rVert_1 + \lVert h - g \rVert_1 \le 2 \varepsilon",
        r"\rho = 2",
        "k = 4",
        // Σ|α|, then B = γ/2 − 2γ²/3, their product, and the units.
        "= 12",
        r"\frac{11}{384}",
        r"\frac{11}{32} \le \frac{1}{2}",
        "144",
    ]);
    assert_eq!(derivation.markdown.matches("**Proved").count(), 6);
    assert_eq!(derivation.latex.matches(r"\textbf{Proved").count(), 6);
}

#[test]
fn the_proof_derives_formulas_in_gamma_and_solves_claim_two() {
    // The pulse's error with its condition, the bump's 2wγ ∓ 2γ²/3 for w = 1/4, and the root (3 − √5)/8.
    Derivation::of(0, &line("prove", "x + y", "--eps 1/2 --sample corner")).assert_shows(&[
        r"2 (b - a) - \frac{(b - a)^{2}}{\gamma}",
        r"\gamma \le b - a",
        r"\frac{\gamma}{2} - \frac{2 \gamma^{2}}{3}",
        r"\sqrt{5}",
    ]);
    Derivation::of(0, &line("prove", "x + y", "--eps 1/2 --pulse outer"))
        .assert_shows(&[r"\frac{\gamma}{2}", r"+ \frac{2 \gamma^{2}}{3}"]);
}

#[test]
fn true_errors_stand_beside_the_lectures_bounds() {
    // Centre heights on 5 cells: ‖h − g‖₁ = 1/20 ≤ 1/10, and ‖f − h‖₁ = 17γ/20 ≤ Σ|α|·γ = 5γ/2.
    let derivation = Derivation::of(0, &line("prove", "x", "--eps 1/5 --gamma 1/20"));
    for row in [[r"\frac{1}{20}", r"\frac{1}{10}"], [r"\frac{17}{400}", r"\frac{1}{8}"]] {
        for page in [&derivation.markdown, &derivation.latex] {
            assert!(page.lines().any(|line| row.iter().all(|cell| line.contains(cell))), "no {row:?} in\n{page}");
        }
    }
}

#[test]
fn a_refuted_claim_shows_its_counterexample() {
    let derivation = Derivation::of(1, &line("prove", "x^3", "--eps 1/2 --rho 2.9"));
    let number = |tex: &str| rational(&tex.replace(r"\frac{", "").replace("}{", "/").replace('}', ""));
    let (formulas, _) = derivation.parse();
    let points = formulas.iter().filter_map(|tex| tex.strip_prefix("x=")).map(number);
    let [p, q] = points.collect_array().expect("two points are shown");
    assert!((p.clone().pow(3u32) - q.clone().pow(3u32)) / (p - q) > rational("2.9"));
    assert_eq!(derivation.markdown.matches("**Refuted").count(), 1);

    Derivation::of(1, &["check", "-e", "claim 5*ind(7*x = 3) = x - relu(x) for x in [0, 1]"])
        .assert_shows(&[r"x = \frac{3}{7}"]);
}

#[test]
fn an_irrational_value_is_an_interval_rounded_outward() {
    for (text, truth) in [("ln(3)", real(3).ln()), ("-ln(3)", -real(3).ln()), ("exp(1/7)", (real(1) / 7u8).exp())] {
        let (formulas, _) = Derivation::of(0, &["eval", text]).parse();
        let intervals = formulas.iter().filter_map(|tex| tex.rsplit_once('[')?.1.split_once(']')?.0.split_once(','));
        let intervals = intervals.collect_vec();
        assert!(!intervals.is_empty(), "{formulas:?}");
        for (lower, upper) in intervals {
            assert!(rational(lower) < truth && truth < rational(upper), "{text} is not in [{lower}, {upper}]");
        }
    }
}

#[test]
fn an_unwieldy_fraction_is_a_decimal_and_follows_no_equals_sign() {
    // Both ρ and Σ|α| are the slope, 0.7664167…, whose denominator is 103⁹.
    let (formulas, _) = Derivation::of(0, &line("prove", "(100/103)^9*x", "--eps 1/2 --cells 2")).parse();
    let denominator = 103u64.pow(9).to_string();
    assert!(formulas.iter().any(|tex| tex.contains("0.7664")), "{formulas:?}");
    assert!(!formulas.iter().any(|tex| tex.contains("=0.7664")), "{formulas:?}");
    // Only the proof of the hypothesis needs the exact slope.
    assert!(
        formulas
            .iter()
            .filter(|tex| tex.contains(&denominator))
            .all(|tex| !tex.contains(r"\rho") && !tex.starts_with('A'))
    );
}

#[test]
fn an_integral_shows_its_pieces_and_their_sum() {
    Derivation::of(0, &["eval", "l1(3*x - 1, x in [0, 1])"]).assert_shows(&[
        r"0 \le x \le \frac{1}{3}",
        r"\frac{1}{3} \le x \le 1",
        "1 - 3 x",
        r"\frac{1}{6} + \frac{2}{3} = \frac{5}{6}",
    ]);
}

#[test]
fn many_pieces_are_summarised() {
    let derivation = Derivation::of(0, &["eval", "integral(iterate(hat, 11, x), x in [0, 1])"]);
    derivation.assert_shows(&[r"\frac{1}{2}"]);
    assert!(derivation.markdown.contains("2048") && derivation.markdown.lines().count() < 100);
}

#[test]
fn a_symbolic_integral_splits_its_cases_and_adds_their_pieces() {
    let query = "l1(pulse(x, a, b, gamma) - ind(a <= x <= b), x in R) where gamma > 0 and a < b";
    Derivation::of(0, &["eval", query]).assert_shows(&[
        r"a - \gamma < x < a",
        r"\frac{\gamma}{2} + \frac{\gamma}{2} = \gamma",
        r"b - \gamma < x < a",
        r"2 (b - a) - \frac{(b - a)^{2}}{\gamma}",
    ]);
}

#[test]
fn tex_loses_no_brackets() {
    Derivation::of(0, &["check", "-e", "refute (-a)^2 + (a^b)^c + (a + 1)! = a - (b - c) + (1/2)^b*(a + b)"])
        .assert_shows(&["(-a)^{2}", "(a^{b})^{c}", "(a + 1)!", "a - (b - c)", r"(\frac{1}{2})^{b}", "(a + b)"]);
}

#[test]
fn all_mathematics_is_inside_formulas_that_a_renderer_finds() {
    for (status, arguments) in [
        (0, line("prove", "sin(pi*x)*y", "--eps 1/2")),
        (0, line("prove", "|x - 1/3|", "--eps 1/4 --activation threshold")),
        (1, line("prove", "step(x - 1/3)", "--eps 1/100 --cells 2 --gamma 1")),
        (0, line("tune", "x*y", "--eps 1/2")),
        (0, line("eval", "pieces(|x| + |x - 1|, x in R)", "")),
        (1, vec!["check", "-e", "let f(t) = |t|; claim f(x) < 1 for x in {0, 1}"]),
    ] {
        let derivation = Derivation::of(status, &arguments);
        let (formulas, prose) = derivation.parse();
        assert!(!prose.contains(['$', '\\', '{', '}']), "{}", derivation.markdown);
        assert!(!formulas.is_empty());
        for tex in formulas {
            assert_eq!(tex.matches('{').count(), tex.matches('}').count(), "{tex}");
        }
        assert!(derivation.latex.is_ascii(), "pdfLaTeX lacks most of Unicode:\n{}", derivation.latex);
    }
}

/// The Markdown that a command writes, once it has written the other formats too.
fn page(arguments: &[&str]) -> String {
    let folder = Folder::new();
    folder.expect(0, &[arguments, &["-o", "out.md", "-o", "out.tex", "-o", "out.html"]].concat());
    folder.read("out.md")
}

#[test]
fn an_integral_is_printed_as_what_it_means_and_reads_back() {
    let rows = [
        (r"\int_x^1 t dt", r"\int_{x}^{1} t \,\mathrm{d}t"),
        ("integral(t, t in [x, 1])", r"\int_{[x, 1]} t \,\mathrm{d}t"),
        ("integral(x, x in [0, y], y in [0, 1])", r"\int_{0}^{1} \int_{[0, y]} x \,\mathrm{d}x \,\mathrm{d}y"),
    ];
    assert!(page(&["eval", "integral(x, x in [0, 2] where x < 1)"]).contains(r"\int_{x \in [0, 2],\ x < 1} x"));
    for (written, printed) in rows {
        let page = page(&["eval", written]);
        assert!(page.contains(printed), "{page}");
        assert_eq!(crate::harness::eval(printed)["value"]["exact"], crate::harness::eval(written)["value"]["exact"]);
    }
}

#[test]
fn two_things_never_share_a_symbol() {
    let rows = [
        ("check", "claim relu(sigma) >= sigma", r"\mathrm{ReLU}(\sigma) \ge \sigma"),
        ("check", "claim relu(s) >= s", r"\sigma(s) \ge s"),
        ("check", "let relu(x) = x^2; claim relu(-1) = 1", r"\mathrm{relu}(-1) = 1"),
        ("check", "let pi = 3; claim pi < 4*atan(1)", r"\widetilde{\pi} < 4"),
        ("check", "let T = construction(x, eps = 1/2); let k_T = 5; claim T.cells < k_T", r"\overline{k_{T}} < k_{T}"),
        ("eval", "let sigma(x) = x^2; sigma(2) + relu(3)", r"\sigma(2) + \mathrm{ReLU}(3)"),
        ("prove", "let sigma(x) = x^2; sigma(x)", r"\mathrm{ReLU}(t) = \max(t, 0)"),
        ("prove", "let h(x) = x^2; h(x)", r"g(x) = \widetilde{h}(x)"),
    ];
    for (command, text, printed) in rows {
        let page = match command {
            "check" => page(&[command, "-e", text]),
            "prove" => page(&[command, text, "--eps", "1/2"]),
            _ => page(&[command, text]),
        };
        assert!(page.contains(printed) && !page.contains("mathord"), "{page}");
    }
}
