//! The `prove` and `tune` commands: their flags, and the networks that they read and write.

use std::path::Path;

use itertools::Itertools;

use super::commands::argument;
use super::files::{self, File, LARGEST_INPUT, refuse};
use super::{Run, arguments};
use crate::diagnostic::{Code, Diagnostic};
use crate::kernel::expr::Symbol;
use crate::kernel::number::Rational;
use crate::language::script;
use crate::language::syntax::{self, Definition, lists};
use crate::networks::Lecture;
use crate::networks::construction::{
    self, Compared, Construction, Failure, Given, Options, Parameter, Recipe, Written,
};
use crate::networks::grid::{Design, MOST_UNITS};
use crate::networks::layers::{Network, Precision};
use crate::report::document::{Comparison, Extras, Subject};

const MOST_ROWS: u32 = 500;
const FEWER_CELLS: &str = "use fewer cells; `pulsecheck tune` finds the fewest that do";

fn misuse(message: &str, hint: &str) -> Failure {
    Diagnostic::new(Code::Parameter, message).hint(hint).into()
}

/// The accuracy, if it is left as a symbol.
fn open_accuracy(flags: &arguments::Construction) -> Option<Symbol> {
    let name = syntax::name(&argument("--eps", flags.eps.as_ref()?).excerpt()).ok()?;
    let symbol = Symbol::new(&name);
    let is_taken = ["e", "pi", "oo"].contains(&name.as_str()) || symbol.is_coordinate() || symbol == Recipe::k();
    (!is_taken && crate::notation::is_letter(&name)).then_some(symbol)
}

impl Run {
    fn domain(&self, text: &str) -> Result<Vec<[Given; 2]>, Failure> {
        let source = argument("--domain", text);
        let fault = || {
            Diagnostic::new(Code::Parameter, "this is not a box")
                .hint("write \"[-1, 1]\" for every input, or \"[-1, 1], [0, pi]\" for each")
                .at(source.whole())
        };
        let side = |side: &str| {
            let ends = lists::split(lists::inside(side, &[("[", "]")]).ok_or_else(fault)?, ",");
            let [lower, upper] = ends.into_iter().collect_array().ok_or_else(fault)?;
            let end = |end: &str| script::constant(&argument("--domain", end), &self.effort);
            Ok(([end(lower)?, end(upper)?]).map(|end| Given { place: source.whole(), ..end }))
        };
        let repeated = |part: &str| match lists::split(part, "^")[..] {
            [one, count] => {
                Ok(vec![side(one)?; count.parse::<u16>().ok().filter(|count| *count > 0).ok_or_else(fault)?.into()])
            }
            _ => side(part).map(|one| vec![one]),
        };
        lists::split(&source.text, ",x×*").into_iter().map(repeated).flatten_ok().collect()
    }

    fn options(&self, flags: &arguments::Construction) -> Result<Options, Failure> {
        let given = |name: &str, text: &Option<String>| {
            text.as_ref().map(|text| script::constant(&argument(name, text), &self.effort)).transpose()
        };
        Ok(Options {
            eps: if open_accuracy(flags).is_some() { None } else { given("--eps", &flags.eps)? },
            rho: given("--rho", &flags.rho)?,
            dim: given("--dim", &flags.dim)?,
            cells: given("--cells", &flags.cells)?,
            gamma: given("--gamma", &flags.gamma)?,
            domain: flags.domain.as_deref().map(|text| self.domain(text)).transpose()?.unwrap_or_default(),
            sample: flags.sample,
            pulse: flags.pulse,
            activation: flags.activation,
        })
    }

    fn swept(&self, text: &str) -> Result<(Parameter, Vec<Given>), Failure> {
        let hint = "write gamma, cells, eps or dim, then = and a list such as 1/10,1/100 or a range such as 1..5";
        let refuse =
            |message: &str| Diagnostic::new(Code::Parameter, message).hint(hint).at(argument("--sweep", text).whole());
        let (name, list) = text.split_once('=').ok_or_else(|| refuse("a sweep is NAME=VALUES"))?;
        let parameter = Parameter::NAMES
            .iter()
            .find(|entry| entry.0 == name.trim())
            .ok_or_else(|| refuse("this parameter cannot be swept"))?
            .1;
        let value = |text: &str| script::constant(&argument("--sweep", text), &self.effort);
        let mut values = Vec::new();
        for item in lists::split(list, ",") {
            let Some((first, last)) = item.split_once("..") else {
                values.push(value(item)?);
                continue;
            };
            let first = value(first)?;
            let last = value(last)?;
            let ends = [&first, &last]
                .map(|end| end.value.number().filter(|end| end.is_integer()).and_then(|end| end.numer().to_i64()));
            let [Some(from), Some(to)] = ends else {
                return Err(refuse("the ends of a range must be integers").into());
            };
            values.extend(
                (from..=to)
                    .take(MOST_ROWS as usize + 1)
                    .map(|step| Given { value: Rational::from(step).into(), ..first.clone() }),
            );
        }
        if values.is_empty() || values.len() > MOST_ROWS as usize {
            return Err(refuse(&format!("a sweep needs from 1 to {MOST_ROWS} values")).into());
        }
        Ok((parameter, values))
    }

    fn target(&self, flags: &arguments::Construction) -> Result<(Vec<Definition>, Written), Failure> {
        script::target(&argument("TARGET", &flags.target), &self.effort, &|name| self.files.load(Path::new(name)))
    }

    /// They are read first, so that a fault in a file shows before the long work.
    fn networks<'a>(&self, flags: &'a arguments::Construction) -> Result<Vec<(&'a str, Network)>, Diagnostic> {
        let read =
            |name: &'a String| Ok((name.as_str(), Network::read(name, &|name| self.files.load(Path::new(name)))?));
        flags.compare.iter().map(read).collect()
    }

    /// The file for `--network`, and what its rounding adds.
    fn exported(path: &Path, design: &Design, precision: Precision, extras: &mut Extras) -> Result<File, Diagnostic> {
        let shape = design.shape();
        let widths =
            [shape.inputs as f64].into_iter().chain(shape.widths.iter().map(|width| width.to_f64())).chain([1.0]);
        let (size, is_onnx) = (precision.file_size(&widths.collect_vec()), files::extension(path) == "onnx");
        if is_onnx && size > LARGEST_INPUT as f64 {
            let cause =
                format!("its full matrices would take {:.3e} bytes, and the limit is {} MB", size, LARGEST_INPUT >> 20);
            return Err(refuse(path, &cause, &format!("write .json, whose rows are sparse, or {FEWER_CELLS}")));
        }
        let too_large = || refuse(path, &format!("the network has more than {MOST_UNITS} units"), FEWER_CELLS);
        let network = design.network().ok_or_else(too_large)?;
        if !is_onnx {
            return Ok((path.into(), network.to_json().into()));
        }
        let overflows = || {
            refuse(path, &format!("its weights are too large for {}", precision.name()), "write .json, which is exact")
        };
        extras.rounding =
            Some((path.display().to_string(), design.rounding(&network, precision).ok_or_else(overflows)?));
        Ok((path.into(), network.to_onnx(precision)))
    }

    /// What a run has beside its construction. `written` is the design for `--network`.
    fn extras(
        flags: &arguments::Construction,
        networks: &[(&str, Network)],
        (construction, designs): (&Construction, &[(&str, &Lecture)]),
        written: Option<&Lecture>,
    ) -> Result<(Extras, Option<File>), Failure> {
        let mut extras = Extras::default();
        let export = |(path, lecture): (&Path, &Lecture)| {
            Self::exported(path, lecture.design(), flags.precision.unwrap_or(Precision::Single), &mut extras)
        };
        let file = flags.network.as_deref().zip(written).map(export).transpose()?;
        let compared: Vec<Compared> =
            networks.iter().map(|(name, network)| construction.compare(name, network)).try_collect()?;
        extras.comparison = Comparison::new(construction, designs, compared);
        Ok((extras, file))
    }

    pub fn prove(&self, flags: &arguments::Construction) -> Result<(Subject, Option<File>), Failure> {
        let ((definitions, written), options) = (self.target(flags)?, self.options(flags)?);
        if let Some(eps) = open_accuracy(flags) {
            if flags.cells.is_some() || flags.gamma.is_some() || flags.network.is_some() || !flags.compare.is_empty() {
                return Err(misuse(
                    "with a symbol for eps there is no one network",
                    "give eps a value, or leave out --cells, --gamma, --network and --compare",
                ));
            }
            return Ok((Subject::Recipe(definitions, Recipe::new(written, options, eps, &self.effort)?.into()), None));
        }
        let networks = self.networks(flags)?;
        let construction = Construction::new(written, &options, &self.effort)?;
        let lecture = &construction.lecture;
        let (extras, file) =
            Self::extras(flags, &networks, (&construction, &[("construction", lecture)]), Some(lecture))?;
        Ok((Subject::Prove(definitions, construction.into(), extras.into()), file))
    }

    pub fn tune(&self, flags: &arguments::Construction) -> Result<(Subject, Option<File>), Failure> {
        let options = self.options(flags)?;
        if open_accuracy(flags).is_some() {
            return Err(misuse("tune needs a number for eps", "`pulsecheck prove` gives formulas in a symbol"));
        }
        if let Some(fixed) = options.cells.as_ref().or(options.gamma.as_ref()) {
            let fault = Diagnostic::new(Code::Parameter, "tune chooses the cells and gamma itself")
                .hint("they can be fixed with --sweep, or in `pulsecheck prove`");
            return Err(fault.at(fixed.place.clone()).into());
        }
        let networks = self.networks(flags)?;
        let tuning = construction::tune(Construction::new(self.target(flags)?.1, &options, &self.effort)?);
        let designs =
            tuning.designs().into_iter().filter_map(|(name, tuned)| Some((name, &tuned?.lecture))).collect_vec();
        let measured = tuning.measured.as_ref().map(|tuned| &tuned.lecture);
        let (extras, file) = Self::extras(flags, &networks, (&tuning.construction, &designs), measured)?;
        Ok((Subject::Tune(tuning.into(), extras.into()), file))
    }

    pub fn sweep(&self, flags: &arguments::Construction, sweep: &str) -> Result<Subject, Failure> {
        if !flags.compare.is_empty() {
            return Err(misuse("a sweep compares no other networks", "leave out --sweep or --compare"));
        }
        let (parameter, values) = self.swept(sweep)?;
        Ok(Subject::Sweep(construction::sweep(
            &self.target(flags)?.1,
            &self.options(flags)?,
            parameter,
            values,
            &self.effort,
        )?))
    }
}
