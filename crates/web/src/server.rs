//! One HTTP connection, from its first request until it ends or becomes a call.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use term::link::Meter;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tower_layer::Layer;

use crate::gate::Gate;
use crate::socket::Peer;
use crate::{Call, Site, Trust, Xterm, routes};

/// The wait for a request's headers, and so also the longest that a connection sits idle.
const HEADER_TIME: Duration = Duration::from_secs(10);
/// A busy connection is asked to end after this long, and cut after as long again.
const CONNECTION_TIME: Duration = Duration::from_secs(60);
/// Leaves room for the cookies of a sysop's own site on the same host.
const MAX_HEADERS: usize = 32 * 1024;

/// The routes and settings that all connections share.
#[derive(Clone, Debug)]
pub struct Server {
    router: Router,
    gate: Arc<Gate>,
}

impl Server {
    pub fn new(trust: Trust, xterm: Xterm) -> Self {
        let gate = Arc::new(Gate::new(trust));
        let router = routes::router(gate.clone(), xterm);
        Self { router, gate }
    }

    /// Answers the requests that come from `peer`, and yields the call if one of them opens
    /// a WebSocket.
    pub async fn serve<S>(&self, stream: S, peer: IpAddr, site: Arc<dyn Site>) -> Option<Call>
    where
        S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
    {
        let _place = self.gate.enter(peer)?;
        let (calls, mut call) = mpsc::channel(1);
        let meter = Meter::default();
        let stream = meter.measure(stream);
        let service = Extension(Peer {
            address: peer,
            site,
            calls,
            meter,
        })
        .layer(self.router.clone());
        converse(stream, TowerToHyperService::new(service)).await;
        // Only an upgrade that is under way still holds a sender.
        call.recv().await
    }
}

type Service = TowerToHyperService<axum::middleware::AddExtension<Router, Peer>>;

async fn converse<S>(stream: S, service: Service)
where
    S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(MAX_HEADERS)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    let mut outcome = timeout(CONNECTION_TIME, &mut connection).await;
    if outcome.is_err() {
        connection.as_mut().graceful_shutdown();
        outcome = timeout(CONNECTION_TIME, connection).await;
    }
    tracing::debug!(?outcome, "HTTP connection ended");
}
