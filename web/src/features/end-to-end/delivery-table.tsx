import type { Schemas } from "@/api/types";
import type { View } from "@/features/run/view";
import { withCompression } from "@/features/run/wording";
import { bytes, change, duration } from "@/lib/numbers";
import { FormatName } from "@/ui/badge";
import { NotAvailable, RowHeader, Table, Td, Th } from "@/ui/table";
import { stepsOf } from "./steps-chart";

export function DeliveryTable({
  view,
  deliveries,
}: {
  view: View;
  deliveries: Schemas["Delivery"][];
}) {
  const steps = stepsOf(view).slice(1);
  const measured = deliveries.some((delivery) => delivery.measured_ns !== null);
  const saving = (saved: number | null) => (saved === null ? <NotAvailable /> : change(1 - saved));
  const figure = (value: number | null, write: (value: number) => string) =>
    value === null ? <NotAvailable /> : write(value);
  return (
    <Table label="End to end">
      <thead>
        <tr>
          <Th>Codec</Th>
          {steps.map(({ label }) => (
            <Th key={label} numeric>
              {label}
            </Th>
          ))}
          <Th numeric>With round trip</Th>
          {measured && <Th numeric>Measured on the device</Th>}
          <Th numeric>Received</Th>
          <Th numeric>Against JSON + gzip</Th>
          <Th numeric title="Received bytes, plus memory to decompress and to decode">
            Client memory
          </Th>
          <Th numeric>Against JSON + gzip</Th>
        </tr>
      </thead>
      <tbody>
        {deliveries.map((delivery) => (
          <tr key={`${delivery.codec} ${delivery.format} ${delivery.compression}`}>
            <RowHeader>
              <FormatName format={delivery.format}>
                {withCompression(delivery.codec, delivery.compression)}
                {delivery.lossy && <span className="text-warn text-xs">lossy</span>}
              </FormatName>
            </RowHeader>
            {steps.map(({ key }) => (
              <Td key={key} numeric>
                {delivery[key] ? duration(delivery[key]) : "–"}
              </Td>
            ))}
            <Td numeric>{duration(delivery.total_ns)}</Td>
            {measured && <Td numeric>{figure(delivery.measured_ns, duration)}</Td>}
            <Td numeric>{bytes(delivery.wire_bytes)}</Td>
            <Td numeric>{saving(delivery.traffic_saved)}</Td>
            <Td numeric>{figure(delivery.client_memory_bytes, bytes)}</Td>
            <Td numeric>{saving(delivery.client_memory_saved)}</Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
