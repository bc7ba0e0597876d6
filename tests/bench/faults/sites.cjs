// As sites.py, for JavaScript: sites.cjs FOLDER FILE... Offsets count UTF-16 units.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const [folder, ...files] = process.argv.slice(2);
const acorn = require(path.resolve(folder, "acorn"));

const MOVED_BOUND = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };

function leavesEarly(statement) {
  const last = statement.type === "BlockStatement" ? statement.body.at(-1) : statement;
  return /^(Throw|Return|Break|Continue)Statement$/.test(last?.type);
}

/** Each is the kind of fault, the node that it replaces, and what stands there instead. */
function* changes(node, text) {
  if (node.type === "IfStatement" && !node.alternate && leavesEarly(node.consequent)) {
    yield ["check", node.test, "false"];
  }
  if (node.type === "LogicalExpression") {
    for (const side of [node.left, node.right]) {
      if (side.type === "LogicalExpression") continue;
      yield ["condition", side, String(node.operator === "&&")];
    }
  }
  if (node.type === "BinaryExpression" && node.operator in MOVED_BOUND) {
    yield ["bound", node, `(${text(node.left)}) ${MOVED_BOUND[node.operator]} (${text(node.right)})`];
  }
  if (node.type === "SwitchCase" && node.test) yield ["member", node.test, "NaN"];
  if (node.type === "ArrayExpression" && node.elements.length > 1) {
    for (const item of node.elements) if (item.type === "Literal") yield ["member", item, "NaN"];
  }
}

function* walk(node) {
  if (typeof node?.type === "string") yield node;
  if (node && typeof node === "object") for (const part of Object.values(node)) yield* walk(part);
}

const sites = files.flatMap((file) => {
  const source = fs.readFileSync(path.join(folder, file), "utf8");
  const text = (node) => source.slice(node.start, node.end);
  const nodes = [...walk(acorn.parse(source, { ecmaVersion: 2020, locations: true }))];
  const functions = nodes.filter((node) => /Function/.test(node.type));
  const around = (at) => functions.filter(({ start, end }) => start <= at && at < end).slice(-1);
  return nodes
    .flatMap((node) => [...changes(node, text)])
    .map(([kind, { start, end, loc }, instead]) => {
      const functions = around(start).map((own) => [own.loc.start.line, own.loc.end.line]);
      return { file, line: loc.start.line, functions, kind, begin: start, end, with: `(${instead})` };
    });
});
process.stdout.write(JSON.stringify(sites));
