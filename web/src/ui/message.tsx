/** A message from the server, which puts commands in backticks. Other backticks may be a user's. */
export function Message({ text }: { text: string }) {
  const [, before, command, after = ""] = text.match(/^(.*?)`(payloadbench [^`]+)`(.*)$/s) ?? [];
  if (!command) return text;
  return (
    <>
      {before}
      <code>{command}</code>
      <Message text={after} />
    </>
  );
}
