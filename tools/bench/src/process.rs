//! A server in a process of its own, and what the kernel says that it uses.

use std::fs;
use std::net::SocketAddr;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use nix::sys::signal::{Signal, kill};
use nix::time::{ClockId, clock_getcpuclockid};
use nix::unistd::Pid;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::caller::{Port, Transport};

const START_TIME: Duration = Duration::from_secs(60);
/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);

/// Dropping this ends the process.
pub struct Server {
    child: Child,
    /// The first port, which is for telnet.
    pub address: SocketAddr,
    /// What the server said of each port, in lower case, and the address.
    ports: Vec<(String, SocketAddr)>,
}

impl Server {
    /// Runs `command`, and waits for it to print "listening on ADDRESS".
    pub async fn start(command: &mut Command) -> Result<Self> {
        Self::start_with_ports(command, 1).await
    }

    /// The same for a server that prints `count` such lines.
    pub async fn start_with_ports(command: &mut Command, count: usize) -> Result<Self> {
        let mut ports = Vec::new();
        let command = command.stdout(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().context("cannot start the server")?;
        let mut lines = BufReader::new(child.stdout.as_mut().context("no output")?).lines();
        while let Some(line) = timeout(START_TIME, lines.next_line()).await?? {
            if let Some((label, address)) = line.split_once("listening on ") {
                ports.push((label.trim().to_lowercase(), address.parse()?));
            }
            if ports.len() == count {
                let address = ports[0].1;
                return Ok(Self {
                    child,
                    address,
                    ports,
                });
            }
        }
        bail!("the server ended before it listened");
    }

    pub fn port(&self, transport: Transport) -> Result<Port> {
        let name = transport.to_string().to_lowercase();
        let found = self
            .ports
            .iter()
            .find(|(label, _)| label.starts_with(&name));
        let &(_, address) = found.with_context(|| format!("the server has no {transport} port"))?;
        Ok(Port { transport, address })
    }

    fn read(&self, file: &str) -> Result<String> {
        let id = self.child.id().context("the server has ended")?;
        let path = format!("/proc/{id}/{file}");
        fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))
    }

    /// User and system time so far, over all threads.
    pub fn cpu(&self) -> Result<Duration> {
        cpu_time(&self.read("stat")?).context("the kernel gives no CPU time")
    }

    /// The proportional set size, in KiB.
    pub fn memory(&self) -> Result<u64> {
        pss(&self.read("smaps_rollup")?).context("the kernel gives no PSS")
    }

    /// The server and its children: each door's process and its watchdog.
    fn family(&self) -> Result<Vec<u32>> {
        let id = self.child.id().context("the server has ended")?;
        let names = fs::read_dir("/proc")?.flatten();
        let all = names.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let is_child = |other: &u32| {
            let stat = fs::read_to_string(format!("/proc/{other}/stat"));
            stat.is_ok_and(|stat| parent(&stat) == Some(id))
        };
        Ok(std::iter::once(id).chain(all.filter(is_child)).collect())
    }

    /// Their CPU time, from clocks that are far finer than the ticks in `/proc`.
    pub fn cpu_with_doors(&self) -> Result<Duration> {
        let of = |id: u32| {
            let clock = clock_getcpuclockid(Pid::from_raw(id.cast_signed()))?;
            Ok(Duration::from(clock.now()?))
        };
        self.family()?.into_iter().map(of).sum()
    }

    /// In KiB. Pages that they share are counted once.
    pub fn memory_with_doors(&self) -> Result<u64> {
        let of = |id| {
            let rollup = fs::read_to_string(format!("/proc/{id}/smaps_rollup"))?;
            pss(&rollup).context("the kernel gives no PSS")
        };
        self.family()?.into_iter().map(of).sum()
    }

    /// Left to its watchdog, a door would go on saving during the next measure.
    pub fn end_with_doors(self) -> Result<()> {
        for id in self.family()? {
            kill(Pid::from_raw(id.cast_signed()), Signal::SIGKILL).ok();
        }
        Ok(())
    }
}

/// The CPU time of the benchmark itself, which is that of the callers.
pub fn own_cpu() -> Result<Duration> {
    Ok(ClockId::CLOCK_PROCESS_CPUTIME_ID.now()?.into())
}

fn parent(stat: &str) -> Option<u32> {
    stat.rsplit_once(')')?
        .1
        .split_whitespace()
        .nth(1)?
        .parse()
        .ok()
}

fn cpu_time(stat: &str) -> Option<Duration> {
    // The fields are counted from the end of the name, which may hold anything.
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(11);
    let mut ticks = || fields.next()?.parse::<u32>().ok();
    Some(TICK * (ticks()? + ticks()?))
}

fn pss(rollup: &str) -> Option<u64> {
    let figure = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    figure.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cpu_time_is_user_plus_system_without_the_childrens() {
        let stat = "7 (a) b) S 1 7 7 0 -1 4194304 90 0 0 0 120 35 9 9 20 0 4";
        assert_eq!(cpu_time(stat), Some(Duration::from_millis(1550)));
        assert_eq!(parent(stat), Some(1));
    }

    #[test]
    fn pss_is_told_from_the_figures_named_like_it() {
        let rollup = "Rss:  900 kB\nSwapPss:  1 kB\nPss_Anon:  2 kB\nPss:   345 kB\n";
        assert_eq!(pss(rollup), Some(345));
    }
}
