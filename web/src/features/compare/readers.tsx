import { useState } from "react";
import type { Schemas } from "@/api/types";
import { formatLabel } from "@/lib/formats";
import { count } from "@/lib/numbers";
import { Badge, type Tone } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card, CardHeader, Disclosure, Section } from "@/ui/layout";
import { letterOf } from "./sides";

type Compatibility = Schemas["Compatibility"];
type Direction = Schemas["Direction"];

const FEW = 5;
const STATUSES: Record<Compatibility["status"], [Tone, string]> = {
  compatible: ["good", "Wire-compatible"],
  breaks: ["bad", "Breaks readers"],
  unchecked: ["warn", "Readers not checked"],
  pending: ["accent", "Checking readers"],
};
const OUTCOMES: Record<Direction["outcome"], [Tone, string]> = {
  fine: ["good", "Fine"],
  loses: ["warn", "Loses"],
  misreads: ["bad", "Misreads"],
  fails: ["bad", "Fails"],
};

export function ReadersBadge({ found }: { found: Compatibility }) {
  const [tone, label] = STATUSES[found.status];
  return (
    <Badge tone={tone} title={found.summary}>
      {label}
    </Badge>
  );
}

/** What each run's schemas do to those who have the base's, and the reverse. */
export function Readers({ comparisons }: { comparisons: Schemas["Comparison"][] }) {
  const changes = comparisons.flatMap(({ compatibility: found }, index) =>
    found ? { found, letter: letterOf(index + 1) } : [],
  );
  if (changes.length === 0) return null;
  return (
    <Section
      id="readers"
      title="Old and new readers"
      description="Each schema read what the other writes: your samples, and generated values for every field."
    >
      {changes.map(({ found, letter }) => (
        <Card key={letter} className="wrap-anywhere text-sm">
          <CardHeader
            title={
              <>
                From A to {letter} <ReadersBadge found={found} />
              </>
            }
            description={found.status !== "breaks" && found.summary}
          />
          {found.languages.map((language) => (
            <Language key={language.language} language={language} letter={letter} />
          ))}
        </Card>
      ))}
    </Section>
  );
}

function Language({ language, letter }: { language: Schemas["Evolution"]; letter: string }) {
  const { directions, remarks, uncovered, notes } = language;
  const label = language.language === "thrift" ? "Thrift" : formatLabel(language.language);
  const titles = {
    old: `Old readers: A's ${label} schema on ${letter}'s bytes`,
    new: `New readers: ${letter}'s ${label} schema on A's bytes`,
  };
  return (
    <div className="flex flex-col gap-4 border-t p-4">
      <div className="grid gap-x-8 gap-y-5 md:grid-cols-2">
        {directions.map((each) => (
          <Damage key={each.readers} title={titles[each.readers]} direction={each} />
        ))}
      </div>
      {notes.length > 0 && <p className="text-muted">{notes.join(" ")}</p>}
      <Uncovered types={uncovered} />
      {remarks.length > 0 && (
        <Disclosure summary={`Changes that keep the bytes (${count(remarks.length)})`}>
          <ul className="flex flex-col gap-1">
            {remarks.map(({ path, change, json_sees }) => (
              <li key={`${path} ${change}`}>
                <code>{path}</code> {change}.{" "}
                {json_sees && <Badge tone="warn">JSON readers see it</Badge>}
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
    </div>
  );
}

function Damage({ title, direction }: { title: string; direction: Direction }) {
  const [all, setAll] = useState(false);
  const { outcome, samples, damaged, findings } = direction;
  return (
    <div className="flex min-w-0 flex-col items-start gap-2.5">
      <div>
        <h4 className="flex flex-wrap items-center gap-x-2 font-medium">
          {title} <Outcome outcome={outcome} />
        </h4>
        <p className="text-muted text-xs">
          {samples > 0
            ? `Sample messages damaged: ${count(damaged)} of ${count(samples)}.`
            : "Tried with generated values only."}
        </p>
      </div>
      {findings.slice(0, all ? undefined : FEW).map((each) => (
        <div key={`${each.path} ${each.effect} ${each.example}`} className="border-l-2 pl-3">
          <p>
            <code className="font-semibold">{each.path}</code>: {each.sample ?? each.example}{" "}
            {each.effect !== outcome && <Outcome outcome={each.effect} />}
          </p>
          <p className="text-muted text-xs">
            {each.cause && `Cause: ${each.cause}. `}
            {each.messages > 0
              ? `Samples that show it: ${count(each.messages)} of ${count(samples)}.`
              : "No sample shows it: this value was generated."}
          </p>
        </div>
      ))}
      {!all && findings.length > FEW && (
        <Button variant="quiet" size="sm" onClick={() => setAll(true)}>
          Show all {count(findings.length)} findings
        </Button>
      )}
    </div>
  );
}

function Outcome({ outcome }: { outcome: Direction["outcome"] }) {
  const [tone, label] = OUTCOMES[outcome];
  return <Badge tone={tone}>{label}</Badge>;
}

export function Uncovered({ types }: { types: string[] }) {
  if (types.length === 0) return null;
  return (
    <p>
      The root type does not reach these changed types, so they were not checked:{" "}
      <code>{types.join(", ")}</code>
    </p>
  );
}
