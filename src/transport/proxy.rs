//! The PROXY protocol, versions 1 and 2, by which a proxy names the real caller.

use std::io;
use std::net::IpAddr;
use std::time::Duration;

use ppp::{v1, v2};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::net::TcpStream;

use crate::config::Networks;

const PATIENCE: Duration = Duration::from_secs(5);
const V1_LONGEST: usize = 107;
const V2_FIXED: usize = 16;
const V2_LONGEST: usize = 4096;

/// The caller's address, or why the connection is refused. It is `None` if the proxy names no
/// caller. A port either always needs a header, from one of its `proxies`, or never takes one.
pub(crate) async fn caller_address(
    stream: &mut TcpStream,
    peer: IpAddr,
    proxies: &Networks,
) -> Result<Option<IpAddr>, &'static str> {
    if proxies.is_empty() {
        return Ok(Some(peer.to_canonical()));
    }
    if !proxies.contains(peer) {
        return Err("this port takes calls only from its proxy_protocol list");
    }
    match tokio::time::timeout(PATIENCE, read_header(stream)).await {
        Ok(Ok(source)) => Ok(source.map(|source| source.to_canonical())),
        _ => Err("the proxy sent no valid PROXY header"),
    }
}

/// Reads one header and not a byte more. `None` if the proxy speaks for itself, as in a
/// health check.
pub async fn read_header(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<Option<IpAddr>> {
    let invalid = || io::Error::new(io::ErrorKind::InvalidData, "no valid PROXY header");
    let mut header = vec![stream.read_u8().await?];
    if header == b"P" {
        while !header.ends_with(b"\n") && header.len() < V1_LONGEST {
            header.push(stream.read_u8().await?);
        }
        return match v1::Header::try_from(&header[..])
            .map_err(|_| invalid())?
            .addresses
        {
            v1::Addresses::Tcp4(ends) => Ok(Some(ends.source_address.into())),
            v1::Addresses::Tcp6(ends) => Ok(Some(ends.source_address.into())),
            v1::Addresses::Unknown => Ok(None),
        };
    }
    if header != b"\r" {
        return Err(invalid());
    }
    header.resize(V2_FIXED, 0);
    stream.read_exact(&mut header[1..]).await?;
    let rest = usize::from(u16::from_be_bytes([header[14], header[15]]));
    if !header.starts_with(v2::PROTOCOL_PREFIX) || rest > V2_LONGEST {
        return Err(invalid());
    }
    header.resize(V2_FIXED + rest, 0);
    stream.read_exact(&mut header[V2_FIXED..]).await?;
    let header = v2::Header::try_from(&header[..]).map_err(|_| invalid())?;
    Ok(match (header.command, header.addresses) {
        (v2::Command::Proxy, v2::Addresses::IPv4(ends)) => Some(ends.source_address.into()),
        (v2::Command::Proxy, v2::Addresses::IPv6(ends)) => Some(ends.source_address.into()),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const V2: &[u8] = b"\r\n\r\n\0\r\nQUIT\n";

    async fn source(header: &[u8]) -> io::Result<Option<String>> {
        let bytes = [header, b"keys"].concat();
        let mut rest = &bytes[..];
        let address = read_header(&mut rest).await?;
        assert_eq!(rest, b"keys");
        Ok(address.map(|address| address.to_string()))
    }

    #[tokio::test]
    async fn both_versions_name_the_caller_and_leave_the_keys() {
        let v2 = [
            V2,
            b"\x21\x11\x00\x0c\xc0\x00\x02\x07\x7f\x00\x00\x01\x00\x01\x00\x17",
        ]
        .concat();
        assert_eq!(source(&v2).await.unwrap().unwrap(), "192.0.2.7");
        assert_eq!(
            source(b"PROXY TCP6 2001:db8::1 ::1 1 23\r\n")
                .await
                .unwrap()
                .unwrap(),
            "2001:db8::1"
        );
    }

    #[tokio::test]
    async fn a_health_check_names_nobody() {
        assert_eq!(source(b"PROXY UNKNOWN\r\n").await.unwrap(), None);
        assert_eq!(
            source(&[V2, b"\x20\x00\x00\x00"].concat()).await.unwrap(),
            None
        );
    }

    #[tokio::test]
    async fn anything_else_is_refused() {
        for header in [
            &b"\xff\xfb\x01"[..],
            b"PROXY TCP4 x\r\n",
            &[b'P'; 200],
            &[V2, b"\x21\x11\xff\xff"].concat(),
        ] {
            assert!(source(header).await.is_err(), "{header:x?}");
        }
    }
}
