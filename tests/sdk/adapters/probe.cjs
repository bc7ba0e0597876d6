// The probe adapter that test_protocol.py describes, on the Node helper. With --async, `run` is async.
const fs = require("node:fs");
const outvote = require("../../../transports/sdk/outvote.cjs");

console.log("noise while loading");
let value = "";

function block(milliseconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

function run(data) {
  const word = data.toString("latin1", 0, 10);
  if (word === "refuse") throw new outvote.Refuse("refused é");
  if (word === "skip") throw new outvote.Skip("skipped");
  if (word === "throw") throw new Error("planted exception");
  if (word === "report") throw new outvote.Crash(new Error("planted exception"));
  if (word === "print") {
    console.log("1 ok 00");
    process.stdout.write("1 ok 00\n");
    fs.writeSync(1, "2 ok 00\n");
  }
  if (word === "slow") block(20);
  if (word === "hang") block(600_000);
  return data;
}

async function runLater(data) {
  await new Promise(setImmediate);
  return run(data);
}

outvote.serve(process.argv.includes("--async") ? runLater : run, {
  init: () => "probe 1.0",
  compile: (data) => `compiled ${data}`,
  calls: {
    set: (data) => void (value = Buffer.from(data)),
    get: () => value,
    part: (data) => outvote.unordered(outvote.parts(data).b),
  },
});
