//! Checked blocks in notes that another program typesets.

pub mod latex;
pub mod pandoc;
mod side_file;
mod tex_scan;
