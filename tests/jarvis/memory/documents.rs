//! A knowledge folder, and the formats in it.

use serde_json::json;

use super::{stats, texts};
use crate::pages::pdf;
use crate::rig::{Model, Ran, Rig, calls, eventually, says};

const BOILER: &str = "# Boiler\r\n\r\nIt was fitted in 2019. To relight the pilot, hold the red knob for ten seconds.\r\n";

fn rig_with_notes(more: &str) -> Rig {
    let rig = Rig::new();
    rig.configure(&format!("[memory]\nfolders = '~/Notes'\n{more}"));
    rig.write("Notes/House/Heating.md", format!("\u{feff}{BOILER}"));
    rig
}

fn await_read(rig: &Rig, documents: u32) {
    eventually(&format!("{documents} are read"), || {
        let stats = stats(rig);
        stats["documents"] == documents && stats["unembedded"] == 0
    });
}

#[test]
fn each_format_is_read_and_a_bad_file_costs_only_itself() {
    let rig = rig_with_notes("");
    rig.write("office.py", include_str!("office.py"));
    Ran::of(rig.command(crate::rig::python()).arg("office.py"), b"").ok();
    rig.write("Notes/wine.csv", b"Wine;Price\r\n\r\nRos\xe9;7,50\r\n");
    rig.write("Notes/ferry.pdf", pdf("BT /F 10 Tf 20 700 Td (The ferry leaves at nine.) Tj ET"));
    rig.write("Notes/cut.xlsx", &std::fs::read(rig.path("Notes/costs.xlsx")).unwrap()[..900]);
    rig.write("Notes/.obsidian/hidden.md", "A hidden zebra.");
    rig.write("outside.md", "A linked zebra.");
    std::os::unix::fs::symlink(rig.path("outside.md"), rig.path("Notes/link.md")).unwrap();
    for (file, text) in [
        ("Lease.DOCX", "Lease\n\nThe landlord is Señora Ortiz & Co.\n\nDeposit | 900\n"),
        ("costs.xlsx", "# Car\n\nJob | Day | Cost\nTyres | 2026-03-01 | 0.3\n"),
        ("wine.csv", "Wine | Price\nRosé | 7,50\n"),
    ] {
        assert_eq!(rig.ctl(&["read", &format!("Notes/{file}")]).ok(), text);
    }

    let _service = rig.start();
    await_read(&rig, 5);
    eventually("the rest are named", || stats(&rig)["unread"].as_array().unwrap().len() == 3);
    for (about, reply) in [
        ("the landlord", "From Lease.DOCX: The landlord is Señora Ortiz & Co."),
        ("tyres", "From costs.xlsx: Tyres, 2026-03-01, 0.3."),
        ("when the boat departs", "From ferry.pdf: The ferry leaves at nine."),
        ("zebras", "I found nothing about that."),
    ] {
        assert_eq!(rig.ask(&format!("what do my documents say about {about}")), reply);
    }
}

#[test]
fn the_index_follows_the_folder_and_notes_are_written_there() {
    let rig = rig_with_notes("");
    let _service = rig.start();
    await_read(&rig, 1);
    assert!(rig.ask("summarise this file").starts_with("Which file?"));
    assert!(rig.ask("heating").starts_with("The main points of Heating.md: "));
    assert!(rig.ask("summarise ~/Notes/House/Heating.md").contains("hold the red knob"));

    rig.write("Notes/House/Heating.md", BOILER.replace("red", "green"));
    rig.write("Notes/New/Deep/bees.txt", "The hive needs feeding in March.");
    await_read(&rig, 2);
    let reply = "From Heating.md: To relight the pilot, hold the green knob for ten seconds.";
    eventually("the change is read", || {
        rig.ask("search my files for relighting the pilot") == reply
    });
    std::fs::remove_dir_all(rig.path("Notes/House")).unwrap();
    await_read(&rig, 1);

    assert!(
        rig.ask("write in my vault that ../../the shed key is blue")
            .ends_with(" the shed key is blue.md.")
    );
    await_read(&rig, 2);
    assert!(
        texts(&rig, &["search", "--kind", "passage", "shed"])[0].ends_with("the shed key is blue")
    );
    rig.ask("undo");
    await_read(&rig, 1);
    rig.configure("");
    await_read(&rig, 0);
    assert_eq!(texts(&rig, &["list", "passage"]), [""; 0]);
}

#[test]
fn a_model_reads_only_what_the_user_offered_and_its_answer_names_the_file() {
    let model = Model::start();
    let rig = rig_with_notes(&model.settings());
    rig.write("diary.txt", "Dear diary.");
    let _service = rig.start();
    await_read(&rig, 1);
    let recall = calls(&[("memory.recall", json!({"about": "relight the pilot"}))]);
    model.will([recall, says("Hold the red knob.")]);
    assert_eq!(
        rig.ask("how do I relight the boiler's pilot"),
        "Hold the red knob. That is from Heating.md."
    );
    let requests = model.requests();
    assert!(
        requests[0]["tools"].to_string().contains("recall")
            && !requests[0].to_string().contains("red knob")
    );
    assert!(requests[1].to_string().contains("<outside"));

    let read = || calls(&[("document.read", json!({"file": "~/diary.txt"}))]);
    model.will([read(), says("No.")]);
    rig.ask("have a look around");
    assert!(!model.last_prompt().contains("Dear diary"));
    model.will([read(), says("The file diary.txt is short.")]);
    assert_eq!(rig.ask("summarise ~/diary.txt"), "The file diary.txt is short.");
    assert!(model.last_prompt().contains("Dear diary"));
}
