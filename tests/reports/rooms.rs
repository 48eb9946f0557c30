//! The source keeps to its architecture: each room uses only those above it.

use std::path::Path;

use crate::{ROOT, files};

const ROOMS: [&str; 7] = ["kernel", "solver", "networks", "language", "report", "homework", "cli"];

/// Each file of a room, with each module at the crate's top that it names.
fn uses(room: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (name, bytes) in files(&Path::new(ROOT).join("src").join(room)) {
        let (name, text) = (Path::new(&name), String::from_utf8(bytes).unwrap());
        // A path that climbs out of the room would escape this test.
        let depth = name.components().count() - usize::from(name.ends_with("mod.rs"));
        assert!(!text.contains(&"super::".repeat(depth + 1)), "{room}/{} climbs out of its room", name.display());
        for path in text.split("crate::").skip(1) {
            let modules = match path.strip_prefix('{') {
                Some(list) => list.split('}').next().unwrap(),
                None => path.split(|sign: char| !sign.is_alphanumeric()).next().unwrap(),
            };
            found.extend(modules.split(',').map(|module| (name.display().to_string(), module.trim().to_string())));
        }
    }
    assert!(!found.is_empty(), "{room} has no source");
    found
}

#[test]
fn the_kernel_uses_nothing_but_itself_the_meter_and_threads() {
    for (file, module) in uses("kernel") {
        assert!(["kernel", "budget", "threads"].contains(&module.as_str()), "kernel/{file} uses {module}");
    }
}

#[test]
fn no_room_uses_one_below_it() {
    for (position, room) in ROOMS.iter().enumerate() {
        for (file, module) in uses(room) {
            assert!(
                !ROOMS[position + 1..].iter().any(|below| module.starts_with(below)),
                "{room}/{file} uses {module}"
            );
        }
    }
}
