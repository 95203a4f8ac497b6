//! The pages, the JSON and the files.

use std::fs;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use doorsrv_web::{Server, Trust, Xterm};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::{MARKUP, connect, get, plain_server};

const XTERM_FILES: [&str; 3] = ["xterm.css", "xterm.js", "addon-canvas.js"];

#[tokio::test]
async fn names_are_only_ever_text() {
    for path in ["/", "/scores"] {
        let (head, body) = get(&plain_server(), path).await;
        assert!(
            head.contains("content-security-policy: default-src 'none';"),
            "{head}"
        );
        assert!(!head.contains("unsafe"), "{head}");
        assert!(body.contains("&#60;i&#62;&#34;Al&#34; &#38; co"), "{body}");
        assert!(!body.contains("<i>") && !body.contains("\"Al\""), "{body}");
    }
}

#[tokio::test]
async fn the_score_page_shows_this_week_past_winners_and_who_is_on() {
    let (_, body) = get(&plain_server(), "/scores").await;
    for expected in [
        "4 January 2027",
        "$12,500",
        "2026-12-28",
        "\"node\">3<",
        "?door=wheel",
    ] {
        assert!(body.contains(expected), "{expected} is not in {body}");
    }
}

#[tokio::test]
async fn the_score_page_is_found_with_a_slash_too_under_any_prefix() {
    let (head, _) = get(&plain_server(), "/scores/").await;
    assert!(head.starts_with("HTTP/1.1 308"), "{head}");
    assert!(head.contains("location: ../scores\r\n"), "{head}");
}

#[tokio::test]
async fn the_json_keeps_its_shape() {
    let entry = json!({
        "rank": 1, "name": MARKUP, "tag": MARKUP, "board": MARKUP, "score": 12500, "shown": "$12,500"
    });
    let mut winner = entry.clone();
    winner["week"] = "2026-12-28".into();
    let expected = json!({
        "week": "2027-01-04",
        "doors": [{"door": "wheel", "title": "Wheel", "top": [entry], "winners": [winner]}],
        "online": [{"node": 3, "name": MARKUP, "tag": null, "doing": MARKUP}],
        "news": [{"at": "2027-01-06T12:00:00Z", "door": null, "text": MARKUP}],
    });
    let (_, body) = get(&plain_server(), "/scores.json").await;
    assert_eq!(serde_json::from_str::<Value>(&body).unwrap(), expected);
}

#[tokio::test]
async fn every_file_of_the_page_is_served() {
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
        let file = file.unwrap();
        let name = file.file_name().into_string().unwrap();
        if !name.ends_with(".d.ts") {
            let (_, body) = get(&plain_server(), &format!("/page/{name}")).await;
            assert_eq!(body, fs::read_to_string(file.path()).unwrap(), "{name}");
        }
    }
}

#[tokio::test]
async fn with_a_folder_the_page_makes_no_outside_request() {
    let folder = tempfile::tempdir().unwrap();
    let missing = Xterm::find(Some(folder.path())).unwrap_err().to_string();
    assert!(
        missing.contains("xterm.css") && missing.contains("assets.sh"),
        "{missing}"
    );

    for name in XTERM_FILES.into_iter().chain(["private.txt"]) {
        fs::write(folder.path().join(name), name).unwrap();
    }
    let server = Server::new(Trust::default(), Xterm::find(Some(folder.path())).unwrap());
    let (head, body) = get(&server, "/").await;
    assert!(!head.contains("//") && !body.contains("//"), "{head}{body}");
    assert_eq!(get(&server, "/xterm/xterm.js?5").await.1, "xterm.js");
    assert!(
        get(&server, "/xterm/private.txt")
            .await
            .0
            .starts_with("HTTP/1.1 404")
    );
}

#[tokio::test]
async fn the_cdn_is_asked_for_the_pinned_versions() {
    let manifest: Value = serde_json::from_str(include_str!("../../package.json")).unwrap();
    let (head, body) = get(&plain_server(), "/").await;
    for (package, version) in manifest["dependencies"].as_object().unwrap() {
        let pinned = format!("/{package}@{}/", version.as_str().unwrap());
        assert!(body.contains(&pinned) && head.contains(&pinned), "{pinned}");
    }
    assert_eq!(
        body.matches("https://").count(),
        body.matches("integrity=").count()
    );
}

#[tokio::test]
#[ignore = "needs npm"]
async fn the_integrity_hashes_are_those_of_the_installed_files() {
    let folder = tempfile::tempdir().unwrap();
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/assets.sh"));
    assert!(script.arg(folder.path()).status().unwrap().success());
    let (_, body) = get(&plain_server(), "/").await;
    for name in XTERM_FILES {
        let contents = fs::read(folder.path().join(name)).unwrap();
        let hash = BASE64_STANDARD.encode(ring::digest::digest(&ring::digest::SHA384, &contents));
        let expected = format!("/{name}\" integrity=\"sha384-{hash}\"");
        assert!(body.contains(&expected), "{expected}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_request_that_never_ends_is_dropped() {
    let (mut stream, served) = connect(&plain_server());
    stream.write_all(b"GET / HTTP/1.1\r\n").await.unwrap();
    assert!(served.await.unwrap().is_none());
}

#[tokio::test(start_paused = true)]
async fn a_visitor_who_never_reads_is_dropped() {
    let (mut stream, served) = connect(&plain_server());
    let request = "GET /page/terminal.css HTTP/1.1\r\nHost: bbs.test\r\n\r\n";
    stream
        .write_all(request.repeat(20).as_bytes())
        .await
        .unwrap();
    assert!(served.await.unwrap().is_none());
}

#[tokio::test]
async fn oversized_headers_are_refused() {
    let (mut stream, _served) = connect(&plain_server());
    let request = format!("GET / HTTP/1.1\r\nCookie: {}\r\n\r\n", "x".repeat(100_000));
    assert!(stream.write_all(request.as_bytes()).await.is_err());
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await.unwrap();
    assert!(answer.starts_with("HTTP/1.1 431"), "{answer}");
}
