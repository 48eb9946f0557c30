//! Notes that were not written for this program: LaTeX sources, and Pandoc's Markdown in the built-in reader.

use itertools::Itertools;

use crate::harness::Folder;
use crate::support::run;

fn block(text: &str) -> String {
    format!("\\begin{{pulsecheck}}\n{text}\n\\end{{pulsecheck}}\n")
}

/// The lines at which a run reports errors.
fn fault_lines(stderr: &str) -> Vec<&str> {
    stderr.split("error[").filter_map(|fault| fault.split_once("--> ")?.1.split(':').nth(1)).collect()
}

fn markdown(source: &str) -> String {
    let folder = Folder::new().with("in.md", source);
    folder.expect(0, &["handout", "in.md", "-o", "out.md"]);
    folder.read("out.md")
}

#[test]
fn a_latex_document_is_read_with_its_inputs_and_without_what_tex_skips() {
    let wrong = block("claim 1 = 2");
    let main = format!(
        "\\begin{{document}}\n\\input{{a}} \\input b \\subimport{{parts/}}{{c}}\n% \\input{{wrong}}\n\\verb|\\input{{wrong}}|\n\
         \\iffalse\n\\ifx a b \\fi\n{wrong}\\fi\n\\begin{{comment}}\n{wrong}\\end{{comment}}\n\\input{{gone}}\n\\end{{document}}\n{wrong}"
    );
    let folder = Folder::new()
        .with("main.tex", main)
        .with("wrong.tex", &wrong)
        .with("a.tex", block("let a = 2 % = 3"))
        .with("b.tex", block("claim a = 2"))
        .with("parts/c.tex", "\\input{d}")
        .with("parts/d.tex", block("claim a > 1"));
    let run = folder.expect(0, &["check", "main.tex"]);
    assert!(run.stdout.contains("parts/d.tex:2: proved") && run.stdout.contains("2 as asserted"), "{}", run.stdout);
    assert!(run.stderr.contains("`gone` was not read"));
    let folder = folder.with("b.tex", block("claim a = 3"));
    assert!(folder.expect(1, &["handout", "main.tex"]).stdout.contains("b.tex:2: refuted"));
    assert!(!folder.contents().contains_key("main.pulsecheck"));
    folder.expect(1, &["handout", "main.tex", "--draft"]);
    assert!(folder.read("main.pulsecheck").contains(r"\pulsecheckrefuted"));
    assert!(folder.expect(2, &["handout", "main.tex", "-o", "main.pdf"]).stderr.contains("TeX makes the document"));
    assert!(folder.expect(2, &["eval", "1", "-o", "b.tex"]).stderr.contains("a source with checked blocks"));
}

#[test]
fn what_tex_would_read_otherwise_is_refused_at_its_line() {
    let frame = format!("\\begin{{frame}}\n{}\\end{{frame}}\n", block("claim 1 = 1 # why"));
    let main =
        [block("%| steps: true\nclaim 1 = 1"), block("claim 1 < 50% + 1"), frame, block("claim 1 = 1 # }")].concat();
    let run = Folder::new().with("main.tex", main).expect(2, &["handout", "main.tex"]);
    assert_eq!(fault_lines(&run.stderr), ["2", "6", "10", "13"], "{}", run.stderr);
}

#[test]
fn new_latex_leaves_an_authors_rules_in_force() {
    let folder = Folder::new().with(".latexmkrc", "$pdf_mode = 1;");
    assert!(folder.expect(0, &["new", "latex"]).stdout.contains("do './pulsecheck.latexmkrc';"));
    assert!(!folder.contents().contains_key("latexmkrc"));
}

#[test]
fn markup_that_the_reader_does_not_follow_is_refused_with_a_pointer_to_the_filter() {
    let foreign = [
        "As @knuth84 says.",
        "See [p. 3, @knuth84; @other].",
        "See [Eq @eq-a].",
        "A note^[Made up.].",
        "A note[^none].",
        "2^10^",
        "H~2~O",
        ". . .",
        "{{< include part.md >}}",
        "  a   b\n---  ---\n  1   2",
        "+---+\n| a |\n+---+",
        "Table: Too early",
        "Term\n: Its meaning.",
        "(a) One.\n(b) Two.",
        "- [x] Done.",
        "[Small]{.smallcaps}",
        "Some <b>bold</b> text.",
        r"Now \newpage here.",
        "```{python}\n1 + 1\n```",
        "```{=latex}\n\\clearpage\n```",
        "\\begin{align} a &= b \\\\ c &= d \\end{align}",
        "Go [back](#nowhere).",
        r"Dr.\ No",
        "| a |\n|---|\n| 1 | 2 |",
        "# Title\n\nSee [Title].",
        "::: columns\nLeft.\n:::",
    ];
    for text in foreign {
        let folder = Folder::new().with("in.md", format!("$$x$$ {{#eq-a}}\n\n{text}\n"));
        let run = folder.expect(2, &["handout", "in.md", "-o", "out.html"]);
        assert!(run.stderr.contains("pulsecheck new filter"), "{text}: {}", run.stderr);
    }
    let draft = Folder::new().with("in.md", foreign[0]).expect(0, &["handout", "in.md", "-o", "out.md", "--draft"]);
    assert!(draft.stderr.contains("warning"));
}

#[test]
fn what_is_left_out_is_named() {
    let source = "---\ntitle: T\nthanks: To all\n---\n\n::: {.callout-note collapse=true}\nText.\n:::\n";
    let run = Folder::new().with("in.md", source).expect(0, &["handout", "in.md", "-o", "out.md"]);
    assert!(["in.md:3", "in.md:6"].iter().all(|place| run.stderr.contains(place)), "{}", run.stderr);
}

#[test]
fn what_only_looks_like_it_is_printed() {
    let page = markdown(concat!(
        "---\nnumber-sections: true\nauthor: [{ name: { given: Ada, family: One } }]\n---\n",
        "# Preface {.unnumbered}\n\n# Aside {-}\n\n# The set {0, 1}\n\n# Last {#sec-last}\n\n",
        "Write to a@b.org or \\@home, about x^2 and y^2, ~5 of [0, 1], `@code`, [here](#sec-last).\n\n(a) Alone.\n\n",
        "::: {.callout-note title=\"Mind the gap\"}\nText.\n:::\n\n\\begin{equation} x = 1 \\end{equation}\n\n$$\na + 1\n>\na\n$$\n",
    ));
    let parts = [
        "Ada One",
        "## Preface\n",
        "## Aside\n",
        "## 1 The set {0, 1}",
        "## 2 Last",
        "**Mind the gap**",
        r"(\text{1})",
        "a + 1 > a",
    ];
    parts.iter().for_each(|part| assert!(page.contains(part), "{part}: {page}"));
}

#[test]
fn one_run_reports_all_the_faults_of_a_file() {
    let source = [
        "---",
        "number-sections: perhaps",
        "macro: {}",
        "---",
        "See @fig-none, $\\nosuch$ and $\\nor$.",
        "",
        "```pulsecheck",
        "#| colour: red",
        "#| label: eq-kept",
        "claim 1 +",
        "claim (2",
        "```",
        "By @eq-kept and @knuth.",
    ];
    let run = Folder::new().with("in.md", source.join("\n")).expect(2, &["handout", "in.md", "-o", "out.html"]);
    assert_eq!(fault_lines(&run.stderr), ["2", "3", "5", "5", "5", "8", "10", "11", "13"], "{}", run.stderr);

    let folder = Folder::new().with("in.md", "```pulsecheck\nclaim 1 +\nclaim 1 = 2\n```\n");
    assert!(folder.expect(2, &["handout", "in.md", "-o", "out.md"]).stdout.contains("in.md:3: refuted"));
    // Without its definition, `a` would be a free symbol, and the claim would be refuted.
    let folder = Folder::new().with("in.md", "```pulsecheck\nlet a = 1 +\n```\n```pulsecheck\nclaim a = 1\n```\n");
    assert!(!folder.expect(2, &["handout", "in.md", "-o", "out.md"]).stdout.contains("refuted"));
}

#[test]
fn formulas_are_printed_as_a_lecturer_writes_them() {
    let rows = [
        ("let Delta(x) = hat(x); claim iterate(Delta, L, 0) = 0 for L in 1..3", r"\Delta^{L}(0) = 0"),
        ("claim iterate(sin, 2, 0) = 0", r"\sin^{\circ 2}(0)"),
        (
            "let f(x) = if(x < 0, 0, if(x < 1, x, 1))",
            r"0 & \text{if } x < 0 \\ x & \text{else if } x < 1 \\ 1 & \text{otherwise}",
        ),
        ("claim if(1 < 2, 1, 0) + 1 = 2", r"\end{cases} \right) + 1"),
        ("let g(x) = 2x; claim lipschitz(g(x), x in [0, 1]) = 2", r"\mathrm{Lip}(g \text{ on } [0, 1])"),
        (
            "lemma l\ngiven g(x) for x in [0, 1]\nassume lipschitz(g(x), x in [0, 1]) <= 1\nshow g(1) - g(0) <= 1\nend",
            r"\mathrm{Lip}(g) \le 1",
        ),
        ("let N = network(relu(x)); claim N.hidden_layers = 1", r"\text{hidden layers of } N"),
        ("claim 2^n > n for n in 1..oo", r"\text{integers } n \ge 1"),
        ("claim sup(x, x in [0, 2] where x <= 1) = 1", r"\sup_{x \in [0, 2],\ x \le 1} x"),
    ];
    for (script, tex) in rows {
        let page = markdown(&format!("```pulsecheck\n{script}\n```\n"));
        assert!(page.contains(tex), "{tex}: {page}");
    }
    let short = markdown("```pulsecheck\nclaim 1 < 2\nclaim 2 = 2\n```\n");
    assert!(short.contains("**Proved**: $2 = 2$.") && !short.contains("$$"), "{short}");
    assert_eq!(run(&["eval", "sum(1/k, k in 1..60)", "--digits", "4"]).stdout, "[4.67987, 4.67988]\n");
}

#[test]
fn notation_with_arguments_keeps_the_meaning() {
    let source = |notation: &str| {
        format!(
            "---\nnotation: {{ d: '{notation}' }}\n---\n```pulsecheck\nlet d(a, b) = a - b\nclaim 2*d(x, y + 1) = 2*x - 2*y - 2\n```\n"
        )
    };
    assert!(markdown(&source("d_{#1}(#2)")).contains("2 d_{x}(y + 1) ="));
    let page = markdown(&source("#1 - #2"));
    assert!(page.contains(r"2 \left( x - {\left( y + 1 \right)} \right) ="), "{page}");
    let run = Folder::new().with("in.md", source("d(#1)")).expect(2, &["handout", "in.md", "-o", "out.md"]);
    assert!(run.stderr.contains("`d` has 2 arguments"));
}

#[test]
fn a_long_solution_keeps_its_box_and_no_tick_stands_alone() {
    let prose = "A line of the argument.\n\n";
    for lines in 10..24 {
        let source = format!(
            "# Title\n\n## Part\n\n::: solution\n{}```pulsecheck\nclaim 1 < 2\n```\n:::\n",
            prose.repeat(lines)
        );
        let folder = Folder::new().with("in.md", source);
        folder.expect(0, &["handout", "in.md", "-o", "out.tex", "--layout", "slides", "--solutions"]);
        let deck = folder.read("out.tex");
        let slides = deck.split(r"\begin{slide}").skip(1).collect_vec();
        assert!(slides.iter().all(|slide| slide.contains(r"\begin{solution}") && slide.contains("A line")), "{deck}");
        assert!(lines < 20 || slides.len() == 2 && slides[1].contains("continued"));
    }
}
