//! What is tried on a program that waits, the likeliest first.

pub const LONG_WAIT: &str = "{wait 45}";

/// Keys as for `--keys`, and how often they are pressed.
const COMMON: [(&str, usize); 38] = [
    // Intros and title screens.
    ("{space 0.3}", 1),
    ("{fire 0.3}", 1),
    // Documents.
    ("{stop 0.3}", 1),
    // A trainer's questions.
    ("n", 14),
    ("{fire1 0.3}", 1),
    ("{return}", 1),
    ("{f1}", 1),
    ("h", 1),
    ("1", 1),
    ("{wait 6}", 1),
    ("y", 1),
    ("{f7}", 1),
    ("{f3}", 1),
    ("{f5}", 1),
    ("t", 1),
    ("s", 1),
    ("2", 1),
    ("{up}{right}{down}{left}", 1),
    ("{up1}{right1}{down1}{left1}", 1),
    // Pages, and menus whose last line starts the game.
    ("{space}{wait 0.2}", 10),
    ("{up}{fire}", 1),
    ("{down}{fire}", 12),
    ("{cursor-down}{return}", 12),
    ("{fire}{wait 0.4}", 8),
    // One line of a menu, where the others lead elsewhere. A pointer is first moved in from the edge.
    ("{right 0.6}{down}{down}{fire 0.3}", 1),
    ("{right 0.6}{down}{down}{down}{fire 0.3}", 1),
    ("{right 0.6}{down}{down}{down}{down}{fire 0.3}", 1),
    ("{right 0.6}{down}{down}{down}{down}{down}{fire 0.3}", 1),
    ("{right 0.6}{down 0.7}{fire 0.3}", 1),
    // A player's name.
    ("a{return}{wait 0.3}{return}{wait 0.3}", 2),
    // Programs that look only now and then.
    ("{space 3}", 1),
    ("{fire 3}", 1),
    ("{cursor-down}{space}", 12),
    ("{commodore}", 1),
    ("y", 14),
    ("{return}{wait 0.2}", 8),
    ("{down1}{fire1}", 8),
    // A demonstration, or the end of a game.
    (LONG_WAIT, 1),
];

/// Each of these is tried last, alone.
const OTHER_KEYS: &str = "0345abcdefgijklmopqruvwxz6789_";

/// The action with this number, while there is one.
pub fn action(number: usize) -> Option<String> {
    match COMMON.get(number) {
        Some((keys, times)) => Some(keys.repeat(*times)),
        None => OTHER_KEYS
            .chars()
            .nth(number - COMMON.len())
            .map(String::from),
    }
}

/// Whether an action presses nothing.
pub fn is_wait(action: &str) -> bool {
    action.starts_with("{wait")
}

#[cfg(test)]
mod tests {
    use crate::hardware::keys::Script;

    #[test]
    fn every_action_is_a_script() {
        let actions: Vec<_> = (0..).map_while(super::action).collect();
        assert!(actions.len() > super::COMMON.len());
        for action in actions {
            assert!(action.parse::<Script>().is_ok(), "{action}");
        }
    }
}
