//! Arena's server. `docs/hosting.md` explains it.

use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use engine_app::{App, Args, Error};
use engine_net::{Agones, Listen, Rooms, Tokens};

const USAGE: &str = "\
arena-server [--port N]                                 Serve on loopback, for development
arena-server --listen IP:PORT --cert F --key F --token-key F [--origins A,B]    Serve in public
arena-server --token-key F --issue NAME [--room R]      Print a token that lasts ten minutes
arena-server --ticks N                                  Run the game alone, and print its hash

  --token-key F    Let in only those with a token under the 32 or more bytes of this file
  --audience NAME  And only with one for this server
  --metrics IP:PORT  Serve /metrics and /health there, in place of 127.0.0.1:9100
  --players N      The most in a room, in place of 128
  --drain SECONDS  How long matches go on after SIGTERM or Ctrl+C, in place of 25";

fn main() -> Result<(), Error> {
    let mut args = Args::from_env();
    if args.flag("--help") {
        println!("{USAGE}");
        return Ok(());
    } else if args.clone().value::<u64>("--ticks")?.is_some() {
        return App::new(arena_rules::game())
            .args(args.into_iter().chain(["--headless".into()]))
            .run();
    }
    let tokens = tokens(&mut args)?;
    if let Some(name) = args.value::<String>("--issue")? {
        let room = args.value("--room")?.unwrap_or("main".to_owned());
        let tokens = tokens.ok_or_else(|| Error::new("--issue needs --token-key."))?;
        println!("{}", tokens.issue(&name, &room, Duration::from_secs(600)).map_err(Error::new)?);
        return Ok(());
    }
    let listen = listen(&mut args, tokens.is_some())?;
    let players = args.value("--players")?.unwrap_or(128);
    let rooms = Rooms::new(|_| arena_rules::game())
        .limits(|limits| limits.players = players)
        .metrics_at(args.value("--metrics")?.unwrap_or(([127, 0, 0, 1], 9100).into()))
        .drain_time(Duration::from_secs(args.value("--drain")?.unwrap_or(25)));
    if let Some(stray) = args.into_iter().next() {
        return Err(Error::new(format_args!("there is no flag {stray:?}. See --help.")));
    }
    App::show_logs()?;
    serve(tokens.into_iter().fold(rooms, Rooms::tokens), listen).map_err(Error::new)
}

fn serve(rooms: Rooms, listen: Listen) -> Result<(), engine_net::NetError> {
    let (agones, listener) = (Agones::from_env()?, listen.open()?);
    let address = listener.address("");
    let host = rooms.start(listener)?;
    println!("address: {address}");
    host.metrics_address().into_iter().for_each(|at| println!("metrics: http://{at}/metrics"));
    if address.contains("//0.0.0.0") || address.contains("//[::]") {
        println!("\nPlayers use the name on the certificate in place of that IP address.");
    }
    println!("\nTo join:      cargo xtask demo arena -- --connect '{address}'");
    println!("In a browser: index.html?--connect={}", address.replace('#', "%23"));
    match agones {
        Some(agones) => agones.run(host),
        None => host.wait_for_signal(),
    }
}

fn tokens(args: &mut Args) -> Result<Option<Tokens>, Error> {
    let audience = args.value::<String>("--audience")?;
    let Some(path) = args.value::<PathBuf>("--token-key")? else {
        return audience.map_or(Ok(None), |_| Err(Error::new("--audience needs --token-key.")));
    };
    let refuse = |cause: &dyn std::fmt::Display| {
        Error::new(format_args!("cannot use {path:?} as a key: {cause}"))
    };
    let tokens =
        Tokens::new(&fs::read(&path).map_err(|it| refuse(&it))?).map_err(|it| refuse(&it))?;
    Ok(Some(audience.into_iter().fold(tokens, Tokens::audience)))
}

fn listen(args: &mut Args, has_tokens: bool) -> Result<Listen, Error> {
    let files: [Option<PathBuf>; 2] = [args.value("--cert")?, args.value("--key")?];
    let listen = match (args.value::<SocketAddr>("--listen")?, files) {
        (None, [None, None]) => Listen::development(args.value("--port")?.unwrap_or(7777)),
        (Some(at), [Some(chain), Some(key)]) if has_tokens => Listen::public(at, chain, key),
        _ => {
            return Err(Error::new(
                "a public server needs all of --listen, --cert, --key and --token-key.",
            ));
        }
    };
    let origins = args.value::<String>("--origins")?;
    Ok(origins
        .iter()
        .fold(listen, |listen, origins| listen.origins(origins.split(',').map(str::trim))))
}
