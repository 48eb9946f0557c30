//! Networks in ONNX. A graph means its operators on the real numbers, with each weight the exact number that it stores.

mod flow;
mod graph;
mod tensor;
mod write;

pub use graph::read;
pub use write::{GRAPH_NAME, Precision};
