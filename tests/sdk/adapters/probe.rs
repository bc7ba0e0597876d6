//! The probe adapter that test_protocol.py describes, on the Rust helper. It builds as a program
//! and as a library.

#[path = "../../../transports/sdk/outvote.rs"]
mod outvote;

use outvote::{Answer, Decline};
use std::time::Duration;

struct Probe {
    value: Vec<u8>,
}

impl Default for Probe {
    fn default() -> Self {
        println!("noise while loading");
        Probe { value: Vec::new() }
    }
}

impl outvote::Adapter for Probe {
    fn run(&mut self, input: &[u8]) -> Answer {
        match input {
            b"refuse" => return Err(Decline::Refuse("refused é".into())),
            b"skip" => return Err(Decline::Skip("skipped".into())),
            b"throw" => panic!("planted exception"),
            b"print" => println!("1 ok 00\n2 ok 00"),
            b"slow" => std::thread::sleep(Duration::from_millis(20)),
            b"hang" => std::thread::sleep(Duration::from_secs(600)),
            _ => {}
        }
        Ok(input.to_vec())
    }

    fn init(&mut self) -> Answer {
        Ok("probe 1.0".into())
    }

    fn compile(&mut self, program: &[u8]) -> Answer {
        Ok([b"compiled ", program].concat())
    }

    fn call(&mut self, name: &str, argument: &[u8]) -> Answer {
        match name {
            "set" => {
                self.value = argument.to_vec();
                Ok(Vec::new())
            }
            "get" => Ok(self.value.clone()),
            "part" => Ok(outvote::unordered(&outvote::part(argument, "b")?)),
            _ => outvote::no_such_call(name),
        }
    }
}

outvote::export!(Probe);

#[allow(dead_code)] // The library has no use for it.
fn main() {
    outvote::serve::<Probe>();
}
