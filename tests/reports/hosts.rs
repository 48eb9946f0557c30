//! The package under real TeX, and the filter under real Pandoc and Quarto. These run with `--ignored`.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use tempfile::TempDir;

use crate::ROOT;
use crate::support::run_in;

const TICK: char = '✓';

/// A folder with what `new` writes for a host, and some files.
struct Notes(TempDir);

impl Notes {
    fn new(host: &str, files: &[(&str, &str)]) -> Self {
        let notes = Self(tempfile::tempdir().unwrap());
        assert_eq!(run_in(notes.0.path(), &["new", host]).status, 0);
        files.iter().for_each(|(name, text)| fs::write(notes.0.path().join(name), text).unwrap());
        notes
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into_owned()
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{old}");
        fs::write(self.0.path().join(name), self.read(name).replace(old, new)).unwrap();
    }

    /// Whether a shell's line succeeds with these folders first on the path, and all that it prints.
    fn attempt_with(&self, programs: &str, line: &str) -> (bool, String) {
        let path = format!("{programs}:{}", std::env::var("PATH").unwrap());
        let output =
            Command::new("sh").args(["-c", line]).env("PATH", path).current_dir(self.0.path()).output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    }

    fn attempt(&self, line: &str) -> (bool, String) {
        self.attempt_with(Path::new(env!("CARGO_BIN_EXE_pulsecheck")).parent().unwrap().to_str().unwrap(), line)
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        let (succeeded, printed) = self.attempt(line);
        assert!(succeeded, "{line}\n{printed}");
        printed
    }

    /// The text of `main.tex` after two passes, on one line.
    #[track_caller]
    fn typeset(&self, engine: &str) -> String {
        let pass = format!("{engine} -no-shell-escape -interaction=nonstopmode -halt-on-error main");
        self.run(&format!("{pass} && {pass} && pdftotext -layout main.pdf"));
        // LuaTeX gives the tick the letter at its place in the font.
        self.read("main.txt").split_whitespace().map(|word| if word == "X" { "✓" } else { word }).join(" ")
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in\n{text}"));
}

const BOOK: &str = r"\documentclass{report}
\usepackage{amsthm, hyperref}
\newtheorem{mine}{Lemma}[chapter]
\newcommand{\fitted}{its own}
\usepackage{pulsecheck}
\begin{document}
\listoffigures
\include{one}
\include{two}
\end{document}
";
const ONE: &str = r"\chapter{One}
\begin{pulsecheck}
claim 1 + 1 = 2 % a remark
\end{pulsecheck}
\begin{pulsecheck}
# the slope, in Straße
let a = 3
\end{pulsecheck}
";
const TWO: &str = r"\chapter{Two}
\begin{pulsecheck}[label=eq:slope]
claim a*x >= x for x in [0, 1]
\end{pulsecheck}
\begin{pulsecheck}[label=near]
lemma near
  show abs(x - floor(x)) <= 1 for x in R
end
\end{pulsecheck}
\begin{pulsecheck}[label=fig:line, caption={Slope \pulsevalue{a}, by Lemma~\ref{near}.}]
plot a*x for x in [0, 1]
\end{pulsecheck}
See (\ref{eq:slope}) and Figure~\ref{fig:line}: twice it is \pulsevalue{2*a}, and \fitted.
\begin{figure}\caption{Also \pulsevalue{a + 1}.}\end{figure}
";

fn book() -> Notes {
    let notes = Notes::new("latex", &[("main.tex", BOOK), ("one.tex", ONE), ("two.tex", TWO)]);
    notes.run("pulsecheck handout main.tex");
    notes
}

#[test]
#[ignore = "needs TeX"]
fn the_package_uses_the_documents_own_styles_and_labels() {
    for engine in ["pdflatex", "lualatex"] {
        let text = book().typeset(engine);
        assert_has(
            &text,
            &["Lemma 2.1.", "Slope 3, by Lemma 2.1.", "See (2.1) and Figure 2.1: twice it is 6, and its own"],
        );
        assert_eq!((text.matches(TICK).count(), text.matches("Also 4.").count()), (3, 2), "{text}");
    }
}

#[test]
#[ignore = "needs TeX"]
fn what_has_changed_or_rests_on_a_change_has_no_tick() {
    let changes = [
        ("one.tex", "1 + 1 = 2", "1 + 1 = 3", 2),
        ("one.tex", "let a = 3", "let a = 0", 1),
        ("one.tex", "\\begin{pulsecheck}\n# the slope, in Straße\nlet a = 3\n\\end{pulsecheck}", "", 1),
        ("two.tex", r"\chapter{Two}", "\\chapter{Two}\\begin{pulsecheck}\nlet floor(x) = 9\n\\end{pulsecheck}", 1),
        ("one.tex", "Straße\nlet", "Straße let", 1),
        ("one.tex", "a remark", "another remark", 3),
    ];
    for (file, old, new, ticks) in changes {
        let notes = book();
        notes.edit(file, old, new);
        let text = notes.typeset("pdflatex");
        assert_eq!((text.matches(TICK).count(), text.contains("Not checked")), (ticks, ticks < 3), "{new}: {text}");
        assert_eq!(text.contains("twice it is ??"), ticks == 1);
    }
}

#[test]
#[ignore = "needs TeX"]
fn so_it_is_with_files_that_tex_does_not_read() {
    let notes = book();
    notes.typeset("pdflatex");
    notes.edit("main.tex", r"\begin{document}", r"\includeonly{two}\begin{document}");
    assert_eq!(notes.typeset("pdflatex").matches(TICK).count(), 2);
    notes.edit("one.tex", "let a = 3", "let a = 0");
    assert!(!notes.typeset("pdflatex").contains(TICK));

    // A chapter that is left out does not make up for a change before it.
    let notes = book();
    fs::write(notes.0.path().join("between.tex"), "Text.").unwrap();
    notes.edit("main.tex", r"\include{two}", r"\include{between}\include{two}");
    notes.run("pulsecheck handout main.tex");
    notes.typeset("pdflatex");
    notes.edit("main.tex", r"\begin{document}", r"\includeonly{one,two}\begin{document}");
    notes.edit("one.tex", "let a = 3", "let a = 0");
    assert_eq!(notes.typeset("pdflatex").matches(TICK).count(), 1);

    let main = "\\documentclass{article}\\usepackage{pulsecheck}\\begin{document}\n\\begin{pulsecheck}\n\
        import \"own.claims\"\ntheorem again\nshow x^2 >= 0 for x in R by square\nend\n\\end{pulsecheck}\n\\end{document}";
    let notes =
        Notes::new("latex", &[("main.tex", main), ("own.claims", "lemma square\nshow x^2 >= 0 for x in R\nend")]);
    notes.run("pulsecheck handout main.tex");
    assert!(notes.typeset("pdflatex").contains(TICK));
    notes.edit("own.claims", ">= 0", ">= 1");
    assert!(!notes.typeset("pdflatex").contains(TICK));
}

#[test]
#[ignore = "needs TeX"]
fn beamer_shows_a_block_on_each_overlay_and_a_solution_may_be_left_out() {
    let deck = r"\documentclass{beamer}
\usepackage{pulsecheck}
\RenewDocumentEnvironment{solution}{+b}{}{}
\begin{document}
\begin{frame}{Plain}
\begin{pulsecheck}
let f(x) = x^2
claim f(x) >= 0 for x in {1, 2}
\end{pulsecheck}
\pause Later.
\begin{solution}\begin{pulsecheck}
let secret = 7
\end{pulsecheck}\end{solution}
\end{frame}
\begin{frame}[fragile]{Fragile}
\begin{pulsecheck}
#| steps: true
claim f(3) = 9
\end{pulsecheck}
\end{frame}
\end{document}";
    let notes = Notes::new("latex", &[("main.tex", deck)]);
    notes.run("pulsecheck handout main.tex");
    let text = notes.typeset("pdflatex");
    assert!(text.matches("Proved").count() == 3 && !text.contains("Not checked") && !text.contains("secret"), "{text}");
}

#[test]
#[ignore = "needs TeX"]
fn a_document_without_amsmath_keeps_its_own_commands() {
    let main = r"\documentclass{article}\newcommand{\binom}[2]{own #1}\usepackage{pulsecheck}\begin{document}
\begin{pulsecheck}[steps]
claim binom(3, 1)*abs(x) >= if(x < 0, -x, x) for x in [-1, 1]
claim (a + b)^2 <= 2*(a^2 + b^2)
claim lipschitz(2x, x in [0, 1]) = 2
claim sqrt(a*b) <= (a + b)/2 where a > 0 and b > 0
\end{pulsecheck}
\binom{binomial}{} $\pmatrix{1 & 2}$
\end{document}";
    let notes = Notes::new("latex", &[("main.tex", main)]);
    notes.run("pulsecheck handout main.tex");
    assert_has(&notes.typeset("pdflatex"), &["own binomial", "otherwise", "Lip("]);
}

#[test]
#[ignore = "needs TeX"]
fn latexmk_judges_first_and_a_co_author_needs_no_program() {
    let (notes, make) = (Notes::new("latex", &[]), "latexmk -pdf -interaction=nonstopmode pulsecheck-example.tex");
    let text = || notes.run("pdftotext pulsecheck-example.pdf -");
    notes.run(make);
    notes.run("latexmk -C pulsecheck-example.tex");
    assert!(notes.attempt_with("/nowhere", &format!("PATH=/usr/bin:/bin {make}")).0);
    assert_eq!(text().matches(TICK).count(), 2);
    notes.edit("pulsecheck-example.tex", "<= 1/k", "<= 1/k^2");
    let (succeeded, printed) = notes.attempt(make);
    assert!(!succeeded && printed.contains("pulsecheck-example.tex:27: refuted"), "{printed}");

    let hidden = "\\documentclass{book}\\usepackage{pulsecheck}\\def\\part#1{\\input{#1}}\\begin{document}\\part{one}\\end{document}";
    let notes = Notes::new("latex", &[("main.tex", hidden), ("one.tex", ONE)]);
    let (succeeded, printed) = notes.attempt("latexmk -pdf -interaction=nonstopmode main.tex");
    assert!(!succeeded && printed.contains("is not checked"), "{printed}");
}

const CHAPTER: &str = r#"---
title: Notes
params: { a: 3, region: east }
notation: { f: '$f_{#1}$' }
references: [{ id: key, title: A book, type: book, issued: 2001, author: [{ family: Author }] }]
---
# One

```pulsecheck
let f(x) = a*x
```

::: {.columns}
::: {.column}
```pulsecheck
#| label: eq-slope
claim f(x) >= x for x in [0, 1]
```
:::
:::

Twice it is `{pulsecheck} 2*a`, and $2 `{pulsecheck} t + 1`$.

```pulsecheck
#| label: fig-line
#| fig-cap: Slope `{pulsecheck} a`, after @key.
plot f(x) for x in [0, 1]
```

```pulsecheck
lemma near
  show abs(x - floor(x)) <= 1 for x in R
end
theorem twice
  show abs(2*x - floor(2*x)) <= 1 for x in R by near
end
```

::: solution
Secret.

```pulsecheck
let b = 5
claim b = 5
```
:::

::: {.callout-tip .solution}
Secret too, and [Secret]{.solution}.
:::

## Worked {.solution}

Secret as well.

## Next

Not [Secret]{.solution}.

```pulsecheck
let b = 1
```

After it, `{pulsecheck} 100*a*b`.
"#;

#[test]
#[ignore = "needs Pandoc"]
fn the_filter_writes_pandocs_own_elements() {
    let notes = Notes::new("filter", &[("notes.md", CHAPTER)]);
    let pandoc = "pandoc --lua-filter pulsecheck.lua --citeproc --wrap none notes.md";
    let page = notes.run(&format!("{pandoc} --mathjax"));
    let parts = [
        r"f_{x} \ge x",
        r"\(6\)",
        r"\left( t + 1 \right)",
        "<figcaption",
        "data:image/svg",
        "Author (2001)",
        r"\(300\)",
    ];
    assert_has(&page, &parts);
    assert!(page.matches(TICK).count() == 3 && !page.contains("Secret"), "{page}");
    assert!(notes.run(&format!("{pandoc} -M solutions")).contains("Secret"));
    assert!(!notes.run(&format!("{pandoc} -o notes.docx")).contains("convert TeX"));
    assert_has(&notes.run("pandoc notes.docx -t native"), &["DisplayMath", "Proved"]);
    assert!(notes.read("notes.docx").contains("word/media/"));
    notes.run(&format!(
        "{pandoc} -s -t revealjs -o slides.html && {pandoc} -s -t beamer -o deck.tex && {pandoc} -s -o main.tex"
    ));
    assert_has(&notes.typeset("pdflatex"), &["Figure 1: Slope 3", "Lemma (near)"]);

    notes.edit("notes.md", "f(x) >= x", "f(x) <= x");
    let (succeeded, printed) = notes.attempt(&format!("{pandoc} -o stopped.html"));
    assert!(
        !succeeded && printed.contains("notes.md:17: refuted") && !notes.0.path().join("stopped.html").exists(),
        "{printed}"
    );
    assert!(notes.run(&format!("{pandoc} -M pulsecheck-draft")).contains('✗'));
}

#[test]
#[ignore = "needs Pandoc"]
fn every_formula_of_a_lecture_reaches_word() {
    let notes = Notes::new("filter", &[]);
    let printed =
        notes.run(&format!("pandoc --lua-filter pulsecheck.lua -M solutions {ROOT}/examples/depth.md -o depth.docx"));
    assert!(!printed.contains("convert TeX"), "{printed}");
}

#[test]
#[ignore = "needs Quarto"]
fn quarto_numbers_and_cites_what_the_filter_writes() {
    let project = "project: { type: book }\nbook: { title: Book, output-file: book, chapters: [index.qmd, two.qmd] }\n\
        filters: [pulsecheck.lua]\nparams: { a: 3 }\nformat: { html: { code-tools: true }, docx: default }";
    let first = format!(
        "{}\nSee @fig-line and @eq-slope.\n\n{{{{< include _part.qmd >}}}}\n",
        CHAPTER.replace("title: Notes\n", "")
    );
    let part = "::: callout-note\n```pulsecheck\nclaim f(1) = 3\n```\n:::\n";
    let second = "# Two\n\nBy @lem-near.\n\n```pulsecheck\nrefute f = 3\n```\n";
    let files = [("_quarto.yml", project), ("index.qmd", &first), ("_part.qmd", part), ("two.qmd", second)];
    let notes = Notes::new("filter", &files);
    notes.run("quarto render");
    let pages = (notes.read("_book/index.html") + &notes.read("_book/two.html")).replace("&nbsp;", " ");
    assert_has(&pages, &["Figure 1.1", "Lemma 1.1", "Theorem 1.1", "Equation <span>1.1", "Author (<a", r"\(300\)"]);
    assert!(!pages.contains("?@") && !pages.contains("Secret") && !notes.read("_book/search.json").contains("Secret"));
    assert_has(&notes.run("pandoc _book/book.docx -t plain"), &["Proved", "False"]);

    notes.edit("_part.qmd", "= 3", "= 4");
    let (succeeded, printed) = notes.attempt("quarto render --to html");
    assert!(!succeeded && printed.contains("_part.qmd:3: refuted"), "{printed}");

    let slides = CHAPTER.replace("title: Notes", "format: revealjs\nfilters: [pulsecheck.lua]\nsolutions: true");
    let notes = Notes::new("filter", &[("slides.qmd", &slides)]);
    notes.run("quarto render slides.qmd");
    assert_has(&notes.read("slides.html"), &["Secret", "Proved"]);
}

/// The converter's own table, from its source.
fn commands_of_the_converter() -> Vec<String> {
    let metadata =
        Command::new(env!("CARGO")).args(["metadata", "--locked", "--format-version=1"]).current_dir(ROOT).output();
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.unwrap().stdout).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|own| own["name"] == "math-core").unwrap();
    let table =
        fs::read_to_string(Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src/commands.rs"));
    let is_name = |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    table.unwrap().split('"').filter(is_name).unique().map(String::from).collect()
}

#[test]
#[ignore = "needs TeX"]
fn a_formula_that_builds_as_html_builds_as_pdf() {
    let commands = commands_of_the_converter();
    let others = [
        r"∇ f ≡ 0",
        r"\begin{dcases} a & b \end{dcases}",
        r"\color{DarkRed} x",
        r"\text{a_b}",
        r"\text{für } x",
        r"x^\sqrt{2} \hat\mathbf{x} y_\max",
        r"\begin{cases} a & b & c \end{cases}",
        r"\mathbb{1}",
    ];
    let formulas = commands.iter().map(|name| format!("a \\{name}{{b}}{{c}}")).chain(others.map(String::from));
    let source = |formulas: &[String]| formulas.iter().map(|tex| format!("${tex}$\n\n")).join("");
    let formulas = formulas.collect_vec();
    let notes = Notes::new("filter", &[("all.md", &source(&formulas))]);
    let (_, faults) = notes.attempt("pulsecheck handout all.md -o all.html");
    let is_built = |(position, _): &(usize, String)| !faults.contains(&format!("all.md:{}:", 2 * position + 1));
    let built = formulas.into_iter().enumerate().filter(is_built).map(|(_, tex)| tex).collect_vec();
    assert!(built.len() > 750, "{}", built.len());
    fs::write(notes.0.path().join("built.md"), source(&built)).unwrap();
    notes.run("pulsecheck handout built.md -o built.html -o built.pdf");
}
