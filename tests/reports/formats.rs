//! Files of each format, and the JSON that they gave, kept as they were when the format was fixed.
//!
//! Nothing under `tests/formats` is ever regenerated. A later version may add fields, narrow an
//! enclosure, find another witness or reword a sentence; all else has to stay.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{rational, run_in};
use crate::{ROOT, files};

const MAY_CHANGE: [&str; 9] =
    ["witness", "left", "right", "advice", "feedback", "warnings", "reason", "when", "holds_when"];

fn assert_kept(old: &Value, new: &Value, place: &str, may_change: bool) {
    assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "{place}: {old} became {new}");
    match old {
        _ if may_change => {}
        Value::Object(fields) if fields.contains_key("lower") && old["lower"] != old["upper"] => {
            let end = |value: &Value, name: &str| rational(value[name].as_str().unwrap());
            assert!(end(old, "lower") <= end(new, "upper") && end(new, "lower") <= end(old, "upper"), "{place}: {new}");
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, old)| {
                assert_kept(old, &new[key], &format!("{place}.{key}"), MAY_CHANGE.contains(&key.as_str()))
            });
        }
        Value::Array(items) => {
            assert_eq!(items.len(), new.as_array().unwrap().len(), "{place}");
            items
                .iter()
                .enumerate()
                .for_each(|(index, old)| assert_kept(old, &new[index], &format!("{place}.{index}"), false));
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

/// A copy of the stored files, and the runs among them with their names.
fn stored() -> (TempDir, Vec<(String, Value)>) {
    let (stored, folder) = (files(&Path::new(ROOT).join("tests/formats/1")), tempfile::tempdir().unwrap());
    for (name, bytes) in &stored {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }
    let runs = stored.iter().filter(|(name, _)| name.starts_with("runs"));
    let runs =
        runs.map(|(name, bytes)| (name.display().to_string(), serde_json::from_slice(bytes).unwrap())).collect_vec();
    assert!(runs.len() >= 9);
    (folder, runs)
}

fn arguments(kept: &Value) -> Vec<&str> {
    kept["arguments"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect()
}

/// The wording templates that the changelog says to delete, or to write anew.
const OUTDATED: [&str; 8] = [
    "check.md",
    "eval.md",
    "handout/claim.md",
    "handout/value.md",
    "parts/ground.md",
    "parts/hypothesis.md",
    "parts/network.md",
    "parts/quantity.md",
];

#[test]
fn an_outdated_template_is_named_in_the_changelog_and_in_its_error() {
    let (folder, _) = stored();
    let changelog = fs::read_to_string(Path::new(ROOT).join("CHANGELOG.md")).unwrap();
    for name in OUTDATED {
        assert!(changelog.contains(&format!("`{name}`")), "{name}");
        let own = folder.path().join("own").join(name);
        fs::create_dir_all(own.parent().unwrap()).unwrap();
        fs::copy(folder.path().join("every-template").join(name), &own).unwrap();
        let run = run_in(folder.path(), &["prove", "x", "--eps", "1/2", "--templates", "own", "-o", "new.md"]);
        assert!(run.status == 0 || run.status == 2 && run.stderr.contains(name), "{name}: {}", run.stderr);
        fs::remove_file(own).unwrap();
    }
}

#[test]
fn a_stored_copy_of_every_other_template_still_words_each_command() {
    let (folder, runs) = stored();
    OUTDATED.iter().for_each(|name| fs::remove_file(folder.path().join("every-template").join(name)).unwrap());
    for (name, kept) in runs {
        let mut arguments = arguments(&kept);
        arguments.retain(|word| !["--json", "--templates", "templates"].contains(word));
        arguments.extend(["--templates", "every-template"]);
        if !["try", "grade"].contains(&arguments[0]) {
            arguments.extend(["-o", "new.md", "-o", "new.tex", "-o", "new.html"]);
        }
        let run = run_in(folder.path(), &arguments);
        assert_eq!(run.status, kept["status"], "{name}: {}", run.stderr);
        assert!(!run.stdout.is_empty(), "{name}");
    }
}

#[test]
fn stored_files_open_and_their_json_keeps_its_fields() {
    let (folder, runs) = stored();
    for (name, kept) in runs {
        let run = run_in(folder.path(), &arguments(&kept));
        assert_eq!(run.status, kept["status"], "{name}: {}", run.stderr);
        assert_kept(&kept["output"], &serde_json::from_str(&run.stdout).unwrap(), &name, false);
    }
    let page = fs::read_to_string(folder.path().join("handout.html")).unwrap();
    assert!(
        page.contains("<h1>Pulses</h1>") && page.contains("Line 22 is proved"),
        "the stored templates are not used"
    );
}
