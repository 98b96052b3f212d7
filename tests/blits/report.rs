//! The report, in headless Chromium.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::scene::Scene;
use crate::support::{Scratch, headless, spellbound};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --window-size=2400,1400 --virtual-time-budget=20000";

/// What `report.js` saw of a page.
fn seen_in(scratch: &Scratch, page: &Path) -> Value {
    let html = std::fs::read_to_string(page).unwrap();
    let page = scratch.write("driven.html", format!("{html}<script>{}</script>", include_str!("report.js")));
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let run = |browser| {
        let mut command = Command::new(browser);
        command.args(FLAGS.split(' ')).args(is_root.then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", scratch.path("profile").display()));
        command.arg("--dump-dom").arg(format!("file://{}", page.display())).output().ok()
    };
    let output = ["chromium", "chromium-browser"].into_iter().find_map(run).expect("Chromium is installed");
    let dom = String::from_utf8_lossy(&output.stdout);
    let seen = dom.split_once("<body>SEEN").unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr))).1;
    let mut pieces = seen.split("SEEN").next().unwrap().split('%');
    let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
    for piece in pieces {
        bytes.extend([u8::from_str_radix(&piece[..2], 16).unwrap()].iter().chain(&piece.as_bytes()[2..]));
    }
    serde_json::from_slice(&bytes).unwrap()
}

#[test]
#[ignore = "it needs Chromium, which scripts/test installs"]
fn the_report_replays_the_frame_names_blits_and_keeps_names_as_text() {
    const NAME: &str = "<b>\"a&lt;{{data}}";
    let scratch = Scratch::new();
    let faulty = Scene { has_fault: true, ..Scene::default() }.write(&scratch, NAME);
    let (capture, page) = (scratch.write("</script><img src=x onerror=1><!--.png", ""), scratch.path("report.html"));
    headless(Scene::default().write(&scratch, "sound"), 20).option("--screenshot", &capture).run().succeeds();
    let compare = spellbound().in_folder(scratch.root()).arg("compare").arg(&faulty).arg(&capture);
    compare.args(["--frames", "19..19", "--offset", "0,0"]).option("--report", &page).run().exits(1, &[]);
    let html = std::fs::read_to_string(&page).unwrap();
    assert!(!html.contains("onerror=1><") && !html.contains("http:") && !html.contains("https:"));

    let seen = seen_in(&scratch, &page);
    let has = |key: &str, phrase: &str| assert!(seen[key].as_str().unwrap().contains(phrase), "{key}: {seen:#}");
    has("title", NAME);
    has("notes", "</script><img src=x onerror=1>");
    has("suspect", &format!("blit 2 (copy, D = A | C) at {NAME}+0x"));
    has("hover", "drawn by blit 2");
    has("clicked", "blit 1: copy, D = 1");
    has("slots", &format!("refresh {}", 4 * 313));
    has("slots", &format!("bitplanes {}", 2 * 20 * 32));
    assert_eq!(
        json!([seen["injected"], seen["pictures"], seen["overdraw"]]),
        json!([0, [752, 752, 752], ["1", "2", "3"]])
    );
    let (black, red) = ([0, 0, 0], [255, 0, 0]);
    assert_eq!(seen["stages"], json!([[black, black], [red, black], [red, red]]));
}

#[test]
fn blits_and_two_pictures_have_reports_too() {
    let scratch = Scratch::new();
    let (program, page, shot) =
        (Scene::default().write(&scratch, "scene"), scratch.path("a.html"), scratch.path("a.png"));
    let data = || {
        let html = std::fs::read_to_string(&page).unwrap();
        let data = html.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
        serde_json::from_str::<Value>(data).unwrap()
    };
    let blits = || spellbound().arg("blits").arg(&program).args(["--frames", "19..19"]).option("--report", &page);
    blits().option("--screenshot", &shot).run().succeeds();
    assert_eq!(super::list(&data()["study"]["stages"]).len(), 5);
    blits().option("--screenshot", &page).run().exits(2, &["--report and --screenshot both name it"]);
    spellbound().arg("compare").arg(&shot).arg(&shot).option("--report", &page).run().succeeds();
    assert_eq!(super::list(&data()["pictures"]).len(), 3);
}
