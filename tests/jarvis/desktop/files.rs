//! The user's files, in sentences.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::rig::python;

fn tree(rig: &Rig) -> String {
    Ran::of(rig.command("sh").args(["-c", "find Documents Downloads | sort"]), b"").ok()
}

fn home() -> Rig {
    let rig = Rig::without_models();
    rig.configure("[files]\nfolders = ['~/Documents', '~/Downloads']");
    for name in [
        "Documents/2025/tax return.pdf",
        "Documents/2026/tax return.pdf",
        "Downloads/-rf 'a'.png",
        "Downloads/b.zip",
    ] {
        rig.write(name, name);
    }
    rig.write("Documents/plan.txt", "Sow the beans.");
    rig.write("Documents/id_rsa", "key");
    rig.write("outside.txt", "private");
    std::os::unix::fs::symlink("../outside.txt", rig.path("Documents/link.txt")).unwrap();
    rig
}

#[test]
fn files_are_arranged_by_name_and_undo_puts_all_of_it_back_after_a_restart() {
    let rig = home();
    let (service, before) = (rig.start(), tree(&rig));
    play(&rig, "read plan.txt -> Sow the beans.
        read the file Documents/link.txt -> I can't do that: link.txt is outside the folders that you have allowed.
        move the file ~/Documents/id_rsa to downloads -> I can't do that: id_rsa is hidden or secret.
        delete the downloads folder -> Downloads is one of the allowed folders itself, so it stays.
        rename plan.txt to ../plan -> A name can't be empty or hold a slash.
        make a folder called Garden in documents -> Made Garden in Documents.
        copy plan.txt to the garden folder -> Copied plan.txt to Garden.
        move the file Documents/plan.txt to garden -> I can't do that: there is already a plan.txt there.
        rename the file Garden/plan.txt to Beans & peas -> Renamed plan.txt to Beans & peas.txt.
        tidy my downloads -> Sorted 2 files in Downloads.");
    assert!(
        rig.ask("delete the file tax return").contains("2025/tax return.pdf; 2026/tax return.pdf")
    );
    play(&rig, "2025/tax return.pdf -> Moved tax return.pdf to the trash.");
    let note = read(&rig, ".local/share/Trash/info/tax return.pdf.trashinfo");
    assert!(note.contains("/Documents/2025/tax%20return.pdf\nDeletionDate=2"), "{note}");
    assert_eq!(read(&rig, "Downloads/Pictures/-rf 'a'.png"), "Downloads/-rf 'a'.png");
    call(&rig, "file.write", json!({"file": "plan.txt", "text": "Water them."}));
    assert_eq!(read(&rig, "Documents/plan.txt"), "Sow the beans.\nWater them.\n");

    drop(service);
    let _service = rig.start();
    (0..6).for_each(|_| drop(rig.ctl(&["ask", "undo"]).ok()));
    assert_eq!((tree(&rig), read(&rig, "Documents/plan.txt")), (before, "Sow the beans.".into()));

    rig.ask("create a file called list.txt");
    rig.write("Documents/list.txt", "mine now");
    play(&rig, "undo -> I can't do that: list.txt has changed since.");
}

#[test]
fn a_file_keeps_its_permissions_line_ends_and_ending_and_does_not_go_for_a_link() {
    let rig = home();
    let (_service, list) = (rig.start(), "Documents/list.csv");
    rig.write(list, "\u{feff}a,b\r\n1,2");
    std::fs::set_permissions(rig.path(list), PermissionsExt::from_mode(0o664)).unwrap();
    call(&rig, "file.write", json!({"file": list, "text": "3,4\n5,6"}));
    assert_eq!(read(&rig, list), "\u{feff}a,b\r\n1,2\r\n3,4\r\n5,6\r\n");
    assert_eq!(rig.path(list).metadata().unwrap().permissions().mode() & 0o777, 0o664);
    let renamed = call(&rig, "file.rename", json!({"file": list, "to": "list v1.2"}));
    assert_eq!(renamed, "Renamed list.csv to list v1.2.csv.");

    std::os::unix::fs::symlink("../Documents/2026", rig.path("Downloads/taxes")).unwrap();
    play(
        &rig,
        "delete the file Downloads/taxes -> I can't do that: taxes is only a link, to 2026.",
    );
}

#[test]
fn in_a_spreadsheet_text_stays_text() {
    let rig = home();
    let _service = rig.start();
    let rows = json!([["Item", "Cost"], ["=1+1", 2.5], ["007", 1_234_567_890_123_456_789_u64]]);
    assert_eq!(
        call(&rig, "file.table", json!({"name": "costs", "rows": rows})),
        "Made costs.xlsx in Documents."
    );
    let show = "import openpyxl; print([(c.data_type, c.value) for r in openpyxl.load_workbook('Documents/costs.xlsx').active['2:3'] for c in r])";
    assert_eq!(
        Ran::of(rig.command(python()).args(["-c", show]), b"").ok(),
        "[('s', '=1+1'), ('n', 2.5), ('s', '007'), ('s', '1234567890123456789')]\n"
    );
}
