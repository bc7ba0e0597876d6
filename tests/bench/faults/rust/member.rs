//! The crate semver with planted faults, on a pipe or as a library: member [LOG].
//! An input is a version, a second one and a requirement, with `|` between them.

#[path = "../../../../transports/sdk/outvote.rs"]
mod outvote;

use semver::{Version, VersionReq};
use std::fs::File;
use std::io::Write;

struct Versions {
    log: Option<File>,
}

impl Default for Versions {
    fn default() -> Self {
        for switch in std::env::var("FAULTS").unwrap_or_default().split_terminator(',') {
            semver::turn_on(switch.parse().expect("a switch is a number"));
        }
        let name = std::env::args().nth(1).filter(|name| name.starts_with("logs/"));
        let open = |name| File::create(format!("{name}.{}", std::process::id()));
        Versions { log: name.map(|name| open(name).expect("the log can be written")) }
    }
}

impl outvote::Adapter for Versions {
    fn run(&mut self, input: &[u8]) -> outvote::Answer {
        if let Some(log) = &mut self.log {
            let digits: Vec<String> = input.iter().map(|byte| format!("{byte:02x}")).collect();
            log.write_all((digits.concat() + "\n").as_bytes())?;
        }
        let mut texts = std::str::from_utf8(input)?.split('|');
        let one = Version::parse(texts.next().unwrap_or_default())?;
        let other = Version::parse(texts.next().unwrap_or("1.0.0"))?;
        let wanted = VersionReq::parse(texts.next().unwrap_or("*"))?;
        Ok(format!("{one} {:?} {wanted} {}", one.cmp(&other), wanted.matches(&one)).into())
    }
}

outvote::export!(Versions);

#[allow(dead_code)]
fn main() {
    outvote::serve::<Versions>();
}
