use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use tempfile::TempDir;

use super::*;

const NAMES: [&str; 8] =
    ["a.txt", "-rf", "it's \"b\".pdf", "$(x); y.png", "in", "in/a.txt", "in/deep/c.md", "Pictures"];

/// Two folders on different filesystems, and a trash.
struct Disks([TempDir; 3]);

impl Disks {
    fn new() -> Self {
        let disks =
            Self([TempDir::new(), TempDir::new_in("/dev/shm"), TempDir::new()].map(Result::unwrap));
        for (index, name) in [(0, 0), (0, 2), (0, 3), (0, 6), (1, 0), (1, 1), (1, 5)] {
            let path = disks.path((index, name));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, format!("{index} {name}")).unwrap();
            fs::set_permissions(path, fs::Permissions::from_mode(0o600 + 0o10 * name as u32))
                .unwrap();
        }
        symlink("../a.txt", disks.path((0, 4)).join(".link")).unwrap();
        disks
    }

    fn path(&self, (disk, name): (usize, usize)) -> PathBuf {
        self.0[disk].path().join(NAMES[name])
    }

    fn folders(&self) -> Folders {
        Folders::new(self.0[..2].iter().map(|disk| disk.path().into()))
    }

    fn run(
        &self,
        work: impl FnOnce(&mut Batch) -> anyhow::Result<()>,
    ) -> anyhow::Result<Vec<Step>> {
        Batch::run(self.0[2].path(), work)
    }

    /// Read apart from the code under test.
    fn state(&self) -> BTreeMap<PathBuf, String> {
        fn add(path: &Path, all: &mut BTreeMap<PathBuf, String>) {
            let about = path.symlink_metadata().unwrap();
            let content =
                about.is_file().then(|| (fs::read(path).unwrap(), about.modified().unwrap()));
            all.insert(
                path.into(),
                format!("{:o} {content:?} {:?}", about.mode(), path.read_link().ok()),
            );
            if about.is_dir() {
                path.read_dir().unwrap().for_each(|entry| add(&entry.unwrap().path(), all));
            }
        }
        let mut all = BTreeMap::new();
        self.0[..2].iter().for_each(|disk| add(disk.path(), &mut all));
        all
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, ..crate::seeded() })]

    #[test]
    fn any_operations_and_their_undo_restore_the_tree(
        operations in prop::collection::vec((0..7, (0..2_usize, 0..8_usize), (0..2_usize, 0..8_usize)), 1..12),
    ) {
        let (disks, mut history) = (Disks::new(), Vec::new());
        for (operation, from, to) in operations {
            let (before, from, to) = (disks.state(), disks.path(from), disks.path(to));
            let outcome = disks.run(|batch| match operation {
                0 => batch.create(&to, b"new"),
                1 => batch.make_folder(&to),
                2 => batch.copy(&from, &to),
                3 => batch.relocate(&from, &to),
                4 => batch.trash(&from),
                5 => batch.trash(&from).and_then(|()| batch.create(&to, b"second")),
                _ => tidy::run(batch, &disks.folders(), from.parent().unwrap()),
            });
            match outcome {
                Ok(steps) => history.push((before, steps)),
                Err(_) => prop_assert_eq!(disks.state(), before),
            }
        }
        for (before, steps) in history.into_iter().rev() {
            disks.run(|batch| batch.take_back(&steps)).unwrap();
            prop_assert_eq!(disks.state(), before);
        }
    }
}

#[test]
fn undo_refuses_the_whole_batch_if_one_file_has_changed() {
    let disks = Disks::new();
    let steps = disks.run(|batch| tidy::run(batch, &disks.folders(), disks.0[0].path())).unwrap();
    fs::write(disks.0[0].path().join("Pictures/$(x); y.png"), "edited").unwrap();
    let before = disks.state();
    let refusal = disks.run(|batch| batch.take_back(&steps)).unwrap_err();
    assert_eq!(
        (refusal.to_string(), disks.state()),
        ("$(x); y.png has changed since".into(), before)
    );
}

#[test]
fn links_are_resolved_first_and_secrets_are_refused() {
    let disks = Disks::new();
    let (folders, root) = (disks.folders(), disks.0[0].path());
    fs::write(root.join(".env"), "").unwrap();
    for (link, target) in [
        ("out", disks.0[2].path()),
        ("plain.txt", &root.join(".env")),
        ("loose", "/nowhere".as_ref()),
    ] {
        symlink(target, root.join(link)).unwrap();
    }
    for refused in [
        "out/x",
        "plain.txt",
        "loose",
        "../x",
        "new/../../x",
        ".ssh/x",
        "id_rsa",
        "Vault.KDBX",
        "in/.link/../x",
    ] {
        assert!(folders.permit(&root.join(refused)).is_err(), "{refused}");
    }
    assert_eq!(folders.permit(&root.join("in/.link")).unwrap(), root.join("a.txt"));
    assert!(
        folders
            .everything()
            .iter()
            .all(|path| folders.permit(path).is_ok_and(|real| real == *path))
    );
}
