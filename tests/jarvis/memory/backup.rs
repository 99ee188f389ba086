//! Backups, and a damaged database.

use super::{DATA, texts};
use crate::rig::Rig;

#[test]
fn a_backup_is_made_and_restored_while_the_service_runs() {
    let rig = Rig::new();
    let mut service = rig.start();
    rig.ask("remember that my cat is Tom");
    rig.ask("set a bread timer for an hour");
    rig.ctl(&["backup", "it's a copy.db"]).ok();
    rig.ctl(&["backup", "it's a copy.db"]).fails(2, "it is there already");
    rig.ask("remember that my cat is Zoë");
    rig.ask("cancel the timer");

    rig.ctl(&["restore", "bus.conf"]).fails(2, "not a database");
    rig.write("empty", "");
    rig.ctl(&["restore", "empty"]).fails(2, "not a backup");
    assert_eq!(texts(&rig, &["list"]), ["my cat is Zoë"]);
    rig.ctl(&["restore", "it's a copy.db"]).ok();
    assert_eq!(texts(&rig, &["list"]), ["my cat is Tom"]);
    assert_eq!(rig.status()["timers"][0]["label"], "bread timer");
    assert!(service.0.try_wait().unwrap().is_none());

    drop(service);
    let files = rig.path(DATA).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut replaced = files.filter(|path| path.to_str().unwrap().ends_with("-1"));
    rig.ctl(&["restore", replaced.next().unwrap().to_str().unwrap()]).ok();
    let _service = rig.start();
    assert_eq!(texts(&rig, &["list"]), ["my cat is Zoë"]);
}

#[test]
fn a_damaged_database_is_set_aside_and_reported() {
    let rig = Rig::new();
    rig.write(&format!("{DATA}/jarvis.db"), "half a page ".repeat(999));
    let _service = rig.start();
    assert!(rig.ask("set a timer for an hour").starts_with("Timer set"));
    let doctor = rig.ctl(&["doctor"]).out;
    let aside = doctor.split([' ', ',']).find(|word| word.contains(".damaged-")).unwrap();
    assert_eq!(std::fs::read_to_string(aside).unwrap(), "half a page ".repeat(999));
}
