//! Reading files as people save them, and writing them whole or not at all.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, WINDOWS_1252};

use crate::diagnostic::{Code, Diagnostic, Source};

const LARGEST_INPUT: u64 = 256 << 20;

fn fault(verb: &str, path: &Path, error: &std::io::Error) -> Diagnostic {
    let cause = error.to_string();
    let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
    Diagnostic::new(Code::File, format!("cannot {verb} {}: {cause}", path.display()))
        .hint("check the name, the folder and its permissions")
}

/// Text with `\n` for every line ending. A byte order mark names the encoding; without one it is
/// UTF-8 if it can be, and else what Windows writes.
fn decode(bytes: &[u8]) -> String {
    let encoding = Encoding::for_bom(bytes)
        .map_or_else(|| if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { WINDOWS_1252 }, |found| found.0);
    line_endings(&encoding.decode(bytes).0)
}

pub fn line_endings(text: &str) -> String {
    text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
}

pub fn read(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).map(|file| std::io::Read::take(file, LARGEST_INPUT + 1));
    file.and_then(|mut file| std::io::Read::read_to_end(&mut file, &mut bytes))
        .map_err(|error| fault("read", path, &error))?;
    if bytes.len() as u64 > LARGEST_INPUT {
        return Err(Diagnostic::new(
            Code::Limit,
            format!("{} is larger than {} MB", path.display(), LARGEST_INPUT >> 20),
        )
        .hint("split it"));
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(Diagnostic::new(
            Code::File,
            format!("{} is not text, or is UTF-16 without a byte order mark", path.display()),
        )
        .hint("save it as UTF-8"));
    }
    Ok(Source::new(path.display().to_string(), text))
}

/// The file that a path leads to, whether or not it exists yet.
pub fn destination(path: &Path) -> Result<PathBuf, Diagnostic> {
    if path.is_dir() {
        return Err(fault("write", path, &std::io::ErrorKind::IsADirectory.into()));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    path.canonicalize()
        .or_else(|_| folder.canonicalize().map(|folder| folder.join(path.file_name().unwrap_or_default())))
        .map_err(|error| fault("write", path, &error))
}

/// Every file is written in full beside its place before the first one takes it.
pub fn write_all(files: &[(&Path, String)]) -> Result<(), Diagnostic> {
    let stage = |(path, text): &(&Path, String)| {
        let place = destination(path)?;
        let write = || {
            let mut staged = tempfile::Builder::new()
                .prefix(".pulsecheck")
                .make_in(place.parent().unwrap_or(&place), |path| std::fs::File::create_new(path))?;
            staged.write_all(text.as_bytes())?;
            place.metadata().map_or(Ok(()), |old| staged.as_file().set_permissions(old.permissions()))?;
            Ok(staged)
        };
        write().map(|staged| (staged, place.clone())).map_err(|error| fault("write", path, &error))
    };
    let staged: Vec<_> = files.iter().map(stage).collect::<Result<_, _>>()?;
    staged.into_iter().try_for_each(|(file, place)| {
        file.persist(&place).map(drop).map_err(|error| fault("write", &place, &error.error))
    })
}
