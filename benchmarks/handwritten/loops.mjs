// Loops as a Node programmer would write them, under tinybench. Prints mean ns by PAYLOAD:METRIC.
//   node loops.mjs FOLDER CODEC MILLISECONDS PAYLOAD...
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Packr } from "msgpackr";
import protobuf from "protobufjs";
import { Bench } from "tinybench";

const [folder, codec, milliseconds, ...payloads] = process.argv.slice(2);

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
const bench = new Bench({ time: +milliseconds, warmupTime: +milliseconds, iterations: 8 });
const calls = {};
for (const payload of payloads) {
  const document = JSON.parse(readFileSync(join(folder, payload), "utf8"));
  const bytes = Buffer.from(encode(document));
  // Reading the clock around each call would add a tenth to a small message's time.
  const count = Math.ceil(20_000 / bytes.length);
  calls[payload] = count;
  bench.add(`${payload}:decode_read`, () => {
    let total = 0;
    for (let i = 0; i < count; i++) total += read(decode(bytes));
    return total;
  });
  bench.add(`${payload}:build_encode`, () => {
    let total = 0;
    for (let i = 0; i < count; i++) total += encode(document).length;
    return total;
  });
}
const means = bench
  .runSync()
  .map(({ name, result }) => [name, (result.latency.mean * 1e6) / calls[name.split(":")[0]]]);
console.log(JSON.stringify(Object.fromEntries(means)));
