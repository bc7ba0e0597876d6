//! Makes an outvote adapter out of one type. Copy this file into the adapter's `src`; it needs
//! Rust 1.82 on Unix, and no crate.
//!
//! ```ignore
//! mod outvote;
//!
//! #[derive(Default)]
//! struct Numbers;
//!
//! impl outvote::Adapter for Numbers {
//!     fn run(&mut self, input: &[u8]) -> outvote::Answer {
//!         let number: u64 = std::str::from_utf8(input)?.parse()?; // `?` refuses the input.
//!         Ok(number.to_string().into())
//!     }
//! }
//!
//! fn main() {
//!     outvote::serve::<Numbers>(); // Or, in a cdylib without `main`: outvote::export!(Numbers);
//! }
//! ```
//!
//! On a pipe the adapter speaks hex or binary framing, whichever it is sent. A panic is a crash.

// An adapter uses the pipe or the library half, never both.
#![allow(dead_code, unused_imports, unused_macros)]

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::time::{Duration, Instant};

/// Why there is no value. Any error converts to `Refuse`.
#[derive(Debug)]
pub enum Decline {
    /// The implementation refuses the input: the answer is `error`.
    Refuse(String),
    /// Not supported, or past a resource limit: the answer is `skip`.
    Skip(String),
}

impl<E: std::error::Error> From<E> for Decline {
    fn from(error: E) -> Self {
        Decline::Refuse(error.to_string())
    }
}

pub type Answer = Result<Vec<u8>, Decline>;

/// One value is made per process, and is called from one thread. Only `run` is required.
pub trait Adapter: Default {
    fn run(&mut self, input: &[u8]) -> Answer;

    /// Runs once, first, and may give a version.
    fn init(&mut self) -> Answer {
        Err(Decline::Skip(String::new()))
    }

    fn compile(&mut self, _program: &[u8]) -> Answer {
        Err(Decline::Skip(String::new()))
    }

    /// A named operation.
    fn call(&mut self, name: &str, _argument: &[u8]) -> Answer {
        no_such_call(name)
    }
}

/// What `Adapter::call` answers for a name that it does not know.
pub fn no_such_call(name: &str) -> Answer {
    Err(Decline::Skip(format!("no call named {name}")))
}

/// One part of a case, by its name.
pub fn part(input: &[u8], name: &str) -> Answer {
    let missing = || Decline::Skip(format!("the input has no part {name}"));
    let parts = std::str::from_utf8(input).ok().and_then(|text| text.strip_suffix('\n'));
    for section in parts.ok_or_else(missing)?.split("\n#part ").skip(1) {
        let (heading, text) = section.split_once('\n').ok_or_else(missing)?;
        if heading == name {
            return Ok(text.into());
        }
        if heading.strip_suffix(" hex") == Some(name) {
            let byte = |at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
            return (0..text.len()).step_by(2).map(|at| byte(at).ok_or_else(missing)).collect();
        }
    }
    Err(missing())
}

/// Marks a value whose order the spec leaves open for this input.
pub fn unordered(value: &[u8]) -> Vec<u8> {
    [b"#outvote unordered\n", value].concat()
}

const VERBS: [&str; 5] = ["init", "nop", "compile", "run", "call"];
const STATUSES: [&str; 3] = ["ok", "error", "skip"];
const HEADER_SIZE: usize = 12;

/// Replies are gathered, since a write for each would cost more than most cases do. After this much
/// work they are sent, so that the time of several cases never adds up to a timeout.
const FLUSH_INTERVAL: Duration = Duration::from_millis(2);

/// Gives the status's number and the reply's bytes.
fn answer(adapter: &mut impl Adapter, verb: &str, payload: &[u8]) -> (usize, Vec<u8>) {
    let answer = match verb {
        "run" => adapter.run(payload),
        "init" => adapter.init(),
        "nop" => Ok(Vec::new()),
        "compile" => adapter.compile(payload),
        "call" => {
            let mut parts = payload.splitn(2, |&byte| byte == b' ');
            let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
            adapter.call(&name, parts.next().unwrap_or_default())
        }
        _ => Err(Decline::Skip(String::new())),
    };
    match answer {
        Ok(value) => (0, value),
        Err(Decline::Refuse(reason)) => (1, reason.into_bytes()),
        Err(Decline::Skip(reason)) => (2, reason.into_bytes()),
    }
}

#[derive(Clone, Copy)]
enum Framing {
    Hex,
    Binary,
}

struct Request {
    id: u32,
    verb: &'static str,
    payload: Vec<u8>,
}

impl Framing {
    /// Takes the first request from `pending`, if all of it is there.
    fn take(self, pending: &mut &[u8]) -> Option<Request> {
        match self {
            Framing::Hex => {
                let rest = pending.trim_ascii_start();
                let (line, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')?);
                *pending = rest;
                Some(parse_line(line).expect("a request is the line ID VERB HEX"))
            }
            Framing::Binary => {
                let (header, rest) = pending.split_at_checked(HEADER_SIZE)?;
                let field = |at: usize| u32::from_le_bytes(std::array::from_fn(|i| header[at + i]));
                let (payload, rest) = rest.split_at_checked(field(8) as usize)?;
                *pending = rest;
                let verb = VERBS.get(field(4) as usize).unwrap_or(&"");
                Some(Request { id: field(0), verb, payload: payload.to_vec() })
            }
        }
    }

    fn write(self, out: &mut impl Write, id: u32, status: usize, value: &[u8]) -> io::Result<()> {
        match self {
            Framing::Hex => {
                write!(out, "{id} {} ", STATUSES[status])?;
                for byte in value {
                    let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
                    out.write_all(&[digit(byte >> 4), digit(byte & 15)])?;
                }
                out.write_all(b"\n")
            }
            Framing::Binary => {
                let size = u32::try_from(value.len()).map_err(io::Error::other)?;
                for field in [id, status as u32, size] {
                    out.write_all(&field.to_le_bytes())?;
                }
                out.write_all(value)
            }
        }
    }
}

fn parse_line(line: &[u8]) -> Option<Request> {
    let mut words = std::str::from_utf8(line).ok()?.split_ascii_whitespace();
    let id = words.next()?.parse().ok()?;
    let word = words.next()?;
    let verb = VERBS.into_iter().find(|&verb| verb == word).unwrap_or("");
    let payload = from_hex(words.next().unwrap_or(""))?;
    Some(Request { id, verb, payload })
}

/// Nothing unless `digits` is pairs of hex digits.
pub fn from_hex(digits: &str) -> Option<Vec<u8>> {
    let nibble = |digit: &u8| char::from(*digit).to_digit(16);
    let byte = |pair: &[u8]| Some((nibble(&pair[0])? * 16 + nibble(pair.get(1)?)?) as u8);
    digits.as_bytes().chunks(2).map(byte).collect()
}

unsafe extern "C" {
    safe fn dup2(from: i32, to: i32) -> i32;
}

/// Gives a private copy of `stream`, and points `stream` itself at `replacement`.
fn take_over(stream: impl AsFd, replacement: impl AsFd) -> io::Result<File> {
    let copy = stream.as_fd().try_clone_to_owned()?;
    if dup2(replacement.as_fd().as_raw_fd(), stream.as_fd().as_raw_fd()) < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(copy.into())
}

/// Answers requests on standard input until it ends. Call it first in `main`: from then on what is
/// printed, by Rust or by native code, goes to standard error and cannot be taken for a reply.
pub fn serve<A: Adapter>() {
    serve_pipe::<A>().expect("the pipe to outvote failed");
}

fn serve_pipe<A: Adapter>() -> io::Result<()> {
    let mut input = take_over(io::stdin(), File::open("/dev/null")?)?;
    // Dropping it sends the finished replies, also when a panic unwinds.
    let mut output = BufWriter::with_capacity(1 << 16, take_over(io::stdout(), io::stderr())?);
    let mut adapter = A::default();
    let mut chunk = vec![0; 1 << 20];
    let mut pending = Vec::new();
    let mut framing = None;
    loop {
        let size = match input.read(&mut chunk) {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            result => result?,
        };
        pending.extend_from_slice(&chunk[..size]);
        // The sixth byte is the second of a binary verb; no hex line holds a NUL.
        framing = framing.or(match pending.get(5) {
            None => None,
            Some(0) => Some(Framing::Binary),
            Some(_) => Some(Framing::Hex),
        });
        match framing {
            None => {}
            Some(Framing::Hex) if !chunk[..size].contains(&b'\n') => {}
            Some(framing) => answer_pending(&mut adapter, framing, &mut pending, &mut output)?,
        }
    }
}

/// Answers the whole requests in `pending`, and removes them from it.
fn answer_pending(
    adapter: &mut impl Adapter,
    framing: Framing,
    pending: &mut Vec<u8>,
    output: &mut impl Write,
) -> io::Result<()> {
    let mut rest = pending.as_slice();
    let mut flushed = Instant::now();
    while let Some(request) = framing.take(&mut rest) {
        let (status, value) = answer(adapter, request.verb, &request.payload);
        framing.write(output, request.id, status, &value)?;
        if flushed.elapsed() > FLUSH_INTERVAL {
            output.flush()?;
            flushed = Instant::now();
        }
    }
    pending.drain(..pending.len() - rest.len());
    output.flush()
}

/// The body of each function that `export!` defines.
///
/// # Safety
/// The pointers must be as outvote.h describes them.
#[doc(hidden)]
pub unsafe fn answer_in_place(
    adapter: &mut impl Adapter,
    verb: &str,
    (input, size): (*const u8, usize),
    (out, out_size): (*mut u8, *mut usize),
) -> std::ffi::c_int {
    // SAFETY: `input` is never null, and holds `size` bytes until this returns.
    let payload = unsafe { std::slice::from_raw_parts(input, size) };
    let (status, value) = answer(adapter, verb, payload);
    // SAFETY: `*out_size` is the room at `out`. A greater length tells the caller what is wrong.
    unsafe {
        if value.len() <= *out_size {
            std::ptr::copy_nonoverlapping(value.as_ptr(), out, value.len());
        }
        *out_size = value.len();
    }
    status as std::ffi::c_int
}

/// Defines the functions of outvote.h for an `Adapter`, in a crate of type `cdylib` that has
/// `mod outvote` in scope. A panic cannot leave an `extern "C"` function, so it aborts.
macro_rules! export {
    ($adapter:ty) => {
        thread_local! {
            static OUTVOTE_ADAPTER: std::cell::RefCell<$adapter> = Default::default();
        }
        outvote::export!(outvote_init, "init");
        outvote::export!(outvote_compile, "compile");
        outvote::export!(outvote_run, "run");
        outvote::export!(outvote_call, "call");
    };
    ($function:ident, $verb:literal) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $function(
            input: *const u8,
            size: usize,
            out: *mut u8,
            out_size: *mut usize,
        ) -> std::ffi::c_int {
            // SAFETY: the caller keeps to outvote.h.
            OUTVOTE_ADAPTER.with_borrow_mut(|adapter| unsafe {
                outvote::answer_in_place(adapter, $verb, (input, size), (out, out_size))
            })
        }
    };
}
pub(crate) use export;
