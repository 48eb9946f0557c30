//! Handouts: one checked source, and every output.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use insta::assert_snapshot;
use itertools::Itertools;

use crate::harness::Folder;
use crate::support::{command, finish};

const SOURCE: &str = r#"---
title: Pulses
author: [A, B]
params: { gamma: 1/10 }
macros: { R: '\mathbb{R}' }
notation: { u: '\Pi' }
---
# One pulse

::: {#thm-error}
The error over $\R$ is $\gamma$.
:::

```pulsecheck
#| steps: true
#| label: eq-error
let u(x) = pulse(x, 1/4, 3/4, gamma)
claim l1(u(x) - ind(1/4 <= x <= 3/4), x in R) = gamma
refute u(x) = 1 for x in [1/4, 3/4]
```
The slope is `{pulsecheck} 1/gamma`, so $s^2 = `{pulsecheck} -1/gamma`^2$. See @fig-pulse, @eq-error and @thm-error.

```pulsecheck
#| label: fig-pulse
#| fig-cap: A pulse.
plot u(x), ind(1/4 <= x <= 3/4) for x in [0, 1]
```

```pulsecheck
table n^3 for n in {11, 12}
```

::: {#exr-area}
Find the area.
:::

::: solution
A secret.

```pulsecheck
let hidden = 4711
plot hidden*x for x in [0, 1]
```
:::
"#;
const FORMATS: [&str; 3] = ["md", "tex", "html"];

fn built(source: &str, flags: &[&str]) -> (Folder, [String; 3]) {
    let folder = Folder::new().with("in.md", source);
    folder.expect(0, &[&["handout", "in.md", "-o", "out.md", "-o", "out.tex", "-o", "out.html"], flags].concat());
    let outputs = FORMATS.map(|format| folder.read(&format!("out.{format}")));
    (folder, outputs)
}

#[test]
fn a_source_is_computed_numbered_and_drawn_alike_in_every_format() {
    let (folder, [markdown, latex, html]) = built(SOURCE, &[]);
    assert_snapshot!(markdown);
    assert!(folder.read("out-figures/fig-pulse.svg").contains("<svg"));
    let has = |text: &str, parts: &[&str]| {
        parts.iter().for_each(|part| assert!(text.contains(part), "{part} is not in {text}"))
    };
    has(
        &latex,
        &[r"\begin{theorem}\label{thm-error}", r"Figure~\ref{fig-pulse}", r"\begin{tikzpicture}", r"\toprule", "1728"],
    );
    has(&html, &["<math", "<svg", "font/woff2;base64", "href=\"#fig-pulse\">Figure\u{a0}1", "1728"]);
    assert!(!html.contains("<script") && !html.contains("class=\"unset\""));
    assert_eq!(built(SOURCE, &[]).1, [markdown, latex, html]);
}

#[test]
fn a_parameter_can_be_set_and_its_claims_are_judged_anew() {
    assert!(built(SOURCE, &["--set", "γ=1/37"]).1[0].contains("The slope is $37$"));
    let folder = Folder::new().with("in.md", SOURCE);
    assert!(
        folder
            .expect(1, &["handout", "in.md", "-o", "out.md", "--set", "gamma=1"])
            .stdout
            .starts_with("in.md:18: refuted")
    );
    assert!(
        folder
            .expect(2, &["handout", "in.md", "-o", "out.md", "--set", "eps=1"])
            .stderr
            .contains("the parameters are gamma")
    );
}

#[test]
fn the_students_version_has_no_trace_of_the_solutions() {
    let (folder, teachers) = built(SOURCE, &["--solutions"]);
    let figures = || std::fs::read_dir(folder.path().join("out-figures")).unwrap().count();
    assert!(teachers.iter().all(|text| text.contains("secret") && text.contains("4711")) && figures() == 2);
    folder.expect(0, &["handout", "in.md", "-o", "out.md"]);
    assert_eq!(figures(), 1);
    assert_eq!(built(SOURCE, &[]).1, built(SOURCE.split("::: solution").next().unwrap(), &[]).1);
}

#[test]
fn a_claim_that_is_not_proved_stops_the_build_unless_it_is_a_draft() {
    for (claim, status) in [("claim 1 = 2", 1), ("refute 1 = 1", 1), ("claim limit(sin(x), x -> oo) = 0", 3)] {
        let folder = Folder::new()
            .with("in.md", format!("Text.\n\n::: solution\n```pulsecheck\n{claim}\n```\n:::\n"))
            .with("out.md", "old");
        assert!(folder.expect(status, &["handout", "in.md", "-o", "out.md"]).stdout.starts_with("in.md:5:"));
        assert_eq!(folder.read("out.md"), "old");
        folder.expect(status, &["handout", "in.md", "-o", "out.md", "--draft"]);
        assert!(folder.read("out.md").contains("Draft."));
    }
}

#[test]
fn typed_mathematics_is_never_shown_as_checked() {
    Folder::new()
        .with("in.md", "::: {.checked .proved}\n$1 = 2$\n:::\n")
        .expect(2, &["handout", "in.md", "-o", "out.md"]);
    let forged = "<div class=\"checked proved\">$$1 = 2$$</div>\n\n[a](javascript:alert(1)) <script>1</script>\n";
    let (_, [markdown, latex, html]) = built(forged, &["--draft"]);
    assert!(!markdown.contains('✓') && !latex.contains(r"\begin{checked}"));
    assert!(["<div class=\"checked", "<script", "href=\"javascript"].iter().all(|part| !html.contains(part)));
}

#[test]
fn formulas_survive_where_markdown_would_break_them() {
    let source = "| a | b |\n|---|---|\n| $|f|$ | $\\|g\\|$ |\n\n\\(p\\) and \\[q\\]\n\n$$\na\n- b\n$$\n";
    let (_, [_, latex, html]) = built(source, &[]);
    assert!([r"$|f|$ & $\|g\|$", "$p$", r"\[ q \]", "a\n- b"].iter().all(|part| latex.contains(part)), "{latex}");
    assert_eq!(html.matches("<math").count(), 5);
}

#[test]
fn a_value_keeps_its_meaning_in_a_typed_formula() {
    let rows = [
        (r"<1 + pi> \gamma", r"\left( \pi + 1 \right) \gamma"),
        (r"2\,<-3>", r"2\,\left( -3 \right)"),
        (r"<3> \frac{1}{2}", r"\left( 3 \right) \frac{1}{2}"),
        ("{<-3>}^2", r"{ \left( -3 \right) }^2"),
        (r"6 \div <2pi>", r"6 \div {\left( 2 \pi \right)}"),
        (r"\sqrt <12>", r"\sqrt {12}"),
        (r"\frac{<-3>}{2} = <1 + pi> + e^<-12>", r"\frac{ -3 }{2} = \pi + 1 + e^{-12}"),
    ];
    let source =
        rows.iter().map(|row| format!("${}$", row.0.replace('<', "`{pulsecheck} ").replace('>', "`"))).join("\n\n");
    let set = built(&format!("{source}\n\n$$\\text{{if $x \\ge 0$}}$$\n\n```pulsecheck\nclaim (3!)! = 720\n```"), &[])
        .1[1]
        .replace(' ', "");
    rows.iter()
        .map(|row| row.1)
        .chain(["(3!)!"])
        .for_each(|tex| assert!(set.contains(&tex.replace(' ', "")), "{tex}: {set}"));
}

#[test]
fn a_command_in_a_script_of_a_label_is_drawn_as_its_sign() {
    let source = "```pulsecheck\n#| legend: ['$x^\\alpha$', '$x_\\infty$']\nplot x, x^2 for x in [0, 1]\n```";
    let (_, [_, _, html]) = built(source, &[]);
    assert!(html.contains('α') && html.contains("_∞") && !html.contains("^alpha"));
}

#[test]
fn the_students_slides_clear_away_the_pictures_of_a_long_solution() {
    let source = format!("::: solution\n{}![A secret](a.png)\n:::\n", "A step.\n\n".repeat(30));
    let folder = Folder::new().with("in.md", source).with("a.png", b"\x89PNG");
    let picture = folder.path().join("out-figures/solution-figure-S1.png");
    folder.expect(0, &["handout", "in.md", "-o", "out.tex", "--layout", "slides", "--solutions"]);
    assert!(picture.exists());
    folder.expect(0, &["handout", "in.md", "-o", "out.tex", "--layout", "slides"]);
    assert!(!picture.exists());
}

#[test]
fn a_footnote_of_a_solution_stays_in_it() {
    let solution = "::: solution\nEasy.[^1]\n\n[^1]: A secret.\n:::\n";
    assert!(built(solution, &["--solutions"]).1.iter().all(|text| text.contains("secret")));
    let folder = Folder::new().with("in.md", format!("{solution}\nNext.[^1]\n\n[^1]: A hint.\n"));
    assert!(folder.expect(2, &["handout", "in.md", "-o", "out.md"]).stderr.contains("is in a solution"));
}

#[test]
fn no_comment_is_shown() {
    let (_, outputs) =
        built("<!-- one --> <!-- a secret -->\n\n<div>\n<!-- a secret -->\nShown.\n</div>\n", &["--draft"]);
    assert!(outputs.iter().all(|text| text.contains("Shown.") && !text.contains("secret")));
}

#[test]
fn a_fault_in_the_name_of_a_theorem_is_reported() {
    let folder = Folder::new().with("in.md", "One.\n\n::: {.theorem name=\"At `{pulsecheck} 1/0`\"}\nText.\n:::\n");
    assert!(folder.expect(2, &["handout", "in.md", "-o", "out.md"]).stderr.contains("in.md:3:"));
}

#[test]
fn text_does_not_turn_into_a_picture_or_a_list_in_markdown() {
    let (_, [markdown, ..]) = built("See\\![this](https://example.org/a|b)\n\n42\\.\n", &[]);
    assert_eq!(markdown, "See\\![this](<https://example.org/a%7Cb>)\n\n42\\.\n");
}

#[test]
fn the_layouts_of_latex() {
    let folder = Folder::new().with("in.md", SOURCE);
    let latex = |layout| {
        (folder.expect(0, &["handout", "in.md", "-o", "out.tex", "--layout", layout]), folder.read("out.tex")).1
    };
    assert!(
        latex("article").starts_with(r"\documentclass[11pt]{article}")
            && !latex("fragment").contains(r"\begin{document}")
    );
    assert!(latex("slides").contains("{beamer}") && latex("slides").contains(r"\begin{frame}{One pulse}"));
}

#[test]
fn without_tex_the_latex_is_kept() {
    let folder = Folder::new().with("in.md", SOURCE);
    let run =
        finish(command(&["handout", "in.md", "-o", "out.pdf"]).current_dir(folder.path()).env("PATH", folder.path()));
    assert!(run.status == 2 && run.stderr.contains("texlive") && folder.read("out.tex").contains(r"\end{document}"));
}

#[test]
fn a_template_can_be_written_out_and_replaced_alone() {
    let (folder, plain) = built(SOURCE, &[]);
    folder.expect(0, &["new", "templates"]);
    assert_eq!(built(SOURCE, &["--templates", folder.path().join("templates").to_str().unwrap()]).1, plain);
    let own = Folder::new().with("handout/claim.md", "Verily: $$<< claim.statement >>$$");
    assert!(built(SOURCE, &["--templates", own.path().to_str().unwrap()]).1.iter().all(|text| text.contains("Verily")));
}

#[test]
fn watch_builds_again_after_a_save() {
    let folder = Folder::new().with("in.md", "First.");
    let mut watcher = command(&["handout", "in.md", "-o", "out.md", "--watch"]);
    let mut watcher = watcher.current_dir(folder.path()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut builds = BufReader::new(watcher.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|line| line.starts_with("Watching"));
    let mut outputs = Vec::new();
    for next in ["See @fig-none.", "Second.", "Third."] {
        builds.next().unwrap();
        outputs.push(folder.read("out.md"));
        std::fs::write(folder.path().join("saved"), next).unwrap();
        std::fs::rename(folder.path().join("saved"), folder.path().join("in.md")).unwrap();
    }
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert_eq!(outputs, ["First.\n", "First.\n", "Second.\n"]);
}

#[test]
fn new_writes_sources_that_build_and_replaces_nothing() {
    let folder = Folder::new();
    for kind in ["lecture", "depth", "hats"] {
        folder.expect(0, &["new", kind]);
        folder.expect(0, &["handout", &format!("{kind}.md"), "-o", "out.html"]);
        folder.expect(2, &["new", kind]);
        folder.expect(2, &["handout", &format!("{kind}.md"), "-o", &format!("./{kind}.md")]);
    }
}

#[test]
fn faults_in_a_source() {
    let sources = [
        "One.\n\nSee @fig-none.",
        "One.\n\n> ```pulsecheck\n> claim rleu(1) = 1\n> ```",
        "```pulsecheck\n#| step: true\nclaim 1 = 1\n```",
        "```pulsecheck\n#| steps: true\n#|include: false\nclaim 1 = 1\n```",
        "```pulsecheck\n1 = 2\n```",
        "One.\n\nIt is `{pulsecheck} 1/0`.",
        "One.\n\n$\\nosuch{x}$",
        "::: solution\nNever closed.",
        "---\nparms: { a: 1 }\n---\nText.",
        "![A picture](missing.png)",
        "## Solution {.solution}\n\nA secret.",
        "\\begin{solution}A secret.\\end{solution}",
        "By \\eqref{eq-a}.",
    ];
    let message = |source: &&str| {
        let folder = Folder::new().with("in.md", source).with("out.html", "old");
        let run = folder.expect(2, &["handout", "in.md", "-o", "out.html"]);
        assert_eq!(folder.read("out.html"), "old");
        run.stderr
    };
    assert_snapshot!(sources.iter().map(message).join("\n"));
}

#[test]
fn a_misspelt_solution_is_refused_beside_a_label() {
    let folder = Folder::new().with("a.md", "::: {#exr-a .solutions}\nThe answer is 4.\n:::\n");
    assert!(folder.expect(2, &["handout", "a.md", "-o", "a.html"]).stderr.contains("not a known kind of div"));
}

#[test]
fn the_relu_gives_up_its_symbol_to_the_lecturers() {
    let source = "---\nnotation: { sigmoid: '\\sigma' }\n---\n```pulsecheck\nclaim sigmoid(0) > relu(0)\n\
                  plot sigmoid(x), relu(x) for x in [0, 1]\n```\n";
    let (folder, [markdown, latex, _]) = built(source, &[]);
    assert!(markdown.contains(r"\sigma(0) > \mathrm{ReLU}(0)"), "{markdown}");
    assert!(latex.contains(r"\mathrm{ReLU}(x)") && folder.read("out.html").contains("ReLU"), "{latex}");
}

#[test]
fn a_notation_that_collides_gets_a_tilde() {
    let source = |notation: &str| {
        format!(
            "---\nnotation: {{ {notation} }}\n---\n```pulsecheck\nlet u = 1\nlet v = 2\nclaim u < v + sin(pi*w1)^2\n```\n"
        )
    };
    for notation in ["u: 'a', v: '{a}'", "u: v", r"u: '\pi'", "u: 'π'", "v: 'w_1'", r"u: '\operatorname{sin}'"] {
        assert!(built(&source(notation), &[]).1[0].contains(r"\widetilde"), "{notation}");
    }
    for notation in ["u: v, v: u", "u: 'v_2'", "u: w"] {
        assert!(!built(&source(notation), &[]).1[0].contains(r"\widetilde"), "{notation}");
    }
}

#[test]
fn what_quarto_would_hide_is_refused_outside_a_solution() {
    let sources = [
        "::: {.content-visible when-format=\"beamer\" when-profile=\"teacher\"}\nSECRET\n:::",
        "::: {.content-visible when-format=\"revealjs\"}\nSECRET\n:::",
        "::: {#thm-a .content-hidden}\nSECRET\n:::",
        "::: {.proof .content-visible when-format=\"beamer\"}\nSECRET\n:::",
        "::: {#exr-a style=\"display: none\"}\nSECRET\n:::",
        "It is [SECRET]{.content-hidden unless-meta='key'}.",
        "It is `SECRET`{.hidden}.",
        "It is <span hidden>SECRET</span>.",
        "<div class='note content-hidden'>\nSECRET\n</div>",
        "## SECRET {.hidden}",
        "## Key {visibility=\"hidden\"}\n\nSECRET",
        "- ```{.r .content-visible when-meta=key}\n  SECRET\n  ```",
        "```{pulsecheck .content-hidden}\nlet a = 1\n```",
        "```{python}\n#| echo: false\nSECRET\n```",
        "```{r setup, include = FALSE}\nSECRET\n```",
        "```{ojs}\n//| echo: false\nSECRET\n```",
        "```{=comment}\nSECRET\n```",
        "```{=html}\n<!-- SECRET -->\n```",
        "\\iffalse\nSECRET\n\\fi",
        "One.\n\n---\nkey: SECRET\n---",
    ];
    let defaults = ["execute:\n  echo: false", "format: beamer", "format:\n  html:\n    include: false"];
    let cells = defaults.map(|front| format!("---\n{front}\n---\n```{{python}}\nSECRET\n```"));
    for source in sources.into_iter().chain(cells.iter().map(String::as_str)) {
        let run = Folder::new().with("in.md", source).run(&["handout", "in.md", "-o", "out.md"]);
        assert!(run.status == 2 && run.stderr.contains("Quarto would hide"), "{source}\n{}", run.stderr);
    }
    let project = Folder::new().with("_quarto.yml", defaults[0]).with("in.md", "```{python}\nSECRET\n```");
    project.expect(2, &["handout", "in.md", "-o", "out.md"]);
}

#[test]
fn comments_and_excluded_blocks_leave_no_trace() {
    let sources = [
        "- One <!-- a\n\n```pulsecheck\nclaim SECRET\n```\n\n--> shown.",
        "<div>\n<!-- a\n\nSECRET -->\nshown\n</div>",
        "A <!-- `b\n\n# SECRET --> `<!--` shown -->.",
        "```pulsecheck\n#| include: false\n#| echo: true\nlet a = 1 # SECRET\n```\nshown",
        "::: solution\n[SECRET]{.content-hidden}\n:::\nshown",
        "::: {.content-visible when-format=\"beamer\"}\nSECRET\n:::\nshown",
        "---\nexecute: { echo: false }\n---\n```{python}\n#| echo: true\nshown\n```\n\n```python\n#| echo: false\n```",
        "A $\\text{hidden}$ layer, `[a]{.hidden}`, $a<b$ and hidden $c>d$, is shown.",
    ];
    for source in sources {
        for output in built(source, &["--draft"]).1 {
            assert!(output.contains("shown") && !output.contains("SECRET"), "{source}");
        }
    }
}

#[test]
fn a_cell_that_the_project_above_hides_is_refused() {
    let folder = Folder::new().with("book/part/a.qmd", "```{python}\nsecret = 1\n```\n");
    let build = ["handout", "book/part/a.qmd", "-o", "a.md", "--draft"];
    folder.expect(0, &build);
    folder.with("book/_quarto.yml", "execute:\n  echo: false\n").expect(2, &build);
}

#[test]
fn a_notation_for_sigma_restyles_the_relu_unless_sigma_is_defined() {
    let source = |first: &str| {
        format!("---\nnotation: {{ sigma: '\\phi' }}\n---\n```pulsecheck\n{first}claim relu(2) = 2\n```\n")
    };
    assert!(built(&source(""), &[]).1[0].contains(r"\phi(2)"));
    assert!(built(&source("let sigma = 3\n"), &[]).1[0].contains(r"\sigma(2)"));
}

#[test]
fn what_quarto_hides_by_its_format_or_by_other_files_is_refused() {
    const CELL: &str = "```{python}\nsecret\n```\n";
    const OFF: &str = "execute:\n  echo: false\n";
    let with_file = format!("---\nmetadata-files: [m.yml]\n---\n{CELL}");
    for (source, files) in [
        (with_file.as_str(), &[("m.yml", OFF)][..]),
        (CELL, &[("_quarto.yaml", OFF)]),
        (CELL, &[("_quarto.yml", "profile:\n  default: class\n"), ("_quarto-class.yml", OFF)]),
        ("---\nformat: revealjs\n---\n::: {.notes}\nsecret\n:::\n", &[]),
        ("<aside class=\"notes\">secret</aside>\n", &[]),
        ("\\note{secret}\n", &[]),
        ("```{comment}\nsecret\n```\n", &[]),
        ("```{.pulsecheck include=false}\nclaim 1 < 2\n```\n", &[]),
    ] {
        let folder =
            files.iter().fold(Folder::new().with("in.md", source), |folder, (name, text)| folder.with(name, text));
        assert!(
            folder.expect(2, &["handout", "in.md", "-o", "out.md"]).stderr.contains("Quarto would hide"),
            "{source}"
        );
    }
    assert!(built("With width <k and one hidden layer, depth >2 fails.\n", &[]).1[0].contains("hidden layer"));
}
