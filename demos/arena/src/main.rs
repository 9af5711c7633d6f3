//! Arena's client. `docs/multiplayer.md` explains it.

mod hud;
mod look;

use engine_app::{App, Args, Error};
use engine_net::{Client, Conditions, Dialer, Match};

const USAGE: &str = "\
arena [--bots N] [--lag MS] [--loss PERCENT]         Play bots, over a simulated network
arena --connect ADDRESS [--name NAME] [--token T]    Join an arena-server
arena --alone                                        Play with no network at all";

const BOTS: [&str; 8] = ["Bolt", "Cog", "Dynamo", "Fuse", "Gasket", "Piston", "Rivet", "Sprocket"];

fn main() -> Result<(), Error> {
    let mut args = Args::from_env();
    let seed = args.value("--seed")?.unwrap_or(0);
    let game = arena_rules::rules().seed(seed).plugin(look::Look).plugin(hud::plugin());
    let game = game.plugin(arena_rules::net().everywhere("look::dress").everywhere("look::follow"));

    let name = args.value("--name")?.unwrap_or("You".to_owned());
    let game = if args.flag("--alone") {
        game
    } else if let Some(address) = args.value::<String>("--connect")? {
        if let Some(flag) =
            ["--headless", "--screenshot", "--gif"].into_iter().find(|it| args.flag(it))
        {
            return Err(Error::new(format_args!(
                "{flag} runs faster than a real server. Use arena-bots."
            )));
        }
        let token: String = args.value("--token")?.unwrap_or_default();
        game.connect(
            Client::new(Dialer::new(&address).map_err(Error::new)?).name(name).token(token),
        )
    } else {
        game.connect(Client::new(bots(&mut args, seed)?.into_transport()).name(name))
    };
    App::new(game).usage(USAGE).args(args).run()
}

fn bots(args: &mut Args, seed: u64) -> Result<Match, Error> {
    let (lag, loss) = (args.value("--lag")?.unwrap_or(80), args.value("--loss")?.unwrap_or(2.0));
    let count: u8 = args.value("--bots")?.unwrap_or(7);
    if lag > 2000 || !(0.0..=100.0).contains(&loss) || count > 63 {
        return Err(Error::new("--lag goes up to 2000, --loss to 100 and --bots to 63."));
    }
    let game = || arena_rules::game().seed(seed);
    let mut bots = Match::new(
        game(),
        Conditions::round_trip_ms(lag).jitter_ms(lag / 8).loss(loss / 100.0),
        seed,
    )?;
    for name in BOTS.iter().cycle().take(count.into()) {
        bots.join(game(), name)?.enable_bot();
    }
    Ok(bots)
}
