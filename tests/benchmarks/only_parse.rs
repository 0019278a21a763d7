//! Reads and parses the files that a list names, one on each line. `check.py` holds `check` against this.

use std::path::Path;

fn main() {
    let list = std::fs::read_to_string(std::env::args().nth(1).expect("a list of files")).unwrap();
    let errors_in =
        |path: &Path| iac_ls::parse_alone(path, &String::from_utf8_lossy(&std::fs::read(path).unwrap()));
    println!("{} syntax errors", list.lines().map(Path::new).map(errors_in).sum::<usize>());
}
