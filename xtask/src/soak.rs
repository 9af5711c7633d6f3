//! `cargo xtask soak`: a hundred bots come and go on a real arena-server, over loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::Result;
use crate::shell::{Run, cargo, command};
use crate::workspace::Workspace;

pub(crate) const SERVER: &str = "arena-server";
const BOTS: &str = "arena-bots";
const SAMPLES: u32 = 20;
/// How much more memory the last quarter of the run may hold than the second.
const GROWTH: f64 = 1.1;

/// It is ended if it is still running when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub(crate) fn run(workspace: &Workspace, seconds: &str) -> Result {
    let Ok(seconds @ 20..=86_400) = seconds.parse::<u64>() else {
        return Err(format!("a soak cannot last `{seconds}` seconds. Give 20 to 86400.").into());
    };
    if !cfg!(target_os = "linux") {
        println!("SKIPPED: the soak reads the server's memory from Linux's /proc.");
        return Ok(());
    }
    cargo(&workspace.root, &format!("build --release --package {SERVER} --package {BOTS}"))
        .run()?;
    let program = |name| command(workspace.target.join("release").join(name), &workspace.root);
    let mut server = program(SERVER);
    server.args(["--port", "0", "--metrics", "127.0.0.1:0"]).env_remove("AGONES_SDK_HTTP_PORT");
    let mut server = Running(server.stdout(Stdio::piped()).spawn()?);
    let mut lines =
        BufReader::new(server.0.stdout.take().ok_or("the server has no output")?).lines();
    let mut told = |start: &str| -> Result<String> {
        let line = lines.next().ok_or("the server did not start")??;
        Ok(line.trim_start_matches(start).trim_end_matches("/metrics").to_owned())
    };
    let (address, metrics) = (told("address: ")?, told("metrics: http://")?);
    let flags =
        ["--connect", &address, "--bots", "100", "--stay", "60", "--seconds", &seconds.to_string()];
    let mut bots = Running(program(BOTS).args(flags).spawn()?);

    println!(
        "seconds  players  joins  memory, MB  tick, ms: median   99%  worst  starved  kB/s out"
    );
    let (start, mut memory, mut starved, mut sent) = (Instant::now(), Vec::new(), 0.0, 0.0);
    // The last is taken just before the bots go.
    let period = Duration::from_secs(seconds - 2) / SAMPLES;
    for sample in 1..=SAMPLES {
        std::thread::sleep((period * sample).saturating_sub(start.elapsed()));
        let page = get(&metrics)?;
        let figure = |name: &str, labels: &str| {
            figure(&page, &format!("game_{name}{{room=\"main\"{labels}}}"))
        };
        let [median, high, worst] =
            ["0.5", "0.99", "1"].map(|it| figure("tick_seconds", &format!(",quantile=\"{it}\"")));
        let status = fs::read_to_string(format!("/proc/{}/status", server.0.id()))?;
        let megabytes = self::figure(&status, "VmRSS:")? / 1024.0;
        let before = std::mem::replace(&mut sent, figure("sent_bytes_total", "")?);
        starved = figure("starved_total", "")?;
        println!(
            "{:>7} {:>8} {:>6} {megabytes:>11.1} {:>17.2} {:>5.1} {:>6.1} {starved:>8} {:>9.0}",
            start.elapsed().as_secs(),
            figure("players", "")?,
            figure("joins_total", "")?,
            median? * 1000.0,
            high? * 1000.0,
            worst? * 1000.0,
            (sent - before) / period.as_secs_f64() / 1000.0
        );
        memory.push(megabytes);
    }
    if !bots.0.wait()?.success() {
        return Err("the bots failed".into());
    }
    judge(&memory, starved)
}

fn judge(memory: &[f64], starved: f64) -> Result {
    let peaks = Vec::from_iter(
        memory.chunks(memory.len() / 4).map(|it| it.iter().copied().fold(0.0, f64::max)),
    );
    if starved > 0.0 {
        Err(format!("the room was starved {starved} times").into())
    } else if peaks[3] > peaks[1] * GROWTH {
        Err(format!("the server's memory grew from {:.1} MB to {:.1}", peaks[1], peaks[3]).into())
    } else {
        println!("No tick was starved, and memory was level.");
        Ok(())
    }
}

fn get(address: &str) -> Result<String> {
    let (mut stream, mut page) = (TcpStream::connect(address)?, String::new());
    stream.write_all(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n")?;
    stream.read_to_string(&mut page)?;
    Ok(page)
}

/// The number after `name`, on the line that begins with it.
fn figure(text: &str, name: &str) -> Result<f64> {
    let found = text
        .lines()
        .find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok());
    Ok(found.ok_or(format!("the server gives no {name}"))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_leak_or_one_starved_tick_fails_and_warming_up_does_not() {
        let warming = Vec::from_iter((0..20).map(|it| f64::from(it.min(5)) * 4.0 + 10.0));
        let leaking = Vec::from_iter((0..20).map(|it| f64::from(it) * 0.5 + 30.0));
        assert!(judge(&warming, 0.0).is_ok());
        assert!(judge(&warming, 1.0).is_err() && judge(&leaking, 0.0).is_err());
    }
}
