use std::path::{Path, PathBuf};

use crate::support::project_file;

/// A module may use only those before it.
const ORDER: [&str; 18] = [
    "market",
    "progress",
    "import",
    "indicators",
    "review",
    "opened",
    "account",
    "learn",
    "strategies",
    "lab",
    "signing",
    "report",
    "chart",
    "export",
    "workspace",
    "library",
    "cli",
    "gui",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn data_flows_one_way() {
    for entry in std::fs::read_dir(project_file("src")).unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        assert!(ORDER.iter().chain(&["lib", "main"]).any(|module| *module == name), "{name} has no place in the order");
    }
    for (place, module) in ORDER.iter().enumerate() {
        let libraries: &[&str] = if *module == "gui" { &[] } else { &["eframe", "egui", "egui_plot", "rfd"] };
        let banned = ORDER[place + 1..].iter().chain(libraries).copied().collect::<Vec<_>>().join("|");
        let uses = regex::Regex::new(&format!(r"(?m)(crate::|^\s*|[{{,] ?|use )({banned})::")).unwrap();
        for path in sources(&project_file("src").join(module)).into_iter().filter(|_| !banned.is_empty()) {
            let text = std::fs::read_to_string(&path).unwrap();
            assert_eq!(uses.find(&text).map(|found| found.as_str()), None, "in {}", path.display());
        }
    }
}
