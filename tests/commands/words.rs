//! The words of calculus in documents, plots and answers. Their verdicts are in the corpus.

use crate::harness::{Folder, judge, list};

const CLAIMS: &str = r"
claim diff(x^3, x) = 3x^2
claim limit(x*ln(x), x -> 0+) = 0
claim sum(1/2^i, i in 1..oo) = 1
claim l2(x, x in [0, 3]) = 3
claim binom(4, 2) = 6
claim abs(x) = cases(x < 0, -x, x)
";

#[test]
fn each_word_is_typeset_as_in_a_textbook() {
    let folder = Folder::new().with("words.claims", CLAIMS);
    folder.expect(0, &["check", "words.claims", "-o", "out.tex", "-o", "out.html"]);
    let latex = folder.read("out.tex");
    for tex in [r"\frac{d}{d x}", r"\lim_{x \to 0^{+}}", r"^{\infty}", r"\sqrt{\int", r"\binom{4}{2}", r"\begin{cases}"]
    {
        assert!(latex.contains(tex), "no {tex} in\n{latex}");
    }
    assert!(!folder.read("out.html").contains("merror"));
}

#[test]
fn each_word_is_proved_by_the_kernel_alone() {
    for claim in CLAIMS.lines().skip(1) {
        let judged = judge(claim);
        assert!(judged["verdict"] == "proved" && list(&judged["trusted"]).is_empty(), "{judged}");
    }
}

#[test]
fn new_functions_and_derivatives_can_be_plotted() {
    let source = "```pulsecheck\nplot gelu(x), diff(silu(x), x), leaky_relu(x, 1/10) for x in [-3, 3]\n```\n";
    let folder = Folder::new().with("notes.md", source);
    folder.expect(0, &["handout", "notes.md", "-o", "out.html"]);
    assert!(folder.read("out.html").contains("<svg"));
}

#[test]
fn a_key_may_be_a_derivative_or_a_limit_and_an_answer_may_have_cases() {
    let cases = r"\begin{cases} 2x & x > 0 \\ 0 & \text{otherwise} \end{cases}";
    for (key, answer, result) in [
        ("diff(relu(x)^2, x)", cases, "correct"),
        ("diff(relu(x)^2, x)", "2x", "incorrect"),
        ("limit(sin(3x)/x, x -> 0)", "3", "correct"),
        ("sum(1/3^i, i in 0..oo)", "1/2", "incorrect"),
        ("diff(x^3, x)", "diff(x^3, x)", "review"),
        ("limit(sin(3x)/x, x -> 0)", "limit(sin(3x)/x, x -> 0)", "review"),
        ("sum(1/3^i, i in 0..oo)", "sum(1/3^i, i in 0..oo)", "review"),
    ] {
        let folder = Folder::new().with("hw.toml", format!("[[question]]\nid = 'q'\nkey = '{key}'"));
        assert_eq!(folder.json(&["try", "hw.toml", "q", answer])["result"], result, "{answer}");
    }
}
