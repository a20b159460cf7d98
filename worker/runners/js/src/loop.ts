/** Does one operation to each input, `passes` times over. */
export type Loop = (passes: number) => void;

// The result is stored so that it must be made, and cleared first so that the collector does not
// carry the last one through the next call.
const BODY = `return (passes) => {
  for (let pass = 0; pass < passes; pass++) {
    for (let i = 0; i < inputs.length; i++) {
      sink.result = null;
      sink.result = second(first(inputs[i]));
    }
  }
  sink.result = null;
};`;

let made = 0;

/**
 * Each loop is compiled from a source of its own. One loop shared by all operations would call
 * many functions from one place, which the compiler then cannot inline as it does in a user's code.
 */
export function makeLoop<A, B>(
  inputs: A[],
  first: (input: A) => B,
  second: (result: B) => unknown = (result) => result,
): Loop {
  const factory = new Function("inputs", "first", "second", "sink", `${BODY} // ${made++}`);
  return factory(inputs, first, second, { result: null });
}
