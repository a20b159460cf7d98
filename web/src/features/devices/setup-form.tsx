import { Play } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { bytes, plural } from "@/lib/numbers";
import { Button } from "@/ui/button";
import { Segmented } from "@/ui/choices";
import { Checkbox, TextField } from "@/ui/field";
import { Card } from "@/ui/layout";
import { Notice } from "@/ui/states";
import { type Job, roundsOf } from "./measuring/measure";
import { requestedIndexes } from "./measuring/requests";
import type { Server, TestCase } from "./measuring/server";
import { keepName, thisDevice } from "./measuring/this-device";
import { type Kit, sameCase } from "./measuring/trials";

export interface Offer {
  server: Server;
  runId: string;
  kit: Kit;
  data: Schemas["TestData"];
}

const PROFILES = [
  { value: "standard", label: `Standard, ${roundsOf(false)} rounds` },
  { value: "quick", label: `Quick, ${roundsOf(true)} rounds` },
];

export function pointName({ payload, items }: TestCase): string {
  return items === null ? payload : `${payload}, ${plural(items, "item")}`;
}

export function SetupForm({ offer, onStart }: { offer: Offer; onStart: (job: Job) => void }) {
  const { kit, data } = offer;
  const offered = data.cases.filter((each) => kit.cases.some((other) => sameCase(other, each)));
  const points = [...new Set(offered.map(pointName))];
  const [device, setDevice] = useState(thisDevice);
  // A phone needs about a minute for each, so it starts with the first, the middle and the last.
  const [chosen, setChosen] = useState(() =>
    points.filter((_, index) => [0, points.length >> 1, points.length - 1].includes(index)),
  );
  const [quick, setQuick] = useState(false);
  const [requests, setRequests] = useState(true);
  const cases = offered.filter((each) => chosen.includes(pointName(each)));

  return (
    <Card>
      <form
        className="flex flex-col gap-4 p-4"
        onSubmit={(event) => {
          event.preventDefault();
          keepName(device.model);
          onStart({ ...offer, cases, device, quick, requests, gzipLevel: data.levels.gzip });
        }}
      >
        <p className="text-sm">
          This browser will time {plural(kit.codecs.length, "JavaScript codec")} on the run’s data
          and add the figures to its charts. Keep this page in front and the screen on, and turn
          power saving off.
        </p>
        {kit.notes.length > 0 && <Notice>{kit.notes.join("\n")}</Notice>}
        <TextField
          label="Device name"
          hint={`Shown on the charts, with ${[device.os, device.runtime].join(" and ")}.`}
          required
          pattern=".*\S.*"
          maxLength={100}
          value={device.model}
          onChange={(event) => setDevice({ ...device, model: event.target.value })}
        />
        {points.length > 1 && (
          <fieldset className="flex min-w-0 flex-col gap-2">
            <legend className="mb-1 text-muted text-xs">Payloads</legend>
            {points.map((point) => (
              <Checkbox
                key={point}
                className="wrap-anywhere"
                checked={chosen.includes(point)}
                onChange={({ target }) =>
                  setChosen(target.checked ? [...chosen, point] : chosen.filter((p) => p !== point))
                }
              >
                {point}
              </Checkbox>
            ))}
          </fieldset>
        )}
        <Segmented
          label="Profile"
          options={PROFILES}
          value={quick ? "quick" : "standard"}
          onChange={(profile) => setQuick(profile === "quick")}
        />
        <Checkbox checked={requests} onChange={(event) => setRequests(event.target.checked)}>
          Also time real requests over this network
        </Checkbox>
        <Button type="submit" variant="primary" size="lg" icon={Play} disabled={!cases.length}>
          Start measuring
        </Button>
        <p className="text-center text-muted text-xs">
          Downloads up to {bytes(traffic(kit, cases, requests ? roundsOf(quick) : 0))} of test data.
        </p>
      </form>
    </Card>
  );
}

/** At most, since it takes gzip to save nothing. */
function traffic(kit: Kit, cases: TestCase[], requestRounds: number): number {
  return cases.reduce((sum, each) => {
    const codecs = kit.codecs.filter(({ format }) => format === each.format).length;
    // With and without gzip, and the discarded ones.
    const requests = requestRounds * (2 * requestedIndexes(each, cases).length + 1) + 6;
    const requested = requestRounds ? (codecs * requests * each.bytes) / each.messages : 0;
    return sum + (kit.cases.find((other) => sameCase(other, each))?.bytes ?? 0) + requested;
  }, 0);
}
