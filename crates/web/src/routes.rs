//! What is at each address. Pages refer to each other by relative links, so a proxy can put
//! them under any path.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Json, Router, middleware};
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::gate::Gate;
use crate::pages::{ScoresPage, TerminalPage, policy};
use crate::socket::{self, Peer};
use crate::{Scores, Site, Xterm};

pub(crate) const CSS: &str = "text/css; charset=utf-8";
pub(crate) const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

/// The name, the content type and the contents of a file in `page/`.
macro_rules! page_file {
    ($name:literal, $content_type:expr) => {
        (
            $name,
            $content_type,
            include_str!(concat!("../page/", $name)),
        )
    };
}

const PAGE_FILES: &[(&str, &str, &str)] = &[
    page_file!("icon.svg", "image/svg+xml"),
    page_file!("base.css", CSS),
    page_file!("scores.css", CSS),
    page_file!("terminal.css", CSS),
    page_file!("buttons.js", JAVASCRIPT),
    page_file!("dom.js", JAVASCRIPT),
    page_file!("keyboard.js", JAVASCRIPT),
    page_file!("keys.js", JAVASCRIPT),
    page_file!("main.js", JAVASCRIPT),
    page_file!("modem.js", JAVASCRIPT),
    page_file!("reader.js", JAVASCRIPT),
    page_file!("screen.js", JAVASCRIPT),
    page_file!("scrolling.js", JAVASCRIPT),
    page_file!("shape.js", JAVASCRIPT),
    page_file!("view.js", JAVASCRIPT),
];

struct App {
    xterm: Xterm,
    /// The last scores that were read, and when the reading began.
    latest: Mutex<Option<(Instant, Arc<Scores>)>>,
}

impl App {
    /// Reads one at a time, and a reading serves all who asked before it began. So the scores
    /// are never stale, and no crowd of visitors can take the database from the callers.
    async fn scores(&self, site: &dyn Site) -> Result<Arc<Scores>, StatusCode> {
        let asked = Instant::now();
        let mut latest = self.latest.lock().await;
        if let Some((_, scores)) = latest.as_ref().filter(|(began, _)| *began > asked) {
            return Ok(scores.clone());
        }
        let began = Instant::now();
        let scores = Arc::new(site.scores().await.map_err(|error| {
            tracing::error!("cannot read the scores for the web: {error}");
            StatusCode::SERVICE_UNAVAILABLE
        })?);
        *latest = Some((began, scores.clone()));
        Ok(scores)
    }
}

pub(crate) fn router(gate: Arc<Gate>, xterm: Xterm) -> Router {
    let latest = Mutex::default();
    Router::new()
        .route("/", get(terminal))
        .route("/scores", get(scores))
        .route("/scores/", get(async || Redirect::permanent("../scores")))
        .route("/scores.json", get(scores_json))
        .route("/page/{name}", get(page_file))
        .route("/xterm/{name}", get(xterm_file))
        .fallback(async || (StatusCode::NOT_FOUND, "There is no such page.\n"))
        .layer(middleware::map_response(add_common_headers))
        .layer(middleware::from_fn_with_state(gate, socket::upgrade))
        .with_state(Arc::new(App { xterm, latest }))
}

async fn add_common_headers(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

fn html(page: &impl Template, policy: String) -> Result<Response, StatusCode> {
    let body = page
        .render()
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], Html(body)).into_response())
}

async fn terminal(
    State(app): State<Arc<App>>,
    peer: Extension<Peer>,
) -> Result<Response, StatusCode> {
    let page = TerminalPage {
        name: peer.site.name(),
        xterm: app.xterm.references(),
        nonce: format!("{:032x}", rand::random::<u128>()),
    };
    html(&page, policy::terminal(&page))
}

async fn scores(
    State(app): State<Arc<App>>,
    peer: Extension<Peer>,
) -> Result<Response, StatusCode> {
    let page = ScoresPage {
        name: peer.site.name(),
        scores: app.scores(&*peer.site).await?,
    };
    html(&page, policy::SCORES.to_owned())
}

async fn scores_json(
    State(app): State<Arc<App>>,
    peer: Extension<Peer>,
) -> Result<Response, StatusCode> {
    let scores = app.scores(&*peer.site).await?;
    // It is public, and a sysop's own site may want to show it.
    Ok(([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], Json(&*scores)).into_response())
}

async fn page_file(Path(name): Path<String>) -> Result<Response, StatusCode> {
    let file = PAGE_FILES.iter().find(|file| file.0 == name);
    let &(_, content_type, contents) = file.ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, content_type)], contents).into_response())
}

async fn xterm_file(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
) -> Result<Response, StatusCode> {
    let (content_type, contents) = app.xterm.file(&name).ok_or(StatusCode::NOT_FOUND)?;
    let headers = [
        (header::CONTENT_TYPE, content_type),
        // The page asks for these by version.
        (header::CACHE_CONTROL, "max-age=604800"),
    ];
    Ok((headers, contents).into_response())
}
