//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::budget;
use crate::homework::course::Attempt;
use crate::networks::grid::{Pulse, Sample};
use crate::networks::layers::{Activation, Precision};
use crate::report::render::Layout;

const EXIT_STATUS: &str =
    "Exit status: 0 proved or computed, 1 decided against what was asserted, 2 bad input, 3 undecided.";

/// Checks the mathematics of neural-network approximation in exact arithmetic, and writes it out.
#[derive(Debug, Parser)]
#[command(version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Output and effort")]
pub struct Common {
    /// Write a .md, .tex, .html or .pdf file, a sweep or a gradebook to .csv, an autograder to .zip, or a students' copy to .toml; may be repeated
    #[arg(short, long, value_name = "FILE", global = true)]
    pub output: Vec<PathBuf>,
    /// Replace a source, answers or decisions that an output names, and files in --out that a person has changed
    #[arg(long, global = true)]
    pub force: bool,
    /// Print one JSON document in place of the summary
    #[arg(long, global = true)]
    pub json: bool,
    /// Show the proof of each verdict or value in the terminal
    #[arg(long, global = true)]
    pub steps: bool,
    /// Aim for enclosures no wider than 10^-N of their value [default: 12, and 3 for the norms of a network]
    #[arg(long, value_name = "N", global = true, value_parser = clap::value_parser!(u32).range(1..=120))]
    pub digits: Option<u32>,
    /// The work allowed for each claim or value, in millions of steps
    #[arg(long, value_name = "MILLIONS", global = true, default_value_t = budget::DEFAULT_MILLIONS, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    pub budget: u64,
    /// Use the templates in this folder in place of the built-in ones of the same names
    #[arg(long, value_name = "FOLDER", global = true)]
    pub templates: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Question(Question),
    /// Build a handout or slides from Markdown, or judge the blocks of a LaTeX document; a false claim stops the build
    #[command(
        after_help = "Examples:\n  pulsecheck handout lecture.md -o lecture.html -o lecture.pdf\n  pulsecheck handout lecture.md -o slides.pdf --layout slides --set eps=1/5\n  pulsecheck handout notes.tex"
    )]
    Handout(Handout),
    /// Judge the blocks in Pandoc's tree; the filter that `new filter` writes runs this
    #[command(hide = true)]
    Filter(Filter),
    /// Try an assignment's sample answers on every variant, and write its problem sheets
    #[command(
        after_help = "Examples:\n  pulsecheck sheet assignment.toml -o sheet.pdf --roster class.csv\n  pulsecheck sheet assignment.toml -o solutions.html --solutions\n  pulsecheck sheet assignment.toml -o autograder.zip\n  pulsecheck sheet assignment.toml -o students.toml"
    )]
    Sheet(Sheet),
    /// Mark one answer to one question; on a students' copy, show how it is read
    #[command(after_help = "Example:\n  pulsecheck try assignment.toml q3 \"relu(x - y) + relu(y)\"")]
    Try(Try),
    /// Mark a class's answers; what is not proved right or wrong is left for review
    #[command(
        after_help = "Examples:\n  pulsecheck grade assignment.toml submissions.zip --out marks\n  pulsecheck grade assignment.toml quiz.xlsx --column q1=\"Response 2\" --json"
    )]
    Grade(Grade),
    /// Open the answers that are left for review as a page, and decide equal ones together
    #[command(after_help = "Example:\n  pulsecheck review assignment.toml submissions.zip --out marks")]
    Review(Review),
    /// Open a students' copy as a page that shows how each answer is read, and saves a file to hand in
    #[command(after_help = "Example:\n  pulsecheck practice students.toml")]
    Practice(Practice),
    /// Write out something that works, to start from
    #[command(after_help = "Example:\n  pulsecheck new lecture")]
    New {
        kind: Starter,
        /// Where to write it
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  pulsecheck completions bash > ~/.local/share/bash-completion/completions/pulsecheck"
    )]
    Completions { shell: clap_complete::Shell },
}

/// The commands that find something out, and can write its derivation.
#[derive(Debug, Subcommand)]
pub enum Question {
    /// Build the lecture's network for a target, and judge every claim of the proof
    #[command(after_help = "Example:\n  pulsecheck prove \"sin(pi*x)*y\" --eps 1/10 -o handout.md -o handout.tex")]
    Prove(Construction),
    /// Find the smallest networks that would do, or tabulate the errors over one parameter
    #[command(
        after_help = "Examples:\n  pulsecheck tune \"sin(pi*x)*y\" --eps 1/10\n  pulsecheck tune x --eps 1/4 --sweep gamma=1/10,1/100 -o errors.csv"
    )]
    Tune {
        #[command(flatten)]
        construction: Construction,
        /// Tabulate over gamma, cells, eps or dim, as in gamma=1/10,1/100 or dim=1..5
        #[arg(long, value_name = "NAME=VALUES")]
        sweep: Option<String>,
    },
    /// Compute a value, or a formula in the symbols that are left free
    #[command(
        after_help = "Example:\n  pulsecheck eval \"l1(pulse(x, a, b, gamma) - ind(a <= x <= b), x in R) where gamma > 0 and a < b\""
    )]
    Eval {
        /// Definitions, then one expression, then an optional `where`
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Judge the claims of .claims files, or of the pulsecheck blocks in Markdown or LaTeX files
    #[command(after_help = "Example:\n  pulsecheck check -e \"claim relu(x - y) + y = max(x, y) for x in R, y in R\"")]
    Check {
        #[arg(required_unless_present = "text", value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Claims to judge, in place of a file
        #[arg(short = 'e', long, conflicts_with = "files", allow_hyphen_values = true)]
        text: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Starter {
    /// The lecture on three-layer networks, as a handout source
    Lecture,
    /// A short handout source on depth
    Depth,
    /// A short handout source on one hidden layer
    Hats,
    /// A problem set on the lecture, and a made-up class's answers
    Assignment,
    /// A filter that checks blocks under Pandoc and Quarto
    Filter,
    /// A package that typesets checked blocks in LaTeX, a rule for latexmk, and an example
    Latex,
    /// The built-in templates
    Templates,
}

#[derive(Debug, Args)]
pub struct Handout {
    /// Markdown, or the main .tex file of a LaTeX document
    #[arg(value_name = "FILE")]
    pub source: PathBuf,
    /// What a .tex or .pdf output is
    #[arg(long, default_value = "article", value_parser = one_of(&Layout::NAMES))]
    pub layout: Layout,
    /// Write the instructor's version, with the solutions
    #[arg(long)]
    pub solutions: bool,
    /// Give a parameter of the front matter another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// Write the output, marked as a draft, even if a claim is refuted or undecided
    #[arg(long)]
    pub draft: bool,
    /// Build again whenever the source, or a file that it uses, is saved
    #[arg(long)]
    pub watch: bool,
}

#[derive(Debug, Args)]
pub struct Filter {
    /// The format that Pandoc writes
    pub format: String,
    /// The files that it has read
    pub sources: Vec<PathBuf>,
    /// Leave the numbers of theorems and figures to Quarto
    #[arg(long)]
    pub quarto: bool,
    /// Go on even if a claim is refuted or undecided
    #[arg(long)]
    pub draft: bool,
}

/// How to read a table of students.
#[derive(Debug, Args)]
#[command(next_help_heading = "Reading a table")]
pub struct Table {
    /// The column of a question, or of student, name or variant: its header, or a position such as #7; may be repeated
    #[arg(long, value_name = "ID=HEADER")]
    pub column: Vec<String>,
    /// Which of a student's several rows counts
    #[arg(long, value_parser = one_of(&[("first", Attempt::First), ("last", Attempt::Last)]))]
    pub attempt: Option<Attempt>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

#[derive(Debug, Args)]
pub struct Sheet {
    #[arg(value_name = "ASSIGNMENT.toml")]
    pub assignment: PathBuf,
    /// Write a sheet for each student of this table, with their variant
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Write this variant alone
    #[arg(long, value_name = "N", conflicts_with = "roster")]
    pub variant: Option<String>,
    /// Write the keys and the solutions too
    #[arg(long)]
    pub solutions: bool,
    #[command(flatten)]
    pub table: Table,
}

#[derive(Debug, Args)]
pub struct Try {
    #[arg(value_name = "ASSIGNMENT.toml")]
    pub assignment: PathBuf,
    /// The question's id
    pub question: String,
    #[arg(allow_hyphen_values = true)]
    pub answer: String,
    /// The variant to mark it for [default: 1]
    #[arg(long, value_name = "N")]
    pub variant: Option<String>,
    /// Mark it for this student's variant
    #[arg(long, value_name = "ID", conflicts_with = "variant")]
    pub student: Option<String>,
    /// Show the key in the feedback
    #[arg(long)]
    pub reveal: bool,
}

#[derive(Debug, Args)]
pub struct Grade {
    /// Take ANSWERS as one student's upload to Gradescope, and write its results
    #[arg(long, value_name = "FILE.json")]
    pub gradescope: Option<PathBuf>,
    #[command(flatten)]
    pub class: Class,
}

#[derive(Debug, Args)]
pub struct Port {
    /// The port on this computer; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub port: u16,
}

#[derive(Debug, Args)]
#[command(mut_arg("out", |out| out.required(true)))]
pub struct Review {
    #[command(flatten)]
    pub port: Port,
    #[command(flatten)]
    pub class: Class,
}

#[derive(Debug, Args)]
pub struct Practice {
    #[arg(value_name = "FILE.toml")]
    pub copy: PathBuf,
    #[command(flatten)]
    pub port: Port,
}

/// A class's answers, and where its marks go.
#[derive(Debug, Args)]
pub struct Class {
    #[arg(value_name = "ASSIGNMENT.toml")]
    pub assignment: PathBuf,
    /// Downloaded submissions as a zip or a folder, or a CSV file or a workbook with a row for each student
    pub answers: PathBuf,
    /// The table from which the sheets were made; beside Moodle's submissions, its grading worksheet
    #[arg(long, visible_alias = "worksheet", value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Write the gradebook, the feedback, the summary and the queue for review here
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Marks that a person gave [default: decisions.csv in the --out folder]
    #[arg(long, value_name = "FILE")]
    pub decisions: Option<PathBuf>,
    /// The format of each student's feedback
    #[arg(long, value_name = "FORMAT", default_value = "html", value_parser = ["html", "md", "tex", "pdf"])]
    pub feedback: String,
    /// Show the keys in the feedback
    #[arg(long)]
    pub reveal: bool,
    #[command(flatten)]
    pub table: Table,
}

fn one_of<T: Copy + Send + Sync + 'static>(names: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names.iter().map(|entry| entry.0))
        .map(move |name| names.iter().find(|entry| entry.0 == name).unwrap_or(&names[0]).1)
}

#[derive(Debug, Args)]
pub struct Construction {
    /// The function to approximate, in x, y, z or x1, x2, …
    #[arg(allow_hyphen_values = true)]
    pub target: String,
    /// The accuracy ε; the network is to be within 2ε in L1, times the volume. A symbol gives formulas
    #[arg(long, value_name = "E", allow_hyphen_values = true)]
    pub eps: Option<String>,
    /// The Lipschitz constant to claim [default: a proved one within 1% of the least]
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    pub rho: Option<String>,
    /// The number of inputs [default: the highest one used]
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    pub dim: Option<String>,
    /// The cells on each axis [default: ⌈ρ/ε⌉]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    pub cells: Option<String>,
    /// The width of a ramp, a fraction [default: a tidy one that meets Claim 2]
    #[arg(long, value_name = "G", allow_hyphen_values = true)]
    pub gamma: Option<String>,
    /// Where each cell takes its height
    #[arg(long, default_value = "center", value_parser = one_of(&Sample::NAMES))]
    pub sample: Sample,
    /// Whether a pulse falls just inside its cell, or just outside
    #[arg(long, default_value = "shifted", value_parser = one_of(&Pulse::NAMES))]
    pub pulse: Pulse,
    /// The kind of unit; threshold units serve one input
    #[arg(long, default_value = "relu", value_parser = one_of(&Activation::NAMES))]
    pub activation: Activation,
    /// The box to approximate on: one side for all inputs, as in "[-1, 1]", or one for each [default: the unit cube]
    #[arg(long, value_name = "BOX")]
    pub domain: Option<String>,
    /// Set a trained network, in a .onnx or .json file, beside the construction; may be repeated
    #[arg(long, value_name = "NETWORK")]
    pub compare: Vec<String>,
    /// Write the network to a .onnx or .json file; for tune, that of the measured design
    #[arg(long, value_name = "FILE")]
    pub network: Option<PathBuf>,
    /// The numbers of a .onnx file [default: float32]
    #[arg(long, requires = "network", value_parser = one_of(&Precision::NAMES))]
    pub precision: Option<Precision>,
}
