//! Loads an arena-server. Each bot is a whole client, with a connection of its own.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use engine_app::{Args, Error};
use engine_core::{GameLoop, Rng};
use engine_net::{Client, Conditions, Dialer, Match, Session, Status, Tokens};

const USAGE: &str = "\
arena-bots --connect ADDRESS [--bots N] [--seconds S] [--stay S] [--token-key F [--audience A]]
arena-bots [--bots N] [--ticks N]

The first keeps N bots (10) on a server for S seconds (60). With --stay each leaves after about so
many seconds, and another comes. It fails if any is refused or cut off.
The second plays them in this process, at full speed, and prints the server's hash.";

/// So that they do not all knock at once.
const SPACING: Duration = Duration::from_millis(30);
/// A round of all bots that takes longer holds up their packets.
const SLOW: Duration = Duration::from_millis(20);

fn main() -> Result<(), Error> {
    let mut args = Args::from_env();
    if args.flag("--help") {
        println!("{USAGE}");
        return Ok(());
    }
    let count = args.value("--bots")?.unwrap_or(10);
    let Some(address) = args.value::<String>("--connect")? else {
        let ticks = args.value("--ticks")?.unwrap_or(900);
        return refuse_rest(args).and_then(|()| in_process(count, ticks));
    };
    let seconds = Duration::from_secs(args.value::<u32>("--seconds")?.unwrap_or(60).into());
    let stay = args.value::<u32>("--stay")?.map(|it| Duration::from_secs(it.into()));
    let key = args.value::<PathBuf>("--token-key")?.map(|path| {
        fs::read(&path).map_err(|error| Error::new(format_args!("cannot read {path:?}: {error}")))
    });
    let tokens = key.transpose()?.map(|key| Tokens::new(&key)).transpose().map_err(Error::new)?;
    let audience = args.value::<String>("--audience")?;
    let tokens = tokens.map(|tokens| audience.into_iter().fold(tokens, Tokens::audience));
    let path = address.trim().split(['/', '#']).nth(3).filter(|it| !it.is_empty());
    let room = path.filter(|_| address.matches('/').count() > 2).unwrap_or("main");
    refuse_rest(args)?;
    load(count, seconds, stay, &|name| {
        let token = tokens.as_ref().map(|it| it.issue(name, room, Duration::from_secs(60)));
        Ok(Client::new(Dialer::new(&address)?)
            .name(name)
            .token(token.transpose()?.unwrap_or_default()))
    })
}

fn refuse_rest(args: Args) -> Result<(), Error> {
    let stray = args.into_iter().next();
    stray.map_or(Ok(()), |it| Err(Error::new(format_args!("{it:?} is no flag here. See --help."))))
}

fn in_process(count: usize, ticks: u64) -> Result<(), Error> {
    let mut bots = Match::new(arena_rules::game(), Conditions::round_trip_ms(100).loss(0.02), 0)?;
    for number in 1..=count {
        bots.join(arena_rules::game(), &format!("Bot {number}"))?.enable_bot();
    }
    bots.run(ticks);
    let simulation = bots.server.simulation();
    println!("tick={} hash={:016x}", simulation.time().tick(), simulation.state_hash());
    Ok(())
}

type Make<'a> = &'a dyn Fn(&str) -> Result<Client, engine_net::NetError>;

fn load(count: usize, length: Duration, stay: Option<Duration>, make: Make) -> Result<(), Error> {
    let (start, mut last, mut joined) = (Instant::now(), Instant::now(), Instant::now());
    // Each with the time at which it leaves.
    let mut bots: Vec<(GameLoop, Duration)> = Vec::new();
    let (mut rng, mut sessions, mut partings) = (Rng::new(0), Vec::new(), Vec::new());
    // One core is left, since the server may be on this machine.
    let threads = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
    let mut slow = Duration::ZERO;
    while start.elapsed() < length || !bots.is_empty() {
        let now = Instant::now();
        if bots.len() < count
            && now - joined > SPACING
            && now - start + Duration::from_secs(1) < length
        {
            let client =
                make(&format!("Bot {}", sessions.len() + bots.len() + 1)).map_err(Error::new)?;
            let mut bot = GameLoop::new(arena_rules::game().headless(true).connect(client))?;
            bot.enable_bot();
            bot.start();
            let end = stay.map_or(length, |stay| now - start + stay.mul_f32(0.5 + rng.unit()));
            bots.push((bot, end.min(length)));
            joined = now;
        }
        let elapsed = now - mem::replace(&mut last, now);
        advance(&mut bots, elapsed, threads);
        slow += if now.elapsed() > SLOW { elapsed } else { Duration::ZERO };
        let session = |bot: &GameLoop| bot.simulation().world().resource::<Session>().clone();
        let is_over = |(bot, end): &mut (GameLoop, Duration)| {
            now - start > *end || matches!(session(bot).status, Status::Ended(_))
        };
        for (bot, _) in bots.extract_if(.., is_over) {
            if let Status::Ended(reason) = session(&bot).status {
                return Err(Error::new(format_args!("a bot has stopped. {reason}")));
            }
            sessions.push(session(&bot));
            // A connection takes a moment to close.
            partings.push(thread::spawn(move || drop(bot)));
        }
        partings.retain(|it| !it.is_finished());
        thread::sleep(Duration::from_millis(8).saturating_sub(now.elapsed()));
    }
    partings.into_iter().for_each(|it| _ = it.join());
    if slow > length / 10 {
        println!(
            "This machine could not keep up with {count} bots for {:.0} s. That adds to their round \
             trips and corrections.",
            slow.as_secs_f32()
        );
    }
    report(&sessions)
}

fn advance(bots: &mut [(GameLoop, Duration)], elapsed: Duration, threads: usize) {
    let run = |part: &mut [(GameLoop, _)]| part.iter_mut().for_each(|it| _ = it.0.advance(elapsed));
    let mut parts = bots.chunks_mut(bots.len().div_ceil(threads).max(16));
    thread::scope(|scope| {
        let own = parts.next();
        parts.for_each(|part| _ = scope.spawn(move || run(part)));
        own.into_iter().for_each(run);
    });
}

fn report(sessions: &[Session]) -> Result<(), Error> {
    if sessions.is_empty() {
        return Err(Error::new(
            "no bot was started. Give 1 or more --bots, and 2 or more --seconds.",
        ));
    }
    let mean =
        |read: fn(&Session) -> f64| sessions.iter().map(read).sum::<f64>() / sessions.len() as f64;
    println!(
        "{} bots came and went. On average each ended at a round trip of {:.1} ms and {:.2}% loss, had \
         {:.0} kB, and was corrected {:.1} times.",
        sessions.len(),
        mean(|it| it.traffic.round_trip.as_secs_f64() * 1000.0),
        mean(|it| f64::from(it.traffic.loss) * 100.0),
        mean(|it| it.traffic.bytes_received as f64 / 1000.0),
        mean(|it| it.corrections as f64),
    );
    match sessions.iter().filter(|it| it.status != Status::Playing).count() {
        0 => Ok(()),
        count => Err(Error::new(format_args!("{count} of them were not playing when they left."))),
    }
}
