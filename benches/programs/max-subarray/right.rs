use std::io::{read_to_string, stdin};

fn main() {
    let text = read_to_string(stdin()).unwrap();
    let (mut best, mut ending_here) = (i64::MIN, 0);
    for word in text.split_whitespace().skip(1) {
        ending_here = ending_here.max(0) + word.parse::<i64>().unwrap();
        best = best.max(ending_here);
    }
    println!("{best}");
}
