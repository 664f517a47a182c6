use crate::support::*;
#[test]
fn scratch() {
    let Ok(path) = std::env::var("PY") else { return };
    for code in std::fs::read_to_string(path).unwrap().split("#---\n") {
    let t = std::time::Instant::now();
    let r = record(code);
    print!("{}", r.stdout());
    match r.ending() { blockwise_core::ending::Ending::Raised(e) => println!("{} {:?}", e.traceback(), e.unavailable), e => println!("{e:?}") }
    println!("== {} steps {:?}", r.steps().len(), t.elapsed());
    }
}
