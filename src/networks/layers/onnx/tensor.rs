//! The constants of a graph.

use itertools::Itertools;
use rten_onnx::onnx::{DataLocation, DataType, TensorProto};

use crate::diagnostic::Diagnostic;
use crate::encoding::Loaded;
use crate::kernel::number::Rational;

/// A file beside the model, by the name that the model gives it.
pub type Beside<'a> = &'a dyn Fn(&str) -> Result<Loaded, Diagnostic>;

/// Its entries row by row. A double holds each of the types that are read exactly.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub dims: Vec<usize>,
    pub entries: Vec<f64>,
}

fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let size = match exponent {
        0 => fraction * 2f64.powi(-24),
        31 => f64::NAN,
        _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 0 { size } else { -size }
}

fn brain_float(bits: u16) -> f64 {
    f32::from_bits(u32::from(bits) << 16).into()
}

fn each<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f64) -> Vec<f64> {
    bytes.as_chunks().0.iter().copied().map(number).collect()
}

/// An integer that no double holds is no shape and no weight.
fn whole(number: i64) -> f64 {
    i32::try_from(number).map_or(f64::NAN, f64::from)
}

fn external(tensor: &TensorProto, beside: Beside<'_>) -> Result<Vec<u8>, String> {
    let field =
        |key: &str| tensor.external_data.iter().find(|entry| entry.key.as_deref() == Some(key))?.value.as_deref();
    let name = field("location").unwrap_or_default();
    if name.is_empty() || name.starts_with(['/', '\\']) || name.contains(':') || name.split(['/', '\\']).contains(&"..")
    {
        return Err(format!("its weights are said to be in \"{name}\", which is not beside it"));
    }
    let bytes = beside(name).map_err(|fault| format!("its weights are in another file: {}", fault.message))?.bytes;
    let number = |key: &str| field(key).map(|number| number.parse::<usize>().unwrap_or(usize::MAX));
    let from = bytes.get(number("offset").unwrap_or(0)..);
    let part = from.and_then(|from| from.get(..number("length").unwrap_or(from.len())));
    part.map(<[u8]>::to_vec).ok_or_else(|| format!("\"{name}\" is too short for its weights"))
}

impl Tensor {
    pub fn read(tensor: &TensorProto, beside: Beside<'_>) -> Result<Self, String> {
        let name = tensor.name.as_deref().unwrap_or_default();
        let raw = match &tensor.raw_data {
            _ if tensor.data_location == Some(DataLocation::EXTERNAL) => Some(external(tensor, beside)?),
            raw => raw.as_ref().map(|raw| raw.take()),
        };
        let short = |number: fn(u16) -> f64| tensor.int32_data.iter().map(|bits| number(*bits as u16)).collect();
        let entries: Vec<f64> = match (tensor.data_type.unwrap_or(DataType(0)), raw.as_deref()) {
            (DataType::FLOAT, Some(raw)) => each(raw, |bytes| f32::from_le_bytes(bytes).into()),
            (DataType::FLOAT, None) => tensor.float_data.iter().copied().map(f64::from).collect(),
            (DataType::DOUBLE, Some(raw)) => each(raw, f64::from_le_bytes),
            (DataType::DOUBLE, None) => tensor.double_data.clone(),
            (DataType::FLOAT16, Some(raw)) => each(raw, |bytes| half(u16::from_le_bytes(bytes))),
            (DataType::FLOAT16, None) => short(half),
            (DataType::BFLOAT16, Some(raw)) => each(raw, |bytes| brain_float(u16::from_le_bytes(bytes))),
            (DataType::BFLOAT16, None) => short(brain_float),
            (DataType::INT64, Some(raw)) => each(raw, |bytes| whole(i64::from_le_bytes(bytes))),
            (DataType::INT64, None) => tensor.int64_data.iter().copied().map(whole).collect(),
            (DataType::INT32, Some(raw)) => each(raw, |bytes| i32::from_le_bytes(bytes).into()),
            (DataType::INT32, None) => tensor.int32_data.iter().copied().map(f64::from).collect(),
            (other, _) => return Err(format!("`{name}` holds numbers of the type {other}, which is not read")),
        };
        let dims: Option<Vec<usize>> = tensor.dims.iter().map(|dim| usize::try_from(*dim).ok()).collect();
        let count = |dims: &Vec<usize>| dims.iter().try_fold(1usize, |count, dim| count.checked_mul(*dim));
        let dims = dims.filter(|dims| count(dims) == Some(entries.len()));
        Self::new(dims.ok_or_else(|| format!("`{name}` has not as many numbers as its shape says"))?, entries)
    }

    pub fn new(dims: Vec<usize>, entries: Vec<f64>) -> Result<Self, String> {
        if entries.iter().all(|entry| entry.is_finite()) {
            Ok(Self { dims, entries })
        } else {
            Err("one of its weights is infinite or NaN, as after a training that diverged".into())
        }
    }

    pub fn scalar(&self) -> Option<Rational> {
        self.entries.iter().exactly_one().ok().map(|only| exact(*only))
    }

    /// One entry for each of so many units, as ONNX broadcasts a row.
    pub fn row(&self, width: usize) -> Result<Vec<Rational>, String> {
        match self.scalar() {
            Some(only) => Ok(vec![only; width]),
            None if self.entries.len() == width && self.dims.last() == Some(&width) => {
                Ok(self.entries.iter().copied().map(exact).collect())
            }
            None => Err(format!("a constant of the shape {:?} meets {width} units", self.dims)),
        }
    }

    pub fn transposed(&self) -> Result<Self, String> {
        let [rows, columns] = self.dims[..] else { return Err("it transposes something that is no matrix".into()) };
        let entries = (0..columns).cartesian_product(0..rows).map(|(column, row)| self.entries[row * columns + column]);
        Ok(Self { dims: vec![columns, rows], entries: entries.collect() })
    }
}

/// Every entry of a tensor is finite.
pub fn exact(entry: f64) -> Rational {
    Rational::from_f64(entry).unwrap_or_default()
}
