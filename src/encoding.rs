//! Bytes as text, and text as markup has to hold it.

use std::sync::Arc;

use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::diagnostic::{Code, Diagnostic, Source};

/// A file's characters, with its line endings as they were.
pub struct Decoded {
    pub text: String,
    /// Whether it was read as Windows-1252, which lacks most signs of mathematics.
    pub is_legacy: bool,
}

/// A file as it was read, and the name by which messages call it.
pub struct Loaded {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Loaded {
    pub fn text(&self) -> Result<Arc<Source>, Diagnostic> {
        Ok(Source::new(&self.name, decode(&self.name, &self.bytes)?))
    }
}

/// The text of a file, with `\n` for every line ending.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    characters(name, bytes).map(|decoded| line_endings(&decoded.text))
}

pub fn line_endings(text: &str) -> String {
    text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
}

/// Text that HTML and XML show, and do nothing with.
pub fn with_entities(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn characters(name: &str, bytes: &[u8]) -> Result<Decoded, Diagnostic> {
    // A byte order mark overrides this choice, which is how UTF-16 is read.
    let (text, encoding, _) = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }.decode(bytes);
    if text.contains('\0') || infer::archive::is_pdf(bytes) || infer::archive::is_rtf(bytes) {
        let what =
            infer::get(bytes).map_or("not text".into(), |kind| format!("a {} file", kind.extension().to_uppercase()));
        return Err(Diagnostic::new(Code::File, format!("{name} is {what}")).hint("save it as plain text in UTF-8"));
    }
    // Files that were joined have byte order marks in the middle, and DOS ends a file with Ctrl-Z.
    Ok(Decoded { text: text.trim_end_matches('\x1A').replace('\u{FEFF}', ""), is_legacy: encoding == WINDOWS_1252 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_encodings_give_the_same_text() {
        let text = "q1: ½ × µ²\r\nq2: ¬Ü\rq3: 2\n";
        let marked = format!("\u{FEFF}{text}");
        let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [little, big, marked.into_bytes(), text.into(), WINDOWS_1252.encode(text).0.into_owned()] {
            assert_eq!(decode("a", &bytes).unwrap(), "q1: ½ × µ²\nq2: ¬Ü\nq3: 2\n");
        }
    }

    #[test]
    fn other_files_are_named_for_what_they_are() {
        let files: [(&[u8], _); 5] = [
            (b"%PDF-1.7", "a PDF"),
            (b"PK\x03\x04\x14\0", "a ZIP"),
            (b"\x89PNG\r\n\x1A\n\0", "a PNG"),
            (b"{\\rtf1 q1: 2}", "RTF"),
            (b"q\x001\0", "not text"),
        ];
        for (bytes, cause) in files {
            assert!(decode("a", bytes).unwrap_err().message.contains(cause), "{cause}");
        }
    }
}
