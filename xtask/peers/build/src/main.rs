//! What it costs to compile a window with one moving sprite. The ratio is against Bevy; macroquad
//! and a game on `engine-core` alone are reported beside it.

mod ledger;
mod project;

use std::path::Path;
use std::process::ExitCode;

use harness::{Case, OURS, Sample, Suite};

use ledger::Ledger;
use project::{Project, Source};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FLAGS: &[(&str, &str)] = &[
    (
        "--only=A,B",
        "Measure these of ours, core, macroquad, bevy; reuse the other peers' last figures",
    ),
    ("--reuse", "Reuse the peers' last cold figures, and measure all else"),
];

const GAMES: [(&str, Source); 4] = [
    (OURS, Source::Demo("hello")),
    ("core", Source::Demo("orbits")),
    ("macroquad", Source::Peer("macroquad")),
    ("bevy", Source::Peer("bevy")),
];

struct Measure {
    case: &'static str,
    unit: &'static str,
    must: f64,
    runs: usize,
    take: fn(&Project) -> Result<Sample>,
}

// A cold build lasts long enough to average out noise by itself, and sizes and counts are exact.
const MEASURES: [Measure; 4] = [
    Measure { case: "cold", unit: "CPU s", must: 2.5, runs: 1, take: Project::cold },
    Measure { case: "rebuild", unit: "s", must: 2.0, runs: 5, take: Project::rebuild },
    Measure { case: "binary", unit: "MB", must: 4.0, runs: 1, take: Project::binary },
    Measure { case: "crates", unit: "crates", must: 1.5, runs: 1, take: Project::crates },
];

struct Contender {
    name: &'static str,
    project: Project,
    /// Peers only: our figures follow the engine's source, which a fingerprint does not cover.
    ledger: Option<Ledger>,
    chosen: bool,
}

fn main() -> ExitCode {
    let suite = Suite::from_args(FLAGS);
    if let Err(error) = run(&suite) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    suite.finish()
}

fn run(suite: &Suite) -> Result<()> {
    let contenders = contenders(suite.value("--only"))?;
    for measure in MEASURES.iter().filter(|measure| suite.wants(measure.case)) {
        compare(suite, measure, &contenders)?;
    }
    Ok(())
}

fn contenders(only: Option<&str>) -> Result<Vec<Contender>> {
    let all = GAMES.map(|(name, _)| name);
    let chosen = only.map_or(all.to_vec(), |list| list.split(',').collect());
    if let Some(unknown) = chosen.iter().find(|name| !all.contains(name)) {
        return Err(format!("no contender `{unknown}`. The contenders: {}", all.join(", ")).into());
    }
    let program = std::env::current_exe()?;
    let target = program.parent().and_then(Path::parent).ok_or("not run from a target folder")?;

    let mut contenders = Vec::new();
    for (name, source) in GAMES {
        let (chosen, is_peer) = (chosen.contains(&name), matches!(source, Source::Peer(_)));
        if chosen || is_peer {
            let folder = target.join("games").join(name);
            let project = Project::lay_out(source, folder.clone())?;
            let ledger = is_peer.then(|| project.fingerprint().map(|f| Ledger::new(folder, f)));
            contenders.push(Contender { name, project, ledger: ledger.transpose()?, chosen });
        }
    }
    Ok(contenders)
}

fn compare(suite: &Suite, measure: &Measure, contenders: &[Contender]) -> Result<()> {
    let mut case = Case::new(measure.case, measure.unit).must(measure.must).runs(measure.runs);
    let (mut measured, mut reused) = (Vec::new(), Vec::new());
    for contender in contenders {
        let name = contender.name;
        let may_reuse = !contender.chosen || (measure.case == "cold" && suite.flag("--reuse"));
        let ledger = contender.ledger.as_ref().filter(|_| may_reuse);
        if let Some(last) = ledger.and_then(|ledger| ledger.last(measure.case)) {
            reused.push(format!("{name} ({:.1} hours old)", last.hours_old));
            case = enter(case, name, move || Sample::new(last.cost));
        } else if contender.chosen {
            measured.push(contender);
            case = enter(case, name, move || take(measure, contender));
        }
    }
    if !reused.is_empty() {
        case = case.note(&format!("reused, not measured in this run: {}", reused.join(", ")));
    }

    let outcome = suite.run(case);
    for Contender { name, ledger, .. } in measured {
        if let (Some(ledger), Some(cost)) = (ledger, outcome.cost(name)) {
            ledger.record(measure.case, cost)?;
        }
    }
    Ok(())
}

fn enter<'a>(case: Case<'a>, name: &str, run: impl FnMut() -> Sample + 'a) -> Case<'a> {
    match name {
        OURS => case.ours(run),
        "bevy" => case.peer(name, run),
        _ => case.reference(name, run),
    }
}

fn take(measure: &Measure, Contender { name, project, .. }: &Contender) -> Sample {
    if measure.case == "cold" {
        eprintln!("Building the game of `{name}` from nothing");
    }
    (measure.take)(project).unwrap_or_else(|error| {
        eprintln!("error: `{}` of `{name}`: {error}", measure.case);
        std::process::exit(1)
    })
}
