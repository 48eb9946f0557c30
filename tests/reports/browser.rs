//! The HTML in headless Chromium. This needs the browser, so it runs with `--ignored`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::{REPORTS, write};

/// A phone's width. The policy blocks whatever the page would fetch, and the script counts it.
const PROBE: &str = r#"<head><meta http-equiv="Content-Security-Policy" content="default-src data: 'unsafe-inline'">
<style>html { width: 360px }</style>
<script>
const requests = [];
addEventListener("securitypolicyviolation", event => requests.push(event.blockedURI));
addEventListener("load", async () => {
  await document.fonts.ready;
  await new Promise(resolve => setTimeout(resolve, 200));
  const formulas = [...document.querySelectorAll("math")];
  document.body.textContent = "FOUND" + JSON.stringify({
    requests,
    formulas: formulas.length > 0,
    unrendered: formulas.filter(math => math.getBoundingClientRect().width === 0).length + document.querySelectorAll("merror, .unset").length,
    source: /\\[a-z]{2}|\$/.test([...document.querySelectorAll("p, td")].map(part => part.innerHTML.replace(/<code>.*?<\/code>/g, "")).join()),
    font: [...document.fonts].map(font => font.status),
    sideways: document.body.scrollWidth > document.body.clientWidth,
  }) + "FOUND";
});
</script>"#;

fn opened(page: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    fs::write(&path, page.replacen("<head>", PROBE, 1)).unwrap();
    let flags = "--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --virtual-time-budget=10000 --dump-dom";
    let mut chromium = Command::new("chromium");
    chromium.args(flags.split(' ')).arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let output = chromium.arg(format!("file://{}", path.display())).output().unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    serde_json::from_str(dom.rsplit("FOUND").nth(1).unwrap_or_default())
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
#[ignore = "needs Chromium"]
fn every_page_renders_on_a_phone_without_a_request() {
    let folder = tempfile::tempdir().unwrap();
    let sound = json!({ "requests": [], "formulas": true, "unrendered": 0, "source": false, "font": ["loaded"], "sideways": false });
    let path = folder.path().join("report.html");
    for (name, status, arguments) in REPORTS {
        write(arguments, status, &path);
        assert_eq!(opened(&fs::read_to_string(&path).unwrap()), sound, "{name}");
    }
    let fetching = opened(&fs::read_to_string(&path).unwrap().replace("<main>", "<main><img src=\"beside.png\">"));
    assert_ne!(fetching["requests"], sound["requests"], "the probe sees no request");
}
