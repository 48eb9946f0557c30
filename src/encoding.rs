//! Text as people save it: in any encoding, with any line ending. And text as markup has to hold it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::diagnostic::{Code, Diagnostic};

/// How the files begin that people hand in instead of text.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"%PDF-", "a PDF"),
    (b"PK\x03\x04", "an office document (such as docx or xlsx) or a zip archive"),
    (b"\xD0\xCF\x11\xE0", "an older or password-protected office document"),
    (b"{\\rtf", "a rich-text (RTF) document"),
    (b"\x89PNG", "a PNG image"),
    (b"\xFF\xD8\xFF", "a JPEG image"),
    (b"GIF87a", "a GIF image"),
    (b"GIF89a", "a GIF image"),
    (b"\x1F\x8B", "a gzip archive"),
    (b"\xFF\xFE\0\0", "in UTF-32"),
    (b"\0\0\xFE\xFF", "in UTF-32"),
];

/// A file's characters, with its line endings as they were.
pub struct Decoded {
    pub text: String,
    /// The legacy encoding that was assumed, if the file is not in Unicode.
    pub guess: Option<&'static Encoding>,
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
    let refuse = |what| Diagnostic::new(Code::File, format!("{name} is {what}")).hint("save it as plain text in UTF-8");
    if let Some((_, what)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(refuse(*what));
    }
    let unicode = Encoding::for_bom(bytes).map(|found| found.0).or_else(|| utf_16(bytes)).or_else(|| utf_8(bytes));
    let encoding = unicode.unwrap_or_else(|| legacy(bytes));
    // Files that were joined have byte order marks in the middle, and DOS ends a file with Ctrl-Z.
    let text = encoding.decode(bytes).0.trim_end_matches('\x1A').replace('\u{FEFF}', "");
    if text.contains('\0') {
        return Err(refuse("not text"));
    }
    Ok(Decoded { text, guess: unicode.is_none().then_some(encoding) })
}

/// Without a byte order mark, UTF-16 shows in its ASCII characters, whose other byte is zero.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (units, []) = bytes.as_chunks::<2>() else { return None };
    let is_ascii = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    [(UTF_16LE, 0), (UTF_16BE, 1)].into_iter().find_map(|(encoding, low)| {
        let ascii = units.iter().filter(|unit| is_ascii(unit[low]) && unit[1 - low] == 0).count();
        (3 * ascii > units.len()).then_some(encoding)
    })
}

/// A few damaged bytes become U+FFFD, so that they do not garble the rest of the file.
fn utf_8(bytes: &[u8]) -> Option<&'static Encoding> {
    let damaged = bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count();
    let sound = || bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii()).count();
    (damaged == 0 || sound() > 2 * damaged).then_some(UTF_8)
}

fn legacy(bytes: &[u8]) -> &'static Encoding {
    // The detector is trained on prose, and takes the signs of a formula for letters of other scripts.
    let western = WINDOWS_1252.decode_without_bom_handling(bytes).0;
    if western.chars().all(|c| c.is_ascii() || "×÷·±¬°µ¹²³¼½¾–—‘’“”…\u{A0}".contains(c)) {
        return WINDOWS_1252;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251};

    use super::*;

    #[test]
    fn every_unicode_form_gives_the_same_text() {
        for mark in ["", "\u{FEFF}"] {
            let text = format!("{mark}q1: ε ≤ ρ²\r\nq2: 1\rq3: 2\n");
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [little, big, text.into_bytes()] {
                assert_eq!(decode("a", &bytes).unwrap(), "q1: ε ≤ ρ²\nq2: 1\nq3: 2\n");
            }
        }
    }

    #[test]
    fn legacy_encodings_are_guessed() {
        for (encoding, text) in [
            (WINDOWS_1252, "2×x² ± ½"),
            (WINDOWS_1252, "Übung für Anfänger"),
            (WINDOWS_1251, "Домашнее задание номер три"),
            (SHIFT_JIS, "これは宿題の答えです"),
        ] {
            assert_eq!(decode("a", &encoding.encode(text).0).unwrap(), text);
        }
    }

    #[test]
    fn one_damaged_byte_spoils_one_character() {
        assert_eq!(decode("a", &["ε ρ γ ".as_bytes(), b"\xE9"].concat()).unwrap(), "ε ρ γ \u{FFFD}");
    }

    #[test]
    fn other_files_are_named_for_what_they_are() {
        let files: [(&[u8], _); 5] = [
            (b"%PDF-1.7", "a PDF"),
            (b"PK\x03\x04", "docx"),
            (b"\x89PNG\r\n", "image"),
            (b"{\\rtf1 q1: 2}", "RTF"),
            (b"\0\0\0\x18ftypheic", "not text"),
        ];
        for (bytes, cause) in files {
            assert!(decode("a", bytes).unwrap_err().message.contains(cause), "{cause}");
        }
    }
}
