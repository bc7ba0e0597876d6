// Makes an outvote adapter out of one function. Copy this file next to the adapter.
//
//     const outvote = require("./outvote.cjs");   // or: import outvote from "./outvote.cjs"
//
//     outvote.serve((input) => {
//       if (!/^[0-9]+$/.test(input.toString())) throw new outvote.Refuse("not a number");
//       return String(BigInt(input.toString()));
//     });
//
// The adapter speaks hex or binary framing on a pipe, whichever it is sent. Started with
// `--http PORT` it serves HTTP on loopback instead: frames at /batch, plain POSTs at any other path.
//
// It tells outvote, when asked, which lines an input runs, so that a finding can name its suspects.
//
// Loading this module points standard output at standard error, so that nothing printed afterwards
// can be taken for a reply.
"use strict";

const fs = require("node:fs");

/** @typedef {Uint8Array | string | undefined | void} Value Text is sent as UTF-8. */
/** @typedef {(input: Buffer) => Value | Promise<Value>} Handler */
/**
 * @typedef {object} Options
 * @property {() => Value | Promise<Value>} [init] Runs once, and may return a version.
 * @property {Handler} [compile]
 * @property {Record<string, Handler>} [calls] Named operations.
 */
/** @typedef {{id: number, verb: number, payload: Buffer}} Request */
/** @typedef {{status: number, value: Buffer}} Reply */
/** @typedef {(verb: number, payload: Buffer) => Reply | Promise<Reply>} Adapter */

const [INIT, NOP, COMPILE, RUN, CALL, COVER, SOURCE] = [0, 1, 2, 3, 4, 5, 6];
const [OK, ERROR, SKIP, CRASH] = [0, 1, 2, 3];
const VERB_WORDS = ["init", "nop", "compile", "run", "call", "cover", "source"];
const STATUS_WORDS = ["ok", "error", "skip", "crash"];
const HTTP_STATUSES = [200, 422, 501, 500];
const HEADER_SIZE = 12;
const EMPTY = Buffer.alloc(0);

// Replies are gathered, since a write for each would cost more than most cases do. After this many
// milliseconds of work they are sent, so that the time of several cases never adds up to a timeout.
const FLUSH_INTERVAL = 2;

// These three are no Errors, because capturing a stack would cost more than most cases do.

/** Throw this when the implementation refuses the input: the answer is `error`. */
class Refuse {
  /** @param {unknown} [reason] */
  constructor(reason = "") {
    this.message = String(reason);
  }
}

/** Throw this for what is not supported, or past a resource limit: the answer is `skip`. */
class Skip {
  /** @param {unknown} [reason] */
  constructor(reason = "") {
    this.message = String(reason);
  }
}

/**
 * Throw this with an exception that the implementation should not have let out. The answer is
 * `crash`, as if that had ended the process, but no restart is needed.
 */
class Crash {
  /** @param {unknown} [cause] */
  constructor(cause = "") {
    this.cause = cause;
  }

  /** The first line names where it was thrown, so that crashes there are one finding. */
  get message() {
    const trace = String(this.cause instanceof Error ? this.cause.stack : this.cause);
    const place = /([^/(\s]+:\d+):\d+\)?$/m.exec(trace);
    return place ? trace.replace(/$/m, () => ` at ${place[1]}`) : trace;
  }
}

/** Returns a descriptor for replies that nothing else writes to. */
function divertStandardOutput() {
  Object.defineProperty(process, "stdout", { configurable: true, value: process.stderr });
  globalThis.console = new console.Console(process.stderr);
  // Node has no dup2, but a pipe can be opened again, and `open` takes the lowest free descriptor.
  let replies;
  try {
    fs.closeSync(fs.openSync("/dev/fd/2", "a"));
    replies = fs.openSync("/dev/fd/1", "a");
  } catch {
    return 1; // A socket cannot be opened again, so only JavaScript's prints are diverted.
  }
  fs.closeSync(1);
  fs.openSync("/dev/fd/2", "a");
  return replies;
}

const protocolOutput = divertStandardOutput();

/** @param {Value} value */
function accepted(value) {
  if (typeof value === "string" || value instanceof Uint8Array) {
    // Copied, since the implementation may use its buffer again before the reply is sent.
    return { status: OK, value: Buffer.from(value) };
  }
  if (value === undefined) return { status: OK, value: EMPTY };
  throw new TypeError(`an adapter returns a Uint8Array, a string or nothing, not ${typeof value}`);
}

/** @param {unknown} thrown */
function declined(thrown) {
  if (thrown instanceof Refuse) return { status: ERROR, value: Buffer.from(thrown.message) };
  if (thrown instanceof Skip) return { status: SKIP, value: Buffer.from(thrown.message) };
  if (thrown instanceof Crash) return { status: CRASH, value: Buffer.from(thrown.message) };
  throw thrown;
}

/**
 * A loaded file, with the places at which a branch may start. V8 reports only the stretches that
 * ran more or less often than what is around them, which are other ones for each input. So each
 * report is read off at these fixed places.
 */
class Script {
  /** @type {number[]} */
  #offsets = [];
  /** @type {number[]} */
  #lineStarts = [0];
  /** @type {({file: string, branch: string} | undefined)[]} */
  #places = [];
  /** @type {import("node:module").SourceMap | undefined} */
  #map;
  #mapUrl = "";

  /**
   * @param {string} url
   * @param {string} text
   * @param {Map<string, () => string>} sources Gains a reader for each file that it names.
   */
  constructor(url, text, sources) {
    this.url = url;
    this.text = text;
    this.sources = sources;
    for (const { index } of text.matchAll(/\n/g)) this.#lineStarts.push(index + 1);
    for (const start of text.matchAll(/(?:[\n{};?:)]|&&|\|\||\belse\b)\s*(?=[^\s{}),;/*.])/g)) {
      this.#offsets.push(start.index + start[0].length);
    }
    try {
      const link = [...text.matchAll(/^\/\/# sourceMappingURL=(\S+)/gm)].at(-1)?.[1];
      if (!link) return;
      const isInline = link.startsWith("data:");
      this.#mapUrl = isInline ? url : new URL(link, url).href;
      const json = isInline
        ? Buffer.from(link.split(",")[1], "base64")
        : fs.readFileSync(new URL(this.#mapUrl));
      this.#map = new (require("node:module").SourceMap)(JSON.parse(json.toString()));
    } catch {
      // Many packages name a map that they do not ship.
    }
  }

  /**
   * The lines of a reply to `cover`.
   *
   * @param {import("node:inspector").Profiler.FunctionCoverage[]} functions The outer ones first.
   */
  report(functions) {
    const runBy = new Int32Array(this.#offsets.length).fill(-1);
    functions.forEach(({ ranges }, index) => {
      for (const { startOffset, endOffset, count } of ranges) {
        // The place at which a function starts is passed when it is defined.
        const begin = countBelow(this.#offsets, startOffset + Number(startOffset === ranges[0].startOffset));
        runBy.fill(count > 0 ? index : -1, begin, countBelow(this.#offsets, endOffset));
      }
    });
    /** @type {Map<string, string[]>} */
    const branches = new Map();
    /** @type {string[]} */
    const names = [];
    runBy.forEach((index, at) => {
      if (index < 0) return;
      const { file, branch } = (this.#places[at] ??= this.#placeOf(this.#offsets[at]));
      const key = `${file}\t${(names[index] ??= this.#nameOf(functions[index]))}`;
      if (!branches.has(key)) branches.set(key, []);
      branches.get(key)?.push(branch);
    });
    const mark = decodeURI(this.url).endsWith(process.argv[1]) ? "\tadapter" : "";
    return Array.from(branches, ([key, list]) => `${key}\t${list.join(" ")}${mark}`);
  }

  /** @param {number} offset */
  #originOf(offset) {
    const line = countBelow(this.#lineStarts, offset + 1) - 1;
    const column = offset - this.#lineStarts[line];
    const entry = this.#map?.findEntry(line, column);
    return { originalSource: "", originalLine: line, originalColumn: column, name: "", ...entry };
  }

  /** @param {import("node:inspector").Profiler.FunctionCoverage} own */
  #nameOf({ functionName, ranges: [{ startOffset }] }) {
    const at = this.text.slice(startOffset, startOffset + 80).split("(")[0].lastIndexOf(functionName);
    return (functionName && at >= 0 && this.#originOf(startOffset + at).name) || functionName;
  }

  /** @param {number} offset */
  #placeOf(offset) {
    const { originalSource, originalLine, originalColumn } = this.#originOf(offset);
    const url = originalSource ? new URL(originalSource, this.#mapUrl).href : this.url;
    // From its package on, or else from the folder in which the adapter runs.
    const path = decodeURI(url.replace(/^file:\/\//, "")).split("/node_modules/").at(-1) ?? "";
    const file = path.startsWith("/") ? require("node:path").relative("", path) : path;
    const original = () => {
      const { sources = [], sourcesContent = [] } = this.#map?.payload ?? {};
      return sourcesContent[sources.indexOf(originalSource)] ?? fs.readFileSync(new URL(url), "utf8");
    };
    this.sources.set(file, originalSource ? original : () => this.text);
    return { file, branch: `${originalLine + 1}.${originalColumn}` };
  }
}

/**
 * @param {number[]} ascending
 * @param {number} limit
 */
function countBelow(ascending, limit) {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Answers `cover` and `source`. From when it is made, V8 counts blocks and optimises nothing. */
class Coverage {
  #session = new (require("node:inspector").Session)();
  /** @type {Map<string, Script>} */
  #scripts = new Map();
  /** @type {Map<string, () => string>} */
  #sources = new Map();

  constructor() {
    this.#session.connect();
    this.#ask("Debugger.enable");
    this.#ask("Debugger.setSkipAllPauses", { skip: true });
    this.#ask("Profiler.enable");
    this.#ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  /** @param {() => unknown} run */
  async cover(run) {
    // This resets the counts, which hold what it took to write the last reply.
    this.#ask("Profiler.takePreciseCoverage");
    try {
      await run();
    } catch {
      // A refusal and a crash have their branches too.
    }
    const lines = ["#outvote coverage"];
    for (const { scriptId, url, functions } of this.#ask("Profiler.takePreciseCoverage").result) {
      if (!url || decodeURI(url).endsWith(__filename)) continue;
      if (!this.#scripts.has(scriptId)) {
        const { scriptSource } = this.#ask("Debugger.getScriptSource", { scriptId });
        this.#scripts.set(scriptId, new Script(url, scriptSource, this.#sources));
      }
      lines.push(...(this.#scripts.get(scriptId)?.report(functions) ?? []));
    }
    return lines.join("\n");
  }

  /** @param {string} file */
  source(file) {
    try {
      return this.#sources.get(file)?.();
    } catch (error) {
      throw new Skip(error);
    }
  }

  /**
   * A session in the same thread answers at once.
   *
   * @param {string} method
   * @param {object} [parameters]
   * @returns {any}
   */
  #ask(method, parameters) {
    let reply;
    this.#session.post(method, parameters, (_, result) => (reply = result));
    return reply;
  }
}

/**
 * @param {Handler} run
 * @param {Options} options
 * @returns {Adapter}
 */
function makeAdapter(run, { init, compile, calls = {} }) {
  /** @type {Promise<Value> | undefined} */
  let version;
  /** @type {(Handler | undefined)[]} */
  const handlers = [];
  handlers[INIT] = init && (() => (version ??= Promise.resolve().then(init)));
  handlers[NOP] = () => undefined;
  handlers[COMPILE] = compile;
  handlers[RUN] = run;
  /** @type {Coverage | undefined} */
  let coverage;
  handlers[COVER] = (payload) => (coverage ??= new Coverage()).cover(() => run(payload));
  handlers[SOURCE] = (payload) => coverage?.source(payload.toString());
  handlers[CALL] = (payload) => {
    const space = payload.includes(" ") ? payload.indexOf(" ") : payload.length;
    const name = payload.toString("utf8", 0, space);
    if (!Object.hasOwn(calls, name)) throw new Skip(`no call named ${name}`);
    return calls[name](payload.subarray(space + 1));
  };
  return (verb, payload) => {
    const handler = handlers[verb];
    if (!handler) return { status: SKIP, value: EMPTY };
    try {
      const value = handler(payload);
      return value instanceof Promise ? value.then(accepted, declined) : accepted(value);
    } catch (thrown) {
      return declined(thrown);
    }
  };
}

/**
 * @typedef {object} Framing
 * @property {(chunk: Buffer) => Request[]} read Takes more input; gives the requests now whole.
 * @property {(id: number, reply: Reply) => Buffer} write
 */

/** @implements {Framing} */
class BinaryFraming {
  /** @type {Buffer[]} */
  #chunks = [];
  #missing = HEADER_SIZE;

  /** @param {Buffer} chunk */
  read(chunk) {
    this.#chunks.push(chunk);
    this.#missing -= chunk.length;
    if (this.#missing > 0) return [];
    const data = Buffer.concat(this.#chunks);
    const requests = [];
    for (let start = 0; ; ) {
      const body = start + HEADER_SIZE;
      const end = body > data.length ? body : body + data.readUInt32LE(start + 8);
      if (end > data.length) {
        this.#chunks = [data.subarray(start)];
        this.#missing = end - data.length;
        return requests;
      }
      const [id, verb] = [data.readUInt32LE(start), data.readUInt32LE(start + 4)];
      requests.push({ id, verb, payload: data.subarray(body, end) });
      start = end;
    }
  }

  /**
   * @param {number} id
   * @param {Reply} reply
   */
  write(id, { status, value }) {
    const frame = Buffer.allocUnsafe(HEADER_SIZE + value.length);
    frame.writeUInt32LE(id, 0);
    frame.writeUInt32LE(status, 4);
    frame.writeUInt32LE(value.length, 8);
    frame.set(value, HEADER_SIZE);
    return frame;
  }
}

/** @implements {Framing} */
class HexFraming {
  #unfinished = "";

  /** @param {Buffer} chunk */
  read(chunk) {
    const lines = chunk.toString("latin1").split("\n");
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() ?? "";
    return lines.filter(Boolean).map((line) => {
      const [id, verb, digits = ""] = line.trim().split(" ");
      const payload = Buffer.from(digits, "hex");
      return { id: Number(id), verb: VERB_WORDS.indexOf(verb), payload };
    });
  }

  /**
   * @param {number} id
   * @param {Reply} reply
   */
  write(id, { status, value }) {
    return Buffer.from(`${id} ${STATUS_WORDS[status]} ${value.toString("hex")}\n`, "latin1");
  }
}

/** @param {Buffer[]} replies Sent, and left empty. */
function flush(replies) {
  const data = Buffer.concat(replies.splice(0));
  for (let sent = 0; sent < data.length; ) {
    try {
      sent += fs.writeSync(protocolOutput, data, sent);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
    }
  }
}

/** @param {Adapter} adapter */
async function servePipe(adapter) {
  /** @type {Buffer[]} */
  const replies = [];
  process.on("exit", () => flush(replies));
  /** @type {Framing | undefined} */
  let framing;
  let first = EMPTY;
  for await (let chunk of process.stdin) {
    if (!framing) {
      chunk = first = Buffer.concat([first, chunk]);
      if (first.length < 6) continue;
      // The sixth byte is the second of a binary verb; no hex line holds a NUL.
      framing = first[5] === 0 ? new BinaryFraming() : new HexFraming();
    }
    let flushed = performance.now();
    // Fires only if a function really waits for something.
    const whenIdle = setInterval(flush, FLUSH_INTERVAL, replies);
    for (const { id, verb, payload } of framing.read(chunk)) {
      const reply = adapter(verb, payload);
      const frame = framing.write(id, reply instanceof Promise ? await reply : reply);
      replies.push(frame);
      if (performance.now() - flushed > FLUSH_INTERVAL) {
        flush(replies);
        flushed = performance.now();
      }
    }
    clearInterval(whenIdle);
    flush(replies);
  }
  process.exit(0);
}

/**
 * @param {Adapter} adapter
 * @param {string} path
 * @param {Buffer} body
 * @returns {Promise<[number, Buffer]>}
 */
async function httpReply(adapter, path, body) {
  try {
    if (path.split("?")[0] !== "/batch") {
      await adapter(INIT, EMPTY);
      const { status, value } = await adapter(RUN, body);
      return [HTTP_STATUSES[status], value];
    }
    const framing = new BinaryFraming();
    const frames = [];
    for (const { id, verb, payload } of framing.read(body)) {
      const reply = adapter(verb, payload);
      frames.push(framing.write(id, reply instanceof Promise ? await reply : reply));
    }
    return [200, Buffer.concat(frames)];
  } catch (error) {
    // A 500 is a crash too, and leaves a server that was started by hand to its other clients.
    console.error(error);
    return [500, Buffer.from(String(error instanceof Error ? error.stack : error))];
  }
}

/**
 * @param {Adapter} adapter
 * @param {string} port
 */
function serveHttp(adapter, port) {
  if (!/^[0-9]+$/.test(port) || Number(port) > 65535) {
    console.error(`--http takes a port number, not '${port}'`);
    process.exit(1);
  }
  let oneAtATime = Promise.resolve();
  const server = require("node:http").createServer({ noDelay: true }, (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405, { Allow: "POST" }).end();
    /** @type {Buffer[]} */
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
      oneAtATime = oneAtATime.then(async () => {
        const [status, body] = await httpReply(adapter, request.url ?? "", Buffer.concat(chunks));
        response.writeHead(status, { "Content-Length": body.length }).end(body);
      });
    });
  });
  server.listen(Number(port), "127.0.0.1");
}

/**
 * Answers requests until the input ends. Functions may be async, and run one at a time. Anything
 * thrown but Refuse and Skip is a crash.
 *
 * @param {Handler} run
 * @param {Options} [options]
 */
function serve(run, options = {}) {
  const adapter = makeAdapter(run, options);
  const flag = process.argv.indexOf("--http");
  if (flag >= 0) return serveHttp(adapter, process.argv[flag + 1] ?? "");
  servePipe(adapter).catch((error) => {
    console.error(error);
    process.exit(1);
  });
}

/** A generator's decisions, read from bytes. Zeros give 0, so put the simplest option first. */
class Choices {
  used = 0;
  /** @type {Set<string>} */
  shapes = new Set();
  /** @type {{begin: number, end: number, label: string}[]} */
  spans = [];

  /**
   * @param {Buffer} data
   * @param {Set<string>} [avoided]
   */
  constructor(data, avoided = new Set()) {
    this.data = data;
    this.avoided = avoided;
  }

  /** @param {number} count The next so many bytes; past the end, zeros. */
  take(count) {
    const taken = Buffer.alloc(count);
    this.used += this.data.copy(taken, 0, this.used);
    return taken;
  }

  /** @param {number} count Gives a number from 0 to `count` - 1. */
  below(count) {
    if (!(count >= 1 && count <= 2 ** 48)) throw new RangeError(`cannot choose among ${count}`);
    let [raw, range] = [0, 1];
    for (; range < count; range *= 256) {
      raw = raw * 256 + (this.used < this.data.length ? this.data[this.used++] : 0);
    }
    return Math.floor((raw / range) * count);
  }

  /** @param {number} probability False for a zero, so a loop on it ends. */
  chance(probability) {
    return this.below(256) >= Math.max(1, 256 * (1 - probability));
  }

  /**
   * @template Item
   * @param {ArrayLike<Item>} items
   */
  pick(items) {
    return items[this.below(items.length)];
  }

  /** @param {string[]} names Picks one that is not avoided, and notes it for the reports. */
  shape(...names) {
    const allowed = names.filter((name) => !this.avoided.has(name));
    if (allowed.length === 0) throw new Refuse(`all of ${names.join(", ")} are avoided`);
    const name = this.pick(allowed);
    this.shapes.add(name);
    return name;
  }

  /**
   * Marks one part of the case, which can be deleted or swapped for one of its label.
   *
   * @template Part
   * @param {string} label
   * @param {() => Part} make
   */
  span(label, make) {
    const span = { begin: this.used, end: this.used, label };
    this.spans.push(span);
    const part = make();
    span.end = this.used;
    return part;
  }
}

/** @param {string} label Its number must be the same in every process. */
function labelNumber(label) {
  return Buffer.from(label).reduce((hash, byte) => (Math.imul(hash, 31) + byte) >>> 0, 0);
}

/**
 * Serves `generate`, which makes a case from its Choices and from nothing else. `shapes` lists the
 * names that it gives to `Choices.shape`. `render` makes an input readable. `accepts` throws Refuse
 * for an input outside the generator's language.
 *
 * @param {(choices: Choices) => Value} generate
 * @param {{shapes?: string[], render?: Handler, accepts?: Handler}} [options]
 */
function serveGenerator(generate, { shapes = [], render, accepts } = {}) {
  let avoided = new Set();
  /** @type {{value: Value, choices: Choices} | undefined} */
  let last;
  /** @param {Buffer} data */
  const made = (data) => {
    if (last?.choices.data.equals(data)) return last;
    const choices = new Choices(data, avoided);
    return (last = { value: generate(choices), choices });
  };
  /** @type {Record<string, Handler>} */
  const calls = {
    shapes: () => shapes.join("\n"),
    uses: (data) => [...made(data).choices.shapes].join("\n"),
    used: (data) => String(made(data).choices.used),
    spans: (data) => {
      const { spans } = made(data).choices;
      return spans.map(({ begin, end, label }) => `${begin} ${end} ${labelNumber(label)}`).join("\n");
    },
    avoid: (names) => {
      avoided = new Set(names.toString().split("\n"));
      last = undefined;
    },
  };
  if (render) calls.render = render;
  if (accepts) calls.accepts = accepts;
  serve((data) => made(data).value, { calls });
}

/**
 * The parts of a case by name, as in `const { query, document } = parts(input)`.
 *
 * @param {Buffer} input
 * @returns {Record<string, Buffer>}
 */
function parts(input) {
  const [mark, ...sections] = input.toString("latin1", 0, input.length - 1).split("\n#part ");
  if (mark !== "#outvote parts") throw new Skip("the input has no parts");
  const entries = sections.map((section) => {
    const end = section.indexOf("\n");
    const [name, coding] = section.slice(0, end).split(" ");
    return [name, Buffer.from(section.slice(end + 1), coding ? "hex" : "latin1")];
  });
  return Object.fromEntries(entries);
}

/**
 * Marks a value whose order the spec leaves open for this input.
 *
 * @param {Uint8Array | string} value
 */
function unordered(value) {
  return Buffer.concat([Buffer.from("#outvote unordered\n"), Buffer.from(value)]);
}

module.exports = { serve, serveGenerator, parts, unordered, Choices, Refuse, Skip, Crash };
