//! `classweave report`, and its page in headless Chromium.

use serde_json::{Value, json};

use super::{profile_of, woven};
use crate::support::*;

/// Opens a page with `programs/page/drive.js` added to it, and returns what that script saw.
fn drive(sandbox: &Sandbox, page: &str) -> Value {
    let driver = sandbox.text(project_path("integration/programs/page/drive.js"));
    let driven = sandbox
        .write("driven.html", sandbox.text(page).replace("</body>", &format!("<script>{driver}</script></body>")));
    // Chromium refuses to start its sandbox as root.
    let is_root = cfg!(unix) && Process::new("id").arg("-u").succeeds().stdout == "0\n";
    let chromium = Process::new(std::env::var_os("CLASSWEAVE_CHROMIUM").unwrap_or("chromium".into()))
        .words("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking")
        .words("--disable-component-update --disable-sync --window-size=1200,800 --dump-dom")
        .arg(format!("--user-data-dir={}", sandbox.path("chromium").display()))
        .args(is_root.then_some("--no-sandbox"));
    let dom = chromium.arg(driven).succeeds().stdout;
    let seen = dom.split_once("<pre>").and_then(|(_, rest)| rest.split_once("</pre>")).expect(&dom).0;
    serde_json::from_str(&seen.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")).unwrap()
}

#[test]
fn the_page_shows_the_planted_method_widest_and_can_zoom_search_and_sort() {
    let sandbox = woven("app.**", "time = true");
    profile_of(&sandbox, Jdk::V17, "", "planted");
    // A name that would run as script or be read as markup, on a method that the search leaves out.
    let hostile = "</script><img src=x onerror=document.body.remove()><!--::f()";
    let planted = sandbox.text("profile.json").replace("app.Work::request()", hostile);
    sandbox.write("profile.json", planted);
    let table = sandbox.classweave("report profile.json --html page.html").succeeds().stdout;
    assert!(table.lines().nth(1).unwrap().ends_with("  app.Work::planted(int)"), "{table}");

    let expected = json!({
        "firstRow": "app.Work::planted(int)",
        "widestByRow": ["all", hostile, "app.Work::planted(int)", "app.Work::planted(int)", "app.Work::planted(int)"],
        "images": 0,
        "mostCalls": "app.Work::fibonacci(int)",
        "fewestCalls": hostile,
        "matchingBoxes": 3,
        "matchingRows": ["app.Work::planted(int)"],
        "shownName": "Work::planted(int)",
        "callers": [hostile],
        "fadedWhenZoomed": 3,
        "fadedAfterReset": 0,
    });
    assert_eq!(drive(&sandbox, "page.html"), expected);
}

#[test]
fn a_wrong_profile_or_output_is_refused_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("cut.json", "{\"version\": 1, \"methods\": [");
    sandbox
        .classweave("report cut.json --html page.html")
        .exits_with(1)
        .stderr_has("cut.json: not a classweave profile");
    sandbox.classweave("report absent.json").exits_with(1).stderr_has("absent.json");
    assert!(!sandbox.path("page.html").exists());

    sandbox.write("empty.json", "{\"version\": 1, \"methods\": []}");
    sandbox.classweave("report empty.json --folded ./empty.json").exits_with(2).stderr_has("would overwrite");
    sandbox.classweave("report empty.json").succeeds().stdout_has("No timed method was called");
}
