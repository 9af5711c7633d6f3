//! The figures of a measured case, as a row of the table or a line of JSON.

use serde_json::{Map, Value, json};

use crate::case::{OURS, Role, Sample};

#[derive(Debug)]
pub(crate) struct Figure {
    pub(crate) name: String,
    pub(crate) role: Role,
    pub(crate) median: Sample,
}

/// The median run of each contender of a case.
#[derive(Debug)]
pub struct Outcome {
    pub(crate) case: String,
    pub(crate) unit: String,
    pub(crate) must: Option<f64>,
    pub(crate) note: Option<String>,
    pub(crate) runs: usize,
    pub(crate) figures: Vec<Figure>,
}

impl Outcome {
    /// The cost of a contender. Ours is named [`OURS`].
    pub fn cost(&self, contender: &str) -> Option<f64> {
        self.median(contender).map(|median| median.cost)
    }

    /// A quality figure of a contender.
    pub fn quality(&self, contender: &str, name: &str) -> Option<f64> {
        let quality = &self.median(contender)?.quality;
        quality.iter().find(|(key, _)| key == name).map(|(_, value)| *value)
    }

    /// The best peer's cost over ours, so above 1 is a win.
    pub fn ratio(&self) -> Option<f64> {
        Some(self.best_peer()?.median.cost / self.cost(OURS)?)
    }

    fn median(&self, contender: &str) -> Option<&Sample> {
        self.figures.iter().find(|figure| figure.name == contender).map(|figure| &figure.median)
    }

    fn best_peer(&self) -> Option<&Figure> {
        let peers = self.figures.iter().filter(|figure| figure.role == Role::Peer);
        peers.min_by(|a, b| a.median.cost.total_cmp(&b.median.cost))
    }

    fn met(&self) -> Option<bool> {
        Some(self.ratio()? >= self.must?)
    }

    pub(crate) fn to_json(&self) -> Value {
        let (mut contenders, mut quality) = (Map::new(), Map::new());
        for Figure { name, median, .. } in &self.figures {
            contenders.insert(name.clone(), median.cost.into());
            if !median.quality.is_empty() {
                quality.insert(name.clone(), median.quality.iter().cloned().collect());
            }
        }
        let peer = self.best_peer();
        json!({
            "case": self.case,
            "unit": self.unit,
            "ours": self.cost(OURS),
            "peer": peer.map(|peer| peer.median.cost),
            "peer_name": peer.map(|peer| &peer.name),
            "ratio": self.ratio(),
            "must": self.must,
            "met": self.met(),
            "runs": self.runs,
            "contenders": contenders,
            "quality": quality,
            "note": self.note,
        })
    }

    pub(crate) fn header() -> String {
        row(["case", "unit", "ours", "peer", "peer name", "ratio", "must", "others"])
    }

    pub(crate) fn to_rows(&self) -> String {
        let peer = self.best_peer();
        let cell = |value: Option<f64>| value.map_or("-".to_owned(), rounded);
        let must = match (self.must, self.met()) {
            (Some(must), Some(true)) => format!("{must} met"),
            (Some(must), Some(false)) => format!("{must} MISSED"),
            _ => "-".to_owned(),
        };
        let others = self.figures.iter().filter(|figure| {
            figure.role != Role::Ours && peer.is_none_or(|peer| peer.name != figure.name)
        });
        let mut text = row([
            &self.case,
            &self.unit,
            &cell(self.cost(OURS)),
            &cell(peer.map(|peer| peer.median.cost)),
            peer.map_or("-", |peer| &peer.name),
            &cell(self.ratio()),
            &must,
            &list(others.map(|figure| (&figure.name, figure.median.cost))),
        ]);
        for Figure { name, median, .. } in &self.figures {
            if !median.quality.is_empty() {
                let quality = median.quality.iter().map(|(key, value)| (key, *value));
                text += &format!("\n    {name}: {}", list(quality));
            }
        }
        if let Some(note) = &self.note {
            text += &format!("\n    {note}");
        }
        text
    }
}

fn row([case, unit, ours, peer, name, ratio, must, others]: [&str; 8]) -> String {
    let costs = format!("{ours:>9} {peer:>9}");
    let row = format!("{case:<16} {unit:<6} {costs}  {name:<12} {ratio:>6}  {must:<11} {others}");
    row.trim_end().to_owned()
}

fn list<'a>(figures: impl Iterator<Item = (&'a String, f64)>) -> String {
    let figures = figures.map(|(name, value)| format!("{name} {}", rounded(value)));
    figures.collect::<Vec<_>>().join(", ")
}

/// Three significant digits, or all of the whole part.
fn rounded(value: f64) -> String {
    if value.fract() == 0.0 || !value.is_finite() {
        return value.to_string();
    }
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use crate::{Case, Sample};

    fn case(must: f64) -> Case<'static> {
        Case::new("job", "ms")
            .must(must)
            .ours(|| Sample::new(2.0).quality("overlap", 0.5))
            .peer("slow", || 12.0)
            .peer("fast", || 5.0)
            .reference("limit", || 0.12345)
    }

    #[test]
    fn the_ratio_is_against_the_cheapest_peer_and_never_a_reference() {
        let json = case(2.0).measure().to_json();
        assert_eq!(json["peer_name"], "fast");
        assert_eq!(json["ratio"], 2.5);
        assert_eq!(json["met"], true);
        assert_eq!(json["contenders"]["slow"], 12.0);
        assert_eq!(json["quality"]["ours"]["overlap"], 0.5);
    }

    #[test]
    fn the_table_shows_a_miss_and_every_contender() {
        let rows = case(3.0).measure().to_rows();
        assert!(rows.contains("3 MISSED") && rows.contains("slow 12, limit 0.123"), "{rows}");
    }
}
