//! What a program takes from the simulated computer, where a desktop would give it something new in each run.

use crate::project::{FileKind, Project};

const SECRET_VALUES: [&str; 4] = ["import secrets", "from secrets ", "urandom(", "SystemRandom("];
const DATE_READINGS: [&str; 9] = [
    ".today",
    ".now",
    ".utcnow",
    "fromtimestamp(",
    "localtime(",
    "gmtime(",
    "ctime",
    "time.strftime(",
    "import strftime",
];

impl Project {
    /// Whether its seed can make a difference.
    pub fn draws_on_chance(&self) -> bool {
        self.mentions(&["random", "uuid", "secrets"])
    }

    /// A program that never asks for the date stays as it is from day to day.
    pub fn take_date(&mut self, today: u16) {
        if self.mentions(&DATE_READINGS) && !self.keeps_date {
            self.today = Some(today);
        }
    }

    pub fn take_date_if_undated(&mut self, today: u16) {
        self.take_date(self.today.unwrap_or(today));
    }

    /// A sentence for each thing that it asks for, and that a user could take for real.
    pub fn remarks_on_simulation(&self) -> impl Iterator<Item = &'static str> {
        let secrets = (self.mentions(&SECRET_VALUES))
            .then_some("Random values follow a seed here, so do not use them as real passwords or keys.");
        let date = (self.mentions(&DATE_READINGS)).then_some(
            "The clock is simulated. It starts at 09:00 UTC on the day that the program was run or shared.",
        );
        secrets.into_iter().chain(date)
    }

    fn mentions(&self, parts: &[&str]) -> bool {
        self.files()
            .any(|file| file.kind != FileKind::Data && parts.iter().any(|part| file.text.contains(part)))
    }
}
