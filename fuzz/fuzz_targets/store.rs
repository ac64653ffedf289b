//! A value that was added comes back unchanged in a new session, and is never on disk in the clear. A file that is then
//! damaged in any way is reported and left alone.
#![no_main]

use std::collections::BTreeMap;

use context_gateway_fuzz::surroundings;
use context_gateway_guest::flow::{Answer, Decision, Gateway, Need, Past, Task};

const STORE: &str = "/h/.local/state/context-gateway/store";
const CORE: &str = "Zq8vN3kT1xW7";

#[derive(Default)]
struct Machine {
    disk: BTreeMap<String, Vec<u8>>,
    typed: Vec<u8>,
}

impl Machine {
    fn answer(&mut self, need: Need) -> Answer {
        match need {
            Need::Read(reading) if reading.path == STORE => {
                let names = self.disk.keys().filter_map(|path| path.strip_prefix(STORE)?.strip_prefix('/'));
                Answer::Names(names.map(str::to_owned).collect())
            }
            Need::Read(reading) => self.disk.get(&reading.path).cloned().map_or(Answer::Nothing, Answer::Bytes),
            Need::Save(saving) => {
                self.disk.insert(saving.path, saving.contents);
                Answer::Nothing
            }
            Need::Remove(path) => {
                self.disk.remove(&path);
                Answer::Nothing
            }
            Need::Locate(path) => Answer::Path(path),
            Need::AskSecret(_) => Answer::Bytes(self.typed.clone()),
            Need::Random(count) => Answer::Bytes(vec![7; count as usize]),
            Need::Clock => Answer::Time(1_800_000_000),
            _ => Answer::Nothing,
        }
    }

    fn finish(&mut self, gateway: &mut Gateway, mut task: Task) -> Decision {
        loop {
            match task {
                Task::Waiting(waiting) => task = gateway.resume(waiting.ticket, self.answer(waiting.need)),
                Task::Done(conclusion) => return conclusion.decision,
            }
        }
    }

    /// Runs a command in a new session.
    fn command(&mut self, line: &str) -> Result<String, String> {
        let (mut gateway, task) = Gateway::open(surroundings(Vec::new()), Past::default());
        self.finish(&mut gateway, task);
        let task = gateway.run_command(line.to_owned(), Vec::new());
        let Decision::Reply(reply) = self.finish(&mut gateway, task) else { panic!("a command ends in a reply") };
        if reply.is_error { Err(reply.text) } else { Ok(reply.text) }
    }
}

// Two bytes for where the damage lies, one for what it is, and the value.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [high, low, damage, rest @ ..] = input else { return };
    let mut machine = Machine { typed: [CORE.as_bytes(), rest].concat(), ..Machine::default() };
    let Ok(placeholder) = machine.command("secret add KEY") else {
        return assert!(machine.disk.keys().all(|path| !path.starts_with(STORE)));
    };
    assert!(machine.disk.values().all(|file| !String::from_utf8_lossy(file).contains(CORE)));
    let value = String::from_utf8_lossy(&machine.typed).trim_end_matches(['\r', '\n']).replace("\r\n", "\n");
    let revealed = machine.command(&format!("reveal {placeholder}")).unwrap();
    assert!(revealed.contains(&value) || value.contains(|it: char| it.is_control() || !it.is_ascii()), "{revealed}");

    let (_, file) = machine.disk.iter_mut().find(|(path, _)| path.starts_with(STORE)).unwrap();
    let at = usize::from(u16::from_be_bytes([*high, *low])) % file.len();
    if *damage == 0 {
        file.truncate(at)
    } else {
        file[at] ^= damage
    }
    let damaged = machine.disk.clone();
    assert!(machine.command("secret list").unwrap().contains("Damaged"));
    assert!(machine.command(&format!("reveal {placeholder}")).is_err());
    assert_eq!(machine.disk, damaged);
});
