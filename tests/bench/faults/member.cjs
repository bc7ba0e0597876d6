// A real JavaScript library with planted faults, on a pipe: member.cjs LIBRARY FAULTS [LOG].
// The arguments are those of member.py. Every refusal has the same message.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");

const outvote = require("../../../transports/sdk/outvote.cjs");

const [name, list, log] = process.argv.slice(2);
const faults = JSON.parse(list).sort((a, b) => b.begin - a.begin);
const load = Module.createRequire(path.join(__dirname, "../../../build/bench/faults/index.cjs"));

load.extensions[".js"] = (module, file) => {
  let source = fs.readFileSync(file, "utf8");
  for (const fault of faults.filter((one) => file.endsWith(one.file))) {
    // The later lines keep their numbers.
    const ends = source.slice(fault.begin, fault.end).replace(/[^\n]/g, "");
    const instead = fault.with.replace(/\n/g, " ").slice(0, -1) + ends + ")";
    source = source.slice(0, fault.begin) + instead + source.slice(fault.end);
  }
  module._compile(source, file);
};
console.warn = () => {};

/** JSON would spell NaN, the infinities and undefined alike. */
function spelled(value) {
  const isOdd = (one) => one === undefined || (typeof one === "number" && !Number.isFinite(one));
  return JSON.stringify(value, (_, one) => (isOdd(one) ? String(one) : one));
}

const library = load(name);
const answers = {
  json5: (text) => spelled(library.parse(text)),
  "expr-eval": (text) => spelled(library.Parser.evaluate(text)),
};
const inputs = log && fs.openSync(`${log}.${process.pid}`, "a");

outvote.serve((input) => {
  if (inputs) fs.writeSync(inputs, input.toString("hex") + "\n");
  try {
    return answers[name](input.toString());
  } catch (error) {
    const isMistake = error instanceof TypeError || error instanceof ReferenceError;
    throw isMistake ? new outvote.Crash(error) : new outvote.Refuse("invalid input");
  }
});
