// Loops as a Node programmer would write them, under tinybench. Prints a call's mean CPU ns.
//   node loops.mjs CODEC PAYLOAD METRIC
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Packr } from "msgpackr";
import protobuf from "protobufjs";
import { Bench } from "tinybench";

const [codec, payload, metric] = process.argv.slice(2);

const CODECS = {
  json: () => ({
    encode: (document) => Buffer.from(JSON.stringify(document)),
    decode: (bytes) => JSON.parse(bytes.toString()),
  }),
  protobufjs() {
    const root = protobuf.loadSync(join(import.meta.dirname, "people.proto"));
    const People = root.lookupType("People");
    return {
      encode: (document) => People.encode(document).finish(),
      decode: (bytes) => People.decode(bytes),
    };
  },
  msgpackr() {
    const packr = new Packr({ useRecords: false, variableMapSize: true });
    return { encode: (document) => packr.pack(document), decode: (bytes) => packr.unpack(bytes) };
  },
};

function read({ people }) {
  let total = 0;
  for (const { id, name, active, score, about, tags, home } of people) {
    total += id + name.length + (active ? 1 : 0) + score + about.length;
    for (const tag of tags) total += tag.length;
    total += home.city.length + home.zip;
  }
  return total;
}

const { encode, decode } = CODECS[codec]();
const document = JSON.parse(readFileSync(payload, "utf8"));
const bytes = Buffer.from(encode(document));
// Reading the clock around each call would add to a small message's time.
const count = Math.ceil(100_000 / bytes.length);
const TASKS = {
  decode_read() {
    let total = 0;
    for (let i = 0; i < count; i++) total += read(decode(bytes));
    return total;
  },
  build_encode() {
    let total = 0;
    for (let i = 0; i < count; i++) total += encode(document).length;
    return total;
  },
};

function now() {
  // Brings the thread's time up to date.
  process.cpuUsage();
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

const bench = new Bench({ now, warmupTime: 250, time: 200, iterations: 8, warmupIterations: 8 });
const [{ result }] = bench.add(metric, TASKS[metric], { async: false }).runSync();
console.log(String((result.latency.mean * 1e6) / count));
