//! How the machine is doing.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Attempt, Context, Effect, Tool, blocking, done, fail};
use crate::machine::{self, Gauge, Machine};
use crate::say;

pub fn tools() -> Vec<Tool> {
    let purpose = "Tells this computer's load, memory, disk space, temperature and battery.";
    vec![Tool::new("machine.status", Effect::Reads, purpose, status)]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Which {
    /// The default is all that the machine has.
    gauge: Option<Gauge>,
}

async fn status(Which { gauge }: Which, _: Context) -> Attempt {
    blocking(move || {
        let mut machine = Machine::default();
        let mut read = |gauge: Gauge| machine.read(gauge).map(|reading| gauge.describe(reading));
        let Some(gauge) = gauge else {
            return Ok(done(Gauge::ALL.into_iter().filter_map(read).collect::<Vec<_>>().join(" ")));
        };
        let reading = read(gauge).ok_or_else(|| fail(say!("no-gauge", gauge = gauge.name())))?;
        let more = match gauge {
            Gauge::Disk => machine::home_disk()
                .map(|(free, _)| say!("disk-free", gigabytes = (free / 100_000_000) as f64 / 10.0)),
            Gauge::Battery => {
                machine.battery().filter(|(_, draining)| !draining).map(|_| say!("plugged-in"))
            }
            _ => None,
        };
        Ok(done([reading].into_iter().chain(more).collect::<Vec<_>>().join(" ")))
    })
    .await
}
