//! MusicXML files, and what is said of a score's bars.

use roxmltree::{Document, Node, ParsingOptions};

use crate::harness::{Scratch, beep};

fn export(scratch: &Scratch, arguments: &str) -> String {
    scratch.run(&format!("export {arguments} --force -o out.musicxml"), 0);
    String::from_utf8(scratch.read("out.musicxml")).unwrap()
}

fn parse(text: &str) -> Document<'_> {
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options).unwrap()
}

fn all<'a>(node: Node<'a, 'a>, name: &str) -> Vec<Node<'a, 'a>> {
    node.descendants()
        .filter(|each| each.has_tag_name(name))
        .collect()
}

fn texts<'a>(node: Node<'a, 'a>, name: &str) -> Vec<&'a str> {
    all(node, name).iter().filter_map(Node::text).collect()
}

fn number(node: Node, name: &str) -> Option<f64> {
    texts(node, name).first().map(|text| text.parse().unwrap())
}

/// In quarter notes, by the printed values and not by `duration`.
fn printed_length(note: Node) -> f64 {
    let values = ["whole", "half", "quarter", "eighth", "16th", "32nd"];
    let halvings = values
        .iter()
        .position(|value| texts(note, "type") == [*value])
        .unwrap();
    let dots = 1.5f64.powi(all(note, "dot").len() as i32);
    let triplet = number(note, "normal-notes").zip(number(note, "actual-notes"));
    4.0 / f64::from(1 << halvings) * dots * triplet.map_or(1.0, |(normal, actual)| normal / actual)
}

#[test]
fn an_anthem_has_its_title_a_real_upbeat_and_its_melody_on_top() {
    let text = export(&Scratch::new(), "--tune anthem/3");
    let sheet = parse(&text);
    assert_eq!(
        texts(sheet.root(), "work-title"),
        ["The Star-Spangled Banner"]
    );
    let parts = all(sheet.root(), "part");
    assert_eq!(texts(parts[0], "step")[..6], ["G", "E", "C", "E", "G", "C"]);
    let upbeat = all(parts[0], "measure")[0];
    assert_eq!(
        [upbeat.attribute("number"), upbeat.attribute("implicit")],
        [Some("0"), Some("yes")]
    );
    assert_eq!(
        all(upbeat, "note")
            .into_iter()
            .map(printed_length)
            .sum::<f64>(),
        1.0
    );
    // "By the dawn's early light" raises the fourth.
    assert_eq!(texts(parts[0], "accidental")[0], "sharp");
    assert_eq!(
        [
            texts(parts[0], "sign"),
            texts(parts[parts.len() - 1], "sign")
        ],
        [["G"], ["F"]]
    );
}

#[test]
fn every_measure_is_full_and_every_note_is_printed_as_long_as_it_lasts() {
    let scratch = Scratch::new();
    let tunes = [
        "title/1",
        "title/3",
        "mountain/1",
        "freight/1",
        "freight/2",
        "anthem/0",
        "freight/1 --start 5.3",
    ];
    let odd = ["6/8", "7/8 --pickup 2.5", "3/2", "5/16 --bpm 100"]
        .map(|meter| format!("freight/1 --meter {meter}"));
    for tune in tunes.into_iter().chain(odd.iter().map(String::as_str)) {
        let text = export(&scratch, &format!("--tune {tune}"));
        let sheet = parse(&text);
        for part in all(sheet.root(), "part") {
            let (quarter, mut bar) = (number(part, "divisions").unwrap(), 0.0);
            for measure in all(part, "measure") {
                bar = number(measure, "beats").map_or(bar, |beats| {
                    4.0 * beats / number(measure, "beat-type").unwrap()
                });
                let mut filled = 0.0;
                for note in all(measure, "note")
                    .into_iter()
                    .filter(|note| all(*note, "chord").is_empty())
                {
                    let Some(duration) = number(note, "duration") else {
                        continue;
                    };
                    filled += duration;
                    let is_whole_rest = all(note, "type").is_empty();
                    assert!(
                        is_whole_rest || (printed_length(note) * quarter - duration).abs() < 1e-6,
                        "{tune}"
                    );
                }
                assert_eq!(
                    filled == bar * quarter,
                    measure.attribute("implicit").is_none(),
                    "{tune}"
                );
            }
        }
    }
}

#[test]
fn a_loop_is_written_once_between_repeat_signs() {
    let scratch = Scratch::new();
    for options in ["", " --loops 3", " --fade 0"] {
        let text = export(&scratch, &format!("--tune mountain/1{options}"));
        let sheet = parse(&text);
        let measures = all(all(sheet.root(), "part")[0], "measure");
        let repeat = |index: usize| all(measures[index], "repeat")[0].attribute("direction");
        assert_eq!(measures.len(), 16);
        assert_eq!([repeat(0), repeat(15)], [Some("forward"), Some("backward")]);
    }
}

#[test]
fn arpeggios_have_chord_symbols_and_drums_a_staff() {
    let text = export(&Scratch::new(), "--tune title/1");
    let sheet = parse(&text);
    let chords = all(sheet.root(), "harmony");
    let name = |chord: &Node| [texts(*chord, "root-step")[0], texts(*chord, "kind")[0]].join(" ");
    assert_eq!(
        Vec::from_iter(chords[..2].iter().map(name)),
        ["A minor", "E major"]
    );
    assert_eq!(texts(sheet.root(), "sign").last(), Some(&"percussion"));
}

#[test]
fn a_title_stays_text() {
    let scratch = Scratch::with(&beep().titled(b"</work> & \"\xE5\" ]]>\x07"));
    let text = export(&scratch, "tune.sid --length 1");
    assert!(texts(parse(&text).root(), "work-title")[0].starts_with("</work> & \"å\" ]]>"));
}

#[test]
fn the_bars_are_the_same_however_little_is_written() {
    let scratch = Scratch::new();
    let bars = |length: &str| {
        let text = export(&scratch, &format!("--tune anthem/3{length}"));
        let start = text.find("<measure").unwrap();
        text[start..][..text[start..].find("</measure>").unwrap()].to_owned()
    };
    assert_eq!(bars(" --length 2"), bars(""));
    assert_eq!(bars(" --length 100"), bars(""));
}

#[test]
fn a_guess_names_options_that_give_its_runner_up() {
    let scratch = Scratch::new();
    // The fanfare is too short to be sure of.
    let run = scratch.run("export --tune freight/2 -o guess.mid", 0);
    run.says(&["is a guess; try --meter"]);
    let (_, options) = run.stderr.split_once("try ").unwrap();
    let words = Vec::from_iter(options.split_whitespace().take(6));
    let text = export(&scratch, &format!("--tune freight/2 {}", words.join(" ")));
    let sheet = parse(&text);
    assert_eq!(
        format!(
            "{}/{}",
            texts(sheet.root(), "beats")[0],
            texts(sheet.root(), "beat-type")[0]
        ),
        words[1]
    );
    assert!(!text.contains("guess"));
}

#[test]
fn an_effect_is_not_told_that_it_has_no_beat() {
    let scratch = Scratch::new();
    let run = scratch.run("export --tune title/3 -o blip.mid", 0);
    assert!(!run.stderr.contains("beat") && !run.stderr.contains("guess"));
}
