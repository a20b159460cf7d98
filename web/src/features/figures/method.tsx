import { DeviceMenu } from "@/features/devices/device-menu";
import { useReadOnly } from "@/features/projects/queries";
import { SelfReported } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { bytes, plural } from "@/lib/numbers";
import { Card, CardHeader, Disclosure, Facts, Section } from "@/ui/layout";

export function Method({ view: { run, source } }: { view: View }) {
  const readOnly = useReadOnly(source, run.project);
  return (
    <Section
      id="method"
      title="Method"
      description="Each round starts a fresh process for every codec, warms it up and times short batches in shuffled order, with the garbage collector on. Close calls get further rounds. A codec counts as faster only with p < 0.01 and at least 5%, and as the same only when it is surely within 10%. It is compared only with others from its own environment."
    >
      <div className="grid items-start gap-4 md:grid-cols-2 lg:grid-cols-3">
        {run.payloads.length > 0 && (
          <Card>
            <CardHeader title="Payloads" />
            <div className="px-4 pb-4">
              <Facts
                facts={run.payloads.map((payload) => [
                  payload.name,
                  [
                    payload.generated ? "Generated from the schema" : payload.kind,
                    !payload.generated && `${bytes(payload.uploaded_bytes)} as uploaded`,
                    plural(payload.messages, "message"),
                    plural(payload.values, "value"),
                  ]
                    .filter(Boolean)
                    .join(", "),
                ])}
              />
            </div>
          </Card>
        )}
        {run.environments.map((environment) => (
          <Card key={environment.id}>
            <CardHeader
              title={
                <>
                  {environment.label}
                  <SelfReported environment={environment} />
                </>
              }
              actions={
                environment.kind === "device" &&
                !readOnly && <DeviceMenu runId={run.id} environment={environment} />
              }
            />
            <div className="flex flex-col gap-3 px-4 pb-4">
              <Facts facts={Object.entries(environment.details)} />
              {Object.keys(environment.libraries).length > 0 && (
                <Disclosure summary="Libraries">
                  <Facts facts={Object.entries(environment.libraries)} />
                </Disclosure>
              )}
            </div>
          </Card>
        ))}
      </div>
    </Section>
  );
}
