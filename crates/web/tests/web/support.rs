//! A board with a few scores, and ways to visit it.

use std::net::IpAddr;
use std::sync::Arc;

use async_trait::async_trait;
use chrono::NaiveDate;
use doorsrv_web::{
    Call, DoorScores, Entry, News, Online, Scores, Server, Site, Trust, Unavailable, Winner, Xterm,
};
use kit::Week;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::task::JoinHandle;

pub const PEER: IpAddr = IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);
pub const MARKUP: &str = "<i>\"Al\" & co";

/// Everything that a person can name is named [`MARKUP`].
struct Board;

#[async_trait]
impl Site for Board {
    fn name(&self) -> String {
        MARKUP.into()
    }

    async fn scores(&self) -> Result<Scores, Unavailable> {
        let week = Week::of(NaiveDate::from_ymd_opt(2027, 1, 6).unwrap());
        let entry = Entry {
            replay: None,
            rank: 1,
            name: MARKUP.into(),
            tag: Some(MARKUP.into()),
            leaderboard: Some(MARKUP.into()),
            score: 12_500,
            shown: "$12,500".into(),
        };
        let door = DoorScores {
            mode: None,
            modes: Vec::new(),
            door: "wheel".into(),
            title: "Wheel".into(),
            leaderboard_heading: Some("Level"),
            top: vec![entry.clone()],
            winners: vec![Winner {
                week: week.previous(),
                entry,
            }],
        };
        let caller = Online {
            node: 3,
            name: MARKUP.into(),
            tag: None,
            doing: MARKUP.into(),
        };
        Ok(Scores {
            news: vec![News {
                at: "2027-01-06T12:00:00Z".parse()?,
                door: None,
                text: MARKUP.into(),
            }],
            week,
            doors: vec![door],
            online: vec![caller],
        })
    }
}

pub fn plain_server() -> Server {
    Server::new(Trust::default(), Xterm::CDN)
}

pub fn connect(server: &Server) -> (DuplexStream, JoinHandle<Option<Call>>) {
    let (near, far) = tokio::io::duplex(4096);
    let server = server.clone();
    (
        near,
        tokio::spawn(async move { server.serve(far, PEER, Arc::new(Board)).await }),
    )
}

/// The head and the body of the answer.
pub async fn get(server: &Server, path: &str) -> (String, String) {
    let (mut stream, served) = connect(server);
    let request = format!("GET {path} HTTP/1.1\r\nHost: bbs.test\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await.unwrap();
    assert!(served.await.unwrap().is_none());
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    (head.into(), body.into())
}
