//! The links among the docs lead somewhere.

use std::fs;

use crate::{files, root};

/// A heading as a link names it.
fn anchor(heading: &str) -> String {
    let title = heading.trim_start_matches('#').trim().to_lowercase();
    let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
    let kept: String = title.chars().filter(is_kept).collect();
    kept.replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let places = ["docs", "README.md", "CONTRIBUTING.md", "CHANGELOG.md"];
    let mut broken = Vec::new();
    for page in places.iter().flat_map(|place| files(place, "md")) {
        let links = page.text.split("](").skip(1);
        for link in links.filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let mut target = root().join(&page.path);
            if !file.is_empty() {
                target.set_file_name(file);
            }
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !(link.starts_with("http")
                || target.exists() && (heading.is_empty() || has_heading()))
            {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
