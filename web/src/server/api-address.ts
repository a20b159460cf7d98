/** Read on each request, so that one build serves every installation. */
export function apiAddress(): URL {
  const address = process.env.PAYLOADBENCH_API_URL;
  if (!address) {
    throw new Error("Set PAYLOADBENCH_API_URL to the API's address, such as http://api:8000.");
  }
  return new URL(address);
}
