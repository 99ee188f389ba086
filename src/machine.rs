//! Measures the machine that Jarvis runs on. Every reading may block.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sysinfo::{Components, System};

use crate::say;

/// Something that can be measured, in percent or in degrees Celsius.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Gauge {
    Processor,
    Memory,
    Disk,
    Temperature,
    Battery,
    Graphics,
}

impl Gauge {
    /// Every gauge.
    pub const ALL: [Self; 6] = [
        Self::Processor,
        Self::Memory,
        Self::Disk,
        Self::Temperature,
        Self::Battery,
        Self::Graphics,
    ];

    /// The word that `replies.ftl` knows it by.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// "The disk is 40 percent full."
    pub fn describe(self, reading: f64) -> String {
        say!("gauge", gauge = self.name(), value = reading.round())
    }
}

/// The machine's gauges.
pub struct Machine {
    /// Absent if `/proc` cannot be read.
    system: Option<System>,
    sysfs: PathBuf,
}

impl Default for Machine {
    fn default() -> Self {
        let mut system = System::new().ok();
        system.iter_mut().for_each(System::refresh_cpu_usage);
        Self { system, sysfs: "/sys".into() }
    }
}

impl Machine {
    /// Absent if the machine has no such gauge. The processor's is the mean since it was last read.
    pub fn read(&mut self, gauge: Gauge) -> Option<f64> {
        let share = |part: u64, whole: u64| (whole > 0).then(|| 100.0 * part as f64 / whole as f64);
        match gauge {
            Gauge::Processor => {
                let system = self.system.as_mut()?;
                std::thread::sleep(sysinfo::MINIMUM_CPU_UPDATE_INTERVAL);
                system.refresh_cpu_usage();
                Some(system.global_cpu_usage().into())
            }
            Gauge::Memory => {
                let system = self.system.as_mut()?;
                system.refresh_memory();
                share(system.used_memory(), system.total_memory())
            }
            Gauge::Disk => {
                home_disk().and_then(|(free, size)| share(size.saturating_sub(free), size))
            }
            Gauge::Temperature => {
                let sensors = Components::new_with_refreshed_list().ok()?;
                let degrees = sensors.iter().filter_map(|sensor| sensor.temperature());
                degrees.filter(|degrees| degrees.is_finite()).reduce(f32::max).map(f64::from)
            }
            Gauge::Battery => self.battery().map(|(charge, _)| charge),
            Gauge::Graphics => self.graphics(),
        }
    }

    /// The charge of the machine's own batteries, and whether they are running it.
    pub fn battery(&self) -> Option<(f64, bool)> {
        // A mouse's battery has the scope "Device".
        let own = |supply: &PathBuf| {
            line(supply, "type").is_some_and(|kind| kind == "Battery")
                && line(supply, "scope").is_none_or(|scope| scope != "Device")
        };
        let batteries: Vec<PathBuf> = self.devices("power_supply").filter(own).collect();
        let charges: Vec<f64> = batteries
            .iter()
            .filter_map(|battery| line(battery, "capacity")?.parse().ok())
            .collect();
        let draining = |battery| line(battery, "status").is_some_and(|now| now == "Discharging");
        let charge = charges.iter().sum::<f64>() / charges.len() as f64;
        (!charges.is_empty()).then(|| (charge, batteries.iter().any(|battery| draining(battery))))
    }

    /// The load on the busiest GPU. amdgpu reports it in sysfs, and NVIDIA's driver through its tool.
    fn graphics(&self) -> Option<f64> {
        let amd = self.devices("drm").filter_map(|card| line(&card, "device/gpu_busy_percent"));
        let nvidia = Command::new("nvidia-smi")
            .args(["--query-gpu=utilization.gpu", "--format=csv,noheader,nounits"])
            .stdin(Stdio::null())
            .output()
            .map_or_default(|output| String::from_utf8_lossy_owned(output.stdout));
        let loads = amd.chain(nvidia.lines().map(String::from));
        loads.filter_map(|load| load.trim().parse().ok()).reduce(f64::max)
    }

    fn devices(&self, class: &str) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.sysfs.join("class").join(class)).into_iter().flatten();
        entries.flatten().map(|entry| entry.path())
    }
}

/// The free bytes and the size of the disk that holds the user's home.
pub fn home_disk() -> Option<(u64, u64)> {
    // As `df` counts: blocks that are reserved for root are neither used nor free.
    let disk = rustix::fs::statvfs(dirs::home_dir()?).ok()?;
    let used = disk.f_blocks.saturating_sub(disk.f_bfree);
    Some((disk.f_bavail * disk.f_frsize, (used + disk.f_bavail) * disk.f_frsize))
}

fn line(folder: &Path, name: &str) -> Option<String> {
    Some(fs::read_to_string(folder.join(name)).ok()?.trim().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_battery_is_the_machines_own_and_the_gpu_the_busiest() {
        let sysfs = tempfile::tempdir().unwrap();
        let mut machine = Machine { sysfs: sysfs.path().into(), ..Machine::default() };
        assert_eq!(machine.read(Gauge::Battery), None);
        for (path, content) in [
            ("power_supply/BAT0/type", "Battery\n"),
            ("power_supply/BAT0/capacity", "64\n"),
            ("power_supply/BAT0/status", "Discharging\n"),
            ("power_supply/AC/type", "Mains\n"),
            ("power_supply/hidpp_battery_0/type", "Battery\n"),
            ("power_supply/hidpp_battery_0/scope", "Device\n"),
            ("power_supply/hidpp_battery_0/capacity", "5\n"),
            ("drm/card0/device/gpu_busy_percent", "3\n"),
            ("drm/card1/device/gpu_busy_percent", "100\n"),
        ] {
            let path = sysfs.path().join("class").join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        assert_eq!(machine.battery(), Some((64.0, true)));
        assert_eq!(machine.read(Gauge::Graphics), Some(100.0));
    }
}
