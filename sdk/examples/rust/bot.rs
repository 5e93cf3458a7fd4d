// A bot as a program: it sheds as many cards as it can. Try: mookao arena rust greedy
// It finds the moves by their key. To read more of the Hand, use serde_json, and hand in the built program.
use std::io::{stdin, BufRead};

/// The text between `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn shed(fields: &str) -> usize {
    between(fields, "\"cards\":[", "]").map_or(0, |cards| cards.split(',').count())
}

fn main() {
    for hand in stdin().lock().lines().map(Result::unwrap) {
        // Once a game is over its Hand lists no move, and takes no answer.
        if let Some(moves) = between(&hand, "\"legal_moves\":[{", "}]") {
            let best = moves.split("},{").max_by_key(|fields| shed(fields)).unwrap();
            println!("{{{best}}}");
        }
    }
}
