export default function Page() {
  return <h1>Payloadbench</h1>;
}
